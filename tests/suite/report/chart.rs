//! The general chart layer.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use proptest::prelude::*;
use strsaga::report::chart::{
    Axis, Bars, Figure, Format, Line, Panel, Point, Row, Scale, Style, Width,
};

fn panel(x: Scale, y: Scale, points: Vec<Point>) -> Panel {
    let lines = vec![Line::new("line", Style::spare(0), points.clone())];
    let bars = vec![Bars { label: "bars".to_owned(), style: Style::spare(1), points }];
    Panel { lines, bars, ..Panel::new(Axis::new("x", x), Axis::new("y", y)) }
}

fn width(text: &str) -> Width {
    text.parse().unwrap()
}

fn decay(ticks: u32) -> Panel {
    let noise = |tick: u32| 1.0 + f64::from(tick.wrapping_mul(2_654_435_761) >> 24) / 256.0;
    let points = (1..=ticks).map(|tick| Point::new(tick.into(), noise(tick) / f64::from(tick)));
    panel(Scale::Count, Scale::Log, points.collect())
}

/// The value of an attribute, wherever it is a number.
fn numbers(svg: &str, attribute: &str) -> Vec<f64> {
    let start = format!(" {attribute}=\"");
    svg.split(&start).filter_map(|rest| rest.split('"').next()?.parse().ok()).collect()
}

fn text_element<'a>(svg: &'a str, text: &str) -> &'a str {
    svg.lines().find(|line| line.ends_with(&format!(">{text}</text>"))).expect(text)
}

#[test]
fn widths_have_units_and_limits() {
    let points = ["3.25in", "8.5cm", " 85 MM ", "240pt"].map(|text| width(text).points());
    assert_eq!(points, [234.0, 240.94, 240.94, 240.0]);
    let error = |text: &str| text.parse::<Width>().unwrap_err().to_string();
    for text in ["", "3.25", "in", "3,25in", "300px", "NaNin"] {
        assert!(error(text).contains("a number and a unit"), "{text}");
    }
    for text in ["0in", "-3in", "3.25mm", "85in", "infin"] {
        assert!(error(text).contains("from 1.5in to 20in"), "{text}");
    }
}

#[test]
fn a_figure_has_the_width_asked_for_and_no_small_type() {
    for (text, columns, points) in [("3.25in", 1, 234), ("3.25in", 2, 234), ("5.5in", 3, 396)] {
        let drawing = Figure::grid("title", columns, vec![decay(50); 4]).draw_at(width(text));
        let drawing = drawing.unwrap();
        assert!(drawing.svg().contains(&format!(r#" width="{points}pt""#)));
        let sizes = numbers(&drawing.svg(), "font-size");
        assert!(sizes.len() > 20 && sizes.iter().all(|&size| size >= 7.0));
        let pdf = String::from_utf8_lossy(&drawing.pdf().unwrap()).into_owned();
        assert!(pdf.contains(&format!("/MediaBox[0 0 {points} ")));
        let png = png::Decoder::new(Cursor::new(drawing.png().unwrap())).read_info().unwrap();
        assert_eq!(png.info().width, points * 300 / 72);
    }
}

#[test]
fn too_many_columns_are_refused_with_a_width_that_holds_them() {
    let figure = Figure::grid("", 4, vec![decay(50); 4]);
    let error = figure.draw_at(width("3.25in")).err().unwrap().to_string();
    assert!(error.starts_with("3.25in is too narrow for 4 columns; use fewer"), "{error}");
    figure.draw_at(width(error.rsplit(' ').nth(1).unwrap())).unwrap();
}

#[test]
fn every_format_is_signed_and_repeatable() {
    let figure = Figure::grid("a <b> & ρ", 1, vec![decay(50)]);
    let bytes = |name: &str| figure.draw().unwrap().bytes(Format::of(Path::new(name)).unwrap());
    for (name, mark) in [("a.PDF", "%PDF"), ("a.svg", "<svg"), ("a.png", "PNG")] {
        let file = bytes(name).unwrap();
        let start = String::from_utf8_lossy(&file[..1024]);
        assert!(start.contains(mark) && start.contains("drawn by strsaga"), "{name}");
        assert!((0..4).all(|_| bytes(name).unwrap() == file), "{name}");
    }
    let pdf = String::from_utf8_lossy(&bytes("a.pdf").unwrap()).into_owned();
    assert_eq!(["/FontFile2", "/ToUnicode"].map(|key| pdf.matches(key).count()), [2, 2]);
    text_element(&figure.draw().unwrap().svg(), "a &lt;b&gt; &amp; ρ");
    assert!(Format::of(Path::new("a.eps")).unwrap_err().to_string().contains(".pdf, .svg or .png"));
}

#[test]
fn names_stand_level_and_words_stay_whole() {
    let names = ["a9a", "rcv1_train.binary", "MovieLens 100k", "covtype"].map(String::from);
    let mut panel =
        panel(Scale::Categories(names.into()), Scale::Linear, vec![Point::new(0.0, 1.0)]);
    panel.y.label = "late suboptimality".to_owned();
    let figure =
        Figure { rows: vec![Row { height: 0.2, panels: vec![panel] }], ..Figure::default() };
    let svg = figure.draw_at(width("3.25in")).unwrap().svg();
    for name in ["a9a", "rcv1_train.", "MovieLens", "covtype"] {
        assert!(!text_element(&svg, name).contains("rotate"), "{name}");
    }
    assert!(text_element(&svg, "suboptimality").contains("rotate"));
}

#[test]
fn a_stack_has_one_logarithmic_axis_and_stays_small() {
    let time = Axis::new("time", Scale::Log);
    let curve = Panel { x: time.clone(), shares_x: true, bars: Vec::new(), ..decay(10_000) };
    let bars = Panel { x: time, lines: Vec::new(), ..decay(5_000) };
    let svg = Figure::grid("", 1, vec![curve, bars]).draw().unwrap().svg();
    // Only the upper panel's data reach so far, and only the lower panel has labels.
    text_element(&svg, "10⁴");
    assert!(svg.len() < 50_000, "{}", svg.len());
}

#[test]
fn styles_differ_without_colour_and_without_lines() {
    let differ = |styles: Vec<Style>| {
        let markers: HashSet<_> = styles.iter().map(|it| (it.shape, it.hollow)).collect();
        let colours: HashSet<_> = styles.iter().map(|it| it.colour).collect();
        assert_eq!([markers.len(), colours.len()], [styles.len(); 2]);
    };
    let bases: Vec<_> = (0..13).map(Style::of).chain((0..4).map(Style::spare)).collect();
    for &base in &bases {
        assert_eq!(base.variant(0), base);
        differ((0..8).map(|index| base.variant(index)).collect());
    }
    differ(bases);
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
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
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
