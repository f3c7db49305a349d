//! What a data set is, for people and for `run.json`.

use serde::{Deserialize, Serialize};

use crate::data::Role;
use crate::data::excerpt::listed;
use crate::number::counted;
use crate::text::printable;

/// The identity and shape of a data set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// The catalogue's or the file's name. It contains "synthetic" for generated data.
    pub name: String,
    /// A digest of the rows as they were parsed, in hexadecimal.
    pub hash: String,
    /// Rows in the training file.
    pub rows: usize,
    /// Rows in a separate test file.
    pub test_rows: usize,
    /// Distinct features, without the intercept; for ratings, users plus items.
    pub features: usize,
    /// Stored values in the training file, without the intercept.
    pub nonzeros: usize,
    /// How labels became classes, such as "2 → +1, 1 → −1", unless they are used as they are.
    pub label_mapping: Option<String>,
    /// How the columns were taken, if the source was a table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<TableSummary>,
    /// For ratings, the number of users.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub users: Option<usize>,
    /// For ratings, the number of items.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub items: Option<usize>,
    /// Whether some row has a weight other than 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weighted: bool,
    /// Rows that were left out because their weight is 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weightless_rows: usize,
    /// Whether the rows are in the order of time, which shuffling would lose.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_time_order: bool,
}

/// How a table was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableSummary {
    /// Such as "CSV" or "ARFF".
    pub format: String,
    /// Whether the table named its columns.
    pub header: bool,
    /// The lines above the header that were passed over as a title.
    pub title_lines: usize,
    /// Its columns.
    pub columns: Vec<ColumnSummary>,
}

/// How one column was taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnSummary {
    /// Its name, or "column 3" if it has none.
    pub name: String,
    /// What it was taken as.
    pub role: Role,
    /// Its different values, if they are categories, users or items.
    pub categories: usize,
    /// The rows that lack its value, if it gives features.
    pub missing: usize,
    /// A sentence on what looks like a mistake in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Description {
    /// How the columns and the weights were taken, as pairs of a heading of at most ten letters
    /// and one short line. Unweighted LIBSVM data has none.
    pub fn reading(&self) -> Vec<(&'static str, String)> {
        let mut facts = self.table.as_ref().map_or(Vec::new(), TableSummary::facts);
        if self.weighted && facts.iter().all(|(heading, _)| *heading != "weight") {
            facts.push(("weight", "given with each row".into()));
        }
        if self.weightless_rows > 0 {
            facts.push((
                "left out",
                format!("{} of weight 0", counted(self.weightless_rows, "row")),
            ));
        }
        facts
    }

    /// A sentence for each column that looks like a mistake, such as an id taken as a feature.
    pub fn doubts(&self) -> Vec<String> {
        let columns = self.table.iter().flat_map(|table| &table.columns);
        columns.filter_map(|it| it.doubt.clone()).collect()
    }
}

impl TableSummary {
    fn facts(&self) -> Vec<(&'static str, String)> {
        let mut format = self.format.clone() + if self.header { "" } else { ", without a header" };
        if self.title_lines > 0 {
            format += &format!(", below {}", counted(self.title_lines, "title line"));
        }
        let headings: [(_, &[Role]); 9] = [
            ("user", &[Role::User]),
            ("item", &[Role::Item]),
            ("label", &[Role::Label, Role::TextLabel]),
            ("numeric", &[Role::Number]),
            ("categories", &[Role::Category]),
            ("weight", &[Role::Weight]),
            ("time", &[Role::Time]),
            ("ignored", &[Role::Ignored]),
            ("empty", &[Role::Empty]),
        ];
        let mut facts = vec![("format", format)];
        for (heading, roles) in headings {
            let columns = self.columns.iter().filter(|column| roles.contains(&column.role));
            facts.extend(
                list(columns.map(|column| match column.role {
                    Role::Category => {
                        format!("{} ({})", printable(&column.name), column.categories)
                    }
                    _ => printable(&column.name),
                }))
                .map(|list| (heading, list)),
            );
        }
        let lacking = self.columns.iter().filter(|it| it.missing > 0 && it.role != Role::Empty);
        let total = counted(lacking.clone().map(|column| column.missing).sum(), "value");
        let each = list(lacking.map(|it| format!("{} ({})", printable(&it.name), it.missing)));
        facts.extend(each.map(|each| ("missing", format!("{total}: {each}"))));
        facts
    }
}

fn list(items: impl Iterator<Item = String>) -> Option<String> {
    const SHOWN: usize = 50;
    match Vec::from_iter(items) {
        items if items.len() > SHOWN => {
            Some(format!("{} ({} in all)", listed(&items), items.len()))
        }
        items => Some(items.join(", ")).filter(|_| !items.is_empty()),
    }
}
