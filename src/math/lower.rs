//! KaTeX's syntax tree to [`Node`]s. The tree has no font sizes and no manual shifts. Any other
//! construct that some output format lacks is an error in all of them.

use ratex_font::{Group, get_math_symbol, get_text_symbol};
use ratex_parser::parse_node::{AlignSpec, ArrayTag, AtomFamily, Measurement, StyleStr};
use ratex_parser::{Mode, ParseNode};
use unicode_normalization::UnicodeNormalization;

use super::MathMode;
use super::accents::{find_accent, find_combining_character};
use super::tokens::{
    create_delimiter, create_function, create_group, create_sized_delimiter, create_token,
    push_merged,
};
use super::tree::{Alignment, Array, Class, Enclosure, Family, MathStyle, Node, Variant};
use crate::words::is_unprintable;

/// The error is the cause, without the formula.
type Lowered<T> = Result<T, String>;

/// No space is wider than a slide. TeX refuses lengths above 16,383 points.
const MAX_SPACE_EMS: f32 = 100.0;

const EXTENSIBLE_ARROWS: [(&str, &str); 8] = [
    ("\\xrightarrow", "\\longrightarrow"),
    ("\\xleftarrow", "\\longleftarrow"),
    ("\\xleftrightarrow", "\\longleftrightarrow"),
    ("\\xRightarrow", "\\Longrightarrow"),
    ("\\xLeftarrow", "\\Longleftarrow"),
    ("\\xLeftrightarrow", "\\Longleftrightarrow"),
    ("\\xmapsto", "\\longmapsto"),
    ("\\xlongequal", "="),
];

pub fn lower_formula(nodes: &[ParseNode], mode: MathMode) -> Lowered<Vec<Node>> {
    Context {
        variant: None,
        is_display: mode == MathMode::Display,
    }
    .lower_list(nodes)
}

#[derive(Clone, Copy)]
struct Context {
    /// The variant that an enclosing command such as `\mathbf` selects.
    variant: Option<Variant>,
    is_display: bool,
}

impl Context {
    fn for_script(self) -> Self {
        Self {
            is_display: false,
            ..self
        }
    }

    /// A list with `\\` in it becomes an array of one column.
    fn lower_list(self, nodes: &[ParseNode]) -> Lowered<Vec<Node>> {
        let mut rows = Vec::new();
        for row in nodes.split(|node| matches!(node, ParseNode::Cr { .. })) {
            let mut lowered = Vec::new();
            for node in row {
                self.lower_into(node, &mut lowered)?;
            }
            rows.push(lowered);
        }
        rows.retain(|row| !row.is_empty());
        if rows.len() <= 1 {
            return Ok(rows.pop().unwrap_or_default());
        }
        Ok(vec![Node::Array(Array {
            columns: vec![Alignment::Center],
            column_rules: vec![false; 2],
            row_rules: vec![false; rows.len() + 1],
            is_paired: false,
            cell_style: if self.is_display {
                MathStyle::Display
            } else {
                MathStyle::Text
            },
            rows: rows.into_iter().map(|row| vec![row]).collect(),
        })])
    }

    /// The argument of a command, without its braces.
    fn lower_argument(self, node: &ParseNode) -> Lowered<Vec<Node>> {
        match node {
            ParseNode::OrdGroup { body, .. } => self.lower_list(body),
            _ => self.lower_list(std::slice::from_ref(node)),
        }
    }

    fn lower_script(self, node: &Option<Box<ParseNode>>) -> Lowered<Option<Vec<Node>>> {
        let lowered = node
            .as_deref()
            .map(|node| self.for_script().lower_argument(node))
            .transpose()?;
        Ok(lowered.filter(|nodes| !nodes.is_empty()))
    }

    fn lower_into(self, node: &ParseNode, output: &mut Vec<Node>) -> Lowered<()> {
        let nodes = match node {
            ParseNode::Font { font, body, .. } => self.select_font(font).lower_argument(body)?,
            ParseNode::Pmb { body, .. } => self.select_font("boldsymbol").lower_list(body)?,
            ParseNode::Text { font, body, .. } => {
                let context = Self {
                    variant: self.variant.filter(|_| node.mode() == Mode::Text),
                    ..self
                };
                context.select_text_font(font.as_deref()).lower_list(body)?
            }
            ParseNode::OrdGroup {
                mode: Mode::Text,
                body,
                ..
            }
            | ParseNode::Sizing { body, .. }
            | ParseNode::HBox { body, .. }
            | ParseNode::Html { body, .. }
            | ParseNode::HtmlMathMl { mathml: body, .. } => self.lower_list(body)?,
            ParseNode::MathChoice { display, text, .. } => {
                self.lower_list(if self.is_display { display } else { text })?
            }
            ParseNode::Smash { body, .. }
            | ParseNode::Lap { body, .. }
            | ParseNode::RaiseBox { body, .. }
            | ParseNode::VCenter { body, .. } => self.lower_argument(body)?,
            ParseNode::Tag { tag, .. } => self.lower_list(tag)?,
            ParseNode::Internal { .. } | ParseNode::NoNumber { .. } => Vec::new(),
            // `\vdots` contains a strut.
            ParseNode::Rule { width, .. } if width.number == 0.0 => Vec::new(),
            ParseNode::SpacingNode { text, .. } if text.ends_with("break") => Vec::new(),
            _ => vec![self.lower_node(node)?],
        };
        nodes.into_iter().for_each(|node| push_merged(output, node));
        Ok(())
    }

    fn lower_node(self, node: &ParseNode) -> Lowered<Node> {
        Ok(match node {
            ParseNode::Atom {
                mode, text, family, ..
            } => self.lower_symbol(text, *mode, convert_family(*family), false),
            ParseNode::MathOrd { mode, text, .. } => {
                self.lower_symbol(text, *mode, Class::Ordinary, true)
            }
            ParseNode::TextOrd { mode, text, .. }
            | ParseNode::OpToken { mode, text, .. }
            | ParseNode::AccentToken { mode, text, .. } => {
                self.lower_symbol(text, *mode, Class::Ordinary, false)
            }
            ParseNode::SpacingNode { .. } => {
                Node::Text(" ".into(), self.variant.unwrap_or_default())
            }
            ParseNode::Verb { body, .. } => Node::Text(
                body.clone(),
                Variant {
                    family: Family::Monospace,
                    ..Variant::default()
                },
            ),
            ParseNode::Kern { dimension, .. } => Node::Space(convert_to_ems(dimension)?),
            ParseNode::OrdGroup { body, .. } => {
                create_group(Class::Ordinary, self.lower_list(body)?)
            }
            ParseNode::MClass { mclass, body, .. } => {
                create_group(parse_class(mclass), self.lower_list(body)?)
            }
            ParseNode::SupSub { base, sub, sup, .. } => Node::Scripts {
                is_stacked: base.as_deref().is_some_and(|base| self.has_limits(base)),
                base: Box::new(self.lower_base(base.as_deref())?),
                subscript: self.lower_script(sub)?,
                superscript: self.lower_script(sup)?,
            },
            ParseNode::Op {
                body: Some(body),
                suppress_base_shift,
                ..
            } => {
                // Only `\overset`, `\underset` and `\stackrel` set `suppress_base_shift`.
                let class = if suppress_base_shift.is_some() {
                    Class::Ordinary
                } else {
                    Class::Function
                };
                Node::Group(class, self.lower_list(body)?)
            }
            ParseNode::Op { name, symbol, .. } => {
                let name = name.as_deref().unwrap_or_default();
                Node::Token(if *symbol {
                    create_token(name, Class::LargeOperator)
                } else {
                    create_function(name.trim_start_matches('\\').to_owned())
                })
            }
            ParseNode::OperatorName { body, .. } => {
                let name = self.select_font("mathrm").lower_list(body)?;
                match &name[..] {
                    [Node::Token(word)] if word.command.is_none() => {
                        Node::Token(create_function(word.text.clone()))
                    }
                    _ => Node::Group(Class::Function, name),
                }
            }
            ParseNode::GenFrac {
                numer,
                denom,
                has_bar_line,
                left_delim,
                right_delim,
                ..
            } => {
                let fraction = Node::Fraction {
                    numerator: self.for_script().lower_argument(numer)?,
                    denominator: self.for_script().lower_argument(denom)?,
                    has_bar: *has_bar_line,
                };
                let left = left_delim.as_deref().and_then(create_delimiter);
                match (left, right_delim.as_deref().and_then(create_delimiter)) {
                    (None, None) => fraction,
                    (left, right) => Node::Delimited {
                        left,
                        body: vec![fraction],
                        right,
                    },
                }
            }
            ParseNode::Sqrt { body, index, .. } => Node::Root {
                radicand: self.lower_argument(body)?,
                index: self.lower_script(index)?,
            },
            ParseNode::LeftRight {
                left, body, right, ..
            } => Node::Delimited {
                left: create_delimiter(left),
                body: self.lower_list(body)?,
                right: create_delimiter(right),
            },
            ParseNode::Middle { delim, .. } => create_sized_delimiter(delim, 1, Class::Ordinary),
            ParseNode::DelimSizing {
                delim,
                size,
                mclass,
                ..
            } => create_sized_delimiter(delim, *size, parse_class(mclass)),
            ParseNode::Accent { label, base, .. }
            | ParseNode::AccentUnder { label, base, .. }
            | ParseNode::HorizBrace { label, base, .. } => self.lower_accent(label, base)?,
            ParseNode::Overline { body, .. } => self.lower_accent("\\overline", body)?,
            ParseNode::Underline { body, .. } => self.lower_accent("\\underline", body)?,
            ParseNode::XArrow {
                label, body, below, ..
            } => {
                let arrow = EXTENSIBLE_ARROWS
                    .iter()
                    .find(|(command, _)| command == label);
                let (_, arrow) = arrow.ok_or_else(|| describe_unsupported(label))?;
                let labelled = Node::Scripts {
                    base: Box::new(Node::Token(create_token(arrow, Class::Relation))),
                    subscript: self.lower_script(below)?,
                    superscript: Some(self.for_script().lower_argument(body)?),
                    is_stacked: true,
                };
                Node::Group(Class::Relation, vec![labelled])
            }
            ParseNode::Enclose {
                background_color: Some(color),
                body,
                ..
            } => Node::Enclosed(
                Enclosure::Fill(parse_color(color)?),
                self.lower_argument(body)?,
            ),
            ParseNode::Enclose { label, body, .. } => {
                let enclosure = match label.as_str() {
                    "\\fbox" => Enclosure::Box,
                    "\\cancel" | "\\sout" => Enclosure::RisingStroke,
                    "\\bcancel" => Enclosure::FallingStroke,
                    "\\xcancel" => Enclosure::Cross,
                    _ => return Err(describe_unsupported(label)),
                };
                Node::Enclosed(enclosure, self.lower_argument(body)?)
            }
            ParseNode::Color { color, body, .. } => {
                Node::Colored(parse_color(color)?, self.lower_list(body)?)
            }
            ParseNode::Styling { style, body, .. } => {
                let context = Self {
                    is_display: *style == StyleStr::Display,
                    ..self
                };
                let mut nodes = context.lower_list(body)?;
                match nodes[..] {
                    [Node::Styled(..)] => nodes.remove(0),
                    _ => Node::Styled(convert_style(*style), nodes),
                }
            }
            ParseNode::Phantom { body, .. } => Node::Phantom(true, self.lower_list(body)?),
            ParseNode::VPhantom { body, .. } => Node::Phantom(false, self.lower_argument(body)?),
            ParseNode::Array {
                is_cd: Some(true), ..
            } => return Err(describe_unsupported("the CD environment")),
            ParseNode::Array { body, .. } if body.is_empty() => Node::Space(0.0),
            ParseNode::Array {
                body,
                cols,
                col_separation_type,
                hlines_before_row,
                tags,
                ..
            } => {
                let is_paired = col_separation_type
                    .as_deref()
                    .is_some_and(|kind| kind.starts_with("align"));
                let mut array =
                    self.lower_array(body, cols.as_deref().unwrap_or_default(), is_paired)?;
                for (has_rule, rules) in array.row_rules.iter_mut().zip(hlines_before_row) {
                    *has_rule = !rules.is_empty();
                }
                if let Some(tags) = tags {
                    self.append_tag_column(&mut array, tags)?;
                }
                Node::Array(array)
            }
            _ => return Err(describe_unsupported(&format!("\\{}", node.type_name()))),
        })
    }

    fn lower_base(self, base: Option<&ParseNode>) -> Lowered<Node> {
        let mut nodes = base.map_or(Ok(Vec::new()), |base| {
            self.lower_list(std::slice::from_ref(base))
        })?;
        Ok(if nodes.len() == 1 {
            nodes.remove(0)
        } else {
            Node::Group(Class::Ordinary, nodes)
        })
    }

    fn has_limits(self, base: &ParseNode) -> bool {
        match base {
            ParseNode::Op {
                limits,
                always_handle_sup_sub,
                ..
            } => *limits && (self.is_display || *always_handle_sup_sub == Some(true)),
            ParseNode::OperatorName {
                limits,
                always_handle_sup_sub,
                ..
            } => *always_handle_sup_sub && (self.is_display || *limits),
            ParseNode::HorizBrace { .. } => true,
            _ => false,
        }
    }

    fn lower_symbol(self, name: &str, mode: Mode, class: Class, is_variable: bool) -> Node {
        // The command for an accent's own character would take an argument.
        let is_in_math_table = mode == Mode::Math
            && get_math_symbol(name).is_some_and(|symbol| symbol.group != Group::AccentToken);
        if !is_in_math_table {
            let character = get_text_symbol(name).and_then(|symbol| symbol.codepoint);
            let text = character
                .map_or_else(|| name.to_owned(), String::from)
                .replace(is_unprintable, " ");
            return Node::Text(text, self.variant.unwrap_or_default());
        }
        let mut token = create_token(name, class);
        let is_letter = token.text.chars().all(char::is_alphabetic);
        let default = Variant {
            is_italic: is_variable && is_letter,
            ..Variant::default()
        };
        token.variant = match self.variant {
            // `\boldsymbol` keeps each symbol's own slant.
            Some(variant) if variant.is_bold && variant.is_italic => Variant {
                is_bold: true,
                ..default
            },
            Some(variant)
                if token
                    .text
                    .chars()
                    .all(|character| character.is_ascii_alphanumeric()) =>
            {
                variant
            }
            Some(variant) if is_letter && !is_variable => Variant {
                family: Family::Roman,
                ..variant
            },
            _ => default,
        };
        Node::Token(token)
    }

    fn lower_accent(self, command: &str, base: &ParseNode) -> Lowered<Node> {
        let base = self.lower_argument(base)?;
        if let ([Node::Text(text, variant)], Some(mark)) =
            (&base[..], find_combining_character(command))
        {
            return Ok(Node::Text(
                text.replace('ı', "i").chars().chain([mark]).nfc().collect(),
                *variant,
            ));
        }
        let accent = find_accent(command).ok_or_else(|| describe_unsupported(command))?;
        Ok(Node::Accented(accent, base))
    }

    fn lower_array(
        self,
        rows: &[Vec<ParseNode>],
        specification: &[AlignSpec],
        is_paired: bool,
    ) -> Lowered<Array> {
        let column_count = rows.iter().map(Vec::len).max().unwrap_or(0).max(1);
        let mut array = Array {
            rows: Vec::new(),
            columns: Vec::new(),
            column_rules: vec![false; column_count + 1],
            row_rules: vec![false; rows.len() + 1],
            is_paired,
            cell_style: MathStyle::Text,
        };
        for column in specification {
            match column.align.as_deref() {
                Some("l") => array.columns.push(Alignment::Left),
                Some("c") => array.columns.push(Alignment::Center),
                Some("r") => array.columns.push(Alignment::Right),
                _ => array.column_rules[array.columns.len().min(column_count)] = true,
            }
        }
        array.columns.resize(column_count, Alignment::Center);
        for row in rows {
            let mut cells = Vec::new();
            for cell in row {
                cells.push(match cell {
                    ParseNode::Styling { style, body, .. } if body.len() == 1 => {
                        array.cell_style = convert_style(*style);
                        Self {
                            is_display: *style == StyleStr::Display,
                            ..self
                        }
                        .lower_argument(&body[0])?
                    }
                    _ => self.lower_argument(cell)?,
                });
            }
            cells.resize_with(column_count, Vec::new);
            array.rows.push(cells);
        }
        Ok(array)
    }

    fn append_tag_column(self, array: &mut Array, tags: &[ArrayTag]) -> Lowered<()> {
        array.columns.push(Alignment::Right);
        array.column_rules.push(false);
        for (index, row) in array.rows.iter_mut().enumerate() {
            row.push(match tags.get(index) {
                Some(ArrayTag::Explicit(tag)) => self.lower_list(tag)?,
                _ => Vec::new(),
            });
        }
        Ok(())
    }

    fn select_font(self, font: &str) -> Self {
        let family = match font {
            "mathnormal" => {
                return Self {
                    variant: None,
                    ..self
                };
            }
            "mathsf" | "mathsfit" => Family::SansSerif,
            "mathtt" => Family::Monospace,
            "mathbb" => Family::Blackboard,
            "mathcal" | "mathscr" => Family::Calligraphic,
            "mathfrak" => Family::Fraktur,
            _ => Family::Roman,
        };
        let variant = Variant {
            family,
            is_bold: matches!(font, "mathbf" | "boldsymbol"),
            is_italic: matches!(font, "mathit" | "mathsfit" | "boldsymbol" | "emph"),
        };
        Self {
            variant: Some(variant),
            ..self
        }
    }

    /// Unlike the commands of math mode, those of text mode each change one property.
    fn select_text_font(self, command: Option<&str>) -> Self {
        let mut variant = self.variant.unwrap_or_default();
        match command.unwrap_or_default() {
            "\\textbf" => variant.is_bold = true,
            "\\textit" | "\\textsl" | "\\emph" => variant.is_italic = true,
            "\\textsf" => variant.family = Family::SansSerif,
            "\\texttt" => variant.family = Family::Monospace,
            "\\textnormal" | "\\textup" | "\\textmd" => variant = Variant::default(),
            _ => {}
        }
        Self {
            variant: Some(variant).filter(|variant| *variant != Variant::default()),
            ..self
        }
    }
}

fn convert_family(family: AtomFamily) -> Class {
    match family {
        AtomFamily::Bin => Class::Binary,
        AtomFamily::Rel => Class::Relation,
        AtomFamily::Open => Class::Open,
        AtomFamily::Close => Class::Close,
        AtomFamily::Punct => Class::Punctuation,
        AtomFamily::Inner => Class::Ordinary,
    }
}

fn parse_class(name: &str) -> Class {
    match name {
        "mbin" => Class::Binary,
        "mrel" => Class::Relation,
        "mopen" => Class::Open,
        "mclose" => Class::Close,
        "mpunct" => Class::Punctuation,
        _ => Class::Ordinary,
    }
}

fn convert_style(style: StyleStr) -> MathStyle {
    match style {
        StyleStr::Display => MathStyle::Display,
        StyleStr::Text => MathStyle::Text,
        StyleStr::Script => MathStyle::Script,
        StyleStr::Scriptscript => MathStyle::ScriptScript,
    }
}

fn parse_color(name: &str) -> Lowered<u32> {
    let color = ratex_types::Color::parse(name)
        .ok_or_else(|| format!("{name} is not a colour; write it as in #0b5fa8"));
    color.map(convert_color)
}

pub fn convert_color(color: ratex_types::Color) -> u32 {
    let [red, green, blue] =
        [color.r, color.g, color.b].map(|channel| (channel * 255.0).round() as u8);
    u32::from_be_bytes([0, red, green, blue])
}

/// An em is 10 points, as in KaTeX.
fn convert_to_ems(length: &Measurement) -> Lowered<f32> {
    let ems_per_unit = match length.unit.as_str() {
        "em" => 1.0,
        "ex" => 0.431,
        "mu" => 1.0 / 18.0,
        "mm" => 0.2845,
        "cm" => 2.845,
        "in" => 7.227,
        "pc" | "cc" | "nc" => 1.2,
        "sp" => 0.0,
        _ => 0.1,
    };
    let ems = length.number as f32 * ems_per_unit;
    if ems.abs() > MAX_SPACE_EMS {
        return Err(format!(
            "the space {}{} is wider than the limit of {MAX_SPACE_EMS}em",
            length.number, length.unit
        ));
    }
    Ok(ems)
}

fn describe_unsupported(construct: &str) -> String {
    format!("{construct} is not supported")
}
