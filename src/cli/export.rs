//! `strsaga export`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use indicatif::{HumanBytes, HumanCount};
use strsaga::live::Predictor;
use strsaga::output::Outputs;

use super::{Failure, advice, console};

/// An export with more lines of zeros than this, and than it has weights, is announced.
const MUCH_PADDING: u64 = 5_000_000;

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
    /// The weights by name, which `strsaga predict` reads too
    Json,
}

impl Export {
    pub fn execute(self) -> Result<(), Failure> {
        let out = Outputs::beside([&self.model]).stream(&self.out).map_err(Failure::input)?;
        let model = Predictor::load(&self.model).map_err(Failure::input)?;
        if out.has_content() && !self.overwrite {
            let out = self.out.display();
            return Err(Failure::Input(format!("{out} exists. Replace it with --overwrite")));
        }
        let written = match self.format {
            Format::Json if self.shift_ids => {
                return Err(Failure::input("--shift-ids is only for --format liblinear"));
            }
            Format::Json => out.write(|out| model.write_json(out)),
            Format::Liblinear => {
                let text = model.liblinear(self.shift_ids).map_err(advice::of_learner)?;
                let (padding, weights) = (text.padding(), model.weights().len() as u64);
                if padding > MUCH_PADDING.max(weights) {
                    console::warn(format_args!(
                        "liblinear's format has a line for every id up to the largest, so these {} \
                         weights will take {}. --format json lists them alone",
                        HumanCount(weights),
                        HumanBytes(2 * padding + 20 * weights)
                    ));
                }
                out.write(|out| write!(out, "{text}"))
            }
        };
        written.map_err(Failure::writing)
    }
}
