//! A user's SVG file. As in a browser's `<img>` element, it can load no other file.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};
use resvg::usvg::{ImageHrefResolver, Options, Tree, fontdb};

use super::Image;
use super::{SvgInspection, create_font_database, encode_png};
use crate::canvas::Font;
use crate::canvas::svg::{BASELINE, Escaped};
use crate::words::quoted;
use crate::{Error, Result};

/// The longer side of an SVG image's fallback PNG, in pixels.
const FALLBACK_SIDE: f32 = 1600.0;

/// The condensed font is about as wide as Helvetica, for which most diagrams are laid out.
static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    Arc::new(create_font_database([
        dejavu::sans_condensed::regular(),
        dejavu::sans_condensed::bold(),
    ]))
});

fn create_options() -> Options<'static> {
    Options {
        fontdb: FONTS.clone(),
        image_href_resolver: ImageHrefResolver {
            resolve_string: Box::new(|_, _| None),
            ..ImageHrefResolver::default()
        },
        ..Options::default()
    }
}

pub fn parse_image(image: &Image) -> Result<Tree> {
    Tree::from_data(image.get_bytes(), &create_options()).map_err(Error::render)
}

pub fn convert_svg_to_png(image: &Image) -> Result<Vec<u8>> {
    encode_png(
        &parse_image(image)?,
        FALLBACK_SIDE / image.size.0.max(image.size.1),
    )
}

pub fn inspect_svg(source: &str) -> Result<SvgInspection> {
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(source, options)
        .map_err(|cause| Error::Input(cause.to_string()))?;
    let tree = Tree::from_xmltree(&document, &create_options())
        .map_err(|cause| Error::Input(cause.to_string()))?;
    let find_elements = |name| {
        document
            .descendants()
            .filter(move |node| node.tag_name().name() == name)
    };
    let mut notices = Vec::new();
    let mut references = find_elements("image")
        .flat_map(|node| node.attributes())
        .filter(|attribute| attribute.name() == "href");
    if let Some(reference) =
        references.find(|reference| !reference.value().trim_start().starts_with("data:"))
    {
        notices.push(format!(
            "refers to the file {}, which is not shown; embed it in the SVG",
            quoted(reference.value())
        ));
    }
    let text: String = find_elements("text")
        .chain(find_elements("foreignObject"))
        .map(collect_text)
        .collect();
    if let Some(character) = Font::new(1.0).iter_missing_characters(&text).next() {
        notices.push(format!(
            "contains {}, which the bundled font lacks, so PDF and Beamer do not show it; convert its text to paths",
            quoted(&character.to_string())
        ));
    }
    let (mut portable_source, mut copied_bytes) = (String::new(), 0);
    for (range, replacement) in document.descendants().filter_map(replace_html_label) {
        if let Some(before) = source.get(copied_bytes..range.start) {
            portable_source.extend([before, &replacement]);
            copied_bytes = range.end;
        }
    }
    if copied_bytes > 0 {
        notices.push("has labels in HTML, which are plain text in every format but HTML".into());
    }
    Ok(SvgInspection {
        size: (tree.size().width(), tree.size().height()),
        portable_source: (copied_bytes > 0).then(|| portable_source + &source[copied_bytes..]),
        notices,
    })
}

/// With a line feed for each line break in HTML.
fn collect_text(element: Node) -> String {
    let convert_node = |node: Node| match node.tag_name().name() {
        "br" | "p" | "div" => "\n".to_owned(),
        _ if node.is_text() => node.text().unwrap_or_default().replace('\n', " "),
        _ => String::new(),
    };
    element.descendants().map(convert_node).collect()
}

/// Mermaid and draw.io write their labels as HTML, which only browsers draw. This returns a part of the source
/// that depends on such a label, and plain SVG to put there.
fn replace_html_label(node: Node) -> Option<(Range<usize>, String)> {
    let is_in_switch = node.parent()?.has_tag_name("switch");
    let label = match node.tag_name().name() {
        "foreignObject" if !is_in_switch => node,
        // draw.io's fallback text is cut short with dots.
        "text" if is_in_switch => node
            .prev_sibling_element()
            .filter(|label| label.has_tag_name("foreignObject"))?,
        // draw.io also links to a warning about that.
        "a" if node
            .attributes()
            .any(|attribute| attribute.value().ends_with("svg-export-text-problems")) =>
        {
            return Some((node.range(), String::new()));
        }
        _ => return None,
    };
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| {
        node.attribute(name)
            .and_then(|length| length.trim_end_matches("px").parse::<f32>().ok())
            .unwrap_or(0.0)
    });
    let text = collect_text(label);
    let lines: Vec<_> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let write_lines = |center: f32| -> String {
        let write_line = |(index, line): (usize, &&str)| {
            let shift = if index == 0 {
                -0.6 * (lines.len() - 1) as f32
            } else {
                1.2
            };
            format!(
                r#"<tspan x="{center}" dy="{shift}em">{}</tspan>"#,
                Escaped(line)
            )
        };
        lines.iter().enumerate().map(write_line).collect()
    };
    if is_in_switch {
        return Some((
            node.first_child()?.range().start..node.last_child()?.range().end,
            write_lines(x),
        ));
    }
    let font_size = (height / lines.len() as f32 / 1.5)
        .min(1.1 * width / Font::new(1.0).widest(&lines))
        .min(height);
    let baseline = y + height / 2.0 + font_size * BASELINE;
    let style = format!("font:{font_size}px sans-serif;text-anchor:middle;stroke:none");
    Some((
        node.range(),
        format!(
            r#"<text y="{baseline}" style="{style}">{}</text>"#,
            write_lines(x + width / 2.0)
        ),
    ))
}
