//! The sparse columns: each weight stands alone, and costs nothing in the rows that lack it.

use std::hint::black_box;

use super::evidence::{Evidence, Forecast};
use super::priors::Priors;
use super::scale::{Scale, change_of_prior};
use crate::algorithm::State;
use crate::data::make_room;
use crate::model::kernel::{Batch, Lanes};

/// The stored means may grow to this before their unit does.
const HEADROOM: f64 = 1e12;

/// What the filters believe of one column's weight, for one unit of the column.
#[derive(Clone, Copy, Debug)]
pub struct Belief {
    pub mean: Batch,
    pub variance: Batch,
    pub scale: Scale,
}

/// A [`Belief`] in 80 bytes. Memory sets the speed on wide data, so it is kept in single precision.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub struct Packed {
    mean: [f32; 8],
    variance: [f32; 8],
    per_unit: f64,
    squares: f32,
    count: f32,
}

#[derive(Clone, Debug)]
pub struct Sparse {
    priors: &'static Priors,
    columns: Vec<Packed>,
    /// The unit of the stored means, which brings any target within single precision's range.
    mean_unit: f64,
}

impl Sparse {
    pub fn new(priors: &'static Priors) -> Self {
        Self { priors, columns: Vec::new(), mean_unit: 1e-280 }
    }

    pub fn grow(&mut self, features: usize) {
        let more = features - self.columns.len();
        // If this fails, so does the next line, as any other lack of memory does.
        _ = make_room(&mut self.columns, more);
        self.columns.resize(features, Packed::default());
    }

    #[inline(always)]
    pub fn columns(&self) -> &[Packed] {
        &self.columns
    }

    /// Each filter's weight for a column as it is given.
    #[inline(always)]
    pub fn weight(&self, column: usize) -> Batch {
        let Packed { mean, per_unit, .. } = &self.columns[column];
        widen(mean) * self.mean_unit * *per_unit
    }

    /// The columns that have been in more than this many rows.
    pub fn more_frequent_than(&self, rows: f64) -> Vec<usize> {
        let is_frequent = |&column: &usize| f64::from(self.columns[column].count) > rows;
        (0..self.columns.len()).filter(is_frequent).collect()
    }

    /// Leaves the column as if it had never been seen.
    pub fn take(&mut self, column: usize) -> Belief {
        let column = std::mem::take(&mut self.columns[column]);
        let (mean, variance) = (widen(&column.mean) * self.mean_unit, widen(&column.variance));
        Belief { mean, variance, scale: column.scale() }
    }

    pub fn put(&mut self, column: usize, Belief { mean, variance, scale }: Belief) {
        self.cover(mean);
        let column = &mut self.columns[column];
        (column.mean, column.variance) = (narrow(mean / self.mean_unit), narrow(variance));
        column.set_scale(scale);
    }

    /// The part of the forecast that these (column, x) make. Each x is replaced by its z.
    #[inline(always)]
    pub fn forecast(&mut self, entries: &mut [(usize, f64)]) -> Forecast {
        let (columns, &Priors { variance, walk, .. }) = (&mut self.columns[..], self.priors);
        let (mut margin, mut doubt) = (Batch::splat(0.0), Batch::splat(0.0));
        for (column, value) in entries {
            let column = &mut columns[*column];
            if !column.scale().is_known() {
                column.set_scale(Scale::new(*value, 0.0));
                column.variance = narrow(variance);
            }
            let z = *value * column.per_unit;
            margin = margin + widen(&column.mean) * z;
            doubt = doubt + (widen(&column.variance) + walk) * (z * z);
            *value = z;
        }
        // If the compiler sees that the lanes are later tested one by one, it splits the vector.
        Forecast { margin: margin * self.mean_unit, doubt: black_box(doubt) }
    }

    /// Learns from the (column, z) of a forecast.
    #[inline(always)]
    pub fn absorb(&mut self, entries: &[(usize, f64)], Evidence { pull, firmness }: Evidence) {
        self.cover(pull);
        let (columns, walk) = (&mut self.columns[..], self.priors.walk);
        let pull = pull * (1.0 / self.mean_unit);
        for &(column, z) in entries {
            let column = &mut columns[column];
            let variance = widen(&column.variance) + walk;
            let reach = variance * z;
            column.mean = narrow(widen(&column.mean) + pull * reach);
            column.variance = narrow(variance - firmness * reach * reach);
        }
    }

    /// Counts the (column, z) of a forecast towards their columns' units.
    #[inline(always)]
    pub fn measure(&mut self, entries: &[(usize, f64)]) {
        let (columns, prior) = (&mut self.columns[..], self.priors.variance);
        for &(column, z) in entries {
            let column = &mut columns[column];
            let mut scale = column.scale();
            scale.measure(z * z, 1.0);
            if scale.is_stale() {
                let (growth, variance) = (scale.renew(), widen(&column.variance));
                let change = change_of_prior(growth, prior, variance);
                let kept = if growth > 1.0 { change } else { Batch::splat(1.0) };
                column.mean = narrow(widen(&column.mean) * kept * growth);
                column.variance = narrow(variance * change * (growth * growth));
            }
            column.set_scale(scale);
        }
    }

    #[inline(always)]
    fn cover(&mut self, means: Batch) {
        let sizes = means.map(f64::abs);
        if !sizes.all_within(Batch::splat(HEADROOM * self.mean_unit)) {
            self.change_mean_unit(sizes);
        }
    }

    #[cold]
    #[inline(never)]
    fn change_mean_unit(&mut self, sizes: Batch) {
        let old = std::mem::replace(&mut self.mean_unit, sizes.total());
        for column in self.columns.iter_mut().filter(|column| column.scale().is_known()) {
            column.mean = narrow(widen(&column.mean) * (old / self.mean_unit));
        }
    }

    pub fn save(&self, state: &mut State) {
        state.put("sparse", self.columns.iter().flat_map(Packed::numbers));
        state.put("mean_unit", [self.mean_unit]);
    }

    pub fn restore(&mut self, state: &State) -> Option<()> {
        self.columns = state.groups("sparse")?.iter().map(Packed::from_numbers).collect();
        [self.mean_unit] = state.numbers("mean_unit")?;
        (self.mean_unit > 0.0).then_some(())
    }
}

impl Packed {
    #[inline(always)]
    fn scale(&self) -> Scale {
        Scale { per_unit: self.per_unit, squares: self.squares.into(), count: self.count.into() }
    }

    #[inline(always)]
    fn set_scale(&mut self, Scale { per_unit, squares, count }: Scale) {
        (self.per_unit, self.squares, self.count) = (per_unit, squares as f32, count as f32);
    }

    /// Each mean with its variance, the squares with their count, and 1 / unit.
    fn numbers(&self) -> [f64; 10] {
        std::array::from_fn(|index| match index {
            ..8 => join(self.mean[index], self.variance[index]),
            8 => join(self.squares, self.count),
            _ => self.per_unit,
        })
    }

    fn from_numbers(numbers: &[f64; 10]) -> Self {
        let (squares, count) = split(numbers[8]);
        Self {
            mean: std::array::from_fn(|lane| split(numbers[lane]).0),
            variance: std::array::from_fn(|lane| split(numbers[lane]).1),
            per_unit: numbers[9],
            squares,
            count,
        }
    }
}

/// Two numbers in the bits of one, which is finite if the first is.
fn join(high: f32, low: f32) -> f64 {
    f64::from_bits(u64::from(high.to_bits()) << 32 | u64::from(low.to_bits()))
}

fn split(both: f64) -> (f32, f32) {
    (f32::from_bits((both.to_bits() >> 32) as u32), f32::from_bits(both.to_bits() as u32))
}

#[inline(always)]
fn widen(numbers: &[f32; 8]) -> Batch {
    Batch::from_fn(|lane| numbers[lane].into())
}

#[inline(always)]
fn narrow(Batch([a, b, c, d, e, f, g, h]): Batch) -> [f32; 8] {
    [a as f32, b as f32, c as f32, d as f32, e as f32, f as f32, g as f32, h as f32]
}
