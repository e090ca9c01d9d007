//! The marks that can be above or below a part of a formula.

use AccentKind::{Extensible, Line, Narrow, Wide};

pub struct Accent {
    /// The command in LaTeX with `amsmath`.
    pub command: &'static str,
    /// The character by itself, as MathML takes it.
    pub spacing_character: char,
    pub kind: AccentKind,
    pub is_below: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AccentKind {
    /// A mark of one character's width, with its combining character.
    Narrow(char),
    /// A mark that stretches over the base, with its combining character.
    Wide(char),
    Line,
    /// A brace or an arrow that stretches along the base.
    Extensible,
}

const fn above(command: &'static str, spacing_character: char, kind: AccentKind) -> Accent {
    Accent {
        command,
        spacing_character,
        kind,
        is_below: false,
    }
}

const fn below(command: &'static str, spacing_character: char, kind: AccentKind) -> Accent {
    Accent {
        command,
        spacing_character,
        kind,
        is_below: true,
    }
}

/// Each accent, with the command that makes it in text mode.
static ACCENTS: [(Accent, Option<&str>); 25] = [
    (above("\\acute", '´', Narrow('\u{301}')), Some("\\'")),
    (above("\\grave", '`', Narrow('\u{300}')), Some("\\`")),
    (above("\\hat", '^', Narrow('\u{302}')), Some("\\^")),
    (above("\\tilde", '~', Narrow('\u{303}')), Some("\\~")),
    (above("\\bar", '¯', Narrow('\u{304}')), Some("\\=")),
    (above("\\breve", '˘', Narrow('\u{306}')), Some("\\u")),
    (above("\\dot", '˙', Narrow('\u{307}')), Some("\\.")),
    (above("\\ddot", '¨', Narrow('\u{308}')), Some("\\\"")),
    (above("\\mathring", '˚', Narrow('\u{30a}')), Some("\\r")),
    (above("\\check", 'ˇ', Narrow('\u{30c}')), Some("\\v")),
    (above("\\dddot", '…', Narrow('\u{20db}')), None),
    (above("\\ddddot", '\u{20dc}', Narrow('\u{20dc}')), None),
    (above("\\vec", '→', Narrow('\u{20d7}')), None),
    (above("\\widehat", '^', Wide('\u{302}')), None),
    (above("\\widetilde", '~', Wide('\u{303}')), None),
    (above("\\overrightarrow", '→', Wide('\u{20d7}')), None),
    (above("\\overleftarrow", '←', Wide('\u{20d6}')), None),
    (above("\\overleftrightarrow", '↔', Wide('\u{20e1}')), None),
    (above("\\overline", '‾', Line), None),
    (above("\\overbrace", '⏞', Extensible), None),
    (below("\\underline", '_', Line), None),
    (below("\\underbrace", '⏟', Extensible), None),
    (below("\\underrightarrow", '→', Extensible), None),
    (below("\\underleftarrow", '←', Extensible), None),
    (below("\\underleftrightarrow", '↔', Extensible), None),
];

pub fn find_accent(command: &str) -> Option<&'static Accent> {
    let entry = ACCENTS
        .iter()
        .find(|(accent, text_command)| accent.command == command || *text_command == Some(command));
    entry.map(|(accent, _)| accent)
}

/// The combining character for an accent command in text mode, such as the cedilla in `\text{ç}`.
pub fn find_combining_character(command: &str) -> Option<char> {
    let entry = ACCENTS
        .iter()
        .find(|(_, text_command)| *text_command == Some(command));
    match (command, entry.map(|(accent, _)| accent.kind)) {
        ("\\c", _) => Some('\u{327}'),
        ("\\H", _) => Some('\u{30b}'),
        (_, Some(Narrow(character))) => Some(character),
        _ => None,
    }
}
