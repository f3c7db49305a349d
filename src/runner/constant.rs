//! What a model must beat to have learnt anything: predicting the mean label.

use super::Stream;
use crate::data::RowsView;
use crate::model::{AnyModel, Loss, Model, Scores};
use crate::results::CurveRow;

/// The constant predictor's rows of one repeat. It has its test scores at the last tick only.
pub(super) fn constant_curve(stream: &Stream) -> Vec<CurveRow> {
    let loss = match stream.model {
        AnyModel::Linear(model) => model.loss(),
        AnyModel::Factorization(model) => model.loss(),
    };
    let (mut sum, mut total) = (0.0, 0.0);
    let prediction = |sum: f64, total: f64| match loss {
        // Half a row of each class keeps the first guesses finite.
        Loss::Logistic => ((total + sum + 1.0) / (total - sum + 1.0)).ln(),
        Loss::Squared if total > 0.0 => sum / total,
        Loss::Squared => 0.0,
    };
    let mut curve = Vec::new();
    for (tick, &arrived) in stream.arrived.iter().enumerate() {
        let rows = stream.brought(tick);
        let (next, next_weight) = (scores(loss, prediction(sum, total), rows), rows.total_weight());
        sum += rows.iter().map(|row| row.weight() * row.label()).sum::<f64>();
        total += next_weight;
        curve.push(CurveRow { time: tick + 1, arrived, next, next_weight, ..CurveRow::default() });
    }
    if let Some(last) = curve.last_mut().filter(|last| last.arrived > 0) {
        last.test = scores(loss, prediction(sum, total), stream.test());
    }
    curve
}

fn scores(loss: Loss, prediction: f64, rows: RowsView) -> Scores {
    let total = rows.total_weight();
    let mean = |of: &dyn Fn(f64) -> f64| {
        (total > 0.0)
            .then(|| rows.iter().map(|row| row.weight() * of(row.label())).sum::<f64>() / total)
    };
    match loss {
        Loss::Logistic => {
            let [negative, positive] = [-1.0, 1.0].map(|label| loss.value(prediction, label));
            let share = mean(&|label| f64::from(label > 0.0));
            Scores {
                loss: share.map(|share| share * positive + (1.0 - share) * negative),
                error: share.map(|share| if prediction > 0.0 { 1.0 - share } else { share }),
                auc: share.filter(|share| 0.0 < *share && *share < 1.0).map(|_| 0.5),
            }
        }
        Loss::Squared => {
            let mean = mean(&|label| loss.value(prediction, label));
            Scores { loss: mean, error: mean.map(|mean| (2.0 * mean).sqrt()), auc: None }
        }
    }
}
