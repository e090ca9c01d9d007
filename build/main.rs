//! Works out once what every run would otherwise work out anew: the pages' scripts, the fonts and their widths,
//! and the names of emoji.

mod emoji;
mod join;
mod math_fonts;
#[path = "../src/document/minify.rs"]
mod minify;
mod scripts;
mod widths;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=templates/js");
    println!("cargo::rerun-if-changed=templates/css");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets this"));
    for (name, script) in scripts::all()? {
        fs::write(out.join(format!("{name}.js")), script)?;
    }
    fs::write(out.join("emoji.txt"), emoji::create_table())?;
    math_fonts::write_fonts(&out)?;
    fs::write(out.join("widths.rs"), widths::source())
}
