//! Learns from files that are sorted by label again, in a random order.
//!
//! A learner that follows drift ends such a file believing that only its last label is left.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use rand::seq::SliceRandom;

use super::StreamError;
use super::batch::Batch;
use super::source::{Reading, Source};
use crate::data::Label;
use crate::live::engine::Engine;
use crate::live::{Example, Learner, LiveError};
use crate::random::Seed;

/// The label as a number or as text, the weight and the entries.
type SpilledRow<'a> = (Option<f64>, &'a str, f64, Vec<(u64, f64)>);

/// Gives the learner the weights of a pass over its rows in a random order, unless `stop` comes
/// first. The rows wait in a nameless file in `dir`, so memory takes 16 bytes for each.
pub(super) fn learn_again(
    learner: &mut Learner,
    reading: Reading,
    dir: &Path,
    stop: fn() -> bool,
) -> Result<bool, StreamError> {
    let mut file = tempfile::tempfile_in(dir).map_err(failed)?;
    let mut places = spill(Source::new(reading), learner.bookmark.position, &file, stop)?;
    places.shuffle(&mut Seed::new(learner.settings.seed, 0).generator("shuffle"));

    let engine = Engine::start(learner.engine.method.clone(), &learner.settings)?;
    let (mut fresh, mut bytes) = (Learner::around(engine, learner.settings.clone()), Vec::new());
    fresh.labels = learner.labels.clone();
    for (start, length) in places.into_iter().take_while(|_| !stop()) {
        bytes.resize(length, 0);
        file.seek(SeekFrom::Start(start))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(failed)?;
        let row = postcard::from_bytes::<SpilledRow>(&bytes).map_err(io::Error::other);
        let (number, text, weight, entries) = row.map_err(failed)?;
        let label = number.map_or(Label::Text(text), Label::Number);
        match fresh.take([Example { label, weight, entries: &entries }]) {
            // The first pass has reported it.
            Ok(_) | Err(LiveError::Row(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    if stop() {
        return Ok(false);
    }
    learner.features = fresh.features;
    learner.held = fresh.held;
    learner.replace_engine(fresh.engine);
    Ok(true)
}

/// Writes the first `rows` rows, and returns the start and the length of each.
fn spill(
    mut source: Source,
    rows: u64,
    file: &File,
    stop: fn() -> bool,
) -> Result<Vec<(u64, usize)>, StreamError> {
    let (mut out, mut batch, mut bytes) = (BufWriter::new(file), Batch::default(), Vec::new());
    let (mut places, mut start) = (Vec::new(), 0);
    let rows = usize::try_from(rows).map_err(|_| LiveError::Full)?;
    places.try_reserve_exact(rows).map_err(|_| LiveError::Full)?;
    while places.len() < rows && !stop() && source.read(&mut batch, rows - places.len())? {
        for head in &batch.heads {
            let label = batch.label(head);
            let text = if let Label::Text(text) = label { text } else { "" };
            bytes.clear();
            let row = (label.number(), text, head.weight, batch.entries(head));
            postcard::to_io(&row, &mut bytes).map_err(io::Error::other).map_err(failed)?;
            out.write_all(&bytes).map_err(failed)?;
            places.push((start, bytes.len()));
            start += bytes.len() as u64;
        }
    }
    out.flush().map_err(failed)?;
    Ok(places)
}

fn failed(error: io::Error) -> StreamError {
    StreamError::System { action: "shuffle the rows beside the model", error }
}
