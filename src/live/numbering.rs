//! Finds rows whose ids count from 0 where a model's count from 1, and the other way round.

pub(super) use crate::data::Numbering;

/// How new rows differ from a model's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shift {
    /// The id that the new rows count from.
    pub first_id: u64,
    /// Whether the highest ids, or how common the lowest are, bear it out too.
    pub is_certain: bool,
}

impl Shift {
    pub fn describe(self, input: &str) -> String {
        let (theirs, ours) = (self.first_id, 1 - self.first_id);
        let change = if theirs == 0 { "Add 1 to" } else { "Take 1 from" };
        format!(
            "the ids of {input} seem to start at {theirs}, and the model's at {ours}, so their \
             features would not match. {change} each id; or, if they do match, leave out the ids \
             that the model has never seen"
        )
    }
}

impl Numbering {
    /// A shift shows as an id 0 that is too common on one side to be missing on the other by chance.
    pub(super) fn shift_of(&self, new: &Self) -> Option<Shift> {
        if self.with_id[0] == 0 && self.with_id[1] > 0 && new.with_id[0] > 0 {
            let is_common = new.with_id[0] >= 5 && self.misses_zero_of(new);
            let (found, due) = (new.with_id[0] as f64, self.share(1) * new.rows as f64);
            let is_as_common = (found - due).abs() <= 0.2 * due + 3.0 * due.sqrt();
            let is_lower = new.highest_id < self.highest_id;
            Some(Shift { first_id: 0, is_certain: is_common && (is_lower || is_as_common) })
        } else if new.with_id[1] > 0 && new.misses_zero_of(self) {
            let is_certain = new.highest_id.checked_sub(1) == Some(self.highest_id);
            Some(Shift { first_id: 1, is_certain })
        } else {
            None
        }
    }
}
