//! Colours that survive colour blindness, and shapes and dashes that survive greyscale.

use plotters::style::RGBColor;

pub(super) const INK: RGBColor = RGBColor(0x1a, 0x1a, 0x1a);
pub(super) const FAINT_INK: RGBColor = RGBColor(0x55, 0x55, 0x55);

const WHITE: u32 = 0xffffff;
/// After so many variants their styles come round again, paler.
const VARIANTS: usize = 8;

/// How a series looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style {
    /// 0xRRGGBB.
    pub colour: u32,
    /// The line's pattern.
    pub dash: Dash,
    /// The marker.
    pub shape: Shape,
    /// Whether the marker is only an outline.
    pub hollow: bool,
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
    /// ✚
    Plus,
    /// ⧗
    Hourglass,
    /// ⬟
    Pentagon,
    /// ⧓
    Bowtie,
    /// ▬
    Bar,
}

impl Style {
    /// For what is no algorithm, such as the arrivals.
    pub const NEUTRAL: Self = Self::solid(0x6e6e6e, Shape::Circle);

    const fn solid(colour: u32, shape: Shape) -> Self {
        Self { colour, dash: Dash::Solid, shape, hollow: false }
    }

    /// The fixed style of the built-in algorithm at this place of their list.
    pub fn of(place: usize) -> Self {
        // Seven of Okabe and Ito's colours, and six that are as far from those and from each other
        // under simulated protanopia, deuteranopia and tritanopia.
        let styles = [
            Self::solid(0x0072b2, Shape::Circle),
            Self::solid(0x222222, Shape::Square),
            Self::solid(0xe69f00, Shape::Triangle),
            Self::solid(0x009e73, Shape::Diamond),
            Self::solid(0xcc79a7, Shape::Wedge),
            Self::solid(0xd55e00, Shape::Star),
            Self::solid(0x56b4e9, Shape::Right),
            Self::solid(0x661166, Shape::Left),
            Self::solid(0x9977ff, Shape::Plus),
            Self::solid(0x665522, Shape::Hourglass),
            Self::solid(0xaa3377, Shape::Pentagon),
            Self::solid(0x88bb88, Shape::Bowtie),
            Self::solid(0x0033aa, Shape::Bar),
        ];
        styles.get(place).copied().unwrap_or_else(|| Self::spare(place - styles.len()))
    }

    /// Styles with hollow markers, in colours that no built-in algorithm has.
    pub fn spare(index: usize) -> Self {
        let spares = [
            (0x771100, Shape::Circle),
            (0x7755dd, Shape::Square),
            (0x006655, Shape::Triangle),
            (0xbbaabb, Shape::Diamond),
        ];
        let (colour, shape) = spares[index % spares.len()];
        Self { hollow: true, ..Self::solid(colour, shape) }.variant(index / spares.len())
    }

    /// A relative of this style. Variant 0 is the style itself, 1 and 2 are dashed and dotted in
    /// shades of its colour, and later ones leave its hue. Each of the first eight has a marker of
    /// its own, so they differ in greyscale and without their lines too.
    pub fn variant(self, index: usize) -> Self {
        let (round, index) = (index / VARIANTS, index % VARIANTS);
        let others = [Shape::Square, Shape::Circle, Shape::Wedge, Shape::Diamond];
        let mut others = others.into_iter().filter(|&shape| shape != self.shape);
        let shape = (index / 2).checked_sub(1).and_then(|pair| others.nth(pair));
        let paleness = 0.7 * (1.0 - 0.5_f64.powf(round as f64));
        Self {
            colour: mix(family(self.colour)[index], WHITE, paleness),
            dash: [Dash::Solid, Dash::Dashed, Dash::Dotted, Dash::Long][index % 4],
            shape: shape.unwrap_or(self.shape),
            hollow: self.hollow != (index % 2 == 1),
        }
    }

    pub(super) fn rgb(self) -> RGBColor {
        let [_, red, green, blue] = self.colour.to_be_bytes();
        RGBColor(red, green, blue)
    }
}

/// The colours of a base's variants: itself, two shades, and then whichever tint is farthest from
/// all those before it.
fn family(base: u32) -> Vec<u32> {
    let mut family = match appearance(base)[0] {
        ..90.0 => vec![base, mix(base, WHITE, 0.25), mix(base, WHITE, 0.5)],
        ..150.0 => vec![base, mix(base, 0, 0.45), mix(base, WHITE, 0.35)],
        _ => vec![base, mix(base, 0, 0.3), mix(base, 0, 0.6)],
    };
    let tints = [0xee2244, 0x2222bb, 0x33bbee, 0x009977, 0xaa44cc, 0xccbb22, 0x331133, 0xff88bb];
    let tints = tints.map(|tint| mix(tint, base, 0.15));
    while family.len() < VARIANTS {
        let isolation = |&tint: &u32| family.iter().map(|&other| contrast(tint, other)).min();
        family.push(tints.into_iter().max_by_key(isolation).unwrap_or(base));
    }
    family
}

/// Lightness, blue against yellow, and a little of red against green, which many cannot see.
fn appearance(colour: u32) -> [f64; 3] {
    let [_, red, green, blue] = colour.to_be_bytes().map(f64::from);
    let lightness = 0.3 * red + 0.59 * green + 0.11 * blue;
    [lightness, 0.5 * (blue - red.midpoint(green)), 0.2 * (red - green)]
}

fn contrast(one: u32, other: u32) -> u32 {
    let pairs = appearance(one).into_iter().zip(appearance(other));
    pairs.map(|(one, other)| (one - other).powi(2)).sum::<f64>() as u32
}

/// `colour` with this share of `other`.
fn mix(colour: u32, other: u32, share: f64) -> u32 {
    let [from, to] = [colour, other].map(|colour| colour.to_be_bytes().map(f64::from));
    u32::from_be_bytes([0, 1, 2, 3].map(|at| (from[at] + (to[at] - from[at]) * share) as u8))
}

impl Shape {
    /// The corners around the origin, sized so that all shapes look equally heavy.
    pub(super) fn corners(self, radius: f64) -> Vec<(i32, i32)> {
        // One part of the outline, repeated so many times round the origin, and then turned.
        let (part, repeats, degrees): (&[(f64, f64)], u32, f64) = match self {
            Self::Circle => (&[(0.0, -1.0)], 16, 0.0),
            Self::Square => (&[(0.0, -1.22)], 4, 45.0),
            Self::Triangle => (&[(0.0, -1.4)], 3, 0.0),
            Self::Diamond => (&[(0.0, -1.3)], 4, 0.0),
            Self::Wedge => (&[(0.0, -1.4)], 3, 180.0),
            Self::Star => (&[(0.0, -1.6), (0.45, -0.62)], 5, 0.0),
            Self::Left => (&[(0.0, -1.4)], 3, 270.0),
            Self::Right => (&[(0.0, -1.4)], 3, 90.0),
            Self::Plus => (&[(-0.4, -1.3), (0.4, -1.3), (0.4, -0.4)], 4, 0.0),
            Self::Hourglass => (&[(-1.0, -1.15), (1.0, -1.15), (0.2, 0.0)], 2, 0.0),
            Self::Pentagon => (&[(0.0, -1.2)], 5, 0.0),
            Self::Bowtie => (&[(-1.1, -1.25), (1.1, -1.25), (0.2, 0.0)], 2, 90.0),
            Self::Bar => (&[(-1.3, -0.6), (1.3, -0.6)], 2, 0.0),
        };
        let turned = |repeat| {
            let degrees = degrees + 360.0 * f64::from(repeat) / f64::from(repeats);
            let (sin, cos) = degrees.to_radians().sin_cos();
            let length = move |share: f64| (radius * share).round() as i32;
            part.iter().map(move |(x, y)| (length(x * cos - y * sin), length(x * sin + y * cos)))
        };
        (0..repeats).flat_map(turned).collect()
    }
}
