//! Colours that survive colour blindness, and shapes and dashes that survive greyscale.

use plotters::style::RGBColor;

pub(super) const INK: RGBColor = RGBColor(0x1a, 0x1a, 0x1a);
pub(super) const FAINT_INK: RGBColor = RGBColor(0x55, 0x55, 0x55);

/// How a series looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style {
    /// 0xRRGGBB.
    pub colour: u32,
    /// The line's pattern.
    pub dash: Dash,
    /// The marker.
    pub shape: Shape,
}

/// The pattern of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dash {
    /// Unbroken.
    Solid,
    /// Short dashes.
    Dashed,
    /// Dots.
    Dotted,
    /// Long dashes.
    Long,
    /// No line: markers only, and whiskers for the band.
    Blank,
}

/// The outline of a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// ●
    Circle,
    /// ■
    Square,
    /// ▲
    Triangle,
    /// ◆
    Diamond,
    /// ▼
    Wedge,
    /// ★
    Star,
    /// ◀
    Left,
    /// ▶
    Right,
}

impl Style {
    /// For what is no algorithm, such as the arrivals.
    pub const NEUTRAL: Self = Self::solid(0x6e6e6e, Shape::Circle);

    const fn solid(colour: u32, shape: Shape) -> Self {
        Self { colour, dash: Dash::Solid, shape }
    }

    /// The fixed style of the built-in algorithm at this place of their list.
    pub fn of(place: usize) -> Self {
        // Okabe and Ito's palette.
        let styles = [
            Self::solid(0x0072b2, Shape::Circle),
            Self::solid(0x222222, Shape::Square),
            Self::solid(0xe69f00, Shape::Triangle),
            Self::solid(0x009e73, Shape::Diamond),
            Self::solid(0xcc79a7, Shape::Wedge),
            Self::solid(0xd55e00, Shape::Star),
        ];
        styles.get(place).copied().unwrap_or_else(|| Self::spare(place - styles.len()))
    }

    /// Styles in colours that no built-in algorithm has.
    pub fn spare(index: usize) -> Self {
        let spares = [
            Self::solid(0x882255, Shape::Left),
            Self::solid(0x56b4e9, Shape::Right),
            Self::solid(0x999933, Shape::Circle),
            Self::solid(0x332288, Shape::Diamond),
        ];
        spares[index % spares.len()].variant(index / spares.len())
    }

    /// A relative of this style, by dash and then by shade. Variant 0 is the style itself.
    pub fn variant(self, index: usize) -> Self {
        let dashes = [Dash::Solid, Dash::Dashed, Dash::Dotted, Dash::Long];
        let paleness = 0.7 * (1.0 - 0.5_f64.powf((index / dashes.len()) as f64));
        let lighten = |channel: u8| channel + (f64::from(255 - channel) * paleness) as u8;
        let colour = u32::from_be_bytes(self.colour.to_be_bytes().map(lighten)) & 0xff_ffff;
        Self { colour, dash: dashes[index % dashes.len()], ..self }
    }

    pub(super) fn rgb(self) -> RGBColor {
        let [_, red, green, blue] = self.colour.to_be_bytes();
        RGBColor(red, green, blue)
    }
}

impl Shape {
    /// The corners around the origin, sized so that all shapes look equally heavy.
    pub(super) fn corners(self, radius: f64) -> impl Iterator<Item = (i32, i32)> {
        let (count, degrees, size) = match self {
            Self::Circle => (16, 0.0, 1.0),
            Self::Square => (4, 45.0, 1.22),
            Self::Triangle => (3, 0.0, 1.4),
            Self::Diamond => (4, 0.0, 1.3),
            Self::Wedge => (3, 180.0, 1.4),
            Self::Star => (10, 0.0, 1.6),
            Self::Left => (3, 270.0, 1.4),
            Self::Right => (3, 90.0, 1.4),
        };
        (0..count).map(move |corner| {
            let angle = (degrees + 360.0 * f64::from(corner) / f64::from(count)).to_radians();
            let notch = if self == Self::Star && corner % 2 == 1 { 0.48 } else { 1.0 };
            let reach = radius * size * notch;
            ((reach * angle.sin()).round() as i32, (-reach * angle.cos()).round() as i32)
        })
    }
}
