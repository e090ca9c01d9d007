//! A model gives the right value, or an error with its line. `tests/tools` compares its values with CPython's.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use stonetrace::model::{Limits, Literal, Model, ModelProblem, catalogue};
use stonetrace::solve::{self, Method};
use stonetrace::{Error, Result};

use crate::support::seeded;

const SMALL_LIMITS: Limits = Limits {
    max_steps: 400_000,
    max_steps_without_progress: 100_000,
    max_depth: 500,
    max_bytes: 1 << 20,
};

/// Solves and traces the example of `source`.
fn evaluate_example(source: &str, limits: Limits) -> Result<Literal> {
    let model = Model::parse_with_limits("model.py", source, None, limits)?;
    let input = model.read_input(None, None)?;
    let answer = model.solve(&input, 100)?;
    let problem = ModelProblem::new(&model, input)?;
    solve::run(&problem, Method::Table, |_| {});
    assert_eq!(*problem.get_answer(), answer.value, "{source}");
    Ok(answer.value)
}

/// Returns a model whose memoised function has `body` from line 3, and is called as `dp(3)`.
fn create_source(body: &str) -> String {
    format!(
        "@cache\ndef dp(n=3):\n    {}\n",
        body.replace('\n', "\n    ")
    )
}

#[track_caller]
fn assert_refused(
    source: &str,
    limits: Limits,
    expected_line: u32,
    expected_state: Option<&str>,
    expected_reason: &str,
) {
    match evaluate_example(source, limits) {
        Err(Error::Model {
            line,
            state,
            reason,
            ..
        }) => {
            assert!(reason.contains(expected_reason), "{source}{reason}");
            assert_eq!(
                (line, state.as_deref()),
                (Some(expected_line), expected_state),
                "{source}{reason}"
            );
        }
        result => panic!("{source}gives {result:?}"),
    }
}

#[test]
fn a_fault_at_run_time_names_its_line_and_state() {
    for (body, line, state, reason) in [
        (
            "return dp((n + 1) % 4)",
            3,
            "dp(2)",
            "cycle: dp(3) needs its own value",
        ),
        (
            "if n == 0:\n    return 2**40\nreturn dp(n - 1) ** 2",
            5,
            "dp(1)",
            "64 bits",
        ),
        (
            "return [1, 2, 3, 4][n] + dp(n + 1)",
            3,
            "dp(4)",
            "index 4 is out of range for length 4",
        ),
        (
            "return dp(1) + dp(True) if n > 1 else len(str(n))",
            3,
            "dp(3)",
            "an equal float or boolean",
        ),
        (
            "return dp(1.0) + dp(1) if n > 1 else n",
            3,
            "dp(3)",
            "an equal float or boolean",
        ),
        (
            "return {3: 0}[n] + dp(n - 1)",
            3,
            "dp(2)",
            "the key 2 is missing",
        ),
        ("return 6 // n + dp(n - 1)", 3, "dp(0)", "division by zero"),
        ("return inf - inf * n", 3, "dp(3)", "not a real number"),
        (
            "if n < 0:\n    best = 0\nreturn best",
            5,
            "dp(3)",
            "best is read before it is assigned",
        ),
        (
            "return min(k for k in range(n, 0))",
            3,
            "dp(3)",
            "min() of an empty iterable",
        ),
        ("return dp([n])", 3, "dp(3)", "hashable"),
        ("return list({n, 1})", 3, "dp(3)", "order of a set"),
        (
            "assert n > 2, f'n is {n}'\nreturn dp(n - 1)",
            3,
            "dp(2)",
            "n is 2",
        ),
        (
            "raise ValueError('no')",
            3,
            "dp(3)",
            "raises ValueError: no",
        ),
    ] {
        assert_refused(
            &create_source(body),
            SMALL_LIMITS,
            line,
            Some(state),
            reason,
        );
    }
}

#[test]
fn each_limit_names_its_line_and_state() {
    let endless_loop = "100,000 steps without a new subproblem";
    for (body, line, state, reason) in [
        ("while True:\n    pass", 3, "dp(3)", endless_loop),
        (
            "return sum(1 for _ in range(10**18))",
            3,
            "dp(3)",
            endless_loop,
        ),
        (
            "return next(k for k in filter(lambda k: k < 0, range(10**18)))",
            3,
            "dp(3)",
            endless_loop,
        ),
        ("return dp(n + 1)", 3, "dp(501)", "500 nested calls"),
        (
            "def descend(k): return descend(k)\nreturn descend(n)",
            3,
            "dp(3)",
            "500 nested calls",
        ),
        ("return [0] * 10**15", 3, "dp(3)", "1 MiB of memory"),
        ("return 'a'.zfill(10**15)", 3, "dp(3)", "1 MiB of memory"),
        ("return list(range(10**15))", 3, "dp(3)", "1 MiB of memory"),
        (
            "return len(list(permutations(range(30))))",
            3,
            "dp(3)",
            "1 MiB of memory",
        ),
        (
            "a, b = [], []\na += [a]; b += [b]\nreturn sorted([a, b])",
            5,
            "dp(3)",
            "64 levels",
        ),
        (
            "key = ()\nfor _ in range(99):\n    key = (key,)\nreturn dp(key)",
            6,
            "dp(3)",
            "64 levels",
        ),
        (
            "key = ()\nfor _ in range(60):\n    key = (key, key)\nreturn dp(key)",
            6,
            "dp(3)",
            endless_loop,
        ),
    ] {
        assert_refused(
            &create_source(body),
            SMALL_LIMITS,
            line,
            Some(state),
            reason,
        );
    }
    let few_steps = Limits {
        max_steps: 50_000,
        ..SMALL_LIMITS
    };
    assert_refused(
        &create_source("while n: pass"),
        few_steps,
        3,
        Some("dp(3)"),
        "50,000 steps; use a smaller input",
    );
    let many_steps = Limits {
        max_bytes: 1 << 20,
        ..Limits::default()
    };
    for body in [
        "text = 'ab'\nwhile True: text += text",
        "items = []\nwhile True: items.append([n])",
    ] {
        assert_refused(
            &create_source(body),
            many_steps,
            4,
            Some("dp(3)"),
            "1 MiB of memory",
        );
    }
}

#[test]
fn a_construct_outside_the_subset_is_named_with_its_line() {
    for (body, line, construct) in [
        (
            "try:\n    return 1\nfinally:\n    pass",
            3,
            "a try statement",
        ),
        ("with n:\n    return 1", 3, "a with statement"),
        ("yield n", 3, "yield"),
        ("import os\nreturn os.getcwd()", 4, "os.getcwd"),
        ("return open('file')", 3, "open is not defined"),
        ("return eval('1')", 3, "eval is not defined"),
        ("return n.__class__", 3, "the attribute .__class__"),
        ("return 'a'.title()", 3, "the method .title()"),
        ("first, *rest = [1, 2]", 3, "a starred assignment target"),
        ("pairs = zip([1], [2])", 3, "zip()"),
        ("return 18446744073709551616", 3, "more than 64 bits"),
        ("return dp(1, 2)", 3, "matches no parameter of dp"),
        (
            "@cache\ndef other(k): return k",
            4,
            "a second memoised function",
        ),
        ("return n +", 3, "invalid Python"),
        ("break", 3, "outside a loop"),
    ] {
        assert_refused(&create_source(body), SMALL_LIMITS, line, None, construct);
    }
}

#[test]
fn a_recursion_of_100_000_calls_needs_no_native_stack() {
    let source = "
def count_steps(length=100_000):
    def step(n):
        return 1 + dp(n - 1)
    @cache
    def dp(n):
        return min(step(n) for _ in [0]) if n else 0
    return dp(length)
";
    let model = Model::parse("model.py", source, None).unwrap();
    let answer = model
        .solve(&model.read_input(None, None).unwrap(), 10)
        .unwrap();
    assert_eq!(answer.value, Literal::Int(100_000));
}

#[test]
fn a_call_keeps_the_variables_of_its_caller_for_any_number_of_arguments() {
    for count in 0..40 {
        let join = |format: fn(usize) -> String| (0..count).map(format).collect::<String>();
        let source = format!(
            "@cache\ndef dp(n=3{}):\n    return n and dp(n - 1{}) + n{}\n",
            join(|index| format!(", a{index}={index}")),
            join(|index| format!(", a{index} + 1")),
            join(|index| format!(" + a{index}")),
        );
        let expected = 6 + (0..count as i64).map(|index| 3 * index + 3).sum::<i64>();
        assert_eq!(
            evaluate_example(&source, SMALL_LIMITS).unwrap(),
            Literal::Int(expected),
            "{source}"
        );
    }
}

#[test]
fn a_maximum_over_thousands_of_calls_chooses_the_first_best() {
    for selection in [
        "return max(dp(i) for i in range(n))",
        "best = 0\n    for i in range(n):\n        best = max(dp(i), best)\n    return best",
    ] {
        let source = format!(
            "@cache\ndef dp(i):\n    return i % 7000\ndef solve(n=20000):\n    {selection}\n"
        );
        let model = Model::parse("model.py", &source, Some("solve")).unwrap();
        let answer = model
            .solve(&model.read_input(None, None).unwrap(), 100)
            .unwrap();
        assert_eq!(answer.value, Literal::Int(6999), "{source}");
        assert_eq!(answer.choices[0].label, "i = 6999", "{source}");
        assert_eq!(answer.choices[0].subproblems, ["dp(6999)"], "{source}");
    }
}

#[test]
fn deep_or_long_source_has_its_value_or_is_refused() {
    // Each expression is a prefix repeated, `n`, and a suffix repeated, and has the value 3.
    let patterns = [
        ("(", ")"),
        ("[", "][0]"),
        ("--", ""),
        ("abs(", ")"),
        ("", " + 0"),
        ("", " ** 1"),
        ("", " and n"),
        ("0 if 0 else ", ""),
        ("{0: ", "}[0]"),
        ("min(k for k in [", "])"),
        ("(lambda: ", ")()"),
        ("max(map(abs, chain([", "])))"),
        ("sum([", "], 0)"),
        ("(", ").bit_length() + 1"),
        ("int(f'{", "}')"),
    ];
    for count in [1, 12, 20, 30, 60, 190, 450, 990, 1_990, 30_000] {
        let nest_blocks = |header: &str| {
            let headers =
                (0..count.min(340)).map(|depth| format!("{}{header}\n", " ".repeat(depth)));
            format!(
                "{}{}return n\nreturn n",
                headers.collect::<String>(),
                " ".repeat(count.min(340))
            )
        };
        let expressions = patterns.map(|(prefix, suffix)| {
            format!("return {}n{}", prefix.repeat(count), suffix.repeat(count))
        });
        let statements = [
            nest_blocks("if n:"),
            nest_blocks("for k in [0]:"),
            nest_blocks("def f():"),
            format!("if 0: pass\n{}return n", "elif 0: pass\n".repeat(count)),
            format!("return max(n {})", "for k in [0] ".repeat(count)),
            format!("return max({}n)", "0,".repeat(count)),
            format!("{}return n", "n = n\n".repeat(count)),
            format!(
                "{}k{} = {}n{}\nreturn k",
                "[".repeat(count),
                "]".repeat(count),
                "[".repeat(count),
                "]".repeat(count)
            ),
        ];
        for body in expressions.iter().chain(&statements) {
            match evaluate_example(&create_source(body), SMALL_LIMITS) {
                Ok(value) => assert_eq!(value, Literal::Int(3), "{body}"),
                Err(error) => assert!(matches!(error, Error::Model { .. }), "{body}"),
            }
        }
    }
}

/// Splits `source` into words, runs of spaces and single characters.
fn split_tokens(source: &str) -> Vec<String> {
    let characters: Vec<_> = source.chars().collect();
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let tokens = characters
        .chunk_by(|&left, &right| is_word(left) && is_word(right) || [left, right] == [' '; 2]);
    tokens.map(String::from_iter).collect()
}

const REPLACEMENT_TOKENS: &str = "0 -1 True None inf 2.5 9223372036854775807 [] () {} '' 'é' [0] dp self - * ** // << , : \
     = == < ( ) [ ] . # not and in is if for lambda return break del global nonlocal min max sum any all next len \
     list set sorted zip map range reversed accumulate chain print heappop bisect_left";

/// Returns the value of a catalogue model, which `solve` and every method must agree on.
fn evaluate_by_every_method(name: &str, input: &str) -> Literal {
    let (_, source) = catalogue::find_source(name).unwrap();
    let model = Model::parse(name, source, None).unwrap();
    let input = model.read_input(Some(input), None).unwrap();
    let value = model.solve(&input, usize::MAX).unwrap().value;
    let problem = ModelProblem::new(&model, input).unwrap();
    for method in Method::ALL {
        assert_eq!(
            problem.decode_value(solve::run(&problem, method, |_| {})),
            value,
            "{method:?}"
        );
    }
    value
}

/// Tries every count of each coin.
fn count_fewest_coins(coins: &[i64], amount: i64) -> Option<i64> {
    let Some((coin, rest)) = coins.split_first() else {
        return (amount == 0).then_some(0);
    };
    (0..=amount / coin)
        .filter_map(|count| Some(count + count_fewest_coins(rest, amount - count * coin)?))
        .min()
}

/// Tries every order of multiplying adjacent matrices.
fn count_fewest_multiplications(dimensions: &[i64]) -> i64 {
    let costs = dimensions.windows(3).enumerate().map(|(index, triple)| {
        let remaining = [&dimensions[..=index], &dimensions[index + 2..]].concat();
        triple.iter().product::<i64>() + count_fewest_multiplications(&remaining)
    });
    costs.min().unwrap_or(0)
}

fn is_winning(stones: i64, moves: &[i64]) -> bool {
    moves
        .iter()
        .any(|&count| count <= stones && !is_winning(stones - count, moves))
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_mutated_model_has_a_value_or_a_printable_error(
        entry: Index,
        mutations in vec((any::<Index>(), any::<Index>(), 0..5), 1..4),
    ) {
        let source = entry.get(&catalogue::ENTRIES).1;
        // Docstrings are dropped, so that every mutation changes code.
        let mut tokens = split_tokens(&source.split("\"\"\"").step_by(2).collect::<String>());
        let replacements: Vec<_> = REPLACEMENT_TOKENS.split(' ').collect();
        for (position, other, kind) in mutations {
            let indices: Vec<_> = (0..tokens.len()).filter(|&index| !tokens[index].trim().is_empty()).collect();
            let (index, other_index) = (*position.get(&indices), *other.get(&indices));
            match kind {
                0 => tokens[index].clear(),
                1 => tokens.swap(index, other_index),
                2 => tokens[index] = tokens[other_index].clone(),
                3 => tokens[index] = (*other.get(&replacements)).into(),
                _ => tokens[index] = format!("{}({})", other.get(&replacements), tokens[index]),
            }
        }
        if let Err(error) = evaluate_example(&tokens.concat(), SMALL_LIMITS) {
            let message = error.to_string();
            prop_assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn coin_change_agrees_with_brute_force(coins in vec(1..8i64, 0..4), amount in 0..9i64) {
        let expected = count_fewest_coins(&coins, amount).map_or(Literal::Float(f64::INFINITY), Literal::Int);
        let input = format!("coins = {coins:?}, amount = {amount}");
        prop_assert_eq!(evaluate_by_every_method("coin-change", &input), expected);
    }

    #[test]
    fn matrix_chain_agrees_with_brute_force(dimensions in vec(1..30i64, 2..8)) {
        let expected = Literal::Int(count_fewest_multiplications(&dimensions));
        prop_assert_eq!(evaluate_by_every_method("matrix-chain", &format!("{dimensions:?}")), expected);
    }

    #[test]
    fn subtraction_game_agrees_with_brute_force(stones in 0..13i64, moves in vec(1..6i64, 0..4)) {
        let input = format!("stones = {stones}, moves = {moves:?}");
        prop_assert_eq!(evaluate_by_every_method("subtraction-game", &input), Literal::Bool(is_winning(stones, &moves)));
    }
}
