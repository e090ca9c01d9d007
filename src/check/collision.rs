//! Minimises a failure that depends on state left by earlier inputs, such as a memo that outlives its call.

use super::Constraints;
use super::shrink::{Deadline, shrink_row};
use crate::Result;
use crate::analysis::{Shrink, shrink};

/// A sequence that shrinks by delta debugging. It keeps its last input and at least one other.
struct Sequence {
    inputs: Vec<Vec<i64>>,
    /// The next candidate removes `span` inputs from index `start`.
    span: usize,
    start: usize,
}

impl Shrink for Sequence {
    fn list_candidates(&self) -> impl Iterator<Item = Self> {
        let last_index = self.inputs.len().saturating_sub(1);
        let halve_span = |&(span, _): &(usize, usize)| (span > 1).then(|| (span.div_ceil(2), 0));
        std::iter::successors(Some((self.span, self.start)), halve_span)
            .flat_map(move |(span, first_start)| {
                (first_start..last_index).step_by(span).map(move |start| {
                    let end = (start + span).min(last_index);
                    let inputs = [&self.inputs[..start], &self.inputs[end..]].concat();
                    Self {
                        inputs,
                        span,
                        start,
                    }
                })
            })
            .filter(|shorter| shorter.inputs.len() > 1)
    }
}

/// `inputs` fail on their last element when they run in order, and `fails` says whether another sequence does.
/// Returns whether every simplification was tried.
pub(super) fn shrink_sequence(
    constraints: &Constraints,
    inputs: Vec<Vec<i64>>,
    mut fails: impl FnMut(&[Vec<i64>]) -> Result<bool>,
) -> Result<bool> {
    let deadline = Deadline::new();
    let span = inputs.len().div_ceil(2);
    let mut sequence = Sequence {
        inputs,
        span,
        start: 0,
    };
    if !shrink(
        &mut sequence,
        || deadline.has_passed(),
        |shorter| fails(&shorter.inputs),
    )? {
        return Ok(false);
    }
    let mut inputs = sequence.inputs;
    for index in (0..inputs.len()).rev() {
        let is_complete = shrink_row(constraints, inputs[index].clone(), deadline, |piles| {
            let mut candidate = inputs.clone();
            candidate[index] = piles.to_vec();
            let does_fail = fails(&candidate)?;
            if does_fail {
                inputs = candidate;
            }
            Ok(does_fail)
        })?;
        if !is_complete {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_only_the_two_inputs_that_collide() {
        let mut inputs: Vec<_> = (1..40).map(|pile| vec![pile, 5]).collect();
        inputs[17] = vec![9, 9, 9];
        let mut smallest = Vec::new();
        let fails = |inputs: &[Vec<i64>]| {
            let (last, earlier) = inputs.split_last().unwrap();
            let does_fail = last[0] > 2 && earlier.iter().any(|piles| piles.len() == 3);
            if does_fail {
                smallest = inputs.to_vec();
            }
            Ok(does_fail)
        };
        assert!(shrink_sequence(&Constraints::new(10, 1..=99), inputs, fails).unwrap());
        assert_eq!(smallest, [vec![1, 1, 1], vec![3]]);
    }
}
