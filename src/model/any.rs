//! The choice among the models.

use super::{Factorization, Linear, Model};

/// A model that is chosen at run time.
#[derive(Clone, Copy, Debug)]
pub enum AnyModel {
    /// Logistic regression or least squares.
    Linear(Linear),
    /// Matrix factorization.
    Factorization(Factorization),
}

impl AnyModel {
    /// The number of weights for this many features.
    pub fn dimension(&self, features: usize) -> usize {
        match self {
            Self::Linear(model) => model.dimension(features),
            Self::Factorization(model) => model.dimension(features),
        }
    }
}
