//! What can be wrong with a table, and what to do about it.

use crate::data::limits::{MAX_COLUMNS, MAX_KEYS, MAX_QUOTED_BYTES};
use crate::data::{ColumnName, Excerpt, MAX_WEIGHT};

/// What is wrong with a table. Each message ends with the remedy.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum TableFault {
    #[error(
        "{0} is neither a row of a table nor LIBSVM. Separate the fields by commas, tabs, \
         semicolons, spaces, | or ::, and start comments with #"
    )]
    NoFields(Excerpt),
    #[error(
        "the table has {expected} fields and {text} has {found}. Complete the row, and quote any \
         value that contains the separator"
    )]
    Fields { text: Excerpt, found: usize, expected: usize },
    #[error(
        "a quote in {0} is not closed at the end of a field within {limit} MiB. Close it, and \
         write a quote inside quotes twice",
        limit = MAX_QUOTED_BYTES >> 20
    )]
    Quote(Excerpt),
    #[error("the row has more than the limit of {MAX_COLUMNS} fields. Write it as LIBSVM")]
    TooManyColumns,
    #[error(
        "the key {0} is beyond the limit of {MAX_KEYS} different keys. Ignore the object that \
         holds such keys, or write the rows as LIBSVM"
    )]
    TooManyKeys(Excerpt),
    #[error(
        "{text} is not one JSON object ({cause}). Write one whole object on each line, with null \
         for NaN"
    )]
    Json { text: Excerpt, cause: String },
    #[error("this is one JSON array. Write one object on each line, as `jq -c '.[]'` does")]
    JsonArray,
    #[error("{text} is not valid ARFF: {cause}")]
    Arff { text: Excerpt, cause: &'static str },

    #[error(
        "a column is called \"label\", but the label of a CSV or other table is its last column \
         by default, here {0}. Choose the label"
    )]
    LabelNotLast(Excerpt),
    #[error("it is LIBSVM, which has no column {0}. Choose columns only for a table")]
    NoColumns(ColumnName),
    #[error("it has no column {name}. Choose among {names}, or by number from 1")]
    UnknownColumn { name: ColumnName, names: String },
    #[error("it lacks the column {name}, which the training rows had. It has {names}. Add it")]
    AbsentColumn { name: Excerpt, names: String },
    #[error(
        "it has {found} columns, which cannot be matched by name to the {expected} of the \
         training rows. Give it the same columns in the same order, with or without the label"
    )]
    OtherWidth { found: usize, expected: usize },
    #[error("two columns are called {0}. Rename one")]
    RepeatedName(Excerpt),
    #[error("the column {0} is chosen for two uses. Keep one")]
    TwoUses(Excerpt),
    #[error(
        "it needs a column for the label and at least one for a feature. Leave more columns in"
    )]
    TooFewColumns,

    #[error(
        "{value} in the numeric column {column} is not a number. Write it like 0.25, with no unit, \
         or leave it empty if it is missing; delete the line if it holds units or more names; \
         or list the column as categorical"
    )]
    NotANumber { value: Excerpt, column: Excerpt },
    #[error(
        "the comma in {value}, in column {column}, could mark decimals or thousands. Write \
         decimals with a point, and no thousands"
    )]
    AmbiguousNumber { value: Excerpt, column: Excerpt },
    #[error(
        "the point in {0} could mark decimals or, between semicolons, thousands. Write no \
         thousands; or, if they are decimals, separate the fields by commas"
    )]
    AmbiguousPoint(Excerpt),
    #[error(
        "the column {column} began with the word {word} and so was taken as categories, but it \
         holds numbers. Correct that word, or list the column as categorical"
    )]
    NumbersAfterWord { word: Excerpt, column: Excerpt },
    #[error(
        "the column {0} is different in every row, like an id, so nothing can be learnt from its \
         values. List it under ignore, choose it as the time, or list it as categorical to keep it"
    )]
    AllDifferent(Excerpt),
    #[error(
        "the row that starts with {0} looks like a spreadsheet's totals. Delete it, or list its \
         first column as categorical to keep it"
    )]
    Totals(Excerpt),
    #[error(
        "the label {value} in column {column} is missing. Fill it in, remove the row, or choose \
         another column as the label"
    )]
    MissingLabel { value: Excerpt, column: Excerpt },
    #[error(
        "the label {value} in column {column} is not a number. Correct it, delete the line if it \
         holds units or more names, or choose another column as the label"
    )]
    TextLabel { value: Excerpt, column: Excerpt },
    #[error(
        "its labels are too many different words to be classes. Choose another column as the label"
    )]
    TooManyLabels,
    #[error("the weight {0} is not a number from 0 to {MAX_WEIGHT:e}. Correct it")]
    Weight(Excerpt),
    #[error(
        "the time {0} is not a number or a date like the others. Write it like 2024-01-31 or \
         2024-01-31T10:30:00+01:00, or in seconds since 1970"
    )]
    Time(Excerpt),
    #[error(
        "{0} could have the day or the month first, and no other row tells which. Write dates \
         like 2024-01-31"
    )]
    AmbiguousDate(Excerpt),
    #[error("{0} could have the day or the year first. Write dates like 2024-01-31")]
    AmbiguousYear(Excerpt),
    #[error(
        "some dates have the day first and others the month, as {0} shows. Write them like \
         2024-01-31"
    )]
    MixedDates(Excerpt),

    #[error(
        "{0} is not a row of user, item and rating. Separate the three by commas, tabs, \
         semicolons, spaces, | or ::, and start comments with #"
    )]
    NotRatings(Excerpt),
    #[error("{0} looks like LIBSVM, not ratings. Use model.loss = \"logistic\" or \"squared\"")]
    LibsvmAsRatings(Excerpt),
    #[error("cannot tell the columns {0} apart. Name three of them user, item and rating")]
    RatingsHeader(String),
    #[error("the row lacks its user or its item. Fill it in, or remove the row")]
    MissingId,
    #[error("the rating {0} is not a finite number. Write it like 3.5, or remove the row")]
    Rating(Excerpt),
    #[error("{0} could be a comment or a rating. Put a space after the #, or quote the user's id")]
    CommentOrRating(Excerpt),
}
