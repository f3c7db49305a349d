//! The figures and the report of one run.

use super::ReportError;
use super::chart::Figure;
use super::curves::Curves;
use super::html::Block;
use super::illustrated::Illustrated;
use super::roster::Roster;
use super::scores::{reference, score_table};
use super::stack::{STRIP_HEIGHT, rows, stack};
use super::step_size;
use super::words::{capitalised, short_paths, subtitle, title};
use crate::data::Description;
use crate::number::counted;
use crate::results::{Measure, Results, Setting};

impl Illustrated for Results {
    /// The data and the budget, such as "a9a, ρ/λ = 5".
    fn title(&self) -> String {
        title(&self.record.data, &self.record.setting, &self.record.config)
    }

    fn figures(&self) -> Vec<(String, Figure)> {
        let steps =
            step_size::panel(self, &Roster::of(&self.record.algorithms)).map(|panel| Figure {
                subtitle: subtitle(&self.record.setting),
                legend_note: step_size::LEGEND_NOTE.into(),
                ..Figure::grid(self.title(), 1, vec![panel])
            });
        let mut figures = time_figures(self, &Curves::all(self), "");
        figures.extend(steps.map(|figure| ("step-size".to_owned(), figure)));
        figures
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

/// The measures whose curves a folder has. The lead measure comes first.
pub(super) fn usual_measures(setting: &Setting) -> Vec<Measure> {
    let mut measures =
        vec![Measure::lead(setting), Measure::LATE_SUBOPTIMALITY, Measure::TEST_LOSS];
    measures.dedup();
    measures
}

fn time_figures(results: &Results, curves: &Curves, suffix: &str) -> Vec<(String, Figure)> {
    let setting = &results.record.setting;
    let strips: Vec<_> =
        curves.panel_of(Measure::SAMPLE_RATIO).into_iter().chain([curves.arrivals()]).collect();
    let figure = |measure: Measure| {
        let figure = Figure {
            title: results.title(),
            subtitle: subtitle(setting),
            legend_note: curves.legend_note(),
            rows: rows(vec![stack(curves.panel_of(measure)?, strips.clone(), STRIP_HEIGHT)], 1),
            hide_legend: false,
        };
        Some((format!("{}{suffix}", measure.curve_name().replace('_', "-")), figure))
    };
    usual_measures(setting).into_iter().filter_map(figure).collect()
}

/// A report gets passed on, so it names a file without the folders of the machine that read it.
pub(super) fn config_listing(summary: &str, config: &serde_json::Value) -> Block {
    let mut config = config.clone();
    for key in ["/data/path", "/data/test_path"] {
        if let Some(serde_json::Value::String(path)) = config.pointer_mut(key)
            && std::path::Path::new(path).is_absolute()
        {
            *path = short_paths(&[&path]).concat();
        }
    }
    // TOML has no null and no integer above 2⁶³.
    let text = toml::to_string(&config).unwrap_or_else(|_| format!("{config:#}"));
    Block::Listing { summary: summary.to_owned(), text }
}

fn provenance(results: &Results) -> Block {
    let record = &results.record;
    let (data, setting) = (&record.data, &record.setting);
    let streams = format!(
        "{} of {}, with {} to stream and {} to test on",
        counted(setting.repeats, "repeat"),
        counted(setting.ticks, "tick"),
        counted(setting.training_rows, "row"),
        setting.test_rows
    );
    let phases = record.seconds.iter().map(|(phase, seconds)| format!("{phase} {seconds:.2}"));
    let facts = [
        ("Streams", streams),
        ("Reference", reference(results)),
        ("Seconds", phases.collect::<Vec<_>>().join(", ")),
        ("Program", format!("strsaga {}", record.program.version)),
    ];
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    let known = known.map(|(name, value)| (name.to_owned(), value));
    Block::Facts(data_facts(data).into_iter().chain(known).collect())
}

/// What the data is, and how it was read.
pub(super) fn data_facts(data: &Description) -> Vec<(String, String)> {
    let shape = match data.users.zip(data.items) {
        Some((users, items)) => [(data.rows, "rating"), (users, "user"), (items, "item")],
        None => [(data.rows, "row"), (data.features, "feature"), (data.nonzeros, "nonzero")],
    };
    let shape = shape.map(|(count, noun)| counted(count, noun)).join(", ");
    let mut facts = vec![("Data".to_owned(), format!("{}: {shape}", data.name))];
    let reading = data.reading().into_iter();
    facts.extend(reading.map(|(name, line)| (capitalised(name), line)));
    facts.extend(data.label_mapping.clone().map(|mapping| ("Classes".to_owned(), mapping)));
    facts.extend(data.doubts().into_iter().map(|doubt| ("Warning".to_owned(), doubt)));
    facts.push(("Data hash".to_owned(), data.hash.clone()));
    facts
}
