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
