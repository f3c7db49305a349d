//! Finds where the last run stopped in an input, so that no row is learnt twice.

use std::collections::{BTreeMap, HashMap};

use foldhash::fast::RandomState;
use indicatif::HumanCount;
use xxhash_rust::xxh3::xxh3_64;

use super::batch::Batch;
use super::feed::Event;
use super::source::{Reading, Source};
use super::trail::Trail;
use super::{Report, StreamError};
use crate::data::DataError;
use crate::live::{Bookmark, Example};

/// So many rows may have been added or removed among the last ones.
const DRIFT: u64 = 4;

/// Opens the inputs after the rows of `seen`, if files have them. With `is_replayed`, any input
/// must begin with them.
pub(super) fn open(
    reading: Reading,
    seen: &Trail,
    is_replayed: bool,
    send: &mut dyn FnMut(Event),
) -> Result<Source, StreamError> {
    let (input, rows) = (reading.inputs.name(), seen.bookmark.position);
    let (note, warning) =
        (|it| Event::Report(Report::Note(it)), |it| Event::Report(Report::Warning(it)));
    if rows == 0 {
        return Ok(Source::new(reading));
    }
    if !is_replayed && !reading.inputs.are_files() {
        send(note(format!("All rows of {input} count as new.")));
        return Ok(Source::new(reading));
    }
    let mut walk = Walk::new(&reading, seen);
    walk.go_to(rows)?;
    let reached = |it: Bookmark| it.position == rows;
    let bookmarks = [walk.trail.bookmark, walk.first_format].into_iter().filter(|&it| reached(it));
    let is_nearly_seen =
        |it: Bookmark| rows > 1 && it.previous_digest == seen.bookmark.previous_digest;
    if bookmarks.clone().any(|it| it == seen.bookmark) {
        send(note(format!("Skipped the {} rows that the last run read.", HumanCount(rows))));
    } else if bookmarks.clone().any(is_nearly_seen) {
        let line = walk.line;
        send(warning(format!(
            "line {line} has changed since it was learnt, and is not learnt again"
        )));
    } else if !reading.inputs.are_files() {
        return Err(StreamError::NotReplayed { input, rows });
    } else {
        // Some rows may have been added, or corrected after they were skipped.
        walk.go_to(rows + 1000 + rows / 10)?;
        let opening = seen.landmarks.opening.filter(|_| !walk.last_rows.is_empty());
        let Some(end) = walk.end_of_last_rows() else {
            if is_replayed {
                return Err(StreamError::NotReplayed { input, rows });
            } else if opening.is_some() && walk.trail.landmarks.opening == opening {
                return Err(StreamError::LostPlace(input));
            }
            send(note(format!("All rows of {input} count as new.")));
            return Ok(Source::new(reading));
        };
        walk = Walk::new(&reading, seen);
        walk.go_to(end)?;
        send(warning(format!(
            "{input} has changed before line {}, which the last run read last. Only the rows after \
             it are learnt",
            walk.line
        )));
    }
    walk.source.forget(reading.known);
    send(Event::Skipped(walk.trail));
    Ok(walk.source)
}

/// A pass over an input, in search of the rows that were seen.
struct Walk {
    source: Source,
    batch: Batch,
    trail: Trail,
    line: u64,
    /// A model of format 1 has no landmarks, and a digest of another kind.
    is_first_format: bool,
    first_format: Bookmark,
    /// For each of the last rows seen that is unlike the others, how many came after it.
    last_rows: HashMap<u64, u64, RandomState>,
    last_count: usize,
    seen_rows: u64,
    /// For each position at which the last rows could end: how many of them say so, and how close
    /// to the end the closest of those is.
    votes: BTreeMap<u64, (usize, u64)>,
}

impl Walk {
    fn new(reading: &Reading, seen: &Trail) -> Self {
        let recent = &seen.landmarks.recent;
        let is_unique =
            |(hash, _): &(u64, u64)| recent.iter().filter(|&it| it == hash).count() == 1;
        Self {
            source: Source::new(reading.clone()),
            batch: Batch::default(),
            trail: Trail::default(),
            line: 0,
            is_first_format: recent.is_empty(),
            first_format: Bookmark::default(),
            last_rows: recent.iter().rev().copied().zip(0..).filter(is_unique).collect(),
            last_count: recent.len(),
            seen_rows: seen.bookmark.position,
            votes: BTreeMap::new(),
        }
    }

    /// Reads up to this position, or to the end.
    fn go_to(&mut self, position: u64) -> Result<(), DataError> {
        while let left @ 1.. = position.saturating_sub(self.trail.bookmark.position) {
            if !self.source.read(&mut self.batch, left.try_into().unwrap_or(usize::MAX))? {
                break;
            }
            for head in &self.batch.heads {
                self.trail.pass(head.hash);
                self.line = head.line;
                let position = self.trail.bookmark.position;
                if self.is_first_format {
                    let previous_digest = self.first_format.digest;
                    let digest = first_digest(previous_digest, self.batch.example(head));
                    self.first_format = Bookmark { position, digest, previous_digest };
                } else if let Some(&after) = self.last_rows.get(&head.hash) {
                    let (count, closest) = self.votes.entry(position + after).or_insert((0, after));
                    (*count, *closest) = (*count + 1, after);
                }
            }
            // Rows that are common vote everywhere, and such votes would fill the memory.
            if self.votes.len() > 1 << 16 {
                let passed = self.trail.bookmark.position;
                self.votes.retain(|&end, &mut (count, _)| end >= passed || count > 2);
            }
        }
        Ok(())
    }

    /// The position at which more than half of the last rows agree that they end.
    fn end_of_last_rows(&self) -> Option<u64> {
        let support = |end: u64| {
            let near = self.votes.range(end.saturating_sub(DRIFT)..=end + DRIFT);
            near.map(|(_, &(count, _))| count).filter(|&count| count > 1).sum::<usize>()
        };
        let ends = self.votes.iter().filter(|&(&end, _)| 2 * support(end) > self.last_count);
        let best = ends.min_by_key(|&(end, &(_, closest))| (closest, end.abs_diff(self.seen_rows)));
        best.map(|(&end, _)| end)
    }
}

/// Format 1's digest of a row and of those before it.
fn first_digest(previous: u64, row: Example) -> u64 {
    let head = (previous, row.label.number().unwrap_or_default());
    let pair = |&(id, value): &(u64, f64)| [id.to_le_bytes(), value.to_le_bytes()];
    let pairs = Vec::from_iter([&head].into_iter().chain(row.entries).map(pair));
    xxh3_64(pairs.as_flattened().as_flattened())
}
