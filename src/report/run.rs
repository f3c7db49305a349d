//! The figures and the report of one run.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::chart::{Figure, Panel, Row};
use super::scores::reference;
use super::{Block, Curves, Report, ReportError, Section, counted, scores, short_number};
use crate::data::Description;
use crate::results::{Results, Setting};

pub(super) const STRIP_HEIGHT: f64 = 0.22;

/// Writes a run's figures and its `report.html` into `folder`, and returns their paths.
pub fn draw_run(results: &Results, folder: &Path) -> Result<Vec<PathBuf>, ReportError> {
    let (figures, mut files) = draw_figures(results, None, folder)?;
    let sections = vec![run_section(results, figures)];
    files.push(Report { title: run_title(results), sections }.save(folder)?);
    Ok(files)
}

/// Writes the figures of all repeats, or of one, into `folder`. Returns them as blocks of a
/// report, and the paths.
pub fn draw_figures(
    results: &Results,
    repeat: Option<usize>,
    folder: &Path,
) -> Result<(Vec<Block>, Vec<PathBuf>), ReportError> {
    let (curves, suffix) = match repeat {
        Some(repeat) => (Curves::one(results, repeat)?, format!("-repeat-{repeat}")),
        None => (Curves::all(results), String::new()),
    };
    let strips: Vec<_> = curves.sample_ratio().into_iter().chain([curves.arrivals()]).collect();
    let mut plots = vec![("suboptimality", curves.suboptimality())];
    plots.extend(curves.test_loss().map(|panel| ("test-loss", panel)));

    let saved = plots.into_par_iter().map(|(stem, panel)| {
        let figure = Figure {
            title: run_title(results),
            subtitle: subtitle(&results.record.setting),
            legend_note: curves.legend_note(),
            rows: stack(panel, &strips, STRIP_HEIGHT),
        };
        let drawing = figure.draw()?;
        Ok((Block::figure(&drawing), drawing.save(folder, &format!("{stem}{suffix}"))?))
    });
    let (blocks, files): (_, Vec<_>) = saved.collect::<Result<_, ReportError>>()?;
    Ok((blocks, files.concat()))
}

/// The main panel above its strips, all on one time axis.
pub(super) fn stack(main: Panel, strips: &[Panel], strip_height: f64) -> Vec<Row> {
    let panels = [main].into_iter().chain(strips.iter().cloned());
    let row = |(index, panel)| Row {
        height: if index == 0 { 1.0 } else { strip_height },
        panels: vec![Panel { shares_x: index < strips.len(), ..panel }],
    };
    panels.enumerate().map(row).collect()
}

/// The data and the budget, such as "a9a, ρ/λ = 5".
pub fn run_title(results: &Results) -> String {
    title(&results.record.data, &results.record.setting, &results.record.config)
}

pub(super) fn title(data: &Description, setting: &Setting, config: &serde_json::Value) -> String {
    let actual = setting.budget as f64 / setting.rate;
    // ρ is rounded, so a config's ratio of 1 can come to 0.998.
    let asked = config["budget"]["ratio"].as_f64();
    let ratio = asked.filter(|asked| (actual / asked - 1.0).abs() < 0.02).unwrap_or(actual);
    if ratio.is_finite() {
        format!("{}, ρ/λ = {}", data.name, short_number(ratio))
    } else {
        format!("{}, ρ = {}", data.name, setting.budget)
    }
}

pub(super) fn subtitle(setting: &Setting) -> String {
    let loss = match setting.loss.as_str() {
        "factorization" => "matrix factorization".to_owned(),
        loss => format!("{loss} loss"),
    };
    let (rate, l2) = (short_number(setting.rate), short_number(setting.l2));
    format!("{}, λ = {rate}, ρ = {}; {loss}, μ = {l2}", setting.arrivals, setting.budget)
}

/// A run's scores, these figures, its provenance and its config, without a heading.
pub fn run_section(results: &Results, figures: Vec<Block>) -> Section {
    let mut blocks =
        vec![Block::Text(subtitle(&results.record.setting)), Block::Table(scores(results))];
    blocks.extend(figures);
    blocks.extend([provenance(results), config_listing("Config", &results.record.config)]);
    Section { heading: String::new(), blocks }
}

pub(super) fn config_listing(summary: &str, config: &serde_json::Value) -> Block {
    // TOML has no null and no integer above 2⁶³.
    let text = toml::to_string(config).unwrap_or_else(|_| format!("{config:#}"));
    Block::Listing { summary: summary.to_owned(), text }
}

fn provenance(results: &Results) -> Block {
    let record = &results.record;
    let (data, setting) = (&record.data, &record.setting);
    let shape = [(data.rows, "row"), (data.features, "feature"), (data.nonzeros, "nonzero")];
    let shape = shape.map(|(count, noun)| counted(count, noun)).join(", ");
    let streams = format!(
        "{} of {}, with {} to stream and {} to test on",
        counted(setting.repeats, "repeat"),
        counted(setting.ticks, "tick"),
        counted(setting.training_rows, "row"),
        setting.test_rows
    );
    let phases = record.seconds.iter().map(|(phase, seconds)| format!("{phase} {seconds:.2}"));
    let facts = [
        ("Data", format!("{}: {shape}", data.name)),
        ("Data hash", data.hash.clone()),
        ("Labels", data.label_mapping.clone().unwrap_or_default()),
        ("Streams", streams),
        ("Reference", reference(results)),
        ("Seconds", phases.collect::<Vec<_>>().join(", ")),
        ("Program", format!("strsaga {}", record.program_version)),
    ];
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    Block::Facts(known.map(|(name, value)| (name.to_owned(), value)).collect())
}
