use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{command, long_row, refuse, succeed};

fn here() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn json_has_the_promised_fields() {
    let cases = [
        (
            "solve 2,7,9,4,4",
            json!({"first": 10, "second": 16, "margin": -6, "winner": "second", "moves": ["1", "2", "2"]}),
        ),
        ("solve -1,-2,-3 --game 1406", json!({"winner": "tie"})),
        (
            "solve 3,3,3,3",
            json!({"moves": ["1", "2", "1"], "ties": [["2"], [], []]}),
        ),
        (
            "trace 3,7,2,3 --game Predict-The-Winner",
            json!({"format": 1}),
        ),
        (
            "compare 2,7,9,4,4",
            json!({"first": 9, "moves": ["2", "3"], "losses": [1, 0], "opponent": "optimal"}),
        ),
        (
            "compare 2,7,9,4,4 --moves 2,1,2",
            json!({"first": 17, "losses": [1, 8, 0]}),
        ),
        (
            "compare 3,7,2,3 --game 877 --moves RLLR",
            json!({"first": 10, "moves": ["R", "L", "L", "L"]}),
        ),
        ("find --flip", json!({"piles": [1, 1, 1, 2]})),
        (
            "find --strategy optimal --max-piles 3",
            json!({"piles": null, "max_piles": 3, "max_stones": 9}),
        ),
        (
            "survey --length 4 --max-stones 4",
            json!({"games": 256, "suboptimal": 96, "flipped": 46}),
        ),
    ];
    for (line, expected) in cases {
        let got: Value =
            serde_json::from_str(&succeed(here(), &words(&format!("{line} --json")))).unwrap();
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(got.get(key), Some(value), "{line}: {key}"));
    }
}

#[test]
fn each_case_gets_its_answer_and_other_commands_ask_for_one() {
    let cases = "[2,7,9,4,4]\n[1,1,1,2]";
    for command in [
        &["solve"][..],
        &["compare"],
        &["compare", "--strategy", "all"],
    ] {
        let lines = succeed(here(), &[command, &[cases, "--json"]].concat());
        let piles: Vec<_> = lines
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()["piles"].take())
            .collect();
        assert_eq!(piles, [json!([2, 7, 9, 4, 4]), json!([1, 1, 1, 2])]);
        assert!(
            succeed(here(), &[command, &[cases]].concat())
                .contains("\n\nCase 2 of 2\nStone Game II on 1, 1, 1, 2")
        );
    }
    assert_eq!(
        succeed(here(), &["trace", cases, "--case", "2"]),
        succeed(here(), &["trace", "1,1,1,2"])
    );
    assert!(refuse(here(), &["trace", cases]).contains("--case"));
    assert!(refuse(here(), &["solve", cases, "--case", "3"]).contains("from 1 to 2"));
    assert!(refuse(here(), &["compare", cases, "--moves", "2,3"]).contains("case 2: move 2"));
}

#[test]
fn a_list_of_strategies_keeps_a_rules_commas() {
    let survey = succeed(
        here(),
        &words("survey --length 3 --json -s greedy,rule:max(gain,taken),lookahead:2"),
    );
    let results = serde_json::from_str::<Value>(&survey).unwrap()["results"].take();
    let names: Vec<_> = results
        .as_array()
        .unwrap()
        .iter()
        .map(|tally| tally["strategy"].as_str().unwrap())
        .collect();
    assert_eq!(
        names,
        ["most-stones", "rule:max(gain,taken)", "lookahead:2"]
    );
}

#[test]
fn terminal_output() {
    let lines = [
        "solve 3,3,3,3",
        "trace 2,7,9,4,4,3,6,1",
        "trace 1,2 --game 877 --method table",
        "compare 2,7,9,4,4 --moves 2,1,2",
        "compare 3,7,2,3 --game 877 --strategy all --opponent greedy",
        "find --rule gain-replies",
        "survey --length 3..4 --max-stones 4 --strategy greedy,lookahead:2 --csv",
    ];
    let transcript: String = lines
        .iter()
        .map(|line| format!("$ {line}\n{}\n", succeed(here(), &words(line))))
        .collect();
    insta::assert_snapshot!(transcript);
}

#[test]
fn a_refusal_says_why() {
    let refusals = [
        ("solve", "no piles"),
        ("solve 2,-7,9", "the pile at index 1 is -7"),
        ("solve 1 --game stone-gam", "did you mean stone-game?"),
        ("solve 1 --game 877 --factor 3", "vary Stone Game II"),
        ("solve 1 --factor 0", "--factor is 0"),
        ("solve 1 --players Ada", "two names"),
        ("compare 2,7,9,4,4 --moves 3", "the legal moves are 1, 2"),
        ("compare 2,7,9,4,4 --moves 2,3,1", "over after 2 moves"),
        ("compare 2,7,9,4,4 --moves 2,,1", "move 2 is missing"),
        ("compare 2,7,9,4,4 --rule gian", "did you mean gain?"),
        ("compare 2,7,9,4,4 --rule gain+", "not an expression"),
        (
            "compare 2,7 --rule max(0,min(gain,5)))",
            "closing bracket has no opening",
        ),
        ("compare 2,7 --rule max(0,min(gain,5)", "never closed"),
        ("compare 2,7 --rule )gain(", "from \")gain(\" on"),
        ("compare 2,7 --rule 2<gain<10", "do not chain"),
        ("compare 2,7 --rule min(1,2<gain==1)", "do not chain"),
        ("compare 2,7 --rule max(gain)", "two or more"),
        ("compare 2,7 --rule 2gain", "from \"gain\" on"),
        ("compare 2,7 --rule min(1,gain/left)", "divides by zero"),
        ("compare 2,7 --rule gain^2", "has no meaning"),
        ("compare 1,2,3 --game 877 --strategy parity", "even number"),
        ("compare 1,2 --strategy lookahead:65", "limit of 64"),
        ("find --max-piles 10", "1,000,000,000 games"),
        ("survey --length 10 --max-stones 9", "--samples"),
        ("draw board -o board.dot", "only tree and graph"),
        ("draw tree --show lead -o tree.svg", "for the heatmap"),
    ];
    for (line, cause) in refusals {
        let message = refuse(here(), &words(line));
        assert!(message.contains(cause), "{line}: {message}");
    }
    assert!(refuse(here(), &["solve", &"1 ".repeat(20_001)]).contains("limit of 20,000"));
    assert!(
        refuse(here(), &["compare", "1", "--rule", &"(".repeat(5000)]).contains("limit of 300")
    );
}

#[test]
fn colour_is_for_terminals() {
    let output = |setting: &str| {
        command(here(), &["solve", "1,2"])
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", setting)
            .output()
            .unwrap()
            .stdout
    };
    assert!(output("").contains(&0x1b));
    assert_eq!(output("1"), succeed(here(), &["solve", "1,2"]).into_bytes());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for flag in ["--json", "--method=memo"] {
        let mut child = command(here(), &["trace", &long_row(80), flag])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 10])
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn an_error_names_a_setting_as_its_caller_does() {
    let error = stonetrace::games::find(None, Some(0), None).err().unwrap();
    assert!(error.to_string().starts_with("`factor` is 0"));
    assert!(
        error
            .worded(|setting| Some(setting.to_uppercase()))
            .starts_with("FACTOR is 0")
    );
    assert!(refuse(here(), &words("solve 1 --factor 0")).contains("--factor is 0"));
}

#[test]
fn completions_offer_a_flags_values() {
    let script = succeed(here(), &["completions", "bash"]);
    for values in [
        "plain memo table",
        "stone-game-2 stone-game",
        "optimal most-stones",
        "light dark print",
        "a4 letter",
        "lesson stepper play",
        "value lead move",
    ] {
        assert!(
            script.contains(&format!("compgen -W \"{values}")),
            "{values}"
        );
    }
    assert_eq!(
        succeed(here(), &words("trace 1,2 --method PLAIN")),
        succeed(here(), &words("trace 1,2 --method plain"))
    );
}

#[test]
fn every_strategy_that_plays_the_piles_gets_a_deck_and_workable_advice() {
    let home = tempfile::tempdir().unwrap();
    succeed(
        home.path(),
        &[
            "slides",
            "3,7,2,3",
            "-g",
            "stone-game",
            "-s",
            "parity",
            "-o",
            "deck.md",
        ],
    );
    succeed(
        home.path(),
        &["worksheet", "-g", "stone-game-3", "-s", "lookahead:3"],
    );
    let advice = refuse(home.path(), &["worksheet", "-s", "optimal", "-o", "other"]);
    assert!(advice.contains("another --strategy") && !advice.contains("--max-stones"));
    let advice = refuse(
        home.path(),
        &[
            "worksheet",
            "-g",
            "stone-game",
            "--max-stones",
            "1",
            "-o",
            "other",
        ],
    );
    assert!(advice.contains("--max-stones 99"));
    succeed(
        home.path(),
        &[
            "worksheet",
            "-g",
            "stone-game",
            "--max-stones",
            "99",
            "-o",
            "other",
        ],
    );
}

#[test]
fn a_rule_that_cannot_play_equal_piles_has_no_loss_on_them() {
    let home = tempfile::tempdir().unwrap();
    let arguments = [
        "survey",
        "--rule",
        "1/(left-2)",
        "--length",
        "3",
        "--samples",
        "3",
        "--json",
    ];
    assert!(succeed(home.path(), &arguments).contains(r#""loss_on_equal_piles":null"#));
}

#[test]
fn the_table_and_the_board_agree_on_who_takes_the_last_pile() {
    let page = stonetrace::document::page(
        &crate::support::lesson("1140", "2,7,9,4,0"),
        &Default::default(),
    )
    .unwrap();
    let text = regex_lite::Regex::new("<[^>]*>")
        .unwrap()
        .replace_all(&page, "");
    assert!(
        text.contains("base case, Bob takes 2 piles") && text.contains("base case, Alice to move")
    );
}
