//! The learner as format 1 stores it, by position. These types never change.

use serde::Deserialize;

use super::features::Features;
use super::format_2::{self, StoredSettings};
use super::labels::Labels;
use super::window::Window;
use super::{Bookmark, Tally};
use crate::algorithm::State;
use crate::model::Loss;

const KINDS: [&str; 6] = ["strsaga", "dynasaga", "sgd", "ssvrg", "asgd", "strsaga-plus"];

#[derive(Deserialize)]
pub(super) struct Stored {
    bookmark: Bookmark,
    kind: u32,
    settings: StoredSettings,
    labels: Labels,
    features: Features,
    window: Window,
    engine: Engine,
    tally: Tally,
    sample_nonzeros: usize,
    largest_target: f64,
}

/// The loss, μ and η, which the settings have too.
type Setup = (Loss, f64, f64);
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

impl Stored {
    pub fn upgrade(self) -> Option<format_2::Stored<'static>> {
        use std::borrow::Cow::Owned;
        Some(format_2::Stored {
            bookmark: self.bookmark,
            kind: (*KINDS.get(self.kind as usize)?).into(),
            settings: self.settings,
            labels: self.labels,
            features: Owned(self.features),
            window: Owned(self.window),
            state: self.engine.into_state()?.0,
            tally: self.tally,
            sample_nonzeros: self.sample_nonzeros,
            largest_target: self.largest_target,
        })
    }
}

impl Engine {
    fn into_state(self) -> Option<State> {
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
