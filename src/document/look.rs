//! A course's own look: a few blocks that a user's templates override.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use serde::Serialize;
use tera::context;

use crate::figure::Theme;
use crate::lesson::LessonRef;
use crate::{Error, Result};

/// The user's templates for the page, the slides and the worksheet. The default has none.
#[derive(Clone, Default)]
pub struct Look {
    templates: Option<tera::Tera>,
    pub(crate) themes: Themes,
}

#[derive(Clone, Copy)]
pub(crate) struct Themes {
    pub light: Theme,
    pub dark: Theme,
}

impl Default for Themes {
    fn default() -> Self {
        Self {
            light: Theme::LIGHT,
            dark: Theme::DARK,
        }
    }
}

/// The blocks, rendered for one lesson.
#[derive(Default, Serialize)]
pub(super) struct Course {
    head: String,
    /// HTML, for the page.
    header: String,
    footer: String,
    /// The same without markup, for slides and sheets.
    pub header_text: String,
    pub footer_text: String,
}

impl Look {
    /// Reads the [`Look::FILES`] in `directory`. Returns an error if it contains none of them.
    pub fn read(directory: &Path) -> Result<Self> {
        directory.read_dir().map_err(Error::at(directory))?;
        let mut files = BTreeMap::new();
        for (name, path) in Self::FILES.map(|name| (name, directory.join(name))) {
            if path.exists() {
                files.insert(
                    name,
                    crate::input::read_text(File::open(&path).map_err(Error::at(&path))?, name)?
                        .replace("\r\n", "\n"),
                );
            }
        }
        if files.is_empty() {
            return Err(Error::Usage(format!(
                "{} holds none of {}",
                directory.display(),
                Self::FILES.join(", ")
            )));
        }
        Self::new(&files)
    }

    /// The files that a folder of templates may hold.
    pub const FILES: [&str; 4] = ["head.html", "header.html", "footer.html", "colours.toml"];

    /// From the name and the contents of each of [`Look::FILES`] that the user has.
    pub fn new(files: &BTreeMap<&str, String>) -> Result<Self> {
        let mut templates = crate::messages::create_engine();
        let mut themes = Themes::default();
        templates
            .add_raw_templates(files.iter().filter(|(name, _)| name.ends_with(".html")))
            .map_err(Error::template)?;
        if let Some(colours) = files.get("colours.toml") {
            #[derive(serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            struct Colours {
                #[serde(default)]
                light: BTreeMap<String, toml::Spanned<String>>,
                #[serde(default)]
                dark: BTreeMap<String, toml::Spanned<String>>,
            }
            let Colours { light, dark } = toml::from_str(colours)
                .map_err(|cause| Error::Usage(format!("colours.toml: {cause}")))?;
            for (theme, inks) in [(&mut themes.light, light), (&mut themes.dark, dark)] {
                for (ink, colour) in inks {
                    let line = colours[..colour.span().start].matches('\n').count() + 1;
                    theme.set(&ink, colour.get_ref()).map_err(|cause| {
                        Error::Usage(format!("colours.toml, line {line}: {cause}"))
                    })?;
                }
            }
        }
        Ok(Self {
            templates: Some(templates),
            themes,
        })
    }

    /// The course's version of a theme. Black and white has none.
    pub(crate) fn recoloured(&self, theme: Theme) -> Theme {
        match theme {
            Theme::LIGHT => self.themes.light,
            Theme::DARK => self.themes.dark,
            other => other,
        }
    }

    /// Handouts are black and white, unless the course has colours of its own.
    pub(super) fn handout_theme(&self) -> Theme {
        if self.themes.light == Theme::LIGHT {
            Theme::PRINT
        } else {
            self.themes.light
        }
    }

    pub(super) fn course<'a>(&self, lesson: impl Into<LessonRef<'a>>) -> Result<Course> {
        let Some(templates) = &self.templates else {
            return Ok(Course::default());
        };
        let lesson = lesson.into();
        let (game, piles, players) = match lesson {
            LessonRef::Game(lesson) => (
                lesson.problem().about().title.to_owned(),
                lesson.problem().piles(),
                &lesson.options().players[..],
            ),
            LessonRef::Model(lesson) => (
                lesson.get_problem().get_model().get_title(),
                &[][..],
                &[][..],
            ),
        };
        let facts = context! { title => &lesson.title(), game => &game, piles => piles, players => players };
        let block = |name| {
            let rendered = templates
                .contains_template(name)
                .then(|| templates.render(name, &facts));
            rendered
                .unwrap_or(Ok(String::new()))
                .map_err(Error::template)
        };
        let header = block("header.html")?;
        let footer = block("footer.html")?;
        let words = |html: &str| {
            nanohtml2text::html2text(html)
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        };
        Ok(Course {
            head: block("head.html")?,
            header_text: words(&header),
            footer_text: words(&footer),
            header,
            footer,
        })
    }
}
