//! The width of each character of the bundled fonts, as Rust source.

use skrifa::prelude::{FontRef, LocationRef, MetadataProvider, Size};

pub fn source() -> String {
    let fonts = [
        ("REGULAR", dejavu::sans::regular()),
        ("BOLD", dejavu::sans::bold()),
        ("MONO", dejavu::sans_mono::regular()),
    ];
    fonts.map(|(name, data)| metrics(name, data)).concat()
}

fn metrics(name: &str, data: &[u8]) -> String {
    let font = FontRef::new(data).expect("the bundled font is valid");
    let glyphs = font.glyph_metrics(Size::unscaled(), LocationRef::default());
    let measured =
        |(code, glyph)| Some((char::from_u32(code)?, glyphs.advance_width(glyph)? as u16));
    let mut all: Vec<_> = font
        .charmap()
        .mappings()
        .filter_map(measured)
        .filter(|&(letter, _)| letter >= ' ')
        .collect();
    all.sort_unstable();
    let (letters, widths): (Vec<char>, Vec<u16>) = all.into_iter().unzip();
    assert!(letters.iter().copied().take(95).eq(' '..='~'));
    let letters: String = letters
        .iter()
        .map(|letter| format!("'{}',", letter.escape_unicode()))
        .collect();
    let units = font
        .metrics(Size::unscaled(), LocationRef::default())
        .units_per_em;
    format!(
        "static {name}: Metrics = Metrics {{ letters: &[{letters}], widths: &{widths:?}, units_per_em: {units}.0 }};\n"
    )
}
