use super::*;

fn weights(dataset: &Dataset) -> Vec<f64> {
    dataset.rows().view().iter().map(|row| row.weight()).collect()
}

#[test]
fn a_weight_follows_the_label_or_is_a_cost() {
    let unweighted = read("1 3:1\n0 4:2\n1 5:1\n", VALUES).unwrap();
    for text in [
        "1:0.5 3:1\n0:1 4:2\n1:3 5:1\n",
        "+1:0.5 3:1\n0 4:2\n7:0 9:9\n1:3 5:1\n",
        "1 cost:0.5 3:1\n0 sid:7 4:2\n1 qid:1 sid:2 cost:3 5:1\n",
    ] {
        let dataset = read(text, VALUES).unwrap();
        assert_eq!((plain(&dataset), weights(&dataset)), (plain(&unweighted), vec![0.5, 1.0, 3.0]));
        assert_ne!(dataset.description().hash, unweighted.description().hash);
        let mut reader = data::RowReader::new("rows", text.as_bytes()).unwrap();
        let streamed = std::iter::from_fn(|| reader.next_row().unwrap().map(|row| row.weight));
        let zero = if text.contains("7:0") { &[0.0][..] } else { &[] };
        assert_eq!(Vec::from_iter(streamed), [&[0.5, 1.0], zero, &[3.0]].concat());
    }
    let ones = read("+1:1 3:1\n0:1 4:2\n1:1 5:1\n", VALUES).unwrap();
    assert_eq!(ones.description().hash, unweighted.description().hash);
    assert_eq!(weights(&read("24:2 1:1 2:1\n31:3 2:1\n", VALUES).unwrap()), [2.0, 3.0]);
    assert_eq!(weights(&read("1:0.5 1:1\n", VALUES).unwrap()), [0.5]);
}

#[test]
fn rows_that_lack_their_label_are_not_taken_for_weighted_ones() {
    let dense = "1:0.5 2:3\n".repeat(20);
    for (text, line) in [("3:1 11:1\n5:1 7:1\n", 1), (&dense, 1), ("1 2:1\n1:1 6:1\n", 2)] {
        assert_refused(read(text, VALUES), Some(line), &["no label", "+1:0.5"]);
    }
}
