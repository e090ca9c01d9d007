//! The walkthrough says what is true of the piles that it was given.

use stonetrace::document::{Deck, Embed, Panel, page};
use stonetrace::figure::Figure;
use stonetrace::request::Request;

use crate::reference::Position;
use crate::support::{lesson, long_row, request, succeed};

/// The words of the page, without its figures and markup.
pub fn words(request: &Request) -> String {
    let html = page(&request.lesson().unwrap(), &Default::default()).unwrap();
    let article = &html[html.find("<main").unwrap()..html.find("</main>").unwrap()];
    let mut text = String::new();
    for part in article
        .split("<svg")
        .map(|part| part.rsplit("</svg>").next().unwrap())
    {
        for piece in part.split('<').filter_map(|piece| piece.split_once('>')) {
            text += match piece.0.split(' ').next().unwrap() {
                "p" | "h1" | "h2" | "h3" | "li" | "tr" | "figcaption" => "\n",
                "td" | "th" => " | ",
                _ => "",
            };
            text += piece.1.trim_matches('\n');
        }
    }
    text.replace("&#39;", "'").replace("&#x27;", "'")
}

fn slides(request: &Request) -> String {
    Deck::new(
        &request.lesson().unwrap(),
        None,
        Default::default(),
        &Default::default(),
    )
    .unwrap()
    .html()
    .unwrap()
}

#[test]
fn the_verdict_follows_the_piles() {
    let cases: [(&str, &str, &[&str], &[&str]); 10] = [
        (
            "1140",
            "2,7,9,4,4",
            &[
                "costs 1 stone",
                "loses either way",
                "lifts M to 2",
                "all 3 piles that remain, for 17",
                "is 1, 1, 1, 2",
                "never hit",
                "move 2 gives away 8",
            ],
            &["turns a win"],
        ),
        (
            "1140",
            "5",
            &[
                "Alice wins, 5 to 0",
                "Every move of Alice is forced",
                "single box",
                "1 call with it",
            ],
            &["mistake is"],
        ),
        (
            "1140",
            "0,0,0,0",
            &["a tie at 0 each", "each of its moves is a best move"],
            &["mistake is"],
        ),
        (
            "1140",
            "10,8,6,4,2",
            &["Greedy is right here", "does not hold in general"],
            &["Why greedy fails"],
        ),
        (
            "1140",
            "1,2,3,4,5,100",
            &["turns a win into a loss", "gives away 101 stones"],
            &["It can be worse", "either way"],
        ),
        (
            "1140",
            "2,7,9,4,4,3,6,1",
            &["turns a tie into a loss", "1 is a memo hit"],
            &["never hit"],
        ),
        (
            "1140",
            &long_row(100),
            &[
                "20,885 calls",
                "11,059 are memo hits",
                "about 1.2 × 10²⁷",
                "calls folded",
            ],
            &["never hit"],
        ),
        (
            "877",
            "3,7,2,3",
            &[
                "lets Bob reach the 7",
                "sure of 10",
                "on 1, 2, 4, 3 the sums are 5 and 5",
            ],
            &["lifts M"],
        ),
        (
            "877",
            "1,5,2",
            &["an odd number, so the argument does not apply"],
            &["sure of"],
        ),
        (
            "1406",
            "-1,-2,-3",
            &["a tie at −3 each", "turns a tie into a loss"],
            &["parity"],
        ),
    ];
    for (game, piles, said, unsaid) in cases {
        let text = words(&request(game, piles));
        said.iter()
            .for_each(|phrase| assert!(text.contains(phrase), "{piles}: no {phrase:?} in {text}"));
        unsaid
            .iter()
            .for_each(|phrase| assert!(!text.contains(phrase), "{piles}: {phrase:?} in {text}"));
    }
}

#[test]
fn a_blunder_is_laid_at_the_right_door() {
    let text = words(&Request {
        moves: Some("2,1,2".into()),
        ..request("1140", "2,7,9,4,4")
    });
    assert!(text.contains(
        "Bob first goes wrong at move 2. Bob takes 1 pile for 9 stones, and so gives away 8 stones."
    ));
    assert!(text.contains("only thanks to Bob"));
}

#[test]
fn a_win_against_a_weak_opponent_is_no_failure_and_no_proof() {
    let request = Request {
        opponent: Some("fewest-piles".into()),
        ..request("1140", "2,7,9,4,4")
    };
    let text = words(&request);
    let slides = slides(&request);
    assert!(text.contains("Greedy against fewest-piles") && !text.contains("Why greedy fails"));
    assert!(
        slides.contains("Greedy ends 17–9, with mistakes by <b>Bob</b>")
            && slides.contains("all 3 piles that remain")
    );
}

#[test]
fn the_lesson_does_not_overstate_parity_or_understate_a_swing() {
    let slides = slides(&request("877", "3,7,2,3"));
    assert!(
        slides.contains("An odd total guarantees a win") && !slides.contains("only an odd total")
    );
    let html = page(&lesson("877", "3,7,2,3"), &Default::default()).unwrap();
    assert!(html.contains("Alice gives away 4 (a swing of −8)"));
}

#[test]
fn a_later_mistake_is_valued_from_where_it_is_made() {
    let text = words(&Request {
        strategy: Some("fewest-piles".into()),
        ..request("1140", "2,7,9,4,4")
    });
    assert!(text.contains("4 now and 0 later, 4 from here on"));
}

#[test]
fn each_pitfall_has_a_row_that_shows_it() {
    for (game, pitfalls) in [("stone-game-2", 4), ("stone-game", 3), ("stone-game-3", 4)] {
        let text = words(&request(game, "2,7,9,4,4"));
        let claims: Vec<_> = text
            .lines()
            .filter_map(|line| {
                line.strip_prefix("On ")?
                    .split_once(" that program answers ")
            })
            .collect();
        assert_eq!(claims.len(), pitfalls, "{game}");
        for (row, answers) in claims {
            let piles = stonetrace::input::parse(row, None).unwrap();
            let (wrong, right) = answers
                .trim_end_matches('.')
                .split_once("; the right value is ")
                .unwrap();
            let value = Position::new(game, &piles).value();
            assert_eq!(right.replace('−', "-"), value.to_string());
            assert_ne!(wrong, right);
        }
    }
}

#[test]
fn a_cause_or_a_habit_is_told_as_it_is() {
    let given = |game, moves: &str| Request {
        moves: Some(moves.into()),
        ..request(game, "2,7,9,4,4")
    };
    let cases = [
        (
            given("1140", "1,1,1,1,1"),
            "Taking 1 pile leaves Bob the 4",
            "widens",
        ),
        (
            given("1406", "1,1,1,1,1"),
            "which the best move takes",
            "longer reply",
        ),
        (given("1140", "2"), "The given line, graded", "to follow"),
        (
            request("877", "5,1,4,9,3,6"),
            "If Bob always takes the left pile",
            "as few piles",
        ),
        (
            request("877", "3,7,2,3"),
            "only its tie-break makes this a mistake",
            "happens to be right",
        ),
        (
            request("1406", "6,9,2,6,8,8,7,9"),
            "the 8 at position 5",
            "the 8, which",
        ),
        (request("1140", "5"), "5 − 0 = 5", "5 − 0 = 5 − 0"),
        (
            request("1140", &long_row(100)),
            "the colour is the first one",
            "listed together",
        ),
        (
            request("1140", "2,7,9,4,4"),
            "A base case reads no other cell",
            "counted, not run",
        ),
        (
            request("1140", "2,7,9,4,4,3,6,1"),
            "Memo hit",
            "sliding minima",
        ),
    ];
    for (request, said, unsaid) in cases {
        let text = words(&request);
        assert!(
            text.contains(said) && !text.contains(unsaid),
            "{said:?} and not {unsaid:?} in {text}"
        );
    }
}

#[test]
fn commands_say_whose_mistake_it_is_and_what_is_proved() {
    let say = |line: &str| {
        succeed(
            std::path::Path::new("."),
            &line.split(' ').collect::<Vec<_>>(),
        )
    };
    let league: serde_json::Value = say("compare 2,7,9,4,4 -s all --opponent fewest-piles --json")
        .parse()
        .unwrap();
    let rows = league["league"].as_array().unwrap();
    let optimal = rows
        .iter()
        .find(|row| row["strategy"] == "optimal")
        .unwrap();
    assert!(optimal["first_mistake"].is_null() && !optimal["opponent_first_mistake"].is_null());
    assert!(say("solve 1,2,1 -g 486").contains("Predict the Winner"));
    let found = crate::support::run(
        std::path::Path::new("."),
        &["find", "-g", "877", "-s", "parity", "--flip"],
    );
    let found = String::from_utf8(found.stdout).unwrap();
    assert!(
        found.contains("never loses") && !found.contains("--max-piles"),
        "{found}"
    );
}

#[test]
fn a_slide_s_note_speaks_of_its_own_row_and_a_name_breaks_no_paragraph() {
    let deck = slides(&Request {
        players: Some("Dr. Who,Mr. X".into()),
        ..request("877", "2,7,9,4,4")
    });
    let tied = deck
        .split("<section")
        .filter(|slide| slide.contains("The piles 1, 2, 4, 3"));
    assert_eq!(tied.filter(|slide| !slide.contains("5 piles")).count(), 2);
    assert!(deck.contains("<p><b>Dr. Who</b> and <b>Mr. X</b> take turns"));
}

#[test]
fn the_page_and_markdown_hold_the_same_sections() {
    for (game, piles) in [
        ("1140", "2,7,9,4,4"),
        ("877", "3,7,2,3"),
        ("1406", "5"),
        ("1140", &long_row(30)),
    ] {
        let html = page(&lesson(game, piles), &Default::default()).unwrap();
        let html = &html[..html.find("</main>").unwrap()];
        let headings = html.split("<h").filter(|rest| rest.starts_with(['2', '3']));
        let on_page: Vec<_> = headings
            .map(|rest| {
                rest.split('<')
                    .next()
                    .unwrap()
                    .replace("2>", "## ")
                    .replace("3>", "### ")
            })
            .collect();
        let spec = Figure::Step.into();
        let embed = Embed {
            lesson: lesson(game, piles).into(),
            panel: Panel::Lesson,
            spec,
            steps: None,
            has_code: true,
            theme: None,
        };
        let markdown = embed.markdown(|_| "figure.svg".into()).unwrap();
        assert_eq!(
            markdown
                .lines()
                .filter(|line| line.starts_with("##"))
                .collect::<Vec<_>>(),
            on_page
        );
        assert_eq!(
            on_page
                .iter()
                .filter(|heading| heading.starts_with("## "))
                .count(),
            8
        );
        assert_eq!(
            markdown.matches("(figure.svg)").count(),
            html.matches("<figure").count() + html.matches("<p><math").count()
        );
    }
}

#[test]
fn snapshots() {
    for (game, piles) in [
        ("stone-game-2", "2,7,9,4,4"),
        ("stone-game", "3,7,2,3"),
        ("stone-game-3", "1,2,3,7"),
    ] {
        insta::assert_snapshot!(game, words(&request(game, piles)));
    }
}

#[test]
fn a_game_s_passage_under_an_unknown_key_is_an_error() {
    use std::ops::Range;
    use std::sync::Arc;

    use stonetrace::game::{About, Game, Move, Problem, State};

    struct Misspelt(Arc<dyn Game>);
    impl Game for Misspelt {
        fn about(&self) -> About {
            About {
                prose: "## rulez\nTake some.",
                ..self.0.about()
            }
        }
        fn start(&self, n: usize) -> State {
            self.0.start(n)
        }
        fn remaining(&self, n: usize, state: State) -> Range<usize> {
            self.0.remaining(n, state)
        }
        fn move_count(&self, n: usize, state: State) -> usize {
            self.0.move_count(n, state)
        }
        fn play(&self, n: usize, state: State, choice: usize) -> Move {
            self.0.play(n, state, choice)
        }
        fn is_base_case(&self, n: usize, state: State) -> bool {
            self.0.is_base_case(n, state)
        }
        fn table_order(&self, n: usize) -> Box<dyn Iterator<Item = State>> {
            self.0.table_order(n)
        }
    }
    let problem = Problem::new(
        Arc::new(Misspelt(stonetrace::games::all().remove(0))),
        vec![1, 2],
    )
    .unwrap();
    let lesson = stonetrace::lesson::Lesson::new(problem, Default::default()).unwrap();
    let message = page(&lesson, &Default::default()).unwrap_err().to_string();
    assert!(
        message.contains("rulez") && message.contains("rules"),
        "{message}"
    );
}
