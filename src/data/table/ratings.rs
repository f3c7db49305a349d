//! Finds the user's, the item's and the rating's column.

use super::splitter::SampleRow;
use super::wishes::Verdict;
use super::{TableFault, Wishes};
use crate::data::error::Located;
use crate::data::libsvm::finite;
use crate::data::{ColumnName, Excerpt};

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

/// Whether some fields, none of which is a number, are a header.
pub fn judge(names: &[String], wishes: Wishes) -> Verdict {
    let free: Vec<usize> = (0..names.len()).collect();
    let is_chosen =
        |column: &ColumnName| matches!(column, ColumnName::Name(it) if names.contains(it));
    if !named_columns(names, &free).contains(&None) || wishes.columns.mentioned().any(is_chosen) {
        return Verdict::Certain;
    }
    match columns(names, &free, None) {
        Some([_, _, rating]) if !is_name(&names[rating]) => Verdict::Row,
        _ if names.len() < 3 => Verdict::Row,
        _ => Verdict::Likely,
    }
}

/// Whether the field could name a column, and so is not a first rating that is missing or garbled.
fn is_name(field: &str) -> bool {
    field.starts_with(char::is_alphabetic)
        && !MISSING.contains(&&*plain(field))
        && field.split(' ').all(|word| finite(word.as_bytes()).is_none())
}

/// The roles' columns among the `free` ones, if each is named or the other columns leave no
/// choice but their order.
pub fn columns(names: &[String], free: &[usize], rating: Option<usize>) -> Option<[usize; 3]> {
    let mut named = named_columns(names, free);
    named[2] = rating.or(named[2]);
    let mut others = free.iter().copied().filter(|&index| {
        !named.contains(&Some(index)) && !BYSTANDERS.contains(&&*plain(&names[index]))
    });
    let [user, item, rating] = named.map(|column| column.or_else(|| others.next()));
    let certain = !named.contains(&None) || others.next().is_none();
    certain.then_some([user?, item?, rating?])
}

pub fn refuse_libsvm(row: &SampleRow, text: &[u8]) -> Result<(), Located> {
    let is_pair =
        |field| row.get(field).splitn(2, |&byte| byte == b':').filter_map(finite).count() == 2;
    if is_pair(1) && is_pair(2) {
        return Err(Located::at(
            row.line,
            TableFault::LibsvmAsRatings(Excerpt::of(row.text(text))),
        ));
    }
    Ok(())
}

fn named_columns(names: &[String], free: &[usize]) -> [Option<usize>; 3] {
    let names: Vec<String> = names.iter().map(|name| plain(name)).collect();
    let column = |wanted: &&str| {
        let is_it = |name: &String| name == wanted || name.strip_suffix("id") == Some(wanted);
        free.iter().copied().find(|&index| is_it(&names[index]))
    };
    ROLES.map(|role| role.iter().find_map(column))
}

fn plain(field: &str) -> String {
    field.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}
