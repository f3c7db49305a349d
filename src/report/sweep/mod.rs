//! The figures, the table and the report of a sweep.

mod figure;
mod measure;

use indexmap::{IndexMap, IndexSet};

use figure::figure_of;
pub use figure::sweep_figure;
use measure::Quantity;

use super::chart::Figure;
use super::html::Block;
use super::illustrated::Illustrated;
use super::run::config_listing;
use super::scores::{MISSING, PAIRED_NOTE, score};
use super::table::Table;
use crate::number::counted;
use crate::results::{AlgorithmRecord, Measure, Scorecard};
use crate::sweep;

impl Illustrated for sweep::Table {
    /// Such as "Sweep of budget.ratio and arrivals.skew".
    fn title(&self) -> String {
        let keys: Vec<&str> = self.axes.iter().map(|axis| axis.key.as_str()).collect();
        format!("Sweep of {}", keys.join(" and "))
    }

    /// One for each swept key and quantity.
    fn figures(&self) -> Vec<(String, Figure)> {
        let varies = |&axis: &usize| self.axes[axis].values.len() > 1 || self.cell_count() == 1;
        let figures = |axis| {
            Quantity::shown(self).into_iter().filter_map(move |quantity| {
                let stem = format!("sweep-by-{}-{}", file_name(self, axis), quantity.name());
                Some((stem, figure_of(self, axis, quantity)?))
            })
        };
        (0..self.axes.len()).filter(varies).flat_map(figures).collect()
    }

    fn blocks(&self, pictures: Vec<Block>) -> Vec<Block> {
        let bottom = [provenance(self), config_listing("Config of the first cell", &self.config)];
        sweep_scores(self).into_iter().map(Block::Table).chain(pictures).chain(bottom).collect()
    }
}

/// The lead measure, with a row for each cell and a column for each algorithm; and then the
/// paired ratios to each cell's yardstick, if there are any.
pub fn sweep_scores(sweep: &sweep::Table) -> Vec<Table> {
    let median = |cell: &sweep::Cell, card: &Scorecard| {
        let (setting, lead) = (&cell.board.setting, Measure::lead(&cell.board.setting));
        let median = card.median(lead);
        let partly = card.diverged > 0 && median.is_some_and(|it| !it.has_diverged());
        format!("{}{}", if partly { "*" } else { "" }, score(median, lead, setting))
    };
    let leads =
        sweep.cells.iter().map(|it| Measure::lead(&it.board.setting).title(it.board.setting.loss));
    let leads = Vec::from_iter(leads.collect::<IndexSet<_>>()).join(" or, by the cell's order, ");
    let mut scores = cell_table(sweep, algorithms(sweep), median);
    scores.notes.push(format!("The median over repeats of {leads}."));
    if scores.rows.iter().flat_map(|row| &row[sweep.axes.len()..]).any(|it| it.starts_with('*')) {
        scores.notes.push("* Some of the repeats diverged.".into());
    }
    scores.notes.extend(uncertified(sweep).map(|caveat| format!("Measured against {caveat}.")));
    let notes = sweep
        .cells
        .iter()
        .flat_map(|cell| cell.board.setting.notes.iter().map(move |it| (it, cell)));
    let mut first_cells = IndexMap::new();
    notes.for_each(|(note, cell)| _ = first_cells.entry(note).or_insert(cell));
    scores.notes.extend(
        first_cells
            .into_iter()
            .take(5)
            .map(|(note, cell)| format!("In {}: {note}", sweep.name(cell))),
    );

    let mut compared = algorithms(sweep);
    compared.retain(|it| {
        sweep
            .cells
            .iter()
            .any(|cell| scorecard(cell, it).and_then(|it| cell.board.ratio(it)).is_some())
    });
    let ratios = (!compared.is_empty()).then(|| {
        let ratio = |cell: &sweep::Cell, card: &Scorecard| {
            cell.board.ratio(card).map_or(MISSING.into(), |it| it.to_string())
        };
        let yardsticks =
            sweep.cells.iter().filter_map(|cell| Some(&*cell.board.yardstick()?.algorithm.label));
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
    let row = |cell: &sweep::Cell| {
        let entry = |it| scorecard(cell, it).map_or(MISSING.into(), |card| entry(cell, card));
        sweep
            .values(cell)
            .map(|(_, value)| value.to_owned())
            .chain(algorithms.iter().map(entry))
            .collect()
    };
    let rows = sweep.cells.iter().map(row).collect();
    let keys = sweep.axes.iter().map(|axis| axis.key.clone());
    Table {
        columns: keys.chain(algorithms.into_iter().map(|it| it.label)).collect(),
        rows,
        notes: Vec::new(),
    }
}

/// Every label that is in any cell, once. One whose kind is swept has no kind.
fn algorithms(sweep: &sweep::Table) -> Vec<AlgorithmRecord> {
    let mut found: IndexMap<&str, AlgorithmRecord> = IndexMap::new();
    for Scorecard { algorithm, .. } in sweep.cells.iter().flat_map(|cell| &cell.board.cards) {
        let known = found.entry(&algorithm.label).or_insert_with(|| algorithm.clone());
        known.kind.take_if(|kind| !algorithm.is(kind));
    }
    found.into_values().collect()
}

fn scorecard<'a>(cell: &'a sweep::Cell, algorithm: &AlgorithmRecord) -> Option<&'a Scorecard> {
    cell.board.card(&algorithm.label)
}

fn uncertified(sweep: &sweep::Table) -> Option<String> {
    let count = sweep.cells.iter().filter(|cell| !cell.board.reference.certified).count();
    (count > 0).then(|| format!("an uncertified reference in {}", counted(count, "cell")))
}

/// The key in harmless letters. Its number tells apart keys that lose their difference that way.
fn file_name(sweep: &sweep::Table, axis: usize) -> String {
    let harmless = |axis: &sweep::Axis| {
        let key = axis.key.replace('*', "all").to_lowercase();
        key.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
    };
    let name = harmless(&sweep.axes[axis]);
    let taken = sweep.axes[..axis].iter().any(|earlier| harmless(earlier) == name);
    if taken { format!("{name}-{}", axis + 1) } else { name }
}

fn provenance(sweep: &sweep::Table) -> Block {
    let data =
        sweep.cells.iter().map(|cell| format!("{}, hash {}", cell.data.name, cell.data.hash));
    let distinct: IndexSet<String> = data.collect();
    let mut facts: Vec<_> = distinct.into_iter().map(|data| ("Data".to_owned(), data)).collect();
    let cells = format!(
        "{} of {} finished; sweep.csv names each one's folder",
        sweep.cells.len(),
        sweep.cell_count()
    );
    facts.push(("Cells".into(), cells));
    facts.push(("Program".into(), format!("strsaga {}", sweep.program.version)));
    Block::Facts(facts)
}
