//! What can be wrong with data, and what to do about it.

use std::collections::TryReserveError;
use std::io;
use std::path::PathBuf;

use super::excerpt::Excerpt;
use super::id_map::NoRoom;
use super::limits::{MAX_LINE_BYTES, MAX_TEXT_BYTES};
use super::{InvalidRow, MAX_MAGNITUDE, MAX_WEIGHT, Rows, TableFault};

/// A [`DataFault`] and its place.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {fault}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct DataError {
    /// The file's path, the data set's name, or "standard input".
    pub file: String,
    /// The line at fault, counted from 1, if it is one line's fault.
    pub line: Option<u64>,
    /// What is wrong.
    pub fault: Box<DataFault>,
}

/// What is wrong with data. Each message ends with the remedy.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum DataFault {
    #[error("cannot open it: {0}. Check the path")]
    Open(io::Error),
    #[error("this is a folder. Name the data file inside it")]
    Folder,
    #[error("cannot read it to the end: {0}. If it is cut short or damaged, get a new copy")]
    Read(io::Error),
    #[error(
        "cannot tell which file in this archive is the data: it has {0}. Unpack it and name one"
    )]
    ZipMembers(String),
    #[error("this is a spreadsheet's workbook. Save its sheet as CSV")]
    Workbook,
    #[error("this zip archive has a password. Unpack it, and name the file inside")]
    ZipPassword,
    #[error(
        "this zip archive is compressed with {0}, and only Deflate is read. Unpack it, and name \
         the file inside"
    )]
    ZipMethod(&'static str),
    #[error(
        "this is not text, nor text in gz, bz2, xz, zstd or zip. Unpack it, or export it as UTF-8 text"
    )]
    NotText,
    #[error("it has no rows. Check that it is the right file")]
    Empty,
    #[error("it can be read only once. Put the training or the test rows in a file")]
    StdinTwice,
    #[error(
        "its ids start at 0, and those of {0} seem to start at 1, so their features would not \
         match. Write both files with the same numbering"
    )]
    ShiftedIds(String),

    #[error(
        "{0} looks like a row of a table (CSV), and the rows before it or the training rows were \
         LIBSVM. Write it as `label id:value id:value …`; a table of user, item and rating needs \
         the factorization loss"
    )]
    TableRow(Excerpt),
    #[error(
        "{0} is a list of labels, and multilabel data is not supported. Keep one label a row, \
         and write decimals with a point"
    )]
    Multilabel(Excerpt),
    #[error(
        "the row starts with {0} and so seems to have no label. If that is a feature, put the \
         label before it; if it is label:weight, give the label a sign, as in +1:0.5"
    )]
    NoLabel(Excerpt),
    #[error("the label {0} is not a finite number. Correct it, and start comments with #")]
    Label(Excerpt),
    #[error(
        "the label {0} is a word, and LIBSVM's labels are numbers. Replace each class's name by a \
         number, such as 1 and 0, or use a table, whose labels may be text"
    )]
    TextLabel(Excerpt),
    #[error(
        "{0} looks like a line of counts, such as of rows, features and labels, and not like a \
         row. Delete it, or start it with #"
    )]
    Counts(Excerpt),
    #[error("the weight in {0} is not a number from 0 to {MAX_WEIGHT:e}. Correct it")]
    Weight(Excerpt),
    #[error(
        "{0} is not of the form id:value. Correct it; if the file is cut short, get a new copy"
    )]
    Pair(Excerpt),
    #[error("the id in {0} is not a whole number from 0 to 2^64 − 1. Number the features")]
    Id(Excerpt),
    #[error(
        "the value in {0} is not a finite number. Write it like 0.25 or 2.5e-1, and leave out \
         missing values"
    )]
    Value(Excerpt),
    #[error(
        "{0} is beyond ±{MAX_MAGNITUDE:e}, where sums of squares overflow. Divide that column by a \
         constant; if the number stands for a missing value, leave it out"
    )]
    TooLarge(Excerpt),
    #[error("feature {0} appears twice in the row. Keep one value, or add the two up")]
    RepeatedId(u64),

    #[error(transparent)]
    Table(#[from] TableFault),
    #[error("it is LIBSVM, and the training rows were a table. Give it the same columns as those")]
    NotLikeTraining,
    #[error(
        "the training and the test rows differ in form. Give both as tables, or both as matrices with the same columns and kind of labels"
    )]
    NotLikeMatrix,
    #[error(
        "its labels are text, and the squared loss predicts numbers. Correct them, or the loss"
    )]
    TextTargets,
    #[error("every row has the weight 0, so none counts. Correct the weights")]
    Weightless,

    #[error("in the row at index {index}, {cause}. Correct it")]
    Row { index: usize, cause: InvalidRow },
    #[error("it has {rows} rows, and {other} labels or weights. Give one for each row")]
    Lengths { rows: usize, other: usize },
    #[error(
        "the row at index {0} is not a rating. Give it two entries of 1: its user's, and then its \
         item's, whose column comes after every user's"
    )]
    NotARating(usize),

    #[error(
        "every row has the label {0}, and the logistic loss needs two classes. Add rows of another \
         class, or set model.loss = \"squared\""
    )]
    OneClass(String),
    #[error(
        "it has {count} classes ({labels}), and the logistic loss needs two. Choose those that \
         count as +1, as in data.positive = [{example}], or set model.loss = \"squared\""
    )]
    ManyClasses { count: usize, labels: String, example: String },
    #[error(
        "its labels ({0}) are real values, not classes. Set model.loss = \"squared\", or list \
         those that count as +1 in data.positive"
    )]
    RealLabels(String),
    #[error("no row has the label {label} that data.positive lists. Choose among {labels}")]
    AbsentPositive { label: String, labels: String },
    #[error("data.positive must list some of the labels ({0}), but not all. Change the list")]
    OneSided(String),
    #[error(
        "the label {label} is not one of the training file's ({labels}). Label both files alike"
    )]
    TestLabel { label: String, labels: String },

    #[error(
        "the line is longer than the limit of {} MiB. Check that the file has one row a line",
        MAX_LINE_BYTES >> 20
    )]
    LineTooLong,
    #[error("it has more than the limit of {} GiB of text. Use a part of it", MAX_TEXT_BYTES >> 30)]
    TooMuchText,
    #[error(
        "its rows and nonzeros are more than the limit of {}. Use a part of it",
        Rows::MAX_NONZEROS
    )]
    TooManyNonzeros,
    #[error(
        "it does not fit in the memory available, at 12 bytes a nonzero. Use a part of it, or \
         allow more memory"
    )]
    OutOfMemory,

    #[error("no data set has this name. Choose among {0}")]
    UnknownName(String),
    #[error("this data set holds ratings. Set model.loss = \"factorization\"")]
    HoldsRatings,
    #[error("this data set holds no ratings. Set model.loss = \"logistic\"")]
    HoldsNoRatings,
    #[error(
        "it has {found} rows where {name} has {expected}. Delete it to download it again, or use \
         it as it is through data.path"
    )]
    RowCount { name: String, found: usize, expected: usize },
    #[error(
        "cannot download {url}: {cause}. Get that file another way and save it as {}, or put it \
         in a folder that STRSAGA_DATA names, as {names}",
        target.display()
    )]
    Download { url: String, cause: String, target: PathBuf, names: String },
}

impl DataFault {
    pub(super) fn in_file(self, file: &str) -> DataError {
        DataError { file: file.to_owned(), line: None, fault: Box::new(self) }
    }

    pub(super) fn at_line(self, file: &str, line: u64) -> DataError {
        let of_the_line = !matches!(
            self,
            Self::Read(_)
                | Self::NotText
                | Self::TooMuchText
                | Self::TooManyNonzeros
                | Self::OutOfMemory
        );
        DataError { line: of_the_line.then_some(line), ..self.in_file(file) }
    }
}

/// A fault and its line, where the file is not known.
pub(super) struct Located {
    line: Option<u64>,
    fault: Box<DataFault>,
}

impl Located {
    pub fn at(line: u64, fault: impl Into<DataFault>) -> Self {
        Self { line: Some(line), fault: Box::new(fault.into()) }
    }

    pub fn in_file(self, file: &str) -> DataError {
        match self.line {
            Some(line) => self.fault.at_line(file, line),
            None => self.fault.in_file(file),
        }
    }

    /// An error that names its line, but not as one that a stream can skip.
    pub fn into_final(self, file: &str) -> DataError {
        let error = self.in_file(file);
        let file = error.line.map_or(error.file, |line| format!("{file}, line {line}"));
        DataError { file, line: None, ..error }
    }
}

impl<Fault: Into<DataFault>> From<Fault> for Located {
    fn from(fault: Fault) -> Self {
        Self { line: None, fault: Box::new(fault.into()) }
    }
}

impl From<TryReserveError> for DataFault {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl From<NoRoom> for DataFault {
    fn from(_: NoRoom) -> Self {
        Self::OutOfMemory
    }
}
