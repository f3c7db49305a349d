//! A table for a paper: data sets by algorithms, in LaTeX, Markdown or CSV.

mod entry;
mod latex;
mod markdown;
mod sheet;
mod spreadsheet;

use indexmap::IndexSet;

use super::ReportError::{self, Unsuitable};
use super::selection::Selection;
use crate::results::{Measure, Scoreboard};
use entry::Row;
use sheet::Sheet;

/// Each algorithm's score in each run, with its interval, and which are the best.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// Of the columns that tell the rows apart.
    headings: Vec<String>,
    /// Labels and names.
    algorithms: Vec<(String, String)>,
    /// The label and the name of what the ratios are to.
    versus: Option<(String, String)>,
    rows: Vec<Row>,
    transposed: bool,
}

impl Selection {
    /// A row for each run and measure; without `measures`, for each run's lead measure. With
    /// `versus`, every other algorithm has its paired ratio to the one of that label.
    pub fn ranking(
        &self,
        measures: &[Measure],
        versus: Option<&str>,
    ) -> Result<Ranking, ReportError> {
        versus.map_or(Ok(()), |label| self.require(label))?;
        let named = |label: &str| (label.to_owned(), self.roster.name(label));
        let algorithms: Vec<_> = self.roster.shown().map(|it| named(&it.label)).collect();
        let labels: Vec<&str> = algorithms.iter().map(|it| it.0.as_str()).collect();
        let (facets, boards) = (self.facets(), self.each(|_, results| Ok(results.scoreboard()))?);
        let rows_of = |(subject, board): (usize, &Scoreboard)| {
            let lead = [Measure::lead(&board.setting)];
            let place: Vec<_> = facets.0.iter().map(|it| it.1[subject].clone()).collect();
            let row = |&measure: &Measure| Row::new(place.clone(), board, measure, &labels, versus);
            Vec::from_iter(if measures.is_empty() { &lead } else { measures }.iter().map(row))
        };
        let rows: Vec<Row> = boards.iter().enumerate().flat_map(rows_of).collect();
        if rows.iter().all(|row| row.entries.iter().all(Option::is_none)) {
            return Err(Unsuitable(format!("these results have no {}", rows[0].measure.name())));
        }
        let headings = facets.0.into_iter().map(|it| it.0).collect();
        Ok(Ranking { headings, algorithms, versus: versus.map(named), rows, transposed: false })
    }
}

impl Ranking {
    /// With a row for each algorithm and a column for each run, in LaTeX and Markdown.
    pub fn transposed(self) -> Self {
        Self { transposed: true, ..self }
    }

    /// A `tabular` that needs the package booktabs. Comments above it say what the numbers are.
    pub fn latex(&self) -> String {
        latex::table(&self.sheet())
    }

    /// A table as GitHub reads it, with a paragraph that says what the numbers are.
    pub fn markdown(&self) -> String {
        markdown::table(&self.sheet())
    }

    /// A line for each run, measure and algorithm, with numbers that are not rounded.
    pub fn csv(&self) -> String {
        let labels = self.versus.as_ref().map(|it| it.0.as_str());
        spreadsheet::table(&self.headings, &self.algorithms, labels, &self.rows)
    }

    fn sheet(&self) -> Sheet {
        let titles: IndexSet<_> = self.rows.iter().map(|row| row.title.as_str()).collect();
        let mixed = titles.len() > 1;
        let stub = |row: &Row| {
            [&row.place[..], &Vec::from_iter(mixed.then(|| row.title.clone()))].concat()
        };
        let sheet = Sheet {
            headings: self
                .headings
                .iter()
                .cloned()
                .chain(mixed.then(|| "measure".into()))
                .collect(),
            columns: self.algorithms.iter().map(|it| it.1.clone()).collect(),
            rows: self.rows.iter().map(|row| (stub(row), sheet::cells(row))).collect(),
            notes: self.notes(&Vec::from_iter(titles).join(" or ")),
        };
        if self.transposed { sheet.transposed() } else { sheet }
    }

    fn notes(&self, measure: &str) -> Vec<String> {
        let counts: IndexSet<usize> = self.rows.iter().map(|row| row.repeats).collect();
        let mut notes = vec![match Vec::from_iter(counts)[..] {
            [1] => format!(
                "The {measure} of one repeat, which gives no interval and resolves nothing."
            ),
            [count] => format!(
                "The geometric mean of {measure} over {count} repeats, with its 95% interval."
            ),
            _ => {
                format!("The geometric mean of {measure} over the repeats, with its 95% interval.")
            }
        }];
        let any = |is: fn(&Row) -> bool| self.rows.iter().any(is);
        if any(|row| row.entries.iter().flatten().any(|it| it.is_arithmetic)) {
            notes.push("Where a score is 0, the mean is the arithmetic one.".into());
        }
        if let Some((_, name)) = &self.versus {
            notes.push(format!(
                "× marks the ratio to {name} over paired repeats, with its 95% interval."
            ));
        }
        if any(|row| row.measure.higher_is_better().is_some()) {
            notes.push(
                "Bold: the best, and those that a paired 95% interval does not resolve from it."
                    .into(),
            );
        }
        if any(|row| row.measure.is_suboptimality() && !row.certified) {
            notes.push("Some suboptimality is measured against an uncertified reference.".into());
        }
        notes
    }
}
