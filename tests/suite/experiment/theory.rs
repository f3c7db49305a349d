//! `strsaga theory`, against what is known in closed form and against plain recomputation.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use strsaga::data::{Rows, RowsView};
use strsaga::experiment::store::Stored;
use strsaga::experiment::theory::{self, Theory, sample_sizes};
use strsaga::model::{Linear, Loss};
use strsaga::random::Seed;

use crate::samples::linear_rows;
use crate::workspace::{Workspace, assert_says};

const QUICK: &str = "theory job.toml --out out --sequences 200 --horizon 20";

fn measure(workspace: &Workspace, options: &str) -> Theory {
    workspace.expect(0, &format!("theory job.toml --out out --no-plots {options}"));
    theory::load(&workspace.path("out")).unwrap()
}

/// With d Gaussian features and unit noise, least squares has H(n) = d / 2(n − d − 1).
#[test]
fn well_specified_least_squares_has_the_textbook_law() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let line = |_| {
        let x: [f64; 5] = [(); 5].map(|()| rng.sample(StandardNormal));
        let label = x.iter().sum::<f64>() + rng.sample::<f64, _>(StandardNormal);
        let entries: String = x.iter().zip(1..).map(|(x, id)| format!(" {id}:{x}")).collect();
        format!("{label}{entries}\n")
    };
    let workspace = Workspace::new("");
    workspace.write("rows.svm", (0..5000).map(line).collect::<String>());
    let model = "--set model.loss=squared --set model.l2=1e-8 --set model.intercept=false";
    let theory = measure(&workspace, &format!("{model} --samples 200 --horizon 1"));

    let fit = theory.record.fit;
    assert!((fit.alpha - 1.0).abs() < 0.06 && fit.alpha_error < 0.03, "{fit:?}");
    assert_eq!((fit.from, fit.to), (141, 4500));
    for row in theory.errors.iter().filter(|row| row.size >= fit.from) {
        let textbook = 2.5 / (row.size - 6) as f64;
        assert!((row.error / textbook - 1.0).abs() < 0.2, "{row:?}");
        assert!((fit.at(row.size) / textbook - 1.0).abs() < 0.15, "{fit:?}");
    }
    assert!(theory.record.reference.certified);
}

/// One constant feature: the minimiser is the shrunken mean, so nothing needs a solver.
#[test]
fn the_theorem_is_measured_on_all_arrivals_and_the_lemma_on_the_sample() {
    let (rows, l2, budget) = (400, 1e-2, 20);
    let label = |row: usize| (row * row % 17) as f64;
    let workspace = Workspace::new("");
    workspace
        .write("rows.svm", (0..rows).map(|it| format!("{} 1:1\n", label(it))).collect::<String>());
    let theory = measure(
        &workspace,
        "--horizon 1 --set repeats=1 --set model.loss=squared --set model.intercept=false \
         --set data.test_fraction=0 --set arrivals.kind=constant --set budget.rho=20",
    );

    let seed = Seed::new(0, 0);
    let mut stream = Rows::default();
    for draw in 0..rows as u64 {
        stream.push(label(seed.draws("population").below(rows, draw)), [(0, 1.0)]);
    }
    let model = Linear { loss: Loss::Squared, l2 };
    let mut strsaga = crate::setup::method("strsaga", &[("step_size", 0.05.into())])
        .start(strsaga::model::AnyModel::Linear(model), seed)
        .unwrap();
    let suboptimality = |w: f64, rows: RowsView| {
        let mean = rows.iter().map(|row| row.label()).sum::<f64>() / rows.len() as f64;
        (1.0 + l2) / 2.0 * (w - mean / (1.0 + l2)).powi(2)
    };
    for time in 1..=10 {
        let arrived = stream.view().slice(0..40 * time);
        strsaga.advance(arrived, budget);
        // Here |T| = t^D, and at these ticks H was measured at just that size.
        let Some(error) = theory.errors.iter().find(|row| row.size == 10 * time) else { continue };
        let mut w = [0.0];
        strsaga.write_weights(&mut w);
        let row = &theory.risks[time - 1];
        for (actual, on) in [(row.c, arrived), (row.lemma, arrived.slice(0..error.size))] {
            let expected = suboptimality(w[0], on) / error.error;
            assert!((actual.unwrap() - expected).abs() < 1e-6, "{row:?} against {expected}");
        }
    }
    assert!([50, 100].iter().all(|&size| theory.errors.iter().any(|row| row.size == size)));
    assert!(theory.risks[10..].iter().all(|row| row.algorithm == "sgd" && row.lemma.is_none()));
}

proptest! {
    #![proptest_config(crate::setup::seeded(256))]

    #[test]
    fn simulated_sample_sizes_are_those_of_the_algorithm(
        counts in prop::collection::vec(prop_oneof![Just(0_usize), 0..12_usize], 1..20),
        budget in 1..15_u64,
    ) {
        let rows = linear_rows(1, 240, 4, 2, Loss::Logistic);
        let model = Linear { loss: Loss::Logistic, l2: 0.1 };
        let mut strsaga = crate::setup::method("strsaga", &[("step_size", 0.1.into())]).start(strsaga::model::AnyModel::Linear(model), Seed::new(1, 0)).unwrap();
        let arrived: Vec<usize> = (1..=counts.len()).map(|i| counts[..i].iter().sum()).collect();
        for (&length, size) in arrived.iter().zip(sample_sizes(&arrived, budget)) {
            strsaga.advance(rows.view().slice(0..length), budget);
            prop_assert_eq!(strsaga.sample_size(), size);
        }
    }
}

#[test]
fn the_ratio_stays_above_the_level_after_i_star_and_not_before() {
    let theory = measure(&Workspace::new(""), "--sequences 500 --horizon 60 --level 0.7");
    let after: Vec<_> = theory.record.settling.iter().map(|it| it.after).collect();
    // Steady arrivals at twice the rate of admission settle at once, and bursts do not in time.
    assert_eq!(after[..2], [Some(0), None]);
    for (rows, after) in theory.ratios.chunks(60).zip(after).skip(2) {
        let (before, rest) = rows.split_at(after.unwrap());
        assert!(before.last().unwrap().p01 < Some(0.7));
        assert!(rest.iter().all(|row| row.p01 >= Some(0.7) && row.median <= Some(1.0)));
    }
}

#[test]
fn results_do_not_depend_on_threads_and_plot_redraws_them() {
    let workspace = Workspace::new("");
    assert_says(&workspace.expect(0, &format!("{QUICK} -j 1")).out, &["α", "lemma", "geometric"]);
    let first = workspace.files("out");
    workspace.expect(0, &format!("{QUICK} -j 3"));
    assert!(workspace.files("out") == first);
    for drawn in ["theory.png", "theory.svg", "report.html"] {
        fs::remove_file(workspace.path("out").join(drawn)).unwrap();
    }
    workspace.expect(0, "plot out");
    assert!(workspace.files("out") == first);

    workspace.expect(0, &format!("{QUICK} --level 0.5"));
    assert_eq!(theory::load(&workspace.path("out/earlier-1")).unwrap().record.settings.level, 0.8);
}

#[test]
fn a_diverged_algorithm_has_no_constant() {
    let workspace = Workspace::new("");
    let steps = "--set model.loss=squared --set algorithms.strsaga.step_size=40";
    let record = workspace.json(0, &format!("{QUICK} {steps}"));
    assert!(record["algorithms"][0]["late_c"].is_null());
    assert!(record["algorithms"][1]["late_c"].is_f64());
    workspace.expect(0, "plot out");
}

#[test]
fn what_cannot_be_measured_is_refused() {
    let workspace = Workspace::new("");
    workspace.write("ratings.csv", "1,1,5\n1,2,3\n2,1,4\n2,2,1\n".repeat(10));
    workspace.write("same.svm", "1 1:1\n".repeat(50));
    for (options, message) in [
        ("--set model.loss=factorization --set data.path=ratings.csv", "convex"),
        ("--set model.loss=squared --set data.path=same.svm", "too close"),
        ("--fit-from 100", "three sample sizes"),
        ("--samples 1", "samples must be"),
        ("--level nan", "level must be"),
        ("--sequences 1000000 --horizon 51", "horizon must be from 1 to 50"),
    ] {
        assert_says(&workspace.expect(2, &format!("theory job.toml {options}")).err, &[message]);
    }
    assert!(!workspace.path("results").exists());
}

#[test]
fn format_1_opens_whole_and_a_newer_or_cut_one_is_refused() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/theory-format-1");
    let stored = theory::load(&fixture).unwrap();
    let workspace = Workspace::new("");
    stored.save(&workspace.path("copy"), None).unwrap();
    assert_eq!(theory::load(&workspace.path("copy")).unwrap(), stored);
    let files = fs::read_dir(&fixture).unwrap().map(Result::unwrap);
    for file in files.filter(|file| file.file_name() != "theory.json") {
        let copy = workspace.path("copy").join(file.file_name());
        assert_eq!(fs::read_to_string(copy).unwrap(), fs::read_to_string(file.path()).unwrap());
    }
    workspace.expect(0, "plot copy");

    let table = workspace.read("copy/sample-ratio.csv");
    workspace.write("copy/sample-ratio.csv", table.trim_end().rsplit_once('\n').unwrap().0);
    assert_says(&workspace.expect(2, "plot copy").err, &["sample-ratio.csv is damaged"]);
    workspace.write("copy/theory.json", r#"{"format_version": 3}"#);
    assert_says(&workspace.expect(2, "plot copy").err, &["format version 3", "upgrade"]);
}
