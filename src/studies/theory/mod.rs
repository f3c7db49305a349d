//! The poster's theorem, measured on a convex problem.
//!
//! The data's rows are taken as the whole population, and samples and streams are drawn from them
//! with replacement. The expected risk and its minimum are then known exactly.

mod competitiveness;
mod error;
mod population;
mod record;
mod sample_ratio;
mod statistical_error;
mod stored;

pub use error::TheoryError;
pub use record::{
    Competitor, ErrorRow, Fit, RatioRow, RiskRow, Settings, Settling, Theory, TheoryRecord,
};
pub use sample_ratio::sample_sizes;
pub use stored::load;

use crate::config::Config;
use crate::data::{self, Dataset};
use crate::model::{AnyModel, Linear};
use crate::random::Seed;
use crate::results::Reference;
use crate::runner::Job;
use population::Population;

/// The most ratios that are held at once: 400 MB.
const MAX_SIMULATED_TICKS: usize = 50_000_000;

/// A config and its data, checked for [`measure`](Self::measure).
pub struct Study<'a> {
    data: &'a Dataset,
    job: Job<'a>,
    model: Linear,
    settings: Settings,
    sizes: Vec<usize>,
    fit_from: usize,
}

impl<'a> Study<'a> {
    /// `data` must be what [`Config::request`] asks for.
    pub fn new(
        config: &Config,
        data: &'a Dataset,
        settings: Settings,
    ) -> Result<Self, TheoryError> {
        check(&settings)?;
        let job = Job::new(config, data)?;
        let plan = &job.plan;
        let AnyModel::Linear(model) = plan.problem.model(Seed::new(0, 0)) else {
            return Err(TheoryError::NotConvex);
        };
        let available = data::available_memory();
        job.check_limits(available)?;
        let needed = (settings.sequences * (settings.horizon + 16) * size_of::<f64>()) as u64;
        if needed + job.cost().bytes > available {
            return Err(TheoryError::Memory { needed });
        }
        let rows = plan.problem.training_rows;
        let sizes = statistical_error::sizes(rows);
        let fit_from = settings.fit_from.unwrap_or(rows.div_ceil(32));
        if sizes.iter().filter(|&&size| size >= fit_from).count() < 3 {
            return Err(TheoryError::FewSizes { from: fit_from, rows });
        }
        Ok(Self { data, job, model, settings, sizes, fit_from })
    }

    /// The sample sizes at which the statistical error is measured.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// Measures it all on the current rayon pool, and tells `progress` the share that is done.
    pub fn measure(&self, progress: &(dyn Fn(f64) + Sync)) -> Result<Theory, TheoryError> {
        let (plan, settings) = (&self.job.plan, &self.settings);
        let (problem, tolerance) = (&plan.problem, plan.problem.tolerance);
        let population = Population::new(self.data, problem);
        let (errors, error_optima) =
            statistical_error::measure(&population, self.model, &self.sizes, settings.samples)?;
        progress(0.2);

        let lineups = self.job.runner().line_up(plan, &|| {});
        let risks = competitiveness::measure(&population, plan, &lineups, &errors, &|share| {
            progress(0.3 + 0.6 * share);
        });
        let (ratios, settling) = sample_ratio::measure(plan, settings);

        let optima = || error_optima.iter().chain(&risks.optima);
        let gap = optima().filter_map(|it| it.gap).fold(0.0, f64::max).min(f64::MAX);
        let certified = optima().all(|it| it.is_certified(tolerance));
        let record = TheoryRecord {
            program: self.job.program(),
            config: self.job.config().clone(),
            settings: *settings,
            data: self.data.description().clone(),
            setting: self.job.setting(),
            reference: Reference { certified, tolerance, largest_gap: Some(gap) },
            fit: statistical_error::fit(&errors, self.fit_from),
            algorithms: risks.competitors,
            settling,
            rows: [errors.len(), risks.rows.len(), ratios.len()],
        };
        Ok(Theory { record, errors, risks: risks.rows, ratios })
    }
}

fn check(settings: &Settings) -> Result<(), TheoryError> {
    let Settings { samples, sequences, horizon, level, .. } = *settings;
    let within = |name, value: f64, low: f64, high: f64| {
        let range = format!("from {low} to {high}");
        (low..=high).contains(&value).then_some(()).ok_or(TheoryError::Setting {
            name,
            range,
            value,
        })
    };
    within("samples", samples as f64, 2.0, 1e4)?;
    within("level", level, 0.0, 1.0)?;
    within("sequences", sequences as f64, 100.0, 1e6)?;
    within("horizon", horizon as f64, 1.0, (MAX_SIMULATED_TICKS / sequences) as f64)
}
