//! Formulas as LaTeX, for `amsmath`, `amssymb`, `cancel` and `xcolor`.

use ratex_font::{Group, get_math_symbol};

use super::tree::{Alignment, Array, Class, Enclosure, Family, MathStyle, Node, Token, Variant};
use super::{Formula, MathMode};
use crate::canvas::tex::escape_text;

/// The named operators that LaTeX defines.
const OPERATOR_NAMES: [&str; 28] = [
    "arccos", "arcsin", "arctan", "arg", "cos", "cosh", "cot", "coth", "csc", "deg", "det", "dim",
    "exp", "gcd", "hom", "inf", "ker", "lg", "lim", "ln", "log", "max", "min", "sec", "sin",
    "sinh", "sup", "tan",
];

/// Names in KaTeX's symbol table that LaTeX lacks, or that are special characters in it.
const SUBSTITUTIONS: [(&str, &str); 19] = [
    ("\\lbrack", "["),
    ("\\rbrack", "]"),
    ("\\lt", "<"),
    ("\\gt", ">"),
    ("\\lparen", "("),
    ("\\rparen", ")"),
    ("\\omicron", "o"),
    ("\\varvdots", "\\vdots"),
    ("\\degree", "{}^\\circ"),
    ("\\@not", "\\not"),
    ("\\oiint", "\\oint\\!\\!\\!\\int"),
    ("\\oiiint", "\\oint\\!\\!\\!\\iint"),
    ("\\mathsterling", "\\text{\\pounds}"),
    ("\\pounds", "\\text{\\pounds}"),
    ("\\S", "\\mathsection"),
    ("\\P", "\\mathparagraph"),
    ("\\origof", "\\circ\\!\\!-\\!\\!\\bullet"),
    ("\\imageof", "\\bullet\\!\\!-\\!\\!\\circ"),
    ("\"", "\\text{\\textquotedbl}"),
];

impl Formula {
    /// The contents of math mode, without delimiters.
    pub fn to_tex(&self) -> String {
        let mut writer = Writer {
            output: String::new(),
            is_display: self.mode == MathMode::Display,
        };
        self.iter_nodes().for_each(|node| writer.write_node(node));
        writer.output.trim().to_owned()
    }
}

/// The math-mode command for a character such as `Θ` or `∈`.
pub fn get_symbol_command(character: char) -> Option<String> {
    let text = character.to_string();
    let formula = Formula::parse_standalone(&text, MathMode::Inline).ok()?;
    Some(formula.to_tex()).filter(|tex| tex.is_ascii() && tex.starts_with('\\'))
}

struct Writer {
    output: String,
    is_display: bool,
}

impl Writer {
    /// A space separates a control word from a letter that follows it.
    fn push(&mut self, text: &str) {
        let before_letters = self
            .output
            .trim_end_matches(|character: char| character.is_ascii_alphabetic());
        let ends_with_control_word =
            before_letters.ends_with('\\') && before_letters.len() < self.output.len();
        if ends_with_control_word && text.starts_with(char::is_alphanumeric) {
            self.output.push(' ');
        }
        self.output += text;
    }

    fn write_nodes(&mut self, nodes: &[Node]) {
        nodes.iter().for_each(|node| self.write_node(node));
    }

    fn write_wrapped(&mut self, opening: &str, nodes: &[Node], closing: &str) {
        self.push(opening);
        self.write_nodes(nodes);
        self.push(closing);
    }

    fn write_command(&mut self, command: &str, argument: &[Node]) {
        self.write_wrapped(&format!("{command}{{"), argument, "}");
    }

    fn write_node(&mut self, node: &Node) {
        match node {
            Node::Token(token) => self.write_token(token),
            Node::Text(text, variant) => self.write_text(text, *variant),
            Node::Space(ems) => self.push(&match (ems * 18.0).round() as i32 {
                0 => String::new(),
                -3 => "\\!".into(),
                3 => "\\,".into(),
                4 => "\\:".into(),
                5 => "\\;".into(),
                18 => "\\quad".into(),
                36 => "\\qquad".into(),
                units => format!("\\mspace{{{units}mu}}"),
            }),
            Node::Group(class, body) => self.write_command(get_class_command(*class), body),
            Node::Scripts {
                base,
                subscript,
                superscript,
                is_stacked,
            } => {
                self.write_base(base, *is_stacked);
                subscript
                    .iter()
                    .for_each(|script| self.write_command("_", script));
                superscript
                    .iter()
                    .for_each(|script| self.write_command("^", script));
            }
            Node::Fraction {
                numerator,
                denominator,
                has_bar,
            } => {
                self.write_command(
                    if *has_bar {
                        "\\frac"
                    } else {
                        "\\genfrac{}{}{0pt}{}"
                    },
                    numerator,
                );
                self.write_command("", denominator);
            }
            Node::Root { radicand, index } => {
                self.push("\\sqrt");
                index
                    .iter()
                    .for_each(|index| self.write_wrapped("[{", index, "}]"));
                self.write_command("", radicand);
            }
            Node::Delimited { left, body, right } => {
                let [left, right] = [left, right]
                    .map(|token| token.as_ref().map_or_else(|| ".".into(), get_token_source));
                self.write_wrapped(&format!("\\left{left}"), body, &format!("\\right{right}"));
            }
            Node::SizedDelimiter(size, token) => {
                let command =
                    ["\\big", "\\Big", "\\bigg", "\\Bigg"][usize::from(*size).clamp(1, 4) - 1];
                let suffix = match token.class {
                    Class::Open => "l",
                    Class::Close => "r",
                    Class::Relation => "m",
                    _ => "",
                };
                self.push(&format!("{command}{suffix}{}", get_token_source(token)));
            }
            Node::Accented(accent, base) => self.write_command(accent.command, base),
            Node::Enclosed(enclosure, body) => {
                let command = match enclosure {
                    Enclosure::Fill(color) => {
                        return self.write_wrapped(
                            &format!("\\colorbox[HTML]{{{color:06X}}}{{\\ensuremath{{"),
                            body,
                            "}}",
                        );
                    }
                    Enclosure::Box => "\\boxed",
                    Enclosure::RisingStroke => "\\cancel",
                    Enclosure::FallingStroke => "\\bcancel",
                    Enclosure::Cross => "\\xcancel",
                };
                self.write_command(command, body);
            }
            // Unlike braces, `\begingroup` keeps the spacing of the operators in the body.
            Node::Colored(color, body) => {
                self.write_wrapped(
                    &format!("\\begingroup\\color[HTML]{{{color:06X}}}"),
                    body,
                    "\\endgroup",
                );
            }
            Node::Styled(style, body) => {
                self.write_wrapped(&format!("{{{}", get_style_command(*style)), body, "}")
            }
            Node::Phantom(has_width, body) => self.write_command(
                if *has_width {
                    "\\phantom"
                } else {
                    "\\vphantom"
                },
                body,
            ),
            Node::Array(array) => self.write_array(array),
        }
    }

    fn write_base(&mut self, base: &Node, is_stacked: bool) {
        let is_operator = matches!(base.get_class(), Class::Function | Class::LargeOperator)
            && !matches!(base, Node::Scripts { .. });
        let is_brace =
            matches!(base, Node::Accented(accent, _) if accent.command.ends_with("brace"));
        let base_nodes = std::slice::from_ref(base);
        match base {
            _ if is_operator && is_stacked => self.write_wrapped("", base_nodes, "\\limits"),
            _ if is_operator && self.is_display => self.write_wrapped("", base_nodes, "\\nolimits"),
            // The empty group keeps `\mathop` from centring a single character on the axis.
            _ if is_stacked && !is_brace => {
                self.write_wrapped("\\mathop{{}{", base_nodes, "}}\\limits")
            }
            Node::Scripts { .. } | Node::Colored(..) | Node::Space(_) => {
                self.write_command("", base_nodes)
            }
            _ => self.write_node(base),
        }
    }

    fn write_token(&mut self, token: &Token) {
        if token.class == Class::Function {
            let name = escape_text(&token.text);
            let is_defined = OPERATOR_NAMES.contains(&name.as_str());
            return self.push(&if is_defined {
                format!("\\{name}")
            } else {
                format!("\\mathop{{\\mathrm{{{name}}}}}")
            });
        }
        let Variant {
            family,
            is_bold,
            is_italic,
        } = token.variant;
        let is_word = token.command.is_none()
            && token
                .text
                .chars()
                .all(|character| character.is_ascii_alphanumeric());
        let is_capital = token.text.bytes().all(|byte| byte.is_ascii_uppercase());
        let font_command = match family {
            Family::SansSerif => "\\mathsf",
            Family::Monospace => "\\mathtt",
            // LaTeX's fonts for these have capitals only.
            Family::Blackboard if !is_capital => "\\mathbf",
            Family::Calligraphic if !is_capital => "\\mathit",
            Family::Blackboard => "\\mathbb",
            Family::Calligraphic => "\\mathcal",
            Family::Fraktur => "\\mathfrak",
            Family::Roman if is_bold && is_word && !is_italic => "\\mathbf",
            Family::Roman if is_bold => "\\boldsymbol",
            Family::Roman if is_word && !is_italic && !token.is_number() => "\\mathrm",
            Family::Roman => "",
        };
        let mut source = get_token_source(token);
        if !font_command.is_empty() {
            source = format!("{font_command}{{{source}}}");
        }
        if token.class != Class::LargeOperator && token.class != get_default_class(token) {
            source = format!("{}{{{source}}}", get_class_command(token.class));
        }
        let is_infix = matches!(token.class, Class::Relation | Class::Binary);
        self.push(&if is_infix {
            format!(" {source} ")
        } else {
            source
        });
    }

    fn write_text(&mut self, text: &str, variant: Variant) {
        let declarations = [
            (variant.family == Family::Monospace, "\\ttfamily "),
            (variant.is_bold, "\\bfseries "),
            (variant.is_italic, "\\itshape "),
        ];
        let declarations: String = declarations
            .iter()
            .filter(|(is_set, _)| *is_set)
            .map(|(_, command)| *command)
            .collect();
        let text = escape_text(text);
        let text = if text.starts_with(' ') && !declarations.is_empty() {
            format!("{{}}{text}")
        } else {
            text
        };
        self.push(&format!(
            "\\text{{{declarations}{}}}",
            text.replace("  ", " \\ ")
        ));
    }

    fn write_array(&mut self, array: &Array) {
        let write_rule = |has_rule: bool| if has_rule { "|" } else { "" };
        let is_small = array.cell_style == MathStyle::Script && !array.row_rules.contains(&true);
        let (environment, argument) = if array.is_paired {
            ("aligned", "[c]".to_owned())
        } else if is_small {
            ("smallmatrix", String::new())
        } else {
            let mut columns = String::new();
            for (alignment, has_rule) in array.columns.iter().zip(&array.column_rules) {
                columns += write_rule(*has_rule);
                columns.push(match alignment {
                    Alignment::Left => 'l',
                    Alignment::Center => 'c',
                    Alignment::Right => 'r',
                });
            }
            let has_right_rule = array.column_rules.last() == Some(&true);
            let margin = if array.column_rules.contains(&true) {
                ""
            } else {
                "@{}"
            };
            (
                "array",
                format!(
                    "{{{margin}{columns}{}{margin}}}",
                    write_rule(has_right_rule)
                ),
            )
        };
        self.push(&format!("\\begin{{{environment}}}{argument}"));
        for (index, row) in array.rows.iter().enumerate() {
            // `\relax` keeps `\\` from reading a bracket or a star as its argument.
            self.push(if index > 0 { " \\\\\\relax\n" } else { "\n" });
            if array.row_rules[index] {
                self.output
                    .truncate(self.output.trim_end().trim_end_matches("\\relax").len());
                self.push("\\hline\n");
            }
            for (column, cell) in row.iter().enumerate() {
                self.push(if column > 0 { " & " } else { "" });
                if !array.is_paired && !is_small && array.cell_style != MathStyle::Text {
                    self.push(get_style_command(array.cell_style));
                }
                self.write_nodes(cell);
            }
        }
        if array.row_rules.last() == Some(&true) {
            self.push(" \\\\\\hline");
        }
        self.push(&format!("\n\\end{{{environment}}}"));
    }
}

/// The command of a symbol, or else its escaped text.
fn get_token_source(token: &Token) -> String {
    let is_negated = unicode_normalization::UnicodeNormalization::nfd(token.text.as_str())
        .any(|mark| mark == '\u{338}');
    match token.command {
        Some(command) => {
            let substitute = SUBSTITUTIONS.iter().find(|(name, _)| *name == command);
            let source = substitute.map_or_else(
                || command.replace("\\@", "\\"),
                |(_, source)| (*source).to_owned(),
            );
            let own_text = get_math_symbol(command)
                .and_then(|symbol| symbol.codepoint)
                .map(String::from);
            match source {
                _ if !source.is_ascii() => format!("\\text{{{source}}}"),
                _ if is_negated && own_text.as_ref() != Some(&token.text) => {
                    format!("\\not{source}")
                }
                _ => source,
            }
        }
        None => match token.text.as_str() {
            "≠" => "\\neq".into(),
            "∉" => "\\notin".into(),
            "∌" => "\\not\\ni".into(),
            "≔" => ":=".into(),
            "≕" => "=:".into(),
            text if text
                .chars()
                .all(|character| character.is_ascii_alphanumeric()) =>
            {
                text.into()
            }
            text => format!("\\text{{{}}}", escape_text(text)),
        },
    }
}

/// The class that TeX gives the token's source.
fn get_default_class(token: &Token) -> Class {
    match token
        .command
        .and_then(get_math_symbol)
        .map(|symbol| symbol.group)
    {
        Some(Group::Bin) => Class::Binary,
        Some(Group::Rel) => Class::Relation,
        Some(Group::Open) => Class::Open,
        Some(Group::Close) => Class::Close,
        Some(Group::Punct) => Class::Punctuation,
        None if matches!(token.text.as_str(), "≠" | "∉") => Class::Relation,
        _ => Class::Ordinary,
    }
}

fn get_class_command(class: Class) -> &'static str {
    match class {
        Class::Ordinary => "",
        Class::Function | Class::LargeOperator => "\\mathop",
        Class::Binary => "\\mathbin",
        Class::Relation => "\\mathrel",
        Class::Open => "\\mathopen",
        Class::Close => "\\mathclose",
        Class::Punctuation => "\\mathpunct",
    }
}

fn get_style_command(style: MathStyle) -> &'static str {
    match style {
        MathStyle::Display => "\\displaystyle",
        MathStyle::Text => "\\textstyle",
        MathStyle::Script => "\\scriptstyle",
        MathStyle::ScriptScript => "\\scriptscriptstyle",
    }
}
