//! A config that has passed every check, and what it comes to on a data set.

use std::path::PathBuf;

use super::allowance::Allowance;
use super::keys::Keys;
use super::plan::{Entrant, Plan, Problem};
use super::schedule::Schedule;
use super::{ConfigError, Slurm};
use crate::Objective;
use crate::data::{Dataset, Request, Scale, Source};
use crate::results::{Check, Order};

/// One experiment, checked and with its defaults filled in.
///
/// Get one from a file with [`Config::read`], from TOML with `str::parse`, or with overrides from
/// a [`Document`](super::Document).
#[derive(Clone, Debug)]
pub struct Config {
    pub(super) keys: Keys,
    pub(super) request: Request,
    pub(super) repeats: usize,
    pub(super) trace_file: Option<PathBuf>,
    pub(super) rank: usize,
    pub(super) l2: f64,
    pub(super) tolerance: f64,
    pub(super) schedule: Schedule,
    pub(super) allowance: Allowance,
    pub(super) entrants: Vec<Entrant>,
}

impl Config {
    /// The data to load.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// The `[[check]]` tables.
    pub fn checks(&self) -> &[Check] {
        &self.keys.check
    }

    /// The `[slurm]` table.
    pub fn slurm(&self) -> &Slurm {
        &self.keys.slurm
    }

    /// Every key that bears on the results, defaults included but for those that depend on
    /// the data. It is a valid config itself.
    pub fn resolved(&self) -> toml::Table {
        let mut keys = self.keys.clone();
        for path in [&mut keys.data.path, &mut keys.data.test_path].into_iter().flatten() {
            *path = path.to_string_lossy().into_owned().into();
        }
        toml::Table::try_from(keys).expect("the keys came from TOML")
    }

    /// The files that the experiment reads beside the config. `-` is standard input.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let path = |source: &Source| match source {
            Source::File(path) => Some(path.clone()),
            Source::Stdin => Some("-".into()),
            _ => None,
        };
        let sources = [&self.request.source].into_iter().chain(&self.request.test);
        sources.filter_map(path).chain(self.trace_file.clone()).collect()
    }

    /// With the defaults that depend on the data: its order and its scaling.
    pub(crate) fn settled(&self, data: &Dataset) -> Self {
        let mut config = self.clone();
        config.keys.data.shuffle.get_or_insert(!data.description().in_time_order);
        if self.keys.model.loss != Objective::Factorization {
            config.keys.data.scale.get_or_insert(data.default_scale());
        }
        config
    }

    /// The experiment of a [`settled`](Self::settled) config.
    pub(crate) fn plan(&self, data: &Dataset) -> Result<Plan, ConfigError> {
        let rows = data.description().rows;
        let (training_rows, mut notes) = (rows - self.held_out(rows), Vec::new());
        let arrivals =
            self.schedule.arrivals(&self.keys.arrivals, data, training_rows, &mut notes)?;
        let budget = self.allowance.at_rate(arrivals.rate, &mut notes)?;
        let order = match self.keys.data.shuffle {
            Some(true) => Order::Shuffled,
            _ if data.description().in_time_order => Order::Time,
            _ => Order::File,
        };
        let expected = (arrivals.rate * arrivals.ticks as f64).round() as usize;
        let problem = Problem {
            seed: self.keys.seed,
            split_seed: self.keys.split_seed,
            order,
            training_rows,
            unscored_rows: (order != Order::Shuffled)
                .then(|| (expected.min(training_rows) / 2).max(1)),
            scale: self.keys.data.scale.unwrap_or(Scale::None),
            arrivals,
            objective: self.keys.model.loss,
            rank: self.rank,
            l2: self.l2,
            tolerance: self.tolerance,
        };
        let (repeats, timed) = (self.repeats, self.keys.budget.unit.is_some());
        Ok(Plan { problem, repeats, budget, timed, entrants: self.entrants.clone(), notes })
    }

    /// Rounds down. The nudge makes 0.29 of 100 rows 29, though the product is 28.999….
    fn held_out(&self, rows: usize) -> usize {
        let share = self.keys.data.test_fraction.unwrap_or(0.0);
        (share * rows as f64 * (1.0 + 4.0 * f64::EPSILON)) as usize
    }
}
