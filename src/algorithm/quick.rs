//! Further starts of the same algorithm, which are quicker.

use std::sync::Arc;

use super::{Algorithm, Kind, Setup};
use crate::model::{Abreast, UsualRank};

impl Kind {
    /// Lets tuning run eight step sizes at once. `start` is the function of [`Kind::new`].
    pub(super) fn abreast<A: Algorithm + 'static>(
        mut self,
        start: fn(Setup<Abreast>) -> A,
    ) -> Self {
        self.abreast = Some(Arc::new(move |setup| Box::new(start(setup))));
        self
    }

    /// Follows [`Kind::factorizing`], with the same function.
    pub(super) fn quick_at_the_usual_rank<A: Algorithm + 'static>(
        mut self,
        start: fn(Setup<UsualRank>) -> A,
    ) -> Self {
        let general = self.factorizer.take().expect("it factorizes");
        self.factorizer = Some(Arc::new(move |setup| match UsualRank::of(setup.model) {
            Some(model) => Box::new(start(setup.with_model(model))),
            None => general(setup),
        }));
        self
    }
}

#[cfg(test)]
mod tests {
    use crate::algorithm::{Method, built_in};
    use crate::data::Rows;
    use crate::model::kernel::Batch;
    use crate::model::{AnyModel, Linear, Loss};
    use crate::random::Seed;

    #[test]
    fn eight_step_sizes_at_once_give_the_weights_of_each_alone() {
        let (seed, mut rows) = (Seed::new(1, 0), Rows::default());
        for k in 0..300_u64 {
            let draw = |bound, part: u64| seed.draws("rows").below(bound, 4 * k + part) as u32;
            let entries = [(draw(5, 0), 0.3), (5 + draw(4, 1), -0.5)];
            rows.push_weighted(f64::from(draw(2, 2)) * 2.0 - 1.0, (1 + draw(3, 3)).into(), entries);
        }
        // The last has ημ = 1, which takes the scale to 0 at every step.
        for last in [0.2, 2.0] {
            let sizes = Batch([1e-3, 2e-3, 5e-3, 0.01, 0.02, 0.05, 0.1, last]);
            let kinds = built_in().iter().filter(|kind| kind.abreast.is_some());
            for (kind, loss) in kinds.flat_map(|it| [(it, Loss::Logistic), (it, Loss::Squared)]) {
                let (model, method) =
                    (AnyModel::Linear(Linear { loss, l2: 0.5 }), Method::from(kind.clone()));
                let start =
                    |size| method.clone().with("step_size", size).unwrap().start(model, seed);
                let mut together = method.start_abreast(model, seed, sizes).unwrap();
                let (mut alone, mut all, mut one) =
                    (sizes.0.map(|it| start(it).unwrap()), [0.0; 72], [0.0; 9]);
                for (arrived, budget) in [(50, 70), (50, 5000), (300, 999)] {
                    together.advance(rows.view().slice(0..arrived), budget);
                    together.write_weights(&mut all);
                    for (algorithm, lane) in alone.iter_mut().zip(all.chunks(9)) {
                        algorithm.advance(rows.view().slice(0..arrived), budget);
                        algorithm.write_weights(&mut one);
                        assert!(
                            lane.iter().zip(one).all(|(a, b)| (a - b).abs() < 1e-11),
                            "{kind:?}"
                        );
                    }
                }
            }
        }
    }
}
