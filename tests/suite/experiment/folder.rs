//! What is saved comes back, and nothing else in the folder is lost.

use std::path::Path;

use strsaga::experiment::config::Config;
use strsaga::experiment::results::{Results, Scorecard};
use strsaga::experiment::store::{FolderError, Stored};
use strsaga::experiment::{self, sweep};

use crate::workspace::{Workspace, assert_says, rows};

fn saved(workspace: &Workspace) -> Results {
    let results = experiment::run(&Config::read(&workspace.path("job.toml")).unwrap()).unwrap();
    assert_eq!(results.save(&workspace.path("out"), None).unwrap().earlier, None);
    results
}

#[test]
fn a_run_reads_back_exactly() {
    let workspace = Workspace::new("algorithms.'a, \"b\" <c>' = { kind = 'sgd', step_size = 1e9 }");
    let results = saved(&workspace);
    assert_eq!(Results::load(&workspace.path("out")).unwrap(), results);

    let mut summary = csv::Reader::from_path(workspace.path("out/summary.csv")).unwrap();
    let column = summary.headers().unwrap().iter().position(|name| name == "suboptimality");
    let last_tick = summary.records().nth(9 * 3).unwrap().unwrap();
    let mut finals = [0, 1, 2].map(|repeat| results.row(repeat, 10, 0).suboptimality.unwrap());
    finals.sort_by(f64::total_cmp);
    assert_eq!(last_tick[column.unwrap()].parse(), Ok(finals[1]));
}

#[test]
fn stored_results_of_format_1_still_open() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/sweep-format-1");
    let table = sweep::load(&stored).unwrap();
    assert_eq!(table.axes[0].values, ["1", "2"]);
    assert_eq!(Results::LAYOUT.find(&stored).unwrap().len(), 2);
    for cell in &table.cells {
        let run = Results::load(&stored.join(&cell.folder)).unwrap();
        assert_eq!((run.curves().len(), &run.record().setting), (12, &cell.board.setting));
        let last =
            |cards: &[Scorecard]| cards[0].spread("final_suboptimality".parse().unwrap()).unwrap();
        assert_eq!(last(&run.scoreboard().cards), last(&cell.board.cards));
    }
}

#[test]
fn stored_results_of_format_2_still_open() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let table = sweep::load(&fixtures.join("sweep-format-2")).unwrap();
    let run = Results::load(&fixtures.join("sweep-format-2").join(&table.cells[0].folder)).unwrap();
    let (first, algorithms) = (run.row(0, 1, 0), &run.record().algorithms);
    assert_eq!((first.test.auc, first.next_weight), (Some(0.6571428571428571), 29.0));
    assert_eq!((algorithms[0].display_name(), algorithms[1].cost), ("Plain SGD".into(), Some(2.0)));
    assert_eq!((run.tuning().len(), &run.tuning()[6].settings["average"]), (8, &true.into()));
    assert_eq!(run.record().data.table.as_ref().unwrap().columns.len(), 7);
    assert_eq!(table.cells[0].board.ratio(&table.cells[0].board.cards[1]).unwrap().repeats, 2);

    let theory = experiment::theory::load(&fixtures.join("theory-format-2")).unwrap();
    assert_eq!((theory.record.settings.horizon, theory.ratios.is_empty()), (4, false));
}

#[test]
fn damaged_and_newer_results_are_refused() {
    let workspace = Workspace::new("");
    saved(&workspace);
    let curves = workspace.read("out/curves.csv");
    let mut lines: Vec<&str> = curves.lines().collect();
    lines.swap(1, 2);
    for damaged in [lines.join("\n"), lines[..20].join("\n"), curves.replace("ok", "fine")] {
        workspace.write("out/curves.csv", damaged);
        assert!(matches!(Results::load(&workspace.path("out")), Err(FolderError::Damaged { .. })));
    }
    workspace.write("out/run.json", r#"{"format_version": 3}"#);
    let error = Results::load(&workspace.path("out")).unwrap_err().to_string();
    assert_says(&error, &["format version 3", "upgrade"]);
}

#[test]
fn a_rerun_replaces_its_own_results_and_all_their_figures() {
    let workspace = Workspace::new("");
    workspace.expect(0, "run job.toml --out out --no-plots");
    workspace.write("out/notes.txt", "mine");
    let before = workspace.files("out");
    workspace.expect(0, "run job.toml --out out");
    workspace.expect(0, "plot out --repeat 2");
    workspace.expect(0, "run job.toml --out out --no-plots");
    assert_eq!(workspace.files("out"), before);
}

#[test]
fn a_users_own_figure_outlives_a_rerun() {
    let workspace = Workspace::new("");
    workspace.expect(0, "run job.toml --out out --no-plots");
    workspace.write("out/suboptimality.png", "mine");
    workspace.expect(0, "run job.toml --out out --no-plots");
    assert_eq!(workspace.read("out/suboptimality.png"), "mine");
    workspace.expect(0, "run job.toml --out out");
    assert_eq!(workspace.read("out/earlier-1/suboptimality.png"), "mine");
    assert!(!workspace.path("out/earlier-1/curves.csv").exists());
}

#[test]
fn a_users_copy_of_our_figure_outlives_a_rerun() {
    let workspace = Workspace::new("");
    workspace.expect(0, "run job.toml --out out");
    let figure = workspace.read("out/suboptimality.svg");
    let copies = ["out/paper-fig3.svg", "out/sweep-by-me.svg"];
    copies.iter().for_each(|copy| workspace.write(copy, &figure));
    workspace.expect(0, "run job.toml --out out");
    assert!(copies.iter().all(|copy| workspace.read(copy) == figure));
}

#[test]
fn other_results_are_set_aside() {
    let workspace = Workspace::new("");
    workspace.write("out/summary.csv", "someone else's");
    workspace.expect(0, "run job.toml --out out");
    assert_eq!(workspace.read("out/earlier-1/summary.csv"), "someone else's");

    let first = workspace.read("out/curves.csv");
    let printed = workspace.expect(0, "run job.toml --out out --no-plots --set seed=1");
    assert_says(&printed.err, &["earlier-2"]);
    assert_eq!(workspace.read("out/earlier-2/curves.csv"), first);
    assert!(workspace.path("out/earlier-2/suboptimality.png").exists());
    assert!(!workspace.path("out/suboptimality.png").exists());

    let second = workspace.read("out/curves.csv");
    workspace.write("rows.svm", rows(2));
    workspace.expect(0, "run job.toml --out out --no-plots --set seed=1");
    assert_eq!(workspace.read("out/earlier-3/curves.csv"), second);
}

#[test]
fn an_edited_trace_is_another_experiment() {
    let workspace = Workspace::new("");
    for trace in ["10\n30", "30\n10"] {
        workspace.write("counts", trace);
        let sets = "--set arrivals.kind=trace --set arrivals.path=counts";
        workspace.expect(0, &format!("run job.toml --out out --no-plots {sets}"));
    }
    let first_count = |dir| Results::load(&workspace.path(dir)).unwrap().curves()[0].arrived;
    assert_eq!((first_count("out/earlier-1"), first_count("out")), (10, 30));
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_what_is_in_the_way_is_found_before_the_work() {
    let workspace = Workspace::new("");
    workspace.expect(0, "run job.toml --out out --no-plots");
    std::fs::rename(workspace.path("out/curves.csv"), workspace.path("kept.csv")).unwrap();
    std::os::unix::fs::symlink("../kept.csv", workspace.path("out/curves.csv")).unwrap();
    workspace.write("kept.csv", "stale");
    workspace.expect(0, "run job.toml --out out --no-plots");
    assert!(
        workspace.path("out/curves.csv").is_symlink()
            && workspace.read("kept.csv").starts_with("repeat,")
    );

    let endless = "run job.toml --set budget.rho=1e12";
    workspace.write("data/curves.csv", rows(1));
    assert_says(
        &workspace.expect(3, &format!("{endless} --out data --set data.path=data/curves.csv")).err,
        &["curves.csv", "input"],
    );
    assert!(
        std::process::Command::new("mkfifo")
            .arg(workspace.path("out/report.html"))
            .status()
            .unwrap()
            .success()
    );
    assert_says(&workspace.expect(3, &format!("{endless} --out out")).err, &["report.html"]);
}

#[test]
fn figures_outlive_a_rerun_that_cannot_draw() {
    let workspace = Workspace::new("");
    workspace.expect(0, "run job.toml --out out");
    let (before, results) =
        (workspace.files("out"), Results::load(&workspace.path("out")).unwrap());
    let saved =
        results.save(&workspace.path("out"), Some(&|_, _| Err("the disk is full".into()))).unwrap();
    assert!(saved.undrawn.is_some() && workspace.files("out") == before);
}
