//! A row of figures on a slide.

use super::GAP;
use crate::Result;
use crate::canvas::{Font, Frame, Ink, Pen};
use crate::document::slides::slide::SlideFigure;
use crate::figure::step::WORDS_SHARE;
use crate::figure::{LEAST_TEXT, Room, Scene};

const MAX_SCALE: f32 = 2.3;
const CAPTION_FONT: Font = Font::new(22.0).start();
const TITLE_FONT: Font = Font::new(22.0).bold();

/// At this zoom, a live block's least font size of 11.1 pixels is 2.5% of the slide's height.
const LIVE_ZOOM: f32 = 1.63;
/// The least width and height in which a live block shows all its controls, before the zoom.
const MIN_LIVE_SIZE: (f32, f32) = (430.0, 300.0);
pub const PREFERRED_LIVE_HEIGHT: f32 = MIN_LIVE_SIZE.1 * LIVE_ZOOM;

pub struct PlacedFigure<'a> {
    pub source: &'a SlideFigure<'a>,
    /// At its size on the slide.
    pub scene: Scene,
    pub frame: Frame,
    /// All the space that it may take, which a live block fills.
    pub cell: Frame,
    pub is_legible: bool,
}

impl PlacedFigure<'_> {
    /// The zoom at which a live block fits its cell, and whether its text is legible at that.
    pub fn compute_live_zoom(&self) -> (f32, bool) {
        // In a narrow cell, the controls and the caption take more lines.
        let min_height = MIN_LIVE_SIZE.1
            + if self.cell.width < 700.0 * LIVE_ZOOM {
                45.0
            } else {
                0.0
            };
        let zoom = (self.cell.width / MIN_LIVE_SIZE.0).min(self.cell.height / min_height);
        (zoom.min(LIVE_ZOOM), zoom >= LIVE_ZOOM)
    }
}

pub fn place_row<'a>(
    figures: &'a [SlideFigure<'a>],
    row: Frame,
    min_label_size: f32,
) -> Result<Vec<PlacedFigure<'a>>> {
    let count = figures.len() as f32;
    let width = (row.width - GAP * (count - 1.0)) / count;
    let place_indexed = |(index, figure)| {
        place_figure(
            figure,
            Frame {
                x: row.x + index as f32 * (width + GAP),
                width,
                ..row
            },
            min_label_size,
        )
    };
    figures.iter().enumerate().map(place_indexed).collect()
}

fn place_figure<'a>(
    source: &'a SlideFigure<'a>,
    cell: Frame,
    min_label_size: f32,
) -> Result<PlacedFigure<'a>> {
    let mut title = Scene::new(cell.width, 0.0);
    if let Some(text) = source.title {
        title.height = title.paragraph((cell.width / 2.0, 0.0), text, TITLE_FONT, cell.width);
    }
    let space = Frame {
        height: cell.height - title.height,
        ..cell
    };
    let room = Room::of((space.width - 12.0, space.height - 12.0), min_label_size);
    let drawing = source.picture.drawing(room)?.with_notes().padded(3.0);
    let scale = drawing.scale_within(space).min(MAX_SCALE);
    let mut scene = drawing.scaled(scale);
    if let Some(caption) = &source.caption {
        scene.paragraph(
            (0.0, 0.0),
            caption,
            CAPTION_FONT,
            scene.width * WORDS_SHARE.0,
        );
    }
    if let Some(theme) = source.theme {
        let mut themed = Scene {
            description: scene.description.clone(),
            ..Scene::new(scene.width, scene.height)
        };
        themed.rect(
            Frame::new(0.0, 0.0, scene.width, scene.height),
            6.0,
            Pen::fill(Ink::Paper),
        );
        themed.place(scene, (0.0, 0.0), 1.0);
        themed.map_inks(|ink| Ink::Rgb(theme.colour(ink)));
        scene = themed;
    }
    if let Some(text) = source.title {
        title.description = format!("{text}: {}", scene.description);
        let origin = ((cell.width - scene.width) / 2.0, title.height);
        title.height += scene.height;
        title.place(scene, origin, 1.0);
        scene = title;
    }
    Ok(PlacedFigure {
        source,
        frame: Frame::around(cell.centre(), scene.width, scene.height),
        scene,
        cell,
        is_legible: scale * LEAST_TEXT >= 0.8 * min_label_size,
    })
}
