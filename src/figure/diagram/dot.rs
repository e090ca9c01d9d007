//! The call tree and the state graph for Graphviz.

use petgraph::dot::{Config, Dot};
use petgraph::graph::EdgeReference;
use petgraph::visit::EdgeRef;

use super::{fold_note, look};
use crate::canvas::{Ink, Theme};
use crate::figure::{Figure, Spec};
use crate::game::Side;
use crate::lesson::LessonRef;
use crate::lesson::diagram::{Card, Link};
use crate::trace::Outcome;
use crate::{Error, Result, SIGNATURE};

/// Past this many edges, a label on each makes `dot` take minutes, so only the best moves keep theirs.
const LABEL_ALL_UP_TO: usize = 120;

/// The DOT source of a tree or a graph.
pub fn dot<'a>(lesson: impl Into<LessonRef<'a>>, spec: &Spec, theme: &Theme) -> Result<String> {
    write_dot(lesson.into(), spec, theme)
}

fn write_dot(lesson: LessonRef, spec: &Spec, theme: &Theme) -> Result<String> {
    if spec.step.is_some() {
        return Err(Error::rejected(
            "step",
            "DOT shows the finished run; for one step, write an .svg",
        ));
    }
    let (diagram, noun, what) = match spec.figure {
        Figure::Tree => (lesson.tree(spec.extent)?, "call", "the call tree"),
        Figure::Graph => {
            let mut graph = lesson.graph(spec.extent)?;
            graph.thin_out();
            (graph, "state", "the state graph")
        }
        other => {
            return Err(Error::Usage(format!(
                "only tree and graph come as DOT; write {} as .svg",
                other.name()
            )));
        }
    };
    let graph = &diagram.graph;
    let is_tree = spec.figure == Figure::Tree;
    let colour = |ink| format!("\"#{:06x}\"", theme.colour(ink));
    let labels_all = is_tree || graph.edge_count() <= LABEL_ALL_UP_TO;
    let node = |_, (_, card): (_, &Card)| {
        let value = card.outcome.map(|_| card.value.clone());
        let lines: Vec<_> = [Some(card.name.clone()), value, card.note.clone()]
            .into_iter()
            .flatten()
            .collect();
        let (shape, style) = match card.outcome {
            Some(Outcome::Expanded) => ("box", "rounded,filled"),
            Some(Outcome::BaseCase) => ("box", "filled"),
            Some(Outcome::MemoHit) => ("ellipse", "dashed,filled"),
            None => ("box", "rounded,dotted"),
        };
        let pen = look(card.outcome).1;
        let [fill, stroke] = [pen.fill, pen.stroke].map(|ink| colour(ink.unwrap_or(Ink::Paper)));
        format!(
            "label={} shape={shape} style=\"{style}\" color={stroke} fillcolor={fill}",
            string(&lines)
        )
    };
    let edge = |_, edge: EdgeReference<Link>| {
        let link = edge.weight();
        let line = match (link.marks.optimal, link.marks.played) {
            (true, true) => {
                format!(
                    "color=\"#{:06x}:#{:06x}\" penwidth=2.5",
                    theme.colour(Ink::Optimal),
                    theme.colour(Ink::Played)
                )
            }
            (true, false) => format!("color={} penwidth=3", colour(Ink::Optimal)),
            (false, true) => format!("color={} penwidth=2.5 style=dashed", colour(Ink::Played)),
            (false, false) => {
                format!(
                    "color={}",
                    colour(if link.is_best { Ink::Muted } else { Ink::Line })
                )
            }
        };
        let words = Vec::from_iter(
            [&link.action, &link.arithmetic]
                .into_iter()
                .filter(|line| !line.is_empty())
                .cloned(),
        );
        let (is_unlabelled, words) = (words.is_empty(), string(&words));
        let ink = if is_tree && diagram.first_turn.is_some() {
            Ink::player(Side::after(graph[edge.source()].depth))
        } else {
            Ink::Text
        };
        match (
            is_unlabelled,
            labels_all || link.is_best || link.marks.any(),
        ) {
            (true, _) => line,
            (false, true) => format!("{line} label={words} fontcolor={}", colour(ink)),
            (false, false) => format!("{line} tooltip={words}"),
        }
    };
    let settings = [
        Config::GraphContentOnly,
        Config::NodeNoLabel,
        Config::EdgeNoLabel,
    ];
    let body = Dot::with_attr_getters(graph, &settings, &edge, &node);
    let bold = lesson
        .has_solution()
        .then(|| format!("Bold: {}. ", lesson.get_terms().solution));
    let dashed = lesson.as_game().map(|lesson| {
        format!(
            "Dashed or doubled: {}. ",
            lesson.options().contest.nickname()
        )
    });
    let key = format!(
        "{}{}Square: base case. Oval: memo hit.",
        bold.unwrap_or_default(),
        dashed.unwrap_or_default()
    );
    let mut heading = vec![format!("{}: {what}", lesson.title()), key];
    heading.extend(fold_note(lesson, &diagram, noun));
    heading.extend(
        (!labels_all)
            .then(|| format!("Only the best {}s are labelled.", lesson.get_terms().action)),
    );
    let layout = if is_tree {
        "ordering=out"
    } else {
        "rankdir=LR nslimit=2 mclimit=0.5"
    };
    let font = format!("fontname=\"Helvetica\" fontcolor={}", colour(Ink::Text));
    Ok(format!(
        "// {SIGNATURE}\ndigraph \"{}\" {{\n    graph [label={} labelloc=t {layout} bgcolor={} {font}]\n    \
         node [{font} fontsize=12]\n    edge [{font} fontsize=10]\n{body:?}}}\n",
        spec.figure.name(),
        string(&heading),
        colour(Ink::Paper),
    ))
}

/// Lines as one quoted string. Graphviz reads backslash escapes and HTML entities in a label.
fn string(lines: &[String]) -> String {
    let escaped: Vec<_> = lines
        .iter()
        .map(|line| {
            line.replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;")
        })
        .collect();
    format!("\"{}\"", escaped.join("\\n"))
}
