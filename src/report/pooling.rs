//! The spans of ticks that test-then-train scores are drawn over. A short tick brings too few rows
//! for a score that means anything: the median of single rows' errors is 0.

use std::ops::RangeInclusive;

use super::chart::Scale;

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
