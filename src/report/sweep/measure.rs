//! What a sweep's figures show on their vertical axes.

use crate::report::chart::{Axis, Panel, Point, Rule, Scale};
use crate::report::floor::floor_and_scale;
use crate::results::{Measure, Quartiles, Scorecard};
use crate::{Objective, sweep};

/// A suboptimality this many times the median of the figure has blown up, and is cut off.
const SUBOPTIMALITY_CEILING: f64 = 1e5;
/// So has a test loss this many times the median.
const TEST_LOSS_CEILING: f64 = 3.0;

/// One number of a [`Scorecard`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Score(Measure),
    /// The step size, if it was tuned.
    StepSize,
}

impl From<Measure> for Quantity {
    fn from(measure: Measure) -> Self {
        Self::Score(measure)
    }
}

impl Quantity {
    /// Those that a sweep's folder has figures of.
    pub(super) fn shown(sweep: &sweep::Table) -> Vec<Self> {
        let leads =
            |it: Measure| sweep.cells.iter().any(|cell| Measure::lead(&cell.board.setting) == it);
        let usual = |it: Measure| {
            it.is_suboptimality() || [Measure::TEST_LOSS, Measure::SAMPLE_RATIO].contains(&it)
        };
        let measures = Measure::ALL.into_iter().filter(|&it| usual(it) || leads(it));
        measures.map(Self::Score).chain([Self::StepSize]).collect()
    }

    pub(super) fn name(self) -> String {
        self.label(Objective::Logistic).to_lowercase().replace(' ', "-")
    }

    pub(super) fn label(self, objective: Objective) -> String {
        match self {
            Self::Score(measure) => measure.title(objective),
            Self::StepSize => "tuned step size".into(),
        }
    }

    pub(super) fn is_suboptimality(self) -> bool {
        matches!(self, Self::Score(measure) if measure.is_suboptimality())
    }

    fn is_sample_ratio(self) -> bool {
        self == Self::Score(Measure::SAMPLE_RATIO)
    }

    pub(super) fn point(self, x: f64, card: &Scorecard) -> Point {
        let algorithm = &card.algorithm;
        let applies = !self.is_sample_ratio() || (algorithm.grows_a_sample() && card.diverged == 0);
        match self {
            Self::Score(measure) => {
                Point::of_quartiles(x, card.spread(measure).filter(|_| applies))
            }
            Self::StepSize => {
                Point::new(x, algorithm.step_size.filter(|_| algorithm.tuned).unwrap_or(f64::NAN))
            }
        }
    }

    /// Gives the panels one vertical axis. Suboptimality within `floor` of zero sits on the floor.
    pub(super) fn share_axis(self, panels: &mut [Panel], floor: f64, objective: Objective) {
        let floored =
            self.is_suboptimality().then(|| floor_and_scale(points(panels).collect(), floor));
        let sizes = points(panels).map(|point| point.y.abs()).filter(|y| y.is_finite());
        let median = Quartiles::of(sizes).map_or(floor, |sizes| sizes.median);
        let (scale, ceiling, rule) = match self {
            Self::StepSize => (Scale::Log, f64::MAX, None),
            _ if self.is_sample_ratio() => (Scale::Linear, f64::MAX, None),
            _ if floored.is_none() => (Scale::Linear, TEST_LOSS_CEILING * median, None),
            _ if let Some(scale @ Scale::SignedLog(_)) = floored => {
                (scale, f64::MAX, Some((0.0, "reference")))
            }
            _ => {
                let ceiling = (SUBOPTIMALITY_CEILING * median).max(1.0);
                (Scale::Log, ceiling, Some((floor, "tolerance of the optimum")))
            }
        };
        let always = if self.is_sample_ratio() { vec![0.0, 1.0] } else { Vec::new() };
        let heights = points(panels).flat_map(|point| point.heights()).filter(|y| y.is_finite());
        let (shown, cut): (Vec<f64>, Vec<f64>) = heights.chain(always).partition(|&y| y <= ceiling);
        let ends = [f64::min, f64::max].map(|end| shown.iter().copied().reduce(end));
        for panel in panels {
            let include = ends.into_iter().flatten().collect();
            panel.y = Axis { include, ..Axis::new(self.label(objective), scale.clone()) };
            panel.y_limits = ends[0].filter(|_| !cut.is_empty()).map(|low| (low, ceiling));
            panel.rules.extend(rule.map(|(y, label)| Rule { y, label: label.into(), floor: true }));
        }
    }
}

fn points(panels: &mut [Panel]) -> impl Iterator<Item = &mut Point> {
    panels.iter_mut().flat_map(|panel| &mut panel.lines).flat_map(|line| &mut line.points)
}
