//! Finds the user's, the item's and the rating's column from their names.

use super::fields::Fields;
use crate::data::libsvm::finite;

/// The names of each role, the plainest first. Any of them may end in "id".
const ROLES: [&[&str]; 3] = [
    &["user", "u", "customer", "reviewer", "member", "visitor"],
    &["item", "i", "movie", "film", "product", "book", "isbn", "asin", "business", "song"],
    &["rating", "bookrating", "score", "stars", "overall"],
];
/// Row numbers as pandas and R write them, and times.
const BYSTANDERS: [&str; 7] = ["", "index", "unnamed0", "timestamp", "time", "date", "datetime"];

/// What exporters write where a rating is missing.
const MISSING: [&str; 8] = ["na", "nan", "inf", "infinity", "null", "none", "missing", "unknown"];

/// Whether the field could name a column, and so is not a first rating that is missing or garbled.
pub(super) fn is_name(field: &[u8]) -> bool {
    String::from_utf8_lossy(field).starts_with(char::is_alphabetic)
        && !MISSING.contains(&&*plain(field))
        && field.split(|&byte| byte == b' ').all(|word| finite(word).is_none())
}

/// The roles' columns, if each is named or the other columns leave no choice but their order.
pub(super) fn columns(header: &Fields) -> Option<[usize; 3]> {
    let names = names(header);
    let named = named_columns(&names);
    let mut others = (0..names.len())
        .filter(|&index| !named.contains(&Some(index)) && !BYSTANDERS.contains(&&*names[index]));
    let [user, item, rating] = named.map(|column| column.or_else(|| others.next()));
    let certain = !named.contains(&None) || others.next().is_none();
    certain.then_some([user?, item?, rating?])
}

/// Whether the fields name all three roles.
pub(super) fn is_explicit(header: &Fields) -> bool {
    !named_columns(&names(header)).contains(&None)
}

fn named_columns(names: &[String]) -> [Option<usize>; 3] {
    let column = |wanted: &&str| {
        names.iter().position(|name| name == wanted || name.strip_suffix("id") == Some(wanted))
    };
    ROLES.map(|role| role.iter().find_map(column))
}

fn names(header: &Fields) -> Vec<String> {
    header.iter().map(plain).collect()
}

fn plain(field: &[u8]) -> String {
    let text = String::from_utf8_lossy(field).to_lowercase();
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}
