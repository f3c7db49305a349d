//! The export as JSON: the weights by name, and what is needed to read rows for them.

use std::borrow::Cow;
use std::io::{self, Write};

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::coding::require_memory;
use crate::data::{Encoding, Label, LabelMap};
use crate::live::names::Names;
use crate::live::numbering::Numbering;
use crate::live::table::Table;
use crate::live::{FileProblem, Predictor};
use crate::model::Loss;

const FORMAT: &str = "strsaga linear model";
const VERSION: u32 = 1;

type ByName<'a, T> = IndexMap<Cow<'a, str>, T, RandomState>;

#[derive(Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Export<'a> {
    format: String,
    version: u32,
    loss: Loss,
    /// What is predicted for a score above 0, and otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    classes: Option<[Label; 2]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    positive: Vec<Label>,
    rows: u64,
    rows_with_ids_0_and_1: [u64; 2],
    intercept: Option<f64>,
    weights: ByName<'a, f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<ExportedTable<'a>>,
}

#[derive(Serialize, Deserialize)]
struct ExportedTable<'a> {
    encoding: Encoding,
    /// The id of each name, as text, since many readers of JSON round large numbers.
    ids: ByName<'a, String>,
}

impl Predictor {
    /// Writes the weights by name as JSON, which [`Predictor::load`] reads too.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let named = self.weights().map(|(id, weight)| (self.name_of(id), id, weight));
        let mut named = Vec::from_iter(named);
        if self.table.is_some() {
            sort_and_tell_apart(&mut named);
        }
        let weights = named.iter().map(|(name, _, weight)| (Cow::from(&**name), *weight)).collect();
        let ids =
            || named.iter().map(|(name, id, _)| (Cow::from(&**name), id.to_string())).collect();
        let export = Export {
            format: FORMAT.into(),
            version: VERSION,
            loss: self.loss(),
            classes: self.classes().map(|classes| classes.map(|label| label.owned())),
            positive: self.labels.chosen().to_vec(),
            rows: self.numbering.rows,
            rows_with_ids_0_and_1: self.numbering.with_id,
            intercept: self.intercept,
            weights,
            table: self.encoding().map(|it| ExportedTable { encoding: it.clone(), ids: ids() }),
        };
        serde_json::to_writer_pretty(&mut *out, &export)?;
        writeln!(out)
    }
}

/// A column may be called just like another's category. The later id then joins its name.
fn sort_and_tell_apart(named: &mut [(Cow<str>, u64, f64)]) {
    let mut has_renamed = true;
    while std::mem::take(&mut has_renamed) {
        named.sort_unstable_by(|one, other| (&one.0, one.1).cmp(&(&other.0, other.1)));
        for alike in named.chunk_by_mut(|one, next| one.0 == next.0) {
            for (name, id, _) in &mut alike[1..] {
                (*name, has_renamed) = (format!("{name} (id {id})").into(), true);
            }
        }
    }
}

pub(super) fn may_begin(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().starts_with(b"{")
}

pub(super) fn read(text: &[u8]) -> Result<Predictor, FileProblem> {
    let invalid = |error: serde_json::Error| FileProblem::Json(error.to_string());
    match serde_json::from_slice(text).map_err(invalid)? {
        Heading { format, .. } if format != FORMAT => return Err(FileProblem::Foreign),
        Heading { version, .. } if version > VERSION => return Err(FileProblem::Newer(version)),
        _ => require_memory(8 * text.len())?,
    }
    let export: Export = serde_json::from_slice(text).map_err(invalid)?;
    let labels = match (export.loss, export.classes) {
        (Loss::Squared, _) => LabelMap::Values,
        _ if !export.positive.is_empty() => LabelMap::Chosen(export.positive),
        (_, Some([one, other])) if one == other => LabelMap::Seen(vec![one]),
        (_, Some(classes)) if LabelMap::Seen(classes.to_vec()).sign() > 0.0 => {
            LabelMap::Seen(classes.into())
        }
        _ => return Err(FileProblem::Json("its classes are absent or out of order".into())),
    };
    let (mut weights, mut names) = (Vec::new(), Names::default());
    for (name, weight) in export.weights {
        let id = export
            .table
            .as_ref()
            .map_or(Some(&*name), |table| table.ids.get(&name).map(String::as_str));
        let id = id.and_then(|id| id.parse().ok());
        let id = id.ok_or_else(|| FileProblem::Json(format!("the weight {name:?} has no id")))?;
        weights.push((id, weight));
        let table = export.table.as_ref().filter(|table| table.encoding.name_of(id).is_none());
        names.extend(table.map(|_| (id, &*name)));
    }
    weights.sort_unstable_by_key(|&(id, _)| id);
    let highest_id = weights.last().map_or(0, |&(id, _)| id);
    let numbering =
        Numbering { rows: export.rows, with_id: export.rows_with_ids_0_and_1, highest_id };
    let table = export.table.map(|table| Table::new(table.encoding, names.sorted()));
    Ok(Predictor::new(labels, weights, export.intercept, numbering, table))
}
