//! What is drawn inside a panel: bars, bands, rules, lines and markers.

use plotters::coord::cartesian::Cartesian2d;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::backend::Recorder;
use super::geometry::{COLUMNS, Position, clip_line, clip_polygon, extremes, is_inside, thin};
use super::ruler::Ruler;
use super::style::FAINT_INK;
use super::text::Font;
use super::{Area, Bars, Dash, Drawn, Line, Markers, POINT, Panel, Point, Rule, Style};

type Spot = (i32, i32);

pub(super) const LINE_WIDTH: u32 = 130;
pub(super) const THIN_WIDTH: u32 = 70;
const MARKER_RADIUS: f64 = 2.4 * POINT as f64;
/// The distance between a line's few markers.
const MARKER_SPACING: f64 = 55.0 * POINT as f64;

/// One panel's place on the page.
pub(super) struct Plot<'a, 'b> {
    /// Marks go on the whole page, so that those on the panel's edge keep their shape.
    pub page: &'a Area<'b>,
    pub area: &'a DrawingArea<Recorder<'b>, Cartesian2d<Ruler, Ruler>>,
}

impl Plot<'_, '_> {
    pub fn draw(&self, panel: &Panel) -> Drawn {
        for (index, bars) in panel.bars.iter().enumerate() {
            self.bars(bars, index, panel.bars.len())?;
        }
        let opacity = if panel.lines.len() > 6 { 0.09 } else { 0.17 };
        panel.lines.iter().rev().try_for_each(|line| self.band(line, opacity))?;
        panel.rules.iter().try_for_each(|rule| self.rule(rule))?;
        panel.lines.iter().rev().try_for_each(|line| self.line(line))?;
        for (index, line) in panel.lines.iter().enumerate().rev() {
            self.markers(line, (index as f64 + 0.5) / panel.lines.len() as f64)?;
        }
        self.divergences(panel)?;
        let message = Font::BODY.wrap(&panel.message, self.width());
        let style = Font::BODY.style(FAINT_INK, HPos::Center, VPos::Center);
        self.page.draw_text(&message, &style, self.spot((0.5, 0.5)))
    }

    fn position(&self, x: f64, y: f64) -> Position {
        let rulers = self.area.as_coord_spec();
        (rulers.x_spec().position(x), rulers.y_spec().position(y))
    }

    /// The place on the page, moved onto the edge if it lies beyond.
    fn spot(&self, (x, y): Position) -> Spot {
        self.area.map_coordinate(&(x, y.clamp(0.0, 1.0)))
    }

    fn width(&self) -> i32 {
        self.area.dim_in_pixel().0 as i32
    }

    fn is_placed(&self, point: &Point) -> bool {
        let (x, y) = self.position(point.x, point.y);
        !x.is_nan() && !y.is_nan()
    }

    /// The stretches of a series between its gaps and divergences.
    fn stretches<'p>(&self, points: &'p [Point]) -> impl Iterator<Item = &'p [Point]> {
        let breaks = |point: &Point| !self.is_placed(point) || point.y == f64::INFINITY;
        points.split(breaks).filter(|stretch| !stretch.is_empty())
    }

    /// The lower and upper end of a point's band. Below a log axis is as low as can be.
    fn band_ends(&self, point: &Point) -> [Position; 2] {
        let [lower, _, upper] = point.heights().map(|y| self.position(point.x, y));
        [lower, upper].map(|(x, y)| (x, if y.is_nan() { 0.0 } else { y }))
    }

    fn bars(&self, bars: &Bars, index: usize, count: usize) -> Drawn {
        let (origin, base) = self.position(0.0, 0.0);
        let slot = 0.8 * (self.position(1.0, 0.0).0 - origin) / count as f64;
        let shift = (index as f64 - (count - 1) as f64 / 2.0) * slot;
        let half = slot.max(1.0 / COLUMNS) / 2.0;
        for stretch in self.stretches(&bars.points) {
            let tops: Vec<_> =
                stretch.iter().map(|point| self.position(point.x, point.y)).collect();
            for [_, (x, top)] in extremes(&tops) {
                let corners = [(x + shift - half, base.max(0.0)), (x + shift + half, top)];
                self.area.draw(&Rectangle::new(corners, bars.style.rgb().filled()))?;
            }
            for point in stretch.iter().filter(|point| point.band.is_some()) {
                let ends = self.band_ends(point).map(|(x, y)| self.spot((x + shift, y)));
                self.page.draw(&PathElement::new(ends, FAINT_INK.stroke_width(THIN_WIDTH)))?;
            }
        }
        Ok(())
    }

    fn band(&self, line: &Line, opacity: f64) -> Drawn {
        let colour = line.style.rgb();
        for stretch in self.stretches(&line.points) {
            let banded = stretch.iter().filter(|point| point.band.is_some());
            let ends: Vec<_> = banded.map(|point| self.band_ends(point)).collect();
            if ends.len() < 2 || line.style.dash == Dash::Blank {
                for whisker in ends {
                    let spots = whisker.map(|end| self.spot(end));
                    self.page.draw(&PathElement::new(spots, colour.stroke_width(THIN_WIDTH)))?;
                }
                continue;
            }
            let edge = |side: usize| -> Vec<Position> {
                let curve: Vec<_> = ends.iter().map(|pair| pair[side]).collect();
                extremes(&curve).map(|pair| pair[side]).collect()
            };
            let outline: Vec<_> = edge(0).into_iter().chain(edge(1).into_iter().rev()).collect();
            self.area.draw(&Polygon::new(clip_polygon(&outline), colour.mix(opacity)))?;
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
        let (left, right) = (self.spot((0.0, y)), self.spot((1.0, y)));
        stroke(self.page, vec![left, right], Style::NEUTRAL.variant(1), THIN_WIDTH)?;
        let label = Font::SMALL.wrap(&rule.label, self.width() - 6 * POINT);
        let style = Font::SMALL.style(FAINT_INK, HPos::Left, VPos::Top);
        self.page.draw_text(&label, &style, (left.0 + 3 * POINT, left.1 + 2 * POINT))
    }

    fn line(&self, line: &Line) -> Drawn {
        let width = if line.points.len() as f64 > COLUMNS { THIN_WIDTH } else { LINE_WIDTH };
        for stretch in line.points.split(|point| !self.is_placed(point)) {
            let place = |point: &Point| match self.position(point.x, point.y) {
                // Just over the edge, so that the line runs up to its cross.
                (x, _) if point.y == f64::INFINITY => (x, 1.0 + 1e-9),
                position => position,
            };
            for part in clip_line(&thin(&stretch.iter().map(place).collect::<Vec<_>>())) {
                let spots = part.into_iter().map(|position| self.spot(position)).collect();
                stroke(self.page, spots, line.style, width)?;
            }
        }
        Ok(())
    }

    /// `phase`, from 0 to 1, staggers the markers of different lines.
    fn markers(&self, line: &Line, phase: f64) -> Drawn {
        let spacing = MARKER_SPACING / f64::from(self.width());
        let mut next = phase * spacing;
        for stretch in self.stretches(&line.points) {
            let every = line.markers == Markers::All || stretch.len() == 1;
            for point in stretch {
                let position = self.position(point.x, point.y);
                if !every && position.0 < next {
                    continue;
                }
                next += spacing * ((position.0 - next) / spacing + 1.0).floor();
                let (x, y) = self.spot(position);
                if !is_inside(&position) {
                    let back = if position.1 > 1.0 { 3 * POINT } else { -3 * POINT };
                    let head = [(x - 3 * POINT, y + back), (x, y), (x + 3 * POINT, y + back)];
                    let pen = line.style.rgb().stroke_width(LINE_WIDTH);
                    self.page.draw(&PathElement::new(head, pen))?;
                } else if every || line.markers == Markers::Few {
                    marker(self.page, (x, y), line.style)?;
                }
            }
        }
        Ok(())
    }

    /// A cross on the top edge where a series diverges. Crosses that would overlap are stacked.
    fn divergences(&self, panel: &Panel) -> Drawn {
        let lines = panel.lines.iter().map(|line| (line.style, &line.points, line.markers));
        let bars = panel.bars.iter().map(|bars| (bars.style, &bars.points, Markers::All));
        let mut taken: Vec<Spot> = Vec::new();
        for (style, points, markers) in lines.chain(bars) {
            let joins = |a: &Point, b: &Point| a.y == b.y && markers != Markers::All;
            let onsets = points.chunk_by(joins).map(|stretch| &stretch[0]);
            for point in onsets.filter(|point| point.y == f64::INFINITY && self.is_placed(point)) {
                let (x, top) = self.spot(self.position(point.x, point.y));
                let crowd = taken.iter().filter(|other| (other.0 - x).abs() < 7 * POINT).count();
                taken.push((x, top));
                cross(self.page, (x, top + 8 * POINT * (crowd as i32).min(7)), style)?;
            }
        }
        Ok(())
    }
}

pub(super) fn stroke(page: &Area, spots: Vec<Spot>, style: Style, width: u32) -> Drawn {
    let pen = style.rgb().stroke_width(width);
    let (dash, gap) = match style.dash {
        Dash::Blank => return Ok(()),
        Dash::Solid => return page.draw(&PathElement::new(spots, pen)),
        Dash::Dashed => (3 * POINT, 3 * POINT),
        Dash::Dotted => (POINT / 5, 5 * POINT / 2),
        Dash::Long => (8 * POINT, 3 * POINT),
    };
    page.draw(&DashedPathElement::new(spots, dash, gap, pen))
}

/// Filled on a solid line and hollow on a broken one, with a white rim.
pub(super) fn marker(page: &Area, (x, y): Spot, style: Style) -> Drawn {
    let hollow = !matches!(style.dash, Dash::Solid | Dash::Blank);
    let layers = [(1.25, WHITE), (1.0, style.rgb()), (0.55, WHITE)];
    layers[..2 + usize::from(hollow)].iter().try_for_each(|(size, colour)| {
        let corners = style.shape.corners(size * MARKER_RADIUS).map(|(dx, dy)| (x + dx, y + dy));
        page.draw(&Polygon::new(corners.collect::<Vec<_>>(), colour))
    })
}

pub(super) fn cross(page: &Area, (x, y): Spot, style: Style) -> Drawn {
    let arm = 3 * POINT;
    for pen in [WHITE.stroke_width(3 * LINE_WIDTH), style.rgb().stroke_width(3 * LINE_WIDTH / 2)] {
        for rise in [arm, -arm] {
            page.draw(&PathElement::new([(x - arm, y - rise), (x + arm, y + rise)], pen))?;
        }
    }
    Ok(())
}
