//! The search for the best settings, which is the same for every algorithm.
//!
//! Each setting has a ladder of values. The search climbs one ladder at a time, over and over, and
//! when that gains nothing it tries the first ladder, which is the step size's, together with each
//! of the others.

use indexmap::IndexMap;

/// No search scores more candidates than this.
const MAX_CANDIDATES: usize = 300;

/// The search goes on only for a gain that is this share of the score, so that it does not wander
/// over a plateau.
const LEAST_GAIN: f64 = 0.002;

/// A rung of each ladder.
pub(super) type Rungs = Vec<usize>;

pub(super) struct Search<'a> {
    heights: &'a [usize],
    score: &'a mut dyn FnMut(&Rungs) -> f64,
    /// Every candidate so far, in order.
    pub tried: IndexMap<Rungs, f64>,
    pub best: Rungs,
}

impl<'a> Search<'a> {
    /// Looks for the lowest score, on ladders of these heights.
    pub fn run(
        heights: &'a [usize],
        start: Rungs,
        score: &'a mut dyn FnMut(&Rungs) -> f64,
    ) -> Self {
        let mut search = Self { heights, score, tried: IndexMap::new(), best: start.clone() };
        if !heights.is_empty() {
            search.score(&start);
        }
        loop {
            let before = search.best.clone();
            for ladder in 0..heights.len() {
                search.best = search.climb(search.best.clone(), ladder);
            }
            if !search.gains(&search.best.clone(), &before) {
                search.cross();
            }
            if !search.gains(&search.best.clone(), &before) {
                search.best = search
                    .tried
                    .clone()
                    .into_keys()
                    .fold(before, |best, it| search.better(best, Some(it)));
                return search;
            }
        }
    }

    fn score(&mut self, rungs: &Rungs) -> f64 {
        if !self.tried.contains_key(rungs) && self.tried.len() < MAX_CANDIDATES {
            self.tried.insert(rungs.clone(), (self.score)(rungs));
        }
        self.tried.get(rungs).copied().unwrap_or(f64::NAN)
    }

    fn moved(&self, from: &Rungs, ladder: usize, stride: isize) -> Option<Rungs> {
        let mut rungs = from.clone();
        rungs[ladder] =
            from[ladder].checked_add_signed(stride).filter(|&it| it < self.heights[ladder])?;
        Some(rungs)
    }

    fn gains(&mut self, new: &Rungs, old: &Rungs) -> bool {
        new != old && self.score(new) < (1.0 - LEAST_GAIN) * self.score(old)
    }

    fn better(&mut self, one: Rungs, other: Option<Rungs>) -> Rungs {
        other.filter(|other| self.score(other) < self.score(&one)).unwrap_or(one)
    }

    /// Strides two rungs at a time for as long as the best lies at the edge of those tried, and
    /// then tries the best one's neighbours.
    fn climb(&mut self, start: Rungs, ladder: usize) -> Rungs {
        let mut best = start.clone();
        for stride in [-2, 2] {
            while let Some(next) = self.moved(&best, ladder, stride) {
                let still_diverging =
                    stride < 0 && ladder == 0 && self.score(&best) == f64::INFINITY;
                if !(self.gains(&next, &best) || still_diverging) {
                    break;
                }
                best = next;
            }
            if best != start {
                break;
            }
        }
        let neighbours = [-1, 1].map(|stride| self.moved(&best, ladder, stride));
        neighbours.into_iter().fold(best, |best, next| self.better(best, next))
    }

    /// Another value of a setting may pay only at another step size.
    fn cross(&mut self) {
        let centre = self.best.clone();
        for (ladder, stride) in
            (1..self.heights.len()).flat_map(|ladder| [(ladder, -1), (ladder, 1)])
        {
            let Some(mut reached) = self.moved(&centre, ladder, stride) else { continue };
            for stride in [-1, 1] {
                while let Some(next) =
                    self.moved(&reached, 0, stride).filter(|next| self.gains(next, &reached))
                {
                    reached = next;
                }
            }
            self.best = self.better(self.best.clone(), Some(reached));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_widens_to_a_distant_best_and_passes_divergence() {
        for best in 0..60 {
            let mut score = |rungs: &Rungs| match rungs[0] as i32 - best {
                distance @ ..=2 => f64::from(distance.abs()),
                _ => f64::INFINITY,
            };
            assert_eq!(Search::run(&[60], vec![30], &mut score).best, [best as usize]);
        }
    }

    #[test]
    fn the_search_stops_on_a_plateau() {
        let mut score = |rungs: &Rungs| 0.69 + 2_f64.powi(rungs[0] as i32 - 60);
        assert!((45..52).contains(&Search::run(&[70], vec![60], &mut score).best[0]));
    }

    #[test]
    fn the_search_follows_a_valley_that_no_single_setting_can() {
        let mut score = |rungs: &Rungs| {
            let [step, other] = [rungs[0], rungs[1]].map(|rung| rung as f64);
            10.0 * (step - 2.0 * other).abs() + (other - 7.0).abs()
        };
        assert_eq!(Search::run(&[30, 12], vec![2, 1], &mut score).best, [14, 7]);
    }
}
