//! STRSAGA against each rival, paired stream by stream.

use super::Paper;
use crate::results::{Measure, Paired};

/// What the poster compares STRSAGA with.
pub const RIVALS: [&str; 3] = ["dynasaga", "sgd", "ssvrg"];
/// The sampling rules of STRSAGA and DynaSAGA: the one that the authors ran, and the poster's.
pub const SAMPLINGS: [&str; 2] = ["alternating", "uniform"];

/// A row of `claims.csv`.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// The data set.
    pub data: String,
    /// "skewed" or "poisson".
    pub arrivals: String,
    /// ρ/λ.
    pub budget_ratio: String,
    /// Whether the steps were tuned, and not shared.
    pub tuned: bool,
    /// One of [`SAMPLINGS`].
    pub sampling: &'static str,
    /// One of [`RIVALS`].
    pub versus: &'static str,
    /// STRSAGA's late suboptimality over the rival's.
    pub paired: Paired,
}

impl Paper {
    /// Every comparison, by data set, run, sampling rule and rival.
    pub fn claims(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for (part, run) in
            self.parts.iter().flat_map(|part| part.runs.iter().map(move |run| (part, run)))
        {
            let board = run.results.scoreboard();
            for (sampling, versus) in
                SAMPLINGS.into_iter().flat_map(|it| RIVALS.map(|rival| (it, rival)))
            {
                let card =
                    |kind: &str| board.card(&format!("{kind}-{sampling}")).or(board.card(kind));
                let pair = card("strsaga").zip(card(versus));
                let paired =
                    pair.and_then(|(own, rival)| own.over(rival, Measure::LATE_SUBOPTIMALITY));
                claims.extend(paired.map(|paired| Claim {
                    data: part.title.clone(),
                    arrivals: run.arrivals.clone(),
                    budget_ratio: run.ratio.clone(),
                    tuned: run.tuned,
                    sampling,
                    versus,
                    paired,
                }));
            }
        }
        claims
    }
}
