//! `strsaga data`: lists, fetches, describes and generates data sets.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, value_parser};
use strsaga::Objective;
use strsaga::data::catalogue::{self, Store};
use strsaga::data::{
    self, BUILT_IN, Blueprint, Columns, Dataset, Label, Request, Source, Spread, Summary,
};
use strsaga::output::Outputs;

use super::console::{self, Progress};
use super::{Failure, interrupt};

/// List, fetch, describe or generate data sets
#[derive(Args)]
pub struct Data {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// List the data sets that `data.name` accepts
    List,
    /// Download data sets into the cache, unless they are here, and print their paths
    Fetch {
        /// Names from `strsaga data list`
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
    Info(Box<Info>),
    Generate(Generate),
}

/// Describe a data set: how its columns are taken, its shape, its labels and its row norms
#[derive(Args)]
struct Info {
    /// A file, - for standard input, or a name from `strsaga data list`
    file: PathBuf,
    /// Read the file as a table of user, item and rating
    #[arg(long)]
    ratings: bool,
    #[command(flatten)]
    columns: ColumnOptions,
}

/// A table's columns, each by name or by number from 1.
#[derive(Args)]
#[command(next_help_heading = "Columns of a table, by name or by number from 1")]
pub struct ColumnOptions {
    /// The label's column [default: the last that has no other use]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// The labels that count as positive, between commas
    #[arg(long, value_name = "LABELS", value_delimiter = ',', allow_hyphen_values = true)]
    positive: Vec<String>,
    /// Columns that are not used, between commas
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Columns whose numbers are categories, between commas
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    categorical: Vec<String>,
    /// The column that says how many times each row counts
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// The column that says when each row came
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
}

impl From<ColumnOptions> for Columns {
    fn from(options: ColumnOptions) -> Self {
        let column = data::ColumnName::Name;
        let positive: Vec<Label> = options.positive.iter().map(|it| Label::parse(it)).collect();
        Self {
            label: options.label.map(column),
            positive: Some(positive).filter(|labels| !labels.is_empty()),
            ignore: options.ignore.into_iter().map(column).collect(),
            categorical: options.categorical.into_iter().map(column).collect(),
            weight: options.weight.map(column),
            time: options.time.map(column),
            id: None,
        }
    }
}

/// Write seeded, synthetic LIBSVM rows of a chosen shape
#[derive(Args)]
struct Generate {
    /// The number of rows
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    rows: u64,
    /// The largest feature id
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    features: u32,
    /// Nonzeros in each row [default: 20, or all the features if they are fewer]
    #[arg(long, value_parser = value_parser!(u32).range(1..=i64::from(Blueprint::MAX_NONZEROS)))]
    nonzeros: Option<u32>,
    /// Make every value 1, as in one-hot data
    #[arg(long)]
    binary: bool,
    /// Make the labels real values, for the squared loss
    #[arg(long)]
    regression: bool,
    /// Chooses the hidden model and the rows
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A new file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Data {
    pub fn execute(self) -> Result<(), Failure> {
        match self.action {
            Action::List => list(),
            Action::Fetch { names } => names.iter().try_for_each(|name| fetch(name)),
            Action::Info(info) => info.execute(),
            Action::Generate(generate) => generate.execute(),
        }
    }
}

fn list() -> Result<(), Failure> {
    let store = Store::from_environment();
    let line = |[name, rows, features, place, about]: [&str; 5]| {
        console::print(format_args!("{name:<16} {rows:>8} {features:>8}  {place:<8}  {about}"))
    };
    line(["name", "rows", "features", "where", "about"])?;
    for set in BUILT_IN {
        line([set.name, &set.rows.to_string(), &set.features.to_string(), "built in", set.about])?;
    }
    catalogue::entries().iter().try_for_each(|entry| {
        let features = entry.features.map_or("ratings".into(), |count| count.to_string());
        let place = if store.find(entry).is_some() { "here" } else { "online" };
        line([&entry.name, &entry.rows.to_string(), &features, place, &entry.about])
    })
}

fn fetch(name: &str) -> Result<(), Failure> {
    if BUILT_IN.iter().any(|set| set.name == name) {
        console::note(format_args!("{name} is built in, so there is nothing to fetch"));
        return Ok(());
    }
    let entry = catalogue::entry(name).map_err(Failure::input)?;
    let bar = Progress::of_bytes(name);
    let path = Store::from_environment().fetch(entry, &|done, total| bar.set_bytes(done, total));
    drop(bar);
    let path = path.map_err(Failure::input)?;
    console::note(format_args!("{name}: {}\nTerms: {}", entry.credit, entry.terms));
    console::print(path.display())
}

impl Info {
    fn execute(self) -> Result<(), Failure> {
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
        let bar = Progress::of_bytes("downloading");
        let loaded = load(&request, &|done, total| bar.set_bytes(done, total));
        drop(bar);
        let dataset = loaded.map_err(Failure::input)?;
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
                format!("{label} ({count} row{})", if count == 1 { "" } else { "s" })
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

impl Generate {
    fn execute(self) -> Result<(), Failure> {
        let Self { rows, features, binary, regression, seed, .. } = self;
        let nonzeros = self.nonzeros.unwrap_or(features.min(20));
        if nonzeros > features {
            return Err(Failure::Input(format!(
                "a row cannot have {nonzeros} nonzeros among {features} features. \
                 Lower --nonzeros or raise --features"
            )));
        }
        let blueprint = Blueprint { rows, features, nonzeros, binary, regression, seed };
        write_new(&blueprint, self.out.as_deref().unwrap_or(Path::new("-")))
    }
}

fn write_new(blueprint: &Blueprint, path: &Path) -> Result<(), Failure> {
    let output = Outputs::default().stream(path).map_err(Failure::input)?;
    if output.has_content() {
        let path = path.display();
        return Err(Failure::Input(format!("{path} exists. Remove it, or give --out a new name")));
    }
    // A file that is cut short by a signal is then never put in place.
    if output.path().is_some() {
        interrupt::defer()?;
    }
    match output.write(|out| write(blueprint, out)) {
        Err(error) if !interrupt::requested() => Err(Failure::writing(error)),
        _ => Ok(()),
    }
}

fn write(blueprint: &Blueprint, out: &mut dyn Write) -> io::Result<()> {
    let bar = Progress::of_work("generating");
    for (done, line) in blueprint.lines().enumerate() {
        if interrupt::requested() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        out.write_all(line.as_bytes())?;
        if done % 1024 == 0 {
            bar.set_share(done as f64 / blueprint.rows as f64);
        }
    }
    Ok(())
}
