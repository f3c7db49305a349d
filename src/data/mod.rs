//! Rows in memory, and the ways to get them.
//!
//! [`Rows`], [`Label`] and [`Encoding`] are always here. With the feature `experiments`, `load`
//! gives a whole `Dataset` and `RowReader` one row at a time: bytes become blocks of lines in
//! `text`, `format` tells `libsvm` from a `table`, those make rows of the lines, `builder` stores
//! the rows, and `dataset` checks them.

mod encoding;
mod fields;
mod id_map;
mod label;
mod label_map;
mod numbering;
mod rows;

pub use encoding::{Encoding, Role};
pub use fields::Field;
pub(crate) use fields::Places;
pub(crate) use id_map::IdMap;
pub use label::Label;
pub(crate) use label_map::{BadLabel, LabelMap};
pub(crate) use numbering::Numbering;
pub use rows::{InvalidRow, Row, Rows, RowsView, Selection};

pub(crate) use rows::{MAX_MAGNITUDE, MAX_WEIGHT, make_room, tidy_up};

#[cfg(feature = "experiments")]
mod builder;
#[cfg(feature = "experiments")]
pub mod catalogue;
#[cfg(feature = "experiments")]
mod columns;
#[cfg(feature = "experiments")]
mod dataset;
#[cfg(feature = "experiments")]
mod error;
#[cfg(feature = "experiments")]
mod excerpt;
#[cfg(feature = "experiments")]
mod format;
#[cfg(feature = "experiments")]
mod libsvm;
#[cfg(feature = "experiments")]
mod limits;
#[cfg(feature = "experiments")]
mod load;
#[cfg(feature = "experiments")]
mod memory;
#[cfg(feature = "experiments")]
mod parsed_row;
#[cfg(feature = "experiments")]
mod reader;
#[cfg(feature = "experiments")]
mod room;
#[cfg(feature = "experiments")]
mod row_reader;
#[cfg(feature = "experiments")]
mod synthetic;
#[cfg(feature = "experiments")]
mod table;
#[cfg(feature = "experiments")]
mod text;

#[cfg(feature = "experiments")]
pub use self::{
    catalogue::names,
    columns::{ColumnName, Columns},
    dataset::{
        ColumnSummary, Dataset, Description, Preparation, Scale, Spread, Summary, TableSummary,
        TickError, Ticks,
    },
    error::{DataError, DataFault},
    excerpt::Excerpt,
    load::{Given, GivenColumn, Matrix, Request, Source, load, survey},
    memory::available_memory,
    parsed_row::ParsedRow,
    row_reader::RowReader,
    synthetic::{BUILT_IN, Blueprint, BuiltIn, SYNTHETIC_CENSUS, SYNTHETIC_DRIFT},
    table::TableFault,
};
