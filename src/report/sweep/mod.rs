//! The figures, the table and the report of a sweep.

pub(super) mod by_key;
mod facts;
mod measure;
mod places;
mod scores;

use std::path::Path;

use indexmap::IndexMap;

pub use by_key::sweep_figure;
use facts::{MAX_PANELS, subtitle, title};
use measure::Quantity;
pub use scores::sweep_scores;

use super::ReportError;
use super::chart::Figure;
use super::design::Design;
use super::html::Block;
use super::illustrated::Illustrated;
use super::run::{config_listing, data_facts, usual_measures};
use super::selection::Selection;
use crate::results::Results;
use crate::store::Stored;
use crate::sweep;

/// Draws the sweep that is saved in `folder`: the same as [`Illustrated::draw`].
pub fn draw_sweep(sweep: &sweep::Table, folder: &Path) -> Result<(), ReportError> {
    sweep.draw(folder)
}

impl Illustrated for sweep::Table {
    /// Such as "Sweep of budget.ratio and arrivals.skew".
    fn title(&self) -> String {
        let keys: Vec<&str> = self.axes.iter().map(|axis| axis.key.as_str()).collect();
        format!("Sweep of {}", keys.join(" and "))
    }

    /// One for each swept key and quantity.
    fn figures(&self) -> Vec<(String, Figure)> {
        let varies = |&axis: &usize| self.axes[axis].values.len() > 1 || self.cell_count() == 1;
        let figures = |axis| {
            Quantity::shown(self).into_iter().filter_map(move |quantity| {
                let stem = format!("sweep-by-{}-{}", file_name(self, axis), quantity.name());
                Some((stem, by_key::figure(self, axis, quantity)?))
            })
        };
        (0..self.axes.len()).filter(varies).flat_map(figures).collect()
    }

    /// The time curves of the first cells whose folders are there.
    fn figures_below(&self, home: &Path) -> Result<Vec<(String, Figure)>, ReportError> {
        let saved =
            self.cells.iter().filter(|cell| Results::LAYOUT.is_in(&home.join(&cell.folder)));
        let (count, cells) = (saved.clone().count(), Vec::from_iter(saved.take(MAX_PANELS)));
        if cells.is_empty() {
            return Ok(Vec::new());
        }
        let selection = Selection::of_cells(self, &cells, home)?;
        let mut measures = Vec::new();
        for setting in cells.iter().map(|cell| &cell.board.setting) {
            let mut usual = usual_measures(setting);
            usual.retain(|measure| measure.applies(setting) && !measures.contains(measure));
            measures.extend(usual);
        }
        let figure = |measure| {
            let figure =
                selection.figure(&Design { measures: vec![measure], ..Design::default() })?;
            let name = measure.curve_name();
            let title = title(self, &name.replace('_', " "), "time");
            let subtitle = subtitle(self, count, measure.is_suboptimality());
            Ok((
                format!("sweep-time-{}", name.replace('_', "-")),
                Figure { title, subtitle, ..figure },
            ))
        };
        match measures.into_iter().map(figure).collect() {
            // A damaged cell is reported with its own folder, and costs the sweep only its curves.
            Err(ReportError::Folder(_)) => Ok(Vec::new()),
            figures => figures,
        }
    }

    fn blocks(&self, pictures: Vec<Block>) -> Vec<Block> {
        let bottom = [provenance(self), config_listing("Config of the first cell", &self.config)];
        sweep_scores(self).into_iter().map(Block::Table).chain(pictures).chain(bottom).collect()
    }
}

/// The key in harmless letters. Its number tells apart keys that lose their difference that way.
fn file_name(sweep: &sweep::Table, axis: usize) -> String {
    let harmless = |axis: &sweep::Axis| {
        let key = axis.key.replace('*', "all").to_lowercase();
        key.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
    };
    let name = harmless(&sweep.axes[axis]);
    let taken = sweep.axes[..axis].iter().any(|earlier| harmless(earlier) == name);
    if taken { format!("{name}-{}", axis + 1) } else { name }
}

fn provenance(sweep: &sweep::Table) -> Block {
    let data: IndexMap<_, _> =
        sweep.cells.iter().map(|cell| ((&cell.data.name, &cell.data.hash), &cell.data)).collect();
    let mut facts: Vec<_> = data.into_values().flat_map(data_facts).collect();
    let cells = format!(
        "{} of {} finished; sweep.csv names each one's folder",
        sweep.cells.len(),
        sweep.cell_count()
    );
    facts.push(("Cells".into(), cells));
    facts.push(("Program".into(), format!("strsaga {}", sweep.program.version)));
    Block::Facts(facts)
}
