//! The legend that a figure's panels share.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::metrics::Metrics;
use super::pen::Pen;
use super::style::{FAINT_INK, INK};
use super::{Drawn, Figure, Markers, POINT, Style};

#[derive(Clone, Copy)]
enum Sample {
    Line(Style, Markers),
    Bar(Style),
    Cross,
    Nothing,
}

impl Sample {
    fn is_series(self) -> bool {
        matches!(self, Self::Line(..) | Self::Bar(_))
    }

    fn width(self, metrics: &Metrics) -> i32 {
        match self {
            Self::Line(..) | Self::Bar(_) => 20 * metrics.line_width as i32,
            Self::Cross => 3 * metrics.marker_radius,
            Self::Nothing => 0,
        }
    }

    fn indent(self, metrics: &Metrics) -> i32 {
        if matches!(self, Self::Nothing) { 0 } else { self.width(metrics) + metrics.gap + POINT }
    }
}

struct Entry {
    sample: Sample,
    text: String,
    width: i32,
    corner: (i32, i32),
}

/// The series in aligned columns, and then the remarks.
pub(super) struct Legend {
    entries: Vec<Entry>,
    pub width: i32,
    pub height: i32,
}

impl Legend {
    pub fn new(figure: &Figure, width: i32, metrics: &Metrics) -> Self {
        let (font, gap) = (metrics.body, 3 * metrics.gap);
        let entry = |(sample, text): (Sample, String)| {
            let indent = sample.indent(metrics);
            let text = font.wrap(&text, width - indent);
            Entry { sample, width: indent + font.width(&text), text, corner: (0, 0) }
        };
        let (mut series, remarks): (Vec<_>, Vec<_>) =
            entries(figure).into_iter().map(entry).partition(|entry| entry.sample.is_series());
        let depth = |entry: &Entry| font.height(&entry.text) + metrics.gap / 3;
        let breadth = |column: &[Entry]| column.iter().map(|it| it.width + gap).max().unwrap_or(0);
        let fits = |&rows: &usize| series.chunks(rows).map(breadth).sum::<i32>() - gap <= width;
        let rows = (1..series.len()).find(fits).unwrap_or(series.len().max(1));

        let (mut x, mut height) = (0, 0);
        for column in series.chunks_mut(rows) {
            let mut y = 0;
            for entry in column.iter_mut() {
                entry.corner = (x, y);
                y += depth(entry);
            }
            (x, height) = (x + breadth(column), height.max(y));
        }
        let mut y = 0;
        for remark in remarks {
            if x + remark.width > width {
                (x, y) = (0, height);
            }
            let corner = (x, y);
            (x, height) = (x + remark.width + gap, height.max(y + depth(&remark)));
            series.push(Entry { corner, ..remark });
        }
        let width = series.iter().map(|entry| entry.corner.0 + entry.width).max().unwrap_or(0);
        Self { entries: series, width, height }
    }

    pub fn draw(&self, pen: Pen, (left, top): (i32, i32)) -> Drawn {
        let Pen { page, metrics } = pen;
        for Entry { sample, text, corner, .. } in &self.entries {
            let (x, y) = (left + corner.0, top + corner.1);
            let (end, middle) = (x + sample.width(metrics), y + metrics.body.line_height() / 2);
            match *sample {
                Sample::Line(style, markers) => {
                    pen.stroke(vec![(x, middle), (end, middle)], style, metrics.line_width)?;
                    if markers != Markers::None {
                        pen.marker((x.midpoint(end), middle), style)?;
                    }
                }
                Sample::Bar(style) => {
                    let half = metrics.body.size / 3;
                    let corners = [(x, middle - half), (end, middle + half)];
                    page.draw(&Rectangle::new(corners, style.rgb().filled()))?;
                }
                Sample::Cross => pen.cross((x.midpoint(end), middle), Style::NEUTRAL)?,
                Sample::Nothing => {}
            }
            let ink = if sample.is_series() { INK } else { FAINT_INK };
            let style = metrics.body.style(ink, HPos::Left, VPos::Top);
            page.draw_text(text, &style, (x + sample.indent(metrics), y))?;
        }
        Ok(())
    }
}

fn entries(figure: &Figure) -> Vec<(Sample, String)> {
    if figure.hide_legend {
        return Vec::new();
    }
    let (mut series, noted) = (indexmap::IndexMap::new(), figure.notes_in_legend());
    for panel in figure.panels() {
        for line in panel.lines.iter().filter(|line| !line.label.is_empty()) {
            let text = if noted { line.label_and_note() } else { line.label.clone() };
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
    if !figure.legend_note.trim().is_empty() {
        entries.push((Sample::Nothing, figure.legend_note.clone()));
    }
    entries
}
