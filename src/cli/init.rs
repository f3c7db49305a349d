//! `strsaga init`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use strsaga::output::Outputs;

use super::{Failure, console};

/// Write a starter config, which runs as it is on built-in synthetic data
#[derive(Args)]
pub struct Init {
    /// The file to create, or - for standard output; an existing one is never overwritten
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
        let out = Outputs::default().stream(&self.path).map_err(Failure::input)?;
        if out.has_content() {
            let advice = "name a new file: strsaga init FILE";
            return Err(Failure::Input(format!("{path} already exists; {advice}")));
        }
        out.write(|out| out.write_all(text.as_bytes())).map_err(Failure::writing)?;
        if out.path().is_none() {
            return Ok(());
        }
        let quoted = shlex::try_quote(&path).map_err(Failure::input)?;
        console::print(format_args!("Wrote {path}. Next: strsaga {command} {quoted}"))
    }
}
