//! The verdicts of a config's `[[check]]` tables, in print and in the exit status.

use strsaga::experiment::results::Verdict;

use super::{Failure, console};

/// So many passed checks are each given their line.
const LISTED: usize = 12;

/// Fails if any check did. Each verdict comes with the words that say where it was reached.
pub fn enforce<'a>(verdicts: impl Iterator<Item = (String, &'a Verdict)>) -> Result<(), Failure> {
    let (passed, failed): (Vec<_>, Vec<_>) = verdicts.partition(|(_, verdict)| verdict.passed);
    let total = passed.len() + failed.len();
    let lines = |verdicts: &[(String, &Verdict)]| -> String {
        verdicts.iter().map(|(at, verdict)| format!("\n  {at}{}", verdict.message)).collect()
    };
    if !passed.is_empty() {
        let list =
            if passed.len() <= LISTED { format!(":{}", lines(&passed)) } else { String::new() };
        console::note(format_args!("{} of {total} checks passed{list}", passed.len()));
    }
    if failed.is_empty() {
        return Ok(());
    }
    Err(Failure::Check(format!("{} of {total} checks failed:{}", failed.len(), lines(&failed))))
}
