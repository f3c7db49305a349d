//! Tables of user, item and rating.

mod fields;
mod header;
mod layout;
mod table;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use self::table::Table;
use super::builder::{Batch, Builder};
use super::text::{BYTE_ORDER_MARK, Block, Blocks, Input, first_line};
use super::{DataError, DataFault};

/// Items' ids start here, so that their columns come after all the users'.
const FIRST_ITEM: u64 = 1 << 32;
/// A name's share of its table while that doubles, and the allocator's due.
const BYTES_PER_NAME: usize = 96;

/// The users and items seen so far, each numbered in the order of first appearance.
#[derive(Default)]
pub(super) struct Ratings {
    users: Names,
    items: Names,
}

impl Ratings {
    pub fn read(&mut self, input: Input, builder: &mut Builder) -> Result<(), DataError> {
        let name = input.name.clone();
        let mut blocks = Blocks::limited(input)?;
        let (mut table, mut line) = (Table::default(), 1);
        let result = self.read_lines(&mut blocks, &mut table, builder, &mut line);
        // What was passed over as a title is the first fault, unless a header has followed it.
        let (line, fault) = match (table.into_unexplained(), result) {
            (Some(fault), _) => fault,
            (None, Err(fault)) => (line, fault),
            (None, Ok(())) => return Ok(()),
        };
        Err(fault.at_line(&name, line))
    }

    fn read_lines(
        &mut self,
        blocks: &mut Blocks,
        table: &mut Table,
        builder: &mut Builder,
        line: &mut u64,
    ) -> Result<(), DataFault> {
        let (mut block, mut batch) = (Block::default(), Batch::default());
        while blocks.next(&mut block)? {
            let mut text = block.text();
            batch.clear();
            while !text.is_empty() {
                let (row, length) = first_line(text);
                let row = row.strip_prefix(BYTE_ORDER_MARK).unwrap_or(row);
                if let Some((user, item, rating)) = table.parse(row, *line)? {
                    let user = self.users.number(user, builder)?;
                    let item = self.items.number(item, builder)?;
                    batch.entries.extend([(user, 1.0), (FIRST_ITEM + item, 1.0)]);
                    batch.end_row(rating);
                }
                text = &text[length..];
                *line += 1;
            }
            builder.append(&batch)?;
        }
        Ok(())
    }
}

#[derive(Default)]
struct Names(IndexSet<Box<[u8]>, RandomState>);

impl Names {
    fn number(&mut self, name: &[u8], builder: &mut Builder) -> Result<u64, DataFault> {
        if let Some(number) = self.0.get_index_of(name) {
            return Ok(number as u64);
        }
        builder.charge(name.len() + BYTES_PER_NAME)?;
        self.0.try_reserve(1)?;
        Ok(self.0.insert_full(name.into()).0 as u64)
    }
}
