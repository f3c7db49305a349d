//! Why the theory cannot be measured.

use crate::runner::JobError;

/// Why the theory cannot be measured.
#[derive(Debug, thiserror::Error)]
pub enum TheoryError {
    /// The config's own experiment could not start.
    #[error(transparent)]
    Job(#[from] JobError),
    /// There is no certified optimum to measure against.
    #[error("the theory is about convex losses; set model.loss to \"logistic\" or \"squared\"")]
    NotConvex,
    /// A setting is out of range.
    #[error("{name} must be {range}, not {value}")]
    Setting { name: &'static str, range: String, value: f64 },
    /// The simulated arrivals would not fit.
    #[error("the arrival sequences need {}, which is more memory than is available; use fewer or shorter ones", indicatif::HumanBytes(*needed))]
    Memory { needed: u64 },
    /// A power law through two points would always fit.
    #[error(
        "the fit needs three sample sizes, and from {from} to the {rows} training rows there are \
         fewer; start the fit lower, or use more rows"
    )]
    FewSizes { from: usize, rows: usize },
    /// The ratios would be rounding noise.
    #[error(
        "the statistical error of {size} rows is {error:.1e}, too close to the optima's accuracy \
         of {accuracy:.1e} to be measured; lower optimum.tolerance, or scale the data"
    )]
    Unmeasurable { size: usize, error: f64, accuracy: f64 },
}
