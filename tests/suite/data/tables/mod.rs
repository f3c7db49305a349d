//! CSV and its kin, ARFF and JSON Lines.

mod columns;
mod formats;
mod real_data;
mod stream;
mod times;

use strsaga::data::{ColumnName, Columns, Role};

use super::*;

fn read_as(text: &str, columns: Columns, objective: Objective) -> Result<Dataset, DataError> {
    let file = file(text);
    load(&Request { columns, ..Request::new(source(&file), objective) })
}

fn named(name: &str) -> Option<ColumnName> {
    Some(name.into())
}

fn roles(dataset: &Dataset) -> Vec<Role> {
    dataset.description().table.iter().flat_map(|it| &it.columns).map(|it| it.role).collect()
}

/// A header, and a line for each number below `rows`.
fn table(header: &str, rows: usize, line: impl Fn(usize) -> String) -> String {
    (0..rows).fold(format!("{header}\n"), |text, row| text + &line(row) + "\n")
}
