//! `strsaga sweep`.

mod submit;
mod summary;

use std::path::{Path, PathBuf};

use clap::Args;
use strsaga::experiment::config::Document;
use strsaga::experiment::results::Results;
use strsaga::experiment::store::{self, Drawer};
use strsaga::experiment::sweep::{self, Outcome, Shard, Sweep as Grid, SweepError, Table};
use strsaga::report::Illustrated;

use super::options::Options;
use super::progress::Progress;
use super::{Failure, saving};

/// Run every combination of the config's [sweep] lists; finished cells are not run again
#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    options: Options,
    /// Run only part I of N of the cells, and leave sweep.csv to --collect
    #[arg(long, value_name = "I/N", group = "mode")]
    shard: Option<Shard>,
    /// Run nothing; write sweep.csv and its figures from the finished cells, and apply the checks
    #[arg(long, group = "mode", conflicts_with = "dry_run")]
    collect: bool,
    /// Submit the missing cells as a Slurm job array, followed by a job that collects them
    #[arg(long, group = "mode")]
    slurm: bool,
    /// With --slurm: wait for the jobs, then report as a local sweep does
    #[arg(long, requires = "slurm", conflicts_with_all = ["shard", "collect"])]
    wait: bool,
    /// Where a frozen copy of a config came from
    #[arg(long, hide = true, value_name = "FILE")]
    copy_of: Option<PathBuf>,
}

impl Sweep {
    pub fn execute(self) -> Result<(), Failure> {
        let grid = Grid::new(self.document()?).map_err(|error| match error {
            SweepError::NoGrid => Failure::Input(format!("{error}, with `strsaga run`")),
            _ => Failure::input(error),
        })?;
        let out = self.options.out();
        if self.slurm && grid.stdin_reads() > 0 {
            return Err(Failure::Input(
                "Slurm's jobs cannot read standard input; use a file".into(),
            ));
        }
        self.options.check_folder::<Table>(&out, grid.inputs())?;
        self.options.threads.start()?;

        let only_survey = self.options.dry_run || self.collect || self.slurm;
        let mut outcome = self.visit(&grid, &out, only_survey);
        if self.options.dry_run {
            return summary::print_plan(&grid, &outcome, self.options.json);
        }
        if self.slurm && !outcome.pending.is_empty() {
            submit::submit(&grid, &outcome.pending, &self.options, self.wait)?;
            if !self.wait {
                return summary::require_no_failures(&grid, &outcome);
            }
            let finished_before = outcome.table.cells.len();
            outcome = self.visit(&grid, &out, true);
            outcome.computed = outcome.table.cells.len().saturating_sub(finished_before);
        }
        let collected = self.shard.is_none() && !outcome.table.cells.is_empty();
        if collected {
            self.save(&outcome.table, &out)?;
        }
        summary::conclude(&grid, &outcome, &out, self.options.json)
    }

    fn document(&self) -> Result<Document, Failure> {
        let document = self.options.document()?;
        Ok(match &self.copy_of {
            Some(original) => document.relative_to(original),
            None => document,
        })
    }

    fn visit(&self, grid: &Grid, out: &Path, only_survey: bool) -> Outcome {
        let draw: &Drawer<Results> = &|results, dir| Ok(results.draw(dir)?);
        let (bar, download) = (Progress::of_work("Sweeping"), Progress::of_bytes("Downloading"));
        let options = sweep::Options {
            shard: self.shard.unwrap_or(Shard::WHOLE),
            draw: (!self.options.no_plots).then_some(draw),
            // The cells run on other machines, whose memory only they know.
            memory: (self.slurm || self.collect).then_some(u64::MAX),
            progress: &|share| bar.set_share(share),
            on_download: &|done, total| download.set_bytes(done, total),
        };
        if only_survey { grid.survey(out, &options) } else { grid.run(out, &options) }
    }

    fn save(&self, table: &Table, out: &Path) -> Result<(), Failure> {
        let drawn = self.options.no_plots || store::has_figures(out);
        if drawn && sweep::load(out).is_ok_and(|saved| saved == *table) {
            return Ok(());
        }
        saving::save(table, out, !self.options.no_plots)
    }
}
