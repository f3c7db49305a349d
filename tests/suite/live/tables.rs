//! Tables in `train` and `predict`.

use predicates::prelude::*;
use predicates::str::contains;
use rand::RngExt;
use strsaga::random::Seed;

use super::*;

const COLUMNS: [&str; 5] = ["request", "age", "city", "zip", "clicked"];
const TRAIN: &str = "train --id request --categorical zip";

pub struct Visit {
    pub request: usize,
    pub age: Option<f64>,
    pub city: &'static str,
    pub zip: String,
    pub clicked: &'static str,
}

/// The old and those in Oslo click more. One age in ten is missing.
pub fn visits(count: usize) -> Vec<Visit> {
    let mut rng = Seed::new(1, 0).generator("visits");
    let visit = |request| {
        let age = f64::from(rng.random_range(18..80));
        let city = ["Oslo", "Lima", "San José"][rng.random_range(0..3)];
        let score = (age - 55.0) / 10.0 + if city == "Oslo" { 3.0 } else { 0.0 };
        let clicked = if rng.random_bool(1.0 / (1.0 + f64::exp(-score))) { "yes" } else { "no" };
        let zip = rng.random_range(100..105).to_string();
        Visit { request, age: (request % 10 != 7).then_some(age), city, zip, clicked }
    };
    (0..count).map(visit).collect()
}

pub fn csv(visits: &[Visit], columns: &[&str]) -> String {
    let line = |visit: &Visit| {
        let field = |column: &&str| match *column {
            "request" => format!("r{}", visit.request),
            "age" => visit.age.map_or(String::new(), |age| age.to_string()),
            "city" => visit.city.into(),
            "zip" => visit.zip.clone(),
            _ => visit.clicked.into(),
        };
        Vec::from_iter(columns.iter().map(field)).join(",") + "\n"
    };
    columns.join(",") + "\n" + &visits.iter().map(line).collect::<String>()
}

#[test]
fn predict_takes_the_columns_in_any_order_with_or_without_the_label() {
    let (workspace, visits) = (Workspace::new(""), visits(3000));
    run(&workspace, &format!("{TRAIN} --model m"), csv(&visits[..2000], &COLUMNS)).success();
    run(&workspace, "export m --format json --out m.json", "").success();
    let predict = |model, columns: &[&str]| {
        let command = format!("predict --id request --model {model}");
        printed(run(&workspace, &command, csv(&visits[2000..], columns)))
    };
    let expected = predict("m", &COLUMNS);
    assert_eq!(predict("m", &["clicked", "zip", "city", "request", "age"]), expected);
    assert_eq!(predict("m", &["zip", "age", "request", "city"]), expected);
    assert_eq!(predict("m.json", &["zip", "age", "request", "city"]), expected);
    let is_right = |(line, visit): &(&str, &Visit)| {
        assert!(line.starts_with(&format!("r{} ", visit.request)));
        line.split(' ').nth(1) == Some(visit.clicked)
    };
    assert!(expected.lines().zip(&visits[2000..]).filter(is_right).count() > 750);
    run(&workspace, "predict --model m", csv(&visits, &["age", "zip"]))
        .code(2)
        .stderr(contains("city"));
    run(&workspace, "predict --model m", lines(0..5)).code(2);
    run(&workspace, "export m --out e", "").code(2).stderr(contains("JSON"));
}

#[test]
fn the_export_and_inspect_give_the_weights_by_name() {
    let workspace = Workspace::new("");
    run(&workspace, &format!("{TRAIN} --model m"), csv(&visits(2000), &COLUMNS)).success();
    let export = printed(run(&workspace, "export m --format json --out -", ""));
    let export: serde_json::Value = serde_json::from_str(&export).unwrap();
    let weight = |name: &str| export["weights"][name].as_f64().unwrap();
    assert!((weight("age") - 0.1).abs() < 0.03, "{export}");
    assert!((weight("city=Oslo") - weight("city=San José") - 3.0).abs() < 0.7, "{export}");
    assert!(weight("age is missing").abs() < 1.0 && weight("zip=104").abs() < 1.0);
    let facts = workspace.json(0, "inspect m --top 1");
    assert_eq!((&facts["rows"], &facts["stored_rows"]), (&2000.into(), &0.into()));
    assert_eq!(facts["algorithm"], "adaptive");
    assert_eq!(facts["largest_weights"][0]["name"], "city=Oslo");
}

#[test]
fn a_table_resumes_exactly_in_one_file_or_in_several() {
    let (workspace, visits) = (Workspace::new(""), visits(900));
    workspace.write("all.csv", csv(&visits, &COLUMNS));
    workspace.write("first.csv", csv(&visits[..400], &COLUMNS));
    workspace
        .write("second.csv", csv(&visits[400..], &["clicked", "zip", "city", "request", "age"]));
    run(&workspace, &format!("{TRAIN} all.csv --model steady --predictions p"), "").success();
    for files in ["all.csv", "second.csv", "first.csv second.csv"] {
        let train = format!("{TRAIN} --model m --predictions q");
        run(&workspace, &format!("{train} first.csv --overwrite"), "").success();
        run(&workspace, &format!("{train} {files} --resume"), "").success();
        assert_eq!(weights(&workspace, "m"), weights(&workspace, "steady"), "{files}");
        assert!(workspace.read("q") == workspace.read("p"), "{files}");
    }
    assert!(workspace.read("p").lines().last().unwrap().starts_with("r899 "));
    run(&workspace, "train all.csv --model m --resume --ignore age", "")
        .code(2)
        .stderr(contains("age").and(contains("new model")));
}

#[test]
fn weights_count_in_a_column_as_after_a_label_and_a_weightless_row_is_only_predicted() {
    let workspace = Workspace::new("");
    let table = "x,w,y\n".to_owned() + &"1,3,1\n1,1,0\n2,0,0\n".repeat(1000);
    run(&workspace, "train --model table --weight w --predictions p", table).success();
    let rows = "1:3.0 1:1\n0:1.0 1:1\n0:0.0 1:2\n".repeat(1000);
    run(&workspace, "train --model rows --predictions q", rows).success();
    assert_eq!(weights(&workspace, "table"), weights(&workspace, "rows"));
    assert!(workspace.read("p") == workspace.read("q"));
    assert_eq!(
        (workspace.read("p").lines().count(), rows_learnt(&workspace, "rows")),
        (3000, 2000)
    );
    let chance = last_fields(&printed(run(&workspace, "predict --model table", "x,w\n1,1\n")));
    assert!((chance[0] - 0.75).abs() < 0.02, "{chance:?}");
}

#[test]
fn a_column_that_differs_in_every_row_is_named_as_a_likely_mistake() {
    let workspace = Workspace::new("");
    workspace.write("t.csv", csv(&visits(500), &COLUMNS));
    run(&workspace, "train t.csv --model m", "").stderr(contains("request"));
}
