//! How scores are written in every table.

use crate::results::{Measure, Score, Setting};

pub(super) const MISSING: &str = "–";
/// The note under any table that has paired ratios.
pub(super) const PAIRED_NOTE: &str =
    "Ratio: over paired repeats, with its 95% interval and the wins; ? is not resolved from 1.";

/// A score, or the bound that the reference leaves of it.
pub(super) fn score(score: Option<Score>, measure: Measure, setting: &Setting) -> String {
    match score {
        None => MISSING.into(),
        Some(score) if score.has_diverged() => "diverged".into(),
        Some(score) if !score.is_bounded() => "unresolved".into(),
        Some(score) if is_only_a_bound(score) => {
            format!("≤{:.1e}", score.high)
        }
        Some(score) => number(score.value, measure, setting),
    }
}

/// Whether the optimum's accuracy leaves even the first digit in doubt.
pub(super) fn is_only_a_bound(score: Score) -> bool {
    score.high > 1.2 * score.low && !score.is_resolved()
}

pub(super) fn number(value: f64, measure: Measure, setting: &Setting) -> String {
    match measure {
        _ if measure.is_suboptimality() => format!("{value:.2e}"),
        _ if measure.is_error_rate(setting.loss) => format!("{:.2}%", 100.0 * value),
        _ => four_digits(value),
    }
}

pub(super) fn four_digits(value: f64) -> String {
    if (1e-2..1e4).contains(&value) {
        format!("{value:.*}", (3.0 - value.log10().floor()) as usize)
    } else {
        format!("{value:.3e}")
    }
}
