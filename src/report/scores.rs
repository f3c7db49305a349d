//! The table that closes a run.

use super::curves::Curves;
use super::roster::short_name;
use super::score_text::{MISSING, PAIRED_NOTE, number, score};
use super::table::Table;
use crate::algorithm::Choice;
use crate::number::{counted, short_number};
use crate::results::{AlgorithmRecord, Measure, Results, Scoreboard, Scorecard, Setting};

/// Each algorithm's step size, its median scores, and its paired ratio to the yardstick.
pub fn score_table(results: &Results) -> Table {
    let board = results.scoreboard();
    let Scoreboard { setting, cards, .. } = &board;
    let tested = !setting.constant.is_empty();
    let mut table =
        Table { rows: vec![Vec::new(); cards.len() + usize::from(tested)], ..Table::default() };
    let mut column = |heading: String, cell: &dyn Fn(&Scorecard) -> String, constant: String| {
        table.columns.push(heading);
        table
            .rows
            .iter_mut()
            .zip(cards.iter().map(cell).chain([constant]))
            .for_each(|(row, it)| row.push(it));
    };

    column("algorithm".into(), &|card| short_name(&card.algorithm).into(), "(constant)".into());
    column("step size".into(), &|card| step_size(&card.algorithm), String::new());
    for (place, measure) in shown_measures(setting).into_iter().enumerate() {
        let heading =
            measure.title(setting.loss).replace("suboptimality", "subopt.").replacen(' ', "\n", 1);
        let constant = setting.constant.get(measure.name()).map(|&it| number(it, measure, setting));
        column(
            heading,
            &|card| score(card.median(measure), measure, setting),
            constant.unwrap_or_default(),
        );
        if let Some(yardstick) = board.yardstick().filter(|_| place == 0 && cards.len() > 1) {
            let ratio =
                |card: &Scorecard| board.ratio(card).map_or(MISSING.into(), |it| it.to_string());
            column(
                format!("ratio to\n{}", short_name(&yardstick.algorithm)),
                &ratio,
                String::new(),
            );
        }
    }
    if cards.iter().any(|card| card.algorithm.nanoseconds_per_gradient.is_some()) {
        let time = |card: &Scorecard| {
            card.algorithm.nanoseconds_per_gradient.map_or(MISSING.into(), short_number)
        };
        column("ns per\ngradient".into(), &time, String::new());
    }
    if cards.iter().any(|card| card.algorithm.cost.is_some()) {
        column(
            "cost".into(),
            &|card| card.algorithm.cost.map_or(MISSING.into(), short_number),
            String::new(),
        );
    }
    if cards.iter().any(|card| card.diverged > 0) {
        let diverged = |card: &Scorecard| format!("{} of {}", card.diverged, setting.repeats);
        column("diverged\nrepeats".into(), &diverged, String::new());
    }
    Table { notes: notes(results, &board), ..table }
}

/// The lead measure first. In a fixed order the test rows are the file's end, and say little.
fn shown_measures(setting: &Setting) -> Vec<Measure> {
    let lead = Measure::lead(setting);
    let is_shown = |it: &Measure| match lead.is_test_then_train() {
        true => {
            it.is_test_then_train()
                || [Measure::LATE_SUBOPTIMALITY, Measure::TEST_LOSS].contains(it)
        }
        false => !it.is_test_then_train() && it.higher_is_better().is_some(),
    };
    let shown = Measure::ALL.into_iter().filter(|it| is_shown(it) && it.applies(setting));
    let (first, others): (Vec<_>, Vec<_>) =
        shown.partition(|it| it.is_test_then_train() == lead.is_test_then_train());
    [first, others].concat()
}

fn step_size(algorithm: &AlgorithmRecord) -> String {
    let origin = if algorithm.tuned { "tuned" } else { "given" };
    algorithm.step_size.map_or(MISSING.into(), |size| format!("{} {origin}", short_number(size)))
}

fn notes(results: &Results, board: &Scoreboard) -> Vec<String> {
    let Scoreboard { setting, cards, .. } = board;
    let repeats = counted(setting.repeats, "repeat");
    let source = match results.measured_repeats() {
        some if some < setting.repeats => {
            format!("Medians of the {some} of {repeats} in which anything arrived")
        }
        1 => "One repeat".to_owned(),
        _ => format!("Medians of {repeats}"),
    };
    let mut notes =
        vec![format!("{source}. Late: geometric mean over the second half of the ticks.")];
    notes.extend((cards.len() > 1).then(|| PAIRED_NOTE.to_owned()));
    if let Some(unscored) = setting.unscored_rows {
        let order = setting.order.title();
        notes.push(format!(
            "Next: test, then train, {order}, after the {unscored} rows that are kept for tuning."
        ));
        notes.push(
            "All repeats have that order, so intervals show only the chance in arrivals and draws."
                .into(),
        );
    }
    notes.extend(cards.iter().filter_map(|card| tuned_settings(&card.algorithm)));
    notes.extend(setting.notes.iter().cloned());
    notes.extend(setting.unseen_share.map(|share| {
        format!(
            "{:.1}% of the test ratings have a user or an item that never arrived.",
            100.0 * share
        )
    }));
    if !board.reference.certified {
        notes.push(format!("Suboptimality is measured against {}.", reference(results)));
    }
    for (index, card) in cards.iter().enumerate() {
        let lows = Curves::all(results).beats_reference(index);
        if let Some(lowest) = lows.iter().copied().reduce(f64::min) {
            let (label, count) = (short_name(&card.algorithm), lows.len());
            notes.push(format!(
                "{label} got below the reference in {count} of {repeats}, by up to {:.2e}.",
                -lowest
            ));
        }
    }
    notes
}

fn tuned_settings(algorithm: &AlgorithmRecord) -> Option<String> {
    let pair = |(name, value): (_, &Choice)| format!("{name} = {value}");
    let pairs: Vec<_> = algorithm.chosen.iter().map(pair).collect();
    (!pairs.is_empty())
        .then(|| format!("Also tuned for {}: {}.", short_name(algorithm), pairs.join(", ")))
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
