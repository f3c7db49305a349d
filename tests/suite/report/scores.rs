//! The closing table.

use strsaga::report::{Illustrated, score_table};

use super::{against_als, changed, exploding, results};

#[test]
fn the_table_has_hand_computed_values() {
    let results = results(3, 4, |repeat, time, algorithm| {
        [4e-4, 1e-4, 2e-3, 0.0][algorithm]
            * [1.0, 9.0, 0.5][repeat]
            * [7.0, 7.0, 2.0, 0.5][time - 1]
    });
    let rows = score_table(&results).rows;
    assert_eq!(
        rows[0],
        [
            "strsaga",
            "0.01 tuned",
            "4.00e-4",
            "4 (4–4) 0/3",
            "2.00e-4",
            "0.3202",
            "15.00%",
            "0.9000"
        ]
    );
    assert_eq!(rows[1][2..4], ["1.00e-4", "–"]);
    assert_eq!(rows[2][1..4], ["0.01 given", "2.00e-3", "20 (20–20) 0/3"]);
    assert!(
        rows[3][2] == "≤1.0e-10" && rows[3][3].starts_with('≤') && rows[3][3].ends_with("3/3"),
        "{rows:?}"
    );
}

#[test]
fn a_diverged_algorithm_gets_no_number() {
    let table = score_table(&results(3, 50, exploding));
    assert_eq!(
        table.rows[2][2..],
        ["diverged", "diverged 0/3", "diverged", "diverged", "diverged", "diverged", "3 of 3"]
    );
    assert_eq!(table.rows[0][8], "0 of 3");
}

#[test]
fn a_beaten_reference_is_labelled_and_shown() {
    let results =
        against_als(results(2, 4, |_, _, algorithm| if algorithm == 0 { -0.02 } else { 0.1 }));
    let results =
        changed(results, |record| record.setting.loss = strsaga::Objective::Factorization);
    assert_eq!(
        [0, 2].map(|row| score_table(&results).rows[row][3].clone()),
        ["unresolved 0/2", "?1 (1–1) 0/2"]
    );
    let table = score_table(&results).to_string();
    for words in
        ["RMSE", "uncertified", "by up to 2.00e-2", "strsaga got below the reference in 2 of 2"]
    {
        assert!(table.contains(words), "{table}");
    }
}

#[test]
fn the_title_keeps_the_configs_ratio_unless_rounding_changed_it_much() {
    let title = |rate, budget| {
        let change = |record: &mut strsaga::experiment::results::RunRecord| {
            record.config = serde_json::json!({ "budget": { "ratio": 5 } });
            (record.setting.rate, record.setting.budget) = (rate, budget);
        };
        changed(results(1, 1, exploding), change).title()
    };
    assert_eq!([title(10.04, 50), title(0.3, 2)], ["synthetic, ρ/λ = 5", "synthetic, ρ/λ = 6.67"]);
}
