//! Assembles elements from a stream of openings, closings and text, whether Markdown or HTML produced it.

use std::sync::Arc;

use crate::canvas::Ink;
use crate::document::content::{
    Alignment, Element, Inline, List, ListItem, RichText, RowKind, Style, Table, TableRow,
};
use crate::document::slides::markdown::ROW_MARKER;
use crate::math::Script;

/// LaTeX nests no more lists than this.
pub const MAX_NESTING_DEPTH: usize = 6;
/// Beyond this many tags that are never closed, the earliest no longer applies.
const MAX_OPEN_TAGS: usize = 100;

#[derive(Clone)]
pub enum Format {
    Bold,
    Italic,
    Underline,
    Strike,
    Code,
    Highlight,
    Small,
    Script(Script),
    Color(u32),
    Link(Arc<str>),
    Align(Alignment),
}

#[derive(Clone, Copy, PartialEq)]
pub enum ContainerKind {
    Quote,
    List,
    Item,
    Table,
    Row,
    Cell,
}

/// An open container. Which fields it uses depends on its kind.
pub struct Container {
    kind: ContainerKind,
    elements: Vec<Element>,
    pub list: List,
    pub checkbox: Option<bool>,
    pub table: Table,
    pub row: TableRow,
    /// How many columns and rows a cell takes.
    pub span: (usize, usize),
    /// For each column of a table: the index of the first row below its latest cell.
    span_ends: Vec<usize>,
}

#[derive(Default)]
pub struct ElementBuilder {
    containers: Vec<Container>,
    /// For each open tag: its name, and the formats that it applies.
    formats: Vec<(String, Vec<Format>)>,
    text: RichText,
    heading_level: Option<u8>,
    /// The complete elements that are in no container.
    pub finished: Vec<Element>,
}

impl ElementBuilder {
    pub fn is_at_top_level(&self) -> bool {
        self.containers.is_empty()
    }

    /// Whether the current text must stay one paragraph.
    pub fn is_in_heading(&self) -> bool {
        self.heading_level.is_some()
    }

    pub fn open_formats(&mut self, tag: &str, formats: Vec<Format>) {
        if self.formats.len() == MAX_OPEN_TAGS {
            self.formats.remove(0);
        }
        self.formats.push((tag.to_owned(), formats));
    }

    pub fn close_formats(&mut self, tag: &str) {
        if let Some(index) = self.formats.iter().rposition(|(name, _)| name == tag) {
            self.formats.remove(index);
        }
    }

    fn iter_formats(&self) -> impl DoubleEndedIterator<Item = &Format> {
        self.formats.iter().flat_map(|(_, formats)| formats)
    }

    pub fn get_style(&self) -> Style {
        let mut style = Style::default();
        for format in self.iter_formats() {
            match format {
                Format::Bold => style.is_bold = true,
                Format::Italic => style.is_italic = true,
                Format::Underline => style.is_underlined = true,
                Format::Strike => style.is_struck = true,
                Format::Code => style.is_code = true,
                Format::Highlight => style.is_highlighted = true,
                Format::Small => style.is_small = true,
                Format::Script(script) => style.script = *script,
                Format::Color(color) => style.ink = Some(Ink::Rgb(*color)),
                Format::Link(link) => style.link = Some(link.clone()),
                Format::Align(_) => {}
            }
        }
        style
    }

    fn get_alignment(&self) -> Option<Alignment> {
        self.iter_formats().rev().find_map(|format| match format {
            Format::Align(alignment) => Some(*alignment),
            _ => None,
        })
    }

    /// As in HTML, white space collapses, except in code.
    pub fn push_text(&mut self, text: &str, style: &Style) {
        let mut follows_space = match self.text.0.last() {
            Some(Inline::Text(last, _)) => last.ends_with(' '),
            Some(Inline::LineBreak) | None => true,
            Some(_) => false,
        };
        let mut collapsed = String::new();
        for character in text.chars() {
            let is_space = character == ' ' || crate::words::is_unprintable(character);
            if !(is_space && follows_space) || style.is_code {
                collapsed.push(if is_space { ' ' } else { character });
            }
            follows_space = is_space;
        }
        self.text.push_text(&collapsed, style);
    }

    pub fn push_inline(&mut self, inline: Inline) {
        self.text.0.push(inline);
    }

    pub fn push_element(&mut self, element: Element) {
        self.end_paragraph();
        self.get_elements().push(element);
    }

    fn get_elements(&mut self) -> &mut Vec<Element> {
        self.containers
            .last_mut()
            .map_or(&mut self.finished, |container| &mut container.elements)
    }

    pub fn begin_heading(&mut self, level: u8) {
        self.end_paragraph();
        self.heading_level = Some(level);
    }

    /// A line that has only images becomes a paragraph of its own, centred unless it is in a container.
    pub fn end_paragraph(&mut self) {
        let inlines = std::mem::take(&mut self.text).0;
        let alignment = self.get_alignment();
        if let Some(level) = self.heading_level.take() {
            let heading = trim_inlines(inlines)
                .map(|text| Element::Heading(level, text, alignment.unwrap_or_default()));
            return self.get_elements().extend(heading);
        }
        let image_alignment = if self.is_at_top_level() {
            Alignment::Center
        } else {
            Alignment::Left
        };
        let lines: Vec<_> = inlines
            .split_inclusive(|inline| matches!(inline, Inline::LineBreak))
            .collect();
        for group in
            lines.chunk_by(|above, below| !has_only_images(above) && !has_only_images(below))
        {
            let default = if has_only_images(group[0]) {
                image_alignment
            } else {
                Alignment::Left
            };
            let paragraph = trim_inlines(group.concat())
                .map(|text| Element::Paragraph(text, alignment.unwrap_or(default)));
            self.get_elements().extend(paragraph);
        }
    }

    /// `None` if lists and quotes would be nested too deeply.
    pub fn open(&mut self, kind: ContainerKind) -> Option<&mut Container> {
        self.end_paragraph();
        let is_nesting = |kind| {
            matches!(
                kind,
                ContainerKind::Quote | ContainerKind::List | ContainerKind::Table
            )
        };
        let parent = self.containers.last().map(|container| container.kind);
        match kind {
            // A table has three containers: itself, a row and a cell.
            _ if self.containers.len() > 3 * MAX_NESTING_DEPTH => return None,
            _ if is_nesting(kind)
                && self
                    .containers
                    .iter()
                    .filter(|open| is_nesting(open.kind))
                    .count()
                    >= MAX_NESTING_DEPTH =>
            {
                return None;
            }
            // In HTML, the end tags of these are optional.
            ContainerKind::Item | ContainerKind::Cell | ContainerKind::Row
                if parent == Some(kind) =>
            {
                self.close(kind)
            }
            ContainerKind::Row if parent == Some(ContainerKind::Cell) => self.close(kind),
            _ => {}
        }
        let list = List {
            start: None,
            is_incremental: false,
            items: Vec::new(),
        };
        let (table, row) = (Table::default(), TableRow::default());
        self.containers.push(Container {
            kind,
            elements: Vec::new(),
            list,
            checkbox: None,
            table,
            row,
            span: (1, 1),
            span_ends: Vec::new(),
        });
        self.containers.last_mut()
    }

    pub fn find_container(&mut self, kind: ContainerKind) -> Option<&mut Container> {
        self.containers
            .iter_mut()
            .rfind(|container| container.kind == kind)
    }

    /// Closes the innermost container of this kind, if one is open, and all those inside it.
    pub fn close(&mut self, kind: ContainerKind) {
        self.end_paragraph();
        if let Some(depth) = self
            .containers
            .iter()
            .rposition(|container| container.kind == kind)
        {
            self.close_to_depth(depth);
        }
    }

    pub fn close_all(&mut self) {
        self.end_paragraph();
        self.close_to_depth(0);
        self.formats.clear();
    }

    /// The other cells of a span are empty, so that later cells stay in their columns.
    fn push_cell(&mut self, text: RichText, (column_span, row_span): (usize, usize)) {
        let [.., table, row] = &mut self.containers[..] else {
            return self
                .get_elements()
                .push(Element::Paragraph(text, Alignment::Left));
        };
        let (cells, row_index) = (&mut row.row.cells, table.table.rows.len());
        while table
            .span_ends
            .get(cells.len())
            .is_some_and(|end| *end > row_index)
        {
            cells.push(RichText::default());
        }
        let columns = cells.len()..cells.len() + column_span;
        cells.push(text);
        cells.resize_with(columns.end, RichText::default);
        table
            .span_ends
            .resize(table.span_ends.len().max(columns.end), 0);
        table.span_ends[columns].fill(row_index + row_span);
    }

    fn close_to_depth(&mut self, depth: usize) {
        while self.containers.len() > depth {
            let Some(Container {
                kind,
                mut elements,
                mut list,
                checkbox,
                table,
                row,
                span,
                ..
            }) = self.containers.pop()
            else {
                return;
            };
            match (kind, self.containers.last_mut()) {
                (ContainerKind::Item, Some(parent)) if parent.kind == ContainerKind::List => {
                    if elements.is_empty() {
                        elements.push(Element::Paragraph(
                            RichText(vec![Inline::LineBreak]),
                            Alignment::Left,
                        ));
                    }
                    parent.list.items.push(ListItem { checkbox, elements });
                    continue;
                }
                (ContainerKind::Cell, Some(parent)) if parent.kind == ContainerKind::Row => {
                    self.push_cell(flatten_elements(&elements), span);
                    continue;
                }
                (ContainerKind::Row, Some(parent)) if parent.kind == ContainerKind::Table => {
                    parent.table.rows.push(row)
                }
                (ContainerKind::Row, _) => elements.extend(
                    row.cells
                        .into_iter()
                        .map(|cell| Element::Paragraph(cell, Alignment::Left)),
                ),
                (ContainerKind::Quote, _) if !elements.is_empty() => {
                    elements = vec![Element::Quote(elements)]
                }
                (ContainerKind::List, _) if !list.items.is_empty() => {
                    // HTML allows a nested list directly inside its parent.
                    list.items
                        .last_mut()
                        .into_iter()
                        .for_each(|item| item.elements.append(&mut elements));
                    elements.push(Element::List(list));
                }
                (ContainerKind::Table, _) => {
                    elements.extend(complete_table(table).map(Element::Table))
                }
                _ => {}
            }
            self.get_elements().append(&mut elements);
        }
    }
}

fn is_blank(inline: &Inline) -> bool {
    match inline {
        Inline::Text(text, _) => text.bytes().all(|byte| byte == b' '),
        Inline::LineBreak => true,
        Inline::Math(..) | Inline::Image(..) => false,
    }
}

fn has_only_images(line: &[Inline]) -> bool {
    let mut visible = line.iter().filter(|inline| !is_blank(inline)).peekable();
    visible.peek().is_some() && visible.all(|inline| matches!(inline, Inline::Image(..)))
}

/// Without the spaces and line breaks at its ends; `None` if nothing else is left.
fn trim_inlines(mut inlines: Vec<Inline>) -> Option<RichText> {
    inlines.truncate(inlines.iter().rposition(|inline| !is_blank(inline))? + 1);
    inlines.drain(..inlines.iter().take_while(|inline| is_blank(inline)).count());
    if let Some(Inline::Text(text, _)) = inlines.last_mut() {
        text.truncate(text.trim_end_matches(' ').len());
    }
    Some(RichText(inlines))
}

/// Gives every row the same number of cells, and finds the emphasized rows.
fn complete_table(mut table: Table) -> Option<Table> {
    let column_count = table
        .rows
        .iter()
        .map(|row| row.cells.len())
        .max()
        .filter(|count| *count > 0)?;
    table.alignments.resize(column_count, Alignment::Left);
    for row in &mut table.rows {
        row.cells.resize_with(column_count, RichText::default);
        if row.kind == RowKind::Body
            && let Some(Inline::Text(text, _)) = row.cells[0].0.first_mut()
            && let Some(suffix) = text
                .strip_prefix(ROW_MARKER)
                .filter(|suffix| !suffix.starts_with(['★', '☆']))
        {
            *text = suffix.to_owned();
            row.kind = RowKind::Emphasized;
            row.cells[0]
                .0
                .retain(|inline| !matches!(inline, Inline::Text(text, _) if text.is_empty()));
        }
    }
    Some(table)
}

/// Elements as lines of text, for a table cell, a header or a footer.
pub fn flatten_elements(elements: &[Element]) -> RichText {
    let mut lines: Vec<Vec<Inline>> = Vec::new();
    for element in elements {
        match element {
            Element::Paragraph(text, _) | Element::Heading(_, text, _) => {
                lines.push(text.0.clone())
            }
            Element::Math(math) => lines.push(vec![Inline::Math(math.clone(), Style::default())]),
            Element::Code(code) => {
                let style = Style {
                    is_code: true,
                    ..Style::default()
                };
                let code_lines = code.snippets.iter().flat_map(|snippet| &snippet.lines);
                lines
                    .extend(code_lines.map(|line| {
                        vec![Inline::Text(line.replace(' ', "\u{a0}"), style.clone())]
                    }));
            }
            Element::Table(table) => {
                let separator = Inline::Text(" ".into(), Style::default());
                lines.extend(table.rows.iter().map(|row| {
                    row.cells
                        .iter()
                        .map(|cell| cell.0.clone())
                        .collect::<Vec<_>>()
                        .join(&separator)
                }));
            }
            Element::List(list) => {
                for (index, item) in list.items.iter().enumerate() {
                    let marker = RichText::from_plain(&format!("{} ", list.get_marker(index)));
                    lines.push([marker.0, flatten_elements(&item.elements).0].concat());
                }
            }
            Element::Quote(elements) => lines.push(flatten_elements(elements).0),
            Element::Rule => {}
        }
    }
    RichText(lines.join(&Inline::LineBreak))
}
