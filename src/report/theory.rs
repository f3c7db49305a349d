//! The figure and the tables of the theory measurements.

use super::chart::{Axis, Dash, Figure, Line, Markers, Panel, Point, Rule, Scale, Style};
use super::curves::TIME;
use super::html::Block;
use super::illustrated::Illustrated;
use super::limits::{limits, tamest_peak};
use super::roster::algorithm_line;
use super::run::config_listing;
use super::score_text::MISSING;
use super::table::Table;
use super::words::{subtitle, title};
use crate::number::{counted, short_number};
use crate::studies::theory::{Competitor, ErrorRow, RatioRow, RiskRow, Settling, Theory};

/// A quotient this many times the tamest curve's peak has blown up.
const CEILING: f64 = 1e4;

impl Illustrated for Theory {
    /// Such as "The theory on a9a, ρ/λ = 5".
    fn title(&self) -> String {
        format!(
            "The theory on {}",
            title(&self.record.data, &self.record.setting, &self.record.config)
        )
    }

    fn figures(&self) -> Vec<(String, Figure)> {
        vec![("theory".into(), figure(self))]
    }

    fn blocks(&self, pictures: Vec<Block>) -> Vec<Block> {
        let tables = theory_tables(self).into_iter().map(Block::Table);
        tables.chain(pictures).chain([config_listing("Config", &self.record.config)]).collect()
    }
}

/// The fit, each algorithm's constants, and each process's i*.
pub fn theory_tables(theory: &Theory) -> [Table; 3] {
    let (record, fit, settings) = (&theory.record, theory.record.fit, theory.record.settings);
    let table = |columns: &[&str], rows, note| Table {
        columns: columns.iter().map(|&heading| heading.into()).collect(),
        rows,
        notes: vec![note],
    };
    let law = vec![
        format!("{} to {}", fit.from, fit.to),
        short_number(fit.kappa),
        format!("{:.2} ± {:.2}", fit.alpha, fit.alpha_error),
        format!("{:.2}×", fit.misfit),
    ];
    let constants = |it: &Competitor| {
        let numbers = [it.algorithm.step_size, it.late_c, it.largest_late_c, it.late_lemma];
        let numbers = numbers.map(|number| number.map_or(MISSING.into(), short_number));
        [it.algorithm.label.clone()].into_iter().chain(numbers).collect()
    };
    let settling = |it: &Settling| {
        let never = || format!("{} or more", settings.horizon);
        vec![it.arrivals.clone(), it.after.map_or_else(never, |tick| tick.to_string())]
    };
    [
        table(
            &["n", "κ", "α", "worst misfit"],
            vec![law],
            format!("H(n) ≈ κ·n^−α, from {} samples of each size.", settings.samples),
        ),
        table(
            &["algorithm", "step size", "mean c", "largest c", "lemma"],
            record.algorithms.iter().map(constants).collect(),
            format!(
                "Over the second half of the ticks, from {}; no c means divergence or no data.",
                counted(record.setting.repeats, "repeat")
            ),
        ),
        table(
            &["arrivals", "i*"],
            record.settling.iter().map(settling).collect(),
            format!(
                "At each tick after i*, up to {}, |T|/t^D ≥ {} in 99% of {} sequences.",
                settings.horizon, settings.level, settings.sequences
            ),
        ),
    ]
}

fn figure(theory: &Theory) -> Figure {
    let record = &theory.record;
    let theorem = quotients(theory, |row| [row.c_p10, row.c, row.c_p90]);
    let mut lemma = quotients(theory, |row| [row.lemma_p10, row.lemma, row.lemma_p90]);
    if record.algorithms.iter().all(|it| !it.algorithm.is("strsaga")) {
        lemma.message = "the config has no STRSAGA".into();
    }
    let labelled = |mut panel: Panel, title: &str, label: &str| {
        (panel.title, panel.y.label) = (title.into(), label.into());
        panel
    };
    let panels = vec![
        statistical_error(theory),
        labelled(theorem, "Theorem: risk-competitiveness", "c: suboptimality on Sᵢ / H(tᴰ)"),
        labelled(lemma, "Lemma: convergence on the sample", "suboptimality on T / H(|T|)"),
        sample_ratio(theory),
    ];
    let caveat = if record.reference.certified { "" } else { "; uncertified optima" };
    Figure {
        subtitle: format!("{}{caveat}", subtitle(&record.setting)),
        legend_note: format!(
            "algorithms: mean, 10th and 90th percentile of {}",
            counted(record.setting.repeats, "repeat")
        ),
        ..Figure::grid(theory.title(), 2, panels)
    }
}

fn statistical_error(theory: &Theory) -> Panel {
    let fit = theory.record.fit;
    let point = |&ErrorRow { size, error, standard_error }: &ErrorRow| Point {
        band: Some((error - standard_error, error + standard_error)),
        ..Point::new(size as f64, error)
    };
    let style = Style { dash: Dash::Blank, ..Style::NEUTRAL };
    let measured = Line::new("H(n) ± standard error", style, theory.errors.iter().map(point));
    let ends = [fit.from, fit.to].map(|size| Point::new(size as f64, fit.at(size)));
    let law = Line::new("fitted law", Style { colour: 0xd55e00, ..Style::NEUTRAL }, ends);
    Panel {
        title: format!("Statistical error: κ = {}, α = {:.2}", short_number(fit.kappa), fit.alpha),
        lines: vec![
            Line { markers: Markers::All, ..measured },
            Line { markers: Markers::None, ..law },
        ],
        ..Panel::new(Axis::new("sample size n", Scale::Log), Axis::new("H(n)", Scale::Log))
    }
}

/// A line for each algorithm that has these values: the lower end of a band, the mean, the upper.
fn quotients(theory: &Theory, values: fn(&RiskRow) -> [Option<f64>; 3]) -> Panel {
    let algorithms: Vec<_> =
        theory.record.algorithms.iter().map(|it| it.algorithm.clone()).collect();
    let point = |row: &RiskRow| {
        let [lower, mean, upper] = values(row);
        Point { x: row.time as f64, y: mean.unwrap_or(f64::NAN), band: lower.zip(upper) }
    };
    let line = |index: usize| {
        let rows = theory.risks.iter().filter(|row| row.algorithm == algorithms[index].label);
        let points: Vec<Point> = rows.map(point).collect();
        points.iter().any(|it| !it.y.is_nan()).then(|| algorithm_line(&algorithms, index, points))
    };
    let lines: Vec<Line> = (0..algorithms.len()).filter_map(line).collect();
    let y_limits =
        limits(&lines, [&Scale::Count, &Scale::Log], CEILING * tamest_peak(&lines).unwrap_or(1.0));
    let time = Axis::new(TIME, Scale::Count);
    Panel { lines, y_limits, ..Panel::new(time, Axis::new("", Scale::Log)) }
}

fn sample_ratio(theory: &Theory) -> Panel {
    let record = &theory.record;
    let lines = |(index, process): (usize, &Settling)| {
        let line = |label: &str, variant, value: fn(&RatioRow) -> Option<f64>| {
            let rows = theory.ratios.iter().filter(|row| row.arrivals == process.arrivals);
            let points =
                rows.map(|row| Point::new(row.time as f64, value(row).unwrap_or(f64::NAN)));
            Line::new(label, Style::spare(index).variant(variant), points)
        };
        let tenth = Line { markers: Markers::None, ..line("", 2, |row| row.p10) };
        [line(&process.arrivals, 0, |row| row.p01), tenth]
    };
    let y = Axis { include: vec![0.0, 1.0], ..Axis::new("|T| / tᴰ", Scale::Linear) };
    Panel {
        title: "Sample ratio: 1st percentile (10th dotted)".into(),
        lines: record.settling.iter().enumerate().flat_map(lines).collect(),
        rules: vec![Rule { y: record.settings.level, label: String::new(), floor: false }],
        ..Panel::new(Axis::new(TIME, Scale::Log), y)
    }
}
