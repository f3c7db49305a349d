//! Tables and matrices that a program gives in place of a file.

use std::fmt;
use std::io::{Cursor, Write};
use std::sync::Arc;

use crate::data::text::Input;
use crate::data::{DataError, DataFault, Rows};

/// The content of a [`Source::Memory`](super::Source::Memory). Only its clones are equal to it.
#[derive(Clone)]
pub struct Given {
    name: Arc<str>,
    content: Arc<Content>,
}

enum Content {
    /// As ARFF, which states each column's name and type, so that a file's rules apply to it.
    Table {
        text: Arc<[u8]>,
        lines_above: u64,
    },
    Matrix(Matrix),
}

/// One column of a table in memory.
#[derive(Clone, Copy, Debug)]
pub struct GivenColumn<'a> {
    /// Its name.
    pub name: &'a str,
    /// One for each row. NaN is a missing one.
    pub values: &'a [f64],
    /// If it holds text, each value is a place among these.
    pub texts: Option<&'a [String]>,
}

/// Rows whose columns keep their numbers.
#[derive(Clone, Debug)]
pub struct Matrix {
    /// The rows.
    pub rows: Rows,
    /// How many columns they have, with any empty ones at the end.
    pub columns: usize,
    /// Whether every column counts as numeric when it is scaled.
    pub dense: bool,
    /// If the labels are text, each is a place among these.
    pub label_names: Vec<String>,
}

impl Given {
    /// A table, which is read as a file with these columns would be. It is as long as the first.
    pub fn table(name: &str, columns: &[GivenColumn]) -> Self {
        let quoted = |text: &str| {
            let line = text.replace(['\n', '\r', '\0'], " ");
            format!("'{}'", line.replace('\\', "\\\\").replace('\'', "\\'"))
        };
        // Rows without quotes are read faster.
        let cell = |text: &String| match text.bytes().all(|it| it.is_ascii_alphanumeric()) {
            true if !text.is_empty() && columns.len() > 1 => text.clone(),
            _ => quoted(text),
        };
        let (mut text, mut texts) = (b"@relation table\n".to_vec(), Vec::new());
        for column in columns {
            let kind = if column.texts.is_some() { "string" } else { "numeric" };
            text.extend(format!("@attribute {} {kind}\n", quoted(column.name)).bytes());
            texts.push(column.texts.map(|it| Vec::from_iter(it.iter().map(cell))));
        }
        text.extend(b"@data\n");
        for row in 0..columns.first().map_or(0, |column| column.values.len()) {
            for (column, texts) in columns.iter().zip(&texts) {
                match (column.values.get(row).filter(|value| !value.is_nan()), texts) {
                    (None, _) => text.push(b'?'),
                    (Some(&at), Some(texts)) => {
                        text.extend(texts.get(at as usize).map_or("?", |it| it).as_bytes())
                    }
                    (Some(&number), None) => write_number(number, &mut text),
                }
                text.push(b',');
            }
            text.pop();
            text.push(b'\n');
        }
        let (text, lines_above) = (text.into(), columns.len() as u64 + 2);
        Self { name: name.into(), content: Content::Table { text, lines_above }.into() }
    }

    /// A matrix with its labels. Any test rows must be a matrix too.
    pub fn matrix(name: &str, matrix: Matrix) -> Self {
        Self { name: name.into(), content: Content::Matrix(matrix).into() }
    }

    /// What titles and errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn as_matrix(&self) -> Option<&Matrix> {
        if let Content::Matrix(matrix) = &*self.content { Some(matrix) } else { None }
    }

    /// Has a table read. An error names a row, since the user has seen no lines.
    pub(super) fn read<T>(
        &self,
        read: impl FnOnce(Input) -> Result<T, DataError>,
    ) -> Result<T, DataError> {
        let Content::Table { text, lines_above } = &*self.content else {
            return Err(DataFault::NotLikeMatrix.in_file(&self.name));
        };
        read(Input::stream(&self.name, Cursor::new(text.clone()))).map_err(|mut error| {
            if let Some(row) = error.line.take().and_then(|it| it.checked_sub(lines_above + 1)) {
                error.file += &format!(", row {row} (counted from 0)");
            }
            error
        })
    }
}

/// JSON's writer gives the same shortest digits as Rust's own, several times as fast.
fn write_number(number: f64, text: &mut Vec<u8>) {
    let written = match number.abs() < 1e15 {
        true if number as i64 as f64 == number => {
            serde_json::to_writer(text, &(number as i64)).is_ok()
        }
        true => serde_json::to_writer(text, &number).is_ok(),
        false => write!(text, "{number}").is_ok(),
    };
    assert!(written, "memory takes any number");
}

impl PartialEq for Given {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.content, &other.content)
    }
}

impl fmt::Debug for Given {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}
