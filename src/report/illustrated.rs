//! What every kind of results can show of itself.

use std::path::Path;

use rayon::prelude::*;

use super::chart::Figure;
use super::files::ReportError;
use super::html::{Block, Report, Section};
use crate::store::{Saved, Stored};

/// Results that have figures and a report.
pub trait Illustrated: Stored + Sync {
    /// The heading of their report.
    fn title(&self) -> String;

    /// Their figures, each with the stem of its files.
    fn figures(&self) -> Vec<(String, Figure)>;

    /// The content of their report, with these pictures in their place.
    fn blocks(&self, pictures: Vec<Block>) -> Vec<Block>;

    /// Writes the figures and `report.html` into `folder`, which must exist.
    fn draw(&self, folder: &Path) -> Result<(), ReportError> {
        report(self, self.figures(), folder)?.save(folder).map(drop)
    }

    /// [`Stored::save`], with the figures and the report.
    fn publish(&self, folder: impl AsRef<Path>) -> Result<Saved, ReportError> {
        Ok(self.save(folder.as_ref(), Some(&|it, staging| Ok(it.draw(staging)?)))?)
    }
}

/// Writes the figures into `folder`, and returns the report that shows them.
pub(super) fn report(
    results: &impl Illustrated,
    figures: Vec<(String, Figure)>,
    folder: &Path,
) -> Result<Report, ReportError> {
    let picture = |(stem, figure): (String, Figure)| {
        let drawing = figure.draw()?;
        drawing.save(folder, &stem)?;
        Ok(Block::figure(&drawing))
    };
    let pictures = figures.into_par_iter().map(picture).collect::<Result<_, ReportError>>()?;
    let section = Section { heading: String::new(), blocks: results.blocks(pictures) };
    Ok(Report { title: results.title(), sections: vec![section] })
}
