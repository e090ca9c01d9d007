//! The KaTeX fonts that the library includes.

use std::path::Path;
use std::{env, fs, io};

/// The lesson's own formulas need only these, so the playground has no others.
const BASIC_FONTS: &str = "Main-Regular Math-Italic";
const OTHER_FONTS: &str = "AMS-Regular Caligraphic-Regular Fraktur-Regular Fraktur-Bold Main-Bold Main-BoldItalic \
    Main-Italic Math-BoldItalic SansSerif-Bold SansSerif-Italic SansSerif-Regular Script-Regular Size1-Regular \
    Size2-Regular Size3-Regular Size4-Regular Typewriter-Regular";

/// Writes each font, and `math_fonts.rs`: an expression that lists their names and their data.
pub fn write_fonts(output_directory: &Path) -> io::Result<()> {
    let is_wasm = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    let other_fonts = OTHER_FONTS.split(' ').filter(|_| !is_wasm);
    let mut entries = String::new();
    for name in BASIC_FONTS.split(' ').chain(other_fonts) {
        let data = ratex_katex_fonts::ttf_bytes(&format!("KaTeX_{name}.ttf"))
            .expect("KaTeX has this font");
        fs::write(output_directory.join(format!("{name}.ttf")), data)?;
        entries += &format!("({name:?}, include_bytes!(\"{name}.ttf\")),");
    }
    fs::write(
        output_directory.join("math_fonts.rs"),
        format!("&[{entries}]"),
    )
}
