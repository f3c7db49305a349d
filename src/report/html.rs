//! `report.html`: one file that needs no network and runs no script.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, Value, context};

use super::ReportError;
use super::chart::Drawing;
use super::files::write_file;
use super::table::Table;
use crate::store::{REPORT, SIGNATURE};

/// A page of sections. All its text is escaped.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The page's heading.
    pub title: String,
    /// With more than one, the page starts with a list of them.
    pub sections: Vec<Section>,
}

/// A heading and what stands under it.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// May be empty in a report of one section.
    pub heading: String,
    /// From top to bottom.
    pub blocks: Vec<Block>,
}

/// One part of a section.
#[derive(Clone, Debug)]
pub enum Block {
    /// A paragraph.
    Text(String),
    /// A table and its notes.
    Table(Table),
    /// A picture; see [`Block::figure`].
    Figure {
        /// For readers who cannot see it.
        description: String,
        /// The content of an SVG file.
        svg: String,
    },
    /// Names and their values.
    Facts(Vec<(String, String)>),
    /// Preformatted text, folded away.
    Listing {
        /// What the reader clicks on.
        summary: String,
        /// What then appears.
        text: String,
    },
}

impl Block {
    /// A figure, described by its title.
    pub fn figure(drawing: &Drawing) -> Self {
        Self::Figure { description: drawing.title().to_owned(), svg: drawing.svg() }
    }

    fn to_value(&self) -> Value {
        match self.clone() {
            Self::Text(text) => context!(kind => "text", text),
            Self::Table(Table { columns, rows, notes }) => {
                context!(kind => "table", columns, rows, notes)
            }
            Self::Figure { description, svg } => {
                let data = Value::from_safe_string(BASE64_STANDARD.encode(svg));
                context!(kind => "figure", description, data)
            }
            Self::Facts(facts) => {
                let facts: Vec<_> =
                    facts.into_iter().map(|(name, value)| vec![name, value]).collect();
                context!(kind => "facts", facts)
            }
            Self::Listing { summary, text } => context!(kind => "listing", summary, text),
        }
    }
}

impl Report {
    /// The page.
    pub fn html(&self) -> Result<String, ReportError> {
        let section = |section: &Section| {
            let blocks: Vec<_> = section.blocks.iter().map(Block::to_value).collect();
            context!(heading => section.heading.as_str(), blocks)
        };
        let page = context!(
            signature => SIGNATURE,
            title => self.title.as_str(),
            sections => self.sections.iter().map(section).collect::<Vec<_>>(),
        );
        // The name's ending turns escaping on.
        Ok(Environment::new().render_named_str("report.html", include_str!("report.html"), page)?)
    }

    /// Writes `report.html` into `folder` atomically, unless another program's file has that name.
    pub fn save(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        write_file(folder.join(REPORT), self.html()?.as_bytes())
    }
}
