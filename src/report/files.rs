//! Writing figures and reports.

use std::path::PathBuf;

use super::ReportError;
use crate::output::Output;
use crate::store::is_signed;

/// Writes atomically, and replaces only what strsaga drew.
pub(super) fn write_file(path: PathBuf, content: &[u8]) -> Result<PathBuf, ReportError> {
    if path.is_file() && !is_signed(&path) {
        return Err(ReportError::ForeignFile(path));
    }
    Output::at(&path)?.write(|out| out.write_all(content))?;
    Ok(path)
}
