//! A trained model, without what training needs.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::numbering::Numbering;
use super::table::Table;
use super::{BadRow, LiveError, Prediction};
use crate::data::{Encoding, Field, IdMap, Label, LabelMap, MAX_MAGNITUDE};
use crate::model::Loss;
use crate::model::kernel::prefetch;

/// So many weights stay near the processor by themselves.
const CACHED_WEIGHTS: usize = 1 << 14;

/// The weights of a [`Learner`](super::Learner) at one moment.
#[derive(Clone, Debug)]
pub struct Predictor {
    pub(super) labels: LabelMap,
    /// In the order of their ids.
    pub(super) weights: Vec<(u64, f64)>,
    pub(super) intercept: Option<f64>,
    pub(super) numbering: Numbering,
    pub(super) table: Option<Table>,
    /// Each id's place in `weights`, from 1. A predictor that is only saved never needs it.
    index: OnceLock<IdMap>,
}

impl Predictor {
    pub(super) fn new(
        labels: LabelMap,
        weights: Vec<(u64, f64)>,
        intercept: Option<f64>,
        numbering: Numbering,
        table: Option<Table>,
    ) -> Self {
        Self { labels, weights, intercept, numbering, table, index: OnceLock::new() }
    }

    /// Predicts a row of (id, value) pairs. Unknown ids count for nothing.
    pub fn predict(&self, entries: &[(u64, f64)]) -> Prediction {
        self.labels.prediction(self.score(entries))
    }

    /// Predicts a row as [`Learner::learn_named`](super::Learner::learn_named) takes it.
    pub fn predict_named(&self, fields: &[(&str, Field)]) -> Result<Prediction, LiveError> {
        Ok(self.predict(&self.table.as_ref().ok_or(LiveError::NoNames)?.entries(fields)?))
    }

    /// The scores of a table's `rows`, which are given as columns: a name and a field for each row.
    ///
    /// They are those of [`Predictor::predict_named`] but for rounding, and come much faster.
    pub fn score_columns<'a, Fields: Iterator<Item = Field<'a>>>(
        &self,
        rows: usize,
        columns: Vec<(&str, Fields)>,
    ) -> Result<Vec<f64>, LiveError> {
        let table = self.table.as_ref().ok_or(LiveError::NoNames)?;
        let places = table.locate(columns.iter().map(|&(name, _)| name))?;
        let mut columns = Vec::from_iter(places.into_iter().zip(columns));
        columns.sort_by_key(|&(place, _)| place);
        let mut scores = vec![0.0; rows];
        for (place, (name, fields)) in columns {
            let id = place.map(|place| place as u64 + 1);
            let numeric = id.filter(|&id| table.encoding().name_of(id).is_some());
            let weight = numeric.map(|id| self.weight(id));
            for (row, (score, field)) in scores.iter_mut().zip(fields).enumerate() {
                match (weight, field) {
                    (Some(weight), Field::Number(value)) if value.abs() <= MAX_MAGNITUDE => {
                        *score += weight * value;
                    }
                    _ => (self.add_terms(table, place, (name, field), score))
                        .map_err(|problem| LiveError::InBatch { row, problem })?,
                }
            }
        }
        scores.iter_mut().for_each(|score| *score += self.intercept.unwrap_or(0.0));
        Ok(scores)
    }

    /// Out of line, so that the loop over plain numbers stays short.
    #[inline(never)]
    fn add_terms(
        &self,
        table: &Table,
        place: Option<usize>,
        field: (&str, Field),
        score: &mut f64,
    ) -> Result<(), BadRow> {
        table.check(place, field)?;
        if let Some(place) = place {
            let add = |id, value: f64| *score += self.weight(id) * value;
            table.encoding().encode_field(place, field.1, add, |_, _| ());
        }
        Ok(())
    }

    /// An id's weight, which is 0 if it is unknown.
    pub fn weight(&self, id: u64) -> f64 {
        self.index().find(id).map_or(0.0, |key| self.weights[key as usize - 1].1)
    }

    fn score(&self, entries: &[(u64, f64)]) -> f64 {
        let index = self.index();
        self.sum(entries, entries.iter().map(|&(id, _)| index.find(id)))
    }

    /// The score of each row. A large model is faster on some thousand entries at a time than on
    /// single rows, since its waits for memory then overlap.
    pub fn score_rows<'a>(&self, rows: impl Iterator<Item = &'a [(u64, f64)]> + Clone) -> Vec<f64> {
        let (index, mut keys) = (self.index(), Vec::new());
        if index.len() <= CACHED_WEIGHTS {
            return rows.map(|row| self.score(row)).collect();
        }
        rows.clone().for_each(|row| keys.extend(row.iter().map(|&(id, _)| index.find(id))));
        keys.iter().flatten().for_each(|&key| prefetch(&self.weights, key as usize - 1));
        let mut keys = keys.into_iter();
        rows.map(|row| self.sum(row, keys.by_ref())).collect()
    }

    /// Sums in liblinear's order, so that an exported model agrees even on the closest calls.
    #[inline(always)]
    fn sum(&self, entries: &[(u64, f64)], keys: impl Iterator<Item = Option<u32>>) -> f64 {
        let term = |(&(_, value), key): (&(u64, f64), Option<u32>)| {
            Some(self.weights[key? as usize - 1].1 * value)
        };
        let terms = entries.iter().zip(keys).filter_map(term);
        terms.chain(self.intercept).fold(0.0, |sum, term| sum + term)
    }

    fn index(&self) -> &IdMap {
        self.index.get_or_init(|| {
            let ids = self.weights.iter().map(|&(id, _)| id).collect();
            IdMap::from_parts(ids, Vec::new()).expect("the ids fit in memory")
        })
    }

    /// The pairs (id, weight), in the order of their ids.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = (u64, f64)> {
        self.weights.iter().copied()
    }

    /// What an id is called: its number, or for a table something like `age` or `city=Oslo`.
    pub fn name_of(&self, id: u64) -> Cow<'_, str> {
        let name = self.table.as_ref().and_then(|table| table.name_of(id));
        name.map_or_else(|| id.to_string().into(), Cow::from)
    }

    /// How the columns of its table become ids, if it was trained on one.
    pub fn encoding(&self) -> Option<&Encoding> {
        self.table.as_ref().map(Table::encoding)
    }

    /// The weight of the constant feature, if there is one.
    pub fn intercept(&self) -> Option<f64> {
        self.intercept
    }

    /// The loss that it was trained with.
    pub fn loss(&self) -> Loss {
        self.labels.loss()
    }

    /// A classifier's positive and negative label, which are the same until it has seen two.
    pub fn classes(&self) -> Option<[Label<&str>; 2]> {
        self.labels.classes()
    }

    /// The one label that a classifier can give, until it has seen a second.
    pub fn only_label(&self) -> Option<Label<&str>> {
        self.classes().and_then(|[one, other]| (one == other).then_some(one))
    }
}

/// Predictors are equal if their labels and weights are.
impl PartialEq for Predictor {
    fn eq(&self, other: &Self) -> bool {
        (self.classes(), &self.weights, self.intercept)
            == (other.classes(), &other.weights, other.intercept)
    }
}
