//! From the `[budget]` table to ρ.

use super::ConfigError;
use super::keys::MAX_COUNT;
use super::origin::Origin;
use super::schema::Fault;
use crate::number::short_number;

/// Rounding ρ is worth a note if it changes ρ/λ by more than this share.
const NOTED_ROUNDING: f64 = 0.02;

/// The budget, before λ is known.
#[derive(Clone, Debug)]
pub(super) enum Allowance {
    Fixed(u64),
    Ratio { ratio: f64, origin: Origin },
}

impl Allowance {
    pub fn at_rate(&self, rate: f64, notes: &mut Vec<String>) -> Result<u64, ConfigError> {
        match self {
            Self::Fixed(rho) => Ok(*rho),
            Self::Ratio { ratio, origin } => match (ratio * rate).round() as u64 {
                rho @ 1..=MAX_COUNT => {
                    if (rho as f64 / rate / ratio - 1.0).abs() > NOTED_ROUNDING {
                        let [rate, actual] = [rate, rho as f64 / rate].map(short_number);
                        notes.push(format!("At λ = {rate}, ρ is rounded to {rho}, so ρ/λ is {actual} and not {ratio}."));
                    }
                    Ok(rho)
                }
                rho => Err(origin.blame(Fault(
                    "budget.ratio".into(),
                    format!(
                        "= {ratio} at λ = {rate} points a tick comes to ρ = {rho}, which must be \
                         from 1 to {MAX_COUNT:e}; change it or arrivals.ticks, or set budget.rho"
                    ),
                ))),
            },
        }
    }
}
