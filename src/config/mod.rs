//! Configs: from TOML and overrides to a checked [`Config`].
//!
//! A [`Document`] holds the keys as they were written, and where. It is checked against the JSON
//! Schema of the types in `keys.rs`, which alone state each key's type and range. `resolve.rs` then
//! applies the rules that span keys and fills in the defaults.

mod allowance;
mod checked;
mod document;
mod entrants;
mod error;
mod file;
mod grid;
mod key;
mod keys;
mod kinds;
mod origin;
mod overrides;
pub(crate) mod plan;
mod reading;
mod resolve;
mod schedule;
mod schema;
mod spelling;
mod switch;
mod trace;

pub use crate::results::Check;
pub use checked::Config;
pub use document::Document;
pub use error::ConfigError;
pub use keys::Slurm;
pub use kinds::json_schema;
