//! Finds a small row on which each solver mutation fails, and test rows that detect all of them.

use std::cmp::Reverse;

use serde::Serialize;

use crate::Result;
use crate::analysis::{Contest, RowGenerator, Shrink, shrink};
use crate::game::{Problem, Scoring};
use crate::mutation::{SolverMutation, count_solver_calls};
use crate::solve::Oracle;

const MAX_LENGTH: usize = 20;
const MAX_STONES: i64 = 9;
const ROWS_PER_LENGTH: usize = 8;
const ZERO_ROW_LENGTH: usize = 12;

#[derive(Serialize)]
pub struct Pitfall {
    pub key: &'static str,
    #[serde(skip)]
    pub mutation: SolverMutation,
    pub effect: MutationEffect,
}

/// The effect of a mutation in one game.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum MutationEffect {
    WrongValue {
        piles: Vec<i64>,
        wrong: i64,
        right: i64,
    },
    MoreCalls {
        piles: Vec<i64>,
        wrong: i64,
        right: i64,
    },
    /// No value is negative, so 0 is a valid initial maximum.
    SafeByTotals,
    /// Every move takes one pile, so the number of remaining piles determines the mover.
    SafeByPilesLeft,
}

/// A test case for a solver.
#[derive(Serialize)]
pub struct TestRow {
    pub piles: Vec<i64>,
    pub value: i64,
    /// The keys of the pitfalls that it detects.
    pub catches: Vec<&'static str>,
}

/// Returns every mutation that fails on a short row, or that is provably harmless.
pub(super) fn find_pitfalls(problem: &Problem) -> Result<Vec<Pitfall>> {
    let about = problem.about();
    let mut pitfalls = Vec::new();
    for mutation in SolverMutation::list_pitfalls(problem.game()) {
        let effect = match mutation {
            SolverMutation::ZeroBest
                if about.scoring == Scoring::Total && !about.negative_piles =>
            {
                Some(MutationEffect::SafeByTotals)
            }
            SolverMutation::TurnNotInKey if about.has_parity_argument => {
                Some(MutationEffect::SafeByPilesLeft)
            }
            SolverMutation::ZeroUnknown => find_extra_calls(problem)?,
            _ => find_wrong_value(problem, &mutation)?,
        };
        if let Some(effect) = effect {
            pitfalls.push(Pitfall {
                key: mutation.get_key(),
                mutation,
                effect,
            });
        }
    }
    Ok(pitfalls)
}

/// Returns two minimal rows, and a greedy set cover of the remaining pitfalls by their own rows.
pub(super) fn select_test_rows(problem: &Problem, pitfalls: &[Pitfall]) -> Result<Vec<TestRow>> {
    let mut candidates = Vec::new();
    for pitfall in pitfalls {
        if let MutationEffect::WrongValue { piles, .. } | MutationEffect::MoreCalls { piles, .. } =
            &pitfall.effect
        {
            candidates.push(create_test_row(problem, pitfalls, piles)?);
        }
    }
    let mut rows = vec![
        create_test_row(problem, pitfalls, &[5])?,
        create_test_row(problem, pitfalls, &[1, 2])?,
    ];
    loop {
        let is_uncovered = |key: &&&str| !rows.iter().any(|row| row.catches.contains(key));
        let count_uncovered = |row: &TestRow| row.catches.iter().filter(is_uncovered).count();
        candidates.retain(|row| count_uncovered(row) > 0);
        candidates.sort_by_key(|row| (count_uncovered(row), Reverse(row.piles.len())));
        let Some(best) = candidates.pop() else { break };
        rows.push(best);
    }
    rows.sort_by_key(|row| row.piles.len());
    Ok(rows)
}

fn create_test_row(problem: &Problem, pitfalls: &[Pitfall], piles: &[i64]) -> Result<TestRow> {
    let problem = problem.with_piles(piles.to_vec())?;
    let value = Oracle::by_recurrence(&problem).value(problem.start());
    let mut catches = Vec::new();
    for pitfall in pitfalls {
        let is_detected = match &pitfall.effect {
            MutationEffect::WrongValue { .. } => pitfall.mutation.compute_value(&problem)? != value,
            MutationEffect::MoreCalls {
                piles: slow_piles, ..
            } => slow_piles == piles,
            MutationEffect::SafeByTotals | MutationEffect::SafeByPilesLeft => false,
        };
        if is_detected {
            catches.push(pitfall.key);
        }
    }
    Ok(TestRow {
        piles: piles.to_vec(),
        value,
        catches,
    })
}

/// A row that shrinks in one pass from left to right, each pile to its smallest positive size that still fails.
struct PartlyShrunkRow {
    piles: Vec<i64>,
    /// The piles before this index are final.
    next_index: usize,
}

impl Shrink for PartlyShrunkRow {
    fn list_candidates(&self) -> impl Iterator<Item = Self> {
        (self.next_index..self.piles.len()).flat_map(move |index| {
            (1..self.piles[index]).map(move |size| {
                let mut piles = self.piles.clone();
                piles[index] = size;
                Self {
                    piles,
                    next_index: index + 1,
                }
            })
        })
    }
}

/// Tries seeded rows of increasing length, and shrinks the first on which `mutation` gives a wrong value.
fn find_wrong_value(
    problem: &Problem,
    mutation: &SolverMutation,
) -> Result<Option<MutationEffect>> {
    let mut effect = None;
    let mut fails = |row: &PartlyShrunkRow| {
        let problem = problem.with_piles(row.piles.clone())?;
        let wrong = mutation.compute_value(&problem)?;
        let right = Oracle::by_recurrence(&problem).value(problem.start());
        // Greedy's example must not depend on a tie-break.
        let is_failure = wrong != right
            && (!matches!(mutation, SolverMutation::Greedy)
                || has_untied_greedy_mistake(&problem)?);
        if is_failure {
            effect = Some(MutationEffect::WrongValue {
                piles: row.piles.clone(),
                wrong,
                right,
            });
        }
        Ok(is_failure)
    };
    let lengths = 1..=MAX_LENGTH.min(problem.about().max_piles);
    let generate_rows = |length| {
        RowGenerator::new(0)
            .generate_rows(length, MAX_STONES)
            .take(ROWS_PER_LENGTH)
    };
    for piles in lengths.flat_map(generate_rows) {
        let mut row = PartlyShrunkRow {
            piles,
            next_index: 0,
        };
        if fails(&row)? {
            shrink(&mut row, || false, fails)?;
            break;
        }
    }
    Ok(effect)
}

/// Whether greedy's first move is a mistake, and no other move has the same gain.
fn has_untied_greedy_mistake(problem: &Problem) -> Result<bool> {
    let playout = Contest::default().play(&mut Oracle::by_recurrence(problem))?;
    Ok(playout
        .turns
        .first()
        .is_some_and(|turn| turn.loss > 0 && turn.rated_equal == 0))
}

fn find_extra_calls(problem: &Problem) -> Result<Option<MutationEffect>> {
    let piles = vec![0; ZERO_ROW_LENGTH.min(problem.about().max_piles)];
    let zeros = problem.with_piles(piles.clone())?;
    let wrong = count_solver_calls(&zeros, Some(&SolverMutation::ZeroUnknown));
    let right = count_solver_calls(&zeros, None);
    Ok((wrong > right).then_some(MutationEffect::MoreCalls {
        piles,
        wrong,
        right,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn piles_shrink_in_one_pass_from_the_left() {
        let mut row = PartlyShrunkRow {
            piles: vec![9, 6, 4],
            next_index: 0,
        };
        shrink(&mut row, || false, |row| Ok(row.piles[0] > row.piles[1])).unwrap();
        assert_eq!(row.piles, [7, 1, 1]);
    }
}
