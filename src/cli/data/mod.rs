//! `strsaga data`: lists, fetches, describes and generates data sets.

mod generate;
mod info;

use clap::{Args, Subcommand};
use strsaga::data::BUILT_IN;
use strsaga::data::catalogue::{self, Store};

use super::progress::downloading;
use super::{Failure, console};
use generate::Generate;
use info::Info;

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
    let path = downloading(name, |bar| Store::from_environment().fetch(entry, bar))?;
    console::note(format_args!("{name}: {}\nTerms: {}", entry.credit, entry.terms));
    console::print(path.display())
}
