//! Text in the built-in DejaVu Sans: measured, wrapped, and turned into outlines.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId, OutlineCurve};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor, TextStyle};
use tiny_skia::{Path, PathBuilder};

use super::POINT;

/// The font's own units in one em.
pub(super) const EM: f32 = 2048.0;
/// From one baseline to the next, in ems.
pub(super) const LEADING: f32 = 1.25;
/// From the top of a line to its baseline, in ems. Digits come out centred in the line.
pub(super) const ASCENT: f32 = 0.98;
/// Wrapped text is cut short after this many lines.
const MAX_LINES: usize = 6;

fn face(bold: bool) -> &'static FontRef<'static> {
    static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
        [dejavu::sans::regular(), dejavu::sans::bold()]
            .map(|bytes| FontRef::try_from_slice(bytes).expect("the built-in font is valid"))
    });
    &FACES[usize::from(bold)]
}

/// One character's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Glyph {
    pub bold: bool,
    pub id: u16,
}

impl Glyph {
    /// In font units with y downwards; none for a space.
    pub fn outline(self) -> Option<Path> {
        let mut path = PathBuilder::new();
        for curve in face(self.bold).outline(GlyphId(self.id))?.curves {
            let (OutlineCurve::Line(from, _)
            | OutlineCurve::Quad(from, ..)
            | OutlineCurve::Cubic(from, ..)) = curve;
            if path.last_point() != Some((from.x, -from.y).into()) {
                path.move_to(from.x, -from.y);
            }
            match curve {
                OutlineCurve::Line(_, to) => path.line_to(to.x, -to.y),
                OutlineCurve::Quad(_, via, to) => path.quad_to(via.x, -via.y, to.x, -to.y),
                OutlineCurve::Cubic(_, a, b, to) => {
                    path.cubic_to(a.x, -a.y, b.x, -b.y, to.x, -to.y);
                }
            }
        }
        path.finish()
    }
}

/// The glyphs of one line with their offsets, and its width, in font units.
pub(super) fn typeset(line: &str, bold: bool) -> (Vec<(Glyph, f32)>, f32) {
    let face = face(bold);
    let (mut glyphs, mut pen, mut previous) = (Vec::new(), 0.0, None);
    for id in line.chars().map(|character| face.glyph_id(character)) {
        pen += previous.replace(id).map_or(0.0, |previous| face.kern_unscaled(previous, id));
        glyphs.push((Glyph { bold, id: id.0 }, pen));
        pen += face.h_advance_unscaled(id);
    }
    (glyphs, pen)
}

/// A size and weight of type.
#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: i32,
    pub bold: bool,
}

impl Font {
    pub const TITLE: Self = Self { size: 11 * POINT, bold: true };
    pub const BODY: Self = Self { size: 9 * POINT, bold: false };
    pub const SMALL: Self = Self { size: 8 * POINT, bold: false };

    pub fn width(self, text: &str) -> i32 {
        let widest = text.lines().map(|line| typeset(line, self.bold).1).fold(0.0, f32::max);
        (widest / EM * self.size as f32).ceil() as i32
    }

    pub fn height(self, text: &str) -> i32 {
        (text.lines().count() as f32 * LEADING * self.size as f32) as i32
    }

    /// Breaks lines at spaces, or anywhere in a word that is too long for one line.
    pub fn wrap(self, text: &str, width: i32) -> String {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let mut line = String::new();
            for character in paragraph.chars() {
                line.push(character);
                if character != ' ' && self.width(&line) > width {
                    let last = line.len() - character.len_utf8();
                    let rest = line.split_off(line.rfind(' ').map_or(last, |space| space + 1));
                    lines.push(std::mem::replace(&mut line, rest).trim_end().to_owned());
                }
            }
            lines.push(line);
        }
        if lines.len() > MAX_LINES {
            lines.truncate(MAX_LINES);
            lines[MAX_LINES - 1].pop();
            lines[MAX_LINES - 1].push('…');
        }
        lines.join("\n")
    }

    /// The anchor is a point of the text's box as it lies on the page, even if it is rotated.
    pub fn style(self, colour: RGBColor, horizontal: HPos, vertical: VPos) -> TextStyle<'static> {
        let weight = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        let font = FontDesc::new(FontFamily::SansSerif, f64::from(self.size), weight);
        font.color(&colour).pos(Pos::new(horizontal, vertical))
    }
}
