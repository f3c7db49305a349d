//! The numbers of a ranking, and the rule for bold type.

use crate::report::score_text::is_only_a_bound;
use crate::results::{
    Estimate, Measure, Paired, Score, Scoreboard, Scorecard, Standing, geometric_mean,
};

/// One measure of one run.
#[derive(Clone, Debug)]
pub(super) struct Row {
    /// What tells its run from the others.
    pub place: Vec<String>,
    pub measure: Measure,
    pub title: String,
    pub is_percentage: bool,
    pub certified: bool,
    pub repeats: usize,
    /// For each algorithm, unless it lacks the measure here.
    pub entries: Vec<Option<Entry>>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub finding: Finding,
    pub is_arithmetic: bool,
    pub repeats: usize,
    pub diverged: usize,
    pub ratio: Option<Paired>,
    /// Whether it is the best, or not resolved from the best.
    pub best: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Finding {
    Mean(Estimate),
    /// The optimum's accuracy leaves only this bound on the mean.
    AtMost(f64),
    /// An uncertified reference was reached or beaten.
    Unresolved,
    Diverged,
}

impl Row {
    pub fn new(
        place: Vec<String>,
        board: &Scoreboard,
        measure: Measure,
        labels: &[&str],
        versus: Option<&str>,
    ) -> Self {
        let applies =
            |card: &&Scorecard| measure != Measure::SAMPLE_RATIO || card.algorithm.grows_a_sample();
        let card = |label: &str| board.card(label).filter(applies);
        let cards: Vec<_> = labels.iter().map(|label| card(label)).collect();
        let winner = winner(cards.iter().flatten().copied(), measure);
        let entry = |own: &Scorecard| {
            let scores: Vec<Score> = own.scores(measure).flatten().collect();
            let rival = versus.filter(|&it| it != own.algorithm.label).and_then(card);
            Some(Entry {
                finding: finding(own, &scores, measure)?,
                is_arithmetic: scores.iter().any(|it| it.value <= 0.0)
                    && !measure.is_suboptimality(),
                repeats: scores.len(),
                diverged: own.diverged,
                ratio: rival.and_then(|rival| own.over(rival, measure)),
                best: own.diverged == 0 && winner.is_some_and(|it| !loses(own, it, measure)),
            })
        };
        Self {
            place,
            measure,
            title: measure.title(board.setting.loss),
            is_percentage: measure.is_error_rate(board.setting.loss),
            certified: board.reference.certified,
            repeats: board.setting.repeats,
            entries: cards.into_iter().map(|card| entry(card?)).collect(),
        }
    }
}

fn finding(card: &Scorecard, scores: &[Score], measure: Measure) -> Option<Finding> {
    let mean = Score::combine(scores, geometric_mean)?;
    Some(match () {
        () if card.diverged > 0 => Finding::Diverged,
        () if !mean.is_bounded() => Finding::Unresolved,
        () if is_only_a_bound(mean) => Finding::AtMost(mean.high),
        () => Finding::Mean(card.estimate(measure)?),
    })
}

/// The one with the best mean, among those that never diverged.
fn winner<'a>(
    cards: impl Iterator<Item = &'a Scorecard>,
    measure: Measure,
) -> Option<&'a Scorecard> {
    let sign = if measure.higher_is_better()? { -1.0 } else { 1.0 };
    let sound = cards.filter(|card| card.diverged == 0);
    let means = sound.filter_map(|card| Some((sign * card.estimate(measure)?.value, card)));
    means.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, card)| card)
}

fn loses(card: &Scorecard, winner: &Scorecard, measure: Measure) -> bool {
    let worse =
        if measure.higher_is_better() == Some(true) { Standing::Lower } else { Standing::Higher };
    card.over(winner, measure).is_some_and(|paired| paired.standing == worse)
}
