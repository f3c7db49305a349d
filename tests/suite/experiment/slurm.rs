//! `strsaga sweep --slurm`, on the cluster that SLURM_CONF names.

use std::process::Command;
use std::time::Duration;

use super::sweep::GRID;
use crate::workspace::{Workspace, assert_says, printed};

const OUT: &str = r#"--no-plots --out 'it is $OUT "%j"'"#;
const TABLE: &str = r#"it is $OUT "%j"/sweep.csv"#;

/// With the table of a local sweep.
fn workspace(slurm: &str) -> (Workspace, String) {
    assert!(std::env::var_os("SLURM_CONF").is_some(), "SLURM_CONF must name a test cluster");
    let workspace = Workspace::named("it's a \"$HOME\" `x` ", &format!("{GRID}[slurm]\n{slurm}"));
    workspace.expect(0, "sweep job.toml --no-plots --out local --set seed=3");
    let table = workspace.read("local/sweep.csv");
    (workspace, table)
}

fn slurm(line: &str) -> String {
    let words = shlex::split(line).unwrap();
    printed(0, Command::new(&words[0]).args(&words[1..]).output().unwrap()).out
}

#[test]
#[ignore = "needs Slurm"]
fn a_cluster_gives_the_local_table() {
    let (workspace, local) =
        workspace("cells_per_task = 2\nthrottle = 2\ntime = '5'\nmemory = '1G'");
    std::fs::rename(workspace.path("job.toml"), workspace.path("a 'b' $c.toml")).unwrap();
    let sweep = format!(r#"sweep "a 'b' \$c.toml" {OUT} --set 'seed = 3' --slurm --wait"#);
    assert_says(&workspace.expect(0, &sweep).err, &["tasks: 3"]);
    assert_eq!(workspace.read(TABLE), local);
    assert!(!workspace.expect(0, &sweep).err.contains("Submitted"));
}

#[test]
#[ignore = "needs Slurm"]
fn a_cancelled_task_is_all_that_is_submitted_again() {
    let (workspace, local) = workspace("cells_per_task = 2\nargs = ['--hold']");
    let sweep = format!("sweep job.toml {OUT} --set seed=3 --slurm");
    let submitted = workspace.json(0, &sweep);
    let (array, collector) = (&submitted["array_job"], &submitted["collect_job"]);

    let config = workspace.read("job.toml");
    workspace.write("job.toml", "edited while the jobs wait");
    slurm(&format!("scancel {array}_2"));
    slurm(&format!("scontrol release {array}_1,{array}_3,{collector}"));
    let ended = |_| {
        std::thread::sleep(Duration::from_millis(250));
        slurm(&format!("squeue --noheader --jobs {collector}")).is_empty()
    };
    assert!((0..480).any(ended), "the collecting job did not run");
    let log = workspace.read(&TABLE.replace("sweep.csv", "slurm/1/collect.log"));
    assert_says(&log, &["no results for 2 of 6 cells"]);

    workspace.write("job.toml", config);
    let again = workspace.expect(0, &format!("{sweep} --set slurm.args=[] --wait"));
    assert_says(&again.err, &["Missing cells: 2; tasks: 1"]);
    assert_eq!(workspace.read(TABLE), local);
}

#[test]
#[ignore = "needs Slurm"]
fn a_large_sweep_stays_within_the_array_limit() {
    let (workspace, _) = workspace("cells_per_task = 1\nargs = ['--hold']");
    let seeds = format!("--set 'sweep.seed={:?}'", Vec::from_iter(0..200));
    let submitted = workspace.json(0, &format!("sweep job.toml {OUT} {seeds} --slurm"));
    slurm(&format!("scancel {} {}", submitted["collect_job"], submitted["array_job"]));
    // Slurm's default MaxArraySize is 1001.
    assert_eq!([&submitted["cells"], &submitted["tasks"]], [1200, 1000]);
}

#[test]
#[ignore = "needs Slurm"]
fn a_refusal_is_passed_on() {
    let (workspace, _) = workspace("partition = 'nowhere'");
    assert_says(&workspace.expect(3, "sweep job.toml --slurm").err, &["sbatch said", "partition"]);
}

#[test]
#[ignore = "needs Slurm"]
fn jobs_find_the_data_without_an_environment_and_their_errors_are_shown() {
    let (workspace, _) = workspace("args = ['--export=NONE', '--quiet']");
    let sweep = |data: &str, status| {
        let mut command = workspace.command(&format!(
            "sweep job.toml --no-plots --out {data}-out --set data.name=a9a --slurm --wait"
        ));
        printed(
            status,
            command.env("STRSAGA_DATA", data).env("STRSAGA_OFFLINE", "1").output().unwrap(),
        )
    };
    std::os::unix::fs::symlink(crate::setup::real_data_folder(), workspace.path("own")).unwrap();
    assert_says(&sweep("own", 0).out, &["6 run now"]);

    workspace.write("blocked-out/cells", "a file is in the way");
    std::os::unix::fs::symlink("own", workspace.path("blocked")).unwrap();
    assert_says(&sweep("blocked", 3).err, &["a task's log says", "cannot write"]);
}

/// Stand-ins for Slurm's programs, which need no cluster.
#[cfg(target_os = "linux")]
#[test]
fn the_clusters_limits_count_and_not_the_login_nodes() {
    use std::os::unix::fs::PermissionsExt;

    let workspace = Workspace::new(&format!("{GRID}[slurm]\ncells_per_task = 1"));
    for (name, script) in [
        ("scontrol", "echo 'SchedulerParameters = bf_continue,max_array_tasks=2'"),
        ("sbatch", "echo 7"),
    ] {
        workspace.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(
            workspace.path("bin").join(name),
            PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }
    let submit = |status, sets: &str| {
        let mut command = workspace.command(&format!("sweep job.toml --slurm {sets}"));
        printed(status, command.env("PATH", workspace.path("bin")).output().unwrap()).err
    };
    let terabytes = "--set arrivals.ticks=1e6 --set repeats=1e4 --set arrivals.rate=1";
    assert_says(&submit(0, terabytes), &["Missing cells: 6; tasks: 2"]);
    assert_says(&submit(3, "--set slurm.args=--test-only"), &["cannot have --test-only"]);
}
