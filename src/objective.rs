//! What is fitted.

use serde::{Deserialize, Serialize};

/// The kind of model and its loss: a config's `model.loss`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "experiments", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Objective {
    /// Classification.
    #[default]
    Logistic,
    /// Regression.
    Squared,
    /// Matrix factorization of ratings.
    Factorization,
}

impl Objective {
    /// Its name in titles, such as "logistic loss".
    pub fn title(self) -> &'static str {
        match self {
            Self::Logistic => "logistic loss",
            Self::Squared => "squared loss",
            Self::Factorization => "matrix factorization",
        }
    }
}
