//! The table of states, coloured by one measure, with its legend.

mod cells;
mod hops;
mod image;
mod line;
mod parts;
mod scale;
mod table;

use self::table::{CELL, Heatmap};
use super::drawing::CellBlock;
use super::{Drawing, Key, Moment, OPTIMAL, Room};
use crate::Result;
use crate::canvas::{Frame, Ink, Pen, Ramp, Scene};
use crate::game::Scoring;
use crate::lesson::table::Grid;
use crate::lesson::{LessonRef, Show};
use crate::solve::Method;
use crate::words::{capitalised, counted};

pub(crate) fn heatmap(
    lesson: LessonRef,
    show: Show,
    moment: Moment,
    room: Room,
) -> Result<Drawing> {
    let trace = lesson.trace()?;
    let grid = lesson.grid(trace);
    let (parts, note) = parts::split_grid(lesson, trace, grid, moment);
    // What stands below the table depends on how its cells turn out.
    room.first_fit([70.0, 100.0, 125.0, 150.0], |below| {
        let create_map =
            |&part| Ok(Heatmap::new(lesson, show, moment, part)?.fitted(room.less(0.0, below)));
        let mut drawing = draw_with_legend(
            lesson,
            show,
            grid,
            parts.iter().map(create_map).collect::<Result<_>>()?,
            room,
        )?;
        drawing.notes.extend(note.clone());
        Ok(drawing)
    })
}

/// Sets the parts of `grid` side by side, in as many rows as `max_width` requires.
fn draw_parts(grid: Grid, maps: &mut [Heatmap], max_width: f32) -> Result<(Scene, Vec<CellBlock>)> {
    const PART_GAP: f32 = 16.0;
    const MAX_WIDTH: f32 = 1000.0;
    if let [map] = maps
        && (map.grid.columns, map.grid.rows) == (grid.columns, grid.rows)
    {
        return map.body();
    }
    let (mut body, mut blocks, mut origin) = (Scene::default(), Vec::new(), (0.0, 0.0));
    for map in maps {
        let (part, part_blocks) = map.body()?;
        if origin.0 > 0.0 && origin.0 + part.width > max_width.min(MAX_WIDTH) {
            origin = (0.0, body.height + PART_GAP);
        }
        let [first_column, first_row] =
            [0, 1].map(|axis| map.grid.origin[axis] - grid.origin[axis]);
        blocks.extend(part_blocks.into_iter().map(|block| CellBlock {
            frame: Frame {
                x: block.frame.x + origin.0,
                y: block.frame.y + origin.1,
                ..block.frame
            },
            columns: block.columns.start + first_column..block.columns.end + first_column,
            rows: Some(first_row..first_row + map.grid.rows),
            ..block
        }));
        (body.width, body.height) = (
            body.width.max(origin.0 + part.width),
            body.height.max(origin.1 + part.height),
        );
        let next_x = origin.0 + part.width + PART_GAP;
        body.place(part, origin, 1.0);
        origin.0 = next_x;
    }
    Ok((body, blocks))
}

fn draw_with_legend(
    lesson: LessonRef,
    show: Show,
    grid: Grid,
    mut maps: Vec<Heatmap>,
    room: Room,
) -> Result<Drawing> {
    let (mut body, blocks) = draw_parts(grid, &mut maps, room.width)?;
    let (map, terms) = (&maps[0], lesson.get_terms());
    let meaning = meaning(lesson, show);
    let scale = map.scale.legend(&meaning);
    let top = body.height + 10.0;
    (body.width, body.height) = (body.width.max(scale.width), top + scale.height);
    let mut pinned = if maps.len() == 1 {
        map.row_axes(&mut body, top - 10.0)
    } else {
        Scene::new(0.0, body.height)
    };
    pinned.width = pinned.width.max(scale.width);
    pinned.place(scale, (0.0, top), 1.0);
    let states = map
        .trace
        .graph
        .node_weights()
        .filter(|node| grid.holds(node.state))
        .count();
    let cells = grid.columns * grid.rows;
    let description = format!(
        "A table of {}, coloured by {meaning}.",
        counted(states, "state")
    );
    let mut drawing = Drawing::new(format!("{}: {meaning}", lesson.title()), body, description);
    let start =
        Some(lesson.get_recurrence().get_initial_state()).filter(|&start| map.grid.holds(start));
    drawing.focus = start.map_or(0.0, |start| {
        map.frame(map.grid.place(start)).x.min(drawing.body.width)
    });
    (drawing.cells, drawing.pinned) = (blocks, Some(pinned));
    let get_slice = |state| Some(grid.layout.locate(state)?.0 / grid.layout.get_slice_width()?);
    match (lesson.has_solution(), map.has_line()) {
        (false, _) => {}
        (true, false) => drawing
            .notes
            .push(format!("There is no room to draw the {}.", terms.solution)),
        _ if grid.layout.is_list => drawing.key(
            Key::Box(
                0.0,
                Pen {
                    width: 2.0,
                    ..OPTIMAL
                },
            ),
            terms.solution,
        ),
        _ => drawing.key(Key::Arrow(OPTIMAL), terms.solution),
    }
    if map.iter_solution_edges().any(|[from, to]| {
        get_slice(from)
            .zip(get_slice(to))
            .is_some_and(|(from, to)| from != to)
    }) {
        drawing
            .notes
            .push("A step from one slice to another has no arrow.".into());
    }
    if show == Show::Value
        && map.labels.is_none()
        && map
            .trace
            .graph
            .node_weights()
            .any(|node| !lesson.get_recurrence().is_finite(node.value))
    {
        drawing.key(
            Key::Box(0.0, Pen::fill(Ink::Heat(Ramp::Loss, 0))),
            "infinite",
        );
    }
    if show == Show::Regret && map.labels.is_none() {
        drawing.notes.push("The palest cells lose nothing.".into());
    }
    drawing.key(
        if map.is_raster() {
            Key::Hatched
        } else {
            Key::Notched
        },
        "base case",
    );
    if states < cells && !map.grid.wraps {
        let key = if map.is_raster() {
            Key::Box(0.0, Pen::stroke(Ink::Line, 1.0))
        } else {
            Key::Dot
        };
        drawing.key(
            key,
            if map.trace.method == Method::Table && lesson.as_game().is_some() {
                "not a state"
            } else {
                "never reached"
            },
        );
    }
    if map.labels.is_none() {
        drawing
            .notes
            .push("The cells are too small for their numbers.".into());
    }
    let has_ties = || map.labels.iter().flatten().any(|label| label.contains('/'));
    let strategy = lesson
        .as_game()
        .map(|lesson| &lesson.options().contest.strategy);
    match show {
        Show::Move if map.labels.is_none() => drawing.notes.push(format!(
            "Where {}s tie, the colour is the first one's.",
            terms.action
        )),
        Show::Move if strategy.is_some() && has_ties() => drawing
            .notes
            .push("Moves that tie are listed together.".into()),
        Show::Regret if let Some(strategy) = strategy => drawing.notes.push(format!(
            "{} {}.",
            capitalised(&strategy.nickname()),
            strategy.habit()
        )),
        _ => {}
    }
    Ok(drawing)
}

/// How much of the table a close-up shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Coverage {
    Whole,
    Contiguous,
    /// Columns or rows are left out between the current cell and the cell that it reads.
    Split,
}

/// Returns the cells around the current cell and the cell that it reads, with no legend, and the part of the
/// table that they are.
pub(crate) fn close_up(lesson: LessonRef, moment: Moment, room: Room) -> Result<(Scene, Coverage)> {
    let trace = lesson.trace()?;
    let grid = lesson.grid(trace);
    let values = || trace.graph.node_weights().map(|node| node.value);
    let widest = CELL.widest(
        [values().min(), values().max()]
            .into_iter()
            .flatten()
            .map(|value| lesson.get_recurrence().format_value(value)),
    );
    // A model's entry point has no cell.
    let nodes = [moment.node, moment.read_node, Some(trace.calls[0].node)]
        .into_iter()
        .flatten()
        .chain(trace.graph.node_indices());
    let current = nodes
        .map(|node| trace.graph[node].state)
        .find(|&state| grid.holds(state))
        .expect("a table has a cell");
    let states = [
        current,
        moment
            .read_node
            .map_or(current, |node| trace.graph[node].state),
    ];
    let (columns, rows) = table::window(grid, widest, room);
    let window = grid.get_window(states, columns, rows);
    let (scene, _) = Heatmap::new(lesson, Show::Value, moment, window)?
        .fit_window(room)
        .body()?;
    let coverage = if window.gaps.iter().any(|gap| gap.length > 0) {
        Coverage::Split
    } else if window.columns * window.rows < grid.columns * grid.rows {
        Coverage::Contiguous
    } else {
        Coverage::Whole
    };
    Ok((scene, coverage))
}

/// The table's empty cells, for a worksheet.
pub(crate) fn blank(lesson: LessonRef, room: Room) -> Result<Drawing> {
    let moment = Moment {
        step: Some(0),
        is_blank: true,
        ..Moment::default()
    };
    let (body, _) = Heatmap::new(lesson, Show::Value, moment, lesson.grid(lesson.trace()?))?
        .fitted(room)
        .body()?;
    Ok(Drawing::new(lesson.title(), body, String::new()))
}

fn meaning(lesson: LessonRef, show: Show) -> String {
    let scoring = lesson
        .as_game()
        .map(|lesson| lesson.problem().about().scoring);
    match show {
        Show::Value if scoring.is_none() => "value".into(),
        Show::Value if scoring == Some(Scoring::Total) => "dp, the mover's total".into(),
        Show::Value => "dp, the mover's lead".into(),
        Show::Lead => "the mover's lead".into(),
        Show::Move => format!("the best {}", lesson.get_terms().action),
        Show::Visits => "times asked for".into(),
        Show::Order => "the order of solving".into(),
        Show::Regret => lesson.as_game().map_or(String::new(), |lesson| {
            format!(
                "{}s that {} loses",
                lesson.problem().about().scoring.unit(),
                lesson.options().contest.strategy.nickname()
            )
        }),
    }
}
