//! The figures and the report of one run.

use super::chart::{Figure, Panel, Row};
use super::curves::Curves;
use super::files::ReportError;
use super::html::Block;
use super::illustrated::Illustrated;
use super::scores::{reference, score_table};
use crate::data::Description;
use crate::number::{counted, short_number};
use crate::results::{Measure, Order, Results, Setting};

pub(super) const STRIP_HEIGHT: f64 = 0.22;

impl Illustrated for Results {
    /// The data and the budget, such as "a9a, ρ/λ = 5".
    fn title(&self) -> String {
        title(&self.record.data, &self.record.setting, &self.record.config)
    }

    fn figures(&self) -> Vec<(String, Figure)> {
        time_figures(self, &Curves::all(self), "")
    }

    fn blocks(&self, pictures: Vec<Block>) -> Vec<Block> {
        let top = [Block::Text(subtitle(&self.record.setting)), Block::Table(score_table(self))];
        let bottom = [provenance(self), config_listing("Config", &self.record.config)];
        top.into_iter().chain(pictures).chain(bottom).collect()
    }
}

pub(super) fn figures_of_repeat(
    results: &Results,
    repeat: usize,
) -> Result<Vec<(String, Figure)>, ReportError> {
    Ok(time_figures(results, &Curves::one(results, repeat)?, &format!("-repeat-{repeat}")))
}

/// The lead measure comes first.
fn time_figures(results: &Results, curves: &Curves, suffix: &str) -> Vec<(String, Figure)> {
    let setting = &results.record.setting;
    let strips: Vec<_> =
        curves.panel_of(Measure::SAMPLE_RATIO).into_iter().chain([curves.arrivals()]).collect();
    let mut measures =
        vec![Measure::lead(setting), Measure::LATE_SUBOPTIMALITY, Measure::TEST_LOSS];
    measures.dedup();
    let figure = |measure: Measure| {
        let figure = Figure {
            title: results.title(),
            subtitle: subtitle(setting),
            legend_note: curves.legend_note(),
            rows: stack(curves.panel_of(measure)?, &strips, STRIP_HEIGHT),
        };
        Some((format!("{}{suffix}", measure.curve_name().replace('_', "-")), figure))
    };
    measures.into_iter().filter_map(figure).collect()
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
    let loss = setting.loss.title();
    let (rate, l2) = (short_number(setting.rate), short_number(setting.l2));
    let order = (setting.order != Order::Shuffled).then(|| format!(" {}", setting.order.title()));
    let (arrivals, order, budget) = (&setting.arrivals, order.unwrap_or_default(), setting.budget);
    format!("{arrivals}{order}, λ = {rate}, ρ = {budget}; {loss}, μ = {l2}")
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
        ("Program", format!("strsaga {}", record.program.version)),
    ];
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    Block::Facts(known.map(|(name, value)| (name.to_owned(), value)).collect())
}
