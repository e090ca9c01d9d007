//! A solution: the action taken in each state that it passes.

use crate::game::State;

/// A tree of steps in pre-order. Where each action has one subproblem, as in a game, it is a path.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// The steps, the initial state's first.
    pub steps: Vec<SolutionStep>,
}

/// One state of a [`Solution`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolutionStep {
    /// The state.
    pub state: State,
    /// The index of the action taken there; `None` where the solution ends.
    pub action: Option<usize>,
    /// The index of the step whose action leads here.
    pub parent: Option<usize>,
    /// The number of steps above it.
    pub depth: usize,
}

impl Solution {
    /// Builds the tree below `state`. `choose` returns a state's action with its subproblems. The result is `None`
    /// past `max_steps`, since a subproblem that is used many times is listed as often.
    pub(crate) fn build<I: DoubleEndedIterator<Item = State>>(
        state: State,
        max_steps: usize,
        mut choose: impl FnMut(State) -> Option<(usize, I)>,
    ) -> Option<Self> {
        let (mut steps, mut stack) = (Vec::new(), vec![(state, None, 0)]);
        while let Some((state, parent, depth)) = stack.pop() {
            let (action, subproblems) = choose(state).unzip();
            stack.extend(
                subproblems
                    .into_iter()
                    .flatten()
                    .rev()
                    .map(|subproblem| (subproblem, Some(steps.len()), depth + 1)),
            );
            steps.push(SolutionStep {
                state,
                action,
                parent,
                depth,
            });
            if steps.len() + stack.len() > max_steps {
                return None;
            }
        }
        Some(Self { steps })
    }

    /// Builds a path from its states, each with its action.
    pub(crate) fn from_path(path: impl Iterator<Item = (State, Option<usize>)>) -> Self {
        let create_step = |(depth, (state, action)): (usize, _)| SolutionStep {
            state,
            action,
            parent: depth.checked_sub(1),
            depth,
        };
        Self {
            steps: path.enumerate().map(create_step).collect(),
        }
    }

    /// Whether no step has two subproblems.
    pub fn is_path(&self) -> bool {
        self.steps
            .last()
            .is_none_or(|last| last.depth + 1 == self.steps.len())
    }

    /// Iterates over each state that has an action, with that action.
    pub fn iter_actions(&self) -> impl Iterator<Item = (State, usize)> {
        self.steps
            .iter()
            .filter_map(|step| Some((step.state, step.action?)))
    }

    /// Iterates over each step's state, after that of its parent.
    pub(crate) fn iter_edges(&self) -> impl Iterator<Item = [State; 2]> {
        self.steps
            .iter()
            .filter_map(|step| Some([self.steps[step.parent?].state, step.state]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split_in_halves(State(size, _): State) -> Option<(usize, std::array::IntoIter<State, 2>)> {
        (size > 1).then(|| {
            (
                0,
                [State(size / 2, 0), State(size - size / 2, 0)].into_iter(),
            )
        })
    }

    #[test]
    fn a_tree_is_in_pre_order() {
        let solution = Solution::build(State(3, 0), 10, split_in_halves).unwrap();
        let steps: Vec<_> = solution
            .steps
            .iter()
            .map(|step| (step.state.0, step.parent))
            .collect();
        assert_eq!(
            steps,
            [
                (3, None),
                (1, Some(0)),
                (2, Some(0)),
                (1, Some(2)),
                (1, Some(2))
            ]
        );
        assert!(!solution.is_path());
    }

    #[test]
    fn a_tree_past_the_limit_is_not_built() {
        assert_eq!(
            Solution::build(State(1 << 30, 0), 100, split_in_halves),
            None
        );
    }
}
