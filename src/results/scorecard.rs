//! A run in a few numbers for each algorithm, which tables, checks and sweeps work from.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{AlgorithmRecord, Estimate, Measure, Paired, Quartiles, Reference, Score, Setting};

/// One algorithm's scores. A diverged repeat counts as infinite.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorecard {
    /// Its label, kind and settings.
    pub algorithm: AlgorithmRecord,
    /// How many repeats diverged.
    pub diverged: usize,
    /// For each of [`Measure::ALL`].
    pub(crate) spreads: [Option<Quartiles>; Measure::ALL.len()],
    /// For each repeat. A sweep that has lost its cells' folders has none.
    pub(crate) repeats: Vec<[Option<Score>; Measure::ALL.len()]>,
}

fn place(measure: Measure) -> usize {
    Measure::ALL.iter().position(|&it| it == measure).expect("all measures are listed")
}

impl Scorecard {
    pub(super) fn new(
        algorithm: AlgorithmRecord,
        diverged: usize,
        repeats: Vec<[Option<Score>; Measure::ALL.len()]>,
    ) -> Self {
        let spread =
            |place: usize| Quartiles::of(repeats.iter().filter_map(|it| Some(it[place]?.value)));
        Self { algorithm, diverged, spreads: std::array::from_fn(spread), repeats }
    }

    /// The median and quartiles over the repeats.
    pub fn spread(&self, measure: Measure) -> Option<Quartiles> {
        self.spreads[place(measure)]
    }

    /// The score of each repeat. One in which nothing arrived has none.
    pub fn scores(&self, measure: Measure) -> impl Iterator<Item = Option<Score>> {
        let place = place(measure);
        self.repeats.iter().map(move |scores| scores[place])
    }

    /// The median, with the bounds that the reference leaves.
    pub fn median(&self, measure: Measure) -> Option<Score> {
        let scores: Vec<Score> = self.scores(measure).flatten().collect();
        let median =
            |values: &[f64]| Quartiles::of(values.iter().copied()).map_or(f64::NAN, |it| it.median);
        Score::combine(&scores, median).or(self.spread(measure).map(|it| Score::exact(it.median)))
    }

    /// The geometric mean over the repeats, with its 95% interval.
    pub fn estimate(&self, measure: Measure) -> Option<Estimate> {
        Estimate::of(&self.scores(measure).flatten().map(|it| it.value).collect::<Vec<_>>())
    }

    /// Its scores over those of `rival`, repeat by repeat.
    pub fn over(&self, rival: &Self, measure: Measure) -> Option<Paired> {
        Paired::of(&self.pairs(rival, measure), measure.higher_is_better() == Some(true))
    }

    pub(super) fn pairs(&self, rival: &Self, measure: Measure) -> Vec<(Score, Score)> {
        self.scores(measure).zip(rival.scores(measure)).filter_map(|(a, b)| a.zip(b)).collect()
    }
}

/// The scorecards of one run, with what they were measured under.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Scoreboard {
    /// What the config came to on the data.
    pub setting: Setting,
    /// What suboptimality is measured against.
    pub reference: Reference,
    /// In the config's order.
    #[serde(skip)]
    pub cards: Vec<Scorecard>,
}

impl Scoreboard {
    /// The card of the algorithm with this label.
    pub fn card(&self, label: &str) -> Option<&Scorecard> {
        self.cards.iter().find(|card| card.algorithm.label == label)
    }

    /// What tables compare the others with: DynaSAGA(ρ) if it ran, and otherwise the first.
    pub fn yardstick(&self) -> Option<&Scorecard> {
        let offline = || self.cards.iter().find(|card| card.algorithm.is("dynasaga"));
        self.card("dynasaga").or_else(offline).or(self.cards.first())
    }

    /// The lead measure of `card` over the yardstick's, unless it is the yardstick.
    pub fn ratio(&self, card: &Scorecard) -> Option<Paired> {
        let yardstick = self.yardstick().filter(|it| it.algorithm.label != card.algorithm.label)?;
        card.over(yardstick, Measure::lead(&self.setting))
    }

    /// The scorecards as `--json` prints them, each with its ratio to the yardstick.
    pub fn cards_as_json(&self) -> serde_json::Value {
        let as_json = |card: &Scorecard| {
            let mut json = serde_json::json!(card);
            json["versus"] = self.yardstick().map(|it| it.algorithm.label.as_str()).into();
            json["paired"] = serde_json::json!(self.ratio(card));
            json
        };
        self.cards.iter().map(as_json).collect()
    }
}

impl Serialize for Scorecard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (name, value) in serde_json::json!(self.algorithm).as_object().into_iter().flatten() {
            map.serialize_entry(name, value)?;
        }
        for measure in Measure::ALL {
            map.serialize_entry(measure.name(), &self.spread(measure))?;
        }
        map.serialize_entry("diverged", &self.diverged)?;
        map.end()
    }
}
