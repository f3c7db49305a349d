//! Saving, resuming and forgetting.

use proptest::prelude::*;
use rand::seq::IndexedRandom;
use strsaga::algorithm::{Algorithm, State};
use strsaga::data::Rows;
use strsaga::model::Loss;

use super::{Dice, INTERCEPT, LOSSES, SHAPES, for_each_shape, learn, margins, start, weights};

const LISTS: [&str; 14] = [
    "rows",
    "weights",
    "calibration",
    "shares",
    "noise",
    "common",
    "gauges",
    "means",
    "variances",
    "links",
    "anchored",
    "sparse",
    "mean_unit",
    "wide",
];

fn saved(algorithm: &dyn Algorithm) -> State<'static> {
    let mut state = State::default();
    algorithm.save(&mut state);
    state
}

fn trained(loss: Loss, rows: &Rows) -> Box<dyn Algorithm> {
    let mut algorithm = start(loss);
    learn(&mut *algorithm, rows.view());
    algorithm
}

fn numbers(state: &State) -> Vec<f64> {
    LISTS.iter().flat_map(|name| state.list(name).unwrap()).copied().collect()
}

proptest! {
    #![proptest_config(crate::setup::seeded(16))]

    #[test]
    fn a_resumed_run_equals_an_uninterrupted_one(seed: u64, runs in prop::collection::vec(0..40_usize, 12)) {
        for_each_shape(seed, runs.iter().sum(), |shape, loss, rows| {
            let rows = crate::samples::reweighted(rows.view(), |index, _| (1 + index % 4) as f64);
            let (mut state, mut actual) = (saved(&*start(loss)), Vec::new());
            for &run in &runs {
                let mut resumed = start(loss);
                resumed.restore(&state).unwrap();
                actual.extend(learn(&mut *resumed, rows.view().slice(actual.len()..actual.len() + run)));
                state = saved(&*resumed);
            }
            assert_eq!(actual, margins(loss, &rows), "{shape:?}, {loss:?}");
            assert_eq!(numbers(&state), numbers(&saved(&*trained(loss, &rows))), "{shape:?}, {loss:?}");
        });
    }

    /// No columns change groups between rows 129 and 255. If they did, their numbers would set their order.
    #[test]
    fn a_forgotten_column_is_as_good_as_new(seed: u64, column in 1..8_u32, count in 129..190_usize) {
        for_each_shape(seed, count + 60, |shape, loss, rows| {
            let (past, future) = (rows.view().slice(0..count), rows.view().slice(count..count + 60));
            let [mut reused, mut fresh] = [(); 2].map(|()| {
                let mut algorithm = start(loss);
                learn(&mut *algorithm, past);
                algorithm.forget(column as usize);
                algorithm
            });
            assert_eq!(weights(&*reused, 8)[column as usize], 0.0);
            let future = crate::samples::reweighted(future, |_, _| 1.0);
            let moved = super::changed(&future, |y| y, |it, x| (if it == column { 70 } else { it }, x));
            let off = super::distance(&learn(&mut *reused, future.view()), &learn(&mut *fresh, moved.view()));
            assert!(off < 1e-12, "{shape:?}, {loss:?}: {off:e}");
        });
    }
}

#[test]
fn forgetting_a_column_leaves_the_rows_that_lack_it_alone() {
    for_each_shape(2, 300, |shape, loss, rows| {
        let (mut algorithm, features) = (trained(loss, &rows), rows.view().features());
        for column in (1..features).filter(|_| shape.intercept) {
            let mut expected = weights(&*algorithm, features);
            expected[column] = 0.0;
            algorithm.forget(column);
            let off = super::distance(&weights(&*algorithm, features), &expected);
            assert!(off < 1e-12, "{shape:?}, {loss:?}, column {column}: {off:e}");
        }
    });
}

/// A weight that is dropped must leave no trace in the links of the one that takes its place.
#[test]
fn the_order_of_forgetting_does_not_matter_to_what_is_learnt_next() {
    let (shape, loss) = (super::Shape { full: 6, partial: 0, intercept: true }, Loss::Squared);
    // The rows that follow are too few to move a unit, whose turns depend on the places.
    let (rows, mut next) = (shape.rows(1, 1000, loss), Rows::default());
    for row in rows.view().slice(0..3).iter() {
        let entries = row.entries().map(|(column, x)| (column as u32, x));
        next.push(row.label(), entries.filter(|(column, _)| ![2, 5].contains(column)));
    }
    let [one, other] = [[2, 5], [5, 2]].map(|columns| {
        let mut algorithm = trained(loss, &rows);
        columns.into_iter().for_each(|column| algorithm.forget(column));
        learn(&mut *algorithm, next.view());
        weights(&*algorithm, 7)
    });
    assert!(super::distance(&one, &other) < 1e-12);
}

#[test]
fn every_column_of_a_very_long_row_can_be_forgotten() {
    const COLUMNS: u32 = 100_000;
    let mut rows = Rows::default();
    rows.push(1.0, (0..COLUMNS).map(|column| (column, 1.0)));
    let mut algorithm = trained(Loss::Logistic, &rows);
    (0..COLUMNS as usize).for_each(|column| algorithm.forget(column));
    assert_eq!(learn(&mut *algorithm, rows.view()), [0.0]);
    assert!(algorithm.predict(rows.view().row(0)) > 0.0);
}

#[test]
fn the_state_grows_with_the_columns_and_holds_no_row() {
    let (shape, loss) = (SHAPES[1], Loss::Squared);
    let (short, long) = (shape.rows(1, 256, loss), shape.rows(1, 4096, loss));
    let stored = numbers(&saved(&*trained(loss, &long)));
    assert_eq!(stored.len(), numbers(&saved(&*trained(loss, &short))).len());
    for row in long.view().iter() {
        let kept = row.values()[..30].iter().filter(|value| stored.contains(value)).count();
        assert!(kept <= 2 && !stored.contains(&row.label()));
    }
}

#[test]
fn a_state_that_is_not_whole_is_refused() {
    let state = saved(&*trained(Loss::Logistic, &SHAPES[2].rows(1, 100, Loss::Logistic)));
    let is_refused = |name: &str, change: &dyn Fn(&mut Vec<f64>)| {
        let mut damaged = State::default();
        for other in LISTS {
            let mut list = state.list(other).unwrap().to_vec();
            if other == name {
                change(&mut list);
            }
            damaged.put(other, list);
        }
        start(Loss::Logistic).restore(&damaged).is_none()
    };
    for name in LISTS {
        assert!(!is_refused(name, &|_| ()), "{name}");
        assert!(is_refused(name, &|list| _ = list.pop()), "{name}");
        assert!(is_refused(name, &Vec::clear), "{name}");
    }
    assert!(is_refused("common", &|columns| columns[1] = columns[0]));
    assert!(is_refused("common", &|columns| columns[1] = 1e9));
}

#[test]
fn values_of_any_size_leave_a_finite_state() {
    const SIZES: [f64; 9] = [0.0, 1.0, -1.0, 3.0, 1e-9, 1e9, -1e40, 1e-300, 1e150];
    for seed in 0..400 {
        let (mut dice, mut rows) = (Dice::new(seed), Rows::default());
        let (loss, width) = (LOSSES[seed as usize % 2], [3, 40][seed as usize / 2 % 2]);
        let (intercept, wildness) = (seed / 4 % 2 == 0, [0.002, 0.05, 1.0][seed as usize % 3]);
        let value = |dice: &mut Dice| match dice.hits(wildness) {
            true => *SIZES.choose(&mut dice.0).unwrap(),
            false => dice.normal(),
        };
        for _ in 0..300 {
            let mut entries = Vec::from_iter(intercept.then_some(INTERCEPT));
            for column in 1..=width {
                if dice.hits(1.0_f64.min(2.0 / f64::from(column))) {
                    entries.push((column, value(&mut dice)));
                }
            }
            let label =
                if loss == Loss::Squared { value(&mut dice) } else { dice.label(loss, 0.0) };
            let weight =
                if seed % 5 == 0 { value(&mut dice).abs().clamp(1e-15, 1e15) } else { 1.0 };
            rows.push_weighted(label, weight, entries);
        }
        let state = saved(&*trained(loss, &rows));
        for name in LISTS {
            assert!(
                state.list(name).unwrap().iter().all(|it| it.is_finite()),
                "{name}, seed {seed}"
            );
        }
    }
}
