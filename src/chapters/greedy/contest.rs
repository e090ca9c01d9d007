//! The contest beside perfect play, and its mistakes. A panel shows them without the rest of the chapter.

use crate::Result;
use crate::chapters::create_panel_draft;
use crate::chapters::pictures::create_figure;
use crate::figure::turn_selection::{MAX_TURNS, rank_turns};
use crate::figure::{Figure, Motif, Picture};
use crate::lesson::Lesson;
use crate::messages::{Text, Verdict};
use crate::outline::{Block, Draft, Table};
use crate::words::{number, score};

pub fn create_panel<'a>(lesson: &'a Lesson, verdict: &Verdict) -> Result<Vec<Block<'a>>> {
    let mut draft = create_panel_draft(verdict);
    write(&mut draft, lesson)?;
    let mut blocks = draft.take_blocks();
    if let Some(Block::Figure(games)) = blocks
        .iter_mut()
        .find(|block| matches!(block, Block::Figure(_)))
    {
        games.transcript = Some(create_turn_table(lesson));
    }
    Ok(blocks)
}

pub(super) fn write<'a>(draft: &mut Draft<'a>, lesson: &'a Lesson) -> Result<()> {
    draft.add_detail_with_summary("contest")?;
    draft.add(create_figure(lesson, Figure::Greedy));
    for (index, mistake) in lesson
        .comparison()
        .mistakes
        .iter()
        .enumerate()
        .take(if draft.is_talk() { 2 } else { usize::MAX })
    {
        let key = format!("mistake_{index}");
        draft.begin_slide(&key)?;
        draft.add_detail_with_summary(&key)?;
        draft.add(Picture {
            lesson: lesson.into(),
            motif: Motif::Reach(mistake),
        });
    }
    Ok(())
}

fn create_turn_table(lesson: &Lesson) -> Table {
    let turns = &lesson.comparison().played.turns;
    let mut indices = rank_turns(lesson.comparison(), turns.len(), MAX_TURNS);
    indices.sort_unstable();
    let row = |index: usize| {
        let turn = &turns[index];
        let object = lesson.problem().move_name(turn.choice).object;
        let player = lesson.player(turn.mover).to_owned();
        [
            (index + 1).to_string(),
            player,
            object,
            number(turn.gain),
            score(turn.totals),
            number(turn.loss),
        ]
        .map(Text::from_plain)
        .into()
    };
    Table {
        head: ["Move", "Player", "Takes", "Gains", "Score", "Gives away"]
            .map(|word| Text::from_plain(word.into()))
            .into(),
        rows: indices.into_iter().map(row).collect(),
        marked: Vec::new(),
    }
}
