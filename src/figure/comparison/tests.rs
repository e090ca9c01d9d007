use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::figure::test_support::{create_config, create_lesson, generate_input, list_texts};
use crate::lesson::Options;

/// A slide, below its heading and one line of text.
const SLIDE: Room = Room::of((1156.0, 490.0), 18.1);

/// Returns the indices of the turns that a column describes, and the number that it says it omits.
fn read_column(column: &Scene) -> (Vec<usize>, usize) {
    let parse_number = |text: &str| text.parse::<usize>().ok();
    let texts = || list_texts(column).map(|(_, text)| text);
    let indices = texts().filter_map(|text| Some(parse_number(text.split_once(". ")?.0)? - 1));
    let omitted =
        texts().filter_map(|text| parse_number(text.strip_prefix("… ")?.split(' ').next()?));
    (indices.collect(), omitted.sum())
}

#[test]
fn a_slide_shows_every_turn_of_a_short_game() {
    for piles in [vec![1, 1, 3, 2], vec![2, 9, 4, 7, 6, 1]] {
        let turn_count = piles.len();
        let lesson = create_lesson(("stone-game", piles), Options::default());
        let drawing = greedy(&lesson, SLIDE).unwrap();
        assert!(drawing.fits(SLIDE));
        for column in [drawing.body, drawing.beside.unwrap()] {
            assert_eq!(read_column(&column), (Vec::from_iter(0..turn_count), 0));
        }
    }
}

proptest! {
    #![proptest_config(create_config(200))]

    #[test]
    fn a_folded_game_keeps_its_deciding_turns(
        input in generate_input(),
        opponent in select(vec!["optimal", "fewest-piles"]),
        room in select(vec![SLIDE, Room::BEAMER, Room::ANY]),
    ) {
        let mut options = Options::default();
        options.contest.opponent = crate::analysis::parse_strategy(opponent).unwrap();
        let lesson = create_lesson(input, options);
        let comparison = lesson.comparison();
        let first_mistake = comparison.played.turns.iter().position(|turn| turn.loss > 0).unwrap_or(0);
        let drawing = greedy(&lesson, room).unwrap();
        prop_assert!(drawing.fits(room));
        let columns = [Some(drawing.body), drawing.beside].into_iter().flatten();
        for (column, line) in columns.zip([&comparison.played, &comparison.optimal]) {
            let (indices, omitted_count) = read_column(&column);
            prop_assert_eq!(indices.len() + omitted_count, line.turns.len());
            for index in first_mistake..line.turns.len().min(first_mistake + 3) {
                prop_assert!(indices.contains(&index), "turn {index} is not among {indices:?}");
            }
        }
    }
}
