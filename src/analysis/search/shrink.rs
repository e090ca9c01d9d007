//! Greedy minimisation of a failing input.

use crate::Result;

/// An input that can list simpler inputs.
pub(crate) trait Shrink: Sized {
    /// Returns the candidates in the order in which to try them. Every chain of candidates must be finite.
    fn list_candidates(&self) -> impl Iterator<Item = Self>;
}

/// Replaces `input` with its first candidate that `fails`, until none does. Returns `false` if `is_cancelled`
/// stopped it before that.
pub(crate) fn shrink<T: Shrink>(
    input: &mut T,
    is_cancelled: impl Fn() -> bool,
    mut fails: impl FnMut(&T) -> Result<bool>,
) -> Result<bool> {
    loop {
        let mut failing_candidate = None;
        for candidate in input.list_candidates() {
            if is_cancelled() {
                return Ok(false);
            }
            if fails(&candidate)? {
                failing_candidate = Some(candidate);
                break;
            }
        }
        match failing_candidate {
            Some(candidate) => *input = candidate,
            None => return Ok(true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Number(u32);

    impl Shrink for Number {
        fn list_candidates(&self) -> impl Iterator<Item = Self> {
            let candidates = [self.0 / 2, self.0.saturating_sub(1)];
            candidates
                .into_iter()
                .filter(|&candidate| candidate < self.0)
                .map(Self)
        }
    }

    #[test]
    fn shrinking_ends_at_a_local_minimum() {
        let mut number = Number(100);
        assert!(shrink(&mut number, || false, |number| Ok(number.0 >= 17)).unwrap());
        assert_eq!(number.0, 17);
    }

    #[test]
    fn cancellation_keeps_the_current_input() {
        let mut number = Number(100);
        assert!(!shrink(&mut number, || true, |_| Ok(true)).unwrap());
        assert_eq!(number.0, 100);
    }
}
