//! SVG to PNG, PDF and GIF, in the bundled font. It is behind the `export` feature.

mod animation;
mod lzw;
mod pdf;
mod types;
mod user_image;
mod user_svg;

use std::sync::{Arc, LazyLock};

pub use animation::gif;
pub use pdf::{convert_svg_to_pdf, write_pdf};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree, fontdb};
pub use types::{Layer, LinkTarget, PdfPage, SvgInspection};
pub use user_image::{Image, ImageFormat};
pub use user_svg::{convert_svg_to_png, inspect_svg};

use crate::{Error, Result, SIGNATURE};

/// A database with the monospace fonts, and these as every other family.
fn create_font_database(sans_fonts: [&'static [u8]; 2]) -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    for data in sans_fonts
        .into_iter()
        .chain([dejavu::sans_mono::regular(), dejavu::sans_mono::bold()])
    {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(data)));
    }
    fonts.set_sans_serif_family("DejaVu Sans");
    // usvg selects the serif family for text whose own font it does not have.
    fonts.set_serif_family("DejaVu Sans");
    fonts.set_monospace_family("DejaVu Sans Mono");
    fonts
}

static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = create_font_database([dejavu::sans::regular(), dejavu::sans::bold()]);
    // The style flags of KaTeX's fonts are unreliable, so each font is a family of its own.
    for &(name, data) in crate::math::MATH_FONTS {
        for id in fonts.load_font_source(fontdb::Source::Binary(Arc::new(data))) {
            let mut face = fonts
                .face(id)
                .cloned()
                .expect("the face has just been loaded");
            face.families = vec![(name.to_owned(), fontdb::Language::English_UnitedStates)];
            fonts.remove_face(id);
            fonts.push_face_info(face);
        }
    }
    Arc::new(fonts)
});

fn parse(svg: &str) -> Result<Tree> {
    Tree::from_str(
        svg,
        &Options {
            fontdb: FONTS.clone(),
            ..Options::default()
        },
    )
    .map_err(Error::render)
}

fn render_pixels(tree: &Tree, scale: f32) -> Result<Pixmap> {
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| (side * scale).ceil() as u32);
    let mut pixmap =
        Pixmap::new(width, height).ok_or_else(|| Error::render("the picture has no size"))?;
    resvg::render(
        tree,
        Transform::from_scale(scale, scale),
        &mut pixmap.as_mut(),
    );
    Ok(pixmap)
}

pub fn png(svg: &str, scale: f32) -> Result<Vec<u8>> {
    encode_png(&parse(svg)?, scale)
}

fn encode_png(tree: &Tree, scale: f32) -> Result<Vec<u8>> {
    let pixmap = render_pixels(tree, scale)?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder
        .add_text_chunk("Software".into(), SIGNATURE.into())
        .map_err(Error::render)?;
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixmap.take_demultiplied()))
        .map_err(Error::render)?;
    Ok(bytes)
}
