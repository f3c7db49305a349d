//! What each of the eight filters assumes.

use crate::model::Loss;
use crate::model::kernel::Batch;

/// Variances are those of a weight for one unit of its column. For the squared loss they are
/// multiples of the noise's variance, so the target needs no unit.
#[derive(Debug)]
pub struct Priors {
    /// The variance before any row.
    pub variance: Batch,
    /// The variance that a common column's weight gains with each row.
    pub common_walk: Batch,
    /// The variance that a sparse column's weight gains with each row that has it.
    pub sparse_walk: Batch,
    pub intercept_variance: f64,
    pub intercept_walk: Batch,
    /// The filters' shares in the blend before any row. They sum to 1.
    pub shares: Batch,
}

const LOGISTIC: Priors = Priors {
    variance: Batch([0.01, 0.1, 1.0, 10.0, 0.03, 0.1, 1.0, 1.0]),
    common_walk: Batch([0.0, 0.0, 0.0, 0.0, 1e-5, 1e-4, 1e-3, 3e-2]),
    sparse_walk: Batch([0.0, 0.0, 0.0, 0.0, 1e-5, 1e-4, 1e-3, 3e-2]),
    intercept_variance: 4.0,
    intercept_walk: Batch([0.0, 0.0, 0.0, 0.0, 1e-4, 1e-3, 1e-2, 3e-1]),
    shares: Batch([0.125; 8]),
};

const SQUARED: Priors = Priors {
    variance: Batch([0.003, 0.1, 1.0, 100.0, 0.03, 0.1, 1.0, 1.0]),
    common_walk: Batch([0.0, 0.0, 0.0, 0.0, 1e-5, 1e-4, 1e-3, 3e-2]),
    sparse_walk: Batch([0.0, 0.0, 0.0, 0.0, 1e-5, 1e-4, 1e-3, 3e-2]),
    intercept_variance: 1e3,
    intercept_walk: Batch([0.0, 0.0, 0.0, 0.0, 1e-4, 1e-3, 1e-2, 3e-1]),
    shares: Batch([0.125; 8]),
};

impl Priors {
    pub fn of(loss: Loss) -> &'static Self {
        match loss {
            Loss::Logistic => &LOGISTIC,
            Loss::Squared => &SQUARED,
        }
    }
}
