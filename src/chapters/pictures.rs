//! The pictures that several chapters show.

use crate::Result;
use crate::figure::{Figure, Motif, Picture, Spec};
use crate::lesson::{Extent, Lesson, LessonRef, Show};
use crate::outline::{Block, CaptionedFigure, Draft};

pub fn create_figure<'a>(lesson: impl Into<LessonRef<'a>>, spec: impl Into<Spec>) -> Picture<'a> {
    Picture {
        lesson: lesson.into(),
        motif: Motif::Figure(Spec {
            extent: Extent::Compact,
            ..spec.into()
        }),
    }
}

pub fn create_piles_picture(lesson: &Lesson) -> Picture<'_> {
    Picture {
        lesson: lesson.into(),
        motif: Motif::Piles,
    }
}

/// Returns one heatmap for each of `shows`, with the passage `show_NAME` as its caption.
pub fn create_heatmap_views<'a>(
    draft: &Draft,
    lesson: LessonRef<'a>,
    shows: impl IntoIterator<Item = Show>,
) -> Result<Block<'a>> {
    let create_view = |show: Show| {
        let caption = draft
            .passages
            .get_paragraphs(&format!("show_{}", show.name()))?;
        let picture = create_figure(
            lesson,
            Spec {
                show,
                ..Figure::Heatmap.into()
            },
        );
        let name = if show == Show::Move {
            lesson.get_terms().action
        } else {
            show.name()
        };
        Ok((
            name,
            CaptionedFigure {
                picture,
                caption,
                transcript: None,
            },
        ))
    };
    shows
        .into_iter()
        .map(create_view)
        .collect::<Result<_>>()
        .map(Block::Views)
}
