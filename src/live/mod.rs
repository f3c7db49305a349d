//! Training a linear model on a live stream, with the algorithms that the experiments use.
//!
//! ```
//! use strsaga::live::{Learner, Settings};
//!
//! let mut learner = Learner::new(Settings { l2: 1e-3, ..Settings::default() })?;
//! learner.push(1.0, &[(7, 1.0), (912_836_410_557, 0.5)])?;
//! learner.push(0.0, &[(3, 2.0)])?;
//! learner.advance(100);
//! assert_eq!(learner.predict(&[(7, 1.0)]).label, 1.0);
//! assert_eq!(learner.predict(&[(3, 1.0)]).label, 0.0);
//! # Ok::<(), strsaga::live::LiveError>(())
//! ```

mod checkpoint;
mod engine;
mod error;
mod features;
mod format_1;
mod format_2;
mod labels;
mod learner;
mod liblinear;
mod predictor;
mod settings;
mod status;
mod window;

pub use error::{BadRow, FileProblem, LiveError};
pub use learner::{Bookmark, Learner};
pub use liblinear::Liblinear;
pub use predictor::{Prediction, Predictor};
pub use settings::Settings;
pub use status::{Status, Tally};
