//! Folders of results. Runs, sweeps and the paper's studies are all found, saved and loaded here.

mod error;
mod layout;
mod reading;
mod staging;
mod stored;

pub use error::FolderError;
pub use layout::{FORMAT_VERSION, Layout, has_figures};
pub use staging::Staging;
pub use stored::{Drawer, Saved, Stored};

pub(crate) use layout::REPORT;
pub(crate) use reading::{MEMORY_PER_BYTE, SIGNATURE, is_signed, read_table};
