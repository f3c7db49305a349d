//! Format 1, which is read as the parts of format 2. Its stored types never change.

use serde::Deserialize;

use super::coding::{Decoder, require_memory};
use super::format_2::{
    BYTES_PER_ID, BYTES_PER_STATE_BYTE, Life, Model, Parts, StoredLabels, Value, read_rows,
};
use crate::algorithm::State;
use crate::live::names::Names;
use crate::live::{FileProblem, Learner, Predictor};

const KINDS: [&str; 6] = ["strsaga", "dynasaga", "sgd", "ssvrg", "asgd", "strsaga-plus"];

#[derive(Deserialize)]
enum Labels {
    Values,
    Chosen(Vec<f64>),
    Seen(Vec<f64>),
}

/// The loss, the intercept and the positive labels follow from the predictor too.
#[derive(Deserialize)]
struct Settings {
    kind: usize,
    _loss: u32,
    l2: f64,
    _intercept: bool,
    step_size: Option<f64>,
    _positive: Vec<f64>,
    window: Option<usize>,
    tick_rows: usize,
    budget: Option<u64>,
    seed: u64,
}

/// The loss, the rows, the sum of their losses, and the mistakes.
type Tally = (u32, u64, f64, u64);

/// The loss, μ and η, which the settings have too.
type Setup = (u32, f64, f64);
/// The cells; then the scale, the drift and the steps since the last fold.
type Iterate = (Setup, Vec<[f64; 2]>, f64, f64, u64);
/// The cells and the features' sums; then |T|, its nonzeros and the inflation.
type PlusIterate = (Setup, Vec<[f64; 5]>, Vec<([u32; 2], [f64; 3])>, [u64; 2], f64);
/// The draws, the sample's ends, the pending positions, the visits and the draws used.
type Passes = (u64, [u64; 2], Vec<u64>, [u64; 2]);

#[derive(Deserialize)]
enum Engine {
    StrsagaPlus {
        iterate: PlusIterate,
        order: Passes,
        stored: Vec<f64>,
        retired: u64,
    },
    Strsaga {
        iterate: Iterate,
        stored: Vec<f64>,
        retired: usize,
        _draws: [u64; 2],
        counts: [u64; 3],
    },
    Sgd {
        iterate: Iterate,
        _draws: u64,
        order: [u64; 2],
    },
}

pub(super) fn read_learner(mut input: Decoder) -> Result<Learner, FileProblem> {
    let predictor = read_predictor(&mut input)?;
    let (bookmark, settings, _): (_, Settings, Labels) = input.take()?;
    let ids: Vec<u64> = input.list(BYTES_PER_ID)?;
    let (_counts, free): (Vec<u32>, _) = input.take()?;
    let held = read_rows(&mut input, |input| {
        input.take().map(|(target, columns, values)| (target, None, columns, values))
    })?;
    require_memory(BYTES_PER_STATE_BYTE * input.0.len() + BYTES_PER_ID * ids.len())?;
    let (engine, tally, _nonzeros, largest_target): (Engine, Tally, usize, _) = input.take()?;

    let Settings { l2, step_size, window, tick_rows, budget, seed, .. } = settings;
    let (_, rows, losses, mistakes) = tally;
    let positives = held.view().iter().filter(|row| row.label() > 0.0).count() as u64;
    let life = Life {
        algorithm: (*KINDS.get(settings.kind).ok_or(FileProblem::Damaged)?).into(),
        choices: Vec::from_iter(step_size.map(|it| ("step_size".into(), Value::Number(it)))),
        l2,
        step_size,
        window,
        tick_rows,
        budget,
        max_ids: 1_000_000,
        seed,
        rows,
        sums: [rows as f64, losses, mistakes as f64],
        order: ([positives, held.view().len() as u64 - positives], 0, 0, 0.0),
        largest_target,
        bookmark,
        ..Life::default()
    };
    let state = engine.into_state().ok_or(FileProblem::Damaged)?;
    Parts {
        predictor,
        life,
        ids: ids.into_iter().skip(1).collect(),
        free,
        last_seen: Vec::new(),
        held,
        state,
    }
    .into_learner()
}

pub(super) fn read_predictor(input: &mut Decoder) -> Result<Predictor, FileProblem> {
    let numbers = |labels: Vec<f64>| labels.into_iter().map(Value::Number).collect();
    let labels = match input.take()? {
        Labels::Values => StoredLabels::Values,
        Labels::Chosen(labels) => StoredLabels::Chosen(numbers(labels)),
        Labels::Seen(labels) => StoredLabels::Seen(numbers(labels)),
    };
    let weights: Vec<(u64, f64)> = input.list(BYTES_PER_ID)?;
    // It does not count the rows of an id, so each is taken for a rare one.
    let has = |id| u64::from(weights.iter().take(2).any(|weight| weight.0 == id));
    let numbering = [1 << 20, has(0), has(1), weights.last().map_or(0, |weight| weight.0)];
    let model = Model { labels, intercept: input.take()?, numbering, encoding: None };
    model.into_predictor(weights, Names::default())
}

impl Engine {
    fn into_state(self) -> Option<State<'static>> {
        let real = |count: u64| count as f64;
        let mut state = State::default();
        let mut put_iterate = |(_, cells, scale, drift, steps): Iterate| {
            state.put("iterate.cells", cells.into_flattened());
            state.put("iterate", [scale, drift, real(steps)]);
        };
        match self {
            Self::Sgd { iterate, order, .. } => {
                put_iterate(iterate);
                state.put("order", order.map(real));
            }
            Self::Strsaga { iterate, stored, retired, counts, .. } => {
                put_iterate(iterate);
                state.put("stored", stored.get(retired..)?.iter().copied());
                state.put("counts", counts.map(real));
            }
            Self::StrsagaPlus { iterate, order, stored, retired } => {
                let (_, cells, features, sample, inflation) = iterate;
                let (_, ends, pending, counts) = order;
                let feature =
                    |(counts, sums): ([u32; 2], _)| counts.map(f64::from).into_iter().chain(sums);
                state.put("cells", cells.into_flattened());
                state.put("features", features.into_iter().flat_map(feature));
                state.put("sample", sample.map(real).into_iter().chain([inflation]));
                state.put("passes", ends.into_iter().chain(counts).map(real));
                state.put("passes.pending", pending.into_iter().map(real));
                state.put("stored", stored);
                state.put("retired", [real(retired)]);
            }
        }
        Some(state)
    }
}
