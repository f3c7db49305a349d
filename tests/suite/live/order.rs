//! Rows that are sorted by label.

use predicates::prelude::*;
use predicates::str::contains;

use super::*;

#[test]
fn a_sorted_file_gives_a_model_as_good_as_the_shuffled_one() {
    for (loss, option) in [(Loss::Logistic, ""), (Loss::Squared, "--loss squared")] {
        let (workspace, mut rows) = (Workspace::new(""), samples(loss, 0..3000));
        workspace.write("shuffled", libsvm(&rows));
        rows.sort_by(|one, other| one.0.total_cmp(&other.0));
        workspace.write("sorted", libsvm(&rows));
        workspace.write("start", libsvm(&rows[..2000]));
        workspace.write("test", libsvm(&samples(loss, 3000..5000)));
        let train =
            |arguments: &str| run(&workspace, &format!("train {option} {arguments}"), "").success();
        train("shuffled --model plain").stderr(contains("sorted").not());
        train("sorted --model m").stderr(contains("in a random order"));
        let [plain, sorted] =
            ["plain", "m"].map(|it| score(&workspace, &format!("test --model {it}"), "loss"));
        assert!(sorted < 1.1 * plain, "{sorted} against {plain}");

        train("start --model grown");
        train("sorted --model grown --resume");
        assert_eq!(weights(&workspace, "grown"), weights(&workspace, "m"));
        run(&workspace, &format!("train {option} --model piped"), libsvm(&rows))
            .success()
            .stderr(contains("warning: the rows look sorted by label"));
    }
}

#[test]
fn rare_positives_and_short_spells_are_not_taken_for_sorting() {
    for (negatives, positives, repeats) in [(1000, 1, 3), (20, 20, 75)] {
        let rows = "0 1:1\n".repeat(negatives) + &"1 2:1\n".repeat(positives);
        run(&Workspace::new(""), "train --model m", rows.repeat(repeats))
            .success()
            .stderr(contains("sorted").not());
    }
}
