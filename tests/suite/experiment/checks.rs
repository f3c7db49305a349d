//! A check passes only on what the repeats and the reference show.

use crate::workspace::{Workspace, assert_says};

fn checked(check: &str) -> String {
    format!("run job.toml --no-plots --set 'check=[{{ algorithm = \"strsaga\", {check} }}]'")
}

#[test]
fn bounds_on_a_score_and_on_the_paired_ratio_decide_the_exit_status() {
    let workspace = Workspace::new("");
    let cards = &workspace.json(0, "run job.toml --no-plots")["algorithms"];
    let ratio = 1.0 / cards[1]["paired"]["ratio"].as_f64().unwrap();
    let [late, auc] =
        ["late_suboptimality", "test_auc"].map(|it| cards[0][it]["median"].as_f64().unwrap());
    for (status, margin) in [(0, 1.001), (1, 0.999)] {
        let verdict =
            &workspace.json(status, &checked(&format!("at_most = {}", late * margin)))["checks"][0];
        assert_eq!(verdict["passed"], status == 0);
        workspace.expect(
            status,
            &checked(&format!("measure = \"test_auc\", at_least = {}", auc / margin)),
        );
        let printed = workspace
            .expect(status, &checked(&format!("versus = \"sgd\", at_most = {}", ratio * margin)));
        assert_says(&printed.err, &["95% interval", "of 3 repeats"]);
    }
}

#[test]
fn a_divergence_on_either_side_fails() {
    let workspace = Workspace::new("");
    let lax = checked("versus = \"sgd\", at_most = 1e30");
    for (label, reason) in [("strsaga", "strsaga diverged"), ("sgd", "its rival diverged")] {
        let printed = workspace.expect(1, &format!("{lax} --set algorithms.{label}.step_size=1e9"));
        assert_says(&printed.err, &[&format!("that of sgd: {reason}")]);
    }
}

#[test]
fn what_the_reference_cannot_resolve_does_not_pass() {
    // Both reach the optimum to its last digits, so neither is known to be the closer.
    let workspace = Workspace::new("");
    let sets = "--set algorithms.sgd={kind=\\\"strsaga\\\",step_size=0.1} --set budget.ratio=1000";
    for check in
        ["versus = \"sgd\", at_most = 1", "versus = \"sgd\", at_least = 1", "at_most = 1e-25"]
    {
        let printed = workspace.expect(1, &format!("{} {sets}", checked(check)));
        assert_says(&printed.err, &["The reference cannot resolve this"]);
    }
    workspace.expect(0, &format!("{} {sets}", checked("at_most = 1e-9")));
}

#[test]
fn a_loose_tolerance_passes_nothing_that_a_tight_one_fails() {
    let workspace = Workspace::new("");
    let sets = "--set budget.ratio=20 --set algorithms.strsaga.step_size=0.2";
    for tolerance in ["1e-10", "1e-2", "1"] {
        let check = checked("versus = \"sgd\", at_least = 1");
        workspace.expect(1, &format!("{check} {sets} --set optimum.tolerance={tolerance}"));
    }
}

#[test]
fn checks_work_on_factorization_while_its_reference_is_not_beaten() {
    let workspace = Workspace::new("");
    let rating = |index: usize| format!("{},{},{}\n", index % 17, index % 23, index % 5 + 1);
    workspace.write("ratings.csv", (0..300).map(rating).collect::<String>());
    let sets = "--set data.path=ratings.csv --set model.loss=factorization";
    workspace.expect(0, &format!("{} {sets}", checked("versus = \"sgd\", at_most = 10")));
    workspace.expect(1, &format!("{} {sets}", checked("versus = \"sgd\", at_most = 0.1")));
}
