//! The export as JSON: the weights by name, and what is needed to read rows for them.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::coding::require_memory;
use crate::data::{Encoding, Label, LabelMap};
use crate::live::numbering::Numbering;
use crate::live::table::{Names, Table};
use crate::live::{FileProblem, Predictor};
use crate::model::Loss;

const FORMAT: &str = "strsaga linear model";
const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Export {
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
    weights: IndexMap<String, f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<ExportedTable>,
}

#[derive(Serialize, Deserialize)]
struct ExportedTable {
    encoding: Encoding,
    /// The id of each name, as text, since many readers of JSON round large numbers.
    ids: IndexMap<String, String>,
}

impl Predictor {
    /// Writes the weights by name as JSON, which [`Predictor::load`] reads too.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (mut weights, mut ids) = (IndexMap::new(), IndexMap::new());
        for (id, weight) in self.weights() {
            let mut name = self.name_of(id).into_owned();
            // A column may be called just like another's category.
            while weights.contains_key(&name) {
                name += &format!(" (id {id})");
            }
            ids.extend(self.table.is_some().then(|| (name.clone(), id.to_string())));
            weights.insert(name, weight);
        }
        if self.table.is_some() {
            weights.sort_unstable_keys();
            ids.sort_unstable_keys();
        }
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
            table: self.encoding().map(|it| ExportedTable { encoding: it.clone(), ids }),
        };
        serde_json::to_writer_pretty(&mut *out, &export)?;
        writeln!(out)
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
        let id = export.table.as_ref().map_or(Some(&name), |table| table.ids.get(&name));
        let id = id.and_then(|id| id.parse().ok());
        let id = id.ok_or_else(|| FileProblem::Json(format!("the weight {name:?} has no id")))?;
        weights.push((id, weight));
        let table = export.table.as_ref().filter(|table| table.encoding.name_of(id).is_none());
        names.extend(table.map(|_| (id, name.into())));
    }
    weights.sort_unstable_by_key(|&(id, _)| id);
    let highest_id = weights.last().map_or(0, |&(id, _)| id);
    let numbering =
        Numbering { rows: export.rows, with_id: export.rows_with_ids_0_and_1, highest_id };
    let table = export.table.map(|table| Table::new(table.encoding, names));
    Ok(Predictor::new(labels, weights, export.intercept, numbering, table))
}
