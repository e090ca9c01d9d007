//! Figures as HTML, which scroll or are drawn again for a phone sooner than shrink.

use std::fmt::Write;

use super::Html;
use crate::Result;
use crate::canvas::Frame;
use crate::canvas::svg::Escaped;
use crate::document::live::packed;
use crate::figure::{CellBlock, Drawing, Key, LEAST_TEXT, Picture, Room, Scene};
use crate::outline::CaptionedFigure;
use crate::words::capitalised;

/// A figure scrolls sooner than have text below this many pixels.
const LEAST_PIXELS: f32 = 11.1;
/// Around each picture, in its own units.
const MARGIN: f32 = 3.0;
/// A printed page on its side, and upright, at 7 points.
const WIDE: Room = Room::of((960.0, 660.0), 9.4);
const UPRIGHT: Room = Room::of((700.0, 960.0), 9.4);
const PHONE: Room = Room::of((350.0, 640.0), LEAST_PIXELS);
/// mdBook's column, on a desktop and on a phone of 390 px, less a panel's padding and a figure's margin.
const HOST_COLUMN: Room = Room::of((716.0, 800.0), LEAST_PIXELS);
const HOST_PHONE: Room = Room::of((316.0, 640.0), LEAST_PIXELS);
/// The tallest figure that leaves room for its heading on a page on its side.
const BELOW_HEADING: f32 = 640.0;

impl Html<'_> {
    /// One figure that a script gives a switch, with one legend for all of its views.
    pub(super) fn views(&mut self, views: &[(&str, CaptionedFigure)]) -> Result<()> {
        let mut legend = Vec::new();
        put!(self, r#"<div class="views">"#);
        for (name, exhibit) in views {
            let own: Vec<_> = self
                .figure(exhibit, Some(name))?
                .into_iter()
                .filter(|key| !legend.contains(key))
                .collect();
            legend.extend(own);
        }
        self.legend(&legend, "")?;
        put!(self, "</div>");
        Ok(())
    }

    /// A `view` leaves its legend to the caller.
    pub(super) fn figure(
        &mut self,
        exhibit: &CaptionedFigure,
        view: Option<&str>,
    ) -> Result<Vec<(Key, String)>> {
        let room = if exhibit.picture.spreads() {
            WIDE
        } else {
            UPRIGHT
        };
        self.add_figure(exhibit, view, [room, PHONE])
    }

    /// Adds a figure that must fit the text column of another site, on screen and in print.
    pub(in crate::document) fn add_column_figure(&mut self, picture: Picture) -> Result<()> {
        let exhibit = CaptionedFigure {
            picture,
            caption: Vec::new(),
            transcript: None,
        };
        self.add_figure(&exhibit, None, [HOST_COLUMN, HOST_PHONE])
            .map(drop)
    }

    fn add_figure(
        &mut self,
        exhibit: &CaptionedFigure,
        view: Option<&str>,
        [room, phone_room]: [Room; 2],
    ) -> Result<Vec<(Key, String)>> {
        let picture = &exhibit.picture;
        let drawing = picture.drawing(room)?;
        let narrow = (picture.reflows() && drawing.body.width > phone_room.width)
            .then(|| picture.drawing(phone_room))
            .transpose()?;
        put!(self, "<figure");
        view.iter()
            .for_each(|name| put!(self, r#" data-view="{}""#, capitalised(name)));
        put!(
            self,
            "{}>",
            match (
                drawing.body.width > UPRIGHT.width,
                drawing.body.height > BELOW_HEADING
            ) {
                (true, true) => r#" class="landscape tall""#,
                (true, false) => r#" class="landscape""#,
                (false, _) => "",
            }
        );
        let legend = drawing.legend.clone();
        let other = narrow
            .as_ref()
            .map(|narrow| narrow.legend.clone())
            .filter(|other| *other != legend);
        let mut notes = note(&drawing, if narrow.is_some() { " wide" } else { "" });
        self.beside(drawing, if narrow.is_some() { " wide" } else { "" })?;
        if let Some(narrow) = narrow {
            notes += &note(&narrow, " narrow");
            self.for_phones(narrow)?;
        }
        if view.is_none() {
            self.legend(&legend, if other.is_some() { " wide" } else { "" })?;
            self.legend(&other.unwrap_or_default(), " narrow")?;
        }
        if !exhibit.caption.is_empty() || !notes.is_empty() {
            put!(self, "<figcaption>");
            exhibit.caption.iter().for_each(|text| self.spans(text));
            put!(self, "{notes}</figcaption>");
        }
        put!(self, "</figure>");
        Ok(legend)
    }

    /// Where a script runs, it unpacks this. Without one, a phone scrolls the wide drawing.
    fn for_phones(&mut self, drawing: Drawing) -> Result<()> {
        let mut narrow = Html::default();
        narrow.beside(drawing, " narrow")?;
        if self.live.is_some() {
            let packed = packed(|out| out.write_all(narrow.out.as_bytes()))?;
            put!(self, r#"<div data-packed="{packed}"></div>"#);
        } else {
            self.out += &narrow.out;
        }
        Ok(())
    }

    fn beside(&mut self, drawing: Drawing, class: &str) -> Result<()> {
        let block = |block: &CellBlock| {
            let Frame {
                x,
                y,
                width,
                height,
            } = block.frame;
            let (first, count) = (block.columns.start, block.columns.len());
            let rows = block.rows.as_ref().map_or(String::new(), |rows| {
                format!(" {} {}", rows.start, rows.len())
            });
            format!(
                "{} {} {width} {height} {} {first} {count}{rows}",
                x + MARGIN,
                y + MARGIN,
                block.lane
            )
        };
        let cells: Vec<_> = drawing.cells.iter().map(block).collect();
        let focus = drawing.focus / drawing.body.width;
        put!(
            self,
            r#"<div class="beside{class}" data-focus="{focus:.2}""#
        );
        if !cells.is_empty() {
            put!(self, r#" data-cells="{}""#, cells.join(","));
        }
        put!(self, ">");
        let is_pair = drawing.beside.is_some();
        self.picture(drawing.body, drawing.pinned, is_pair)?;
        if let Some(beside) = drawing.beside {
            self.picture(beside, None, is_pair)?;
        }
        put!(self, "</div>");
        Ok(())
    }

    /// The empty first `svg` holds the box at the least legible width, which a style attribute may not do
    /// under a strict content security policy.
    fn picture(&mut self, scene: Scene, pinned: Option<Scene>, is_pair: bool) -> Result<()> {
        // A small figure is drawn larger, to match the type around it.
        let zoom = (if is_pair { 400.0 } else { 640.0 } / scene.width).clamp(1.0, 1.25);
        let scene = scene.padded(MARGIN);
        let least = (scene.width * LEAST_PIXELS / LEAST_TEXT).ceil();
        put!(
            self,
            r#"<div class="picture" tabindex="0" role="group" aria-label="{}">"#,
            Escaped(&scene.description)
        );
        put!(
            self,
            r#"<svg width="{least}" height="0" aria-hidden="true"></svg>{}"#,
            scene.to_inline_svg(zoom)?
        );
        if let Some(pinned) = pinned {
            self.out += &pinned.padded(MARGIN).to_overlay(scene.width)?;
        }
        put!(self, "</div>");
        Ok(())
    }

    fn legend(&mut self, keys: &[(Key, String)], class: &str) -> Result<()> {
        if !keys.is_empty() {
            put!(self, r#"<ul class="legend-list{class}">"#);
            for (key, meaning) in keys {
                put!(
                    self,
                    "<li>{}{}</li>",
                    key.sample().to_icon()?,
                    Escaped(meaning)
                );
            }
            put!(self, "</ul>");
        }
        Ok(())
    }
}

fn note(drawing: &Drawing, class: &str) -> String {
    if drawing.notes.is_empty() {
        return String::new();
    }
    let notes = drawing.notes.join(" ");
    format!(r#" <span class="note{class}">{}</span>"#, Escaped(&notes))
}
