//! `strsaga run`.

use std::path::Path;
use std::time::Instant;

use clap::Args;
use indicatif::{HumanBytes, HumanCount, HumanDuration};
use serde_json::json;
use strsaga::data::{self, Description};
use strsaga::experiment::Job;
use strsaga::experiment::config::Config;
use strsaga::experiment::results::Results;
use strsaga::report;

use super::options::Options;
use super::progress::{Progress, downloading};
use super::{Failure, checks, console, saving};

/// Run one experiment, and write its tables and figures
#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    options: Options,
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let options = &self.options;
        let document = options.document()?;
        let config = document.config().map_err(Failure::input)?;
        if document.grid().next().is_some() {
            console::note("This is the base case only; `strsaga sweep` runs the [sweep] grid.");
        }
        let out = options.out();
        options.check_folder::<Results>(&out, &config.inputs())?;
        options.threads.start()?;

        let started = Instant::now();
        let data = downloading("Downloading", |bar| data::load(config.request(), bar))?;
        let loading = started.elapsed().as_secs_f64();
        describe(data.description());
        let job = Job::new(&config, &data).map_err(Failure::input)?;
        let feasible = job.check_limits(data::available_memory()).map_err(Failure::input);
        if options.dry_run {
            return self.print_plan(&job).and(feasible);
        }
        feasible?;

        console::announce(job.cost().time);
        let bar = Progress::of_work("Running");
        let results = job.run(&move |share| bar.set_share(share));
        self.deliver(&config, &results.with_loading_time(loading), &out)
    }

    fn print_plan(&self, job: &Job) -> Result<(), Failure> {
        let (setting, cost) = (job.setting(), job.cost());
        if self.options.json {
            return console::print_json(&json!({
                "config": job.config(),
                "setting": setting,
                "gradients": cost.gradients,
                "memory_bytes": cost.bytes,
            "core_seconds": cost.time.as_secs_f64(),
            }));
        }
        console::print(format_args!(
            "{}\n# {} training rows, {} test rows, λ = {}, ρ = {}\n\
             # About {} gradient computations, {} of memory beside the data, and {} of one core",
            toml::to_string(job.config()).map_err(Failure::run)?,
            setting.training_rows,
            setting.test_rows,
            setting.rate,
            setting.budget,
            HumanCount(cost.gradients),
            HumanBytes(cost.bytes),
            HumanDuration(cost.time),
        ))
    }

    fn deliver(&self, config: &Config, results: &Results, out: &Path) -> Result<(), Failure> {
        let (record, board) = (results.record(), results.scoreboard());
        let verdicts: Vec<_> = config.checks().iter().map(|check| check.judge(&board)).collect();
        saving::save(results, out, !self.options.no_plots)?;
        board.warnings().iter().for_each(console::warn);
        if self.options.json {
            console::print_json(&json!({
                "folder": out.to_string_lossy(),
                "data": record.data,
                "setting": record.setting,
                "reference": record.reference,
                "algorithms": board.cards_as_json(),
                "checks": verdicts,
            }))?;
        } else {
            console::print(report::score_table(results))?;
            console::print(format_args!("\nResults are in {}", out.display()))?;
        }
        checks::enforce(verdicts.iter().map(|verdict| (String::new(), verdict)))
    }
}

fn describe(data: &Description) {
    let count = |count: usize| HumanCount(count as u64);
    let shape = match data.users.zip(data.items) {
        Some((users, items)) => format!("ratings, {} users, {} items", count(users), count(items)),
        None => format!("rows, {} features", count(data.features)),
    };
    let labels = data.label_mapping.as_ref().map(|mapping| format!("; labels {mapping}"));
    console::note(format_args!(
        "Data: {}, {} {shape}{}",
        data.name,
        count(data.rows),
        labels.unwrap_or_default()
    ));
    data.reading()
        .iter()
        .for_each(|(heading, line)| console::note(format_args!("  {heading:<10} {line}")));
    data.doubts().iter().for_each(console::warn);
}
