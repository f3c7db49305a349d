//! A checked data set, ready to stream.

mod classes;
mod description;
mod in_memory;
mod prepare;
mod scale;
mod summary;
mod times;

use std::borrow::Cow;

pub use description::{ColumnSummary, Description, TableSummary};
pub use in_memory::Preparation;
pub(super) use prepare::Raw;
pub(super) use scale::NumericFeature;
pub use scale::Scale;
pub use summary::{Spread, Summary};
pub use times::{TickError, Ticks};

use super::Rows;
use crate::Objective;
use scale::Features;
use times::Times;

/// Rows with their labels mapped, their columns renumbered and any intercept appended.
///
/// It comes from [`load`](super::load), [`Dataset::from_rows`] or [`Dataset::from_dense`].
#[derive(Clone, Debug)]
pub struct Dataset {
    rows: Rows,
    pub(super) description: Description,
    objective: Objective,
    features: Features,
    times: Option<Times>,
    label_names: Vec<String>,
}

impl Dataset {
    /// The training file's rows, followed by those of a separate test file, if any.
    ///
    /// A table's missing numbers are still absent here: [`Dataset::scaled`] fills them in.
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// What the rows are, for titles and for `run.json`.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// What the labels were checked and mapped for.
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// Whether the last column is 1 in every row, and stands for no feature.
    pub fn has_intercept(&self) -> bool {
        self.features.intercept.is_some()
    }

    /// A table's text labels, in order. Unless they have become classes, a row's label is its
    /// place here.
    pub fn label_names(&self) -> &[String] {
        &self.label_names
    }

    /// [`Scale::Standard`] for a table of features, and otherwise [`Scale::None`].
    pub fn default_scale(&self) -> Scale {
        let is_table =
            self.description.table.is_some() && self.objective != Objective::Factorization;
        if is_table { Scale::Standard } else { Scale::None }
    }

    /// All the rows, scaled, and with each missing number replaced by its column's mean.
    ///
    /// Every statistic is weighted, and comes from the rows whose indices `fitted_on` lists, so
    /// no other row leaks into them. Ratings are never scaled.
    ///
    /// # Panics
    /// If [`Dataset::scaled_nonzeros`] do not fit in memory, or in [`Rows::MAX_NONZEROS`].
    pub fn scaled(&self, scale: Scale, fitted_on: &[usize]) -> Cow<'_, Rows> {
        if self.scaled_nonzeros(scale).is_none() {
            return Cow::Borrowed(&self.rows);
        }
        let centres_labels = scale == Scale::Standard && self.objective == Objective::Squared;
        Cow::Owned(scale::apply(&self.rows, &self.features, scale, centres_labels, fitted_on))
    }

    /// The most nonzeros in the copy that [`Dataset::scaled`] makes, if it makes one.
    pub fn scaled_nonzeros(&self, scale: Scale) -> Option<usize> {
        let copies = self.objective != Objective::Factorization
            && (scale != Scale::None || self.features.has_missing());
        copies.then(|| scale::most_nonzeros(&self.rows, &self.features, scale))
    }

    /// Each training row's time, in ascending order, if there is a time column. A date is in
    /// seconds since 1970.
    pub fn times(&self) -> Option<&[f64]> {
        self.times.as_ref().map(Times::values)
    }

    /// The first and the last time, in words: as dates, if they are known to be.
    pub fn time_span(&self) -> Option<String> {
        self.times.as_ref()?.span()
    }

    /// How many of the first `rows` training rows fall into each tick, up to the last such row's.
    pub fn tick_counts(&self, rows: usize, ticks: Ticks) -> Result<Vec<usize>, TickError> {
        self.times.as_ref().ok_or(TickError::NoTimes)?.counts(rows, ticks)
    }
}
