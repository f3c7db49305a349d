//! `strsaga figure`.

use strsaga::experiment::results::Measure;
use strsaga::experiment::store::Stored;
use strsaga::report::chart::{Figure, Panel, Scale};
use strsaga::report::{Design, Selection, Strip};

use super::{changed, decaying, exploding, results, texts};
use crate::workspace::{Workspace, assert_says};

const GRID: &str =
    "[sweep]\n\"arrivals.kind\" = [\"skewed\", \"poisson\"]\n\"budget.ratio\" = [1, 5]";

fn swept() -> Workspace {
    let workspace = Workspace::new(GRID);
    workspace.expect(0, "sweep job.toml --out grid --no-plots");
    workspace
}

fn panels(figure: &Figure) -> Vec<&Panel> {
    figure.rows.iter().flat_map(|row| &row.panels).collect()
}

#[test]
fn a_sweep_becomes_a_grid_whose_rows_share_a_range() {
    let workspace = swept();
    let figure =
        Selection::of([workspace.path("grid")]).unwrap().figure(&Design::default()).unwrap();
    let titles = |row: usize| Vec::from_iter(figure.rows[row].panels.iter().map(|it| &*it.title));
    assert_eq!(titles(0), ["skewed arrivals, ρ/λ = 1", "skewed arrivals, ρ/λ = 5"]);
    assert_eq!(titles(1), ["Poisson arrivals, ρ/λ = 1", "Poisson arrivals, ρ/λ = 5"]);
    assert_eq!(figure.rows[0].panels[0].y_limits, figure.rows[0].panels[1].y_limits);
}

#[test]
fn every_text_is_the_users_to_set_or_leave_out() {
    let workspace = swept();
    let drawn = |options: &str| {
        workspace.expect(0, &format!("figure grid --out f.svg --width 3.25in {options}"));
        workspace.read("f.svg")
    };
    let svg = drawn(
        "--where budget.ratio=5.0 --title Mine --rename 'sgd=η=<1>' --panel-title A --panel-title B \
         --x-label days --y-label gap --legend-note '' --strips sample-ratio,arrivals",
    );
    assert!(svg.contains(r#" width="234pt""#));
    for text in ["Mine", "η=&lt;1&gt;", "STRSAGA", "A", "B", "days", "gap", "arrived", "|T| / tᴰ"]
    {
        assert!(texts(&svg).contains(&text), "{text}: {:?}", texts(&svg));
    }
    assert!(!svg.contains("median") && !svg.contains("SGD"));
    let bare = drawn("--no-legend --no-panel-titles --x-label '' --y-label ''");
    assert!(texts(&bare).iter().all(|text| !text.contains(char::is_alphabetic)), "{bare}");
    let chosen = drawn("--algorithms sgd --measure test_auc --against budget.ratio");
    assert_says(&chosen, &["SGD", "test AUC", "ρ/λ", "Poisson"]);
    assert!(!chosen.contains("STRSAGA"));
}

#[test]
fn an_algorithm_keeps_its_name_and_style_across_runs() {
    let workspace = Workspace::new("");
    let variants = ["a={kind='sgd',step_size=0.1}", "b={kind='sgd',step_size=0.2,title='Bee'}"];
    let run = |out, set: &str| {
        workspace.expect(
            0,
            &format!("run job.toml --no-plots --out {out} --set \"algorithms={{{set}}}\""),
        )
    };
    run("one", &variants.join(","));
    run("two", "b={kind='sgd',step_size=0.2}");
    let both = Selection::of(["one", "two"].map(|it| workspace.path(it))).unwrap();
    let figure = both.figure(&Design::default()).unwrap();
    let [one, two] = panels(&figure)[..] else { panic!("two panels") };
    assert_eq!([&*one.title, &two.title], ["one", "two"]);
    assert_eq!((&*two.lines[0].label, two.lines[0].style), ("Bee", one.lines[1].style));
    let alone = both.algorithms(&["b"]).unwrap().figure(&Design::default()).unwrap();
    assert_eq!(panels(&alone)[0].lines[0].style, one.lines[1].style);
}

#[test]
fn logarithmic_time_shows_the_early_ticks() {
    let workspace = Workspace::new("");
    let steep = |repeat, time, algorithm| decaying(repeat, time, algorithm) / (time * time) as f64;
    results(2, 10_000, steep).save(&workspace.path("long"), None).unwrap();
    let design = Design { log_time: true, strips: vec![Strip::Arrivals], ..Design::default() };
    let figure = Selection::of([workspace.path("long")]).unwrap().figure(&design).unwrap();
    assert!(panels(&figure).iter().all(|panel| panel.x.scale == Scale::Log));
    assert!(panels(&figure)[0].y_limits.unwrap().1 >= steep(0, 1, 3));
    assert!(figure.draw().unwrap().svg().len() < 150_000);
}

#[test]
fn a_divergence_is_noted_at_its_own_panel() {
    let workspace = Workspace::new("");
    results(3, 50, decaying).save(&workspace.path("calm"), None).unwrap();
    let wild = changed(results(3, 50, exploding), |record| record.data.name = "wild".into());
    wild.save(&workspace.path("wild"), None).unwrap();
    workspace.expect(0, "figure calm wild --out f.svg --no-panel-titles");
    let svg = workspace.read("f.svg");
    assert!(
        texts(&svg).contains(&"SGD") && texts(&svg).contains(&"SGD: diverged in 3 of 3 repeats")
    );

    let measures = vec![Measure::LATE_SUBOPTIMALITY, Measure::TEST_LOSS];
    let both = Selection::of(["calm", "wild"].map(|it| workspace.path(it))).unwrap();
    let figure = both.figure(&Design { measures, ..Design::default() }).unwrap();
    assert_eq!(figure.rows[1].panels[1].title, "wild");
    assert_eq!(figure.rows[1].panels[1].y.label, "test loss");
}

#[test]
fn mistakes_are_named_and_write_nothing() {
    let workspace = swept();
    for (options, words) in [
        ("grid --rename sdg=x", "no name `sdg`; these results have strsaga, sgd"),
        ("grid --rename sgd", "an equals sign"),
        ("grid --where budget.ratio=2", "these results have 1, 5"),
        ("grid --where ratio=1", "arrivals.kind, budget.ratio"),
        ("grid --algorithms adam", "no algorithm `adam`"),
        ("grid --measure auc", "test_auc"),
        ("grid --panel-title A", "4 in all, not 1"),
        ("grid --columns 4 --width 3in", "too narrow for 4 columns"),
        ("grid --y-limits 0,1", "above 0"),
        ("grid --repeat 3", "no repeat 3"),
        ("grid --against step-size", "no saved tuning"),
        ("grid --against seed", "time, step-size, arrivals.kind"),
        ("grid --against budget.ratio --log-time", "only for curves against time"),
        ("grid --measure sample_ratio --algorithms sgd", "no sample_ratio"),
        (".", "such as ./grid"),
        ("nowhere", "nowhere"),
    ] {
        assert_says(&workspace.expect(2, &format!("figure {options} --out f.pdf")).err, &[words]);
    }
    assert!(!workspace.path("f.pdf").exists());
}

#[test]
fn only_its_own_drawing_is_replaced_unasked() {
    let workspace = swept();
    workspace.write("f.pdf", "mine");
    assert_says(&workspace.expect(2, "figure grid --out f.pdf").err, &["--overwrite"]);
    assert_eq!(workspace.read("f.pdf"), "mine");
    workspace.expect(0, "figure grid --out f.pdf --overwrite");
    workspace.expect(0, "figure grid --out f.pdf");
    assert!(std::fs::read(workspace.path("f.pdf")).unwrap().starts_with(b"%PDF"));
}
