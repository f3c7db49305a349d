//! `strsaga compare`.

use strsaga::experiment::results::{ChangeKind, Incomparable, Results, Side, compare};

use super::{changed, decaying, results};
use crate::workspace::{Workspace, assert_says, rows};

const GRID: &str = "[sweep]\n\"budget.ratio\" = [2, 5]\n\"model.l2\" = [0.01, 0.02]";

/// What became of SGD's late suboptimality.
fn outcome(old: &Results, new: &Results, margin: f64) -> Result<ChangeKind, Incomparable> {
    let measures = ["suboptimality".parse().unwrap()];
    let comparison = compare(&[Side::from(old)], &[Side::from(new)], &measures, margin)?;
    Ok(comparison.changes[2].outcome)
}

/// With SGD's suboptimality in each repeat multiplied by a factor.
fn scaled(factors: &[f64], seed: u64) -> Results {
    let factor = |repeat: usize, algorithm| if algorithm == 2 { factors[repeat] } else { 1.0 };
    let value =
        |repeat, time, algorithm| factor(repeat, algorithm) * decaying(repeat, time, algorithm);
    changed(results(factors.len(), 4, value), |record| record.config["seed"] = seed.into())
}

#[test]
fn a_change_must_exceed_both_chance_and_the_margin() {
    let old = scaled(&[1.0; 3], 1);
    for (factors, margin, expected) in [
        ([1.0; 3], 0.0, ChangeKind::Same),
        ([1.04; 3], 0.05, ChangeKind::Unresolved),
        ([1.04; 3], 0.03, ChangeKind::Worse),
        ([0.5, 0.51, 0.52], 0.05, ChangeKind::Better),
        ([0.9, 2.0, 4.0], 0.05, ChangeKind::Unresolved),
    ] {
        assert_eq!(outcome(&old, &scaled(&factors, 1), margin).unwrap(), expected, "{factors:?}");
    }
}

#[test]
fn a_divergence_counts_unless_another_seed_may_explain_it() {
    let diverging = |count, repeats, seed| {
        let factor = |repeat| if repeat < count { f64::INFINITY } else { 1.0 };
        scaled(&Vec::from_iter((0..repeats).map(factor)), seed)
    };
    let judged = |count, repeats, seed| {
        outcome(&diverging(0, repeats, 1), &diverging(count, repeats, seed), 0.05)
    };
    assert_eq!(judged(1, 5, 1).unwrap(), ChangeKind::Worse);
    assert_eq!(judged(1, 5, 2).unwrap(), ChangeKind::Unresolved);
    assert_eq!(judged(3, 3, 2).unwrap(), ChangeKind::Worse);
    // By Fisher's test the chances are 2.4% and 5.3%.
    assert_eq!(judged(5, 20, 2).unwrap(), ChangeKind::Worse);
    assert_eq!(judged(4, 20, 2).unwrap(), ChangeKind::Unresolved);
    assert_says(&judged(2, 2, 2).unwrap_err().to_string(), &["every repeat", "more repeats"]);
    assert_eq!(
        outcome(&diverging(2, 5, 1), &diverging(0, 5, 1), 0.05).unwrap(),
        ChangeKind::Better
    );
}

#[test]
fn one_repeat_passes_only_within_the_margin() {
    let judged = |factor| outcome(&scaled(&[1.0], 1), &scaled(&[factor], 1), 0.05);
    assert_eq!(
        [1.0, 1.01].map(|it| judged(it).unwrap()),
        [ChangeKind::Same, ChangeKind::Unresolved]
    );
    assert_says(&judged(3.0).unwrap_err().to_string(), &["one repeat"]);
}

#[test]
fn leaving_the_floor_is_a_regression() {
    let floored = scaled(&[0.0; 3], 1);
    assert_eq!(outcome(&floored, &scaled(&[1.0; 3], 1), 0.05).unwrap(), ChangeKind::Worse);
    assert_eq!(outcome(&floored, &scaled(&[5e-9; 3], 1), 0.05).unwrap(), ChangeKind::Unresolved);
}

#[test]
fn a_lower_auc_is_the_worse_one() {
    let old = results(3, 4, decaying);
    let mut curves = old.curves().to_vec();
    curves.iter_mut().for_each(|row| row.test.auc = Some(0.8));
    let new = Results::new(old.record().clone(), curves, Vec::new()).unwrap();
    let ([old, new], auc) =
        ([&old, &new].map(|it| [Side::from(it)]), ["test_auc".parse().unwrap()]);
    assert_eq!(compare(&old, &new, &auc, 0.05).unwrap().regressions().count(), 4);
    assert_eq!(compare(&new, &old, &auc, 0.05).unwrap().regressions().count(), 0);
}

#[test]
fn a_sweep_that_got_worse_fails_and_names_the_cell_and_the_cause() {
    let workspace = Workspace::new(GRID);
    let sweep = |options| {
        workspace.expect(0, &format!("sweep job.toml --no-plots --set repeats=8 {options}"))
    };
    sweep("--out old");
    sweep("--out new --set algorithms.sgd.step_size=1e-4");
    assert_says(&workspace.expect(0, "compare old old").out, &["16 identical"]);
    let printed = workspace.expect(1, "compare old new");
    let line = printed.out.lines().nth(1).unwrap();
    assert_says(line, &["budget.ratio=2, model.l2=0.01", "sgd", "late_suboptimality", "WORSE"]);
    assert_says(&printed.out, &["algorithms.sgd.step_size was 0.05 and is 0.0001", "8 identical"]);
    assert_says(&printed.err, &["got worse"]);
    assert_says(&workspace.expect(0, "compare new old").out, &["better"]);
    workspace.expect(0, "compare old new --margin 1000");

    let json = workspace.json(1, "compare old new --measure suboptimality");
    assert_eq!((&json["regressions"], &json["changes"][0]["outcome"]), (&4.into(), &"same".into()));
    assert!(json["changes"][1]["paired"]["interval"][0].as_f64().unwrap() > 1.05);
}

#[test]
fn cells_pair_by_their_values_however_the_grid_is_written() {
    let workspace = Workspace::new(GRID);
    workspace.expect(0, "sweep job.toml --no-plots --out old");
    let turned = "algorithms.asgd.step_size = 0.1\n[sweep]\n\"model.l2\" = [2e-2]\n\"budget.ratio\" = [5.0, 9]";
    let other = Workspace::new(turned);
    other.expect(
        0,
        &format!("sweep job.toml --no-plots --out '{}'", workspace.path("new").display()),
    );
    assert_says(
        &workspace.expect(0, "compare old new").out,
        &[
            "Of 4 scores: 0 worse",
            "4 identical",
            "Only the new sweep has the cell model.l2=0.02, budget.ratio=9",
            "Only the old sweep has the cell budget.ratio=2, model.l2=0.01",
            "Only the new results have asgd",
        ],
    );
}

#[test]
fn different_experiments_are_refused_with_their_difference() {
    let workspace = Workspace::new(GRID);
    workspace.write("other.svm", rows(2));
    workspace.expect(0, "run job.toml --no-plots --out old");
    for (set, words) in [
        ("model.l2=0.5", "model.l2 was 0.01 and is 0.5"),
        ("arrivals.ticks=12", "arrivals.ticks was 10 and is 12"),
        ("split_seed=3", "split_seed was 0 and is 3"),
        ("optimum.tolerance=0.01", "optimum.tolerance was"),
        ("data.path=other.svm", "the data was rows.svm (hash"),
    ] {
        workspace.expect(0, &format!("run job.toml --no-plots --out new --set {set}"));
        assert_says(
            &workspace.expect(2, "compare old new").err,
            &["not the same experiment", words],
        );
    }
    workspace.expect(0, "sweep job.toml --no-plots --out grid");
    for (arguments, words) in [
        ("old grid", "the old is a single run"),
        ("old old --margin -1", "0 or more"),
        ("old old --measure sample_ratio", "no better or worse"),
        ("old nowhere", "nowhere"),
    ] {
        assert_says(&workspace.expect(2, &format!("compare {arguments}")).err, &[words]);
    }
    std::fs::remove_dir_all(workspace.path("grid/cells")).unwrap();
    assert_says(&workspace.expect(2, "compare grid grid").err, &["is missing"]);
}
