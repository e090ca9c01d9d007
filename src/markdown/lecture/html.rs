//! HTML in a lecture, converted to the same elements as Markdown. None of it is copied to an output.

use std::collections::BTreeMap;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::builder::{ContainerKind, Format};
use super::directives::parse_color;
use super::image_syntax::ImageOptions;
use super::reader::Reader;
use crate::document::content::{Alignment, Element, Inline, Length, RowKind};
use crate::math::Script;

/// As in CommonMark.
const MAX_LIST_START: u32 = 999_999_999;
const MAX_SPAN: usize = 100;

/// What an element means on a slide.
enum Meaning {
    /// Its contents are shown, in this format if it has one.
    Inline(Option<Format>),
    /// It begins and ends a paragraph.
    Block,
    /// Like `Block`, but it exists to be styled, which gets a notice.
    Layout,
    Heading(u8),
    Container(ContainerKind),
    Preformatted,
    LineBreak,
    Rule,
    Image,
    /// Its contents are code for the browser.
    Skipped,
    /// Its contents would be missing from the slide.
    Unsupported,
}

/// `None` for a name that is not an element, as in `vector<int>`. Marp shows that as text.
fn get_meaning(name: &str) -> Option<Meaning> {
    let format = match name {
        "b" | "strong" => Format::Bold,
        "i" | "em" | "cite" | "var" | "dfn" => Format::Italic,
        "u" | "ins" => Format::Underline,
        "s" | "del" | "strike" => Format::Strike,
        "code" | "kbd" | "samp" | "tt" => Format::Code,
        "mark" => Format::Highlight,
        "small" => Format::Small,
        "sub" => Format::Script(Script::Subscript),
        "sup" => Format::Script(Script::Superscript),
        "a" | "span" | "font" | "abbr" | "big" | "q" | "time" | "wbr" | "picture" | "source"
        | "thead" | "tbody" | "tfoot" | "col" | "colgroup" => {
            return Some(Meaning::Inline(None));
        }
        "p" | "center" | "figure" | "figcaption" | "caption" | "dl" | "dt" | "dd" | "address"
        | "summary" => return Some(Meaning::Block),
        "div" | "section" | "article" | "aside" | "header" | "footer" | "main" | "nav"
        | "details" => return Some(Meaning::Layout),
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
            return name[1..].parse().ok().map(Meaning::Heading);
        }
        "blockquote" => return Some(Meaning::Container(ContainerKind::Quote)),
        "ul" | "ol" => return Some(Meaning::Container(ContainerKind::List)),
        "li" => return Some(Meaning::Container(ContainerKind::Item)),
        "table" => return Some(Meaning::Container(ContainerKind::Table)),
        "tr" => return Some(Meaning::Container(ContainerKind::Row)),
        "td" | "th" => return Some(Meaning::Container(ContainerKind::Cell)),
        "pre" => return Some(Meaning::Preformatted),
        "br" => return Some(Meaning::LineBreak),
        "hr" => return Some(Meaning::Rule),
        "img" => return Some(Meaning::Image),
        "style" | "script" | "link" => return Some(Meaning::Skipped),
        "iframe" | "video" | "audio" | "svg" | "canvas" | "object" | "embed" | "math" => {
            return Some(Meaning::Unsupported);
        }
        _ => return None,
    };
    Some(Meaning::Inline(Some(format)))
}

/// An element's attributes, and the declarations of its `style` attribute.
struct Properties(BTreeMap<String, String>);

impl Properties {
    fn new(tag: &StartTag<usize>) -> Self {
        let decode = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut properties: BTreeMap<_, _> = tag
            .attributes
            .iter()
            .map(|(name, value)| (decode(name), decode(value)))
            .collect();
        let style = properties.remove("style").unwrap_or_default();
        let declarations = style
            .split(';')
            .filter_map(|declaration| declaration.split_once(':'));
        properties.extend(
            declarations.map(|(name, value)| (name.trim().to_lowercase(), value.trim().to_owned())),
        );
        properties.retain(|name, _| {
            !["id", "name", "title", "target", "rel", "lang"].contains(&name.as_str())
        });
        Self(properties)
    }

    /// Removes a property if `parse` accepts its value, so that those which remain were not applied.
    fn take<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        parse(self.0.get(name)?).inspect(|_| drop(self.0.remove(name)))
    }

    fn take_text(&mut self, name: &str) -> Option<String> {
        self.0.remove(name)
    }

    fn take_formats(&mut self) -> Vec<Format> {
        let parse_alignment = |value: &str| match value {
            "left" => Some(Format::Align(Alignment::Left)),
            "center" => Some(Format::Align(Alignment::Center)),
            "right" => Some(Format::Align(Alignment::Right)),
            _ => None,
        };
        let formats = [
            self.take("align", parse_alignment),
            self.take("text-align", parse_alignment),
            self.take("color", |value| parse_color(value).map(Format::Color)),
            self.take("font-weight", |value| {
                (value == "bold").then_some(Format::Bold)
            }),
            self.take("font-style", |value| {
                (value == "italic").then_some(Format::Italic)
            }),
        ];
        formats.into_iter().flatten().collect()
    }
}

impl Reader<'_> {
    /// `html` is a whole block, or one inline tag. It begins on the current line.
    pub fn read_html(&mut self, html: &str) {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        let mut preformatted: Option<String> = None;
        let (mut counted_bytes, first_line) = (0, self.line);
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            let mut get_source = |reader: &mut Self, span: html5gum::Span| {
                reader.line += html
                    .get(counted_bytes..span.start)
                    .map_or(0, |skipped| skipped.matches('\n').count());
                counted_bytes = counted_bytes.max(span.start);
                html.get(span.start..span.end).unwrap_or_default()
            };
            match token {
                Token::EndTag(tag) if self.skipped_tag.is_some() => drop(
                    self.skipped_tag
                        .take_if(|name| *name.as_bytes() == **tag.name),
                ),
                _ if self.skipped_tag.is_some() => {}
                Token::StartTag(tag) => {
                    let source = get_source(self, tag.span);
                    match get_meaning(&String::from_utf8_lossy(&tag.name)) {
                        Some(Meaning::Preformatted) => preformatted = Some(String::new()),
                        Some(Meaning::LineBreak) if preformatted.is_some() => {
                            self.read_html_text("\n", &mut preformatted)
                        }
                        Some(Meaning::Inline(_)) if preformatted.is_some() => {}
                        Some(meaning) => self.open_element(&tag, meaning),
                        None => self.read_html_text(source, &mut preformatted),
                    }
                }
                Token::EndTag(tag) => {
                    let (source, name) = (
                        get_source(self, tag.span),
                        String::from_utf8_lossy(&tag.name),
                    );
                    match get_meaning(&name) {
                        Some(Meaning::Preformatted) => self.end_preformatted(&mut preformatted),
                        Some(meaning) => self.close_element(&name, meaning),
                        None => self.read_html_text(source, &mut preformatted),
                    }
                }
                Token::String(text) => {
                    self.read_html_text(&String::from_utf8_lossy(&text), &mut preformatted)
                }
                Token::Comment(comment) => {
                    get_source(self, comment.span);
                    self.read_comment(&String::from_utf8_lossy(&comment));
                }
                Token::Error(error)
                    if matches!(
                        *error,
                        html5gum::Error::EofInComment | html5gum::Error::NestedComment
                    ) =>
                {
                    self.line = first_line;
                    return self.report_unclosed_comment();
                }
                Token::Error(error) if *error == html5gum::Error::EofInTag => self.add_error(
                    "this tag is never closed; end it with >, or write \\< for the sign",
                ),
                _ => {}
            }
        }
        self.end_preformatted(&mut preformatted);
    }

    fn read_html_text(&mut self, text: &str, preformatted: &mut Option<String>) {
        match preformatted {
            Some(code) => *code += text,
            None => self.read_text(text),
        }
    }

    fn end_preformatted(&mut self, preformatted: &mut Option<String>) {
        if let Some(code) = preformatted.take().filter(|code| !code.is_empty()) {
            self.add_code("", code.strip_prefix('\n').unwrap_or(&code));
        }
    }

    fn open_element(&mut self, tag: &StartTag<usize>, meaning: Meaning) {
        let name = String::from_utf8_lossy(&tag.name);
        let mut properties = Properties::new(tag);
        let mut formats = properties.take_formats();
        let has_contents = !tag.self_closing && !matches!(&*name, "link" | "embed");
        match meaning {
            Meaning::Inline(format) => {
                if matches!(format, Some(Format::Script(_)))
                    && self.builder.get_style().script != Script::None
                {
                    self.add_error(format!("<{name}> cannot be inside <sub> or <sup>; write a formula, such as $2^{{2^n}}$"));
                }
                formats.extend(format);
                formats.extend(
                    properties
                        .take_text("href")
                        .and_then(|url| self.create_link(&url)),
                );
            }
            Meaning::Block => {
                self.builder.end_paragraph();
                formats.extend((name == "center").then_some(Format::Align(Alignment::Center)));
            }
            Meaning::Layout => {
                self.builder.end_paragraph();
                if formats.is_empty() || !properties.0.is_empty() {
                    self.add_notice(format!(
                        "the layout of <{name}> is skipped, and its contents are shown in order"
                    ));
                }
                properties.0.clear();
            }
            Meaning::Heading(level) => self.builder.begin_heading(level),
            Meaning::Container(kind) => {
                let start = (name == "ol").then(|| {
                    properties
                        .take("start", |value| {
                            value.parse().ok().filter(|start| *start <= MAX_LIST_START)
                        })
                        .unwrap_or(1)
                });
                let [column_span, row_span] = ["colspan", "rowspan"].map(|name| {
                    properties
                        .take(name, |value| {
                            value
                                .parse()
                                .ok()
                                .filter(|span| (1..=MAX_SPAN).contains(span))
                        })
                        .unwrap_or(1)
                });
                if let Some(container) = self.open_container(kind) {
                    (container.list.start, container.span) = (start, (column_span, row_span));
                }
                if let Some(container) = self
                    .builder
                    .find_container(ContainerKind::Row)
                    .filter(|_| name.starts_with('t') && kind == ContainerKind::Cell)
                {
                    let is_header = name == "th"
                        && (container.row.cells.is_empty()
                            || container.row.kind == RowKind::Header);
                    container.row.kind = if is_header {
                        RowKind::Header
                    } else {
                        RowKind::Body
                    };
                }
            }
            Meaning::LineBreak => self.builder.push_inline(Inline::LineBreak),
            Meaning::Rule => self.builder.push_element(Element::Rule),
            Meaning::Image => {
                let options = ImageOptions {
                    description: self
                        .expand_placeholders(&properties.take_text("alt").unwrap_or_default()),
                    width: properties.take("width", Length::parse),
                    height: properties.take("height", Length::parse),
                    ..ImageOptions::default()
                };
                self.add_image(&properties.take_text("src").unwrap_or_default(), options);
            }
            Meaning::Skipped | Meaning::Unsupported => {
                match meaning {
                    Meaning::Skipped => self.add_notice(format!(
                        "<{name}> is skipped: CSS and scripts are not applied"
                    )),
                    _ => self.add_error(format!(
                        "a slide cannot show <{name}>; use an image or a link"
                    )),
                }
                self.skipped_tag = has_contents.then(|| name.into_owned());
                return;
            }
            Meaning::Preformatted => {}
        }
        if !properties.0.is_empty() {
            let names: Vec<_> = properties
                .0
                .keys()
                .map(|name| name.replace(crate::words::is_unprintable, ""))
                .collect();
            self.add_notice(format!(
                "these properties of <{name}> are skipped: {}",
                names.join(", ")
            ));
        }
        if has_contents && !matches!(&*name, "br" | "hr" | "img" | "wbr" | "source" | "col") {
            self.builder.open_formats(&name, formats);
        }
    }

    fn close_element(&mut self, name: &str, meaning: Meaning) {
        match meaning {
            Meaning::Block | Meaning::Layout | Meaning::Heading(_) => self.builder.end_paragraph(),
            Meaning::Container(kind) => self.builder.close(kind),
            // Browsers read `</br>` as `<br>`.
            Meaning::LineBreak => self.builder.push_inline(Inline::LineBreak),
            _ => {}
        }
        self.builder.close_formats(name);
    }
}
