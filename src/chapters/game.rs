//! The `game` chapter: the rules and the piles.

use super::pictures::create_piles_picture;
use crate::Result;
use crate::lesson::Lesson;
use crate::messages::Verdict;
use crate::outline::{Block, Draft};

pub(super) fn write<'a>(draft: &mut Draft<'a>, lesson: &'a Lesson) -> Result<()> {
    draft.begin_section("game")?;
    draft.begin_slide("rules")?;
    draft.add_text("rules")?;
    draft.add(create_piles_picture(lesson));
    Ok(())
}

/// Returns the rules alone, for a panel.
pub fn create_panel<'a>(verdict: &Verdict) -> Result<Vec<Block<'a>>> {
    let mut draft = super::create_panel_draft(verdict);
    draft.add_text("rules")?;
    Ok(draft.take_blocks())
}
