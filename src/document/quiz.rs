//! A bank of questions that mark themselves: Moodle XML, and a QTI 1.2 package as Canvas reads it.

use std::sync::LazyLock;

use base64::Engine;
use rayon::prelude::*;
use serde::Serialize;
use tera::{Context, context};

use super::html::Html;
use super::package::zip;
use super::shell::{Shell, templates};
use crate::canvas::svg::Escaped;
use crate::exercises::{Task, Tasks, create_exercises};
use crate::figure::{Finish, Format, Room, Theme};
use crate::lesson::Lesson;
use crate::outline::{Answer, Block};
use crate::words::typed;
use crate::{Error, Result};

static BANKS: LazyLock<Shell> =
    LazyLock::new(|| Shell::new(templates!("quiz": "moodle.xml", "qti.xml")));
const COLUMN: Room = Room::of((760.0, 900.0), 12.0);
const SCALE: f32 = 1.5;

/// One pool for each question, with a variant for each lesson.
pub struct Quiz<'a> {
    /// The variants.
    pub lessons: &'a [Lesson],
    /// The questions, all of which must have short answers.
    pub tasks: &'a Tasks,
}

#[derive(Serialize)]
struct Pool {
    kind: &'static str,
    marks: u32,
    items: Vec<Item>,
}

#[derive(Serialize)]
struct Item {
    name: String,
    question: Illustrated,
    feedback: Illustrated,
    options: Vec<Answer>,
    /// Whether the answer is typed in.
    is_numerical: bool,
}

/// HTML, and the images that it names.
#[derive(Clone, Serialize)]
struct Illustrated {
    html: String,
    images: Vec<Png>,
}

#[derive(Clone, Serialize)]
struct Png {
    name: String,
    #[serde(rename = "base64", serialize_with = "in_base_64")]
    bytes: Vec<u8>,
}

fn in_base_64<S: serde::Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&base64::engine::general_purpose::STANDARD.encode(bytes))
}

impl Quiz<'_> {
    /// Moodle XML, with a category for each question.
    pub fn moodle(&self) -> Result<Vec<u8>> {
        Ok(BANKS
            .render_files("moodle.xml", &self.context(&self.pools("@@PLUGINFILE@@")?)?)?
            .remove(0)
            .1)
    }

    /// A QTI 1.2 package with one quiz, which draws one variant of each question.
    pub fn qti(&self) -> Result<Vec<u8>> {
        // PrairieLearn resolves only this literal prefix, against `web_resources`. Canvas accepts both too.
        let pools = self.pools("$IMS-CC-FILEBASE$/images")?;
        let items = pools.iter().flat_map(|pool| &pool.items);
        let images =
            items.flat_map(|item| item.question.images.iter().chain(&item.feedback.images));
        let images: std::collections::BTreeMap<_, _> = images
            .map(|png| {
                (
                    format!("web_resources/images/{}", png.name),
                    png.bytes.clone(),
                )
            })
            .collect();
        let mut parts = self.context(&pools)?;
        parts.insert("images", &Vec::from_iter(images.keys()));
        zip(BANKS
            .render_files("qti.xml", &parts)?
            .into_iter()
            .chain(images)
            .collect())
    }

    fn context(&self, pools: &[Pool]) -> Result<Context> {
        let first = &self.lessons[0];
        let options = first.options();
        // Canvas replaces a quiz that has the same id, so the id depends on everything in the bank.
        let contents = serde_json::to_vec(&(&options.title, options.contest.description(), pools))
            .map_err(Error::render)?;
        let hash = twox_hash::XxHash3_64::oneshot(&contents);
        // Moodle merges categories that have the same name.
        let title = options.title.clone().unwrap_or_else(|| {
            format!(
                "{}, {} ({:06x})",
                first.problem().about().title,
                options.contest.description(),
                hash >> 40
            )
        });
        Ok(context! { title => &title, id => &format!("stonetrace_{hash:016x}"), pools => pools })
    }

    /// `folder` is how that format's HTML refers to where its images are.
    fn pools(&self, folder: &str) -> Result<Vec<Pool>> {
        if self.lessons.is_empty() || self.tasks.0.is_empty() {
            return Err(Error::Usage(
                "no question varies on these rows; raise `max-stones`, or name the `questions`"
                    .into(),
            ));
        }
        if let Some((task, _)) = self
            .tasks
            .0
            .iter()
            .find(|(task, _)| !task.is_self_marking())
        {
            return Err(Error::rejected(
                "questions",
                format!(
                    "{} must be marked by hand; a quiz takes value, move, greedy, mistake and cost",
                    task.name()
                ),
            ));
        }
        if self.tasks.0.iter().any(|(task, _)| {
            !self
                .lessons
                .iter()
                .all(|lesson| task.has_several_options(lesson))
        }) {
            return Err(Error::rejected(
                "questions",
                "only one first move is legal on these piles, so the question move has one option; leave it out of `questions`",
            ));
        }
        let mut pools: Vec<_> = self
            .tasks
            .0
            .iter()
            .map(|&(task, marks)| Pool {
                kind: task.name(),
                marks,
                items: Vec::new(),
            })
            .collect();
        for items in self
            .lessons
            .par_iter()
            .map(|lesson| self.items(lesson, folder))
            .collect::<Result<Vec<_>>>()?
        {
            pools
                .iter_mut()
                .zip(items)
                .for_each(|(pool, item)| pool.items.push(item));
        }
        Ok(pools)
    }

    fn items(&self, lesson: &Lesson, folder: &str) -> Result<Vec<Item>> {
        let set = create_exercises(lesson, self.tasks)?;
        let setting = illustrated(&set.setting, folder)?;
        let contest = illustrated(&set.contest, folder)?;
        let piles = typed(lesson.problem().piles(), ",");
        let title = lesson
            .options()
            .title
            .as_deref()
            .unwrap_or(lesson.problem().about().title);
        let item = |(task, _, question): (Task, u32, crate::outline::Question)| {
            let mut asked = setting.clone();
            asked.html += if task.is_about_contest() {
                &contest.html
            } else {
                ""
            };
            asked.html += &format!("<p><b>{}</b></p>", Escaped(&question.prompt.to_string()));
            let name = format!("{title}: {} {}", task.name(), piles);
            Ok(Item {
                name,
                question: asked,
                feedback: illustrated(&question.answer, folder)?,
                is_numerical: task != Task::Move && question.options.len() == 1,
                options: question.options,
            })
        };
        set.questions.into_iter().map(item).collect()
    }
}

/// An image's name is its hash, which gives nothing away.
fn illustrated(blocks: &[Block], folder: &str) -> Result<Illustrated> {
    let mut html = Html::default();
    let mut images = Vec::new();
    for block in blocks {
        let Block::Figure(exhibit) = block else {
            html.blocks(std::slice::from_ref(block))?;
            continue;
        };
        let scene = exhibit.picture.drawing(COLUMN)?.with_notes().padded(8.0);
        let bytes = scene.encode(
            Format::Png,
            &Finish {
                theme: Theme::LIGHT,
                scale: SCALE,
            },
        )?;
        let name = format!("figure-{:016x}.png", twox_hash::XxHash3_64::oneshot(&bytes));
        html.out += &format!(
            r#"<p><img src="{folder}/{name}" alt="{}" width="{}" style="max-width:100%"></p>"#,
            Escaped(&scene.description),
            scene.width
        );
        images.push(Png { name, bytes });
    }
    Ok(Illustrated {
        html: html.out.replace('\n', ""),
        images,
    })
}
