//! The elements of a slide as LaTeX, which TeX breaks into lines.

use super::format_length;
use super::images::ImagePaths;
use crate::Result;
use crate::canvas::tex::escape_text;
use crate::document::content::{
    Alignment, Code, Element, ImageUse, Inline, List, Marker, RichText, RowKind, Style, Table,
};
use crate::document::slides::Presentation;
use crate::document::slides::layout::SlideLayout;
use crate::document::typeset::{Column, tokenize_line};
use crate::export::LinkTarget;
use crate::lesson::listing::Token;
use crate::math::{MathMode, Script};
use crate::outline::Role;

/// LaTeX's size commands, each with the least size of the layout, in pixels, that it stands for. TeX's
/// letters are narrower, and its lines closer, than the layout's. At 10 points, the smallest is 7 points.
const SIZE_COMMANDS: [(f32, &str); 9] = [
    (64.0, "\\Huge"),
    (54.0, "\\huge"),
    (45.0, "\\LARGE"),
    (37.0, "\\Large"),
    (31.0, "\\large"),
    (26.0, "\\normalsize"),
    (23.5, "\\small"),
    (21.0, "\\footnotesize"),
    (0.0, "\\scriptsize"),
];

const MAX_WORD_BYTES: usize = 40;

pub fn get_size_command(pixels: f32) -> &'static str {
    SIZE_COMMANDS
        .iter()
        .find(|(min_size, _)| pixels >= *min_size)
        .map_or("", |(_, command)| command)
}

fn get_alignment_command(alignment: Alignment) -> &'static str {
    match alignment {
        Alignment::Left => "\\raggedright",
        Alignment::Center => "\\centering",
        Alignment::Right => "\\raggedleft",
    }
}

pub struct TextWriter<'a> {
    pub presentation: &'a Presentation<'a>,
    pub layout: &'a SlideLayout<'a>,
    pub images: &'a mut ImagePaths,
}

impl TextWriter<'_> {
    pub fn write_elements(&mut self, elements: &[Element], column: Column) -> Result<String> {
        let parts = elements
            .iter()
            .map(|element| self.write_element(element, column));
        Ok(parts.collect::<Result<Vec<_>>>()?.join("\n\n"))
    }

    fn write_element(&mut self, element: &Element, column: Column) -> Result<String> {
        Ok(match element {
            Element::Paragraph(text, Alignment::Left) => self.write_text(text)?,
            Element::Paragraph(text, alignment) => format!(
                "{{{} {}\\par}}",
                get_alignment_command(*alignment),
                self.write_text(text)?
            ),
            Element::Heading(level, text, alignment) => {
                let size = get_size_command(column.get_heading_font(*level).size);
                format!(
                    "{{{size}\\bfseries{} {}\\par}}",
                    get_alignment_command(*alignment),
                    self.write_text(text)?
                )
            }
            Element::Math(math) => {
                format!(
                    "{{{}\\displayed{{{}}}}}",
                    get_size_command(column.get_math_font(math).size),
                    math.formula.to_tex()
                )
            }
            Element::Code(code) => format!(
                "\\codeblock{{{}\n{}}}",
                get_size_command(column.get_code_size()),
                write_code(code)
            ),
            Element::Table(table) => self.write_table(table, column)?,
            Element::List(list) => self.write_list(list, column)?,
            Element::Quote(elements) => {
                let inner = column.with_width(column.width - column.get_quote_indent());
                format!("\\quoted{{{}}}", self.write_elements(elements, inner)?)
            }
            Element::Rule => "\\divider".into(),
        })
    }

    fn write_list(&mut self, list: &List, column: Column) -> Result<String> {
        let (environment, argument) = match list.start {
            Some(start) => ("numbered", format!("{{{start}}}")),
            None => ("bulleted", String::new()),
        };
        let mut output = format!("\\begin{{{environment}}}{argument}\n");
        for (index, item) in list.items.iter().enumerate() {
            let label = match list.get_marker(index) {
                Marker::Checkbox(is_checked) => {
                    if is_checked {
                        "[\\checkedbox]"
                    } else {
                        "[$\\square$]"
                    }
                }
                Marker::Bullet | Marker::Number(_) => "",
            };
            let inner = column.with_width(column.width - column.get_list_indent(list));
            // An item with a label of its own does not count by itself.
            if list.start.is_some() && !label.is_empty() {
                output += "\\stepcounter{listitem}";
            }
            output += &format!(
                "\\item{label} {}\n",
                self.write_elements(&item.elements, inner)?
            );
        }
        Ok(output + &format!("\\end{{{environment}}}"))
    }

    fn write_table(&mut self, table: &Table, column: Column) -> Result<String> {
        let mut specification = String::from("@{}");
        for (width, alignment) in column
            .compute_column_widths(table)
            .into_iter()
            .zip(&table.alignments)
        {
            let padding = column.get_cell_padding();
            specification += &format!(
                ">{{{}\\arraybackslash}}p{{{}}}@{{\\hspace{{{}}}}}",
                get_alignment_command(*alignment),
                format_length(width - padding),
                format_length(padding * 0.8)
            );
        }
        let mut output = format!("\\begin{{tabular}}[t]{{{specification}}}\n");
        for row in &table.rows {
            let mut cells = Vec::new();
            for cell in &row.cells {
                let text = self.write_text(cell)?;
                cells.push(match row.kind {
                    RowKind::Header => format!("\\textcolor{{st-muted}}{{{text}}}"),
                    RowKind::Body => text,
                    RowKind::Emphasized => {
                        format!("\\textcolor{{st-optimal}}{{\\textbf{{{text}}}}}")
                    }
                });
            }
            output += &format!("{} \\\\ \\hline\n", cells.join(" & "));
        }
        Ok(output + "\\end{tabular}")
    }

    pub fn write_text(&mut self, text: &RichText) -> Result<String> {
        let mut output = String::new();
        for inline in &text.0 {
            output += &match inline {
                Inline::Text(text, style) => {
                    let escape = if style.is_code {
                        escape_code
                    } else {
                        escape_text
                    };
                    // An underline, a strike or a highlight is a box, so each word has its own.
                    let words: Vec<_> = split_words(text)
                        .map(|word| decorate(escape(word), style))
                        .collect();
                    let separator = if has_decoration(style)
                        || style.is_code
                        || words.len() > text.split(' ').count()
                    {
                        "\\allowbreak{}"
                    } else {
                        ""
                    };
                    // `\textcolor` drops a space at the start of its argument.
                    let guard = if text.starts_with(' ') && style.get_ink().is_some() {
                        "{}"
                    } else {
                        ""
                    };
                    self.apply_style(guard.to_owned() + &words.join(separator), style)
                }
                Inline::Math(math, style) => {
                    let prefix = if math.formula.mode == MathMode::Display {
                        "\\displaystyle "
                    } else {
                        ""
                    };
                    self.apply_style(
                        decorate(format!("\\({prefix}{}\\)", math.formula.to_tex()), style),
                        style,
                    )
                }
                Inline::Image(image, style) => {
                    let image = self.write_image(image, self.layout.find_image_size(image))?;
                    self.apply_style(format!("\\inlineimage{{{image}}}"), style)
                }
                Inline::LineBreak => "\\linefeed\n".into(),
            };
        }
        // `\item` would take a leading bracket for its optional argument.
        Ok(if output.starts_with(['[', '*']) {
            format!("{{}}{output}")
        } else {
            output
        })
    }

    pub fn write_image(&mut self, image: &ImageUse, (width, height): (f32, f32)) -> Result<String> {
        let path = self.images.get_relative_path(&image.image)?;
        let graphic = format!(
            "\\includegraphics[width={},height={}]{{{path}}}",
            format_length(width),
            format_length(height)
        );
        Ok(if image.opacity < 1.0 {
            format!(
                "\\tikz\\node[inner sep=0pt,opacity={}]{{{graphic}}};",
                image.opacity
            )
        } else {
            graphic
        })
    }

    fn apply_style(&self, mut source: String, style: &Style) -> String {
        let commands = [
            (style.is_code, "\\texttt"),
            (style.is_bold, "\\textbf"),
            (style.is_italic, "\\emph"),
            (style.script == Script::Subscript, "\\textsubscript"),
            (style.script == Script::Superscript, "\\textsuperscript"),
        ];
        for (_, command) in commands.into_iter().filter(|(is_set, _)| *is_set) {
            source = format!("{command}{{{source}}}");
        }
        if style.is_small {
            source = format!(
                "{{{} {source}}}",
                get_size_command(self.layout.column.apply_style(style).size)
            );
        }
        if let Some(ink) = style.get_ink() {
            source = format!(
                "\\textcolor[HTML]{{{:06X}}}{{{source}}}",
                self.layout.theme.colour(ink)
            );
        }
        match style
            .link
            .as_ref()
            .and_then(|link| self.presentation.resolve_link(link))
        {
            Some(LinkTarget::Url(url)) => format!("\\href{{{}}}{{{source}}}", escape_url(url)),
            Some(LinkTarget::Page(index)) => {
                format!("\\hyperlink{{Navigation{}}}{{{source}}}", index + 1)
            }
            None => source,
        }
    }
}

fn has_decoration(style: &Style) -> bool {
    style.is_underlined || style.is_struck || style.is_highlighted
}

fn decorate(mut source: String, style: &Style) -> String {
    for (is_set, command) in [
        (style.is_underlined, "\\underlined"),
        (style.is_struck, "\\struck"),
        (style.is_highlighted, "\\marked"),
    ] {
        if is_set {
            source = format!("{command}{{{source}}}");
        }
    }
    source
}

/// The parts between which a line may break: words, and pieces of a word that is too long for a line.
fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(' ')
        .flat_map(|word| word.split_inclusive(move |_| word.len() > MAX_WORD_BYTES))
}

/// Keeps every space, straight quotes and the width of each character.
fn escape_code(text: &str) -> String {
    let convert_character = |character: char| match character {
        '\'' => "\\straightquote{}".into(),
        _ if character.is_ascii() => character.to_string(),
        _ => format!("\\codecell{{{character}}}"),
    };
    escape_text(&text.replace(' ', "\u{a0}"))
        .chars()
        .map(convert_character)
        .collect()
}

/// A link has no brace, backslash or other character that is not valid in a URL.
fn escape_url(url: &str) -> String {
    url.replace('%', "\\%")
        .replace('#', "\\#")
        .replace('&', "\\&")
        .replace('~', "\\string~")
}

fn write_code(code: &Code) -> String {
    let mut output = String::new();
    for snippet in &code.snippets {
        for (index, line) in snippet.lines.iter().enumerate() {
            output += "\\strut{}";
            if snippet.role != Role::Plain {
                let label = if index == 0 { snippet.role.label() } else { "" };
                output += &format!(
                    "\\codelabel{{st-{}}}{{{label}}}",
                    snippet.role.ink().name().unwrap_or_default()
                );
            }
            for (token, text) in tokenize_line(code, line) {
                output += &match token {
                    Token::Plain => escape_code(text),
                    _ => format!("\\{}{{{}}}", token.name(), escape_code(text)),
                };
            }
            output += "\\par\n";
        }
    }
    output
}
