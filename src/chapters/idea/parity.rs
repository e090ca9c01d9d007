//! The parity argument, for the games that have one.

use serde::Serialize;

use crate::Result;
use crate::analysis::ParityPartition;
use crate::chapters::pictures::create_piles_picture;
use crate::figure::{Motif, Picture};
use crate::lesson::Lesson;
use crate::outline::Draft;

/// A row of distinct piles on which perfect play ties.
const TIED_ROW: [i64; 4] = [1, 2, 4, 3];

#[derive(Serialize)]
pub struct Parity {
    /// `None` if the given row has an odd number of piles.
    pub here: Option<ParityLowerBound>,
    /// A row of distinct piles that is a tie.
    pub tie: ParityLowerBound,
    #[serde(skip)]
    pub tied_lesson: Lesson,
}

/// The first player's total that the parity argument guarantees on one row.
#[derive(Serialize)]
pub struct ParityLowerBound {
    pub piles: Vec<i64>,
    pub split: ParityPartition,
    pub lower_bound: i64,
    pub perfect: [i64; 2],
    pub is_best: bool,
}

impl Parity {
    pub(super) fn from_lesson(lesson: &Lesson) -> Result<Option<Self>> {
        if !lesson.problem().about().has_parity_argument {
            return Ok(None);
        }
        let tied_lesson = lesson.aside(TIED_ROW.to_vec())?;
        let here = lesson
            .problem()
            .piles()
            .len()
            .is_multiple_of(2)
            .then(|| ParityLowerBound::from_lesson(lesson));
        Ok(Some(Self {
            here,
            tie: ParityLowerBound::from_lesson(&tied_lesson),
            tied_lesson,
        }))
    }

    pub(super) fn write<'a>(&'a self, draft: &mut Draft<'a>, lesson: &'a Lesson) -> Result<()> {
        draft.add_question(
            "parity",
            create_piles_picture(&self.tied_lesson),
            &["parity"],
        )?;
        if !draft.is_talk() {
            draft.begin_subsection("parity")?;
            draft.add_text("parity")?;
            draft.add_text("parity_here")?;
            if let Some(here) = &self.here {
                draft.add(Picture {
                    lesson: lesson.into(),
                    motif: Motif::Split(here.split.clone()),
                });
            }
        }
        draft.begin_slide("parity_tie")?;
        draft.add_detail_with_summary("parity_tie")?;
        draft.add(Picture {
            lesson: (&self.tied_lesson).into(),
            motif: Motif::Split(self.tie.split.clone()),
        });
        Ok(())
    }
}

impl ParityLowerBound {
    fn from_lesson(lesson: &Lesson) -> Self {
        let piles = lesson.problem().piles().to_vec();
        let split = ParityPartition::new(&piles);
        let lower_bound = split.sums[split.chosen];
        let perfect = lesson.comparison().optimal.totals();
        Self {
            piles,
            split,
            lower_bound,
            perfect,
            is_best: lower_bound == perfect[0],
        }
    }
}
