//! Medians and quartiles over repeats. A diverged repeat counts as infinitely bad.

use super::{CurveRow, Results, Status};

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

/// The geometric mean of suboptimalities, each floored at `floor`; `None` if there are none.
pub(crate) fn late_score(values: impl IntoIterator<Item = f64>, floor: f64) -> Option<f64> {
    let floored = |value: f64| if value.is_nan() { f64::INFINITY } else { value.max(floor) };
    let logs: Vec<f64> = values.into_iter().map(|value| floored(value).ln()).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

/// t^D: the sample that DynaSAGA(ρ) reaches by a time (from 1), given |S_i| and ρ.
pub(crate) fn offline_sample_size(arrived: usize, budget: u64, time: usize) -> usize {
    (arrived as u64).min(budget * time as u64 / 2) as usize
}

/// One algorithm at one time, over the repeats in which something has arrived.
#[derive(Clone, Debug, PartialEq)]
pub struct SummaryRow {
    /// The tick, from 1.
    pub time: usize,
    /// An index into `record.algorithms`.
    pub algorithm: usize,
    /// |S_i|, over all repeats.
    pub arrived: Option<Quartiles>,
    /// Suboptimality, not floored.
    pub suboptimality: Option<Quartiles>,
    /// Mean loss on the test rows.
    pub test_loss: Option<Quartiles>,
    /// Error rate or RMSE on the test rows.
    pub test_error: Option<Quartiles>,
    /// The sample size over t^D.
    pub sample_ratio: Option<Quartiles>,
    /// How many repeats have diverged by now.
    pub diverged: usize,
}

/// One algorithm's whole run in a few numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// The geometric mean of suboptimality over the second half of the ticks.
    pub late_suboptimality: Option<Quartiles>,
    /// The mean sample-competitive ratio over the second half of the ticks.
    pub late_sample_ratio: Option<Quartiles>,
    /// The summary of the last tick.
    pub last: SummaryRow,
}

impl CurveRow {
    /// A measurement of this row, or infinity if the algorithm has diverged.
    pub fn or_diverged(&self, measurement: Option<f64>) -> Option<f64> {
        if self.status == Status::Diverged { Some(f64::INFINITY) } else { measurement }
    }

    /// The sample-competitive ratio |T| / t^D at a budget of ρ, unless t^D is 0.
    pub fn sample_ratio(&self, budget: u64) -> Option<f64> {
        let offline = offline_sample_size(self.arrived, budget, self.time);
        (offline > 0).then(|| self.sample_size as f64 / offline as f64)
    }
}

impl Results {
    /// The spread over repeats of one algorithm at one time (from 1).
    pub fn summary(&self, time: usize, algorithm: usize) -> SummaryRow {
        let setting = &self.record.setting;
        let rows = || (0..setting.repeats).map(|repeat| self.row(repeat, time, algorithm));
        let spread = |of: &dyn Fn(&CurveRow) -> Option<f64>| Quartiles::of(rows().filter_map(of));
        let tested = setting.test_rows > 0;
        SummaryRow {
            time,
            algorithm,
            arrived: spread(&|row| Some(row.arrived as f64)),
            suboptimality: spread(&|row| row.or_diverged(row.suboptimality)),
            test_loss: spread(&|row| row.or_diverged(row.test_loss).filter(|_| tested)),
            test_error: spread(&|row| row.or_diverged(row.test_error).filter(|_| tested)),
            sample_ratio: spread(&|row| row.sample_ratio(setting.budget)),
            diverged: rows().filter(|row| row.status == Status::Diverged).count(),
        }
    }

    /// The repeats in which something arrived. No other enters a median of measurements.
    pub fn measured_repeats(&self) -> usize {
        let setting = &self.record.setting;
        (0..setting.repeats)
            .filter(|&repeat| self.row(repeat, setting.ticks, 0).arrived > 0)
            .count()
    }

    /// The late suboptimality of one repeat, unless nothing ever arrived.
    pub fn late_suboptimality(&self, repeat: usize, algorithm: usize) -> Option<f64> {
        let rows = self.late_rows(repeat, algorithm);
        let values = rows.filter_map(|row| row.or_diverged(row.suboptimality));
        late_score(values, self.record.reference.tolerance)
    }

    /// The scores of the algorithm with this index into `record.algorithms`.
    pub fn score(&self, algorithm: usize) -> Score {
        let setting = &self.record.setting;
        let late_ratio = |repeat| {
            let rows = self.late_rows(repeat, algorithm);
            let ratios: Vec<f64> =
                rows.filter_map(|row| row.sample_ratio(setting.budget)).collect();
            (!ratios.is_empty()).then(|| ratios.iter().sum::<f64>() / ratios.len() as f64)
        };
        let late = |repeat| self.late_suboptimality(repeat, algorithm);
        Score {
            late_suboptimality: Quartiles::of((0..setting.repeats).filter_map(late)),
            late_sample_ratio: Quartiles::of((0..setting.repeats).filter_map(late_ratio)),
            last: self.summary(setting.ticks, algorithm),
        }
    }

    pub(crate) fn late_rows(
        &self,
        repeat: usize,
        algorithm: usize,
    ) -> impl Iterator<Item = &CurveRow> {
        let ticks = self.record.setting.ticks;
        (ticks / 2 + 1..=ticks).map(move |time| self.row(repeat, time, algorithm))
    }
}
