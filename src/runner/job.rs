//! From a config to its results.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use super::cost::cost;
use super::error::{JobError, MAX_GRADIENTS};
use super::repeats::Repeat;
use super::{Cost, Lineup, Runner, Stop, notes};
use crate::Objective;
use crate::config::Config;
use crate::config::plan::Plan;
use crate::data::{self, Dataset, Rows};
use crate::number::three_digits;
use crate::parallel;
use crate::results::{
    self, AlgorithmRecord, Measure, Program, Quartiles, Reference, Results, RunRecord, Setting,
};

/// Loads a config's data and runs its experiment, on the current rayon pool.
///
/// ```
/// use strsaga::experiment::results::Measure;
///
/// let config = r#"
///     repeats = 2
///     data.name = "synthetic-census"
///     arrivals = { kind = "poisson", ticks = 10 }
///     algorithms.strsaga.step_size = 0.01
/// "#;
/// let results = strsaga::experiment::run(&config.parse()?)?;
/// let score = results.score(0).spread(Measure::LATE_SUBOPTIMALITY).expect("points arrived");
/// assert!(score.median < 0.05);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn run(config: &Config) -> Result<Results, JobError> {
    let started = Instant::now();
    let data = data::load(config.request(), &|_, _| {})?;
    let loading = started.elapsed().as_secs_f64();
    let job = Job::new(config, &data)?;
    job.check_limits(data::available_memory())?;
    Ok(job.run(&|_| {}).with_loading_time(loading))
}

/// A config together with its data: the steps of [`run`], for callers that need them apart.
pub struct Job<'data> {
    config: serde_json::Value,
    data: &'data Dataset,
    pub(crate) plan: Plan,
}

impl<'data> Job<'data> {
    /// `data` must be what [`Config::request`] asks for.
    pub fn new(config: &Config, data: &'data Dataset) -> Result<Self, JobError> {
        let request = config.request();
        let intercept = request.intercept && request.objective != Objective::Factorization;
        if (data.objective(), data.has_intercept()) != (request.objective, intercept) {
            return Err(JobError::OtherData);
        }
        let config = config.settled(data);
        let (plan, features) = (config.plan(data)?, data.description().features);
        if data.scaled_nonzeros(plan.problem.scale).is_some_and(|it| it > Rows::MAX_NONZEROS) {
            return Err(JobError::TooDense);
        }
        for entrant in &plan.entrants {
            if let Some((most, alternative)) =
                entrant.method.kind().widest.filter(|it| features > it.0)
            {
                return Err(JobError::Width {
                    label: entrant.label.clone(),
                    most,
                    features,
                    alternative,
                });
            }
        }
        Ok(Self { config: serde_json::json!(config.resolved()), data, plan })
    }

    /// The work and memory that it takes on the current rayon pool.
    pub fn cost(&self) -> Cost {
        cost(&self.plan, self.data, rayon::current_num_threads())
    }

    /// Refuses a job that could not finish, or not in `available` bytes.
    pub fn check_limits(&self, available: u64) -> Result<(), JobError> {
        let Cost { gradients, bytes: needed, .. } = self.cost();
        if gradients > MAX_GRADIENTS {
            Err(JobError::Work { gradients })
        } else if needed > available {
            Err(JobError::Memory { needed, available })
        } else {
            Ok(())
        }
    }

    /// Runs it, and tells `progress` the share that is done.
    pub fn run(&self, progress: &(dyn Fn(f64) + Sync)) -> Results {
        self.run_on(&self.runner(), progress)
    }

    /// [`Job::run`], which gives nothing if `stop` is requested before it ends.
    pub fn run_unless(&self, stop: &Stop, progress: &(dyn Fn(f64) + Sync)) -> Option<Results> {
        stop.guard(|| self.run_on(&self.stoppable_runner(stop), progress))
    }

    /// A runner for this job, and for any that differs only in budget, algorithms or repeats.
    pub(crate) fn runner(&self) -> Runner<'data> {
        self.stoppable_runner(&Stop::default())
    }

    /// Its work must be done within [`Stop::guard`].
    pub(crate) fn stoppable_runner(&self, stop: &Stop) -> Runner<'data> {
        Runner::new(self.data, &self.plan.problem, stop)
    }

    pub(crate) fn run_on(&self, runner: &Runner, progress: &(dyn Fn(f64) + Sync)) -> Results {
        let (plan, ticks) = (&self.plan, self.plan.problem.arrivals.ticks);
        let tuned = plan.entrants.iter().filter(|entrant| !entrant.tuned.is_empty()).count();
        // In ticks of one algorithm; the optima count as one more, and a search as a few repeats.
        let search = 3 * ticks;
        let work = plan.repeats * (plan.entrants.len() + 1) * ticks + tuned * search;
        let done = AtomicUsize::new(0);
        let advance = |amount| {
            progress((done.fetch_add(amount, Ordering::Relaxed) + amount) as f64 / work as f64);
        };

        let start = Instant::now();
        let lineups = runner.line_up(plan, &|| advance(search));
        let tuning = start.elapsed().as_secs_f64();
        let (mut curves, mut repeats) =
            (Vec::with_capacity(plan.repeats * ticks * lineups.len()), Vec::new());
        for mut repeat in
            parallel::in_waves(plan.repeats, |it| runner.repeat(&lineups, it, &advance))
        {
            curves.extend(std::mem::take(&mut repeat.curves));
            repeats.push(repeat);
        }
        progress(1.0);

        // JSON has no infinity, so a gap that overflowed is stored as the largest number.
        let gaps = curves.iter().filter_map(|row| Some(row.optimum_gap?.min(f64::MAX)));
        let convex = plan.problem.objective != Objective::Factorization;
        let reference = Reference {
            certified: convex && repeats.iter().all(|repeat| repeat.certified),
            tolerance: plan.problem.tolerance,
            largest_gap: gaps.reduce(f64::max),
        };
        let seconds = [("tuning", tuning), ("repeats", start.elapsed().as_secs_f64() - tuning)];
        let record = RunRecord {
            program: self.program(),
            config: self.config.clone(),
            data: self.data.description().clone(),
            setting: self.measured_setting(&repeats, &reference),
            algorithms: lineups.iter().enumerate().map(|it| timed(it, &repeats)).collect(),
            reference,
            seconds: seconds.into_iter().map(|(phase, time)| (phase.to_owned(), time)).collect(),
        };
        Results {
            record,
            curves,
            tuning: lineups.into_iter().flat_map(|it| it.candidates).collect(),
        }
    }

    pub(crate) fn program(&self) -> Program {
        Program::running(self.plan.entrants.iter().map(|entrant| entrant.method.kind()))
    }

    pub(crate) fn identity(&self) -> serde_json::Value {
        results::identity(&self.config, self.data.description(), &self.program())
    }

    /// Every key that bears on the results, with all defaults.
    pub fn config(&self) -> &serde_json::Value {
        &self.config
    }

    /// What the config comes to on this data.
    pub fn setting(&self) -> Setting {
        let (problem, data) = (&self.plan.problem, self.data.description());
        Setting {
            loss: problem.objective,
            l2: problem.l2,
            arrivals: problem.arrivals.title(),
            rate: problem.arrivals.rate,
            budget: self.plan.budget,
            timed: self.plan.timed,
            ticks: problem.arrivals.ticks,
            repeats: self.plan.repeats,
            training_rows: problem.training_rows,
            test_rows: data.rows + data.test_rows - problem.training_rows,
            order: problem.order,
            unscored_rows: problem.unscored_rows,
            notes: self.plan.notes.clone(),
            ..Setting::default()
        }
    }

    /// The setting, with what only the streams themselves can tell.
    fn measured_setting(&self, repeats: &[Repeat], reference: &Reference) -> Setting {
        let mut setting = self.setting();
        for measure in Measure::ALL.into_iter().filter(|it| it.higher_is_better().is_some()) {
            let score = |repeat: &Repeat| {
                Some(
                    measure
                        .score(&repeat.constant.iter().collect::<Vec<_>>(), &setting, reference)?
                        .value,
                )
            };
            let score = median(repeats.iter().map(score)).filter(|score| score.is_finite());
            setting.constant.extend(score.map(|score| (measure.name().into(), score)));
        }
        setting.unseen_share = median(repeats.iter().map(|repeat| repeat.unseen_share));
        setting.notes.extend(notes::on_arrivals(&self.plan.problem, repeats));
        setting
    }
}

fn timed((index, lineup): (usize, &Lineup), repeats: &[Repeat]) -> AlgorithmRecord {
    let nanoseconds = median(repeats.iter().map(|repeat| repeat.nanoseconds[index]));
    AlgorithmRecord {
        nanoseconds_per_gradient: nanoseconds.map(three_digits),
        ..lineup.record.clone()
    }
}

fn median(values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    Quartiles::of(values.flatten()).map(|spread| spread.median)
}

impl Results {
    /// Records the seconds that it took to load the data, as the first phase.
    pub fn with_loading_time(mut self, seconds: f64) -> Self {
        self.record.seconds.shift_insert(0, "load".into(), seconds);
        self
    }
}
