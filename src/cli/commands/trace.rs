use std::io::{self, Write};

use anstyle::Style;
use clap::Args;
use stonetrace::Result;
use stonetrace::solve::{Event, Method, NO_VALUE, Notation, Objective, Stats};
use stonetrace::trace::{self, ModelTraceFile, Outcome, TraceFile};
use stonetrace::words::{counted, grouped};

use crate::cli::flags;
use crate::cli::terminal::{self, BOLD, DIM, GOOD, NOTICE};

/// Deeper calls show their depth as a number, or 50,000 piles would print gigabytes of indentation.
const DEEPEST_INDENT: usize = 24;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  stonetrace trace 2,7,9,4,4,3,6,1\n  stonetrace trace 3,7,2,3 --game stone-game --method table --json"
)]
pub struct Trace {
    #[command(flatten)]
    json: flags::Json,
    /// Print the JSON Schema of --json and of trace.json; a model has its own
    #[arg(long, conflicts_with_all = ["json", "piles", "file", "method"])]
    schema: bool,
    #[command(flatten)]
    piles: flags::Piles,
    #[command(flatten)]
    method: flags::Method,
}

impl Trace {
    pub fn run(self) -> Result<()> {
        if self.schema {
            let schema = if self.piles.game.is_model() {
                ModelTraceFile::schema()
            } else {
                TraceFile::schema()
            };
            return terminal::emit(|out| out.write_all(schema.as_bytes()));
        }
        let request = flags::request(&[self.piles.required()?, &self.method])?;
        if let Some(lesson) = request.create_model_lesson()? {
            let (problem, trace) = (lesson.get_problem(), lesson.trace()?);
            return self.print(problem, trace, |out| {
                ModelTraceFile::new(problem, trace).write(out)
            });
        }
        let problem = request.problem()?;
        let trace = trace::Trace::record(&problem, request.options()?.method)?;
        self.print(&problem, &trace, |out| {
            TraceFile::new(&problem, &trace).write(out)
        })
    }

    fn print(
        &self,
        problem: &dyn Notation,
        trace: &trace::Trace,
        write_json: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        if self.json.json {
            return terminal::emit(write_json);
        }
        terminal::print(|out| {
            write_tree(out, problem, trace)?;
            writeln!(out, "\n{}", summary(&trace.stats, trace.method))
        })
    }
}

pub fn summary(stats: &Stats, method: Method) -> String {
    let expanded = grouped(stats.expanded as u64);
    let base_cases = counted(stats.base_cases, "base case");
    match method {
        Method::Table => format!(
            "{} filled: {expanded} worked out and {base_cases}; {}.",
            counted(stats.states, "cell"),
            counted(stats.memo_hits, "read")
        ),
        Method::Plain | Method::Memo => format!(
            "{}: {expanded} expanded, {base_cases}, {}; {}.",
            counted(stats.calls, "call"),
            counted(stats.memo_hits, "memo hit"),
            counted(stats.states, "distinct state"),
        ),
    }
}

/// One line for each call: the action that made it and its value, and after an action's last call, its arithmetic.
fn write_tree(out: &mut dyn Write, problem: &dyn Notation, trace: &trace::Trace) -> io::Result<()> {
    let mut rails: Vec<&str> = Vec::new();
    for call in &trace.calls {
        let node = &trace.graph[call.node];
        let depth = call.depth as usize;
        let caller = call
            .caller
            .map(|(caller, edge)| (&trace.calls[caller as usize], &trace.graph[edge]));
        let caller_state = caller.map_or(node.state, |(caller, _)| trace.graph[caller.node].state);
        let objective = problem.get_objective(caller_state);
        if let Some((caller, edge)) = caller {
            let is_last = call.end == caller.end;
            rails.truncate(depth - 1);
            match depth > DEEPEST_INDENT {
                true => write!(out, "{DIM}{}[{depth}] ", rails[..DEEPEST_INDENT].concat())?,
                false => write!(out, "{DIM}{}", rails.concat())?,
            }
            write!(out, "{}{DIM:#}", if is_last { "└─ " } else { "├─ " })?;
            let style = if matches!(objective, Objective::Negamax(_)) {
                terminal::player(caller.mover())
            } else {
                Style::new()
            };
            match problem.format_action(caller_state, edge.choice) {
                action if action.is_empty() => {}
                action => write!(out, "{style}{action}{style:#} → ")?,
            }
            rails.push(if is_last { "   " } else { "│  " });
        }
        write!(
            out,
            "{BOLD}{} = {}{BOLD:#}",
            problem.format_state(node.state),
            problem.format_value(node.value)
        )?;
        match call.outcome {
            Outcome::Expanded => {}
            Outcome::BaseCase => write!(out, " {DIM}(base case){DIM:#}")?,
            Outcome::MemoHit if trace.method == Method::Table => {
                write!(out, " {DIM}(read){DIM:#}")?
            }
            Outcome::MemoHit => write!(out, " {NOTICE}(memo hit){NOTICE:#}")?,
        }
        if let Some((_, edge)) = caller.filter(|_| call.evaluated == call.answered + 1) {
            write!(
                out,
                "   {}",
                problem.format_arithmetic(caller_state, edge.choice, edge.reply, edge.value)
            )?;
            match trace.events[call.evaluated as usize] {
                _ if !matches!(
                    objective,
                    Objective::Negamax(_) | Objective::Minimize | Objective::Maximize
                ) || edge.value == NO_VALUE => {}
                Event::NewBest { .. } => write!(out, "  {GOOD}new best{GOOD:#}")?,
                Event::NoBetter { value, best, .. } if value == best => write!(out, "  tie")?,
                _ => {}
            }
        }
        writeln!(out)?;
    }
    Ok(())
}
