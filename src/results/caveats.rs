//! What a reader must know before trusting a run's numbers.

use super::{Measure, Reference, Scoreboard, Scorecard};
use crate::algorithm::Choice;

impl Scoreboard {
    /// One warning for each thing that went wrong in the run, with its remedy.
    pub fn warnings(&self) -> Vec<String> {
        let diverged = self.cards.iter().filter(|card| card.diverged > 0);
        let mut warnings: Vec<_> = diverged.map(|card| self.divergence(card)).collect();
        warnings.extend(self.reference.warning());
        let lacks = |measure| self.cards.iter().all(|card| card.spread(measure).is_none());
        if lacks(Measure::LATE_SUBOPTIMALITY) {
            warnings.push("no point arrived in any repeat; raise arrivals.ticks or rate".into());
        } else if lacks(Measure::lead(&self.setting)) {
            warnings
                .push("no tick came after the rows that tuning saw; raise arrivals.ticks".into());
        }
        warnings
    }

    fn divergence(&self, card: &Scorecard) -> String {
        let label = &card.algorithm.label;
        let quoted = if label.contains('.') { format!("{label:?}") } else { label.clone() };
        let remedy = match card.algorithm.tuned {
            true => "try data.scale, or set a smaller",
            false => "use \"auto\" or a smaller value for",
        };
        let remedy =
            card.algorithm.step_size.map(Choice::from).map_or("; try data.scale".into(), |step| {
                format!(" at step size {step}; {remedy} algorithms.{quoted}.step_size")
            });
        format!("{label} diverged in {} of {} repeats{remedy}", card.diverged, self.setting.repeats)
    }
}

impl Reference {
    /// The warning about optima that lack their certificate, if any do.
    pub fn warning(&self) -> Option<String> {
        (!self.certified).then(|| match self.largest_gap {
            Some(gap) => format!(
                "the optimum is not certified to {:e}, so suboptimality may be off by up to {gap:.1e}; {}",
                self.tolerance,
                self.remedy()
            ),
            None => "the optimum is not certified: suboptimality is measured against the best value \
                     that the solver found, which for factorization is a local minimum"
                .into(),
        })
    }

    /// The suboptimality below which nothing is resolved. With the squared loss the tolerance is
    /// relative, so certified gaps may be larger than it.
    pub(crate) fn floor(&self) -> f64 {
        self.largest_gap
            .filter(|_| self.certified)
            .map_or(self.tolerance, |gap| gap.max(self.tolerance))
    }

    /// What to do about a difference that it cannot resolve.
    pub(crate) fn remedy(&self) -> &'static str {
        match (self.certified, self.largest_gap) {
            (true, _) => "lower optimum.tolerance",
            (false, Some(_)) => "raise model.l2, or set data.scale",
            (false, None) => "an algorithm has reached or beaten it, so use the measure test_loss",
        }
    }
}
