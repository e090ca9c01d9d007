//! How badly the strategy can fail on any row, and on which kinds of row it does not.

use std::sync::OnceLock;

use serde::Serialize;

use crate::Result;
use crate::analysis::{Failure, Family, Guarantee, Search, Shape};
use crate::chapters::pictures::create_figure;
use crate::figure::{Figure, Motif, Picture};
use crate::game::Side;
use crate::lesson::Lesson;
use crate::outline::Draft;

/// The maximum pile count and pile size on which a hypothesis is tested.
const SEARCH_BOUNDS: (usize, i64) = (7, 9);
/// Example rows for a strategy that refutes no hypothesis. The parity strategy accepts only the second.
const FALLING_ROWS: [&[i64]; 2] = [&[9, 6, 2], &[9, 6, 2, 1]];

#[derive(Serialize)]
pub struct Theory {
    pub family: Option<Family>,
    /// The family's row, with its K.
    pub pattern: Option<String>,
    pub hypotheses: Vec<Hypothesis>,
    /// The lesson of [`Theory::create_example`], computed when a talk first shows it.
    #[serde(skip)]
    example: OnceLock<Lesson>,
}

/// The hypothesis that the strategy is optimal on every row of `shape`.
#[derive(Serialize)]
pub struct Hypothesis {
    pub shape: Shape,
    pub status: HypothesisStatus,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum HypothesisStatus {
    /// It fails here, however it breaks its ties.
    Refuted {
        piles: Vec<i64>,
    },
    /// It fails here, but within the bounds only ever by its tie-break.
    RefutedByTie {
        piles: Vec<i64>,
    },
    Unrefuted {
        max_piles: usize,
        max_stones: i64,
    },
    Proved,
}

impl Theory {
    pub(super) fn write<'a>(&'a self, draft: &mut Draft<'a>, lesson: &'a Lesson) -> Result<()> {
        draft.begin_subsection("theory")?;
        if let Some(family) = &self.family {
            draft.begin_slide("family")?;
            draft.add_text("family")?;
            draft.add(Picture {
                lesson: lesson.into(),
                motif: Motif::Family(family.clone()),
            });
        }
        draft.begin_slide("hypotheses")?;
        draft.add_detail("hypotheses")?;
        draft.add_table("hypotheses_table", Vec::new())?;
        if draft.is_talk()
            && let Some(lesson) = self.create_example(lesson)
        {
            let lesson = self.example.get_or_init(|| lesson);
            let mistake = lesson.comparison().mistakes.first();
            draft.add(
                mistake.map_or(create_figure(lesson, Figure::Board), |mistake| Picture {
                    lesson: lesson.into(),
                    motif: Motif::Reach(mistake),
                }),
            );
        }
        Ok(())
    }

    /// Returns the lesson on the shortest row that refutes a hypothesis under any tie-break, or else on a falling row
    /// that the strategies accept.
    pub fn create_example(&self, lesson: &Lesson) -> Option<Lesson> {
        let rows = self
            .hypotheses
            .iter()
            .filter_map(|hypothesis| match &hypothesis.status {
                HypothesisStatus::Refuted { piles } => Some(&piles[..]),
                _ => None,
            });
        let mut candidates = rows
            .min_by_key(|piles| piles.len())
            .into_iter()
            .chain(FALLING_ROWS);
        candidates.find_map(|piles| lesson.with_piles(piles.to_vec()).ok())
    }

    /// Returns `None` if the strategy is never suboptimal, or returns an error on the small rows.
    pub(super) fn from_lesson(lesson: &Lesson) -> Option<Self> {
        let game = lesson.problem().game();
        let contest = &lesson.options().contest;
        if !contest.is_fallible(Side::First)
            || contest.strategy.guarantee() == Some(Guarantee::NeverFallsShort)
        {
            return None;
        }
        let max_piles = SEARCH_BOUNDS.0.min(game.about().max_piles);
        let test_hypothesis = |shape| {
            let search = Search {
                max_piles: Some(max_piles),
                shape,
                ..Search::new(Failure::Suboptimal, SEARCH_BOUNDS.1)
            };
            let find_row = |is_strict| {
                Search {
                    is_strict,
                    ..search
                }
                .run(game, contest)
                .ok()
            };
            let status = match find_row(false)? {
                None if search.find_proof(game, contest).is_some() => HypothesisStatus::Proved,
                None => HypothesisStatus::Unrefuted {
                    max_piles,
                    max_stones: SEARCH_BOUNDS.1,
                },
                Some(piles) => find_row(true)?
                    .map_or(HypothesisStatus::RefutedByTie { piles }, |piles| {
                        HypothesisStatus::Refuted { piles }
                    }),
            };
            Some(Hypothesis { shape, status })
        };
        let hypotheses = [Shape::Equal, Shape::Falling, Shape::Rising]
            .into_iter()
            .map(test_hypothesis)
            .collect::<Option<_>>()?;
        let family = Family::smallest(game, contest).ok()?;
        Some(Self {
            pattern: family.as_ref().map(Family::pattern),
            family,
            hypotheses,
            example: OnceLock::new(),
        })
    }
}
