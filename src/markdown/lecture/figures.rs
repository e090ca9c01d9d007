//! The `stonetrace` blocks of a lecture, as figures on its slides.

use std::sync::Arc;

use crate::document::content::{Alignment, Element, RichText, Style};
use crate::document::slides::diagnostics::Diagnostics;
use crate::document::slides::slide::{BodyPart, Slide, SlideContent, SlideFigure};
use crate::document::{Embed, Look, MAX_STILL_STEPS, PLAYGROUND_LINK, Panel};
use crate::figure::{Motif, Spec, check_frames};
use crate::markdown::blocks::DocBlock;
use crate::messages::{Narrator, Verdict};
use crate::{Error, Result};

pub struct SolvedBlock {
    line: usize,
    pub embed: Embed,
    /// The keys that have no effect on a slide.
    unused_keys: Vec<&'static str>,
}

impl SolvedBlock {
    /// The error is a line and a cause.
    pub fn solve(block: &DocBlock) -> Result<Self, (usize, String)> {
        let request = block.parse_request()?;
        let embed = request
            .create_game_embed()
            .map_err(|error| (block.line, error.to_string()))?;
        let keys = [
            (
                "code",
                request.code.is_some() && embed.panel != Panel::Stepper,
            ),
            ("live", request.live && !embed.panel.is_live()),
            ("assets", request.assets.is_some()),
        ];
        let unused_keys = keys
            .into_iter()
            .filter(|(_, is_unused)| *is_unused)
            .map(|(key, _)| key)
            .collect();
        Ok(Self {
            line: block.line,
            embed,
            unused_keys,
        })
    }

    /// The step to show on each copy of the slide. A still picture with `steps` has a copy for each.
    fn list_steps(&self) -> Result<Vec<Option<usize>>> {
        match &self.embed.steps {
            Some(steps) if self.embed.spec.step.is_none() && !self.embed.panel.is_live() => {
                check_frames(steps, MAX_STILL_STEPS)?;
                Ok(steps.clone().map(Some).collect())
            }
            _ => Ok(vec![self.embed.last_step()]),
        }
    }

    /// The figure, and for a step of the solver the sentence that goes with it.
    fn create_figure(
        &self,
        step: Option<usize>,
        look: &Look,
    ) -> Result<(SlideFigure<'_>, Option<RichText>)> {
        let (embed, lesson) = (
            &self.embed,
            self.embed
                .lesson
                .to_ref()
                .require_game("a block in a deck")?,
        );
        let step = match (embed.panel, step) {
            (Panel::Lesson, _) => {
                return Err(Error::rejected(
                    "panel",
                    "the whole lesson does not fit a slide; choose another panel",
                ));
            }
            (Panel::Question, None) => Some(lesson.trace()?.events.len()),
            _ => step,
        };
        let picture = embed.picture(step)?;
        let caption = match picture.motif {
            Motif::Moment { step, is_revealed } => {
                let narrator = Narrator::new(lesson, &Verdict::new(lesson)?)?;
                Some(if is_revealed || step == 0 {
                    narrator.format_caption(step)
                } else {
                    narrator.format_question(step)
                })
            }
            _ => None,
        };
        let (own_caption, caption) = if embed.panel.is_live() {
            (caption, None)
        } else {
            (None, caption)
        };
        // A frame of an animation draws its own title.
        let is_frame = matches!(picture.motif, Motif::Figure(Spec { step: Some(_), .. }));
        let figure = SlideFigure {
            picture,
            caption: own_caption.map(|caption| caption.to_nonbreaking_string()),
            live: embed.panel.is_live().then_some(embed),
            title: lesson.options().title.as_deref().filter(|_| !is_frame),
            theme: embed.theme.map(|theme| look.recoloured(theme)),
        };
        Ok((
            figure,
            caption.as_ref().map(RichText::from_prose).transpose()?,
        ))
    }
}

/// The slide with its figures: once, or once for each of the `steps` of its still blocks.
pub fn create_slides<'a>(
    content: &SlideContent,
    blocks: &'a [Option<SolvedBlock>],
    look: &Look,
    diagnostics: &mut Diagnostics,
) -> Vec<Slide<'a>> {
    let mut step_lists = Vec::new();
    for block in blocks {
        let steps = block.as_ref().and_then(|block| {
            for key in &block.unused_keys {
                diagnostics.add_notice(
                    block.line,
                    format!("the key {key} has no effect on this block"),
                );
            }
            block
                .list_steps()
                .map_err(|error| diagnostics.add_error(block.line, error))
                .ok()
        });
        step_lists.push(steps.unwrap_or_default());
    }
    let copy_count = step_lists.iter().map(Vec::len).max().unwrap_or(0).max(1);
    let create_copy = |copy: usize| {
        let mut slide = Slide {
            content: SlideContent {
                body: Vec::new(),
                ..content.clone()
            },
            figures: Vec::new(),
        };
        let has_text = content
            .body
            .iter()
            .any(|part| matches!(part, BodyPart::Text(_)));
        for part in &content.body {
            let BodyPart::Figures(range) = part else {
                part.get_elements()
                    .iter()
                    .for_each(|element| slide.content.push_element(element.clone()));
                continue;
            };
            let mut figures = Vec::new();
            for (block, steps) in blocks[range.clone()].iter().zip(&step_lists[range.clone()]) {
                // A block with fewer steps stays at its last.
                let (Some(block), Some(step)) = (block, steps.get(copy).or(steps.last())) else {
                    continue;
                };
                match block.create_figure(*step, look) {
                    Ok((figure, caption)) => {
                        let caption =
                            caption.filter(|_| !has_text && slide.content.body.is_empty());
                        let link = block
                            .embed
                            .lesson
                            .to_ref()
                            .get_playground_link()
                            .filter(|_| figure.live.is_none())
                            .map(create_playground_link);
                        for text in caption.into_iter().chain(link) {
                            slide
                                .content
                                .push_element(Element::Paragraph(text, Alignment::Left));
                        }
                        figures.push(figure);
                    }
                    Err(error) => diagnostics.add_error(block.line, error),
                }
            }
            for figure in figures {
                slide.content.push_figure(slide.figures.len());
                slide.figures.push(figure);
            }
        }
        slide
    };
    (0..copy_count).map(create_copy).collect()
}

fn create_playground_link(url: &str) -> RichText {
    let mut text = RichText::default();
    text.push_text(
        PLAYGROUND_LINK,
        &Style {
            link: Some(Arc::from(super::text::encode_url(url))),
            ..Style::default()
        },
    );
    text
}
