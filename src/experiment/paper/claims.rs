//! STRSAGA against each rival, paired stream by stream.

use serde::Serialize;

use super::{Paper, Part, Run};
use crate::experiment::results::Quartiles;

/// What the poster compares STRSAGA with.
pub const RIVALS: [&str; 3] = ["dynasaga", "sgd", "ssvrg"];
/// The sampling rules of STRSAGA and DynaSAGA.
pub const SAMPLINGS: [&str; 2] = ["uniform", "alternating"];

/// A row of `claims.csv`.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    /// The median over repeats of STRSAGA's late suboptimality divided by the rival's.
    pub quotient: f64,
    /// Its lower quartile.
    pub quotient_q1: f64,
    /// Its upper quartile.
    pub quotient_q3: f64,
    /// The repeats in which it is below 1.
    pub wins: usize,
    /// The repeats in which it is defined: something arrived, and not both diverged.
    pub repeats: usize,
}

impl Paper {
    /// Every comparison, by data set, run, sampling rule and rival.
    pub fn claims(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for part in &self.parts {
            for (run, sampling) in part.runs.iter().flat_map(|run| SAMPLINGS.map(|it| (run, it))) {
                claims.extend(RIVALS.iter().filter_map(|&it| compare(part, run, sampling, it)));
            }
        }
        claims
    }
}

fn compare(part: &Part, run: &Run, sampling: &'static str, versus: &'static str) -> Option<Claim> {
    let record = &run.results.record;
    let labelled = |label: &str| record.algorithms.iter().position(|it| it.label == label);
    let find = |kind: &str| labelled(&format!("{kind}-{sampling}")).or(labelled(kind));
    let (own, rival) = (find("strsaga")?, find(versus)?);
    let late = |repeat, algorithm| run.results.late_suboptimality(repeat, algorithm);
    let quotients: Vec<f64> = (0..record.setting.repeats)
        .filter_map(|repeat| Some(late(repeat, own)? / late(repeat, rival)?))
        .filter(|quotient| !quotient.is_nan())
        .collect();
    let Quartiles { lower, median, upper } = Quartiles::of(quotients.iter().copied())?;
    Some(Claim {
        data: part.title.clone(),
        arrivals: run.arrivals.clone(),
        budget_ratio: run.ratio.clone(),
        tuned: run.tuned,
        sampling,
        versus,
        quotient: median,
        quotient_q1: lower,
        quotient_q3: upper,
        wins: quotients.iter().filter(|&&quotient| quotient < 1.0).count(),
        repeats: quotients.len(),
    })
}
