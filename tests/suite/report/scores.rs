//! The closing table.

use strsaga::report::{run_title, score_table, scores};

use super::{ALS, exploding, results};

#[test]
fn the_table_has_hand_computed_values() {
    let results = results(3, 4, |repeat, time, algorithm| {
        [4e-4, 1e-4, 2e-3, 0.0][algorithm]
            * [1.0, 9.0, 0.5][repeat]
            * [7.0, 7.0, 2.0, 0.5][time - 1]
    });
    let expected = "                           late  ratio to    final    test    test
algorithm   step size  subopt.  dynasaga  subopt.    loss   error
strsaga    0.01 tuned  4.00e-4         4  2.00e-4  0.3202  15.00%
dynasaga   0.01 tuned  1.00e-4         1  5.00e-5  0.3201  15.00%
sgd        0.01 given  2.00e-3        20  1.00e-3  0.3210  15.00%
ssvrg      0.01 tuned   ≤1e-10     ≤1e-6   ≤1e-10  0.3200  15.00%";
    let table = score_table(&results);
    let lines: Vec<_> = table.lines().take(6).map(str::trim_start).collect();
    assert_eq!(lines.join("\n"), expected.trim_start());
}

#[test]
fn a_diverged_algorithm_gets_no_number() {
    let table = scores(&results(3, 50, exploding));
    assert_eq!(table.rows[2][2..], ["diverged", "–", "diverged", "diverged", "diverged", "3 of 3"]);
    assert_eq!(table.rows[0][7], "0 of 3");
}

#[test]
fn a_beaten_reference_is_labelled_and_shown() {
    let mut results = results(2, 4, |_, _, algorithm| if algorithm == 0 { -0.02 } else { 0.1 });
    results.record.reference = ALS;
    results.record.setting.loss = "factorization".to_owned();
    assert_eq!([0, 2].map(|row| scores(&results).rows[row][3].clone()), ["–", "1"]);
    let table = score_table(&results);
    for words in ["RMSE", "uncertified", "-2.00e-2", "strsaga got below the reference in 2 of 2"] {
        assert!(table.contains(words), "{table}");
    }
}

#[test]
fn the_title_keeps_the_configs_ratio_unless_rounding_changed_it_much() {
    let mut results = results(1, 1, exploding);
    results.record.config = serde_json::json!({ "budget": { "ratio": 5 } });
    results.record.setting.rate = 10.04;
    assert_eq!(run_title(&results), "synthetic, ρ/λ = 5");
    (results.record.setting.rate, results.record.setting.budget) = (0.3, 2);
    assert_eq!(run_title(&results), "synthetic, ρ/λ = 6.67");
}
