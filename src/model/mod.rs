//! Losses, factorization, risk evaluation and the optimum.

mod abreast;
mod any;
mod auc;
mod divergence;
mod evaluation;
mod factorization;
mod interface;
pub(crate) mod kernel;
mod linear;
mod loss;
#[cfg(feature = "experiments")]
mod optimum;
mod ratings;
mod strangers;
mod usual_rank;

pub(crate) use abreast::Abreast;
pub use any::AnyModel;
pub use auc::auc;
pub(crate) use divergence::divergence_limit;
#[cfg(feature = "experiments")]
pub(crate) use evaluation::Lookups;
pub use evaluation::{Evaluator, Measurement, Scores};
pub use factorization::Factorization;
pub use interface::Model;
pub use linear::Linear;
pub use loss::Loss;
#[cfg(feature = "experiments")]
pub use optimum::{Optimum, minimize, prefix_optima};
pub(crate) use usual_rank::UsualRank;
