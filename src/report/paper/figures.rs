//! One figure for each group of experiments, with a column for each data set.

use crate::number::short_number;
use crate::report::chart::{Figure, Panel, Row};
use crate::report::curves::Curves;
use crate::report::roster::Roster;
use crate::report::stack::{self, GRID_STRIP_HEIGHT, SHORT_RATIO_LABEL, Stack};
use crate::report::sweep::sweep_figure;
use crate::results::Measure;
use crate::studies::paper::{Paper, Part, RIVALS, Run};
use crate::sweep;

const TUNED: &str = "Each algorithm has its own tuned step size.";
const SHARED: &str = "All algorithms share the authors' step size.";
const ARRIVALS: [(&str, &str); 2] =
    [("skewed", "skewed arrivals (M = 8λ)"), ("poisson", "Poisson arrivals")];

/// Every figure, with the name of its file.
pub fn all(paper: &Paper) -> Vec<(String, Figure)> {
    let mut figures = Vec::new();
    let Some(first) = paper.parts.first() else { return figures };
    figures.extend(overview(paper, first).map(|figure| ("overview".to_owned(), figure)));
    for (arrivals, words) in ARRIVALS {
        let against_time = |measure, tuned, panel: fn(&Curves) -> Option<Panel>| {
            let column = |part| {
                let panel = |run| Some((1.0, titled(part, run, panel(&medians(run))?)));
                runs(part, arrivals, tuned).filter_map(panel).collect()
            };
            Figure {
                title: format!("{measure} under {words}"),
                subtitle: conditions(paper, tuned),
                hide_legend: false,
                legend_note: legend_note(first),
                rows: side_by_side(paper.parts.iter().map(column).collect()),
            }
        };
        let suboptimality =
            |tuned| against_time("Suboptimality", tuned, |it| Some(it.suboptimality()));
        figures.extend([
            (format!("suboptimality-{arrivals}"), suboptimality(true)),
            (format!("suboptimality-{arrivals}-shared-step"), suboptimality(false)),
            (
                format!("test-loss-{arrivals}"),
                against_time("Test loss", true, |it| it.panel_of(Measure::TEST_LOSS)),
            ),
        ]);
    }
    figures.extend([
        ("sensitivity-skew".into(), sensitivity(paper, "the bursts' size, M/λ", |it| &it.skew)),
        (
            "sensitivity-budget".into(),
            sensitivity(paper, "the budget ρ/λ, at M = 8λ", |it| &it.budget),
        ),
        ("sensitivity-time".into(), first_stream(paper)),
    ]);
    figures
}

/// The poster's picture: one data set under skewed arrivals, with a column for each budget.
fn overview(paper: &Paper, part: &Part) -> Option<Figure> {
    let column = |run| {
        let curves = medians(run);
        stack(
            titled(part, run, curves.suboptimality()),
            curves.panel_of(Measure::SAMPLE_RATIO).map(ratio_strip),
        )
    };
    let setting = &runs(part, "skewed", true).next()?.results.record.setting;
    let rate = short_number(setting.rate);
    let mut rows = side_by_side(runs(part, "skewed", true).map(column).collect());
    rows.first_mut()?.height = 1.25;
    Some(Figure {
        title: format!("Learning from a bursty stream: {}", part.title),
        subtitle: format!(
            "λ = {rate} points a tick, in bursts of 8λ; ρ gradients a tick. {}",
            conditions(paper, true)
        ),
        hide_legend: false,
        legend_note: legend_note(part),
        rows,
    })
}

/// One stream alone, because medians blur what a burst does.
fn first_stream(paper: &Paper) -> Figure {
    let column = |part| {
        let panels = |run: &Run| {
            let curves =
                Curves::one(&run.results, 0).expect("a run has a repeat").among(&four(run));
            let strips = curves
                .panel_of(Measure::SAMPLE_RATIO)
                .map(ratio_strip)
                .into_iter()
                .chain([curves.arrivals()]);
            stack(titled(part, run, curves.suboptimality()), strips)
        };
        runs(part, "skewed", true).flat_map(panels).collect()
    };
    Figure {
        title: format!("Sensitivity to time, under {}", ARRIVALS[0].1),
        subtitle: conditions(paper, true),
        hide_legend: false,
        legend_note: "the first repeat alone".into(),
        rows: side_by_side(paper.parts.iter().map(column).collect()),
    }
}

/// Late suboptimality and the sample-competitive ratio against a sweep's first key.
fn sensitivity(paper: &Paper, key: &str, study: fn(&Part) -> &sweep::Table) -> Figure {
    let mut legend_note = String::new();
    let mut column = |part: &Part| {
        let [suboptimality, ratio] =
            [Measure::LATE_SUBOPTIMALITY, Measure::SAMPLE_RATIO].map(|it| {
                let figure = sweep_figure(study(part), 0, it).unwrap_or_default();
                legend_note = figure.legend_note;
                figure.rows.into_iter().flat_map(|row| row.panels)
            });
        let pair = |(mut main, strip): (Panel, Panel)| {
            let facet = if main.title.is_empty() { "" } else { ", " };
            main.title = format!("{}{facet}{}", part.title, main.title);
            // The budgets are not side by side, so they need not share a range.
            main.y.include.clear();
            stack(main, [ratio_strip(strip)])
        };
        suboptimality.zip(ratio).flat_map(pair).collect()
    };
    let rows = side_by_side(paper.parts.iter().map(&mut column).collect());
    let subtitle =
        format!("Skewed arrivals, over the second half of the ticks. {}", conditions(paper, true));
    Figure {
        title: format!("Sensitivity to {key}"),
        subtitle,
        legend_note,
        hide_legend: false,
        rows,
    }
}

/// One run for each budget.
fn runs<'a>(part: &'a Part, arrivals: &'a str, tuned: bool) -> impl Iterator<Item = &'a Run> {
    part.runs.iter().filter(move |run| run.arrivals == arrivals && run.tuned == tuned)
}

/// The poster's four curves, without the variants.
fn four(run: &Run) -> Roster {
    Roster::of(&run.results.record.algorithms).showing(["strsaga"].into_iter().chain(RIVALS))
}

fn medians(run: &Run) -> Curves<'_> {
    Curves::all(&run.results).among(&four(run))
}

/// Which rule the plain STRSAGA and DynaSAGA followed, and whose step sizes they took.
fn conditions(paper: &Paper, tuned: bool) -> String {
    let config = paper.parts.first().map(|part| &part.time.config["algorithms"]["strsaga"]);
    let sampling = match config.and_then(|it| it["sampling"].as_str()) {
        Some("alternating") => "alternating sampling, as in the authors' code",
        _ => "uniform sampling, as on the poster",
    };
    format!("STRSAGA and DynaSAGA use {sampling}. {}", if tuned { TUNED } else { SHARED })
}

fn titled(part: &Part, run: &Run, panel: Panel) -> Panel {
    Panel { title: format!("{}, ρ/λ = {}", part.title, run.ratio), ..panel }
}

/// The sample-competitive ratio, under a label that fits a low panel.
fn ratio_strip(mut panel: Panel) -> Panel {
    (panel.title, panel.y.label) = (String::new(), SHORT_RATIO_LABEL.into());
    panel
}

fn legend_note(part: &Part) -> String {
    part.runs.first().map(|run| Curves::all(&run.results).legend_note()).unwrap_or_default()
}

fn stack(main: Panel, strips: impl IntoIterator<Item = Panel>) -> Stack {
    stack::stack(main, strips, GRID_STRIP_HEIGHT)
}

fn side_by_side(columns: Vec<Stack>) -> Vec<Row> {
    stack::rows(columns, usize::MAX)
}
