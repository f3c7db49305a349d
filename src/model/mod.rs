//! Losses, factorization, risk evaluation and the optimum.

mod any;
mod evaluation;
mod factorization;
mod interface;
pub(crate) mod kernel;
mod linear;
mod loss;
mod optimum;

pub use any::AnyModel;
pub use evaluation::{Evaluator, Measurement};
pub use factorization::Factorization;
pub use interface::Model;
pub use linear::Linear;
pub use loss::Loss;
pub use optimum::{Optimum, minimize, prefix_optima};
