//! What every kind of results can do with a folder.

use std::error::Error;

use std::path::{Path, PathBuf};

use super::staging::Earlier;
use super::{FolderError, Layout, Staging};

use crate::output::Outputs;

/// Draws the figures of some results into a folder.
pub type Drawer<'a, T> = dyn Fn(&T, &Path) -> Result<(), Box<dyn Error + Send + Sync>> + Sync + 'a;

/// What came of saving.
#[derive(Debug)]
pub struct Saved {
    /// The subfolder that other results moved to, if the folder had any.
    pub earlier: Option<PathBuf>,
    /// Why the figures are missing, if drawing them failed. The tables are saved all the same.
    pub undrawn: Option<Box<dyn Error + Send + Sync>>,
}

/// Results that have a folder.
pub trait Stored: Sized {
    /// The names of their files.
    const LAYOUT: &Layout;

    /// Reads the results in `dir`.
    fn load(dir: &Path) -> Result<Self, FolderError>;

    /// Writes the record and the tables.
    #[doc(hidden)]
    fn write(&self, staging: &Staging) -> Result<(), FolderError>;

    /// Whether they make the results in `dir` worthless.
    #[doc(hidden)]
    fn supersedes(&self, dir: &Path) -> bool;

    /// Makes sure, before the work of computing them, that such results can be saved in `dir`
    /// without touching any of the `inputs`.
    fn check_folder(dir: &Path, inputs: &[PathBuf]) -> Result<(), FolderError> {
        Ok(Outputs::beside(inputs).folder(dir, Self::LAYOUT.names(dir)).map(drop)?)
    }

    /// Writes the results to `dir`, with any figures, in place of earlier ones of the same
    /// experiment. Any other results move to a new subfolder, and files that are not results stay.
    fn save(&self, dir: &Path, draw: Option<&Drawer<Self>>) -> Result<Saved, FolderError> {
        let staging = Staging::begin(Self::LAYOUT, dir)?;
        self.write(&staging)?;
        let undrawn = draw.and_then(|draw| draw(self, staging.path()).err());
        if undrawn.is_some() {
            staging.drop_drawings()?;
        }
        let earlier = match (self.supersedes(dir), &undrawn) {
            (false, _) => Earlier::Different,
            (true, None) => Earlier::Superseded,
            (true, Some(_)) => Earlier::StillDrawn,
        };
        Ok(Saved { earlier: staging.commit(earlier)?, undrawn })
    }
}
