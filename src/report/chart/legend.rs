//! The legend that a figure's panels share.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::marks::{LINE_WIDTH, cross, marker, stroke};
use super::style::{FAINT_INK, INK};
use super::text::Font;
use super::{Area, Drawn, Figure, Markers, POINT, Style};

const SAMPLE_WIDTH: i32 = 24 * POINT;
const INDENT: i32 = SAMPLE_WIDTH + 5 * POINT;
const GAP: i32 = 13 * POINT;

#[derive(Clone, Copy)]
enum Sample {
    Line(Style, Markers),
    Bar(Style),
    Cross,
    Nothing,
}

/// Entries that flow from left to right, like words.
pub(super) struct Legend {
    entries: Vec<((i32, i32), Sample, String)>,
    pub height: i32,
}

impl Legend {
    pub fn new(figure: &Figure, width: i32) -> Self {
        let mut legend = Self { entries: Vec::new(), height: 0 };
        let (mut x, mut y) = (0, 0);
        for (sample, text) in entries(figure) {
            let indent = sample.indent();
            let text = Font::BODY.wrap(&text, width - indent);
            let length = indent + Font::BODY.width(&text);
            if x + length > width {
                (x, y) = (0, legend.height);
            }
            legend.height = legend.height.max(y + Font::BODY.height(&text) + 2 * POINT);
            legend.entries.push(((x, y), sample, text));
            x += length + GAP;
        }
        legend
    }

    pub fn draw(&self, page: &Area, (left, top): (i32, i32)) -> Drawn {
        for ((x, y), sample, text) in &self.entries {
            let (x, y) = (left + x, top + y);
            let middle = y + Font::BODY.height(" ") / 2;
            match *sample {
                Sample::Line(style, markers) => {
                    stroke(page, vec![(x, middle), (x + SAMPLE_WIDTH, middle)], style, LINE_WIDTH)?;
                    if markers != Markers::None {
                        marker(page, (x + SAMPLE_WIDTH / 2, middle), style)?;
                    }
                }
                Sample::Bar(style) => {
                    let corners = [(x, middle - 3 * POINT), (x + SAMPLE_WIDTH, middle + 3 * POINT)];
                    page.draw(&Rectangle::new(corners, style.rgb().filled()))?;
                }
                Sample::Cross => cross(page, (x + 4 * POINT, middle), Style::NEUTRAL)?,
                Sample::Nothing => {}
            }
            let ink =
                if matches!(sample, Sample::Line(..) | Sample::Bar(_)) { INK } else { FAINT_INK };
            let style = Font::BODY.style(ink, HPos::Left, VPos::Top);
            page.draw_text(text, &style, (x + sample.indent(), y))?;
        }
        Ok(())
    }
}

impl Sample {
    fn indent(self) -> i32 {
        match self {
            Self::Line(..) | Self::Bar(_) => INDENT,
            Self::Cross => 12 * POINT,
            Self::Nothing => 0,
        }
    }
}

fn entries(figure: &Figure) -> Vec<(Sample, String)> {
    let mut series = indexmap::IndexMap::new();
    for panel in figure.panels() {
        for line in panel.lines.iter().filter(|line| !line.label.is_empty()) {
            let noted = panel.title.is_empty() && !line.note.is_empty();
            let text =
                if noted { format!("{}: {}", line.label, line.note) } else { line.label.clone() };
            let sample = Sample::Line(line.style, line.markers);
            series.entry((&line.label, line.style)).or_insert((sample, text));
        }
        for bars in panel.bars.iter().filter(|bars| !bars.label.is_empty()) {
            let entry = (Sample::Bar(bars.style), bars.label.clone());
            series.entry((&bars.label, bars.style)).or_insert(entry);
        }
    }
    let mut entries: Vec<_> = series.into_values().collect();
    if figure.panels().flat_map(|panel| panel.points()).any(|point| point.y == f64::INFINITY) {
        entries.push((Sample::Cross, "diverged".to_owned()));
    }
    if !figure.legend_note.is_empty() {
        entries.push((Sample::Nothing, figure.legend_note.clone()));
    }
    entries
}
