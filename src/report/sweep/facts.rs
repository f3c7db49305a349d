//! What the cells of a sweep have in common.

use crate::number::{counted, short_number};
use crate::report::roster::Roster;
use crate::sweep::{self, Cell};

/// A figure in a sweep's folder has no more panels.
pub(super) const MAX_PANELS: usize = 24;

pub(super) fn roster(sweep: &sweep::Table) -> Roster {
    Roster::of(sweep.cells.iter().flat_map(|it| &it.board.cards).map(|card| &card.algorithm))
}

/// What `fact` says, if it says the same of every cell.
pub(super) fn common(sweep: &sweep::Table, fact: impl Fn(&Cell) -> String) -> Option<String> {
    let mut facts = sweep.cells.iter().map(fact);
    let first = facts.next()?;
    facts.all(|other| other == first).then_some(first)
}

/// The start of a figure's title.
pub(super) fn data_prefix(sweep: &sweep::Table) -> String {
    common(sweep, |cell| format!("{}: ", cell.data.name)).unwrap_or_default()
}

/// The shared setting, for a figure that could have had so many panels.
pub(super) fn subtitle(sweep: &sweep::Table, panels: usize, needs_reference: bool) -> String {
    let ratio =
        |cell: &Cell| short_number(cell.board.setting.budget as f64 / cell.board.setting.rate);
    let kind =
        |cell: &Cell| cell.board.setting.arrivals.split(" (").next().unwrap_or_default().into();
    let facts = [
        common(sweep, |cell| cell.board.setting.arrivals.clone()).or_else(|| common(sweep, kind)),
        common(sweep, |cell| format!("ρ/λ = {}", ratio(cell))),
        common(sweep, |cell| cell.board.setting.loss.title().into()),
        common(sweep, |cell| format!("μ = {}", short_number(cell.board.setting.l2))),
        (panels > MAX_PANELS).then(|| format!("the first {MAX_PANELS} of {panels} panels")),
        uncertified(sweep).filter(|_| needs_reference),
    ];
    Vec::from_iter(facts.into_iter().flatten()).join(", ")
}

pub(super) fn uncertified(sweep: &sweep::Table) -> Option<String> {
    let count = sweep.cells.iter().filter(|cell| !cell.board.reference.certified).count();
    (count > 0).then(|| format!("an uncertified reference in {}", counted(count, "cell")))
}
