//! `strsaga inspect`.

use std::borrow::Cow;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, Value, json};
use strsaga::live::{FileProblem, Learner, LiveError, Predictor, Settings};

use super::Failure;
use super::console::{self, score};
use crate::text::printable;

/// Show a model's settings, its counts and its largest weights
#[derive(Args)]
pub struct Inspect {
    /// A model from `strsaga train`, or its export as JSON
    model: PathBuf,
    /// How many weights to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub fn execute(self) -> Result<(), Failure> {
        let mut facts = match Learner::load(&self.model) {
            Err(LiveError::File { problem: FileProblem::Export, .. }) => Map::new(),
            learner => of_learner(&learner.map_err(Failure::input)?),
        };
        let model = Predictor::load(&self.model).map_err(Failure::input)?;
        facts.extend(of_predictor(&model));
        let mut weights: Vec<_> = model.weights().collect();
        weights.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
        let largest =
            weights.iter().take(self.top).map(|&(id, weight)| (model.name_of(id), weight));
        if self.json {
            let largest = largest.map(|(name, weight)| json!({ "name": name, "weight": weight }));
            facts.insert("largest_weights".into(), largest.collect());
            return console::print_json(&facts.into());
        }
        let fact = |(name, value): (&String, _)| {
            format!("{:16}{}\n", name.replace('_', " "), shown(value))
        };
        let weight = |(name, weight): (Cow<str>, _)| {
            format!("{:>14}  {}\n", score(Some(weight)), printable(&name))
        };
        let (facts, largest): (String, String) =
            (facts.iter().map(fact).collect(), largest.map(weight).collect());
        console::print(format_args!("{facts}\n{:>14}  feature\n{largest}", "weight"))
    }
}

fn of_learner(learner: &Learner) -> Map<String, Value> {
    let (settings, status) = (learner.settings(), learner.status());
    let own = match settings.keeps_rows() {
        true => json!({
            "l2": settings.l2,
            "step_size": settings.step_size,
            "window": settings.window.unwrap_or(Settings::DEFAULT_WINDOW),
            "tick_rows": settings.tick_rows,
            "budget": settings.budget,
        }),
        false => json!({ "max_ids": settings.max_ids, "forgotten_ids": status.forgotten }),
    };
    let counts = json!({
        "positive": Some(&settings.positive).filter(|labels| !labels.is_empty()),
        "seed": settings.seed,
        "rows": status.tally.rows(),
        "stored_rows": status.sample_size + status.backlog,
        "gradients": status.gradients,
        "online_loss": status.tally.loss(),
        "online_error": status.tally.error(),
    });
    [json!({ "algorithm": settings.algorithm.name() }), own, counts]
        .into_iter()
        .flat_map(fields)
        .collect()
}

fn of_predictor(model: &Predictor) -> impl Iterator<Item = (String, Value)> {
    let column = |(name, role): (&str, _)| (name.to_owned(), json!(role));
    fields(json!({
        "loss": model.loss(),
        "classes": model.classes(),
        "columns": model.encoding().map(|it| it.columns().map(column).collect::<Map<_, _>>()),
        "features": model.weights().len(),
        "intercept": model.intercept(),
    }))
}

/// Those that have a value.
fn fields(object: Value) -> impl Iterator<Item = (String, Value)> {
    let Value::Object(fields) = object else { unreachable!("it is written as an object") };
    fields.into_iter().filter(|(_, value)| !value.is_null())
}

fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => printable(text),
        Value::Number(number) if number.is_f64() => match number.as_f64() {
            Some(whole) if whole.fract() == 0.0 && whole.abs() < 1e15 => whole.to_string(),
            number => score(number),
        },
        Value::Array(items) => Vec::from_iter(items.iter().map(shown)).join(", "),
        Value::Object(items) => {
            let item =
                |(name, value): (&String, _)| format!("{} ({})", printable(name), shown(value));
            Vec::from_iter(items.iter().map(item)).join(", ")
        }
        _ => value.to_string(),
    }
}
