//! Predictions as lines of text, one for each row of the input.

use std::io::Write;

use super::Inputs;
use crate::data::{Label, LabelMap};
use crate::live::prediction::chance;

/// Lines that have yet to be written.
pub(super) struct Answers {
    pub text: Vec<u8>,
    /// Whether rows have names, so that a bad line needs something in that place.
    has_names: bool,
}

impl Answers {
    pub fn new(inputs: &Inputs) -> Self {
        Self { text: Vec::new(), has_names: inputs.columns.id.is_some() }
    }

    /// The row's name if it has one; then the label and its probability, or the value.
    #[inline(always)]
    pub fn add(&mut self, name: Option<&str>, labels: &LabelMap, score: f64) {
        if let Some(name) = name {
            self.has_names = true;
            self.word(name);
        }
        match labels.classes().map(|classes| classes[usize::from(score <= 0.0)]) {
            None => return self.end_with(score),
            Some(Label::Text(label)) => self.word(label),
            Some(Label::Number(1.0)) => self.text.extend(b"1 "),
            Some(Label::Number(0.0)) => self.text.extend(b"0 "),
            Some(Label::Number(-1.0)) => self.text.extend(b"-1 "),
            Some(Label::Number(label)) => self.word(&label.to_string()),
        }
        self.end_with(chance(score));
    }

    /// Holds the place of a bad line, with as many fields as any other.
    pub fn add_gap(&mut self, labels: &LabelMap) {
        let name = if self.has_names { "? " } else { "" };
        let label = if labels.classes().is_some() { "nan " } else { "" };
        self.text.extend([name, label, "nan\n"].concat().bytes());
    }

    /// Text that would not stay one field is written as a JSON string.
    fn word(&mut self, text: &str) {
        if text.is_empty()
            || text.contains(|it: char| it.is_whitespace() || it.is_control() || it == '"')
        {
            serde_json::to_writer(&mut self.text, text).expect("memory takes any text");
        } else {
            self.text.extend(text.bytes());
        }
        self.text.push(b' ');
    }

    #[inline(always)]
    fn end_with(&mut self, number: f64) {
        // JSON's writer gives the same shortest digits as Rust's own, several times as fast.
        let written = match number.is_finite() {
            true => serde_json::to_writer(&mut self.text, &number).is_ok(),
            false => write!(self.text, "{number}").is_ok(),
        };
        assert!(written, "memory takes any number");
        self.text.push(b'\n');
    }
}
