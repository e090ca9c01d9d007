//! A model's solution, table, figures and panels. `model_evaluation` tests its values.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;
use stonetrace::document::{self, Assets, Look, Panel};
use stonetrace::figure::{self, Figure, Format, Spec, Theme};
use stonetrace::lesson::{ModelLesson, Show};
use stonetrace::model::{Answer, Choice, Literal, Model, ModelProblem, catalogue};
use stonetrace::request::Request;
use stonetrace::solve::{self, Method, Notation, Recurrence};
use stonetrace::trace::Trace;

use crate::support::seeded;

const MODEL_NAMES: [&str; 12] = [
    "coin-change",
    "matrix-chain",
    "subtraction-game",
    "dice",
    "edit_distance",
    "increasing",
    "judge_coins",
    "knapsack",
    "minimax",
    "stairs",
    "trades",
    "word_break",
];
const GAME_ONLY_MESSAGE: &str = "is for the games on a row of piles, and not for a model";

/// Returns the source of a model in the catalogue or in `tests/models`.
fn read_source(name: &str) -> String {
    let path = format!("{}/tests/models/{name}.py", env!("CARGO_MANIFEST_DIR"));
    catalogue::find_source(name).map_or_else(
        || std::fs::read_to_string(path).unwrap(),
        |(_, source)| source.into(),
    )
}

fn create_problem(source: &str, input: Option<&str>) -> ModelProblem {
    let model = Model::parse("model.py", source, None).unwrap();
    ModelProblem::new(&model, model.read_input(input, None).unwrap()).unwrap()
}

fn create_lesson(source: &str, input: Option<&str>, method: Method) -> ModelLesson {
    ModelLesson::new(create_problem(source, input), method, None).unwrap()
}

/// Returns the answer of `solve`, after checking that the traced problem has the same value and choices.
fn solve_model(name: &str, input: &str) -> Answer {
    let problem = create_problem(&read_source(name), Some(input));
    let answer = problem
        .get_model()
        .solve(problem.get_input(), usize::MAX)
        .unwrap();
    let summarise = |choices: &[Choice]| -> Vec<_> {
        choices
            .iter()
            .map(|choice| {
                (
                    choice.state.clone(),
                    choice.label.clone(),
                    choice.subproblems.clone(),
                )
            })
            .collect()
    };
    assert_eq!(*problem.get_answer(), answer.value);
    assert_eq!(
        summarise(&problem.list_choices(&problem.find_solution())),
        summarise(&answer.choices)
    );
    assert_methods_agree(&problem);
    assert_table_order_is_topological(&problem);
    answer
}

fn assert_methods_agree(problem: &ModelProblem) {
    for method in Method::ALL {
        let value = problem.decode_value(solve::run(problem, method, |_| {}));
        assert_eq!(
            value,
            *problem.get_value(problem.get_initial_state()),
            "{method:?}"
        );
    }
}

fn assert_table_order_is_topological(problem: &ModelProblem) {
    let mut filled = HashSet::new();
    for state in problem.iter_table_states() {
        for action in 0..problem.count_actions(state) {
            for subproblem in problem.create_transition(state, action).subproblems {
                assert!(
                    filled.contains(&subproblem),
                    "{} reads {} too early",
                    problem.format_state(state),
                    problem.format_state(subproblem)
                );
            }
        }
        assert!(filled.insert(state));
    }
    assert_eq!(
        filled.len(),
        Trace::record(problem, Method::Memo).unwrap().stats.states
    );
}

fn to_integer(literal: &Literal) -> i64 {
    match *literal {
        Literal::Int(value) => value,
        _ => panic!("{literal} is not an integer"),
    }
}

fn get_index(choice: &Choice, argument: usize) -> usize {
    to_integer(&choice.arguments[argument]) as usize
}

/// Returns the number that ends a label such as `coin 3`.
fn parse_label_number(choice: &Choice) -> i64 {
    choice.label.rsplit(' ').next().unwrap().parse().unwrap()
}

fn iter_subsets(length: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1 << length).map(move |mask| (0..length).filter(|index| mask >> index & 1 == 1).collect())
}

fn count_fewest_coins(coins: &[i64], amount: i64) -> Option<usize> {
    let counts = coins
        .iter()
        .filter(|&&coin| coin <= amount)
        .filter_map(|coin| Some(1 + count_fewest_coins(coins, amount - coin)?));
    counts.min().or((amount == 0).then_some(0))
}

fn compute_chain_cost(dimensions: &[i64]) -> i64 {
    let last = dimensions.len() - 1;
    let costs = (1..last).map(|split| {
        compute_chain_cost(&dimensions[..=split])
            + compute_chain_cost(&dimensions[split..])
            + dimensions[0] * dimensions[split] * dimensions[last]
    });
    costs.min().unwrap_or(0)
}

fn is_winning(stones: i64, moves: &[i64]) -> bool {
    moves
        .iter()
        .any(|&count| count <= stones && !is_winning(stones - count, moves))
}

fn compute_max_profit(prices: &[i64], trades: usize) -> i64 {
    let schedules =
        iter_subsets(prices.len()).filter(|days| days.len() % 2 == 0 && days.len() <= 2 * trades);
    schedules
        .map(|days| {
            days.chunks(2)
                .map(|pair| prices[pair[1]] - prices[pair[0]])
                .sum()
        })
        .max()
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_chosen_coins_are_the_fewest_that_pay_the_amount(coins in vec(2..7_i64, 1..4), amount in 0..13_i64) {
        for name in ["coin-change", "judge_coins"] {
            let answer = solve_model(name, &format!("coins={coins:?}, amount={amount}"));
            let expected_count = count_fewest_coins(&coins, amount);
            let paid: Vec<_> = answer.choices.iter().map(parse_label_number).collect();
            prop_assert_eq!(paid.len(), expected_count.unwrap_or(0), "{}", name);
            prop_assert!(paid.iter().all(|coin| coins.contains(coin)));
            prop_assert_eq!(paid.iter().sum::<i64>(), expected_count.map_or(0, |_| amount));
        }
    }

    #[test]
    fn the_chosen_splits_have_the_minimum_cost(dimensions in vec(1..20_i64, 2..7)) {
        let answer = solve_model("matrix-chain", &format!("dims={dimensions:?}"));
        let compute_cost = |choice: &Choice| {
            dimensions[get_index(choice, 0) - 1] * dimensions[parse_label_number(choice) as usize] * dimensions[get_index(choice, 1)]
        };
        assert_eq!(answer.choices.len(), dimensions.len() - 2);
        assert_eq!(answer.choices.iter().map(compute_cost).sum::<i64>(), compute_chain_cost(&dimensions));
    }

    #[test]
    fn the_chosen_items_fit_and_have_the_maximum_value(items in vec((1..6_i64, 1..30_i64), 1..7), capacity in 0..12_i64) {
        let (weights, values): (Vec<_>, Vec<_>) = items.into_iter().unzip();
        let answer = solve_model("knapsack", &format!("weights={weights:?}, values={values:?}, capacity={capacity}"));
        let sum_at = |numbers: &[i64], indices: &[usize]| indices.iter().map(|&index| numbers[index]).sum::<i64>();
        let feasible = iter_subsets(weights.len()).filter(|subset| sum_at(&weights, subset) <= capacity);
        let taken: Vec<_> = answer.choices.iter().filter(|choice| choice.label == "take").map(|choice| get_index(choice, 0)).collect();
        prop_assert!(sum_at(&weights, &taken) <= capacity);
        prop_assert_eq!(Some(sum_at(&values, &taken)), feasible.map(|subset| sum_at(&values, &subset)).max());
    }

    #[test]
    fn the_chosen_trades_have_the_maximum_profit(prices in vec(0..9_i64, 1..7), trades in 1..3_usize) {
        let answer = solve_model("trades", &format!("prices={prices:?}, trades={trades}"));
        let compute_cash_flow = |choice: &Choice| match &*choice.label {
            "buy" => -prices[get_index(choice, 0)],
            "sell" => prices[get_index(choice, 0)],
            _ => 0,
        };
        prop_assert_eq!(answer.choices.iter().map(compute_cash_flow).sum::<i64>(), compute_max_profit(&prices, trades));
    }

    #[test]
    fn the_chosen_subsequence_is_a_longest_increasing_one(values in vec(0..9_i64, 2..8)) {
        let answer = solve_model("increasing", &format!("values={values:?}"));
        let is_increasing = |indices: &Vec<usize>| indices.is_sorted_by(|&left, &right| left < right && values[left] < values[right]);
        let parse_index = |call: &str| call["ending_at(".len()..call.len() - 1].parse().unwrap();
        let chosen: Vec<usize> = answer.choices.iter().rev().flat_map(|choice| &choice.subproblems).map(|call| parse_index(call)).collect();
        prop_assert!(is_increasing(&chosen), "{:?}", answer);
        prop_assert_eq!(Some(chosen.len()), iter_subsets(values.len()).filter(is_increasing).map(|subset| subset.len()).max());
    }

    #[test]
    fn the_winner_always_moves_to_a_losing_state(stones in 0..13_i64, moves in vec(1..5_i64, 1..4)) {
        let answer = solve_model("subtraction-game", &format!("stones={stones}, moves={moves:?}"));
        let mut remaining = stones;
        for choice in &answer.choices {
            let was_winning = is_winning(remaining, &moves);
            prop_assert_eq!(&choice.value, &Literal::Bool(was_winning));
            remaining -= parse_label_number(choice);
            prop_assert_ne!(is_winning(remaining, &moves), was_winning);
        }
        prop_assert!(moves.iter().all(|&count| count > remaining));
    }
}

/// Returns the text nodes of `svg`, which must be well-formed.
fn list_texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let nodes = document.descendants().filter(|node| {
        node.is_text()
            && node
                .ancestors()
                .any(|ancestor| ancestor.has_tag_name("text"))
    });
    nodes
        .map(|node| node.text().unwrap().replace('\u{a0}', " "))
        .collect()
}

fn draw_texts(lesson: &ModelLesson, spec: impl Into<Spec>) -> Vec<String> {
    list_texts(
        &figure::scene(lesson, &spec.into())
            .unwrap()
            .to_svg(&Theme::LIGHT)
            .unwrap(),
    )
}

/// Checks that each figure is well-formed and shows the value of the initial state, or else is refused for a reason.
fn assert_figures_are_drawn(lesson: &ModelLesson) {
    let problem = lesson.get_problem();
    let value = problem
        .get_value(problem.get_initial_state())
        .format_abridged();
    let has_solution = lesson.get_solution().iter_actions().next().is_some();
    for figure in Figure::ALL {
        let expected_error = match figure {
            Figure::Greedy | Figure::Lead | Figure::Cost => GAME_ONLY_MESSAGE,
            Figure::Board if !has_solution => "there is no solution to draw",
            _ => {
                let texts = draw_texts(lesson, figure);
                assert!(
                    texts.iter().any(|text| text.contains(&value)),
                    "{figure:?} lacks {value}: {texts:?}"
                );
                continue;
            }
        };
        let error = figure::scene(lesson, &figure.into())
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains(expected_error), "{error}");
    }
}

#[test]
fn every_example_is_solved_and_drawn_by_every_method() {
    for name in MODEL_NAMES {
        let source = read_source(name);
        let problem = create_problem(&source, None);
        assert_methods_agree(&problem);
        assert_table_order_is_topological(&problem);
        for method in Method::ALL {
            assert_figures_are_drawn(&create_lesson(&source, None, method));
        }
    }
}

#[test]
fn a_heatmap_has_the_expected_layout_and_the_value_of_each_state() {
    for (name, expected_titles) in [
        ("coin-change", &["remaining"][..]),
        ("matrix-chain", &["i", "j"]),
        ("knapsack", &["i", "free"]),
        (
            "trades",
            &[
                "left",
                "holding = False; day across",
                "holding = True; day across",
            ],
        ),
        ("word_break", &["splits(\"\")", "splits(\"catsanddog\")"]),
    ] {
        let lesson = create_lesson(&read_source(name), None, Method::Table);
        let (problem, mut texts) = (lesson.get_problem(), draw_texts(&lesson, Figure::Heatmap));
        let values = problem
            .iter_table_states()
            .map(|state| problem.get_value(state).format_abridged());
        for expected in values.chain(expected_titles.iter().map(|&title| title.into())) {
            let index = texts.iter().position(|text| *text == expected);
            texts.swap_remove(index.unwrap_or_else(|| panic!("{name} lacks {expected}")));
        }
    }
}

#[test]
fn only_the_heatmaps_of_a_game_are_refused() {
    let lesson = create_lesson(&read_source("knapsack"), None, Method::Memo);
    for show in Show::ALL {
        let spec = Spec {
            show,
            ..Figure::Heatmap.into()
        };
        if matches!(show, Show::Lead | Show::Regret) {
            assert!(
                figure::scene(&lesson, &spec)
                    .err()
                    .unwrap()
                    .to_string()
                    .contains(GAME_ONLY_MESSAGE)
            );
        } else {
            assert_eq!(
                draw_texts(&lesson, spec).contains(&"take".into()),
                show == Show::Move
            );
        }
    }
}

#[test]
fn each_panel_is_rendered_or_needs_a_game() {
    let game_panels = [
        "play", "greedy", "lead", "cost", "piles", "mistake", "parity", "family",
    ];
    for (panel, method) in Panel::all()
        .into_iter()
        .flat_map(|panel| Method::ALL.map(|method| (panel, method)))
    {
        let request = Request {
            game: Some("coin-change".into()),
            method: Some(method.name().into()),
            panel: Some(panel.name().into()),
            step: (panel == Panel::Question).then_some(2),
            ..Request::default()
        };
        let render = || {
            let embed = request.embed()?;
            embed.markdown(|svg| list_texts(&svg).len().to_string())?;
            embed.html(Assets::Inline)
        };
        match render() {
            Ok(html) => assert!(
                !game_panels.contains(&panel.name()) && html.contains("<svg"),
                "{panel:?}"
            ),
            Err(error) => assert!(
                game_panels.contains(&panel.name())
                    && error.to_string().contains(GAME_ONLY_MESSAGE),
                "{panel:?}: {error}"
            ),
        }
    }
}

#[test]
fn degenerate_models_have_figures_and_a_page() {
    for source in [
        "@cache\ndef dp():\n    return 3",
        "def run(n=0):\n    @cache\n    def dp(i):\n        return i and dp(i - 1)\n    return dp(n) if n else 7",
        "@cache\ndef dp(n=3):\n    return inf if n < 0 else 1 + min(dp(n - 2), dp(n - 4))",
        "@cache\ndef dp(n=2, last=None):\n    return None if n <= 0 else dp(n - 1, 1) or dp(n - 2, 2)",
        "@cache\ndef dp(s=(1, 2)):\n    return max(dp(s[1:]) + s[:1], dp(s[:-1])) if s else ()",
        "@cache\ndef dp(x=1.5):\n    return x if x <= 0 else max(dp(x - 0.5), dp(x - 1) / 3)",
        "@cache\ndef dp(i=-1, j=1):\n    return i * j if i + j < -2 else min(dp(i - 1, j), dp(i, j - 2) - 5)",
        // The ticks of these axes are at the limits of `i64`.
        "@cache\ndef dp(n=9223372036854775807):\n    return 1 if n < 9223372036854775805 else dp(n - 1) + dp(n - 2)",
        "@cache\ndef dp(n=-9223372036854775807, k=0):\n    return k if k > 1 else max(dp(n + 1, k + 1), dp(n, k + 1))",
    ] {
        for method in Method::ALL {
            let lesson = create_lesson(source, None, method);
            assert_table_order_is_topological(lesson.get_problem());
            assert_figures_are_drawn(&lesson);
            document::page(&lesson, &Look::default()).unwrap();
        }
    }
}

#[test]
fn markup_in_strings_and_labels_stays_text() {
    let source = r#"
@cache
def dp(text='ab<q>&{}%\\é'):
    if len(text) < 10:
        return 0
    return max(1 + dp(text[1:]), dp(text[2:]))  # choice: </script>&"\N
"#;
    let lesson = create_lesson(source, None, Method::Memo);
    for figure in [Figure::Tree, Figure::Graph, Figure::Heatmap, Figure::Board] {
        assert!(
            draw_texts(&lesson, figure)
                .iter()
                .any(|text| text.contains(r"<q>&{}%\\é")),
            "{figure:?}"
        );
        let scene = figure::scene_for(&lesson, &figure.into(), Format::Tex).unwrap();
        let tikz = scene.to_tikz(&Theme::LIGHT).unwrap();
        let mut commands = tikz.lines().filter(|line| !line.starts_with('%'));
        assert!(
            tikz.contains(r"\&\{\}\%") && commands.all(|line| !line.contains("&{}%")),
            "{tikz}"
        );
    }
    let dot = figure::dot(&lesson, &Figure::Graph.into(), &Theme::LIGHT).unwrap();
    assert!(dot.contains(r#"</script>&amp;\"\\N"#), "{dot}");
    let page = document::page(&lesson, &Look::default()).unwrap();
    assert!(!page.contains("<q>") && !page.contains("</script>&"));
}

#[test]
fn a_repeated_call_of_the_entry_point_is_a_memo_hit() {
    let source = "
def fewest(amount=3):
    @cache
    def dp(n):
        return 0 if n == 0 else inf if n < 0 else 1 + min(dp(n - 1), dp(n - 2))
    return dp(amount) if dp(amount) < inf else -1
";
    let lesson = create_lesson(source, None, Method::Memo);
    // CPython's `dp.cache_info().hits`.
    assert_eq!(lesson.trace().unwrap().stats.memo_hits, 3);
    let choices = lesson.get_problem().list_choices(lesson.get_solution());
    assert_eq!(
        choices
            .iter()
            .map(|choice| choice.subproblems.join(" "))
            .collect::<Vec<_>>(),
        ["dp(3)", "dp(2)", "dp(0)"]
    );
    assert_figures_are_drawn(&lesson);
}

#[test]
fn solve_keeps_the_value_when_the_entry_point_then_mutates_its_data() {
    for mutation in ["values.pop()", "values[0] = 50"] {
        let source = format!(
            "
def rob(values=[1, 2, 3]):
    @cache
    def dp(i):
        return 0 if i > 2 else max(dp(i + 1), values[i] + dp(i + 2))
    best = dp(0)
    {mutation}
    return best
"
        );
        let model = Model::parse("rob.py", &source, None).unwrap();
        let answer = model
            .solve(&model.read_input(None, None).unwrap(), usize::MAX)
            .unwrap();
        assert_eq!(answer.value, Literal::Int(4));
        assert!(
            answer.choices.is_empty()
                && answer.is_truncated
                && answer.reconstruction_error.is_some(),
            "{answer:?}"
        );
    }
}

#[test]
fn the_name_has_no_directory_and_no_python_extension() {
    for (file, expected) in [
        ("models/Rob.PY", "Rob"),
        ("a.py.py", "a.py"),
        ("v1.2", "v1.2"),
    ] {
        let model = Model::parse(file, &read_source("stairs"), None).unwrap();
        assert_eq!(model.get_name(), expected);
    }
}

#[test]
fn a_sentinel_for_an_infeasible_input_has_no_choices() {
    let answer = solve_model("judge_coins", "coins=[2, 4], amount=7");
    assert_eq!((answer.value, answer.choices.len()), (Literal::Int(-1), 0));
}

#[test]
fn the_figure_of_a_long_solution_is_folded() {
    let lesson = create_lesson(
        &read_source("coin-change"),
        Some("coins=[1], amount=30"),
        Method::Memo,
    );
    let texts = draw_texts(&lesson, Figure::Board);
    assert_eq!(
        texts.iter().filter(|text| text.starts_with("dp(")).count(),
        12
    );
    assert!(texts.join(" ").contains("19 calls folded"), "{texts:?}");
}

#[test]
fn calls_whose_results_are_unpacked_are_neither_unused_nor_a_solution() {
    let source = "
@cache
def dp(n=3):
    if n <= 0:
        return (0, '')
    left, right = dp(n - 1), dp(n - 2)
    return max((left[0] + 1, left[1] + 'L'), (right[0] + 3, right[1] + 'R'))
";
    let lesson = create_lesson(source, None, Method::Memo);
    assert!(!draw_texts(&lesson, Figure::Tree).contains(&"not used".into()));
    assert_eq!(lesson.get_solution().iter_actions().count(), 0);
}

#[test]
fn slices_of_one_state_each_become_a_list() {
    let source = "@cache\ndef dp(a=3, b=3, c=3):\n    return a and 1 + dp(a - 1, b - 1, c - 1)";
    let lesson = create_lesson(source, None, Method::Memo);
    assert!(draw_texts(&lesson, Figure::Heatmap).contains(&"dp(2,2,2)".into()));
}

#[test]
fn a_state_that_discards_every_result_claims_no_minimum_or_maximum() {
    let lesson = create_lesson(
        &read_source("judge_coins"),
        Some("coins = [3, 5], amount = 1"),
        Method::Memo,
    );
    let lesson = stonetrace::lesson::LessonRef::from(&lesson);
    let narrator = stonetrace::messages::Narrator::for_lesson(lesson).unwrap();
    let step_count = lesson.trace().unwrap().events.len();
    let [constant, store] =
        [step_count - 1, step_count].map(|step| narrator.format_caption(step).to_string());
    assert_eq!(
        constant,
        "Every result was discarded, so the value is the constant −1."
    );
    assert!(
        store.starts_with("No choice was used, so fewest(1) = −1."),
        "{store}"
    );
}

#[test]
fn a_panel_of_a_model_without_an_example_requires_an_input() {
    let request = Request {
        game: Some("total.py".into()),
        source: Some("def total(values):\n    @cache\n    def dp(n):\n        return n and values[n - 1] + dp(n - 1)\n    return dp(len(values))\n".into()),
        ..Request::default()
    };
    let error = request.embed().err().unwrap();
    assert_eq!(error.get_parameter(), Some("input"), "{error}");
}
