use std::fs;

use strsaga::live::{FileProblem, LiveError};

use super::*;

#[test]
fn a_learner_resumes_bit_for_bit_from_any_row() {
    let mut rows = samples(Loss::Logistic, 0..120);
    rows.iter_mut().zip(100..).for_each(|(row, rare)| row.1.push((rare, 1.0)));
    for settings in every_algorithm() {
        let [mut steady, mut resumed] = [(); 2].map(|()| Learner::new(settings.clone()).unwrap());
        for piece in rows.chunks(5) {
            resumed = Learner::from_bytes(&resumed.to_bytes().unwrap()).unwrap();
            learn(&mut resumed, piece);
        }
        learn(&mut steady, &rows);
        assert!(steady.status().features < 60, "some ids have been forgotten");
        assert!(steady.to_bytes().unwrap() == resumed.to_bytes().unwrap(), "{settings:?}");
    }
}

#[test]
fn the_bytes_are_the_file() {
    let workspace = Workspace::new("");
    run(&workspace, "train --model m", lines(0..50)).success();
    let bytes = fs::read(workspace.path("m")).unwrap();
    assert!(Learner::from_bytes(&bytes).unwrap().to_bytes().unwrap() == bytes);
    assert_eq!(Predictor::from_bytes(&bytes).unwrap(), weights(&workspace, "m"));
    assert!(matches!(Learner::from_bytes(b"1 1:1"), Err(LiveError::Bytes(FileProblem::Foreign))));
}

#[test]
fn the_default_model_holds_no_rows_and_does_not_grow_with_them() {
    let mut learner = Learner::new(Settings::default()).unwrap();
    let rows = samples(Loss::Logistic, 0..20_000);
    let [early, late] = [&rows[..2000], &rows[2000..]].map(|rows| {
        learn(&mut learner, rows);
        learner.to_bytes().unwrap()
    });
    assert!(late.len() < early.len() + 1000, "{} and {} bytes", early.len(), late.len());
    let last_value = rows[19_990].1[0].1.to_le_bytes();
    assert!(!late.windows(8).any(|bytes| bytes == last_value));
    assert_eq!((learner.status().sample_size, learner.status().backlog), (0, 0));
}

#[test]
#[cfg(target_os = "linux")]
fn a_model_that_does_not_fit_in_memory_is_refused_and_stays() {
    let workspace = Workspace::new("");
    let settings = Settings { budget: Some(1), ..with_window() };
    let mut learner = Learner::new(settings).unwrap();
    let entries = Vec::from_iter((1..1000).map(|id| (id, 1.0)));
    (0..12_000).for_each(|row| learner.learn(f64::from(row % 2), &entries).unwrap());
    learner.save(workspace.path("m")).unwrap();
    let length = workspace.path("m").metadata().unwrap().len();
    for kilobytes in [120_000, 160_000, 200_000] {
        let mut trainer = workspace
            .limited(&format!("ulimit -v {kilobytes}"), "train rows.svm --model m --resume");
        let outcome = Assert::new(trainer.output().unwrap());
        outcome.code(2).stderr(predicates::str::contains("does not fit in the memory"));
    }
    assert_eq!(workspace.path("m").metadata().unwrap().len(), length);
}

#[test]
fn any_damage_is_refused() {
    let workspace = Workspace::new("");
    let (mut learner, path) = (Learner::new(with_window()).unwrap(), workspace.path("m"));
    learn(&mut learner, &samples(Loss::Logistic, 0..3));
    learner.save(&path).unwrap();
    let whole = fs::read(&path).unwrap();
    let problem = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        assert!(Predictor::load(&path).is_err());
        match Learner::load(&path) {
            Err(LiveError::File { problem, .. }) => problem,
            other => panic!("{other:?}"),
        }
    };
    for place in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[place] ^= 2;
        match (place, problem(&flipped), problem(&whole[..place])) {
            (..14, FileProblem::Foreign, FileProblem::Foreign)
            | (14..18, FileProblem::Newer(_) | FileProblem::Damaged, FileProblem::Damaged)
            | (18.., FileProblem::Damaged, FileProblem::Damaged) => {}
            other => panic!("{other:?}"),
        }
    }
    assert!(matches!(problem(&[&whole[..], b"\n"].concat()), FileProblem::Damaged));
}

/// Each stored model has learnt from the first 60 rows of its input, with the options in
/// `README.md` there. Beside it is what it predicted for all of them. Never make these files anew.
#[test]
fn models_of_format_2_still_predict_and_resume() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/model-format-2");
    let stored = |name: &str| fs::read(format!("{folder}/{name}")).unwrap();
    let workspace = Workspace::new("");
    let close = |one: &[f64], other: &[f64], gap: f64| {
        one.len() == other.len()
            && one.iter().zip(other).map(|(a, b)| (a - b).abs()).sum::<f64>()
                < gap * one.len() as f64
    };
    let others = ["strsaga", "sgd", "asgd", "strsaga-plus", "adagrad", "ftrl", "adam", "sdca"];
    for name in ["adaptive", "squared", "table", "strsaga-newton"].into_iter().chain(others) {
        workspace.write("rows", stored(if name == "table" { "rows.csv" } else { "rows.svm" }));
        workspace.write("m", stored(&format!("{name}.model")));
        let expected =
            last_fields(&String::from_utf8(stored(&format!("{name}.predictions"))).unwrap());
        let (before, after) = expected.split_at(100);
        let predict = || last_fields(&printed(run(&workspace, "predict rows --model m", "")));
        assert!(close(&predict(), before, 1e-12), "{name}");
        workspace.expect(0, "train rows --model m --resume");
        assert_eq!(rows_learnt(&workspace, "m"), 100);
        // An algorithm may be improved, but it goes on from what it had.
        assert!(close(&predict(), after, 0.01), "{name}");
        if name == "table" {
            workspace.write("m", stored("table.json"));
            assert!(close(&predict(), before, 1e-12));
        }
    }
}

/// Each stored model has learnt from the first 60 rows of `rows.svm`. A release that
/// fails here cannot go on from its users' models: give it a new format, and keep these files.
#[test]
fn models_of_format_1_still_predict_and_resume() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/model-format-1");
    let stored = |name: &str| fs::read(format!("{folder}/{name}")).unwrap();
    let workspace = Workspace::new("");
    workspace.write("rows.svm", stored("rows.svm"));
    for name in ["strsaga-plus", "strsaga", "sgd"] {
        workspace.write("m", stored(&format!("{name}.model")));
        let predict = || printed(run(&workspace, "predict --model m", "0 1:1 2:-0.5 7:2\n"));
        let before = predict();
        run(&workspace, "train rows.svm --model m --resume", "").success();
        let expected = String::from_utf8(stored(&format!("{name}.predictions"))).unwrap();
        let numbers = |text: &str| labels(&text.replace(' ', "\n"));
        let (actual, expected) = (numbers(&(before + &predict())), numbers(&expected));
        assert_eq!((actual.len(), expected.len()), (4, 4));
        assert!(
            actual.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-12),
            "{name}: {actual:?}"
        );
    }
}
