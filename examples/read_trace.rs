//! Reads a trace two ways: as events, and as a petgraph graph.
//!
//! `cargo run --example read_trace`

use stonetrace::game::Problem;
use stonetrace::games;
use stonetrace::petgraph::Direction::Incoming;
use stonetrace::petgraph::graph::NodeIndex;
use stonetrace::solve::{Event, Method};
use stonetrace::trace::Trace;

fn main() -> stonetrace::Result<()> {
    let problem = Problem::new(
        games::find(Some("stone-game-2"), None, None)?,
        vec![2, 7, 9, 4, 4, 3, 6, 1],
    )?;
    let trace = Trace::record(&problem, Method::Memo)?;
    let name = |node: NodeIndex| problem.state_name(trace.graph[node].state);

    for (step, event) in (1..).zip(&trace.events) {
        if let Event::MemoHit { state, value } = *event {
            println!(
                "Step {step} finds {} = {value} in the memo.",
                name(state.into())
            );
        }
    }
    for node in trace.graph.node_indices() {
        let callers: Vec<_> = trace
            .graph
            .neighbors_directed(node, Incoming)
            .map(name)
            .collect();
        if callers.len() > 1 {
            println!("{} is asked for by {}.", name(node), callers.join(" and "));
        }
    }
    Ok(())
}
