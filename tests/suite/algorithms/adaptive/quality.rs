//! How well it predicts streams whose truth is known.

use strsaga::data::Rows;
use strsaga::model::Loss;

use super::{Dice, INTERCEPT, LOSSES, chance, learn, margins, start};

/// Rows, and the margin from which each label was drawn.
#[derive(Default)]
struct Stream {
    rows: Rows,
    truth: Vec<f64>,
}

impl Stream {
    /// `row` gives the margin and the entries of the row with this index.
    fn new(
        loss: Loss,
        count: usize,
        mut row: impl FnMut(&mut Dice, usize) -> (f64, Vec<(u32, f64)>),
    ) -> Self {
        let (mut dice, mut stream) = (Dice::new(1), Self::default());
        for index in 0..count {
            let (margin, entries) = row(&mut dice, index);
            stream.rows.push(dice.label(loss, margin), entries.into_iter().chain([INTERCEPT]));
            stream.truth.push(margin);
        }
        stream
    }

    /// Standard normal features, which `show` may distort, given the row's index.
    fn dense(loss: Loss, count: usize, width: usize, show: impl Fn(usize, f64) -> f64) -> Self {
        Self::new(loss, count, |dice, index| {
            let x = dice.normals(width);
            let margin = 2.0 * x.iter().sum::<f64>() / (width as f64).sqrt();
            (margin, (1..).zip(x.iter().map(|&x| show(index, x))).collect())
        })
    }

    /// Five fields of long-tailed ids. `extra` may add an entry, and its effect on the margin.
    fn clicks(count: usize, base: f64, extra: impl Fn(&mut Dice, usize) -> Option<f64>) -> Self {
        const IDS: u32 = 2000;
        let effects = Dice::new(2).normals(5 * IDS as usize + 2);
        Self::new(Loss::Logistic, count, |dice, index| {
            let ids = Vec::from_iter((0..5).map(|field| 2 + field * IDS + dice.id(IDS)));
            let margin = base + 0.4 * ids.iter().map(|&id| effects[id as usize]).sum::<f64>();
            let extra = extra(dice, index);
            let entries = extra.map(|_| 1).into_iter().chain(ids).map(|id| (id, 1.0));
            (margin + extra.unwrap_or(0.0), entries.collect())
        })
    }

    /// The total loss of these margins, from row number `first` on.
    fn loss(&self, loss: Loss, margins: &[f64], first: usize) -> f64 {
        let pairs = self.rows.view().iter().zip(margins).skip(first);
        pairs.map(|(row, &margin)| loss.value(margin, row.label())).sum()
    }

    /// The learner's loss over the truth's, from row number `first` on.
    fn ratio(&self, loss: Loss, first: usize) -> f64 {
        self.loss(loss, &margins(loss, &self.rows), first) / self.loss(loss, &self.truth, first)
    }
}

#[test]
fn it_comes_close_to_the_truth() {
    for loss in LOSSES {
        for width in [1, 10, 60] {
            let ratio = Stream::dense(loss, 8000, width, |_, x| x).ratio(loss, 4000);
            assert!(ratio < 1.03, "{loss:?}, {width} features: {ratio}");
        }
    }
}

#[test]
fn it_beats_the_best_constant_on_short_streams_of_ids() {
    for (count, base) in [(3000, -1.0), (20_000, -3.4)] {
        let (stream, loss) = (Stream::clicks(count, base, |_, _| None), Loss::Logistic);
        let positives = stream.rows.view().iter().filter(|row| row.label() > 0.0).count() as f64;
        let constant = vec![(positives / (count as f64 - positives)).ln(); count];
        let learnt = margins(loss, &stream.rows);
        assert!(stream.loss(loss, &learnt, 0) < stream.loss(loss, &constant, 0), "{count} rows");
    }
}

#[test]
fn features_that_say_nothing_cost_little() {
    for loss in LOSSES {
        let noise = |dice: &mut Dice, _| (-1.0, (1..).zip(dice.normals(20)).collect());
        let ratio = Stream::new(loss, 1000, noise).ratio(loss, 2);
        assert!(ratio < 1.04, "{loss:?}: {ratio}");
    }
}

#[test]
fn chances_of_rare_positives_are_calibrated() {
    let stream = Stream::clicks(200_000, -5.5, |_, _| None);
    let chances = margins(Loss::Logistic, &stream.rows).into_iter().map(chance);
    let mut pairs = Vec::from_iter(chances.zip(stream.truth.into_iter().map(chance)).skip(50_000));
    pairs.sort_by(|one, other| one.0.total_cmp(&other.0));
    let ratio = |pairs: &[(f64, f64)]| {
        pairs.iter().map(|pair| pair.0).sum::<f64>() / pairs.iter().map(|pair| pair.1).sum::<f64>()
    };
    assert!((0.95..1.05).contains(&ratio(&pairs)), "{}", ratio(&pairs));
    let fifths = Vec::from_iter(pairs.chunks(pairs.len() / 5).map(ratio));
    assert!(fifths.iter().all(|ratio| (0.75..1.25).contains(ratio)), "{fifths:?}");
}

#[test]
fn weights_undo_the_thinning_of_negatives() {
    let (stream, mut thinned) = (Stream::clicks(200_000, -3.5, |_, _| None), Rows::default());
    for (index, row) in stream.rows.view().iter().enumerate() {
        let entries = row.entries().map(|(column, x)| (column as u32, x));
        if row.label() > 0.0 || index % 20 == 0 {
            thinned.push_weighted(row.label(), if row.label() > 0.0 { 1.0 } else { 20.0 }, entries);
        }
    }
    let mut algorithm = start(Loss::Logistic);
    learn(&mut *algorithm, thinned.view());
    let said: f64 = stream.rows.view().iter().map(|row| chance(algorithm.predict(row))).sum();
    let due: f64 = stream.truth.into_iter().map(chance).sum();
    assert!((0.85..1.15).contains(&(said / due)), "{said} for {due}");
}

#[test]
fn an_id_that_comes_late_is_learnt_as_fast_as_any() {
    let campaign = |dice: &mut Dice, index| (index >= 300_000 && dice.hits(0.3)).then_some(2.4);
    let stream = Stream::clicks(303_000, -3.4, campaign);
    let (learnt, rows) = (margins(Loss::Logistic, &stream.rows), stream.rows.view());
    let shown = (301_500..303_000).filter(|&index| rows.row(index).columns()[0] == 1);
    let total = |margins: &[f64]| shown.clone().map(|index| chance(margins[index])).sum::<f64>();
    let (said, due) = (total(&learnt), total(&stream.truth));
    assert!((0.8..1.2).contains(&(said / due)), "{said} for {due}");
}

#[test]
fn it_follows_a_sudden_change() {
    for loss in LOSSES {
        let flipped = |index, x: f64| if index < 20_000 { x } else { -x };
        let ratio = Stream::dense(loss, 22_000, 5, flipped).ratio(loss, 20_300);
        assert!(ratio < 1.15, "{loss:?}: {ratio}");
    }
}

#[test]
fn it_recovers_from_a_wild_row() {
    for loss in LOSSES {
        for (wild, factor) in [(0, 1e6), (1, 1e6), (0, 1e-6), (500, 1e6), (500, 1e100)] {
            let show = |index, x| if index == wild { x * factor } else { x };
            let ratio = Stream::dense(loss, 4000, 8, show).ratio(loss, 2000);
            assert!(ratio < 1.05, "{loss:?}, row {wild} times {factor}: {ratio}");
        }
    }
}

#[test]
fn it_recovers_from_a_wild_target() {
    let (loss, mut stream) = (Loss::Squared, Stream::dense(Loss::Squared, 4000, 8, |_, x| x));
    let clean = std::mem::take(&mut stream.rows);
    for wild in [0, 1, 2, 5, 500] {
        stream.rows = Rows::default();
        for (index, row) in clean.view().iter().enumerate() {
            let entries = row.entries().map(|(column, x)| (column as u32, x));
            stream.rows.push(if index == wild { 1e6 } else { row.label() }, entries);
        }
        let ratio = stream.ratio(loss, 2000);
        // The first two targets set the scale, so neither can be told to be wild.
        assert!(ratio < if wild < 2 { 1.5 } else { 1.02 }, "row {wild}: {ratio}");
    }
}

#[test]
fn a_column_that_only_rises_does_no_harm() {
    for loss in LOSSES {
        let row = |dice: &mut Dice, index| {
            let x = dice.normal();
            (2.0 * x, vec![(1, x), (2, 1.7e9 + 60.0 * index as f64)])
        };
        let ratio = Stream::new(loss, 5000, row).ratio(loss, 100);
        assert!(ratio < 1.02, "{loss:?}: {ratio}");
    }
}
