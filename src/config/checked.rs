//! A config that has passed every check, and what it comes to on a data set.

use std::path::PathBuf;

use super::keys::{Keys, MAX_COUNT};
use super::origin::Origin;
use super::plan::{Entrant, Plan, Problem};
use super::schema::Fault;
use super::{ConfigError, Slurm};
use crate::Objective;
use crate::arrival::{Arrivals, Process};
use crate::data::{Dataset, Request, Scale, Source, Ticks};
use crate::number::short_number;
use crate::results::{Check, Order};

/// Rounding ρ is worth a note if it changes ρ/λ by more than this share.
const NOTED_ROUNDING: f64 = 0.02;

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

/// The arrivals, before the data is known.
#[derive(Clone, Debug)]
pub(super) enum Schedule {
    Process(Process),
    Timestamps { ticks: Ticks, key: &'static str, origin: Origin },
}

/// The budget, before λ is known.
#[derive(Clone, Debug)]
pub(super) enum Allowance {
    Fixed(u64),
    Ratio { ratio: f64, origin: Origin },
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
        let arrivals = self.arrivals(data, training_rows, &mut notes)?;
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

    fn arrivals(
        &self,
        data: &Dataset,
        rows: usize,
        notes: &mut Vec<String>,
    ) -> Result<Arrivals, ConfigError> {
        let counts = match &self.schedule {
            Schedule::Process(Process::Trace(counts)) => counts,
            Schedule::Process(process) => {
                let ticks = self.keys.arrivals.ticks.expect("only recorded arrivals go without");
                let rate = self.keys.arrivals.rate.unwrap_or(rows as f64 / ticks as f64);
                return Ok(Arrivals { process: process.clone(), rate, ticks });
            }
            Schedule::Timestamps { ticks, key, origin } => {
                let refuse =
                    |error| origin.blame(Fault((*key).into(), format!("does not fit: {error}")));
                let counts = data.tick_counts(rows, *ticks).map_err(refuse)?;
                let counts: Vec<u64> = counts.into_iter().map(|count| count as u64).collect();
                return Ok(Arrivals::from_trace(&counts, rows));
            }
        };
        let arrivals = Arrivals::from_trace(counts, rows);
        if arrivals.ticks < counts.len() {
            notes.push(format!(
                "The trace ends at tick {} of its {}, where the {rows} training rows run out.",
                arrivals.ticks,
                counts.len()
            ));
        }
        Ok(arrivals)
    }

    /// Rounds down. The nudge makes 0.29 of 100 rows 29, though the product is 28.999….
    fn held_out(&self, rows: usize) -> usize {
        let share = self.keys.data.test_fraction.unwrap_or(0.0);
        (share * rows as f64 * (1.0 + 4.0 * f64::EPSILON)) as usize
    }
}

impl Allowance {
    fn at_rate(&self, rate: f64, notes: &mut Vec<String>) -> Result<u64, ConfigError> {
        match self {
            Self::Fixed(rho) => Ok(*rho),
            Self::Ratio { ratio, origin } => match (ratio * rate).round() as u64 {
                rho @ 1..=MAX_COUNT => {
                    if (rho as f64 / rate / ratio - 1.0).abs() > NOTED_ROUNDING {
                        let [rate, actual] = [rate, rho as f64 / rate].map(short_number);
                        notes.push(format!("At λ = {rate}, ρ is rounded to {rho}, so ρ/λ is {actual} and not {ratio}."));
                    }
                    Ok(rho)
                }
                rho => Err(origin.blame(Fault(
                    "budget.ratio".into(),
                    format!(
                        "= {ratio} at λ = {rate} points a tick comes to ρ = {rho}, which must be \
                         from 1 to {MAX_COUNT:e}; change it or arrivals.ticks, or set budget.rho"
                    ),
                ))),
            },
        }
    }
}
