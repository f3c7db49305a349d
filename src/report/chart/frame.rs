//! One panel's axes and titles, fitted to the room that the panel has.

use std::collections::HashSet;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::marks::Plot;
use super::metrics::Metrics;
use super::pen::Pen;
use super::ruler::Ruler;
use super::style::{FAINT_INK, INK};
use super::{Area, Drawn, POINT, Panel, Scale};

/// A label beside a tick is shortened to this length.
const LONGEST_LABEL: i32 = 90 * POINT;
/// Names stand on end rather than be shortened to less than this.
const SHORTEST_NAME: i32 = 32 * POINT;

pub(super) struct Frame<'a> {
    panel: &'a Panel,
    metrics: &'a Metrics,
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
    /// The least height from `height` up beside which a label takes few lines of whole words.
    pub fn height_for(y_label: &str, height: i32, metrics: &Metrics) -> i32 {
        let lines = y_label.lines().count().max(2);
        let fits = |&height: &i32| metrics.body.wrap_whole(y_label, height + metrics.gap, lines);
        let mut heights = (height..height.max(120 * POINT)).step_by(POINT as usize);
        heights.find(|height| fits(height).is_some()).unwrap_or(height.max(120 * POINT))
    }

    pub fn new(panel: &'a Panel, y_label: &str, height: i32, metrics: &'a Metrics) -> Self {
        let (font, length) = (metrics.small, f64::from(height));
        let room = (height / (5 * font.size / 2)).max(if height > 5 * font.size { 4 } else { 3 });
        let label_share = f64::from(font.line_height() + POINT) / length;
        let mut y = Ruler::vertical(panel, room as usize, label_share);
        y.relabel(|label| font.shorten(label, LONGEST_LABEL));
        y.drop_colliding_labels(|_| f64::from(font.size) / length);
        let y_label = metrics.body.wrap(y_label, height + metrics.gap);
        let [x_label, title, notes] = Default::default();
        Self { panel, metrics, x: y.clone(), y, y_label, x_label, upright: false, title, notes }
    }

    /// Sets what depends on the plot's width. The horizontal axis spans all the `stack`'s panels.
    pub fn fit_width(&mut self, width: i32, stack: &[&Panel], x_label: &str, noted: bool) {
        let (panel, Metrics { body, small, gap, .. }) = (self.panel, *self.metrics);
        let share = |length: i32| f64::from(length) / f64::from(width);
        let breadth = |label: &str| share(small.width(label) + 3 * gap / 2);
        let mut room = (width / (36 * POINT)).max(6) as usize;
        self.x = Ruler::horizontal(panel, stack, room);
        self.upright = false;
        if matches!(panel.x.scale, Scale::Categories(_)) {
            if self.x.labels_collide(breadth) {
                self.fit_names(width);
            }
        } else {
            while room > 3 && self.x.labels_collide(breadth) {
                room -= 1;
                self.x = Ruler::horizontal(panel, stack, room);
            }
            self.x.drop_colliding_labels(breadth);
        }
        if panel.shares_x {
            self.x.relabel(|_| String::new());
        }
        self.x_label = body.wrap(x_label, width + gap);
        self.title = body.wrap(&panel.title, width + 2 * gap);
        let noted = panel.lines.iter().filter(|line| noted && !line.note.is_empty());
        let notes = noted.map(|line| small.wrap(&line.label_and_note(), width));
        self.notes = notes.collect::<Vec<_>>().join("\n");
    }

    /// Wraps or shortens the names of categories, and turns them only if that would confuse them.
    fn fit_names(&mut self, width: i32) {
        let Metrics { small: font, gap, .. } = *self.metrics;
        let slot = width / self.x.ticks.len() as i32 - gap;
        let distinct = |ruler: &Ruler| ruler.labels().collect::<HashSet<_>>().len();
        let fitted = |longest| {
            let mut ruler = self.x.clone();
            ruler.relabel(|name| {
                font.wrap_whole(name, slot, 3).unwrap_or_else(|| font.shorten(name, longest))
            });
            ruler
        };
        // A long name may borrow room from short neighbours.
        let mut level = fitted(slot + 20 * POINT);
        if level.labels_collide(|name| f64::from(font.width(name) + gap) / f64::from(width)) {
            level = fitted(slot);
        }
        let whole = level.labels().all(|name| !name.contains('…'));
        self.upright = !whole && (slot < SHORTEST_NAME || distinct(&level) < distinct(&self.x));
        if self.upright {
            self.x.relabel(|name| font.shorten(name, LONGEST_LABEL));
            self.x.drop_colliding_labels(|_| f64::from(font.size) / f64::from(width));
        } else {
            self.x = level;
        }
    }

    /// The room needed on the right of a plot of this width, for half of its last label.
    pub fn right(&self, width: i32) -> i32 {
        let Metrics { small, gap, .. } = *self.metrics;
        let overhang = |(position, label): &(f64, String)| {
            let breadth = if self.upright { small.height(label) } else { small.width(label) };
            breadth / 2 - ((1.0 - position) * f64::from(width)) as i32
        };
        self.x.ticks.iter().map(overhang).fold(gap, i32::max)
    }

    pub fn left(&self) -> i32 {
        let Metrics { body, small, gap, tick, .. } = *self.metrics;
        let ticks = self.y.labels().map(|label| small.width(label)).max().unwrap_or(0);
        let label = if self.y_label.is_empty() { 0 } else { body.height(&self.y_label) + gap };
        label + ticks + 2 * tick
    }

    pub fn above(&self) -> i32 {
        let Metrics { body, small, gap, .. } = *self.metrics;
        (body.height(&self.title) + small.height(&self.notes) + gap).max(small.line_height() / 2)
    }

    fn tick_depth(&self) -> i32 {
        let font = self.metrics.small;
        let depth = |label| if self.upright { font.width(label) } else { font.height(label) };
        2 * self.metrics.tick + self.x.labels().map(depth).max().unwrap_or(0)
    }

    pub fn below(&self) -> i32 {
        self.tick_depth() + POINT + self.metrics.body.height(&self.x_label)
    }

    /// `cell` holds the plot, and so much room `below` it and to its `left`.
    pub fn draw<'b>(&self, pen: Pen<'_, 'b>, cell: &Area<'b>, below: i32, left: i32) -> Drawn {
        let Metrics { body, small, gap, tick, thin_width, .. } = *self.metrics;
        let mut chart = ChartBuilder::on(cell)
            .x_label_area_size(below)
            .y_label_area_size(left)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        let ticks = small.style(INK, HPos::Center, VPos::Center);
        let turn = if self.upright { FontTransform::Rotate270 } else { FontTransform::None };
        let mut mesh = chart.configure_mesh();
        if matches!(self.panel.x.scale, Scale::Categories(_)) {
            mesh.disable_x_mesh();
        }
        mesh.bold_line_style(RGBColor(0xdd, 0xdd, 0xdd).stroke_width(5 * thin_width / 7))
            .light_line_style(RGBColor(0xf1, 0xf1, 0xf1).stroke_width(4 * thin_width / 7))
            .axis_style(FAINT_INK.stroke_width(6 * thin_width / 7))
            .set_all_tick_mark_size(tick)
            .x_label_style(ticks.transform(turn))
            .y_label_style(ticks)
            .draw()?;

        let (page, area) = (pen.page, chart.plotting_area());
        let (across, down) = area.get_pixel_range();
        let centre = across.start.midpoint(across.end);
        let notes_at = (centre, down.start - gap - small.height(&self.notes));
        page.draw_text(&self.title, &body.style(INK, HPos::Center, VPos::Bottom), notes_at)?;
        page.draw_text(&self.notes, &small.style(FAINT_INK, HPos::Center, VPos::Top), notes_at)?;
        let x_label_at = (centre, down.end + self.tick_depth() + POINT);
        page.draw_text(&self.x_label, &body.style(INK, HPos::Center, VPos::Top), x_label_at)?;
        let upwards = body.style(INK, HPos::Left, VPos::Center).transform(FontTransform::Rotate270);
        let y_label_at = (across.start - left, down.start.midpoint(down.end));
        page.draw_text(&self.y_label, &upwards, y_label_at)?;
        Plot { pen, area }.draw(self.panel)
    }
}
