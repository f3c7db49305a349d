//! What each column is taken as.

use strsaga::data::Label;

use super::*;

#[test]
fn columns_are_chosen_by_name_or_by_number() {
    let text = "Bought,id,zip,n,age\nyes,a,10,3,31\nno,b,20,0,40\nmaybe,c,20,1,50\nno,d,10,1,0\n";
    let columns = Columns {
        label: named("bought"),
        positive: Some(vec![Label::parse("maybe"), Label::parse("yes")]),
        ignore: vec![ColumnName::Number(2)],
        categorical: vec!["3".into()],
        weight: named("n"),
        ..Columns::default()
    };
    let dataset = read_as(text, columns, CLASSES).unwrap();
    let expected = [
        (1.0, vec![(0, 1.0), (2, 31.0)]),
        (1.0, vec![(1, 1.0), (2, 50.0)]),
        (-1.0, vec![(0, 1.0)]),
    ];
    assert_eq!(plain(&dataset), expected);
    assert_eq!(dataset.rows().view().total_weight(), 5.0);
    assert_eq!(dataset.description().weightless_rows, 1);
    let expected = [Role::TextLabel, Role::Ignored, Role::Category, Role::Weight, Role::Number];
    assert_eq!(roles(&dataset), expected);
}

#[test]
fn a_choice_that_cannot_be_met_is_refused() {
    let label = |name| Columns { label: named(name), ..Columns::default() };
    let cases = [
        ("a,y\n1,2\n", label("z"), "Choose among \"a\", \"y\""),
        ("a,y\n1,2\n", Columns { weight: named("y"), ..label("y") }, "two uses"),
        ("a,y\n1,2\n", Columns { weight: named("a"), ..label("y") }, "at least one"),
        ("a,a,y\n1,2,3\n", label("y"), "two columns"),
        ("1 1:1\n", label("y"), "LIBSVM"),
    ];
    for (text, columns, mention) in cases {
        assert_refused(read_as(text, columns, VALUES), None, &[mention]);
    }
}

#[test]
fn a_stray_word_among_numbers_is_an_error_wherever_it_stands() {
    for stray in [0, 7, 999, 1000, 40_000] {
        let cell = |row| if row == stray { "oops".into() } else { format!("{row}.5") };
        let text = table("a,b,y", 50_000, |row| format!("{},1,{row}", cell(row)));
        assert_refused(read(text, VALUES), Some(stray as u64 + 2), &["\"oops\"", "\"a\""]);
    }
    let cell = |row| if row < 2000 { "unknown".into() } else { format!("{row}.5") };
    let text = table("a,y", 3000, |row| format!("{},{row}", cell(row)));
    assert_refused(read(text, VALUES), Some(2012), &["\"unknown\"", "holds numbers"]);
    let prices = table("price,y", 50, |row| format!("${row}.99,{row}"));
    assert_refused(read(prices, VALUES), Some(2), &["\"$0.99\"", "no unit"]);
}

#[test]
fn a_column_that_differs_in_every_row_is_named() {
    let text = table("request,a,y", 50, |row| format!("r{row}x,{},{row}", row % 3));
    assert_refused(read(&text, VALUES), None, &["\"request\"", "every row"]);
    let kept = Columns { categorical: vec!["request".into()], ..Columns::default() };
    assert_eq!(read_as(&text, kept, VALUES).unwrap().description().features, 51);
}

#[test]
fn a_likely_mistake_is_read_with_a_doubt() {
    let doubts = |name: &str, cell: fn(usize) -> String| {
        let text = table(&format!("{name},y"), 50, |row| format!("{},{row}", cell(row)));
        read(text, VALUES).unwrap().description().doubts().join("\n")
    };
    assert!(doubts("row", |row| row.to_string()).contains("\"row\" is different in every row"));
    assert!(doubts("t", |row| (1_700_000_000 + row / 2).to_string()).contains("like times"));
    assert!(doubts("t", |row| format!("2024-01-0{}", 1 + row % 9)).contains("like times"));
    assert!(doubts("zip", |row| format!("{:05}", row % 7 * 5000)).contains("like codes"));
    assert!(doubts("store_id", |row| (row % 7).to_string()).contains("like codes"));
    assert!(doubts("city", |row| ["Oslo", "oslo."][row % 2].into()).contains("\"oslo.\""));
    assert_eq!(doubts("paid", |row| (row * 37 % 101).to_string()), "");
    assert_eq!(doubts("blood", |row| ["A+", "A-"][row % 2].into()), "");
}

#[test]
fn short_categories_of_different_columns_are_different_features() {
    let text = table("a,b,c,d,y", 12_000, |row| format!("{row},").repeat(4) + "1");
    let categorical = (1..=4).map(ColumnName::Number).collect();
    let dataset = read_as(&text, Columns { categorical, ..Columns::default() }, VALUES).unwrap();
    assert_eq!(dataset.description().features, 48_000);
}

#[test]
fn a_test_file_is_matched_by_name_and_may_bring_new_categories() {
    let training = "a,city,y\n1,oslo,no\n2,rome,yes\n";
    let dataset = read_with_test(training, "y;city;a\nyes;bern;3\nno;rome;4\n", CLASSES).unwrap();
    let expected = [(1.0, vec![(0, 3.0), (3, 1.0)]), (-1.0, vec![(0, 4.0), (2, 1.0)])];
    assert_eq!(plain(&dataset)[2..], expected);
    assert_refused(read_with_test(training, "a,y\n1,no\n", CLASSES), None, &["\"city\""]);
    assert_refused(read_with_test(training, "1 1:1\n", CLASSES), Some(1), &["LIBSVM"]);
}

#[test]
fn the_later_of_two_words_is_the_positive_label() {
    for (negative, positive) in [("no", "Yes"), ("FALSE", "True"), ("DOWN", "UP"), ("ham", "spam")]
    {
        let dataset = read(format!("a,y\n1,{positive}\n2,{negative}\n"), CLASSES).unwrap();
        assert_eq!(plain(&dataset), [(1.0, vec![(0, 1.0)]), (-1.0, vec![(0, 2.0)])]);
    }
}

#[test]
fn a_key_of_json_may_come_late_or_in_any_order() {
    let text = "{\"a\":1,\"y\":2}\n{\"y\":3,\"tag\":\"x\",\"a\":2}\n{\"y\":4,\"a\":true}\n";
    let expected = [(2.0, vec![(0, 1.0)]), (3.0, vec![(0, 2.0), (1, 1.0)]), (4.0, vec![(0, 1.0)])];
    assert_eq!(plain(&read(text, VALUES).unwrap()), expected);
}
