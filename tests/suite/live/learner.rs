use strsaga::data::Label;
use strsaga::live::{BadRow, Example, LiveError};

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
        let signed =
            trained(Settings { positive: vec![Label::Number(1.0)], ..Settings::default() }, &rows);
        for [low, high] in [[-1.0, 1.0], [0.0, 1.0], [1.0, 2.0], [-7.0, -3.5]] {
            let rename = |label: f64| if label > 0.0 { high } else { low };
            let renamed: Vec<_> = rows.iter().map(|(y, x)| (rename(*y), x.clone())).collect();
            let young = trained(Settings::default(), &renamed[..150]).predictor().unwrap();
            assert_eq!(young.only_label(), Some(Label::Number(rename(first))));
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
    for (loss, l2) in [Loss::Logistic, Loss::Squared].map(|it| [(it, 0.0), (it, 1e-5)]).concat() {
        let mut learner =
            Learner::new(Settings { loss, l2, tick_rows: 1, ..Settings::default() }).unwrap();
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
        assert!((tally.loss().unwrap() - losses).abs() < 1e-6);
        assert!((tally.error().unwrap() - error).abs() < 1e-6);
    }
}

#[test]
fn the_default_budget_falls_once_rows_are_plentiful() {
    for (budget, gradients) in [(None, 160_000), (Some(3), 180_000)] {
        let rows = vec![(1.0, vec![(1, 1.0)]); 60_000];
        let learner = trained(Settings { budget, ..with_window() }, &rows);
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
    assert!(matches!(
        refusal(3.0, &[(99, 1.0)]),
        BadRow::ThirdLabel { label: Label::Number(3.0), .. }
    ));
    assert!(matches!(refusal(f64::NAN, &[]), BadRow::Number(_)));
    assert_eq!(refusal(1.0, &[(99, 1.0), (100, 1e200)]), BadRow::Number(1e200));
    assert_eq!(refusal(1.0, &[(99, 1.0), (5, 1.0), (99, 2.0)]), BadRow::RepeatedId(99));
    assert_eq!((learner.status(), learner.predictor().unwrap()), before);
}

#[test]
fn ever_new_ids_do_not_make_the_state_grow() {
    for settings in every_algorithm() {
        let mut learner = Learner::new(settings.clone()).unwrap();
        let [early, late] = [0..1400_u64, 1400..14_000].map(|rows| {
            for row in rows {
                learner.learn((row % 2) as f64, &[(row % 2, 1.0), (u64::MAX - row, 1.0)]).unwrap();
            }
            learner.to_bytes().unwrap().len()
        });
        assert!(late < early * 5 / 4, "{settings:?} grew from {early} to {late} bytes");
        assert!(learner.status().features <= 40, "{settings:?}");
        assert_eq!([0, 1].map(|id| learner.predict(&[(id, 1.0)]).label), [0.0, 1.0]);
    }
}

#[test]
fn the_model_does_not_depend_on_how_far_apart_the_ids_are() {
    let [near, far] = [1, 37].map(|spread| {
        let id = |number: u64| (number * 7919 % 20_011 * spread, 1.0);
        let rows = (0..30_000).map(|row| ((row % 3 % 2) as f64, vec![id(row), id(row + 5000)]));
        let learner = trained(Settings::default(), &Vec::from_iter(rows));
        let model = Learner::from_bytes(&learner.to_bytes().unwrap()).unwrap().predictor().unwrap();
        Vec::from_iter(model.weights().map(|(id, weight)| (id / spread, weight)))
    });
    assert!(near == far && near.len() == 20_011);
}

#[test]
fn batches_give_the_model_and_the_predictions_of_single_rows() {
    let mut rows = samples(Loss::Logistic, 0..1500);
    rows.iter_mut().zip(100..).step_by(3).for_each(|(row, rare)| row.1.insert(0, (rare, 1.0)));
    let examples = rows.iter().zip([1.0, 2.5, 0.0, 1.0, 1.0].into_iter().cycle());
    let examples = examples
        .map(|((label, entries), weight)| Example { weight, ..Example::new(*label, entries) });
    let examples = Vec::from_iter(examples);
    for settings in every_algorithm().chain([Settings::default()]) {
        let [mut single, mut batched] = [(); 2].map(|()| Learner::new(settings.clone()).unwrap());
        for learner in [&mut single, &mut batched] {
            learner.expect_classes([1.0, -1.0].map(Label::Number)).unwrap();
        }
        let expected = Vec::from_iter(examples.iter().map(|&it| single.learn_example(it).unwrap()));
        let (first, second) = examples.split_at(333);
        let actual = [first, second].map(|batch| batched.learn_batch(batch).unwrap()).concat();
        assert!(actual == expected, "{settings:?}");
        assert!(single.to_bytes().unwrap() == batched.to_bytes().unwrap(), "{settings:?}");
        assert_eq!(single.status().tally.rows(), 1200);
    }
}

#[test]
fn a_batch_with_a_bad_row_changes_nothing() {
    let mut learner = Learner::new(Settings::default()).unwrap();
    let before = learner.to_bytes().unwrap();
    let good = [Example::new(0.0, &[(1, 1.0)]), Example::new(1.0, &[(2, 1.0)])];
    for bad in [
        Example::new(2.0, &[]),
        Example::new(1.0, &[(1, f64::INFINITY)]),
        Example { weight: -1.0, ..good[0] },
    ] {
        let refusal = learner.learn_batch(&[good[0], good[1], bad]);
        assert!(matches!(refusal, Err(LiveError::InBatch { row: 2, .. })), "{refusal:?}");
        assert!(learner.to_bytes().unwrap() == before);
    }
}

#[test]
fn a_row_counts_as_often_as_its_weight() {
    for settings in [Settings::default(), Settings { budget: Some(30), ..with_window() }] {
        let mut learner = Learner::new(settings).unwrap();
        for (label, weight) in [(1.0, 3.0), (0.0, 1.0)].repeat(2000) {
            learner.learn_example(Example { weight, ..Example::new(label, &[]) }).unwrap();
        }
        let chance = learner.predict(&[]).probability.unwrap();
        assert!((chance - 0.75).abs() < 0.02, "{chance}");
        assert!((learner.status().tally.error().unwrap() - 0.25).abs() < 0.02);
    }
}

#[test]
fn a_new_penalty_gives_the_model_that_it_would_have_given_from_the_start() {
    let rows = samples(Loss::Logistic, 0..400);
    let settings = |l2| Settings { l2, budget: Some(200), window: Some(300), ..with_window() };
    let mut changed = trained(Settings { window: None, ..settings(1e-4) }, &rows);
    changed.change(settings(0.1)).unwrap();
    let (changed, direct) = (changed.predictor().unwrap(), trained(settings(0.1), &rows[100..]));
    for (one, other) in changed.weights().zip(direct.predictor().unwrap().weights()) {
        assert!(one.0 == other.0 && (one.1 - other.1).abs() < 1e-4, "{one:?} {other:?}");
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
