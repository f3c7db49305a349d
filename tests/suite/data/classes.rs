use super::*;

fn labelled(labels: &str) -> String {
    labels.split(' ').map(|label| format!("{label} 1:1\n")).collect()
}

type Task = (Objective, Option<Vec<f64>>);

const TWO: Task = (CLASSES, None);

fn positive(labels: &[f64]) -> Task {
    (CLASSES, Some(labels.into()))
}

fn read_labels(labels: &str, (objective, positive): Task) -> Result<Dataset, DataError> {
    let file = file(labelled(labels));
    let positive = positive.map(|labels| labels.into_iter().map(data::Label::Number).collect());
    let columns = data::Columns { positive, ..Default::default() };
    load(&Request { columns, ..Request::new(source(&file), objective) })
}

#[test]
fn labels_become_classes_and_the_mapping_is_shown() {
    let cases = [
        ("1 -1 +1", TWO, [1.0, -1.0, 1.0], None),
        ("2 1 1", TWO, [1.0, -1.0, -1.0], Some("2 → +1, 1 → −1")),
        ("0 -0 1", TWO, [-1.0, -1.0, 1.0], Some("1 → +1, 0 → −1")),
        ("0.5 1.5 0.5", TWO, [-1.0, 1.0, -1.0], Some("1.5 → +1, 0.5 → −1")),
        ("2 1 1", positive(&[1.0]), [-1.0, 1.0, 1.0], Some("1 → +1, 2 → −1")),
        ("1 2 3", positive(&[3.0, 1.0]), [1.0, -1.0, 1.0], Some("1, 3 → +1; 2 → −1")),
        ("1 2.5 3", (VALUES, None), [1.0, 2.5, 3.0], None),
    ];
    for (labels, task, expected, mapping) in cases {
        let dataset = read_labels(labels, task).unwrap();
        assert_eq!(Vec::from_iter(plain(&dataset).iter().map(|row| row.0)), expected, "{labels}");
        assert_eq!(dataset.description().label_mapping.as_deref(), mapping);
    }
}

#[test]
fn labels_that_are_not_two_classes_are_refused_with_the_fix() {
    let cases: [(&str, Task, &[&str]); 6] = [
        ("4 4", TWO, &["label 4", "two classes"]),
        ("5 6 7", TWO, &["3 classes", "data.positive = [7]"]),
        ("0.1 2 3.7", TWO, &["real values", "\"squared\""]),
        ("1 2 3", positive(&[4.0]), &["label 4", "1, 2, 3"]),
        ("1 2", positive(&[1.0, 2.0]), &["not all"]),
        ("1 2", positive(&[]), &["some of the labels"]),
    ];
    for (labels, task, mentions) in cases {
        assert_refused(read_labels(labels, task), None, mentions);
    }
}

#[test]
fn the_training_file_decides_the_classes() {
    let dataset = read_with_test(&labelled("1 2"), &labelled("1"), CLASSES).unwrap();
    assert_eq!(plain(&dataset)[2].0, -1.0);
    let unlike = read_with_test(&labelled("1 2"), &labelled("1 0"), CLASSES);
    assert_refused(unlike, None, &["label 0", "alike"]);
}
