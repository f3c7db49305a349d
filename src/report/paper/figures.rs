//! One figure for each group of experiments, with a column for each data set.

use crate::number::short_number;
use crate::report::chart::{Figure, Panel, Row};
use crate::report::curves::Curves;
use crate::report::run::STRIP_HEIGHT;
use crate::report::sweep::sweep_figure;
use crate::results::{Measure, Results};
use crate::studies::paper::{Paper, Part, Run};
use crate::sweep;

const TUNED: &str = "Each algorithm has its own tuned step size.";
const SHARED: &str = "All algorithms share the authors' step size.";
const ARRIVALS: [(&str, &str); 2] =
    [("skewed", "skewed arrivals (M = 8λ)"), ("poisson", "Poisson arrivals")];

/// Panels from top to bottom, each with its height.
type Column = Vec<(f64, Panel)>;

/// Every figure, with the name of its file.
pub fn all(paper: &Paper) -> Vec<(String, Figure)> {
    let mut figures = Vec::new();
    let Some(first) = paper.parts.first() else { return figures };
    figures.extend(overview(first).map(|figure| ("overview".to_owned(), figure)));
    for (arrivals, words) in ARRIVALS {
        let against_time = |measure, tuned, panel: fn(&Curves) -> Option<Panel>| {
            let column = |part| {
                let panel = |run| Some((1.0, titled(part, run, panel(&Curves::all(&four(run)))?)));
                runs(part, arrivals, tuned).filter_map(panel).collect()
            };
            Figure {
                title: format!("{measure} under {words}"),
                subtitle: if tuned { TUNED } else { SHARED }.into(),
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
fn overview(part: &Part) -> Option<Figure> {
    let column = |run| {
        let results = four(run);
        let curves = Curves::all(&results);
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
        subtitle: format!("λ = {rate} points a tick, in bursts of 8λ; ρ gradients a tick. {TUNED}"),
        legend_note: legend_note(part),
        rows,
    })
}

/// One stream alone, because medians blur what a burst does.
fn first_stream(paper: &Paper) -> Figure {
    let column = |part| {
        let panels = |run| {
            let results = four(run);
            let curves = Curves::one(&results, 0).expect("a run has a repeat");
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
        subtitle: TUNED.into(),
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
        let certified = study(part).cells.iter().all(|cell| cell.board.reference.certified);
        let caveat = if certified { "" } else { "\n(uncertified reference)" };
        let pair = |(mut main, strip): (Panel, Panel)| {
            let facet = if main.title.is_empty() { "" } else { ", " };
            main.title = format!("{}{facet}{}", part.title, main.title);
            main.y.label = format!("late suboptimality{caveat}");
            // The budgets are not side by side, so they need not share a range.
            main.y.include.clear();
            stack(main, [ratio_strip(strip)])
        };
        suboptimality.zip(ratio).flat_map(pair).collect()
    };
    let rows = side_by_side(paper.parts.iter().map(&mut column).collect());
    let subtitle = format!("Skewed arrivals, over the second half of the ticks. {TUNED}");
    Figure { title: format!("Sensitivity to {key}"), subtitle, legend_note, rows }
}

/// One run for each budget.
fn runs<'a>(part: &'a Part, arrivals: &'a str, tuned: bool) -> impl Iterator<Item = &'a Run> {
    part.runs.iter().filter(move |run| run.arrivals == arrivals && run.tuned == tuned)
}

/// A run with only the poster's four curves.
fn four(run: &Run) -> Results {
    let plain = |label: &str| crate::algorithm::Kind::named(label).is_some();
    let mut results = run.results.clone();
    results.record.algorithms.retain(|algorithm| plain(&algorithm.label));
    results.curves.retain(|row| plain(&row.algorithm));
    results
}

fn titled(part: &Part, run: &Run, panel: Panel) -> Panel {
    Panel { title: format!("{}, ρ/λ = {}", part.title, run.ratio), ..panel }
}

/// The sample-competitive ratio, under a label that fits a low panel.
fn ratio_strip(mut panel: Panel) -> Panel {
    (panel.title, panel.y.label) = (String::new(), "|T| / tᴰ".into());
    panel
}

fn legend_note(part: &Part) -> String {
    part.runs.first().map(|run| Curves::all(&run.results).legend_note()).unwrap_or_default()
}

/// A panel above its strips, on one horizontal axis.
fn stack(main: Panel, strips: impl IntoIterator<Item = Panel>) -> Column {
    let strips: Vec<Panel> = strips.into_iter().collect();
    let rows = crate::report::run::stack(main, &strips, 1.5 * STRIP_HEIGHT).into_iter();
    rows.flat_map(|row| row.panels.into_iter().map(move |panel| (row.height, panel))).collect()
}

fn side_by_side(columns: Vec<Column>) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (level, (height, panel)) in columns.into_iter().flat_map(|it| it.into_iter().enumerate()) {
        match rows.get_mut(level) {
            Some(row) => row.panels.push(panel),
            None => rows.push(Row { height, panels: vec![panel] }),
        }
    }
    rows
}
