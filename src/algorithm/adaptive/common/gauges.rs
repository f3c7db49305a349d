//! Where each common column's values lie. Eight columns share each vector.

use std::f64::consts::FRAC_1_PI;
use std::hint::black_box;

use crate::algorithm::adaptive::lanewise::{clamp, greater, nonzero};
use crate::algorithm::adaptive::scale::{FARTHEST, Scale};
use crate::model::kernel::{Batch, Lanes};

/// A centre moves once it lags by this many units.
const LONGEST_LAG: f64 = FRAC_1_PI;

/// The columns take this many turns to note a recent value, so that the state holds no whole row.
const TURNS: u64 = 16;

/// The gauge of one column, or of one in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gauge<V = f64> {
    pub scale: Scale<V>,
    pub centre: V,
    /// The running mean of z, by which the centre is out of date.
    pub lag: V,
    /// A recent value, against which changes show.
    pub recent: V,
    /// The rows that have had it.
    pub present: V,
}

impl<V: Lanes> Gauge<V> {
    pub fn parts(self) -> [V; 7] {
        let Self { scale: Scale { per_unit, squares, count }, centre, lag, recent, present } = self;
        [per_unit, squares, count, centre, lag, recent, present]
    }

    pub fn from_parts([per_unit, squares, count, centre, lag, recent, present]: [V; 7]) -> Self {
        Self { scale: Scale { per_unit, squares, count }, centre, lag, recent, present }
    }

    #[inline(always)]
    pub fn lags(&self) -> bool {
        !self.excess_lag().all_within(V::splat(0.0))
    }

    #[inline(always)]
    fn excess_lag(&self) -> V {
        self.lag.map(f64::abs) + -LONGEST_LAG
    }
}

impl Gauge {
    /// A column that has had the value `x` in every row so far.
    pub fn constant(x: f64) -> Self {
        Self { centre: x, recent: x, ..Self::default() }
    }
}

/// The gauges by place, with the row in hand. Lanes past the last place hold zeros.
#[derive(Clone, Debug)]
pub struct Gauges {
    blocks: Vec<Gauge<Batch>>,
    /// A spare block, and then x.
    values: Vec<[f64; 8]>,
    z: Vec<[f64; 8]>,
}

impl Gauges {
    /// Where the first place's x is in [`Gauges::blank_row`]. Slot 0 belongs to no place.
    pub const FIRST_SLOT: usize = 8;

    pub fn new(gauges: impl IntoIterator<Item = Gauge>) -> Self {
        let mut this = Self { blocks: Vec::new(), values: vec![[0.0; 8]], z: Vec::new() };
        gauges.into_iter().enumerate().for_each(|(place, gauge)| this.set(place, gauge));
        this
    }

    pub fn get(&self, place: usize) -> Gauge {
        Gauge::from_parts(self.blocks[place / 8].parts().map(|part| part.lane(place % 8)))
    }

    /// Makes room for the place if need be.
    pub fn set(&mut self, place: usize, gauge: Gauge) {
        let blocks = self.blocks.len().max(place / 8 + 1);
        self.blocks.resize(blocks, Gauge::from_parts([Batch::splat(0.0); 7]));
        self.values.resize(blocks + 1, [0.0; 8]);
        self.z.resize(blocks, [0.0; 8]);
        let mut parts = self.blocks[place / 8].parts();
        parts.iter_mut().zip(gauge.parts()).for_each(|(part, number)| part.0[place % 8] = number);
        self.blocks[place / 8] = Gauge::from_parts(parts);
    }

    /// 1 / unit, and the centre in units.
    #[inline(always)]
    pub fn conversion(&self, place: usize) -> (f64, f64) {
        let Gauge { scale, centre, .. } = &self.blocks[place / 8];
        let per_unit = scale.per_unit.0[place % 8];
        (per_unit, centre.0[place % 8] * per_unit)
    }

    /// Room for a new row's x, by slot.
    #[inline(always)]
    pub fn blank_row(&mut self) -> &mut [f64] {
        for block in &mut self.values[1..] {
            *block = Batch::splat(0.0).0;
        }
        self.values.as_flattened_mut()
    }

    /// The row in hand's x, by place.
    #[inline(always)]
    pub fn values(&mut self) -> &mut [f64] {
        self.values[1..].as_flattened_mut()
    }

    /// Whether the first column has its recent value in the row in hand.
    #[inline(always)]
    pub fn is_first_unchanged(&self) -> bool {
        self.values[1][0] == self.blocks[0].recent.0[0]
    }

    /// The row in hand's z, by place.
    #[inline(always)]
    pub fn z(&self) -> &[f64] {
        self.z.as_flattened()
    }

    /// Finds z, and returns false if a column that has no unit yet has left its centre.
    /// An anchor's z is exactly 1, so that a target that has not changed gives no error at all.
    #[inline(always)]
    pub fn standardize(&mut self, anchored: bool) -> bool {
        let (zero, mut strayed) = (Batch::splat(0.0), Batch::splat(0.0));
        for ((block, &x), z) in self.blocks.iter().zip(&self.values[1..]).zip(&mut self.z) {
            let (change, per_unit) = (Batch(x) - block.centre, block.scale.per_unit);
            *z = (change * per_unit).0;
            strayed = strayed + zero.if_below(per_unit.map(f64::abs), zero, change.map(f64::abs));
        }
        if anchored {
            self.z[0][0] = 1.0;
        }
        strayed.all_within(zero)
    }

    /// Counts the row in hand, which is number `rows`, and returns whether some unit or centre is
    /// out of date. The lags follow z at this `rate`.
    #[inline(always)]
    pub fn measure(&mut self, rows: u64, rate: f64) -> bool {
        let (mut staleness, blocks) = (Batch::splat(0.0), &mut self.blocks[..]);
        for ((block, &x), &z) in blocks.iter_mut().zip(&self.values[1..]).zip(&self.z) {
            let (x, z, Gauge { mut scale, lag, recent, present, .. }) =
                (Batch(x), Batch(z), *block);
            let change = x - recent;
            let jump = change * scale.per_unit;
            // Only changes count, or the unit of a column that is seldom on would dwindle.
            scale.measure(greater(z * z, jump * jump * 0.5), nonzero(change));
            (block.scale.squares, block.scale.count) = (scale.squares, scale.count);
            block.lag = lag + (clamp(z, -FARTHEST, FARTHEST) - lag) * rate;
            block.present = present + nonzero(x);
            staleness = greater(staleness, greater(scale.staleness(), block.excess_lag()));
        }
        let mut place = (rows % TURNS) as usize;
        while let Some(block) = blocks.get_mut(place / 8) {
            block.recent.0[place % 8] = self.values[1 + place / 8][place % 8];
            place += TURNS as usize;
        }
        !black_box(staleness).all_within(Batch::splat(0.0))
    }
}
