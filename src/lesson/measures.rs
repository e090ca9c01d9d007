//! What a heatmap can show in the cells of a table.

use std::str::FromStr;

use indexmap::IndexSet;
use petgraph::graph::NodeIndex;

use super::{Lesson, LessonRef, ModelLesson};
use crate::analysis::StrategyContext;
use crate::game::{Side, State};
use crate::solve::{Notation, Oracle, Recurrence};
use crate::trace::{Node, Trace};
use crate::{Error, Result};

/// The solver tries no move of a base case. Past this many of them, neither does a heatmap.
const MAX_BASE_MOVES: usize = 5_000_000;

/// What the cells of a heatmap show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    /// The value of `dp`.
    #[default]
    Value,
    /// The mover's lead.
    Lead,
    /// The best move.
    Move,
    /// How many calls asked for the state.
    Visits,
    /// The order in which the states got their values.
    Order,
    /// What the strategy's move costs in the state.
    Regret,
}

impl Show {
    /// Every choice.
    pub const ALL: [Self; 6] = [
        Self::Value,
        Self::Lead,
        Self::Move,
        Self::Visits,
        Self::Order,
        Self::Regret,
    ];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Lead => "lead",
            Self::Move => "move",
            Self::Visits => "visits",
            Self::Order => "order",
            Self::Regret => "regret",
        }
    }
}

impl FromStr for Show {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::named("heatmap", name, &Self::ALL, Self::name)
            .map_err(|error| error.with_parameter("show"))
    }
}

/// One measure for each state of a trace, by node. `None` where the measure has no meaning.
pub(crate) type Measures = Vec<Option<i64>>;

impl LessonRef<'_> {
    /// Returns the heatmaps that a report has.
    pub(crate) fn list_heatmaps(self) -> Vec<Show> {
        let applies = |show: &Show| match (self, show) {
            (Self::Model(lesson), Show::Move) => lesson.list_best_labels().0.len() > 1,
            (Self::Model(_), Show::Lead | Show::Regret) => false,
            _ => true,
        };
        Show::ALL.into_iter().filter(applies).collect()
    }

    /// For `Show::Move`, a measure is the index of a game's move, or of a label in `list_best_labels`.
    pub(crate) fn measures(self, trace: &Trace, show: Show) -> Result<Measures> {
        let nodes = trace.graph.node_weights();
        Ok(match (show, self) {
            (Show::Value, _) => nodes
                .map(|node| {
                    Some(node.value).filter(|&value| self.get_recurrence().is_finite(value))
                })
                .collect(),
            (Show::Visits, _) => nodes.map(|node| Some(node.visits.into())).collect(),
            (Show::Order, _) => {
                let mut order: Vec<NodeIndex> = trace.graph.node_indices().collect();
                order.sort_by_cached_key(|&node| trace.answered(node));
                let mut ranks = vec![None; order.len()];
                (1..)
                    .zip(order)
                    .for_each(|(rank, node)| ranks[node.index()] = Some(rank));
                ranks
            }
            (Show::Move, Self::Model(lesson)) => nodes
                .map(|node| lesson.list_best_labels().1[node.state.0])
                .collect(),
            _ => self
                .require_game(format_args!("the {} heatmap", show.name()))?
                .compute_game_measures(trace, show)?,
        })
    }
}

impl ModelLesson {
    /// Returns the distinct labels of the states' first best choices, and for each state the index of its label.
    pub(crate) fn list_best_labels(&self) -> &(Vec<String>, Measures) {
        self.best_labels.get_or_init(|| {
            let problem = self.get_problem();
            let mut labels = IndexSet::new();
            let find_label = |state| {
                let action = (0..problem.count_actions(state))
                    .find(|&action| problem.is_best_action(state, action))?;
                Some(problem.format_label(state, action))
                    .filter(|label| !label.is_empty())
                    .map(|label| labels.insert_full(label).0)
            };
            let indices: Vec<_> = problem.iter_states().map(find_label).collect();
            // Sorting by length first puts `k = 9` before `k = 10`.
            let mut sorted = labels.clone();
            sorted.sort_by(|left, right| (left.len(), left).cmp(&(right.len(), right)));
            let measures = indices
                .into_iter()
                .map(|index| Some(sorted.get_index_of(&labels[index?])? as i64))
                .collect();
            (sorted.into_iter().collect(), measures)
        })
    }
}

impl Lesson {
    /// `show` is the lead, the best move or the regret.
    fn compute_game_measures(&self, trace: &Trace, show: Show) -> Result<Measures> {
        let (problem, nodes) = (&self.problem, trace.graph.node_weights());
        let oracle = &mut Oracle::by_recurrence(problem);
        let is_graded = self.create_grading_filter(trace);
        Ok(match show {
            Show::Move => nodes
                .map(|node| {
                    Some(
                        oracle
                            .best_moves(Some(node).filter(is_graded)?.state)
                            .next()?
                            .choice as i64,
                    )
                })
                .collect(),
            Show::Regret => {
                let mut compute_loss = |state, choice| {
                    let candidate = oracle.candidate(state, choice);
                    oracle.loss(state, &candidate)
                };
                let choices = nodes.zip(self.list_strategy_choices(trace)?);
                choices
                    .map(|(node, choice)| choice.map(|choice| compute_loss(node.state, choice)))
                    .collect()
            }
            _ => nodes
                .map(|node| Some(problem.lead(node.state, node.value)))
                .collect(),
        })
    }

    /// Returns a predicate for the nodes whose moves are graded.
    fn create_grading_filter(&self, trace: &Trace) -> impl Fn(&&Node) -> bool + Copy + use<> {
        let base_cases = trace.graph.node_weights().filter(|node| node.is_base_case);
        let base_move_count: usize = base_cases
            .map(|node| self.problem.move_count(node.state))
            .sum();
        move |node| !node.is_base_case || base_move_count <= MAX_BASE_MOVES
    }

    /// Returns the first player's strategy's move for each node, or `None` where it has none or is not graded.
    pub(crate) fn list_strategy_choices(&self, trace: &Trace) -> Result<&[Option<usize>]> {
        let cache = &self.strategy_choices[trace.method as usize];
        if let Some(choices) = cache.get() {
            return Ok(choices);
        }
        let (problem, contest) = (&self.problem, &self.options.contest);
        let (oracle, context) = (
            &mut Oracle::by_recurrence(problem),
            &mut StrategyContext::default(),
        );
        let is_graded = self.create_grading_filter(trace);
        let choose_move = |node: &Node| {
            let is_asked = is_graded(&node)
                && problem.move_count(node.state) > 0
                && contest.strategy.can_play(problem, node.state);
            is_asked
                .then(|| contest.choose_move(Side::First, context, oracle, node.state))
                .transpose()
        };
        let choices = trace
            .graph
            .node_weights()
            .map(choose_move)
            .collect::<Result<_>>()?;
        Ok(cache.get_or_init(|| choices))
    }

    /// The labels of all the moves that tie for best: `1/3`, or `1/2/…` for many.
    pub(crate) fn best_labels(&self, oracle: &mut Oracle, state: State) -> String {
        let mut labels: Vec<_> = oracle
            .best_moves(state)
            .take(4)
            .map(|best| self.problem.move_name(best.choice).label)
            .collect();
        if labels.len() > 3 {
            labels.splice(2.., ["…".to_owned()]);
        }
        labels.join("/")
    }
}
