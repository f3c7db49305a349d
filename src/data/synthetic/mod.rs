//! Seeded data that needs no download.

mod blueprint;
mod census;
mod dice;
mod drift;

pub use blueprint::Blueprint;

use super::DataFault;
use super::builder::Builder;

/// The name of the built-in census-like data set.
pub const SYNTHETIC_CENSUS: &str = "synthetic-census";
/// The name of the built-in drifting data set.
pub const SYNTHETIC_DRIFT: &str = "synthetic-drift";

/// A data set that is generated, and is the same in every release.
#[derive(Debug)]
pub struct BuiltIn {
    /// Its name in `data.name`.
    pub name: &'static str,
    /// What the rows are.
    pub about: &'static str,
    /// The number of rows.
    pub rows: usize,
    /// The number of features.
    pub features: usize,
    pub(super) drifts: bool,
    pub(super) generate: fn(&mut Builder) -> Result<(), DataFault>,
}

/// All of them.
pub const BUILT_IN: &[BuiltIn] = &[
    BuiltIn {
        name: SYNTHETIC_CENSUS,
        about: "synthetic, census-like records",
        rows: census::ROWS,
        features: census::FEATURES,
        drifts: false,
        generate: census::census,
    },
    BuiltIn {
        name: SYNTHETIC_DRIFT,
        about: "synthetic, in time order, with four abrupt drifts",
        rows: drift::ROWS,
        features: drift::FEATURES,
        drifts: true,
        generate: drift::drift,
    },
];
