//! From an entrant to a contender: its cost is measured, and its settings are tuned.

use std::collections::BTreeMap;

use super::memo::Memo;
use super::pilot::{Pilot, pilot_count};
use super::race::Race;
use super::search::{Rungs, Search};
use super::{Contender, timing};
use crate::algorithm::{Ability, Choice, Kind, Method, STEP_SIZE, Setting};
use crate::config::plan::Entrant;
use crate::model::kernel::{Batch, Lanes};
use crate::results::{AlgorithmRecord, Candidate};

/// An entrant that is ready to run.
#[derive(Clone, Debug)]
pub(crate) struct Lineup {
    pub contender: Contender,
    pub record: AlgorithmRecord,
    pub candidates: Vec<Candidate>,
}

/// The pilots of one problem, and ρ.
pub(super) struct Tryout<'a> {
    pub pilots: Vec<Pilot<'a>>,
    pub heavy_tail: bool,
    pub budget: u64,
}

impl Tryout<'_> {
    /// c, which is 1 for plain SGD. It is measured where the search will start.
    pub fn measure_cost(&self, entrant: &Entrant) -> f64 {
        let sgd = Kind::named("sgd").expect("it is built in");
        let unit = Entrant {
            tuned: sgd.settings()[..1].to_vec(),
            method: sgd.into(),
            window: None,
            ..entrant.clone()
        };
        let [own, unit] = [entrant, &unit].map(|entrant| {
            let (ladders, start) = self.ladders(entrant);
            self.contender(entrant, 1.0, &ladders, &start)
        });
        let but_for_the_step = |it: &Contender| it.method.clone().with(STEP_SIZE, 1.0).ok();
        if own.window.is_none() && but_for_the_step(&own) == but_for_the_step(&unit) {
            return 1.0;
        }
        timing::relative_cost(&own, &unit, &self.pilots[0].stream)
    }

    pub fn line_up(&self, entrant: &Entrant, cost: Option<f64>) -> Lineup {
        let (ladders, start) = self.ladders(entrant);
        let contender =
            |rungs: &Rungs| self.contender(entrant, cost.unwrap_or(1.0), &ladders, rungs);
        let pilots = &self.pilots[..pilot_count(ladders.len(), self.heavy_tail)];
        let pilots: Vec<_> = pilots.iter().filter(|pilot| pilot.weight() > 0.0).collect();
        let (mut race, mut runs) =
            (Race::new(pilots.iter().map(|it| it.weight()).collect()), vec![]);
        let (steps, known) = (StepSizes::of(entrant, &ladders, &start), Memo::default());
        let mut score = |rungs: &Rungs| {
            let contender = contender(rungs);
            let abreast = |pilot: usize| {
                let (group, lane, sizes) = steps.as_ref()?.around(rungs[0]);
                Some(
                    known.get_or((pilot, group), || pilots[pilot].scores(&contender, sizes))?.0
                        [lane],
                )
            };
            let standing = race
                .enter(&|pilot| abreast(pilot).unwrap_or_else(|| pilots[pilot].score(&contender)));
            runs.push(standing.pilots);
            // Without a row to score, all candidates are alike.
            if pilots.is_empty() { f64::MAX } else { standing.score }
        };
        let heights: Vec<usize> = ladders.iter().map(Vec::len).collect();
        let Search { tried, best, .. } = Search::run(&heights, start, &mut score);
        let settings = |rungs: &Rungs| -> BTreeMap<_, _> {
            choices(entrant, &ladders, rungs).map(|(name, it)| (name.to_owned(), it)).collect()
        };
        let candidate = |((rungs, &score), pilots): ((&Rungs, &f64), usize)| Candidate {
            algorithm: entrant.label.clone(),
            settings: settings(rungs),
            score,
            pilots: Some(pilots),
            chosen: *rungs == best,
        };
        let (contender, mut chosen) = (contender(&best), settings(&best));
        let record = AlgorithmRecord {
            tuned: chosen.remove(STEP_SIZE).is_some(),
            chosen,
            cost,
            ..record(entrant, &contender.method)
        };
        Lineup { contender, record, candidates: tried.iter().zip(runs).map(candidate).collect() }
    }

    /// The values of each tuned setting, and the rungs to start from.
    fn ladders(&self, entrant: &Entrant) -> (Vec<Vec<Choice>>, Rungs) {
        let ladder = |setting: &Setting| {
            let mut values = setting.ladder();
            let start = setting.usual.clone().unwrap_or_else(|| {
                let (guess, limit) = self.pilots[0].step_size_and_limit();
                values.retain(|value| value.number().is_some_and(|it| it <= limit));
                guess.into()
            });
            let is_past = |value: &Choice| {
                value.number().zip(start.number()).is_some_and(|(it, start)| it > start)
            };
            let below = || values.iter().rposition(|value| !is_past(value)).unwrap_or(0);
            let rung = values.iter().position(|value| *value == start).unwrap_or_else(below);
            (values, rung)
        };
        entrant.tuned.iter().map(ladder).unzip()
    }

    fn contender(
        &self,
        entrant: &Entrant,
        cost: f64,
        ladders: &[Vec<Choice>],
        rungs: &Rungs,
    ) -> Contender {
        let set = |method: Method, (name, value)| {
            method.with(name, value).expect("a ladder has allowed values")
        };
        let method = choices(entrant, ladders, rungs).fold(entrant.method.clone(), set);
        Contender { method, window: entrant.window, budget: self.budget, cost }
    }
}

/// The ladder of a search for the step size alone, in groups of eight that can share a pass.
struct StepSizes {
    ladder: Vec<f64>,
    /// The lanes of the first group that lie below the ladder.
    offset: usize,
}

impl StepSizes {
    /// Most searches go down from their start, so that is its group's last rung but one.
    const START_LANE: usize = Batch::COUNT - 2;

    fn of(entrant: &Entrant, ladders: &[Vec<Choice>], start: &Rungs) -> Option<Self> {
        let [ladder] = ladders else { return None };
        let ladder = ladder.iter().map(Choice::number).collect::<Option<_>>()?;
        let offset = (Self::START_LANE + Batch::COUNT - start[0] % Batch::COUNT) % Batch::COUNT;
        (entrant.tuned[0].name() == STEP_SIZE).then_some(Self { ladder, offset })
    }

    /// The number of a rung's group, its lane there, and the group's step sizes.
    fn around(&self, rung: usize) -> (usize, usize, Batch) {
        let (place, last) = (rung + self.offset, self.ladder.len() - 1);
        let (group, own) = (place / Batch::COUNT, place % Batch::COUNT);
        let size = |lane: usize| self.ladder[(rung + lane).saturating_sub(own).min(last)];
        (group, own, Batch::from_fn(size))
    }
}

fn choices<'a>(
    entrant: &'a Entrant,
    ladders: &'a [Vec<Choice>],
    rungs: &'a Rungs,
) -> impl Iterator<Item = (&'static str, Choice)> + 'a {
    let values = ladders.iter().zip(rungs).map(|(ladder, &rung)| ladder[rung].clone());
    entrant.tuned.iter().map(Setting::name).zip(values)
}

fn record(entrant: &Entrant, method: &Method) -> AlgorithmRecord {
    let (kind, label) = (method.kind(), &entrant.label);
    let own_title = || match label == kind.name() {
        true => kind.title().into(),
        false => format!("{} ({label})", kind.title()),
    };
    AlgorithmRecord {
        label: label.clone(),
        kind: Some(kind.name().into()),
        title: entrant.title.clone().or_else(|| (!kind.is_built_in()).then(own_title)),
        step_size: method.settings().get(STEP_SIZE).and_then(Choice::number),
        grows_sample: Some(kind.can(Ability::GrowSample)),
        ..AlgorithmRecord::default()
    }
}
