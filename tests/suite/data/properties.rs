use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use strsaga::data::{Blueprint, RowReader};
use strsaga::random::Seed;

use super::*;

type Written = Vec<(f64, BTreeMap<u64, f64>)>;

/// The textbook reader of tidy text, on the standard library's numbers.
fn textbook(text: &str) -> Written {
    let row = |line: &str| {
        let mut tokens = line.split(' ');
        let label = tokens.next().unwrap().parse().unwrap();
        let pairs = tokens.map(|token| token.split_once(':').unwrap());
        let entries = pairs.map(|(id, value)| (id.parse().unwrap(), value.parse().unwrap()));
        (label, entries.filter(|&(_, value)| value != 0.0).collect())
    };
    text.lines().map(row).collect()
}

fn ranked(rows: &Written) -> Plain {
    let ids: BTreeSet<u64> = rows.iter().flat_map(|row| row.1.keys().copied()).collect();
    let ids = Vec::from_iter(ids);
    let entry = |(id, &value)| (ids.binary_search(id).unwrap(), value);
    rows.iter().map(|(label, entries)| (*label, entries.iter().map(entry).collect())).collect()
}

/// Writes the rows in a style that `seed` chooses anew for every token.
fn write(rows: &Written, seed: u64) -> String {
    let random = &mut Seed::new(seed, 0).generator("style");
    let mut text = String::new();
    for (label, entries) in rows {
        let mut pairs = Vec::from_iter(entries);
        if random.random() {
            pairs.shuffle(random);
        }
        text += ["", "", " ", "\n", "# 1:1\r\n"].choose(random).unwrap();
        text += &if random.random() { format!("{label:+}") } else { format!("{label:e}") };
        for (id, value) in pairs {
            text += [" ", " ", "\t", "   ", " qid:3 "].choose(random).unwrap();
            text += &if random.random() {
                format!("{id}:{value}")
            } else {
                format!("{id:03}:{value:E}")
            };
        }
        text += ["\n", " \n", "\r\n", "\r", " # 2:x\n"].choose(random).unwrap();
    }
    text
}

fn rows() -> impl Strategy<Value = Written> {
    let id =
        prop_oneof![0..40_u64, 4_194_300..4_194_310_u64, 9_999_990..10_000_010_u64, any::<u64>()];
    let value = || {
        let short = (-999_999_999..999_999_999, 0..10)
            .prop_map(|(digits, places): (i32, i32)| f64::from(digits) / 10_f64.powi(places));
        prop_oneof![Just(1.0), short, -1e150..1e150, -1e-300..1e-300]
            .prop_filter("zero", |x| *x != 0.0)
    };
    vec((value(), btree_map(id, value(), 0..8)), 1..12)
}

fn nearly_data() -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "1",
        "0",
        "98765432",
        ":",
        "::",
        ".",
        "-",
        "+",
        "e",
        " ",
        "\t",
        "\n",
        "\r",
        "#",
        ",",
        ";",
        "\"",
        "qid:",
        "nan",
        "user,item,rating",
        "\u{feff}",
        "1 1:1",
        "BZh9",
        "PK\x03\x04",
    ];
    let text = vec(select(pieces.to_vec()), 0..30).prop_map(|pieces| pieces.concat().into());
    prop_oneof![4 => text, 1 => vec(any::<u8>(), 0..60)]
}

proptest! {
    #![proptest_config(crate::setup::seeded(60))]

    #[test]
    fn writing_then_reading_is_the_identity_in_any_style(rows in rows(), styles: (u64, u64)) {
        let first = read(write(&rows, styles.0), VALUES).unwrap();
        let second = read(write(&rows, styles.1), VALUES).unwrap();
        prop_assert_eq!(plain(&first), ranked(&rows));
        prop_assert_eq!(first.rows(), second.rows());
        prop_assert_eq!(&first.description().hash, &second.description().hash);
    }
}

proptest! {
    #![proptest_config(crate::setup::seeded(1000))]

    #[test]
    fn numbers_are_read_as_the_standard_library_reads_them(
        text in "1( [0-9]{1,19}:[-+]?([0-9]{1,2}|[0-9]?\\.[0-9]{1,10}|[0-9]\\.)(e-?[0-9])?\n1){8}\n",
    ) {
        let mut reader = RowReader::new("text", std::io::Cursor::new(text.clone())).unwrap();
        for (_, entries) in textbook(&text) {
            prop_assert_eq!(reader.next_row().unwrap().unwrap().entries, Vec::from_iter(entries));
        }
    }

    #[test]
    fn no_bytes_cause_a_panic_or_a_column_out_of_range(bytes in nearly_data()) {
        for dataset in [CLASSES, VALUES, RATINGS].into_iter().flat_map(|task| read(&bytes, task)) {
            for row in dataset.rows().view().iter() {
                prop_assert!(row.columns().is_sorted_by(|a, b| a < b));
                prop_assert!(row.entries().all(|(column, value)| column < row.features() && value.is_finite()));
            }
        }
    }
}

#[test]
fn many_blocks_give_the_textbook_rows_on_any_number_of_threads() {
    let wide = Blueprint { features: 9_000_000, ..synthetic::blueprint(8000) };
    let long_line = Blueprint { rows: 1, nonzeros: 30_000, ..wide };
    let text: String = wide.lines().chain(long_line.lines()).chain(wide.lines().take(9)).collect();
    let expected = ranked(&textbook(&text));
    let hashes = [1, 2, 7].map(|threads| {
        let dataset = on_threads(threads, || read(&text, VALUES)).unwrap();
        assert!(plain(&dataset) == expected, "{threads} threads");
        dataset.description().hash.clone()
    });
    assert!(hashes.iter().all(|hash| *hash == hashes[0]));
}
