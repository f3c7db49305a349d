//! What a reader should know about how the arrivals fell.

use super::repeats::Repeat;
use crate::config::plan::Problem;

pub(super) fn on_arrivals(problem: &Problem, repeats: &[Repeat]) -> impl Iterator<Item = String> {
    shortage(problem, repeats).into_iter().chain(surplus(problem, repeats))
}

/// In a fixed order, random arrivals that fall short leave the newest rows unscored.
fn surplus(problem: &Problem, repeats: &[Repeat]) -> Option<String> {
    let rows = problem.training_rows;
    let fewest = repeats.iter().filter_map(|it| Some(it.constant.last()?.arrived)).min()?;
    (problem.unscored_rows.is_some() && 20 * fewest < 19 * rows).then(|| {
            format!("As few as {fewest} of the {rows} rows arrived in a repeat; constant arrivals bring all.")
        })
}

/// Random arrivals may use the rows up early, which leaves the last ticks quiet.
fn shortage(problem: &Problem, repeats: &[Repeat]) -> Option<String> {
    let ticks = problem.arrivals.ticks;
    let ran_out = |repeat: &Repeat| {
        let row = repeat.constant.iter().find(|row| row.arrived == problem.training_rows)?;
        (20 * row.time <= 19 * ticks).then_some(row.time)
    };
    let times: Vec<usize> = repeats.iter().filter_map(ran_out).collect();
    let (first, count, all) = (times.iter().min()?, times.len(), repeats.len());
    Some(format!(
        "The rows ran out early in {count} of {all} repeats, first at tick {first} of {ticks}."
    ))
}
