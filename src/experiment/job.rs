//! From a config to its results.

use std::time::Instant;

use indicatif::HumanBytes;

use super::config::{Config, ConfigError};
use super::plan::{Objective, Plan};
use super::results::{self, FORMAT_VERSION, Results, RunRecord, Setting};
use super::runner::{self, Cost, Runner};
use crate::arrival::Process;
use crate::data::{self, DataError, Dataset};
use crate::model::Loss;

/// More than a year of one core.
const MAX_GRADIENTS: u64 = 10_u64.pow(15);

pub(super) const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");

/// Why an experiment cannot start.
#[derive(Debug, thiserror::Error)]
pub enum JobError {
    /// The config does not suit the data.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The data cannot be loaded.
    #[error(transparent)]
    Data(#[from] DataError),
    /// It would run out of memory.
    #[error(
        "this run needs about {} of memory beside its data, and {} is available; \
         lower repeats, arrivals.ticks or --jobs",
        HumanBytes(*needed),
        HumanBytes(*available)
    )]
    Memory { needed: u64, available: u64 },
    /// It would never end.
    #[error(
        "this run needs {gradients:.1e} gradient computations, and the limit is \
         {MAX_GRADIENTS:e}; lower the budget, repeats or arrivals.ticks"
    )]
    Work { gradients: u64 },
}

/// Loads a config's data and runs its experiment, on the current rayon pool.
///
/// ```
/// let config = r#"
///     repeats = 2
///     data.name = "synthetic-census"
///     arrivals = { kind = "poisson", ticks = 10 }
///     algorithms.strsaga.step_size = 0.01
/// "#;
/// let results = strsaga::experiment::run(&config.parse()?)?;
/// let score = results.score(0).late_suboptimality.expect("points arrived");
/// assert!(score.median < 0.05);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn run(config: &Config) -> Result<Results, JobError> {
    let started = Instant::now();
    let data = data::load(config.request(), &|_, _| {})?;
    let loading = started.elapsed().as_secs_f64();
    let job = Job::new(config, &data)?;
    job.check_limits(data::available_memory())?;
    Ok(job.run(&job.runner(), &|_| {}).with_loading_time(loading))
}

/// A config together with its data: the steps of [`run`], for callers that need them apart.
pub struct Job<'data> {
    config: serde_json::Value,
    data: &'data Dataset,
    plan: Plan,
}

impl<'data> Job<'data> {
    /// `data` must be what [`Config::request`] asks for.
    pub fn new(config: &Config, data: &'data Dataset) -> Result<Self, ConfigError> {
        let plan = config.plan(&data.description)?;
        Ok(Self { config: serde_json::json!(config.resolved()), data, plan })
    }

    /// The work and memory that it takes on the current rayon pool.
    pub fn cost(&self) -> Cost {
        runner::cost(&self.plan, &self.data.description, rayon::current_num_threads())
    }

    /// Refuses a job that could not finish, or not in `available` bytes.
    pub fn check_limits(&self, available: u64) -> Result<(), JobError> {
        let Cost { gradients, bytes: needed } = self.cost();
        if gradients > MAX_GRADIENTS {
            Err(JobError::Work { gradients })
        } else if needed > available {
            Err(JobError::Memory { needed, available })
        } else {
            Ok(())
        }
    }

    /// A runner for this job, and for any that differs only in budget, algorithms or repeats.
    pub fn runner(&self) -> Runner<'data> {
        Runner::new(self.data, &self.plan.problem)
    }

    /// Runs it, and tells `progress` the share that is done.
    pub fn run(&self, runner: &Runner, progress: &(dyn Fn(f64) + Sync)) -> Results {
        let outcome = runner.run(&self.plan, progress);
        let record = RunRecord {
            format_version: FORMAT_VERSION,
            program_version: PROGRAM_VERSION.into(),
            config: self.config.clone(),
            data: self.data.description.clone(),
            setting: self.setting(),
            algorithms: outcome.algorithms,
            reference: outcome.reference,
            seconds: outcome.seconds,
        };
        Results { record, curves: outcome.curves }
    }

    pub(super) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(super) fn identity(&self) -> serde_json::Value {
        results::store::identity(&self.config, &self.data.description, PROGRAM_VERSION)
    }

    /// What the config comes to on this data.
    pub fn setting(&self) -> Setting {
        let (problem, data) = (&self.plan.problem, &self.data.description);
        let loss = match problem.objective {
            Objective::Linear(Loss::Logistic) => "logistic",
            Objective::Linear(Loss::Squared) => "squared",
            Objective::Factorization { .. } => "factorization",
        };
        Setting {
            loss: loss.into(),
            l2: problem.l2,
            arrivals: match problem.arrivals.process {
                Process::Constant => "constant arrivals".into(),
                Process::Poisson => "Poisson arrivals".into(),
                Process::Skewed { skew } => format!("skewed arrivals (M = {skew}λ)"),
                Process::Bounded { max_ratio } => format!("bounded arrivals (M = {max_ratio}λ)"),
                Process::Geometric => "geometric arrivals".into(),
                Process::Trace(_) => "recorded arrivals".into(),
            },
            rate: problem.arrivals.rate,
            budget: self.plan.budget,
            ticks: problem.arrivals.ticks,
            repeats: self.plan.repeats,
            training_rows: problem.training_rows,
            test_rows: data.rows + data.test_rows - problem.training_rows,
        }
    }
}

impl Results {
    /// Records the seconds that it took to load the data, as the first phase.
    pub fn with_loading_time(mut self, seconds: f64) -> Self {
        self.record.seconds.shift_insert(0, "load".into(), seconds);
        self
    }
}
