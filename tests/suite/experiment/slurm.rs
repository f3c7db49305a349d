//! `strsaga sweep --slurm`, on the cluster that SLURM_CONF names.

use std::process::Command;
use std::time::Duration;

use super::sweep::GRID;
use super::workspace::{Workspace, assert_says, printed};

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
