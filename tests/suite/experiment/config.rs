//! Defaults, overrides, and the message for each kind of mistake.

use std::path::Path;

use ndarray::{Array1, Array2};
use proptest::prelude::*;
use strsaga::Objective;
use strsaga::data::{Dataset, Label, Preparation, Source};
use strsaga::experiment::config::{Config, ConfigError, Document, json_schema};
use strsaga::experiment::results::Setting;
use strsaga::experiment::sweep::Sweep;
use strsaga::experiment::{Job, JobError};

use crate::workspace::{Workspace, assert_says};

const DATA: &str = "data.path = 'rows'\n";
const SKEWED: &str = include_str!("../../../configs/skewed.toml");

fn document(text: &str, sets: &[&str]) -> Result<Document, ConfigError> {
    let mut document = Document::parse(text, Path::new("dir/job.toml"))?;
    sets.iter().try_for_each(|set| document.set_through("--set", set))?;
    Ok(document)
}

fn config(text: &str, sets: &[&str]) -> Result<Config, ConfigError> {
    document(text, sets)?.config()
}

fn setting_on(config: &Config, rows: usize) -> Result<Setting, JobError> {
    let (x, y) = (Array2::ones((rows, 1)), Array1::from_shape_fn(rows, |row| (row % 2) as f64));
    let mut preparation = Preparation::new(Objective::Logistic);
    (preparation.intercept, preparation.positive) = (true, Some(vec![Label::Number(0.0)]));
    Ok(Job::new(config, &Dataset::from_dense(x.view(), y.view(), None, &preparation)?)?.setting())
}

fn setting(text: &str, sets: &[&str], rows: usize) -> Result<Setting, JobError> {
    setting_on(&config(text, sets)?, rows)
}

#[test]
fn defaults() {
    let it = setting(DATA, &[], 32_561).unwrap();
    assert_eq!((it.repeats, it.budget, it.training_rows, it.l2), (5, 293, 29_305, 1e-4));
    assert_eq!((&*it.arrivals, it.rate, it.ticks), ("skewed arrivals (M = 8λ)", 293.05, 100));
    let keys = config(DATA, &[]).unwrap().resolved();
    assert_eq!((&keys["seed"], &keys["optimum"]["tolerance"]), (&0.into(), &1e-10.into()));
    let steps = keys["algorithms"]
        .as_table()
        .unwrap()
        .iter()
        .map(|(label, it)| (&**label, it["step_size"].as_str()));
    assert!(steps.eq(crate::setup::PAPER.map(|kind| (kind, Some("auto")))));
}

#[test]
fn a_given_step_size_leaves_the_other_settings_untuned_unless_they_ask() {
    let sets = ["algorithms.ssvrg={step_size=0.1, batch_growth='auto'}"];
    let keys = &config(DATA, &sets).unwrap().resolved()["algorithms"]["ssvrg"];
    assert_eq!((&keys["first_batch"], &keys["batch_growth"]), (&100.into(), &"auto".into()));
}

#[test]
fn factorization_has_its_own_defaults() {
    let config = config(DATA, &["model.loss=factorization"]).unwrap();
    let keys = config.resolved();
    assert_eq!(
        [&keys["model"]["rank"], &keys["model"]["l2"], &keys["optimum"]["tolerance"]],
        [&10.into(), &0.1.into(), &1e-4.into()]
    );
    assert_eq!(
        (config.request().objective, config.request().intercept),
        (Objective::Factorization, false)
    );
}

#[test]
fn the_test_count_is_rounded_down() {
    for (share, rows, training) in [(0.29, 100, 71), (0.1, 19, 18), (0.999, 2, 1), (0.0, 50, 50)] {
        let sets = [&format!("data.test_fraction={share}"), "budget.rho=1"];
        assert_eq!(setting(DATA, &sets, rows).unwrap().training_rows, training);
    }
}

#[test]
fn mistakes_name_their_line_and_remedy() {
    for (line, remedy) in [
        ("repeat = 3", "repeat is not a key; the nearest is repeats"),
        ("arrivals.tiks = 3", "the nearest is arrivals.ticks"),
        ("[algorithm.sgd]", "the nearest is algorithms"),
        ("algorithms.sgd.stepsize = 1", "the nearest is algorithms.sgd.step_size"),
        ("l2 = 0.1", "it belongs in [model]"),
        ("model.seed = 1", "it belongs at the top level"),
        ("[algorithms.strsga]", "the nearest is strsaga"),
        ("model.l2 = 0", "model.l2 must be a number from 1e-15 to 1e6, not 0"),
        ("model.l2 = nan", "from 1e-15 to 1e6, not NaN"),
        ("model.l2 = '0.1'", "must be a number"),
        ("seed = -1", "a whole number from 0 up"),
        ("repeats = 2.5", "a whole number from 1 to 10000, not 2.5"),
        ("arrivals.ticks = 1e9", "from 1 to 1e6"),
        ("data.shuffle = 'yes'", "true or false"),
        ("data.positive = []", "a [list] with a length from 1 up"),
        ("model.loss = 'hinge'", r#""logistic" or "squared" or "factorization""#),
        ("model.loss = logistic", "`model.loss = logistic` is not valid TOML"),
        ("algorithms.sgd.step_size = -1", r#""auto" or a number from 1e-30 to 1e30"#),
        ("arrivals = { kind = 'poisson', skew = 2 }", "only if arrivals.kind is skewed"),
        ("arrivals = { kind = 'trace', counts = [1], ticks = 5 }", "arrivals.kind is not trace"),
        ("arrivals = { kind = 'trace', counts = [0, 0] }", "nothing would arrive"),
        ("arrivals.kind = 'trace'", "arrivals.path is missing"),
        ("model.rank = 3", "only if model.loss is factorization"),
        ("model = { loss = 'factorization', intercept = true }", "is logistic or squared"),
        ("algorithms.sgd.sampling = 'uniform'", "algorithms.sgd.kind is strsaga or dynasaga"),
        ("algorithms.strsaga.first_batch = 5", "algorithms.strsaga.kind is ssvrg"),
        ("algorithms.'=1+1'.kind = 'sgd'", "does not start with"),
        ("[algorithms.strsaga-plus]\n[model]\nloss = 'factorization'", "does not apply to fact"),
        ("data.name = 'a9a'", "data.name cannot go with data.path"),
        ("budget = { rho = 1, ratio = 1 }", "cannot go with budget.rho"),
        ("budget.ratio = 0.01", "comes to ρ = 0"),
        ("[[check]]\nalgorithm = 'sgd'", "check.1.at_most is missing"),
        ("[check]", "a list of [[tables]]"),
        ("check = [{ algorithm = 'sdg', at_most = 1 }]", "the nearest is sgd"),
        ("sweep.'budget.ration' = [1]", "the nearest is budget.ratio"),
        ("sweep.budget.ratio = [1, -2]", "not -2"),
        ("sweep.'budget.ratio' = 1", "must be a list"),
        ("sweep.'budget.ratio' = [1, 1.0]", "twice"),
        ("sweep = { 'budget.ratio' = [1], 'budget.rho' = [1] }", "together with budget.ratio"),
    ] {
        let error = setting(&format!("{DATA}{line}\n"), &[], 1000).unwrap_err().to_string();
        assert_says(&error, &["dir/job.toml, line 2: ", remedy]);
    }
}

#[test]
fn mistakes_in_overrides_name_the_override() {
    for (set, remedy) in [
        ("budget.ration=5", "the nearest is budget.ratio"),
        ("l2=1", "as model.l2"),
        ("model.l2=-1", "from 1e-15 to 1e6"),
        ("model.l2=0,001", "must be a number"),
        ("model.l2", "expected KEY=VALUE"),
        ("seed.x=1", "set seed as a whole"),
        ("data.path=", "some text"),
        ("data.name=synthetic-censos", "the nearest is synthetic-census"),
        ("arrivals.max_ratio=3", "only if arrivals.kind is bounded"),
        ("algorithms.sdg.step_size=1", "the nearest is sgd"),
    ] {
        let error = config(SKEWED, &[set]).unwrap_err().to_string();
        assert_says(&error, &[&format!("--set {set}: "), remedy]);
    }
    assert!(config(SKEWED, &["arrivals.skew=4", "arrivals.kind=poisson"]).is_err());
    let error = document(SKEWED, &[]).unwrap().set("repeats=0").unwrap_err().to_string();
    assert!(error.starts_with("override repeats=0: repeats must be"), "{error}");
}

#[test]
fn an_override_replaces_what_it_contradicts() {
    let sets = ["data.path=2024", "data.test_path=-", "budget.rho=1e3", "arrivals.kind=poisson"];
    let request = config(SKEWED, &sets).unwrap().request().clone();
    assert_eq!((request.source, request.test), (Source::File("2024".into()), Some(Source::Stdin)));
    let it = setting(SKEWED, &sets, 500).unwrap();
    assert_eq!((it.budget, it.training_rows, &*it.arrivals), (1000, 500, "Poisson arrivals"));
}

#[test]
fn values_need_no_quotes_or_brackets() {
    let quoted = ["data.positive=[1, 3]", "model.l2=0.5", "data.scale=\"max-abs\""];
    let bare = ["data.positive=1,3", "model.l2=.5", "data.scale = max-abs"];
    assert_eq!(config(DATA, &quoted).unwrap().resolved(), config(DATA, &bare).unwrap().resolved());
}

#[test]
fn overriding_one_default_algorithm_keeps_the_others() {
    let sets = ["algorithms.*.step_size=0.1", "algorithms.sgd.step_size=0.5", "algorithms.asgd={}"];
    let keys = config(DATA, &sets).unwrap().resolved();
    let steps =
        keys["algorithms"].as_table().unwrap().values().map(|it| it["step_size"].as_float());
    assert!(steps.eq([Some(0.1), Some(0.1), Some(0.5), Some(0.1), None]));
}

#[test]
fn paths_are_relative_to_where_they_were_written() {
    let source = |text, sets| config(text, sets).unwrap().request().source.clone();
    assert_eq!(source(DATA, &[]), Source::File("dir/rows".into()));
    assert_eq!(source(DATA, &["data.path=rows"]), Source::File("rows".into()));
    assert_eq!(source("data.path = '-'", &[]), Source::Stdin);
    assert_eq!(source("data.path = '~/a'", &[]), Source::File(dirs::home_dir().unwrap().join("a")));
}

#[test]
fn an_override_pins_or_sweeps_a_key() {
    let text = "[sweep]\n'budget.ratio' = [1, 2]\nseed = [1, 2, 3]\ndata.path = ['a', 'b']";
    let cells = |sets| Sweep::new(document(text, sets).unwrap()).unwrap().cell_count();
    assert_eq!(cells(&[]), 12);
    assert_eq!(cells(&["budget.rho=7"]), 6);
    assert_eq!(cells(&["sweep.seed=1,2", "sweep.arrivals.kind=[poisson, skewed, constant]"]), 24);
    let seeds = format!("sweep.seed={:?}", Vec::from_iter(0..30_000));
    assert_says(&document(text, &[&seeds]).unwrap_err().to_string(), &["limit of 100000 cells"]);
}

#[test]
fn the_resolved_config_resolves_to_itself() {
    for sets in [&[][..], &["model.loss=factorization"], &["arrivals={kind='trace',counts=[1,0]}"]]
    {
        let resolved = config(SKEWED, sets).unwrap().resolved();
        assert_eq!(resolved.to_string().parse::<Config>().unwrap().resolved(), resolved);
    }
}

#[test]
fn files_may_come_from_any_editor() {
    let workspace = Workspace::new("");
    let process = |trace: &[u8]| {
        let text = "\u{feff}data.path = 'x'\r\n[arrivals]\r\nkind = 'trace'\r\npath = 'counts'";
        workspace.write("job.toml", text);
        workspace.write("counts", trace);
        Ok(Config::read(&workspace.path("job.toml"))?.resolved()["arrivals"]["counts"].clone())
    };
    let utf16: Vec<u8> = "\u{feff}3\r\n0\r\n12".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for trace in
        [&b"3\n0\n12\n"[..], b"count\r3.0\r\"0\"\r1.2e+01", b"# caf\xe9\n3\n\n0\n12", &utf16]
    {
        let process: Result<_, ConfigError> = process(trace);
        assert_eq!(process.unwrap(), vec![3, 0, 12].into());
    }
    for (trace, line) in [("3\n-1", 2), ("3\n2.5", 2), ("1,200", 1), ("NA\n1", 1), ("1\nx", 2)] {
        let error = process(trace.as_bytes()).unwrap_err().to_string();
        assert_says(&error, &[&format!("counts, line {line}: expected one whole number")]);
    }
}

#[test]
fn the_manual_lists_every_key() {
    let page =
        |name| std::fs::read_to_string(format!("{}/docs/{name}.md", env!("CARGO_MANIFEST_DIR")));
    let manual = ["config", "algorithms"].map(|name| page(name).unwrap());
    for (table, schema) in json_schema()["properties"].as_object().unwrap() {
        let members = [schema, &schema["additionalProperties"], &schema["items"]];
        let keys = members.into_iter().filter_map(|schema| schema["properties"].as_object());
        for (key, _) in keys.flatten() {
            assert!(manual.concat().contains(&format!("`{key}`")), "{table}.{key}");
        }
    }
}

const KEY: &str = "((sweep|algorithms|data|arrivals|budget|model|check|slurm|sgd|[*]|path|name|\
    kind|counts|ratio|rho|loss|step_size|\"budget.rho\"|\"algorithms.[*]\"|)[.]){0,2}\
    (sweep|algorithms|data|arrivals|sgd|[*]|path|kind|counts|rho|ratio|step_size|seed|)";
const VALUE: &str =
    r#"0|1|-1|1e400|1e30|inf|true|"trace"|"sgd"|\[\]|\[1\]|\[\{\}\]|\{\}|1979-05-27|\PC{0,4}"#;

proptest! {
    #![proptest_config(crate::setup::seeded(5000))]

    #[test]
    fn nothing_that_is_typed_panics(
        lines in prop::collection::vec((KEY, VALUE, any::<bool>()), 0..4),
    ) {
        let written = |wanted: bool| {
            let chosen = lines.iter().filter(move |line| line.2 == wanted);
            chosen.map(|(key, value, _)| format!("{key}={value}")).collect::<Vec<_>>()
        };
        let (text, sets) = (format!("{DATA}{}", written(true).join("\n")), written(false));
        let sets: Vec<&str> = sets.iter().map(String::as_str).collect();
        if let Ok(document) = document(&text, &sets) {
            let _ = Sweep::new(document);
        }
        match setting(&text, &sets, 1000) {
            Ok(setting) => prop_assert!(setting.budget >= 1),
            Err(JobError::OtherData) => {}
            Err(error) => prop_assert!(["dir/job.toml", "--set"].iter().any(|place| error.to_string().starts_with(place))),
        }
    }
}
