//! Why an experiment cannot start.

use indicatif::HumanBytes;

use crate::config::ConfigError;
use crate::data::DataError;

/// More than a year of one core.
pub(super) const MAX_GRADIENTS: u64 = 10_u64.pow(15);

/// Why an experiment cannot start.
#[derive(Debug, thiserror::Error)]
pub enum JobError {
    /// The config does not suit the data.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The data cannot be loaded.
    #[error(transparent)]
    Data(#[from] DataError),
    /// The data was prepared for another config.
    #[error("the data was prepared for another model.loss or model.intercept than the config's")]
    OtherData,
    /// Centring would store too many values.
    #[error("the scaled rows would have too many nonzeros; set data.scale = \"max-abs\"")]
    TooDense,
    /// It would run out of memory.
    #[error(
        "this run needs about {} of memory beside its data, and {} is available; \
         lower repeats, arrivals.ticks or the number of threads",
        HumanBytes(*needed),
        HumanBytes(*available)
    )]
    Memory { needed: u64, available: u64 },
    /// An algorithm does not serve so many features.
    #[error(
        "{label} serves up to {most} features, and this data has {features}; use {alternative}"
    )]
    Width { label: String, most: usize, features: usize, alternative: &'static str },
    /// It would never end.
    #[error(
        "this run needs {gradients:.1e} gradient computations, and the limit is \
         {MAX_GRADIENTS:e}; lower the budget, repeats or arrivals.ticks"
    )]
    Work { gradients: u64 },
}
