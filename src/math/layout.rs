//! Formulas as scenes, laid out by TeX's rules in KaTeX's fonts.

use std::collections::HashMap;
use std::sync::Arc;

use ratex_layout::{
    FallbackGlyphMetrics, LayoutOptions, layout_with_fallback_metrics, to_display_list,
    validate_layout,
};
use ratex_parser::{Mode, ParseNode};
use ratex_types::{Color, DisplayItem, MathStyle, PathCommand};

use super::glyph::{PathBuilder, find_glyph};
use super::lower::convert_color;
use super::{Formula, FormulaErrors, MathMode};
use crate::Result;
use crate::canvas::Scene;
use crate::canvas::svg::BASELINE;
use crate::canvas::{Font, Frame, Ink, Pen, Segment, Shape};

/// The size at which a formula is laid out. Scenes are written to a tenth of a unit.
const UNITS_PER_EM: f32 = 100.0;
/// An inline formula of at most this many ems is never broken.
const MAX_UNBROKEN_EMS: f32 = 10.0;
/// Marks the parts that no `\color` applies to.
const DEFAULT_COLOR: Color = Color::new(0.001, 0.002, 0.003, 1.0);

/// A formula with its layout.
pub struct TypesetFormula {
    pub formula: Formula,
    /// A line may break between two boxes. A formula in display mode has one.
    pub boxes: Vec<MathBox>,
}

pub struct MathBox {
    /// In text of font size [`MathBox::TEXT_SIZE`]. Parts with no colour of their own have [`Ink::Text`].
    pub scene: Scene,
    /// The distance from the top of the scene to the baseline.
    pub ascent: f32,
}

impl MathBox {
    /// KaTeX's fonts have a small x-height, so a formula is this much larger than the text around it.
    pub const SIZE_RATIO: f32 = 1.21;
    pub const TEXT_SIZE: f32 = UNITS_PER_EM / Self::SIZE_RATIO;

    /// The scene for text in `font`.
    pub fn to_scene(&self, font: Font) -> Scene {
        let mut scene = self.scene.clone().scaled(font.size / Self::TEXT_SIZE);
        scene.map_inks(|ink| if ink == Ink::Text { font.ink } else { ink });
        scene
    }
}

impl Formula {
    pub fn typeset(self) -> Result<Arc<TypesetFormula>> {
        let mut boxes = vec![self.lay_out(&self.nodes)?];
        if self.mode == MathMode::Inline && boxes[0].scene.width > MAX_UNBROKEN_EMS * UNITS_PER_EM {
            boxes.clear();
            for segment in &self.segments {
                // The empty operand gives the segment's last operator its trailing space.
                let mut nodes = self.nodes[segment.range.clone()].to_vec();
                if segment.range.end < self.nodes.len() {
                    nodes.push(ParseNode::OrdGroup {
                        mode: Mode::Math,
                        body: Vec::new(),
                        semisimple: None,
                        loc: None,
                    });
                }
                boxes.push(self.lay_out(&nodes)?);
            }
        }
        Ok(Arc::new(TypesetFormula {
            formula: self,
            boxes,
        }))
    }

    fn lay_out(&self, nodes: &[ParseNode]) -> Result<MathBox> {
        let style = if self.mode == MathMode::Display {
            MathStyle::Display
        } else {
            MathStyle::Text
        };
        let options = LayoutOptions::default()
            .with_style(style)
            .with_color(DEFAULT_COLOR);
        let fallback_metrics: HashMap<_, _> = self
            .source
            .chars()
            .filter(|character| !character.is_ascii())
            .map(|character| {
                let width = create_fallback_font(1.0).width(character.encode_utf8(&mut [0; 4]));
                (
                    character,
                    FallbackGlyphMetrics {
                        width: width.into(),
                        height: 0.7,
                        depth: 0.2,
                    },
                )
            })
            .collect();
        let root = layout_with_fallback_metrics(nodes, &options, Arc::new(fallback_metrics));
        validate_layout(&root)
            .map_err(|cause| FormulaErrors::new(&self.source, vec![(0, cause)]).into_error())?;
        let list = to_display_list(&root);
        let mut scene = Scene::new(to_units(list.width), to_units(list.total_height()));
        list.items
            .iter()
            .for_each(|item| draw_item(&mut scene, item));
        Ok(MathBox {
            scene,
            ascent: to_units(list.height),
        })
    }
}

fn to_units(ems: f64) -> f32 {
    ems as f32 * UNITS_PER_EM
}

/// For characters that KaTeX's fonts lack.
fn create_fallback_font(math_size: f32) -> Font {
    Font::new(math_size / MathBox::SIZE_RATIO).start()
}

fn convert_ink(color: Color) -> Ink {
    if color == DEFAULT_COLOR {
        Ink::Text
    } else {
        Ink::Rgb(convert_color(color))
    }
}

fn draw_item(scene: &mut Scene, item: &DisplayItem) {
    match *item {
        DisplayItem::GlyphPath {
            x,
            y,
            scale,
            ref font,
            char_code,
            color,
        } => {
            let (origin, size, ink) = (
                (to_units(x), to_units(y)),
                to_units(scale),
                convert_ink(color),
            );
            match (find_glyph(font, char_code), char::from_u32(char_code)) {
                (Some(glyph), _) => scene.shapes.push(Shape::Glyph {
                    origin,
                    size,
                    glyph,
                    ink,
                }),
                (None, Some(character)) if !character.is_whitespace() => {
                    let font = create_fallback_font(size).ink(ink);
                    scene.text((origin.0, origin.1 - font.size * BASELINE), character, font);
                }
                (None, _) => {}
            }
        }
        DisplayItem::Line {
            x,
            y,
            width,
            thickness,
            color,
            dashed,
        } => {
            let pen = Pen::stroke(convert_ink(color), to_units(thickness)).dashed(if dashed {
                to_units(0.2)
            } else {
                0.0
            });
            scene.line(
                &[
                    (to_units(x), to_units(y)),
                    (to_units(x + width), to_units(y)),
                ],
                pen,
            );
        }
        DisplayItem::Rect {
            x,
            y,
            width,
            height,
            color,
        } => {
            let frame = Frame::new(to_units(x), to_units(y), to_units(width), to_units(height));
            scene.rect(frame, 0.0, Pen::fill(convert_ink(color)));
        }
        DisplayItem::Path {
            x: left,
            y: top,
            ref commands,
            fill,
            color,
        } => {
            let to_point = |x: f64, y: f64| (to_units(left + x), to_units(top + y));
            let mut builder = PathBuilder::default();
            for command in commands {
                match *command {
                    PathCommand::MoveTo { x, y } => builder.push(Segment::Move(to_point(x, y))),
                    PathCommand::LineTo { x, y } => builder.push(Segment::Line(to_point(x, y))),
                    PathCommand::QuadTo { x1, y1, x, y } => {
                        builder.push_quadratic(to_point(x1, y1), to_point(x, y))
                    }
                    PathCommand::CubicTo {
                        x1,
                        y1,
                        x2,
                        y2,
                        x,
                        y,
                    } => {
                        builder.push(Segment::Curve(
                            to_point(x1, y1),
                            to_point(x2, y2),
                            to_point(x, y),
                        ));
                    }
                    PathCommand::Close => {}
                }
            }
            // The contours of one delimiter overlap and wind in both directions, so each is filled by itself.
            let pen = if fill {
                Pen::fill(convert_ink(color))
            } else {
                Pen::stroke(convert_ink(color), to_units(0.04))
            };
            for contour in builder
                .segments
                .chunk_by(|_, next| !matches!(next, Segment::Move(_)))
            {
                if let [Segment::Move(start), segments @ ..] = contour {
                    scene.path(*start, segments.to_vec(), pen);
                }
            }
        }
    }
}
