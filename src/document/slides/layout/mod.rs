//! The position and the font size of each part of a slide. Every format starts from this.

mod background;
mod figure;
mod margins;

use std::sync::Arc;

pub use self::background::PlacedImage;
pub use self::figure::PlacedFigure;
use super::slide::{BodyPart, Slide, SlideContent};
use crate::Result;
use crate::canvas::{Font, Frame};
use crate::document::content::{Alignment, Element, ImageUse, Inline, RichText};
use crate::document::look::Course;
use crate::document::typeset::{Column, Flow, Piece, TextBox};
use crate::figure::step::{LEAST_SLIDE_TEXT, SLIDE, WORDS_SHARE};
use crate::figure::{Motif, Scene, Theme};
use crate::words::{counted, quoted};

pub const MARGIN: f32 = 56.0;
pub const TOP: f32 = 36.0;
pub const BOTTOM: f32 = SLIDE.1 - 44.0;
const GAP: f32 = 18.0;
/// The font sizes to try, from the largest.
const FONT_SIZES: [f32; 7] = [32.0, 29.0, 26.0, 24.0, 22.0, 20.0, LEAST_SLIDE_TEXT];
/// For each of those, the least scale of the images that is preferred to a smaller font.
const MIN_IMAGE_SCALES: [f32; 7] = [1.0, 1.0, 0.6, 0.5, 0.45, 0.4, 0.25];
/// Each heading size, with the number of lines that it may take.
const HEADING_SIZES: [(f32, usize); 4] = [(40.0, 1), (34.0, 1), (28.0, 2), (24.0, usize::MAX)];
const MAX_FITTED_HEADING_SIZE: f32 = 160.0;
/// Text leaves a row of figures at least this height.
const MIN_FIGURE_HEIGHT: f32 = 250.0;

pub struct SlideLayout<'a> {
    pub slide: &'a Slide<'a>,
    pub theme: Theme,
    pub backgrounds: Vec<PlacedImage<'a>>,
    /// The part of the slide that the heading and the body may take.
    pub area: Frame,
    pub heading: Option<Label>,
    /// The settings of the body's text.
    pub column: Column,
    pub parts: Vec<PartLayout<'a>>,
    /// Whether the text is in a corner of the figure, and not above it.
    pub is_inset: bool,
    /// The header, the footer and the page number.
    pub margins: Vec<Label>,
    /// A message for each part that does not fit.
    pub overflows: Vec<String>,
}

/// A paragraph with a frame of its own.
pub struct Label {
    pub text: RichText,
    pub frame: Frame,
    pub column: Column,
    pub alignment: Alignment,
    pub content: TextBox,
}

pub enum PartLayout<'a> {
    Text {
        elements: &'a [Element],
        frame: Frame,
        flow: Flow<'a>,
    },
    Figures(Vec<PlacedFigure<'a>>),
}

impl SlideLayout<'_> {
    pub fn iter_figures(&self) -> impl Iterator<Item = &PlacedFigure<'_>> {
        self.parts.iter().flat_map(|part| match part {
            PartLayout::Figures(figures) => &figures[..],
            PartLayout::Text { .. } => &[],
        })
    }

    /// All typeset text, each with its origin on the slide.
    pub fn list_text_boxes(&self) -> Vec<(&TextBox, Frame)> {
        let labels = self.heading.iter().chain(&self.margins);
        let mut boxes: Vec<_> = labels.map(|label| (&label.content, label.frame)).collect();
        for part in &self.parts {
            if let PartLayout::Text { frame, flow, .. } = part {
                boxes.extend(
                    flow.leaves
                        .iter()
                        .map(|leaf| (&leaf.content, leaf.frame.translate((frame.x, frame.y)))),
                );
            }
        }
        boxes
    }

    pub fn iter_scenes(&self) -> impl Iterator<Item = &Scene> {
        let text_scenes = self
            .list_text_boxes()
            .into_iter()
            .map(|(content, _)| &content.scene);
        text_scenes.chain(self.iter_figures().map(|figure| &figure.scene))
    }

    /// The size at which an image in the text is shown.
    pub fn find_image_size(&self, image: &Arc<ImageUse>) -> (f32, f32) {
        let is_image = |piece: &&Piece| matches!(&piece.inline, Inline::Image(own, _) if Arc::ptr_eq(own, image));
        let boxes = self.list_text_boxes();
        let piece = boxes
            .iter()
            .flat_map(|(content, _)| &content.pieces)
            .find(is_image);
        piece.map_or((0.0, 0.0), |piece| (piece.frame.width, piece.frame.height))
    }
}

/// No label of a figure is smaller than `min_label_size`.
pub fn lay_out<'a>(
    slide: &'a Slide<'a>,
    theme: Theme,
    course: &Course,
    page_number: Option<usize>,
    min_label_size: f32,
) -> Result<SlideLayout<'a>> {
    let content = &slide.content;
    let area = background::compute_content_area(&content.backgrounds);
    let heading = (!content.heading.is_empty()).then(|| lay_out_heading(content, area));
    let top = heading
        .as_ref()
        .map_or(area.y, |heading| heading.frame.bottom() + GAP);
    let body = Frame::new(area.x, top, area.width, area.bottom() - top);
    let is_inset = matches!(&slide.figures[..], [only] if matches!(only.picture.motif, Motif::Moment { .. }) && only.title.is_none() && only.live.is_none())
        && matches!(content.body.last(), Some(BodyPart::Figures(_)));
    let space = compute_text_space(slide, body, is_inset);
    let (column, flows) = fit_text(content, space);
    let mut overflows = describe_text_overflows(column, &flows, space);
    if heading
        .as_ref()
        .is_some_and(|heading| heading.content.scene.width > area.width + 0.5)
    {
        overflows.push("its heading is wider than the space for it; shorten it".into());
    }
    let text_height = sum_heights(&flows);
    let mut layout = SlideLayout {
        slide,
        theme,
        backgrounds: background::place_images(&content.backgrounds),
        area,
        heading,
        column,
        parts: Vec::new(),
        is_inset,
        margins: margins::lay_out_margins(content, course, page_number, area),
        overflows: Vec::new(),
    };
    let row_count = content.body.len() - flows.len();
    let mut y = top;
    if content.is_centered && row_count == 0 {
        let offset = ((body.height - text_height) / 2.0).max(0.0);
        layout
            .heading
            .iter_mut()
            .for_each(|heading| heading.frame.y += offset);
        y += offset;
    }
    let taken_height = if is_inset {
        0.0
    } else {
        text_height + GAP * (content.body.len() as f32 - 1.0)
    };
    let row_height = ((body.height - taken_height) / row_count as f32).max(60.0);
    let mut flows = flows.into_iter();
    for part in &content.body {
        match part {
            BodyPart::Text(elements) => {
                let flow = flows.next().unwrap_or_default();
                let frame = Frame::new(body.x, y, column.width, flow.height);
                y += if is_inset { 0.0 } else { flow.height + GAP };
                layout.parts.push(PartLayout::Text {
                    elements,
                    frame,
                    flow,
                });
            }
            BodyPart::Figures(range) => {
                let figures = figure::place_row(
                    &slide.figures[range.clone()],
                    Frame::new(body.x, y, body.width, row_height),
                    min_label_size,
                )?;
                if figures.iter().any(|figure| !figure.is_legible) {
                    overflows.push("a figure has no room to be legible; give it a slide of its own, or draw less of it".into());
                }
                y += row_height + GAP;
                layout.parts.push(PartLayout::Figures(figures));
            }
        }
    }
    let title = content.get_title();
    let name = if title.is_empty() {
        String::new()
    } else {
        format!(" {}", quoted(&title))
    };
    layout.overflows = overflows
        .iter()
        .map(|cause| format!("the slide{name} overflows: {cause}"))
        .collect();
    Ok(layout)
}

fn lay_out_heading(content: &SlideContent, area: Frame) -> Label {
    let alignment = content.get_alignment();
    let create_label = |size: f32| {
        let column = Column {
            max_image_height: size * 2.0,
            ..Column::new(Font::new(size).bold().start(), LEAST_SLIDE_TEXT, area.width)
        };
        let text_box = column.typeset_text(&content.heading, alignment);
        let frame = Frame {
            height: text_box.scene.height,
            ..area
        };
        Label {
            text: content.heading.clone(),
            frame,
            column,
            alignment,
            content: text_box,
        }
    };
    let (default_size, _) = HEADING_SIZES[0];
    if content.is_heading_fitted {
        let unwrapped = create_label(default_size)
            .column
            .with_width(f32::INFINITY)
            .typeset_text(&content.heading, Alignment::Left);
        let scale =
            (area.width / unwrapped.scene.width).min(area.height / 2.0 / unwrapped.scene.height);
        if scale > 1.0 {
            return create_label((default_size * scale).floor().min(MAX_FITTED_HEADING_SIZE));
        }
    }
    let break_count = content
        .heading
        .0
        .iter()
        .filter(|inline| matches!(inline, Inline::LineBreak))
        .count();
    let mut labels = HEADING_SIZES
        .into_iter()
        .map(|(size, max_lines)| (create_label(size), max_lines));
    let fitting = labels.find(|(label, max_lines)| {
        label.content.line_count - break_count.min(label.content.line_count) <= *max_lines
    });
    fitting.expect("the last size has no limit").0
}

/// The space for all the text of a slide's body.
#[derive(Clone, Copy)]
struct TextSpace {
    width: f32,
    /// A smaller font is chosen to stay within this height, if one does.
    preferred_height: f32,
    max_height: f32,
}

fn compute_text_space(slide: &Slide, body: Frame, is_inset: bool) -> TextSpace {
    if is_inset {
        let max_height = body.height * WORDS_SHARE.1;
        return TextSpace {
            width: body.width * WORDS_SHARE.0,
            preferred_height: max_height,
            max_height,
        };
    }
    let row_count = slide
        .content
        .body
        .iter()
        .filter(|part| matches!(part, BodyPart::Figures(_)))
        .count();
    let max_height = body.height - MIN_FIGURE_HEIGHT * row_count.min(1) as f32;
    let share = match &slide.figures[..] {
        [] => 1.0,
        figures if figures.iter().any(|figure| figure.live.is_some()) => {
            1.0 - (figure::PREFERRED_LIVE_HEIGHT + GAP) / body.height
        }
        [only] if matches!(only.picture.motif, Motif::Piles) => 0.5,
        _ => 0.3,
    };
    TextSpace {
        width: body.width,
        preferred_height: max_height.min(body.height * share),
        max_height,
    }
}

fn sum_heights(flows: &[Flow]) -> f32 {
    flows.iter().map(|flow| flow.height).sum()
}

fn is_too_wide(flows: &[Flow], space: TextSpace) -> bool {
    flows.iter().any(|flow| flow.width > space.width + 0.5)
}

/// The largest font, and then the largest images, with which the text fits; failing that, the smallest.
fn fit_text(content: &SlideContent, space: TextSpace) -> (Column, Vec<Flow<'_>>) {
    let typeset = |font_size: f32, image_scale: f32| {
        let column = Column {
            max_image_height: space.max_height.max(1.0),
            image_scale,
            ..Column::new(Font::new(font_size).start(), LEAST_SLIDE_TEXT, space.width)
        };
        let texts = content
            .body
            .iter()
            .map(BodyPart::get_elements)
            .filter(|elements| !elements.is_empty());
        (
            column,
            texts
                .map(|elements| column.typeset(elements))
                .collect::<Vec<_>>(),
        )
    };
    let fits = |flows: &[Flow], height: f32| {
        sum_heights(flows) <= height + 0.01 && !is_too_wide(flows, space)
    };
    for (font_size, min_scale) in FONT_SIZES.into_iter().zip(MIN_IMAGE_SCALES) {
        // The smallest font is used only to avoid an overflow.
        let height = if font_size > 20.0 {
            space.preferred_height
        } else {
            space.max_height
        };
        let full_size = typeset(font_size, 1.0);
        if fits(&full_size.1, height) {
            return full_size;
        }
        let has_images = full_size
            .1
            .iter()
            .flat_map(|flow| &flow.leaves)
            .any(|leaf| leaf.content.has_images());
        if has_images && fits(&typeset(font_size, min_scale).1, height) {
            let (mut fitting_scale, mut overflowing_scale) = (min_scale, 1.0);
            while overflowing_scale - fitting_scale > 0.01 {
                let middle = f32::midpoint(fitting_scale, overflowing_scale);
                *if fits(&typeset(font_size, middle).1, height) {
                    &mut fitting_scale
                } else {
                    &mut overflowing_scale
                } = middle;
            }
            return typeset(font_size, fitting_scale);
        }
    }
    typeset(LEAST_SLIDE_TEXT, MIN_IMAGE_SCALES[FONT_SIZES.len() - 1])
}

fn describe_text_overflows(column: Column, flows: &[Flow], space: TextSpace) -> Vec<String> {
    let mut causes = Vec::new();
    for leaf in flows.iter().flat_map(|flow| &flow.leaves) {
        if leaf.content.scene.width > leaf.frame.width + 0.5 {
            let subject = match leaf.element {
                Element::Code(_) => "a line of code",
                Element::Table(_) => "a table",
                _ => "a formula",
            };
            causes.push(format!("{subject} is wider than the slide; shorten it"));
        }
    }
    let excess = sum_heights(flows) - space.max_height;
    if excess > 0.01 {
        let line_count = (excess / column.font.line_height()).ceil() as usize;
        causes.push(format!(
            "its text is about {} too long; cut some, or split it with ---",
            counted(line_count, "line")
        ));
    }
    causes
}
