//! One measure against one swept key, with a panel for each combination of the other keys.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::{Quantity, algorithms, scorecard, uncertified};
use crate::number::{counted, short_number};
use crate::report::chart::{Axis, Dash, Figure, Line, Markers, Panel, Point, Scale, Style};
use crate::report::curves::algorithm_line;
use crate::results::{AlgorithmRecord, Measure};
use crate::sweep::{self, Cell};

const MAX_PANELS: usize = 24;
const MAX_COLUMNS: usize = 4;
/// The share of the axis between neighbours that are drawn side by side.
const DODGE: f64 = 0.03;
/// The share of a category's place that its markers spread over.
const CATEGORY_WIDTH: f64 = 0.6;
const MAX_LABELLED_VALUES: usize = 7;

/// The figure of `measure` against `sweep.axes[axis]`, unless no cell has that measure.
pub fn sweep_figure(sweep: &sweep::Table, axis: usize, measure: Measure) -> Option<Figure> {
    figure_of(sweep, axis, Quantity::Score(measure))
}

pub(super) fn figure_of(sweep: &sweep::Table, axis: usize, measure: Quantity) -> Option<Figure> {
    let objective = sweep.cells.first()?.board.setting.loss;
    let (x_axis, xs) = horizontal_axis(&sweep.axes[axis]);
    let mut facets: BTreeMap<Vec<usize>, Vec<(usize, &Cell)>> = BTreeMap::new();
    for cell in &sweep.cells {
        let mut others = sweep.positions(cell);
        let position = others.remove(axis);
        facets.entry(others).or_default().push((position, cell));
    }
    let algorithms = algorithms(sweep);
    let panel = |cells: &Vec<(usize, &Cell)>| {
        let line = |index: usize| {
            let from_middle = index as f64 - (algorithms.len() - 1) as f64 / 2.0;
            let places = match &x_axis.scale {
                Scale::Categories(_) => {
                    let offset = CATEGORY_WIDTH * from_middle / algorithms.len() as f64;
                    xs.iter().map(|x| x + offset).collect()
                }
                // Tuned steps come from one short list, so lines would often hide each other.
                scale if measure == Quantity::StepSize => shifted(&xs, scale, DODGE * from_middle),
                _ => xs.clone(),
            };
            let line = line(&algorithms, index, measure, &places, cells)?;
            let ordered = !matches!(x_axis.scale, Scale::Categories(_));
            Some(if ordered { line } else { Line { style: unjoined(line.style), ..line } })
        };
        Panel {
            title: facet_title(sweep, axis, cells[0].1),
            lines: (0..algorithms.len()).filter_map(line).collect(),
            ..Panel::new(x_axis.clone(), Axis::default())
        }
    };
    let mut panels: Vec<Panel> = facets.values().take(MAX_PANELS).map(panel).collect();
    panels.iter().find(|panel| !panel.lines.is_empty())?;

    let floor =
        sweep.cells.iter().map(|cell| cell.board.reference.tolerance).fold(f64::MAX, f64::min);
    let comparable =
        common(sweep, |cell| format!("{} {}", cell.data.hash, cell.board.setting.loss.title()));
    let sharing = if comparable.is_some() { panels.len() } else { 1 };
    panels.chunks_mut(sharing).for_each(|panels| measure.share_axis(panels, floor, objective));

    let columns = panels.len().div_ceil(panels.len().div_ceil(MAX_COLUMNS));
    let columns = if panels.len() == MAX_COLUMNS { 2 } else { columns };
    for (_, panel) in panels.iter_mut().enumerate().filter(|(index, _)| index % columns > 0) {
        panel.y.label.clear();
    }
    let data = common(sweep, |cell| format!("{}: ", cell.data.name)).unwrap_or_default();
    let title = format!("{data}{} against {}", measure.label(objective), x_axis.label);
    let mut figure = Figure::grid(title, columns, panels);
    let cut = (facets.len() > MAX_PANELS)
        .then(|| format!("the first {MAX_PANELS} of {} panels", facets.len()));
    let caveat = uncertified(sweep).filter(|_| measure.is_suboptimality());
    let facts = shared_setting(sweep).into_iter().chain([cut, caveat]).flatten();
    figure.subtitle = facts.collect::<Vec<_>>().join(", ");
    if measure != Quantity::StepSize {
        let repeats = common(sweep, |cell| counted(cell.board.setting.repeats, "repeat"));
        figure.legend_note =
            format!("median and quartiles of {}", repeats.unwrap_or("the repeats".into()));
    }
    Some(figure)
}

/// One algorithm's line through cells that are at these positions of `xs`, unless it is empty.
fn line(
    algorithms: &[AlgorithmRecord],
    index: usize,
    measure: Quantity,
    xs: &[f64],
    cells: &[(usize, &Cell)],
) -> Option<Line> {
    // A cell without results leaves a gap.
    let mut points: Vec<Point> = xs.iter().map(|&x| Point::new(x, f64::NAN)).collect();
    let mut hidden_divergence = false;
    for &(position, cell) in cells {
        if let Some(card) = scorecard(cell, &algorithms[index]) {
            points[position] = measure.point(xs[position], card);
            hidden_divergence |= card.diverged > 0 && points[position].y.is_finite();
        }
    }
    points.sort_by(|one, other| one.x.total_cmp(&other.x));
    points.iter().find(|point| !point.y.is_nan())?;
    let note = if hidden_divergence { "diverged in some repeats" } else { "" }.into();
    Some(Line { note, markers: Markers::All, ..algorithm_line(algorithms, index, points) })
}

/// Markers and whiskers only.
fn unjoined(style: Style) -> Style {
    Style { dash: Dash::Blank, ..style }
}

/// The places moved sideways by a share of their range.
fn shifted(xs: &[f64], scale: &Scale, share: f64) -> Vec<f64> {
    let [low, high] = [f64::min, f64::max].map(|end| xs.iter().copied().fold(xs[0], end));
    let shift = |&x: &f64| match scale {
        Scale::Log => x * (high / low).powf(share),
        _ => x + (high - low) * share,
    };
    xs.iter().map(shift).collect()
}

/// The axis, and where each of the key's values lies on it.
fn horizontal_axis(swept: &sweep::Axis) -> (Axis, Vec<f64>) {
    let label = symbol(&swept.key);
    let number = |value: &String| value.parse::<f64>().ok().filter(|number| number.is_finite());
    let Some(numbers) = swept.values.iter().map(number).collect::<Option<Vec<f64>>>() else {
        let places = (0..swept.values.len()).map(|place| place as f64).collect();
        return (Axis::new(label, Scale::Categories(short_values(swept))), places);
    };
    let low = numbers.iter().copied().fold(f64::MAX, f64::min);
    let spans_decade = low > 0.0 && numbers.iter().any(|&number| number >= 8.0 * low);
    let mut axis = Axis::new(label, if spans_decade { Scale::Log } else { Scale::Linear });
    axis.include = numbers.clone();
    if numbers.len() <= MAX_LABELLED_VALUES {
        axis.ticks = numbers.clone();
        axis.ticks.sort_by(f64::total_cmp);
    }
    (axis, numbers)
}

/// Paths lose their folders, if their file names tell them apart.
fn short_values(swept: &sweep::Axis) -> Vec<String> {
    let file_name = |value: &String| Some(Path::new(value).file_name()?.to_str()?.to_owned());
    let names: Vec<String> = swept.values.iter().filter_map(file_name).collect();
    let distinct = names.iter().collect::<HashSet<_>>().len() == swept.values.len();
    if swept.key.ends_with("path") && distinct { names } else { swept.values.clone() }
}

/// The paper's symbol for a key, where it has one.
fn symbol(key: &str) -> &str {
    match key {
        "budget.ratio" => "ρ/λ",
        "budget.rho" => "ρ",
        "arrivals.rate" => "λ",
        "arrivals.skew" | "arrivals.max_ratio" => "M/λ",
        "model.l2" => "μ",
        "algorithms.*.step_size" => "step size",
        "data.name" | "data.path" => "data",
        "arrivals.kind" => "arrivals",
        _ => key.strip_prefix("algorithms.").unwrap_or(key),
    }
}

fn facet_title(sweep: &sweep::Table, axis: usize, cell: &Cell) -> String {
    let keys = sweep.axes.iter().zip(sweep.positions(cell)).enumerate();
    let others = keys.filter(|&(index, _)| index != axis).map(|(_, (swept, position))| {
        format!("{} = {}", symbol(&swept.key), short_values(swept)[position])
    });
    others.collect::<Vec<_>>().join(", ")
}

fn shared_setting(sweep: &sweep::Table) -> [Option<String>; 4] {
    let ratio =
        |cell: &Cell| short_number(cell.board.setting.budget as f64 / cell.board.setting.rate);
    let kind =
        |cell: &Cell| cell.board.setting.arrivals.split(" (").next().unwrap_or_default().into();
    [
        common(sweep, |cell| cell.board.setting.arrivals.clone()).or_else(|| common(sweep, kind)),
        common(sweep, |cell| format!("ρ/λ = {}", ratio(cell))),
        common(sweep, |cell| cell.board.setting.loss.title().into()),
        common(sweep, |cell| format!("μ = {}", short_number(cell.board.setting.l2))),
    ]
}

/// What `fact` says, if it says the same of every cell.
fn common(sweep: &sweep::Table, fact: impl Fn(&Cell) -> String) -> Option<String> {
    let mut facts = sweep.cells.iter().map(fact);
    let first = facts.next()?;
    facts.all(|other| other == first).then_some(first)
}
