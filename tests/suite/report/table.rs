//! `strsaga table`.

use std::collections::HashMap;

use strsaga::experiment::results::Results;
use strsaga::experiment::store::Stored;

use super::{against_als, changed, decaying, exploding, results};
use crate::workspace::{Workspace, assert_says};

fn saved(results: Results) -> Workspace {
    let workspace = Workspace::new("");
    results.save(&workspace.path("run"), None).unwrap();
    workspace
}

/// DynaSAGA is the best, STRSAGA is not resolved from it, and SGD is always 10% behind.
fn close_race() -> Results {
    results(3, 4, |repeat, _, algorithm| match algorithm {
        0 => 1e-3 * [1.5, 1.5, 6.0][repeat],
        _ => {
            [0.0, 1e-3, 1.1e-3, 0.0][algorithm] * [1.0, 2.0, 4.0][repeat]
                + [0.0, 0.0, 0.0, 0.3][algorithm]
        }
    })
}

fn records(csv: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_numbers_and_the_bold_type_are_as_computed_by_hand() {
    let workspace = saved(close_race());
    let rows = records(&workspace.expect(0, "table run --format csv --versus dynasaga").out);
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| &*row["best"])),
        ["true", "true", "false", "false"]
    );
    // The logarithms to base 2 are 0, 1 and 2, and t is 4.302653 for two degrees of freedom.
    let reach = 2_f64.powf(4.302_653 / 3_f64.sqrt());
    for (row, column, expected) in
        [(1, "mean", 2e-3), (1, "low", 2e-3 / reach), (1, "high", 2e-3 * reach), (2, "ratio", 1.1)]
    {
        let found: f64 = rows[row][column].parse().unwrap();
        assert!((found / expected - 1.0).abs() < 1e-5, "{column}: {found}");
    }
    assert_eq!((&*rows[1]["ratio"], &*rows[2]["standing"]), ("", "higher"));

    let latex = workspace.expect(0, "table run --versus dynasaga --algorithms sgd,dynasaga").out;
    assert_says(&latex, &["\\begin{tabular}{lcc}\n\\toprule", "\\midrule", "\\bottomrule"]);
    assert_says(&latex, &[r"synthetic & $2.20"]);
    assert_says(&latex, &[r"\textbf{\boldmath $2.00", r"$[0.3", "$1.10", r"DynaSAGA(\(\rho\))"]);
    assert_eq!(latex.matches("textbf").count(), 1);
    let markdown = workspace.expect(0, "table run --format markdown --algorithms dynasaga").out;
    assert_says(&markdown, &["| synthetic | **2.00e-3** (0.36e-3–11.19e-3) |"]);
}

#[test]
fn what_has_no_mean_gets_no_number() {
    let table =
        |results| saved(results).expect(0, "table run --format markdown --versus strsaga").out;
    assert_says(&table(results(3, 50, exploding)), &["| diverged (3/3) |"]);
    let floored = results(3, 4, |_, _, algorithm| if algorithm == 1 { 0.0 } else { 0.1 });
    assert_says(&table(floored), &["| **≤1.0e-10**; ≤1.0e-9× |"]);
    let beaten = against_als(results(3, 4, |_, _, algorithm| 0.1 * algorithm as f64 - 0.05));
    assert_says(&table(beaten), &["**unresolved**", "uncertified"]);
    assert_says(&table(results(1, 4, decaying)), &["one repeat, which gives no interval"]);
}

#[test]
fn a_users_text_stays_text() {
    let name = "=1+a_b & 50% {x} #1 $y$ \\z ~^ <i>|*[é]--\n";
    let workspace = saved(changed(close_race(), |record| record.data.name = name.into()));
    let table =
        |options| workspace.expect(0, &format!("table run --rename sgd=@SUM(A1) {options}")).out;
    assert_says(
        &table(""),
        &[
            r"=1+a\_b \& 50\% \{x\} \#1 \$y\$ \textbackslash{}z \textasciitilde{}\textasciicircum{} ",
            r"\(<\)i\(>\)\(|\){*}{[}é]-{}-  &",
        ],
    );
    assert_says(
        &table("--format markdown"),
        &[r"| =1+a\_b &amp; 50% {x} #1 \$y\$ \\z \~^ &lt;i&gt;\|\*\[é\]--  |"],
    );
    let rows = records(&table("--format csv"));
    assert!(rows[2]["data"].starts_with("'=1+a_b") && rows[2]["title"] == "'@SUM(A1)");
}

#[test]
fn a_sweep_gives_a_row_for_each_cell_and_measure() {
    let workspace = Workspace::new(
        "[sweep]\n\"budget.ratio\" = [1, 5]\n[[sweep.case]]\nname = \"classes\"\n\
         [[sweep.case]]\nname = \"values\"\nmodel.loss = \"squared\"\nalgorithms.asgd = {}",
    );
    workspace.expect(0, "sweep job.toml --out grid --no-plots");
    let table =
        |options| workspace.expect(0, &format!("table grid --format markdown {options}")).out;
    let words = |line: &str| Vec::from_iter(line.split('|').map(|it| it.trim().to_owned()).skip(1));
    let rows = Vec::from_iter(table("--measure test_error,test_auc").lines().map(words));
    assert_eq!(rows[0][..5], ["data", "ρ/λ", "measure", "STRSAGA", "SGD"]);
    assert_eq!(rows[2][..3], ["classes", "1", "test error"]);
    assert!(rows[2][3].contains('%') && rows[2][5] == "–");
    assert_eq!(rows[4][..3], ["values", "1", "test RMSE"]);
    assert_eq!(rows[5][2..4], ["test AUC", "–"]);
    let turned = table("--transpose --where case=values --rename values=Mine");
    assert_eq!(
        words(turned.lines().next().unwrap())[..3],
        ["algorithm", "Mine, ρ/λ = 1", "Mine, ρ/λ = 5"]
    );
    assert_says(&workspace.expect(2, "table grid --versus adam").err, &["no algorithm `adam`"]);
}

#[test]
fn a_higher_auc_is_the_better_one() {
    let plain = results(3, 4, decaying);
    let mut curves = plain.curves().to_vec();
    curves
        .iter_mut()
        .filter(|row| &*row.algorithm == "sgd")
        .for_each(|row| row.test.auc = Some(0.95));
    let workspace = saved(Results::new(plain.record().clone(), curves, Vec::new()).unwrap());
    let rows = records(&workspace.expect(0, "table run --format csv --measure test_auc").out);
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| &*row["best"])),
        ["false", "false", "true", "false"]
    );
}

#[test]
fn results_of_the_first_release_make_a_table_and_a_figure() {
    let workspace = Workspace::new("");
    let old = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/sweep-format-1");
    assert_says(
        &workspace.expect(0, &format!("table '{old}'")).out,
        &["synthetic-census", "STRSAGA"],
    );
    workspace.expect(0, &format!("figure '{old}' --out f.png"));
    assert_says(&workspace.expect(0, &format!("compare '{old}' '{old}'")).out, &["0 worse"]);
}
