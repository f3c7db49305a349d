//! From the `[arrivals]` table to an arrival process.

use super::error::Result;
use super::keys::{ArrivalKind, Stream, TickLength};
use super::origin::Origin;
use super::schema::Fault;
use super::switch::Switch;
use super::{Document, file, trace};
use crate::arrival::{Arrivals, Process};
use crate::data::{Dataset, Ticks};

/// The arrivals, before the data is known.
#[derive(Clone, Debug)]
pub(super) enum Schedule {
    Process(Process),
    Timestamps { ticks: Ticks, key: &'static str, origin: Origin },
}

impl Schedule {
    /// Fills in the table's defaults.
    pub fn new(stream: &mut Stream, document: &Document) -> Result<Self> {
        let kind = Switch { document, key: "arrivals.kind".into() };
        let [skewed, bounded, traced, stamped] = [
            ArrivalKind::Skewed,
            ArrivalKind::Bounded,
            ArrivalKind::Trace,
            ArrivalKind::Timestamps,
        ]
        .map(|kind| kind == stream.kind);
        kind.limit("arrivals.skew", &mut stream.skew, skewed, "skewed")?;
        kind.limit("arrivals.max_ratio", &mut stream.max_ratio, bounded, "bounded")?;
        kind.limit("arrivals.path", &mut stream.path, traced, "trace")?;
        kind.limit("arrivals.counts", &mut stream.counts, traced, "trace")?;
        kind.limit("arrivals.ticks", &mut stream.ticks, !traced, "not trace")?;
        kind.limit(
            "arrivals.rate",
            &mut stream.rate,
            !traced && !stamped,
            "neither trace nor timestamps",
        )?;
        kind.limit("arrivals.tick", &mut stream.tick, stamped, "timestamps")?;
        if !traced && stream.tick.is_none() {
            stream.ticks.get_or_insert(100);
        }
        Ok(Self::Process(match stream.kind {
            ArrivalKind::Timestamps => return timestamps(stream, document),
            ArrivalKind::Constant => Process::Constant,
            ArrivalKind::Poisson => Process::Poisson,
            ArrivalKind::Geometric => Process::Geometric,
            ArrivalKind::Skewed => {
                Process::Skewed { skew: *stream.skew.get_or_insert(Process::USUAL_SKEW) }
            }
            ArrivalKind::Bounded => Process::Bounded {
                max_ratio: *stream.max_ratio.get_or_insert(Process::USUAL_MAX_RATIO),
            },
            ArrivalKind::Trace => Process::Trace(trace_counts(stream, document)?),
        }))
    }

    /// The arrivals of so many training `rows`. `stream` has its defaults filled in.
    pub fn arrivals(
        &self,
        stream: &Stream,
        data: &Dataset,
        rows: usize,
        notes: &mut Vec<String>,
    ) -> Result<Arrivals> {
        let counts = match self {
            Self::Process(Process::Trace(counts)) => counts,
            Self::Process(process) => {
                let ticks = stream.ticks.expect("only recorded arrivals go without");
                let rate = stream.rate.unwrap_or(rows as f64 / ticks as f64);
                return Ok(Arrivals { process: process.clone(), rate, ticks });
            }
            Self::Timestamps { ticks, key, origin } => {
                let refuse =
                    |error| origin.blame(Fault((*key).into(), format!("does not fit: {error}")));
                let counts = data.tick_counts(rows, *ticks).map_err(refuse)?;
                let counts: Vec<u64> = counts.into_iter().map(|count| count as u64).collect();
                return Ok(Arrivals::from_trace(&counts, rows));
            }
        };
        let arrivals = Arrivals::from_trace(counts, rows);
        if arrivals.ticks < counts.len() {
            notes.push(format!(
                "The trace ends at tick {} of its {}, where the {rows} training rows run out.",
                arrivals.ticks,
                counts.len()
            ));
        }
        Ok(arrivals)
    }
}

fn timestamps(stream: &Stream, document: &Document) -> Result<Schedule> {
    if document.get(&"data.time".into()).is_none() {
        return Err(document.error("data.time", "is missing; timestamps come from that column"));
    }
    let (key, ticks) = match &stream.tick {
        None => ("arrivals.ticks", Ok(Ticks::Count(stream.ticks.unwrap_or_default()))),
        Some(TickLength::Number(length)) => ("arrivals.tick", length.to_string().parse()),
        Some(TickLength::Text(length)) => ("arrivals.tick", length.parse()),
    };
    let ticks = ticks.map_err(|error| document.error(key, format!("does not fit: {error}")))?;
    Ok(Schedule::Timestamps { ticks, key, origin: document.origin(&key.into()).clone() })
}

/// The counts take the file's place in the resolved config, so that an edited trace is a
/// different experiment.
fn trace_counts(stream: &mut Stream, document: &Document) -> Result<Vec<u64>> {
    let key = if stream.counts.is_some() { "arrivals.counts" } else { "arrivals.path" };
    if let Some(path) = stream.path.take() {
        let path = document.locate_file(key, &path);
        let name = path.display().to_string();
        if file::is_stdin(&path) {
            return Err(document.error(key, "must be a file, not standard input"));
        }
        let text = file::read(&path)
            .map_err(|error| document.error(key, format!("names {name}, but: {error}")))?;
        stream.counts = Some(trace::parse(&text, &name)?);
    }
    match &stream.counts {
        None => Err(document.error(key, "is missing; a trace is a file with one count a line")),
        Some(counts) if counts.iter().any(|&count| count > 0) => Ok(counts.clone()),
        Some(_) => Err(document.error(key, "has no count above 0, so nothing would arrive")),
    }
}
