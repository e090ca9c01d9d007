//! The inputs and outputs of the exporters, which exist without the `export` feature too. Rectangles are `[x, y, width, height]`, in CSS pixels.
#![cfg_attr(not(feature = "export"), allow(dead_code))]

use super::Image;

#[derive(Default)]
pub struct PdfPage<'a> {
    /// Its entry in the outline, unless it is empty.
    pub heading: String,
    /// What is drawn first, in order.
    pub layers: Vec<Layer<'a>>,
    /// What is drawn over the layers. It gives the page its size.
    pub svg: String,
    pub links: Vec<([f32; 4], LinkTarget<'a>)>,
}

pub enum Layer<'a> {
    /// The colour is `0xrrggbb`.
    Fill([f32; 4], u32),
    Image {
        image: &'a Image,
        opacity: f32,
        rectangle: [f32; 4],
        clip: [f32; 4],
    },
}

#[derive(Clone, Copy)]
pub enum LinkTarget<'a> {
    Url(&'a str),
    /// The index of a page or a slide.
    Page(usize),
}

/// What reading a user's SVG file finds.
pub struct SvgInspection {
    pub size: (f32, f32),
    /// The same image for viewers other than browsers, if the file needs a browser.
    pub portable_source: Option<String>,
    /// One for each kind of content that some output format does not show as a browser does.
    pub notices: Vec<String>,
}
