//! The table that `compare` prints.

use super::score_text::{MISSING, four_digits};
use super::table::Table;
use crate::number::{counted, short_number};
use crate::results::{Change, ChangeKind, Comparison, Standing};

/// With more rows than this, those that are not resolved are only counted.
const LISTED: usize = 40;
const NOTES_LISTED: usize = 20;

/// The scores that changed, and a count of all of them.
pub fn changes_table(comparison: &Comparison) -> Table {
    let Comparison { margin, changes, notes } = comparison;
    let count = |outcome| changes.iter().filter(|it| it.outcome == outcome).count();
    let few = changes.len() - count(ChangeKind::Same) <= LISTED;
    let is_shown = |change: &&Change| match change.outcome {
        ChangeKind::Same => false,
        ChangeKind::Unresolved => few || change.diverged[0] != change.diverged[1],
        ChangeKind::Better | ChangeKind::Worse => true,
    };
    let first = usize::from(changes.iter().all(|change| change.cell.is_empty()));
    let rows: Vec<_> =
        changes.iter().filter(is_shown).map(|it| row(it)[first..].to_vec()).collect();
    let columns = ["cell", "algorithm", "measure", "old", "new", "new / old", "verdict"];
    let columns =
        columns[first..].iter().filter(|_| !rows.is_empty()).map(|&it| it.into()).collect();

    let mut lines: Vec<String> = notes.iter().take(NOTES_LISTED).cloned().collect();
    if notes.len() > NOTES_LISTED {
        lines.push(format!(
            "And {} of that sort.",
            counted(notes.len() - NOTES_LISTED, "more note")
        ));
    }
    if !rows.is_empty() {
        lines.push("Old and new are medians. The ratio is paired, and its interval allows for the number of scores.".into());
    }
    let blind = changes.iter().filter(|it| it.paired.standing == Standing::UnresolvedByReference);
    if let blind @ 1.. = blind.count() {
        let scores = counted(blind, "score");
        lines.push(format!("The optimum is not known well enough to judge {scores}."));
    }
    lines.push(format!(
        "Of {}: {} worse, {} better, {} within chance and the margin of {}%, {} identical.",
        counted(changes.len(), "score"),
        count(ChangeKind::Worse),
        count(ChangeKind::Better),
        count(ChangeKind::Unresolved),
        short_number(100.0 * margin),
        count(ChangeKind::Same),
    ));
    Table { columns, rows, notes: lines }
}

fn row(change: &Change) -> [String; 7] {
    let [old, new] = [0, 1].map(|age| match (change.medians[age], change.diverged[age]) {
        (None, _) => MISSING.into(),
        (Some(median), 0) if change.measure.is_suboptimality() => format!("{median:.2e}"),
        (Some(median), 0) => four_digits(median),
        (_, diverged) => format!("{diverged} diverged"),
    });
    let verdict = match change.outcome {
        ChangeKind::Worse => "WORSE",
        ChangeKind::Better => "better",
        ChangeKind::Unresolved | ChangeKind::Same => "unresolved",
    };
    let (cell, algorithm) = (change.cell.clone(), change.algorithm.clone());
    [
        cell,
        algorithm,
        change.measure.name().into(),
        old,
        new,
        change.paired.ratio_text(),
        verdict.into(),
    ]
}
