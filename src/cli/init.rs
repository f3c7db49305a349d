//! `strsaga init`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Failure, console};

/// Write a starter config, which runs as it is on built-in synthetic data
#[derive(Args)]
pub struct Init {
    /// The file to create; an existing one is never overwritten
    #[arg(default_value = "experiment.toml")]
    path: PathBuf,
    /// The example to start from
    #[arg(long, value_enum, default_value_t = Template::Skewed)]
    template: Template,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    Skewed,
    Poisson,
    Bounded,
    Sweep,
}

impl Init {
    pub fn execute(self) -> Result<(), Failure> {
        let (text, command) = match self.template {
            Template::Skewed => (include_str!("../../configs/skewed.toml"), "run"),
            Template::Poisson => (include_str!("../../configs/poisson.toml"), "run"),
            Template::Bounded => (include_str!("../../configs/bounded.toml"), "run"),
            Template::Sweep => (include_str!("../../configs/sweep.toml"), "sweep"),
        };
        let path = self.path.to_string_lossy();
        let written = File::create_new(&self.path).and_then(|mut file| {
            // A cut config might still be valid.
            file.write_all(text.as_bytes()).inspect_err(|_| drop(std::fs::remove_file(&self.path)))
        });
        written.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Failure::Input(format!("{path} already exists; name a new file: strsaga init FILE"))
            }
            _ => Failure::Run(format!("cannot write {path}: {error}")),
        })?;
        let quoted = shlex::try_quote(&path).map_err(Failure::input)?;
        console::print(format_args!("Wrote {path}. Next: strsaga {command} {quoted}"))
    }
}
