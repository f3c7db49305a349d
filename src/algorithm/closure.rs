//! A [`Rule`] that is given as a closure.

use super::{Iterate, Rule, State, Visit};
use crate::model::Model;

impl<M: Model> Iterate<M> {
    /// The rule that takes its steps with this function, which gets each row's gradient at w.
    /// Mark a closure `#[inline(always)]`, so that it is compiled for each instruction set.
    pub fn stepping<F>(self, step: F) -> impl Rule
    where
        F: FnMut(&mut Self, Visit, &mut M::Gradient) + Send + Sync,
    {
        Stepping { gradient: self.model.zero_gradient(), iterate: self, step }
    }
}

struct Stepping<M: Model, F> {
    iterate: Iterate<M>,
    gradient: M::Gradient,
    step: F,
}

impl<M: Model, F> Rule for Stepping<M, F>
where
    F: FnMut(&mut Iterate<M>, Visit, &mut M::Gradient) + Send + Sync,
{
    fn grow(&mut self, features: usize) {
        self.iterate.grow(features);
    }

    fn cells(&self) -> &[impl Sized] {
        self.iterate.cells()
    }

    #[inline(always)]
    fn step(&mut self, visit: Visit) {
        self.iterate.gradient(visit.row, &mut self.gradient);
        (self.step)(&mut self.iterate, visit, &mut self.gradient);
    }

    #[inline(always)]
    fn weight(&self, index: usize) -> f64 {
        self.iterate.weight(index)
    }

    fn forget(&mut self, column: usize) {
        self.iterate.forget(column);
    }

    fn save(&self, state: &mut State) {
        self.iterate.save(state);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.iterate.restore(state)
    }
}
