//! `strsaga theory`.

use clap::Args;
use serde_json::json;
use strsaga::data;
use strsaga::experiment::theory::{self, Settings, Study};
use strsaga::report;

use super::options::Options;
use super::progress::{Progress, downloading};
use super::{Failure, console, saving};

/// Measure the paper's theorem on a convex problem: H(n), the constants c, and i*
#[derive(Args)]
#[command(mut_arg("out", |out| out.help("The results folder [default: results/CONFIG-theory]")))]
pub struct Theory {
    #[command(flatten)]
    options: Options,
    /// Samples of each size, for the statistical error H(n)
    #[arg(long, value_name = "N", default_value_t = Settings::default().samples)]
    samples: usize,
    /// The smallest sample size in the fit of κ and α [default: 1/32 of the training rows]
    #[arg(long, value_name = "N")]
    fit_from: Option<usize>,
    /// Arrival sequences of each process, for the sample-competitive ratio
    #[arg(long, value_name = "N", default_value_t = Settings::default().sequences)]
    sequences: usize,
    /// The length of those sequences
    #[arg(long, value_name = "TICKS", default_value_t = Settings::default().horizon)]
    horizon: usize,
    /// The ratio that 99% of them must keep after tick i*
    #[arg(long, value_name = "RATIO", default_value_t = Settings::default().level)]
    level: f64,
}

impl Theory {
    pub fn execute(self) -> Result<(), Failure> {
        let Self { options, samples, fit_from, sequences, horizon, level } = self;
        let settings = Settings { samples, fit_from, sequences, horizon, level };
        let config = options.document()?.config().map_err(Failure::input)?;
        let out = options.out_ending_in("-theory");
        options.check_folder::<theory::Theory>(&out, &config.inputs())?;
        options.threads.start()?;

        let data = downloading("Downloading", |bar| data::load(config.request(), bar))?;
        let study = Study::new(&config, &data, settings).map_err(Failure::input)?;
        if options.dry_run {
            let (config, sizes) = (config.resolved(), study.sizes());
            return match options.json {
                true => console::print_json(&json!({ "config": config, "sizes": sizes })),
                false => console::print(format_args!("{config}\n# H(n) at n = {sizes:?}")),
            };
        }

        let bar = Progress::of_work("Measuring");
        let theory = study.measure(&move |share| bar.set_share(share)).map_err(Failure::input)?;
        saving::save(&theory, &out, !options.no_plots)?;
        theory.record.reference.warning().iter().for_each(console::warn);
        if options.json {
            return console::print_json(&json!(theory.record));
        }
        let tables = report::theory_tables(&theory).map(|table| table.to_string()).join("\n");
        console::print(format_args!("{tables}\nResults are in {}", out.display()))
    }
}
