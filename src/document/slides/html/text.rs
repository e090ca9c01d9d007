//! The elements of a slide as HTML, which the browser breaks into lines.

use super::get_image_class;
use crate::Result;
use crate::canvas::svg::Escaped;
use crate::document::content::{
    Alignment, Element, ImageUse, Inline, List, Marker, RichText, RowKind, Style, Table,
};
use crate::document::html::write_listing;
use crate::document::slides::Presentation;
use crate::document::slides::layout::SlideLayout;
use crate::document::typeset::{Column, tokenize_line};
use crate::export::LinkTarget;
use crate::math::{MathBox, Script, TypesetFormula};

pub struct TextWriter<'a> {
    pub presentation: &'a Presentation<'a>,
    pub layout: &'a SlideLayout<'a>,
    pub output: String,
}

pub fn write_alignment(alignment: Alignment) -> &'static str {
    match alignment {
        Alignment::Left => "",
        Alignment::Center => r#" data-align="center""#,
        Alignment::Right => r#" data-align="right""#,
    }
}

pub fn write_image(image: &ImageUse, (width, height): (f32, f32)) -> String {
    let role = match image.description.as_str() {
        "" => String::new(),
        description => format!(r#" role="img" aria-label="{}""#, Escaped(description)),
    };
    let opacity = if image.opacity < 1.0 {
        format!(";opacity:{}", image.opacity)
    } else {
        String::new()
    };
    format!(
        r#"<span class="image {}"{role} style="--w:{width:.1};--h:{height:.1}{opacity}"></span>"#,
        get_image_class(&image.image)
    )
}

impl TextWriter<'_> {
    pub fn write_elements(&mut self, elements: &[Element], column: Column) -> Result<()> {
        elements
            .iter()
            .try_for_each(|element| self.write_element(element, column))
    }

    fn write_element(&mut self, element: &Element, column: Column) -> Result<()> {
        match element {
            Element::Paragraph(text, alignment) => {
                self.write_text_element("p", "", text, *alignment, column)?
            }
            Element::Heading(level, text, alignment) => {
                let font = column.get_heading_font(*level);
                self.write_text_element(
                    "h3",
                    &format!(r#" style="--size:{:.1}""#, font.size),
                    text,
                    *alignment,
                    column.with_font(font),
                )?;
            }
            Element::Math(math) => {
                self.output += &format!(
                    r#"<div class="display" style="--size:{:.1}">"#,
                    column.get_math_font(math).size
                );
                self.write_math(math)?;
                self.output += "</div>";
            }
            Element::Code(code) => {
                let attributes = format!(r#" style="--size:{:.1}""#, column.get_code_size());
                self.output += &write_listing(&code.snippets, &attributes, |line| {
                    tokenize_line(code, line)
                });
            }
            Element::Table(table) => self.write_table(table, column)?,
            Element::List(list) => self.write_list(list, column)?,
            Element::Quote(elements) => {
                self.output += "<blockquote>";
                self.write_elements(
                    elements,
                    column.with_width(column.width - column.get_quote_indent()),
                )?;
                self.output += "</blockquote>";
            }
            Element::Rule => self.output += "<hr>",
        }
        Ok(())
    }

    fn write_text_element(
        &mut self,
        tag: &str,
        attributes: &str,
        text: &RichText,
        alignment: Alignment,
        column: Column,
    ) -> Result<()> {
        self.output += &format!(r#"<{tag}{}{attributes}>"#, write_alignment(alignment));
        self.write_text(text, column)?;
        self.output += &format!("</{tag}>");
        Ok(())
    }

    fn write_list(&mut self, list: &List, column: Column) -> Result<()> {
        let indent = column.get_list_indent(list);
        let (tag, start) = list.start.map_or(("ul", String::new()), |start| {
            ("ol", format!(r#" start="{start}""#))
        });
        self.output += &format!(r#"<{tag}{start} style="--indent:{indent:.1}">"#);
        for (index, item) in list.items.iter().enumerate() {
            self.output += if list.is_incremental {
                r#"<li class="fragment""#
            } else {
                "<li"
            };
            if let marker @ Marker::Checkbox(_) = list.get_marker(index) {
                self.output += &format!(r#" style="list-style-type:'{marker} '""#);
            }
            self.output.push('>');
            self.write_elements(&item.elements, column.with_width(column.width - indent))?;
            self.output += "</li>";
        }
        self.output += &format!("</{tag}>");
        Ok(())
    }

    fn write_table(&mut self, table: &Table, column: Column) -> Result<()> {
        self.output += "<table>";
        for width in column.compute_column_widths(table) {
            self.output += &format!(
                r#"<col style="width:{:.1}%">"#,
                100.0 * width / column.width
            );
        }
        for row in &table.rows {
            self.output += if row.kind == RowKind::Emphasized {
                r#"<tr class="best">"#
            } else {
                "<tr>"
            };
            for (cell, alignment) in row.cells.iter().zip(&table.alignments) {
                let is_header = row.kind == RowKind::Header && !cell.is_empty();
                let (tag, scope) = if is_header {
                    ("th", r#" scope="col""#)
                } else {
                    ("td", "")
                };
                self.write_text_element(tag, scope, cell, *alignment, column)?;
            }
            self.output += "</tr>";
        }
        self.output += "</table>";
        Ok(())
    }

    pub fn write_text(&mut self, text: &RichText, column: Column) -> Result<()> {
        for inline in &text.0 {
            let tags = inline
                .get_style()
                .map(|style| self.list_tags(style, column))
                .unwrap_or_default();
            self.output.extend(
                tags.iter()
                    .map(|(name, attributes)| format!("<{name}{attributes}>")),
            );
            match inline {
                Inline::Text(text, _) => self.output += &Escaped(text).to_string(),
                Inline::Math(math, _) => self.write_math(math)?,
                Inline::Image(image, _) => {
                    self.output += &write_image(image, self.layout.find_image_size(image))
                }
                Inline::LineBreak => self.output += "<br>",
            }
            self.output
                .extend(tags.iter().rev().map(|(name, _)| format!("</{name}>")));
        }
        Ok(())
    }

    /// The name and the attributes of each element that applies `style`, from the outermost.
    fn list_tags(&self, style: &Style, column: Column) -> Vec<(&'static str, String)> {
        let mut tags = Vec::new();
        match style
            .link
            .as_ref()
            .and_then(|link| self.presentation.resolve_link(link))
        {
            Some(LinkTarget::Url(url)) => tags.push((
                "a",
                format!(r#" href="{}" target="_blank" rel="noopener""#, Escaped(url)),
            )),
            Some(LinkTarget::Page(index)) => {
                tags.push(("a", format!(r##" href="#{}""##, index + 1)))
            }
            None => {}
        }
        if let Some(ink) = style.ink {
            tags.push((
                "span",
                format!(r#" style="color:#{:06x}""#, self.layout.theme.colour(ink)),
            ));
        }
        let flags = [
            (style.is_bold, "b"),
            (style.is_italic, "i"),
            (style.is_underlined, "u"),
            (style.is_struck, "s"),
            (style.is_highlighted, "mark"),
        ];
        tags.extend(
            flags
                .into_iter()
                .filter(|(is_set, _)| *is_set)
                .map(|(_, name)| (name, String::new())),
        );
        let sized_flags = [
            (style.script == Script::Subscript, "sub"),
            (style.script == Script::Superscript, "sup"),
            (style.is_small, "small"),
            (style.is_code, "code"),
        ];
        let size = format!(r#" style="--size:{:.1}""#, column.apply_style(style).size);
        tags.extend(
            sized_flags
                .into_iter()
                .filter(|(is_set, _)| *is_set)
                .map(|(_, name)| (name, size.clone())),
        );
        tags
    }

    /// Outlines, which look the same whatever fonts the viewer has, and MathML for assistive technology.
    fn write_math(&mut self, math: &TypesetFormula) -> Result<()> {
        self.output += &format!(
            r#"<span class="math" role="math" aria-label="{}">"#,
            Escaped(&math.formula.to_string())
        );
        for MathBox { scene, ascent } in &math.boxes {
            let [width, height, shift] = [scene.width, scene.height, ascent - scene.height]
                .map(|units| units / MathBox::TEXT_SIZE);
            self.output += &scene.to_decorative_svg(&format!(
                r#"viewBox="0 0 {:.1} {:.1}" text-anchor="middle" style="width:{width:.3}em;height:{height:.3}em;vertical-align:{shift:.3}em""#,
                scene.width, scene.height
            ))?;
        }
        self.output += &format!(
            r#"<span class="assistive">{}</span></span>"#,
            math.formula.to_mathml()
        );
        Ok(())
    }
}
