//! `strsaga export`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use strsaga::live::Predictor;
use strsaga::output::Outputs;

use super::Failure;

/// Write a trained model in another program's format
#[derive(Args)]
pub struct Export {
    /// A model from `strsaga train`
    model: PathBuf,
    /// The format to write
    #[arg(long, value_enum, default_value_t = Format::Liblinear)]
    format: Format,
    /// The file to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write id k as feature k + 1, for a model whose ids start at 0
    #[arg(long)]
    shift_ids: bool,
    /// Replace FILE if it exists
    #[arg(long)]
    overwrite: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A model file for liblinear's `predict` and `load_model`
    Liblinear,
}

impl Export {
    pub fn execute(self) -> Result<(), Failure> {
        let model = Predictor::load(&self.model).map_err(Failure::input)?;
        let text = match self.format {
            Format::Liblinear => model.liblinear(self.shift_ids).map_err(Failure::input)?,
        };
        let out = Outputs::beside([&self.model]).stream(&self.out).map_err(Failure::input)?;
        if out.has_content() && !self.overwrite {
            let out = self.out.display();
            return Err(Failure::Input(format!("{out} exists. Replace it with --overwrite")));
        }
        out.write(|out| write!(out, "{text}")).map_err(Failure::writing)
    }
}
