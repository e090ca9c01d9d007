//! The exercises as scenes, each of which stays whole on one page.

use super::Audience;
use crate::Result;
use crate::canvas::{Font, Frame, Ink, Pen};
use crate::document::content::{Alignment, Element, RichText};
use crate::document::typeset::Column;
use crate::exercises::Exercises;
use crate::figure::{Motif, Picture, Room, Scene};
use crate::messages::Text;
use crate::outline::{Block, Question};
use crate::words::counted;

const BODY: Font = Font::new(13.5).start();
const LINE_PITCH: f32 = 30.0;
const TALLEST: f32 = 780.0;
const PILES_HEIGHT: f32 = 130.0;
/// 7 points, in CSS pixels.
const LEAST_TEXT: f32 = 9.4;

pub fn parts(
    exercises: &Exercises,
    audience: Audience,
    title: &str,
    width: f32,
) -> Result<Vec<Scene>> {
    let column = Column::new(BODY, LEAST_TEXT, width);
    let marks = |marks: u32| counted(marks as usize, "mark");
    let mut head = typeset_paragraph(
        column,
        &RichText::from_plain(title),
        Font::new(20.0).bold().start(),
    );
    let total = marks(exercises.questions.iter().map(|question| question.1).sum());
    append(
        &mut head,
        typeset_paragraph(
            column,
            &RichText::from_plain(&format!("{total} in all.")),
            BODY.muted(),
        ),
    );
    append_all(&mut head, column, &exercises.setting)?;
    let mut parts = vec![head];
    let mut contest = &exercises.contest[..];
    for (task, worth, question) in &exercises.questions {
        let mut scene = Scene::default();
        if task.is_about_contest() {
            append_all(&mut scene, column, std::mem::take(&mut contest))?;
        }
        let [number, points] = [
            format!("{}. ", parts.len()),
            format!(" ({})", marks(*worth)),
        ]
        .map(Text::from_plain);
        let prompt =
            RichText::from_prose(&Text::concat([number, question.prompt.clone(), points]))?;
        append(&mut scene, typeset_paragraph(column, &prompt, BODY.bold()));
        add_answer(&mut scene, column, question, audience)?;
        parts.push(scene);
    }
    Ok(parts)
}

fn typeset_paragraph(column: Column, text: &RichText, font: Font) -> Scene {
    column
        .with_font(font)
        .typeset_text(text, Alignment::Left)
        .scene
}

/// The answer, or the room for it.
fn add_answer(
    scene: &mut Scene,
    column: Column,
    question: &Question,
    audience: Audience,
) -> Result<()> {
    match (audience, &question.shows) {
        (Audience::Student, blank) => {
            if let Some(blank) = blank {
                append(scene, picture(blank, column.width)?);
            }
            append(scene, ruled(question.lines, column.width));
        }
        (Audience::Teacher, _) => append_all(scene, column, &question.answer)?,
    }
    Ok(())
}

fn append_all(scene: &mut Scene, column: Column, blocks: &[Block]) -> Result<()> {
    for block in blocks {
        match block {
            Block::Figure(exhibit) => append(scene, picture(&exhibit.picture, column.width)?),
            _ => append(scene, column.typeset(&Element::from_block(block)?).draw()),
        }
    }
    Ok(())
}

fn picture(picture: &Picture, width: f32) -> Result<Scene> {
    let is_piles = matches!(picture.motif, Motif::Piles);
    let height = if is_piles { PILES_HEIGHT } else { TALLEST };
    let figure = picture
        .drawing(Room::of((width, height), LEAST_TEXT))?
        .with_notes();
    if is_piles {
        // The piles get the same room however tall they are, so that variants break their pages alike.
        let mut room = Scene {
            description: figure.description.clone(),
            ..Scene::new(width, height)
        };
        room.fit(figure, Frame::new(0.0, 0.0, width, room.height), 0.85);
        return Ok(room);
    }
    let scale = figure
        .scale_within(Frame::new(0.0, 0.0, width, TALLEST))
        .min(1.0);
    Ok(figure.scaled(scale))
}

fn append(scene: &mut Scene, part: Scene) {
    scene.description += &format!(" {}", part.description);
    scene.stack(part, 10.0);
}

fn ruled(lines: usize, width: f32) -> Scene {
    let mut scene = Scene::new(width, lines as f32 * LINE_PITCH);
    for y in (1..=lines).map(|line| line as f32 * LINE_PITCH - 1.0) {
        scene.line(&[(0.0, y), (width, y)], Pen::stroke(Ink::Line, 0.7));
    }
    scene
}
