//! The plain-text notation of the prose templates, such as `dp(i + 1, M)` or `O(n²)`. A single letter is a
//! variable, and a longer word is a name.

use crate::words::parse_superscript;

const OPERATORS: &str = "+−-×·/=<>≤≥≠,:;…";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NotationToken<'a> {
    Variable(&'a str),
    Word(&'a str),
    /// One character that is not a letter.
    Symbol(&'a str),
}

pub fn tokenize(notation: &str) -> Vec<NotationToken<'_>> {
    let mut tokens = Vec::new();
    let mut remaining = notation;
    while let Some(first) = remaining.chars().next() {
        let word_length = remaining.len() - remaining.trim_start_matches(char::is_alphabetic).len();
        let text;
        (text, remaining) = remaining.split_at(word_length.max(first.len_utf8()));
        tokens.push(match word_length {
            0 => NotationToken::Symbol(text),
            1 => NotationToken::Variable(text),
            _ => NotationToken::Word(text),
        });
    }
    tokens
}

/// The LaTeX source of a line that is either `$$…$$` or notation.
pub fn convert_line_to_tex(line: &str) -> String {
    match line
        .strip_prefix("$$")
        .and_then(|line| line.strip_suffix("$$"))
    {
        Some(source) => source.trim().to_owned(),
        None => convert_to_tex(line),
    }
}

/// Whether `text` has only the characters of the lesson's own notation, and so is not some other code.
pub fn is_notation(text: &str) -> bool {
    text.chars()
        .all(|character| !character.is_ascii_punctuation() || "()[]+/=<>,:".contains(character))
}

/// LaTeX source that parses, whatever `notation` contains.
pub fn convert_to_tex(notation: &str) -> String {
    let tokens = tokenize(notation.trim());
    let mut source = String::new();
    for (index, token) in tokens.iter().enumerate() {
        // TeX adds the space around an operator by itself.
        let is_between_operands = || {
            let is_operand = |token: Option<&NotationToken>| {
                token.is_some_and(|token| !matches!(token, NotationToken::Symbol(text) if OPERATORS.contains(text)))
            };
            is_operand(tokens[..index].last()) && is_operand(tokens.get(index + 1))
        };
        let converted: String = match *token {
            NotationToken::Variable(letter) => letter.into(),
            NotationToken::Word(name @ ("max" | "min" | "log")) => format!("\\{name} "),
            NotationToken::Word(word) if word.is_ascii() => format!("\\mathrm{{{word}}}"),
            NotationToken::Word(word) => format!("\\text{{{word}}}"),
            NotationToken::Symbol(" " | "\u{a0}") => {
                if is_between_operands() { "\\ " } else { " " }.into()
            }
            NotationToken::Symbol(symbol) => match parse_superscript(symbol) {
                // The digits of one exponent share their braces.
                Some(digit) if matches!(tokens[..index].last(), Some(NotationToken::Symbol(previous)) if parse_superscript(previous).is_some()) =>
                {
                    source.pop();
                    format!("{digit}}}")
                }
                Some(digit) => format!(
                    "{}^{{{digit}}}",
                    if source.ends_with(' ') { "{}" } else { "" }
                ),
                None => convert_symbol(symbol),
            },
        };
        source += &converted;
    }
    source.replace("  ", " ")
}

fn convert_symbol(symbol: &str) -> String {
    match symbol {
        "−" => "-".into(),
        "≤" => "\\le ".into(),
        "≥" => "\\ge ".into(),
        "…" => "\\dots ".into(),
        "#" | "$" | "%" | "&" | "_" | "{" | "}" => format!("\\{symbol}"),
        "\\" => "\\backslash ".into(),
        "^" => "\\text{\\textasciicircum}".into(),
        "~" => "\\sim ".into(),
        "'" => "\\text{'}".into(),
        _ if symbol.is_ascii() || ratex_font::get_math_symbol(symbol).is_some() => symbol.into(),
        _ => format!(
            "\\text{{\\char{}}}",
            symbol.chars().next().map_or(0, u32::from)
        ),
    }
}
