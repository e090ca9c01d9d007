//! Formulas as one line of text, for alternative text, outlines and viewers with no support for mathematics.

use std::fmt;

use super::Formula;
use super::accents::AccentKind;
use super::tree::{Class, Family, Node, THIN_SPACE_EMS, Variant};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Script {
    #[default]
    None,
    Subscript,
    Superscript,
}

#[derive(Debug, PartialEq)]
pub struct TextRun {
    pub text: String,
    pub is_bold: bool,
    pub is_italic: bool,
    pub script: Script,
}

impl Formula {
    /// The formula as styled text, if that shows it exactly: it has no fraction, nested script or the like.
    pub fn to_text_runs(&self) -> Option<Vec<TextRun>> {
        let writer = self.write_linear();
        writer.is_exact.then_some(writer.runs)
    }

    fn write_linear(&self) -> Writer {
        let mut writer = Writer {
            runs: Vec::new(),
            script: Script::None,
            is_exact: true,
        };
        writer.write_nodes(self.iter_nodes());
        writer
    }
}

/// Plain text, with `_` and `^` before scripts.
impl fmt::Display for Formula {
    fn fmt(&self, output: &mut fmt::Formatter) -> fmt::Result {
        for runs in self
            .write_linear()
            .runs
            .chunk_by(|left, right| left.script == right.script)
        {
            let text: String = runs
                .iter()
                .map(|run| run.text.replace(char::is_whitespace, " "))
                .collect();
            let marker = match runs[0].script {
                Script::None => "",
                Script::Subscript => "_",
                Script::Superscript => "^",
            };
            match marker.is_empty() || text.chars().count() == 1 {
                true => write!(output, "{marker}{text}")?,
                false => write!(output, "{marker}({text})")?,
            }
        }
        Ok(())
    }
}

/// Unicode spaces of about this width.
pub(super) fn convert_space(ems: f32) -> String {
    match ems {
        ..0.05 => String::new(),
        ..0.75 => "\u{2009}".into(),
        _ => "\u{2003}".repeat(ems.round() as usize),
    }
}

struct Writer {
    runs: Vec<TextRun>,
    script: Script,
    is_exact: bool,
}

impl Writer {
    fn push(&mut self, text: &str, variant: Variant) {
        self.is_exact &= variant.family == Family::Roman;
        let Variant {
            is_bold, is_italic, ..
        } = variant;
        match self.runs.last_mut() {
            Some(last)
                if (last.is_bold, last.is_italic, last.script)
                    == (is_bold, is_italic, self.script) =>
            {
                last.text += text
            }
            _ => self.runs.push(TextRun {
                text: text.into(),
                is_bold,
                is_italic,
                script: self.script,
            }),
        }
    }

    fn push_upright(&mut self, text: &str) {
        self.push(text, Variant::default());
    }

    fn write_nodes<'a>(&mut self, nodes: impl IntoIterator<Item = &'a Node>) {
        let mut previous: Option<&Node> = None;
        for node in nodes {
            let follows_operand = previous.is_some_and(|previous| {
                matches!(previous.get_class(), Class::Ordinary | Class::Close)
            });
            let is_spaced = self.script == Script::None
                && (node.get_class() == Class::Relation && previous.is_some()
                    || node.get_class() == Class::Binary && follows_operand);
            if is_spaced
                || previous.is_some_and(|previous| previous.get_class() == Class::Punctuation)
            {
                self.push_upright("\u{a0}");
            } else if previous.is_some_and(|previous| previous.needs_thin_space_before(node)) {
                self.push_upright(&convert_space(THIN_SPACE_EMS));
            }
            self.write_node(node);
            if is_spaced {
                self.push_upright("\u{a0}");
            }
            previous = Some(node);
        }
    }

    /// Writes a construct that one line of text can only approximate.
    fn write_approximation(&mut self, prefix: &str, nodes: &[Node], suffix: &str) {
        self.is_exact = false;
        self.push_upright(prefix);
        self.write_nodes(nodes);
        self.push_upright(suffix);
    }

    fn write_node(&mut self, node: &Node) {
        match node {
            Node::Token(token) => {
                self.is_exact &= token.class != Class::LargeOperator;
                self.push(&token.text, token.variant);
            }
            Node::SizedDelimiter(_, token) => self.push(&token.text, token.variant),
            Node::Text(text, variant) => self.push(text, *variant),
            Node::Space(ems) => self.push_upright(&convert_space(*ems)),
            Node::Group(_, body) | Node::Styled(_, body) => self.write_nodes(body),
            Node::Scripts {
                base,
                subscript,
                superscript,
                is_stacked,
            } => {
                self.is_exact &= !is_stacked && (subscript.is_none() || superscript.is_none());
                self.write_node(base);
                for (script, marker, nodes) in [
                    (Script::Subscript, "_(", subscript),
                    (Script::Superscript, "^(", superscript),
                ] {
                    match nodes {
                        Some(nodes) if self.script == Script::None => {
                            self.script = script;
                            self.write_nodes(nodes);
                            self.script = Script::None;
                        }
                        Some(nodes) => self.write_approximation(marker, nodes, ")"),
                        None => {}
                    }
                }
                if *is_stacked {
                    self.push_upright(" ");
                }
            }
            Node::Fraction {
                numerator,
                denominator,
                has_bar,
            } => {
                self.write_approximation("(", numerator, if *has_bar { ")/" } else { ")¦" });
                self.write_approximation("(", denominator, ")");
            }
            Node::Root { radicand, index } => {
                index
                    .iter()
                    .for_each(|index| self.write_approximation("[", index, "]"));
                self.write_approximation("√(", radicand, ")");
            }
            Node::Delimited { left, body, right } => {
                left.iter().for_each(|token| self.push_upright(&token.text));
                self.write_nodes(body);
                right
                    .iter()
                    .for_each(|token| self.push_upright(&token.text));
            }
            Node::Accented(accent, base) => {
                let mark = match accent.kind {
                    AccentKind::Narrow(mark) | AccentKind::Wide(mark) => mark.to_string(),
                    AccentKind::Line | AccentKind::Extensible => String::new(),
                };
                self.write_approximation("", base, &mark);
            }
            Node::Enclosed(_, body) | Node::Colored(_, body) => {
                self.write_approximation("", body, "")
            }
            Node::Phantom(..) => self.is_exact = false,
            Node::Array(array) => {
                for (index, row) in array.rows.iter().enumerate() {
                    for (column, cell) in row.iter().enumerate() {
                        let separator = if column > 0 {
                            " "
                        } else if index > 0 {
                            "; "
                        } else {
                            ""
                        };
                        self.write_approximation(separator, cell, "");
                    }
                }
            }
        }
    }
}
