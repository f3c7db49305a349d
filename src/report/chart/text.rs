//! Text in the built-in DejaVu Sans: measured, wrapped and shortened.

use std::sync::LazyLock;

use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor, TextStyle};
use ttf_parser::Face;

use crate::text::printable;

/// What a reader of the SVG may have instead is no wider, and has Greek and raised digits too.
pub(super) const FAMILIES: &str = "'DejaVu Sans','Lucida Grande','Segoe UI',Verdana,sans-serif";
/// From one baseline to the next, in ems.
pub(super) const LEADING: f32 = 1.25;
/// From the top of a line to its baseline, in ems. Digits come out centred in the line.
pub(super) const ASCENT: f32 = 0.98;
/// Wrapped text is cut short after this many lines.
const MAX_LINES: usize = 6;
/// A name such as `rcv1_train.binary` may break after these.
const JOINTS: [char; 4] = ['-', '_', '.', '/'];

/// The regular and the bold font.
pub(super) fn font_files() -> [&'static [u8]; 2] {
    [dejavu::sans::regular(), dejavu::sans::bold()]
}

/// A size and weight of type.
#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: i32,
    pub bold: bool,
}

impl Font {
    /// Without kerning, which only tightens a line. A character that the font lacks counts one em.
    pub fn width(self, text: &str) -> i32 {
        static FACES: LazyLock<[Face<'static>; 2]> = LazyLock::new(|| {
            font_files().map(|file| Face::parse(file, 0).expect("the built-in font is valid"))
        });
        let face = &FACES[usize::from(self.bold)];
        let em = face.units_per_em();
        let advance = |character| face.glyph_hor_advance(face.glyph_index(character)?);
        let length = |line: &str| line.chars().map(|c| f64::from(advance(c).unwrap_or(em))).sum();
        let widest = text.lines().map(length).fold(0.0, f64::max);
        (widest / f64::from(em) * f64::from(self.size)).ceil() as i32
    }

    pub fn height(self, text: &str) -> i32 {
        (text.lines().count() as f32 * LEADING * self.size as f32) as i32
    }

    pub fn line_height(self) -> i32 {
        self.height(" ")
    }

    /// Breaks lines between words, or anywhere in a word that is too long for one line.
    pub fn wrap(self, text: &str, width: i32) -> String {
        let (mut lines, _) = self.break_lines(text, width);
        if lines.len() > MAX_LINES {
            lines.truncate(MAX_LINES);
            lines[MAX_LINES - 1].pop();
            lines[MAX_LINES - 1].push('…');
        }
        lines.join("\n")
    }

    /// The text in so many lines at most, unless that would split a word.
    pub fn wrap_whole(self, text: &str, width: i32, most_lines: usize) -> Option<String> {
        let (lines, whole) = self.break_lines(text, width);
        (whole && lines.len() <= most_lines.min(MAX_LINES)).then(|| lines.join("\n"))
    }

    /// The lines, up to a few too many, and whether every word stayed whole.
    fn break_lines(self, text: &str, width: i32) -> (Vec<String>, bool) {
        let (mut lines, mut whole) = (Vec::new(), true);
        for paragraph in text.trim().lines().take(MAX_LINES + 1) {
            let mut line = String::new();
            for character in printable(paragraph).chars() {
                let last = line.len();
                line.push(character);
                if character != ' ' && last > 0 && self.width(&line) > width {
                    let at = last_break(&line[..last], character);
                    whole &= at.is_some();
                    let rest = line.split_off(at.unwrap_or(last));
                    lines.push(std::mem::replace(&mut line, rest).trim_end().to_owned());
                    if lines.len() > MAX_LINES {
                        break;
                    }
                }
            }
            lines.push(line);
        }
        (lines, whole)
    }

    /// One line that fits. It keeps both ends, because names often differ only at one.
    pub fn shorten(self, text: &str, width: i32) -> String {
        let text = printable(text);
        if self.width(&text) <= width {
            return text;
        }
        let characters: Vec<char> = text.chars().collect();
        let keeping = |count: usize| -> String {
            let head = &characters[..count - count / 3];
            head.iter().chain(&['…']).chain(&characters[characters.len() - count / 3..]).collect()
        };
        let fitting = (1..characters.len()).map(keeping).take_while(|it| self.width(it) <= width);
        fitting.last().unwrap_or_else(|| keeping(0))
    }

    /// The anchor is a point of the text's box as it lies on the page, even if it is rotated.
    pub fn style(self, colour: RGBColor, horizontal: HPos, vertical: VPos) -> TextStyle<'static> {
        let weight = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        let font = FontDesc::new(FontFamily::SansSerif, f64::from(self.size), weight);
        font.color(&colour).pos(Pos::new(horizontal, vertical))
    }
}

/// Where a full line best ends: after a space that does not split "λ = 5", or else after any
/// space, or else after a joint that is no decimal point.
fn last_break(line: &str, next: char) -> Option<usize> {
    let after = |at: usize| line[at..].chars().next().unwrap_or(next);
    let spaces = || line.rmatch_indices(' ').map(|(at, _)| at + 1);
    let mut joints = line.rmatch_indices(JOINTS).map(|(at, _)| at + 1);
    spaces()
        .find(|&at| after(at) != '=' && !line[..at].ends_with("= "))
        .or_else(|| spaces().next())
        .or_else(|| joints.find(|&at| !(line[..at].ends_with('.') && after(at).is_ascii_digit())))
}
