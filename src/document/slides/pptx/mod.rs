//! The deck for PowerPoint: real titles, paragraphs, tables, equations and notes, and each figure as SVG over
//! a PNG.

mod paragraph;
mod shape;
mod slide;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rayon::prelude::*;
use tera::context;

use self::slide::SlideBuilder;
use super::{DeckFiles, Presentation};
use crate::canvas::Ink;
use crate::document::package::{File, zip};
use crate::document::shell::{Shell, templates};
use crate::export::{Image, ImageFormat};
use crate::{Result, export};

static PARTS: LazyLock<Shell> =
    LazyLock::new(|| Shell::new(templates!("pptx": "shapes.xml", "deck.xml", "slide.xml")));

pub(super) fn write(presentation: &Presentation) -> Result<DeckFiles> {
    let write_slide = |(index, layout)| {
        let mut builder = SlideBuilder::new(presentation, layout, index + 1);
        builder.add_contents()?;
        let background = layout.theme.colour(Ink::Paper);
        let parts = context! {
            number => &(index + 1),
            background => &(background != presentation.theme.colour(Ink::Paper)).then(|| format!("{background:06X}")),
            entries => &builder.entries,
            relationships => &builder.relationships,
            notes => &layout.slide.content.notes.iter().flat_map(|note| note.lines()).collect::<Vec<_>>(),
        };
        builder
            .files
            .extend(PARTS.render_files("slide.xml", &parts)?);
        Ok((builder.files, builder.images))
    };
    let colors: BTreeMap<_, _> = presentation
        .theme
        .named()
        .map(|(name, color)| (name, format!("{color:06X}")))
        .collect();
    let parts = context! { title => presentation.title, count => &presentation.slides.len(), ink => &colors };
    let mut files = PARTS.render_files("deck.xml", &parts)?;
    let mut images = BTreeMap::new();
    for (slide_files, slide_images) in presentation
        .slides
        .par_iter()
        .enumerate()
        .map(write_slide)
        .collect::<Result<Vec<_>>>()?
    {
        files.extend(slide_files);
        images.extend(slide_images.into_iter().map(|image| (image.hash, image)));
    }
    let image_files = images
        .par_iter()
        .map(|(_, image)| create_image_files(image))
        .collect::<Result<Vec<_>>>()?;
    files.extend(image_files.into_iter().flatten());
    zip(files).map(DeckFiles::from)
}

/// The names of an image's files in `ppt/media`: a raster, and then the SVG if it is one.
fn list_image_names(image: &Image) -> Vec<String> {
    let raster = (image.format == ImageFormat::Svg).then_some(ImageFormat::Png);
    let formats = raster.into_iter().chain([image.format]);
    formats
        .map(|format| format!("image{:x}.{}", image.hash, format.get_extension()))
        .collect()
}

fn create_image_files(image: &Image) -> Result<Vec<File>> {
    let raster = (image.format == ImageFormat::Svg)
        .then(|| export::convert_svg_to_png(image))
        .transpose()?;
    let contents = raster.into_iter().chain([image.get_bytes().to_vec()]);
    Ok(list_image_names(image)
        .into_iter()
        .map(|name| format!("ppt/media/{name}"))
        .zip(contents)
        .collect())
}
