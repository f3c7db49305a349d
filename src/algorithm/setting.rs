//! An algorithm's settings, as the config, its schema, tuning and the docs know them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The name of the setting that [`Setup::step_size`](super::Setup) holds.
pub(crate) const STEP_SIZE: &str = "step_size";

/// The value of one setting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Choice {
    /// On or off.
    Flag(bool),
    /// A number, whole or not.
    Number(f64),
    /// One of a few words.
    Word(String),
}

/// The values that a setting may have.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Number { low: f64, high: f64, whole: bool },
    Flag,
    Words(&'static [&'static str]),
}

/// One key of an algorithm's table in a config. Its value may always be `"auto"`, to tune it.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) form: Form,
    /// The default, and where tuning starts. A step size has none if it follows the rows' scale.
    pub(crate) usual: Option<Choice>,
    /// Whether the default is `"auto"`.
    pub(crate) tuned: bool,
    /// What tuning tries, if not the round numbers of the range.
    pub(crate) candidates: &'static [f64],
}

impl Setting {
    /// A number from `low` to `high`, which is `usual` by default.
    pub fn number(name: &'static str, usual: f64, [low, high]: [f64; 2]) -> Self {
        Self::new(name, Form::Number { low, high, whole: false }, usual.into())
    }

    /// A whole number from `low` to `high`, which is `usual` by default.
    pub fn whole(name: &'static str, usual: u64, range: [u64; 2]) -> Self {
        let [low, high] = range.map(|end| end as f64);
        Self::new(name, Form::Number { low, high, whole: true }, (usual as f64).into())
    }

    /// `true` or `false`.
    pub fn flag(name: &'static str, usual: bool) -> Self {
        Self::new(name, Form::Flag, usual.into())
    }

    /// One of some words, of which the first is the default.
    pub fn word(name: &'static str, words: &'static [&'static str]) -> Self {
        Self::new(name, Form::Words(words), words.first().copied().unwrap_or_default().into())
    }

    /// η in the data's units. Its search starts from the rows' curvature, and ends at ημ = ½.
    pub(super) fn step_size() -> Self {
        let setting = Self::number(STEP_SIZE, 1.0, [1e-30, 1e30]).about("η, the step size.");
        Self { usual: None, ..setting.tuned() }
    }

    /// δ, for the algorithms that divide each feature's step by the size of its gradients.
    pub(super) fn damping() -> Self {
        Self::number("damping", 0.1, [1e-30, 1e30])
            .among(&[1e-8, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1e3, 1e4])
            .about("δ, which is added to the root that divides a feature's step.")
            .tuned()
    }

    fn new(name: &'static str, form: Form, usual: Choice) -> Self {
        let setting =
            Self { name, about: "", form, usual: Some(usual), tuned: false, candidates: &[] };
        setting.usual.iter().for_each(|usual| setting.assert_allows(usual));
        setting
    }

    /// Adds the sentence that the schema and the docs show.
    pub fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    /// Makes `"auto"` the default. The search starts at the usual value.
    pub fn tuned(self) -> Self {
        Self { tuned: true, ..self }
    }

    /// The numbers that tuning tries, in rising order, in place of 1, 2 and 5 times the powers
    /// of ten.
    pub fn among(self, candidates: &'static [f64]) -> Self {
        assert!(candidates.is_sorted(), "the candidates of {} do not rise", self.name);
        candidates.iter().for_each(|&number| self.assert_allows(&number.into()));
        Self { candidates, ..self }
    }

    /// Its key in a config.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn fixed_at(&self, choice: Choice) -> Self {
        Self { usual: Some(choice), tuned: false, ..self.clone() }
    }

    pub(crate) fn allows(&self, choice: &Choice) -> bool {
        match (&self.form, choice) {
            (&Form::Number { low, high, whole }, Choice::Number(number)) => {
                (low..=high).contains(number) && !(whole && number.fract() != 0.0)
            }
            (Form::Flag, Choice::Flag(_)) => true,
            (Form::Words(words), Choice::Word(word)) => words.contains(&word.as_str()),
            _ => false,
        }
    }

    fn assert_allows(&self, choice: &Choice) {
        assert!(self.allows(choice), "{} must be {}, not {choice}", self.name, self.form);
    }

    /// All that tuning may try. Neighbours are alike.
    pub(crate) fn ladder(&self) -> Vec<Choice> {
        let numbers = match &self.form {
            Form::Flag => return vec![false.into(), true.into()],
            Form::Words(words) => return words.iter().map(|&word| word.into()).collect(),
            _ if !self.candidates.is_empty() => self.candidates.to_vec(),
            _ => {
                let round = |power| [1, 2, 5].map(|digit| format!("{digit}e{power}").parse());
                [0.0].into_iter().chain((-30..=30).flat_map(round).flatten()).collect()
            }
        };
        numbers.into_iter().map(Choice::from).filter(|choice| self.allows(choice)).collect()
    }
}

impl Choice {
    /// The number, if it is one.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }
}

impl From<f64> for Choice {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Choice {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for Choice {
    fn from(word: &str) -> Self {
        Self::Word(word.into())
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(out, "{flag}"),
            Self::Word(word) => write!(out, "{word}"),
            Self::Number(number) if *number == 0.0 || (1e-3..1e6).contains(&number.abs()) => {
                write!(out, "{number}")
            }
            Self::Number(number) => write!(out, "{number:e}"),
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            &Self::Number { low, high, whole } => {
                let ([low, high], whole) = ([low, high].map(Choice::from), usize::from(whole));
                write!(out, "a {}number from {low} to {high}", ["", "whole "][whole])
            }
            Self::Flag => write!(out, "true or false"),
            Self::Words(words) => write!(out, "\"{}\"", words.join("\" or \"")),
        }
    }
}
