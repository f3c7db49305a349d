//! Risk and test scores, for eight models in one pass over the rows.

use ndarray::ArrayView2;

use super::kernel::{Batch, Lanes, inner, vectorized};
use super::loss::LossSum;
use super::{AnyModel, Loss, Model};
use crate::data::RowsView;

/// How good one model is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurement {
    /// The objective on the model's prefix of the training rows.
    pub risk: f64,
    /// Mean loss on the test rows, without any penalty.
    pub test_loss: Option<f64>,
    /// The share misclassified for the logistic loss, and otherwise the root mean squared error.
    pub test_error: Option<f64>,
}

/// Measures models on prefixes of one stream.
pub struct Evaluator<'a> {
    model: AnyModel,
    training: RowsView<'a>,
    test: RowsView<'a>,
    strangers: Option<Strangers>,
    /// The models' weights, interleaved, so that each nonzero is one vector operation.
    weights: Vec<Batch>,
}

impl<'a> Evaluator<'a> {
    /// The most models that one call measures.
    pub const BATCH: usize = Batch::COUNT;

    /// `test` may be empty.
    pub fn new(model: AnyModel, training: RowsView<'a>, test: RowsView<'a>) -> Self {
        let factorizes = matches!(model, AnyModel::Factorization(_));
        let strangers = (factorizes && !test.is_empty()).then(|| Strangers::new(training, test));
        Self { model, training, test, strangers, weights: Vec::new() }
    }

    /// Measures the model in row k of `models` on the first `lengths[k]` training rows.
    /// There are 1 to [`Evaluator::BATCH`] lengths, positive and in rising order.
    pub fn measure(&mut self, models: ArrayView2<f64>, lengths: &[usize]) -> Vec<Measurement> {
        let model_in = |lane: usize| lane.min(lengths.len() - 1);
        let sources: [&[f64]; Batch::COUNT] = std::array::from_fn(|lane| {
            models.index_axis_move(ndarray::Axis(0), model_in(lane)).to_slice().expect("row-major")
        });
        self.weights.clear();
        self.weights.extend((0..models.ncols()).map(|k| Batch::from_fn(|lane| sources[lane][k])));
        let prefixes = Batch::from_fn(|lane| lengths[model_in(lane)] as f64);
        let [risk, loss, error] = match self.model {
            AnyModel::Linear(model) => self.measure_lanes(model, prefixes),
            AnyModel::Factorization(model) => self.measure_lanes(model, prefixes),
        };
        let tested = !self.test.is_empty();
        let measurement = |lane| Measurement {
            risk: risk.lane(lane),
            test_loss: tested.then(|| loss.lane(lane)),
            test_error: tested.then(|| error.lane(lane)),
        };
        (0..lengths.len()).map(measurement).collect()
    }

    fn measure_lanes(&self, model: impl Model, lengths: Batch) -> [Batch; 3] {
        let (loss, mistakes) = self.test_means(model, lengths);
        let error = match model.loss() {
            Loss::Logistic => mistakes,
            Loss::Squared => (loss * 2.0).map(f64::sqrt),
        };
        [risk(model, self.training, lengths, &self.weights), loss, error]
    }

    /// The mean loss, and the share of rows whose class is mistaken.
    fn test_means(&self, model: impl Model, lengths: Batch) -> (Batch, Batch) {
        let (test, weights) = (self.test, &self.weights[..]);
        let strangers = self.strangers.as_ref().map(|it| (&it.known_from, it.guess(lengths)));
        vectorized(
            #[inline(always)]
            || {
                let (zero, mut losses) = (Batch::splat(0.0), LossSum::new());
                let mut mistakes = zero;
                for (index, row) in test.visit(0..test.len()).with_weights(weights) {
                    let (mut prediction, _) = model.predict(row, weights);
                    if let Some((known_from, guess)) = strangers {
                        let known_from = Batch::splat(known_from[index]);
                        prediction = lengths.if_below(known_from, guess, prediction);
                    }
                    losses.add(model.loss().expand(prediction, row.label()));
                    let positive = f64::from(row.label() > 0.0);
                    let (if_yes, if_no) = (Batch::splat(1.0 - positive), Batch::splat(positive));
                    mistakes = mistakes + zero.if_below(prediction, if_yes, if_no);
                }
                (losses.total() / test.len() as f64, mistakes / test.len() as f64)
            },
        )
    }
}

/// The objective in each lane, on that lane's prefix. The last prefix is the longest.
pub(super) fn risk<V: Lanes>(model: impl Model, rows: RowsView, lengths: V, weights: &[V]) -> V {
    vectorized(
        #[inline(always)]
        || {
            let mut losses = LossSum::new();
            for (index, row) in rows.visit(0..lengths.last() as usize).with_weights(weights) {
                let (prediction, penalty) = model.predict(row, weights);
                let mut loss = model.loss().expand(prediction, row.label());
                loss.summand = loss.summand + penalty;
                losses.add(loss.within(index, lengths));
            }
            losses.total() / lengths + inner(weights, weights) * (model.weight_decay() / 2.0)
        },
    )
}

/// Test ratings whose user or item has not arrived. Their factors are still the random start,
/// so they are predicted by the mean of the ratings that have arrived.
struct Strangers {
    /// For each test row, the shortest prefix that holds both its user and its item.
    known_from: Vec<f64>,
    /// The sum of the ratings in each prefix.
    rating_sums: Vec<f64>,
}

impl Strangers {
    fn new(training: RowsView, test: RowsView) -> Self {
        let mut first_prefix = vec![f64::INFINITY; training.features()];
        let mut rating_sums = vec![0.0];
        for (index, row) in training.visit(0..training.len()) {
            for (column, _) in row.entries() {
                first_prefix[column] = first_prefix[column].min(index as f64 + 1.0);
            }
            rating_sums.push(rating_sums[index] + row.label());
        }
        let known_from = test
            .iter()
            .map(|row| row.entries().map(|(column, _)| first_prefix[column]).fold(0.0, f64::max));
        Self { known_from: known_from.collect(), rating_sums }
    }

    fn guess(&self, lengths: Batch) -> Batch {
        lengths.map(|length| self.rating_sums[length as usize] / length)
    }
}
