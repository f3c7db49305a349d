//! Reads several inputs of one kind into one column space.

use super::builder::Builder;
use super::dataset::Raw;
use super::error::Located;
use super::format::{self, Format};
use super::table::{self, Collected, Collector, Purpose, TableFault, Wishes};
use super::text::{Blocks, Input};
use super::{BuiltIn, Columns, DataError, DataFault, libsvm};

/// What one input gave.
pub(super) struct Part {
    pub file: String,
    pub rows: usize,
}

pub(super) struct Reader<'a> {
    purpose: Purpose,
    columns: &'a Columns,
    builder: Builder,
    /// Without it, any rows so far were LIBSVM.
    table: Option<Collector>,
    in_time_order: bool,
}

impl<'a> Reader<'a> {
    pub fn new(purpose: Purpose, columns: &'a Columns) -> Self {
        Self { purpose, columns, builder: Builder::new(), table: None, in_time_order: false }
    }

    pub fn check_format(&self, name: &str, holds_ratings: bool) -> Result<(), DataError> {
        match (holds_ratings, self.purpose == Purpose::Ratings) {
            (true, false) => Err(DataFault::HoldsRatings.in_file(name)),
            (false, true) => Err(DataFault::HoldsNoRatings.in_file(name)),
            _ => Ok(()),
        }
    }

    pub fn read(&mut self, input: Input) -> Result<Part, DataError> {
        let (file, before) = (input.name.clone(), self.builder.len());
        self.read_blocks(Blocks::limited(input)?).map_err(|located| located.in_file(&file))?;
        match self.builder.len() - before {
            0 if self.builder.weightless_rows() > 0 => Err(DataFault::Weightless.in_file(&file)),
            0 => Err(DataFault::Empty.in_file(&file)),
            rows => Ok(Part { file, rows }),
        }
    }

    fn read_blocks(&mut self, mut blocks: Blocks) -> Result<(), Located> {
        // Each file of ratings names its own columns.
        let known = self.table.as_ref().filter(|_| self.purpose != Purpose::Ratings);
        let wishes = Wishes {
            columns: self.columns,
            purpose: self.purpose,
            known: known.and_then(Collector::encoding),
            libsvm_only: self.table.is_none() && self.builder.len() > 0,
        };
        match format::recognise(&mut blocks, wishes, true)? {
            Format::Libsvm(start) => libsvm::read(blocks, start, &mut self.builder),
            Format::Table(table) => {
                table::read(blocks, *table, self.table.get_or_insert_default(), &mut self.builder)
            }
        }
    }

    pub fn generate(&mut self, set: &BuiltIn) -> Result<Part, DataError> {
        self.check_format(set.name, false)?;
        let generated = match self.columns.mentioned().next() {
            _ if self.table.is_some() => Err(DataFault::NotLikeTraining),
            Some(column) => Err(TableFault::NoColumns(column.clone()).into()),
            None => (set.generate)(&mut self.builder),
        };
        generated.map_err(|fault| fault.in_file(set.name))?;
        self.in_time_order |= set.drifts;
        Ok(Part { file: set.name.into(), rows: set.rows })
    }

    /// Whether some LIBSVM row has the id 0, which then is column 0.
    pub fn has_id_zero(&self) -> bool {
        self.builder.has_id_zero()
    }

    pub fn finish(self) -> Result<Raw, DataFault> {
        let mut raw = Raw::default();
        raw.description.weightless_rows = self.builder.weightless_rows();
        raw.description.in_time_order = self.in_time_order;
        let Some(table) = self.table else { return Ok(Raw { rows: self.builder.finish(), ..raw }) };
        let mut rows = self.builder.into_keyed();
        let Collected { summary, numeric, label_names, times, dated } = table.finish(&mut rows)?;
        raw.description.table = Some(summary);
        Ok(Raw { rows, numeric: Some(numeric), label_names, times, dated, ..raw })
    }
}
