//! Two games side by side, turn by turn, and the two boards that show why a move was a mistake.

use std::collections::BTreeMap;

use super::drawing::{BESIDE_GAP, text_block};
use super::piles::Holding;
use super::strip::{Strip, landmarks};
use super::turn_selection::{DECIDING_TURN_COUNT, MAX_TURNS, rank_turns};
use super::{Drawing, Key, OPTIMAL, PLAYED, Room};
use crate::Result;
use crate::analysis::{Mistake, MoveOutcome, Playout, Winner};
use crate::canvas::{Font, Ink, Pen, Scene};
use crate::game::Side;
use crate::lesson::Lesson;
use crate::words::{amount, capitalised, counted, number, score, signed};

const HEADING: Font = Font::new(15.0).bold().start();
const WORDS: Font = Font::new(13.5).start();
const SCORE: Font = Font::new(13.5).bold();
/// A column is narrow enough for a phone, where the two stand below each other.
const COLUMN_WIDTH: (f32, f32) = (300.0, 370.0);
/// The width of a turn's description where its piles are drawn beside it.
const DESCRIPTION_WIDTH: f32 = 130.0;
/// A narrower strip of piles is drawn below the description instead.
const MIN_STRIP_WIDTH: f32 = 130.0;
const ROW_GAP: f32 = 8.0;

/// How much of each game is drawn.
#[derive(Clone, Copy)]
struct Detail {
    /// The number of turns, in the order of [`rank_turns`].
    turn_count: usize,
    /// How many of those turns have a strip of piles. The others are one line of text.
    strip_count: usize,
    /// Whether a strip is beside its turn's description, which saves height.
    is_compact: bool,
}

impl Detail {
    /// Returns every level of detail, the fullest first. Strips are dropped before turns, and all
    /// strips before any of the first `required_count` turns.
    fn list_all(game_length: usize, required_count: usize) -> impl Iterator<Item = Self> {
        let max_turn_count = game_length.clamp(DECIDING_TURN_COUNT, MAX_TURNS);
        let turn_counts = (DECIDING_TURN_COUNT..=max_turn_count).rev();
        turn_counts.flat_map(move |turn_count| {
            let min_strip_count = if turn_count <= required_count {
                0
            } else {
                DECIDING_TURN_COUNT
            };
            let strip_counts = (min_strip_count..=DECIDING_TURN_COUNT).rev();
            [(turn_count, false), (turn_count, true)]
                .into_iter()
                .chain(strip_counts.map(|strip_count| (strip_count, true)))
                .map(move |(strip_count, is_compact)| Self {
                    turn_count,
                    strip_count,
                    is_compact,
                })
        })
    }
}

/// The contest beside perfect play.
pub(crate) fn greedy(lesson: &Lesson, room: Room) -> Result<Drawing> {
    let comparison = lesson.comparison();
    let contest = &lesson.options().contest;
    let heading = capitalised(&contest.description());
    let games = [
        (&*comparison.played, heading.as_str(), PLAYED),
        (&*comparison.optimal, "Perfect play", OPTIMAL),
    ];
    let needed = |at: usize| {
        WORDS.width(&words(lesson, &comparison.played, at))
            + 2.0 * SCORE.width(&score(comparison.played.totals()))
    };
    let wanted = needed(0)
        .max(36.0 * lesson.problem().piles().len() as f32)
        .clamp(COLUMN_WIDTH.0, COLUMN_WIDTH.1);
    let count = 1 + usize::from(lesson.lines_differ());
    let max_width = (room.width + BESIDE_GAP) / count as f32 - BESIDE_GAP;
    let required_count = DECIDING_TURN_COUNT + comparison.mistakes.len().saturating_sub(1);
    let game_length = comparison
        .played
        .turns
        .len()
        .max(comparison.optimal.turns.len());
    room.first_fit(Detail::list_all(game_length, required_count), |detail| {
        let width = max_width.min(if detail.is_compact {
            COLUMN_WIDTH.1
        } else {
            wanted
        });
        let shown = games.map(|(line, ..)| select_turns(lesson, line, detail));
        let is_cut = (0..count).any(|game| shown[game].len() < games[game].0.turns.len());
        let columns: Vec<_> = (0..count)
            .map(|game| column(lesson, games[game], &shown[game], width))
            .collect();
        // The last resort also drops the spacing and the note; each column states its own omissions.
        let is_text_only = detail.strip_count == 0;
        let mut columns = levelled(columns, if is_text_only { 2.0 } else { 10.0 })
            .into_iter()
            .zip(games)
            .map(|(column, (line, heading, _))| Scene {
                description: format!("{heading} ends {}.", score(line.totals())),
                ..column
            });
        let played = columns.next().unwrap_or_default();
        let title = format!(
            "{}: {} beside perfect play",
            lesson.title(),
            contest.nickname()
        );
        let description = played.description.clone();
        let mut drawing = Drawing {
            beside: columns.next(),
            ..Drawing::new(title, played, description)
        };
        drawing.notes.extend(
            (!lesson.lines_differ()).then(|| "Perfect play makes the same moves.".to_owned()),
        );
        drawing.notes.extend(
            (is_cut && !is_text_only)
                .then(|| "Some turns are left out; the scores count them all.".to_owned()),
        );
        Ok(drawing)
    })
}

/// Where a turn's strip of piles is drawn, relative to its description.
#[derive(Clone, Copy, PartialEq)]
enum StripPosition {
    Below,
    Beside,
    Omitted,
}

/// Returns the turns of `line` to draw at this level of `detail`, by index.
fn select_turns(lesson: &Lesson, line: &Playout, detail: Detail) -> BTreeMap<usize, StripPosition> {
    let ranked = rank_turns(lesson.comparison(), line.turns.len(), detail.turn_count);
    let get_position = |rank| match (rank < detail.strip_count, detail.is_compact) {
        (false, _) => StripPosition::Omitted,
        (true, true) => StripPosition::Beside,
        (true, false) => StripPosition::Below,
    };
    ranked.into_iter().zip((0..).map(get_position)).collect()
}

fn words(lesson: &Lesson, line: &Playout, at: usize) -> String {
    let turn = &line.turns[at];
    let object = lesson.problem().move_name(turn.choice).object;
    format!(
        "{}. {} takes {object}: {}",
        at + 1,
        lesson.player(turn.mover),
        signed(turn.gain)
    )
}

/// Stacks the parts of each column, each level with the part in the same place of the others.
fn levelled(columns: Vec<Vec<Scene>>, gap: f32) -> Vec<Scene> {
    let tallest = |at: usize| {
        let parts = columns.iter().filter_map(|column| column.get(at));
        parts.map(|part| part.height).fold(0.0, f32::max)
    };
    let heights: Vec<_> = (0..columns.iter().map(Vec::len).max().unwrap_or(0))
        .map(tallest)
        .collect();
    let stacked = |parts: Vec<Scene>| {
        let mut column = Scene::default();
        let last = parts.len() - 1;
        for (at, part) in parts.into_iter().enumerate() {
            let height = if at < last { heights[at] } else { part.height };
            column.stack(Scene { height, ..part }, gap);
        }
        column
    };
    columns.into_iter().map(stacked).collect()
}

/// A game's heading, its turns and its result.
fn column(
    lesson: &Lesson,
    (line, heading, pen): (&Playout, &str, Pen),
    shown: &BTreeMap<usize, StripPosition>,
    width: f32,
) -> Vec<Scene> {
    let mut top = text_block(heading, HEADING, width);
    (top.width, top.height) = (width, top.height + 6.0);
    top.line(&[(0.0, top.height - 2.0), (width, top.height - 2.0)], pen);
    let mut parts = vec![top];
    let mut next = 0;
    for index in shown.keys().copied().chain([line.turns.len()]) {
        if index > next {
            let omitted = &line.turns[next..index];
            let mistakes = match omitted.iter().filter(|turn| turn.loss > 0).count() {
                0 => String::new(),
                count => format!(", with {}", counted(count, "mistake")),
            };
            let summary = format!("… {}{mistakes} …", counted(omitted.len(), "turn"));
            parts.push(text_block(&summary, WORDS.muted(), width));
        }
        if let Some(&position) = shown.get(&index) {
            parts.push(row(lesson, line, index, position, width));
        }
        next = index + 1;
    }
    let wins = |side: Side| {
        format!(
            "{} wins by {}",
            lesson.player(side),
            number(line.margin().abs())
        )
    };
    let result = match line.winner() {
        Winner::First => wins(Side::First),
        Winner::Second => wins(Side::Second),
        Winner::Tie => format!("A tie, {}", score(line.totals())),
    };
    parts.push(text_block(&result, HEADING, width));
    parts
}

fn row(
    lesson: &Lesson,
    line: &Playout,
    index: usize,
    position: StripPosition,
    width: f32,
) -> Scene {
    let problem = lesson.problem();
    let turn = &line.turns[index];
    let left = problem.remaining(turn.state);
    let look = |pile| match (turn.step.taken.contains(&pile), left.contains(&pile)) {
        (true, _) => Holding::Taken(turn.mover),
        (_, true) => Holding::Free,
        _ => Holding::Gone,
    };
    let draw_strip = |width| {
        let landmarks = landmarks(problem, turn.state, &turn.step.taken);
        Strip::new(problem.piles(), &[&look], &landmarks, width).draw(0)
    };
    let draw_description = |width| {
        let font = WORDS.ink(Ink::player(turn.mover));
        text_block(&words(lesson, line, index), font, width)
    };
    let totals = score(turn.totals);
    let beside_width =
        width - DESCRIPTION_WIDTH - SCORE.width(&score(line.totals())) - 2.0 * ROW_GAP;
    let is_beside = position == StripPosition::Beside && beside_width >= MIN_STRIP_WIDTH;
    let mut row = draw_description(if is_beside { DESCRIPTION_WIDTH } else { width });
    if is_beside {
        row.width = DESCRIPTION_WIDTH;
        row.adjoin(draw_strip(beside_width), ROW_GAP);
    }
    if row.width + SCORE.width(&totals) + ROW_GAP > width {
        row.height += SCORE.line_height();
    }
    row.text(
        (width, row.height - SCORE.line_height() / 2.0),
        totals,
        SCORE.end(),
    );
    if !is_beside && position != StripPosition::Omitted {
        row.stack(draw_strip(width), 1.0);
    }
    if turn.loss > 0 {
        let font = WORDS.bold().ink(Ink::Played);
        let loss = amount(turn.loss, problem.about().scoring.unit());
        let warning = Some(format!("▲ A mistake: it gives away {loss}"))
            .filter(|warning| font.width(warning) <= width)
            .unwrap_or_else(|| format!("▲ Gives away {}", number(turn.loss)));
        row.stack(text_block(&warning, font, width), 3.0);
    }
    row
}

/// What the opponent can reach after the mistake, and after the best move.
pub(crate) fn reach(lesson: &Lesson, mistake: &Mistake, room: Room) -> Drawing {
    let problem = lesson.problem();
    let mover = lesson.comparison().played.turns[mistake.turn].mover;
    let opponent = lesson.player(mover.other());
    let outlooks = [&mistake.played, &mistake.better];
    let [played, better] = outlooks.map(|outlook| {
        let step = &outlook.candidate.step;
        let left = problem.remaining(step.next);
        move |pile| match (
            step.taken.contains(&pile),
            outlook.reaches(pile),
            left.contains(&pile),
        ) {
            (true, ..) => Holding::Taken(mover),
            (_, true, _) => Holding::Reach(mover.other()),
            (.., true) => Holding::Free,
            _ => Holding::Gone,
        }
    });
    let taken = outlooks.map(|outlook| &outlook.candidate.step.taken);
    let stretches = taken
        .into_iter()
        .chain(outlooks.into_iter().flat_map(|outlook| &outlook.reach));
    let ends: Vec<_> = stretches
        .flat_map(|piles| [piles.start, piles.end - 1])
        .collect();
    let width = room.width.min(680.0);
    let boards = [&played as _, &better as _];
    let strip = Strip::new(problem.piles(), &boards, &ends, width);
    let board = |at: usize, outlook: &MoveOutcome, verdict: &str, ink| {
        let heading = format!(
            "{verdict}: {} takes {}",
            lesson.player(mover),
            problem.move_name(outlook.candidate.choice).object
        );
        let mut scene = text_block(&heading, WORDS.bold().ink(ink), width);
        scene.stack(strip.draw(at), 4.0);
        let within: usize = outlook.reach.iter().map(ExactSizeIterator::len).sum();
        scene.description = format!(
            "{heading}, and {opponent} can reach {}.",
            counted(within, "pile")
        );
        scene
    };
    let mut body = board(0, &mistake.played, "As played", Ink::Played);
    let better = board(1, &mistake.better, "Best", Ink::Optimal);
    let description = format!("{} {}", body.description, better.description);
    body.stack(better, 14.0);
    let title = format!(
        "{}: the mistake at move {}",
        lesson.title(),
        mistake.turn + 1
    );
    let mut drawing = Drawing::new(title, body, description);
    drawing.key(
        Key::Box(3.0, Holding::Reach(mover.other()).pen()),
        format!("within reach of {opponent}"),
    );
    drawing
}

#[cfg(test)]
mod tests;
