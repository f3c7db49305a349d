//! A table of text, for the terminal and for HTML.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use crate::text::printable;

/// The first column is aligned left and the others right. `Display` gives the terminal's form.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The headings, which may have several lines.
    pub columns: Vec<String>,
    /// Each has a cell for every column.
    pub rows: Vec<Vec<String>>,
    /// Sentences under the table.
    pub notes: Vec<String>,
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let depth = self.columns.iter().map(|heading| heading.lines().count()).max().unwrap_or(0);
        let headings = (0..depth).rev().map(|level| {
            let part = |heading: &String| printable(heading.lines().nth_back(level).unwrap_or(""));
            self.columns.iter().map(part).collect()
        });
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect());
        let lines: Vec<Vec<String>> = headings.chain(rows).collect();
        let width = |column| {
            lines.iter().filter_map(|line| line.get(column)).map(|cell: &String| cell.width()).max()
        };
        let widths: Vec<_> = (0..self.columns.len()).filter_map(width).collect();
        for line in &lines {
            let cells = line.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let padding = " ".repeat(width - cell.width());
                if column == 0 { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
            });
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))
    }
}
