//! Finds what a misspelt word was meant to be.

use crate::text::excerpt;

/// The choice that is spelled most like `word`.
pub(super) fn nearest<'a>(word: &str, choices: &[&'a str]) -> Option<&'a str> {
    let word = excerpt(word).to_lowercase();
    let likeness = |choice: &str| strsim::normalized_damerau_levenshtein(&word, choice);
    choices.iter().copied().max_by(|one, other| likeness(one).total_cmp(&likeness(other)))
}

/// The position of `word` among the choices, or the rest of a sentence about it.
pub(super) fn one_of(word: &str, choices: &[&str]) -> Result<usize, String> {
    choices.iter().position(|&choice| choice == word).ok_or_else(|| {
        let (all, closest) = (choices.join(", "), nearest(word, choices).unwrap_or_default());
        format!("must be one of {all}, not \"{}\"; the nearest is {closest}", excerpt(word))
    })
}
