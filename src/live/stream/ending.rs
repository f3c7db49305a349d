//! What is checked, and mended, when the rows have ended.

use std::path::Path;

use indicatif::HumanCount;

use super::report::Reporter;
use super::source::Reading;
use super::{StreamError, shuffle};
use crate::data::Role;
use crate::live::Learner;
use crate::output::Output;

/// Has files that are sorted by label learnt again in a random order, where they are all that the
/// model has learnt from. Otherwise it warns.
pub(super) fn mend_order(
    learner: &mut Learner,
    reading: Reading,
    model: &Output,
    has_warned: bool,
    stop: fn() -> bool,
    reporter: &mut Reporter,
) -> Result<(), StreamError> {
    let (order, position) = (learner.place.order, learner.bookmark.position);
    if !looks_sorted(learner) || learner.place.shuffled == position || has_warned {
        return Ok(());
    }
    let is_all = order.rows() == learner.history.tally.rows();
    if !is_all || !reading.inputs.are_files() || learner.settings.keeps_rows() {
        warn_of_order(reporter);
        return Ok(());
    }
    let dir = model.path().and_then(Path::parent).expect("a model is a file in a folder");
    if shuffle::learn_again(learner, Reading { is_for_training: false, ..reading }, dir, stop)? {
        learner.place.shuffled = position;
        reporter.note(
            "The rows are sorted by label, so the model has learnt them afresh in a random order. \
             The loss and error below are of the sorted order, and flatter it.",
        );
    }
    Ok(())
}

/// Rows that have times are in the order that their user wants.
pub(super) fn looks_sorted(learner: &Learner) -> bool {
    let mut columns = learner.table.iter().flat_map(|table| table.encoding().columns());
    learner.place.order.is_sorted(learner.settings.loss) && !columns.any(|it| it.1 == Role::Time)
}

pub(super) fn warn_of_order(reporter: &mut Reporter) {
    reporter.warn(
        "the rows look sorted by label, so the model will favour the last ones. Shuffle them",
    );
}

pub(super) fn warn_of_model(learner: &Learner, reporter: &mut Reporter) {
    if learner.has_one_class() {
        reporter.warn(
            "all the rows that the model rests on are of one class; check the labels, and which \
             are positive",
        );
    }
    if let forgotten @ 1.. = learner.status().forgotten {
        reporter.note(format_args!(
            "It has forgotten {} ids that it had not seen for long, to know {} at most.",
            HumanCount(forgotten),
            HumanCount(learner.settings.max_ids as u64)
        ));
    }
    reporter.count_bad_lines();
}
