//! The deck as one HTML file, whose text is text and whose live blocks run.

mod text;

use std::collections::BTreeMap;

use base64::Engine;
use rayon::prelude::*;
use serde::Serialize;
use tera::context;

use self::text::{TextWriter, write_image};
use super::diagnostics::Diagnostics;
use super::layout::{Label, PartLayout, PlacedFigure, SlideLayout};
use super::{DeckFiles, Presentation};
use crate::Result;
use crate::canvas::svg::Use;
use crate::canvas::{Frame, write_glyph_definitions};
use crate::document::content::Inline;
use crate::document::{Assets, script, shell};
use crate::export::Image;
use crate::figure::Theme;

const RULES: [&str; 3] = [
    include_str!("../../../../templates/css/text.css"),
    include_str!("../../../../templates/css/slide.css"),
    include_str!("../../../../templates/css/deck.css"),
];

#[derive(Serialize)]
struct SlideMarkup<'a> {
    /// The CSS variables of its own theme, if that differs from the deck's.
    colors: String,
    canvas: String,
    notes: &'a [String],
}

pub(super) fn write(presentation: &Presentation) -> Result<DeckFiles> {
    let write_slide = |layout| write_slide(presentation, layout);
    let slides = presentation
        .slides
        .par_iter()
        .map(write_slide)
        .collect::<Result<Vec<_>>>()?;
    let figures = presentation
        .slides
        .iter()
        .flat_map(SlideLayout::iter_figures);
    let live_panels: Vec<_> = figures
        .filter_map(|figure| Some(figure.source.live?.panel))
        .collect();
    // A rule of the page overrides the colours that a live block's shadow root declares.
    let inherited: String = presentation
        .theme
        .named()
        .map(|(name, _)| format!("--{name}:inherit;"))
        .collect();
    let styles = shell::fixed_styles(&presentation.theme, &RULES.concat());
    let parts = context! {
        title => presentation.title,
        language => presentation.language,
        styles => &format!("{styles}stonetrace-embed{{{inherited}}}{}", write_image_rules(presentation)),
        course => presentation.course,
        glyphs => &write_glyph_definitions(presentation.slides.iter().flat_map(SlideLayout::iter_scenes)),
        slides => &slides,
        script => script::DECK,
        live_scripts => &if live_panels.is_empty() { String::new() } else { Assets::Inline.scripts(live_panels.into_iter()) },
    };
    let mut diagnostics = Diagnostics::default();
    for layout in &presentation.slides {
        if layout
            .iter_figures()
            .any(|figure| figure.source.live.is_some() && !figure.compute_live_zoom().1)
        {
            let message = "a live block is too small to read from the back of a room; give it a slide of its own";
            diagnostics.add_notice(layout.slide.content.line.unwrap_or_default(), message);
        }
    }
    let contents = shell::LECTURE.render("deck.html", &parts)?.into_bytes();
    Ok(DeckFiles {
        notices: diagnostics.list_notices(),
        ..contents.into()
    })
}

fn get_image_class(image: &Image) -> String {
    format!("image-{:x}", image.hash)
}

/// One CSS rule for each distinct image, so that its data is in the file once.
fn write_image_rules(presentation: &Presentation) -> String {
    let mut images = BTreeMap::new();
    for layout in &presentation.slides {
        images.extend(
            layout
                .backgrounds
                .iter()
                .map(|placed| (placed.image.image.hash, &placed.image.image)),
        );
        for piece in layout
            .list_text_boxes()
            .into_iter()
            .flat_map(|(content, _)| &content.pieces)
        {
            if let Inline::Image(image, _) = &piece.inline {
                images.insert(image.image.hash, &image.image);
            }
        }
    }
    let mut rules = String::new();
    for image in images.into_values() {
        let (media_type, bytes) = &image.original;
        rules += &format!(
            ".{}{{background-image:url(data:{media_type};base64,",
            get_image_class(image)
        );
        base64::engine::general_purpose::STANDARD.encode_string(bytes, &mut rules);
        rules += ")}";
    }
    rules
}

/// The style sheet turns these variables into lengths that scale with the slide.
fn write_position(
    Frame {
        x,
        y,
        width,
        height,
    }: Frame,
) -> String {
    format!("--x:{x:.1};--y:{y:.1};--w:{width:.1};--h:{height:.1}")
}

fn write_colors(theme: Option<Theme>) -> String {
    theme
        .map(|theme| shell::write_color_variables(&theme))
        .unwrap_or_default()
}

fn write_slide<'a>(
    presentation: &Presentation,
    layout: &'a SlideLayout,
) -> Result<SlideMarkup<'a>> {
    let mut writer = TextWriter {
        presentation,
        layout,
        output: String::new(),
    };
    for placed in &layout.backgrounds {
        let image = write_image(placed.image, (placed.frame.width, placed.frame.height));
        writer.output += &format!(
            r#"<div class="background" style="{}">{image}</div>"#,
            write_position(placed.clip)
        );
    }
    if let Some(heading) = &layout.heading {
        write_label(&mut writer, "h2", "heading", heading)?;
    }
    for part in &layout.parts {
        match part {
            PartLayout::Text {
                elements, frame, ..
            } => {
                let (position, column) = (write_position(*frame), layout.column);
                writer.output += &format!(
                    r#"<div class="words" style="{position};--size:{:.1}">"#,
                    column.font.size
                );
                writer.write_elements(elements, column)?;
                writer.output += "</div>";
            }
            PartLayout::Figures(figures) => {
                for figure in figures {
                    writer.output += &write_figure(figure, &layout.theme)?;
                }
            }
        }
    }
    for margin in &layout.margins {
        write_label(&mut writer, "p", "margin", margin)?;
    }
    Ok(SlideMarkup {
        colors: write_colors(Some(layout.theme).filter(|theme| *theme != presentation.theme)),
        canvas: writer.output,
        notes: &layout.slide.content.notes,
    })
}

fn write_label(writer: &mut TextWriter, tag: &str, class: &str, label: &Label) -> Result<()> {
    writer.output += &format!(
        r#"<{tag} class="{class}"{} style="{};--size:{:.1}">"#,
        text::write_alignment(label.alignment),
        write_position(label.frame),
        label.column.font.size
    );
    writer.write_text(&label.text, label.column)?;
    writer.output += &format!("</{tag}>");
    Ok(())
}

/// A live block has its picture too, for print and for a browser with no script.
fn write_figure(figure: &PlacedFigure, theme: &Theme) -> Result<String> {
    let class = if figure.source.live.is_some() {
        "figure still"
    } else {
        "figure"
    };
    let svg = figure.scene.write_svg(theme, Use::Inline)?;
    let mut output = format!(
        r#"<div class="{class}" style="{}">{svg}</div>"#,
        write_position(figure.frame)
    );
    if let Some(embed) = figure.source.live {
        let (zoom, _) = figure.compute_live_zoom();
        let (position, colors) = (
            write_position(figure.cell),
            write_colors(figure.source.theme),
        );
        output += &format!(
            r#"<div class="runs" style="{position};--zoom:{zoom:.3};{colors}">{}</div>"#,
            embed.fragment(Assets::Inline)?
        );
    }
    Ok(output)
}
