//! The shapes of one slide.

use super::list_image_names;
use super::paragraph::{MIN_FONT_SIZE, MathForm, Numbering};
use super::shape::{
    Entry, Link, Paragraph, Relationship, Shape, TableRow, TextRole, frame_to_emu, to_centipoints,
    to_emu,
};
use crate::canvas::svg::Use;
use crate::canvas::{Frame, Ink, Point};
use crate::document::content::{
    Alignment, Element, ImageUse, Inline, RichText, RowKind, Style, Table,
};
use crate::document::package::File;
use crate::document::slides::Presentation;
use crate::document::slides::layout::{Label, PartLayout, SlideLayout};
use crate::document::typeset::{Leaf, TextBox, draw_leaves, get_row_font};
use crate::export::Image;
use crate::export::LinkTarget;
use crate::figure::Scene;
use crate::math::{MathMode, Script};
use crate::{Result, export};

/// Only a viewer that cannot draw SVG shows the PNG.
const PNG_SCALE: f32 = 1.5;
/// A percentage in DrawingML is in thousandths.
const WHOLE: f32 = 100_000.0;

pub struct SlideBuilder<'a> {
    pub presentation: &'a Presentation<'a>,
    pub layout: &'a SlideLayout<'a>,
    number: usize,
    has_body_placeholder: bool,
    pub entries: Vec<Entry>,
    pub relationships: Vec<Relationship>,
    /// The pictures that only this slide has.
    pub files: Vec<File>,
    /// The user's images, which slides share.
    pub images: Vec<&'a Image>,
}

impl<'a> SlideBuilder<'a> {
    pub fn new(
        presentation: &'a Presentation<'a>,
        layout: &'a SlideLayout<'a>,
        number: usize,
    ) -> Self {
        Self {
            presentation,
            layout,
            number,
            has_body_placeholder: false,
            entries: Vec::new(),
            relationships: Vec::new(),
            files: Vec::new(),
            images: Vec::new(),
        }
    }

    pub fn add_contents(&mut self) -> Result<()> {
        let layout = self.layout;
        for placed in &layout.backgrounds {
            self.add_image(placed.image, placed.frame, placed.clip, None);
        }
        if let Some(heading) = &layout.heading {
            self.add_label(heading, TextRole::Title)?;
        }
        // Figures are below the text, which may be in a corner of one.
        for figure in layout.iter_figures() {
            let shape = self.create_scene_picture(&figure.scene, figure.frame, Use::Exported)?;
            self.add_shape(shape);
        }
        for part in &layout.parts {
            let PartLayout::Text { frame, flow, .. } = part else {
                continue;
            };
            let origin = (frame.x, frame.y);
            for leaves in flow
                .leaves
                .chunk_by(|above, below| is_prose(above) && is_prose(below))
            {
                self.add_leaves(leaves, origin, frame.width)?;
            }
            for bar in &flow.quote_bars {
                self.add_rectangle(bar.translate(origin));
            }
        }
        layout
            .margins
            .iter()
            .try_for_each(|margin| self.add_label(margin, TextRole::Centered))
    }

    pub fn format_color(&self, ink: Ink) -> String {
        format!("{:06X}", self.layout.theme.colour(ink))
    }

    pub fn create_link(&mut self, style: &Style) -> Option<Link> {
        let (kind, target) = match self.presentation.resolve_link(style.link.as_ref()?)? {
            LinkTarget::Url(url) => ("hyperlink", url.to_owned()),
            LinkTarget::Page(index) => ("slide", format!("slide{}.xml", index + 1)),
        };
        Some(Link {
            relationship: self.add_relationship(kind, target),
            is_slide: kind == "slide",
        })
    }

    fn add_relationship(&mut self, kind: &'static str, target: String) -> String {
        if let Some(existing) = self
            .relationships
            .iter()
            .find(|existing| existing.kind == kind && existing.target == target)
        {
            return existing.id.clone();
        }
        let id = format!("rId{}", self.relationships.len() + 1);
        self.relationships.push(Relationship {
            id: id.clone(),
            kind,
            target,
        });
        id
    }

    fn add_shape(&mut self, shape: Shape) {
        self.entries.push(Entry {
            shape,
            fallback: None,
        });
    }

    fn add_rectangle(&mut self, frame: Frame) {
        let paragraphs =
            vec![self.create_paragraph(&[], self.layout.column, Alignment::Left, MathForm::Text)];
        let fill = Some(self.format_color(Ink::Line));
        self.add_shape(Shape::Text {
            frame: frame_to_emu(frame),
            role: TextRole::Centered,
            inset: 0,
            fill,
            paragraphs,
        });
    }

    /// Formulas that are only a sequence of symbols become text, which every viewer shows and edits. Any
    /// other makes all the formulas of its shape equations, and the shape gets a fallback: text if that is
    /// exact, and otherwise the picture that `draw` returns.
    fn add_shape_with_math(
        &mut self,
        inlines: &[&Inline],
        frame: Frame,
        draw: impl FnOnce() -> Scene,
        mut create_shape: impl FnMut(&mut Self, MathForm) -> Shape,
    ) -> Result<()> {
        let formulas = inlines.iter().filter_map(|inline| match inline {
            Inline::Math(math, _) => Some(&math.formula),
            _ => None,
        });
        let text_runs: Option<Vec<_>> = formulas
            .map(|formula| {
                formula
                    .to_text_runs()
                    .filter(|_| formula.mode == MathMode::Inline)
            })
            .collect();
        if text_runs
            .as_ref()
            .is_some_and(|runs| runs.iter().flatten().all(|run| run.script == Script::None))
        {
            let shape = create_shape(self, MathForm::Text);
            self.add_shape(shape);
            return Ok(());
        }
        let shape = create_shape(self, MathForm::Equation);
        let fallback = match text_runs.is_none().then(draw).filter(|scene| {
            scene.width.min(scene.height) >= 1.0 && scene.iter_missing_characters().next().is_none()
        }) {
            Some(scene) => self.create_scene_picture(
                &scene,
                Frame {
                    width: scene.width,
                    ..frame
                },
                Use::ExportedLayer,
            )?,
            None => create_shape(self, MathForm::Text),
        };
        self.entries.push(Entry {
            shape,
            fallback: Some(fallback),
        });
        Ok(())
    }

    fn add_label(&mut self, label: &'a Label, role: TextRole) -> Result<()> {
        if label.content.has_images() {
            return self.add_pieces(&label.content, (label.frame.x, label.frame.y));
        }
        let inlines: Vec<_> = label.text.0.iter().collect();
        self.add_shape_with_math(
            &inlines,
            label.frame,
            || label.content.scene.clone(),
            |builder, form| {
                let paragraph =
                    builder.create_paragraph(&label.text.0, label.column, label.alignment, form);
                create_text_shape(label.frame, role, vec![paragraph])
            },
        )
    }

    /// A text box cannot contain an image, so text around images becomes one shape for each piece of a line.
    fn add_pieces(&mut self, content: &'a TextBox, origin: Point) -> Result<()> {
        let is_image = |inline: &Inline| matches!(inline, Inline::Image(..));
        let pieces = content.pieces.chunk_by(|left, right| {
            !is_image(&left.inline)
                && !is_image(&right.inline)
                && (left.frame.right() - right.frame.x).abs() < 0.5
                && left.frame.y == right.frame.y
        });
        for pieces in pieces {
            let frame = pieces[0]
                .frame
                .joined(pieces[pieces.len() - 1].frame)
                .translate(origin);
            if let Inline::Image(image, style) = &pieces[0].inline {
                let link = self.create_link(style);
                self.add_image(image, frame, frame, link);
                continue;
            }
            let text = RichText(pieces.iter().map(|piece| piece.inline.clone()).collect());
            let column = self
                .layout
                .column
                .with_font(pieces[0].font)
                .with_width(f32::MAX);
            let draw = || column.typeset_text(&text, Alignment::Left).scene;
            self.add_shape_with_math(
                &text.0.iter().collect::<Vec<_>>(),
                frame,
                draw,
                |builder, form| {
                    let paragraph =
                        builder.create_paragraph(&text.0, column, Alignment::Left, form);
                    // The extra width keeps a viewer's wider font from wrapping.
                    let frame = Frame {
                        width: frame.width + column.font.size,
                        ..frame
                    };
                    create_text_shape(frame, TextRole::Centered, vec![paragraph])
                },
            )?;
        }
        Ok(())
    }

    /// `leaves` are consecutive paragraphs, or one leaf of another kind.
    fn add_leaves(&mut self, leaves: &'a [Leaf<'a>], origin: Point, flow_width: f32) -> Result<()> {
        let leaf = &leaves[0];
        if is_prose(leaf) {
            return self.add_prose(leaves, origin, flow_width);
        }
        let frame = leaf.frame.translate(origin);
        let column = self.layout.column.with_font(leaf.font);
        for (marker, right) in &leaf.markers {
            let text = RichText::from_plain(&marker.to_string());
            let paragraph = self.create_paragraph(
                &text.0,
                self.layout.column,
                Alignment::Right,
                MathForm::Text,
            );
            let marker_frame = Frame::new(
                origin.0,
                frame.y,
                *right,
                self.layout.column.font.line_height(),
            );
            self.add_shape(create_text_shape(
                marker_frame,
                TextRole::Centered,
                vec![paragraph],
            ));
        }
        let draw = || leaf.content.scene.clone();
        match leaf.element {
            _ if leaf.content.has_images() => self.add_pieces(&leaf.content, (frame.x, frame.y))?,
            Element::Math(math) => {
                let inlines = [Inline::Math(math.clone(), Style::default())];
                self.add_shape_with_math(&[&inlines[0]], frame, draw, |builder, form| {
                    let paragraph =
                        builder.create_paragraph(&inlines, column, Alignment::Center, form);
                    create_text_shape(frame, TextRole::Centered, vec![paragraph])
                })?;
            }
            Element::Code(code) => self.add_shape(Shape::Text {
                frame: frame_to_emu(frame),
                role: TextRole::Centered,
                inset: to_emu(self.layout.column.get_code_padding()),
                fill: Some(self.format_color(Ink::Wash)),
                paragraphs: self.create_code_paragraphs(code, leaf.font),
            }),
            Element::Table(table) => {
                let inlines: Vec<_> = table
                    .rows
                    .iter()
                    .flat_map(|row| &row.cells)
                    .flat_map(|cell| &cell.0)
                    .collect();
                self.add_shape_with_math(&inlines, frame, draw, |builder, form| {
                    builder.create_table(table, leaf, frame, form)
                })?;
            }
            _ => self.add_rectangle(frame),
        }
        Ok(())
    }

    fn add_prose(&mut self, leaves: &'a [Leaf<'a>], origin: Point, flow_width: f32) -> Result<()> {
        let top = leaves[0].frame.y;
        let frame = Frame::new(
            0.0,
            top,
            flow_width,
            leaves[leaves.len() - 1].frame.bottom() - top,
        )
        .translate(origin);
        let role = if std::mem::replace(&mut self.has_body_placeholder, true) {
            TextRole::Top
        } else {
            TextRole::Body
        };
        let inlines: Vec<_> = leaves
            .iter()
            .filter_map(get_paragraph)
            .flat_map(|(text, _)| &text.0)
            .collect();
        self.add_shape_with_math(
            &inlines,
            frame,
            || draw_leaves(leaves, top),
            |builder, form| {
                let mut numbering = Numbering::default();
                let mut previous_bottom = top;
                let mut paragraphs = Vec::new();
                for (leaf, (text, alignment)) in
                    leaves.iter().zip(leaves.iter().filter_map(get_paragraph))
                {
                    let mut paragraph = builder.create_paragraph(
                        &text.0,
                        builder.layout.column.with_font(leaf.font),
                        alignment,
                        form,
                    );
                    paragraph.space_before = to_centipoints(leaf.frame.y - previous_bottom);
                    if numbering.would_continue(leaf) {
                        let level = leaf.list_depth - 1;
                        paragraphs.push(Paragraph {
                            font_size: MIN_FONT_SIZE,
                            alignment: "l",
                            level,
                            ..Paragraph::default()
                        });
                    }
                    builder.apply_list_format(&mut paragraph, leaf, &mut numbering);
                    paragraphs.push(paragraph);
                    previous_bottom = leaf.frame.bottom();
                }
                create_text_shape(frame, role, paragraphs)
            },
        )
    }

    fn create_table(&mut self, table: &Table, leaf: &Leaf, frame: Frame, form: MathForm) -> Shape {
        let (widths, heights) = &leaf.grid;
        let mut rows = Vec::new();
        for (row, height) in table.rows.iter().zip(heights) {
            let column = self
                .layout
                .column
                .with_font(get_row_font(leaf.font, row.kind));
            let cells = row.cells.iter().zip(&table.alignments);
            let cells = cells
                .map(|(cell, alignment)| self.create_paragraph(&cell.0, column, *alignment, form))
                .collect();
            rows.push(TableRow {
                height: to_emu(*height),
                cells,
            });
        }
        Shape::Table {
            frame: frame_to_emu(frame),
            widths: widths.iter().copied().map(to_emu).collect(),
            has_header: table
                .rows
                .first()
                .is_some_and(|row| row.kind == RowKind::Header),
            cell_padding: to_emu(self.layout.column.get_cell_padding()),
            rows,
        }
    }

    fn add_image(&mut self, image: &'a ImageUse, frame: Frame, clip: Frame, link: Option<Link>) {
        self.images.push(&image.image);
        let names = list_image_names(&image.image).into_iter();
        let images = names
            .map(|name| self.add_relationship("image", format!("../media/{name}")))
            .collect();
        let horizontal = ((clip.x - frame.x) / frame.width * WHOLE) as i64;
        let vertical = ((clip.y - frame.y) / frame.height * WHOLE) as i64;
        self.add_shape(Shape::Picture {
            frame: frame_to_emu(clip),
            description: image.description.clone(),
            images,
            crop: [horizontal, vertical, horizontal, vertical],
            opacity: (image.opacity * WHOLE) as i64,
            link,
        });
    }

    /// A figure is an SVG over a PNG. A fallback, which has no background, is a PNG alone.
    fn create_scene_picture(&mut self, scene: &Scene, frame: Frame, usage: Use) -> Result<Shape> {
        let theme = &self.layout.theme;
        let mut contents = vec![(
            "png",
            export::png(&scene.write_svg(theme, usage)?, PNG_SCALE)?,
        )];
        if usage == Use::Exported {
            contents.push(("svg", scene.to_svg(theme)?.into_bytes()));
        }
        let mut images = Vec::new();
        for (extension, bytes) in contents {
            let name = format!("slide{}-{}.{extension}", self.number, self.entries.len());
            images.push(self.add_relationship("image", format!("../media/{name}")));
            self.files.push((format!("ppt/media/{name}"), bytes));
        }
        let description = scene.description.trim().to_owned();
        Ok(Shape::Picture {
            frame: frame_to_emu(frame),
            description,
            images,
            crop: [0; 4],
            opacity: WHOLE as i64,
            link: None,
        })
    }
}

fn create_text_shape(frame: Frame, role: TextRole, paragraphs: Vec<Paragraph>) -> Shape {
    Shape::Text {
        frame: frame_to_emu(frame),
        role,
        inset: 0,
        fill: None,
        paragraphs,
    }
}

fn get_paragraph<'a>(leaf: &Leaf<'a>) -> Option<(&'a RichText, Alignment)> {
    match leaf.element {
        Element::Paragraph(text, alignment) | Element::Heading(_, text, alignment) => {
            Some((text, *alignment))
        }
        _ => None,
    }
}

/// Whether the leaf can be a paragraph of a text shape.
fn is_prose(leaf: &Leaf) -> bool {
    get_paragraph(leaf).is_some() && !leaf.content.has_images()
}
