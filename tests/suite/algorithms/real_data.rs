//! The claims of docs/strsaga-plus.md, on public data.

use strsaga::experiment::{self, results::Measure};

/// The late suboptimality of STRSAGA, averaged SGD, STRSAGA+ and untuned STRSAGA+.
fn late_suboptimalities(file: &str, l2: f64, ratio: u32) -> [f64; 4] {
    let folder = crate::setup::real_data_folder();
    let path = toml::Value::from(folder.join(file).to_str().unwrap());
    let config = format!(
        r#"
        seed = 1
        repeats = 10
        data.path = {path}
        model.l2 = {l2}
        arrivals.kind = "skewed"
        budget.ratio = {ratio}
        [algorithms]
        strsaga = {{}}
        asgd = {{}}
        strsaga-plus = {{}}
        untuned = {{ kind = "strsaga-plus", step_size = 1 }}
        "#
    );
    let results = experiment::run(&config.parse().unwrap()).unwrap();
    std::array::from_fn(|algorithm| {
        results.score(algorithm).spread(Measure::LATE_SUBOPTIMALITY).unwrap().median
    })
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn strsaga_plus_beats_strsaga_and_averaged_sgd_and_needs_no_tuning() {
    for (file, l2) in [
        ("a9a", 1e-3),
        ("reuters21578.tfidf.bz2", 1e-5),
        ("rcv1-sample", 1e-4),
        ("svmguide1", 1e-4),
    ] {
        for (ratio, share_of_asgd) in [(1, 1.1), (5, 0.5)] {
            let scores @ [strsaga, asgd, plus, untuned] = late_suboptimalities(file, l2, ratio);
            let context = format!("{file} at ρ/λ = {ratio}: {scores:?}");
            assert!(asgd < strsaga * 1.1 && plus <= strsaga / 2.0, "{context}");
            assert!(plus <= share_of_asgd * asgd, "{context}");
            assert!(untuned <= 2.0 * plus, "{context}");
        }
    }
}
