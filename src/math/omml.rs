//! Formulas as Office Math Markup Language, which PowerPoint opens in its equation editor. The order of
//! the elements follows `shared-math.xsd` of ISO/IEC 29500.

use super::accents::AccentKind;
use super::tree::{Array, Class, Enclosure, Family, Node, THIN_SPACE_EMS, Token, Variant};
use super::{Formula, MathMode};
use crate::canvas::svg::Escaped;

const NAMESPACE: &str = r#"xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math""#;

impl Formula {
    /// An `m:oMath` element, inside an `m:oMathPara` in display mode. `font_size` is in hundredths of a point.
    /// With no `color`, the text has the colour of its shape.
    pub fn to_omml(&self, font_size: i64, color: Option<u32>) -> String {
        let body = Writer { font_size, color }.write_nodes(&self.iter_nodes().collect::<Vec<_>>());
        match self.mode {
            MathMode::Inline => format!("<m:oMath {NAMESPACE}>{body}</m:oMath>"),
            MathMode::Display => format!(
                r#"<m:oMathPara {NAMESPACE}><m:oMathParaPr><m:jc m:val="centerGroup"/></m:oMathParaPr><m:oMath>{body}</m:oMath></m:oMathPara>"#
            ),
        }
    }
}

#[derive(Clone, Copy)]
struct Writer {
    font_size: i64,
    color: Option<u32>,
}

/// A large operator, with its limits.
struct Nary<'a> {
    operator: &'a Token,
    subscript: Option<&'a [Node]>,
    superscript: Option<&'a [Node]>,
    is_stacked: bool,
}

impl Writer {
    fn write_nodes(self, nodes: &[&Node]) -> String {
        let mut output = String::new();
        let mut remaining = nodes;
        while let [node, following @ ..] = remaining {
            remaining = following;
            // In OMML a large operator contains its operand, which is taken to end at the next infix operator.
            if let Some(nary) = match_nary(node) {
                let operand;
                (operand, remaining) = following.split_at(count_operand_nodes(following));
                output += &self.write_nary(&nary, operand);
            } else {
                output += &self.write_node(node);
                if following
                    .first()
                    .is_some_and(|next| node.needs_thin_space_before(next))
                {
                    output += &self.write_node(&Node::Space(THIN_SPACE_EMS));
                }
            }
        }
        output
    }

    fn write_element(self, name: &str, nodes: &[Node]) -> String {
        format!(
            "<m:{name}>{}</m:{name}>",
            self.write_nodes(&nodes.iter().collect::<Vec<_>>())
        )
    }

    /// `properties` are written before `children`. Bars and delimiters take their colour from `m:ctrlPr`.
    fn write_object(self, name: &str, properties: &str, children: &[String]) -> String {
        format!(
            "<m:{name}><m:{name}Pr>{properties}<m:ctrlPr>{}</m:ctrlPr></m:{name}Pr>{}</m:{name}>",
            self.write_run_properties(Variant::default()),
            children.concat()
        )
    }

    fn write_node(self, node: &Node) -> String {
        match node {
            Node::Token(token) | Node::SizedDelimiter(_, token) => {
                self.write_run(&token.text, token.variant, false)
            }
            Node::Text(text, variant) => self.write_run(text, *variant, true),
            Node::Space(ems) => self.write_run(
                &super::linear::convert_space(*ems),
                Variant::default(),
                false,
            ),
            Node::Group(_, body) | Node::Styled(_, body) => {
                self.write_nodes(&body.iter().collect::<Vec<_>>())
            }
            Node::Colored(color, body) => Self {
                color: Some(*color),
                ..self
            }
            .write_nodes(&body.iter().collect::<Vec<_>>()),
            Node::Scripts {
                base,
                subscript,
                superscript,
                is_stacked,
            } => self.write_scripts(
                base,
                subscript.as_deref(),
                superscript.as_deref(),
                *is_stacked,
            ),
            Node::Fraction {
                numerator,
                denominator,
                has_bar,
            } => self.write_object(
                "f",
                &write_property("type", if *has_bar { "bar" } else { "noBar" }),
                &[
                    self.write_element("num", numerator),
                    self.write_element("den", denominator),
                ],
            ),
            Node::Root { radicand, index } => self.write_object(
                "rad",
                &write_flag("degHide", index.is_none()),
                &[
                    self.write_element("deg", index.as_deref().unwrap_or_default()),
                    self.write_element("e", radicand),
                ],
            ),
            Node::Delimited { left, body, right } => {
                let [left, right] =
                    [left, right].map(|token| token.as_ref().map_or("", |token| &token.text));
                let properties = write_property("begChr", left) + &write_property("endChr", right);
                self.write_object("d", &properties, &[self.write_element("e", body)])
            }
            Node::Accented(accent, base) => {
                let [position, opposite] = if accent.is_below {
                    ["bot", "top"]
                } else {
                    ["top", "bot"]
                };
                let (name, properties) = match accent.kind {
                    AccentKind::Narrow(mark) | AccentKind::Wide(mark) => {
                        ("acc", write_property("chr", &mark.to_string()))
                    }
                    AccentKind::Line => ("bar", write_property("pos", position)),
                    AccentKind::Extensible => (
                        "groupChr",
                        write_property("chr", &accent.spacing_character.to_string())
                            + &write_property("pos", position)
                            + &write_property("vertJc", opposite),
                    ),
                };
                self.write_object(name, &properties, &[self.write_element("e", base)])
            }
            Node::Enclosed(enclosure, body) => {
                // OMML has no background, so a filled box is a framed one.
                let is_stroke = !matches!(enclosure, Enclosure::Box | Enclosure::Fill(_));
                let properties = [
                    ("hideTop", is_stroke),
                    ("hideBot", is_stroke),
                    ("hideLeft", is_stroke),
                    ("hideRight", is_stroke),
                    (
                        "strikeBLTR",
                        matches!(enclosure, Enclosure::RisingStroke | Enclosure::Cross),
                    ),
                    (
                        "strikeTLBR",
                        matches!(enclosure, Enclosure::FallingStroke | Enclosure::Cross),
                    ),
                ];
                let properties = properties
                    .map(|(name, is_set)| write_flag(name, is_set))
                    .concat();
                self.write_object("borderBox", &properties, &[self.write_element("e", body)])
            }
            Node::Phantom(has_width, body) => {
                let properties = write_property("show", "off") + &write_flag("zeroWid", !has_width);
                self.write_object("phant", &properties, &[self.write_element("e", body)])
            }
            Node::Array(array) => self.write_array(array),
        }
    }

    fn write_scripts(
        self,
        base: &Node,
        subscript: Option<&[Node]>,
        superscript: Option<&[Node]>,
        is_stacked: bool,
    ) -> String {
        let wrap_base = |base: String| format!("<m:e>{base}</m:e>");
        let mut output = self.write_nodes(&[base]);
        if is_stacked {
            for (name, limit) in [("limLow", subscript), ("limUpp", superscript)] {
                if let Some(limit) = limit {
                    output = self.write_object(
                        name,
                        "",
                        &[wrap_base(output), self.write_element("lim", limit)],
                    );
                }
            }
            return output;
        }
        let name = match (subscript, superscript) {
            (Some(_), Some(_)) => "sSubSup",
            (Some(_), None) => "sSub",
            (None, Some(_)) => "sSup",
            (None, None) => return output,
        };
        let mut children = vec![wrap_base(output)];
        children.extend(subscript.map(|script| self.write_element("sub", script)));
        children.extend(superscript.map(|script| self.write_element("sup", script)));
        self.write_object(name, "", &children)
    }

    fn write_nary(self, nary: &Nary, operand: &[&Node]) -> String {
        let properties = write_property("chr", &nary.operator.text)
            + &write_property("limLoc", if nary.is_stacked { "undOvr" } else { "subSup" })
            + &write_flag("subHide", nary.subscript.is_none())
            + &write_flag("supHide", nary.superscript.is_none());
        let children = [
            self.write_element("sub", nary.subscript.unwrap_or_default()),
            self.write_element("sup", nary.superscript.unwrap_or_default()),
            format!("<m:e>{}</m:e>", self.write_nodes(operand)),
        ];
        self.write_object("nary", &properties, &children)
    }

    fn write_array(self, array: &Array) -> String {
        let write_column = |alignment: &super::tree::Alignment| {
            format!(
                r#"<m:mc><m:mcPr><m:count m:val="1"/>{}</m:mcPr></m:mc>"#,
                write_property("mcJc", alignment.get_name())
            )
        };
        let columns: String = array.columns.iter().map(write_column).collect();
        // `plcHide` hides the placeholder of an empty cell. Gap rule 3 is an exact gap, in twentieths of a point.
        let gap = if array.is_paired {
            write_property("cGpRule", "3") + &write_property("cGp", "60")
        } else {
            String::new()
        };
        let properties = format!(
            "{}{gap}<m:mcs>{columns}</m:mcs>",
            write_flag("plcHide", true)
        );
        let write_row = |row: &Vec<Vec<Node>>| {
            format!(
                "<m:mr>{}</m:mr>",
                row.iter()
                    .map(|cell| self.write_element("e", cell))
                    .collect::<String>()
            )
        };
        self.write_object(
            "m",
            &properties,
            &array.rows.iter().map(write_row).collect::<Vec<_>>(),
        )
    }

    fn write_run(self, text: &str, variant: Variant, is_text: bool) -> String {
        let alphabet = match variant.family {
            Family::Roman => "roman",
            Family::SansSerif => "sans-serif",
            Family::Monospace => "monospace",
            Family::Blackboard => "double-struck",
            Family::Calligraphic => "script",
            Family::Fraktur => "fraktur",
        };
        let style = match (variant.is_bold, variant.is_italic) {
            (false, false) => "p",
            (false, true) => "i",
            (true, false) => "b",
            (true, true) => "bi",
        };
        let properties = if is_text {
            write_flag("nor", true)
        } else {
            write_property("scr", alphabet) + &write_property("sty", style)
        };
        format!(
            "<m:r><m:rPr>{properties}</m:rPr>{}<m:t>{}</m:t></m:r>",
            self.write_run_properties(variant),
            Escaped(&text.replace(' ', "\u{a0}"))
        )
    }

    fn write_run_properties(self, variant: Variant) -> String {
        let fill = self.color.map_or_else(String::new, |color| {
            format!(r#"<a:solidFill><a:srgbClr val="{color:06X}"/></a:solidFill>"#)
        });
        format!(
            r#"<a:rPr sz="{}" b="{}" i="{}">{fill}<a:latin typeface="Cambria Math"/></a:rPr>"#,
            self.font_size,
            u8::from(variant.is_bold),
            u8::from(variant.is_italic)
        )
    }
}

fn write_property(name: &str, value: &str) -> String {
    format!(r#"<m:{name} m:val="{}"/>"#, Escaped(value))
}

fn write_flag(name: &str, is_set: bool) -> String {
    if is_set {
        write_property(name, "on")
    } else {
        String::new()
    }
}

fn match_nary(node: &Node) -> Option<Nary<'_>> {
    let (base, subscript, superscript, is_stacked) = match node {
        Node::Scripts {
            base,
            subscript,
            superscript,
            is_stacked,
        } => (
            &**base,
            subscript.as_deref(),
            superscript.as_deref(),
            *is_stacked,
        ),
        _ => (node, None, None, false),
    };
    match base {
        Node::Token(operator) if operator.class == Class::LargeOperator => Some(Nary {
            operator,
            subscript,
            superscript,
            is_stacked,
        }),
        _ => None,
    }
}

fn count_operand_nodes(nodes: &[&Node]) -> usize {
    let mut bracket_depth = 0;
    for (index, node) in nodes.iter().enumerate() {
        match node.get_class() {
            Class::Open => bracket_depth += 1,
            Class::Close if bracket_depth > 0 => bracket_depth -= 1,
            Class::Close | Class::Binary | Class::Relation | Class::Punctuation
                if bracket_depth == 0 && index > 0 =>
            {
                return index;
            }
            _ => {}
        }
    }
    nodes.len()
}
