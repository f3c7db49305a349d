//! Risk, and scores on rows that a model has not seen, for eight models in one pass.

use ndarray::ArrayView2;

use super::kernel::{Batch, Lanes, inner, vectorized};
use super::loss::{Expansion, LossSum};
use super::strangers::Strangers;
use super::{AnyModel, Factorization, Loss, Model, UsualRank, auc};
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

/// Measures models on prefixes of one stream.
pub struct Evaluator<'a> {
    model: AnyModel,
    training: RowsView<'a>,
    test: RowsView<'a>,
    /// Found when ratings are first scored, which most pilots never do.
    strangers: Option<Strangers>,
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
        Self { model, training, test, strangers: None, weights, lengths, predictions }
    }

    /// Measures the model in row k of `models` on the first `lengths[k]` training rows.
    /// There are 1 to [`Evaluator::BATCH`] lengths, positive and in rising order.
    pub fn measure(&mut self, models: ArrayView2<f64>, lengths: &[usize]) -> Vec<Measurement> {
        self.load(models, lengths);
        let risks = match self.model {
            AnyModel::Linear(model) => risk(model, self.training, self.lengths, &self.weights),
            AnyModel::Factorization(model) => {
                factorization_risk(model, self.training, self.lengths, &self.weights)
            }
        };
        let mut tests = self.scores(self.test, [Batch::splat(0.0), Batch::splat(f64::INFINITY)]);
        self.rank(&mut tests[..lengths.len()]);
        (0..lengths.len()).map(|k| Measurement { risk: risks.lane(k), test: tests[k] }).collect()
    }

    /// Takes the models as [`Self::measure`] does, and measures nothing.
    pub(crate) fn load(&mut self, models: ArrayView2<f64>, lengths: &[usize]) {
        let sources: [&[f64]; Batch::COUNT] = std::array::from_fn(|lane| {
            let model = lane.min(lengths.len() - 1);
            models.index_axis_move(ndarray::Axis(0), model).to_slice().expect("row-major")
        });
        self.weights.clear();
        self.weights.extend((0..models.ncols()).map(|k| Batch::from_fn(|lane| sources[lane][k])));
        self.lengths = in_lanes(lengths);
    }

    /// Scores each model of the last call on the training rows from its length up to `ends[k]`.
    pub(crate) fn score_next(&mut self, ends: &[usize]) -> [Scores; Batch::COUNT] {
        let (first, ends) = (self.lengths.lane(0), in_lanes(ends));
        let rows = self.training.slice(first as usize..ends.last() as usize);
        self.scores(rows, [self.lengths - first, ends - first])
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

    /// Each lane's scores on its range of the rows.
    fn scores(&mut self, rows: RowsView, range: [Batch; 2]) -> [Scores; Batch::COUNT] {
        let (loss, [losses, mistakes, counts]) = match self.model {
            AnyModel::Linear(model) => (model.loss(), self.sums(model, rows, range)),
            AnyModel::Factorization(model) => {
                if !rows.is_empty() {
                    self.strangers.get_or_insert_with(|| Strangers::new(self.training));
                }
                (model.loss(), self.sums(model, rows, range))
            }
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
        let (weights, lengths, predictions) =
            (&self.weights[..], self.lengths, &mut self.predictions);
        let strangers = self.strangers.as_ref().filter(|_| lengths.last() > 0.0);
        let strangers = strangers.map(|it| (it, it.guess(lengths)));
        predictions.clear();
        vectorized!(|| {
            let (zero, mut losses) = (Batch::splat(0.0), LossSum::new());
            let (mut mistakes, mut counts) = (zero, zero);
            for (index, row) in rows.visit(0..rows.len()).with_weights(weights) {
                let (mut prediction, _) = model.predict(row, weights);
                if let Some((strangers, guess)) = strangers {
                    let known_from = Batch::splat(strangers.known_from(row));
                    prediction = lengths.if_below(known_from, guess, prediction);
                }
                predictions.push(prediction);
                let place = Batch::splat(index as f64);
                let ends = place.if_below(from, zero, to);
                let loss = model.loss().expand(prediction, row.label()).within(index, ends);
                losses.add(weighted(loss, row.weight()));
                let count = place.if_below(ends, Batch::splat(row.weight()), zero);
                let positive = f64::from(row.label() > 0.0);
                let (if_yes, if_no) = (count * (1.0 - positive), count * positive);
                mistakes = mistakes + zero.if_below(prediction, if_yes, if_no);
                counts = counts + count;
            }
            [losses.total(), mistakes, counts]
        })
    }

    /// Adds the AUC of the test rows, which were scored last.
    fn rank(&self, scores: &mut [Scores]) {
        if !matches!(self.model, AnyModel::Linear(model) if model.loss == Loss::Logistic) {
            return;
        }
        let places = [true, false].map(|positive| {
            let rows = self.test.iter().zip(&self.predictions);
            let class = rows.filter(|(row, _)| (row.label() > 0.0) == positive);
            class.map(|(row, predictions)| (predictions, row.weight())).collect::<Vec<_>>()
        });
        let mut classes = [Vec::new(), Vec::new()];
        for (lane, scores) in scores.iter_mut().enumerate() {
            for (class, places) in classes.iter_mut().zip(&places) {
                class.clear();
                class.extend(places.iter().map(|(all, weight)| (all.lane(lane), *weight)));
            }
            scores.auc = auc(&classes[0], &classes[1]);
        }
    }
}

/// Spare lanes repeat the last number.
fn in_lanes(counts: &[usize]) -> Batch {
    Batch::from_fn(|lane| counts[lane.min(counts.len() - 1)] as f64)
}

/// The objective in each lane, on that lane's prefix. The last prefix is the longest.
pub(super) fn risk<V: Lanes>(model: impl Model, rows: RowsView, lengths: V, weights: &[V]) -> V {
    let counts = lengths.map(|length| rows.slice(0..length as usize).total_weight());
    vectorized!(|| {
        let mut losses = LossSum::new();
        for (index, row) in rows.visit(0..lengths.last() as usize).with_weights(weights) {
            let (prediction, penalty) = model.predict(row, weights);
            let mut loss = model.loss().expand(prediction, row.label());
            loss.summand = loss.summand + penalty;
            losses.add(weighted(loss.within(index, lengths), row.weight()));
        }
        losses.total() / counts + inner(weights, weights) * (model.weight_decay() / 2.0)
    })
}

pub(super) fn factorization_risk(
    model: Factorization,
    rows: RowsView,
    lengths: Batch,
    weights: &[Batch],
) -> Batch {
    match UsualRank::of(model) {
        Some(model) => risk(model, rows, lengths, weights),
        None => risk(model, rows, lengths, weights),
    }
}

#[inline(always)]
fn weighted<V: Lanes>(loss: Expansion<V>, weight: f64) -> Expansion<V> {
    if weight == 1.0 {
        return loss;
    }
    let summand = (loss.summand + super::loss::logarithm(loss.factor)) * weight;
    Expansion { summand, factor: V::splat(1.0), slope: loss.slope * weight }
}
