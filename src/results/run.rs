//! One finished run in memory.

use super::{Candidate, CurveRow, Measure, Quartiles, RunRecord, Scoreboard, Scorecard, Status};

/// One finished run.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub(crate) record: RunRecord,
    pub(crate) curves: Vec<CurveRow>,
    pub(crate) tuning: Vec<Candidate>,
}

impl Results {
    /// Puts results together. `curves` must have just the rows that `record` describes, ordered by
    /// repeat, then time, then algorithm; the error says which is amiss.
    pub fn new(
        record: RunRecord,
        curves: Vec<CurveRow>,
        tuning: Vec<Candidate>,
    ) -> Result<Self, String> {
        let (ticks, algorithms) = (record.setting.ticks, record.algorithms.len());
        let expected = record.setting.repeats.saturating_mul(ticks).saturating_mul(algorithms);
        if curves.len() != expected || curves.is_empty() {
            return Err(format!("it has {} rows, and run.json describes {expected}", curves.len()));
        }
        for (index, row) in curves.iter().enumerate() {
            let (repeat, time) = (index / algorithms / ticks, index / algorithms % ticks + 1);
            let label = record.algorithms[index % algorithms].label.as_str();
            if (row.repeat, row.time, &*row.algorithm) != (repeat, time, label) {
                return Err(format!(
                    "line {} should be repeat {repeat}, time {time}, {label}",
                    index + 2
                ));
            }
        }
        Ok(Self { record, curves, tuning })
    }

    /// How it was made: `run.json`.
    pub fn record(&self) -> &RunRecord {
        &self.record
    }

    /// Every measurement, ordered by repeat, then time, then algorithm: `curves.csv`.
    pub fn curves(&self) -> &[CurveRow] {
        &self.curves
    }

    /// What tuning tried: `tuning.csv`.
    pub fn tuning(&self) -> &[Candidate] {
        &self.tuning
    }

    /// The row of a repeat (from 0), a time (from 1) and an index into the record's algorithms.
    pub fn row(&self, repeat: usize, time: usize, algorithm: usize) -> &CurveRow {
        let tick = repeat * self.record.setting.ticks + time - 1;
        &self.curves[tick * self.record.algorithms.len() + algorithm]
    }

    /// The scores of the algorithm with this index into the record's algorithms.
    pub fn score(&self, algorithm: usize) -> Scorecard {
        let RunRecord { setting, reference, algorithms, .. } = &self.record;
        let scores = |repeat| {
            let rows: Vec<_> =
                (1..=setting.ticks).map(|time| self.row(repeat, time, algorithm)).collect();
            Measure::ALL.map(|measure| measure.score(&rows, setting, reference))
        };
        let (record, diverged) =
            (algorithms[algorithm].clone(), self.diverged(setting.ticks, algorithm));
        Scorecard::new(record, diverged, (0..setting.repeats).map(scores).collect())
    }

    /// The scores of all algorithms.
    pub fn scoreboard(&self) -> Scoreboard {
        let (setting, reference) = (self.record.setting.clone(), self.record.reference.clone());
        let cards = (0..self.record.algorithms.len()).map(|index| self.score(index)).collect();
        Scoreboard { setting, reference, cards }
    }

    /// The repeats in which something arrived. No other enters a median of measurements.
    pub fn measured_repeats(&self) -> usize {
        self.at(self.record.setting.ticks, 0).filter(|row| row.arrived > 0).count()
    }

    /// The spread over the repeats of a number of one algorithm at one time.
    pub(super) fn spread(
        &self,
        time: usize,
        algorithm: usize,
        of: impl Fn(&CurveRow) -> Option<f64>,
    ) -> Option<Quartiles> {
        Quartiles::of(self.at(time, algorithm).filter_map(of))
    }

    pub(super) fn diverged(&self, time: usize, algorithm: usize) -> usize {
        self.at(time, algorithm).filter(|row| row.status == Status::Diverged).count()
    }

    fn at(&self, time: usize, algorithm: usize) -> impl Iterator<Item = &CurveRow> {
        (0..self.record.setting.repeats).map(move |repeat| self.row(repeat, time, algorithm))
    }
}
