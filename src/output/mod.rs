//! The one way to open an output. A job declares what it reads to an [`Outputs`], and claims each
//! output from it before the long work, which is when anything in the way is found.
//!
//! ```no_run
//! use strsaga::output::Outputs;
//!
//! let table = Outputs::beside(["rows.svm"]).file("table.csv")?;
//! table.write(|out| writeln!(out, "rows,loss"))?;
//! # Ok::<(), strsaga::output::OutputError>(())
//! ```

mod claim;
mod error;
mod file;
mod links;
mod lock;

pub use claim::Outputs;
pub use error::{OutputError, OutputProblem};
pub use file::{Folder, Output};
pub use lock::Lock;
