//! The covariance of the common columns' weights.

use crate::model::kernel::{Batch, Lanes};

/// The most places that are linked, the intercept's included. The work grows with its square.
pub const MOST_LINKED: usize = 24;

/// A symmetric matrix that is diagonal after its first [`MOST_LINKED`] places.
#[derive(Clone, Debug, Default)]
pub struct Covariance {
    variances: Vec<Batch>,
    /// The rows of the lower triangle, without the diagonal.
    links: Vec<Batch>,
}

fn triangle(size: usize) -> usize {
    size * size.saturating_sub(1) / 2
}

fn position(one: usize, other: usize) -> usize {
    triangle(one.max(other)) + one.min(other)
}

impl Covariance {
    /// The reverse of [`Covariance::parts`], if they fit each other.
    pub fn from_parts(variances: Vec<Batch>, links: Vec<Batch>) -> Option<Self> {
        let this = Self { variances, links };
        (this.links.len() == triangle(this.linked())).then_some(this)
    }

    /// The variances and the links.
    pub fn parts(&self) -> [&[Batch]; 2] {
        [&self.variances, &self.links]
    }

    #[inline(always)]
    pub fn linked(&self) -> usize {
        self.variances.len().min(MOST_LINKED)
    }

    #[inline(always)]
    pub fn variances(&mut self) -> &mut [Batch] {
        &mut self.variances
    }

    /// Adds a place that is independent of the others.
    pub fn push(&mut self, variance: Batch) {
        self.variances.push(variance);
        self.links.resize(triangle(self.linked()), Batch::splat(0.0));
    }

    /// Drops a place, and moves the last one there.
    pub fn swap_remove(&mut self, place: usize) {
        let last = self.variances.len() - 1;
        for other in (0..self.linked()).filter(|&other| other != place && place < MOST_LINKED) {
            self.links[position(place, other)] = self.get(last, other);
        }
        self.variances.swap_remove(place);
        self.links.truncate(triangle(self.linked()));
    }

    /// The covariance of these places, in this order.
    pub fn among(&self, places: &[usize]) -> Self {
        let row = |i: usize| (0..i).map(move |k| self.get(places[i], places[k]));
        Self {
            variances: places.iter().map(|&place| self.variances[place]).collect(),
            links: (0..places.len().min(MOST_LINKED)).flat_map(row).collect(),
        }
    }

    fn get(&self, one: usize, other: usize) -> Batch {
        match one.max(other) {
            _ if one == other => self.variances[one],
            ..MOST_LINKED => self.links[position(one, other)],
            _ => Batch::splat(0.0),
        }
    }

    /// A place's covariances with the linked places, if it is one of them.
    pub fn column(&self, place: usize) -> Option<Vec<Batch>> {
        (place < MOST_LINKED).then(|| (0..self.linked()).map(|k| self.get(place, k)).collect())
    }

    /// For when the first weight gains `factor` times the weight at `place`.
    pub fn add_to_first(&mut self, place: usize, factor: f64) {
        let Some(column) = self.column(place) else { return };
        self.variances[0] = self.variances[0] + (column[0] * 2.0 + column[place] * factor) * factor;
        for (other, &covariance) in column.iter().enumerate().skip(1) {
            let link = &mut self.links[position(0, other)];
            *link = *link + covariance * factor;
        }
    }

    /// For when the weight at `place` is multiplied by `factor`.
    pub fn stretch(&mut self, place: usize, factor: f64) {
        self.variances[place] = self.variances[place] * (factor * factor);
        for other in (0..self.linked()).filter(|&other| other != place && place < MOST_LINKED) {
            let link = &mut self.links[position(place, other)];
            *link = *link * factor;
        }
    }

    /// Makes the places independent and the variances positive.
    #[cold]
    pub fn unlink(&mut self) {
        self.links.fill(Batch::splat(0.0));
        self.variances.iter_mut().for_each(|variance| *variance = variance.map(f64::abs));
    }

    /// Writes the linked part times z into `product`, which is as long, and returns zᵀ times that.
    #[inline(always)]
    pub fn multiply(&self, z: &[f64], product: &mut [Batch]) -> Batch {
        for ((product, &variance), &z) in product.iter_mut().zip(&self.variances).zip(z) {
            *product = variance * z;
        }
        let (size, mut rest) = (self.linked(), &self.links[..]);
        // Two rows at a time share their loads and stores. An odd size skips the empty row 0.
        for i in (size % 2..size).step_by(2) {
            let (upper, lower);
            (upper, rest) = rest.split_at(i);
            (lower, rest) = rest.split_at(i + 1);
            let (z_upper, z_lower) = (z[i], z[i + 1]);
            let mut sums = [product[i] + lower[i] * z_lower, product[i + 1] + lower[i] * z_upper];
            for (((product, &z), &upper), &lower) in product.iter_mut().zip(z).zip(upper).zip(lower)
            {
                sums = [sums[0] + upper * z, sums[1] + lower * z];
                *product = *product + (upper * z_upper + lower * z_lower);
            }
            [product[i], product[i + 1]] = sums;
        }
        let mut form = Batch::splat(0.0);
        for (&product, &z) in product.iter().zip(z) {
            form = form + product * z;
        }
        form
    }

    /// Subtracts `factor`·vvᵀ, where v covers the linked places.
    #[inline(always)]
    pub fn subtract(&mut self, factor: Batch, v: &[Batch]) {
        for (variance, &v) in self.variances.iter_mut().zip(v) {
            *variance = *variance - factor * v * v;
        }
        let (size, mut rest) = (self.linked(), &mut self.links[..]);
        for i in (size % 2..size).step_by(2) {
            let (upper, lower);
            (upper, rest) = rest.split_at_mut(i);
            (lower, rest) = rest.split_at_mut(i + 1);
            let factors = [factor * v[i], factor * v[i + 1]];
            lower[i] = lower[i] - factors[1] * v[i];
            for ((upper, lower), &v) in upper.iter_mut().zip(lower).zip(v) {
                (*upper, *lower) = (*upper - factors[0] * v, *lower - factors[1] * v);
            }
        }
    }
}
