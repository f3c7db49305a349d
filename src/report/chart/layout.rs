//! Places a figure's parts on a page, which grows until all the text fits.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::backend::Recorder;
use super::legend::Legend;
use super::marks::Plot;
use super::ruler::Ruler;
use super::style::{FAINT_INK, INK};
use super::text::Font;
use super::{Area, Drawing, Drawn, Figure, POINT, Panel, Row, Scale};
use crate::report::ReportError;

/// Seven inches, the width of a two-column page's text.
const PAGE_WIDTH: i32 = 504 * POINT;
const LEAST_COLUMN_WIDTH: i32 = 210 * POINT;
const MARGIN: i32 = 8 * POINT;
const TICK: i32 = 5 * POINT / 2;
const GAP: i32 = 4 * POINT;
/// Room on a panel's right for half of its last label.
const OVERHANG: i32 = 12 * POINT;

impl Figure {
    /// Lays the figure out.
    pub fn draw(&self) -> Result<Drawing, ReportError> {
        let columns = self.rows.iter().map(|row| row.panels.len()).max().unwrap_or(0).max(1) as i32;
        let width = PAGE_WIDTH.max(columns * LEAST_COLUMN_WIDTH) - 2 * MARGIN;
        let column_width = width / columns;
        let unit_height = f64::from(column_width) * if columns == 1 { 0.46 } else { 0.6 };

        let title = Font::TITLE.wrap(&self.title, width);
        let subtitle = Font::BODY.wrap(&self.subtitle, width);
        let legend = Legend::new(self, width);
        let subtitle_top = MARGIN + Font::TITLE.height(&title) + POINT;
        let legend_top = subtitle_top + Font::BODY.height(&subtitle) + 2 * GAP;
        let rows_top = legend_top + legend.height;

        let mut rows: Vec<_> = self.rows.iter().map(|row| Shelf::new(row, unit_height)).collect();
        // One width for all vertical axes keeps the panels in line.
        let frames = || rows.iter().flat_map(|row| &row.frames);
        let left = frames().map(Frame::left).max().unwrap_or(0).min(column_width / 2);
        for frame in rows.iter_mut().flat_map(|row| &mut row.frames) {
            frame.fit_width(column_width - left - OVERHANG);
        }

        let height = rows_top + rows.iter().map(Shelf::height).sum::<i32>() + MARGIN;
        let size = ((width + 2 * MARGIN) as u32, height as u32);
        let mut drawing = Drawing { title: self.title.clone(), size, elements: Vec::new() };
        let draw = |page: Area| -> Drawn {
            let style = |font: Font, ink| font.style(ink, HPos::Left, VPos::Top);
            page.draw_text(&title, &style(Font::TITLE, INK), (MARGIN, MARGIN))?;
            page.draw_text(&subtitle, &style(Font::BODY, FAINT_INK), (MARGIN, subtitle_top))?;
            legend.draw(&page, (MARGIN, legend_top))?;
            let mut rest = page.margin(rows_top, 0, MARGIN, MARGIN);
            for row in &rows {
                let (strip, below) = rest.split_vertically(row.height());
                let cells = strip.split_evenly((1, columns as usize));
                for (frame, cell) in row.frames.iter().zip(cells) {
                    frame.draw(&page, &cell, [row.above(), row.below(), left])?;
                }
                rest = below;
            }
            Ok(())
        };
        draw(Recorder(&mut drawing).into_drawing_area())?;
        Ok(drawing)
    }
}

/// A row of frames whose plots are level.
struct Shelf<'a> {
    plot_height: i32,
    frames: Vec<Frame<'a>>,
}

impl<'a> Shelf<'a> {
    fn new(row: &'a Row, unit_height: f64) -> Self {
        let plot_height = ((row.height * unit_height) as i32).max(20 * POINT);
        let frames = row.panels.iter().map(|panel| Frame::new(panel, plot_height)).collect();
        Self { plot_height, frames }
    }

    fn above(&self) -> i32 {
        self.frames.iter().map(Frame::above).max().unwrap_or(0)
    }

    fn below(&self) -> i32 {
        self.frames.iter().map(Frame::below).max().unwrap_or(0)
    }

    fn height(&self) -> i32 {
        self.above() + self.plot_height + self.below()
    }
}

/// A panel's axes, and its text wrapped to fit.
struct Frame<'a> {
    panel: &'a Panel,
    y: Ruler,
    y_label: String,
    x: Ruler,
    x_label: String,
    /// Whether the labels of x's ticks stand on end.
    upright: bool,
    title: String,
    notes: String,
}

impl<'a> Frame<'a> {
    fn new(panel: &'a Panel, height: i32) -> Self {
        let y = Ruler::vertical(panel, (height / (22 * POINT)).max(4) as usize);
        let y_label = Font::BODY.wrap(&panel.y.label, height + 2 * GAP);
        let [x_label, title, notes] = Default::default();
        Self { panel, x: y.clone(), y, y_label, x_label, upright: false, title, notes }
    }

    /// Sets what depends on the plot's width, which is known once all vertical axes are.
    fn fit_width(&mut self, width: i32) {
        let panel = self.panel;
        self.x = Ruler::horizontal(panel, (width / (36 * POINT)).max(6) as usize);
        let spacings = self.x.ticks.array_windows().map(|[a, b]| (b.0 - a.0).abs());
        let slot = (spacings.fold(1.0, f64::min) * f64::from(width)) as i32 - GAP;
        let mut words = self.x.ticks.iter().flat_map(|(_, label)| label.split(' '));
        self.upright = words.any(|word| Font::SMALL.width(word) > slot);
        for (_, label) in &mut self.x.ticks {
            let room = if self.upright { 120 * POINT } else { slot };
            *label = if panel.shares_x { String::new() } else { Font::SMALL.wrap(label, room) };
        }
        if !panel.shares_x {
            self.x_label = Font::BODY.wrap(&panel.x.label, width);
        }
        self.title = Font::BODY.wrap(&panel.title, width);
        let noted =
            panel.lines.iter().filter(|line| !line.note.is_empty() && !panel.title.is_empty());
        let notes =
            noted.map(|line| Font::SMALL.wrap(&format!("{}: {}", line.label, line.note), width));
        self.notes = notes.collect::<Vec<_>>().join("\n");
    }

    fn left(&self) -> i32 {
        let ticks = self.y.ticks.iter().map(|(_, label)| Font::SMALL.width(label)).max();
        Font::BODY.height(&self.y_label) + GAP + ticks.unwrap_or(0) + 2 * TICK
    }

    fn above(&self) -> i32 {
        let text = Font::BODY.height(&self.title) + Font::SMALL.height(&self.notes);
        2 * GAP + if text > 0 { text + GAP } else { 0 }
    }

    fn tick_depth(&self) -> i32 {
        let depth = if self.upright { Font::width } else { Font::height };
        let labels = self.x.ticks.iter().map(|(_, label)| depth(Font::SMALL, label)).max();
        2 * TICK + labels.unwrap_or(0)
    }

    fn below(&self) -> i32 {
        self.tick_depth() + Font::BODY.height(&self.x_label)
    }

    fn draw<'b>(&self, page: &Area<'b>, cell: &Area<'b>, [above, below, left]: [i32; 3]) -> Drawn {
        let mut chart = ChartBuilder::on(cell)
            .margin_top(above)
            .margin_right(OVERHANG)
            .x_label_area_size(below)
            .y_label_area_size(left)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        let ticks = Font::SMALL.style(INK, HPos::Center, VPos::Center);
        let turn = if self.upright { FontTransform::Rotate270 } else { FontTransform::None };
        let mut mesh = chart.configure_mesh();
        if matches!(self.panel.x.scale, Scale::Categories(_)) {
            mesh.disable_x_mesh();
        }
        mesh.bold_line_style(RGBColor(0xdd, 0xdd, 0xdd).stroke_width(50))
            .light_line_style(RGBColor(0xf1, 0xf1, 0xf1).stroke_width(40))
            .axis_style(FAINT_INK.stroke_width(60))
            .set_all_tick_mark_size(TICK)
            .x_label_style(ticks.transform(turn))
            .y_label_style(ticks)
            .draw()?;

        let area = chart.plotting_area();
        let (across, down) = area.get_pixel_range();
        let centre = across.start.midpoint(across.end);
        let centred = |font: Font, ink, vertical| font.style(ink, HPos::Center, vertical);
        let notes_top = down.start - GAP - Font::SMALL.height(&self.notes);
        page.draw_text(&self.title, &centred(Font::BODY, INK, VPos::Bottom), (centre, notes_top))?;
        page.draw_text(
            &self.notes,
            &centred(Font::SMALL, FAINT_INK, VPos::Top),
            (centre, notes_top),
        )?;
        let x_label_at = (centre, down.end + self.tick_depth() + POINT);
        page.draw_text(&self.x_label, &centred(Font::BODY, INK, VPos::Top), x_label_at)?;
        let upwards =
            Font::BODY.style(INK, HPos::Left, VPos::Center).transform(FontTransform::Rotate270);
        let y_label_at = (across.start - self.left(), down.start.midpoint(down.end));
        page.draw_text(&self.y_label, &upwards, y_label_at)?;
        Plot { page, area }.draw(self.panel)
    }
}
