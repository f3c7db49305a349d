//! The rules that span keys, and the defaults that depend on other keys.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::allowance::Allowance;
use super::entrants::entrant;
use super::error::Result;
use super::file::is_stdin;
use super::key::{ALTERNATIVES, Key};
use super::keys::{Data, Keys, Model, Unit};
use super::plan::{Entrant, usual_tolerance};
use super::schedule::Schedule;
use super::spelling::one_of;
use super::switch::Switch;
use super::{Config, ConfigError, Document};
use crate::Objective;
use crate::data::{self, Columns, Request, Source};
use crate::results::Check;

const MAX_ALGORITHMS: usize = 100;

impl Document {
    /// The base case: the config without its `[sweep]`.
    pub fn config(&self) -> Result<Config> {
        let keys = self.checked_table()?.try_into().map_err(|error: toml::de::Error| {
            let place = self.origin(&Key::default()).place.clone();
            ConfigError::Syntax { place, reason: error.to_string() }
        })?;
        resolve(keys, self)
    }
}

impl Config {
    /// Reads a TOML file.
    pub fn read(path: &Path) -> Result<Self> {
        Document::read(path)?.config()
    }
}

impl FromStr for Config {
    type Err = ConfigError;

    /// Reads TOML whose paths are relative to the working folder.
    fn from_str(text: &str) -> Result<Self> {
        Document::parse(text, Path::new("config"))?.config()
    }
}

fn resolve(mut keys: Keys, document: &Document) -> Result<Config> {
    for [one, other] in ALTERNATIVES {
        if [one, other].iter().all(|&key| document.get(&key.into()).is_some()) {
            return Err(document.error(other, format!("cannot go with {one}; remove one of them")));
        }
    }
    let factorizes = keys.model.loss == Objective::Factorization;
    let loss = Switch { document, key: "model.loss".into() };
    loss.limit("model.rank", &mut keys.model.rank, factorizes, "factorization")?;
    let timed = keys.budget.unit == Some(Unit::Time);
    // The default is left out, so that it is one experiment whether or not it is written.
    keys.budget.unit.take_if(|_| !timed);
    if !(1..=MAX_ALGORITHMS).contains(&keys.algorithms.len()) {
        return Err(document.error("algorithms", format!("must have 1 to {MAX_ALGORITHMS} tables")));
    }
    let entrants = (keys.algorithms.iter_mut())
        .map(|(label, algorithm)| entrant(label, algorithm, [factorizes, timed], document))
        .collect::<Result<Vec<_>>>()?;
    check_checks(&keys.check, &entrants, document)?;
    let trace_file =
        keys.arrivals.path.as_ref().map(|it| document.locate_file("arrivals.path", it));
    Ok(Config {
        trace_file,
        request: request(&mut keys.data, &mut keys.model, document)?,
        schedule: Schedule::new(&mut keys.arrivals, document)?,
        repeats: *keys.repeats.get_or_insert(5),
        l2: *keys.model.l2.get_or_insert(if factorizes { 0.1 } else { 1e-4 }),
        tolerance: *keys.optimum.tolerance.get_or_insert(usual_tolerance(keys.model.loss)),
        allowance: match keys.budget.rho {
            Some(rho) => Allowance::Fixed(rho),
            None => Allowance::Ratio {
                ratio: *keys.budget.ratio.get_or_insert(1.0),
                origin: document.origin(&"budget.ratio".into()).clone(),
            },
        },
        rank: if factorizes { *keys.model.rank.get_or_insert(10) } else { 1 },
        entrants,
        keys,
    })
}

fn request(data: &mut Data, model: &mut Model, document: &Document) -> Result<Request> {
    let loss = Switch { document, key: "model.loss".into() };
    let linear = model.loss != Objective::Factorization;
    loss.limit("model.intercept", &mut model.intercept, linear, "logistic or squared")?;
    loss.limit("data.scale", &mut data.scale, linear, "logistic or squared")?;
    loss.limit("data.positive", &mut data.positive, model.loss == Objective::Logistic, "logistic")?;

    let file = |key, path: &mut PathBuf| {
        *path = document.locate_file(key, path);
        if is_stdin(path) { Source::Stdin } else { Source::File(path.clone()) }
    };
    let [given, given_test] = document.sources.clone();
    let source = match (&mut data.path, &data.name, given) {
        (Some(path), ..) => file("data.path", path),
        (None, Some(name), _) => named(name, document)?,
        (None, None, Some(source)) => source,
        (None, None, None) => {
            let names = data::names().join(", ");
            let reason = format!("is missing; give a file, or a data.name among {names}");
            return Err(document.error("data.path", reason));
        }
    };
    let test = data.test_path.as_mut().map(|path| file("data.test_path", path));
    let test = test.or(given_test.filter(|_| data.test_fraction.is_none()));
    if source == Source::Stdin && test == Some(Source::Stdin) {
        return Err(document.error("data.test_path", "cannot be standard input: data.path is"));
    }
    if test.is_none() {
        data.test_fraction.get_or_insert(0.1);
    }
    Ok(Request {
        source,
        test,
        objective: model.loss,
        columns: Columns {
            label: data.label.clone(),
            positive: data.positive.clone(),
            ignore: data.ignore.clone().unwrap_or_default(),
            categorical: data.categorical.clone().unwrap_or_default(),
            weight: data.weight.clone(),
            time: data.time.clone(),
            id: None,
        },
        intercept: linear && *model.intercept.get_or_insert(true),
    })
}

fn named(name: &str, document: &Document) -> Result<Source> {
    one_of(name, &data::names()).map(|_| Source::Named(name.into())).map_err(|reason| {
        document.error("data.name", format!("{reason}. For a file, use data.path"))
    })
}

fn check_checks(checks: &[Check], entrants: &[Entrant], document: &Document) -> Result<()> {
    let labels: Vec<&str> = entrants.iter().map(|entrant| entrant.label.as_str()).collect();
    for (check, number) in checks.iter().zip(1_usize..) {
        let refuse =
            |name, reason| document.error(Key::from("check").child(number).child(name), reason);
        if check.at_most.or(check.at_least).is_none() {
            return Err(refuse("at_most", "is missing; give it, or at_least".into()));
        }
        one_of(&check.algorithm, &labels).map_err(|reason| refuse("algorithm", reason))?;
        if let Some(versus) = &check.versus {
            one_of(versus, &labels).map_err(|reason| refuse("versus", reason))?;
            if *versus == check.algorithm {
                return Err(refuse("versus", "must name another algorithm".into()));
            }
        }
    }
    Ok(())
}
