//! liblinear's text format for models.

use std::fmt;

use crate::data::Label;
use crate::live::{LiveError, Predictor};

/// liblinear counts features in an `int`, and puts the bias after the last.
const MAX_FEATURES: u64 = i32::MAX as u64 - 1;

/// A model that liblinear can hold. It displays as liblinear's model file.
#[derive(Clone, Copy, Debug)]
pub struct Liblinear<'a> {
    model: &'a Predictor,
    shift: u64,
    features: u64,
}

impl Predictor {
    /// The model in liblinear's format. With `shift_ids`, id k becomes feature k + 1.
    pub fn liblinear(&self, shift_ids: bool) -> Result<Liblinear<'_>, LiveError> {
        if self.only_label().is_some() {
            return Err(LiveError::OneClass);
        }
        if self.table.as_ref().is_some_and(|table| table.names.len() > 0) {
            return Err(LiveError::NamedIds);
        }
        let mut classes = self.classes().into_iter().flatten();
        if let Some(label) = classes.find(|&label| integer(label).is_none()) {
            return Err(LiveError::UnfitLabel(label.owned()));
        }
        let shift = u64::from(shift_ids);
        let features = match self.weights.last() {
            Some(&(id, _)) if id > MAX_FEATURES - shift => return Err(LiveError::LargeId(id)),
            last => last.map_or(0, |(id, _)| id + shift),
        };
        if !shift_ids && self.weights.first().is_some_and(|&(id, _)| id == 0) {
            return Err(LiveError::ZeroId);
        }
        Ok(Liblinear { model: self, shift, features })
    }
}

fn integer(label: Label<&str>) -> Option<i32> {
    label.number().filter(|&number| f64::from(number as i32) == number).map(|it| it as i32)
}

impl Liblinear<'_> {
    /// The lines of zeros in the file, one for each id up to the largest that the model lacks.
    /// Each takes two bytes there, and eight in liblinear's memory.
    pub fn padding(&self) -> u64 {
        self.features - self.model.weights.len() as u64
    }
}

impl fmt::Display for Liblinear<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.model.classes().map(|classes| classes.map(|it| integer(it).unwrap_or(0))) {
            Some([positive, negative]) => {
                writeln!(out, "solver_type L2R_LR\nnr_class 2\nlabel {positive} {negative}")?;
            }
            None => writeln!(out, "solver_type L2R_L2LOSS_SVR\nnr_class 2")?,
        }
        let bias = if self.model.intercept.is_some() { 1 } else { -1 };
        writeln!(out, "nr_feature {}\nbias {bias}\nw", self.features)?;
        let mut next = 1;
        for (id, weight) in self.model.weights() {
            (next..id + self.shift).try_for_each(|_| out.write_str("0\n"))?;
            writeln!(out, "{weight:?}")?;
            next = id + self.shift + 1;
        }
        self.model.intercept.map_or(Ok(()), |weight| writeln!(out, "{weight:?}"))
    }
}
