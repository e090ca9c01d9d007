//! What each page's script is made of.

use std::fs;
use std::io::{self, Write};

use base64::Engine;
use flate2::{Compression, write::ZlibEncoder};

use crate::join::joined;
use crate::minify::{in_ascii, squeezed};

/// A stepper, whether it shows the solver or a checked program.
const STEPPER: &str =
    "dom measure packed words calls code stack tree-layout camera tree keys cursor";
const LESSON: &str = "lesson run destinations board caption candidates table minimap predict stepper turns play replay \
    scrolling cell-explanation figures mount address reading-position reader-state page";

pub fn all() -> io::Result<[(&'static str, String); 7]> {
    // A script carries the styles of the live parts, which are of no use without it.
    let styles = squeezed(&files("css", "controls stepper")?.concat());
    let live = script(
        &format!("{STEPPER} {LESSON} main"),
        &format!("start({styles:?})"),
    )?;
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::best());
    packed.write_all(live.as_bytes())?;
    let packed = base64::engine::general_purpose::STANDARD.encode(packed.finish()?);
    let slide_styles = squeezed(&files("css", "live-slide")?.concat());
    let playground =
        format!("{STEPPER} {LESSON} engine settings pile-editor shown-lesson playground");
    Ok([
        ("live", live),
        (
            "packed-live",
            script("packed loader", &format!("load({packed:?})"))?,
        ),
        ("host", script("packed scrolling host", "joinHost()")?),
        (
            "deck",
            script(
                "address deck-live deck",
                &format!("present({slide_styles:?})"),
            )?,
        ),
        (
            "review",
            script(
                &format!("{STEPPER} review"),
                &format!("startReview({styles:?})"),
            )?,
        ),
        (
            "playground",
            script(&playground, &format!("startPlayground({styles:?})"))?,
        ),
        ("worker", script("worker", "serve()")?),
    ])
}

fn files(kind: &str, names: &str) -> io::Result<Vec<String>> {
    names
        .split_whitespace()
        .map(|name| fs::read_to_string(format!("templates/{kind}/{name}.{kind}")))
        .collect()
}

fn script(modules: &str, call: &str) -> io::Result<String> {
    let modules = files("js", modules)?;
    let modules: Vec<_> = modules.iter().map(String::as_str).collect();
    let escape = |letter: char| {
        letter
            .encode_utf16(&mut [0; 2])
            .iter()
            .map(|unit| format!("\\u{unit:04x}"))
            .collect()
    };
    Ok(in_ascii(&joined(&modules, call), escape))
}
