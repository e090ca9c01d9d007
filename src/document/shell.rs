//! What stands around the blocks of an HTML document: the templates and the styles.

use std::sync::LazyLock;

use tera::{Context, Tera};

use super::look::Themes;
pub(super) use super::minify::{in_ascii, squeezed};
use crate::figure::Theme;
use crate::{Error, Result, SIGNATURE};

macro_rules! templates {
    ($folder:literal: $($name:literal),*) => { &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $folder, "/", $name)))),*] };
}

pub(super) use templates;

// Parsing templates is a good part of a small report's time, so each kind of document parses its own.
pub(super) static PAGES: LazyLock<Shell> = LazyLock::new(|| {
    Shell::new(
        templates!("page": "document.html", "controls.html", "widgets.html", "page.html", "frame.html"),
    )
});
pub(super) static LECTURE: LazyLock<Shell> =
    LazyLock::new(|| Shell::new(templates!("page": "document.html", "deck.html", "sheet.html")));

const BASE_RULES: [&str; 2] = [
    include_str!("../../templates/css/text.css"),
    include_str!("../../templates/css/figures.css"),
];
const ARTICLE_RULES: &str = include_str!("../../templates/css/article.css");

pub(super) struct Shell(Tera);

impl Shell {
    pub fn new(templates: &[(&str, &str)]) -> Self {
        let mut tera = crate::messages::create_engine();
        tera.add_raw_templates(templates.iter().copied())
            .expect("the tests render every built-in template");
        tera.global_context().insert("signature", SIGNATURE);
        Self(tera)
    }

    /// A template that writes several XML files, each below a line `=== PATH`. Users' text has no line ends.
    pub fn render_files(&self, name: &str, parts: &Context) -> Result<Vec<(String, Vec<u8>)>> {
        let file = |(path, xml): (&str, &str)| {
            (
                path.to_owned(),
                format!(
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n",
                    xml.trim()
                )
                .into_bytes(),
            )
        };
        Ok(self
            .render(name, parts)?
            .split("\n=== ")
            .skip(1)
            .filter_map(|part| part.split_once('\n'))
            .map(file)
            .collect())
    }

    pub fn render(&self, name: &str, parts: &Context) -> Result<String> {
        self.0.render(name, parts).map_err(Error::template)
    }
}

/// The style sheet, with a variable for each ink.
pub(super) fn styles(themes: Themes, is_article: bool) -> String {
    let inks = themes.light.named().zip(themes.dark.named());
    let variables: String = inks
        .map(|((name, light), (_, dark))| format!("--{name}:light-dark(#{light:06x},#{dark:06x});"))
        .collect();
    // Each embed of a book has these.
    static BASE: LazyLock<String> = LazyLock::new(|| squeezed(&BASE_RULES.concat()));
    let article = squeezed(if is_article { ARTICLE_RULES } else { "" });
    format!(":root,:host{{{variables}}}{}{article}", *BASE)
}

/// A style sheet in one theme, for what is projected or printed.
pub(super) fn fixed_styles(theme: &Theme, rules: &str) -> String {
    format!(
        ":root{{{}}}{}",
        write_color_variables(theme),
        squeezed(rules)
    )
}

pub(super) fn write_color_variables(theme: &Theme) -> String {
    theme
        .named()
        .map(|(name, colour)| format!("--{name}:#{colour:06x};"))
        .collect()
}
