//! Turns a row's cells into a label, a weight and entries.

use super::cell::{self, Decimal, Value};
use super::record::Cells;
use super::roles::Binding;
use super::{Purpose, TableFault, plain};
use crate::data::encoding::{Column, boolean, category, is_mark, mark_id};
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
    /// The ids of its different words and numbers.
    seen: Vec<u64>,
    numbers: usize,
    first_word: Option<Vec<u8>>,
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
        self.encoding.columns.push(Column::new(name.into(), role));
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
                match plain::number(text, length, self.decimal) {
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
    #[inline(never)]
    pub fn entries(
        &mut self,
        cells: Cells,
        entries: &mut Vec<(u64, f64)>,
        marks: &mut Vec<Mark>,
    ) -> Result<(), DataFault> {
        entries.try_reserve(self.steps.len())?;
        let (mut place, mut end) = (0, entries.len());
        entries.resize(end + self.steps.len(), (0, 0.0));
        while let Some(step) = self.steps.get(place) {
            if step.role == Role::Number {
                let steps = &self.steps[place..];
                let (done, kept) = plain_numbers(steps, cells, self.decimal, &mut entries[end..]);
                (place, end) = (place + done, end + kept);
            }
            if place < self.steps.len() {
                if let Some(entry @ (id, _)) = self.unusual_entry(place, cells)? {
                    let column = self.steps[place].column as usize;
                    marks.extend(is_mark(id).then_some(Mark { entry: end, column }));
                    entries[end] = entry;
                    end += 1;
                }
                place += 1;
            }
        }
        entries.truncate(end);
        Ok(())
    }

    #[inline(always)]
    fn unusual_entry(
        &mut self,
        place: usize,
        cells: Cells,
    ) -> Result<Option<(u64, f64)>, DataFault> {
        let (step, column) = (self.steps[place], self.steps[place].column as usize);
        let text = cells.get(step.field as usize);
        let missing = self.is_missing(text);
        let role = match step.role {
            // A model has learnt nothing of a column that was always empty.
            Role::Empty if !missing && self.purpose != Purpose::Predictions => {
                self.decide_role(place, text)
            }
            role => role,
        };
        let id = match role {
            Role::Category if !missing => {
                let id = mark_id(column, category(text));
                let is_new = |it: &Trial| it.seen.iter().fold(true, |all, &it| all & (it != id));
                if self.trials[column].as_ref().is_some_and(is_new) {
                    self.try_category(column, id, text)?;
                }
                id
            }
            Role::User | Role::Item if text.is_empty() => return Err(TableFault::MissingId.into()),
            Role::User | Role::Item => mark_id(column, text),
            Role::Number if !missing => {
                let number = self.number(step, text)?;
                return Ok((number != 0.0).then_some((column as u64 + 1, number)));
            }
            _ => {
                self.missing += u64::from(missing);
                return Ok((role == Role::Number).then(|| (mark_id(column, b""), 1.0)));
            }
        };
        Ok(Some((id, 1.0)))
    }

    /// By a column's first value.
    #[cold]
    fn decide_role(&mut self, place: usize, text: &[u8]) -> Role {
        let column = self.steps[place].column as usize;
        let role = if cell::is_number(text) { Role::Number } else { Role::Category };
        (self.steps[place].role, self.encoding.columns[column].role) = (role, role);
        self.newly_numeric.extend((role == Role::Number).then_some(column));
        self.revision += 1;
        role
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
    #[cold]
    fn try_category(&mut self, column: usize, id: u64, text: &[u8]) -> Result<(), TableFault> {
        let Some(trial) = &mut self.trials[column] else { return Ok(()) };
        if !cell::is_number(text) {
            trial.first_word.get_or_insert_with(|| text.into());
            trial.seen.push(id);
        } else if trial.numbers < UPSETTING_NUMBERS {
            trial.numbers += 1;
            trial.seen.push(id);
        } else if let Some(word) = &trial.first_word {
            let word = Excerpt::of(word);
            return Err(TableFault::NumbersAfterWord { word, column: self.name(column) });
        }
        if trial.seen.len() - trial.numbers == SETTLING_WORDS {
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

/// Takes steps as long as they find plain numbers. Returns how many did, and how many entries they
/// have put into `room`.
#[inline(never)]
fn plain_numbers(
    steps: &[Step],
    cells: Cells,
    decimal: Decimal,
    room: &mut [(u64, f64)],
) -> (usize, usize) {
    let (mut done, mut kept) = (0, 0);
    for step in steps.iter().take_while(|step| step.role == Role::Number) {
        let (text, length) = cells.onwards(step.field as usize);
        // Sparse data is mostly this.
        if length != 1 || text[0] != b'0' {
            let number = plain::number(text, length, decimal);
            let Some(number) = number.filter(|it| it.abs() <= MAX_MAGNITUDE) else { break };
            room[kept] = (u64::from(step.column) + 1, number);
            kept += usize::from(number != 0.0);
        }
        done += 1;
    }
    (done, kept)
}

#[inline(always)]
pub fn is_total(cell: &[u8]) -> bool {
    const WORDS: [&str; 6] = ["total", "totals", "grand total", "subtotal", "sum", "average"];
    cell.first().is_some_and(u8::is_ascii_alphabetic)
        && WORDS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
}
