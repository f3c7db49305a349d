//! `strsaga run` and `init`, through the real binary.

use std::fs::File;
use std::process::Command;

use strsaga::experiment::results::Results;
use strsaga::experiment::store::Stored;

use crate::workspace::{Workspace, assert_says, printed};

#[test]
fn every_template_is_valid_and_the_starter_runs() {
    let workspace = Workspace::new("");
    for (template, command) in [("poisson", "run"), ("bounded", "run"), ("sweep", "sweep")] {
        workspace.expect(0, &format!("init {template}.toml --template {template}"));
        workspace.expect(0, &format!("{command} {template}.toml --dry-run"));
    }
    workspace.expect(0, "init");
    let printed = workspace.expect(0, "run experiment.toml --set repeats=1 --set budget.ratio=1");
    assert_says(&printed.err, &["synthetic"]);
    assert_says(&printed.out, &["strsaga", "dynasaga", "sgd", "ssvrg", "tuned", "experiment"]);
    for file in ["curves.csv", "summary.csv", "run.json", "suboptimality.png", "test-loss.svg"] {
        assert!(workspace.path("results/experiment").join(file).exists(), "{file}");
    }
    let mine = workspace.read("job.toml");
    assert_says(&workspace.expect(2, "init job.toml").err, &["already exists"]);
    assert_eq!(workspace.read("job.toml"), mine);
}

#[test]
fn results_do_not_depend_on_threads_or_on_other_algorithms() {
    let workspace = Workspace::new("[algorithms.dynasaga]");
    workspace.expect(0, "run job.toml --no-plots --out one --jobs 1");
    workspace.expect(0, "run job.toml --no-plots --out five --jobs 5");
    assert_eq!(workspace.files("one"), workspace.files("five"));

    workspace.expect(0, "run job.toml --no-plots --out more --set algorithms.ssvrg={}");
    let (more, one) = (workspace.read("more/curves.csv"), workspace.read("one/curves.csv"));
    assert!(more.lines().filter(|line| !line.contains("ssvrg")).eq(one.lines()));
    assert!(one.starts_with(
        "repeat,time,algorithm,arrived,sample_size,gradients,risk,optimum,optimum_gap,\
         suboptimality,test_loss,test_error,status,test_auc,next_loss,next_error,next_weight\n0,1,strsaga,"
    ));
}

#[test]
fn data_can_come_from_standard_input() {
    let workspace = Workspace::new("");
    workspace.expect(0, "run job.toml --no-plots --out file");
    let mut command = workspace.command("run job.toml --no-plots --out piped --set data.path=-");
    printed(0, command.stdin(File::open(workspace.path("rows.svm")).unwrap()).output().unwrap());
    assert_eq!(workspace.read("piped/curves.csv"), workspace.read("file/curves.csv"));
}

#[test]
fn a_dry_run_prints_a_valid_config_and_writes_nothing() {
    let workspace = Workspace::new("");
    let plan = workspace.expect(0, "run job.toml --dry-run").out;
    // 3 repeats of 10 ticks, 2 algorithms, ρ = 36.
    assert_says(&plan, &["l2 = 0.01", "test_fraction = 0.1", "2,160 gradient", "of memory"]);
    workspace.write("resolved.toml", &plan);
    assert_eq!(workspace.expect(0, "run resolved.toml --dry-run").out, plan);
    assert!(!workspace.path("results").exists());
}

#[test]
fn divergence_is_a_result_with_one_warning() {
    let workspace = Workspace::new("");
    let printed = workspace.expect(0, "run job.toml --set algorithms.sgd.step_size=1e9");
    assert_eq!(printed.err.matches("warning").count(), 1);
    assert_says(&printed.err, &["sgd diverged in 3 of 3 repeats", "algorithms.sgd.step_size"]);
}

#[test]
fn a_reference_without_a_certificate_gets_one_warning() {
    let workspace = Workspace::new("");
    let rating = |index: usize| format!("{},{},{}\n", index % 17, index % 23, index % 5 + 1);
    workspace.write("ratings.csv", (0..300).map(rating).collect::<String>());
    let sets = "--set data.path=ratings.csv --set model.loss=factorization";
    let printed = workspace.expect(0, &format!("run job.toml --no-plots {sets}"));
    assert_eq!(printed.err.matches("warning: the optimum is not certified").count(), 1);
}

#[test]
fn what_cannot_work_is_refused_before_it_starts() {
    let workspace = Workspace::new("");
    for (status, arguments, cause) in [
        (2, "missing.toml", "cannot read missing.toml"),
        (2, "rows.svm", "rows.svm, line 1"),
        (2, "job.toml --set data.path=missing", "missing"),
        (2, "job.toml --set repeats=0", "--set repeats=0: repeats must be"),
        (2, "job.toml --set budget.rho=1e12 --set repeats=1000", "the limit is 1e15"),
        (2, "job.toml --set arrivals.ticks=1e6 --set repeats=1e4 --set budget.rho=1", "of memory"),
        (3, "job.toml --set budget.rho=1e12 --out rows.svm/out", "cannot write rows.svm/out"),
    ] {
        assert_says(&workspace.expect(status, &format!("run {arguments}")).err, &[cause]);
    }
    assert!(!workspace.path("results").exists());
}

#[test]
fn a_closed_pipe_changes_neither_files_nor_status() {
    let workspace = Workspace::new("check = [{ algorithm = 'sgd', at_most = 0 }]");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = workspace.command("run job.toml --no-plots");
    let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
    assert!(workspace.path("results/job/curves.csv").exists());
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_earlier_results() {
    let workspace = Workspace::new("");
    workspace.expect(0, "run job.toml");
    let before = workspace.files("results");
    let mut command = workspace.limited("trap '' XFSZ; ulimit -f 8", "run job.toml --set seed=1");
    assert_says(&printed(3, command.output().unwrap()).err, &["cannot write", "curves.csv"]);
    assert_eq!(workspace.files("results"), before);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_earlier_results() {
    use std::io::{BufRead, BufReader};
    let workspace = Workspace::new("");
    workspace.expect(0, "run job.toml --no-plots");
    let before = workspace.files("results");
    let mut endless = workspace.command("run job.toml --set budget.rho=1e9");
    let mut child = endless.stderr(std::process::Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
    // Not SIGINT, which a test started in the background would ignore.
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(workspace.files("results"), before);
}

#[test]
fn the_schema_completions_and_man_page_are_generated() {
    let workspace = Workspace::new("");
    let schema: serde_json::Value =
        serde_json::from_str(&workspace.expect(0, "schema").out).unwrap();
    assert_eq!(schema["properties"]["model"]["properties"]["rank"]["maximum"], 1000);
    assert_says(&workspace.expect(0, "completions bash").out, &["--dry-run"]);
    assert_says(&workspace.expect(0, "man").out, &[".TH strsaga"]);
    workspace.expect(0, "man --out man");
    assert_says(&workspace.read("man/strsaga-sweep.1"), &["shard"]);
}

#[test]
fn a_missing_count_in_a_trace_is_not_passed_over() {
    let workspace = Workspace::new("");
    for missing in ["#N/A", "#DIV/0!", "\"\""] {
        workspace.write("counts", format!("# by hour\n10\n{missing}\n30\n"));
        let command = "run job.toml --set arrivals.kind=trace --set arrivals.path=counts";
        assert_says(&workspace.expect(2, command).err, &["counts, line 3"]);
    }
}

#[test]
fn the_table_counts_only_the_repeats_in_which_something_arrived() {
    let workspace = Workspace::new("");
    let sets = "--set arrivals.kind=skewed --set arrivals.ticks=4 --set repeats=40 --no-plots";
    let table = workspace.expect(0, &format!("run job.toml --out out {sets}")).out;
    let curves = Results::load(&workspace.path("out")).unwrap().curves().to_vec();
    let last = curves.iter().filter(|row| row.time == 4 && row.algorithm == curves[0].algorithm);
    let measured = last.filter(|row| row.arrived > 0).count();
    assert_says(&table, &[&format!("Medians of the {measured} of 40 repeats")]);
}

#[test]
fn a_long_run_says_how_long_and_a_high_rank_counts() {
    let workspace = Workspace::new("");
    let seconds = |sets: &str| {
        workspace.json(0, &format!("run job.toml --dry-run {sets}"))["core_seconds"]
            .as_f64()
            .unwrap()
    };
    assert!(seconds("") < 1.0 && seconds("--set arrivals.rate=1e10") > 3600.0);
    let rating = |index: usize| format!("{},{},{}\n", index % 17, index % 23, index % 5 + 1);
    workspace.write("ratings.csv", (0..300).map(rating).collect::<String>());
    let rank = |rank| {
        seconds(&format!(
            "--set data.path=ratings.csv --set model.loss=factorization --set model.rank={rank}"
        ))
    };
    assert!(rank(400) > 200.0 * rank(40));
}

#[cfg(target_os = "linux")]
#[test]
fn what_does_not_fit_under_a_memory_limit_is_refused() {
    let workspace = Workspace::new("");
    workspace.write(
        "long.toml",
        format!(
            "data.path = 'rows.svm'\narrivals = {{ kind = 'trace', counts = [{}] }}",
            "1,".repeat(3_000_000)
        ),
    );
    for (arguments, cause) in [
        ("run job.toml -j64", "use --jobs"),
        ("theory job.toml -j1 --sequences 100000 --horizon 500", "memory"),
        ("run long.toml -j1", "limit"),
    ] {
        let output = workspace.limited("ulimit -v 400000", arguments).output().unwrap();
        assert_says(&printed(2, output).err, &[cause]);
    }
}

#[test]
fn a_table_runs_in_its_own_time_order() {
    let workspace = Workspace::new("");
    let row = |index: usize| {
        let (day, size) = (28 - index / 10, index * 37 % 101);
        format!(
            "r{index},2024-02-{day:02},{},{size},{}\n",
            ["yes", "no"][usize::from(size < 50)],
            ["a", "b", "c"][index % 3]
        )
    };
    workspace.write(
        "log.csv",
        format!("id,created,clicked,size,zone\n{}", (0..200).map(row).collect::<String>()),
    );
    let data = "path = 'log.csv', label = 'clicked', positive = ['yes'], ignore = ['id'], time = 'created'";
    workspace.write("log.toml", format!("data = {{ {data} }}\narrivals = {{ kind = 'timestamps', tick = '2d' }}\nbudget.ratio = 20"));
    let printed = workspace.expect(0, "run log.toml");
    assert_says(&printed.err, &["zone (3)", "created"]);
    assert_says(&printed.out, &["next", "in time order", "(constant)"]);
    assert_says(&workspace.read("results/log/next-loss.svg"), &["in time order"]);
    let results = Results::load(&workspace.path("results/log")).unwrap();
    assert_eq!((results.record().setting.ticks, results.row(0, 1, 0).arrived), (9, 20));
    assert_eq!(results.record().config["data"]["scale"], "standard");
    assert!(results.row(0, 9, 0).next.error.unwrap() < 0.2);
    assert_says(
        &workspace.expect(2, "run log.toml --set arrivals.tick=soon").err,
        &["arrivals.tick", "\"1d\""],
    );
    assert_says(
        &workspace.expect(2, "run job.toml --set arrivals.kind=timestamps").err,
        &["data.time is missing"],
    );
}

#[test]
fn the_drifting_config_shows_what_a_window_is_for() {
    let config = include_str!("../../../configs/drift.toml").replace("repeats = 5", "repeats = 2");
    let board = strsaga::experiment::run(&config.parse().unwrap()).unwrap().scoreboard();
    assert!(board.ratio(board.card("recent").unwrap()).unwrap().interval[1] < 0.9);
}

#[test]
fn targets_like_house_prices_are_certified_without_a_false_alarm() {
    let workspace = Workspace::new("");
    let row =
        |it: usize| format!("{} 1:{}\n", 200_000 + 9_973 * (it % 17) + 31_337 * (it % 7), it % 17);
    workspace.write("prices.svm", (0..300).map(row).collect::<String>());
    let sets = "--set data.path=prices.svm --set model.loss=squared --set 'algorithms={strsaga-newton={}}'";
    let printed = workspace.expect(0, &format!("run job.toml --set budget.ratio=5 {sets}"));
    assert!(
        !printed.err.contains("warning") && !printed.out.contains("below the reference"),
        "{}",
        printed.out
    );
}

#[test]
fn training_on_rows_sorted_by_group_and_then_label_gives_a_sound_model() {
    let workspace = Workspace::new("");
    let row = |it: usize| {
        let (group, class) = (it / 400, it / 200 % 2);
        format!("{},g{group},{}\n", 40 * class + it * 37 % 60, ["no", "yes"][class])
    };
    workspace.write("sorted.csv", format!("x,group,y\n{}", (0..6000).map(row).collect::<String>()));
    workspace.write("probe.csv", "x,group\n5,g14\n95,g14\n");
    workspace.expect(0, "train sorted.csv --model m");
    let predictions = workspace.expect(0, "predict probe.csv --model m").out;
    assert!(
        predictions.lines().map(|line| line.starts_with("yes")).eq([false, true]),
        "{predictions}"
    );
}

#[test]
fn a_column_called_label_is_never_a_feature_by_default() {
    let workspace = Workspace::new("");
    workspace.write("first.csv", "label,age,owns\n1,39,0\n0,50,1\n");
    assert_says(
        &workspace.expect(2, "data info first.csv").err,
        &["first.csv", "\"owns\"", "Choose the label"],
    );
    for label in ["label", "owns"] {
        workspace.expect(0, &format!("data info first.csv --label {label}"));
    }
}
