//! The playground's engine: the server's form and page, with JSON requests in place of HTTP.

use std::sync::Mutex;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::chapters::Walkthrough;
use crate::document::{self, Article, Deck, Look};
use crate::exercises::{Challenge, SmallestSolution};
use crate::figure::{self, Figure, Spec, Theme};
use crate::lesson::{Lesson, Show};
use crate::request::Settings;
use crate::{Error, Result};

#[derive(Deserialize)]
struct EngineRequest {
    /// A URL query string.
    settings: String,
    /// The seed of a random failing row, which replaces the piles.
    surprise: Option<u32>,
    /// The name of a download to return in place of the lesson.
    file: Option<String>,
    #[serde(default)]
    challenge: bool,
}

enum Download {
    Page,
    Deck,
    Figure(Spec),
}

impl Download {
    /// Returns each download with its file name and its label.
    fn list_all() -> Vec<(String, String, Self)> {
        let svg = |stem: String, spec| {
            (
                format!("{stem}.svg"),
                format!("{stem}.svg"),
                Self::Figure(spec),
            )
        };
        let mut downloads = vec![
            ("lesson.html".into(), "Page".into(), Self::Page),
            ("slides.html".into(), "Slides".into(), Self::Deck),
        ];
        for figure in Figure::ALL {
            match figure {
                Figure::Heatmap => downloads.extend(Show::ALL.map(|show| {
                    svg(
                        format!("heatmap-{}", show.name()),
                        Spec {
                            show,
                            ..figure.into()
                        },
                    )
                })),
                _ => downloads.push(svg(figure.name().into(), figure.into())),
            }
        }
        downloads
    }

    fn render(name: &str, lesson: &Lesson, look: &Look) -> Result<String> {
        match Self::list_all()
            .into_iter()
            .find(|(other, ..)| other == name)
            .map(|(.., file)| file)
        {
            Some(Self::Page) => document::page(lesson, look),
            Some(Self::Deck) => Deck::new(lesson, None, Theme::LIGHT, look)?.html(),
            Some(Self::Figure(spec)) => figure::scene(lesson, &spec)?.to_svg(&Theme::LIGHT),
            None => Err(Error::unknown("file", name, &[])),
        }
    }
}

fn render_form(settings: &Settings, error: Option<&Error>) -> Result<String> {
    let files: Vec<_> = Download::list_all()
        .into_iter()
        .map(|(name, label, _)| (name, label))
        .collect();
    document::form(&settings.form(error), &files)
}

/// Returns `index.html`, which embeds the WebAssembly module `engine`.
pub fn render_page(engine: &[u8]) -> Result<String> {
    document::playground(engine, &render_form(&Settings::parse(""), None)?)
}

/// Every response has the `form`, with any error beside its field. A successful one also has `settings` and `piles`,
/// and either `article` with its `challenge`, or `file`.
pub fn handle_request(request: &[u8]) -> Vec<u8> {
    let create_response = || {
        let request: EngineRequest = serde_json::from_slice(request).map_err(Error::render)?;
        let settings = Settings::parse(&request.settings);
        request.create_response(&settings).or_else(|error| {
            Ok::<_, Error>(json!({ "form": render_form(&settings, Some(&error))? }))
        })
    };
    let response =
        create_response().unwrap_or_else(|error| json!({ "failure": error.to_string() }));
    response.to_string().into_bytes()
}

impl EngineRequest {
    fn create_response(&self, settings: &Settings) -> Result<Value> {
        let surprise = self
            .surprise
            .map(|seed| settings.with_failing_row(seed.into()))
            .transpose()?;
        let settings = surprise.as_ref().unwrap_or(settings);
        let lesson = settings.create_lesson()?;
        let mut response = json!({
            "form": render_form(settings, None)?,
            "settings": settings.query(),
            "piles": lesson.problem().piles(),
            "negativePiles": lesson.problem().about().negative_piles,
        });
        match &self.file {
            Some(name) => {
                response["file"] = Download::render(name, &lesson, &Look::default())?.into()
            }
            None => {
                let mut walkthrough = Walkthrough::new(&lesson)?;
                if self.challenge {
                    walkthrough.hide_counterexamples();
                }
                response["article"] = json!(Article::new(&walkthrough)?);
            }
        }
        if self.challenge {
            let challenge = Challenge::new(&lesson, get_cached_solution(settings, &lesson))?;
            response["challenge"] = json!(document::challenge(&lesson, &challenge)?);
        }
        Ok(response)
    }
}

/// The result is cached until a setting other than the piles changes.
fn get_cached_solution(settings: &Settings, lesson: &Lesson) -> SmallestSolution {
    static CACHE: Mutex<Option<(String, SmallestSolution)>> = Mutex::new(None);
    let key = settings.with("piles", "").query();
    let mut cache = CACHE
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner);
    cache.take_if(|(other, _)| *other != key);
    cache
        .get_or_insert_with(|| (key, SmallestSolution::from_lesson(lesson)))
        .1
        .clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send_request(request: Value) -> Value {
        serde_json::from_slice(&handle_request(request.to_string().as_bytes())).unwrap()
    }

    #[test]
    fn a_valid_request_gets_the_article_and_the_challenge() {
        let response = send_request(json!({ "settings": "piles=2,7,9,4,4", "challenge": true }));
        assert_eq!(response["piles"], json!([2, 7, 9, 4, 4]));
        assert!(response["article"]["html"].is_string());
        assert_eq!(response["challenge"]["is_solved"], false);
        assert!(
            response["challenge"]["standing"]
                .as_str()
                .unwrap()
                .contains("even perfect play does not win")
        );
        assert!(
            response["challenge"]["beside"]
                .as_str()
                .unwrap()
                .contains("The smallest")
        );
    }

    #[test]
    fn invalid_settings_get_only_the_form_with_the_error() {
        let response = send_request(json!({ "settings": "piles=2,x" }));
        assert!(
            response["form"]
                .as_str()
                .unwrap()
                .contains("is not a number")
        );
        assert_eq!(response.as_object().unwrap().len(), 1);
    }

    #[test]
    fn a_malformed_request_gets_a_failure() {
        assert!(send_request(json!({}))["failure"].is_string());
    }
}
