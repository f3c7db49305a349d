//! What a sweep's figures show on their vertical axes.

use crate::experiment::results::{Quartiles, Scorecard};
use crate::report::chart::{Axis, Panel, Point, Rule, Scale};
use crate::report::floor::floor_and_scale;

/// A suboptimality this many times the median of the figure has blown up, and is cut off.
const SUBOPTIMALITY_CEILING: f64 = 1e5;
/// So has a test loss this many times the median.
const TEST_LOSS_CEILING: f64 = 3.0;

/// One number of a [`Scorecard`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// The geometric mean of suboptimality over the second half of the ticks.
    LateSuboptimality,
    /// Suboptimality at the last tick.
    FinalSuboptimality,
    /// Test loss at the last tick.
    TestLoss,
    /// The late sample-competitive ratio, of the algorithms that keep a sample T.
    SampleRatio,
    /// The step size, if it was tuned.
    StepSize,
}

impl Measure {
    /// Every measure.
    pub const ALL: [Self; 5] = [
        Self::LateSuboptimality,
        Self::FinalSuboptimality,
        Self::TestLoss,
        Self::SampleRatio,
        Self::StepSize,
    ];

    pub(super) fn name(self) -> String {
        self.label().replace(' ', "-")
    }

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::LateSuboptimality => "late suboptimality",
            Self::FinalSuboptimality => "final suboptimality",
            Self::TestLoss => "test loss",
            Self::SampleRatio => "sample-competitive ratio",
            Self::StepSize => "tuned step size",
        }
    }

    pub(super) fn is_suboptimality(self) -> bool {
        matches!(self, Self::LateSuboptimality | Self::FinalSuboptimality)
    }

    pub(super) fn point(self, x: f64, card: &Scorecard) -> Point {
        let algorithm = &card.algorithm;
        let samples = algorithm.grows_a_sample();
        let spread = match self {
            Self::LateSuboptimality => card.late_suboptimality,
            Self::FinalSuboptimality => card.final_suboptimality,
            Self::TestLoss => card.test_loss,
            Self::SampleRatio => card.sample_ratio.filter(|_| samples && card.diverged == 0),
            Self::StepSize if algorithm.tuned => return Point::new(x, algorithm.step_size),
            Self::StepSize => None,
        };
        Point::of_quartiles(x, spread)
    }

    /// Gives the panels one vertical axis. Suboptimality within `floor` of zero sits on the floor.
    pub(super) fn share_axis(self, panels: &mut [Panel], floor: f64) {
        let floored =
            self.is_suboptimality().then(|| floor_and_scale(points(panels).collect(), floor));
        let sizes = points(panels).map(|point| point.y.abs()).filter(|y| y.is_finite());
        let median = Quartiles::of(sizes).map_or(floor, |sizes| sizes.median);
        let (scale, ceiling, rule) = match self {
            Self::TestLoss => (Scale::Linear, TEST_LOSS_CEILING * median, None),
            Self::SampleRatio => (Scale::Linear, f64::MAX, None),
            Self::StepSize => (Scale::Log, f64::MAX, None),
            _ if let Some(scale @ Scale::SignedLog(_)) = floored => {
                (scale, f64::MAX, Some((0.0, "reference")))
            }
            _ => {
                let ceiling = (SUBOPTIMALITY_CEILING * median).max(1.0);
                (Scale::Log, ceiling, Some((floor, "tolerance of the optimum")))
            }
        };
        let always = if self == Self::SampleRatio { vec![0.0, 1.0] } else { Vec::new() };
        let heights = points(panels).flat_map(|point| point.heights()).filter(|y| y.is_finite());
        let (shown, cut): (Vec<f64>, Vec<f64>) = heights.chain(always).partition(|&y| y <= ceiling);
        let ends = [f64::min, f64::max].map(|end| shown.iter().copied().reduce(end));
        for panel in panels {
            let include = ends.into_iter().flatten().collect();
            panel.y = Axis { include, ..Axis::new(self.label(), scale.clone()) };
            panel.y_limits = ends[0].filter(|_| !cut.is_empty()).map(|low| (low, ceiling));
            panel.rules.extend(rule.map(|(y, label)| Rule { y, label: label.into(), floor: true }));
        }
    }
}

fn points(panels: &mut [Panel]) -> impl Iterator<Item = &mut Point> {
    panels.iter_mut().flat_map(|panel| &mut panel.lines).flat_map(|line| &mut line.points)
}
