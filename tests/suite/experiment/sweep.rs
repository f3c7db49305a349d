//! `strsaga sweep`: the same bytes however the cells came to be run.

use std::fs;
use std::process::Stdio;

use strsaga::experiment::config::Document;
use strsaga::experiment::results::{Measure, Program, Results};
use strsaga::experiment::store::Stored;
use strsaga::experiment::sweep;

use crate::setup::on_threads;
use crate::workspace::{Workspace, assert_says, rows};

pub const GRID: &str = "[sweep]\n'budget.ratio' = [1, 2, 5]\n'model.l2' = [1e-2, 1e-3]\n";
const SWEEP: &str = "sweep job.toml --no-plots";

#[test]
fn each_cell_equals_a_separate_run() {
    let workspace = Workspace::new(&format!("[algorithms.dynasaga]\n{GRID}"));
    let document = Document::read(&workspace.path("job.toml")).unwrap();
    let table = sweep::run(document, &workspace.path("out")).unwrap().table;
    assert_eq!(sweep::load(&workspace.path("out")).unwrap(), table);
    assert_eq!(table.cells.len(), 6);
    for cell in &table.cells {
        let sets: String =
            table.values(cell).map(|(key, it)| format!(" --set {key}={it}")).collect();
        workspace.expect(0, &format!("run job.toml --no-plots --out alone{sets}"));
        let alone = Results::load(&workspace.path("alone")).unwrap();
        let swept = Results::load(&workspace.path("out").join(&cell.folder)).unwrap();
        assert_eq!(alone.curves(), swept.curves());
        assert_eq!(
            alone.scoreboard().ratio(&alone.score(0)),
            cell.board.ratio(&cell.board.cards[0])
        );
    }
    let csv = workspace.read("out/sweep.csv");
    assert!(csv.starts_with("budget.ratio,model.l2,algorithm,late_suboptimality,"));
    let late = table.cells[3].board.cards[1].spread(Measure::LATE_SUBOPTIMALITY).unwrap().median;
    assert_says(&csv, &[&format!("\n2,0.001,sgd,{late},")]);
    assert_says(&workspace.expect(0, "run job.toml --dry-run").err, &["base case only"]);
}

#[test]
fn a_grown_grid_runs_only_what_is_missing() {
    let workspace = Workspace::new(GRID);
    let computed = |more: &str| workspace.json(0, &format!("{SWEEP} {more}"))["computed"].clone();
    assert_eq!(computed("--out whole --jobs 1"), 6);
    assert_eq!(computed("--out grown --set model.l2=0.01 --set sweep.budget.ratio=5,1"), 2);
    assert_eq!(computed("--out grown --jobs 4"), 4);
    assert_eq!(computed("--out grown"), 0);
    assert_eq!(workspace.files("grown"), workspace.files("whole"));

    let earlier = workspace.read("grown/sweep.csv");
    workspace.write("rows.svm", rows(2));
    assert_eq!(computed("--out grown"), 6);
    assert_eq!(workspace.read("grown/earlier-1/sweep.csv"), earlier);
}

#[test]
fn a_killed_sweep_resumes_to_the_same_bytes() {
    let workspace = Workspace::new(&format!("{GRID}seed = [0, 1, 2, 3, 4, 5, 6, 7]"));
    workspace.expect(0, &format!("{SWEEP} --out whole"));
    let mut resumed = 0;
    for begun in [1, 5, 17, 30, 48] {
        let (out, cells) = (format!("killed-{begun}"), format!("killed-{begun}/cells"));
        let mut command = workspace.command(&format!("{SWEEP} --out {out}"));
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        while fs::read_dir(workspace.path(&cells)).map_or(0, Iterator::count) < begun {
            assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
        }
        child.kill().unwrap();
        child.wait().unwrap();

        let runs = Results::LAYOUT.find(&workspace.path(&out)).unwrap();
        let finished = runs.iter().filter(|run| run.join("curves.csv").exists()).count();
        assert_eq!(workspace.json(0, &format!("{SWEEP} --out {out}"))["computed"], 48 - finished);
        assert_eq!(workspace.files(&out), workspace.files("whole"));
        resumed += 48 - finished;
    }
    assert!(resumed > 0, "no kill came in time");
}

#[test]
fn a_damaged_cell_is_run_again() {
    let workspace = Workspace::new(GRID);
    let folder = workspace.json(0, &format!("{SWEEP} --out out"))["cells"][2]["folder"].clone();
    let before = workspace.files("out");
    workspace.write(&format!("{}/curves.csv", folder.as_str().unwrap()), "repeat,ti");
    assert_eq!(workspace.json(0, &format!("{SWEEP} --out out"))["computed"], 1);
    assert_eq!(workspace.files("out"), before);
}

#[test]
fn processes_can_share_a_folder() {
    let workspace = Workspace::new(&format!("{GRID}seed = [0, 1, 2, 3]"));
    workspace.expect(0, &format!("{SWEEP} --out alone"));
    let start = |_| {
        workspace.command(&format!("{SWEEP} --out shared")).stdout(Stdio::null()).spawn().unwrap()
    };
    for mut child in [(); 3].map(start) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(workspace.files("shared"), workspace.files("alone"));
}

#[test]
fn shards_add_up_to_the_whole() {
    let workspace = Workspace::new(GRID);
    workspace.expect(0, &format!("{SWEEP} --out whole"));
    let shard = |number| {
        let summary = workspace.json(0, &format!("{SWEEP} --out parts --shard {number}/4"));
        summary["computed"].as_u64().unwrap()
    };
    assert_eq!([1, 2, 4].map(shard), [1, 2, 2]);
    assert!(!workspace.path("parts/sweep.csv").exists());
    let complaint = workspace.expect(3, &format!("{SWEEP} --out parts --collect")).err;
    assert_says(&complaint, &["1 of 6 cells", "budget.ratio=1, model.l2=0.001"]);
    assert_eq!(shard(3), 1);
    workspace.expect(0, &format!("{SWEEP} --out parts --collect"));
    assert_eq!(workspace.files("parts"), workspace.files("whole"));
    assert_says(&workspace.expect(2, &format!("{SWEEP} --shard 0/4")).err, &["from 1 to N"]);
}

#[test]
fn failed_cells_are_listed_and_stop_no_others() {
    let grid = "[sweep]\ndata.path = ['later.svm', 'rows.svm']\nbudget.ratio = [1e-3, 1]";
    let workspace = Workspace::new(grid);
    assert_says(
        &workspace.expect(2, SWEEP).err,
        &[
            "3 of 4 cells",
            "data.path=later.svm, budget.ratio=0.001",
            "data.path=later.svm, budget.ratio=1",
            "data.path=rows.svm, budget.ratio=0.001",
            "ρ = 0",
        ],
    );
    assert_eq!(sweep::load(&workspace.path("results/job")).unwrap().cells[0].number, 3);
    workspace.write("later.svm", rows(2));
    assert_eq!(workspace.json(2, SWEEP)["computed"], 1);
}

#[test]
fn an_invalid_cell_is_found_before_any_runs() {
    let workspace =
        Workspace::new("[sweep]\nmodel.loss = ['factorization', 'squared']\nmodel.rank = [2]");
    assert_says(&workspace.expect(2, SWEEP).err, &["line 9", "model.loss=squared, model.rank=2"]);
    assert!(!workspace.path("results").exists());
}

#[test]
fn checks_apply_to_every_cell_without_running_it_again() {
    let workspace = Workspace::new("[sweep]\n'algorithms.*.step_size' = [0.05, 1e9]");
    workspace.expect(0, SWEEP);
    let checked = format!("{SWEEP} --set 'check=[{{algorithm=\"sgd\", at_most=1}}]'");
    let complaint = workspace.expect(1, &checked).err;
    assert_says(&complaint, &["1 of 2 checks", "step_size=1000000000.0: late subopt"]);
    let summary = workspace.json(1, &checked);
    assert_eq!(summary["computed"], 0);
    assert_eq!(
        [0, 1].map(|cell| summary["cells"][cell]["checks"][0]["passed"] == true),
        [true, false]
    );
    let table = sweep::load(&workspace.path("results/job")).unwrap();
    assert_eq!(
        table.cells[1].board.cards[0].spread(Measure::LATE_SUBOPTIMALITY).unwrap().median,
        f64::INFINITY
    );
}

#[test]
fn figures_can_be_added_later() {
    let workspace = Workspace::new("[sweep]\nbudget.ratio = [1, 2]");
    workspace.expect(0, SWEEP);
    let summary = workspace.json(0, "sweep job.toml");
    assert_eq!(summary["computed"], 0);
    let cell = summary["cells"][1]["folder"].as_str().unwrap();
    assert!(workspace.path(cell).join("suboptimality.png").exists());

    let figure = "results/job/sweep-by-budget-ratio-late-suboptimality.svg";
    let drawn = workspace.read(figure);
    assert_says(&workspace.expect(0, "plot results").out, &["1 sweep and 2 runs"]);
    fs::remove_file(workspace.path(figure)).unwrap();
    fs::remove_dir_all(workspace.path("results/job/cells")).unwrap();
    workspace.expect(0, "plot results/job");
    assert_eq!(workspace.read(figure), drawn);
    assert_says(&workspace.read("results/job/report.html"), &["Sweep of budget.ratio"]);
}

#[test]
fn a_cell_of_other_source_is_run_again() {
    let workspace = Workspace::new(GRID);
    let folder = workspace.json(0, SWEEP)["cells"][2]["folder"].clone();
    let (record, source) =
        (format!("{}/run.json", folder.as_str().unwrap()), Program::current().source);
    assert_says(&workspace.read(&record), &[&source]);
    workspace.write(&record, workspace.read(&record).replace(&source, "0123"));
    assert_eq!(workspace.json(0, SWEEP)["computed"], 1);
}

#[test]
fn a_sweep_runs_inside_a_pool_of_one_thread() {
    let workspace = Workspace::new(GRID);
    let document = Document::read(&workspace.path("job.toml")).unwrap();

    assert_eq!(on_threads(1, || sweep::run(document, &workspace.path("out"))).unwrap().computed, 6);
}

#[test]
fn each_case_has_its_own_data_loss_and_penalty() {
    let cases = "[sweep]\nbudget.ratio = [1, 2]
        [[sweep.case]]\ndata.path = 'other.svm'
        [[sweep.case]]\nname = 'values'\nmodel = { loss = 'squared', l2 = 0.5 }";
    let workspace = Workspace::new(cases);
    workspace.write("other.svm", rows(2));
    let cells = &workspace.json(0, SWEEP)["cells"];
    let facts = |cell: &serde_json::Value| {
        serde_json::json!([
            cell["values"]["case"],
            cell["data"]["name"],
            cell["setting"]["loss"],
            cell["setting"]["l2"]
        ])
    };
    assert_eq!(facts(&cells[2]), serde_json::json!(["other.svm", "other.svm", "logistic", 0.01]));
    assert_eq!(facts(&cells[3]), serde_json::json!(["values", "rows.svm", "squared", 0.5]));
    assert_eq!(
        workspace.json(0, &format!("{SWEEP} --set model.l2=3"))["cells"][3]["setting"]["l2"],
        3.0
    );
    for (from, to, complaint) in [
        ("l2 = 0.5", "l3 = 0.5", "line 13: model.l3 is not a key"),
        ("budget.ratio", "model.l2", "cannot be swept together with model.l2"),
        ("'values'", "'other.svm'", "its own `name`"),
    ] {
        assert_says(&Workspace::new(&cases.replace(from, to)).expect(2, SWEEP).err, &[complaint]);
    }
}

#[test]
fn an_algorithm_of_ones_own_is_swept_tuned_and_drawn() {
    use strsaga::algorithm::{Iterate, Kind, Order, Setup, Stepper};

    let start = |setup: Setup<strsaga::model::Linear>| {
        let rule = Iterate::new(setup.model, setup.step_size)
            .stepping(|iterate, visit, slope| iterate.step(visit.row, slope, visit.emphasis));
        Stepper::new(rule, Order::shuffled(setup.draws))
    };
    let workspace = Workspace::new("[sweep]\nbudget.ratio = [1, 2]");
    let document = Document::read_with(
        &workspace.path("job.toml"),
        &[Kind::new("mine", start).titled("My <own>")],
    );
    let table = sweep::run(document.unwrap(), &workspace.path("out")).unwrap().table;
    let cell = Results::load(&workspace.path("out").join(&table.cells[0].folder)).unwrap();
    assert!(cell.record().algorithms[2].tuned && cell.record().program != Program::current());
    strsaga::report::draw_sweep(&table, &workspace.path("out")).unwrap();
    assert_says(&workspace.read("out/sweep-by-budget-ratio-test-loss.svg"), &["My &lt;own&gt;"]);
}
