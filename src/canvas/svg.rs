//! Scenes as SVG.

use std::fmt::{self, Display, Write};

use base64::Engine;

use super::path_data::{PathData, Tenths};
use super::{
    Anchor, Font, Frame, GLYPH_UNITS_PER_EM, Glyph, Ink, Pen, Point, Ramp, Scene, Segment, Shape,
    Theme,
};
use crate::{Error, Result, SIGNATURE};

const FONTS: &str = "'Segoe UI',Helvetica,Arial,sans-serif";
const MONO: &str = r#" font-family="'DejaVu Sans Mono',Menlo,Consolas,monospace""#;
const COMMON_SIZE: f32 = 12.5;
/// From the middle of the digits down to the baseline, in ems.
pub(crate) const BASELINE: f32 = 0.35;

/// What an SVG is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    /// A file, in which each shape stays whole, to be edited.
    Kept,
    /// An image that is only ever looked at.
    Shown,
    /// An element of a page. Its glyphs refer to [`write_glyph_definitions`](super::write_glyph_definitions).
    Inline,
    /// Input for the exporters, which have the mathematics fonts.
    Exported,
    /// The same, with no background.
    ExportedLayer,
}

impl Scene {
    /// A whole SVG file. It uses no CSS, so that it looks the same outside a browser.
    pub fn to_svg(&self, theme: &Theme) -> Result<String> {
        self.write_svg(theme, Use::Kept)
    }

    pub(crate) fn write_svg(&self, theme: &Theme, usage: Use) -> Result<String> {
        Writer::new(theme, usage).scene(self)
    }

    /// An inline `<svg>` element that assistive technology skips, with these attributes for its size.
    pub(crate) fn to_decorative_svg(&self, attributes: &str) -> Result<String> {
        let mut writer = Writer::new(&Theme::LIGHT, Use::Inline);
        writer.shapes(&self.shapes).map_err(Error::render)?;
        Ok(format!(
            r#"<svg {attributes} fill="none" aria-hidden="true">{}</svg>"#,
            writer.out
        ))
    }

    /// An SVG file on one line, which no change of line ends can alter. With no theme it is light,
    /// and holds a dark variant that a browser switches to along with the page around the image.
    pub(crate) fn to_image_svg(&self, theme: Option<&Theme>, usage: Use) -> Result<String> {
        let svg = Writer::new(theme.unwrap_or(&Theme::LIGHT), usage)
            .scene(self)?
            .replace('\n', "");
        if theme.is_some() {
            return Ok(svg);
        }
        let rule = |((_, light), (_, dark))| {
            format!(
                r##"[fill='#{light:06x}']{{fill:#{dark:06x}}}[stroke='#{light:06x}']{{stroke:#{dark:06x}}}"##
            )
        };
        let rules: String = Theme::LIGHT
            .named()
            .zip(Theme::DARK.named())
            .map(rule)
            .collect();
        Ok(svg.replacen(
            "</title>",
            &format!("</title><style>@media (prefers-color-scheme:dark){{{rules}}}</style>"),
            1,
        ))
    }

    /// An `<svg>` element on one line, in the colours of the page's CSS variables.
    pub(crate) fn to_inline_svg(&self, zoom: f32) -> Result<String> {
        Writer {
            zoom,
            ..Writer::new(&Theme::LIGHT, Use::Inline)
        }
        .scene(self)
    }

    /// Like [`Scene::to_inline_svg`], to lie over the left of a picture this wide, and to scale with it.
    pub(crate) fn to_overlay(&self, over: f32) -> Result<String> {
        let mut writer = Writer::new(&Theme::LIGHT, Use::Inline);
        writer.shapes(&self.shapes).map_err(Error::render)?;
        let Self { width, height, .. } = self;
        Ok(format!(
            r#"<svg class="pinned" width="{:.2}%" viewBox="0 0 {width} {height}" aria-hidden="true" {}>{}</svg>"#,
            100.0 * width / over,
            inherited(),
            writer.out
        ))
    }

    /// Like [`Scene::to_inline_svg`], for a mark that has no text and that the words beside it explain.
    pub(crate) fn to_icon(&self) -> Result<String> {
        self.to_decorative_svg(&format!(
            r#"width="{}" height="{}""#,
            self.width, self.height
        ))
    }
}

/// The attributes that most shapes have, and so leave to the root.
fn inherited() -> String {
    format!(
        r#"font-family="{FONTS}" font-size="{COMMON_SIZE}" text-anchor="middle" fill="none" stroke-linejoin="round""#
    )
}

struct Writer<'a> {
    out: String,
    theme: &'a Theme,
    usage: Use,
    is_merged: bool,
    zoom: f32,
}

impl<'a> Writer<'a> {
    fn new(theme: &'a Theme, usage: Use) -> Self {
        Self {
            out: String::new(),
            theme,
            usage,
            is_merged: matches!(usage, Use::Shown | Use::Inline),
            zoom: 1.0,
        }
    }

    fn scene(mut self, scene: &Scene) -> Result<String> {
        self.write(scene).map_err(Error::render)?;
        Ok(self.out)
    }

    fn write(&mut self, scene: &Scene) -> fmt::Result {
        let width = scene.width.ceil();
        let height = scene.height.ceil();
        let words = Escaped(&scene.description);
        let [shown_width, shown_height] =
            [width, height].map(|length| (length * self.zoom).round());
        let size = format!(
            r#"width="{shown_width}" height="{shown_height}" viewBox="0 0 {width} {height}""#
        );
        let common = format!(r#"{size} role="img" {}"#, inherited());
        let line_end = if self.usage == Use::Inline { "" } else { "\n" };
        if self.usage == Use::Inline {
            write!(self.out, r#"<svg {common} aria-label="{words}">"#)?;
        } else {
            writeln!(
                self.out,
                r#"<svg xmlns="http://www.w3.org/2000/svg" {common}><!-- {SIGNATURE} -->"#
            )?;
            writeln!(self.out, "<title>{words}</title>")?;
        }
        if !matches!(self.usage, Use::Inline | Use::ExportedLayer) {
            self.shape(&Shape::Box {
                frame: Frame::new(0.0, 0.0, width, height),
                radius: 0.0,
                pen: Pen::fill(Ink::Paper),
            })?;
        }
        self.shapes(&scene.shapes)?;
        write!(self.out, "{line_end}</svg>{line_end}")
    }

    /// A host that parses the page pays for each element and attribute, so there a run of shapes in one pen
    /// is one path, and the texts in one font are one group. Nothing covers a text, so those come last.
    fn shapes(&mut self, shapes: &[Shape]) -> fmt::Result {
        if !self.is_merged {
            return shapes
                .iter()
                .try_for_each(|shape| self.out.write_char('\n').and_then(|()| self.shape(shape)));
        }
        let mut marks = Vec::new();
        let mut groups: Vec<(Font, Vec<&Shape>)> = Vec::new();
        for shape in shapes {
            let Shape::Text { font, .. } = shape else {
                // Filled curves that overlap could cancel each other in one path.
                let is_filled_curve = matches!(shape, Shape::Path { segments, pen, .. }
                    if pen.fill.is_some() && segments.iter().any(|segment| matches!(segment, Segment::Curve(..))));
                let pen = shape.pen().filter(|_| !is_filled_curve).map(|pen| Pen {
                    fill: pen.fill.map(|ink| self.simplest(ink)),
                    stroke: pen.stroke.map(|ink| self.simplest(ink)),
                    ..*pen
                });
                marks.push((pen, shape));
                continue;
            };
            let font = font.ink(self.simplest(font.ink));
            match groups.iter_mut().find(|(other, _)| *other == font) {
                Some((_, texts)) => texts.push(shape),
                None => groups.push((font, vec![shape])),
            }
        }
        for run in marks.chunk_by(|a, b| a.0.is_some() && a.0 == b.0) {
            match run[0] {
                (Some(pen), _) => self.path(run.iter().map(|&(_, shape)| shape), &pen)?,
                (None, image) => self.shape(image)?,
            }
        }
        for (font, texts) in groups {
            if let [only] = texts[..] {
                self.text(only, true)?;
                continue;
            }
            self.out.push_str("<g");
            self.font(&font)?;
            self.out.push('>');
            texts.iter().try_for_each(|text| self.text(text, false))?;
            self.out.push_str("</g>");
        }
        Ok(())
    }

    /// The many inks of marks on a colour scale come to two colours. This names one ink for each.
    fn simplest(&self, ink: Ink) -> Ink {
        match ink {
            Ink::OnHeat(..) if self.theme.colour(ink) > 0x808080 => {
                Ink::OnHeat(Ramp::Grey, u8::MAX)
            }
            Ink::OnHeat(..) => Ink::OnHeat(Ramp::Grey, 0),
            _ => ink,
        }
    }

    fn text(&mut self, shape: &Shape, has_own_font: bool) -> fmt::Result {
        let Shape::Text {
            at: (x, y),
            text,
            font,
        } = shape
        else {
            return Ok(());
        };
        let drop = font.size * BASELINE;
        if font.is_turned {
            write!(
                self.out,
                r#"<text transform="translate({} {}) rotate(-90)""#,
                Tenths::of(x + drop),
                Tenths::of(*y)
            )?;
        } else if font.is_italic {
            // Slanting the regular font keeps its widths, and saves bundling two more fonts.
            write!(
                self.out,
                r#"<text transform="matrix(1 0 -.2 1 {} {})""#,
                Tenths::of(*x),
                Tenths::of(y + drop)
            )?;
        } else {
            // In a page, the tenths of a baseline are bytes that no one sees.
            let baseline = if self.is_merged {
                (y + drop).round()
            } else {
                y + drop
            };
            write!(
                self.out,
                r#"<text x="{}" y="{}""#,
                Tenths::of(*x),
                Tenths::of(baseline)
            )?;
        }
        if has_own_font {
            self.font(font)?;
        }
        if text.contains("  ") {
            self.out.push_str(r#" xml:space="preserve""#);
        }
        write!(self.out, ">{}</text>", Escaped(text))
    }

    fn write_glyph(&mut self, (x, y): Point, size: f32, glyph: &Glyph, ink: Ink) -> fmt::Result {
        let [x, y] = [x, y].map(Tenths::of);
        if matches!(self.usage, Use::Exported | Use::ExportedLayer) {
            write!(
                self.out,
                r#"<text x="{x}" y="{y}" font-size="{size:.2}" text-anchor="start""#
            )?;
            write!(self.out, r#" font-family="{}""#, glyph.font_name)?;
            self.ink("fill", ink)?;
            return write!(
                self.out,
                ">{}</text>",
                Escaped(glyph.character.encode_utf8(&mut [0; 4]))
            );
        }
        if self.usage == Use::Inline {
            write!(self.out, r##"<use href="#{}"##, glyph.get_id())?;
        } else {
            self.out.push_str(r#"<path d=""#);
            glyph.write_path_data(&mut self.out)?;
        }
        write!(
            self.out,
            r#"" transform="translate({x} {y}) scale({:.3})""#,
            size / GLYPH_UNITS_PER_EM
        )?;
        self.ink("fill", ink)?;
        self.out.write_str("/>")
    }

    fn font(&mut self, font: &Font) -> fmt::Result {
        if font.size != COMMON_SIZE {
            write!(self.out, r#" font-size="{}""#, Tenths::of(font.size))?;
        }
        self.out.push_str(if font.is_bold {
            r#" font-weight="bold""#
        } else {
            ""
        });
        self.out.push_str(if font.is_mono { MONO } else { "" });
        self.out.push_str(match font.anchor {
            Anchor::Start => r#" text-anchor="start""#,
            Anchor::Middle => "",
            Anchor::End => r#" text-anchor="end""#,
        });
        self.ink("fill", font.ink)
    }

    fn shape(&mut self, shape: &Shape) -> fmt::Result {
        match shape {
            Shape::Box { frame, radius, pen } => {
                self.frame("rect", *frame)?;
                if *radius > 0.0 {
                    write!(self.out, r#" rx="{}""#, Tenths::of(*radius))?;
                }
                self.pen(pen)
            }
            Shape::Path { pen, .. } => self.path([shape], pen),
            Shape::Text { .. } => self.text(shape, true),
            Shape::Glyph {
                origin,
                size,
                glyph,
                ink,
            } => self.write_glyph(*origin, *size, glyph, *ink),
            Shape::Raster {
                frame,
                columns,
                cells,
            } => {
                self.frame("image", *frame)?;
                let png = png(*columns, cells, self.theme).map_err(|_| fmt::Error)?;
                // Browsers know `pixelated`, which other renderers take only from a style.
                let crisp = if self.usage == Use::Inline {
                    r#"image-rendering="pixelated""#
                } else {
                    r#"image-rendering="optimizeSpeed" style="image-rendering:pixelated""#
                };
                let data = base64::engine::general_purpose::STANDARD.encode(png);
                write!(
                    self.out,
                    r#" preserveAspectRatio="none" {crisp} href="data:image/png;base64,{data}"/>"#
                )
            }
        }
    }

    /// Boxes and paths as one `<path>`.
    fn path<'s>(&mut self, shapes: impl IntoIterator<Item = &'s Shape>, pen: &Pen) -> fmt::Result {
        self.out.push_str(r#"<path d=""#);
        let mut data = PathData::new(&mut self.out);
        shapes.into_iter().try_for_each(|shape| data.add(shape))?;
        self.out.push('"');
        self.pen(pen)
    }

    fn frame(&mut self, element: &str, frame: Frame) -> fmt::Result {
        let [x, y, width, height] = [frame.x, frame.y, frame.width, frame.height].map(Tenths::of);
        write!(
            self.out,
            r#"<{element} x="{x}" y="{y}" width="{width}" height="{height}""#
        )
    }

    fn pen(&mut self, pen: &Pen) -> fmt::Result {
        if let Some(fill) = pen.fill {
            self.ink("fill", fill)?;
        }
        if let Some(stroke) = pen.stroke {
            self.ink("stroke", stroke)?;
            if pen.width != 1.0 {
                write!(self.out, r#" stroke-width="{}""#, Tenths::of(pen.width))?;
            }
            if pen.dash > 0.0 {
                write!(
                    self.out,
                    r#" stroke-dasharray="{} {}""#,
                    Tenths::of(pen.dash),
                    Tenths::of(pen.gap())
                )?;
            }
        }
        self.out.write_str("/>")
    }

    fn ink(&mut self, attribute: &str, ink: Ink) -> fmt::Result {
        match ink.name().filter(|_| self.usage == Use::Inline) {
            Some(name) => write!(self.out, r#" {attribute}="var(--{name})""#),
            None => write!(
                self.out,
                r##" {attribute}="#{:06x}""##,
                self.theme.colour(ink)
            ),
        }
    }
}

/// One pixel for each cell.
fn png(
    columns: usize,
    cells: &[Option<Ink>],
    theme: &Theme,
) -> Result<Vec<u8>, png::EncodingError> {
    let mut known = rustc_hash::FxHashMap::default();
    let mut pixel = |ink| {
        *known
            .entry(ink)
            .or_insert_with(|| (theme.colour(ink) << 8 | 0xff).to_be_bytes())
    };
    let pixels: Vec<u8> = cells
        .iter()
        .flat_map(|cell| cell.map_or([0; 4], &mut pixel))
        .collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, columns as u32, (cells.len() / columns) as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    encoder.set_filter(png::Filter::Up);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}

/// Text for XML and HTML, in content or between double quotes.
pub(crate) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            _ if letter.is_control() => out.write_char(' '),
            _ => out.write_char(letter),
        })
    }
}
