//! A run's setting and a sweep's keys, in a reader's words.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::data::Description;
use crate::number::short_number;
use crate::results::{Order, Setting};
use crate::sweep;

pub(super) const DATA: &str = "data";
pub(super) const ARRIVALS: &str = "arrivals";

/// The data and the budget, such as "a9a, ρ/λ = 5".
pub(super) fn title(data: &Description, setting: &Setting, config: &serde_json::Value) -> String {
    match budget_ratio(setting, config) {
        ratio if ratio.is_finite() => format!("{}, ρ/λ = {}", data.name, short_number(ratio)),
        _ => format!("{}, ρ = {}", data.name, setting.budget),
    }
}

/// ρ is rounded, so a config's ratio of 1 can come to 0.998, and is then still called 1.
pub(super) fn budget_ratio(setting: &Setting, config: &serde_json::Value) -> f64 {
    let actual = setting.budget as f64 / setting.rate;
    let asked = config["budget"]["ratio"].as_f64();
    asked.filter(|asked| (actual / asked - 1.0).abs() < 0.02).unwrap_or(actual)
}

pub(super) fn subtitle(setting: &Setting) -> String {
    let loss = setting.loss.title();
    let (rate, l2) = (short_number(setting.rate), short_number(setting.l2));
    let order = (setting.order != Order::Shuffled).then(|| format!(" {}", setting.order.title()));
    let (arrivals, order, budget) = (&setting.arrivals, order.unwrap_or_default(), setting.budget);
    format!("{arrivals}{order}, λ = {rate}, ρ = {budget}; {loss}, μ = {l2}")
}

/// The paper's symbol for a key, where it has one.
pub(super) fn symbol(key: &str) -> &str {
    match key {
        "budget.ratio" => "ρ/λ",
        "budget.rho" => "ρ",
        "arrivals.rate" => "λ",
        "arrivals.skew" | "arrivals.max_ratio" => "M/λ",
        "model.l2" => "μ",
        "algorithms.*.step_size" => "step size",
        "case" | "data.name" | "data.path" => DATA,
        "arrivals.kind" => ARRIVALS,
        _ => key.strip_prefix("algorithms.").unwrap_or(key),
    }
}

/// One part of a panel's title, such as "ρ/λ = 5". A name needs no heading.
pub(super) fn phrase(heading: &str, value: &str) -> String {
    match heading {
        ARRIVALS if !value.contains(' ') => format!("{} arrivals", value.replace("poi", "Poi")),
        DATA | ARRIVALS | "loss" | "order" | "folder" | "measure" => value.to_owned(),
        _ => format!("{heading} = {value}"),
    }
}

/// A swept key's values, with paths cut short.
pub(super) fn short_values(swept: &sweep::Axis) -> Vec<String> {
    if swept.key.ends_with("path") { short_paths(&swept.values) } else { swept.values.clone() }
}

/// As few of the paths' last parts as tell them apart.
pub(super) fn short_paths(paths: &[impl AsRef<Path>]) -> Vec<String> {
    let ends = |parts: usize| -> Vec<String> {
        let end = |path: &Path| {
            let skipped = path.components().count().saturating_sub(parts);
            PathBuf::from_iter(path.components().skip(skipped)).display().to_string()
        };
        paths.iter().map(|path| end(path.as_ref())).collect()
    };
    let distinct = |names: &[String]| names.iter().collect::<HashSet<_>>().len();
    let all = distinct(&ends(usize::MAX));
    (1..).map(ends).find(|names| distinct(names) == all).expect("whole paths differ")
}
