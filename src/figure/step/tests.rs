use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::canvas::{Ink, Shape};
use crate::figure::test_support::{create_config, create_lesson, generate_input, list_texts};
use crate::lesson::Options;
use crate::solve::Event;
use crate::words::number;

/// The size of the table's pane on a Beamer slide, on a slide, and on a phone.
const PANE_SIZES: [(f32, f32); 3] = [(233.0, 152.0), (345.0, 193.0), (341.0, 230.0)];

/// What a reader sees of an outlined cell.
#[derive(Debug, PartialEq)]
struct Cell {
    /// The axis labels above it and to its left.
    arguments: Vec<String>,
    value: Option<String>,
}

fn list_outlined_cells(table: &Scene, ink: Ink) -> Vec<Cell> {
    let read_cell = |frame: Frame| {
        let (x, y) = frame.centre();
        let numbers = || list_texts(table).filter(|(_, text)| text.parse::<usize>().is_ok());
        let above = numbers()
            .filter(|(point, _)| (point.0 - x).abs() < 3.0 && point.1 < 64.0)
            .map(|(_, text)| text);
        let left = numbers()
            .filter(|(point, _)| (point.1 - y).abs() < 3.0 && point.0 < frame.x)
            .min_by(|first, second| first.0.0.total_cmp(&second.0.0))
            .map(|(_, text)| text);
        let value = list_texts(table).find(|(point, _)| frame.contains(*point));
        Cell {
            arguments: above.take(1).chain(left).map(str::to_owned).collect(),
            value: value.map(|(_, text)| text.to_owned()),
        }
    };
    let get_frame = |shape: &Shape| match shape {
        Shape::Box { frame, pen, .. } if pen.stroke == Some(ink) => Some(*frame),
        _ => None,
    };
    table
        .shapes
        .iter()
        .filter_map(get_frame)
        .map(read_cell)
        .collect()
}

/// Asserts that the table outlines the cell of the step's state, and the cell that its move leads to.
fn check_table(lesson: &Lesson, step: usize, (width, height): (f32, f32)) {
    let trace = lesson.trace().unwrap();
    let table = Panes::new(lesson.into(), step, true)
        .unwrap()
        .draw_table(width, height)
        .unwrap();
    let event = trace.events[step - 1];
    let get_target = |choice: u32| trace.moves(event.state().into())[choice as usize].1;
    let (current, read) = match event {
        Event::Transition { choice, .. }
        | Event::NewBest { choice, .. }
        | Event::NoBetter { choice, .. } => (Some(event.state().into()), Some(get_target(choice))),
        Event::MemoHit { state, .. } if trace.method == Method::Table => {
            let Event::Transition { state: reader, .. } = trace.events[step - 2] else {
                panic!("a read follows a transition");
            };
            (Some(reader.into()), Some(state.into()))
        }
        _ => (Some(event.state().into()), None),
    };
    let axis_count = lesson.problem().about().axes.len();
    for (node, ink) in [(current, Ink::Text), (read, Ink::Hit)] {
        let expected = node.map(|node| {
            let (across, down) = LessonRef::from(lesson)
                .get_layout()
                .locate(trace.graph[node].state)
                .unwrap();
            Cell {
                arguments: Vec::from_iter(
                    [across, down][..axis_count].iter().map(usize::to_string),
                ),
                value: (trace.answered(node) < step).then(|| number(trace.graph[node].value)),
            }
        });
        let mut actual = list_outlined_cells(&table, ink);
        actual
            .iter_mut()
            .for_each(|cell| cell.arguments.truncate(axis_count));
        assert_eq!(
            actual,
            Vec::from_iter(expected),
            "step {step}, {width} by {height}"
        );
    }
}

proptest! {
    #![proptest_config(create_config(60))]

    #[test]
    fn the_table_shows_the_current_cell_and_the_cell_that_it_reads(
        input in generate_input(),
        method in select(vec![Method::Memo, Method::Table]),
        indices in any::<[Index; 8]>(),
    ) {
        let lesson = create_lesson(input, Options { method, ..Options::default() });
        for index in indices {
            let step = 1 + index.index(lesson.trace().unwrap().events.len());
            PANE_SIZES.into_iter().for_each(|size| check_table(&lesson, step, size));
        }
    }

    #[test]
    fn a_step_fits_a_column_without_shrinking_its_text(input in generate_input(), index in any::<Index>()) {
        let lesson = create_lesson(input, Options::default());
        let step = 1 + index.index(lesson.trace().unwrap().events.len());
        let scene = picture((&lesson).into(), step, true, Room { width: 774.0, height: 860.0 }).unwrap();
        for shape in &scene.shapes {
            if let Shape::Text { at, text, font } = shape {
                prop_assert!(at.0 < COLUMN_WIDTH && font.size >= 11.99, "{text} at {at:?}, size {}", font.size);
            }
        }
    }
}

#[test]
fn a_question_about_a_move_does_not_outline_its_target() {
    let lesson = create_lesson(("stone-game-2", vec![2, 7, 9, 4, 4]), Options::default());
    assert_eq!(lesson.trace().unwrap().events[1].kind(), Kind::Try);
    let outline_counts = [false, true].map(|is_revealed| {
        let panes = Panes::new((&lesson).into(), 2, is_revealed).unwrap();
        list_outlined_cells(&panes.draw_table(345.0, 193.0).unwrap(), Ink::Hit).len()
    });
    assert_eq!(outline_counts, [0, 1]);
}
