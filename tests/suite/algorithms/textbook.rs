//! The paper's algorithms as their definitions read: dense, with real buffers and real restarts.
//! They share only their random draws with the product.

use std::collections::VecDeque;

use ndarray::Array1;
use strsaga::algorithm::Method;
use strsaga::random::Draws;

use super::{Case, SEED};

/// The weights after each tick.
pub fn run(case: Case, method: &Method) -> Vec<Array1<f64>> {
    let draws = SEED.draws(method.kind().name());
    let alternates = method.settings().get("sampling") == Some(&"alternating".into());
    match method.kind().name() {
        "strsaga" => strsaga(case, alternates, draws),
        "dynasaga" => {
            let restart = |(tick, &arrived): (usize, &usize)| {
                let budget = case.budget * (tick as u64 + 1);
                strsaga(Case { budget, arrived: &[arrived], ..case }, alternates, draws).remove(0)
            };
            case.arrived.iter().enumerate().map(restart).collect()
        }
        "sgd" => sgd(case, draws),
        "ssvrg" => ssvrg(case, method, draws),
        _ => panic!("{method:?} is not from the paper"),
    }
}

fn strsaga(case: Case, alternates: bool, draws: Draws) -> Vec<Array1<f64>> {
    let Case { problem, step_size, .. } = case;
    let mut w = problem.start();
    let (mut buffer, mut sample, mut stored) = (VecDeque::new(), Vec::new(), Vec::new());
    let (mut j, mut models) = (0, Vec::new());
    for &arrived in case.arrived {
        buffer.extend(sample.len() + buffer.len()..arrived);
        for _ in 0..case.budget {
            j += 1;
            let admitted = if j % 2 == 0 { buffer.pop_front() } else { None };
            if let Some(point) = admitted {
                sample.push(point);
                stored.push(Array1::<f64>::zeros(w.len()));
            }
            if sample.is_empty() {
                continue;
            }
            let p = match admitted {
                Some(point) if alternates => point,
                _ => sample[draws.below(sample.len(), j)],
            };
            let g = problem.gradient(p, &w);
            let mean = stored.iter().fold(Array1::<f64>::zeros(w.len()), |sum, it| sum + it)
                / sample.len() as f64;
            w = &w - step_size * (&g - &stored[p] + mean + problem.decay() * &w);
            stored[p] = g;
        }
        models.push(w.clone());
    }
    models
}

fn sgd(case: Case, draws: Draws) -> Vec<Array1<f64>> {
    let Case { problem, step_size, .. } = case;
    let (mut w, mut seen, mut visits, mut models) = (problem.start(), 0, 0, Vec::new());
    for &arrived in case.arrived {
        for _ in 0..if arrived > 0 { case.budget } else { 0 } {
            let p = if seen < arrived { seen } else { draws.below(arrived, visits) };
            (seen, visits) = (arrived.min(seen + 1), visits + 1);
            w = &w - step_size * (problem.gradient(p, &w) + problem.decay() * &w);
        }
        models.push(w.clone());
    }
    models
}

fn ssvrg(case: Case, method: &Method, draws: Draws) -> Vec<Array1<f64>> {
    let setting = |name: &str| method.settings()[name].number().unwrap();
    let Case { problem, step_size, .. } = case;
    let (mut w, mut anchor, mut models) = (problem.start(), problem.start(), Vec::new());
    let (mut k, mut batch) = (setting("first_batch") as usize, Vec::<Array1<f64>>::new());
    let (mut stage, mut steps, mut next, mut credit) = (0, 0, 0, 0);
    for &arrived in case.arrived {
        credit = credit.min(1) + case.budget;
        while next < arrived {
            if batch.len() < k && credit >= 1 {
                batch.push(problem.gradient(next, &anchor));
                credit -= 1;
            } else if batch.len() == k && credit >= 2 {
                let mean =
                    batch.iter().fold(Array1::<f64>::zeros(w.len()), |sum, g| sum + g) / k as f64;
                let change = problem.gradient(next, &w) - problem.gradient(next, &anchor);
                w = &w - step_size * (change + mean + problem.decay() * &w);
                (credit, steps) = (credit - 2, steps + 1);
                if steps == 1 + draws.below(setting("max_inner_steps") as usize, stage) {
                    (anchor, stage, steps) = (w.clone(), stage + 1, 0);
                    k = (setting("batch_growth") * k as f64).ceil() as usize;
                    batch.clear();
                }
            } else {
                break;
            }
            next += 1;
        }
        models.push(w.clone());
    }
    models
}
