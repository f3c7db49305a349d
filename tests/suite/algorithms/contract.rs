//! What every algorithm promises.

use proptest::prelude::*;
use strsaga::algorithm::{Ability, Method};
use strsaga::model::{AnyModel, Linear};

use super::{Case, bursts, every_method, fits_the_stated_objective, ssvrg};
use crate::samples::{Dense, distance, each_model, reweighted};

const ROWS: usize = 400;

/// Calls `check` for every algorithm on every model that it applies to.
fn for_all(budget: u64, arrived: &[usize], check: impl Fn(Case, &Method)) {
    for (model, rows) in each_model(5, ROWS) {
        let problem = Dense { model, rows: rows.view() };
        for method in every_method().into_iter().chain([ssvrg(2.0, 1.2, 9.0)]) {
            if matches!(model, AnyModel::Linear(_)) || method.kind().factorizes() {
                check(Case { problem, step_size: 0.02, budget, arrived }, &method);
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::setup::seeded(32))]

    #[test]
    fn no_algorithm_exceeds_its_budget(budget in 1..50_u64, arrived in bursts(ROWS)) {
        for_all(budget, &arrived, |case, method| {
            let (mut algorithm, mut before) = (case.start(method), 0);
            for (tick, &arrived) in case.arrived.iter().enumerate() {
                algorithm.advance(case.problem.rows.slice(0..arrived), budget);
                let spent = algorithm.gradients();
                assert!(spent <= budget * (tick as u64 + 1), "{method:?}");
                let carried = u64::from(method.kind().name() == "ssvrg");
                assert!(method.kind().can(Ability::Restart) || spent - before <= budget + carried, "{method:?}");
                assert!(algorithm.sample_size() <= arrived.min(spent as usize), "{method:?}");
                before = spent;
            }
        });
    }

    #[test]
    fn no_algorithm_depends_on_rows_or_features_yet_to_come(budget in 1..50_u64, arrived in bursts(ROWS)) {
        for_all(budget, &arrived, |case, method| {
            let mut live = case.start(method);
            for (&arrived, expected) in case.arrived.iter().zip(case.run(method)) {
                // A list of its own, whose storage and feature count know nothing of later rows.
                let known = reweighted(case.problem.rows.slice(0..arrived), |_, _| 1.0);
                live.advance(known.view(), budget);
                let mut weights = case.problem.start();
                let dimension = case.problem.model.dimension(known.view().features());
                live.write_weights(&mut weights.as_slice_mut().unwrap()[..dimension]);
                assert!(distance(&weights, &expected) < 1e-13, "{method:?}");
            }
        });
    }
}

#[test]
fn every_algorithm_learns() {
    for_all(400, &[0, 100, 100, 400, 400], |case, method| {
        let models = case.run(method);
        assert_eq!(models[0], case.problem.start(), "{method:?} moved before anything arrived");
        let model = match case.problem.model {
            AnyModel::Linear(model) if !fits_the_stated_objective(method) => {
                AnyModel::Linear(Linear { l2: 0.0, ..model })
            }
            model => model,
        };
        let risk = |weights| Dense { model, ..case.problem }.risk(ROWS, weights).0;
        assert!(risk(&models[4]) < 0.98 * risk(&models[0]), "{method:?}");
    });
}

#[test]
fn dynasaga_uses_the_offline_sample_size() {
    for_all(7, &[0, 3, 3, 40, 41, 400], |case, method| {
        let mut algorithm = case.start(method);
        for (tick, &arrived) in
            case.arrived.iter().enumerate().filter(|_| method.kind().can(Ability::Restart))
        {
            algorithm.advance(case.problem.rows.slice(0..arrived), 7);
            assert_eq!(algorithm.sample_size(), arrived.min(7 * (tick + 1) / 2));
        }
    });
}
