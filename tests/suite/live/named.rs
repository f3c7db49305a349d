//! Rows by the names of their columns.

use strsaga::data::Field::{self, Missing, Number, Text};
use strsaga::data::Label;
use strsaga::live::{BadRow, Example, LiveError};

use super::tables::{Visit, csv, visits};
use super::*;

fn fields(visit: &Visit) -> [(&str, Field<'_>); 3] {
    let age = visit.age.map_or(Missing, Number);
    [("age", age), ("city", Text(visit.city)), ("zip", Text(&visit.zip))]
}

fn trained(visits: &[Visit]) -> Learner {
    let mut learner = Learner::new(Settings::default()).unwrap();
    for visit in visits {
        let label = Label::Text(visit.clicked);
        learner.learn_named(Example { label, weight: 1.0, entries: &fields(visit) }).unwrap();
    }
    learner
}

#[test]
fn rows_by_name_give_the_model_of_the_same_table_and_each_reads_the_other() {
    let (workspace, visits) = (Workspace::new(""), visits(600));
    let table = csv(&visits, &["age", "city", "zip", "clicked"]).replacen("clicked", "label", 1);
    workspace.write("t.csv", table);
    run(&workspace, "train t.csv --categorical zip --model command", "").success();
    let learner = trained(&visits);
    learner.save(workspace.path("library")).unwrap();
    let model = weights(&workspace, "command");
    assert_eq!(learner.predictor().unwrap(), model);

    let printed = last_fields(&printed(run(&workspace, "predict t.csv --model library", "")));
    assert_eq!(printed.len(), visits.len());
    for (visit, printed) in visits.iter().zip(printed) {
        assert_eq!(model.predict_named(&fields(visit)).unwrap().probability, Some(printed));
        let live = learner.predict_named(&fields(visit)).unwrap().probability.unwrap();
        assert!((live - printed).abs() < 1e-5);
    }
    run(&workspace, "inspect library", "").stdout(predicates::str::contains("city=Oslo"));
    run(&workspace, "train t.csv --model library --resume", "").success();
}

#[test]
fn a_refused_row_by_name_changes_nothing() {
    let mut learner = trained(&visits(30));
    let before = learner.to_bytes().unwrap();
    let mut refusal = |label, entries: &[(&str, Field)]| match learner.learn_named(Example {
        label: Label::Text(label),
        weight: 1.0,
        entries,
    }) {
        Err(LiveError::Row(problem)) => problem,
        other => panic!("{other:?}"),
    };
    let new = ("new", Number(1.0));
    assert!(matches!(refusal("maybe", &[new]), BadRow::ThirdLabel { .. }));
    assert!(matches!(refusal("yes", &[new, ("age", Text("old"))]), BadRow::NotANumber { .. }));
    assert!(matches!(refusal("yes", &[("age", Number(f64::INFINITY))]), BadRow::Number(_)));
    assert_eq!(refusal("yes", &[new, new]), BadRow::RepeatedName("new".into()));
    assert!(learner.to_bytes().unwrap() == before);

    let mut numbered = Learner::new(Settings::default()).unwrap();
    numbered.learn(1.0, &[(1, 1.0)]).unwrap();
    assert!(matches!(numbered.learn_named(Example::new(1.0, &[new])), Err(LiveError::NoNames)));
}

#[test]
fn a_batch_by_name_equals_its_rows_up_to_the_first_bad_one() {
    let visits = visits(600);
    let mut rows = Vec::from_iter(visits.iter().map(|visit| fields(visit).to_vec()));
    rows[100].reverse();
    rows[200].pop();
    rows[298..310].iter_mut().for_each(|row| row.push(("late", Missing)));
    rows[305][3].1 = Number(2.0);
    rows[306][3].1 = Number(3.0);
    rows[500][0].1 = Text("old");
    let example = |row: usize| Example {
        label: Label::Text(visits[row].clicked),
        weight: (row % 3) as f64,
        entries: &rows[row],
    };
    let examples = Vec::from_iter((0..600).map(example));
    for settings in [Settings::default(), with_window()] {
        let mut single = Learner::new(settings).unwrap();
        single.expect_classes(["no", "yes"].map(Label::Text)).unwrap();
        let mut batched = single.clone();
        let expected = examples[..500].iter().map(|&it| single.learn_named(it).unwrap());
        let expected = Vec::from_iter(expected);
        assert_eq!(batched.learn_named_batch(&examples[..400]).unwrap(), expected[..400]);
        let refusal = batched.learn_named_batch(&examples[400..]);
        assert!(matches!(refusal, Err(LiveError::InBatch { row: 100, .. })), "{refusal:?}");
        assert!(batched.to_bytes().unwrap() == single.to_bytes().unwrap());
    }
}

#[test]
fn columns_score_as_their_rows_do() {
    let visits = visits(300);
    let model = trained(&visits[..200]).predictor().unwrap();
    let column = |place: usize| visits.iter().map(move |visit| fields(visit)[place].1);
    let columns = [("zip", 2), ("unknown", 0), ("age", 0), ("city", 1)];
    let scores = model.score_columns(300, columns.map(|(name, it)| (name, column(it))).into());
    for (visit, score) in visits.iter().zip(scores.unwrap()) {
        assert!((model.predict_named(&fields(visit)).unwrap().score - score).abs() < 1e-12);
    }
    let refusal = model.score_columns(300, vec![("age", column(1))]);
    assert!(matches!(refusal, Err(LiveError::InBatch { row: 0, .. })), "{refusal:?}");
}

#[test]
fn ids_that_are_forgotten_and_come_back_have_their_names() {
    let user = |row: u64| {
        format!("u{}", if row.is_multiple_of(2) { row % 6000 } else { row * row % 150_001 })
    };
    let (workspace, mut table) = (Workspace::new(""), "user,label\n".to_owned());
    let mut learner = Learner::new(Settings { max_ids: 2000, ..Settings::default() }).unwrap();
    for row in 0..200_000 {
        let (user, label) = (user(row), row % 3 % 2);
        writeln!(table, "{user},{label}").unwrap();
        learner.learn_named(Example::new(label as f64, &[("user", Text(&user))])).unwrap();
    }
    run(&workspace, "train --categorical user --max-ids 2000 --model m", table).success();
    for model in [weights(&workspace, "m"), learner.predictor().unwrap()] {
        assert!(model.weights().len() > 1000);
        for (id, weight) in model.weights() {
            let name = model.name_of(id);
            let fields = [("user", Text(name.strip_prefix("user=").expect("it has its name")))];
            let score = model.predict_named(&fields).unwrap().score;
            assert_eq!(score, weight + model.intercept().unwrap());
        }
    }
}

#[test]
fn a_large_model_predicts_a_file_as_it_does_single_rows() {
    let row = |row: u64| [(1 + row % 7, 0.5), (100 + row * 31 % 40_000, 1.0), (row << 30, 2.0)];
    let (workspace, mut text) = (Workspace::new(""), String::new());
    let mut learner = Learner::new(Settings::default()).unwrap();
    (1..20_000).for_each(|it| learner.learn((it % 3 % 2) as f64, &row(it)).unwrap());
    learner.save(workspace.path("m")).unwrap();
    for [(a, x), (b, y), (c, z)] in (19_000..21_000).map(row) {
        writeln!(text, "0 {a}:{x} {b}:{y} {c}:{z}").unwrap();
    }
    let model = learner.predictor().unwrap();
    let expected = (19_000..21_000).map(|it| model.predict(&row(it)).probability.unwrap());
    let printed = last_fields(&printed(run(&workspace, "predict --model m", text)));
    assert_eq!(printed, Vec::from_iter(expected));
}
