//! `strsaga export`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use atomic_write_file::AtomicWriteFile;
use clap::{Args, ValueEnum};
use same_file::is_same_file;
use strsaga::live::{Liblinear, Predictor};

use super::Failure;

/// Write a trained model in another program's format
#[derive(Args)]
pub struct Export {
    /// A model from `strsaga train`
    model: PathBuf,
    /// The format to write
    #[arg(long, value_enum, default_value_t = Format::Liblinear)]
    format: Format,
    /// The file to write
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
        let out = self.out.display();
        if self.out.exists() {
            if !self.out.is_file() || is_same_file(&self.out, &self.model).unwrap_or(false) {
                return Err(Failure::Input(format!(
                    "{out} cannot be replaced. Choose another --out"
                )));
            } else if !self.overwrite {
                return Err(Failure::Input(format!("{out} exists. Replace it with --overwrite")));
            }
        }
        self.write(text).map_err(|error| Failure::Run(format!("cannot write {out}: {error}")))
    }

    fn write(&self, text: Liblinear) -> io::Result<()> {
        let mut file = BufWriter::new(AtomicWriteFile::open(&self.out)?);
        write!(file, "{text}")?;
        file.into_inner()?.commit()
    }
}
