//! Going on from a model: no row is learnt twice, and no log repeats itself.

use std::fs;

use predicates::str::contains;

use super::*;

#[test]
fn resuming_gives_the_uninterrupted_model_however_the_input_goes_on() {
    let workspace = Workspace::new("");
    workspace.write("all", lines(0..950));
    workspace.write("first", lines(0..333));
    workspace.write("rest", lines(333..950));
    for options in ["", "--window 200 --l2 1e-5"] {
        run(&workspace, &format!("train all --model steady --overwrite {options}"), "").success();
        for (arguments, input) in [
            ("all", String::new()),
            ("first rest", String::new()),
            (&format!("rest {options}"), String::new()),
            ("-", lines(333..950)),
            ("--skip-seen", lines(0..950)),
        ] {
            run(&workspace, &format!("train --model m --overwrite {options}"), lines(0..333))
                .success();
            run(&workspace, &format!("train --model m --resume {arguments}"), input).success();
            assert_eq!(weights(&workspace, "m"), weights(&workspace, "steady"), "{arguments}");
        }
    }
    run(&workspace, "train --model m --resume --skip-seen", lines(333..950))
        .code(2)
        .stderr(contains("does not begin with the 950 rows"));
}

#[test]
fn one_command_serves_for_the_first_start_and_for_every_restart() {
    let workspace = Workspace::new("");
    let train = "train log --model m --resume --csv log.csv --predictions p --loss logistic";
    for rows in [300, 300, 700] {
        workspace.write("log", lines(0..rows));
        run(&workspace, train, "").success();
        assert_eq!(rows_learnt(&workspace, "m"), rows as u64);
        assert_eq!(workspace.read("p").lines().count(), rows);
    }
}

#[test]
fn logs_that_ran_ahead_of_the_checkpoint_do_not_repeat_their_lines() {
    let workspace = Workspace::new("");
    let train = "train log --model m --resume --csv log.csv --csv-every 100 --predictions p";
    workspace.write("log", lines(0..300));
    run(&workspace, train, "").success();
    let checkpoint = fs::read(workspace.path("m")).unwrap();
    workspace.write("log", lines(0..700));
    run(&workspace, train, "").success();
    let predictions = workspace.read("p");
    // As after a kill: an old model, and logs that stop in the middle of a later line.
    workspace.write("m", checkpoint);
    workspace.write("log.csv", workspace.read("log.csv") + "80");
    workspace.write("p", predictions.clone() + "-1 0.");
    run(&workspace, train, "").success();
    let log = workspace.read("log.csv");
    let rows = Vec::from_iter(log.lines().map(|line| line.split(',').next().unwrap()));
    assert_eq!(rows, ["rows", "100", "200", "300", "400", "500", "600", "700"]);
    assert!(workspace.read("p") == predictions);
}

#[test]
fn an_edited_log_is_not_learnt_twice() {
    let workspace = Workspace::new("");
    for edited in [
        lines(0..5) + "1 2:0.5\n" + &lines(6..600),
        lines(0..5) + &lines(8..600),
        lines(0..200) + "1 2:0.5\n-1 3:1\n" + &lines(200..600),
        lines(300..600),
    ] {
        workspace.write("log", lines(0..500));
        run(&workspace, "train log --model m --overwrite", "").success();
        workspace.write("log", edited);
        run(&workspace, "train log --model m --resume", "")
            .success()
            .stderr(contains("has changed"));
        assert_eq!(rows_learnt(&workspace, "m"), 600);
    }
    workspace.write("log", lines(0..400));
    run(&workspace, "train log --model m --overwrite", "").success();
    workspace.write("log", lines(0..200) + &lines(700..900));
    run(&workspace, "train log --model m --resume", "")
        .code(2)
        .stderr(contains("which rows are new"));
}

#[test]
fn a_log_that_was_read_in_mid_line_is_not_learnt_twice() {
    let workspace = Workspace::new("");
    workspace.write("log", "1 1:1\n0 2:1\n1 1:0.2");
    run(&workspace, "train log --model m", "").success();
    workspace.write("log", "1 1:1\n0 2:1\n1 1:0.25 3:1\n0 2:2\n");
    run(&workspace, "train log --model m --resume", "").success();
    assert_eq!(rows_learnt(&workspace, "m"), 4);
}

#[test]
fn a_windows_penalty_length_and_budget_may_change_and_nothing_else() {
    let workspace = Workspace::new("");
    run(&workspace, "train --model m --l2 1e-4", lines(0..500)).success();
    let change = "train --model m --resume --l2 0.5 --window 150 --budget 9";
    run(&workspace, change, lines(500..600)).success();
    let facts = workspace.json(0, "inspect m");
    let numbers = ["l2", "stored_rows", "budget", "rows"].map(|it| facts[it].as_f64().unwrap());
    assert_eq!(numbers, [0.5, 150.0, 9.0, 600.0]);
    assert!(weights(&workspace, "m").weights().all(|(_, weight)| weight.abs() < 0.5));

    run(&workspace, "train --model default", lines(0..50)).success();
    for (arguments, message) in [
        ("m --loss squared", "the loss is squared, but the model has logistic"),
        ("m --algorithm sgd --step-size 1", "the algorithm is sgd"),
        ("m --no-intercept", "the intercept"),
        ("default --l2 1e-3", "finds its own penalty"),
    ] {
        let train = format!("train rows.svm --resume --model {arguments}");
        run(&workspace, &train, "").code(2).stderr(contains(message));
    }
}
