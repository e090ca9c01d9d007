//! An animated GIF. Only what changes in a frame is drawn and encoded, in one palette for all.

use std::ops::Range;

use rayon::prelude::*;
use resvg::tiny_skia::{IntRect, Pixmap, PremultipliedColorU8, Transform};
use rustc_hash::FxHashMap;

use super::{lzw, parse};
use crate::{Error, Result, SIGNATURE};

const UNCHANGED: u8 = 255;
/// In hundredths of a second.
const DELAY: u16 = 120;
const LAST_DELAY: u16 = 400;
/// How many frames in a row one thread makes.
const BATCH: usize = 16;

/// `changes` gives each of some frames as an SVG and the regions (left, top, right, bottom) in which it
/// differs from the frame before, which do not overlap; the SVG need be right only there.
/// `palette` has at most 255 colours.
pub fn gif<I: Iterator<Item = Result<(String, Vec<[f32; 4]>)>>>(
    count: usize,
    scale: f32,
    palette: &[[u8; 3]],
    changes: impl Fn(Range<usize>) -> I + Sync,
) -> Result<Vec<u8>> {
    let batch = |painter: &mut Painter, first: usize| {
        let changes = changes(first..count.min(first + BATCH));
        changes
            .map(|change| change.and_then(|(svg, regions)| painter.frame(&svg, &regions)))
            .collect()
    };
    let painter = Painter {
        scale,
        palette,
        nearest: FxHashMap::default(),
    };
    let batches: Vec<Vec<_>> = (0..count)
        .into_par_iter()
        .step_by(BATCH)
        .map_with(painter, batch)
        .collect::<Result<_>>()?;
    let mut frames: Vec<_> = batches.into_iter().flatten().collect();
    frames
        .last_mut()
        .ok_or_else(|| Error::render("there are no frames"))?
        .delay = LAST_DELAY;
    assemble(&frames, palette).map_err(Error::render)
}

fn assemble(frames: &[gif::Frame], palette: &[[u8; 3]]) -> Result<Vec<u8>, gif::EncodingError> {
    let mut colours = palette.concat();
    colours.resize(3 * 256, 0);
    let mut encoder = gif::Encoder::new(Vec::new(), frames[0].width, frames[0].height, &colours)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    encoder.write_raw_extension(gif::Extension::Comment.into(), &[SIGNATURE.as_bytes()])?;
    frames
        .iter()
        .try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
    encoder.into_inner()
}

#[derive(Clone)]
struct Painter<'a> {
    scale: f32,
    palette: &'a [[u8; 3]],
    nearest: FxHashMap<[u8; 3], u8>,
}

impl Painter<'_> {
    fn frame(&mut self, svg: &str, regions: &[[f32; 4]]) -> Result<gif::Frame<'static>> {
        let tree = parse(svg)?;
        let size = [tree.size().width(), tree.size().height()];
        let in_pixels = |edges: &[f32; 4]| {
            let pixel =
                |edge: usize| (edges[edge].clamp(0.0, size[edge % 2]) * self.scale).ceil() as i32;
            IntRect::from_ltrb(pixel(0), pixel(1), pixel(2), pixel(3))
        };
        let mut areas: Vec<_> = regions.iter().filter_map(in_pixels).collect();
        areas.sort_by_key(IntRect::left);
        let paint = |&area: &IntRect| {
            let mut pixmap = Pixmap::new(area.width(), area.height())?;
            let shift = Transform::from_translate(-area.x() as f32, -area.y() as f32);
            resvg::render(
                &tree,
                shift.pre_scale(self.scale, self.scale),
                &mut pixmap.as_mut(),
            );
            Some((area, pixmap))
        };
        let patches: Vec<_> = areas.iter().filter_map(paint).collect();
        let span = areas
            .into_iter()
            .reduce(joined)
            .or(IntRect::from_xywh(0, 0, 1, 1))
            .ok_or_else(|| Error::render("the picture has no size"))?;
        Ok(gif::Frame {
            delay: DELAY,
            left: span.x() as u16,
            top: span.y() as u16,
            width: span.width() as u16,
            height: span.height() as u16,
            transparent: Some(UNCHANGED),
            buffer: self.encoded(span, &patches).into(),
            ..gif::Frame::default()
        })
    }

    /// The patches are apart, and in order from left to right.
    fn encoded(&mut self, span: IntRect, patches: &[(IntRect, Pixmap)]) -> Vec<u8> {
        let mut encoder = lzw::Encoder::new();
        for y in span.top()..span.bottom() {
            let mut x = span.left();
            for (area, pixmap) in patches
                .iter()
                .filter(|(area, _)| (area.top()..area.bottom()).contains(&y))
            {
                encoder.run(UNCHANGED, (area.left() - x) as usize);
                let width = area.width() as usize;
                for run in pixmap.pixels()[(y - area.top()) as usize * width..][..width]
                    .chunk_by(|a, b| a == b)
                {
                    encoder.run(self.index(run[0]), run.len());
                }
                x = area.right();
            }
            encoder.run(UNCHANGED, (span.right() - x) as usize);
        }
        encoder.finish()
    }

    fn index(&mut self, pixel: PremultipliedColorU8) -> u8 {
        let colour = [pixel.red(), pixel.green(), pixel.blue()];
        let palette = self.palette;
        let distance = |&at: &usize| {
            (0..3)
                .map(|channel| u32::from(palette[at][channel].abs_diff(colour[channel])).pow(2))
                .sum::<u32>()
        };
        *self
            .nearest
            .entry(colour)
            .or_insert_with(|| (0..palette.len()).min_by_key(distance).unwrap_or(0) as u8)
    }
}

fn joined(a: IntRect, b: IntRect) -> IntRect {
    let (right, bottom) = (a.right().max(b.right()), a.bottom().max(b.bottom()));
    IntRect::from_ltrb(a.left().min(b.left()), a.top().min(b.top()), right, bottom).unwrap_or(a)
}
