//! `strsaga data`: lists, fetches, describes and generates data sets.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use clap::{Args, Subcommand, value_parser};
use strsaga::Objective;
use strsaga::data::catalogue::{self, Store};
use strsaga::data::{self, Blueprint, Request, SYNTHETIC_CENSUS, Source, Spread, Summary};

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
    /// Describe a data set: rows, features, nonzeros, labels and row norms
    Info {
        /// A file, - for standard input, or a name from `strsaga data list`
        file: PathBuf,
        /// Read the file as a table of user, item and rating
        #[arg(long)]
        ratings: bool,
    },
    Generate(Generate),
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
            Action::Info { file, ratings } => info(file, ratings),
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
    let (rows, features) = (data::CENSUS_ROWS.to_string(), data::CENSUS_FEATURES.to_string());
    line([SYNTHETIC_CENSUS, &rows, &features, "built in", "synthetic, census-like records"])?;
    catalogue::entries().iter().try_for_each(|entry| {
        let features = entry.features.map_or("ratings".into(), |count| count.to_string());
        let place = if store.find(entry).is_some() { "here" } else { "online" };
        line([&entry.name, &entry.rows.to_string(), &features, place, &entry.about])
    })
}

fn fetch(name: &str) -> Result<(), Failure> {
    if name == SYNTHETIC_CENSUS {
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

fn info(file: PathBuf, mut ratings: bool) -> Result<(), Failure> {
    let source = match file.to_str() {
        Some("-") => Source::Stdin,
        Some(name) if !file.is_file() && data::names().contains(&name) => {
            ratings |= catalogue::entry(name).is_ok_and(|entry| entry.ratings);
            Source::Named(name.into())
        }
        _ => Source::File(file),
    };
    let objective = if ratings { Objective::Factorization } else { Objective::Squared };
    let request = Request::new(source, objective);
    let bar = Progress::of_bytes("downloading");
    let loaded = data::load(&request, &|done, total| bar.set_bytes(done, total));
    drop(bar);
    let data::Dataset { rows, description } = loaded.map_err(Failure::input)?;

    let summary = Summary::of(rows.view());
    let labels = summary.label_counts.map_or(spread(summary.labels), |counts| {
        let each = counts.iter().map(|(label, count)| {
            format!("{label} ({count} row{})", if *count == 1 { "" } else { "s" })
        });
        each.collect::<Vec<_>>().join(", ")
    });
    let mut facts = vec![("rows", description.rows.to_string())];
    if ratings {
        let users = rows.view().iter().map(|row| row.columns()[0] as usize + 1).max().unwrap_or(0);
        facts.push(("users", users.to_string()));
        facts.push(("items", (description.features - users).to_string()));
        facts.push(("ratings", labels));
    } else {
        facts.push(("features", description.features.to_string()));
        facts.push(("nonzeros", description.nonzeros.to_string()));
        facts.push(("per row", spread(summary.nonzeros)));
        facts.push(("row norms", spread(summary.norms)));
        facts.push(("labels", labels));
    }
    facts.push(("hash", description.hash));
    facts.iter().try_for_each(|(name, fact)| console::print(format_args!("{name:<10} {fact}")))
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
        match &self.out {
            Some(path) => write_new_file(&blueprint, path),
            None => write(&blueprint, io::stdout().lock()).map_err(Failure::output),
        }
    }
}

fn write_new_file(blueprint: &Blueprint, path: &Path) -> Result<(), Failure> {
    let cannot = |error| format!("cannot write {}: {error}", path.display());
    if path.symlink_metadata().is_ok() {
        return Err(Failure::Input(format!(
            "{} exists. Remove it, or give --out a new name",
            path.display()
        )));
    }
    interrupt::defer()?;
    let mut file = AtomicWriteFile::open(path).map_err(cannot).map_err(Failure::Input)?;
    match write(blueprint, &mut file).and_then(|()| file.commit()) {
        Err(error) if !interrupt::requested() => Err(Failure::Run(cannot(error))),
        _ => Ok(()),
    }
}

fn write(blueprint: &Blueprint, out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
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
    out.flush()
}
