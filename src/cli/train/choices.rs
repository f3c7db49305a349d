//! The options that become a learner's settings, and last as long as its model.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strsaga::algorithm::{Ability, Kind};
use strsaga::data::Label;
use strsaga::live::Settings;
use strsaga::model::Loss;

use crate::cli::Failure;

#[derive(Args)]
#[command(next_help_heading = "Settings, which the model keeps")]
pub struct Choices {
    /// The loss [default: logistic]
    #[arg(long, value_parser = PossibleValuesParser::new(["logistic", "squared"]).map(loss))]
    loss: Option<Loss>,
    /// Fit the penalty (μ/2)‖w‖² with this μ over a window of rows [default: found as the rows come,
    /// or 1e-5 with --algorithm]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    l2: Option<f64>,
    /// Leave out the constant feature
    #[arg(long)]
    no_intercept: bool,
    /// Such as strsaga-plus, strsaga or sgd [default: adaptive, or strsaga-plus with --l2]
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
    /// The most ids that adaptive knows; those unseen for longest are forgotten [default: 1000000]
    #[arg(long, value_name = "N")]
    max_ids: Option<usize>,
    /// The root of the random draws [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Choices {
    /// The settings of a saved model, or else the defaults, with the options that were given.
    pub fn over(
        &self,
        saved: Option<&Settings>,
        positive: Option<Vec<Label>>,
    ) -> Result<Settings, Failure> {
        let base = saved.cloned().unwrap_or_default();
        let stated = self.algorithm.as_ref().or(saved.map(|saved| &saved.algorithm));
        if self.l2 == Some(0.0) {
            return Err(Failure::input("l2 must be from 1e-100 to 1e100, not 0"));
        }
        if let Some(kind) = stated.filter(|kind| kind.can(Ability::LearnOnce) && self.l2.is_some())
        {
            let name = kind.name();
            return Err(Failure::Input(format!(
                "{name} finds its own penalty. Leave out --l2, or train a new model with another \
                 --algorithm"
            )));
        }
        Ok(Settings {
            algorithm: self.algorithm.clone().unwrap_or(base.algorithm),
            loss: self.loss.unwrap_or(base.loss),
            l2: self.l2.unwrap_or(base.l2),
            intercept: base.intercept && !self.no_intercept,
            step_size: self.step_size.or(base.step_size),
            positive: positive.unwrap_or(base.positive),
            window: self.window.or(base.window),
            tick_rows: self.tick_rows.unwrap_or(base.tick_rows),
            budget: self.budget.or(base.budget),
            max_ids: self.max_ids.unwrap_or(base.max_ids),
            seed: self.seed.unwrap_or(base.seed),
        })
    }

    /// The options that were given, and that only a window of rows has a use for.
    pub fn for_a_window(&self) -> impl Iterator<Item = &'static str> {
        let options = [
            self.step_size.map(|_| "--step-size"),
            self.window.map(|_| "--window"),
            self.tick_rows.map(|_| "--tick-rows"),
            self.budget.map(|_| "--budget"),
        ];
        options.into_iter().flatten()
    }
}

fn loss(name: String) -> Loss {
    if name == "squared" { Loss::Squared } else { Loss::Logistic }
}

/// Knows the experiments' other algorithms too, so that the learner can refuse them by name.
fn algorithm(name: &str) -> Result<Kind, String> {
    Kind::named(name).ok_or_else(|| format!("choose among {}", Kind::trainable_names()))
}
