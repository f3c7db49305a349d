//! Scaling, against its dense definition.

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use strsaga::data::{Columns, Scale};

use super::*;

/// A number, a category, a weight and a label.
type Cells = (Option<i8>, bool, u8, i8);

/// Its first rows make the features: the number, its mark, the two categories and the intercept.
fn dataset(rows: &[Cells]) -> Dataset {
    let line = |&(number, category, weight, label): &Cells| {
        let number = number.map_or(String::new(), |it| it.to_string());
        format!("{number},{},{weight},{label}\n", if category { "up" } else { "down" })
    };
    let file = file(format!("n,c,w,y\n{}", String::from_iter(rows.iter().map(line))));
    let columns = Columns { weight: Some("w".into()), ..Columns::default() };
    load(&Request { columns, intercept: true, ..Request::new(source(&file), VALUES) }).unwrap()
}

fn mean(rows: &[Cells], value: impl Fn(&Cells) -> Option<f64>) -> f64 {
    let pairs = || rows.iter().filter_map(|row| Some((f64::from(row.2), value(row)?)));
    pairs().map(|(weight, it)| weight * it).sum::<f64>() / pairs().map(|it| it.0).sum::<f64>()
}

fn textbook(row: &Cells, fitted: &[Cells], scale: Scale) -> Vec<f64> {
    let number = |row: &Cells| row.0.map(f64::from);
    let centre = mean(fitted, number);
    let variance = mean(fitted, |row| Some((number(row)? - centre).powi(2)));
    let largest = fitted.iter().filter_map(number).map(f64::abs).fold(0.0, f64::max);
    let filled = number(row).unwrap_or(centre);
    let mut x = vec![filled, row.0.is_none().into(), row.1.into(), (!row.1).into()];
    let (mut y, length) = (f64::from(row.3), x.iter().map(|it| it * it).sum::<f64>().sqrt());
    match scale {
        Scale::None => {}
        Scale::UnitRows => x.iter_mut().for_each(|it| *it /= length),
        Scale::MaxAbs => x[0] /= largest,
        Scale::Standard => {
            x[0] = (filled - centre) / variance.sqrt();
            y -= mean(fitted, |row| Some(row.3.into()));
        }
    }
    [x, vec![1.0, y]].concat()
}

proptest! {
    #![proptest_config(crate::setup::seeded(100))]

    #[test]
    fn every_statistic_comes_from_the_fitted_rows_alone(
        more in vec((weighted(0.8, -5..90_i8), any::<bool>(), 1..4_u8, any::<i8>()), 10),
        fitted in 3..13_usize,
    ) {
        let first = vec![(Some(3), true, 1, 0), (Some(0), false, 2, 1), (None, true, 1, 5)];
        let rows = [first, more].concat();
        let dataset = dataset(&rows);
        for scale in [Scale::None, Scale::UnitRows, Scale::MaxAbs, Scale::Standard] {
            let scaled = dataset.scaled(scale, &Vec::from_iter((0..fitted).rev()));
            prop_assert!(Some(scaled.nonzeros()) <= dataset.scaled_nonzeros(scale));
            let (x, y) = scaled.view().to_dense();
            for (index, row) in rows.iter().enumerate() {
                let found = x.row(index).into_iter().chain([&y[index]]);
                for (found, expected) in found.zip(textbook(row, &rows[..fitted], scale)) {
                    prop_assert!((found - expected).abs() < 1e-12, "{scale:?}, row {index}");
                }
            }
        }
    }
}

#[test]
fn sparse_features_stay_sparse() {
    let dataset = read("1 1:10 2:1\n2 1:30 3:-4\n3 1:20\n4 1:20\n5 1:20 4:7\n", VALUES).unwrap();
    assert_eq!(dataset.default_scale(), Scale::None);
    let scaled = dataset.scaled(Scale::Standard, &[0, 1, 2, 3]);
    let entries = |row| Vec::from_iter(scaled.view().row(row).entries());
    assert!((entries(1)[0].1 - 2_f64.sqrt()).abs() < 1e-15);
    assert_eq!((entries(1)[1], entries(2), entries(4)), ((2, -1.0), vec![], vec![(3, 7.0)]));
}
