//! The deck as a PDF: a page for each slide, or a handout.

use rayon::prelude::*;

use super::layout::{BOTTOM, PartLayout, SlideLayout, TOP};
use super::{DeckFiles, Presentation};
use crate::Result;
use crate::canvas::svg::Use;
use crate::canvas::{Font, Frame, Ink, Pen, Point};
use crate::document::content::{ImageUse, Inline};
use crate::export::{self, Layer, LinkTarget, PdfPage};
use crate::figure::Scene;
use crate::figure::step::SLIDE;

/// A4, and the scale at which a slide's smallest text is 7 points.
const HANDOUT_PAGE: Point = (794.0, 1123.0);
const HANDOUT_SCALE: f32 = 0.52;
const SLIDES_PER_HANDOUT_PAGE: usize = 3;

pub(super) fn write(presentation: &Presentation) -> Result<DeckFiles> {
    let create_page = |layout| {
        let mut page = PageBuilder::new(presentation, SLIDE);
        page.add_slide(layout, Frame::new(0.0, 0.0, SLIDE.0, SLIDE.1), 0.0, true);
        page.finish()
    };
    let pages = presentation
        .slides
        .par_iter()
        .map(create_page)
        .collect::<Result<Vec<_>>>()?;
    export::write_pdf(presentation.title, &pages).map(DeckFiles::from)
}

/// Slides are cropped to their content, without their margins.
pub(super) fn write_handout(presentation: &Presentation) -> Result<DeckFiles> {
    let cropped_top = TOP - 10.0;
    let (width, height) = (
        SLIDE.0 * HANDOUT_SCALE,
        (BOTTOM - TOP + 20.0) * HANDOUT_SCALE,
    );
    let slides: Vec<_> = presentation
        .slides
        .iter()
        .filter(|layout| !layout.slide.content.is_question)
        .collect();
    let mut pages = Vec::new();
    for layouts in slides.chunks(SLIDES_PER_HANDOUT_PAGE) {
        let mut page = PageBuilder::new(presentation, HANDOUT_PAGE);
        for (row, layout) in layouts.iter().enumerate() {
            let frame = Frame::new(
                (HANDOUT_PAGE.0 - width) / 2.0,
                32.0 + row as f32 * (height + 6.0),
                width,
                height,
            );
            page.add_slide(layout, frame, cropped_top, false);
            page.scene.rect(frame, 0.0, Pen::stroke(Ink::Line, 0.7));
        }
        let footer = format!("{} {}", presentation.course.footer_text, pages.len() + 1);
        page.scene.text(
            (HANDOUT_PAGE.0 / 2.0, HANDOUT_PAGE.1 - 34.0),
            footer.trim(),
            Font::new(10.0).muted(),
        );
        pages.push(page.finish()?);
    }
    if pages.is_empty() {
        return Err(crate::Error::Usage(
            "the handout has no slide, because every slide is a question".into(),
        ));
    }
    export::write_pdf(presentation.title, &pages).map(DeckFiles::from)
}

struct PageBuilder<'a> {
    presentation: &'a Presentation<'a>,
    scene: Scene,
    page: PdfPage<'a>,
}

impl<'a> PageBuilder<'a> {
    fn new(presentation: &'a Presentation<'a>, (width, height): Point) -> Self {
        let paper = Layer::Fill(
            [0.0, 0.0, width, height],
            presentation.theme.colour(Ink::Paper),
        );
        Self {
            presentation,
            scene: Scene::new(width, height),
            page: PdfPage {
                layers: vec![paper],
                ..PdfPage::default()
            },
        }
    }

    /// Draws the slide in `target`, without its top `cropped_top` pixels. Only a whole page has margins and
    /// links to other slides.
    fn add_slide(
        &mut self,
        layout: &'a SlideLayout<'a>,
        target: Frame,
        cropped_top: f32,
        is_whole_page: bool,
    ) {
        let scale = target.width / SLIDE.0;
        let origin = (target.x, target.y - cropped_top * scale);
        let to_page = |frame: Frame| {
            Frame::new(
                frame.x * scale,
                frame.y * scale,
                frame.width * scale,
                frame.height * scale,
            )
            .translate(origin)
        };
        let create_image_layer = |image: &'a ImageUse, frame, clip| Layer::Image {
            image: &image.image,
            opacity: image.opacity,
            rectangle: to_page(frame).to_array(),
            clip: to_page(clip).intersect(target).to_array(),
        };
        if self.page.heading.is_empty() {
            self.page.heading = layout.slide.content.get_title();
        }
        let layers = &mut self.page.layers;
        layers.push(Layer::Fill(
            target.to_array(),
            layout.theme.colour(Ink::Paper),
        ));
        layers.extend(
            layout
                .backgrounds
                .iter()
                .map(|placed| create_image_layer(placed.image, placed.frame, placed.clip)),
        );
        for (text_box, box_frame) in layout.list_text_boxes() {
            for piece in &text_box.pieces {
                let frame = piece.frame.translate((box_frame.x, box_frame.y));
                if let Inline::Image(image, _) = &piece.inline {
                    layers.push(create_image_layer(image, frame, frame));
                }
                let link = piece
                    .inline
                    .get_style()
                    .and_then(|style| self.presentation.resolve_link(style.link.as_ref()?));
                if let Some(link) =
                    link.filter(|link| is_whole_page || matches!(link, LinkTarget::Url(_)))
                {
                    self.page
                        .links
                        .push((to_page(frame).intersect(target).to_array(), link));
                }
            }
        }
        let mut scene = draw_slide(layout, is_whole_page);
        if layout.theme != self.presentation.theme {
            scene.map_inks(|ink| Ink::Rgb(layout.theme.colour(ink)));
        }
        self.scene.place(scene, origin, scale);
    }

    fn finish(self) -> Result<PdfPage<'a>> {
        Ok(PdfPage {
            svg: self
                .scene
                .write_svg(&self.presentation.theme, Use::ExportedLayer)?,
            ..self.page
        })
    }
}

/// In reading order.
fn draw_slide(layout: &SlideLayout, has_margins: bool) -> Scene {
    let mut scene = Scene::default();
    let mut draw = |part: Scene, frame: Frame| scene.place(part, (frame.x, frame.y), 1.0);
    layout
        .heading
        .iter()
        .for_each(|label| draw(label.content.scene.clone(), label.frame));
    for part in &layout.parts {
        match part {
            PartLayout::Text { frame, flow, .. } => draw(flow.draw(), *frame),
            PartLayout::Figures(figures) => figures
                .iter()
                .for_each(|figure| draw(figure.scene.clone(), figure.frame)),
        }
    }
    layout
        .margins
        .iter()
        .filter(|_| has_margins)
        .for_each(|label| draw(label.content.scene.clone(), label.frame));
    scene
}
