//! A run in its folder.

use std::path::Path;

use super::{Order, Results, RunRecord, identity, tables};
use crate::store::{self, FolderError, Layout, Staging, Stored};

const CURVES: &str = Layout::RUN.tables[0];
const SUMMARY: &str = Layout::RUN.tables[1];
const TUNING: &str = Layout::RUN.tables[2];

impl RunRecord {
    pub(crate) fn identity(&self) -> serde_json::Value {
        identity(&self.config, &self.data, &self.program)
    }
}

impl Stored for Results {
    const LAYOUT: &Layout = &Layout::RUN;

    /// Checks that the run is whole.
    fn load(dir: &Path) -> Result<Self, FolderError> {
        let mut record: RunRecord = Self::LAYOUT.read_record(dir)?;
        // Format 1 has the order in its config alone.
        if record.setting.order == Order::Shuffled && record.config["data"]["shuffle"] == false {
            record.setting.order = Order::File;
        }
        let curves = store::read_table(&dir.join(CURVES), tables::read_curves)?;
        let tuned = dir.join(TUNING).is_file() && !record.program.source.is_empty();
        let tuning =
            tuned.then(|| store::read_table(&dir.join(TUNING), tables::read_tuning)).transpose()?;
        Self::new(record, curves, tuning.unwrap_or_default())
            .map_err(|reason| FolderError::damaged(&dir.join(CURVES), reason))
    }

    fn write(&self, staging: &Staging) -> Result<(), FolderError> {
        staging.write_record(&self.record)?;
        staging.write(CURVES, |file| tables::write_curves(file, &self.curves))?;
        if !self.tuning.is_empty() {
            staging.write(TUNING, |file| tables::write_tuning(file, &self.tuning))?;
        }
        staging.write(SUMMARY, |file| tables::write_summary(file, self))
    }

    fn supersedes(&self, dir: &Path) -> bool {
        let earlier = Self::LAYOUT.read_record::<RunRecord>(dir);
        earlier.is_ok_and(|earlier| earlier.identity() == self.record.identity())
    }
}
