//! The one statistic behind every comparison: a ratio over paired repeats.
//!
//! The estimate is the geometric mean of the repeats' ratios, and its interval is Student's on
//! their logarithms, widened by whatever the optimum's accuracy leaves open.

use std::fmt;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Score;
use super::score::{geometric_mean, mean};
use crate::number::short_number;

/// The share of repetitions in which each end of an interval may miss.
const TAIL: f64 = 0.025;

/// A geometric mean over repeats, with its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean itself.
    pub value: f64,
    /// The lower end of its 95% interval. One repeat gives 0.
    pub low: f64,
    /// The upper end. One repeat gives infinity.
    pub high: f64,
}

/// What a comparison shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// The whole interval lies below 1.
    Lower,
    /// It lies above 1.
    Higher,
    /// The repeats differ too much, or are too few, to tell.
    UnresolvedByRepeats,
    /// The optimum is not known well enough to tell.
    UnresolvedByReference,
    /// One of the two diverged in some repeat, so there is no ratio.
    Diverged,
}

/// One algorithm's scores over another's, on the same streams.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Paired {
    /// The estimate; none unless the reference resolves all the scores.
    pub ratio: Option<f64>,
    /// The least and the most that the estimate can be, given the accuracy of the reference.
    pub bounds: [f64; 2],
    /// The 95% interval.
    pub interval: [f64; 2],
    /// The repeats in which the first algorithm is surely the better.
    pub wins: usize,
    /// The repeats in which both have a score.
    pub repeats: usize,
    /// What follows.
    pub standing: Standing,
}

impl Estimate {
    /// Of one algorithm's scores. If one is zero or less, the mean is the arithmetic one.
    pub fn of(values: &[f64]) -> Option<Self> {
        (!values.is_empty()).then(|| match values.iter().all(|&value| value > 0.0) {
            true => Self::geometric(values, TAIL),
            false => Self::arithmetic(values, TAIL),
        })
    }

    fn arithmetic(values: &[f64], tail: f64) -> Self {
        let (value, count) = (mean(values), values.len() as f64);
        let squares: f64 = values.iter().map(|it| (it - value).powi(2)).sum();
        let reach = StudentsT::new(0.0, 1.0, count - 1.0).map_or(f64::INFINITY, |law| {
            law.inverse_cdf(1.0 - tail) * (squares / (count - 1.0) / count).sqrt()
        });
        let reach = if value.is_finite() { reach } else { 0.0 };
        Self { value, low: value - reach, high: value + reach }
    }

    fn geometric(values: &[f64], tail: f64) -> Self {
        let logs = Self::arithmetic(&values.iter().map(|it| it.ln()).collect::<Vec<_>>(), tail);
        Self { value: logs.value.exp(), low: logs.low.exp(), high: logs.high.exp() }
    }
}

impl Paired {
    /// Of pairs (own, rival), one for each repeat; none if there are none.
    pub fn of(pairs: &[(Score, Score)], higher_is_better: bool) -> Option<Self> {
        Self::with_tail(pairs, higher_is_better, TAIL)
    }

    /// With an interval each of whose ends misses in the share `tail` of repetitions.
    pub(super) fn with_tail(
        pairs: &[(Score, Score)],
        higher_is_better: bool,
        tail: f64,
    ) -> Option<Self> {
        let wins = |(own, rival): &&(Score, Score)| match (own.has_diverged(), rival.has_diverged())
        {
            (false, false) if higher_is_better => own.low > rival.high,
            (false, false) => own.high < rival.low,
            (diverged, _) => !diverged,
        };
        let (wins, repeats) = (pairs.iter().filter(wins).count(), pairs.len());
        let scores = || pairs.iter().flat_map(|&(own, rival)| [own, rival]);
        if scores().any(Score::has_diverged) {
            let open = [0.0, f64::INFINITY];
            let standing = Standing::Diverged;
            return Some(Self {
                ratio: None,
                bounds: open,
                interval: open,
                wins,
                repeats,
                standing,
            });
        }
        let resolved = scores().all(Score::is_resolved);
        let (least, most) = match resolved {
            _ if pairs.is_empty() => return None,
            true => (ratio(pairs, tail), ratio(pairs, tail)),
            false => extremes(pairs, tail),
        };
        let standing = match () {
            () if most.high < 1.0 => Standing::Lower,
            () if least.low > 1.0 => Standing::Higher,
            () if !resolved && least.value <= 1.0 && most.value >= 1.0 => {
                Standing::UnresolvedByReference
            }
            () => Standing::UnresolvedByRepeats,
        };
        let (bounds, interval) = ([least.value, most.value], [least.low, most.high]);
        Some(Self {
            ratio: resolved.then_some(most.value),
            bounds,
            interval,
            wins,
            repeats,
            standing,
        })
    }

    /// Whether the two differ by more than chance and the reference's accuracy.
    pub fn is_resolved(&self) -> bool {
        matches!(self.standing, Standing::Lower | Standing::Higher)
    }

    /// The ratio and its interval, such as "0.66 (0.58–0.71)", or the bound that is left of them.
    pub fn ratio_text(&self) -> String {
        let digits = |value: f64| match (value - 1.0).abs() {
            // Rounding must not hide which side of 1 it is on.
            near if near > 0.0 && near < 5e-4 => format!("{value:.5}"),
            near if near > 0.0 && near < 5e-3 => format!("{value:.3}"),
            _ => short_number(value),
        };
        let [low, high] = self.interval.map(digits);
        match (self.ratio.map(digits), self.standing) {
            (_, Standing::Diverged) => "diverged".into(),
            (Some(ratio), _) if self.repeats == 1 => ratio,
            (Some(ratio), _) => format!("{ratio} ({low}–{high})"),
            (None, Standing::Lower) => format!("≤{high}"),
            (None, Standing::Higher) => format!("≥{low}"),
            (None, _) => "unresolved".into(),
        }
    }
}

/// A score of zero, such as no mistake at all, has no logarithm. The ratio is then of the means.
fn ratio(pairs: &[(Score, Score)], tail: f64) -> Estimate {
    let each = |of: &dyn Fn(f64, f64) -> f64| -> Vec<f64> {
        pairs.iter().map(|(own, rival)| of(own.value, rival.value)).collect()
    };
    if pairs.iter().all(|(own, rival)| own.value > 0.0 && rival.value > 0.0) {
        return Estimate::geometric(&each(&|own, rival| own / rival), tail);
    }
    let (own, rival) = (mean(&each(&|own, _| own)), mean(&each(&|_, rival| rival)));
    let value = if own == rival { 1.0 } else { own / rival };
    if rival == 0.0 {
        let difference = Estimate::arithmetic(&each(&|own, _| own), tail);
        return Estimate {
            value,
            low: if difference.low > 0.0 { value } else { 1.0 },
            high: value,
        };
    }
    let spread =
        Estimate::arithmetic(&each(&|one, other| value + (one - value * other) / rival), tail);
    Estimate { value, low: spread.low.max(0.0), high: spread.high }
}

/// The ratios if every doubt about the optimum goes one way, and if it goes the other.
fn extremes(pairs: &[(Score, Score)], tail: f64) -> (Estimate, Estimate) {
    let bounded = pairs.iter().all(|(own, rival)| own.is_bounded() && rival.is_bounded());
    let extreme = |of: fn(&(Score, Score)) -> f64, open: f64| {
        let ratios: Vec<f64> = pairs.iter().map(of).collect();
        match geometric_mean(&ratios) {
            value if bounded && value.is_normal() => Estimate::geometric(&ratios, tail),
            _ => Estimate { value: open, low: open, high: open },
        }
    };
    (
        extreme(|(own, rival)| own.low / rival.high, 0.0),
        extreme(|(own, rival)| own.high / rival.low, f64::INFINITY),
    )
}

impl fmt::Display for Paired {
    /// As in "0.66 (0.58–0.71) 5/5". A question mark says that it is not resolved from 1.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let doubt = if self.ratio.is_some() && !self.is_resolved() { "?" } else { "" };
        write!(out, "{doubt}{} {}/{}", self.ratio_text(), self.wins, self.repeats)
    }
}
