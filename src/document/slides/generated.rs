//! The slides of a lesson. They contain only what Markdown can express, so that a deck which is built from
//! its own source is the same deck.

use super::slide::{Slide, SlideContent};
use crate::Result;
use crate::document::content::{Element, RichText};
use crate::figure::{Motif, Picture, Spec};
use crate::lesson::Extent;
use crate::outline::{Block, Outline};

/// One slide for the title, and one for each topic.
pub fn create_slides(outline: Outline<'_>) -> Result<Vec<Slide<'_>>> {
    let mut slides = vec![create_slide("", &outline.title, outline.opening)?];
    for section in outline.sections {
        for topic in section.topics {
            let heading = topic.heading.as_ref().unwrap_or(&section.heading);
            slides.push(create_slide(section.id, heading, topic.blocks)?);
        }
    }
    Ok(slides)
}

fn create_slide<'a>(section: &str, heading: &str, blocks: Vec<Block<'a>>) -> Result<Slide<'a>> {
    let mut content = SlideContent {
        section: section.into(),
        heading: RichText::from_plain(&heading.replace('\u{a0}', " ")),
        notes: collect_notes(&blocks),
        ..SlideContent::default()
    };
    let mut pictures = Vec::new();
    for block in blocks {
        let block = match block {
            Block::Figure(exhibit) => {
                pictures.push(exhibit.picture);
                continue;
            }
            Block::Question(question) => {
                content.is_question = true;
                pictures.extend(question.shows);
                Block::Text(question.prompt)
            }
            other => other,
        };
        Element::from_block(&block)?
            .into_iter()
            .for_each(|element| content.push_element(element));
    }
    (0..pictures.len()).for_each(|index| content.push_figure(index));
    let figures = pictures
        .into_iter()
        .map(|picture| reset_extent(picture).into())
        .collect();
    Ok(Slide { content, figures })
}

fn reset_extent(mut picture: Picture) -> Picture {
    if let Motif::Figure(Spec { extent, .. }) = &mut picture.motif {
        *extent = Extent::default();
    }
    picture
}

/// The speaker's notes, or the slide's own text if it has none.
fn collect_notes(blocks: &[Block]) -> Vec<String> {
    let has_notes = blocks.iter().any(|block| matches!(block, Block::Note(_)));
    let collect_block = |block: &Block| match block {
        Block::Note(text) => vec![text.to_string()],
        Block::Text(text) if !has_notes => vec![text.to_string()],
        Block::Question(question) => collect_notes(&question.answer),
        _ => Vec::new(),
    };
    blocks.iter().flat_map(collect_block).collect()
}
