//! `strsaga data info`.

use std::path::PathBuf;

use clap::Args;
use strsaga::Objective;
use strsaga::data::{self, Dataset, Request, Source, Spread, Summary, catalogue};

use crate::cli::columns::ColumnOptions;
use crate::cli::progress::downloading;
use crate::cli::{Failure, console};
use crate::number::counted;

/// Describe a data set: how its columns are taken, its shape, its labels and its row norms
#[derive(Args)]
pub struct Info {
    /// A file, - for standard input, or a name from `strsaga data list`
    file: PathBuf,
    /// Read the file as a table of user, item and rating
    #[arg(long)]
    ratings: bool,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl Info {
    pub fn execute(self) -> Result<(), Failure> {
        let mut ratings = self.ratings;
        let source = match self.file.to_str() {
            Some("-") => Source::Stdin,
            Some(name) if !self.file.is_file() && data::names().contains(&name) => {
                ratings |= catalogue::entry(name).is_ok_and(|entry| entry.ratings);
                Source::Named(name.into())
            }
            _ => Source::File(self.file),
        };
        let objective = if ratings { Objective::Factorization } else { Objective::Logistic };
        let request = Request { columns: self.columns.into(), ..Request::new(source, objective) };
        let load = if request.columns.positive.is_some() { data::load } else { data::survey };
        let dataset = downloading("Downloading", |bar| load(&request, bar))?;
        for (name, fact) in facts(&dataset) {
            console::print(format_args!("{name:<10} {fact}"))?;
        }
        dataset.description().doubts().iter().for_each(console::warn);
        Ok(())
    }
}

fn facts(dataset: &Dataset) -> Vec<(&'static str, String)> {
    let (description, summary) = (dataset.description(), Summary::of(dataset.rows().view()));
    let names =
        if dataset.objective() == Objective::Logistic { &[] } else { dataset.label_names() };
    let labels = match summary.label_counts {
        Some(counts) => {
            let each = counts.iter().map(|&(label, count)| {
                let label =
                    names.get(label as usize).map_or(label.to_string(), |it| format!("{it:?}"));
                format!("{label} ({})", counted(count, "row"))
            });
            each.collect::<Vec<_>>().join(", ")
        }
        None if names.is_empty() => spread(summary.labels),
        None => format!("{} different words", names.len()),
    };
    let mut facts = description.reading();
    facts.push(("rows", description.rows.to_string()));
    if let Some((users, items)) = description.users.zip(description.items) {
        facts.push(("users", users.to_string()));
        facts.push(("items", items.to_string()));
        facts.push(("ratings", labels));
    } else {
        facts.push(("features", description.features.to_string()));
        facts.push(("nonzeros", description.nonzeros.to_string()));
        facts.push(("per row", spread(summary.nonzeros)));
        facts.push(("row norms", spread(summary.norms)));
        facts.push(("labels", labels));
        facts.extend(description.label_mapping.clone().map(|mapping| ("classes", mapping)));
    }
    facts.extend(dataset.time_span().map(|span| ("times", span)));
    facts.push(("hash", description.hash.clone()));
    facts
}

fn spread(spread: Spread) -> String {
    let [least, mean, greatest] = [spread.least, spread.mean, spread.greatest].map(|number| {
        if number == 0.0 || (1e-2..1e9).contains(&number.abs()) {
            ((number * 1e4).round() / 1e4).to_string()
        } else {
            format!("{number:.3e}")
        }
    });
    format!("{least} to {greatest}, mean {mean}")
}
