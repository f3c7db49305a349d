//! Predictions: those of `predict`, and those that `train` makes on its way.

use predicates::prelude::*;
use predicates::str::contains;

use super::*;

fn trained() -> Workspace {
    let workspace = Workspace::new("");
    run(&workspace, "train --model m", lines(0..1000)).success();
    workspace
}

fn log_loss(chances: &[f64], rows: &[Sample]) -> f64 {
    assert_eq!(chances.len(), rows.len());
    let loss = |(p, row): (&f64, &Sample)| -(if row.0 > 0.0 { *p } else { 1.0 - p }).ln();
    chances.iter().zip(rows).map(loss).sum::<f64>() / rows.len() as f64
}

#[test]
fn the_reported_loss_is_that_of_predictions_made_before_learning() {
    let (workspace, mut rows) = (Workspace::new(""), samples(Loss::Logistic, 0..1000));
    for options in ["", "--l2 1e-3"] {
        let train = format!("train --model m --overwrite --predictions - {options}");
        let chances = last_fields(&printed(run(&workspace, &train, libsvm(&rows))));
        let reported = workspace.json(0, "inspect m")["online_loss"].as_f64().unwrap();
        assert!((reported - log_loss(&chances, &rows)).abs() < 1e-12);

        rows[699].0 *= -1.0;
        let changed = last_fields(&printed(run(&workspace, &train, libsvm(&rows))));
        assert!(changed[..700] == chances[..700] && changed[700] != chances[700], "{options}");
    }
}

#[test]
fn a_row_needs_no_label_and_a_name_is_echoed() {
    let workspace = trained();
    let predict = |rows: &str| printed(run(&workspace, "predict --model m", rows));
    let answer = predict("1 3:1 11:1\n");
    assert_eq!(answer.split(' ').count(), 2);
    assert_eq!(predict("3:1 11:1\n"), answer);
    assert_eq!(predict("? 3:1 11:1\n"), format!("? {answer}"));
    assert_eq!(predict("req42 3:1 11:1\n43 3:1 11:1\n"), format!("req42 {answer}43 {answer}"));
    let numbered = printed(run(&workspace, "predict --model m --id 1", "0042 3:1 11:1\n"));
    assert_eq!(numbered, format!("0042 {answer}"));
}

#[test]
fn a_skipped_line_keeps_its_place_in_the_output() {
    let workspace = trained();
    let rows = "1 3:1\n1 3:x\n-1 4:1\n";
    for command in ["predict --model m", "train --model new --predictions -"] {
        let answers = printed(run(&workspace, &format!("{command} --skip-bad-lines"), rows));
        assert_eq!(Vec::from_iter(answers.lines().map(|it| it == "nan nan")), [false, true, false]);
    }
    run(&workspace, "predict --model m", rows).code(2).stderr(contains("--skip-bad-lines"));
}

#[test]
fn the_scores_are_those_of_the_predictions() {
    let (workspace, rows) = (trained(), samples(Loss::Logistic, 1000..1400));
    workspace.write("test", libsvm(&rows));
    let chances = last_fields(&printed(run(&workspace, "predict test --model m", "")));
    let of_class =
        |label| chances.iter().zip(&rows).filter(move |it| it.1.0 == label).map(|it| *it.0);
    let pairs = of_class(1.0).flat_map(|high| of_class(-1.0).map(move |low| (high, low)));
    let ordered =
        pairs.clone().map(|(high, low)| f64::from(high > low) + f64::from(high == low) / 2.0);
    let auc = ordered.sum::<f64>() / pairs.count() as f64;
    let mistakes =
        chances.iter().zip(&rows).filter(|(p, row)| (**p > 0.5) != (row.0 > 0.0)).count();
    let expected = [log_loss(&chances, &rows), mistakes as f64 / 400.0, auc];
    for (name, expected) in ["loss", "error", "auc"].into_iter().zip(expected) {
        assert!((score(&workspace, "test --model m", name) - expected).abs() < 1e-12, "{name}");
    }
    run(&workspace, "predict --model m --score", "3:1 11:1\n").code(2);
}

#[test]
fn ids_that_count_from_another_start_than_the_models_are_refused() {
    let (workspace, mut rows) = (trained(), samples(Loss::Logistic, 1000..1400));
    workspace.write("from-1", libsvm(&rows));
    rows.iter_mut().flat_map(|row| &mut row.1).for_each(|entry| entry.0 -= 1);
    workspace.write("from-0", libsvm(&rows));
    rows[0].1.push((500, 1.0));
    workspace.write("from-0-wider", libsvm(&rows));
    run(&workspace, "train from-0 --model zero", "").success();
    run(&workspace, "export m --format json --out m.json", "").success();
    for (arguments, advice) in [
        ("from-0 --model m", "Add 1"),
        ("from-0-wider --model m", "Add 1"),
        ("from-0 --model m.json --score", "Add 1"),
        ("from-1 --model zero", "Take 1"),
    ] {
        run(&workspace, &format!("predict {arguments}"), "")
            .code(2)
            .stdout("")
            .stderr(contains(advice));
    }
    run(&workspace, "predict from-0 --model zero", "").success().stderr("");
    run(&workspace, "predict from-1 --model m", "").success().stderr("");
    run(&workspace, "train from-0 --model m --resume", "").stderr(contains("Add 1"));
}

#[test]
fn an_export_as_json_predicts_as_its_model_does_and_cannot_learn() {
    let workspace = Workspace::new("");
    for (options, rows) in [
        ("", "1 1:1\n2 2:1\n".repeat(20)),
        ("--l2 1e-3", lines(0..333)),
        ("--positive 1 --no-intercept", lines(0..333)),
        ("--loss squared", libsvm(&samples(Loss::Squared, 0..333))),
    ] {
        run(&workspace, &format!("train --model m --overwrite {options}"), &*rows).success();
        run(&workspace, "export m --format json --out e --overwrite", "").success();
        let [own, exported] =
            ["m", "e"].map(|it| printed(run(&workspace, &format!("predict --model {it}"), &*rows)));
        assert!(own == exported && workspace.read("e").len() < 1500, "{options}");
    }
    run(&workspace, "inspect e", "").success().stdout(contains("squared").and(contains("weight")));
    run(&workspace, "train rows.svm --model e --resume", "").code(2).stderr(contains("an export"));
}
