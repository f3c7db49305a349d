//! What a sweep's figures show on their vertical axes.

use crate::algorithm::Kind;
use crate::experiment::results::{Quartiles, Scorecard};
use crate::report::chart::{Axis, Panel, Point, Rule, Scale};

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
        let samples = matches!(algorithm.kind, Some(Kind::Strsaga | Kind::StrsagaPlus));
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
        let beaten = points(panels).any(|point| point.heights()[0] < -floor);
        if self.is_suboptimality() && !beaten {
            let raise = |y: f64| if y < floor { floor } else { y };
            for point in points(panels) {
                point.y = raise(point.y);
                point.band = point.band.map(|(lower, upper)| (raise(lower), raise(upper)));
            }
        }
        let sizes = points(panels).map(|point| point.y.abs()).filter(|y| y.is_finite());
        let typical = Quartiles::of(sizes);
        let (small, median) = typical.map_or((floor, floor), |sizes| (sizes.lower, sizes.median));
        let (scale, ceiling, rule) = match self {
            Self::TestLoss => (Scale::Linear, TEST_LOSS_CEILING * median, None),
            Self::SampleRatio => (Scale::Linear, f64::MAX, None),
            Self::StepSize => (Scale::Log, f64::MAX, None),
            _ if beaten => {
                let linear_within = 10_f64.powf(small.max(floor).log10().floor());
                (Scale::SignedLog(linear_within), f64::MAX, Some((0.0, "reference")))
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
