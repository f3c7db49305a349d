//! Losses, factorization, risk evaluation and the optimum.

/// The loss of a linear model.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// ln(1 + exp(−y·xᵀw)).
    Logistic,
    /// (xᵀw − y)²/2.
    Squared,
}
