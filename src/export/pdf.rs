//! PDF documents, as vectors with real text.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use krilla::action::LinkAction;
use krilla::annotation::{Annotation, LinkAnnotation, Target};
use krilla::color::rgb;
use krilla::destination::XyzDestination;
use krilla::geom::{Path, PathBuilder, Point, Rect, Size, Transform};
use krilla::graphic::Graphic;
use krilla::metadata::Metadata;
use krilla::num::NormalizedF32;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule};
use krilla::surface::Surface;
use krilla_svg::{SurfaceExt, SvgSettings};
use rayon::prelude::*;
use resvg::usvg::Tree;

use super::{Image, ImageFormat};
use super::{Layer, LinkTarget, PdfPage, parse, user_svg};
use crate::{Error, Result, SIGNATURE};

/// CSS pixels are 96 to the inch, and PDF points 72.
const POINTS_PER_PIXEL: f32 = 0.75;
/// A parsed page takes a megabyte, so only this many are held at a time.
const PAGE_BATCH_SIZE: usize = 8;

/// An image that is stored once, however many pages show it.
enum Resource {
    Raster(krilla::image::Image),
    Vector(Graphic),
}

pub fn write_pdf(title: &str, pages: &[PdfPage]) -> Result<Vec<u8>> {
    let mut document = create_document(title);
    let mut outline = Outline::new();
    for (index, page) in pages
        .iter()
        .enumerate()
        .filter(|(_, page)| !page.heading.is_empty())
    {
        outline.push_child(OutlineNode::new(
            page.heading.clone(),
            create_destination(index),
        ));
    }
    if pages.iter().any(|page| !page.heading.is_empty()) {
        document.set_outline(outline);
    }
    let mut resources = HashMap::new();
    for batch in pages.chunks(PAGE_BATCH_SIZE) {
        let trees: Vec<_> = batch.par_iter().map(|page| parse(&page.svg)).collect();
        for (page, tree) in batch.iter().zip(trees) {
            add_page(&mut document, page, &tree?, &mut resources)?;
        }
    }
    finish_document(document)
}

/// An SVG image as a PDF of one page, which pdfLaTeX can include.
pub fn convert_svg_to_pdf(image: &Image) -> Result<Vec<u8>> {
    let mut document = create_document("");
    add_page(
        &mut document,
        &PdfPage::default(),
        &user_svg::parse_image(image)?,
        &mut HashMap::new(),
    )?;
    finish_document(document)
}

fn create_document(title: &str) -> krilla::Document {
    let mut document = krilla::Document::new();
    let metadata = Metadata::new()
        .title(title.to_owned())
        .producer(SIGNATURE.to_owned());
    document.set_metadata(metadata.language("en".to_owned()));
    document
}

fn finish_document(document: krilla::Document) -> Result<Vec<u8>> {
    document
        .finish()
        .map_err(|cause| Error::render(format!("{cause:?}")))
}

fn create_destination(page_index: usize) -> XyzDestination {
    XyzDestination::new(page_index, Point::from_xy(0.0, 0.0))
}

fn add_page(
    document: &mut krilla::Document,
    description: &PdfPage,
    tree: &Tree,
    resources: &mut HashMap<u64, Resource>,
) -> Result<()> {
    let size = create_size(
        tree.size().width() * POINTS_PER_PIXEL,
        tree.size().height() * POINTS_PER_PIXEL,
    )?;
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    for layer in &description.layers {
        draw_layer(&mut surface, layer, resources)?;
    }
    surface.draw_svg(tree, size, SvgSettings::default());
    surface.finish();
    for (rectangle, target) in &description.links {
        let target = match *target {
            LinkTarget::Url(url) => Target::Action(LinkAction::new(url.to_owned()).into()),
            LinkTarget::Page(index) => Target::Destination(create_destination(index).into()),
        };
        if let Some(rectangle) = convert_rectangle(*rectangle) {
            page.add_annotation(Annotation::new_link(
                LinkAnnotation::new(rectangle, target),
                None,
            ));
        }
    }
    Ok(())
}

fn draw_layer(
    surface: &mut Surface,
    layer: &Layer,
    resources: &mut HashMap<u64, Resource>,
) -> Result<()> {
    match *layer {
        Layer::Fill(rectangle, color) => {
            let [_, red, green, blue] = color.to_be_bytes();
            surface.set_fill(Some(Fill {
                paint: rgb::Color::new(red, green, blue).into(),
                ..Fill::default()
            }));
            create_path(rectangle).inspect(|path| surface.draw_path(path));
        }
        Layer::Image {
            image,
            opacity,
            rectangle,
            clip,
        } => {
            let Some(clip) = create_path(clip) else {
                return Ok(());
            };
            let size = create_size(image.size.0, image.size.1)?;
            let resource = match resources.entry(image.hash) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(create_resource(surface, image, size)?),
            };
            let [x, y, width, height] = rectangle.map(|length| length * POINTS_PER_PIXEL);
            surface.push_clip_path(&clip, &FillRule::NonZero);
            surface.push_transform(&Transform::from_row(
                width / size.width(),
                0.0,
                0.0,
                height / size.height(),
                x,
                y,
            ));
            surface.push_opacity(NormalizedF32::new(opacity).unwrap_or(NormalizedF32::ONE));
            match resource {
                Resource::Raster(raster) => surface.draw_image(raster.clone(), size),
                Resource::Vector(graphic) => surface.draw_graphic(graphic.clone()),
            }
            (0..3).for_each(|_| surface.pop());
        }
    }
    Ok(())
}

fn create_resource(surface: &mut Surface, image: &Image, size: Size) -> Result<Resource> {
    let create_raster = match image.format {
        ImageFormat::Png => krilla::image::Image::from_png,
        ImageFormat::Jpeg => krilla::image::Image::from_jpeg,
        ImageFormat::Svg => {
            let tree = user_svg::parse_image(image)?;
            let mut builder = surface.stream_builder();
            builder
                .surface()
                .draw_svg(&tree, size, SvgSettings::default());
            return Ok(Resource::Vector(Graphic::new(builder.finish(), false)));
        }
    };
    create_raster(image.get_bytes().to_vec().into(), true)
        .map(Resource::Raster)
        .map_err(Error::render)
}

fn create_size(width: f32, height: f32) -> Result<Size> {
    Size::from_wh(width, height)
        .ok_or_else(|| Error::render(format!("the size {width} × {height} is empty")))
}

fn convert_rectangle(rectangle: [f32; 4]) -> Option<Rect> {
    let [x, y, width, height] = rectangle.map(|length| length * POINTS_PER_PIXEL);
    Rect::from_xywh(x, y, width, height)
}

fn create_path(rectangle: [f32; 4]) -> Option<Path> {
    let mut builder = PathBuilder::new();
    builder.push_rect(convert_rectangle(rectangle)?);
    builder.finish()
}
