//! `strsaga data generate`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use strsaga::data::Blueprint;
use strsaga::output::Outputs;

use crate::cli::progress::Progress;
use crate::cli::{Failure, interrupt};

/// Write seeded, synthetic LIBSVM rows of a chosen shape
#[derive(Args)]
pub struct Generate {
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

impl Generate {
    pub fn execute(self) -> Result<(), Failure> {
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
