//! A figure as SVG, and that SVG as PDF and PNG.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::destination::XyzDestination;
use krilla::geom::{Point, Size};
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::{Document, SerializeSettings};
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{Options, Tree};

use super::ChartError;
use super::backend::in_points;
use super::text::{FAMILIES, font_files};
use crate::report::ReportError;
use crate::report::files::write_file;
use crate::store::{SIGNATURE, is_signed};
use crate::text::{in_markup, printable};

const POINTS_PER_INCH: f32 = 72.0;
const DOTS_PER_INCH: f32 = 300.0;
/// A larger picture gets a lower resolution, which bounds its memory.
const MAX_PIXELS: f32 = 40e6;

/// A kind of file that a drawing can become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// See [`Drawing::pdf`].
    Pdf,
    /// See [`Drawing::svg`].
    Svg,
    /// See [`Drawing::png`].
    Png,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(file: &Path) -> Result<Self, ChartError> {
        match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("pdf") => Ok(Self::Pdf),
            Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            _ => Err(ChartError::Extension(file.to_owned())),
        }
    }
}

/// A figure that has been laid out. The same figure always gives the same bytes.
pub struct Drawing {
    title: String,
    svg: String,
}

impl Drawing {
    pub(super) fn new(title: &str, (width, height): (i32, i32), elements: &str) -> Self {
        let (width, height) = (in_points(width), in_points(height));
        let svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" font-family="{FAMILIES}" text-rendering="geometricPrecision" stroke-linecap="round" stroke-linejoin="round">
<!-- {SIGNATURE} -->
<title>{}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
{elements}</svg>
"##,
            in_markup(title)
        );
        Self { title: title.to_owned(), svg }
    }

    /// The figure's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Writes `stem.png` and `stem.svg` into `folder`, each atomically, and returns their paths.
    pub fn save(&self, folder: &Path, stem: &str) -> Result<Vec<PathBuf>, ReportError> {
        Ok(vec![
            write_file(folder.join(format!("{stem}.png")), &self.png()?)?,
            write_file(folder.join(format!("{stem}.svg")), self.svg.as_bytes())?,
        ])
    }

    /// Whether a file is a figure or a report that strsaga drew.
    pub fn is_in(file: &Path) -> bool {
        is_signed(file)
    }

    /// The content of a file of this format.
    pub fn bytes(&self, format: Format) -> Result<Vec<u8>, ChartError> {
        match format {
            Format::Pdf => self.pdf(),
            Format::Svg => Ok(self.svg().into_bytes()),
            Format::Png => self.png(),
        }
    }

    /// The content of an SVG file. Its text can be edited, and is shown in the reader's fonts.
    pub fn svg(&self) -> String {
        self.svg.clone()
    }

    /// The content of a PDF file of one page, with real text in embedded fonts.
    pub fn pdf(&self) -> Result<Vec<u8>, ChartError> {
        let tree = self.tree()?;
        let size = Size::from_wh(tree.size().width(), tree.size().height());
        let size = size.expect("a tree's size is positive");
        // pdfLaTeX warns of a figure whose version is later than that of its own output.
        let configuration = ConfigurationBuilder::new().with_version(PdfVersion::Pdf14).finish();
        let mut document = Document::new_with(SerializeSettings {
            configuration: configuration.expect("no validator rules a version out"),
            xmp_metadata: false,
            enable_tagging: false,
            ..SerializeSettings::default()
        });
        let mut page = document.start_page_with(PageSettings::new(size));
        page.surface().draw_svg(&tree, size, SvgSettings::default());
        page.finish();

        // Metadata is written last, so a bookmark carries the signature near the start.
        let mut outline = Outline::new();
        let top = XyzDestination::new(0, Point::from_xy(0.0, 0.0));
        outline.push_child(OutlineNode::new(SIGNATURE.to_owned(), top));
        document.set_outline(outline);
        document.set_metadata(Metadata::new().title(printable(&self.title)));
        document.finish().map_err(encoding)
    }

    /// The content of a PNG file, at 300 dots per inch.
    pub fn png(&self) -> Result<Vec<u8>, ChartError> {
        let tree = self.tree()?;
        let (width, height) = (tree.size().width(), tree.size().height());
        let scale = (DOTS_PER_INCH / POINTS_PER_INCH).min((MAX_PIXELS / (width * height)).sqrt());
        let pixels = |length: f32| ((length * scale).round() as u32).max(1);
        let mut pixmap =
            Pixmap::new(pixels(width), pixels(height)).expect("the size is positive and bounded");
        pixmap.fill(Color::WHITE);
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
        encode_png(&pixmap, scale * POINTS_PER_INCH).map_err(encoding)
    }

    /// The SVG in points, typeset in the built-in fonts alone.
    fn tree(&self) -> Result<Tree, ChartError> {
        static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
            let mut fonts = Database::new();
            for file in font_files() {
                fonts.load_font_source(Source::Binary(Arc::new(file)));
            }
            Arc::new(fonts)
        });
        let options = Options { dpi: POINTS_PER_INCH, fontdb: FONTS.clone(), ..Options::default() };
        Tree::from_str(&self.svg, &options).map_err(encoding)
    }
}

fn encode_png(pixmap: &Pixmap, dots_per_inch: f32) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixmap.width(), pixmap.height());
    let (per_metre, unit) = ((dots_per_inch / 0.0254).round() as u32, png::Unit::Meter);
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit }));
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    encoder.add_text_chunk("Comment".to_owned(), SIGNATURE.to_owned())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixmap.data())?;
    writer.finish()?;
    Ok(file)
}

fn encoding(cause: impl Display) -> ChartError {
    ChartError::Encoding(cause.to_string())
}
