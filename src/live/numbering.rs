//! Finds rows whose ids count from 0 where a model's count from 1, and the other way round.

/// What some rows show of how their ids are numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Numbering {
    pub rows: u64,
    /// The rows that have id 0, and those that have id 1.
    pub with_id: [u64; 2],
    pub highest_id: u64,
}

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
    /// The entries are in the order of their ids.
    #[inline(always)]
    pub fn add(&mut self, entries: &[(u64, f64)]) {
        self.rows += 1;
        for &(id, _) in entries.iter().take(2) {
            self.with_id[0] += u64::from(id == 0);
            self.with_id[1] += u64::from(id == 1);
        }
        self.highest_id = self.highest_id.max(entries.last().map_or(0, |&(id, _)| id));
    }

    fn share(&self, id: usize) -> f64 {
        self.with_id[id] as f64 / self.rows.max(1) as f64
    }

    /// A shift shows as an id 0 that is too common on one side to be missing on the other by chance.
    pub fn shift_of(&self, new: &Self) -> Option<Shift> {
        let expected = |of: &Self, within: &Self| of.share(0) * within.rows as f64;
        if self.with_id[0] == 0 && self.with_id[1] > 0 && new.with_id[0] > 0 {
            let is_common = new.with_id[0] >= 5 && expected(new, self) >= 10.0;
            let (found, due) = (new.with_id[0] as f64, self.share(1) * new.rows as f64);
            let is_as_common = (found - due).abs() <= 0.2 * due + 3.0 * due.sqrt();
            let is_lower = new.highest_id < self.highest_id;
            Some(Shift { first_id: 0, is_certain: is_common && (is_lower || is_as_common) })
        } else if new.with_id[0] == 0 && new.with_id[1] > 0 && expected(self, new) >= 10.0 {
            let is_certain = new.highest_id.checked_sub(1) == Some(self.highest_id);
            Some(Shift { first_id: 1, is_certain })
        } else {
            None
        }
    }
}
