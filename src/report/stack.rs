//! Panels above their strips, and grids of those.

use super::chart::{Panel, Row};

/// The height of a strip under a panel that is as wide as the page.
pub(super) const STRIP_HEIGHT: f64 = 0.22;
/// The same in a grid, whose panels are lower.
pub(super) const GRID_STRIP_HEIGHT: f64 = 0.33;
/// The label of the sample-competitive ratio in a grid's strip.
pub(super) const SHORT_RATIO_LABEL: &str = "|T| / tᴰ";
const MAX_COLUMNS: usize = 4;

/// Panels from top to bottom, each with its height.
pub(super) type Stack = Vec<(f64, Panel)>;

/// The main panel above its strips, all on one horizontal axis.
pub(super) fn stack(main: Panel, strips: impl IntoIterator<Item = Panel>, height: f64) -> Stack {
    let mut stack = vec![(1.0, main)];
    for strip in strips {
        stack.last_mut().expect("the main panel is there").1.shares_x = true;
        stack.push((height, strip));
    }
    stack
}

/// The stacks filled in row by row.
pub(super) fn rows(stacks: Vec<Stack>, columns: usize) -> Vec<Row> {
    let (mut rows, mut top) = (Vec::<Row>::new(), 0);
    for (index, stack) in stacks.into_iter().enumerate() {
        if index % columns == 0 {
            top = rows.len();
        }
        for (level, (height, panel)) in stack.into_iter().enumerate() {
            match rows.get_mut(top + level) {
                Some(row) => row.panels.push(panel),
                None => rows.push(Row { height, panels: vec![panel] }),
            }
        }
    }
    rows
}

/// Columns for so many panels: one for each in a `period` if that fits, and otherwise as many as
/// leave the last row fullest.
pub(super) fn usual_columns(panels: usize, period: usize) -> usize {
    match panels {
        _ if (2..=MAX_COLUMNS).contains(&period) && period < panels => period,
        MAX_COLUMNS => 2,
        _ => panels.div_ceil(panels.div_ceil(MAX_COLUMNS).max(1)).max(1),
    }
}
