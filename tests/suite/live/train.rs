use std::fs;
use std::io::Write as _;

use predicates::prelude::*;
use predicates::str::contains;

use super::*;

#[test]
fn the_default_is_adaptive_and_a_penalty_or_an_algorithm_asks_for_a_window() {
    let workspace = Workspace::new("");
    for (options, algorithm, stored_rows) in [
        ("", "adaptive", 0),
        ("--window 200", "adaptive", 0),
        ("--l2 1e-3 --window 200", "strsaga-plus", 200),
        ("--algorithm strsaga-plus", "strsaga-plus", 400),
    ] {
        let printed =
            workspace.expect(0, &format!("train rows.svm --model m --overwrite {options}"));
        let facts = workspace.json(0, "inspect m");
        assert_eq!(
            (&facts["algorithm"], &facts["stored_rows"]),
            (&algorithm.into(), &stored_rows.into())
        );
        assert_eq!(printed.err.contains("--window has no effect"), options == "--window 200");
        assert_eq!(printed.err.contains("window is full at 200 rows"), stored_rows == 200);
    }
}

#[test]
fn a_stray_first_label_is_not_taken_for_a_class() {
    let workspace = Workspace::new("");
    workspace.write("clean", lines(0..500));
    workspace.write("rows", "7 1:1\n".to_owned() + &lines(0..500));
    run(&workspace, "train clean --model steady", "").success();
    run(&workspace, "train rows --model m", "").code(2).stderr(contains("rows, line 1:"));
    run(&workspace, "train rows --model m --skip-bad-lines", "")
        .success()
        .stderr(contains("skipped: 1"));
    assert_eq!(weights(&workspace, "m"), weights(&workspace, "steady"));

    // The first rows cannot show this one, as the true positives come late.
    workspace.write("late", "7 1:1\n".to_owned() + &"-1 1:1\n".repeat(100_000) + &lines(0..500));
    run(&workspace, "train late --model new --skip-bad-lines", "")
        .code(2)
        .stderr(contains("to be slips"));
    assert!(!workspace.path("new").exists());
}

#[test]
fn a_wrong_loss_leaves_nothing_that_blocks_the_next_try() {
    let three_classes = ["1 1:1\n", "2 2:1\n", "3 3:1\n"].map(|row| row.repeat(80)).concat();
    for rows in [libsvm(&samples(Loss::Squared, 0..500)), three_classes] {
        let (workspace, train) = (Workspace::new(""), "train --model m --csv c --predictions p");
        for option in ["", "--skip-bad-lines"] {
            run(&workspace, &format!("{train} {option}"), &*rows)
                .code(2)
                .stderr(contains("--loss squared"));
        }
        run(&workspace, &format!("{train} --loss squared"), rows).success();
    }
}

#[test]
fn rows_too_wide_for_the_algorithm_leave_nothing_that_blocks_the_next_try() {
    let workspace = Workspace::new("");
    let wide = String::from_iter((1..4000).map(|id| format!(" {id}:1")));
    let rows = format!("{}1{wide}\n", lines(0..200));
    run(&workspace, "train --model m --algorithm strsaga-newton", &*rows)
        .code(2)
        .stderr(contains("features at most"));
    run(&workspace, "train --model m --algorithm strsaga-plus", rows).success();
}

#[test]
fn fewer_rows_than_a_tick_are_learnt_from_even_when_compressed() {
    let workspace = Workspace::new("");
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(b"2 0:1\n1 18446744073709551615:1\n").unwrap();
    run(&workspace, "train --model m --l2 1e-5", packed.finish().unwrap()).success();
    let rows = "7 0:1 55:3\n# note\n0.5 18446744073709551615:1\n";
    assert_eq!(labels(&printed(run(&workspace, "predict --model m", rows))), [2.0, 1.0]);
    run(&workspace, "predict --model m", "0 0:1\n0 x\n")
        .code(2)
        .stdout(predicate::str::starts_with("2 0."))
        .stderr(contains("line 2"));
}

#[test]
fn a_bad_line_stops_after_saving_or_is_skipped() {
    let workspace = Workspace::new("");
    run(&workspace, "train --model clean", lines(0..300)).success();
    for (bad, cause) in [("1 3:x\n", "3:x"), ("5 3:1\n", "third class")] {
        workspace.write("rows", lines(0..150) + bad + &lines(150..300));
        run(&workspace, "train rows --model m --overwrite", "")
            .code(2)
            .stderr(contains("rows, line 151").and(contains(cause)));
        assert_eq!(rows_learnt(&workspace, "m"), 150);
        run(&workspace, "train rows --model m --resume --skip-bad-lines", "")
            .success()
            .stderr(contains("bad lines skipped: 1"));
        assert_eq!(weights(&workspace, "m"), weights(&workspace, "clean"));
    }
}

#[test]
fn chosen_labels_are_positive_and_all_others_negative() {
    let workspace = Workspace::new("");
    let rows = "-2 1:1\n0 2:1\n3 3:1\n4 4:1\n".repeat(50);
    run(&workspace, "train --model m --positive -2,3", &*rows).success();
    let predicted = labels(&printed(run(&workspace, "predict --model m", rows)));
    assert_eq!(predicted[..4], [1.0, -1.0, 1.0, -1.0]);
}

#[test]
fn nothing_is_replaced_unasked_or_by_something_worse() {
    let workspace = Workspace::new("");
    run(&workspace, "train --model m", lines(0..50)).success();
    workspace.write("notes.csv", "mine");
    let (model, data) = (fs::read(workspace.path("m")).unwrap(), workspace.read("rows.svm"));
    let wild = "--overwrite --loss squared --algorithm sgd --step-size";
    for (arguments, status, message) in [
        ("rows.svm --model m", 2, "--overwrite"),
        ("missing --model m --overwrite", 2, "cannot open"),
        ("- --model m --overwrite", 2, "no rows"),
        ("rows.svm --model ./rows.svm --overwrite", 2, "different files"),
        ("rows.svm --model m --resume --csv notes.csv", 2, "notes.csv exists"),
        ("--model rows.svm --resume", 2, "not a strsaga model"),
        ("rows.svm --model absent/m", 2, "cannot write"),
        ("rows.svm --model new --algorithm dynasaga", 2, "dynasaga runs only in experiments"),
        ("rows.svm --model new --algorithm sgd", 2, "--step-size"),
        ("rows.svm --model m --resume --predictions notes.csv", 2, "notes.csv exists"),
        ("rows.svm missing --model m --overwrite", 2, "cannot open"),
        ("rows.svm --model new --l2 0", 2, "l2 must be"),
        (&format!("rows.svm --model m {wild} 5"), 3, "diverged"),
        (&format!("rows.svm --model m {wild} 1e9"), 3, "diverged"),
    ] {
        run(&workspace, &format!("train {arguments}"), "").code(status).stderr(contains(message));
    }
    assert!(fs::read(workspace.path("m")).unwrap() == model && workspace.read("rows.svm") == data);
    assert_eq!(workspace.read("notes.csv"), "mine");
    assert!(!workspace.path("new").exists() && !workspace.path("m.lock").exists());
}

#[test]
fn the_csv_file_has_a_line_for_each_interval_and_grows_on_resuming() {
    let workspace = Workspace::new("");
    let train = "train --model m --l2 1e-5 --window 250 --csv log.csv --csv-every 200";
    run(&workspace, train, lines(0..450)).success();
    run(&workspace, &format!("{train} --resume"), lines(450..600)).success();
    let mut reader = csv::Reader::from_path(workspace.path("log.csv")).unwrap();
    let table: Vec<std::collections::HashMap<String, f64>> =
        reader.deserialize().map(Result::unwrap).collect();
    let column = |name: &str| table.iter().map(|line| line[name]).collect::<Vec<_>>();
    assert_eq!(column("rows"), [200.0, 400.0, 450.0, 600.0]);
    assert_eq!(column("sample_size"), [200.0, 250.0, 250.0, 250.0]);
    let (loss, recent) = (column("loss"), column("recent_loss"));
    assert!((loss[1] - (recent[0] + recent[1]) / 2.0).abs() < 1e-12 && recent[1] < recent[0]);
}
