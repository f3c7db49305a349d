//! Joins a program's training and test matrices, as a reader joins files.

use super::{Matrix, Request, Source};
use crate::Objective;
use crate::data::dataset::Raw;
use crate::data::{DataError, DataFault, Label, TableFault};

/// The source's name and content, if it is a matrix.
pub(super) fn of(source: &Source) -> Option<(&str, &Matrix)> {
    let Source::Memory(given) = source else { return None };
    Some((given.name(), given.as_matrix()?))
}

/// The rows of `training`, and then those of the request's test matrix.
pub(super) fn read(name: &str, training: &Matrix, request: &Request) -> Result<Raw, DataError> {
    let refuse = |fault: DataFault| fault.in_file(name);
    let form = |matrix: &Matrix| (matrix.columns, matrix.label_names.is_empty());
    let test = request.test.as_ref().map(|test| of(test).filter(|it| form(it.1) == form(training)));
    let test = test.map(|it| it.ok_or_else(|| refuse(DataFault::NotLikeMatrix))).transpose()?;
    if let Some(column) = request.columns.mentioned().next() {
        return Err(refuse(TableFault::NoColumns(column.clone()).into()));
    } else if request.objective == Objective::Factorization {
        return Err(refuse(DataFault::HoldsNoRatings));
    } else if request.objective == Objective::Squared && !training.label_names.is_empty() {
        return Err(refuse(DataFault::TextTargets));
    }

    let test_names = test.iter().flat_map(|(_, test)| &test.label_names);
    let mut label_names = Vec::from_iter(training.label_names.iter().chain(test_names).cloned());
    let order = |one: &String, other: &String| Label::Text(one).order(&Label::Text(other));
    label_names.sort_by(order);
    label_names.dedup();
    let relabel = |matrix: &Matrix, label: f64| {
        let name = matrix.label_names.get(label as usize);
        let place = name.and_then(|name| label_names.binary_search_by(|it| order(it, name)).ok());
        place.map_or(label, |place| place as f64)
    };
    let mut rows = training.rows.clone();
    rows.map_labels(|label| relabel(training, label));
    if let Some((name, test)) = test {
        for (index, row) in test.rows.view().iter().enumerate() {
            let entries = row.entries().map(|(column, value)| (column as u32, value));
            rows.try_push(relabel(test, row.label()), row.weight(), entries)
                .map_err(|cause| DataFault::Row { index, cause }.in_file(name))?;
        }
    }
    rows.widen(training.columns);
    let names = [name, test.map_or("", |(name, _)| name)];
    let raw = Raw::in_memory(rows, training.rows.view().len(), training.dense, names)?;
    Ok(Raw { label_names, ..raw })
}
