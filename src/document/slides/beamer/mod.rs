//! The deck for Beamer: text that TeX sets, and figures as TikZ.

mod characters;
mod images;
mod text;

use self::images::ImagePaths;
use self::text::{TextWriter, get_size_command};
use super::layout::{Label, MARGIN, PartLayout, PlacedFigure, SlideLayout, TOP};
use super::{DeckFiles, Presentation};
use crate::canvas::Frame;
use crate::canvas::tex::escape_text;
use crate::canvas::tikz::colours;
use crate::document::content::Alignment;
use crate::figure::step::SLIDE;
use crate::{Result, SIGNATURE};

/// A 16:9 frame is 160 mm wide.
const POINTS_PER_PIXEL: f32 = 455.24 / SLIDE.0;
/// In pixels: 7 points, and a little for rounding.
pub(super) const MIN_LABEL_SIZE: f32 = 7.05 / POINTS_PER_PIXEL;

/// How much more height Beamer's title and margins may take than the layout's, in pixels.
const TITLE_ALLOWANCE: f32 = 29.0;

pub(super) fn write(presentation: &Presentation) -> Result<DeckFiles> {
    let mut images = ImagePaths::new(presentation.output_path)?;
    let mut frames = String::new();
    for layout in &presentation.slides {
        frames += &write_frame(&mut TextWriter {
            presentation,
            layout,
            images: &mut images,
        })?;
    }
    let title = escape_text(presentation.title);
    let preamble = include_str!("../../../../templates/beamer.tex")
        .replace("<signature>", SIGNATURE)
        .replace("<colours>\n", &colours(&presentation.theme))
        .replace("<margin>", &format_length(MARGIN))
        .replace(
            "<characters>\n",
            &characters::write_declarations(title.chars().chain(frames.chars())),
        )
        .replace("<title>", &title);
    Ok(images.into_deck_files(format!("{preamble}{frames}\n\\end{{document}}\n")))
}

fn format_length(pixels: f32) -> String {
    format!("{:.2}pt", pixels * POINTS_PER_PIXEL)
}

fn write_frame(writer: &mut TextWriter) -> Result<String> {
    let layout = writer.layout;
    let content = &layout.slide.content;
    let mut settings = String::new();
    if layout.theme != writer.presentation.theme {
        settings += &colours(&layout.theme);
        settings += "\\applycolours\n";
    }
    let (left, right) = (
        layout.area.x - MARGIN,
        SLIDE.0 - MARGIN - layout.area.right(),
    );
    if left + right > 0.5 {
        settings += &format!(
            "\\narrowframe{{{}}}{{{}}}\n",
            format_length(left.max(0.0)),
            format_length(right.max(0.0))
        );
    }
    settings += &write_backgrounds(writer)?;
    let mut margins = String::new();
    for label in &layout.margins {
        let command = match label.alignment {
            _ if label.frame.y < TOP => "\\header",
            Alignment::Left => "\\footer",
            _ => "\\pagenumber",
        };
        margins += &format!("{command}{{{}}}\n", writer.write_text(&label.text)?);
    }
    let heading = layout
        .heading
        .as_ref()
        .map(|heading| write_heading(writer, heading))
        .transpose()?;
    let notes: Vec<_> = content
        .notes
        .iter()
        .flat_map(|note| note.lines())
        .map(escape_text)
        .collect();
    let notes = if notes.is_empty() {
        String::new()
    } else {
        format!("\\note{{{}}}\n", notes.join("\\par\n"))
    };
    let body = write_body(writer)?;
    let body = match heading {
        Some(heading) if content.is_centered => {
            format!("\\leadtitle{{{heading}}}\n{body}")
        }
        Some(heading) => format!("\\frametitle{{{heading}}}\n{body}"),
        None => format!("\\notitle\n{body}"),
    };
    let position = if content.is_centered { "c" } else { "t" };
    Ok(format!(
        "\n{{{margins}{settings}\\begin{{frame}}[{position}]\n{body}\n{notes}\\end{{frame}}}}\n"
    ))
}

fn write_heading(writer: &mut TextWriter, heading: &Label) -> Result<String> {
    Ok(format!(
        "{} {}",
        get_size_command(heading.column.font.size),
        writer.write_text(&heading.text)?
    ))
}

fn write_backgrounds(writer: &mut TextWriter) -> Result<String> {
    let mut output = String::new();
    for placed in &writer.layout.backgrounds {
        let format_point =
            |(x, y): (f32, f32)| format!("({},{})", format_length(x), format_length(-y));
        let Frame { x, y, .. } = placed.clip;
        output += &format!(
            "\\backgroundimage{{{} rectangle {}}}{{{}}}{{{}}}",
            format_point((x, y)),
            format_point((placed.clip.right(), placed.clip.bottom())),
            format_point(placed.frame.centre()),
            writer.write_image(placed.image, (placed.frame.width, placed.frame.height))?
        );
    }
    Ok(if output.is_empty() {
        output
    } else {
        format!("\\backgrounds{{{output}}}\n")
    })
}

fn write_body(writer: &mut TextWriter) -> Result<String> {
    let layout = writer.layout;
    let mut parts = Vec::new();
    for part in &layout.parts {
        parts.push(match part {
            PartLayout::Text {
                elements, frame, ..
            } => format!(
                "\\begin{{textcolumn}}{{{}}}{{{}}}{}\n{}\n\\end{{textcolumn}}",
                format_length(frame.width),
                format_length(if layout.parts.len() == 1 {
                    layout.area.bottom() - frame.y - TITLE_ALLOWANCE
                } else {
                    frame.height
                }),
                get_size_command(layout.column.font.size),
                writer.write_elements(elements, layout.column)?
            ),
            PartLayout::Figures(figures) => {
                let figures = figures
                    .iter()
                    .map(|figure| write_figure(figure, layout))
                    .collect::<Result<Vec<_>>>()?;
                format!("\\figurerow{{%\n{}}}", figures.join("\\hfil\n"))
            }
        });
    }
    Ok(match &parts[..] {
        [text, figure] if layout.is_inset => format!("\\inset{{{text}}}{{{figure}}}"),
        _ => parts.join("\n\n"),
    })
}

fn write_figure(figure: &PlacedFigure, layout: &SlideLayout) -> Result<String> {
    let picture = figure.scene.tikz_picture(&layout.theme, false)?;
    Ok(format!(
        "\\resizebox{{{}}}{{!}}{{%\n{picture}}}%\n",
        format_length(figure.frame.width)
    ))
}
