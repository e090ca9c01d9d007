//! Scenes as TikZ: one plain command for each shape, to edit by hand.

use super::path_data::Tenths;
use super::svg::BASELINE;
use super::tex::{escape_for_plain_latex, escape_text};
use super::{Anchor, Frame, GLYPH_UNITS_PER_EM, Ink, Pen, Point, Scene, Segment, Shape, Theme};
use crate::{Error, Result, SIGNATURE};

/// TeX has no length above 16,383 points, and its memory holds about this many paths.
const MAX_SIDE: f32 = 8_000.0;
const MAX_COMMANDS: usize = 12_000;
/// The points of room on a 16:9 Beamer slide below its title.
pub(crate) const SLIDE_HEIGHT: f32 = 189.0;

impl Scene {
    /// A `tikzpicture` to `\input`, sized to fit a Beamer slide. It needs only `\usepackage{tikz}`.
    pub fn to_tikz(&self, theme: &Theme) -> Result<String> {
        let most = Tenths::of(SLIDE_HEIGHT * self.width / self.height);
        let picture = self.tikz_picture(theme, true)?;
        Ok(format!(
            "% {SIGNATURE}. It needs \\usepackage{{tikz}}.\n\\resizebox{{\\ifdim\\linewidth<{most}pt \\linewidth\\else {most}pt\\fi}}{{!}}{{%\n{picture}}}\n"
        ))
    }

    /// At one point for each unit. A standalone picture has a background, defines its colours and needs no
    /// declaration for any character.
    pub(crate) fn tikz_picture(&self, theme: &Theme, is_standalone: bool) -> Result<String> {
        let colour = |ink: Ink| {
            let [_, red, green, blue] = theme.colour(ink).to_be_bytes();
            ink.name().map_or(
                format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}"),
                |name| format!("st-{name}"),
            )
        };
        let mut commands = vec![rectangle(
            Frame::new(0.0, 0.0, self.width, self.height),
            0.0,
            if is_standalone {
                "fill=st-paper"
            } else {
                "use as bounding box"
            },
        )];
        for shape in &self.shapes {
            match shape {
                Shape::Box { frame, radius, pen } => {
                    commands.push(rectangle(*frame, *radius, &options(pen, colour)))
                }
                Shape::Path {
                    start,
                    segments,
                    pen,
                } => {
                    commands.push(format!(
                        "\\path[{}] {}{};",
                        options(pen, colour),
                        point(*start),
                        write_segments(segments)
                    ));
                }
                Shape::Text {
                    at: (x, y),
                    text,
                    font,
                } => {
                    let drop = font.size * BASELINE;
                    let size = Tenths::of(font.size);
                    let (at, turn) = if font.is_turned {
                        ((x + drop, *y), ", rotate=90")
                    } else {
                        ((*x, y + drop), "")
                    };
                    let anchor = match font.anchor {
                        Anchor::Start => "base west",
                        Anchor::Middle => "base",
                        Anchor::End => "base east",
                    };
                    let ink = colour(font.ink);
                    let weight = if font.is_bold {
                        ", node font=\\bfseries"
                    } else {
                        ""
                    };
                    let style = format!(
                        "anchor={anchor}{turn}, text={ink}, scale={size}/\\basesize{weight}"
                    );
                    commands.push(format!(
                        "\\node[{style}] at {} {{{}}};",
                        point(at),
                        if is_standalone {
                            escape_for_plain_latex(text)?
                        } else {
                            escape_text(text)
                        }
                    ));
                }
                Shape::Glyph {
                    origin,
                    size,
                    glyph,
                    ink,
                } => commands.push(format!(
                    "\\path[fill={}, shift={{{}}}, scale={:.3}]{};",
                    colour(*ink),
                    point(*origin),
                    size / GLYPH_UNITS_PER_EM,
                    write_segments(&glyph.outline)
                )),
                Shape::Raster {
                    frame,
                    columns,
                    cells,
                } => {
                    let (width, height) = (
                        frame.width / *columns as f32,
                        frame.height * *columns as f32 / cells.len() as f32,
                    );
                    for (row, cells) in cells.chunks(*columns).enumerate() {
                        let mut x = frame.x;
                        for run in cells.chunk_by(PartialEq::eq) {
                            let cell = Frame::new(
                                x,
                                frame.y + row as f32 * height,
                                width * run.len() as f32,
                                height,
                            );
                            commands.extend(run[0].map(|ink| {
                                rectangle(cell, 0.0, &options(&Pen::fill(ink), colour))
                            }));
                            x = cell.right();
                        }
                    }
                }
            }
        }
        if commands.len() > MAX_COMMANDS || self.width.max(self.height) > MAX_SIDE {
            return Err(Error::Limit("the figure is past TeX's limits (12,000 shapes, 8,000 points a side); write a .pdf, or use fewer piles".into()));
        }
        let preamble = if is_standalone {
            colours(theme)
        } else {
            String::new()
        };
        Ok(format!(
            "\\begin{{tikzpicture}}[x=1pt, y=-1pt, inner sep=0pt, font=\\sffamily, line join=round]\n\\edef\\basesize{{\\csname f@size\\endcsname}}\n{preamble}{}\n\\end{{tikzpicture}}",
            commands.join("\n")
        ))
    }
}

/// A definition for each named ink.
pub(crate) fn colours(theme: &Theme) -> String {
    theme
        .named()
        .map(|(name, colour)| format!("\\definecolor{{st-{name}}}{{HTML}}{{{colour:06X}}}\n"))
        .collect()
}

fn point((x, y): Point) -> String {
    format!("({},{})", Tenths::of(x), Tenths::of(y))
}

fn rectangle(frame: Frame, radius: f32, options: &str) -> String {
    let radius = radius.min(frame.width / 2.0).min(frame.height / 2.0);
    let corners = if radius > 0.0 {
        format!(", rounded corners={}pt", Tenths::of(radius))
    } else {
        String::new()
    };
    format!(
        "\\path[{options}{corners}] {} rectangle {};",
        point((frame.x, frame.y)),
        point((frame.right(), frame.bottom()))
    )
}

fn options(pen: &Pen, colour: impl Fn(Ink) -> String) -> String {
    let fill = pen.fill.map(|ink| format!("fill={}", colour(ink)));
    let stroke = pen.stroke.map(|ink| {
        format!(
            "draw={}, line width={}pt",
            colour(ink),
            Tenths::of(pen.width)
        )
    });
    let dash = (pen.dash > 0.0).then(|| {
        format!(
            "dash pattern=on {}pt off {}pt",
            Tenths::of(pen.dash),
            Tenths::of(pen.gap())
        )
    });
    [fill, stroke, dash]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
}

/// The operations of a TikZ path, after its first point.
pub(crate) fn write_segments(segments: &[Segment]) -> String {
    let write_segment = |segment: &Segment| match *segment {
        Segment::Move(end) => format!(" {}", point(end)),
        Segment::Line(end) => format!(" -- {}", point(end)),
        Segment::Curve(first, second, end) => {
            format!(
                " .. controls {} and {} .. {}",
                point(first),
                point(second),
                point(end)
            )
        }
    };
    segments.iter().map(write_segment).collect()
}
