//! A run's three tables. Floats are written in the shortest form that reads back exactly.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;

use super::{Candidate, CurveRow, Measure, Quartiles, Results};
use crate::algorithm::Choice;

/// How many measures `curves.csv` has before `status`, and `summary.csv` before `diverged`. Later
/// ones follow, so that no column ever moves.
const EARLY_COLUMNS: [usize; 2] = [2, 4];

const PILOTS: &str = "pilots";

fn stored_measures() -> Vec<Measure> {
    Measure::ALL.into_iter().filter(|measure| measure.is_stored()).collect()
}

pub(super) fn write_curves(file: &File, rows: &[CurveRow]) -> io::Result<()> {
    let measures = stored_measures();
    let names: Vec<&str> = measures.iter().map(|measure| measure.name()).collect();
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    let (early, late) = names.split_at(EARLY_COLUMNS[0]);
    let counts = ["repeat", "time", "algorithm", "arrived", "sample_size", "gradients"];
    let risks = ["risk", "optimum", "optimum_gap", "suboptimality"];
    writer.serialize((counts, risks, early, "status", late, "next_weight"))?;
    for row in rows {
        let scores: Vec<_> = measures.iter().map(|measure| measure.stored(row)).collect();
        let (early, late) = scores.split_at(EARLY_COLUMNS[0]);
        let counts =
            (row.repeat, row.time, &*row.algorithm, row.arrived, row.sample_size, row.gradients);
        let risks = [row.risk, row.optimum, row.optimum_gap, row.suboptimality];
        writer.serialize((counts, risks, early, row.status, late, row.next_weight))?;
    }
    writer.flush()
}

/// A measure that the file lacks stays empty.
pub(super) fn read_curves(file: File) -> io::Result<Vec<CurveRow>> {
    let mut reader = csv::Reader::from_reader(file);
    let header = reader.headers()?.clone();
    let column =
        |measure: Measure| Some((measure, header.iter().position(|it| it == measure.name())?));
    let columns: Vec<_> = stored_measures().into_iter().filter_map(column).collect();
    let (mut rows, mut record) = (Vec::<CurveRow>::new(), csv::StringRecord::new());
    while reader.read_record(&mut record)? {
        let mut row: CurveRow = record.deserialize(Some(&header))?;
        for &(measure, column) in columns.iter().filter(|(_, column)| !record[*column].is_empty()) {
            measure.store(&mut row, Some(record[column].parse().map_err(io::Error::other)?));
        }
        rows.push(row);
    }
    Ok(rows)
}

pub(super) fn write_summary(file: &File, results: &Results) -> io::Result<()> {
    let (record, mut measures) = (&results.record, Measure::ALL.to_vec());
    measures.dedup_by_key(|measure| measure.curve_name());
    let names: Vec<_> = measures.iter().map(|measure| spread_names(measure.curve_name())).collect();
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    let (early, late) = names.split_at(EARLY_COLUMNS[1]);
    writer.serialize(("time", "algorithm", spread_names("arrived"), early, "diverged", late))?;
    for time in 1..=record.setting.ticks {
        for (index, algorithm) in record.algorithms.iter().enumerate() {
            let arrived =
                spread_fields(results.spread(time, index, |row| Some(row.arrived as f64)));
            let spread = |measure: &Measure| {
                results.spread(time, index, |row| measure.at(row, &record.setting))
            };
            let spreads: Vec<_> = measures.iter().map(spread).map(spread_fields).collect();
            let (early, late) = spreads.split_at(EARLY_COLUMNS[1]);
            writer.serialize((
                time,
                &algorithm.label,
                arrived,
                early,
                results.diverged(time, index),
                late,
            ))?;
        }
    }
    writer.flush()
}

/// The columns of one measurement: its median under its own name, then its quartiles.
pub(crate) fn spread_names(measure: &str) -> [String; 3] {
    ["", "_q1", "_q3"].map(|suffix| format!("{measure}{suffix}"))
}

pub(crate) fn spread_fields(spread: Option<Quartiles>) -> [Option<f64>; 3] {
    spread.map_or([None; 3], |spread| [spread.median, spread.lower, spread.upper].map(Some))
}

/// After four fixed columns there is one for each setting that any algorithm had tuned.
pub(super) fn write_tuning(file: &File, candidates: &[Candidate]) -> io::Result<()> {
    let names: BTreeSet<&String> = candidates.iter().flat_map(|it| it.settings.keys()).collect();
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    writer.serialize(("algorithm", "score", "chosen", PILOTS, &names))?;
    for Candidate { algorithm, settings, score, pilots, chosen } in candidates {
        let values: Vec<_> =
            names.iter().map(|&name| settings.get(name).map(Choice::to_string)).collect();
        writer.serialize((algorithm, score, chosen, pilots, values))?;
    }
    writer.flush()
}

pub(super) fn read_tuning(file: File) -> io::Result<Vec<Candidate>> {
    let mut reader = csv::Reader::from_reader(file);
    let names: Vec<String> = reader.headers()?.iter().skip(3).map(Into::into).collect();
    let choice = |text: String| serde_json::from_str(&text).unwrap_or(Choice::Word(text));
    let candidate = |row: csv::Result<(String, f64, bool, Vec<String>)>| {
        let (algorithm, score, chosen, values) = row?;
        let mut given = names.iter().cloned().zip(values).peekable();
        let pilots = given.next_if(|(name, _)| name == PILOTS).and_then(|(_, it)| it.parse().ok());
        let given = given.filter(|(_, text)| !text.is_empty());
        Ok(Candidate {
            algorithm,
            settings: given.map(|(name, text)| (name, choice(text))).collect(),
            score,
            pilots,
            chosen,
        })
    };
    reader.records().map(|record| candidate(record.and_then(|it| it.deserialize(None)))).collect()
}
