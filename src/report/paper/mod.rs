//! The figures, the claims table and the report of the reproduction.

mod figures;

use super::chart::Figure;
use super::html::Block;
use super::illustrated::Illustrated;
use super::score_text::{MISSING, PAIRED_NOTE};
use super::table::Table;
use crate::studies::paper::{Claim, Paper, RIVALS, SAMPLINGS};

impl Illustrated for Paper {
    fn title(&self) -> String {
        "Reproduction of the STRSAGA paper".into()
    }

    fn figures(&self) -> Vec<(String, Figure)> {
        figures::all(self).into_iter().map(|(name, it)| (format!("paper-{name}"), it)).collect()
    }

    fn blocks(&self, pictures: Vec<Block>) -> Vec<Block> {
        [Block::Table(claims_table(self))].into_iter().chain(pictures).collect()
    }
}

/// STRSAGA against its tuned rivals: under the rule that the authors ran, then under the poster's.
pub fn claims_table(paper: &Paper) -> Table {
    let mut claims = paper.claims();
    claims.retain(|claim| claim.tuned);
    claims.sort_by_key(|claim| claim.sampling != SAMPLINGS[0]);
    let setting =
        |it: &Claim| [it.sampling, &it.data, &it.arrivals, &it.budget_ratio].map(String::from);
    let row = |claims: &[Claim]| {
        let against = |rival| claims.iter().find(|claim| claim.versus == rival);
        let ratio = |rival| against(rival).map_or(MISSING.into(), |it| it.paired.to_string());
        setting(&claims[0]).into_iter().chain(RIVALS.map(ratio)).collect()
    };
    let rows = claims.chunk_by(|one, next| setting(one) == setting(next)).map(row).collect();

    let mut notes = vec![
        "STRSAGA's late suboptimality over the rival's, all tuned; claims.csv has shared steps too.".into(),
        PAIRED_NOTE.into(),
    ];
    for part in &paper.parts {
        if part.time.cells.iter().any(|cell| !cell.board.reference.certified) {
            notes.push(format!("{} is measured against an uncertified reference.", part.title));
        }
    }
    if !paper.record.not_available.is_empty() {
        notes.push(format!("Not available: {}.", paper.record.not_available.join(", ")));
    }
    let rivals = RIVALS.map(|rival| format!("over {rival}"));
    let columns =
        ["sampling", "data", "arrivals", "ρ/λ"].map(String::from).into_iter().chain(rivals);
    Table { columns: columns.collect(), rows, notes }
}
