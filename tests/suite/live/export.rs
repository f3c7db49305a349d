use std::process::Stdio;

use predicates::prelude::*;
use predicates::str::contains;

use super::*;

#[test]
fn the_file_lists_every_id_and_then_the_intercept() {
    let workspace = Workspace::new("");
    run(&workspace, "train --model m --l2 1e-5", "1 0:1\n2 3:1\n").success();
    run(&workspace, "export m --out e", "").code(2).stderr(contains("--shift-ids"));
    run(&workspace, "export m --out e --shift-ids", "").success();
    let (model, text) = (weights(&workspace, "m"), workspace.read("e"));
    let header = "solver_type L2R_LR\nnr_class 2\nlabel 2 1\nnr_feature 4\nbias 1\nw\n";
    let ours: Vec<f64> = model.weights().map(|(_, weight)| weight).collect();
    let expected = [ours[0], 0.0, 0.0, ours[1], model.intercept().unwrap()];
    assert_eq!(labels(text.strip_prefix(header).unwrap()), expected);
    assert!(ours[0] < 0.0 && ours[1] > 0.0);

    run(&workspace, "export m --out e --shift-ids", "").code(2).stderr(contains("--overwrite"));
    run(&workspace, "export m --out ./m --shift-ids --overwrite", "").code(2);
}

#[test]
fn what_liblinear_cannot_hold_is_refused() {
    let workspace = Workspace::new("");
    for (rows, message) in [
        ("1 1:1\n0 2147483647:1\n", "2147483647"),
        ("1 1:1\n0.5 2:1\n", "integers"),
        ("1 1:1\n", "two classes"),
    ] {
        run(&workspace, "train --model m --overwrite", rows).success();
        run(&workspace, "export m --out e", "").code(2).stderr(contains(message));
    }
    assert!(!workspace.path("e").exists());
}

#[test]
fn an_export_that_one_large_id_makes_huge_says_so_first() {
    let workspace = Workspace::new("");
    run(&workspace, "train --model m", "1 1:1\n0 2000000000:1\n").success();
    let mut export = workspace.command("export m --out -");
    let mut export = export.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(export.stdout.take());
    Assert::new(export.wait_with_output().unwrap())
        .stderr(contains("3.73 GiB").and(contains("json")));
}

#[test]
#[ignore = "needs liblinear-predict"]
fn liblinear_gives_our_labels_probabilities_and_values() {
    let workspace = Workspace::new("");
    workspace.write("test", lines(500..800) + "1\n1 2:1 900:4\n");
    for (loss, options) in [
        (Loss::Logistic, ""),
        (Loss::Logistic, "--no-intercept"),
        (Loss::Logistic, "--l2 1e-3"),
        (Loss::Squared, "--loss squared"),
    ] {
        let rows = libsvm(&samples(loss, 0..500));
        run(&workspace, &format!("train --model m --overwrite {options}"), rows).success();
        let ours = printed(run(&workspace, "predict test --model m", ""));
        let probabilities: &[&str] = if loss == Loss::Logistic { &["-b", "1"] } else { &[] };
        let theirs = liblinear_predicts(&workspace, &workspace.path("test"), probabilities);
        let theirs: Vec<_> = theirs.lines().filter(|line| !line.starts_with("labels")).collect();
        assert_eq!((ours.lines().count(), theirs.len()), (302, 302));
        for (ours, theirs) in ours.lines().zip(theirs) {
            for (ours, theirs) in ours.split(' ').zip(theirs.split(' ')) {
                assert!((labels(ours)[0] - labels(theirs)[0]).abs() < 1e-5, "{ours} {theirs}");
            }
        }
    }
}
