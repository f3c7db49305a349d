//! Data sets from a program's own rows and arrays.

use ndarray::{ArrayView1, array};
use strsaga::data::{Given, Matrix, Preparation, Rows};

use super::*;

#[test]
fn rows_in_memory_are_prepared_as_a_file_is() {
    let file = file("0 1:0.5\n1 1:1 2:2\n");
    let request = Request { intercept: true, ..Request::new(source(&file), CLASSES) };
    let expected = load(&request).unwrap();
    let mut preparation = Preparation::new(CLASSES);
    preparation.intercept = true;

    let mut rows = Rows::default();
    rows.push(0.0, [(0, 0.5)]);
    rows.push(1.0, [(0, 1.0), (1, 2.0)]);
    assert_eq!(Dataset::from_rows(rows, &preparation).unwrap().rows(), expected.rows());
    let (x, y) = (array![[0.5, 0.0], [9.0, 9.0], [1.0, 2.0]], array![0.0, 7.0, 1.0]);
    let weights = array![1.0, 0.0, 1.0];
    let dense = Dataset::from_dense(x.view(), y.view(), Some(weights.view()), &preparation);
    assert_eq!(dense.unwrap().rows(), expected.rows());
}

#[test]
fn bad_arrays_are_refused() {
    let dense = |value: f64, labels: &[f64], objective| {
        let x = array![[1.0, 0.0], [value, 1.0], [0.0, 1.0]];
        Dataset::from_dense(x.view(), ArrayView1::from(labels), None, &Preparation::new(objective))
    };
    assert_refused(dense(f64::NAN, &[0.0, 1.0, 1.0], CLASSES), None, &["index 1", "NaN"]);
    assert_refused(dense(1.0, &[0.0, 1.0], CLASSES), None, &["3 rows", "2 labels"]);
    assert_refused(dense(1.0, &[0.0, 1.0, 2.0], CLASSES), None, &["3 classes"]);
    assert_refused(dense(1.0, &[0.0, 1.0, 2.0], RATINGS), None, &["index 0", "not a rating"]);
    let empty = Dataset::from_rows(Rows::default(), &Preparation::new(VALUES));
    assert_refused(empty, None, &["no rows"]);
}

/// Two columns, of which the second is empty, and labels that are places among `names`.
fn matrix(name: &str, rows: &[(f64, f64)], names: &[&str]) -> Source {
    let mut matrix = Matrix {
        rows: Rows::default(),
        columns: 2,
        dense: true,
        label_names: names.iter().map(|&it| it.into()).collect(),
    };
    rows.iter().for_each(|&(label, value)| matrix.rows.push(label, [(0, value)]));
    Source::Memory(Given::matrix(name, matrix))
}

#[test]
fn a_given_matrix_is_the_data_set_of_its_array() {
    let given = load(&Request::new(
        matrix("rows in memory", &[(-0.0, 0.5), (1.0, 2.0), (0.0, 3.0)], &[]),
        CLASSES,
    ))
    .unwrap();
    let (x, y) = (array![[0.5, 0.0], [2.0, 0.0], [3.0, 0.0]], array![0.0, 1.0, 0.0]);
    let dense = Dataset::from_dense(x.view(), y.view(), None, &Preparation::new(CLASSES)).unwrap();
    assert_eq!((given.rows(), given.description()), (dense.rows(), dense.description()));
    assert_refused(load(&Request::new(matrix("none", &[], &[]), CLASSES)), None, &["no rows"]);
}

#[test]
fn a_test_matrix_may_number_its_text_labels_differently() {
    let training =
        Request::new(matrix("training", &[(0.0, 1.0), (1.0, 2.0)], &["yes", "no"]), CLASSES);
    let with_test = |names| {
        load(&Request { test: Some(matrix("test", &[(0.0, 3.0)], names)), ..training.clone() })
    };
    let labels = plain(&with_test(&["no"]).unwrap()).into_iter().map(|(label, _)| label);
    assert_eq!(Vec::from_iter(labels), [1.0, -1.0, -1.0]);
    assert_refused(with_test(&["maybe"]), None, &["test: ", "\"maybe\""]);
    assert_refused(with_test(&[]), None, &["differ in form"]);
}
