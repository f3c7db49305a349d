//! A plotters backend that records vector shapes. Plotters' own bitmap backend draws wide lines
//! without anti-aliasing, and its SVG backend leaves text to the reader's fonts.

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontStyle, FontTransform,
};
use tiny_skia::{PathBuilder, Transform};

use super::drawing::{Drawing, Element, Form};
use super::text::{ASCENT, EM, Font, LEADING, typeset};

type Recorded<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub(super) struct Recorder<'a>(pub &'a mut Drawing);

impl Recorder<'_> {
    /// Records a line of this width through the points or, without a width, their polygon.
    fn trace(
        &mut self,
        points: impl IntoIterator<Item = BackendCoord>,
        colour: BackendColor,
        width: Option<u32>,
    ) -> Recorded {
        let mut builder = PathBuilder::new();
        for (x, y) in points {
            let add = if builder.is_empty() { PathBuilder::move_to } else { PathBuilder::line_to };
            add(&mut builder, x as f32, y as f32);
        }
        if let Some(path) = builder.finish().filter(|_| colour.alpha > 0.0) {
            self.0.elements.push(Element { colour, form: Form::Path { path, width } });
        }
        Ok(())
    }
}

fn font_of(style: &impl BackendTextStyle) -> Font {
    Font { size: style.size() as i32, bold: matches!(style.style(), FontStyle::Bold) }
}

impl DrawingBackend for Recorder<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.0.size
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
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let down = match style.anchor().v_pos {
            VPos::Top => 0.0,
            VPos::Center => 0.5,
            VPos::Bottom => 1.0,
        };
        let level = matches!(style.transform(), FontTransform::None);
        let (along, below) = if level { (across, down) } else { (1.0 - down, across) };

        let top = -below * text.lines().count() as f32 * LEADING;
        let mut glyphs = Vec::new();
        for (index, line) in text.lines().enumerate() {
            let (line, width) = typeset(line, font.bold);
            let baseline = (top + ASCENT + index as f32 * LEADING) * EM;
            glyphs.extend(line.into_iter().map(|(glyph, x)| (glyph, x - along * width, baseline)));
        }
        let scale = font.size as f32 / EM;
        let (cos, sin) = if level { (scale, 0.0) } else { (0.0, scale) };
        let placement = Transform::from_row(cos, -sin, sin, cos, x as f32, y as f32);
        if !glyphs.is_empty() {
            let form = Form::Text { text: text.to_owned(), placement, glyphs };
            self.0.elements.push(Element { colour: style.color(), form });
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
