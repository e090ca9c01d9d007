//! Mathematics in KaTeX's dialect of LaTeX.
//!
//! A formula is parsed once. MathML, OMML, TeX and plain text are written from its [`tree`], and never from
//! its source, so no output contains a command that the parser does not know.

mod accents;
mod glyph;
mod layout;
mod linear;
mod lower;
mod mathml;
pub mod notation;
mod omml;
mod parser;
mod tex;
mod tokens;
mod tree;

use std::ops::Range;

#[cfg(feature = "export")]
pub use glyph::MATH_FONTS;
pub use glyph::load_outline;
pub use layout::{MathBox, TypesetFormula};
pub use linear::{Script, TextRun};
pub use parser::Macros;
use ratex_parser::ParseNode;
use ratex_parser::parse_node::AtomFamily;
pub use tex::get_symbol_command;

use self::tree::Node;
use crate::words::quoted;
use crate::{Error, Result};

const MAX_SOURCE_BYTES: usize = 10_000;

/// Whether a formula is part of a line of text, or a block of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MathMode {
    Inline,
    Display,
}

/// Each problem of a formula: its line within the formula, from 0, and a message.
#[derive(Debug)]
pub struct FormulaErrors(pub Vec<(usize, String)>);

impl FormulaErrors {
    fn new(source: &str, causes: Vec<(usize, String)>) -> Self {
        let source = quoted(&source.split_whitespace().collect::<Vec<_>>().join(" "));
        Self(
            causes
                .into_iter()
                .map(|(line, cause)| {
                    (
                        line,
                        format!("cannot typeset the formula {source}: {cause}"),
                    )
                })
                .collect(),
        )
    }

    fn into_error(self) -> Error {
        Error::Input(
            self.0
                .into_iter()
                .map(|(_, message)| message)
                .collect::<Vec<_>>()
                .join("; "),
        )
    }
}

/// A parsed formula.
#[derive(Clone)]
pub struct Formula {
    pub source: String,
    pub mode: MathMode,
    nodes: Vec<ParseNode>,
    /// A line may break between two segments.
    segments: Vec<Segment>,
}

#[derive(Clone)]
struct Segment {
    /// Indices into `Formula::nodes`.
    range: Range<usize>,
    tree: Vec<Node>,
}

impl Formula {
    /// Parses `source` with `macros`, and adds the macros that `source` defines.
    pub fn parse(source: &str, mode: MathMode, macros: &mut Macros) -> Result<Self, FormulaErrors> {
        let create_error = |cause: String| FormulaErrors::new(source, vec![(0, cause)]);
        if source.len() > MAX_SOURCE_BYTES {
            return Err(create_error(format!(
                "it has {} bytes; the limit is {MAX_SOURCE_BYTES}",
                source.len()
            )));
        }
        let nodes = macros
            .parse(source)
            .map_err(|causes| FormulaErrors::new(source, causes))?;
        let mut segments = Vec::new();
        for range in split_at_break_points(&nodes) {
            let tree = lower::lower_formula(&nodes[range.clone()], mode).map_err(create_error)?;
            segments.push(Segment { range, tree });
        }
        Ok(Self {
            source: source.trim().to_owned(),
            mode,
            nodes,
            segments,
        })
    }

    /// Parses a formula that is not part of a user's document.
    pub fn parse_standalone(source: &str, mode: MathMode) -> Result<Self> {
        Self::parse(source, mode, &mut Macros::default()).map_err(FormulaErrors::into_error)
    }

    /// Whether it shows nothing, as a formula that only defines macros does.
    pub fn is_empty(&self) -> bool {
        self.iter_nodes().next().is_none()
    }

    fn iter_nodes(&self) -> impl Iterator<Item = &Node> {
        self.segments.iter().flat_map(|segment| &segment.tree)
    }
}

/// Splits outside all brackets: after a relation, a binary operator, an operator with limits, or a wide space.
fn split_at_break_points(nodes: &[ParseNode]) -> Vec<Range<usize>> {
    let has_rows = nodes
        .iter()
        .any(|node| matches!(node, ParseNode::Cr { .. }));
    let mut ranges = Vec::new();
    let (mut start, mut bracket_depth) = (0, 0);
    for (index, node) in nodes.iter().enumerate() {
        let is_break_point = match node {
            ParseNode::Atom { family, .. } => {
                bracket_depth += i32::from(*family == AtomFamily::Open)
                    - i32::from(*family == AtomFamily::Close);
                matches!(family, AtomFamily::Rel | AtomFamily::Bin) && index > start
            }
            ParseNode::Kern { dimension, .. } => dimension.unit == "em" && dimension.number >= 1.0,
            ParseNode::SupSub {
                base: Some(base), ..
            } => matches!(**base, ParseNode::Op { limits: true, .. }),
            _ => false,
        };
        // The spacing of an operator depends on its neighbours, so two operators stay in one segment.
        let precedes_operand = nodes.get(index + 1).is_some_and(|next| {
            !matches!(
                next,
                ParseNode::Atom {
                    family: AtomFamily::Rel | AtomFamily::Bin | AtomFamily::Punct,
                    ..
                }
            )
        });
        if is_break_point && precedes_operand && bracket_depth <= 0 && !has_rows {
            ranges.push(start..index + 1);
            start = index + 1;
        }
    }
    ranges.push(start..nodes.len());
    ranges
}

#[cfg(test)]
mod tests;
