//! The figures, the claims table and the report of the reproduction.

mod figures;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Block, Report, ReportError, Section, Table, short_number};
use crate::experiment::paper::{Claim, Paper, RIVALS};

/// The heading of the reproduction's report.
pub const PAPER_TITLE: &str = "Reproduction of the STRSAGA paper";

/// Writes the figures and `report.html` into `folder`, and returns their paths.
pub fn draw_paper(paper: &Paper, folder: &Path) -> Result<Vec<PathBuf>, ReportError> {
    let (section, mut files) = draw_paper_section(paper, folder)?;
    files.push(Report { title: PAPER_TITLE.into(), sections: vec![section] }.save(folder)?);
    Ok(files)
}

/// Writes the figures into `folder`. Returns a section without a heading, and their paths.
pub fn draw_paper_section(
    paper: &Paper,
    folder: &Path,
) -> Result<(Section, Vec<PathBuf>), ReportError> {
    let saved = figures::all(paper).into_par_iter().map(|(name, figure)| {
        let drawing = figure.draw()?;
        Ok((Block::figure(&drawing), drawing.save(folder, &format!("paper-{name}"))?))
    });
    let (figures, files): (Vec<_>, Vec<_>) = saved.collect::<Result<_, ReportError>>()?;
    let blocks = [Block::Table(claims_table(paper))].into_iter().chain(figures).collect();
    Ok((Section { heading: String::new(), blocks }, files.concat()))
}

/// STRSAGA against its rivals, with tuned steps and the poster's sampling rule.
pub fn claims_table(paper: &Paper) -> Table {
    let mut claims = paper.claims();
    claims.retain(|claim| claim.tuned && claim.sampling == "uniform");
    let setting = |it: &Claim| [&it.data, &it.arrivals, &it.budget_ratio].map(String::clone);
    let row = |claims: &[Claim]| {
        let quotient = |rival| match claims.iter().find(|claim| claim.versus == rival) {
            Some(it) => {
                let [median, lower, upper] =
                    [it.quotient, it.quotient_q1, it.quotient_q3].map(short_number);
                format!("{median} ({lower}–{upper})")
            }
            None => "–".into(),
        };
        setting(&claims[0]).into_iter().chain(RIVALS.map(quotient)).collect()
    };
    let rows = claims.chunk_by(|one, next| setting(one) == setting(next)).map(row).collect();

    let mut notes = vec![
        "STRSAGA's late suboptimality over the rival's: median (quartiles) of the repeats.".into(),
        "Steps are tuned and sampling is uniform; claims.csv has the other cases.".into(),
    ];
    for part in &paper.parts {
        if part.time.cells.iter().any(|cell| !cell.reference.certified) {
            notes.push(format!("{} is measured against an uncertified reference.", part.title));
        }
    }
    if !paper.record.not_available.is_empty() {
        notes.push(format!("Not available: {}.", paper.record.not_available.join(", ")));
    }
    let rivals = RIVALS.map(|rival| format!("over {}", rival));
    let columns = ["data", "arrivals", "ρ/λ"].map(String::from).into_iter().chain(rivals);
    Table { columns: columns.collect(), rows, notes }
}
