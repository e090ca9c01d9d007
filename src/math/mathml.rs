//! Formulas as MathML Core.

use super::accents::AccentKind;
use super::tree::{
    Array, Class, Enclosure, Family, MathStyle, Node, THIN_SPACE_EMS, Token, Variant,
};
use super::{Formula, MathMode};
use crate::canvas::svg::Escaped;

impl Formula {
    /// One inline `<math>` element for each segment, because browsers do not break lines inside one.
    pub fn to_mathml(&self) -> String {
        let style = if self.mode == MathMode::Display {
            r#" displaystyle="true""#
        } else {
            ""
        };
        let write_segment = |segment: &super::Segment| {
            format!("<math{style}>{}</math>", write_nodes(&segment.tree))
        };
        self.segments.iter().map(write_segment).collect()
    }
}

fn write_nodes(nodes: &[Node]) -> String {
    let mut output = String::new();
    for (index, node) in nodes.iter().enumerate() {
        output += &write_node(node);
        if nodes
            .get(index + 1)
            .is_some_and(|next| node.needs_thin_space_before(next))
        {
            output += &write_node(&Node::Space(THIN_SPACE_EMS));
        }
    }
    output
}

fn write_row(nodes: &[Node]) -> String {
    match nodes {
        [only] => write_node(only),
        _ => format!("<mrow>{}</mrow>", write_nodes(nodes)),
    }
}

fn write_node(node: &Node) -> String {
    match node {
        Node::Token(token) => write_token(token),
        Node::Text(text, variant) => {
            format!(
                "<mtext{}>{}</mtext>",
                write_variant(*variant),
                Escaped(&text.replace(' ', "\u{a0}"))
            )
        }
        Node::Space(ems) => format!(r#"<mspace width="{:.3}em"></mspace>"#, ems.max(0.0)),
        Node::Group(_, nodes) => write_row(nodes),
        Node::Scripts {
            base,
            subscript,
            superscript,
            is_stacked,
        } => {
            let (side_element, stacked_element) = match (subscript, superscript) {
                (Some(_), Some(_)) => ("msubsup", "munderover"),
                (Some(_), None) => ("msub", "munder"),
                (None, Some(_)) => ("msup", "mover"),
                (None, None) => return write_node(base),
            };
            let element = if *is_stacked {
                stacked_element
            } else {
                side_element
            };
            let scripts: String = subscript
                .iter()
                .chain(superscript)
                .map(|script| write_row(script))
                .collect();
            format!("<{element}>{}{scripts}</{element}>", write_node(base))
        }
        Node::Fraction {
            numerator,
            denominator,
            has_bar,
        } => {
            let thickness = if *has_bar {
                ""
            } else {
                r#" linethickness="0""#
            };
            format!(
                "<mfrac{thickness}>{}{}</mfrac>",
                write_row(numerator),
                write_row(denominator)
            )
        }
        Node::Root {
            radicand,
            index: None,
        } => format!("<msqrt>{}</msqrt>", write_nodes(radicand)),
        Node::Root {
            radicand,
            index: Some(index),
        } => {
            format!("<mroot>{}{}</mroot>", write_row(radicand), write_row(index))
        }
        Node::Delimited { left, body, right } => {
            let [left, right] = [left, right].map(|delimiter| {
                delimiter.as_ref().map_or_else(String::new, |token| {
                    format!("<mo>{}</mo>", Escaped(&token.text))
                })
            });
            format!("<mrow>{left}{}{right}</mrow>", write_nodes(body))
        }
        Node::SizedDelimiter(size, token) => {
            let ems = 0.6 * f32::from(size + 1);
            format!(
                r#"<mo minsize="{ems:.1}em" maxsize="{ems:.1}em">{}</mo>"#,
                Escaped(&token.text)
            )
        }
        Node::Accented(accent, base) => {
            let (element, attribute) = if accent.is_below {
                ("munder", "accentunder")
            } else {
                ("mover", "accent")
            };
            format!(
                r#"<{element} {attribute}="true">{}<mo stretchy="{}">{}</mo></{element}>"#,
                write_row(base),
                !matches!(accent.kind, AccentKind::Narrow(_)),
                accent.spacing_character
            )
        }
        Node::Enclosed(enclosure, body) => {
            let style = match enclosure {
                Enclosure::Box => "border:1px solid;padding:.2em".into(),
                Enclosure::Fill(color) => format!("background:#{color:06x};padding:.2em"),
                _ => "text-decoration:line-through".into(),
            };
            format!(r#"<mrow style="{style}">{}</mrow>"#, write_nodes(body))
        }
        Node::Colored(color, body) => format!(
            r##"<mrow mathcolor="#{color:06x}">{}</mrow>"##,
            write_nodes(body)
        ),
        Node::Styled(style, body) => {
            format!("<mrow{}>{}</mrow>", write_style(*style), write_nodes(body))
        }
        Node::Phantom(true, body) => format!("<mphantom>{}</mphantom>", write_nodes(body)),
        Node::Phantom(false, body) => format!(
            r#"<mpadded width="0"><mphantom>{}</mphantom></mpadded>"#,
            write_nodes(body)
        ),
        Node::Array(array) => write_array(array),
    }
}

fn write_token(token: &Token) -> String {
    let (element, attributes) = match token.class {
        Class::Ordinary if token.is_number() => ("mn", ""),
        Class::Ordinary if !token.variant.is_italic && token.text.chars().count() == 1 => {
            ("mi", r#" mathvariant="normal""#)
        }
        Class::Ordinary if token.variant.is_italic => ("mi", r#" class="variable""#),
        Class::Ordinary | Class::Function => ("mi", ""),
        Class::Open | Class::Close => ("mo", r#" stretchy="false""#),
        // At the end of a segment, an operator would otherwise be taken for a postfix one.
        Class::Relation => ("mo", r#" form="infix""#),
        Class::LargeOperator | Class::Binary | Class::Punctuation => ("mo", ""),
    };
    // A single letter in `<mi>` is italic by default.
    let style = write_variant(Variant {
        is_italic: false,
        ..token.variant
    });
    format!(
        "<{element}{attributes}{style}>{}</{element}>",
        Escaped(&token.text)
    )
}

fn write_variant(variant: Variant) -> String {
    let family = match variant.family {
        Family::Roman => "",
        Family::SansSerif => "font-family:sans-serif;",
        Family::Monospace => "font-family:monospace;",
        Family::Calligraphic => "font-family:cursive;",
        Family::Blackboard | Family::Fraktur => "font-weight:bold;",
    };
    let weight = if variant.is_bold {
        "font-weight:bold;"
    } else {
        ""
    };
    let slant = if variant.is_italic {
        "font-style:italic;"
    } else {
        ""
    };
    match [family, weight, slant].concat() {
        style if style.is_empty() => style,
        style => format!(r#" style="{style}""#),
    }
}

fn write_style(style: MathStyle) -> &'static str {
    match style {
        MathStyle::Display => r#" displaystyle="true" scriptlevel="0""#,
        MathStyle::Text => r#" displaystyle="false" scriptlevel="0""#,
        MathStyle::Script => r#" displaystyle="false" scriptlevel="1""#,
        MathStyle::ScriptScript => r#" displaystyle="false" scriptlevel="2""#,
    }
}

fn write_array(array: &Array) -> String {
    let mut output = format!("<mtable{}>", write_style(array.cell_style));
    for row in &array.rows {
        output += "<mtr>";
        for (cell, alignment) in row.iter().zip(&array.columns) {
            // Chromium aligns a cell's contents only for the prefixed value.
            output += &format!(
                r#"<mtd style="text-align:{0};text-align:-webkit-{0}">{1}</mtd>"#,
                alignment.get_name(),
                write_nodes(cell)
            );
        }
        output += "</mtr>";
    }
    output + "</mtable>"
}
