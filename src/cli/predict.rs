//! `strsaga predict`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use strsaga::live::{Prediction, Predictor};

use super::rows_input::RowsInput;
use super::{Failure, console};

/// Predict each LIBSVM row with a trained model
///
/// Prints a line for each row as soon as it arrives: the label, and then the probability of the
/// positive label. For the squared loss it prints the value alone. Each row needs a label, which
/// is ignored, so any number will do.
#[derive(Args)]
pub struct Predict {
    #[command(flatten)]
    input: RowsInput,
    /// A model from `strsaga train`
    #[arg(long, value_name = "PATH")]
    model: PathBuf,
}

impl Predict {
    pub fn execute(self) -> Result<(), Failure> {
        let model = Predictor::load(&self.model).map_err(Failure::input)?;
        if let Some(label) = model.only_label() {
            console::warn(format_args!("the model has seen only the label {label}"));
        }
        let mut reader = self.input.open().map_err(Failure::input)?;
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        while let Some(row) = reader.next_row().map_err(Failure::input)? {
            let Prediction { label, probability } = model.predict(row.entries);
            match probability {
                Some(probability) => writeln!(out, "{label} {probability:?}"),
                None => writeln!(out, "{label:?}"),
            }
            .map_err(Failure::output)?;
            if reader.is_drained() {
                out.flush().map_err(Failure::output)?;
            }
        }
        out.flush().map_err(Failure::output)
    }
}
