//! Markdown events to elements.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::builder::{ContainerKind, Format};
use super::image_syntax::ImageOptions;
use super::math_spans::{MaskedText, mask_math};
use super::reader::{Reader, find_intended_word};
use crate::document::content::{Alignment, Code, Element, Inline, RichText, RowKind, Style};
use crate::markdown::blocks::{self, DocBlock, LineIndex};
use crate::math::{MathMode, notation};
use crate::outline::Snippet;
use crate::words::{is_unprintable, quoted};

/// Fences in these languages hold no program, so nothing in them is highlighted.
const PLAIN_LANGUAGES: [&str; 9] = [
    "",
    "text",
    "txt",
    "plain",
    "plaintext",
    "console",
    "diff",
    "math",
    "mermaid",
];

pub fn parse_events(source: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    Parser::new_ext(source, options).into_offset_iter()
}

/// Joins adjacent texts. A backslash escape leaves a gap, so an escaped character begins a new text.
fn parse_merged_events(source: &str) -> Vec<(Event<'_>, Range<usize>)> {
    let mut events: Vec<(Event, Range<usize>)> = Vec::new();
    let all_events: Vec<_> = parse_events(source).collect();
    let are_adjacent_texts = |left: &(Event, Range<usize>), right: &(Event, Range<usize>)| {
        matches!((&left.0, &right.0), (Event::Text(_), Event::Text(_)))
            && left.1.end == right.1.start
    };
    for group in all_events.chunk_by(are_adjacent_texts) {
        events.push(match group {
            [(_, first), .., (_, last)] => {
                (Event::Text(join_texts(group).into()), first.start..last.end)
            }
            _ => group[0].clone(),
        });
    }
    events
}

fn join_texts(events: &[(Event, Range<usize>)]) -> String {
    let get_text = |(event, _): &(Event, Range<usize>)| match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) => text.to_string(),
        Event::SoftBreak | Event::HardBreak => " ".into(),
        _ => String::new(),
    };
    events.iter().map(get_text).collect()
}

impl Reader<'_> {
    /// Reads `source`, which begins on line `first_line` of the file.
    pub fn read_markdown(&mut self, source: &str, first_line: usize) {
        let MaskedText {
            text,
            source_lines,
            spans,
        } = mask_math(source, self.formulas.len());
        for span in spans {
            self.line = first_line + span.line;
            let formula = match span.source {
                Some(source) => self.parse_formula(&source, span.mode),
                None => {
                    self.add_error("this formula is never closed; end it with $$");
                    None
                }
            };
            self.formulas.push((span.original, formula));
        }
        let events = parse_merged_events(&text);
        let image_urls = events.iter().filter_map(|(event, _)| match event {
            Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.to_string()),
            _ => None,
        });
        self.images.preload(image_urls.collect());
        let lines = LineIndex::new(&text);
        let (mut index, mut depth) = (0, 0);
        while let Some((event, range)) = events.get(index) {
            self.line = first_line + source_lines[lines.get_line_number(range.start) - 1];
            index += 1;
            let event_source = &text[range.clone()];
            match event {
                Event::Start(tag @ (Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Image { .. })) => {
                    let is_inside = |(event, inner): &&(Event, Range<usize>)| {
                        !(*event == Event::End(tag.to_end()) && inner == range)
                    };
                    let length = events[index..].iter().take_while(is_inside).count();
                    self.read_leaf(
                        tag,
                        &join_texts(&events[index..index + length]),
                        event_source,
                    );
                    index += length + 1;
                }
                Event::Rule if depth == 0 => {
                    self.end_slide();
                    continue;
                }
                // As in 2*3*4.
                Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                    if text[..range.start]
                        .ends_with(|previous: char| previous.is_ascii_alphanumeric()) =>
                {
                    self.read_text("*");
                }
                Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                    if !event_source.starts_with("~~") =>
                {
                    self.read_text("~")
                }
                Event::Start(tag) => {
                    self.open_tag(tag, event_source, depth == 0);
                    depth += 1;
                }
                Event::End(tag) => {
                    depth -= 1;
                    self.close_tag(*tag);
                }
                Event::Text(_)
                    if event_source.contains("<!--") && !text[..range.start].ends_with('\\') =>
                {
                    self.report_unclosed_comment()
                }
                _ => self.read_inline_event(event),
            }
            self.collect_elements();
        }
    }

    fn read_inline_event(&mut self, event: &Event) {
        match event {
            Event::Text(_) if self.skipped_tag.is_some() => {}
            Event::Text(text) => self.read_text(text),
            Event::Code(source) if self.is_format_1 => self.add_notation(source, MathMode::Inline),
            Event::Code(code) => self.builder.push_text(
                code,
                &Style {
                    is_code: true,
                    ..self.builder.get_style()
                },
            ),
            Event::SoftBreak if self.is_format_1 => self.read_text(" "),
            Event::SoftBreak | Event::HardBreak => self.builder.push_inline(Inline::LineBreak),
            Event::InlineHtml(html) => self.read_html(html),
            Event::Rule => self.builder.push_element(Element::Rule),
            Event::TaskListMarker(is_checked) => {
                self.builder
                    .find_container(ContainerKind::Item)
                    .into_iter()
                    .for_each(|item| item.checkbox = Some(*is_checked));
            }
            _ => {}
        }
    }

    fn add_notation(&mut self, source: &str, mode: MathMode) {
        if !notation::is_notation(source) {
            match mode {
                MathMode::Inline => self.builder.push_text(source, &self.builder.get_style()),
                MathMode::Display => self.builder.push_element(Element::Paragraph(
                    RichText::from_plain(source),
                    Alignment::Center,
                )),
            }
        } else if let Some(formula) = self.parse_formula(&notation::convert_to_tex(source), mode) {
            self.add_formula(formula);
        }
    }

    fn open_tag(&mut self, tag: &Tag, source: &str, is_top_level: bool) {
        match tag {
            Tag::Paragraph => self.builder.end_paragraph(),
            Tag::Heading { level, .. } => {
                if is_top_level {
                    self.divide_at_heading(*level as u8);
                }
                if source.trim_end().ends_with("\n---") {
                    self.add_notice("--- right below text makes it a heading; leave an empty line above it to begin a slide");
                }
                self.builder.begin_heading(*level as u8);
            }
            Tag::BlockQuote(_) => drop(self.open_container(ContainerKind::Quote)),
            Tag::List(start) => {
                let marker = source
                    .trim_start()
                    .trim_start_matches(|character: char| character.is_ascii_digit());
                let is_incremental = marker.starts_with(['*', ')']) && !self.is_format_1;
                if let Some(container) = self.open_container(ContainerKind::List) {
                    container.list.start = start.map(|start| start as u32);
                    container.list.is_incremental = is_incremental;
                }
            }
            Tag::Item => drop(self.open_container(ContainerKind::Item)),
            Tag::Table(alignments) => {
                if let Some(container) = self.open_container(ContainerKind::Table) {
                    container.table.alignments = alignments.iter().map(convert_alignment).collect();
                }
            }
            Tag::TableHead => self
                .open_container(ContainerKind::Row)
                .into_iter()
                .for_each(|container| container.row.kind = RowKind::Header),
            Tag::TableRow => {
                let column_count = self
                    .builder
                    .find_container(ContainerKind::Table)
                    .map_or(0, |container| container.table.alignments.len());
                let row = source.replace("\\|", "");
                if row
                    .trim()
                    .strip_prefix('|')
                    .unwrap_or(&row)
                    .split('|')
                    .skip(column_count)
                    .any(|cell| !cell.trim().is_empty())
                {
                    self.add_error(
                        "this row has more cells than the table's head; write \\| for the sign, or \\vert or \\Vert in a formula",
                    );
                }
                self.open_container(ContainerKind::Row);
            }
            Tag::TableCell => drop(self.open_container(ContainerKind::Cell)),
            Tag::Emphasis if self.is_format_1 => self.builder.open_formats("*", vec![Format::Bold]),
            Tag::Emphasis => self.builder.open_formats("*", vec![Format::Italic]),
            Tag::Strong => self.builder.open_formats("**", vec![Format::Bold]),
            Tag::Strikethrough => self.builder.open_formats("~~", vec![Format::Strike]),
            Tag::Link {
                link_type,
                dest_url,
                ..
            } => {
                let scheme = if *link_type == LinkType::Email {
                    "mailto:"
                } else {
                    ""
                };
                let link = self.create_link(&format!("{scheme}{dest_url}"));
                self.builder.open_formats("[", Vec::from_iter(link));
            }
            _ => {}
        }
    }

    fn close_tag(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::Heading(_) => self.builder.end_paragraph(),
            TagEnd::BlockQuote(_) => self.builder.close(ContainerKind::Quote),
            TagEnd::List(_) => self.builder.close(ContainerKind::List),
            TagEnd::Item => self.builder.close(ContainerKind::Item),
            TagEnd::Table => self.builder.close(ContainerKind::Table),
            TagEnd::TableHead | TagEnd::TableRow => self.builder.close(ContainerKind::Row),
            TagEnd::TableCell => self.builder.close(ContainerKind::Cell),
            TagEnd::Emphasis => self.builder.close_formats("*"),
            TagEnd::Strong => self.builder.close_formats("**"),
            TagEnd::Strikethrough => self.builder.close_formats("~~"),
            TagEnd::Link => self.builder.close_formats("["),
            _ => {}
        }
    }

    /// An element whose `contents` are not Markdown.
    fn read_leaf(&mut self, tag: &Tag, contents: &str, source: &str) {
        match tag {
            Tag::Image { dest_url, .. } => {
                let options = ImageOptions::parse(&self.expand_placeholders(contents));
                self.add_image(dest_url, options);
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(_))
                if source.lines().count() < contents.lines().count() + 2 =>
            {
                self.add_error("this fence is never closed")
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => self.read_fence(info, contents),
            Tag::CodeBlock(CodeBlockKind::Indented) => self.add_code("", contents),
            _ => {
                self.builder.end_paragraph();
                self.read_html(contents);
                self.builder.end_paragraph();
            }
        }
    }

    fn read_fence(&mut self, info: &str, contents: &str) {
        let language = info.split([' ', ',', '{']).next().unwrap_or_default();
        match language {
            _ if blocks::is_stonetrace_fence(info) => {
                self.builder.end_paragraph();
                self.add_block(DocBlock {
                    line: self.line,
                    toml: format!("\n{contents}"),
                    range: 0..0,
                    prefix: String::new(),
                });
            }
            "formula" => contents
                .lines()
                .for_each(|line| self.add_notation(line, MathMode::Display)),
            _ => {
                if let Some(intended) = find_intended_word(language, &["stonetrace", "formula"]) {
                    self.add_error(format!(
                        "there is no language {}; write {intended}",
                        quoted(language)
                    ));
                }
                if language == "mermaid" {
                    self.add_notice("a Mermaid diagram is shown as its source; export it as SVG to show it as a picture");
                }
                self.add_code(language, contents);
            }
        }
    }

    pub fn add_code(&mut self, language: &str, source: &str) {
        let lines: Vec<_> = self
            .restore_placeholders(source)
            .lines()
            .map(expand_tabs)
            .collect();
        let snippets = if language == "diff" {
            Snippet::all(&lines)
        } else {
            vec![Snippet::plain(lines)]
        };
        let is_highlighted = snippets.len() > 1 || !PLAIN_LANGUAGES.contains(&language);
        self.builder.push_element(Element::Code(Code {
            snippets,
            is_highlighted,
        }));
    }
}

/// Tab stops are four columns apart.
fn expand_tabs(line: &str) -> String {
    let mut expanded = String::new();
    for (index, part) in line.split('\t').enumerate() {
        if index > 0 {
            expanded += &" ".repeat(4 - expanded.chars().count() % 4);
        }
        expanded += &part.replace(is_unprintable, " ");
    }
    expanded
}

fn convert_alignment(alignment: &pulldown_cmark::Alignment) -> Alignment {
    match alignment {
        pulldown_cmark::Alignment::None | pulldown_cmark::Alignment::Left => Alignment::Left,
        pulldown_cmark::Alignment::Center => Alignment::Center,
        pulldown_cmark::Alignment::Right => Alignment::Right,
    }
}
