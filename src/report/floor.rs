//! The scale of suboptimality, which is not known below a floor and may be negative.

use super::chart::{Point, Scale};
use crate::results::Quartiles;

/// A log scale, with the points raised to `floor`. If one beats the reference by more than that,
/// the points stay as they are, and the scale continues below zero.
pub(super) fn floor_and_scale(mut points: Vec<&mut Point>, floor: f64) -> Scale {
    if points.iter().any(|point| point.heights()[0] < -floor) {
        let sizes = points.iter().map(|point| point.y.abs()).filter(|y| y.is_finite());
        let small = Quartiles::of(sizes).map_or(floor, |sizes| sizes.lower.max(floor));
        return Scale::SignedLog(10_f64.powf(small.log10().floor()));
    }
    let raise = |y: f64| if y < floor { floor } else { y };
    for point in &mut points {
        point.y = raise(point.y);
        point.band = point.band.map(|(lower, upper)| (raise(lower), raise(upper)));
    }
    Scale::Log
}
