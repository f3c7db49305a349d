//! H(n): how far the minimiser of n points is from the best model of the population.

use ndarray::Array2;

use super::population::Population;
use super::{ErrorRow, Fit, TheoryError};
use crate::model::{AnyModel, Evaluator, Linear, Optimum, minimize};
use crate::parallel;
use crate::random::Seed;
use crate::results::mean;

/// An error must be this many times the optima's accuracy to count as measured.
const MARGIN: f64 = 10.0;

/// From 1 to `largest`, each about twice the last.
pub fn sizes(largest: usize) -> Vec<usize> {
    let halve = |&size: &usize| (size > 1).then(|| size.div_ceil(2));
    let mut sizes: Vec<usize> = std::iter::successors(Some(largest), halve).collect();
    sizes.reverse();
    sizes
}

/// H at each size, from independent samples; and every optimum that was solved for it.
pub fn measure(
    population: &Population,
    model: Linear,
    sizes: &[usize],
    samples: usize,
) -> Result<(Vec<ErrorRow>, Vec<Optimum>), TheoryError> {
    let (rows, problem) = (population.rows(), &population.problem);
    let (_, best) = minimize(model, rows, problem.tolerance);
    // The excess risk and the optimum of each of a few samples' minimisers.
    let solve = |size: usize, numbers: &[u64]| -> Vec<(f64, Optimum)> {
        let mut models = Array2::zeros((numbers.len(), rows.features()));
        let mut optima = Vec::new();
        for (&number, mut place) in numbers.iter().zip(models.rows_mut()) {
            let draws = Seed::new(problem.seed, number).draws(&format!("H{size}"));
            let sample = population.sample(size, draws);
            let (weights, optimum) = minimize(model, sample.view(), problem.tolerance);
            place.assign(&weights);
            optima.push(optimum);
        }
        let mut evaluator = Evaluator::new(AnyModel::Linear(model), rows, rows.slice(0..0));
        let risks = evaluator.measure(models.view(), &vec![rows.len(); numbers.len()]);
        risks.iter().map(|it| it.risk - best.risk).zip(optima).collect()
    };

    let numbers: Vec<u64> = (0..samples as u64).collect();
    let (mut errors, mut optima) = (Vec::new(), vec![best]);
    for &size in sizes {
        let batches: Vec<_> = numbers.chunks(Evaluator::BATCH).collect();
        let (excess, solved): (Vec<f64>, Vec<_>) =
            parallel::map(&batches, |numbers| solve(size, numbers)).into_iter().flatten().unzip();
        let accuracy = solved.iter().chain([&best]).filter_map(|it| it.gap).fold(0.0, f64::max);
        optima.extend(solved);
        let error = mean(&excess);
        if !error.is_finite() || error < MARGIN * accuracy {
            return Err(TheoryError::Unmeasurable { size, error, accuracy });
        }
        let squares: Vec<f64> = excess.iter().map(|value| (value - error).powi(2)).collect();
        let standard_error = (mean(&squares) / (samples - 1) as f64).sqrt();
        errors.push(ErrorRow { size, error, standard_error });
    }
    Ok((errors, optima))
}

/// The power law through the sizes from `from` on, of which there are at least two.
pub fn fit(errors: &[ErrorRow], from: usize) -> Fit {
    let used = &errors[errors.partition_point(|row| row.size < from)..];
    let (xs, ys): (Vec<f64>, Vec<f64>) = used.iter().map(logarithms).unzip();
    let (x_mean, y_mean) = (mean(&xs), mean(&ys));
    let spread: f64 = xs.iter().map(|x| (x - x_mean).powi(2)).sum();
    // α is this combination of the ln H, which are independent of each other.
    let weights = || xs.iter().map(|x| (x_mean - x) / spread);
    let alpha: f64 = weights().zip(&ys).map(|(weight, y)| weight * y).sum();
    let noise = |(weight, row): (f64, &ErrorRow)| (weight * row.standard_error / row.error).powi(2);
    let intercept = y_mean + alpha * x_mean;
    let residuals = xs.iter().zip(&ys).map(|(x, y)| (y - intercept + alpha * x).abs());
    Fit {
        kappa: intercept.exp(),
        alpha,
        alpha_error: weights().zip(used).map(noise).sum::<f64>().sqrt(),
        from: used[0].size,
        to: used[used.len() - 1].size,
        misfit: residuals.fold(0.0, f64::max).exp(),
    }
}

/// H between the two measured sizes around `size`, on a straight line in the logarithms.
pub fn interpolate(errors: &[ErrorRow], size: usize) -> f64 {
    let above = errors.partition_point(|row| row.size < size).max(1);
    let ((x0, y0), (x1, y1)) = (logarithms(&errors[above - 1]), logarithms(&errors[above]));
    (y0 + (y1 - y0) * ((size as f64).ln() - x0) / (x1 - x0)).exp()
}

fn logarithms(row: &ErrorRow) -> (f64, f64) {
    ((row.size as f64).ln(), row.error.ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_law_is_recovered_above_a_plateau() {
        let law = |size: usize| 3.0 * (size.max(10) as f64).powf(-0.7);
        let row = |size| ErrorRow { size, error: law(size), standard_error: 0.0 };
        let errors: Vec<_> = sizes(1000).into_iter().map(row).collect();
        let fit = fit(&errors, 10);
        assert_eq!((fit.from, fit.to), (16, 1000));
        for (actual, expected) in [(fit.alpha, 0.7), (fit.kappa, 3.0), (fit.misfit, 1.0)] {
            assert!((actual - expected).abs() < 1e-12, "{fit:?}");
        }
        for size in [1, 3, 16, 77, 1000] {
            assert!((interpolate(&errors, size) / law(size) - 1.0).abs() < 1e-12, "{size}");
        }
    }
}
