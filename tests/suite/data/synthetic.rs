use ndarray::s;
use strsaga::data::{Blueprint, SYNTHETIC_CENSUS, SYNTHETIC_DRIFT};

use super::*;

pub fn blueprint(rows: u64) -> Blueprint {
    Blueprint { rows, features: 50, nonzeros: 7, binary: false, regression: false, seed: 1 }
}

#[test]
fn the_census_never_changes() {
    let census = load(&Request::new(Source::Named(SYNTHETIC_CENSUS.into()), CLASSES)).unwrap();
    let shape = census.description();
    assert_eq!(shape.hash, "377ba453c36c71656ec5634fd2c0564a");
    assert_eq!((shape.rows, shape.features), (32_000, 120));
    assert!(shape.name.contains("synthetic"));
    let positive = census.rows().view().iter().filter(|row| row.label() == 1.0).count();
    assert_eq!(100 * positive / shape.rows, 24);
}

#[test]
fn the_drifting_rows_never_change_and_do_drift() {
    let drift = load(&Request::new(Source::Named(SYNTHETIC_DRIFT.into()), CLASSES)).unwrap();
    let shape = drift.description();
    assert_eq!(shape.hash, "8f3ff04dfe828444c15de34da28a5349");
    assert_eq!((shape.rows, shape.features, shape.in_time_order), (40_000, 20, true));
    let (x, y) = drift.rows().view().to_dense();
    let part =
        |start: usize| (x.slice(s![start..start + 4000, ..]), y.slice(s![start..start + 4000]));
    let accuracy = |learnt_from: usize, scored_on: usize| {
        let ((x, y), (new_x, new_y)) = (part(learnt_from), part(scored_on));
        (new_x.dot(&x.t().dot(&y)) * new_y).iter().filter(|&&it| it > 0.0).count() as f64 / 4000.0
    };
    for start in (0..32_000).step_by(8000) {
        assert!(accuracy(start, start + 4000) > 0.85);
        assert!(accuracy(start, start + 8000) < accuracy(start, start + 4000) - 0.05);
    }
}

#[test]
fn a_blueprint_gives_its_shape_and_follows_its_seed() {
    let text = |blueprint: Blueprint| blueprint.lines().collect::<String>();
    let shape = read(text(blueprint(500)), CLASSES).unwrap().description().clone();
    assert_eq!((shape.rows, shape.features, shape.nonzeros), (500, 50, 3500));
    assert_eq!(shape.hash, "f4730e285cdae4d7a4f376a1a9e69d7c");
    assert_ne!(text(blueprint(9)), text(Blueprint { seed: 2, ..blueprint(9) }));

    let dense = Blueprint { nonzeros: 50, binary: true, regression: true, ..blueprint(9) };
    for (label, entries) in plain(&read(text(dense), VALUES).unwrap()) {
        assert_ne!(label.fract(), 0.0);
        assert_eq!(entries, Vec::from_iter((0..50).map(|column| (column, 1.0))));
    }
}
