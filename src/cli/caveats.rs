//! What a reader must know before trusting a run's numbers.

use strsaga::experiment::check::Verdict;
use strsaga::experiment::results::{Reference, Scorecard, Setting};

use super::{Failure, console};

/// One warning for each thing that went wrong in a run, with its remedy.
pub fn warnings(setting: &Setting, reference: &Reference, scorecards: &[Scorecard]) -> Vec<String> {
    let divergence = |card: &Scorecard| {
        let (label, step_size) = (&card.algorithm.label, card.algorithm.step_size);
        let quoted = if label.contains('.') { format!("{label:?}") } else { label.clone() };
        let remedy = match card.algorithm.tuned {
            true => "try data.scale, or set a smaller",
            false => "use \"auto\" or a smaller value for",
        };
        format!(
            "{label} diverged in {} of {} repeats at step size {step_size:?}; \
             {remedy} algorithms.{quoted}.step_size",
            card.diverged, setting.repeats
        )
    };
    let mut warnings: Vec<_> =
        scorecards.iter().filter(|card| card.diverged > 0).map(divergence).collect();
    warnings.extend(uncertified(reference));
    if scorecards.iter().all(|card| card.late_suboptimality.is_none()) {
        warnings.push("no point arrived in any repeat; raise arrivals.ticks or rate".into());
    }
    warnings
}

/// The warning about optima that lack their certificate, if any do.
pub fn uncertified(reference: &Reference) -> Option<String> {
    let tolerance = reference.tolerance;
    match reference.largest_gap {
        _ if reference.certified => None,
        Some(gap) => Some(format!(
            "the optimum is not certified to {tolerance:e}, so suboptimality may be understated \
             by up to {gap:.1e}; set data.scale = \"max-abs\", or raise model.l2 or \
             optimum.tolerance"
        )),
        None => Some(
            "the optimum is not certified: suboptimality is measured against the best value that \
             the solver found, which for factorization is a local minimum"
                .into(),
        ),
    }
}

/// Fails if any check did. Each verdict comes with the words that say where it was reached.
pub fn enforce<'a>(verdicts: impl Iterator<Item = (String, &'a Verdict)>) -> Result<(), Failure> {
    let (passed, failed): (Vec<_>, Vec<_>) = verdicts.partition(|(_, verdict)| verdict.passed);
    let total = passed.len() + failed.len();
    if failed.is_empty() {
        if total > 0 {
            console::note(format_args!("{total} of {total} checks passed"));
        }
        return Ok(());
    }
    let lines: String = failed.iter().map(|(at, verdict)| format!("\n  {at}{verdict}")).collect();
    Err(Failure::Check(format!("{} of {total} checks failed:{lines}", failed.len())))
}
