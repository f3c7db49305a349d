//! The claims of docs/variants.md, on public data.

use strsaga::experiment::results::Measure;

/// How many times lower the late suboptimality of `kind` is than that of the best of some tuned
/// rivals, which are the strongest ones of the page's tables.
fn lead(kind: &str, file: &str, keys: &str, ratio: u32) -> f64 {
    let rivals = ["adagrad", "ftrl", "adam", "sdca"];
    let tables: String = rivals.iter().map(|rival| format!("[algorithms.{rival}]\n")).collect();
    let config = format!(
        "seed = 1\nrepeats = 10\n{keys}\nbudget.ratio = {ratio}\n[algorithms.{kind}]\n{tables}"
    );
    let results = crate::setup::run_on_real_data(file, &config);
    let score = |place| results.score(place).estimate(Measure::LATE_SUBOPTIMALITY).unwrap().value;
    (1..=rivals.len()).map(score).fold(f64::INFINITY, f64::min) / score(0)
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn strsaga_newton_leads_the_tuned_rivals_on_scaled_and_unscaled_data() {
    for (file, keys) in [
        ("a9a", "model.l2 = 1e-3"),
        ("mushrooms", ""),
        ("svmguide1", ""),
        ("svmguide1", "data.scale = 'standard'"),
    ] {
        for (ratio, least) in [(1, 3.0), (5, 1000.0)] {
            let lead = lead("strsaga-newton", file, keys, ratio);
            assert!(lead > least, "{lead} on {file} with {keys:?} at ρ/λ = {ratio}");
        }
    }
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn strsaga_plus_leads_on_text_and_on_unscaled_data_given_a_spare_budget() {
    for (file, least) in [("rcv1-sample", 1.0), ("svmguide1", 20.0)] {
        let lead = lead("strsaga-plus", file, "", 5);
        assert!(lead > least, "{lead} on {file}");
    }
}
