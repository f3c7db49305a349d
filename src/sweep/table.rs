//! A sweep's results in memory.

use serde::{Deserialize, Serialize};

use crate::data::Description;
use crate::results::{Program, Results, Scoreboard};

/// The content of `sweep.json` and `sweep.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The code that ran it.
    #[serde(flatten)]
    pub program: Program,
    /// The resolved config of the grid's first cell.
    pub config: serde_json::Value,
    /// The swept keys, in the config's order.
    pub axes: Vec<Axis>,
    /// The finished cells, in order of number.
    pub cells: Vec<Cell>,
}

/// One swept key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// Such as "budget.ratio".
    pub key: String,
    /// As they stand in `sweep.csv`.
    pub values: Vec<String>,
}

/// One finished run of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// Its place in the grid: see [`Table::positions`].
    pub number: usize,
    /// Its run folder, relative to the sweep's.
    pub folder: String,
    /// The data's hash and shape.
    pub data: Description,
    /// Its setting, and its rows of `sweep.csv`.
    #[serde(flatten)]
    pub board: Scoreboard,
}

impl Cell {
    /// Times are left to the cell's own folder, so that a sweep's tables repeat.
    pub(super) fn of(number: usize, folder: String, results: &Results) -> Self {
        let mut board = results.scoreboard();
        board.cards.iter_mut().for_each(|card| card.algorithm.nanoseconds_per_gradient = None);
        Self { number, folder, data: results.record.data.clone(), board }
    }
}

impl Table {
    /// The size of the grid, which is more than `cells` holds if some are unfinished.
    pub fn cell_count(&self) -> usize {
        cell_count(&self.axes)
    }

    /// For each axis, the index of this cell's value.
    pub fn positions(&self, cell: &Cell) -> Vec<usize> {
        positions(&self.axes, cell.number)
    }

    /// Each swept key with this cell's value for it.
    pub fn values(&self, cell: &Cell) -> impl Iterator<Item = (&str, &str)> {
        values(&self.axes, cell.number)
    }
}

pub(super) fn cell_count(axes: &[Axis]) -> usize {
    axes.iter().fold(1, |count, axis| axis.values.len().saturating_mul(count))
}

pub(super) fn positions(axes: &[Axis], cell: usize) -> Vec<usize> {
    let position = |index: usize| cell / cell_count(&axes[index + 1..]) % axes[index].values.len();
    (0..axes.len()).map(position).collect()
}

fn values(axes: &[Axis], cell: usize) -> impl Iterator<Item = (&str, &str)> {
    axes.iter().zip(positions(axes, cell)).map(|(axis, at)| (&*axis.key, &*axis.values[at]))
}

pub(super) fn name(axes: &[Axis], cell: usize) -> String {
    values(axes, cell).map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(", ")
}
