//! Data sets from a program's own rows and arrays.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

use super::prepare::Raw;
use super::scale::NumericFeature;
use super::{Dataset, Description};
use crate::Objective;
use crate::data::{DataError, DataFault, InvalidRow, Label, Row, Rows, RowsView};

/// How rows in memory become a [`Dataset`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preparation {
    /// What titles and errors call the data.
    pub name: String,
    /// Says what the labels are: classes, values to predict, or ratings.
    pub objective: Objective,
    /// The labels that become +1. Without it there must be two, and the larger does.
    pub positive: Option<Vec<Label>>,
    /// Appends a last column that is 1 in every row. Ratings never get one.
    pub intercept: bool,
    /// So many of the last rows are separate test rows.
    pub test_rows: usize,
}

impl Preparation {
    /// The rows as they are, with no test rows and no intercept.
    pub fn new(objective: Objective) -> Self {
        Self {
            name: "rows in memory".into(),
            objective,
            positive: None,
            intercept: false,
            test_rows: 0,
        }
    }

    fn apply(&self, rows: Rows, dense: bool) -> Result<Dataset, DataError> {
        let training_rows = rows.view().len().saturating_sub(self.test_rows);
        let raw = Raw::in_memory(rows, training_rows, dense, [&self.name; 2])?;
        if self.objective == Objective::Factorization {
            check_ratings(raw.rows.view()).map_err(|fault| fault.in_file(&self.name))?;
        }
        raw.prepare(self.objective, self.positive.as_deref(), self.intercept)
    }
}

impl Dataset {
    /// Checks the rows, and maps their labels as [`load`](crate::data::load) does.
    ///
    /// A rating has two entries of 1: its user's, and its item's, which comes after every user's.
    pub fn from_rows(rows: Rows, preparation: &Preparation) -> Result<Self, DataError> {
        preparation.apply(rows, false)
    }

    /// [`Dataset::from_rows`] for a matrix with one row for each label, and optionally a weight
    /// for each. Every column counts as numeric, and a row of weight 0 is left out.
    ///
    /// ```
    /// # use ndarray::array;
    /// # use strsaga::Objective;
    /// # use strsaga::data::{Dataset, Preparation};
    /// let (x, y) = (array![[0.5, 0.0], [1.0, 2.0]], array![0.0, 1.0]);
    /// let data = Dataset::from_dense(x.view(), y.view(), None, &Preparation::new(Objective::Logistic))?;
    /// assert_eq!(data.rows().view().to_dense(), (x, array![-1.0, 1.0]));
    /// # Ok::<(), strsaga::data::DataError>(())
    /// ```
    pub fn from_dense(
        x: ArrayView2<f64>,
        y: ArrayView1<f64>,
        weights: Option<ArrayView1<f64>>,
        preparation: &Preparation,
    ) -> Result<Self, DataError> {
        let refuse = |fault: DataFault| fault.in_file(&preparation.name);
        if let Some(other) = [y].iter().chain(&weights).find(|it| it.len() != x.nrows()) {
            return Err(refuse(DataFault::Lengths { rows: x.nrows(), other: other.len() }));
        }
        let invalid = |index, cause| refuse(DataFault::Row { index, cause });
        u32::try_from(x.ncols()).map_err(|_| invalid(0, InvalidRow::Column))?;
        let (mut rows, mut preparation) = (Rows::default(), preparation.clone());
        let first_test = x.nrows().saturating_sub(preparation.test_rows);
        for (index, (values, &label)) in x.rows().into_iter().zip(y).enumerate() {
            let entries = (0..).zip(values.iter().copied()).filter(|&(_, value)| value != 0.0);
            match weights.map_or(1.0, |weights| weights[index]) {
                0.0 => preparation.test_rows -= usize::from(index >= first_test),
                weight => rows.try_push(label, weight, entries).map_err(|it| invalid(index, it))?,
            }
        }
        rows.widen(x.ncols());
        preparation.apply(rows, true)
    }
}

impl Raw {
    /// Rows that no reader has seen. `names` are those of the training rows, which come first, and
    /// of the test rows. If they are `dense`, every column counts as numeric.
    pub fn in_memory(
        mut rows: Rows,
        training_rows: usize,
        dense: bool,
        names: [&str; 2],
    ) -> Result<Self, DataError> {
        if training_rows == 0 {
            return Err(DataFault::Empty.in_file(names[0]));
        }
        // Adding zero makes −0 and 0 the same label.
        rows.map_labels(|label| label + 0.0);
        let columns = 0..rows.view().features() as u32;
        let numeric = columns.map(|column| NumericFeature { column, missing: None });
        Ok(Self {
            rows,
            description: Description {
                name: names[0].into(),
                rows: training_rows,
                ..Description::default()
            },
            files: names.map(Into::into),
            numeric: dense.then(|| numeric.collect()),
            ..Self::default()
        })
    }
}

fn check_ratings(rows: RowsView) -> Result<(), DataFault> {
    let last_user = rows.iter().filter_map(|row| row.columns().first()).max();
    let is_rating = |row: Row| row.values() == [1.0, 1.0] && row.columns().get(1) > last_user;
    rows.iter().position(|row| !is_rating(row)).map_or(Ok(()), |it| Err(DataFault::NotARating(it)))
}

impl RowsView<'_> {
    /// The rows as a dense matrix, and their labels.
    pub fn to_dense(self) -> (Array2<f64>, Array1<f64>) {
        let mut x = Array2::zeros((self.len(), self.features()));
        for (index, row) in self.iter().enumerate() {
            row.entries().for_each(|(column, value)| x[[index, column]] = value);
        }
        (x, self.iter().map(Row::label).collect())
    }
}
