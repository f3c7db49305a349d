//! One figure of several runs: a panel for each, in a grid under one legend.

use indexmap::IndexSet;

use super::ReportError::{self, Unsuitable};
use super::chart::{Axis, Figure, Panel, Scale};
use super::curves::Curves;
use super::design::{Against, Design, Strip};
use super::facets::Subject;
use super::selection::{Selection, unknown};
use super::stack::{GRID_STRIP_HEIGHT, SHORT_RATIO_LABEL, Stack, rows, stack, usual_columns};
use super::step_size;
use super::sweep::by_key;
use crate::results::{Measure, Results};
use crate::store::Stored;
use crate::sweep;

/// More would not fit on any page.
const MAX_PANELS: usize = 64;
/// The least width of a column, in points, unless the user sets the columns.
const COMFORTABLE_COLUMN: f64 = 112.0;

/// A panel with its strips, before it has its place.
struct Tile {
    stack: Stack,
    legend_note: String,
    /// Neighbours that agree in this get one vertical range.
    data: String,
}

impl Selection {
    /// The figure, with panels in the order of the runs, and one measure after the other.
    pub fn figure(&self, design: &Design) -> Result<Figure, ReportError> {
        let timed = design.log_time || design.repeat.is_some() || !design.strips.is_empty();
        if timed && design.against != Against::Time {
            return Err(Unsuitable(
                "strips, a single repeat and logarithmic time are only for curves against time"
                    .into(),
            ));
        }
        let (mut tiles, period) = match &design.against {
            Against::Key(key) => (self.tiles_by_key(key, design)?, 0),
            _ if design.measures.len() > 1 => (self.tiles(design)?, self.subjects.len()),
            _ => (self.tiles(design)?, self.facets().period()),
        };
        let fitting = design.width.map_or(usize::MAX, |it| (it.points() / COMFORTABLE_COLUMN) as _);
        let usual = usual_columns(tiles.len(), period).min(fitting).max(1);
        let columns = design.columns.map_or(usual, usize::from);
        tiles.chunks_mut(columns).for_each(share_ranges);

        let notes: IndexSet<_> = tiles.iter().map(|tile| tile.legend_note.clone()).collect();
        let note = if notes.len() == 1 { &notes[0] } else { "median and quartiles of the repeats" };
        let mut stacks: Vec<Stack> = tiles.into_iter().map(|tile| tile.stack).collect();
        customise(&mut stacks, design)?;
        Ok(Figure {
            title: design.title.clone(),
            subtitle: String::new(),
            legend_note: design.legend_note.clone().unwrap_or(note.into()),
            hide_legend: design.hide_legend,
            rows: rows(stacks, columns),
        })
    }

    /// Against time or the step size.
    fn tiles(&self, design: &Design) -> Result<Vec<Tile>, ReportError> {
        let measures = design.measures.len().max(1);
        require_few(self.subjects.len() * measures)?;
        let runs = self.each(|subject, results| {
            let lead = [Measure::lead(&results.record.setting)];
            let measures = if design.measures.is_empty() { &lead } else { &design.measures[..] };
            let tile = |&measure: &Measure| self.tile(subject, results, measure, design);
            measures.iter().map(tile).collect::<Result<Vec<_>, _>>()
        })?;
        let (facets, mut runs) =
            (self.facets(), Vec::from_iter(runs.into_iter().map(Vec::into_iter)));
        let mut tiles = Vec::new();
        for (index, subject) in (0..runs.len()).cycle().take(runs.len() * measures).enumerate() {
            tiles.extend(runs[subject].next());
            tiles[index].stack[0].1.title = facets.title(subject);
        }
        require_any(tiles, design)
    }

    fn tile(
        &self,
        subject: &Subject,
        results: &Results,
        measure: Measure,
        design: &Design,
    ) -> Result<Tile, ReportError> {
        let (record, folder) = (&results.record, subject.folder.display());
        let data = format!("{} {}", record.data.hash, record.setting.loss.title());
        if design.against == Against::StepSize {
            let lead = Measure::lead(&record.setting);
            if measure != lead {
                let name = lead.name();
                return Err(Unsuitable(format!("the tuning in {folder} scored only {name}")));
            }
            let axes = (Axis::new("step size", Scale::Log), Axis::default());
            let panel = step_size::panel(results, &self.roster)
                .unwrap_or_else(|| blank(axes, "no step size was tuned"));
            let legend_note = step_size::LEGEND_NOTE.into();
            return Ok(Tile { stack: vec![(1.0, panel)], legend_note, data });
        }
        let curves =
            design.repeat.map_or(Ok(Curves::all(results)), |it| Curves::one(results, it))?;
        let curves =
            if design.log_time { curves.in_log_time() } else { curves }.among(&self.roster);
        let panel = |measure: Measure, label: String, message| {
            let axes = || (curves.arrivals().x, Axis::new(label, Scale::Linear));
            curves.panel_of(measure).unwrap_or_else(|| blank(axes(), message))
        };
        let strip = |strip: &Strip| match strip {
            Strip::Arrivals => curves.arrivals(),
            Strip::SampleRatio => {
                let mut strip = panel(Measure::SAMPLE_RATIO, String::new(), "no sample");
                strip.y.label = SHORT_RATIO_LABEL.into();
                strip
            }
        };
        let main = panel(measure, measure.title(record.setting.loss), "not measured");
        let stack = stack(main, design.strips.iter().map(strip), GRID_STRIP_HEIGHT);
        Ok(Tile { stack, legend_note: curves.legend_note(), data })
    }

    /// Against a swept key, with a panel for each combination of the others.
    fn tiles_by_key(&self, key: &str, design: &Design) -> Result<Vec<Tile>, ReportError> {
        let mut tiles = Vec::new();
        for subjects in self.subjects.chunk_by(|one, next| one.home == next.home) {
            let Subject { home, values, record, .. } = &subjects[0];
            let keys = values.iter().map(|it| it.0.as_str());
            let axis = keys.clone().position(|it| it == key).ok_or_else(|| {
                unknown("axis", key, ["time", "step-size"].into_iter().chain(keys))
            })?;
            let mut sweep = sweep::Table::load(home)?;
            let folders: IndexSet<_> = subjects.iter().map(|it| &it.folder).collect();
            sweep.cells.retain(|cell| folders.contains(&home.join(&cell.folder)));
            for value in sweep.axes.iter_mut().flat_map(|axis| &mut axis.values) {
                *value = self.names.get(value).unwrap_or(value).clone();
            }
            let lead = [Measure::lead(&record.setting)];
            for &measure in if design.measures.is_empty() { &lead } else { &design.measures[..] } {
                let panels =
                    by_key::panels(&sweep, axis, measure.into(), &self.roster, MAX_PANELS + 1);
                tiles.extend(panels.into_iter().map(|mut panel| {
                    if panel.title.is_empty() && subjects.len() < self.subjects.len() {
                        panel.title =
                            self.names.get(&record.data.name).unwrap_or(&record.data.name).clone();
                    }
                    let legend_note = by_key::legend_note(&sweep);
                    Tile { stack: vec![(1.0, panel)], legend_note, data: String::new() }
                }));
            }
        }
        require_few(tiles.len())?;
        require_any(tiles, design)
    }
}

fn blank((x, y): (Axis, Axis), message: &str) -> Panel {
    Panel { message: message.into(), ..Panel::new(x, y) }
}

fn require_few(panels: usize) -> Result<(), ReportError> {
    if panels <= MAX_PANELS {
        return Ok(());
    }
    Err(Unsuitable(format!(
        "a figure holds at most {MAX_PANELS} panels; choose fewer runs or cells"
    )))
}

fn require_any(tiles: Vec<Tile>, design: &Design) -> Result<Vec<Tile>, ReportError> {
    if tiles.iter().any(|tile| !tile.stack[0].1.lines.is_empty()) {
        return Ok(tiles);
    }
    let names = Vec::from_iter(design.measures.iter().map(|it| it.name())).join(" or ");
    Err(Unsuitable(match design.against {
        Against::StepSize => "these results have no saved tuning of a step size".into(),
        _ if names.is_empty() => "these results have none of the algorithms".into(),
        _ => format!("these results have no {names} to draw"),
    }))
}

/// Panels of the same data that stand side by side can be compared by eye.
fn share_ranges(row: &mut [Tile]) {
    let alike = |one: &Tile, next: &Tile| {
        let (left, right) = (&one.stack[0].1.y, &next.stack[0].1.y);
        !one.data.is_empty()
            && (&one.data, &left.label, &left.scale) == (&next.data, &right.label, &right.scale)
    };
    for tiles in row.chunk_by_mut(alike) {
        let limits = tiles.iter().filter_map(|tile| tile.stack[0].1.y_limits);
        let shared = limits.reduce(|one, next| (one.0.min(next.0), one.1.max(next.1)));
        tiles.iter_mut().for_each(|tile| tile.stack[0].1.y_limits = shared);
    }
}

fn customise(stacks: &mut [Stack], design: &Design) -> Result<(), ReportError> {
    let titles = design.panel_titles.as_ref();
    if let Some(given) = titles.map(Vec::len).filter(|&it| it != 0 && it != stacks.len()) {
        let panels = stacks.len();
        return Err(Unsuitable(format!(
            "each panel needs one title: {panels} in all, not {given}"
        )));
    }
    let stretch = design.stretch.unwrap_or(1.0);
    if !(0.25..=4.0).contains(&stretch) {
        return Err(Unsuitable(format!("the stretch must be from 0.25 to 4, not {stretch}")));
    }
    for (index, stack) in stacks.iter_mut().enumerate() {
        for (_, panel) in stack.iter_mut() {
            panel.x.label = design.x_label.clone().unwrap_or(panel.x.label.clone());
        }
        let (height, main) = &mut stack[0];
        *height *= stretch;
        main.y.label = design.y_label.clone().unwrap_or(main.y.label.clone());
        if let Some(titles) = titles {
            main.title = titles.get(index).cloned().unwrap_or_default();
        }
        if let Some((low, high)) = design.y_limits {
            if !main.y.scale.extent([low, high]).is_some_and(|(from, to)| from < to && low < high) {
                return Err(Unsuitable(format!(
                    "the vertical axis cannot run from {low} to {high}; its ends must rise, \
                     and be above 0 if it is logarithmic"
                )));
            }
            main.y_limits = design.y_limits;
        }
    }
    Ok(())
}
