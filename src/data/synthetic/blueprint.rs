//! LIBSVM text of a chosen shape, labelled by a hidden linear model with noise.

use std::fmt::Write;

use super::dice::Dice;
use crate::random::Seed;

/// Random fractions, and written values, are multiples of one over this.
const GRAIN: usize = 1_000_000;

/// The shape of a generated file. The same blueprint always gives the same bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blueprint {
    /// The number of rows.
    pub rows: u64,
    /// The largest feature id.
    pub features: u32,
    /// The entries in each row, which is dense from `features` on.
    pub nonzeros: u32,
    /// Makes every value 1, in place of a fraction with six decimals.
    pub binary: bool,
    /// Makes labels real values, in place of −1 and +1.
    pub regression: bool,
    /// Chooses the model and the rows.
    pub seed: u64,
}

impl Blueprint {
    /// The most nonzeros that keep a line within the readers' limit.
    pub const MAX_NONZEROS: u32 = 3_000_000;

    /// The file's lines, each with its line end.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let model = Seed::new(self.seed, 0).draws("hidden model");
        let weight = move |id| 2.0 * model.below(GRAIN, id) as f64 / GRAIN as f64 - 1.0;
        let mut dice = Dice::new(self.seed, "generated rows");
        (0..self.rows).map(move |_| {
            let entries: Vec<_> = self.entries(&mut dice).collect();
            let product: f64 = entries.iter().map(|&(id, value)| weight(id) * value).sum();
            let noise = (fraction(&mut dice) - fraction(&mut dice)) / 2.0;
            let score = product / (entries.len().max(1) as f64).sqrt() + noise;
            let mut line = match (self.regression, score > 0.0) {
                (true, _) => format!("{score:.6}"),
                (false, true) => "+1".to_owned(),
                (false, false) => "-1".to_owned(),
            };
            for (id, value) in entries {
                write!(line, " {id}:{value}").expect("a string takes any text");
            }
            line + "\n"
        })
    }

    /// One entry from each of `nonzeros` equal bands of ids. A band's first ids are the commonest.
    fn entries(&self, dice: &mut Dice) -> impl Iterator<Item = (u64, f64)> {
        let (features, bands) =
            (u64::from(self.features), u64::from(self.nonzeros.min(self.features)));
        (0..bands).map(move |band| {
            let (start, end) = (band * features / bands, (band + 1) * features / bands);
            let place = fraction(dice);
            let id = 1 + start + (place * place * place * (end - start) as f64) as u64;
            (id, if self.binary { 1.0 } else { fraction(dice) })
        })
    }
}

/// Strictly between 0 and 1.
fn fraction(dice: &mut Dice) -> f64 {
    (1 + dice.below(GRAIN - 1)) as f64 / GRAIN as f64
}
