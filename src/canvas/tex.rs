//! Text as LaTeX source.

use crate::words::{parse_superscript, quoted};
use crate::{Error, Result};

/// Escapes the ASCII characters that are special in LaTeX or form ligatures. The document must declare any
/// other character that LaTeX lacks.
pub(crate) fn escape_text(text: &str) -> String {
    let mut output = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => output.extend(['\\', character]),
            '\\' => output += "\\textbackslash{}",
            '^' => output += "\\textasciicircum{}",
            '~' => output += "\\textasciitilde{}",
            '<' => output += "\\textless{}",
            '>' => output += "\\textgreater{}",
            '|' => output += "\\textbar{}",
            '"' => output += "\\texttt{\\char34}",
            '`' => output += "\\textasciigrave{}",
            '\u{a0}' => output.push('~'),
            '-' | ',' | '\'' if characters.peek() == Some(&character) => {
                output.extend([character, '{', '}'])
            }
            _ if character.is_control() => output.push(' '),
            _ => output.push(character),
        }
    }
    output
}

/// Whether LaTeX builds the character from its default fonts, which have no ogonek, for example.
pub(crate) fn is_in_default_encoding(character: char) -> bool {
    character.is_ascii()
        || "–—…“”‘’¿¡".contains(character)
        || ('À'..='ž').contains(&character) && !"×÷ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(character)
}

/// Like [`escape_text`], for a document that loads no package and declares no character.
pub(crate) fn escape_for_plain_latex(text: &str) -> Result<String> {
    let convert_character = |character: char| {
        let command = match character {
            '−' => "$-$",
            '×' => "$\\times$",
            '≤' => "$\\le$",
            '≥' => "$\\ge$",
            '→' => "$\\to$",
            '•' => "$\\bullet$",
            '★' => "$\\star$",
            '≠' => "$\\ne$",
            '∞' => "$\\infty$",
            '▲' => "$\\triangle$",
            _ if is_in_default_encoding(character) || "·÷".contains(character) => {
                return Ok(character.to_string());
            }
            _ => {
                let digit = parse_superscript(&character.to_string());
                return digit.map(|digit| format!("$^{digit}$")).ok_or_else(|| {
                    Error::Usage(format!(
                        "plain LaTeX cannot set {}; leave it out and add it in the .tex file, or choose another format",
                        quoted(&character.to_string())
                    ))
                });
            }
        };
        Ok(command.to_owned())
    };
    escape_text(text).chars().map(convert_character).collect()
}
