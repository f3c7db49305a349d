//! `strsaga reproduce`, away from any checkout and without a network.

use std::fs;
use std::path::Path;

use strsaga::experiment::results::{Measure, Results};
use strsaga::experiment::store::Stored;
use strsaga::experiment::{paper, sweep};

use crate::workspace::{Printed, Workspace, assert_says, printed, rows};

fn reproduce(workspace: &Workspace, data: &Path, status: i32, options: &str) -> Printed {
    let mut command = workspace.command(&format!("reproduce --out out {options}"));
    command.env("STRSAGA_DATA", data).env("STRSAGA_OFFLINE", "1");
    command.env("HOME", workspace.path("home")).env("XDG_CACHE_HOME", workspace.path("cache"));
    printed(status, command.output().unwrap())
}

/// The rest of such a folder is sweeps and theory results, which have fixtures of their own.
#[test]
fn a_record_of_format_1_still_opens() {
    let stored = include_str!("../../fixtures/paper-format-1/paper.json");
    let record: paper::PaperRecord = serde_json::from_str(stored).unwrap();
    assert_eq!(record.ran, ["a9a", "reuters21578", "ml-latest-small"]);
    assert_eq!((record.repeats, record.not_available.len()), (None, 3));
}

#[test]
fn a_record_of_format_2_still_opens() {
    let stored = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/paper-format-2/paper.json"
    ));
    let record: paper::PaperRecord = serde_json::from_str(&stored.unwrap()).unwrap();
    assert_eq!(record.ran, ["a9a", "reuters21578", "ml-100k", "ml-latest-small"]);
    assert_eq!((&*record.program.version, record.program.source.is_empty()), ("0.2.0", false));
}

#[test]
fn missing_data_sets_are_reported_and_the_rest_run() {
    let workspace = Workspace::new("");
    let data = workspace.path("data");
    assert_says(&reproduce(&workspace, &data, 2, "").err, &["none of the data sets"]);

    workspace.write("data/reuters21578.tfidf.bz2", rows(2));
    let printed = reproduce(&workspace, &data, 0, "--repeats 3");
    assert_says(&printed.err, &["a9a is not available", "ml-1m is not available"]);
    assert_says(&printed.out, &["Reuters-21578", "Not available: a9a, rcv1, ml-100k"]);
    assert!(!workspace.read("out/theory/reuters21578-ratio-1/theory.json").contains("data/"));

    // One claim, recomputed from its cell: Poisson arrivals, ρ/λ = 5, the shared step.
    let folder = workspace.path("out/runs/reuters21578/time");
    let cell = Results::load(&folder.join(&sweep::load(&folder).unwrap().cells[7].folder)).unwrap();
    let board = cell.scoreboard();
    let logs = |label| {
        board
            .card(label)
            .unwrap()
            .scores(Measure::LATE_SUBOPTIMALITY)
            .map(|it| it.unwrap().value.ln())
    };
    let ratio = ((logs("strsaga").sum::<f64>() - logs("dynasaga").sum::<f64>()) / 3.0).exp();
    let claims = workspace.read("out/claims.csv");
    let claim = claims
        .lines()
        .find_map(|it| it.strip_prefix("Reuters-21578,poisson,5,false,alternating,dynasaga,"));
    assert!(
        (claim.unwrap().split(',').next().unwrap().parse::<f64>().unwrap() / ratio - 1.0).abs()
            < 1e-12
    );
    assert_eq!(paper::Paper::load(&workspace.path("out")).unwrap().claims().len(), 48);

    let figure = workspace.path("out/paper-sensitivity-skew.png");
    let drawn = fs::read(&figure).unwrap();
    fs::remove_file(&figure).unwrap();
    assert_says(&workspace.expect(0, "plot out").out, &["1 reproduction and 2 theory figures"]);
    assert!(fs::read(&figure).unwrap() == drawn);
}

mod real_data {
    use super::*;

    /// Whether two fields are the same text, or numbers that differ only by rounding.
    fn agree(one: &str, other: &str) -> bool {
        let numbers = one.parse::<f64>().ok().zip(other.parse::<f64>().ok());
        one == other || numbers.is_some_and(|(a, b)| (a - b).abs() <= 1e-4 * a.abs().min(b.abs()))
    }

    #[test]
    #[ignore = "needs STRSAGA_DATA"]
    fn the_published_tables_of_a9a_are_regenerated() {
        let data = crate::setup::real_data_folder();
        let workspace = Workspace::new("");
        reproduce(&workspace, &data, 0, "--only a9a");
        let published = Path::new(env!("CARGO_MANIFEST_DIR")).join("results/paper");
        for (table, start) in [
            ("claims.csv", "a9a,"),
            ("scores.csv", "a9a,"),
            ("theory/a9a-ratio-5/statistical-error.csv", ""),
            ("theory/a9a-ratio-5/competitiveness.csv", ""),
            ("theory/a9a-ratio-5/sample-ratio.csv", ""),
        ] {
            let [old, new] = [published.clone(), workspace.path("out")].map(|folder| {
                let text = fs::read_to_string(folder.join(table)).unwrap();
                text.lines()
                    .filter(|it| it.starts_with(start))
                    .map(String::from)
                    .collect::<Vec<_>>()
            });
            assert!(!old.is_empty() && old.len() == new.len(), "{table}");
            for (old, new) in old.iter().zip(&new) {
                let mut fields = old.split(',').zip(new.split(','));
                assert!(fields.all(|(one, other)| agree(one, other)), "{table}:\n{old}\n{new}");
            }
        }
    }
}
