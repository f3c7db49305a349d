//! Reads several inputs of one format into one column space.

use super::builder::Builder;
use super::ratings::Ratings;
use super::text::Input;
use super::{DataError, DataFault, Rows, SYNTHETIC_CENSUS, libsvm, synthetic};

/// What one input gave.
pub(super) struct Part {
    pub file: String,
    pub rows: usize,
}

pub(super) struct Reader {
    builder: Builder,
    /// Without it, the format is LIBSVM.
    ratings: Option<Ratings>,
}

impl Reader {
    pub fn new(ratings: bool) -> Self {
        Self { builder: Builder::new(), ratings: ratings.then(Ratings::default) }
    }

    pub fn check_format(&self, name: &str, holds_ratings: bool) -> Result<(), DataError> {
        match (holds_ratings, &self.ratings) {
            (true, None) => Err(DataFault::HoldsRatings.in_file(name)),
            (false, Some(_)) => Err(DataFault::HoldsNoRatings.in_file(name)),
            _ => Ok(()),
        }
    }

    pub fn read(&mut self, input: Input) -> Result<Part, DataError> {
        let (file, before) = (input.name.clone(), self.builder.len());
        match &mut self.ratings {
            Some(ratings) => ratings.read(input, &mut self.builder)?,
            None => libsvm::read(input, &mut self.builder)?,
        }
        match self.builder.len() - before {
            0 => Err(DataFault::Empty.in_file(&file)),
            rows => Ok(Part { file, rows }),
        }
    }

    pub fn read_census(&mut self) -> Result<Part, DataError> {
        let file = SYNTHETIC_CENSUS.to_owned();
        self.check_format(&file, false)?;
        let rows = synthetic::census(&mut self.builder).map_err(|fault| fault.in_file(&file))?;
        Ok(Part { file, rows })
    }

    /// Whether some LIBSVM row has the id 0, which then is column 0.
    pub fn has_id_zero(&self) -> bool {
        self.ratings.is_none() && self.builder.has_id_zero()
    }

    pub fn finish(self) -> Rows {
        self.builder.finish()
    }
}
