//! Where a graph's states stand: each at its place in the table, without the unused rows and columns.
//! A folded table would be mostly empty, so it has a column for each move instead. On a phone, either
//! those columns or a single row stand upright.

use petgraph::graph::Edge;
use petgraph::visit::EdgeRef;

use super::graph_labels::LABEL_ALL_UP_TO;
use super::graph_routes::{Arrangement, Router};
use super::{CARD_HEIGHT, LABEL, card_width};
use crate::canvas::{Font, Frame, Point, Route, Scene};
use crate::figure::Room;
use crate::figure::drawing::orient_row_title;
use crate::lesson::LessonRef;
use crate::lesson::diagram::{Diagram, Link};
use crate::lesson::table::Grid;

const AXIS: Font = Font::new(12.5).muted();
const ROW_HEIGHT: f32 = 136.0;
/// Where there is no room for arithmetic anyway.
const BARE_ROW_HEIGHT: f32 = 106.0;
/// Between the cards of one layer, and between the layers of an upright graph.
const LAYER_GAP: f32 = 28.0;
const UPRIGHT_GAP: f32 = 84.0;
/// A whole graph of more states is a tangle when it stands upright.
pub const MOST_UPRIGHT: usize = 8;
/// Between columns: room for an arrow with its move on it, and for the links of a dense graph.
const LEAST_GAP: f32 = 40.0;
const DENSE_GAP: f32 = 56.0;
/// The height of the axis above a table of states.
const HEAD: f32 = 38.0;

/// How a graph's states stand in this room.
pub fn arrangement(lesson: LessonRef, diagram: &Diagram, room: Room) -> Arrangement {
    let depths = diagram.graph.node_weights().map(|card| card.depth);
    let is_small = diagram.graph.node_count() <= MOST_UPRIGHT && depths.is_sorted();
    let has_room_for_arches = room.height >= 3.0 * ROW_HEIGHT;
    let layout = lesson.get_layout();
    let has_cells = diagram
        .graph
        .node_weights()
        .all(|card| layout.locate(card.state).is_some());
    match layout.rows {
        _ if layout.is_list || layout.get_slice_width().is_some() || !has_cells => {
            Arrangement::Layers
        }
        None if has_room_for_arches || !diagram.is_folded => Arrangement::OneRow,
        _ if diagram.is_folded || room.is_narrow() && is_small => Arrangement::Layers,
        _ => Arrangement::Table,
    }
}

/// Where everything stands.
pub struct Layout {
    /// With the axes, if there are any.
    pub scene: Scene,
    /// The part of it that they leave free.
    pub page: Frame,
    pub frames: Vec<Frame>,
    pub routes: Vec<Route>,
}

pub fn lay_out(
    lesson: LessonRef,
    diagram: &Diagram,
    arrangement: Arrangement,
    room: Room,
) -> Layout {
    let graph = &diagram.graph;
    let width = graph.node_weights().map(card_width).fold(0.0, f32::max);
    let labels = LABEL.widest(graph.edge_weights().map(|link| &link.arithmetic));
    // An upright graph is laid out and routed on its side, and then turned.
    let is_upright = room.is_narrow() && arrangement != Arrangement::Table;
    let (mut scene, mut frames) = match (arrangement, is_upright) {
        (Arrangement::Layers, true) => {
            let gap = (room.width / breadth(diagram)).min(labels + 70.0).floor() - width;
            layers(
                diagram,
                (CARD_HEIGHT, width),
                (UPRIGHT_GAP, gap.max(LAYER_GAP)),
                6.0,
            )
        }
        (Arrangement::Layers, false) => {
            let moves = graph
                .node_weights()
                .map(|card| card.depth)
                .fold(1, usize::max);
            let gap = (room.width - 70.0 - width) / moves as f32 - width;
            // More room between the columns is of no use until the arithmetic fits there.
            let gap = if gap < labels + 80.0 {
                90.0
            } else {
                gap.min(labels + 130.0).floor()
            };
            layers(diagram, (width, CARD_HEIGHT), (gap, LAYER_GAP), 70.0)
        }
        (_, true) => chain(lesson, diagram, width, room.width.floor()),
        (_, false) => grid(lesson, diagram, [width, labels], room.width),
    };
    let router = Router::new(&frames, arrangement);
    let routed = |edge: &Edge<Link>| {
        router.route(
            [edge.source().index(), edge.target().index()],
            edge.weight.is_aside,
        )
    };
    let mut routes: Vec<_> = graph.raw_edges().iter().map(routed).collect();
    scene.height = routes
        .iter()
        .map(|route| route.lowest() + 4.0)
        .fold(scene.height, f32::max);
    if is_upright {
        scene = Scene::new(scene.height, scene.width);
        frames
            .iter_mut()
            .for_each(|frame| *frame = frame.transposed());
        routes.iter_mut().for_each(Route::transpose);
    }
    let top = if is_upright || arrangement == Arrangement::Layers {
        0.0
    } else {
        HEAD
    };
    let page = Frame::new(0.0, top, scene.width, scene.height - top);
    Layout {
        scene,
        page,
        frames,
        routes,
    }
}

/// Cards of this `height` in one row with no axis, in the order of their argument.
fn chain(lesson: LessonRef, diagram: &Diagram, height: f32, room: f32) -> (Scene, Vec<Frame>) {
    let arguments: Vec<_> = diagram
        .graph
        .node_weights()
        .filter_map(|card| Some(lesson.get_layout().locate(card.state)?.0))
        .collect();
    let mut sorted = arguments.clone();
    sorted.sort_unstable();
    let pitch = CARD_HEIGHT + LEAST_GAP;
    let frame = |argument: &usize| {
        let rank = sorted.partition_point(|other| other < argument);
        Frame::new(
            2.0 + rank as f32 * pitch,
            (room - height) / 2.0,
            CARD_HEIGHT,
            height,
        )
    };
    let length = arguments.len() as f32 * pitch - LEAST_GAP + 4.0;
    (
        Scene::new(length, room),
        arguments.iter().map(frame).collect(),
    )
}

/// The most cards in one layer.
fn breadth(diagram: &Diagram) -> f32 {
    let layers = diagram
        .graph
        .raw_nodes()
        .chunk_by(|a, b| a.weight.depth == b.weight.depth);
    layers.map(<[_]>::len).fold(1, usize::max) as f32
}

/// A column for each distance from the start, and `spare` room after the last.
fn layers(
    diagram: &Diagram,
    (width, height): Point,
    gaps: Point,
    spare: f32,
) -> (Scene, Vec<Frame>) {
    let cards: Vec<_> = diagram.graph.node_weights().collect();
    let layers: Vec<_> = cards.chunk_by(|a, b| a.depth == b.depth).collect();
    let (across, down) = (width + gaps.0, height + gaps.1);
    let tallest = breadth(diagram);
    let mut frames = Vec::new();
    for (depth, layer) in layers.iter().enumerate() {
        let top = (tallest - layer.len() as f32 + 1.0) / 2.0;
        let x = 4.0 + width / 2.0 + depth as f32 * across;
        let frame = |row: usize| Frame::around((x, (top + row as f32) * down), width, height);
        frames.extend((0..layer.len()).map(frame));
    }
    let length = (layers.len() - 1) as f32 * across + width + spare;
    (Scene::new(length, tallest * down), frames)
}

/// The axes, and each card's frame, for cards and labels of these widths.
fn grid(
    lesson: LessonRef,
    diagram: &Diagram,
    [width, labels]: [f32; 2],
    most_width: f32,
) -> (Scene, Vec<Frame>) {
    let graph = &diagram.graph;
    let table = Grid::new(
        lesson.get_layout(),
        graph.node_weights().map(|card| card.state),
    );
    let places: Vec<_> = graph
        .node_weights()
        .map(|card| table.place(card.state))
        .collect();
    let used = |axis: fn(&(usize, usize)) -> usize| {
        places
            .iter()
            .map(axis)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect::<Vec<_>>()
    };
    let (columns, rows) = (used(|place| place.0), used(|place| place.1));
    let is_dense = graph.edge_count() > LABEL_ALL_UP_TO && rows.len() < columns.len();
    // A label may stick out past the first column and the last.
    let spare = most_width - 58.0 - width.max(labels);
    let gap = spare / (columns.len() - 1).max(1) as f32 - width;
    let labels = if gap < DENSE_GAP { 0.0 } else { labels };
    let pitch = width
        + if is_dense {
            DENSE_GAP
        } else {
            gap.min(labels + 60.0).max(LEAST_GAP).floor()
        };
    let has_rows = table.layout.rows.is_some();
    // Links that skip a column bow over the top row, and in a single row under it too.
    let skips = |edge: petgraph::graph::EdgeReference<Link>| {
        let (from, to) = (places[edge.source().index()], places[edge.target().index()]);
        from.1 == rows[0] && to.1 == rows[0] && from.0.abs_diff(to.0) > 1
    };
    let air = if graph.edge_references().any(skips) {
        if has_rows {
            0.82 * ROW_HEIGHT
        } else {
            0.95 * ROW_HEIGHT
        }
    } else if labels > 0.0 && !is_dense && pitch - width < labels + 30.0 {
        // The labels of the top row stand above it.
        34.0
    } else {
        4.0
    };
    let (left, top) = (
        if has_rows {
            50f32.max(
                26.0 + AXIS.widest(
                    rows.iter()
                        .filter_map(|&row| table.format_row_name(row))
                        .filter(|name| name.chars().count() > 3),
                ),
            ) + (labels - width).max(0.0) / 2.0
        } else {
            4.0
        },
        HEAD + 6.0 + air + CARD_HEIGHT / 2.0,
    );
    let centre = |column: usize, row: usize| {
        (
            left + width / 2.0 + column as f32 * pitch,
            top + row as f32
                * if labels > 0.0 {
                    ROW_HEIGHT
                } else {
                    BARE_ROW_HEIGHT
                },
        )
    };
    let (right, bottom) = centre(columns.len() - 1, rows.len() - 1);
    let [across, down] = table.axis_titles();
    let below = if has_rows { 8.0 } else { air };
    let mut scene = Scene::new(
        (right + width.max(labels) / 2.0 + 6.0).max(left + AXIS.width(&across)),
        bottom + CARD_HEIGHT / 2.0 + below,
    );
    scene.text((left, 8.0), across, AXIS.start());
    for (at, &column) in columns.iter().enumerate() {
        scene.text((centre(at, 0).0, 30.0), table.column_name(column), AXIS);
    }
    if has_rows {
        scene.height = scene.height.max(AXIS.width(&down) + 4.0);
        let middle = ((top + bottom) / 2.0).clamp(
            AXIS.width(&down) / 2.0,
            scene.height - AXIS.width(&down) / 2.0,
        );
        scene.text((8.0, middle), &down, orient_row_title(lesson, &down, AXIS));
        for (at, &row) in rows.iter().enumerate() {
            scene.text(
                (left - 12.0, centre(0, at).1),
                table.format_row_name(row).unwrap_or_default(),
                AXIS.end(),
            );
        }
    }
    let rank = |among: &[usize], place| among.partition_point(|&other| other < place);
    let frame = |&(column, row): &(usize, usize)| {
        Frame::around(
            centre(rank(&columns, column), rank(&rows, row)),
            width,
            CARD_HEIGHT,
        )
    };
    (scene, places.iter().map(frame).collect())
}
