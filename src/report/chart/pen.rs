//! The strokes and symbols that panels and the legend share.

use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::metrics::Metrics;
use super::{Area, Dash, Drawn, Style};

pub(super) type Spot = (i32, i32);

/// Draws on the whole page, so that marks on a panel's edge keep their shape.
#[derive(Clone, Copy)]
pub(super) struct Pen<'a, 'b> {
    pub page: &'a Area<'b>,
    pub metrics: &'a Metrics,
}

impl Pen<'_, '_> {
    pub fn stroke(self, spots: Vec<Spot>, style: Style, width: u32) -> Drawn {
        let ink = style.rgb().stroke_width(width);
        let unit = self.metrics.line_width;
        let (dash, gap) = match style.dash {
            Dash::Blank => return Ok(()),
            Dash::Solid => return self.page.draw(&PathElement::new(spots, ink)),
            Dash::Dashed => (5 * unit / 2, 5 * unit / 2),
            Dash::Dotted => (unit / 5, 2 * unit),
            Dash::Long => (6 * unit, 5 * unit / 2),
        };
        self.page.draw(&DashedPathElement::new(spots, dash, gap, ink))
    }

    /// With a white rim, which sets it off from the lines beneath.
    pub fn marker(self, (x, y): Spot, style: Style) -> Drawn {
        let corners = |size: f64| -> Vec<Spot> {
            let radius = size * f64::from(self.metrics.marker_radius);
            style.shape.corners(radius).into_iter().map(|(dx, dy)| (x + dx, y + dy)).collect()
        };
        self.page.draw(&Polygon::new(corners(1.25), WHITE))?;
        if style.hollow {
            let mut outline = corners(0.9);
            outline.push(outline[0]);
            let ink = style.rgb().stroke_width(5 * self.metrics.thin_width / 4);
            self.page.draw(&PathElement::new(outline, ink))
        } else {
            self.page.draw(&Polygon::new(corners(1.0), style.rgb()))
        }
    }

    /// The sign of divergence.
    pub fn cross(self, (x, y): Spot, style: Style) -> Drawn {
        let (arm, width) = (self.arm(), self.metrics.line_width);
        for ink in [WHITE.stroke_width(3 * width), style.rgb().stroke_width(3 * width / 2)] {
            for rise in [arm, -arm] {
                self.page
                    .draw(&PathElement::new([(x - arm, y - rise), (x + arm, y + rise)], ink))?;
            }
        }
        Ok(())
    }

    /// The sign of a value beyond the panel's edge.
    pub fn arrowhead(self, (x, y): Spot, upwards: bool, style: Style) -> Drawn {
        let arm = self.arm();
        let back = if upwards { arm } else { -arm };
        let head = [(x - arm, y + back), (x, y), (x + arm, y + back)];
        self.page.draw(&PathElement::new(head, style.rgb().stroke_width(self.metrics.line_width)))
    }

    /// Half the width of a cross or an arrowhead.
    pub fn arm(self) -> i32 {
        5 * self.metrics.marker_radius / 4
    }
}
