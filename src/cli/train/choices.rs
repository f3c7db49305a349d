//! The options that become a learner's settings, and last as long as its model.

use std::fmt::Debug;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strsaga::algorithm::Kind;
use strsaga::live::Settings;
use strsaga::model::Loss;

use crate::cli::Failure;

#[derive(Args)]
#[command(next_help_heading = "Settings, which the model keeps")]
pub struct Choices {
    /// The loss [default: logistic]
    #[arg(long, value_parser = PossibleValuesParser::new(["logistic", "squared"]).map(loss))]
    loss: Option<Loss>,
    /// μ, in the penalty (μ/2)‖w‖² [default: 1e-5]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    l2: Option<f64>,
    /// Leave out the constant feature
    #[arg(long)]
    no_intercept: bool,
    /// The labels that count as +1, between commas; all others count as -1 [default: the larger
    /// of two labels]
    #[arg(long, value_name = "LABELS", value_delimiter = ',', allow_hyphen_values = true)]
    positive: Vec<f64>,
    /// strsaga-plus, strsaga or sgd [default: strsaga-plus]
    #[arg(long, value_name = "NAME", value_parser = algorithm)]
    algorithm: Option<Kind>,
    /// η, which strsaga and sgd need, and strsaga-plus does not
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    step_size: Option<f64>,
    /// The most rows to keep; older ones retire [default: 1000000, or as many as hold 30 million
    /// nonzeros if those are fewer]
    #[arg(long, value_name = "ROWS")]
    window: Option<usize>,
    /// Rows in a tick [default: 100]
    #[arg(long, value_name = "ROWS")]
    tick_rows: Option<usize>,
    /// Gradient computations for each row (ρ/λ) [default: 3, and for strsaga-plus 1 after the
    /// first 50000 rows]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// The root of the random draws [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Choices {
    pub fn settings(&self) -> Settings {
        let default = Settings::default();
        Settings {
            algorithm: self.algorithm.clone().unwrap_or(default.algorithm),
            loss: self.loss.unwrap_or(default.loss),
            l2: self.l2.unwrap_or(default.l2),
            intercept: !self.no_intercept,
            step_size: self.step_size,
            positive: self.positive.clone(),
            window: self.window,
            tick_rows: self.tick_rows.unwrap_or(default.tick_rows),
            budget: self.budget,
            seed: self.seed.unwrap_or(default.seed),
        }
    }

    /// An option may repeat what a saved model has, but not change it.
    pub fn check_against(&self, saved: &Settings) -> Result<(), Failure> {
        let positive = Some(&self.positive).filter(|labels| !labels.is_empty());
        let step_size = saved.step_size.unwrap_or(1.0);
        agree("loss", self.loss, saved.loss)?;
        agree("l2", self.l2, saved.l2)?;
        agree("no-intercept", self.no_intercept.then_some(true), !saved.intercept)?;
        agree("positive", positive, &saved.positive)?;
        agree("algorithm", self.algorithm.as_ref().map(Kind::name), saved.algorithm.name())?;
        agree("step-size", self.step_size, step_size)?;
        agree("window", self.window, saved.window.unwrap_or(Settings::DEFAULT_WINDOW))?;
        agree("tick-rows", self.tick_rows, saved.tick_rows)?;
        let budget = saved.budget.map_or("the default".into(), |budget| budget.to_string());
        agree("budget", self.budget.map(|budget| budget.to_string()), budget)?;
        agree("seed", self.seed, saved.seed)
    }
}

fn agree<T: PartialEq + Debug>(option: &str, given: Option<T>, saved: T) -> Result<(), Failure> {
    let Some(given) = given.filter(|given| *given != saved) else { return Ok(()) };
    let contrast =
        format!("is {given:?}, but the model has {saved:?}").to_lowercase().replace('"', "");
    Err(Failure::Input(format!("--{option} {contrast}. Leave it out, or train a new model")))
}

fn loss(name: String) -> Loss {
    if name == "squared" { Loss::Squared } else { Loss::Logistic }
}

/// Knows the experiments' other algorithms too, so that the learner can refuse them by name.
fn algorithm(name: &str) -> Result<Kind, &'static str> {
    Kind::named(name).ok_or("choose strsaga-plus, strsaga or sgd")
}
