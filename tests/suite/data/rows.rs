use strsaga::data::{InvalidRow, Rows};

#[test]
fn an_invalid_row_is_refused_and_leaves_no_trace() {
    let mut rows = Rows::default();
    rows.push(1.0, [(4, 1.0), (2, 3.0)]);
    let before = rows.clone();
    let infinite = f64::INFINITY;
    let cases = [
        (infinite, 1.0, (0, 1.0), InvalidRow::Label(infinite)),
        (1.0, 0.0, (0, 1.0), InvalidRow::Weight(0.0)),
        (1.0, -2.0, (0, 1.0), InvalidRow::Weight(-2.0)),
        (1.0, infinite, (0, 1.0), InvalidRow::Weight(infinite)),
        (1.0, 2.0, (0, 1e200), InvalidRow::Value { column: 0, value: 1e200 }),
        (1.0, 2.0, (9, 1.0), InvalidRow::RepeatedColumn(9)),
        (1.0, 2.0, (u32::MAX, 1.0), InvalidRow::Column),
    ];
    for (label, weight, entry, expected) in cases {
        assert_eq!(rows.try_push(label, weight, [(9, 1.0), (7, 1.0), entry]), Err(expected));
        assert_eq!(rows, before);
    }
}

#[test]
#[should_panic = "the value NaN in column 3"]
fn push_panics_on_an_invalid_row() {
    Rows::default().push(1.0, [(3, f64::NAN)]);
}
