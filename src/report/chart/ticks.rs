//! Round values to label an axis with, and their labels.

use super::Scale;

/// The labelled values between `low` and `high`, about `room` at most, and the unlabelled ones.
pub(super) fn choose(scale: &Scale, low: f64, high: f64, room: usize) -> (Vec<f64>, Vec<f64>) {
    let room = room.max(3);
    match scale {
        Scale::Linear => (evenly(low, high, room, 0.0), Vec::new()),
        Scale::Count => (evenly(low, high, room, 1.0), Vec::new()),
        Scale::Categories(names) => ((0..names.len()).map(|at| at as f64).collect(), Vec::new()),
        Scale::Log => logarithmic(low, high, room),
        Scale::SignedLog(linear) => {
            let side = |from: f64, to: f64| decades(from.max(*linear), to.max(0.0), room / 2 + 1);
            let negative = side(-high, -low).into_iter().rev().map(|value| -value);
            let zero = (low <= 0.0 && high >= 0.0).then_some(0.0);
            let ticks: Vec<f64> = negative.chain(zero).chain(side(low, high)).collect();
            (if ticks.len() < 2 { evenly(low, high, room, 0.0) } else { ticks }, Vec::new())
        }
    }
}

fn evenly(low: f64, high: f64, room: usize, least_step: f64) -> Vec<f64> {
    let multiples = |step: f64| (low / step).ceil() as i64..=(high / step).floor() as i64;
    let unit = power_of_ten(((high - low) / room as f64).log10().floor() as i32).max(least_step);
    let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * unit);
    let fits = |pair: &&[f64]| multiples(pair[0]).count() <= room || multiples(pair[1]).count() < 2;
    let step = steps.windows(2).find(fits).map_or(steps[3], |pair| pair[0]);
    multiples(step).map(|multiple| multiple as f64 * step).collect()
}

fn logarithmic(low: f64, high: f64, room: usize) -> (Vec<f64>, Vec<f64>) {
    let multiples = |factors: &[f64]| -> Vec<f64> {
        (low.log10().floor() as i32..=high.log10().floor() as i32)
            .flat_map(|exponent| factors.iter().map(move |factor| factor * power_of_ten(exponent)))
            .filter(|value| (low..=high).contains(value))
            .collect()
    };
    let (whole, round) = (decades(low, high, room), multiples(&[1.0, 2.0, 5.0]));
    let fine = multiples(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    if round.len() < 3 {
        (evenly(low, high, room, 0.0), Vec::new())
    } else if whole.len() < 2 || round.len() <= room.min(6) {
        (round, fine)
    } else {
        (whole, if fine.len() <= 7 * room { fine } else { multiples(&[1.0]) })
    }
}

/// Powers of ten, evenly thinned.
fn decades(low: f64, high: f64, room: usize) -> Vec<f64> {
    if high < low {
        return Vec::new();
    }
    let exponents = (low.log10() - 1e-9).ceil() as i32..=(high.log10() + 1e-9).floor() as i32;
    let stride = exponents.clone().count().div_ceil(room).max(1) as i32;
    exponents.filter(|exponent| exponent % stride == 0).map(power_of_ten).collect()
}

fn power_of_ten(exponent: i32) -> f64 {
    10_f64.powf(f64::from(exponent))
}

/// Labels in one notation: decimal where that is short, and otherwise like 2×10⁻³.
pub(super) fn labels(scale: &Scale, values: &[f64]) -> Vec<String> {
    if let Scale::Categories(names) = scale {
        return values
            .iter()
            .map(|&at| names.get(at as usize).cloned().unwrap_or_default())
            .collect();
    }
    let parts: Vec<_> = values.iter().filter(|&&value| value != 0.0).map(digits).collect();
    let even = matches!(scale, Scale::Linear | Scale::Count);
    let powers = !even && parts.iter().all(|(mantissa, _)| mantissa == "1");
    let short =
        parts.iter().all(|(_, exponent)| (if even { -3 } else { -2 }..6).contains(exponent));
    let decimals = |(mantissa, exponent): &(String, i32)| {
        (mantissa.len().saturating_sub(2) as i32 - exponent).max(0) as usize
    };
    let common_decimals = parts.iter().map(decimals).max().unwrap_or(0);
    let label = |value: &f64| {
        let sign = if *value < 0.0 { "−" } else { "" };
        let part = digits(value);
        if *value == 0.0 {
            "0".to_owned()
        } else if short && !powers {
            let decimals = if even { common_decimals } else { decimals(&part) };
            format!("{sign}{:.decimals$}", value.abs())
        } else if part.0 == "1" {
            format!("{sign}10{}", superscript(part.1))
        } else {
            format!("{sign}{}×10{}", part.0, superscript(part.1))
        }
    };
    values.iter().map(label).collect()
}

/// The magnitude's mantissa, without rounding noise or trailing zeros, and its exponent.
fn digits(value: &f64) -> (String, i32) {
    let text = format!("{:.11e}", value.abs());
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.trim_end_matches('0').trim_end_matches('.').to_owned(), exponent.parse().unwrap_or(0))
}

fn superscript(exponent: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise =
        |character: char| character.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize]);
    exponent.to_string().chars().map(raise).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn labelled(scale: Scale, low: f64, high: f64) -> String {
        labels(&scale, &choose(&scale, low, high, 6).0).join(" ")
    }

    #[test]
    fn labels_suit_the_range() {
        assert_eq!(labelled(Scale::Log, 5e-5, 0.3), "10⁻⁴ 10⁻³ 10⁻² 10⁻¹");
        assert_eq!(labelled(Scale::Log, 0.9e-3, 6e-3), "10⁻³ 2×10⁻³ 5×10⁻³");
        assert_eq!(
            labelled(Scale::Log, 2.9e-4, 4.1e-4),
            "3×10⁻⁴ 3.2×10⁻⁴ 3.4×10⁻⁴ 3.6×10⁻⁴ 3.8×10⁻⁴ 4×10⁻⁴"
        );
        assert_eq!(labelled(Scale::Linear, 0.29, 0.41), "0.30 0.32 0.34 0.36 0.38 0.40");
        assert_eq!(labelled(Scale::Count, 0.5, 2.5), "1 2");
        assert_eq!(labelled(Scale::SignedLog(0.01), -0.02, 0.5), "−10⁻² 0 10⁻² 10⁻¹");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_range_gets_a_few_distinct_labels(
            exponent in -200.0..200.0, log_width in -8.0..1.9, room in 0..12_usize, log: bool,
        ) {
            let low = 10_f64.powf(exponent);
            let high = low * 10_f64.powf(10_f64.powf(log_width));
            let scale = if log { Scale::Log } else { Scale::Linear };
            let labels = labels(&scale, &choose(&scale, low, high, room).0);
            prop_assert!((2..=room.max(5)).contains(&labels.len()), "{labels:?}");
            prop_assert!(labels.windows(2).all(|pair| pair[0] != pair[1]), "{labels:?}");
        }
    }
}
