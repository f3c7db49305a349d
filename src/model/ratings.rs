//! A stream's ratings, grouped by their users or by their items.

use super::Factorization;
use super::kernel::{Batch, Lanes, inner, vectorized};
use crate::data::RowsView;

/// A rating, as its user or its item sees it.
#[derive(Clone, Copy, Default)]
pub struct Rating {
    /// Its place in the stream.
    pub index: u32,
    /// The item's column for a user, and the user's for an item.
    pub partner: u32,
    pub value: f64,
    pub weight: f64,
}

/// The ratings of each user, or of each item, in the order of their arrival.
pub struct Side {
    ratings: Vec<Rating>,
    /// Each column that has ratings, and where those begin and end.
    groups: Vec<[u32; 3]>,
}

impl Side {
    /// That of the users, and that of the items.
    pub fn both(rows: RowsView) -> [Self; 2] {
        [0, 1].map(|side| {
            let mut places = vec![0_u32; rows.features()];
            rows.walk(0..rows.len()).for_each(|(_, row)| places[row.columns()[side] as usize] += 1);
            let (mut groups, mut start) = (Vec::new(), 0);
            for (column, place) in (0..).zip(&mut places).filter(|(_, count)| **count > 0) {
                let end = start + std::mem::replace(place, start);
                groups.push([column, std::mem::replace(&mut start, end), end]);
            }
            let mut ratings = vec![Rating::default(); rows.len()];
            for (index, row) in rows.walk(0..rows.len()) {
                let (own, partner) = (row.columns()[side] as usize, row.columns()[1 - side]);
                let (index, value, weight) = (index as u32, row.label(), row.weight());
                ratings[places[own] as usize] = Rating { index, partner, value, weight };
                places[own] += 1;
            }
            Self { ratings, groups }
        })
    }

    /// Each column that has ratings, with those.
    #[inline(always)]
    pub fn columns(&self) -> impl ExactSizeIterator<Item = (usize, &[Rating])> {
        self.groups.iter().map(|&[column, start, end]| {
            (column as usize, &self.ratings[start as usize..end as usize])
        })
    }
}

/// The weighted sum of the ratings' terms in each lane, on that lane's prefix. The last prefix is
/// the longest.
///
/// It reads the larger side's factors in order, so that only the smaller side's need stay cached.
pub fn total_loss(
    Factorization { rank, l2, .. }: Factorization,
    sides: &[Side; 2],
    lengths: Batch,
    factors: &[Batch],
) -> Batch {
    let larger = usize::from(sides[1].groups.len() > sides[0].groups.len());
    let (zero, longest) = (Batch::splat(0.0), lengths.last() as u32);
    let mut norms = vec![zero; sides[1 - larger].groups.last().map_or(0, |it| it[0] as usize + 1)];
    vectorized!(|| {
        for (column, _) in sides[1 - larger].columns() {
            let partner = &factors[column * rank..][..rank];
            norms[column] = inner(partner, partner);
        }
        let mut total = zero;
        for (column, ratings) in sides[larger].columns() {
            let own = &factors[column * rank..][..rank];
            let (norm, mut sum) = (inner(own, own), zero);
            for rating in ratings.iter().take_while(|rating| rating.index < longest) {
                let partner = rating.partner as usize;
                let error = inner(own, &factors[partner * rank..][..rank]) - rating.value;
                let term = (error * error + (norm + norms[partner]) * l2) * rating.weight;
                sum = sum + Batch::splat(rating.index.into()).if_below(lengths, term, zero);
            }
            total = total + sum;
        }
        total * 0.5
    })
}
