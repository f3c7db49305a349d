//! A second start for factorization, at the rank that has its own compiled steps.

use std::sync::Arc;

use super::{Algorithm, Kind, Setup};
use crate::model::UsualRank;

impl Kind {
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
