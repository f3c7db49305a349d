//! What is drawn inside a panel: bars, bands, rules, lines and markers.

use plotters::coord::cartesian::Cartesian2d;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::backend::Recorder;
use super::geometry::{Position, clip_line, clip_polygon, is_inside};
use super::pen::{Pen, Spot};
use super::ruler::{BAR_REACH, Ruler};
use super::style::FAINT_INK;
use super::thinning::thin;
use super::{Bars, Dash, Drawn, Line, Markers, POINT, Panel, Point, Rule, Style};

/// More bands than this would merge into one stain, so they become whiskers at the markers.
const MAX_BANDS: usize = 6;

/// One panel's place on the page.
pub(super) struct Plot<'a, 'b> {
    pub pen: Pen<'a, 'b>,
    pub area: &'a DrawingArea<Recorder<'b>, Cartesian2d<Ruler, Ruler>>,
}

impl Plot<'_, '_> {
    pub fn draw(&self, panel: &Panel) -> Drawn {
        for (index, bars) in panel.bars.iter().enumerate() {
            self.bars(bars, index, panel.bars.len())?;
        }
        let lines: Vec<Line> = panel.lines.iter().map(|line| self.placed(line)).collect();
        let is_banded = |line: &&Line| line.points.iter().any(|point| point.band.is_some());
        let crowded = lines.iter().filter(is_banded).count() > MAX_BANDS;
        let marked = |index: usize| self.marked(&lines[index], index, lines.len());
        for (index, line) in lines.iter().enumerate().rev() {
            if crowded && line.markers != Markers::None {
                marked(index).iter().try_for_each(|point| self.whisker(point, line.style.rgb()))?;
            } else {
                self.band(line)?;
            }
        }
        panel.rules.iter().try_for_each(|rule| self.rule(rule))?;
        let width = self.pen.metrics.line_width * if crowded { 4 } else { 5 } / 5;
        lines.iter().rev().try_for_each(|line| self.line(line, width))?;
        for (index, line) in lines.iter().enumerate().rev() {
            self.markers(line, &marked(index))?;
        }
        self.divergences(&lines, &panel.bars)?;
        let font = self.pen.metrics.body;
        let style = font.style(FAINT_INK, HPos::Center, VPos::Center);
        let message = font.wrap(&panel.message, self.width());
        self.pen.page.draw_text(&message, &style, self.spot((0.5, 0.5)))
    }

    fn position(&self, x: f64, y: f64) -> Position {
        let rulers = self.area.as_coord_spec();
        (rulers.x_spec().position(x), rulers.y_spec().position(y))
    }

    /// The point in the unit square, where NaN is still a gap and infinity a divergence.
    fn place(&self, point: &Point) -> Point {
        let (x, y) = self.position(point.x, point.y);
        // Below a log axis is as low as can be.
        let end = |y| Some(self.position(point.x, y).1).filter(|y| !y.is_nan()).unwrap_or(0.0);
        let y = if point.y == f64::INFINITY { point.y } else { y };
        let band = point.band.map(|(lower, upper)| (end(lower), end(upper)));
        Point { x, y: if x.is_nan() { x } else { y }, band }
    }

    /// The line in the unit square, thinned to columns that are wide enough to show its dashes.
    fn placed(&self, line: &Line) -> Line {
        let points = line.points.iter().map(|point| self.place(point)).collect();
        let columns = f64::from(self.width()) / f64::from(3 * self.pen.metrics.line_width);
        let points = if line.markers == Markers::All { points } else { thin(points, columns) };
        Line { markers: line.markers, ..Line::new("", line.style, points) }
    }

    /// The place on the page, moved onto the edge if it lies beyond.
    fn spot(&self, (x, y): Position) -> Spot {
        self.area.map_coordinate(&(x, y.clamp(0.0, 1.0)))
    }

    fn width(&self) -> i32 {
        self.area.dim_in_pixel().0 as i32
    }

    /// Bars that are too thin to see share a column, which is as high as the highest.
    fn bars(&self, bars: &Bars, index: usize, count: usize) -> Drawn {
        let base = self.position(0.0, 0.0).1.max(0.0);
        let columns = f64::from(self.width()) / f64::from(self.pen.metrics.line_width);
        let side = |x: f64, sides: f64| {
            let offset = BAR_REACH * (2.0 * (index as f64 + sides) / count as f64 - 1.0);
            self.position(x + offset, 0.0).0
        };
        let bar = |point: &Point| {
            let top = Point { x: side(point.x, 0.5), ..self.place(point) };
            let (left, right) = (side(point.x, 0.0).max(0.0), side(point.x, 1.0));
            let column = (top.x * columns).floor();
            let narrow = (right - left) * columns < 1.0;
            let sides =
                if narrow { [column, column + 1.0].map(|x| x / columns) } else { [left, right] };
            top.y.is_finite().then_some((sides, top))
        };
        let all: Vec<_> = bars.points.iter().filter_map(bar).collect();
        let columns = all.chunk_by(|a, b| a.0 == b.0);
        let highest = columns.filter_map(|bars| bars.iter().max_by(|a, b| a.1.y.total_cmp(&b.1.y)));
        for ([left, right], top) in highest {
            let corners = [(*left, base), (*right, top.y)];
            self.area.draw(&Rectangle::new(corners, bars.style.rgb().filled()))?;
            self.whisker(top, FAINT_INK)?;
        }
        Ok(())
    }

    fn whisker(&self, point: &Point, colour: RGBColor) -> Drawn {
        let Some((lower, upper)) = point.band else { return Ok(()) };
        let ends = [lower, upper].map(|y| self.spot((point.x, y)));
        self.pen
            .page
            .draw(&PathElement::new(ends, colour.stroke_width(self.pen.metrics.thin_width)))
    }

    fn band(&self, line: &Line) -> Drawn {
        let colour = line.style.rgb();
        for stretch in stretches(line) {
            let ends = || stretch.iter().filter_map(|point| Some((point.x, point.band?)));
            if ends().count() < 2 || line.style.dash == Dash::Blank {
                stretch.iter().try_for_each(|point| self.whisker(point, colour))?;
                continue;
            }
            let lower = ends().map(|(x, band)| (x, band.0));
            let outline: Vec<_> = lower.chain(ends().rev().map(|(x, band)| (x, band.1))).collect();
            self.area.draw(&Polygon::new(clip_polygon(&outline), colour.mix(0.17)))?;
        }
        Ok(())
    }

    fn rule(&self, rule: &Rule) -> Drawn {
        let (_, y) = self.position(0.0, rule.y);
        if !is_inside(&(0.0, y)) {
            return Ok(());
        }
        if rule.floor {
            self.area.draw(&Rectangle::new([(0.0, 0.0), (1.0, y)], BLACK.mix(0.07).filled()))?;
        }
        let Pen { page, metrics } = self.pen;
        let (left, right) = (self.spot((0.0, y)), self.spot((1.0, y)));
        let dashed = Style { dash: Dash::Dashed, ..Style::NEUTRAL };
        self.pen.stroke(vec![left, right], dashed, metrics.thin_width)?;

        let (font, room) = (metrics.small, self.width() - 2 * metrics.gap);
        let brief = rule.label.split(':').next().filter(|_| font.width(&rule.label) > room);
        let label = font.shorten(brief.unwrap_or(&rule.label), room);
        let fits_below = self.spot((0.0, 0.0)).1 - left.1 >= font.line_height();
        let fits_above = left.1 - self.spot((0.0, 1.0)).1 >= font.line_height();
        // Curves stay above a floor, and mostly below any other rule.
        let below = if rule.floor { fits_below } else { !fits_above };
        let (anchor, shift) = if below { (VPos::Top, POINT / 2) } else { (VPos::Bottom, 0) };
        let style = font.style(FAINT_INK, HPos::Left, anchor);
        page.draw_text(&label, &style, (left.0 + metrics.gap, left.1 + shift))
    }

    fn line(&self, line: &Line, width: u32) -> Drawn {
        for stretch in line.points.split(|point| point.y.is_nan()) {
            // Just over the edge, so that the line runs up to its cross.
            let height = |y| if y == f64::INFINITY { 1.0 + 1e-9 } else { y };
            let curve: Vec<_> = stretch.iter().map(|point| (point.x, height(point.y))).collect();
            for part in clip_line(&curve) {
                let spots = part.into_iter().map(|position| self.spot(position)).collect();
                self.pen.stroke(spots, line.style, width)?;
            }
        }
        Ok(())
    }

    /// The points that may get a marker. Those of a panel's `count` lines are staggered.
    fn marked(&self, line: &Line, index: usize, count: usize) -> Vec<Point> {
        let metrics = self.pen.metrics;
        let spacing = metrics.marker_spacing.max(5 * metrics.marker_radius / 2 * count as i32);
        let spacing = (f64::from(spacing) / f64::from(self.width())).min(0.5);
        let mut next = (index as f64 + 0.5) / count as f64 * spacing;
        let mut marked = Vec::new();
        for stretch in stretches(line) {
            let every = line.markers == Markers::All || stretch.len() == 1;
            for point in stretch {
                if every || point.x >= next {
                    next += spacing * ((point.x - next) / spacing + 1.0).floor();
                    let beyond = !is_inside(&(point.x, point.y));
                    marked
                        .extend((every || beyond || line.markers == Markers::Few).then_some(point));
                }
            }
        }
        marked
    }

    fn markers(&self, line: &Line, points: &[Point]) -> Drawn {
        points.iter().try_for_each(|&Point { x, y, .. }| {
            if is_inside(&(x, y)) {
                self.pen.marker(self.spot((x, y)), line.style)
            } else {
                self.pen.arrowhead(self.spot((x, y)), y > 1.0, line.style)
            }
        })
    }

    /// A cross on the top edge where a series diverges. Crosses that would overlap are stacked.
    fn divergences(&self, lines: &[Line], bars: &[Bars]) -> Drawn {
        let as_line = |bars: &Bars| Line {
            markers: Markers::All,
            ..Line::new("", bars.style, bars.points.iter().map(|point| self.place(point)))
        };
        let bars: Vec<_> = bars.iter().map(as_line).collect();
        let size = 8 * self.pen.arm() / 3;
        let deepest = (self.area.dim_in_pixel().1 as i32 / size - 1).clamp(0, 7);
        let mut taken: Vec<i32> = Vec::new();
        for line in lines.iter().chain(&bars) {
            let joins = |a: &Point, b: &Point| a.y == b.y && line.markers != Markers::All;
            let onsets = line.points.chunk_by(joins).map(|stretch| &stretch[0]);
            for point in onsets.filter(|point| point.y == f64::INFINITY) {
                let (x, top) = self.spot((point.x, 1.0));
                let crowd = taken.iter().filter(|&other| (other - x).abs() < size).count();
                taken.push(x);
                self.pen.cross((x, top + size * (crowd as i32).min(deepest)), line.style)?;
            }
        }
        Ok(())
    }
}

/// The stretches of a placed line between its gaps and divergences.
fn stretches(line: &Line) -> impl Iterator<Item = &[Point]> {
    line.points.split(|point| !point.y.is_finite()).filter(|stretch| !stretch.is_empty())
}
