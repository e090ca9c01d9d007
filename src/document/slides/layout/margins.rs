//! The header, the footer and the page number of a slide.

use super::{BOTTOM, Label};
use crate::canvas::{Font, Frame};
use crate::document::content::{Alignment, RichText};
use crate::document::look::Course;
use crate::document::slides::slide::SlideContent;
use crate::document::typeset::Column;

const FONT: Font = Font::new(18.0).muted().start();
const HEIGHT: f32 = 26.0;
const PAGE_NUMBER_WIDTH: f32 = 70.0;

pub fn lay_out_margins(
    content: &SlideContent,
    course: &Course,
    page_number: Option<usize>,
    area: Frame,
) -> Vec<Label> {
    let footer_top = BOTTOM + 10.0;
    let number = page_number
        .map(|number| number.to_string())
        .unwrap_or_default();
    let footer_width = (area.width - PAGE_NUMBER_WIDTH - 10.0).max(1.0);
    let margins = [
        (
            join_texts(&course.header_text, &content.header),
            Frame::new(area.x, 6.0, area.width, HEIGHT),
            Alignment::Right,
        ),
        (
            join_texts(&course.footer_text, &content.footer),
            Frame::new(area.x, footer_top, footer_width, HEIGHT),
            Alignment::Left,
        ),
        (
            RichText::from_plain(&number),
            Frame::new(
                area.right() - PAGE_NUMBER_WIDTH,
                footer_top,
                PAGE_NUMBER_WIDTH,
                HEIGHT,
            ),
            Alignment::Right,
        ),
    ];
    let visible = margins.into_iter().filter(|(text, ..)| !text.is_empty());
    visible
        .map(|(text, frame, alignment)| fit_line(text, frame, alignment))
        .collect()
}

fn join_texts(course_text: &str, slide_text: &RichText) -> RichText {
    let separator = if course_text.is_empty() || slide_text.is_empty() {
        ""
    } else {
        " · "
    };
    let mut text = RichText::from_plain(&format!("{course_text}{separator}"));
    text.0.extend(slide_text.0.iter().cloned());
    text
}

/// Shrinks the text until it fits `frame` on one line.
fn fit_line(text: RichText, frame: Frame, alignment: Alignment) -> Label {
    let create_column = |scale: f32, width| Column {
        max_image_height: HEIGHT * scale,
        ..Column::new(
            Font {
                size: FONT.size * scale,
                ..FONT
            },
            0.0,
            width,
        )
    };
    let natural_width = create_column(1.0, f32::MAX)
        .typeset_text(&text, Alignment::Left)
        .scene
        .width;
    let column = create_column((frame.width / (natural_width + 1.0)).min(1.0), frame.width);
    let content = column.typeset_text(&text, alignment);
    Label {
        text,
        frame,
        column,
        alignment,
        content,
    }
}
