//! A row as River gives it: a dict.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyString};
use strsaga::data::Field;

use crate::error::invalid;

/// Calls `then` with the row's fields. A key that is not text goes by its `str`.
#[inline]
pub fn with_fields<T>(
    row: &Bound<PyDict>,
    then: impl FnOnce(&[(&str, Field)]) -> PyResult<T>,
) -> PyResult<T> {
    let mut items = Vec::with_capacity(row.len());
    for (key, value) in row {
        // The exact test takes no call.
        let is_text = key.is_exact_instance_of::<PyString>() || key.is_instance_of::<PyString>();
        items.push((if is_text { key } else { key.str()?.into_any() }, value));
    }
    let mut fields = vec![("", Field::Missing); items.len()];
    for ((name, field), (key, value)) in fields.iter_mut().zip(&items) {
        *name = key.cast_exact::<PyString>().or_else(|_| key.cast())?.to_str()?;
        match value.cast_exact::<PyFloat>() {
            Ok(number) => *field = Field::Number(number.value()),
            Err(_) => *field = other_field(name, value)?,
        }
    }
    then(&fields)
}

/// A value that is no plain float.
fn other_field<'a>(name: &str, value: &'a Bound<PyAny>) -> PyResult<Field<'a>> {
    if let Some(whole) = value.cast_exact::<PyInt>().ok().and_then(|it| it.extract::<i64>().ok()) {
        // Python would make a float of it first.
        Ok(Field::Number(whole as f64))
    } else if let Ok(text) = value.cast::<PyString>() {
        text.to_str().map(Field::Text)
    } else if let Ok(number) = value.extract() {
        Ok(Field::Number(number))
    } else if value.is_none() || value.get_type().name()? == "NAType" {
        Ok(Field::Missing)
    } else {
        Err(PyTypeError::new_err(format!(
            "the feature {name} is of type {}; give a number, text or None",
            value.get_type().name()?
        )))
    }
}

/// The pairs (id, value) of a row whose keys are columns, counted from 0.
pub fn entries(row: &Bound<PyDict>, first_id: u64) -> PyResult<Vec<(u64, f64)>> {
    let entry = |(key, value): (Bound<PyAny>, Bound<PyAny>)| {
        let id = key.extract().ok().and_then(|column: u64| column.checked_add(first_id));
        let value = value.extract().ok().filter(|value: &f64| value.is_finite());
        id.zip(value).ok_or_else(|| {
            invalid(format!(
                "this model knows its features by their columns, so each key must be a whole \
                 number from 0 and each value a finite number; that is not so for {key:?}"
            ))
        })
    };
    let mut entries = Vec::with_capacity(row.len());
    for item in row {
        entries.push(entry(item)?);
    }
    Ok(entries)
}
