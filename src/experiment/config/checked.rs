//! A config that has passed every check, and what it comes to on a data set.

use super::keys::{Keys, MAX_COUNT, Scale};
use super::origin::Origin;
use super::schema::Fault;
use super::{Check, ConfigError, Slurm};
use crate::arrival::{Arrivals, Process};
use crate::data::{Description, Request};
use crate::experiment::plan::{Entrant, Objective, Plan, Problem};

/// One experiment, checked and with its defaults filled in.
///
/// Get one from a file with [`Config::read`], from TOML with `str::parse`, or with overrides from
/// a [`Document`](super::Document).
#[derive(Clone, Debug)]
pub struct Config {
    pub(super) keys: Keys,
    pub(super) request: Request,
    pub(super) repeats: usize,
    pub(super) shuffle: bool,
    pub(super) objective: Objective,
    pub(super) l2: f64,
    pub(super) tolerance: f64,
    pub(super) process: Process,
    pub(super) allowance: Allowance,
    pub(super) entrants: Vec<Entrant>,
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

    /// Every key that bears on the results, defaults included. It is a valid config itself.
    pub fn resolved(&self) -> toml::Table {
        let mut keys = self.keys.clone();
        for path in [&mut keys.data.path, &mut keys.data.test_path].into_iter().flatten() {
            *path = path.to_string_lossy().into_owned().into();
        }
        toml::Table::try_from(keys).expect("the keys came from TOML")
    }

    /// The experiment on this data. It fails if `budget.ratio` comes to no usable ρ there.
    pub fn plan(&self, data: &Description) -> Result<Plan, ConfigError> {
        let training_rows = data.rows - self.held_out(data.rows);
        let arrivals = match (&self.process, self.keys.arrivals.ticks) {
            (Process::Trace(counts), _) => Arrivals::from_trace(counts.clone()),
            (process, ticks) => {
                let ticks = ticks.expect("only a trace goes without");
                let rate = self.keys.arrivals.rate.unwrap_or(training_rows as f64 / ticks as f64);
                Arrivals { process: process.clone(), rate, ticks }
            }
        };
        let budget = self.allowance.at_rate(arrivals.rate)?;
        let problem = Problem {
            seed: self.keys.seed,
            shuffle: self.shuffle,
            training_rows,
            scale_by_max_abs: self.keys.data.scale == Some(Scale::MaxAbs),
            arrivals,
            objective: self.objective,
            l2: self.l2,
            tolerance: self.tolerance,
        };
        Ok(Plan { problem, repeats: self.repeats, budget, entrants: self.entrants.clone() })
    }

    /// Rounds down. The nudge makes 0.29 of 100 rows 29, though the product is 28.999….
    fn held_out(&self, rows: usize) -> usize {
        let share = self.keys.data.test_fraction.unwrap_or(0.0);
        (share * rows as f64 * (1.0 + 4.0 * f64::EPSILON)) as usize
    }
}

impl Allowance {
    fn at_rate(&self, rate: f64) -> Result<u64, ConfigError> {
        match self {
            Self::Fixed(rho) => Ok(*rho),
            Self::Ratio { ratio, origin } => match (ratio * rate).round() as u64 {
                rho @ 1..=MAX_COUNT => Ok(rho),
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
