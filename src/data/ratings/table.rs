//! Tells a table's rows from its title, header and comments.

use super::layout::{Layout, Rating};
use crate::data::{DataFault, Excerpt};

/// How far below a title its header may be.
const MAX_TITLE_LINES: u64 = 20;

/// The first line decides the layout, unless a header that names all three columns comes before
/// any rating. Whatever stands above such a header is a title.
#[derive(Default)]
pub(super) struct Table {
    layout: Option<Layout>,
    /// A comment that names the columns, as NumPy writes a header. Its separator may be its own.
    legend: Option<Layout>,
    /// Whether a rating, or such a header, has been read.
    settled: bool,
    /// The first line that could not be read, while it may yet prove to be a title.
    unexplained: Option<(u64, DataFault)>,
}

impl Table {
    /// The line's rating, unless it is blank, a comment, a title or a header.
    pub fn parse(&mut self, line: &[u8], number: u64) -> Result<Option<Rating<'_>>, DataFault> {
        let trimmed = line.trim_ascii();
        let blank = trimmed.iter().all(|byte| b",;| \t\"".contains(byte));
        if blank || (!self.settled && self.is_preamble(line, number)?) {
            return Ok(None);
        }
        let Some(layout) = &mut self.layout else { return Ok(None) };
        // Files that were joined end to end repeat their header.
        if layout.is_header(line) {
            return Ok(None);
        }
        match (trimmed, layout.parse(line)) {
            ([b'#', b' ', ..], _) | ([b'#', ..], Err(_)) => Ok(None),
            ([b'#', ..], Ok(_)) => Err(DataFault::CommentOrRating(Excerpt::of(line))),
            (_, Err(fault)) if !self.settled => {
                self.unexplained = Some((number, fault));
                Ok(None)
            }
            (_, rating) => {
                self.settled = true;
                rating.map(Some)
            }
        }
    }

    /// Learns what a line before the first rating says of the layout.
    fn is_preamble(&mut self, line: &[u8], number: u64) -> Result<bool, DataFault> {
        let trimmed = line.trim_ascii();
        if let Some(comment) = trimmed.strip_prefix(b"# ") {
            let legend = Layout::infer(comment, None).ok().filter(Layout::is_explicit);
            self.legend = legend.or(self.legend.take());
            return Ok(true);
        }
        match (Layout::infer(line, self.legend.as_ref()), &self.unexplained) {
            (Ok(layout), _) if layout.is_explicit() => {
                *self = Self { layout: Some(layout), settled: true, ..Self::default() };
            }
            (Ok(layout), _) if !layout.has_header() && trimmed.starts_with(b"#") => {
                return Err(DataFault::CommentOrRating(Excerpt::of(line)));
            }
            // Excel's note of the separator is as good as a comment.
            _ if trimmed.starts_with(b"#") || line.starts_with(b"sep=") => {}
            (layout, Some((title, _)))
                if number > title + MAX_TITLE_LINES
                    || layout.as_ref().is_ok_and(|layout| !layout.has_header()) =>
            {
                return Err(DataFault::NotRatings(Excerpt::of(line)));
            }
            (_, Some(_)) => {}
            _ if self.layout.is_some() => return Ok(false),
            (Ok(layout), None) => {
                self.layout = Some(layout);
                return Ok(false);
            }
            (Err(fault), None) => self.unexplained = Some((number, fault)),
        }
        Ok(true)
    }

    pub fn into_unexplained(self) -> Option<(u64, DataFault)> {
        self.unexplained
    }
}
