//! One measure against one swept key, with a panel for each combination of the other keys.

use std::collections::BTreeMap;

use super::facts::{MAX_PANELS, common, roster, subtitle, title};
use super::measure::Quantity;
use super::places::Places;
use crate::number::counted;
use crate::report::chart::{Axis, Dash, Figure, Line, Markers, Panel, Point, Scale};
use crate::report::roster::Roster;
use crate::report::stack::usual_columns;
use crate::report::words::{phrase, short_values, symbol};
use crate::results::Measure;
use crate::sweep::{self, Cell};

/// The figure of `measure` against `sweep.axes[axis]`, unless no cell has that measure.
pub fn sweep_figure(sweep: &sweep::Table, axis: usize, measure: Measure) -> Option<Figure> {
    figure(sweep, axis, measure.into())
}

pub(super) fn figure(sweep: &sweep::Table, axis: usize, quantity: Quantity) -> Option<Figure> {
    let panels = panels(sweep, axis, quantity, &roster(sweep), MAX_PANELS);
    panels.iter().find(|panel| !panel.lines.is_empty())?;
    let (shown, key) = (quantity.label(sweep.cells[0].board.setting.loss), &panels[0].x.label);
    let title = title(sweep, &shown, key);
    let others = sweep.axes.iter().enumerate().filter(|&(index, _)| index != axis);
    let period = others.map(|(_, it)| it.values.len()).rfind(|&count| count > 1).unwrap_or(1);
    Some(Figure {
        subtitle: subtitle(sweep, facets(sweep, axis).len(), quantity.is_suboptimality()),
        legend_note: if quantity == Quantity::StepSize {
            String::new()
        } else {
            legend_note(sweep)
        },
        ..Figure::grid(title, usual_columns(panels.len(), period), panels)
    })
}

pub fn legend_note(sweep: &sweep::Table) -> String {
    let repeats = common(sweep, |cell| counted(cell.board.setting.repeats, "repeat"));
    format!("median and quartiles of {}", repeats.unwrap_or("the repeats".into()))
}

/// The first `most` panels.
pub fn panels(
    sweep: &sweep::Table,
    axis: usize,
    quantity: Quantity,
    roster: &Roster,
    most: usize,
) -> Vec<Panel> {
    let Some(first) = sweep.cells.first() else { return Vec::new() };
    let (places, facets) = (Places::of(&sweep.axes[axis]), facets(sweep, axis));
    let varies = |other: usize| {
        facets.keys().any(|it| Some(it[other]) != facets.keys().next().map(|it| it[other]))
    };
    let named: Vec<_> = (0..sweep.axes.len())
        .filter(|&other| varies(other))
        .map(|other| (other, symbol(&sweep.axes[other].key), short_values(&sweep.axes[other])))
        .collect();
    let panel = |(positions, cells): (&Vec<usize>, &Vec<(usize, &Cell)>)| {
        let line = |(index, label): (usize, &String)| {
            // Tuned steps come from one short list, so lines would often hide each other.
            let xs = places.of_series(index, roster.shown().len(), quantity == Quantity::StepSize);
            let (points, partly_diverged) = points(label, quantity, &xs, cells)?;
            let mut line = roster.line(label, places.joined(points));
            line.note = if partly_diverged { "diverged in some repeats" } else { "" }.into();
            if matches!(places.axis.scale, Scale::Categories(_)) {
                line.style.dash = Dash::Blank;
            }
            Some(Line { markers: Markers::All, ..line })
        };
        let title =
            named.iter().map(|(at, heading, values)| phrase(heading, &values[positions[*at]]));
        Panel {
            title: Vec::from_iter(title).join(", "),
            lines: roster.shown().map(|it| &it.label).enumerate().filter_map(line).collect(),
            ..Panel::new(places.axis.clone(), Axis::default())
        }
    };
    let mut panels: Vec<Panel> = facets.iter().take(most).map(panel).collect();

    let floor =
        sweep.cells.iter().map(|cell| cell.board.reference.floor()).fold(f64::MAX, f64::min);
    let comparable =
        common(sweep, |cell| format!("{} {}", cell.data.hash, cell.board.setting.loss.title()));
    if comparable.is_some() {
        quantity.share_axis(&mut panels, floor, first.board.setting.loss);
    } else {
        for (panel, cells) in panels.chunks_mut(1).zip(facets.values()) {
            quantity.share_axis(panel, floor, cells[0].1.board.setting.loss);
        }
    }
    for (panel, cells) in panels.iter_mut().zip(facets.values()) {
        if quantity.is_suboptimality() && cells.iter().any(|it| !it.1.board.reference.certified) {
            panel.y.label += "\n(uncertified reference)";
        }
    }
    panels
}

/// For each combination of the other keys' positions, its cells and their positions on `axis`.
fn facets(sweep: &sweep::Table, axis: usize) -> BTreeMap<Vec<usize>, Vec<(usize, &Cell)>> {
    let mut facets: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for cell in &sweep.cells {
        let mut others = sweep.positions(cell);
        let position = std::mem::take(&mut others[axis]);
        facets.entry(others).or_default().push((position, cell));
    }
    facets
}

/// An algorithm's point at each of `xs`, unless it has none, and whether they hide a divergence.
fn points(
    label: &str,
    quantity: Quantity,
    xs: &[f64],
    cells: &[(usize, &Cell)],
) -> Option<(Vec<Point>, bool)> {
    // A cell without results leaves a gap.
    let mut points: Vec<Point> = xs.iter().map(|&x| Point::new(x, f64::NAN)).collect();
    let mut partly_diverged = false;
    for &(position, cell) in cells {
        if let Some(card) = cell.board.card(label) {
            points[position] = quantity.point(xs[position], card);
            partly_diverged |= card.diverged > 0 && points[position].y.is_finite();
        }
    }
    points.iter().any(|point| !point.y.is_nan()).then_some((points, partly_diverged))
}
