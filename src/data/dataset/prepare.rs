//! Makes a data set of rows, wherever they came from.

use xxhash_rust::xxh3::Xxh3;

use super::classes::Classes;
use super::scale::{Features, NumericFeature};
use super::times::Times;
use super::{Dataset, Description};
use crate::Objective;
use crate::data::room::Room;
use crate::data::{DataError, DataFault, Label, Rows};

/// Rows as they were read.
#[derive(Default)]
pub struct Raw {
    pub rows: Rows,
    /// Its name, its counts of rows, and what only the reader knows.
    pub description: Description,
    /// What errors call the training and the test rows.
    pub files: [String; 2],
    pub numeric: Option<Vec<NumericFeature>>,
    pub label_names: Vec<String>,
    /// The first rows' times, if they have any, and whether those were dates.
    pub times: Vec<f64>,
    pub dated: bool,
}

impl Raw {
    /// Sorts the rows by time, describes them, maps their labels and appends any intercept.
    /// Only the logistic loss maps labels, and so has a use for `positive`.
    pub fn prepare(
        mut self,
        objective: Objective,
        positive: Option<&[Label]>,
        intercept: bool,
    ) -> Result<Dataset, DataError> {
        let [training_file, test_file] = std::mem::take(&mut self.files);
        let in_training = |fault: DataFault| fault.in_file(&training_file);
        let times = self.sort_by_time().map_err(in_training)?;
        let hash = self.hash(times.as_ref(), objective);
        let Self { mut rows, description, numeric, label_names, .. } = self;

        let all = rows.view();
        let (training, test) =
            (all.slice(0..description.rows), all.slice(description.rows..all.len()));
        let mut description = Description {
            hash,
            test_rows: test.len(),
            features: all.features(),
            nonzeros: training.nonzeros(),
            weighted: all.is_weighted(),
            in_time_order: description.in_time_order || times.is_some(),
            ..description
        };
        if objective == Objective::Factorization {
            let users = all.iter().map(|row| row.columns()[0] as usize + 1).max().unwrap_or(0);
            (description.users, description.items) = (Some(users), Some(all.features() - users));
        }
        if objective == Objective::Logistic {
            let classes = Classes::new(training, &label_names, positive).map_err(in_training)?;
            classes.check_test(test).map_err(|fault| fault.in_file(&test_file))?;
            description.label_mapping = classes.mapping();
            rows.map_labels(|label| classes.class_of(label));
        }
        let intercept = (intercept && objective != Objective::Factorization)
            .then(|| rows.try_append_intercept())
            .transpose()
            .map_err(in_training)?;
        let features = Features { numeric, intercept };
        Ok(Dataset { rows, description, objective, features, times, label_names })
    }

    /// Rows of one time keep their order, and test rows stay behind the training rows.
    fn sort_by_time(&mut self) -> Result<Option<Times>, DataFault> {
        let mut times = std::mem::take(&mut self.times);
        if times.is_empty() {
            return Ok(None);
        }
        times.truncate(self.description.rows);
        if !times.is_sorted() {
            let count = self.rows.view().len();
            Room::measure().check(count, self.rows.nonzeros(), 32 * count)?;
            let mut order: Vec<(f64, usize)> =
                times.iter().map(|time| time + 0.0).zip(0..).collect();
            order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let indices = order.iter().map(|&(_, index)| index).chain(times.len()..count);
            self.rows = self.rows.try_rebuild(indices, |_, _| {})?;
            times = order.into_iter().map(|(time, _)| time).collect();
        }
        Ok(Some(Times::new(times, self.dated)))
    }

    /// The rows' digest, with whatever else a result depends on.
    fn hash(&self, times: Option<&Times>, objective: Objective) -> String {
        let numeric = self.numeric.as_ref().filter(|_| objective != Objective::Factorization);
        let digest = self.rows.digest();
        if numeric.is_none() && times.is_none() {
            return format!("{digest:032x}");
        }
        let mut hasher = Xxh3::new();
        hasher.update(&digest.to_le_bytes());
        for feature in numeric.into_iter().flatten() {
            hasher.update(bytemuck::cast_slice(&[feature.column, feature.missing.unwrap_or(0)]));
        }
        hasher.update(format!("{:?}", self.label_names).as_bytes());
        hasher.update(bytemuck::cast_slice(times.map_or(&[][..], Times::values)));
        format!("{:032x}", hasher.digest128())
    }
}
