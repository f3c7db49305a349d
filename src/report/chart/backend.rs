//! A plotters backend that writes the elements of an SVG file. Plotters' own rounds to whole
//! pixels and needs the system's fonts to measure text.

use std::convert::Infallible;
use std::fmt::{self, Display, Write};

use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontStyle, FontTransform,
};

use super::text::{ASCENT, Font, LEADING};
use crate::text::in_markup;

/// Plotters' coordinates are whole numbers, so they count hundredths of a typographic point.
pub(super) const POINT: i32 = 100;
pub(super) const INCH: i32 = 72 * POINT;

pub(super) type Area<'a> = DrawingArea<Recorder<'a>, Shift>;
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<Infallible>>;
type Recorded<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

const PATH_END: &str = "\"/>\n";

pub(super) struct Recorder<'a> {
    size: (u32, u32),
    elements: &'a mut String,
    /// The paint of the last element, if it is an opaque path. The next such path joins it, so
    /// that a dashed line is one object in an editor.
    open_paint: String,
}

impl<'a> Recorder<'a> {
    pub fn new(size: (u32, u32), elements: &'a mut String) -> Self {
        Self { size, elements, open_paint: String::new() }
    }

    fn write(&mut self, text: fmt::Arguments) {
        self.elements.write_fmt(text).expect("a string takes any text");
    }

    /// Records a line of this width through the points or, without a width, their polygon.
    fn trace(
        &mut self,
        points: impl IntoIterator<Item = BackendCoord>,
        colour: BackendColor,
        width: Option<u32>,
    ) -> Recorded {
        let points: Vec<_> = points.into_iter().collect();
        if points.len() < 2 || colour.alpha == 0.0 {
            return Ok(());
        }
        let paint = match width {
            None => paint("fill", colour),
            Some(width) => {
                let width = in_points(width as i32);
                format!(r#"fill="none" {} stroke-width="{width}""#, paint("stroke", colour))
            }
        };
        if paint == self.open_paint {
            self.elements.truncate(self.elements.len() - PATH_END.len());
        } else {
            self.write(format_args!("<path {paint} d=\""));
        }
        self.write(format_args!("M{} {}l", in_points(points[0].0), in_points(points[0].1)));
        for [from, to] in points.array_windows() {
            self.write(format_args!(" {} {}", in_points(to.0 - from.0), in_points(to.1 - from.1)));
        }
        self.elements.push_str(PATH_END);
        self.open_paint = if colour.alpha < 1.0 { String::new() } else { paint };
        Ok(())
    }
}

pub(super) fn in_points(length: i32) -> impl Display {
    f64::from(length) / f64::from(POINT)
}

fn paint(part: &str, BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> String {
    let opacity = if alpha < 1.0 { format!(r#" {part}-opacity="{alpha}""#) } else { String::new() };
    format!(r##"{part}="#{red:02x}{green:02x}{blue:02x}"{opacity}"##)
}

fn font_of(style: &impl BackendTextStyle) -> Font {
    Font { size: style.size() as i32, bold: matches!(style.style(), FontStyle::Bold) }
}

impl DrawingBackend for Recorder<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Recorded {
        Ok(())
    }

    fn present(&mut self) -> Recorded {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Recorded {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Recorded {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        fill: bool,
    ) -> Recorded {
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
        self.trace(corners, style.color(), (!fill).then(|| style.stroke_width()))
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Recorded {
        self.trace(points, style.color(), Some(style.stroke_width()))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Recorded {
        self.trace(corners, style.color(), None)
    }

    /// Text may have several lines. Any rotation makes it read upwards.
    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Recorded {
        let font = font_of(style);
        let across = match style.anchor().h_pos {
            HPos::Left => 0,
            HPos::Center => 1,
            HPos::Right => 2,
        };
        let down = match style.anchor().v_pos {
            VPos::Top => 0,
            VPos::Center => 1,
            VPos::Bottom => 2,
        };
        let level = matches!(style.transform(), FontTransform::None);
        let (along, halves_above) = if level { (across, down) } else { (2 - down, across) };
        let anchor = ["", r#" text-anchor="middle""#, r#" text-anchor="end""#][along as usize];
        let weight = if font.bold { r#" font-weight="bold""# } else { "" };
        let (size, fill) = (in_points(font.size), paint("fill", style.color()));

        let top = -halves_above * font.height(text) / 2;
        for (index, line) in text.lines().enumerate() {
            let baseline = top + ((ASCENT + index as f32 * LEADING) * font.size as f32) as i32;
            let place = if level {
                format!(r#"x="{}" y="{}""#, in_points(x), in_points(y + baseline))
            } else {
                let (x, y) = (in_points(x + baseline), in_points(y));
                format!(r#"transform="translate({x} {y}) rotate(-90)""#)
            };
            self.write(format_args!(
                "<text {place} font-size=\"{size}\"{weight}{anchor} {fill}>{}</text>\n",
                in_markup(line)
            ));
            self.open_paint.clear();
        }
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        text: &str,
        style: &S,
    ) -> Recorded<(u32, u32)> {
        let font = font_of(style);
        Ok((font.width(text) as u32, font.height(text) as u32))
    }
}
