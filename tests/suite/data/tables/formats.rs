//! Every way to write a table gives its textbook one-hot rows.

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;

use super::*;

/// Each `A`, `C` and `L` of `pattern` becomes a row's amount, city and label.
fn written(head: &str, pattern: &str) -> String {
    let rows = [("1.5", "oslo", "yes"), ("-2.25", "rome", "no"), ("0", "oslo", "no")];
    let line =
        |(amount, city, label)| pattern.replace('A', amount).replace('C', city).replace('L', label);
    head.to_owned() + &rows.map(line).concat()
}

#[test]
fn every_usual_save_gives_the_same_rows() {
    const ARFF: &str = "% made today\n@RELATION 'a shop'\n@attribute 'the amount' real\n\
                        @attribute city {oslo, 'rome'}\n@attribute bought {yes,no}\n\n@data\n";
    let expected = [
        (1.0, vec![(0, 1.5), (1, 1.0)]),
        (-1.0, vec![(0, -2.25), (2, 1.0)]),
        (-1.0, vec![(1, 1.0)]),
    ];
    let tables = [
        written("amount,city,bought\n", "A,C,L\n"),
        written("", "A,C,L\r\n"),
        written("amount\tcity\tbought\r", "A\tC\tL\r"),
        written("amount | city | bought\n", "A | C | L\n"),
        written("amount  city bought\n", "  A   C  L\n"),
        written("\"amount\",\"city\",\"bought\"\n", "\"A\",\"C\",\"L\"\n"),
        written("amount,city,bought\n", "A,\"C,\n\"\"north\"\"\",L\n"),
        written("\u{feff}amount;city;bought\r\n", "A;C;L\r\n;;\r\n").replace('.', ","),
        written("amount,city,bought\n", "\"A\",C,L\n").replace('.', ","),
        written("sep=;\namount;city;bought\n", "A;C;L\n"),
        written("Sales in May,,\nby the shop,,\n,,\namount,city,bought\n", "A,C,L\n"),
        written("Sales\n\namount,city,bought,,\n", "A,C,L,,\n\n"),
        written(",amount,city,bought\n", "0,A,C,L\n"),
        written("\"amount\" \"city\" \"bought\"\n", "\"rA\" A \"C\" \"L\"\n"),
        written("// a log\n", "{\"amount\":A,\"city\":\"C\",\"bought\":\"L\"}\n"),
        written("# amount,city,bought\n", "A,C,L\n# checked\n"),
        written("", "amount,city,bought\nA,C,L\n"),
        written(ARFF, "A,C,L\n"),
        written(ARFF, "A, 'C', \"L\" % checked\n"),
        written(ARFF, "{0 A, 1 C, 2 L}\n").replace("0 0, 1 oslo, ", ""),
        written("", "{\"amount\": A, \"city\": \"C\", \"bought\": \"L\"}\n"),
        written("\n", "{\"sale\":{\"amount\":[A],\"city\":\"\\u00e9C\"},\"bought\":\"L\"}\r\n"),
    ];
    for text in tables {
        for bytes in [text.clone().into(), archives::zip(&[("table", text.as_bytes())])] {
            let dataset = read(bytes, CLASSES).unwrap_or_else(|error| panic!("{text}\n{error}"));
            assert_eq!(plain(&dataset), expected, "{text}");
        }
    }
}

#[test]
fn a_damaged_row_is_refused_at_its_line() {
    const ARFF: &str = "@relation r\n@attribute a numeric\n@attribute y numeric\n@data\n";
    let cases: [(&str, u64, &str); 15] = [
        ("a;y\n950;2\n12.345;3\n", 3, "between semicolons"),
        ("Our log\n{\"a\":1,\"y\":2}\n", 1, "JSON object"),
        ("a,b,y\n1,2,3\n4,5\n", 3, "has 2"),
        ("a,b,y\n1,2,3\n4,5,6,7\n1,2,3\n", 3, "has 4"),
        ("a,b,y\n1,x,3\n4,\"y,6\n1,x,3\n", 3, "not closed"),
        ("a,b,y\n1,\"x\ny\",3\n4,z,\n", 4, "missing"),
        ("a;y\n1;2\n1,234;3\n", 3, "decimals or thousands"),
        ("a,y\n1,2\n1e200,3\n", 3, "overflow"),
        ("shop,a,y\nx,1,2\nz,1,2\nTotal,2,4\n", 4, "totals"),
        ("{\"a\":1,\"y\":2}\n{\"a\":1,\"y\":\n", 2, "JSON object"),
        ("{\"a\":1,\"y\":2}\n{\"a\":1,\"a\":2,\"y\":2}\n", 2, "two columns"),
        ("[{\"a\":1,\"y\":2}]\n", 1, "JSON array"),
        ("@relation r\n@attribute a relational\n", 2, "type"),
        (&format!("{ARFF}1,2\n{{1 2, 0 1}}\n"), 6, "rising"),
        (&format!("{ARFF}1,2\n3\n"), 6, "has 1"),
    ];
    for (text, line, mention) in cases {
        assert_refused(read(text, VALUES), Some(line), &[mention]);
    }
    let workbook = archives::zip(&[("xl/workbook.xml", b"<x/>"), ("xl/styles.xml", b"<x/>")]);
    assert_refused(read(workbook, VALUES), None, &["as CSV"]);
}

type Cells = (Option<f64>, Option<u8>, i8);

/// A number, its mark if any is missing, and each category in the order of first appearance.
fn one_hot(rows: &[Cells]) -> Plain {
    let first_category = 1 + usize::from(rows.iter().any(|row| row.0.is_none()));
    let mut seen = Vec::new();
    let mut encode = |&(number, category, label): &Cells| {
        let mut entries = vec![number.map_or((1, 1.0), |number| (0, number))];
        if let Some(category) = category {
            seen.extend((!seen.contains(&category)).then_some(category));
            let place = seen.iter().position(|&it| it == category).unwrap();
            entries.push((first_category + place, 1.0));
        }
        entries.retain(|&(_, value)| value != 0.0);
        (label.into(), entries)
    };
    rows.iter().map(&mut encode).collect()
}

fn in_each_format(rows: &[Cells]) -> [String; 4] {
    let write = |head: &str, missing: &str, pattern: &str| {
        table(head, rows.len(), |row| {
            let (number, category, label) = rows[row];
            pattern
                .replace('N', &number.map_or(missing.into(), |it| it.to_string()))
                .replace('C', &category.map_or(missing.into(), |it| format!("\"c,{it}x\"")))
                .replace('L', &label.to_string())
        })
    };
    let arff = "@relation r\n@attribute n real\n@attribute c string\n@attribute y real\n@data";
    [
        write("n,c,y", "", "N,C,L"),
        write("n\tc\ty", "n/a", "N\tC\tL"),
        write(arff, "?", "N,C,L"),
        write("", "null", "{\"n\":N,\"c\":C,\"y\":L}"),
    ]
}

proptest! {
    #![proptest_config(crate::setup::seeded(100))]

    #[test]
    fn each_format_gives_the_one_hot_rows(
        mut rows in vec((weighted(0.9, number()), weighted(0.9, 0..5_u8), any::<i8>()), 1..30),
    ) {
        rows.push((Some(1.0), Some(0), 1));
        for text in in_each_format(&rows) {
            prop_assert_eq!(plain(&read(&text, VALUES).unwrap()), one_hot(&rows), "{}", text);
        }
    }
}

proptest! {
    #![proptest_config(crate::setup::seeded(300))]

    #[test]
    fn numbers_are_read_as_the_standard_library_reads_them(
        texts in vec(prop_oneof!["-?[0-9]{1,9}(\\.[0-9]{0,20})?", "0\\.0{0,9}[0-9]{9,17}", tie()], 100),
    ) {
        let dataset = read(table("a,y", 100, |row| format!("1,{}", texts[row])), VALUES).unwrap();
        for (row, text) in dataset.rows().view().iter().zip(&texts) {
            prop_assert_eq!(row.label(), text.parse::<f64>().unwrap(), "{}", text);
        }
    }
}

/// As near as 19 digits come to the middle between two doubles.
fn tie() -> impl Strategy<Value = String> {
    (0..1_u128 << 52, 0..2_u128).prop_map(|(fraction, above)| {
        format!("1.{:018}", (((2 * fraction + 1) * 10_u128.pow(18)) >> 53) + above)
    })
}

fn number() -> impl Strategy<Value = f64> {
    let short = (-99_999_999_999_i64..99_999_999_999, 0..12)
        .prop_map(|(digits, places): (i64, i32)| digits as f64 / 10_f64.powi(places));
    prop_oneof![Just(0.0), short, -1e30..1e30, -1.0..1.0]
}

#[test]
fn many_blocks_give_the_same_rows_on_any_number_of_threads() {
    // The first number comes long after the sample, and new categories never stop.
    let row = |it: usize| ((it > 45_000).then_some(it as f64), Some((it / 300) as u8), it as i8);
    let rows = Vec::from_iter((0..60_000).map(row));
    let expected = one_hot(&rows);
    let [csv, others @ ..] = in_each_format(&rows);
    for text in others.into_iter().chain([csv.replace("c,1", "c\n1")]) {
        for threads in [1, 3] {
            let dataset = on_threads(threads, || read(&text, VALUES)).unwrap();
            assert!(plain(&dataset) == expected, "{threads} threads: {}", &text[..60]);
        }
    }
}
