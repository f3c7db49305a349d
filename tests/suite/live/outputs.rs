//! What every command may and may not write to.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use predicates::str::{contains, starts_with};

use super::*;

#[test]
fn no_output_is_an_input_or_another_output_under_any_name() {
    let workspace = Workspace::new("");
    let rows = workspace.read("rows.svm");
    symlink(".", workspace.path("here")).unwrap();
    symlink("m", workspace.path("dangling")).unwrap();
    fs::create_dir(workspace.path("sub")).unwrap();
    fs::hard_link(workspace.path("rows.svm"), workspace.path("twin")).unwrap();
    for arguments in [
        "rows.svm --model m --csv here/m",
        "rows.svm --model m --csv sub/../m",
        "rows.svm --model m --csv dangling",
        "rows.svm --model m --csv twin",
        "--model m --csv rows.svm",
        "--model twin",
    ] {
        let mut command = workspace.command(&format!("train {arguments} --overwrite"));
        let outcome = command.stdin(File::open(workspace.path("rows.svm")).unwrap()).output();
        Assert::new(outcome.unwrap()).code(2).stderr(contains("the same file"));
    }
    assert!(workspace.read("rows.svm") == rows && !workspace.path("m").exists());
}

#[test]
fn a_link_is_followed_and_its_target_keeps_its_mode() {
    let workspace = Workspace::new("");
    for (name, arguments) in [
        ("m", "train rows.svm --overwrite --model"),
        ("e", "export m --overwrite --out"),
        ("c", "init"),
    ] {
        let (link, target) = (workspace.path(name), workspace.path(&format!("{name}.target")));
        symlink(&target, &link).unwrap();
        run(&workspace, &format!("{arguments} {name}"), "").success();
        fs::set_permissions(&target, Permissions::from_mode(0o640)).unwrap();
        fs::write(&target, "").unwrap();
        run(&workspace, &format!("{arguments} {name}"), "").success();
        let file = target.metadata().unwrap();
        assert!(link.is_symlink() && file.len() > 0 && file.permissions().mode() & 0o777 == 0o640);
    }
}

#[test]
fn a_dash_is_standard_output_and_a_model_needs_a_real_file() {
    let workspace = Workspace::new("");
    run(&workspace, "train rows.svm --model m --csv -", "").success().stdout(starts_with("rows,"));
    run(&workspace, "export m --out -", "").success().stdout(starts_with("solver_type"));
    run(&workspace, "init -", "").success().stdout(contains("[data]"));
    assert_cmd::Command::new("mkfifo").arg(workspace.path("pipe")).assert().success();
    for model in ["-", "pipe", ".", "new/"] {
        let train = format!("train rows.svm --overwrite --model {model}");
        run(&workspace, &train, "").code(2).stderr(contains("not a file"));
    }
    assert!(!workspace.path("-").exists());
}

#[test]
fn man_replaces_its_own_pages_only() {
    let workspace = Workspace::new("");
    run(&workspace, "man --out pages", "").success();
    run(&workspace, "man --out pages", "").success();
    workspace.write("pages/strsaga-train.1", "mine");
    run(&workspace, "man --out pages", "").code(2).stderr(contains("strsaga-train.1 exists"));
    assert_eq!(workspace.read("pages/strsaga-train.1"), "mine");
}

#[test]
fn what_a_killed_trainer_half_wrote_is_cleared_away() {
    let workspace = Workspace::new("");
    workspace.write(".m.backup", "mine");
    let backup = File::open(workspace.path(".m.backup")).unwrap();
    backup.set_modified(std::time::UNIX_EPOCH).unwrap();
    workspace.write("m.lock", "");
    workspace.write(".m.x7Qp2a", "strsaga mod");
    run(&workspace, "train rows.svm --model m", "").success();
    assert!(!workspace.path(".m.x7Qp2a").exists() && workspace.path(".m.backup").exists());
}

#[test]
fn a_failed_write_leaves_the_earlier_model_and_a_failed_log_loses_no_rows() {
    let workspace = Workspace::new("");
    run(&workspace, "train --model m", lines(0..50)).success();
    let model = fs::read(workspace.path("m")).unwrap();
    let mut trainer =
        workspace.limited("trap '' XFSZ; ulimit -f 1", "train rows.svm --model m --resume");
    Assert::new(trainer.output().unwrap())
        .code(3)
        .stderr(contains("Any earlier model is unchanged"));
    assert!(fs::read(workspace.path("m")).unwrap() == model);

    let mut trainer = workspace.command("train rows.svm --model m --resume --predictions -");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Assert::new(trainer.stdout(writer).output().unwrap()).code(3);
    assert!(rows_learnt(&workspace, "m") > 50);
}
