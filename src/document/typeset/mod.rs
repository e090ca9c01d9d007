//! Elements as scenes, for slides and worksheets. Every line is broken here.

mod code;
mod paragraph;
mod table;

pub use code::{get_code_font, tokenize_line};
pub use table::get_row_font;

use super::content::{Alignment, Element, Inline, List, Marker};
use crate::canvas::{Font, Frame, Ink, Pen, Point};
use crate::figure::Scene;
use crate::math::{MathBox, TypesetFormula};

/// Vertical gaps and indents, in ems. The HTML deck's style sheet has the same values.
const BLOCK_GAP: f32 = 0.7;
const ITEM_GAP: f32 = 0.3;
const LIST_INDENT: f32 = 1.5;
const QUOTE_INDENT: f32 = 0.9;

/// The settings for a column of text.
#[derive(Clone, Copy)]
pub struct Column {
    pub font: Font,
    /// Code and wide formulas are set smaller than `font`, but not smaller than this.
    pub min_font_size: f32,
    pub width: f32,
    /// No image is taller than this.
    pub max_image_height: f32,
    /// Applies to images that are taller than a few lines of text.
    pub image_scale: f32,
}

/// Typeset text. Images and links have no shape in a scene, so writers take them from `pieces`.
#[derive(Default)]
pub struct TextBox {
    pub scene: Scene,
    pub pieces: Vec<Piece>,
    /// Of a paragraph.
    pub line_count: usize,
}

impl From<Scene> for TextBox {
    fn from(scene: Scene) -> Self {
        Self {
            scene,
            ..Self::default()
        }
    }
}

/// The part of one inline that is on one line.
pub struct Piece {
    pub frame: Frame,
    /// Of a formula that spans lines, each part has the whole formula.
    pub inline: Inline,
    /// The font of the text around it, before its own style.
    pub font: Font,
}

impl TextBox {
    pub fn has_images(&self) -> bool {
        self.pieces
            .iter()
            .any(|piece| matches!(piece.inline, Inline::Image(..)))
    }

    /// Draws `other` with its top left corner at `origin`, and grows to contain it.
    pub fn place(&mut self, other: Self, origin: Point) {
        let scene = &mut self.scene;
        scene.width = scene.width.max(origin.0 + other.scene.width);
        scene.height = scene.height.max(origin.1 + other.scene.height);
        scene.description += &other.scene.description;
        scene.description.push(' ');
        scene.place(other.scene, origin, 1.0);
        self.pieces
            .extend(other.pieces.into_iter().map(|piece| Piece {
                frame: piece.frame.translate(origin),
                ..piece
            }));
    }
}

/// A sequence of typeset elements.
#[derive(Default)]
pub struct Flow<'a> {
    /// The elements that contain no others, from top to bottom.
    pub leaves: Vec<Leaf<'a>>,
    /// The bar to the left of each quotation.
    pub quote_bars: Vec<Frame>,
    pub width: f32,
    pub height: f32,
}

pub struct Leaf<'a> {
    pub element: &'a Element,
    /// Relative to the flow, and as wide as the leaf's column.
    pub frame: Frame,
    pub content: TextBox,
    pub font: Font,
    /// The number of lists that contain it.
    pub list_depth: usize,
    /// The markers of the list items that begin with it, each with its right edge.
    pub markers: Vec<(Marker, f32)>,
    /// For a table, the width of each column and the height of each row.
    pub grid: (Vec<f32>, Vec<f32>),
}

impl Flow<'_> {
    pub fn draw(&self) -> Scene {
        let mut scene = draw_leaves(&self.leaves, 0.0);
        for bar in &self.quote_bars {
            scene.rect(*bar, 0.0, Pen::fill(Ink::Line));
        }
        scene
    }
}

/// The part of a flow that begins at `top` and has these leaves.
pub fn draw_leaves(leaves: &[Leaf], top: f32) -> Scene {
    let mut output = TextBox::default();
    for leaf in leaves {
        // A marker is level with the first line, which a formula may make taller.
        let first_line = leaf
            .content
            .pieces
            .first()
            .filter(|piece| !matches!(piece.inline, Inline::Image(..)));
        let middle = first_line.map_or(leaf.font.line_height() / 2.0, |piece| {
            piece.frame.centre().1
        });
        for (marker, right) in &leaf.markers {
            output.scene.text(
                (*right, leaf.frame.y - top + middle),
                marker.to_string(),
                leaf.font.end(),
            );
        }
        output.place(
            leaf.content.scene.clone().into(),
            (leaf.frame.x, leaf.frame.y - top),
        );
    }
    output.scene
}

/// The position of a sequence of elements in a flow.
#[derive(Clone, Copy)]
struct Nesting {
    left: f32,
    list_depth: usize,
}

impl Column {
    pub fn new(font: Font, min_font_size: f32, width: f32) -> Self {
        Self {
            font,
            min_font_size,
            width,
            max_image_height: f32::INFINITY,
            image_scale: 1.0,
        }
    }

    pub fn with_width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    pub fn with_font(self, font: Font) -> Self {
        Self { font, ..self }
    }

    /// `ratio` times the font size, unless that is illegible.
    pub fn scale_font_size(self, ratio: f32) -> f32 {
        (self.font.size * ratio).max(self.min_font_size.min(self.font.size))
    }

    pub fn get_heading_font(self, level: u8) -> Font {
        Font {
            size: self.font.size * (1.4 - 0.1 * f32::from(level)).max(1.0),
            ..self.font.bold()
        }
    }

    pub fn get_quote_indent(self) -> f32 {
        self.font.size * QUOTE_INDENT
    }

    pub fn get_list_indent(self, list: &List) -> f32 {
        let last_marker = list
            .items
            .len()
            .checked_sub(1)
            .map(|index| list.get_marker(index).to_string());
        (self.font.size * LIST_INDENT)
            .max(self.font.width(&last_marker.unwrap_or_default()) + self.font.size * 0.4)
    }

    /// The font in which a display formula fits the column, if a legible one does.
    pub fn get_math_font(self, math: &TypesetFormula) -> Font {
        let fitting_size = MathBox::TEXT_SIZE * self.width / math.boxes[0].scene.width;
        Font {
            size: fitting_size
                .max(self.min_font_size / MathBox::SIZE_RATIO)
                .min(self.font.size),
            ..self.font
        }
    }

    pub fn typeset(self, elements: &[Element]) -> Flow<'_> {
        let mut flow = Flow::default();
        self.append_elements(
            &mut flow,
            elements,
            Nesting {
                left: 0.0,
                list_depth: 0,
            },
        );
        flow
    }

    fn append_elements<'a>(self, flow: &mut Flow<'a>, elements: &'a [Element], nesting: Nesting) {
        for (index, element) in elements.iter().enumerate() {
            if index > 0 {
                flow.height += self.font.size
                    * if nesting.list_depth > 0 {
                        ITEM_GAP
                    } else {
                        BLOCK_GAP
                    };
            }
            match element {
                Element::List(list) => self.append_list(flow, list, nesting),
                Element::Quote(elements) => {
                    let (top, indent) = (flow.height, self.get_quote_indent());
                    let inner = Nesting {
                        left: nesting.left + indent,
                        ..nesting
                    };
                    self.with_width(self.width - indent)
                        .append_elements(flow, elements, inner);
                    flow.quote_bars.push(Frame::new(
                        nesting.left,
                        top,
                        self.font.size * 0.2,
                        flow.height - top,
                    ));
                }
                _ => self.append_leaf(flow, element, nesting),
            }
        }
    }

    fn append_list<'a>(self, flow: &mut Flow<'a>, list: &'a List, nesting: Nesting) {
        let indent = self.get_list_indent(list);
        let inner = Nesting {
            left: nesting.left + indent,
            list_depth: nesting.list_depth + 1,
        };
        for (index, item) in list.items.iter().enumerate() {
            if index > 0 {
                flow.height += self.font.size * ITEM_GAP;
            }
            let first_leaf = flow.leaves.len();
            self.with_width(self.width - indent)
                .append_elements(flow, &item.elements, inner);
            if let Some(leaf) = flow.leaves.get_mut(first_leaf) {
                leaf.markers
                    .push((list.get_marker(index), inner.left - self.font.size * 0.4));
            }
        }
    }

    fn append_leaf<'a>(self, flow: &mut Flow<'a>, element: &'a Element, nesting: Nesting) {
        let mut font = self.font;
        let mut grid = Default::default();
        let content = match element {
            Element::Paragraph(text, alignment) => self.typeset_text(text, *alignment),
            Element::Heading(level, text, alignment) => {
                font = self.get_heading_font(*level);
                self.with_font(font).typeset_text(text, *alignment)
            }
            Element::Math(math) => {
                font = self.get_math_font(math);
                let scene = Scene {
                    description: math.formula.to_string(),
                    ..math.boxes[0].to_scene(font)
                };
                let left = Alignment::Center.compute_offset(scene.width, self.width);
                let mut content = TextBox::default();
                content.place(scene.into(), (left, 0.0));
                content
            }
            Element::Code(code) => {
                font.size = self.get_code_size();
                self.typeset_code(code).into()
            }
            Element::Table(table) => {
                let content;
                (content, grid) = self.typeset_table(table);
                content
            }
            Element::Rule | Element::List(_) | Element::Quote(_) => {
                let mut scene = Scene::new(self.width, 2.0);
                scene.rect(
                    Frame::new(0.0, 0.0, self.width, 2.0),
                    0.0,
                    Pen::fill(Ink::Line),
                );
                scene.into()
            }
        };
        let frame = Frame::new(nesting.left, flow.height, self.width, content.scene.height);
        flow.height = frame.bottom();
        flow.width = flow.width.max(nesting.left + content.scene.width);
        flow.leaves.push(Leaf {
            element,
            frame,
            content,
            font,
            list_depth: nesting.list_depth,
            markers: Vec::new(),
            grid,
        });
    }
}
