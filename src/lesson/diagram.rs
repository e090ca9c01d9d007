//! The part of a trace that a tree or a graph shows, ready for any layout.

use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::LessonRef;
use crate::game::State;
use crate::trace::{Outcome, Trace};
use crate::words::grouped;
use crate::{Error, Result};

/// The most boxes in one figure.
pub(super) const MAX_CARDS: usize = 5_000;
/// The most moves that a folded figure shows from one state.
const FOLDED_MOVES: usize = 6;
/// How many levels a folded figure opens where it has no solution to follow.
pub(super) const UNGUIDED_DEPTH: usize = 2;
/// Moves of the optimal line, and moves from each state, for ever smaller rooms.
const NARROWER: [(usize, usize); 6] = [(4, 6), (3, 4), (4, 3), (3, 3), (2, 3), (1, 3)];

/// How much of a tree or a graph to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// Everything up to about 20 piles; beyond that, the optimal line and what branches from it.
    #[default]
    Readable,
    /// Like `Readable`, but folding from about 10 piles, to fit a page or a slide.
    Compact,
    /// This many moves of the optimal line, and what branches from them.
    Line(usize),
    /// Everything up to this many moves from the start.
    Depth(usize),
    /// Everything.
    Full,
}

impl Extent {
    /// How deep to draw a figure of this size, or `None` to fold it around the optimal line.
    pub(crate) fn depth(self, boxes: usize, depth_bound: usize) -> Option<usize> {
        match self {
            Self::Readable => {
                (boxes <= 400 && depth_bound <= 24 || boxes <= 30).then_some(usize::MAX)
            }
            Self::Compact => {
                (boxes <= 60 && depth_bound <= 12 || boxes <= 12).then_some(usize::MAX)
            }
            Self::Line(_) => None,
            Self::Depth(depth) => Some(depth),
            Self::Full => Some(usize::MAX),
        }
    }

    /// Whether the user has left it to the figure how much to draw.
    pub(crate) fn is_free(self) -> bool {
        matches!(self, Self::Readable | Self::Compact)
    }

    /// How many moves of the optimal line a folded figure follows.
    pub(super) fn spine(self) -> usize {
        match self {
            Self::Line(moves) => moves,
            Self::Compact => 4,
            _ => 6,
        }
    }
}

/// An extent, and how many of one state's moves it shows where it folds.
#[derive(Clone, Copy)]
pub(crate) struct Fold {
    pub extent: Extent,
    pub breadth: usize,
}

impl From<Extent> for Fold {
    fn from(extent: Extent) -> Self {
        Self {
            extent,
            breadth: FOLDED_MOVES,
        }
    }
}

impl Fold {
    /// This extent and then ever less, unless the user has chosen it.
    pub fn narrowing(extent: Extent) -> impl Iterator<Item = Self> {
        let narrower = NARROWER.map(|(moves, breadth)| Self {
            extent: Extent::Line(moves),
            breadth,
        });
        [extent.into()]
            .into_iter()
            .chain(narrower.into_iter().filter(move |_| extent.is_free()))
    }
}

pub(crate) struct Diagram {
    /// A card comes after the first card that links to it, and links are in move order.
    pub graph: DiGraph<Card, Link>,
    /// The calls or states that are not drawn.
    pub hidden: usize,
    /// The moves that are not drawn, though both of their states are.
    pub hidden_links: usize,
    /// Whether a marked line runs into a memo hit and goes on from somewhere else.
    pub line_jumps: bool,
    pub is_folded: bool,
    /// The number of the move that the root makes; `None` where no player belongs to it.
    pub first_turn: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Card {
    /// `None` stands for several moves that are not drawn.
    pub outcome: Option<Outcome>,
    pub name: String,
    pub value: String,
    /// What is folded into it, as in `412 calls folded`, or whose the calls below it are.
    pub note: Option<String>,
    /// Whether it is what the figure is about.
    pub is_marked: bool,
    pub state: State,
    pub depth: usize,
    /// The events at which it appears and gets its value.
    pub began: usize,
    pub answered: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Link {
    /// `2`, `L`.
    pub label: String,
    /// `take 2`.
    pub action: String,
    /// `26 − 17 = 9`.
    pub arithmetic: String,
    /// Whether it ties for the best move of its state.
    pub is_best: bool,
    pub marks: Marks,
    /// Whether it is drawn only to show that two ways meet.
    pub is_aside: bool,
    /// The events at which it is tried and weighed.
    pub tried: usize,
    pub weighed: usize,
}

/// Which lines of play make a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    pub optimal: bool,
    pub played: bool,
}

impl Marks {
    pub fn any(self) -> bool {
        self.optimal || self.played
    }
}

/// Turns a trace's edges into links.
pub(super) struct Linker<'a> {
    lesson: LessonRef<'a>,
    trace: &'a Trace,
    choices: [FxHashMap<State, usize>; 2],
}

impl<'a> Linker<'a> {
    pub fn new(lesson: LessonRef<'a>, trace: &'a Trace) -> Self {
        // One line is marked once.
        let played = lesson
            .as_game()
            .filter(|lesson| lesson.lines_differ())
            .map(|lesson| &lesson.comparison().played.turns);
        let played = played
            .into_iter()
            .flatten()
            .map(|turn| (turn.state, turn.choice));
        Self {
            lesson,
            trace,
            choices: [
                lesson.get_solution().iter_actions().collect(),
                played.collect(),
            ],
        }
    }

    /// Returns an empty diagram, whose root makes the move with number `turn` if the problem has players.
    pub fn create_diagram(&self, is_folded: bool, turn: Option<usize>) -> Diagram {
        Diagram {
            graph: DiGraph::new(),
            hidden: 0,
            hidden_links: 0,
            line_jumps: false,
            is_folded,
            first_turn: turn.filter(|_| self.lesson.as_game().is_some()),
        }
    }

    pub fn marks(&self, state: State, choice: usize) -> Marks {
        let [optimal, played] = self
            .choices
            .each_ref()
            .map(|line| line.get(&state) == Some(&choice));
        Marks { optimal, played }
    }

    /// The link of the move that made this call.
    pub fn link(&self, call: usize) -> Link {
        let graph = &self.trace.graph;
        let call = &self.trace.calls[call];
        let Some((caller, edge)) = call.caller else {
            return Link::default();
        };
        let (from, edge) = (&graph[self.trace.calls[caller as usize].node], &graph[edge]);
        let recurrence = self.lesson.get_recurrence();
        let action = recurrence.format_action(from.state, edge.choice);
        // A choice with several subproblems has its arithmetic on the last.
        let is_last = call.evaluated == call.answered + 1;
        Link {
            label: if action.is_empty() {
                String::new()
            } else {
                recurrence.format_label(from.state, edge.choice)
            },
            action,
            arithmetic: if is_last {
                recurrence.format_arithmetic(from.state, edge.choice, edge.reply, edge.value)
            } else {
                String::new()
            },
            is_best: recurrence.is_best(from.state, edge.choice, edge.value, from.value),
            marks: self.marks(from.state, edge.choice),
            is_aside: false,
            tried: call.began as usize,
            weighed: call.evaluated as usize,
        }
    }

    pub fn card(&self, call: usize, depth: usize) -> Card {
        let call = &self.trace.calls[call];
        let node = &self.trace.graph[call.node];
        Card {
            outcome: Some(call.outcome),
            name: self.lesson.get_recurrence().format_state(node.state),
            value: self.lesson.get_recurrence().format_value(node.value),
            note: None,
            is_marked: false,
            state: node.state,
            depth,
            began: call.began as usize,
            answered: call.answered as usize,
        }
    }

    /// The calls of `call` that a folded figure keeps: those on a line, then the best, then the first.
    pub fn telling_calls(&self, call: usize, breadth: usize) -> Vec<usize> {
        let mut calls: Vec<_> = self.trace.children(call).collect();
        if calls.len() > breadth {
            calls.sort_by_cached_key(|&call| {
                let link = self.link(call);
                (!link.marks.any(), !link.is_best)
            });
            calls.truncate(breadth - 1);
            calls.sort_unstable();
        }
        calls
    }
}

pub(super) fn too_many_cards(what: &str) -> Error {
    Error::Limit(format!(
        "the figure would pass the limit of {} {what}; use a small `depth`, or a smaller input",
        grouped(MAX_CARDS as u64)
    ))
}

impl Diagram {
    /// The same shape, with every card alike and no value anywhere.
    pub fn without_answers(mut self) -> Self {
        for card in self.graph.node_weights_mut() {
            (card.outcome, card.value, card.began, card.answered) =
                (Some(Outcome::Expanded), "0".into(), 0, usize::MAX);
            card.note = None;
        }
        for link in self.graph.edge_weights_mut() {
            *link = Link {
                label: std::mem::take(&mut link.label),
                action: std::mem::take(&mut link.action),
                weighed: usize::MAX,
                ..Link::default()
            };
        }
        self
    }

    pub(super) fn check_size(&self, what: &str) -> Result<()> {
        let too_many =
            self.graph.node_count() > MAX_CARDS || self.graph.edge_count() > 5 * MAX_CARDS;
        if too_many {
            Err(too_many_cards(what))
        } else {
            Ok(())
        }
    }
}
