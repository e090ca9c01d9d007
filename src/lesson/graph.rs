//! Chooses the states that the state graph shows.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::LessonRef;
use super::diagram::{Diagram, Fold, Link, Linker, UNGUIDED_DEPTH};
use crate::Result;

impl LessonRef<'_> {
    pub(crate) fn graph(self, fold: impl Into<Fold>) -> Result<Diagram> {
        let Fold { extent, breadth } = fold.into();
        let trace = self.trace()?;
        let linker = Linker::new(self, trace);
        let depth_limit = extent.depth(trace.stats.states, self.get_depth_bound()?);
        let steps = self
            .get_solution()
            .steps
            .iter()
            .filter(|step| step.depth < extent.spine() && step.action.is_some());
        let spine: Vec<_> = steps
            .take(2 * extent.spine())
            .map(|step| step.state)
            .collect();
        let mut diagram = linker.create_diagram(depth_limit.is_none(), Some(0));
        let mut cards = FxHashMap::default();
        let mut nodes: Vec<NodeIndex> = Vec::new();
        let mut card_of = |diagram: &mut Diagram, nodes: &mut Vec<_>, node: NodeIndex, depth| {
            *cards.entry(node).or_insert_with(|| {
                nodes.push(node);
                diagram
                    .graph
                    .add_node(linker.card(trace.graph[node].first_call as usize, depth))
            })
        };
        // The table method also fills cells that no move from the start leads to.
        let strays = trace
            .graph
            .node_indices()
            .filter(|_| depth_limit == Some(usize::MAX));
        let mut at = 0;
        for root in trace
            .node(self.get_recurrence().get_initial_state())
            .into_iter()
            .chain(strays)
        {
            card_of(&mut diagram, &mut nodes, root, 0);
            while let Some(&node) = nodes.get(at) {
                let from = NodeIndex::new(at);
                let solver = trace.graph[node].first_call as usize;
                let state = diagram.graph[from].state;
                let depth = diagram.graph[from].depth;
                at += 1;
                let calls = match depth_limit {
                    Some(limit) if depth < limit => trace.children(solver).collect(),
                    None if spine.contains(&state)
                        || !self.has_solution() && depth < extent.spine().min(UNGUIDED_DEPTH) =>
                    {
                        linker.telling_calls(solver, breadth)
                    }
                    _ => Vec::new(),
                };
                for call in calls {
                    let to = card_of(&mut diagram, &mut nodes, trace.calls[call].node, depth + 1);
                    diagram.graph.add_edge(from, to, linker.link(call));
                }
                diagram.check_size("states")?;
            }
        }
        // Merges are the point of the figure, so a folded one keeps the other moves between its states.
        for (from, &node) in nodes.iter().enumerate().filter(|_| depth_limit.is_none()) {
            let from = NodeIndex::new(from);
            for call in trace.children(trace.graph[node].first_call as usize) {
                let graph = &diagram.graph;
                let is_new = |&&to: &&NodeIndex| !graph.contains_edge(from, to);
                if let Some(&to) = cards.get(&trace.calls[call].node).filter(is_new) {
                    diagram.graph.add_edge(
                        from,
                        to,
                        Link {
                            is_aside: true,
                            ..linker.link(call)
                        },
                    );
                }
            }
        }
        diagram.hidden = trace.stats.states - diagram.graph.node_count();
        Ok(diagram)
    }
}

impl Diagram {
    /// Keeps the asides that lead from one depth to the next or are on a line.
    pub fn thin_out(&mut self) {
        let (cards, links) = std::mem::take(&mut self.graph).into_nodes_edges();
        for card in cards {
            self.graph.add_node(card.weight);
        }
        for link in links {
            let [from, to] = [link.source(), link.target()];
            let is_next = self.graph[to].depth == self.graph[from].depth + 1;
            if !link.weight.is_aside || link.weight.marks.any() || is_next {
                self.graph.add_edge(from, to, link.weight);
            } else {
                self.hidden_links += 1;
            }
        }
    }
}
