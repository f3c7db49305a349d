//! Training a linear model on a live stream, with the algorithms that the experiments use.
//!
//! ```
//! use strsaga::live::{Learner, Settings};
//!
//! let mut learner = Learner::new(Settings::default())?;
//! for _ in 0..10 {
//!     learner.learn(1.0, &[(7, 1.0), (912_836_410_557, 0.5)])?;
//!     learner.learn(0.0, &[(3, 2.0)])?;
//! }
//! assert_eq!(learner.predict(&[(7, 1.0)]).label, 1.0);
//! assert_eq!(learner.predict(&[(3, 1.0)]).label, 0.0);
//! # Ok::<(), strsaga::live::LiveError>(())
//! ```
//!
//! A [`Learner`] takes rows from its caller, and `files` stores it. `stream` feeds it from files
//! and pipes, as the commands do.

mod engine;
mod entries;
mod error;
mod features;
mod files;
mod held;
mod intake;
mod learner;
mod named;
mod names;
mod numbering;
mod order;
mod place;
mod prediction;
mod predictor;
mod settings;
mod status;
#[cfg(feature = "experiments")]
pub mod stream;
mod table;

pub use entries::Example;
pub use error::{BadRow, FileProblem, LiveError};
pub use files::Liblinear;
pub use learner::Learner;
pub use place::Bookmark;
pub use prediction::Prediction;
pub use predictor::Predictor;
pub use settings::Settings;
pub use status::{Status, Tally};
