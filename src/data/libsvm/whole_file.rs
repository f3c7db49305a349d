//! Reads a whole file on all the threads of the current pool.
//!
//! Each thread takes the next block, parses it, and waits for the baton to store its rows. So
//! reading, parsing and storing overlap, and rows and errors come in the file's order.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, sync_channel};

use rayon::prelude::*;

use super::line;
use super::start::Start;
use crate::data::builder::{Batch, Builder};
use crate::data::text::{Block, Blocks, Input};
use crate::data::{DataError, DataFault};

/// More threads than this only wait for their turn.
const MAX_THREADS: usize = 8;
/// So much text shows whether the rows have weights.
const SAMPLE_BYTES: usize = 64 << 10;

/// The right to store rows, handed from each block to the next.
struct Baton<'a> {
    builder: &'a mut Builder,
    lines: u64,
}

struct Queue<'a> {
    blocks: Blocks,
    /// Where the baton will come from for the next block, unless reading has failed.
    baton: Option<Receiver<Baton<'a>>>,
}

pub fn read(input: Input, builder: &mut Builder) -> Result<(), DataError> {
    let name = input.name.clone();
    let (mut blocks, mut start) = (Blocks::limited(input)?, Start::default());
    start.learn(blocks.peek(SAMPLE_BYTES));
    let (first, baton) = sync_channel(1);
    first.send(Baton { builder, lines: 0 }).expect("the receiver is at hand");
    let queue = Mutex::new(Queue { blocks, baton: Some(baton) });
    let threads = rayon::current_num_threads().min(MAX_THREADS);
    (0..threads).into_par_iter().try_for_each(|_| work(&queue, start, &name))
}

fn work(queue: &Mutex<Queue>, start: Start, name: &str) -> Result<(), DataError> {
    let (mut block, mut batch) = (Block::default(), Batch::default());
    loop {
        let (hand_on, next) = sync_channel(1);
        let (filled, turn) = {
            let mut queue = queue.lock().expect("reading does not panic");
            let Some(turn) = queue.baton.take() else { return Ok(()) };
            let filled = queue.blocks.next(&mut block);
            queue.baton = matches!(filled, Ok(true)).then_some(next);
            (filled, turn)
        };
        let mut lines = 0;
        let parsed = filled.and_then(|_| parse(block.text(), start, &mut batch, &mut lines));
        // The baton is dropped at the first error, which its holder reports.
        let Ok(mut baton) = turn.recv() else { return Ok(()) };
        baton.lines += lines;
        let stored = parsed.and_then(|()| baton.builder.append(&batch));
        stored.map_err(|fault| fault.at_line(name, baton.lines + 1))?;
        if hand_on.send(baton).is_err() {
            return Ok(());
        }
    }
}

/// Counts the good lines in `lines`.
#[inline(never)]
fn parse(
    mut text: &[u8],
    start: Start,
    batch: &mut Batch,
    lines: &mut u64,
) -> Result<(), DataFault> {
    batch.clear();
    line::reserve(&mut batch.entries, text)?;
    while !text.is_empty() {
        let head;
        (head, text) = line::parse(text, start, &mut batch.entries)?;
        if let Some(head) = head {
            batch.end_weighted_row(head.label, head.weight);
        }
        *lines += 1;
    }
    Ok(())
}
