//! What a sweep prints at its end.

use std::path::Path;
use std::time::Duration;

use indexmap::IndexMap;
use indicatif::{HumanBytes, HumanCount, HumanDuration};
use serde_json::{Value, json};
use strsaga::experiment::results::Verdict;
use strsaga::experiment::sweep::{Cell, CellError, Outcome, Sweep as Grid};
use strsaga::report::{self, Table};

use crate::cli::{Failure, checks, console};

/// For `--dry-run`.
pub fn print_plan(grid: &Grid, outcome: &Outcome, json: bool) -> Result<(), Failure> {
    let costs = || outcome.pending.iter().map(|pending| &pending.cost);
    let gradients = costs().fold(0, |sum, cost| cost.gradients.saturating_add(sum));
    let bytes = costs().map(|cost| cost.bytes).max().unwrap_or(0);
    let time = costs().fold(Duration::ZERO, |sum, cost| cost.time.saturating_add(sum));
    let (finished, pending) = (outcome.table.cells.len(), outcome.pending.len());
    if json {
        console::print_json(&json!({
            "config": outcome.table.config,
            "axes": outcome.table.axes,
            "finished": finished,
            "unfinished": unfinished_json(grid, outcome),
            "gradients": gradients,
            "memory_bytes": bytes,
        "core_seconds": time.as_secs_f64(),
        }))?;
    } else {
        let lists = outcome
            .table
            .axes
            .iter()
            .map(|axis| format!("# Sweeps {} over {}\n", axis.key, axis.values.join(", ")));
        console::print(format_args!(
            "# The first cell:\n{}\n{}# Cells: {finished} finished, {pending} to run\n\
             # At most {} gradient computations and {} of one core in all, and about {} of memory for each cell",
            grid.first().resolved(),
            lists.collect::<String>(),
            HumanCount(gradients),
            HumanDuration(time),
            HumanBytes(bytes),
        ))?;
    }
    require_no_failures(grid, outcome)
}

/// Prints the results, and fails if a cell is unfinished or a check does not hold.
pub fn conclude(grid: &Grid, outcome: &Outcome, out: &Path, json: bool) -> Result<(), Failure> {
    let cells = &outcome.table.cells;
    let judge =
        |cell: &Cell| grid.first().checks().iter().map(|it| it.judge(&cell.board)).collect();
    let verdicts: Vec<Vec<Verdict>> = cells.iter().map(judge).collect();
    warn(grid, cells);
    if json {
        let cell_json = |(cell, verdicts): (&Cell, _)| {
            json!({
                "values": outcome.table.values(cell).collect::<IndexMap<_, _>>(),
                "folder": out.join(&cell.folder).to_string_lossy(),
                "data": cell.data,
                "setting": cell.board.setting,
                "reference": cell.board.reference,
                "algorithms": cell.board.cards_as_json(),
                "checks": verdicts,
            })
        };
        console::print_json(&json!({
            "folder": out.to_string_lossy(),
            "computed": outcome.computed,
            "cells": cells.iter().zip(&verdicts).map(cell_json).collect::<Value>(),
            "unfinished": unfinished_json(grid, outcome),
        }))?;
    } else if !cells.is_empty() {
        console::print(format_args!(
            "{}\nCells: {} run now, {} found finished. Results are in {}",
            report::sweep_scores(&outcome.table)
                .iter()
                .map(Table::to_string)
                .collect::<Vec<_>>()
                .join("\n"),
            outcome.computed,
            cells.len() - outcome.computed,
            out.display()
        ))?;
    }

    let located = cells.iter().zip(&verdicts).flat_map(|(cell, verdicts)| {
        verdicts.iter().map(|verdict| (format!("{}: ", grid.name(cell.number)), verdict))
    });
    let checked = checks::enforce(located);
    match incomplete(grid, outcome, true) {
        None => checked,
        Some(failure) => {
            if let Err(check) = checked {
                check.report();
            }
            Err(failure)
        }
    }
}

/// For when pending cells are expected.
pub fn require_no_failures(grid: &Grid, outcome: &Outcome) -> Result<(), Failure> {
    incomplete(grid, outcome, false).map_or(Ok(()), Err)
}

/// Lists the unfinished cells under their causes.
fn incomplete(grid: &Grid, outcome: &Outcome, with_pending: bool) -> Option<Failure> {
    let pending = if with_pending { &outcome.pending[..] } else { &[] };
    let failed = outcome.failed.iter().map(|(cell, error)| (*cell, error.to_string()));
    let not_run = "not run yet; the same command without --collect runs only what is missing";
    let mut causes: IndexMap<String, String> = IndexMap::new();
    for (cell, cause) in failed.chain(pending.iter().map(|pending| (pending.cell, not_run.into())))
    {
        *causes.entry(cause).or_default() += &format!("\n    {}", grid.name(cell));
    }
    let list: String = causes.iter().map(|(cause, cells)| format!("\n  {cause}{cells}")).collect();
    let (count, total) = (outcome.failed.len() + pending.len(), grid.cell_count());
    let message = format!("no results for {count} of {total} cells:{list}");
    let only_bad_input = pending.is_empty()
        && outcome.failed.iter().all(|(_, error)| matches!(**error, CellError::Job(_)));
    (count > 0).then_some(if only_bad_input {
        Failure::Input(message)
    } else {
        Failure::Run(message)
    })
}

fn unfinished_json(grid: &Grid, outcome: &Outcome) -> Value {
    let failed = outcome.failed.iter().map(|(cell, error)| (*cell, Some(error.to_string())));
    let unfinished = failed.chain(outcome.pending.iter().map(|pending| (pending.cell, None)));
    unfinished.map(|(cell, error)| json!({ "cell": grid.name(cell), "error": error })).collect()
}

/// Says each thing once, however many cells it is true of.
fn warn(grid: &Grid, cells: &[Cell]) {
    let mut warnings: IndexMap<String, Vec<usize>> = IndexMap::new();
    for cell in cells {
        for warning in cell.board.warnings() {
            warnings.entry(warning).or_default().push(cell.number);
        }
    }
    for (warning, cells) in warnings {
        let others = (cells.len() > 1).then(|| format!(" and {} more", cells.len() - 1));
        console::warn(format!(
            "in {}{}: {warning}",
            grid.name(cells[0]),
            others.unwrap_or_default()
        ));
    }
}
