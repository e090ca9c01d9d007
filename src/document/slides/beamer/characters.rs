//! Declarations for the characters that pdfLaTeX does not know, so that the deck's text stays readable Unicode.

use std::collections::BTreeSet;

use crate::canvas::tex::is_in_default_encoding;
use crate::canvas::tikz::write_segments;
use crate::canvas::{Font, GLYPH_UNITS_PER_EM};
use crate::math::{get_symbol_command, load_outline};

/// Latin Modern Sans has a smaller x-height than DejaVu Sans.
const OUTLINE_SCALE: f32 = 0.85;

/// KaTeX takes some of these for corner brackets.
const BOX_DRAWING: std::ops::RangeInclusive<char> = '\u{2500}'..='\u{257f}';

/// Whether Latin Modern has the character, in the T1 or the TS1 encoding.
fn is_in_latin_modern(character: char) -> bool {
    "«»‹›„‚§¶©®™°€£¥¢†‡‰ªº¼½¾¹²³µ´¨ÐðÞþĄąĐđĘęĮįŊŋŲų".contains(character)
}

fn is_greek(character: char) -> bool {
    ('\u{370}'..='\u{3ff}').contains(&character)
}

pub fn write_declarations(text: impl Iterator<Item = char>) -> String {
    let characters: BTreeSet<_> = text
        .filter(|character| !is_in_default_encoding(*character))
        .collect();
    // Accented letters occur in Greek words, which would otherwise mix two fonts.
    let has_greek_words = characters
        .iter()
        .any(|character| "άέήίόύώ".contains(*character));
    let mut output = String::new();
    for character in characters {
        let command = get_symbol_command(character).filter(|_| {
            !(has_greek_words && is_greek(character) || BOX_DRAWING.contains(&character))
        });
        let definition = command.map_or_else(
            || write_outline(character),
            |command| format!("\\ensuremath{{{command}}}"),
        );
        let declaration = if is_in_latin_modern(character) {
            "\\DeclareWithoutLatinModern"
        } else {
            "\\DeclareUnicodeCharacter"
        };
        output += &format!(
            "{declaration}{{{:04X}}}{{{definition}}}\n",
            u32::from(character)
        );
    }
    output
}

/// The character as DejaVu Sans draws it. Only a note can contain one that this font lacks.
fn write_outline(character: char) -> String {
    let Some(outline) = load_outline(dejavu::sans::regular(), character) else {
        return format!("[U+{:04X}]", u32::from(character));
    };
    let width = Font::new(OUTLINE_SCALE)
        .width(character.encode_utf8(&mut [0; 4]))
        .max(0.01);
    let utf16: String = character
        .encode_utf16(&mut [0; 2])
        .iter()
        .map(|unit| format!("{unit:04X}"))
        .collect();
    let unit = OUTLINE_SCALE / GLYPH_UNITS_PER_EM;
    format!(
        "\\glyph{{{utf16}}}{{{unit:.4}em}}{{{width:.3}em}}{{{}}}",
        write_segments(&outline)
    )
}
