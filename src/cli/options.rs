//! The options that `run`, `sweep` and `theory` share.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use strsaga::experiment::config::Document;
use strsaga::experiment::store::Stored;

use super::Failure;
use super::threads::Threads;

#[derive(Args)]
pub struct Options {
    /// The experiment's TOML file; `strsaga init` writes one
    #[arg(value_hint = ValueHint::FilePath)]
    pub config: PathBuf,
    /// Override a key of the config, as in --set budget.ratio=5; can be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// The results folder [default: results/CONFIG, without .toml]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
    /// Write the tables only; `strsaga plot` can draw the figures later
    #[arg(long)]
    pub no_plots: bool,
    /// Show what would be run and what it would take, and write no results
    #[arg(long)]
    pub dry_run: bool,
    /// Print JSON in place of the table
    #[arg(long)]
    pub json: bool,
}

impl Options {
    /// The config with its overrides.
    pub fn document(&self) -> Result<Document, Failure> {
        let mut document = Document::read(&self.config).map_err(Failure::input)?;
        self.set
            .iter()
            .try_for_each(|set| document.set_through("--set", set))
            .map_err(Failure::input)?;
        Ok(document)
    }

    pub fn out(&self) -> PathBuf {
        self.out_ending_in("")
    }

    /// `--out`, or else a folder that is named after the config and has this ending.
    pub fn out_ending_in(&self, ending: &str) -> PathBuf {
        let stem = self.config.file_stem().filter(|&stem| stem != "-");
        let mut name = stem.unwrap_or("stdin".as_ref()).to_owned();
        name.push(ending);
        self.out.clone().unwrap_or(Path::new("results").join(name))
    }

    /// Makes sure that results can be saved, and that they would replace no input.
    pub fn check_folder<T: Stored>(&self, out: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
        let inputs = [inputs, std::slice::from_ref(&self.config)].concat();
        if self.dry_run { Ok(()) } else { T::check_folder(out, &inputs).map_err(Failure::run) }
    }
}
