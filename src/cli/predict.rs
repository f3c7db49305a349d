//! `strsaga predict`.

use std::path::{Path, PathBuf};

use clap::Args;
use strsaga::data::Columns;
use strsaga::live::stream::{Scores, Serving, StreamError};

use super::console::{self, score};
use super::rows_input::RowsInput;
use super::{Failure, advice};

/// Predict each row with a trained model
///
/// Prints a line for each row as soon as it arrives: the label, and then the probability of the
/// positive label. For the squared loss it prints the value alone. A row needs no label; a name in
/// the place of a LIBSVM label is put first on its line.
#[derive(Args)]
pub struct Predict {
    #[command(flatten)]
    input: RowsInput,
    /// A model from `strsaga train`, or its export as JSON
    #[arg(long, value_name = "PATH")]
    model: PathBuf,
    /// Read the model again whenever it has been saved anew
    #[arg(long)]
    follow: bool,
    /// Print the loss, the error and the AUC on labelled rows, in place of the predictions
    #[arg(long, conflicts_with_all = ["follow", "id"])]
    score: bool,
    /// Print the scores as JSON
    #[arg(long, requires = "score")]
    json: bool,
}

impl Predict {
    pub fn execute(self) -> Result<(), Failure> {
        let mut serving = Serving::new(self.input.inputs(Columns::default()), &self.model);
        (serving.skips_bad_lines, serving.follows) = (self.input.skip_bad_lines, self.follow);
        if !self.score {
            return serving.answer(Path::new("-"), &mut advice::print).map_err(
                |error| match error {
                    StreamError::Write(error) => Failure::writing(error),
                    error => advice::of_stream(error),
                },
            );
        }
        let Scores { tally, auc, .. } =
            serving.score(&mut advice::print).map_err(advice::of_stream)?;
        let (rows, loss, error) = (tally.rows(), tally.loss(), tally.error());
        if self.json {
            let scores =
                serde_json::json!({ "rows": rows, "loss": loss, "error": error, "auc": auc });
            return console::print_json(&scores);
        }
        let [loss, error, auc] = [loss, error, auc].map(score);
        console::print(format_args!("rows   {rows}\nloss   {loss}\nerror  {error}\nauc    {auc}"))
    }
}
