//! The measures. Each is declared here once, and tables, checks, sweeps and figures go through them.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::score::{geometric_mean, mean};
use super::{CurveRow, Reference, Score, Setting, Status};
use crate::Objective;
use crate::model::Scores;

/// A number that is measured at each tick, and the way in which one repeat's ticks become a score.
#[derive(Clone, Copy, Serialize)]
#[serde(into = "&str")]
pub struct Measure {
    name: &'static str,
    title: &'static str,
    source: Source,
    goal: Goal,
}

#[derive(Clone, Copy)]
enum Source {
    /// The geometric mean over the second half of the ticks.
    LateSuboptimality,
    /// The last tick's.
    FinalSuboptimality,
    /// The last tick's score on the test rows.
    Test(Field),
    /// Test, then train: the mean over the rows that the second half of the ticks brings.
    Next(Field),
    /// The mean over the second half of the ticks.
    SampleRatio,
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Low,
    /// A rate for classes, and otherwise a root mean square.
    LowError,
    /// For classes only.
    High,
    None,
}

type Field = fn(&mut Scores) -> &mut Option<f64>;

const fn declare(name: &'static str, title: &'static str, source: Source, goal: Goal) -> Measure {
    Measure { name, title, source, goal }
}

#[allow(missing_docs, reason = "the declarations are the documentation")]
impl Measure {
    pub const LATE_SUBOPTIMALITY: Self =
        declare("late_suboptimality", "late suboptimality", Source::LateSuboptimality, Goal::Low);
    pub const TEST_LOSS: Self =
        declare("test_loss", "test loss", Source::Test(|it| &mut it.loss), Goal::Low);
    pub const SAMPLE_RATIO: Self =
        declare("sample_ratio", "sample-competitive ratio", Source::SampleRatio, Goal::None);
    pub const NEXT_LOSS: Self =
        declare("next_loss", "next loss", Source::Next(|it| &mut it.loss), Goal::Low);

    /// Every measure, in the order of the tables' columns. New ones go last.
    pub const ALL: [Self; 8] = [
        Self::LATE_SUBOPTIMALITY,
        declare(
            "final_suboptimality",
            "final suboptimality",
            Source::FinalSuboptimality,
            Goal::Low,
        ),
        Self::TEST_LOSS,
        declare("test_error", "test error", Source::Test(|it| &mut it.error), Goal::LowError),
        Self::SAMPLE_RATIO,
        declare("test_auc", "test AUC", Source::Test(|it| &mut it.auc), Goal::High),
        Self::NEXT_LOSS,
        declare("next_error", "next error", Source::Next(|it| &mut it.error), Goal::LowError),
    ];
}

impl Measure {
    /// What tables show first and tuning aims at: test-then-train loss if the rows come in a fixed
    /// order, and otherwise late suboptimality.
    pub fn lead(setting: &Setting) -> Self {
        if setting.unscored_rows.is_some() { Self::NEXT_LOSS } else { Self::LATE_SUBOPTIMALITY }
    }

    /// Its name in configs, options and columns.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The name of its number at one tick.
    pub fn curve_name(self) -> &'static str {
        if self.is_suboptimality() { "suboptimality" } else { self.name }
    }

    /// Its name in headings and labels.
    pub fn title(self, objective: Objective) -> String {
        match self.is_root_mean_square(objective) {
            true => self.title.replace("error", "RMSE"),
            false => self.title.into(),
        }
    }

    /// Whether a larger score is the better one; none if neither is.
    pub fn higher_is_better(self) -> Option<bool> {
        (self.goal != Goal::None).then_some(self.goal == Goal::High)
    }

    /// Whether it is measured against the optimum.
    pub fn is_suboptimality(self) -> bool {
        matches!(self.source, Source::LateSuboptimality | Source::FinalSuboptimality)
    }

    /// Whether it scores the rows that a tick brings before they are learnt.
    pub fn is_test_then_train(self) -> bool {
        matches!(self.source, Source::Next(_))
    }

    /// Whether it is a share of misclassified rows.
    pub fn is_error_rate(self, objective: Objective) -> bool {
        self.goal == Goal::LowError && objective == Objective::Logistic
    }

    fn is_root_mean_square(self, objective: Objective) -> bool {
        self.goal == Goal::LowError && objective != Objective::Logistic
    }

    /// Whether a run with this setting has it.
    pub fn applies(self, setting: &Setting) -> bool {
        let tested = setting.test_rows > 0 || !matches!(self.source, Source::Test(_));
        tested && (self.goal != Goal::High || setting.loss == Objective::Logistic)
    }

    /// Its number at one tick, which is infinite from a divergence on.
    pub fn at(self, row: &CurveRow, setting: &Setting) -> Option<f64> {
        match self.source {
            Source::SampleRatio => row.sample_ratio(setting.budget),
            _ if row.status == Status::Diverged => self.applies(setting).then_some(f64::INFINITY),
            Source::LateSuboptimality | Source::FinalSuboptimality => row.suboptimality,
            Source::Test(_) | Source::Next(_) => self.stored(row),
        }
    }

    /// Whether it is a column of its own in `curves.csv`.
    pub(super) fn is_stored(self) -> bool {
        matches!(self.source, Source::Test(_) | Source::Next(_))
    }

    pub(super) fn stored(self, row: &CurveRow) -> Option<f64> {
        match self.source {
            Source::Test(field) => *field(&mut { row.test }),
            Source::Next(field) => *field(&mut { row.next }),
            _ => None,
        }
    }

    pub(super) fn store(self, row: &mut CurveRow, value: Option<f64>) {
        match self.source {
            Source::Test(field) => *field(&mut row.test) = value,
            Source::Next(field) => *field(&mut row.next) = value,
            _ => {}
        }
    }

    /// The score of one algorithm on one repeat, from its row at every tick.
    pub(crate) fn score(
        self,
        rows: &[&CurveRow],
        setting: &Setting,
        reference: &Reference,
    ) -> Option<Score> {
        let (late, last) = (&rows[rows.len() / 2..], rows.last()?);
        let bounded = |row: &&CurveRow| {
            let measured = self.at(row, setting)?;
            Some(Score::of_suboptimality(measured, row.optimum_gap, reference.tolerance))
        };
        match self.source {
            Source::LateSuboptimality => {
                Score::combine(&late.iter().filter_map(bounded).collect::<Vec<_>>(), geometric_mean)
            }
            Source::FinalSuboptimality => {
                Some(Score { value: self.at(last, setting)?, ..bounded(last)? })
            }
            Source::Test(_) => self.at(last, setting).map(Score::exact),
            Source::Next(_) => self.mean_over_scored_rows(rows, setting).map(Score::exact),
            Source::SampleRatio => {
                let ratios: Vec<f64> =
                    late.iter().filter_map(|row| self.at(row, setting)).collect();
                (!ratios.is_empty()).then(|| Score::exact(mean(&ratios)))
            }
        }
    }

    /// In a fixed order, the ticks that count are those whose rows tuning has never seen.
    fn mean_over_scored_rows(self, rows: &[&CurveRow], setting: &Setting) -> Option<f64> {
        if rows.last()?.status == Status::Diverged {
            return Some(f64::INFINITY);
        }
        let first = match setting.unscored_rows {
            Some(0) => 0,
            Some(unscored) => rows.iter().position(|row| row.arrived >= unscored)? + 1,
            None => rows.len() / 2,
        };
        self.pooled(rows[first..].iter().copied(), setting)
    }

    /// The test-then-train score on all the rows that these ticks brought, unless they brought none.
    pub(crate) fn pooled<'a>(
        self,
        ticks: impl Iterator<Item = &'a CurveRow>,
        setting: &Setting,
    ) -> Option<f64> {
        let squared = self.is_root_mean_square(setting.loss);
        let (mut sum, mut total) = (0.0, 0.0);
        for row in ticks {
            match self.at(row, setting) {
                Some(f64::INFINITY) => return Some(f64::INFINITY),
                Some(value) => {
                    sum += row.next_weight * if squared { value * value } else { value };
                    total += row.next_weight;
                }
                None => {}
            }
        }
        (total > 0.0).then(|| if squared { (sum / total).sqrt() } else { sum / total })
    }
}

/// There is no measure of this name.
#[derive(Debug, thiserror::Error)]
#[error("there is no measure `{0}`; choose among {names}", names = Measure::ALL.map(Measure::name).join(", "))]
pub struct UnknownMeasure(String);

impl FromStr for Measure {
    type Err = UnknownMeasure;

    /// `suboptimality` alone is the late one.
    fn from_str(name: &str) -> Result<Self, UnknownMeasure> {
        let plain = name.to_lowercase().replace('-', "_");
        let named = Self::ALL.into_iter().find(|it| it.name == plain || it.curve_name() == plain);
        named.ok_or_else(|| UnknownMeasure(name.into()))
    }
}

impl<'de> Deserialize<'de> for Measure {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

impl From<Measure> for &str {
    fn from(measure: Measure) -> Self {
        measure.name
    }
}

impl PartialEq for Measure {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Measure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

impl schemars::JsonSchema for Measure {
    fn schema_name() -> Cow<'static, str> {
        "Measure".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": Self::ALL.map(Self::name) })
    }
}
