//! The figures that are call trees, each folded until it fits its room.

use super::explain;
use super::tree_layout::Tree;
use super::tree_list::ROW;
use crate::canvas::Scene;
use crate::figure::{Drawing, Moment, Room};
use crate::lesson::diagram::{Diagram, Fold};
use crate::lesson::{Extent, LessonRef};
use crate::solve::Method;
use crate::words::counted;
use crate::{Error, Result};

/// On a worksheet, a student writes the move into the indent.
const SHEET_INDENT: f32 = 46.0;
const LIST_INDENT: f32 = 20.0;
const WITHOUT_ARITHMETIC: &str = "For room, the arithmetic is left out.";

/// A way to set a tree out.
#[derive(Clone, Copy)]
struct Way {
    is_listed: bool,
    has_arithmetic: bool,
}

const DRAWN: Way = Way {
    is_listed: false,
    has_arithmetic: true,
};
const BARE: Way = Way {
    has_arithmetic: false,
    ..DRAWN
};
const LISTED: Way = Way {
    is_listed: true,
    ..DRAWN
};
const BARE_LIST: Way = Way {
    is_listed: true,
    ..BARE
};

/// A diagram with its legend, in the first of these ways that fits.
fn drawing(
    lesson: LessonRef,
    diagram: &Diagram,
    moment: Moment,
    room: Room,
    notes: &[String],
    ways: &[Way],
) -> Result<Drawing> {
    room.first_fit(ways, |way| {
        let mut drawing = Drawing::new(lesson.title(), Scene::default(), String::new());
        explain(&mut drawing, lesson, diagram, "call");
        drawing.notes.extend_from_slice(notes);
        drawing
            .notes
            .extend((!way.has_arithmetic).then(|| WITHOUT_ARITHMETIC.into()));
        let tree = Tree::new(lesson, diagram, moment, way.has_arithmetic);
        (drawing.body, drawing.focus) = match way.is_listed {
            true => (tree.indented(LIST_INDENT, !room.is_narrow()), 0.0),
            false => tree.laid_out(room.less(0.0, drawing.foot_height())),
        };
        Ok(drawing)
    })
}

pub(crate) fn tree(
    lesson: LessonRef,
    extent: Extent,
    moment: Moment,
    room: Room,
) -> Result<Drawing> {
    let mut drawing = room.first_fit(Fold::narrowing(extent), |fold| {
        let diagram = lesson.tree(fold)?;
        let jump = match diagram.is_folded {
            true => Some("A memo hit makes no calls: those drawn after one were made when its state was first solved."),
            false if diagram.hidden == 0 && lesson.as_game().is_none() => Some("Where the solution reaches a memo hit, it goes on from the call that solved that state."),
            false if diagram.hidden == 0 => Some("A line that ends in a memo hit goes on from the call that solved that state, whoever was to move there."),
            false => None,
        };
        let notes = Vec::from_iter(jump.filter(|_| diagram.line_jumps).map(String::from));
        // A list of the whole tree says more than a drawing of a part, but it would change width in a film.
        let is_frame = moment.step.is_some() || moment.focus.is_some();
        let is_short = diagram.graph.node_count() as f32 * ROW < room.height - 70.0;
        let ways: &[_] = match room.is_narrow() {
            true => &[DRAWN, LISTED, BARE_LIST],
            false if is_short && !diagram.is_folded && !is_frame => &[DRAWN, BARE, LISTED],
            false => &[DRAWN, BARE],
        };
        drawing(lesson, &diagram, moment, room, &notes, ways)
    })?;
    let trace = lesson.get_top_down_trace()?;
    let root = &trace.graph[trace.calls[0].node];
    let method = if trace.method == Method::Plain {
        ", without a memo"
    } else {
        ""
    };
    drawing.title += &format!(": the call tree{method}");
    drawing.body.description = format!(
        "A tree of {}, from {} = {}, with {} and {}.",
        counted(trace.stats.calls, "call"),
        lesson.get_recurrence().format_state(root.state),
        lesson.get_recurrence().format_value(root.value),
        counted(trace.stats.base_cases, "base case"),
        counted(trace.stats.memo_hits, "memo hit"),
    );
    Ok(drawing)
}

/// A model's solution, with the subproblems that each of its choices needs.
pub(crate) fn solution(lesson: LessonRef, room: Room) -> Result<Drawing> {
    if !lesson.has_solution() {
        return Err(Error::Usage("there is no solution to draw: the model counts or computes a value, or this input has no solution".into()));
    }
    let mut drawing = room.first_fit([40, 20, 10], |max_cards| {
        let diagram = lesson.create_solution_tree(max_cards)?;
        drawing(
            lesson,
            &diagram,
            Moment::default(),
            room,
            &[],
            if room.is_narrow() {
                &[DRAWN, LISTED, BARE_LIST]
            } else {
                &[DRAWN, BARE]
            },
        )
    })?;
    let (name, step_count) = (
        lesson.get_terms().solution,
        lesson.get_solution().steps.len(),
    );
    drawing.title += &format!(": the {name}");
    drawing.body.description =
        format!("The {name}, through {}.", counted(step_count, "subproblem"));
    Ok(drawing)
}

/// The call that works a state out, and the later one that the memo answers.
pub(crate) fn routes(lesson: LessonRef, calls: [usize; 2], room: Room) -> Result<Drawing> {
    let trace = lesson.trace_of(Method::Memo)?;
    let state = lesson
        .get_recurrence()
        .format_state(trace.graph[trace.calls[calls[0]].node].state);
    let notes = [format!(
        "Only the calls that lead to {state}, and its own, are drawn."
    )];
    let mut drawing = room.first_fit([4, 2, 1, 0], |breadth| {
        drawing(
            lesson,
            &lesson.routes(trace, calls, breadth),
            Moment::default(),
            room,
            &notes,
            &[DRAWN, BARE],
        )
    })?;
    drawing.body.description = format!(
        "Two ways to {state}. The first {}, and the second is a memo hit.",
        lesson.get_terms().expansion
    );
    Ok(drawing)
}

/// A worksheet's whole tree: as a tree if its key fits so, and else as an indented list. A blank one has
/// nothing that a student is asked for.
pub(crate) fn exercise(lesson: LessonRef, is_blank: bool, room: Room) -> Result<Drawing> {
    // Values of one digit or of ten must not decide how a blank looks, so only the shape does.
    let blank = lesson.tree(Extent::Full)?.without_answers();
    let before = Moment {
        step: Some(1),
        is_blank: true,
        ..Moment::default()
    };
    let drawn = bare_tree(lesson, &blank, before, room);
    let is_listed = !room.less(room.width / 4.0, 80.0).holds(&drawn);
    if is_blank {
        let body = if is_listed {
            Tree::new(lesson, &blank, before, false).indented(SHEET_INDENT, false)
        } else {
            drawn
        };
        return Ok(Drawing::new(lesson.title(), body, String::new()));
    }
    let diagram = lesson.tree(Extent::Full)?;
    let mut solved = tree(lesson, Extent::Full, Moment::default(), room)?;
    if is_listed || !solved.fits(room) {
        let description = std::mem::take(&mut solved.body.description);
        let list = |has_arithmetic| {
            Tree::new(lesson, &diagram, Moment::default(), has_arithmetic)
                .indented(SHEET_INDENT, false)
        };
        let has_arithmetic = list(true).width <= room.width;
        solved.body = Scene {
            description,
            ..list(has_arithmetic)
        };
        solved.notes.retain(|note| note != WITHOUT_ARITHMETIC);
        solved
            .notes
            .extend((!has_arithmetic).then(|| WITHOUT_ARITHMETIC.into()));
    }
    Ok(solved)
}

/// A tree with no legend.
pub(crate) fn bare_tree(lesson: LessonRef, diagram: &Diagram, moment: Moment, room: Room) -> Scene {
    let tree = |has_arithmetic| Tree::new(lesson, diagram, moment, has_arithmetic);
    Some(tree(true).laid_out(room).0)
        .filter(|tree| room.holds(tree))
        .unwrap_or_else(|| tree(false).laid_out(room).0)
}

/// One call with its own, which is listed where no drawing of it fits.
pub(crate) fn one_call(lesson: LessonRef, diagram: &Diagram, moment: Moment, room: Room) -> Scene {
    Some(bare_tree(lesson, diagram, moment, room))
        .filter(|tree| room.holds(tree))
        .unwrap_or_else(|| Tree::new(lesson, diagram, moment, false).indented(LIST_INDENT, false))
}
