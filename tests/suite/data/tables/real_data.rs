use super::*;

fn real(name: &str, columns: Columns, objective: Objective) -> Dataset {
    let source = Source::File(crate::setup::real_data_folder().join(name));
    load(&Request { columns, ..Request::new(source, objective) }).unwrap()
}

/// The counts of rows and of positive labels are pandas's.
#[test]
#[ignore = "needs STRSAGA_DATA"]
fn the_drifting_benchmarks_are_read_as_they_are() {
    let files = [
        ("elec.csv", 45_312, 6, 19_237),
        ("weather.csv", 18_159, 8, 5698),
        ("sine1.arff", 10_000, 2, 4945),
    ];
    for (name, rows, features, positive) in files {
        let dataset = real(name, Columns::default(), CLASSES);
        let shape = dataset.description();
        assert_eq!((shape.rows, shape.features, shape.doubts()), (rows, features, vec![]));
        assert_eq!(plain(&dataset).iter().filter(|row| row.0 == 1.0).count(), positive);
    }
}

/// The counts are those of pandas's `resample("D")`.
#[test]
#[ignore = "needs STRSAGA_DATA"]
fn movielens_gives_its_daily_counts() {
    let columns = Columns { time: named("timestamp"), ..Columns::default() };
    let dataset = real("ml-latest-small/ratings.csv", columns, RATINGS);
    let counts = dataset.tick_counts(100_836, "1d".parse().unwrap()).unwrap();
    let busy_days = counts.iter().filter(|&&count| count > 0).count();
    assert_eq!((counts.len(), busy_days, counts.iter().max()), (8215, 4110, Some(&1014)));
}
