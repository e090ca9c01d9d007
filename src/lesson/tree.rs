//! Chooses the calls that the call tree shows.

use std::collections::BTreeSet;

use petgraph::graph::{DiGraph, NodeIndex};

use super::LessonRef;
use super::diagram::{Card, Diagram, Fold, Link, Linker, Marks, UNGUIDED_DEPTH};
use crate::Result;
use crate::solve::Method;
use crate::trace::{Outcome, Trace};
use crate::words::counted;

/// How many of one call's moves fit beside each other on a slide.
const MOVES_AT_ONCE: usize = 4;
/// A solution's tree with more levels is too tall for a page.
const MAX_SOLUTION_LEVELS: usize = 12;

impl LessonRef<'_> {
    /// One call with the few of its own calls among which `current` is, after this many `steps`.
    pub(crate) fn moves_of(
        self,
        trace: &Trace,
        call: usize,
        current: usize,
        steps: usize,
    ) -> Diagram {
        let linker = Linker::new(self, trace);
        let children = trace.children(call).collect::<Vec<_>>();
        let first_turn =
            (trace.method != Method::Table).then_some(trace.calls[call].depth as usize);
        let mut tree = linker.create_diagram(false, first_turn);
        let root = tree.graph.add_node(linker.card(call, 0));
        let page = children
            .iter()
            .position(|&child| child == current)
            .unwrap_or(0)
            / MOVES_AT_ONCE;
        for &child in children
            .iter()
            .skip(page * MOVES_AT_ONCE)
            .take(MOVES_AT_ONCE)
        {
            let mut card = linker.card(child, 1);
            // A cell that the table method reads has had its value all along.
            if trace.method == Method::Table {
                card.answered = 0;
            }
            let card = tree.graph.add_node(card);
            tree.graph.add_edge(root, card, linker.link(child));
        }
        if children.len() > MOVES_AT_ONCE {
            let drawn = tree
                .graph
                .node_weights()
                .skip(1)
                .filter(|card| card.began < steps);
            let name = format!("+{} more", children.len() - drawn.count());
            let card = tree.graph.add_node(Card {
                outcome: None,
                name,
                depth: 1,
                ..linker.card(call, 1)
            });
            tree.graph.add_edge(root, card, Link::default());
        }
        tree
    }

    /// The two ways to one state: the call that works it out, with its own calls, and the memo hit.
    pub(crate) fn routes(self, trace: &Trace, calls: [usize; 2], breadth: usize) -> Diagram {
        let linker = Linker::new(self, trace);
        let fork = trace.fork(calls);
        let mut tree = linker.create_diagram(false, Some(trace.calls[fork].depth as usize));
        let root = tree.graph.add_node(linker.card(fork, 0));
        let mut add = |parent: NodeIndex, card: Card, link: Link| {
            let card = tree.graph.add_node(Card {
                depth: tree.graph[parent].depth + 1,
                ..card
            });
            tree.graph.add_edge(
                parent,
                card,
                Link {
                    marks: Marks::default(),
                    ..link
                },
            );
            card
        };
        let [first, second] = calls.map(|end| {
            let route: Vec<_> = trace
                .stack(end)
                .take_while(|&above| above != fork)
                .collect();
            let card = |call| Card {
                is_marked: call == end,
                ..linker.card(call, 0)
            };
            route.into_iter().rev().fold(root, |parent, call| {
                add(parent, card(call), linker.link(call))
            })
        });
        let below = |call: usize| trace.calls[call].end as usize - call - 1;
        let stand_in = |name: String| Card {
            outcome: None,
            name,
            ..linker.card(calls[0], 0)
        };
        let children: Vec<_> = trace.children(calls[0]).collect();
        for &child in children.iter().take(breadth) {
            let note =
                (below(child) > 0).then(|| format!("{} folded", counted(below(child), "call")));
            add(
                first,
                Card {
                    note,
                    ..linker.card(child, 0)
                },
                linker.link(child),
            );
        }
        if children.len() > breadth {
            add(
                first,
                stand_in(format!("{} more", children.len() - breadth)),
                Link::default(),
            );
        }
        add(
            second,
            stand_in(format!("{} spared", counted(below(calls[0]), "call"))),
            Link::default(),
        );
        tree
    }

    /// Returns the solution as a tree, cut at the greatest depth at which it has no more than `max_cards` states
    /// and [`MAX_SOLUTION_LEVELS`] levels.
    pub(crate) fn create_solution_tree(self, max_cards: usize) -> Result<Diagram> {
        let (trace, steps) = (self.trace_of(Method::Memo)?, &self.get_solution().steps);
        let linker = Linker::new(self, trace);
        let mut depths: Vec<_> = steps.iter().map(|step| step.depth).collect();
        depths.sort_unstable();
        let depth_limit = depths.get(max_cards).map_or(MAX_SOLUTION_LEVELS, |&depth| {
            depth.clamp(1, MAX_SOLUTION_LEVELS)
        });
        let find_call = |index: usize| {
            trace
                .node(steps[index].state)
                .map_or(0, |node| trace.graph[node].first_call as usize)
        };
        let (mut tree, mut cards) = (
            linker.create_diagram(false, None),
            vec![NodeIndex::end(); steps.len()],
        );
        for (index, step) in steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.depth < depth_limit)
        {
            cards[index] = tree
                .graph
                .add_node(linker.card(find_call(index), step.depth));
            if let Some(parent) = step.parent {
                let is_own = |&call: &usize| {
                    let is_chosen = trace.calls[call].caller.is_some_and(|(_, edge)| {
                        Some(trace.graph[edge].choice) == steps[parent].action
                    });
                    is_chosen && trace.graph[trace.calls[call].node].state == step.state
                };
                let link = trace
                    .children(find_call(parent))
                    .find(is_own)
                    .map(|call| linker.link(call));
                tree.graph
                    .add_edge(cards[parent], cards[index], link.unwrap_or_default());
            }
        }
        tree.hidden = steps.len() - tree.graph.node_count();
        Ok(tree)
    }

    pub(crate) fn tree(self, fold: impl Into<Fold>) -> Result<Diagram> {
        let Fold { extent, breadth } = fold.into();
        let trace = self.get_top_down_trace()?;
        let linker = Linker::new(self, trace);
        let depth_limit = extent.depth(trace.calls.len(), self.get_depth_bound()?);
        let mut tree = linker.create_diagram(depth_limit.is_none(), Some(0));
        // The calls that each card stands for, and the lines of play that lead to it.
        let mut sources = vec![(
            vec![0],
            Marks {
                optimal: true,
                played: true,
            },
        )];
        let mut shown = 1;
        tree.graph.add_node(linker.card(0, 0));
        let mut at = 0;
        while let Some((calls, marks)) = sources.get(at).cloned() {
            let parent = NodeIndex::new(at);
            at += 1;
            let Card {
                depth,
                outcome: Some(outcome),
                ..
            } = tree.graph[parent]
            else {
                continue;
            };
            let is_followed = if self.has_solution() {
                marks.optimal
            } else {
                depth < UNGUIDED_DEPTH
            };
            let opens =
                depth_limit.map_or(is_followed && depth < extent.spine(), |limit| depth < limit);
            let is_base_case = trace.graph[trace.calls[calls[0]].node].is_base_case;
            let jumps = outcome == Outcome::MemoHit && marks.any() && opens && !is_base_case;
            tree.line_jumps |= jumps;
            if !opens {
                continue;
            }
            // A folded tree has no room for the call that solved the state, so its moves are drawn here.
            let solver = trace.graph[trace.calls[calls[0]].node].first_call as usize;
            let call = if jumps && tree.is_folded {
                let has_moves = trace.children(solver).next().is_some();
                tree.graph[parent].note = has_moves.then(|| "worked out earlier:".into());
                solver
            } else {
                calls[0]
            };
            let kept = if tree.is_folded {
                linker.telling_calls(call, breadth)
            } else {
                trace.children(call).collect()
            };
            for &child in &kept {
                let mut link = linker.link(child);
                if trace.method == Method::Plain || tree.is_folded {
                    link.marks.optimal &= marks.optimal;
                    link.marks.played &= marks.played;
                }
                sources.push((vec![child], link.marks));
                let card = tree.graph.add_node(linker.card(child, depth + 1));
                tree.graph.add_edge(parent, card, link);
            }
            let rest: Vec<_> = trace
                .children(call)
                .filter(|child| kept.binary_search(child).is_err())
                .collect();
            if let Some(&first) = rest.first() {
                let name = format!("{} more", rest.len());
                let card = tree.graph.add_node(Card {
                    outcome: None,
                    name,
                    ..linker.card(first, depth + 1)
                });
                tree.graph.add_edge(
                    parent,
                    card,
                    Link {
                        tried: trace.calls[first].began as usize,
                        ..Link::default()
                    },
                );
                sources.push((rest, Marks::default()));
            }
            shown += kept.len();
            tree.check_size("calls")?;
        }
        tree.hidden = trace.calls.len() - shown;
        note_folds(&mut tree.graph, trace, &sources);
        Ok(tree)
    }
}

/// Gives each card the number of calls that are drawn nowhere and have it as their nearest card.
fn note_folds(graph: &mut DiGraph<Card, Link>, trace: &Trace, sources: &[(Vec<usize>, Marks)]) {
    let listed: BTreeSet<usize> = sources
        .iter()
        .flat_map(|(calls, _)| calls)
        .copied()
        .collect();
    let end = |call: usize| trace.calls[call].end as usize;
    let size = |&call: &usize| {
        let first_from = |start: usize| listed.range(start..end(call)).next().copied();
        let inner = std::iter::successors(first_from(call + 1), |&inner| first_from(end(inner)));
        end(call) - call - inner.map(|inner| end(inner) - inner).sum::<usize>()
    };
    for (card, (calls, _)) in graph.node_weights_mut().zip(sources) {
        let folded = calls.iter().map(size).sum::<usize>() - usize::from(card.outcome.is_some());
        card.note = match card.outcome {
            Some(Outcome::MemoHit) => card.note.take(),
            // A stand-in for calls that make none has counted them already.
            None if folded == calls.len() => None,
            // The rest of its calls are drawn after a memo hit.
            Some(_) if folded > 0 && calls[0] + folded + 1 < end(calls[0]) => {
                Some(format!("{} folded", counted(folded, "other call")))
            }
            _ => (folded > 0).then(|| format!("{} folded", counted(folded, "call"))),
        };
    }
}
