//! Tables that are read one row at a time.

use std::io::Cursor;

use strsaga::data::{Encoding, RowReader};

use super::*;

const TRAINING: &str = "age,city,bought\n30,oslo,yes\n50,rome,no\n,oslo,no\n";

fn reader(text: &str) -> RowReader {
    RowReader::new("table", Cursor::new(text.to_owned())).unwrap()
}

/// Each row's entries by name, in alphabetical order.
fn by_name(reader: &mut RowReader) -> Vec<String> {
    let mut rows = Vec::new();
    while let Some(entries) = reader.next_row().unwrap().map(|row| row.entries.to_vec()) {
        let named = |&(id, value): &(u64, f64)| format!("{}:{value}", reader.name_of(id).unwrap());
        let mut entries = Vec::from_iter(entries.iter().map(named));
        entries.sort();
        rows.push(entries.join(" "));
    }
    rows
}

/// The training table's, as it comes back from a model's file.
fn encoding() -> Encoding {
    let mut reader = reader(TRAINING);
    by_name(&mut reader);
    postcard::from_bytes(&postcard::to_stdvec(reader.encoding().unwrap()).unwrap()).unwrap()
}

#[test]
fn a_missing_number_is_the_mean_of_the_earlier_ones() {
    let mut reader = reader(TRAINING);
    let expected =
        ["age:30 city=oslo:1", "age:50 city=rome:1", "age is missing:1 age:40 city=oslo:1"];
    assert_eq!(by_name(&mut reader), expected);
    assert_eq!(reader.missing_values(), 1);
}

#[test]
fn a_row_of_weight_zero_is_given_and_does_not_count_in_the_mean() {
    let columns = Columns { weight: named("w"), ..Columns::default() };
    let mut reader = reader("a,w,y\n2,1,0\n90,0,1\n,1,0\n").with_columns(columns);
    assert_eq!(by_name(&mut reader), ["a:2", "a:90", "a is missing:1 a:2"]);
}

#[test]
fn rows_to_predict_may_come_in_any_order_and_without_the_label() {
    let mut training = reader(TRAINING);
    let expected: Vec<_> =
        (0..3).map(|_| training.next_row().unwrap().unwrap().entries.to_vec()).collect();
    for text in [
        "city;extra;age\noslo;1;30\nrome;2;50\noslo;3;\n",
        "bought,AGE,city\n?,30,oslo\n,50,rome\nno,NA,oslo\n",
        "30,oslo\n50,rome\n,oslo\n",
        "{\"city\":\"oslo\",\"age\":30}\n{\"age\":50,\"city\":\"rome\"}\n{\"city\":\"oslo\"}\n",
    ] {
        let mut reader = reader(text).encoded_as(Some(encoding())).unlabelled();
        for entries in &expected {
            assert_eq!(reader.next_row().unwrap().unwrap().entries, entries, "{text}");
        }
        assert_eq!(reader.encoding(), Some(&encoding()));
    }
    let mut lacking = reader("age,town\n30,oslo\n").encoded_as(Some(encoding())).unlabelled();
    assert!(lacking.next_row().unwrap_err().to_string().contains("lacks the column \"city\""));
}

#[test]
fn rows_that_are_read_again_do_not_count_twice_in_the_means() {
    let mut reader =
        reader(&format!("{TRAINING}100,rome,no\n,rome,no\n")).encoded_as(Some(encoding()));
    for _ in 0..3 {
        reader.next_row().unwrap();
    }
    reader.restore_means(&encoding());
    assert_eq!(by_name(&mut reader)[1], "age is missing:1 age:60 city=rome:1");
}

#[test]
fn a_bad_row_can_be_skipped_and_an_id_comes_back() {
    let columns = Columns { id: named("key"), ..Columns::default() };
    let text = "key,a,y\n\"k,1\",1,0\nk2,oops,1\nk3,2\nk4,3,1\n";
    let mut reader = reader(text).with_columns(columns);
    assert_eq!(reader.next_row().unwrap().unwrap().name, Some("k,1"));
    assert_eq!(reader.next_row().unwrap_err().line, Some(3));
    assert_eq!(reader.next_row().unwrap_err().line, Some(4));
    let row = reader.next_row().unwrap().unwrap();
    assert_eq!((row.name, row.entries), (Some("k4"), &[(2, 3.0)][..]));
}

#[test]
fn a_row_is_given_as_soon_as_it_is_complete() {
    let pieces = vec!["age,city,bought\n", "30,oslo,yes\n", "50,\"ro\n", "me\",no\n"];
    let mut reader = RowReader::new("pipe", live::Pipe(pieces.into_iter())).unwrap();
    for (line, age) in [(2, 30.0), (3, 50.0)] {
        assert_eq!(reader.next_row().unwrap().unwrap().entries[0], (1, age));
        assert_eq!((reader.line(), reader.is_drained()), (line, true));
    }
}
