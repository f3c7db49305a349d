use std::fs;

use strsaga::live::{FileProblem, LiveError, Settings};

use super::*;

const ALGORITHMS: [&str; 3] = ["strsaga-plus", "strsaga", "sgd"];

fn start(algorithm: &str) -> Learner {
    let algorithm = crate::setup::kind(algorithm);
    let (step_size, window) = (Some(0.5), Some(25));
    Learner::new(Settings { algorithm, step_size, window, tick_rows: 7, ..Settings::default() })
        .unwrap()
}

#[test]
fn a_learner_resumes_bit_for_bit_from_any_row() {
    let workspace = Workspace::new("");
    let (one, other) = (workspace.path("one"), workspace.path("other"));
    let mut rows = samples(Loss::Logistic, 0..120);
    rows.iter_mut().zip(100..).for_each(|(row, rare)| row.1.push((rare, 1.0)));
    for algorithm in ALGORITHMS {
        let (mut steady, mut resumed) = (start(algorithm), start(algorithm));
        for piece in rows.chunks(5) {
            resumed.save(&other).unwrap();
            resumed = Learner::load(&other).unwrap();
            learn(&mut resumed, piece);
        }
        learn(&mut steady, &rows);
        steady.save(&one).unwrap();
        resumed.save(&other).unwrap();
        assert!(fs::read(&one).unwrap() == fs::read(&other).unwrap(), "{algorithm:?}");
    }
}

#[test]
fn any_damage_is_refused() {
    let workspace = Workspace::new("");
    let (mut learner, path) = (start("strsaga-plus"), workspace.path("m"));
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

/// Each stored model is `start(algorithm)` after the first 60 rows of `rows.svm`. A release that
/// fails here cannot go on from its users' models: give it a new format, and keep these files.
#[test]
fn models_of_format_1_still_predict_and_resume() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/model-format-1");
    let stored = |name: &str| fs::read(format!("{folder}/{name}")).unwrap();
    let workspace = Workspace::new("");
    workspace.write("rows.svm", stored("rows.svm"));
    for name in ALGORITHMS {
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

#[test]
fn a_log_that_was_read_in_mid_line_is_not_learnt_twice() {
    let workspace = Workspace::new("");
    workspace.write("log", "1 1:1\n0 2:1\n1 1:0.2");
    run(&workspace, "train log --model m", "").success();
    workspace.write("log", "1 1:1\n0 2:1\n1 1:0.25 3:1\n0 2:2\n");
    run(&workspace, "train log --model m --resume", "").success();
    let learner = strsaga::live::Learner::load(workspace.path("m")).unwrap();
    assert_eq!(learner.status().tally.rows(), 4);
}
