//! A figure as shapes on a page, and those shapes as SVG and PNG.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::path::{Path as FilePath, PathBuf};

use minijinja::HtmlEscape;
use plotters_backend::BackendColor;
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathSegment, Pixmap, Stroke, Transform,
};

use super::POINT;
use super::text::Glyph;
use crate::experiment::results::folder::SIGNATURE;
use crate::report::{ReportError, printable, write_file};

const INCH: f32 = 72.0 * POINT as f32;
const DOTS_PER_INCH: f32 = 300.0;
/// A larger picture gets a lower resolution, which bounds its memory.
const MAX_PIXELS: f32 = 40e6;

/// A figure that has been laid out. Its text is outlines, so it looks the same everywhere.
pub struct Drawing {
    pub(super) title: String,
    pub(super) size: (u32, u32),
    pub(super) elements: Vec<Element>,
}

pub(super) struct Element {
    pub colour: BackendColor,
    pub form: Form,
}

pub(super) enum Form {
    /// Stroked if it has a width, and otherwise filled.
    Path { path: Path, width: Option<u32> },
    /// Glyphs at positions in font units, which `placement` takes to the page.
    Text { text: String, placement: Transform, glyphs: Vec<(Glyph, f32, f32)> },
}

impl Drawing {
    /// The figure's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Writes `stem.png` and `stem.svg` into `folder`, each atomically, and returns their paths.
    pub fn save(&self, folder: &FilePath, stem: &str) -> Result<Vec<PathBuf>, ReportError> {
        Ok(vec![
            write_file(folder.join(format!("{stem}.png")), &self.png()?)?,
            write_file(folder.join(format!("{stem}.svg")), self.svg().as_bytes())?,
        ])
    }

    /// The content of an SVG file.
    pub fn svg(&self) -> String {
        fmt::from_fn(|out| self.write_svg(out)).to_string()
    }

    fn write_svg(&self, out: &mut Formatter) -> fmt::Result {
        let (width, height) = self.size;
        let points = |length| length as f32 / POINT as f32;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{}pt" height="{}pt" viewBox="0 0 {width} {height}" stroke-linecap="round" stroke-linejoin="round">"#,
            points(width),
            points(height),
        )?;
        writeln!(out, "<!-- {SIGNATURE} -->")?;
        writeln!(out, "<title>{}</title>\n<defs>", HtmlEscape(&printable(&self.title)))?;
        let outlines = self.outlines();
        let name = |glyph: &Glyph| format!("{}{}", if glyph.bold { 'b' } else { 'r' }, glyph.id);
        for (glyph, outline) in &outlines {
            writeln!(out, r#"<path id="{}" d="{}"/>"#, name(glyph), path_data(outline))?;
        }
        writeln!(out, "</defs>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>")?;
        for Element { colour: BackendColor { rgb: (red, green, blue), alpha }, form } in
            &self.elements
        {
            let opacity =
                if *alpha < 1.0 { format!(r#" opacity="{alpha}""#) } else { String::new() };
            let paint = format!(r##""#{red:02x}{green:02x}{blue:02x}"{opacity}"##);
            match form {
                Form::Path { path, width: None } => {
                    writeln!(out, r#"<path fill={paint} d="{}"/>"#, path_data(path))?;
                }
                Form::Path { path, width: Some(width) } => writeln!(
                    out,
                    r#"<path fill="none" stroke={paint} stroke-width="{width}" d="{}"/>"#,
                    path_data(path)
                )?,
                Form::Text { text, placement: Transform { sx, ky, kx, sy, tx, ty }, glyphs } => {
                    write!(
                        out,
                        r#"<g aria-label="{}" fill={paint} transform="matrix({sx} {ky} {kx} {sy} {tx} {ty})">"#,
                        HtmlEscape(&printable(text))
                    )?;
                    for (glyph, x, y) in glyphs.iter().filter(|at| outlines.contains_key(&at.0)) {
                        let name = name(glyph);
                        write!(out, r##"<use xlink:href="#{name}" x="{x:.0}" y="{y:.0}"/>"##)?;
                    }
                    writeln!(out, "</g>")?;
                }
            }
        }
        writeln!(out, "</svg>")
    }

    /// The content of a PNG file, at 300 dots per inch.
    pub fn png(&self) -> Result<Vec<u8>, ReportError> {
        let (width, height) = (self.size.0 as f32, self.size.1 as f32);
        let scale = (DOTS_PER_INCH / INCH).min((MAX_PIXELS / (width * height)).sqrt());
        let pixels = |length: f32| ((length * scale).round() as u32).max(1);
        let mut pixmap =
            Pixmap::new(pixels(width), pixels(height)).expect("the size is positive and bounded");
        self.paint(&mut pixmap, Transform::from_scale(scale, scale));

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, pixmap.width(), pixmap.height());
        let per_metre = (scale * INCH / 0.0254).round() as u32;
        let unit = png::Unit::Meter;
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: per_metre,
            yppu: per_metre,
            unit,
        }));
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::FilterType::Paeth);
        encoder.add_text_chunk("Comment".to_owned(), SIGNATURE.to_owned())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixmap.data())?;
        writer.finish()?;
        Ok(file)
    }

    fn paint(&self, pixmap: &mut Pixmap, page: Transform) {
        pixmap.fill(Color::WHITE);
        let outlines = self.outlines();
        for Element { colour: BackendColor { rgb: (red, green, blue), alpha }, form } in
            &self.elements
        {
            let mut paint = Paint::default();
            paint.set_color_rgba8(*red, *green, *blue, (alpha * 255.0).round() as u8);
            match form {
                Form::Path { path, width: None } => {
                    pixmap.fill_path(path, &paint, FillRule::Winding, page, None);
                }
                Form::Path { path, width: Some(width) } => {
                    let stroke = Stroke {
                        width: *width as f32,
                        line_cap: LineCap::Round,
                        line_join: LineJoin::Round,
                        ..Stroke::default()
                    };
                    pixmap.stroke_path(path, &paint, &stroke, page, None);
                }
                Form::Text { placement, glyphs, .. } => {
                    for (glyph, x, y) in glyphs {
                        let Some(outline) = outlines.get(glyph) else { continue };
                        let place = page.pre_concat(*placement).pre_translate(*x, *y);
                        pixmap.fill_path(outline, &paint, FillRule::Winding, place, None);
                    }
                }
            }
        }
    }

    /// The outline of each visible glyph in use.
    fn outlines(&self) -> BTreeMap<Glyph, Path> {
        let mut outlines = BTreeMap::new();
        for element in &self.elements {
            let Form::Text { glyphs, .. } = &element.form else { continue };
            for (glyph, ..) in glyphs {
                outlines.entry(*glyph).or_insert_with(|| glyph.outline());
            }
        }
        outlines.into_iter().filter_map(|(glyph, outline)| Some((glyph, outline?))).collect()
    }
}

fn path_data(path: &Path) -> impl Display {
    fmt::from_fn(move |out| {
        path.segments().try_for_each(|segment| match segment {
            PathSegment::MoveTo(to) => write!(out, "M{} {}", to.x, to.y),
            PathSegment::LineTo(to) => write!(out, "L{} {}", to.x, to.y),
            PathSegment::QuadTo(via, to) => write!(out, "Q{} {} {} {}", via.x, via.y, to.x, to.y),
            PathSegment::CubicTo(a, b, to) => {
                write!(out, "C{} {} {} {} {} {}", a.x, a.y, b.x, b.y, to.x, to.y)
            }
            PathSegment::Close => write!(out, "Z"),
        })
    })
}
