//! The table that closes a run.

use super::{Curves, Table, counted, short_number};
use crate::experiment::results::{Quartiles, Results, Score};

const MISSING: &str = "–";

/// [`scores`] as lines of text for a terminal.
pub fn score_table(results: &Results) -> String {
    scores(results).to_string()
}

/// Each algorithm's step size and its median scores.
pub fn scores(results: &Results) -> Table {
    let record = &results.record;
    let (algorithms, setting, floor) =
        (&record.algorithms, &record.setting, record.reference.tolerance);
    let scores: Vec<Score> = (0..algorithms.len()).map(|index| results.score(index)).collect();
    let mut table = Table { rows: vec![Vec::new(); algorithms.len()], ..Table::default() };
    let mut column = |heading: &str, cell: &dyn Fn(usize) -> String| {
        table.columns.push(heading.to_owned());
        table.rows.iter_mut().enumerate().for_each(|(index, row)| row.push(cell(index)));
    };
    let suboptimality = |value| suboptimality(value, floor);

    column("algorithm", &|index| algorithms[index].label.clone());
    column("step size", &|index| {
        let origin = if algorithms[index].tuned { "tuned" } else { "given" };
        format!("{} {origin}", short_number(algorithms[index].step_size))
    });
    column("late\nsubopt.", &|index| median(scores[index].late_suboptimality, suboptimality));
    let dynasagas = (0..algorithms.len()).filter(|&at| algorithms[at].is("dynasaga"));
    if let Some(yardstick) = dynasagas.min_by_key(|&at| algorithms[at].label != "dynasaga") {
        let late = |index: usize| {
            let score = scores[index].late_suboptimality.map(|late| late.median);
            score.filter(|_| !beats_reference_late(results, index))
        };
        let heading = format!("ratio to\n{}", algorithms[yardstick].label);
        column(&heading, &|index| ratio(late(index), late(yardstick), floor));
    }
    column("final\nsubopt.", &|index| median(scores[index].last.suboptimality, suboptimality));
    if setting.test_rows > 0 {
        column("test\nloss", &|index| median(scores[index].last.test_loss, four_digits));
        let (heading, format): (_, fn(f64) -> String) = match setting.loss.as_str() {
            "logistic" => ("test\nerror", |share| format!("{:.2}%", 100.0 * share)),
            _ => ("test\nRMSE", four_digits),
        };
        column(heading, &|index| median(scores[index].last.test_error, format));
    }
    if scores.iter().any(|score| score.last.diverged > 0) {
        let diverged =
            |index: usize| format!("{} of {}", scores[index].last.diverged, setting.repeats);
        column("diverged\nrepeats", &diverged);
    }
    Table { notes: notes(results), ..table }
}

/// Then the late score, and any ratio with it, mostly reflects the tolerance.
fn beats_reference_late(results: &Results, algorithm: usize) -> bool {
    let record = &results.record;
    (0..record.setting.repeats)
        .flat_map(|repeat| results.late_rows(repeat, algorithm))
        .any(|row| row.suboptimality.is_some_and(|value| value < -record.reference.tolerance))
}

fn notes(results: &Results) -> Vec<String> {
    let record = &results.record;
    let repeats = counted(record.setting.repeats, "repeat");
    let measured = results.measured_repeats();
    let source = if measured < record.setting.repeats {
        format!("Medians of the {measured} of {repeats} in which anything arrived")
    } else if record.setting.repeats > 1 {
        format!("Medians of {repeats}")
    } else {
        "One repeat".to_owned()
    };
    let mut notes =
        vec![format!("{source}. Late: geometric mean over the second half of the ticks.")];
    if !record.reference.certified {
        notes.push(format!("Suboptimality is measured against {}.", reference(results)));
    }
    for (index, algorithm) in record.algorithms.iter().enumerate() {
        let lows = Curves::all(results).beats_reference(index);
        if let Some(lowest) = lows.iter().copied().reduce(f64::min) {
            notes.push(format!(
                "{} got below the reference in {} of {repeats}, by up to {:.2e}; \
                 its late score counts such ticks as {:e}.",
                algorithm.label,
                lows.len(),
                -lowest,
                record.reference.tolerance
            ));
        }
    }
    notes
}

/// What suboptimality is measured against, in words.
pub(super) fn reference(results: &Results) -> String {
    let reference = &results.record.reference;
    match (reference.certified, reference.largest_gap) {
        (true, _) => format!("optima certified to {:e}", reference.tolerance),
        (false, Some(gap)) => format!("uncertified optima, which may be too high by {gap:.1e}"),
        (false, None) => "an uncertified reference: alternating least squares (ALS)".to_owned(),
    }
}

/// Allows for the rounding in a geometric mean of floored values.
fn at_floor(value: f64, floor: f64) -> bool {
    value.abs() <= floor * (1.0 + 1e-6)
}

pub(super) fn suboptimality(value: f64, floor: f64) -> String {
    if at_floor(value, floor) { format!("≤{floor:e}") } else { format!("{value:.2e}") }
}

pub(super) fn median(quartiles: Option<Quartiles>, format: impl Fn(f64) -> String) -> String {
    match quartiles.map(|quartiles| quartiles.median) {
        None => MISSING.to_owned(),
        Some(median) if median.is_finite() => format(median),
        Some(_) => "diverged".to_owned(),
    }
}

/// A score at the floor is only a bound, and so is a ratio with it.
fn ratio(score: Option<f64>, yardstick: Option<f64>, floor: f64) -> String {
    let finite = |value: &f64| value.is_finite();
    let Some((score, yardstick)) = score.filter(finite).zip(yardstick.filter(finite)) else {
        return MISSING.to_owned();
    };
    let bound = match (at_floor(score, floor), at_floor(yardstick, floor)) {
        (true, true) => return MISSING.to_owned(),
        (true, false) => "≤",
        (false, true) => "≥",
        (false, false) => "",
    };
    format!("{bound}{}", short_number(score / yardstick))
}

fn four_digits(value: f64) -> String {
    if (1e-2..1e4).contains(&value) {
        format!("{value:.*}", (3.0 - value.log10().floor()) as usize)
    } else {
        format!("{value:.3e}")
    }
}
