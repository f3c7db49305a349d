//! What each of the eight filters assumes.

use crate::model::Loss;
use crate::model::kernel::Batch;

/// Variances are those of a weight for one unit of its column. For the squared loss they are
/// multiples of the noise's variance, so the target needs no unit.
#[derive(Debug)]
pub struct Priors {
    /// The variance before any row.
    pub variance: Batch,
    /// The variance that a weight gains at each visit. The first four filters never forget.
    pub walk: Batch,
    pub intercept_variance: f64,
    pub intercept_walk: Batch,
    /// The filters' shares in the blend before any row. They sum to 1.
    pub shares: Batch,
}

const LOGISTIC: Priors = Priors {
    variance: Batch([0.005, 0.05, 0.5, 10.0, 0.2, 0.1, 1.0, 1.0]),
    walk: Batch([0.0, 0.0, 0.0, 0.0, 1e-5, 1e-4, 2e-3, 2e-2]),
    intercept_variance: 4.0,
    intercept_walk: Batch([0.0, 0.0, 0.0, 0.0, 3e-5, 3e-4, 3e-3, 1.0]),
    shares: Batch([0.02, 0.08, 0.5, 0.03, 0.28, 0.03, 0.03, 0.03]),
};

const SQUARED: Priors = Priors {
    variance: Batch([0.005, 0.2, 1.0, 100.0, 0.03, 0.1, 0.3, 0.3]),
    walk: Batch([0.0, 0.0, 0.0, 0.0, 5e-6, 2e-4, 5e-3, 5e-2]),
    intercept_variance: 1e3,
    shares: Batch([0.2, 0.3, 0.1, 0.1, 0.15, 0.05, 0.05, 0.05]),
    ..LOGISTIC
};

impl Priors {
    pub fn of(loss: Loss) -> &'static Self {
        match loss {
            Loss::Logistic => &LOGISTIC,
            Loss::Squared => &SQUARED,
        }
    }
}
