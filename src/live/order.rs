//! Tells rows that are sorted by label from rows that drift.

use crate::model::Loss;

/// A few sorted files joined together, or many classes taken as two, change class this often.
const MOST_CHANGES: u64 = 20;
/// Sorted rows have at least this many of each class for each change of class.
const ROWS_PER_CHANGE: u64 = 5;
/// With more changes, as in rows that are sorted by a group first, they have this many.
const ROWS_PER_CHANGE_IN_GROUPS: u64 = 25;
/// Fewer values than this may rise or fall throughout by chance.
const FEWEST_VALUES: u64 = 20;
const LONG_SPELL: u64 = 1000;

/// How the targets of some rows follow one another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Order {
    /// The rows whose target is above 0, and the others.
    pub classes: [u64; 2],
    pub rises: u64,
    pub falls: u64,
    pub last: f64,
}

impl Order {
    #[inline(always)]
    pub fn add(&mut self, target: f64) {
        if self.rows() > 0 {
            self.rises += u64::from(target > self.last);
            self.falls += u64::from(target < self.last);
        }
        self.classes[usize::from(target <= 0.0)] += 1;
        self.last = target;
    }

    pub fn rows(&self) -> u64 {
        self.classes[0] + self.classes[1]
    }

    pub fn rarer_class(&self) -> u64 {
        self.classes[0].min(self.classes[1])
    }

    /// Whether more rows are unlikely to undo the look of being sorted.
    pub fn has_long_spells(&self, loss: Loss) -> bool {
        let spells = if loss == Loss::Logistic { self.rises + self.falls + 1 } else { 1 };
        self.rows() >= LONG_SPELL * spells
    }

    pub fn is_sorted(&self, loss: Loss) -> bool {
        let changes = self.rises + self.falls;
        match loss {
            Loss::Logistic => {
                let few = changes <= MOST_CHANGES;
                let rows = if few { ROWS_PER_CHANGE } else { ROWS_PER_CHANGE_IN_GROUPS };
                changes > 0 && self.rarer_class() >= rows * changes
            }
            Loss::Squared => {
                self.rows() >= FEWEST_VALUES && 20 * self.rises.min(self.falls) < changes
            }
        }
    }
}
