use super::*;

const CLEAN: &str = "-1 2:4 5:-0.25\n+1 3:1\n+1\n-1 2:1e-3 3:7 9:2\n";

fn clean_rows() -> Plain {
    vec![
        (-1.0, vec![(0, 4.0), (2, -0.25)]),
        (1.0, vec![(1, 1.0)]),
        (1.0, vec![]),
        (-1.0, vec![(0, 0.001), (1, 7.0), (3, 2.0)]),
    ]
}

#[test]
fn every_spelling_gives_the_same_rows_and_hash() {
    let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(order).collect()
    };
    let spellings: [(&str, Vec<u8>); 14] = [
        ("ids from 0", b"-1 0:4 3:-0.25\n+1 1:1\n+1\n-1 0:1e-3 1:7 7:2\n".into()),
        ("unsorted", b"-1 5:-0.25 2:4\n+1 3:1\n+1\n-1 9:2 2:1e-3 3:7\n".into()),
        ("explicit zeros", b"-1 1:0 2:4 5:-0.25\n+1 3:1 4:-0.0\n+1 8:0\n-1 2:1e-3 3:7 9:2\n".into()),
        ("numbers", b"-1.0 02:4. 5:-.25\n1 3:+1\n1e0\n-1 2:0.0010000000000 3:0.7E+01 9:2\n".into()),
        (
            "64-bit ids",
            b"-1 2:4 4294967298:-0.25\n+1 4194304:1\n+1\n-1 18446744073709551615:2 2:1e-3 4194304:7\n"
                .into(),
        ),
        (
            "comments and qid",
            b"# caf\xe9\n-1 qid:1 2:4 5:-0.25 # 6:6\n+1 qid:1 3:1#x\n+1 qid:2\n-1 2:1e-3 3:7 9:2\n#".into(),
        ),
        ("blanks", b"\n  -1\t2:4   5:-0.25 \t\n \n+1 3:1\n+1 \n-1 2:1e-3 3:7 9:2".into()),
        ("CRLF", CLEAN.replace('\n', "\r\n").into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("CR CR LF", CLEAN.replace('\n', "\r\r\n").into()),
        ("byte order mark", format!("\u{feff}{CLEAN}").into()),
        ("joined files with marks", CLEAN.replace("\n+", "\n\u{feff}+").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
    ];
    let clean = read(CLEAN, CLASSES).unwrap();
    assert_eq!(plain(&clean), clean_rows());
    let shape = &clean.description().clone();
    assert_eq!((shape.rows, shape.test_rows, shape.features, shape.nonzeros), (4, 0, 4, 6));
    for (kind, text) in spellings {
        let dataset = read(text, CLASSES).unwrap_or_else(|error| panic!("{kind}: {error}"));
        assert_eq!(dataset.rows(), clean.rows(), "{kind}");
        assert_eq!(dataset.description().hash, clean.description().hash, "{kind}");
    }
}

#[test]
fn the_hash_sees_labels_columns_values_and_row_ends() {
    let texts = [
        "1 1:1 2:2\n2 1:3\n",
        "2 1:1 2:2\n2 1:3\n",
        "1 1:1 2:2\n2 2:3\n",
        "1 1:1 2:2\n2 1:4\n",
        "1 1:1\n2 2:2\n",
        "1 1:1 2:2\n2\n",
    ];
    let hashes = texts.map(|text| read(text, VALUES).unwrap().description().hash.clone());
    assert_eq!(std::collections::HashSet::from(hashes).len(), texts.len());
}

#[test]
fn a_bad_line_is_refused_with_its_number_text_and_cause() {
    let lines: [(&str, &[&str]); 24] = [
        ("-1 4:1 4:5", &["feature 4", "twice"]),
        ("-1 4:0 2:1 4:5", &["feature 4", "twice"]),
        ("-1 18446744073709551615:1 18446744073709551615:1", &["twice"]),
        ("-1 1:1 7", &["\"7\"", "cut short"]),
        ("-1 1:1 7:", &["\"7:\"", "cut short"]),
        ("-1 2:nan", &["2:nan", "finite"]),
        ("-1 2:-inf", &["2:-inf", "finite"]),
        ("-1 2:1e999", &["2:1e999", "finite"]),
        ("-1 2:0,5", &["2:0,5", "0.25"]),
        ("-1 2:1e200", &["2:1e200", "overflow", "Divide"]),
        ("1e200 2:1", &["1e200", "overflow"]),
        ("-1 -2:1", &["-2:1", "whole number"]),
        ("-1 18446744073709551616:1", &["whole number"]),
        ("-1 age:39", &["age:39", "Number the features"]),
        ("spam 1:1", &["\"spam\" is a word", "such as 1 and 0"]),
        ("4 5 2", &["line of counts", "Delete"]),
        ("-1:-2 1:1", &["weight", "-1:-2"]),
        ("-1 cost:x 1:1", &["weight", "cost:x"]),
        ("nan 1:1", &["label", "nan"]),
        ("1,3 1:1", &["\"1,3\"", "multilabel"]),
        (" 2:3.5 4:1", &["2:3.5", "no label"]),
        ("class,height,weight", &["CSV"]),
        ("1\t170\t65", &["CSV"]),
        ("1::1193::5::978300760", &["factorization"]),
    ];
    for (line, mentions) in lines {
        assert_refused(read(format!("+1 1:1\r\n\n{line}"), VALUES), Some(3), mentions);
    }
}

#[test]
fn what_is_no_data_file_is_refused() {
    assert_refused(read("", CLASSES), None, &["no rows"]);
    assert_refused(read("# nothing\n\n", CLASSES), None, &["no rows"]);
    assert_refused(read(b"PAR1\x15\0\x15", CLASSES), None, &["not text"]);
    let folder = tempfile::tempdir().unwrap();
    let open = |path| load(&Request::new(Source::File(path), CLASSES));
    assert_refused(open(folder.path().into()), None, &["folder"]);
    assert_refused(open(folder.path().join("absent")), None, &["absent", "Check the path"]);
    let twice = Request { test: Some(Source::Stdin), ..Request::new(Source::Stdin, CLASSES) };
    assert_refused(load(&twice), None, &["only once"]);
}

#[test]
fn training_and_test_files_share_their_columns() {
    let dataset = read_with_test("1 10:1 30:2\n-1 30:3\n", "1 20:4 30:5 40:6\n", CLASSES).unwrap();
    assert_eq!(plain(&dataset)[0].1, [(0, 1.0), (2, 2.0)]);
    assert_eq!(plain(&dataset)[2].1, [(1, 4.0), (2, 5.0), (3, 6.0)]);
    let shape = dataset.description();
    assert_eq!((shape.rows, shape.test_rows, shape.features, shape.nonzeros), (2, 1, 4, 3));
    assert_refused(read_with_test("1 1:1\n-1\n", "1 x\n", CLASSES), Some(1), &["\"x\""]);
}

#[test]
fn the_intercept_is_not_scaled_with_its_row() {
    let text = file("1 1:3 2:-4\n2\n3 2:1e-320\n");
    let raw = Request::new(source(&text), VALUES);
    let dataset = load(&Request { intercept: true, ..raw.clone() }).unwrap();
    let scaled = dataset.scaled(data::Scale::UnitRows, &[]);
    let expected = [
        (1.0, vec![(0, 0.6), (1, -0.8), (2, 1.0)]),
        (2.0, vec![(2, 1.0)]),
        (3.0, vec![(1, 1.0), (2, 1.0)]),
    ];
    assert_eq!(plain_rows(&scaled), expected);
    assert_eq!(scaled.view().features(), 3);
    assert_eq!(dataset.description(), load(&raw).unwrap().description());
}

#[test]
fn the_first_fault_is_reported_on_any_number_of_threads() {
    let good = "+1 1:0.5 20:1\r\n".repeat(50_000);
    let text = format!("{good}-1 first\r\n{}-1 second\r\n{good}", &good[..150_000]);
    for threads in [1, 2, 5] {
        assert_refused(on_threads(threads, || read(&text, CLASSES)), Some(50_001), &["first"]);
    }
}

#[test]
fn files_that_count_ids_from_0_and_from_1_are_not_mixed() {
    let [from_0, from_1] =
        ["1 0:1 1:2\n-1 2:1\n", "1 1:1 2:2\n-1 3:1\n"].map(|rows| rows.repeat(20));
    for (training, test) in [(&from_0, &from_1), (&from_1, &from_0)] {
        assert_refused(
            read_with_test(training, test, CLASSES),
            None,
            &["start at 0", "start at 1"],
        );
    }
    assert_eq!(read_with_test(&from_0, "1 1:1 3:1\n", CLASSES).unwrap().description().features, 4);
}

#[test]
fn a_long_word_is_quoted_in_whole_characters() {
    let quoted = format!("\"x{}…\"", "€".repeat(59));
    assert_refused(
        read(format!("1 1:1\n-1 2:1\n1 x{}\n", "€".repeat(100)), CLASSES),
        Some(3),
        &[&quoted],
    );
}
