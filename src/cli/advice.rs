//! The library's errors and reports, with the options that answer them.

use strsaga::algorithm::MethodError;
use strsaga::live::stream::{Report, StreamError};
use strsaga::live::{BadRow, LiveError};

use super::{Failure, console};

/// Prints a note or a warning.
pub fn print(report: Report) {
    match report {
        Report::Note(note) => console::note(note),
        Report::Warning(warning) => console::warn(warning),
        Report::Progress(_) | Report::Finished(_) => {}
    }
}

pub fn of_stream(error: StreamError) -> Failure {
    const SKIP: &str = ". To pass over such lines, add --skip-bad-lines";
    let advice = match error {
        StreamError::Live(error) => return of_learner(error),
        StreamError::Write(_) | StreamError::System { .. } => return Failure::run(error),
        StreamError::BadRow { problem: BadRow::ThirdLabel { .. }, .. } => {
            " (--positive, --loss squared). To pass over such lines, add --skip-bad-lines"
        }
        StreamError::WrongClasses { .. } => " (--positive, --loss squared)",
        StreamError::BadRow { .. } => SKIP,
        StreamError::Data(ref error) if error.line.is_some() => SKIP,
        StreamError::NotReplayed { .. } => ". If its rows are all new, leave out --skip-seen",
        StreamError::ModelExists(_) => {
            ". Go on from it with --resume, or replace it with --overwrite"
        }
        _ => "",
    };
    Failure::Input(format!("{error}{advice}"))
}

pub fn of_learner(error: LiveError) -> Failure {
    let advice = match error {
        LiveError::Full => return Failure::Run(format!("{error} (--window, --max-ids)")),
        LiveError::Diverged | LiveError::Save(_) => return Failure::run(error),
        LiveError::Method(MethodError::NoStepSize(_)) => {
            ". Give --step-size (`strsaga run` tunes one on a sample), or leave out --algorithm"
        }
        LiveError::UnfitLabel(_) => ". Train with --positive",
        LiveError::ZeroId => {
            ". Export with --shift-ids, and add 1 to every id in the rows that liblinear gets"
        }
        _ => "",
    };
    Failure::Input(format!("{error}{advice}"))
}
