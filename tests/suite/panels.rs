//! What the panels of a block say.

use stonetrace::request::Request;

use crate::support::request;

fn render_block(toml: &str) -> String {
    render(&toml::from_str(toml).unwrap())
}

fn render(request: &Request) -> String {
    let embed = request.embed().unwrap();
    embed.markdown(|_| "figure.svg".into()).unwrap()
}

#[test]
fn a_question_panel_asks_about_each_kind_of_step() {
    let outcome = "The row has 5 piles, and `dp(0,1)` has 5 piles left. How will it get its value?";
    for (step, expected) in [
        (0, outcome),
        (1, outcome),
        (
            2,
            "In `dp(0,1)`, the solver is about to try taking 1 pile. Which state does that lead to?",
        ),
        (
            8,
            "The row has 5 piles, and `dp(3,1)` has 2 piles left. How will it get its value?",
        ),
        (
            9,
            "In `dp(2,1)`, the piles that remain add up to 17. What is taking 1 pile worth, now that `dp(3,1) = 8`?",
        ),
        (26, "Every move of `dp(0,1)` has been tried. Which is best?"),
    ] {
        let markdown = render_block(&format!("panel = 'question'\nstep = {step}"));
        let expected = format!("**Question.** {expected}");
        assert_eq!(markdown.lines().next(), Some(expected.as_str()));
    }
}

#[test]
fn no_question_has_an_unfilled_operand() {
    for game in ["stone-game", "stone-game-2", "stone-game-3"] {
        for method in ["memo", "table"] {
            for step in 1..=16 {
                let markdown = render_block(&format!(
                    "panel = 'question'\ngame = '{game}'\nmethod = '{method}'\nstep = {step}"
                ));
                let question = markdown.lines().next().unwrap();
                let has_brace = question.contains('{') || question.contains("&#123;");
                assert!(question.ends_with('?') && !has_brace, "{question}");
            }
        }
    }
}

#[test]
fn the_transcript_of_a_long_game_lists_its_mistake() {
    let piles = "900,850,800,750,700,650,600,550,500,450,400,350,300,250,1,1,3,2";
    let markdown = render(&Request {
        panel: Some("greedy".into()),
        ..request("stone-game", piles)
    });
    let row_count = markdown
        .lines()
        .filter(|line| line.starts_with("| "))
        .count();
    assert!(
        markdown.contains("| 15 | Alice | the right pile | 2 | 4202–3850 | 1 |"),
        "{markdown}"
    );
    assert_eq!(row_count, 1 + 12);
}

#[test]
fn a_block_that_is_valid_only_on_the_former_default_piles_keeps_them() {
    let block = "game = 877\npanel = 'mistake'\nmoves = 'LLL'\nmove = 2";
    let get_piles = |toml: &str| {
        let request: Request = toml::from_str(toml).unwrap();
        request
            .embed()
            .map(|embed| get_game(&embed.lesson).problem().piles().to_vec())
    };
    assert_eq!(get_piles(block).unwrap(), [2, 7, 9, 4, 4]);
    assert_eq!(
        get_piles("game = 877\npanel = 'mistake'").unwrap(),
        [2, 9, 4, 7, 6, 1]
    );
    let error = get_piles("game = 877\nstep = 500").unwrap_err();
    assert!(error.to_string().ends_with("the steps 0..122"), "{error}");
}

fn get_game(lesson: &stonetrace::lesson::AnyLesson) -> &stonetrace::lesson::Lesson {
    match lesson {
        stonetrace::lesson::AnyLesson::Game(lesson) => lesson,
        stonetrace::lesson::AnyLesson::Model(_) => panic!("expected a game"),
    }
}
