use strsaga::live::{BadRow, LiveError, Settings};

use super::*;

fn trained(settings: Settings, samples: &[Sample]) -> Learner {
    let mut learner = Learner::new(settings).unwrap();
    learn(&mut learner, samples);
    learner
}

#[test]
fn the_larger_label_is_positive_whichever_comes_first() {
    let mut rows = samples(Loss::Logistic, 0..600);
    for first in [-1.0, 1.0] {
        rows[..150].iter_mut().for_each(|row| row.0 = first);
        let signed = trained(Settings { positive: vec![1.0], ..Settings::default() }, &rows);
        for [low, high] in [[-1.0, 1.0], [0.0, 1.0], [1.0, 2.0], [-7.0, -3.5]] {
            let rename = |label: f64| if label > 0.0 { high } else { low };
            let renamed: Vec<_> = rows.iter().map(|(y, x)| (rename(*y), x.clone())).collect();
            let young = trained(Settings::default(), &renamed[..150]).predictor().unwrap();
            assert_eq!(young.only_label(), Some(rename(first)));
            assert_eq!(young.predict(&[(1, -50.0)]).label, rename(first));

            let learner = trained(Settings::default(), &renamed);
            let predictor = learner.predictor().unwrap();
            for (_, entries) in &rows {
                let expected = signed.predict(entries);
                for actual in [learner.predict(entries), predictor.predict(entries)] {
                    assert_eq!(actual.label, rename(expected.label));
                    let gap = actual.probability.unwrap() - expected.probability.unwrap();
                    assert!(gap.abs() < 1e-12);
                }
            }
        }
    }
}

#[test]
fn each_row_is_scored_before_it_is_learnt_from() {
    for loss in [Loss::Logistic, Loss::Squared] {
        let mut learner =
            Learner::new(Settings { loss, tick_rows: 1, ..Settings::default() }).unwrap();
        let (mut losses, mut errors) = (0.0, 0.0);
        let rows = samples(loss, 0..300);
        learn(&mut learner, &rows[..20]);
        let before = learner.status().tally;
        for (label, entries) in &rows[20..] {
            let guess = learner.predict(entries);
            let (loss, error) = match guess.probability {
                Some(p) => (
                    -(if *label > 0.0 { p } else { 1.0 - p }).ln(),
                    f64::from(guess.label != *label),
                ),
                None => ((guess.label - label).powi(2) / 2.0, (guess.label - label).powi(2)),
            };
            (losses, errors) = (losses + loss / 280.0, errors + error / 280.0);
            learner.learn(*label, entries).unwrap();
        }
        let tally = learner.status().tally.since(before);
        let error = if loss == Loss::Squared { f64::sqrt(errors) } else { errors };
        assert!((tally.loss().unwrap() - losses).abs() < 1e-12);
        assert!((tally.error().unwrap() - error).abs() < 1e-12);
    }
}

#[test]
fn the_default_budget_falls_once_rows_are_plentiful() {
    for (budget, gradients) in [(None, 160_000), (Some(3), 180_000)] {
        let rows = vec![(1.0, vec![(1, 1.0)]); 60_000];
        let learner = trained(Settings { budget, ..Settings::default() }, &rows);
        assert_eq!(learner.status().gradients, gradients);
    }
}

#[test]
fn a_refused_row_changes_nothing() {
    let mut learner = trained(Settings::default(), &samples(Loss::Logistic, 0..30));
    let before = (learner.status(), learner.predictor().unwrap());
    let mut refusal = |label, entries: &[(u64, f64)]| match learner.push(label, entries) {
        Err(LiveError::Row(problem)) => problem,
        other => panic!("{other:?}"),
    };
    assert!(matches!(refusal(3.0, &[(99, 1.0)]), BadRow::ThirdLabel { label: 3.0, .. }));
    assert!(matches!(refusal(f64::NAN, &[]), BadRow::Number(_)));
    assert_eq!(refusal(1.0, &[(99, 1.0), (100, 1e200)]), BadRow::Number(1e200));
    assert_eq!(refusal(1.0, &[(99, 1.0), (5, 1.0), (99, 2.0)]), BadRow::RepeatedId(99));
    assert_eq!((learner.status(), learner.predictor().unwrap()), before);
}

#[test]
fn ever_new_ids_do_not_make_the_state_grow() {
    let folder = tempfile::tempdir().unwrap();
    for algorithm in ["strsaga-plus", "strsaga", "sgd"].map(crate::setup::kind) {
        let settings = Settings {
            algorithm: algorithm.clone(),
            step_size: Some(0.1),
            window: Some(200),
            ..Settings::default()
        };
        let mut learner = Learner::new(settings).unwrap();
        let [early, late] = [0..2000_u64, 2000..100_000].map(|rows| {
            for row in rows {
                learner.learn((row % 2) as f64, &[(row % 2, 1.0), (u64::MAX - row, 1.0)]).unwrap();
            }
            learner.save(folder.path().join("m")).unwrap();
            folder.path().join("m").metadata().unwrap().len()
        });
        assert!(late < early * 5 / 4, "{algorithm:?} grew from {early} to {late} bytes");
        let status = learner.status();
        assert_eq!((status.sample_size, status.features, status.retired), (200, 202, 99_800));
    }
}

#[test]
fn the_default_window_holds_fewer_wide_rows() {
    let settings = Settings {
        algorithm: crate::setup::kind("sgd"),
        step_size: Some(1e-6),
        budget: Some(1),
        ..Settings::default()
    };
    let mut learner = Learner::new(settings).unwrap();
    let entries: Vec<_> = (1..10_000).map(|id| (id, 1.0)).collect();
    (0..3100).for_each(|row| learner.learn(f64::from(row % 2), &entries).unwrap());
    assert_eq!(learner.status().sample_size, Settings::DEFAULT_NONZEROS / 10_000);
}
