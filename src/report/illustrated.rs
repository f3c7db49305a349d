//! What every kind of results can show of itself.

use std::path::Path;

use super::ReportError;
use super::chart::Figure;
use super::html::{Block, Report, Section};
use crate::parallel;
use crate::store::{Saved, Stored};

/// Results that have figures and a report.
pub trait Illustrated: Stored + Sync {
    /// The heading of their report.
    fn title(&self) -> String;

    /// Their figures, each with the stem of its files.
    fn figures(&self) -> Vec<(String, Figure)>;

    /// Further figures, of the runs that they keep below `home`, the folder that they are saved in.
    fn figures_below(&self, _home: &Path) -> Result<Vec<(String, Figure)>, ReportError> {
        Ok(Vec::new())
    }

    /// The content of their report, with these pictures in their place.
    fn blocks(&self, pictures: Vec<Block>) -> Vec<Block>;

    /// Writes the figures and `report.html` into `folder`, which must exist.
    fn draw(&self, folder: &Path) -> Result<(), ReportError> {
        report(self, Vec::new(), [folder; 2])?.save(folder).map(drop)
    }

    /// [`Stored::save`], with the figures and the report.
    fn publish(&self, folder: impl AsRef<Path>) -> Result<Saved, ReportError> {
        let home = folder.as_ref();
        let draw = |staging: &Path| report(self, Vec::new(), [home, staging])?.save(staging);
        Ok(self.save(home, Some(&|_, staging| Ok(draw(staging).map(drop)?)))?)
    }
}

/// Writes their figures and any `more` into `folder`, and returns the report that shows them.
pub(super) fn report(
    results: &impl Illustrated,
    more: Vec<(String, Figure)>,
    [home, folder]: [&Path; 2],
) -> Result<Report, ReportError> {
    let below = results.figures_below(home)?;
    let figures: Vec<_> = results.figures().into_iter().chain(below).chain(more).collect();
    let pictures = draw_each(&figures, folder)?;
    let section = Section { heading: String::new(), blocks: results.blocks(pictures) };
    Ok(Report { title: results.title(), sections: vec![section] })
}

fn draw_each(figures: &[(String, Figure)], folder: &Path) -> Result<Vec<Block>, ReportError> {
    let picture = |(stem, figure): &(String, Figure)| {
        let drawing = figure.draw()?;
        drawing.save(folder, stem)?;
        Ok(Block::figure(&drawing))
    };
    parallel::map(figures, picture).into_iter().collect()
}
