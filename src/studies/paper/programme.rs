//! The files of `configs/paper/`, compiled in so that an installed program has them.

use std::collections::HashMap;
use std::path::Path;

use crate::config::{ConfigError, Document};
use crate::data::Source;
use crate::data::catalogue::Store;

/// One data set of the reproduction.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    /// Its config's name, without `.toml`.
    pub name: &'static str,
    /// Its name in figures and tables.
    pub title: &'static str,
    config: &'static str,
}

macro_rules! subject {
    ($name:literal, $title:literal) => {
        Subject {
            name: $name,
            title: $title,
            config: include_str!(concat!("../../../configs/paper/", $name, ".toml")),
        }
    };
}

/// The paper's four data sets, and two that stand in for them.
pub const SUBJECTS: [Subject; 6] = [
    subject!("a9a", "a9a"),
    subject!("rcv1", "RCV1"),
    subject!("reuters21578", "Reuters-21578"),
    subject!("ml-100k", "ml-100k"),
    subject!("ml-1m", "ml-1m"),
    subject!("ml-latest-small", "ml-latest-small"),
];

impl Subject {
    /// The config under one of the lists of overrides in `studies.toml`.
    pub(super) fn document(
        &self,
        study: &str,
        repeats: Option<usize>,
    ) -> Result<Document, ConfigError> {
        let studies: HashMap<String, Vec<String>> =
            toml::from_str(include_str!("../../../configs/paper/studies.toml"))
                .expect("studies.toml holds lists of text");
        let file = Path::new("configs/paper").join(format!("{}.toml", self.name));
        let mut document = Document::parse(self.config, &file)?;
        studies[study].iter().try_for_each(|set| document.set(set))?;
        if let Some(repeats) = repeats {
            document.set(&format!("repeats={repeats}"))?;
        }
        // A file that the catalogue lacks is looked for in STRSAGA_DATA like those that it has.
        if let Source::File(path) = &document.config()?.request().source
            && let Some(folder) = Store::from_environment().own_folder
        {
            let own = folder.join(path.file_name().unwrap_or_default());
            if own.is_file() {
                document
                    .set(&format!("data.path={}", toml::Value::from(&*own.to_string_lossy())))?;
            }
        }
        Ok(document)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sweep::Sweep;

    #[test]
    fn every_study_of_every_data_set_is_a_valid_sweep() {
        for subject in SUBJECTS {
            for (study, cells) in [("time", 8), ("skew", 12), ("budget", 6), ("theory", 2)] {
                let sweep = Sweep::new(subject.document(study, None).unwrap()).unwrap();
                assert_eq!(sweep.cell_count(), cells, "{}, {study}", subject.name);
            }
        }
    }
}
