//! Format 2. Its stored types never change; a change to what is stored is a new format.
//!
//! In order: a [`Model`], its weights, their names, a [`Life`], the ids, the free columns, the
//! last row of each column, the rows in memory, and the algorithm's lists of numbers in pieces.

use std::{io, mem};

use serde::{Deserialize, Serialize};

use super::coding::{Decoder, Encoder, require_memory, unpacked};
use crate::algorithm::{Choice, Kind, Method, State};
use crate::data::{IdMap, Label, LabelMap};
use crate::live::engine::Engine;
use crate::live::features::Features;
use crate::live::held::{Held, Incoming};
use crate::live::learner::History;
use crate::live::names::Names;
use crate::live::numbering::Numbering;
use crate::live::order::Order;
use crate::live::place::{Landmarks, Place};
use crate::live::table::Table;
use crate::live::{Bookmark, FileProblem, Learner, Predictor, Settings, Tally};

/// The memory for one id: its weight or its column, and its share of a growing hash table.
pub(super) const BYTES_PER_ID: usize = 80;
/// The memory for the algorithm's numbers, as read and as restored, for each byte in the file.
pub(super) const BYTES_PER_STATE_BYTE: usize = 6;

#[derive(Serialize, Deserialize)]
pub(super) struct Model {
    pub labels: StoredLabels,
    pub intercept: Option<f64>,
    /// The rows, those with id 0, those with id 1, and the highest id.
    pub numbering: [u64; 4],
    /// A table's encoding, as the JSON export has it.
    pub encoding: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum StoredLabels {
    Values,
    Chosen(Vec<Value>),
    Seen(Vec<Value>),
}

/// A label, or the value of an algorithm's setting.
#[derive(Serialize, Deserialize)]
pub(super) enum Value {
    Number(f64),
    Text(String),
    Flag(bool),
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Life {
    pub algorithm: String,
    /// All its settings, so that a later change to their defaults leaves this model alone.
    pub choices: Vec<(String, Value)>,
    pub l2: f64,
    pub step_size: Option<f64>,
    pub window: Option<usize>,
    pub tick_rows: usize,
    pub budget: Option<u64>,
    pub max_ids: usize,
    pub seed: u64,
    pub rows: u64,
    /// The sums of the rows' weights, losses and mistakes.
    pub sums: [f64; 3],
    pub order: StoredOrder,
    pub largest_target: f64,
    pub earlier_gradients: u64,
    pub forgotten: u64,
    pub owed: u64,
    /// The position, the digest and the previous digest.
    pub bookmark: [u64; 3],
    pub opening: Option<u64>,
    pub recent: Vec<u64>,
    pub input_order: StoredOrder,
    pub shuffled: u64,
    pub predictions: Option<(u64, u64)>,
}

/// The rows of each class, the rises, the falls, and the last target.
type StoredOrder = ([u64; 2], u64, u64, f64);

/// The target, the weight unless it is 1, and the columns and values in little-endian bytes.
/// There are no values if they are all 1.
pub(super) type StoredRow<'a> = (f64, Option<f64>, &'a [u8], &'a [u8]);

/// All that makes a learner.
pub(super) struct Parts {
    pub predictor: Predictor,
    pub life: Life,
    pub ids: Vec<u64>,
    pub free: Vec<u32>,
    pub last_seen: Vec<u64>,
    pub held: Held,
    pub state: State<'static>,
}

pub(super) fn write(out: &mut Encoder, predictor: &Predictor, learner: &Learner) -> io::Result<()> {
    out.put(&Model::of(predictor))?;
    out.list(predictor.weights())?;
    out.list(predictor.table.as_ref().map_or(&Names::default(), |table| &table.names).iter())?;
    out.put(&Life::of(learner))?;
    out.put(&learner.features.ids.parts())?;
    out.put(&learner.features.last_seen)?;
    out.put(&learner.held.view().len())?;
    for row in learner.held.view().iter() {
        out.put(&(row.label(), Some(row.weight()).filter(|&weight| weight != 1.0)))?;
        out.packed(row.columns(), u32::to_le_bytes)?;
        let are_ones = row.values().iter().all(|&value| value == 1.0);
        out.packed(if are_ones { &[] } else { row.values() }, f64::to_le_bytes)?;
    }
    let mut written = Ok(());
    learner.engine.save(&mut State::passing_to(&mut |name, numbers| {
        written = mem::replace(&mut written, Ok(())).and_then(|()| write_piece(out, name, numbers));
    }));
    written
}

/// A piece takes half the room if single precision holds it exactly.
fn write_piece(out: &mut Encoder, name: &str, numbers: &[f64]) -> io::Result<()> {
    let is_single = numbers.iter().fold(true, |all, &it| all & (f64::from(it as f32) == it));
    out.put(&(name, is_single))?;
    match is_single {
        true => out.packed(numbers, |number| (number as f32).to_le_bytes()),
        false => out.packed(numbers, f64::to_le_bytes),
    }
}

pub(super) fn read_predictor(input: &mut Decoder) -> Result<Predictor, FileProblem> {
    let (model, weights): (Model, _) = (input.take()?, input.list(BYTES_PER_ID)?);
    let names = input.list::<(u64, &str)>(2 * BYTES_PER_ID)?;
    model.into_predictor(weights, Names::from_iter(names).sorted())
}

pub(super) fn read_learner(mut input: Decoder) -> Result<Learner, FileProblem> {
    let predictor = read_predictor(&mut input)?;
    let (life, ids) = (input.take()?, input.list(BYTES_PER_ID)?);
    let (free, last_seen) = input.take()?;
    let held = read_rows(&mut input, Decoder::take)?;
    require_memory(BYTES_PER_STATE_BYTE * input.0.len() + BYTES_PER_ID * ids.len())?;
    let mut state = State::default();
    while !input.0.is_empty() {
        match input.take()? {
            (name, true, bytes) => {
                state.extend(name, unpacked(bytes, f32::from_le_bytes).map(f64::from))
            }
            (name, false, bytes) => state.extend(name, unpacked(bytes, f64::from_le_bytes)),
        }
    }
    Parts { predictor, life, ids, free, last_seen, held, state }.into_learner()
}

pub(super) fn read_rows<'a>(
    input: &mut Decoder<'a>,
    row: impl Fn(&mut Decoder<'a>) -> Result<StoredRow<'a>, FileProblem>,
) -> Result<Held, FileProblem> {
    let count = input.take::<usize>()?;
    let (mut ahead, mut nonzeros) = (Decoder(input.0), 0);
    for _ in 0..count {
        nonzeros += row(&mut ahead)?.2.len() / size_of::<u32>();
    }
    // Lists have an eighth to spare.
    require_memory(14 * nonzeros + 28 * count)?;
    let (mut held, mut incoming) = (Held::default(), Incoming::default());
    for _ in 0..count {
        let (target, weight, columns, values) = row(input)?;
        incoming.clear();
        incoming.columns.extend(unpacked(columns, u32::from_le_bytes));
        incoming.values.extend(unpacked(values, f64::from_le_bytes));
        incoming.values.resize(incoming.columns.len(), 1.0);
        incoming.end_row(target, weight.unwrap_or(1.0));
        held.extend(&incoming).map_err(|_| FileProblem::TooLarge)?;
    }
    Ok(held)
}

impl Model {
    fn of(predictor: &Predictor) -> Self {
        let stored = |labels: &[Label]| labels.iter().cloned().map(Value::from).collect();
        let labels = match &predictor.labels {
            LabelMap::Values => StoredLabels::Values,
            LabelMap::Chosen(labels) => StoredLabels::Chosen(stored(labels)),
            LabelMap::Seen(labels) => StoredLabels::Seen(stored(labels)),
        };
        let Numbering { rows, with_id: [zeros, ones], highest_id } = predictor.numbering;
        let json = |encoding| serde_json::to_string(encoding).expect("it is plain data");
        Self {
            labels,
            intercept: predictor.intercept,
            numbering: [rows, zeros, ones, highest_id],
            encoding: predictor.encoding().map(json),
        }
    }

    pub fn into_predictor(
        self,
        weights: Vec<(u64, f64)>,
        names: Names,
    ) -> Result<Predictor, FileProblem> {
        let working = |labels: Vec<Value>| labels.into_iter().map(Label::from).collect();
        let labels = match self.labels {
            StoredLabels::Values => LabelMap::Values,
            StoredLabels::Chosen(labels) => LabelMap::Chosen(working(labels)),
            StoredLabels::Seen(labels) if labels.len() <= 2 => LabelMap::Seen(working(labels)),
            StoredLabels::Seen(_) => return Err(FileProblem::Damaged),
        };
        let [rows, zeros, ones, highest_id] = self.numbering;
        let numbering = Numbering { rows, with_id: [zeros, ones], highest_id };
        let encoding = self.encoding.map(|json| serde_json::from_str(&json)).transpose();
        let encoding = encoding.map_err(|_| FileProblem::Damaged)?;
        let table = encoding.map(|encoding| Table::new(encoding, names));
        Ok(Predictor::new(labels, weights, self.intercept, numbering, table))
    }
}

impl Life {
    fn of(learner: &Learner) -> Self {
        let Learner { settings, history, bookmark, place, .. } = learner;
        let Settings { l2, step_size, window, tick_rows, budget, max_ids, seed, .. } = *settings;
        let order = |Order { classes, rises, falls, last }| (classes, rises, falls, last);
        let choices = learner.engine.method.settings().clone().into_iter();
        Self {
            algorithm: settings.algorithm.name().into(),
            choices: choices.map(|(name, choice)| (name, choice.into())).collect(),
            l2,
            step_size,
            window,
            tick_rows,
            budget,
            max_ids,
            seed,
            rows: history.tally.rows,
            sums: [history.tally.weight, history.tally.losses, history.tally.mistakes],
            order: order(history.order),
            largest_target: history.largest_target,
            earlier_gradients: history.earlier_gradients,
            forgotten: learner.features.forgotten,
            owed: learner.owed,
            bookmark: [bookmark.position, bookmark.digest, bookmark.previous_digest],
            opening: place.landmarks.opening,
            recent: place.landmarks.recent.clone().into(),
            input_order: order(place.order),
            shuffled: place.shuffled,
            predictions: place.predictions,
        }
    }
}

impl Parts {
    pub fn into_learner(self) -> Result<Learner, FileProblem> {
        let name = &self.life.algorithm;
        let algorithm = Kind::named(name).ok_or_else(|| FileProblem::Algorithm(name.clone()))?;
        self.assemble(algorithm).ok_or(FileProblem::Damaged)
    }

    /// Gives `None` unless the parts fit one another.
    fn assemble(self, algorithm: Kind) -> Option<Learner> {
        let Self { predictor, life, ids, free, last_seen, held, state } = self;
        let Predictor { labels, intercept, numbering, table, .. } = predictor;
        let Life { l2, step_size, window, tick_rows, budget, max_ids, seed, rows, .. } = life;
        let choose = |method: Method, (name, value): (String, Value)| method.with(&name, value);
        let method = life.choices.into_iter().try_fold(algorithm.clone().into(), choose).ok()?;
        let loss = labels.loss();
        let settings = Settings {
            algorithm,
            loss,
            l2,
            intercept: intercept.is_some(),
            step_size,
            positive: labels.chosen().to_vec(),
            window,
            tick_rows,
            budget,
            max_ids,
            seed,
        };
        let settings = settings.checked().ok()?;
        let mut engine = Engine::start(method, &settings).ok()?;
        engine.restore(&state)?;
        drop(state);
        let ids = IdMap::from_parts(ids, free)?;
        let fits = (engine.sample_size() as u64..=rows).contains(&(held.view().len() as u64))
            && held.view().features() <= ids.bound();

        let order = |(classes, rises, falls, last)| Order { classes, rises, falls, last };
        let ([position, digest, previous_digest], [weight, losses, mistakes]) =
            (life.bookmark, life.sums);
        let mut learner = Learner::around(engine, settings);
        (learner.labels, learner.held, learner.owed) = (labels, held, life.owed);
        learner.table = table;
        learner.features = Features { ids, last_seen, forgotten: life.forgotten };
        learner.bookmark = Bookmark { position, digest, previous_digest };
        learner.history = History {
            tally: Tally { kind: loss, rows, weight, losses, mistakes },
            order: order(life.order),
            numbering,
            largest_target: life.largest_target,
            earlier_gradients: life.earlier_gradients,
        };
        learner.place = Place {
            landmarks: Landmarks { opening: life.opening, recent: life.recent.into() },
            order: order(life.input_order),
            shuffled: life.shuffled,
            predictions: life.predictions,
        };
        fits.then_some(learner)
    }
}

impl From<Label> for Value {
    fn from(label: Label) -> Self {
        match label {
            Label::Number(number) => Self::Number(number),
            Label::Text(text) => Self::Text(text),
        }
    }
}

impl From<Value> for Label {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(number),
            Value::Text(text) => Self::Text(text),
            Value::Flag(flag) => Self::Text(flag.to_string()),
        }
    }
}

impl From<Choice> for Value {
    fn from(choice: Choice) -> Self {
        match choice {
            Choice::Number(number) => Self::Number(number),
            Choice::Word(word) => Self::Text(word),
            Choice::Flag(flag) => Self::Flag(flag),
        }
    }
}

impl From<Value> for Choice {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(number),
            Value::Text(word) => Self::Word(word),
            Value::Flag(flag) => Self::Flag(flag),
        }
    }
}
