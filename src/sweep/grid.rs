//! The cells of a sweep, in an order that lets them share work.

use std::path::PathBuf;

use indexmap::IndexSet;
use sha2::{Digest, Sha256};
use toml::Value;

use super::{Axis, Shard, SweepError, table};
use crate::config::{Config, ConfigError, Document};
use crate::data::{Request, Source};
use crate::text::is_formula;

/// A grid whose cells all have valid configs. Cells are numbered from 0, the last key changing
/// fastest.
pub struct Sweep {
    pub(super) document: Document,
    first: Config,
    pub(super) axes: Vec<Axis>,
    pub(super) requests: Vec<Request>,
    /// The files that any cell reads.
    pub(super) inputs: Vec<PathBuf>,
    schedule: Vec<Slot>,
}

/// A cell's place in the order of work. The fields' order is the sort key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    /// An index into `requests`.
    pub request: usize,
    /// The same for cells that have the same streams and objective.
    pub problem: usize,
    pub cell: usize,
}

impl Sweep {
    /// Checks every cell's config, without reading any data.
    pub fn new(document: Document) -> Result<Self, SweepError> {
        let axis =
            |(key, values): (_, &[Value])| Axis { key, values: values.iter().map(text).collect() };
        let axes: Vec<Axis> = document.grid().map(axis).collect();
        if axes.is_empty() {
            return Err(SweepError::NoGrid);
        }
        let config = |cell| {
            let config = document.cell(&table::positions(&axes, cell)).config();
            config.map_err(|error| SweepError::Config { cell: table::name(&axes, cell), error })
        };
        let (mut requests, mut problems, mut schedule) = (Vec::new(), IndexSet::new(), Vec::new());
        let mut inputs = IndexSet::new();
        for cell in 0..table::cell_count(&axes) {
            let config = config(cell)?;
            inputs.extend(config.inputs());
            let known = requests.iter().position(|known| known == config.request());
            let request = known.unwrap_or_else(|| {
                requests.push(config.request().clone());
                requests.len() - 1
            });
            let (problem, _) = problems.insert_full(problem_digest(&config));
            schedule.push(Slot { request, problem, cell });
        }
        schedule.sort();
        let sweep = Self {
            first: config(0)?,
            document,
            axes,
            requests,
            inputs: inputs.into_iter().collect(),
            schedule,
        };
        if sweep.stdin_reads() > 1 {
            return Err(SweepError::Stdin);
        }
        Ok(sweep)
    }

    /// The config of a cell. It is built on demand, so that a large grid takes little memory.
    pub(super) fn config(&self, cell: usize) -> Result<Config, ConfigError> {
        self.document.cell(&table::positions(&self.axes, cell)).config()
    }

    /// The first cell's config. Its checks and its `[slurm]` table are those of every cell.
    pub fn first(&self) -> &Config {
        &self.first
    }

    /// The files that any cell reads.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// The number of cells.
    pub fn cell_count(&self) -> usize {
        self.schedule.len()
    }

    /// A cell's values, such as "budget.ratio=5, arrivals.skew=8".
    pub fn name(&self, cell: usize) -> String {
        table::name(&self.axes, cell)
    }

    /// The cells of one shard. They depend on the config alone, so that machines agree on them.
    pub fn cells_of(&self, shard: Shard) -> impl Iterator<Item = usize> {
        self.slots(shard).iter().map(|slot| slot.cell)
    }

    /// How many times the cells would read standard input.
    pub fn stdin_reads(&self) -> usize {
        let sources = self.requests.iter().flat_map(|data| data.test.iter().chain([&data.source]));
        sources.filter(|&source| *source == Source::Stdin).count()
    }

    pub(super) fn slots(&self, shard: Shard) -> &[Slot] {
        &self.schedule[shard.of(self.schedule.len())]
    }
}

fn problem_digest(config: &Config) -> [u8; 32] {
    let mut keys = config.resolved();
    keys.retain(|key, _| !["budget", "algorithms", "repeats"].contains(&key));
    Sha256::digest(keys.to_string()).into()
}

/// Text goes without its quotes, unless a spreadsheet would then run it as a formula.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) if !is_formula(text) => text.clone(),
        Value::Float(number) => format!("{number:?}"),
        other => other.to_string(),
    }
}
