//! A classifier's labels, as the objects that the user gave.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use strsaga::data::Label;

/// The label that an object stands for.
#[inline]
pub fn label_of<'a>(object: &'a Bound<PyAny>) -> PyResult<Label<&'a str>> {
    if let Ok(text) = object.cast::<PyString>() {
        return text.to_str().map(Label::Text);
    }
    // Adding zero makes −0 and 0 the same label.
    let number = object.extract().map(|number: f64| Label::Number(number + 0.0));
    number.map_err(|_| PyTypeError::new_err(format!("the label {object} is no number or text")))
}

/// A model file has only numbers and text, but `True` should come back as `True`.
#[derive(Default)]
pub struct Originals(Vec<(Label, Py<PyAny>)>);

impl Originals {
    /// Keeps the first two different labels.
    #[inline]
    pub fn remember(&mut self, label: Label<&str>, object: &Bound<PyAny>) {
        if self.0.len() < 2 && self.0.iter().all(|(known, _)| known.borrowed() != label) {
            self.0.push((label.owned(), object.clone().unbind()));
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Py<PyAny>> {
        self.0.iter().map(|(_, object)| object)
    }

    #[inline]
    pub fn object(&self, py: Python, label: Label<&str>) -> PyResult<Py<PyAny>> {
        match (self.0.iter().find(|(known, _)| known.borrowed() == label), label) {
            (Some((_, object)), _) => Ok(object.clone_ref(py)),
            (None, Label::Text(text)) => text.into_py_any(py),
            (None, Label::Number(it)) if it as i64 as f64 == it => (it as i64).into_py_any(py),
            (None, Label::Number(number)) => number.into_py_any(py),
        }
    }
}
