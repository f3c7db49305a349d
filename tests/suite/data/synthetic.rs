use strsaga::data::{Blueprint, CENSUS_FEATURES, CENSUS_ROWS, SYNTHETIC_CENSUS};

use super::*;

pub fn blueprint(rows: u64) -> Blueprint {
    Blueprint { rows, features: 50, nonzeros: 7, binary: false, regression: false, seed: 1 }
}

#[test]
fn the_census_never_changes() {
    let census = load(&Request::new(Source::Named(SYNTHETIC_CENSUS.into()), CLASSES)).unwrap();
    let shape = &census.description;
    assert_eq!(shape.hash, "377ba453c36c71656ec5634fd2c0564a");
    assert_eq!((shape.rows, shape.features), (CENSUS_ROWS, CENSUS_FEATURES));
    assert!(shape.name.contains("synthetic"));
    let positive = census.rows.view().iter().filter(|row| row.label() == 1.0).count();
    assert_eq!(100 * positive / shape.rows, 24);
}

#[test]
fn a_blueprint_gives_its_shape_and_follows_its_seed() {
    let text = |blueprint: Blueprint| blueprint.lines().collect::<String>();
    let shape = read(text(blueprint(500)), CLASSES).unwrap().description;
    assert_eq!((shape.rows, shape.features, shape.nonzeros), (500, 50, 3500));
    assert_eq!(shape.hash, "f4730e285cdae4d7a4f376a1a9e69d7c");
    assert_ne!(text(blueprint(9)), text(Blueprint { seed: 2, ..blueprint(9) }));

    let dense = Blueprint { nonzeros: 50, binary: true, regression: true, ..blueprint(9) };
    for (label, entries) in plain(&read(text(dense), VALUES).unwrap()) {
        assert_ne!(label.fract(), 0.0);
        assert_eq!(entries, Vec::from_iter((0..50).map(|column| (column, 1.0))));
    }
}
