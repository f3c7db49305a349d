//! Judging a run by its config's `[[check]]` tables.

use std::fmt;

use serde::Serialize;

use super::config::Check;
use super::results::Scorecard;

/// How one check came out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// What was asked.
    #[serde(flatten)]
    pub check: Check,
    /// The algorithm's late suboptimality; infinite if any of its repeats diverged, and none if
    /// no point ever arrived.
    pub value: Option<f64>,
    /// The same for `versus`.
    pub versus_value: Option<f64>,
    /// Whether the bound held. To beat a rival that diverged proves nothing, so that fails too.
    pub passed: bool,
}

/// A verdict for each check.
pub fn judge(checks: &[Check], scorecards: &[Scorecard]) -> Vec<Verdict> {
    let score = |label: &str| {
        let card = scorecards.iter().find(|card| card.algorithm.label == label)?;
        Some(if card.diverged > 0 { f64::INFINITY } else { card.late_suboptimality?.median })
    };
    let verdict = |check: &Check| {
        let value = score(&check.algorithm);
        let versus_value = check.versus.as_deref().and_then(score);
        let unit = if check.versus.is_some() { versus_value } else { Some(1.0) };
        let holds = |(value, unit): (f64, f64)| unit.is_finite() && value <= check.at_most * unit;
        let passed = value.zip(unit).is_some_and(holds);
        Verdict { check: check.clone(), value, versus_value, passed }
    };
    checks.iter().map(verdict).collect()
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let show = |value: Option<f64>| match value {
            None => "no points arrived".into(),
            Some(f64::INFINITY) => "diverged".into(),
            Some(value) => format!("{value:.3e}"),
        };
        let Check { algorithm, versus, at_most } = &self.check;
        let (value, verb) = (show(self.value), if self.passed { "is" } else { "must be" });
        write!(formatter, "late suboptimality of {algorithm} ({value}) {verb} at most ")?;
        match versus {
            None => write!(formatter, "{at_most:e}"),
            Some(rival) => {
                write!(formatter, "{at_most} times that of {rival} ({})", show(self.versus_value))
            }
        }
    }
}
