//! Flows blocks onto pages.

use std::str::FromStr;

use super::Audience;
use crate::canvas::{Font, Frame, Ink, Pen};
use crate::document::look::Course;
use crate::figure::Scene;
use crate::{Error, Result};

const MARGIN: f32 = 60.0;
const GAP: f32 = 22.0;
const FINE: Font = Font::new(11.0).muted();

/// A size of paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paper {
    /// 210 × 297 mm.
    #[default]
    A4,
    /// 8.5 × 11 inches.
    Letter,
}

impl Paper {
    /// Every size.
    pub const ALL: [Self; 2] = [Self::A4, Self::Letter];

    /// The name on the command line and in CSS.
    pub fn name(self) -> &'static str {
        match self {
            Self::A4 => "a4",
            Self::Letter => "letter",
        }
    }

    /// In CSS pixels.
    fn size(self) -> (f32, f32) {
        match self {
            Self::A4 => (794.0, 1123.0),
            Self::Letter => (816.0, 1056.0),
        }
    }

    pub(super) fn text_width(self) -> f32 {
        self.size().0 - 2.0 * MARGIN
    }

    pub(super) fn blank_page(self) -> Scene {
        Scene::new(self.size().0, self.size().1)
    }

    /// Pages may be parted, so each has the `label`, and a student's a line for the name.
    pub(super) fn pages(
        self,
        blocks: Vec<Scene>,
        course: &Course,
        label: &str,
        audience: Audience,
    ) -> Vec<Scene> {
        let (width, height) = self.size();
        let mut pages = Vec::<Scene>::new();
        let mut top = f32::INFINITY;
        for block in blocks {
            if top + block.height > height - MARGIN {
                pages.push(self.blank_page());
                top = MARGIN + 36.0;
            }
            if let Some(page) = pages.last_mut() {
                page.description += &format!("{} ", block.description);
                let below = top + block.height + GAP;
                page.fit_at_corner(
                    block,
                    Frame::new(MARGIN, top, self.text_width(), height - MARGIN - top),
                    1.0,
                );
                top = below;
            }
        }
        let count = pages.len();
        for (number, page) in (1..).zip(&mut pages) {
            let font = Font::new(13.5);
            page.text((width - MARGIN, MARGIN + 10.0), label, font.bold().end());
            if audience == Audience::Student {
                page.text((MARGIN, MARGIN + 10.0), "Name:", font.start());
                page.line(
                    &[
                        (MARGIN + 50.0, MARGIN + 18.0),
                        (MARGIN + 400.0, MARGIN + 18.0),
                    ],
                    Pen::stroke(Ink::Muted, 0.7),
                );
            }
            page.fitted_paragraph(
                Frame::new(MARGIN, 30.0, self.text_width(), 20.0),
                &course.header_text,
                FINE.start(),
            );
            page.fitted_paragraph(
                Frame::new(MARGIN, height - 48.0, self.text_width() - 90.0, 20.0),
                &course.footer_text,
                FINE.start(),
            );
            page.text(
                (width - MARGIN, height - 40.0),
                format!("Page {number} of {count}"),
                FINE.end(),
            );
        }
        pages
    }
}

impl FromStr for Paper {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::named("paper", name, &Self::ALL, Self::name)
    }
}
