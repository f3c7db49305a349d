//! DynaSAGA(ρ): STRSAGA's procedure, run from scratch at every tick with all of S_i waiting and
//! the budget of all ticks so far.

use super::strsaga::{Strsaga, sampling};
use super::{Ability, Algorithm, Kind, Setup};
use crate::data::RowsView;
use crate::model::Model;

pub fn kind() -> Kind {
    Kind::new("dynasaga", Dynasaga::new)
        .titled("DynaSAGA(ρ)")
        .about("The offline yardstick: STRSAGA's procedure, restarted at every tick.")
        .setting(sampling())
        .able_to(&[Ability::Restart])
        .factorizing(Dynasaga::new)
        .quick_at_the_usual_rank(Dynasaga::new)
        .abreast(Dynasaga::new)
}

/// Until its buffer runs dry, a restart does just what every later restart will do. That common
/// trunk is run once, and each restart continues from a copy of it.
pub struct Dynasaga<M: Model> {
    trunk: Strsaga<M>,
    /// The current restart if `forked`, which is when it has outlasted its buffer.
    fork: Strsaga<M>,
    forked: bool,
    /// |S_i|.
    arrived: usize,
    /// ρ·i.
    iterations: u64,
}

impl<M: Model> Dynasaga<M> {
    fn new(setup: Setup<M>) -> Self {
        let trunk = Strsaga::new(setup);
        Self { fork: trunk.clone(), trunk, forked: false, arrived: 0, iterations: 0 }
    }

    fn current(&self) -> &Strsaga<M> {
        if self.forked { &self.fork } else { &self.trunk }
    }
}

impl<M: Model> Algorithm for Dynasaga<M> {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        self.iterations += budget;
        if arrived.len() > self.arrived {
            self.arrived = arrived.len();
            self.forked = false;
        }
        let shared = self.iterations.min(2 * arrived.len() as u64);
        self.trunk.advance(arrived, shared - self.trunk.iterations());
        if self.iterations > shared {
            if !std::mem::replace(&mut self.forked, true) {
                self.fork.copy_from(&self.trunk);
            }
            self.fork.advance(arrived, self.iterations - self.fork.iterations());
        }
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.current().write_weights(weights);
    }

    fn sample_size(&self) -> usize {
        self.current().sample_size()
    }

    fn gradients(&self) -> u64 {
        self.current().gradients()
    }
}
