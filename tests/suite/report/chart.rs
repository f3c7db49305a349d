//! The general chart layer.

use std::io::Cursor;

use proptest::prelude::*;
use strsaga::report::chart::{Axis, Bars, Figure, Line, Panel, Point, Scale, Style};

fn panel(x: Scale, y: Scale, points: Vec<Point>) -> Panel {
    let lines = vec![Line::new("line", Style::spare(0), points.clone())];
    let bars = vec![Bars { label: "bars".to_owned(), style: Style::spare(1), points }];
    Panel { lines, bars, ..Panel::new(Axis::new("x", x), Axis::new("y", y)) }
}

#[test]
fn long_text_and_many_panels_stay_off_the_pages_edge() {
    let names = (0..7).map(|index| format!("a-rather-long-category-{index}")).collect();
    let points = (0..7).map(|index| Point::new(f64::from(index), f64::from(index + 1))).collect();
    let mut panel = panel(Scale::Categories(names), Scale::Log, points);
    panel.title = "a long title ".repeat(8);
    panel.lines[0].label = "unbroken".repeat(30);
    let figure = Figure::grid("a longer title ".repeat(20), 3, vec![panel; 5]);

    let file = figure.draw().unwrap().png().unwrap();
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    let rows: Vec<_> = pixels.chunks(frame.line_size).collect();
    let white = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 255);
    assert!(!white(&pixels));
    assert!(white(rows[0]) && white(rows[rows.len() - 1]));
    assert!(rows.iter().all(|row| white(&row[..16]) && white(&row[row.len() - 16..])));
}

proptest! {
    #![proptest_config(crate::setup::seeded(256))]

    #[test]
    fn any_values_can_be_drawn(
        values in prop::collection::vec(prop::array::uniform3(prop::num::f64::ANY), 0..5),
        scale in prop::sample::select(vec![Scale::Linear, Scale::Count, Scale::Log, Scale::SignedLog(0.01)]),
    ) {
        let point = |(x, [y, lower, upper]): (usize, [f64; 3])| {
            Point { x: x as f64, y, band: Some((lower, upper)) }
        };
        let panel = panel(Scale::Count, scale, values.into_iter().enumerate().map(point).collect());
        let svg = Figure::grid("", 1, vec![panel]).draw().unwrap().svg();
        prop_assert!(!svg.contains("NaN") && !svg.contains("inf"));
    }
}
