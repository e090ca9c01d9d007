//! The walkthrough as a whole HTML file.

use std::sync::LazyLock;

use tera::{Context, context};

use super::html::Html;
use super::live::{Live, Parts};
use super::shell::{Shell, templates};
use super::{Look, script, shell};
use crate::Result;
use crate::chapters::{Walkthrough, model};
use crate::lesson::LessonRef;
use crate::outline::{Medium, Outline};

/// One control of the form of the server and the playground.
#[derive(serde::Serialize)]
pub(crate) struct Field {
    pub name: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
    pub value: String,
    /// Each value with its label; none for a field that is typed in.
    pub choices: Vec<(String, String)>,
    /// Whether it takes the place of a menu, and so must be in sight.
    pub is_overriding: bool,
    pub error: Option<String>,
}

/// The walkthrough as one HTML file that makes no request.
pub fn page<'a>(lesson: impl Into<LessonRef<'a>>, look: &Look) -> Result<String> {
    shell::PAGES.render("page.html", &contents(lesson.into(), look)?)
}

const MODEL_RULES: &str = include_str!("../../templates/css/model.css");
pub(super) const FORM_RULES: &str = include_str!("../../templates/css/form.css");

/// With `files`, each a name and a label, its Download button has a menu.
pub(crate) fn form(fields: &[Field], files: &[(String, String)]) -> Result<String> {
    static FORM: LazyLock<Shell> = LazyLock::new(|| Shell::new(templates!("page": "form.html")));
    FORM.render("form.html", &context! { fields => fields, files => files })
}

/// The walkthrough under a form; without a lesson, the form alone.
#[cfg(feature = "cli")]
pub(crate) fn served_page(
    lesson: Option<&crate::lesson::Lesson>,
    fields: &[Field],
    look: &Look,
) -> Result<String> {
    let mut parts = match lesson {
        Some(lesson) => contents(lesson.into(), look)?,
        None => {
            context! { title => "These settings need a change", course => &super::look::Course::default(), script => script::PACKED_LIVE }
        }
    };
    parts.insert("form", &form(fields, &[])?);
    parts.insert("styles", &(shell::styles(look.themes, true) + FORM_RULES));
    shell::PAGES.render("page.html", &parts)
}

fn contents(lesson: LessonRef, look: &Look) -> Result<Context> {
    let Article { title, html, data } = match lesson {
        LessonRef::Game(lesson) => Article::new(&Walkthrough::new(lesson)?)?,
        LessonRef::Model(model_lesson) => Article::create(
            lesson,
            || model::create_outline(model_lesson),
            |parts| Live::for_lesson(lesson, parts),
        )?,
    };
    let mut styles = shell::styles(look.themes, true);
    if lesson.as_game().is_none() {
        styles += &shell::squeezed(MODEL_RULES);
    }
    Ok(context! {
        title => &title,
        article => &html,
        data => &data,
        styles => &styles,
        script => script::PACKED_LIVE,
        course => &look.course(lesson)?,
    })
}

/// All of a page that depends on its lesson.
#[derive(serde::Serialize)]
pub(crate) struct Article {
    title: String,
    html: String,
    /// What the script reads.
    data: String,
}

impl Article {
    pub fn new(walkthrough: &Walkthrough) -> Result<Self> {
        let create_live =
            |parts: &Parts| Live::new(walkthrough.lesson, &walkthrough.verdict, parts);
        Self::create(
            walkthrough.lesson.into(),
            || walkthrough.create_outline(Medium::Reading, &[]),
            create_live,
        )
    }

    fn create<'a>(
        lesson: LessonRef,
        create_outline: impl FnOnce() -> Result<Outline<'a>> + Send,
        create_live: impl FnOnce(&Parts) -> Result<Live> + Send,
    ) -> Result<Self> {
        let parts = Parts {
            has_stepper: true,
            has_play: true,
            has_code: true,
            ..Parts::default()
        };
        // On a small lesson, parsing the templates takes as long as the lesson itself.
        let live = || create_live(&parts).inspect(|_| _ = LazyLock::force(&shell::PAGES));
        let (outline, live) = rayon::join(create_outline, live);
        let (outline, live) = (outline?, live?);
        let mut html = Html {
            live: Some(&live),
            ..Html::default()
        };
        html.contents(&outline);
        html.article(&outline, lesson.get_playground_link())?;
        Ok(Self {
            title: lesson.title(),
            html: html.out,
            data: live.data,
        })
    }
}
