//! Scores a search's candidates on one pilot after another, and drops those that are far behind.

use std::sync::OnceLock;

use crate::parallel;

/// A candidate is dropped if it would trail the leader even after beating it by a margin on each
/// of the remaining pilots. The margin is this many standard deviations of a ratio from pilot to pilot.
const DEVIATIONS: f64 = 1.5;
/// Until the deviation has this many degrees of freedom, only divergence drops a candidate.
const LEAST_FREEDOM: usize = 6;

/// A candidate's geometric mean over all pilots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Standing {
    /// For one that was dropped, the leader's times their ratio on the pilots that it ran.
    pub score: f64,
    pub pilots: usize,
}

pub(super) struct Race {
    /// How much each pilot counts.
    weights: Vec<f64>,
    /// The logarithms of the best candidate's scores, once one has not diverged.
    leader: Option<Vec<f64>>,
    /// The squared deviations of the logarithms of all ratios so far, each from its candidate's mean.
    squares: f64,
    freedom: usize,
}

impl Race {
    pub fn new(weights: Vec<f64>) -> Self {
        Self { weights, leader: None, squares: 0.0, freedom: 0 }
    }

    /// `score` gives the candidate's score on the pilot of this number.
    pub fn enter(&mut self, score: &(dyn Fn(usize) -> f64 + Sync)) -> Standing {
        let own = self.run(score);
        let pilots = own.len();
        let Some(mean) = Some(self.mean(&own)).filter(|&mean| mean < f64::INFINITY) else {
            return Standing { score: f64::INFINITY, pilots };
        };
        let Some(leader) = &self.leader else {
            self.leader = Some(own);
            return Standing { score: mean.exp(), pilots };
        };
        let ratios: Vec<f64> = own.iter().zip(leader).map(|(own, best)| own - best).collect();
        let behind = self.mean(&ratios);
        let estimate = if pilots < leader.len() { self.mean(leader) + behind } else { mean };
        self.squares += ratios.iter().map(|ratio| (ratio - behind).powi(2)).sum::<f64>();
        self.freedom += pilots - 1;
        if behind < 0.0 {
            self.leader = Some(own);
        }
        Standing { score: estimate.exp(), pilots }
    }

    /// The logarithms of its scores, up to the pilot that drops it. An idle thread may run ahead
    /// of that one, which changes nothing.
    fn run(&self, score: &(dyn Fn(usize) -> f64 + Sync)) -> Vec<f64> {
        let known = vec![OnceLock::new(); self.weights.len()];
        let so_far = || -> Vec<f64> { known.iter().map_while(|it| it.get().copied()).collect() };
        let dropped = |own: &[f64]| (1..=own.len()).find(|&count| self.drops(&own[..count]));
        let attempt = |pilot: usize| {
            if dropped(&so_far()).is_none() {
                known[pilot].get_or_init(|| score(pilot).ln());
            }
        };
        parallel::few_at_once(known.len(), attempt).for_each(drop);
        let mut own = so_far();
        own.truncate(dropped(&own).unwrap_or(own.len()));
        own
    }

    fn drops(&self, own: &[f64]) -> bool {
        let margin = DEVIATIONS * (self.squares / self.freedom as f64).sqrt();
        let (past, to_come) = self.weights.split_at(own.len());
        let trails = |leader: &Vec<f64>| {
            let behind =
                past.iter().zip(own).zip(leader).map(|((it, own), best)| it * (own - best));
            behind.sum::<f64>() > margin * to_come.iter().sum::<f64>()
        };
        own.contains(&f64::INFINITY)
            || (self.freedom >= LEAST_FREEDOM && self.leader.as_ref().is_some_and(trails))
    }

    /// Of values for the first pilots.
    fn mean(&self, values: &[f64]) -> f64 {
        let sum: f64 = values.iter().zip(&self.weights).map(|(value, it)| value * it).sum();
        sum / self.weights[..values.len()].iter().sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn enter(race: &mut Race, scores: [f64; 4]) -> (f64, usize) {
        let Standing { score, pilots } = race.enter(&|pilot| scores[pilot]);
        ((score * 1e3).round() / 1e3, pilots)
    }

    /// A race whose leader scores 1, and whose ratios have varied by this factor either way.
    fn race(noise: f64) -> Race {
        let mut race = Race::new(vec![1.0; 4]);
        assert_eq!(enter(&mut race, [1.0, f64::INFINITY, 1.0, 1.0]), (f64::INFINITY, 2));
        assert_eq!(enter(&mut race, [1.0; 4]), (1.0, 4));
        let far_behind = [9.0 * noise, 9.0 / noise, 9.0 * noise, 9.0 / noise];
        assert_eq!([(); 2].map(|()| enter(&mut race, far_behind)), [(9.0, 4); 2]);
        race
    }

    #[test]
    fn a_candidate_is_dropped_once_the_margin_cannot_save_it() {
        // The margin is a factor of 1.18.
        assert_eq!(enter(&mut race(1.1), [2.0, 0.1, 0.1, 0.1]), (2.0, 1));
        assert_eq!(enter(&mut race(1.1), [1.3, 1.3, 0.1, 0.1]), (1.3, 2));
    }

    #[test]
    fn among_pilots_that_disagree_a_bad_start_can_take_the_lead() {
        let mut race = race(2.0);
        assert_eq!(enter(&mut race, [4.0, 1.0, 0.125, 0.125]), (0.5, 4));
        assert_eq!(enter(&mut race, [4000.0, 1.0, 1.0, 1.0]), (500.0, 1));
    }
}
