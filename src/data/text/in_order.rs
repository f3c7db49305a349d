//! Reads a whole input on all the threads of the current pool.
//!
//! Each thread takes the next block, parses it, and waits for the baton to store its rows. So
//! reading, parsing and storing overlap, and rows and errors come in the file's order.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, sync_channel};

use rayon::prelude::*;

use super::{Block, Blocks};
use crate::data::DataFault;

/// More threads than this only wait for their turn.
const MAX_THREADS: usize = 8;

/// One thread's part of the work.
pub trait Worker<Store> {
    /// Runs beside other threads' work.
    fn parse(&mut self, text: &[u8]);
    /// Runs for one block at a time, in their order, on the text that was just parsed.
    fn store(&mut self, text: &[u8], store: &mut Store) -> Result<(), DataFault>;
}

struct Queue<'a, Store> {
    blocks: Blocks,
    /// Where the right to store will come from for the next block, unless reading has failed.
    baton: Option<Receiver<&'a mut Store>>,
}

pub fn read_in_order<Store: Send, W: Worker<Store>>(
    blocks: Blocks,
    store: &mut Store,
    worker: impl Fn() -> W + Sync,
) -> Result<(), DataFault> {
    let (start, baton) = sync_channel(1);
    start.send(store).expect("the receiver is at hand");
    let queue = Mutex::new(Queue { blocks, baton: Some(baton) });
    let threads = rayon::current_num_threads().min(MAX_THREADS);
    (0..threads).into_par_iter().try_for_each(|_| work(&queue, worker()))
}

fn work<Store>(
    queue: &Mutex<Queue<Store>>,
    mut worker: impl Worker<Store>,
) -> Result<(), DataFault> {
    let mut block = Block::default();
    loop {
        let (hand_on, next) = sync_channel(1);
        let (filled, turn) = {
            let mut queue = queue.lock().expect("reading does not panic");
            let Some(turn) = queue.baton.take() else { return Ok(()) };
            let filled = queue.blocks.next(&mut block);
            queue.baton = matches!(filled, Ok(true)).then_some(next);
            (filled, turn)
        };
        worker.parse(block.text());
        // The baton is dropped at the first error, which its holder reports.
        let Ok(store) = turn.recv() else { return Ok(()) };
        filled?;
        worker.store(block.text(), store)?;
        if hand_on.send(store).is_err() {
            return Ok(());
        }
    }
}
