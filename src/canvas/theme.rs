use std::str::FromStr;

use plotters::style::RGBColor;
use plotters::style::colors::colormaps::{ColorMap, DerivedColorMap};

use crate::game::Side;
use crate::{Error, Result};

/// What a colour means. A theme says what it looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Ink {
    Paper,
    Text,
    Muted,
    Line,
    Wash,
    First,
    FirstWash,
    Second,
    SecondWash,
    Optimal,
    Played,
    Hit,
    HitWash,
    /// A level on a colour scale.
    Heat(Ramp, u8),
    /// Text that is legible on that level.
    OnHeat(Ramp, u8),
    /// A colour that a user chose, as `0xrrggbb`. It is the same in every theme.
    Rgb(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Ramp {
    Rising,
    /// Bad for the mover, through neutral, to good.
    Diverging,
    Loss,
    Grey,
}

impl Ramp {
    pub const ALL: [Self; 4] = [Self::Rising, Self::Diverging, Self::Loss, Self::Grey];
}

/// Each named ink, with its light, dark and print colours.
pub(super) const INKS: [(Ink, &str, [u32; 3]); 13] = [
    (Ink::Paper, "paper", [0xffffff, 0x15181d, 0xffffff]),
    (Ink::Text, "text", [0x1d232b, 0xe7eaee, 0x000000]),
    (Ink::Muted, "muted", [0x59636f, 0xa3adba, 0x444444]),
    (Ink::Line, "line", [0xb9c1cb, 0x4d5663, 0x999999]),
    (Ink::Wash, "wash", [0xeff2f5, 0x242a32, 0xeeeeee]),
    (Ink::First, "first", [0x0b5fa8, 0x74b6f5, 0x000000]),
    (Ink::FirstWash, "first-wash", [0xe0eefb, 0x183049, 0xdddddd]),
    (Ink::Second, "second", [0xa8480a, 0xf5a662, 0x333333]),
    (
        Ink::SecondWash,
        "second-wash",
        [0xfde9d6, 0x402a16, 0xffffff],
    ),
    (Ink::Optimal, "optimal", [0x087548, 0x4fd39a, 0x000000]),
    (Ink::Played, "played", [0x9c2f9e, 0xe393e6, 0x444444]),
    (Ink::Hit, "hit", [0x806200, 0xe3c453, 0x000000]),
    (Ink::HitWash, "hit-wash", [0xfff4c2, 0x3a3314, 0xffffff]),
];

impl Ink {
    pub fn player(side: Side) -> Self {
        match side {
            Side::First => Self::First,
            Side::Second => Self::Second,
        }
    }

    /// The name of its CSS variable. Colour scales are the same on every page, so they have none.
    pub fn name(self) -> Option<&'static str> {
        self.position().map(|at| INKS[at].1)
    }

    pub(super) fn position(self) -> Option<usize> {
        INKS.iter().position(|&(ink, ..)| ink == self)
    }
}

/// The colours of a figure: `light`, `dark`, or `print` for black and white.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    colours: [u32; INKS.len()],
    kind: usize,
}

impl Default for Theme {
    fn default() -> Self {
        Self::LIGHT
    }
}

impl Theme {
    /// Dark on white.
    pub const LIGHT: Self = Self::column(0);
    /// Light on dark.
    pub const DARK: Self = Self::column(1);
    /// Black, white and greys.
    pub const PRINT: Self = Self::column(2);

    /// Every theme.
    pub const ALL: [Self; 3] = [Self::LIGHT, Self::DARK, Self::PRINT];

    const fn column(kind: usize) -> Self {
        let (mut colours, mut at) = ([0; INKS.len()], 0);
        while at < INKS.len() {
            colours[at] = INKS[at].2[kind];
            at += 1;
        }
        Self { colours, kind }
    }

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        ["light", "dark", "print"][self.kind]
    }

    /// Changes one ink, such as `first`, to a colour written as `#rrggbb`.
    pub fn set(&mut self, ink: &str, colour: &str) -> Result<()> {
        let names = INKS.map(|(_, name, _)| name);
        let at = names
            .iter()
            .position(|name| *name == ink)
            .ok_or_else(|| Error::unknown("ink", ink, &names))?;
        let digits = colour
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        self.colours[at] = digits
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .ok_or_else(|| {
                Error::Usage(format!(
                    "{} is not a colour; write it as \"#0b5fa8\"",
                    crate::words::quoted(colour)
                ))
            })?;
        Ok(())
    }

    /// The same theme with another colour, as `0xrrggbb`, for one named ink.
    pub(crate) fn with_colour(mut self, ink: Ink, colour: u32) -> Self {
        if let Some(index) = ink.position() {
            self.colours[index] = colour;
        }
        self
    }

    /// Each named ink with its colour as `0xrrggbb`.
    pub(crate) fn named(&self) -> impl Iterator<Item = (&'static str, u32)> {
        INKS.iter().map(|&(_, name, _)| name).zip(self.colours)
    }

    /// At most 255 colours for a GIF: each ink as it fades into the paper, and the colour scales.
    pub(crate) fn palette(&self) -> Vec<[u8; 3]> {
        let channels = |colour: u32| [16, 8, 0].map(|shift| (colour >> shift) as u8);
        let paper = channels(self.colour(Ink::Paper));
        let faded = |ink: [u8; 3]| {
            (1..=10).map(move |tenths: u32| {
                [0, 1, 2].map(|at| {
                    ((u32::from(ink[at]) * tenths + u32::from(paper[at]) * (10 - tenths)) / 10)
                        as u8
                })
            })
        };
        let scales = Ramp::ALL.into_iter().flat_map(|ramp| {
            (0..=255)
                .step_by(9)
                .map(move |level| channels(self.colour(Ink::Heat(ramp, level))))
        });
        self.colours
            .into_iter()
            .map(channels)
            .flat_map(faded)
            .chain(scales)
            .chain([[0; 3], [255; 3]])
            .collect()
    }

    /// The colour as `0xrrggbb`.
    pub(crate) fn colour(&self, ink: Ink) -> u32 {
        match ink {
            Ink::Rgb(colour) => colour,
            Ink::Heat(ramp, level) => {
                let RGBColor(red, green, blue) = self.heat(ramp, level);
                u32::from_be_bytes([0, red, green, blue])
            }
            Ink::OnHeat(ramp, level) => {
                // Neither is any named ink's colour, which a self-darkening SVG swaps by value.
                if is_light_colour(self.colour(Ink::Heat(ramp, level))) {
                    0x010101
                } else {
                    0xfefefe
                }
            }
            named => self.colours[named.position().unwrap_or(0)],
        }
    }

    fn heat(&self, ramp: Ramp, level: u8) -> RGBColor {
        let stops: &[u32] = match if self.kind == Self::PRINT.kind {
            Ramp::Grey
        } else {
            ramp
        } {
            Ramp::Grey => &[0xf2f2f2, 0x404040],
            Ramp::Rising => &[0xf8f3e3, 0xd5d2d0, 0xa5a7b8, 0x70769a, 0x3b3f6b],
            Ramp::Diverging => &[0x8a3c3c, 0xd3a29b, 0xeeece8, 0xa5a7c4, 0x3b3f6b],
            Ramp::Loss => &[0xeeece8, 0xe0a9dc, 0xb257b3, 0x631a6b],
        };
        let stops: Vec<_> = stops
            .iter()
            .map(|stop| stop.to_be_bytes())
            .map(|[_, r, g, b]| RGBColor(r, g, b))
            .collect();
        DerivedColorMap::new(&stops).get_color(f32::from(level) / 255.0)
    }
}

/// Whether dark text is more legible than light text on this colour, given as `0xrrggbb`.
pub(crate) fn is_light_colour(colour: u32) -> bool {
    let [_, red, green, blue] = colour.to_be_bytes().map(f32::from);
    0.2126 * red + 0.7152 * green + 0.0722 * blue > 120.0
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::named("theme", name, &Self::ALL, Self::name)
    }
}
