//! What the folders of real runs and sweeps show.

use strsaga::experiment::results::{Measure, Results};
use strsaga::experiment::store::Stored;
use strsaga::experiment::sweep;
use strsaga::report::chart::{Dash, Scale};
use strsaga::report::{Illustrated, sweep_figure};

use super::{changed, decaying, results, texts};
use crate::workspace::{Workspace, assert_says};

#[test]
fn the_step_size_figure_has_the_chosen_step_at_its_lowest_point() {
    let workspace = Workspace::new("algorithms.adagrad = {}");
    workspace.expect(0, "run job.toml --out out --set algorithms.sgd.step_size=auto");
    let results = Results::load(&workspace.path("out")).unwrap();
    let (stem, figure) = results.figures().pop().unwrap();
    assert_eq!(stem, "step-size");
    let (lines, tuned) = (&figure.rows[0].panels[0].lines, &results.record().algorithms[1..]);
    assert_eq!(lines.len(), 2);
    for (line, algorithm) in lines.iter().zip(tuned) {
        let lowest = line.points.iter().min_by(|one, other| one.y.total_cmp(&other.y)).unwrap();
        assert_eq!(Some(lowest.x), algorithm.step_size);
        assert!(line.points.len() >= 3 && line.points.is_sorted_by(|one, next| one.x < next.x));
    }
    assert_says(&workspace.read("out/step-size.svg"), &["AdaGrad", "step size"]);
    workspace.expect(0, "figure out --against step-size --out f.svg");
    assert!(texts(&workspace.read("f.svg")).contains(&"AdaGrad"));
}

#[test]
fn auto_stands_beside_the_line_of_the_given_steps() {
    let workspace =
        Workspace::new("sweep.\"algorithms.*.step_size\" = [0.1, \"auto\", 0.001, 0.01]");
    workspace.expect(0, "sweep job.toml --out out --no-plots");
    let table = sweep::load(&workspace.path("out")).unwrap();
    let figure = sweep_figure(&table, 0, Measure::LATE_SUBOPTIMALITY).unwrap();
    let panel = &figure.rows[0].panels[0];
    assert_eq!((&panel.x.scale, panel.lines[0].style.dash), (&Scale::Log, Dash::Solid));
    let stretches = panel.lines[0].points.split(|point| point.y.is_nan());
    assert_eq!(Vec::from_iter(stretches.map(<[_]>::len)), [3, 1]);
    assert!(texts(&figure.draw_at("1.75in".parse().unwrap()).unwrap().svg()).contains(&"auto"));
}

#[test]
fn a_sweeps_report_has_time_curves_and_no_folders_of_this_machine() {
    let workspace = Workspace::named("private", "");
    workspace.write("other/rows.svm", crate::workspace::rows(2));
    let paths = ["a/rows.svm", "other/rows.svm"].map(|name| workspace.path(name));
    workspace.write("a/rows.svm", workspace.read("rows.svm"));
    let grid = format!("sweep.\"data.path\" = {paths:?}");
    workspace.write("job.toml", workspace.read("job.toml") + &grid);
    workspace.expect(0, "sweep job.toml --out out");
    for _ in 0..2 {
        let html = workspace.read("out/report.html");
        assert_says(&html, &["suboptimality against time", "test loss against time"]);
        assert!(!html.contains("private"), "{html}");
        assert_says(
            &workspace.read("out/sweep-time-suboptimality.svg"),
            &["a/rows.svm", "other/rows.svm"],
        );
        workspace.expect(0, "plot out");
    }
    let cell = &sweep::load(&workspace.path("out")).unwrap().cells[0].folder;
    workspace.write(&format!("out/{cell}/curves.csv"), "repeat\n");
    assert_says(&workspace.expect(2, "plot out").out, &["1 sweep and 1 run"]);
}

#[test]
fn a_report_says_how_the_data_was_read() {
    let workspace = Workspace::new("");
    let rows =
        (0..60).map(|row| format!("{},{},{}\n", row % 7, ["red", "blue"][row % 2], row % 3 % 2));
    workspace.write("table.csv", "age,colour,bought\n".to_owned() + &rows.collect::<String>());
    workspace.expect(0, "run job.toml --out out --set data.path=table.csv");
    assert_says(
        &workspace.read("out/report.html"),
        &["<dt>Categories</dt><dd>colour (2)", "<dd>bought"],
    );

    let ratings = changed(results(1, 4, decaying), |record| {
        (record.data.rows, record.data.users, record.data.items) = (90, Some(9), Some(20));
    });
    ratings.publish(workspace.path("ratings")).unwrap();
    let html = workspace.read("ratings/report.html");
    assert!(html.contains("90 ratings, 9 users, 20 items") && !html.contains("feature"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_too_long_for_the_memory_is_refused() {
    let workspace = Workspace::new("");
    results(1, 100_000, decaying).save(&workspace.path("long"), None).unwrap();
    let mut command = workspace.limited("ulimit -v 200000", "plot long");
    let printed = crate::workspace::printed(2, command.output().unwrap());
    assert_says(&printed.err, &["does not fit in the memory"]);
}
