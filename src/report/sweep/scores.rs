//! The tables that close a sweep.

use indexmap::{IndexMap, IndexSet};

use super::facts::{roster, uncertified};
use crate::report::roster::short_name;
use crate::report::score_text::{MISSING, PAIRED_NOTE, score};
use crate::report::table::Table;
use crate::report::words::short_values;
use crate::results::{AlgorithmRecord, Measure, Scorecard};
use crate::sweep;

/// The lead measure, with a row for each cell and a column for each algorithm; and then the
/// paired ratios to each cell's yardstick, if there are any.
pub fn sweep_scores(sweep: &sweep::Table) -> Vec<Table> {
    let algorithms: Vec<_> = roster(sweep).shown().cloned().collect();
    let median = |cell: &sweep::Cell, card: &Scorecard| {
        let (setting, lead) = (&cell.board.setting, Measure::lead(&cell.board.setting));
        let median = card.median(lead);
        let partly = card.diverged > 0 && median.is_some_and(|it| !it.has_diverged());
        format!("{}{}", if partly { "*" } else { "" }, score(median, lead, setting))
    };
    let leads =
        sweep.cells.iter().map(|it| Measure::lead(&it.board.setting).title(it.board.setting.loss));
    let leads = Vec::from_iter(leads.collect::<IndexSet<_>>()).join(" or, by the cell's order, ");
    let mut scores = cell_table(sweep, algorithms.clone(), median);
    scores.notes.push(format!("The median over repeats of {leads}."));
    if scores.rows.iter().flat_map(|row| &row[sweep.axes.len()..]).any(|it| it.starts_with('*')) {
        scores.notes.push("* Some of the repeats diverged.".into());
    }
    scores.notes.extend(uncertified(sweep).map(|caveat| format!("Measured against {caveat}.")));
    let notes = sweep
        .cells
        .iter()
        .flat_map(|cell| cell.board.setting.notes.iter().map(move |it| (it, cell)));
    let values = values(sweep);
    let name = |cell| {
        let pair = |(axis, value): (&sweep::Axis, _)| format!("{}={value}", axis.key);
        Vec::from_iter(sweep.axes.iter().zip(values(cell)).map(pair)).join(", ")
    };
    let mut first_cells = IndexMap::new();
    notes.for_each(|(note, cell)| _ = first_cells.entry(note).or_insert(cell));
    scores.notes.extend(
        first_cells.into_iter().take(5).map(|(note, cell)| format!("In {}: {note}", name(cell))),
    );

    let mut compared = algorithms;
    compared.retain(|it| {
        sweep
            .cells
            .iter()
            .any(|cell| cell.board.card(&it.label).and_then(|it| cell.board.ratio(it)).is_some())
    });
    let ratios = (!compared.is_empty()).then(|| {
        let ratio = |cell: &sweep::Cell, card: &Scorecard| {
            cell.board.ratio(card).map_or(MISSING.into(), |it| it.to_string())
        };
        let yardsticks = sweep
            .cells
            .iter()
            .filter_map(|cell| Some(short_name(&cell.board.yardstick()?.algorithm)));
        let yardsticks = Vec::from_iter(yardsticks.collect::<IndexSet<_>>()).join(" or ");
        let notes = vec![format!("The ratio of that to {yardsticks}'s."), PAIRED_NOTE.into()];
        Table { notes, ..cell_table(sweep, compared, ratio) }
    });
    [scores].into_iter().chain(ratios).collect()
}

fn cell_table(
    sweep: &sweep::Table,
    algorithms: Vec<AlgorithmRecord>,
    entry: impl Fn(&sweep::Cell, &Scorecard) -> String,
) -> Table {
    let values = values(sweep);
    let row = |cell: &sweep::Cell| {
        let entry = |it: &AlgorithmRecord| {
            cell.board.card(&it.label).map_or(MISSING.into(), |card| entry(cell, card))
        };
        values(cell).into_iter().chain(algorithms.iter().map(entry)).collect()
    };
    let rows = sweep.cells.iter().map(row).collect();
    let keys = sweep.axes.iter().map(|axis| axis.key.clone());
    Table {
        columns: keys.chain(algorithms.iter().map(|it| short_name(it).into())).collect(),
        rows,
        notes: Vec::new(),
    }
}

/// Each cell's values, with paths cut short.
fn values(sweep: &sweep::Table) -> impl Fn(&sweep::Cell) -> Vec<String> {
    let values: Vec<_> = sweep.axes.iter().map(short_values).collect();
    move |cell| values.iter().zip(sweep.positions(cell)).map(|(all, at)| all[at].clone()).collect()
}
