//! What the predictions do not depend on, and that they come from one linear model.

use proptest::prelude::*;
use strsaga::data::Rows;
use strsaga::model::Loss;

use super::{INTERCEPT, changed, distance, for_each_shape, learn, margins, start, weights};
use crate::samples::reweighted;

const ROWS: usize = 300;

/// Rounding to single precision may fall either way.
const TOLERANCE: f64 = 1e-5;

/// A signed size from 10^−`digits` to 10^`digits`.
fn size(digits: f64) -> impl Strategy<Value = f64> {
    (-digits..digits, any::<bool>())
        .prop_map(|(exponent, flips)| 10_f64.powf(exponent) * if flips { -1.0 } else { 1.0 })
}

proptest! {
    #![proptest_config(crate::setup::seeded(12))]

    #[test]
    fn the_unit_of_a_feature_does_not_matter(seed: u64, units in prop::collection::vec(size(100.0), 50)) {
        for_each_shape(seed, ROWS, |shape, loss, rows| {
            let other = changed(&rows, |y| y, |column, x| (column, x * units[column as usize]));
            let off = distance(&margins(loss, &other), &margins(loss, &rows));
            assert!(off < TOLERANCE, "{shape:?}, {loss:?}: {off:e}");
        });
    }

    #[test]
    fn the_offset_of_a_feature_that_every_row_has_does_not_matter(
        seed: u64, offsets in prop::collection::vec(size(7.0), 50),
    ) {
        for_each_shape(seed, ROWS, |shape, loss, rows| {
            let moves = |column| shape.intercept && (1..=shape.full).contains(&column);
            let shift = |column, x| (column, if moves(column) { x + offsets[column as usize] } else { x });
            let off = distance(&margins(loss, &changed(&rows, |y| y, shift)), &margins(loss, &rows));
            assert!(off < TOLERANCE, "{shape:?}, {loss:?}: {off:e}");
        });
    }

    #[test]
    fn the_unit_and_the_offset_of_a_target_do_not_matter(seed: u64, unit in size(100.0), offset in size(7.0)) {
        for shape in super::SHAPES {
            let (loss, offset) = (Loss::Squared, if shape.intercept { offset } else { 0.0 });
            let rows = shape.rows(seed, ROWS, loss);
            let other = margins(loss, &changed(&rows, |y| (y + offset) * unit, |column, x| (column, x)));
            let other = Vec::from_iter(other.iter().map(|margin| margin / unit - offset));
            // Before the first row it can only say 0.
            let off = distance(&other[1..], &margins(loss, &rows)[1..]);
            prop_assert!(off < TOLERANCE, "{shape:?}: {off:e}");
        }
    }

    #[test]
    fn the_unit_of_the_weights_of_rows_does_not_matter(seed: u64, unit in size(12.0)) {
        for_each_shape(seed, ROWS, |shape, loss, rows| {
            let run = |unit: f64| margins(loss, &reweighted(rows.view(), |index, _| unit * (1 + index % 5) as f64));
            let off = distance(&run(unit.abs()), &run(1.0));
            assert!(off < TOLERANCE, "{shape:?}, {loss:?}: {off:e}");
        });
    }

    #[test]
    fn every_prediction_is_that_of_the_weights_before_the_row(seed: u64) {
        for_each_shape(seed, ROWS, |shape, loss, rows| {
            let (mut algorithm, rows) = (start(loss), rows.view());
            for (index, row) in rows.iter().enumerate() {
                let weights = weights(&*algorithm, rows.features());
                let expected = row.entries().map(|(column, x)| weights[column] * x).sum();
                let mut actual = vec![algorithm.predict(row)];
                actual.extend(learn(&mut *algorithm, rows.slice(index..index + 1)));
                assert!(distance(&actual, &[expected; 2]) < 1e-10, "{shape:?}, {loss:?}, row {index}");
            }
        });
    }
}

#[test]
fn a_stated_zero_is_the_same_as_none() {
    for_each_shape(1, ROWS, |shape, loss, rows| {
        let mut stated = Rows::default();
        for row in rows.view().iter() {
            let absent = (1..60).filter(|column| !row.columns().contains(column));
            let entries = row.entries().map(|(column, x)| (column as u32, x));
            stated.push(row.label(), absent.map(|column| (column, 0.0)).chain(entries));
        }
        assert_eq!(margins(loss, &stated), margins(loss, &rows), "{shape:?}, {loss:?}");
    });
}

/// An experiment's intercept is its last column, and column 0 may look constant for a while.
#[test]
fn any_constant_column_serves_as_the_intercept() {
    let shape = super::Shape { full: 4, partial: 0, intercept: true };
    for loss in super::LOSSES {
        let (mut first, mut last) = (Rows::default(), Rows::default());
        for (index, row) in shape.rows(1, ROWS, loss).view().iter().enumerate() {
            let x = if index < 20 { 7.0 } else { (index % 5) as f64 + 0.5 };
            let features = row.entries().take(4).map(|(column, x)| (column as u32, x + 1e4));
            first.push(row.label(), features.clone().chain([(5, x), INTERCEPT]));
            last.push(row.label(), features.chain([(0, x), (5, -3.0)]));
        }
        let (first, last) = (margins(loss, &first), margins(loss, &last));
        // Row 20 is predicted while column 0 still carries the intercept.
        let off = distance(&last[..20], &first[..20]).max(distance(&last[21..], &first[21..]));
        assert!(off < TOLERANCE, "{loss:?}: {off:e}");
    }
}
