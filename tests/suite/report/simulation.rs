//! The intervals and the alarms, on real runs that differ in their seed alone.

use std::sync::LazyLock;

use strsaga::experiment::config::Config;
use strsaga::experiment::results::{Estimate, Measure, Results, Scoreboard, Side, compare};
use strsaga::{data, experiment};

use crate::workspace::Workspace;

const SEEDS: u64 = 200;

/// Twelve algorithms, which give `compare` 24 chances of a false alarm.
static RERUNS: LazyLock<Vec<Results>> = LazyLock::new(|| {
    let workspace = Workspace::new("");
    let mut config = format!(
        "repeats = 5\ndata.path = {:?}\nmodel.l2 = 1e-2\narrivals = {{ kind = 'poisson', ticks = 4 }}\n",
        workspace.path("rows.svm")
    );
    for kind in ["strsaga", "sgd", "asgd"] {
        for (index, step) in [0.03, 0.1, 0.3, 1.0].into_iter().enumerate() {
            config +=
                &format!("algorithms.{kind}{index} = {{ kind = '{kind}', step_size = {step} }}\n");
        }
    }
    let config = |seed| format!("seed = {seed}\n{config}").parse::<Config>().unwrap();
    let data = data::load(config(0).request(), &|_, _| {}).unwrap();
    (0..SEEDS)
        .map(|seed| experiment::Job::new(&config(seed), &data).unwrap().run(&|_| {}))
        .collect()
});

#[test]
fn intervals_cover_the_mean_of_all_reruns_about_95_times_in_100() {
    let boards: Vec<_> = RERUNS.iter().map(Results::scoreboard).collect();
    let measure = Measure::LATE_SUBOPTIMALITY;
    let mean = |board: &Scoreboard, index: usize| board.cards[index].estimate(measure).unwrap();
    let ratio = |board: &Scoreboard, index: usize| {
        let paired = board.cards[index].over(&board.cards[(index + 4) % 12], measure).unwrap();
        Estimate { value: paired.ratio.unwrap(), low: paired.interval[0], high: paired.interval[1] }
    };
    for estimate in [&mean as &dyn Fn(&Scoreboard, usize) -> Estimate, &ratio] {
        let covered = |index| {
            let all: Vec<_> = boards.iter().map(|board| estimate(board, index)).collect();
            let truth = (all.iter().map(|it| it.value.ln()).sum::<f64>() / SEEDS as f64).exp();
            all.iter().filter(|it| (it.low..it.high).contains(&truth)).count()
        };
        let share = (0..12).map(covered).sum::<usize>() as f64 / (12 * SEEDS) as f64;
        assert!((0.93..0.97).contains(&share), "{share}");
    }
}

#[test]
fn at_most_one_reseeded_rerun_in_twenty_raises_an_alarm() {
    let sides: Vec<_> = RERUNS.iter().map(|results| [Side::from(results)]).collect();
    let pairs = (1..=5).flat_map(|gap| sides.iter().zip(sides.iter().cycle().skip(gap)));
    let (mut alarms, mut naive, mut count) = (0, 0, 0);
    for (old, new) in pairs {
        alarms += usize::from(compare(old, new, &[], 0.0).unwrap().regressions().count() > 0);
        count += 1;
    }
    assert!(20 * alarms <= count, "{alarms} of {count}");

    // Each score judged by its own 95% interval would fail this test.
    let boards: Vec<_> = RERUNS.iter().map(Results::scoreboard).collect();
    for pair in boards.windows(2) {
        let mut cards = pair[1].cards.iter().zip(&pair[0].cards);
        let low = |(new, old): (&experiment::results::Scorecard, _)| {
            new.over(old, Measure::LATE_SUBOPTIMALITY).unwrap().interval[0]
        };
        naive += usize::from(cards.any(|cards| low(cards) > 1.0));
    }
    assert!(20 * naive > boards.len(), "{naive}");
}
