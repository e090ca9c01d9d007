//! Background images, placed as Marp's `bg` keywords say.

use super::{BOTTOM, MARGIN, TOP};
use crate::canvas::Frame;
use crate::document::content::ImageUse;
use crate::document::slides::slide::{Background, BackgroundSize, Split};
use crate::figure::step::SLIDE;

/// Between the content and a background at its side.
const SPLIT_MARGIN: f32 = 32.0;

pub struct PlacedImage<'a> {
    pub image: &'a ImageUse,
    /// Of the whole image.
    pub frame: Frame,
    /// The part of `frame` that is shown.
    pub clip: Frame,
}

/// The part of the slide that is left for the heading and the body.
pub fn compute_content_area(backgrounds: &[Background]) -> Frame {
    let (left, right) = match backgrounds.iter().find_map(|background| background.split) {
        Some(Split {
            is_left: true,
            fraction,
        }) => (SLIDE.0 * fraction + SPLIT_MARGIN, MARGIN),
        Some(Split { fraction, .. }) => (MARGIN, SLIDE.0 * fraction + SPLIT_MARGIN),
        None => (MARGIN, MARGIN),
    };
    Frame::new(left, TOP, (SLIDE.0 - left - right).max(1.0), BOTTOM - TOP)
}

pub fn place_images(backgrounds: &[Background]) -> Vec<PlacedImage<'_>> {
    let mut placed = Vec::new();
    for background in backgrounds {
        let region = match background.split {
            Some(Split { is_left, fraction }) => {
                let width = SLIDE.0 * fraction;
                Frame::new(
                    if is_left { 0.0 } else { SLIDE.0 - width },
                    0.0,
                    width,
                    SLIDE.1,
                )
            }
            None => Frame::new(0.0, 0.0, SLIDE.0, SLIDE.1),
        };
        let transpose = |frame: Frame| {
            if background.is_vertical {
                frame.transposed()
            } else {
                frame
            }
        };
        let strip = transpose(region);
        let cell_width = strip.width / background.images.len() as f32;
        for (index, (image, size)) in background.images.iter().enumerate() {
            let cell = transpose(Frame {
                x: strip.x + index as f32 * cell_width,
                width: cell_width,
                ..strip
            });
            let (width, height) = image.image.size;
            let scale_to = |select: fn(f32, f32) -> f32| {
                let scale = select(cell.width / width, cell.height / height);
                (width * scale, height * scale)
            };
            let (width, height) = match size {
                BackgroundSize::Cover => scale_to(f32::max),
                BackgroundSize::Contain => scale_to(f32::min),
                BackgroundSize::Explicit => image.compute_size((cell.width, cell.height)),
            };
            placed.push(PlacedImage {
                image,
                frame: Frame::around(cell.centre(), width, height),
                clip: Frame::around(
                    cell.centre(),
                    width.min(cell.width),
                    height.min(cell.height),
                ),
            });
        }
    }
    placed
}
