//! Judging a run by its config's `[[check]]` tables.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Measure, Paired, Score, Scoreboard, Scorecard};

/// A bound on an algorithm's score, or on its paired ratio to another's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// The label of the algorithm to check.
    pub algorithm: String,
    /// The label of another algorithm. With it, the bounds are on the ratio over paired repeats.
    pub versus: Option<String>,
    /// What is bounded.
    #[serde(default = "late_suboptimality")]
    pub measure: Measure,
    /// The upper bound.
    #[schemars(range(min = 0.0, max = 1e30))]
    pub at_most: Option<f64>,
    /// The lower bound.
    #[schemars(range(min = 0.0, max = 1e30))]
    pub at_least: Option<f64>,
}

fn late_suboptimality() -> Measure {
    Measure::LATE_SUBOPTIMALITY
}

/// How one check came out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// What was asked.
    #[serde(flatten)]
    pub check: Check,
    /// The algorithm's median score; infinite if any of its repeats diverged.
    pub value: Option<f64>,
    /// The same for `versus`.
    pub versus_value: Option<f64>,
    /// The ratio to `versus`.
    pub paired: Option<Paired>,
    /// Whether the bounds surely held.
    pub passed: bool,
    /// All of that in a sentence.
    pub message: String,
}

impl Check {
    /// The verdict on one run.
    pub fn judge(&self, board: &Scoreboard) -> Verdict {
        let (own, rival) =
            (board.card(&self.algorithm), self.versus.as_ref().and_then(|it| board.card(it)));
        let score = |card: Option<&Scorecard>| match card? {
            card if card.diverged > 0 => Some(Score::exact(f64::INFINITY)),
            card => card.median(self.measure),
        };
        let paired = own.zip(rival).and_then(|(own, rival)| own.over(rival, self.measure));
        let found = match (score(own), paired) {
            (Some(own), _) if own.has_diverged() => Err(format!("{} diverged", self.algorithm)),
            // To beat a rival that diverged proves nothing.
            _ if score(rival).is_some_and(Score::has_diverged) => Err("its rival diverged".into()),
            (_, Some(paired)) => Ok((paired.bounds, describe(&paired))),
            (Some(own), None) if self.versus.is_none() => Ok(match own.is_resolved() {
                true => ([own.value; 2], format!("it is {:.3e}", own.value)),
                false if own.is_bounded() => (
                    [own.low, own.high],
                    format!("it lies between {:.1e} and {:.1e}", own.low, own.high),
                ),
                false => ([0.0, f64::INFINITY], "it is unknown".into()),
            }),
            _ if !self.measure.applies(&board.setting) => {
                Err("this run has no such measure".into())
            }
            _ => Err("no points arrived to measure it on".into()),
        };
        let (passed, finding) = match found {
            Err(reason) => (false, reason),
            Ok((bounds, finding)) => self.hold(bounds, finding, board),
        };
        let [value, versus_value] = [own, rival].map(|card| score(card).map(|it| it.value));
        let message = format!("{}: {finding}", self.demand(board));
        Verdict { check: self.clone(), value, versus_value, paired, passed, message }
    }

    /// Whether all numbers from `least` to `most` keep the bounds, and why not if only some do.
    fn hold(&self, [least, most]: [f64; 2], finding: String, board: &Scoreboard) -> (bool, String) {
        let (floor, ceiling) =
            (self.at_least.unwrap_or(f64::NEG_INFINITY), self.at_most.unwrap_or(f64::INFINITY));
        let passed = floor <= least && most <= ceiling;
        if passed || most < floor || ceiling < least {
            return (passed, finding);
        }
        (
            false,
            format!("{finding}. The reference cannot resolve this: {}", board.reference.remedy()),
        )
    }

    fn demand(&self, board: &Scoreboard) -> String {
        let bounds = [("at least", self.at_least), ("at most", self.at_most)];
        let bound = |(words, bound): (_, Option<f64>)| Some(format!("{words} {:?}", bound?));
        let bounds = bounds.into_iter().filter_map(bound).collect::<Vec<_>>().join(" and ");
        let unit = self.versus.as_ref().map(|rival| format!(" times that of {rival}"));
        let (measure, unit) = (self.measure.title(board.setting.loss), unit.unwrap_or_default());
        format!("{measure} of {} must be {bounds}{unit}", self.algorithm)
    }
}

fn describe(paired: &Paired) -> String {
    let Paired { wins, repeats, .. } = *paired;
    let interval =
        if paired.ratio.is_some() && repeats > 1 { " (with its 95% interval)" } else { "" };
    format!(
        "the paired ratio{interval} is {}, and it won {wins} of {repeats} repeats",
        paired.ratio_text()
    )
}
