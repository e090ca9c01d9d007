//! Divides a lecture into slides, and holds the state that its parts are read with.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::builder::{Container, ContainerKind, ElementBuilder, MAX_NESTING_DEPTH};
use super::comments::Setting;
use super::directives;
use super::image_files::ImageFiles;
use super::image_syntax::ImageOptions;
use super::text::create_slug;
use crate::document::content::{Element, ImageUse, Inline};
use crate::document::slides::Metadata;
use crate::document::slides::diagnostics::Diagnostics;
use crate::document::slides::markdown::FORMAT_VERSION;
use crate::document::slides::slide::{Background, SlideContent};
use crate::export::Image;
use crate::host::checksum;
use crate::markdown::blocks::DocBlock;
use crate::markdown::dialect;
use crate::math::{Formula, Macros, MathMode, TypesetFormula};
use crate::words::{is_unprintable, quoted};

pub struct ParsedLecture {
    /// Each slide with its blocks, which the figures of its body refer to.
    pub slides: Vec<(SlideContent, Vec<DocBlock>)>,
    pub metadata: Metadata,
    pub diagnostics: Diagnostics,
}

pub struct Reader<'a> {
    /// The line of the file that is being read, from 1.
    pub line: usize,
    /// Files in format 1 write notation between backticks, and a section lasts until the next.
    pub is_format_1: bool,
    pub builder: ElementBuilder,
    pub images: ImageFiles<'a>,
    /// By the index of each placeholder: the text that it replaces, and the formula unless that has an error.
    pub formulas: Vec<(String, Option<Arc<TypesetFormula>>)>,
    /// The HTML element whose contents are being skipped.
    pub skipped_tag: Option<String>,
    /// The line and the fragment of each link to a slide.
    pub internal_links: Vec<(usize, String)>,
    macros: Macros,
    /// Whether a header or a footer is being read. Its missing images are not errors.
    pub is_in_margin: bool,
    /// The heading levels that begin a slide, and those that the file asks for.
    divider_levels: Vec<u8>,
    pub requested_divider_levels: Vec<u8>,
    /// What applies from now on, and what applies to the current slide alone.
    pub inherited_settings: Vec<Setting>,
    pub spot_settings: Vec<Setting>,
    pub slide: SlideContent,
    background: Background,
    blocks: Vec<DocBlock>,
    /// How many of `blocks` the slide's body refers to. The others are in a list or a quote that is still open.
    placed_block_count: usize,
    pub output: ParsedLecture,
}

/// `directory` is where the lecture's images are.
pub fn parse(source: &str, directory: &Path) -> ParsedLecture {
    let mut reader = Reader::new(directory, ImageFiles::new(directory), Vec::new());
    reader.read_file(source);
    // `headingDivider` applies to the whole file, wherever it is.
    if reader.requested_divider_levels != reader.divider_levels {
        reader = Reader::new(directory, reader.images, reader.requested_divider_levels);
        reader.read_file(source);
    }
    reader.output
}

/// The one of `known` that `word` is likely to be a misspelling of.
pub fn find_intended_word<'k>(word: &str, known: &[&'k str]) -> Option<&'k str> {
    let is_similar =
        |known: &&str| strsim::damerau_levenshtein(&word.to_lowercase(), known) <= known.len() / 5;
    known
        .iter()
        .copied()
        .find(is_similar)
        .filter(|intended| *intended != word)
}

impl<'a> Reader<'a> {
    fn new(directory: &Path, images: ImageFiles<'a>, divider_levels: Vec<u8>) -> Self {
        let metadata = Metadata {
            directory: directory.to_owned(),
            ..Metadata::default()
        };
        Self {
            line: 1,
            is_format_1: false,
            builder: ElementBuilder::default(),
            images,
            formulas: Vec::new(),
            skipped_tag: None,
            internal_links: Vec::new(),
            macros: Macros::default(),
            is_in_margin: false,
            divider_levels,
            requested_divider_levels: Vec::new(),
            inherited_settings: Vec::new(),
            spot_settings: Vec::new(),
            slide: SlideContent::default(),
            background: Background::default(),
            blocks: Vec::new(),
            placed_block_count: 0,
            output: ParsedLecture {
                slides: Vec::new(),
                metadata,
                diagnostics: Diagnostics::default(),
            },
        }
    }

    fn read_file(&mut self, source: &str) {
        let (front_matter, body) = source.split_at(dialect::measure_front_matter(source));
        // Later formats name their version in the front matter.
        self.is_format_1 = body.contains(&format!("<!-- {} ", checksum::KEYWORD));
        let mut body = body;
        let mut first_line = 1;
        if let Some(yaml) = front_matter.strip_prefix("---") {
            self.read_front_matter(yaml);
            body = body[1..].split_once('\n').map_or("", |(_, body)| body);
            first_line = front_matter.matches('\n').count() + 3;
        }
        if self.is_format_1 && !front_matter.contains("\nstonetrace:") {
            self.add_notice(format!(
                "this file is in format 1, in which backticks mark notation and emphasis is bold; put \"stonetrace: {FORMAT_VERSION}\" in its front matter to read it as Marp does"
            ));
        }
        self.read_markdown(body, first_line);
        self.end_slide();
        let slides = &mut self.output.slides;
        if slides.iter().all(|(slide, _)| is_blank(slide)) {
            slides.clear();
        }
        for (line, anchor) in &self.internal_links {
            if !slides
                .iter()
                .any(|(slide, _)| slide.anchors.contains(anchor))
            {
                self.output.diagnostics.add_notice(
                    *line,
                    format!(
                        "no slide has the number or the heading {}, so it is not a link",
                        quoted(anchor)
                    ),
                );
            }
        }
    }

    fn read_front_matter(&mut self, yaml: &str) {
        match directives::parse_front_matter(yaml) {
            Ok(parsed) => {
                self.apply_directives(parsed, yaml);
                if self.divider_levels.is_empty() {
                    self.divider_levels
                        .clone_from(&self.requested_divider_levels);
                }
            }
            Err(cause) => self.add_error(format!("the front matter is not valid YAML: {cause}")),
        }
    }

    pub fn add_error(&mut self, cause: impl Display) {
        self.output.diagnostics.add_error(self.line, cause);
    }

    pub fn add_notice(&mut self, message: impl Display) {
        self.output.diagnostics.add_notice(self.line, message);
    }

    pub fn report_unclosed_comment(&mut self) {
        self.add_error("this comment never ends, or contains <!--; close it with -->");
    }

    pub fn parse_formula(&mut self, source: &str, mode: MathMode) -> Option<Arc<TypesetFormula>> {
        match Formula::parse(source, mode, &mut self.macros) {
            Ok(formula) => formula
                .typeset()
                .map_err(|error| self.add_error(error))
                .ok(),
            Err(errors) => {
                for (line_offset, message) in errors.0 {
                    self.output
                        .diagnostics
                        .add_error(self.line + line_offset, message);
                }
                None
            }
        }
    }

    pub fn open_container(&mut self, kind: ContainerKind) -> Option<&mut Container> {
        let container = self.builder.open(kind);
        if container.is_none() {
            self.output.diagnostics.add_error(
                self.line,
                format!("lists, quotes and tables are nested more than {MAX_NESTING_DEPTH} deep"),
            );
        }
        container
    }

    pub fn add_block(&mut self, block: DocBlock) {
        self.collect_elements();
        self.blocks.push(block);
    }

    /// An image that only decorates the slide is left out with a notice if it cannot be read.
    pub fn load_image(&mut self, url: &str, is_decoration: bool) -> Option<Arc<Image>> {
        let result = self.images.load(url);
        match &result {
            Ok(image) => image
                .notices
                .iter()
                .for_each(|notice| self.add_notice(format!("the image {} {notice}", quoted(url)))),
            Err(cause) if is_decoration => self.add_notice(format!("{cause} (it is left out)")),
            Err(cause) => self.add_error(cause),
        }
        result.ok()
    }

    pub fn add_image(&mut self, url: &str, options: ImageOptions) {
        let url = &self.restore_placeholders(url);
        for filter in &options.filters {
            self.add_notice(format!("the image filter {filter} is skipped"));
        }
        // Marp takes `![bg right]()` for an empty side.
        self.background.split = options.split.or(self.background.split);
        self.background.is_vertical |= options.is_vertical;
        if options.is_background && url.is_empty() {
            return;
        }
        let Some(image) = self.load_image(url, self.is_in_margin) else {
            return;
        };
        let image = create_image_use(image, &options);
        match options.is_background {
            true => self
                .background
                .images
                .push((image, options.size.unwrap_or_default())),
            false => self
                .builder
                .push_inline(Inline::Image(image, self.builder.get_style())),
        }
    }

    /// Moves the complete elements, and the blocks that follow them, to the slide.
    pub fn collect_elements(&mut self) {
        if self.is_in_margin {
            return;
        }
        self.slide.line.get_or_insert(self.line);
        for element in std::mem::take(&mut self.builder.finished) {
            if let Element::Heading(_, text, _) = &element {
                self.slide.anchors.push(create_slug(&text.to_string()));
            }
            match element {
                Element::Heading(_, text, _)
                    if self.slide.heading.is_empty() && self.slide.body.is_empty() =>
                {
                    self.slide.heading = text
                }
                element => self.slide.push_element(element),
            }
        }
        if self.builder.is_at_top_level() {
            (self.placed_block_count..self.blocks.len())
                .for_each(|index| self.slide.push_figure(index));
            self.placed_block_count = self.blocks.len();
        }
    }

    pub fn divide_at_heading(&mut self, level: u8) {
        if self.divider_levels.contains(&level)
            && !(self.slide.heading.is_empty() && self.slide.body.is_empty())
        {
            self.end_slide();
        }
    }

    pub fn end_slide(&mut self) {
        if let Some(name) = self.skipped_tag.take() {
            self.add_error(format!(
                "<{name}> is not closed on the slide that ends here"
            ));
        }
        self.builder.close_all();
        self.collect_elements();
        let mut slide = std::mem::take(&mut self.slide);
        self.apply_settings(&mut slide);
        slide.backgrounds.push(std::mem::take(&mut self.background));
        slide
            .anchors
            .push((self.output.slides.len() + 1).to_string());
        if self.is_format_1 && slide.section.is_empty() {
            slide.section = self
                .output
                .slides
                .last()
                .map(|(previous, _)| previous.section.clone())
                .unwrap_or_default();
        }
        self.placed_block_count = 0;
        if !(self.is_format_1 && is_blank(&slide)) {
            self.output
                .slides
                .push((slide, std::mem::take(&mut self.blocks)));
        }
    }
}

pub fn is_blank(slide: &SlideContent) -> bool {
    slide.heading.is_empty()
        && slide.body.is_empty()
        && slide.notes.is_empty()
        && !slide.has_background_image()
}

pub fn create_image_use(image: Arc<Image>, options: &ImageOptions) -> Arc<ImageUse> {
    Arc::new(ImageUse {
        image,
        description: options.description.replace(is_unprintable, " "),
        width: options.width,
        height: options.height,
        opacity: options.opacity.unwrap_or(1.0),
    })
}
