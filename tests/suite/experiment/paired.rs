//! The paired statistic, by hand and by simulation.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, LogNormal};
use strsaga::experiment::results::{Estimate, Paired, Score, Standing};

fn paired(pairs: &[(f64, f64)]) -> Paired {
    let scores: Vec<_> =
        pairs.iter().map(|&(own, rival)| (Score::exact(own), Score::exact(rival))).collect();
    Paired::of(&scores, false).unwrap()
}

#[test]
fn the_interval_is_students_on_the_logarithms() {
    // The logarithms to base 2 are −3, −2 and −1, and t is 4.302653 for two degrees of freedom.
    let it = paired(&[(1.0, 8.0), (25.0, 100.0), (0.5, 1.0)]);
    let reach = 2_f64.powf(4.302_653 / 3_f64.sqrt());
    for (found, expected) in
        [(it.ratio.unwrap(), 0.25), (it.interval[0], 0.25 / reach), (it.interval[1], 0.25 * reach)]
    {
        assert!((found / expected - 1.0).abs() < 1e-5, "{it:?}");
    }
    assert_eq!((it.wins, it.standing), (3, Standing::UnresolvedByRepeats));
    assert_eq!(it.to_string(), "?0.25 (0.0447–1.4) 3/3");
}

#[test]
fn pairing_resolves_what_the_medians_hide() {
    let it = paired(&[(0.9, 1.0), (9.1, 10.0), (89.0, 100.0), (905.0, 1000.0)]);
    assert_eq!(it.standing, Standing::Lower);
    assert_eq!(paired(&[(0.1, 1.0)]).standing, Standing::UnresolvedByRepeats);
}

#[test]
fn scores_within_the_references_accuracy_give_no_ratio() {
    let floored = Score { value: 1e-2, low: 0.0, high: 2e-2 };
    let it = Paired::of(&[(floored, floored); 5], false).unwrap();
    assert_eq!((it.ratio, it.wins, it.standing), (None, 0, Standing::UnresolvedByReference));
    let it = Paired::of(&[(floored, Score::exact(1.0)); 5], false).unwrap();
    assert_eq!((it.to_string(), it.standing), ("≤0.02 5/5".into(), Standing::Lower));
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (stream, noise) = (LogNormal::new(0.0, 1.0).unwrap(), LogNormal::new(0.0, 0.3).unwrap());
    for repeats in [2, 5, 20] {
        let mut covered = [0; 2];
        for _ in 0..2000 {
            let mut pair = |_| {
                let shared: f64 = stream.sample(&mut rng);
                (0.7 * shared * noise.sample(&mut rng), shared * noise.sample(&mut rng))
            };
            let pairs: Vec<_> = (0..repeats).map(&mut pair).collect();
            let [low, high] = paired(&pairs).interval;
            let own = Estimate::of(&pairs.iter().map(|it| it.0).collect::<Vec<_>>()).unwrap();
            covered[0] += usize::from((low..high).contains(&0.7));
            covered[1] += usize::from((own.low..own.high).contains(&0.7));
        }
        assert!(covered.iter().all(|it| (1870..1930).contains(it)), "{repeats}: {covered:?}");
    }
}
