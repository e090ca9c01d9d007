//! The `try` chapter: the reader plays against the solver.

use super::pictures::create_piles_picture;
use crate::Result;
use crate::lesson::Lesson;
use crate::outline::{Draft, Widget};

pub(super) fn write<'a>(draft: &mut Draft<'a>, lesson: &'a Lesson) -> Result<()> {
    draft.begin_section("try")?;
    if draft.is_talk() {
        return draft.add_question(
            "first_move",
            create_piles_picture(lesson),
            &["first_move", "perfect"],
        );
    }
    draft.add_text("try")?;
    draft.add_widget(Widget::Play, Some("play"))
}
