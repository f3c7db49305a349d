//! `strsaga plot`.

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use predicates::str::contains;
use strsaga::experiment::store::{Stored, has_figures};
use strsaga::report::Illustrated;

use super::{changed, decaying, read, results};

fn plot(folder: &Path, options: &[&str]) -> Assert {
    cargo_bin_cmd!("strsaga").arg("plot").arg(folder).args(options).assert()
}

fn save_run(folder: &Path, name: &str) {
    changed(results(2, 8, decaying), |record| record.data.name = name.into())
        .save(folder, None)
        .unwrap();
}

#[test]
fn redrawing_gives_the_same_files() {
    let (first, second) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let results = results(2, 8, decaying);
    results.draw(first.path()).unwrap();
    results.save(second.path(), None).unwrap();
    plot(second.path(), &[]).success();
    plot(second.path(), &[]).success();
    assert!(has_figures(second.path()));
    for file in fs::read_dir(first.path()).unwrap().map(|it| it.unwrap().path()) {
        let again = second.path().join(file.file_name().unwrap());
        assert!(fs::read(&file).unwrap() == fs::read(again).unwrap(), "{}", file.display());
    }
}

#[test]
fn one_report_covers_every_sound_run_and_escapes_names() {
    let root = tempfile::tempdir().unwrap();
    save_run(&root.path().join("a"), "<script>alert(1)</script>\u{1b}");
    save_run(&root.path().join("b/c"), "second");
    save_run(&root.path().join("broken"), "third");
    fs::write(root.path().join("broken/curves.csv"), "repeat\n").unwrap();
    plot(root.path(), &[]).code(2).stdout(contains("2 runs")).stderr(contains("broken"));

    let html = read(root.path(), "report.html");
    assert_eq!(html.matches("src=\"data:image/svg+xml").count(), 4);
    assert!(html.contains("could not be drawn") && !html.contains("http:"));
    for text in [html, read(root.path(), "a/suboptimality.svg")] {
        assert!(text.contains("&lt;script&gt;") && !text.contains("<script"));
    }
    assert!(!read(root.path(), "a/suboptimality.svg").contains('\u{1b}'));
}

#[test]
fn a_repeat_is_drawn_beside_the_medians() {
    let root = tempfile::tempdir().unwrap();
    save_run(root.path(), "synthetic");
    plot(root.path(), &["--repeat", "2"]).code(2).stderr(contains("no repeat 2"));
    plot(root.path(), &["--repeat", "1"]).success();
    assert!(read(root.path(), "test-loss-repeat-1.svg").contains("repeat 1 alone"));
    assert!(read(root.path(), "suboptimality.svg").contains("quartiles of 2 repeats"));
}

#[test]
fn a_users_own_file_is_kept() {
    let root = tempfile::tempdir().unwrap();
    plot(root.path(), &[]).code(2).stderr(contains("no results"));
    save_run(&root.path().join("run"), "synthetic");
    fs::write(root.path().join("report.html"), "mine").unwrap();
    plot(root.path(), &[]).code(3).stderr(contains("move it away"));
    assert_eq!(read(root.path(), "report.html"), "mine");
}
