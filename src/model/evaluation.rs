//! Risk, and scores on rows that a model has not seen, for eight models in one pass.

use std::sync::{Arc, OnceLock};

use ndarray::ArrayView2;

use super::auc::Classes;
use super::kernel::{Batch, Lanes, inner, vectorized};
use super::loss::LossSum;
use super::ratings::{self, Side};
use super::strangers::Strangers;
use super::{AnyModel, Linear, Loss, Model};
use crate::data::RowsView;

/// How well a model predicts some rows, each counted by its weight. All are none without rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scores {
    /// The mean loss, without any penalty.
    pub loss: Option<f64>,
    /// The share misclassified for the logistic loss, and otherwise the root mean squared error.
    pub error: Option<f64>,
    /// The area under the ROC curve, for test rows of two classes.
    pub auc: Option<f64>,
}

/// How good one model is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurement {
    /// The objective on the model's prefix of the training rows.
    pub risk: f64,
    /// Its scores on the test rows.
    pub test: Scores,
}

/// What the evaluators of one stream share. Each part is found when it is first needed.
#[derive(Default)]
pub(crate) struct Lookups {
    classes: OnceLock<Classes>,
    sides: OnceLock<[Side; 2]>,
    strangers: OnceLock<Strangers>,
}

/// Measures models on prefixes of one stream.
pub struct Evaluator<'a> {
    model: AnyModel,
    training: RowsView<'a>,
    test: RowsView<'a>,
    lookups: Arc<Lookups>,
    /// The models' weights, interleaved, so that each nonzero is one vector operation.
    weights: Vec<Batch>,
    /// The models' prefixes.
    lengths: Batch,
    /// The predictions of the rows that were scored last.
    predictions: Vec<Batch>,
}

impl<'a> Evaluator<'a> {
    /// The most models that one call measures.
    pub const BATCH: usize = Batch::COUNT;

    /// `test` may be empty.
    pub fn new(model: AnyModel, training: RowsView<'a>, test: RowsView<'a>) -> Self {
        let (weights, lengths, predictions) = (Vec::new(), Batch::splat(0.0), Vec::new());
        Self { model, training, test, lookups: Arc::default(), weights, lengths, predictions }
    }

    /// `lookups` must serve these rows only.
    pub(crate) fn sharing(self, lookups: Arc<Lookups>) -> Self {
        Self { lookups, ..self }
    }

    /// For ratings, the share of the test rows whose user or item the first `length` rows lack.
    pub(crate) fn unseen_share(&self, length: usize) -> Option<f64> {
        let strangers = self.strangers(self.test)?;
        let unseen = self.test.iter().filter(|&row| strangers.known_from(row) > length as f64);
        Some(unseen.count() as f64 / self.test.len() as f64)
    }

    /// None unless there are ratings to score.
    fn strangers(&self, scored: RowsView) -> Option<&Strangers> {
        (matches!(self.model, AnyModel::Factorization(_)) && !scored.is_empty())
            .then(|| self.lookups.strangers.get_or_init(|| Strangers::new(self.training)))
    }

    /// Measures the model in row k of `models` on the first `lengths[k]` training rows.
    /// There are 1 to [`Evaluator::BATCH`] lengths, positive and in rising order.
    pub fn measure(&mut self, models: ArrayView2<f64>, lengths: &[usize]) -> Vec<Measurement> {
        self.load(models, lengths);
        let Self { training, lengths: prefixes, .. } = *self;
        let counts = prefixes.map(|length| training.slice(0..length as usize).total_weight());
        let weights = &self.weights[..];
        let risks = match self.model {
            AnyModel::Linear(model) => {
                let penalty = vectorized!(|| inner(weights, weights)) * (model.l2 / 2.0);
                total_loss(model, training, prefixes, weights) / counts + penalty
            }
            AnyModel::Factorization(model) => {
                let sides = self.lookups.sides.get_or_init(|| Side::both(training));
                ratings::total_loss(model, sides, prefixes, weights) / counts
            }
        };
        let mut tests =
            self.scores(self.test, [0, self.test.len()].map(|end| Batch::splat(end as f64)));
        self.rank(&mut tests[..lengths.len()]);
        (0..lengths.len()).map(|k| Measurement { risk: risks.lane(k), test: tests[k] }).collect()
    }

    /// Takes the models as [`Self::measure`] does, and measures nothing.
    pub(crate) fn load(&mut self, models: ArrayView2<f64>, lengths: &[usize]) {
        let sources: [&[f64]; Batch::COUNT] = std::array::from_fn(|lane| {
            let model = lane.min(lengths.len() - 1);
            models.index_axis_move(ndarray::Axis(0), model).to_slice().expect("row-major")
        });
        self.weights.resize(models.ncols(), Batch::splat(0.0));
        interleave(sources, &mut self.weights);
        self.lengths = in_lanes(lengths);
    }

    /// Scores each model of the last call on the training rows from its length up to `ends[k]`.
    pub(crate) fn score_next(&mut self, ends: &[usize]) -> [Scores; Batch::COUNT] {
        self.scores(self.training, [self.lengths, in_lanes(ends)])
    }

    /// Scores the model that every algorithm starts from on the first `count` training rows.
    pub(crate) fn score_start(&mut self, count: usize) -> Scores {
        let start = |index| match self.model {
            AnyModel::Linear(model) => Batch::splat(model.initial_weight(index)),
            AnyModel::Factorization(model) => Batch::splat(model.initial_weight(index)),
        };
        self.weights = (0..self.model.dimension(self.training.features())).map(start).collect();
        self.lengths = Batch::splat(0.0);
        self.score_next(&[count])[0]
    }

    /// Each lane's scores on its range of the rows. The ranges rise from lane to lane.
    fn scores(&mut self, rows: RowsView, range: [Batch; 2]) -> [Scores; Batch::COUNT] {
        let (loss, [losses, mistakes, counts]) = match self.model {
            AnyModel::Linear(model) => (model.loss(), self.sums(model, rows, range)),
            AnyModel::Factorization(model) => (model.loss(), self.sums(model, rows, range)),
        };
        std::array::from_fn(|lane| {
            let mean = |sums: Batch| {
                (counts.lane(lane) > 0.0).then(|| sums.lane(lane) / counts.lane(lane))
            };
            let error = match loss {
                Loss::Logistic => mean(mistakes),
                Loss::Squared => mean(losses).map(|loss| (2.0 * loss).sqrt()),
            };
            Scores { loss: mean(losses), error, auc: None }
        })
    }

    /// The weighted sums of the losses, of the mistaken classes and of the rows.
    fn sums(&mut self, model: impl Model, rows: RowsView, [from, to]: [Batch; 2]) -> [Batch; 3] {
        let mut predictions = std::mem::take(&mut self.predictions);
        let (weights, lengths) = (&self.weights[..], self.lengths);
        let range = from.lane(0) as usize..to.last() as usize;
        let strangers = self.strangers(rows.slice(range.clone())).filter(|_| lengths.last() > 0.0);
        let strangers = strangers.map(|it| (it, it.guess(lengths)));
        predictions.clear();
        let sums = vectorized!(|| {
            let (zero, mut losses) = (Batch::splat(0.0), LossSum::after(range.start));
            let (mut mistakes, mut counts) = (zero, zero);
            for (index, row) in rows.walk(range).with_weights(weights) {
                let mut prediction = model.predict(row, weights);
                if let Some((strangers, guess)) = strangers {
                    let known_from = Batch::splat(strangers.known_from(row));
                    prediction = lengths.if_below(known_from, guess, prediction);
                }
                predictions.push(prediction);
                let place = Batch::splat(index as f64);
                let ends = place.if_below(from, zero, to);
                let loss = model.loss().expand(prediction, row.label()).within(index, ends);
                losses.add(loss.weighted(row.weight()));
                let count = place.if_below(ends, Batch::splat(row.weight()), zero);
                let positive = f64::from(row.label() > 0.0);
                let (if_yes, if_no) = (count * (1.0 - positive), count * positive);
                mistakes = mistakes + zero.if_below(prediction, if_yes, if_no);
                counts = counts + count;
            }
            [losses.total(), mistakes, counts]
        });
        self.predictions = predictions;
        sums
    }

    /// Adds the AUC of the test rows, which were scored last.
    fn rank(&self, scores: &mut [Scores]) {
        if !matches!(self.model, AnyModel::Linear(model) if model.loss == Loss::Logistic) {
            return;
        }
        let classes = self.lookups.classes.get_or_init(|| Classes::of(self.test));
        for (scores, auc) in scores.iter_mut().zip(classes.aucs(&self.predictions)) {
            scores.auc = auc;
        }
    }
}

/// Puts each list in a lane, in squares that take shuffles and no single loads.
fn interleave(lists: [&[f64]; Batch::COUNT], batches: &mut [Batch]) {
    let (squares, rest) = batches.as_chunks_mut::<{ Batch::COUNT }>();
    vectorized!(|| {
        let mut lines = [Batch::splat(0.0); Batch::COUNT];
        for (number, square) in squares.iter_mut().enumerate() {
            for lane in 0..Batch::COUNT {
                lines[lane] = Batch::read(&lists[lane][number * Batch::COUNT..]);
            }
            for (k, batch) in square.iter_mut().enumerate() {
                *batch = Batch::from_fn(|lane| lines[lane].0[k]);
            }
        }
    });
    for (batch, k) in rest.iter_mut().zip(squares.len() * Batch::COUNT..) {
        *batch = Batch::from_fn(|lane| lists[lane][k]);
    }
}

/// Spare lanes repeat the last number.
fn in_lanes(counts: &[usize]) -> Batch {
    Batch::from_fn(|lane| counts[lane.min(counts.len() - 1)] as f64)
}

/// The sum of the rows' weighted losses in each lane, on that lane's prefix. The last prefix is the
/// longest.
fn total_loss(model: Linear, rows: RowsView, lengths: Batch, weights: &[Batch]) -> Batch {
    vectorized!(|| {
        let mut losses = LossSum::new();
        for (index, row, prediction) in rows.walk(0..lengths.last() as usize).with_products(weights)
        {
            let loss = model.loss.expand(prediction, row.label());
            losses.add(loss.within(index, lengths).weighted(row.weight()));
        }
        losses.total()
    })
}
