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
