//! Test-then-train scores over spans of ticks. A short tick brings too few rows for a score that
//! means anything: the median of single rows' errors is 0.

use std::ops::RangeInclusive;

use super::chart::Scale;
use crate::results::{CurveRow, Measure, Setting};

/// A run of more ticks than this is pooled.
const FEW_TICKS: usize = 300;
/// The spans that it then has, at most.
const SPANS: usize = 100;

/// Consecutive spans of the times from 1, which are about equally wide on this axis.
pub(super) fn spans(ticks: usize, time: &Scale) -> Vec<RangeInclusive<usize>> {
    let end = |span: usize| match time {
        _ if ticks <= FEW_TICKS => span,
        Scale::Log if span > 0 => (ticks as f64).powf(span as f64 / SPANS as f64).round() as usize,
        _ => span * ticks / SPANS,
    };
    let count = if ticks <= FEW_TICKS { ticks } else { SPANS };
    (0..count).map(|span| end(span) + 1..=end(span + 1)).filter(|span| !span.is_empty()).collect()
}

/// The score on all the rows that these ticks brought, unless they brought none.
pub(super) fn pooled<'a>(
    measure: Measure,
    setting: &Setting,
    ticks: impl Iterator<Item = &'a CurveRow>,
) -> Option<f64> {
    let is_mean = measure == Measure::NEXT_LOSS || measure.is_error_rate(setting.loss);
    let power = if is_mean { 1.0 } else { 2.0 };
    let (mut sum, mut weight) = (0.0, 0.0);
    for row in ticks {
        match measure.at(row, setting) {
            Some(f64::INFINITY) => return Some(f64::INFINITY),
            Some(score) => {
                sum += row.next_weight * score.powf(power);
                weight += row.next_weight;
            }
            None => {}
        }
    }
    (weight > 0.0).then(|| (sum / weight).powf(power.recip()))
}
