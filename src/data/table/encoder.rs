//! Turns a row's cells into a label, a weight and entries.

use super::cell::{self, Decimal, Value};
use super::record::Cells;
use super::roles::Binding;
use super::{Purpose, TableFault};
use crate::data::encoding::{Column, boolean, category, mark_id};
use crate::data::{DataFault, Encoding, Excerpt, Label, MAX_MAGNITUDE, MAX_WEIGHT, Role};

/// A column of guessed categories is settled by this many different words, and is given up after
/// this many different numbers.
const SETTLING_WORDS: usize = 4;
const UPSETTING_NUMBERS: usize = 10;

/// An entry that is 1 for a category, or for a missing number.
#[derive(Clone, Copy)]
pub struct Mark {
    pub entry: usize,
    pub column: usize,
}

/// A feature's column in the encoding, and its field in the input.
#[derive(Clone, Copy)]
struct Step {
    column: u32,
    field: u32,
    role: Role,
}

/// The values of a column whose first word may prove to be a slip among numbers.
#[derive(Clone, Default)]
struct Trial {
    words: Vec<Vec<u8>>,
    numbers: Vec<Vec<u8>>,
}

#[derive(Clone)]
pub struct Encoder {
    pub encoding: Encoding,
    pub purpose: Purpose,
    pub decimal: Decimal,
    /// Whether only an empty cell is missing, as in ARFF.
    pub literal: bool,
    /// Whether a row that starts with a word like "Total" is refused.
    pub refuses_totals: bool,
    pub guessed: Vec<bool>,
    /// Counts the changes that rows have made to how later rows are read.
    pub revision: u64,
    /// The columns that have turned out to be numeric since this was last emptied.
    pub newly_numeric: Vec<usize>,
    /// The empty cells of features so far.
    pub missing: u64,
    pub id: Option<usize>,
    pub time: Option<usize>,
    fields: Vec<Option<usize>>,
    steps: Vec<Step>,
    trials: Vec<Option<Trial>>,
    label: Option<Step>,
    weight: Option<usize>,
}

impl Encoder {
    pub fn new(binding: Binding, purpose: Purpose) -> Self {
        let Binding { encoding, fields, guessed, id } = binding;
        let all =
            encoding.columns().zip(&fields).zip(0..).filter_map(|(((_, role), field), column)| {
                Some(Step { column, field: (*field)? as u32, role })
            });
        let all: Vec<Step> = all.collect();
        let field_of = |role| all.iter().find(|it| it.role == role).map(|it| it.field as usize);
        Self {
            label: all.iter().copied().find(|it| matches!(it.role, Role::Label | Role::TextLabel)),
            weight: field_of(Role::Weight).filter(|_| purpose != Purpose::Predictions),
            time: field_of(Role::Time),
            steps: all.iter().copied().filter(|step| step.role.is_feature()).collect(),
            trials: guessed.iter().map(|&guessed| guessed.then(Trial::default)).collect(),
            decimal: Decimal::Unknown,
            literal: false,
            refuses_totals: false,
            revision: 0,
            newly_numeric: Vec::new(),
            missing: 0,
            encoding,
            purpose,
            guessed,
            fields,
            id,
        }
    }

    pub fn field_of(&self, column: usize) -> Option<usize> {
        self.fields[column]
    }

    /// Adds a column that earlier rows lacked.
    pub fn add_column(&mut self, name: &str, field: usize) {
        let role = if self.purpose == Purpose::Ratings { Role::Ignored } else { Role::Empty };
        let column = self.encoding.columns.len() as u32;
        self.steps.extend(role.is_feature().then_some(Step { column, field: field as u32, role }));
        self.encoding.columns.push(Column { name: name.into(), role, sum: 0.0, count: 0 });
        self.fields.push(Some(field));
        self.guessed.push(true);
        self.trials.push(Some(Trial::default()));
        self.revision += 1;
    }

    #[inline(always)]
    pub fn weight(&self, cells: Cells) -> Result<f64, TableFault> {
        let Some(field) = self.weight else {
            return Ok(if self.purpose == Purpose::Predictions { 1.0 } else { cells.weight });
        };
        match cell::read(cells.get(field), self.decimal) {
            Value::Number(it) if it >= 0.0 && it * cells.weight <= MAX_WEIGHT => {
                Ok(it * cells.weight)
            }
            _ => Err(TableFault::Weight(Excerpt::of(cells.get(field)))),
        }
    }

    /// Gives none only for predictions, which take any label.
    #[inline(always)]
    pub fn label<'a>(&self, cells: Cells<'a>) -> Result<Option<Label<&'a [u8]>>, DataFault> {
        if self.refuses_totals && is_total(cells.get(0)) {
            return Err(TableFault::Totals(Excerpt::of(cells.get(0))).into());
        }
        let label = match self.label {
            Some(step) if step.role == Role::Label => {
                let (text, length) = cells.onwards(step.field as usize);
                match cell::plain_number(text, length, self.decimal) {
                    Some(number) if number.abs() <= MAX_MAGNITUDE => Ok(number),
                    _ => self.unusual_label(step, cells.get(step.field as usize)),
                }
                // Adding zero makes −0 and 0 the same label.
                .map(|number| Label::Number(number + 0.0))
            }
            Some(step) => match cells.get(step.field as usize) {
                text if self.is_missing(text) && text != b"None" => {
                    Err(self.missing_label(step, text))
                }
                text => Ok(Label::Text(boolean(text).unwrap_or(text))),
            },
            None => Err(TableFault::TooFewColumns.into()),
        };
        if self.purpose == Purpose::Predictions { Ok(label.ok()) } else { label.map(Some) }
    }

    /// Appends the row's entries in the order of their columns. A missing number has only its mark.
    #[inline(always)]
    pub fn entries(
        &mut self,
        cells: Cells,
        entries: &mut Vec<(u64, f64)>,
        marks: &mut Vec<Mark>,
    ) -> Result<(), DataFault> {
        entries.try_reserve(self.steps.len())?;
        let mut place = 0;
        loop {
            place += self.plain_numbers(&self.steps[place..], cells, entries);
            if place == self.steps.len() {
                return Ok(());
            }
            self.unusual_entry(place, cells, entries, marks)?;
            place += 1;
        }
    }

    /// Takes steps as long as they find plain numbers, and returns how many did.
    #[inline(always)]
    fn plain_numbers(&self, steps: &[Step], cells: Cells, entries: &mut Vec<(u64, f64)>) -> usize {
        let decimal = self.decimal;
        for (done, step) in steps.iter().enumerate() {
            if step.role != Role::Number {
                return done;
            }
            let (text, length) = cells.onwards(step.field as usize);
            match cell::plain_number(text, length, decimal) {
                Some(0.0) => {}
                Some(it) if it.abs() <= MAX_MAGNITUDE => {
                    entries.push((u64::from(step.column) + 1, it))
                }
                _ => return done,
            }
        }
        steps.len()
    }

    #[inline(never)]
    fn unusual_entry(
        &mut self,
        place: usize,
        cells: Cells,
        entries: &mut Vec<(u64, f64)>,
        marks: &mut Vec<Mark>,
    ) -> Result<(), DataFault> {
        let (step, column) = (self.steps[place], self.steps[place].column as usize);
        let text = cells.get(step.field as usize);
        let missing = self.is_missing(text);
        let category = match step.role {
            Role::User | Role::Item if text.is_empty() => return Err(TableFault::MissingId.into()),
            Role::User | Role::Item => text,
            Role::Number if missing => {
                self.missing += 1;
                b""
            }
            Role::Number => {
                let number = self.number(step, text)?;
                entries.extend((number != 0.0).then_some((column as u64 + 1, number)));
                return Ok(());
            }
            _ if missing => {
                self.missing += 1;
                return Ok(());
            }
            // The model has learnt nothing of a column that was always empty.
            Role::Empty if self.purpose == Purpose::Predictions => return Ok(()),
            Role::Empty => {
                let role = if cell::is_number(text) { Role::Number } else { Role::Category };
                (self.steps[place].role, self.encoding.columns[column].role) = (role, role);
                self.newly_numeric.extend((role == Role::Number).then_some(column));
                self.revision += 1;
                return self.unusual_entry(place, cells, entries, marks);
            }
            _ => {
                self.try_category(column, text)?;
                category(text)
            }
        };
        marks.push(Mark { entry: entries.len(), column });
        entries.push((mark_id(column, category), 1.0));
        Ok(())
    }

    #[inline(always)]
    fn is_missing(&self, text: &[u8]) -> bool {
        if self.literal { text.is_empty() } else { cell::is_missing(text) }
    }

    fn number(&self, step: Step, text: &[u8]) -> Result<f64, DataFault> {
        let found = || (Excerpt::of(text), self.name(step.column as usize));
        match cell::read(text, self.decimal) {
            Value::Number(number) if number.abs() <= MAX_MAGNITUDE => Ok(number),
            Value::Number(_) => Err(DataFault::TooLarge(Excerpt::of(text))),
            _ if self.purpose == Purpose::Ratings => Err(TableFault::Rating(found().0).into()),
            value => {
                let (value_text, column) = found();
                Err(DataFault::Table(match (value, step.role) {
                    (Value::Ambiguous, _) => {
                        TableFault::AmbiguousNumber { value: value_text, column }
                    }
                    (_, Role::Label) => TableFault::TextLabel { value: value_text, column },
                    _ => TableFault::NotANumber { value: value_text, column },
                }))
            }
        }
    }

    #[inline(never)]
    fn unusual_label(&self, step: Step, text: &[u8]) -> Result<f64, DataFault> {
        if self.is_missing(text) && self.purpose != Purpose::Ratings {
            return Err(self.missing_label(step, text));
        }
        self.number(step, text)
    }

    fn missing_label(&self, step: Step, text: &[u8]) -> DataFault {
        let column = self.name(step.column as usize);
        TableFault::MissingLabel { value: Excerpt::of(text), column }.into()
    }

    /// Keeps a column that began with a stray word from becoming endless categories.
    #[inline(always)]
    fn try_category(&mut self, column: usize, text: &[u8]) -> Result<(), TableFault> {
        let Some(trial) = &mut self.trials[column] else { return Ok(()) };
        if trial.words.iter().chain(&trial.numbers).any(|seen| seen == text) {
            return Ok(());
        }
        if !cell::is_number(text) {
            trial.words.push(text.into());
        } else if trial.numbers.len() < UPSETTING_NUMBERS {
            trial.numbers.push(text.into());
        } else if let Some(word) = trial.words.first() {
            let word = Excerpt::of(word);
            return Err(TableFault::NumbersAfterWord { word, column: self.name(column) });
        }
        if trial.words.len() == SETTLING_WORDS {
            self.trials[column] = None;
        }
        self.revision += 1;
        Ok(())
    }

    /// Ends the trial of a column whose first rows have shown enough words.
    pub fn settle(&mut self, column: usize, different_values: usize) {
        if self.literal || different_values >= 2 * SETTLING_WORDS {
            self.trials[column] = None;
        }
    }

    pub fn name(&self, column: usize) -> Excerpt {
        Excerpt::of(self.encoding.columns[column].name.as_bytes())
    }
}

#[inline(always)]
pub fn is_total(cell: &[u8]) -> bool {
    const WORDS: [&str; 6] = ["total", "totals", "grand total", "subtotal", "sum", "average"];
    cell.first().is_some_and(u8::is_ascii_alphabetic)
        && WORDS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
}
