//! A slide, whether it comes from the outline or from a lecturer's own file.

use std::ops::Range;
use std::sync::Arc;

use crate::canvas::{Ink, is_light_colour};
use crate::document::Embed;
use crate::document::content::{Alignment, Element, ImageUse, RichText};
use crate::document::look::Themes;
use crate::figure::{Picture, Theme};

pub(crate) struct Slide<'a> {
    pub content: SlideContent,
    pub figures: Vec<SlideFigure<'a>>,
}

/// The part of a slide that does not borrow a lesson.
#[derive(Clone, Default)]
pub(crate) struct SlideContent {
    /// The id of its section; empty if it is in none.
    pub section: String,
    /// Whether it only asks the class a question, and so is left out of a handout.
    pub is_question: bool,
    pub heading: RichText,
    /// Whether the heading is enlarged to the slide's width.
    pub is_heading_fitted: bool,
    /// Whether the heading and the body are centred on the slide.
    pub is_centered: bool,
    pub body: Vec<BodyPart>,
    pub notes: Vec<String>,
    pub header: RichText,
    pub footer: RichText,
    pub pagination: Pagination,
    pub colors: SlideColors,
    /// In the order in which they are drawn.
    pub backgrounds: Vec<Background>,
    /// The fragments by which a link can refer to it.
    pub anchors: Vec<String>,
    /// Where it begins in a lecturer's file.
    pub line: Option<usize>,
}

impl SlideContent {
    /// The heading as plain text; failing that, the first heading of the body.
    pub fn get_title(&self) -> String {
        let body_heading = self
            .body
            .iter()
            .flat_map(BodyPart::get_elements)
            .find_map(|element| match element {
                Element::Heading(_, text, _) => Some(text),
                _ => None,
            });
        let heading = body_heading
            .filter(|_| self.heading.is_empty())
            .unwrap_or(&self.heading);
        heading.to_string().replace('\u{a0}', " ")
    }

    pub fn has_background_image(&self) -> bool {
        self.backgrounds
            .iter()
            .any(|background| !background.images.is_empty())
    }

    /// The deck's theme, or the course's opposite one if only that is legible with this slide's colours.
    pub(super) fn select_theme(&self, deck_theme: Theme, course_themes: Themes) -> Theme {
        let SlideColors {
            background,
            text,
            is_inverted,
        } = self.colors;
        let is_deck_light = is_light_colour(deck_theme.colour(Ink::Paper));
        // Text in the paper's own colour was written for a background that CSS gave it.
        let is_text_invisible = !self.has_background_image()
            && text.is_some_and(|text| is_similar_color(text, deck_theme.colour(Ink::Paper)));
        let is_light = background.map_or(
            is_deck_light != is_text_invisible && !is_inverted,
            is_light_colour,
        );
        let mut theme = match (is_light == is_deck_light, is_light) {
            (true, _) => deck_theme,
            (false, true) => course_themes.light,
            (false, false) => course_themes.dark,
        };
        for (ink, color) in [(Ink::Paper, background), (Ink::Text, text)] {
            theme = color.map_or(theme, |color| theme.with_colour(ink, color));
        }
        theme
    }

    pub fn get_alignment(&self) -> Alignment {
        if self.is_centered {
            Alignment::Center
        } else {
            Alignment::Left
        }
    }

    pub fn push_element(&mut self, element: Element) {
        match self.body.last_mut() {
            Some(BodyPart::Text(elements)) => elements.push(element),
            _ => self.body.push(BodyPart::Text(vec![element])),
        }
    }

    /// `index` is into [`Slide::figures`]. Consecutive figures share a row.
    pub fn push_figure(&mut self, index: usize) {
        match self.body.last_mut() {
            Some(BodyPart::Figures(range)) => range.end = index + 1,
            _ => self.body.push(BodyPart::Figures(index..index + 1)),
        }
    }
}

#[derive(Clone)]
pub(crate) enum BodyPart {
    Text(Vec<Element>),
    /// Indices into [`Slide::figures`], of figures that are side by side.
    Figures(Range<usize>),
}

impl BodyPart {
    pub fn get_elements(&self) -> &[Element] {
        match self {
            Self::Text(elements) => elements,
            Self::Figures(_) => &[],
        }
    }
}

pub(crate) struct SlideFigure<'a> {
    pub picture: Picture<'a>,
    /// What runs in place of the picture in the HTML deck.
    pub live: Option<&'a Embed>,
    /// Drawn in the free corner of a step's picture, so that it is absent where the live block runs.
    pub caption: Option<String>,
    /// Shown above the picture.
    pub title: Option<&'a str>,
    /// In place of the slide's theme.
    pub theme: Option<Theme>,
}

impl<'a> From<Picture<'a>> for SlideFigure<'a> {
    fn from(picture: Picture<'a>) -> Self {
        Self {
            picture,
            live: None,
            caption: None,
            title: None,
            theme: None,
        }
    }
}

/// The values of Marp's `paginate` directive.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Pagination {
    #[default]
    Shown,
    Hidden,
    /// Shows the number of the previous slide.
    Hold,
    /// Neither shown nor counted.
    Skip,
}

/// The number to show on each slide.
pub(super) fn assign_page_numbers(slides: impl Iterator<Item = Pagination>) -> Vec<Option<usize>> {
    let mut page_number = 0;
    let assign_number = |pagination| {
        page_number += usize::from(matches!(pagination, Pagination::Shown | Pagination::Hidden));
        matches!(pagination, Pagination::Shown | Pagination::Hold).then_some(page_number.max(1))
    };
    slides.map(assign_number).collect()
}

/// Colours are `0xrrggbb`.
#[derive(Clone, Copy, Default)]
pub(crate) struct SlideColors {
    pub background: Option<u32>,
    pub text: Option<u32>,
    pub is_inverted: bool,
}

fn is_similar_color(left: u32, right: u32) -> bool {
    left.to_be_bytes()
        .into_iter()
        .zip(right.to_be_bytes())
        .all(|(left, right)| left.abs_diff(right) < 64)
}

/// Images that share the slide's background, or one side of the slide, equally.
#[derive(Clone, Default)]
pub(crate) struct Background {
    pub images: Vec<(Arc<ImageUse>, BackgroundSize)>,
    pub is_vertical: bool,
    pub split: Option<Split>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum BackgroundSize {
    #[default]
    Cover,
    Contain,
    /// The image's own width and height apply.
    Explicit,
}

/// The side of the slide that a background takes from the content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Split {
    pub is_left: bool,
    /// A share of the slide's width.
    pub fraction: f32,
}
