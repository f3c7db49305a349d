//! Medians and quartiles over repeats.

/// The spread of one measurement.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Quartiles {
    /// The 25th percentile.
    #[serde(rename = "q1")]
    pub lower: f64,
    /// The 50th.
    pub median: f64,
    /// The 75th.
    #[serde(rename = "q3")]
    pub upper: f64,
}

impl Quartiles {
    /// Interpolates linearly between the sorted values; `None` if there are none.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = values.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let [lower, median, upper] = [0.25, 0.5, 0.75].map(|level| quantile(&sorted, level));
        Some(Self { lower: lower?, median: median?, upper: upper? })
    }
}

/// The value below which the share `level` of `sorted` lies.
pub(crate) fn quantile(sorted: &[f64], level: f64) -> Option<f64> {
    let position = level * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    Some(if below == above { below } else { below + position.fract() * (above - below) })
}
