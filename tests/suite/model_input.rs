//! The forms in which a model's input may be written.

use serde_json::{Value, json};
use stonetrace::Result;
use stonetrace::model::{Literal, Model};

const COINS: &str = "coins: list[int], amount: int";
const ITEMS: &str = "weights: list[int], values: list[int]";
const TEXTS: &str = "a: str, b: str";

/// Reads `text` as the input of an entry point with these `parameters`.
fn read_input(parameters: &str, text: &str) -> Result<Value> {
    let source = format!("@cache\ndef dp(n): return n\ndef solve({parameters}): return dp(0)");
    let input = Model::parse("model.py", &source, None)
        .unwrap()
        .read_input(Some(text), None)?;
    Ok(serde_json::to_value(input).unwrap())
}

#[track_caller]
fn assert_all_read(parameters: &str, texts: &[&str], expected: &Value) {
    for text in texts {
        let input =
            read_input(parameters, text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(input, *expected, "{text:?}");
    }
}

#[test]
fn every_form_of_named_values_gives_the_same_input() {
    let texts = [
        r#"{"coins": [1, -2, 5], "amount": 11}"#,
        r#"{"amount": 11.0, "coins": [1.0, -2, 5]}"#,
        "{'coins': (1, -2, 5), 'amount': 11,}",
        "{“coins”: [1, −2, 5], “amount”: 11}",
        "```json\n{\"coins\": [1, -2, 5], \"amount\": 11}\n```",
        "coins = [1,-2,5], amount = 11",
        "amount=11; coins=1 -2 5",
        "coins: [1, -2, 5]\namount: 11",
        "coins = [\n  1, -2,  # small\n  5,\n]\namount = 1_1 // cents",
        "coins =\n[1,-2,5]\namount =\n11",
        "Example 1:\nInput: coins = [1,-2,5], amount = 11\nOutput: 3\nExplanation: 11 = 5 + 5 + 1",
        "Input: coins\u{a0}=\u{a0}[1,-2,5], amount = 11 Output: 3",
        "[1,-2,5]\n11\n",
        "\u{feff}[1,-2,5]\r\n\r\n11\r\n",
        "coins,amount\n1,11\n-2,\n5,",
    ];
    assert_all_read(COINS, &texts, &json!({"coins": [1, -2, 5], "amount": 11}));
}

#[test]
fn a_single_list_may_be_written_as_piles() {
    let texts = [
        "4 7 9",
        "4,7,9",
        "[4, 7, 9]",
        "(4, 7, 9)",
        "{4, 7, 9}",
        "4\r\n7\r\n9\r\n",
        "values = 4 7 9",
    ];
    assert_all_read("values: list[int]", &texts, &json!({"values": [4, 7, 9]}));
    assert_all_read("values=(1, 2)", &texts, &json!({"values": [4, 7, 9]}));
}

#[test]
fn a_table_has_a_column_for_each_parameter() {
    let texts = [
        "weights,values\n2,3\n4,5\n",
        "\u{feff}Values;Weights\r\n3;2\r\n5;4\r\n;\r\n",
        "sep=;\nweights;values\n2;3\n4;5",
        "Camping gear\n\nname\tweights\tvalues\ncafé\t2\t3\ntent\t4.0\t5\n",
        "\"name\",\"weights\",\"values\"\n\"rope, long\",\"2\",\"3\"\nlamp, 4, 5",
    ];
    assert_all_read(ITEMS, &texts, &json!({"weights": [2, 4], "values": [3, 5]}));
}

#[test]
fn strings_keep_their_characters() {
    let texts = [
        r#"a = "naïve😀", b = "x#y""#,
        r#"{"a": "na\u00efve\ud83d\ude00", "b": "x#y"}"#,
        "a = “naïve😀”, b = ‘x#y’",
        "a = naïve😀, b = x#y",
        "\"naïve😀\"\n'x#y'",
    ];
    assert_all_read(TEXTS, &texts, &json!({"a": "naïve😀", "b": "x#y"}));
    let text = r#"a = "“1, b = 2”", b = "Output: 3""#;
    assert_all_read(
        TEXTS,
        &[text],
        &json!({"a": "“1, b = 2”", "b": "Output: 3"}),
    );
}

#[test]
fn empty_values_and_omitted_options_are_read() {
    assert_all_read(
        COINS,
        &["coins = [], amount = 0", "[]\n0"],
        &json!({"coins": [], "amount": 0}),
    );
    assert_all_read(
        TEXTS,
        &["a = \"\", b = ''", "\"\"\n\"\""],
        &json!({"a": "", "b": ""}),
    );
    assert_all_read("n, limit: int = 5", &["n = 1", "1"], &json!({"n": 1}));
    assert_all_read(
        "n, limit: int = 5",
        &["n = 1, limit = None"],
        &json!({"n": 1, "limit": null}),
    );
}

#[test]
fn a_faulty_input_is_refused_with_its_cause() {
    for (parameters, text, cause) in [
        (COINS, "coins = [1], amount = 2, target = 3", "target"),
        (COINS, "coins = [1]", "lacks amount"),
        (
            COINS,
            "coins = [1], amount = 2, amount = 3",
            "sets amount twice",
        ),
        (
            COINS,
            r#"{"coins": [1], "coins": [2], "amount": 2}"#,
            "sets coins twice",
        ),
        (COINS, r#"{"coins": [1], "amount": 2"#, "not valid JSON"),
        (COINS, "1 2 5 11", "does not name its parameters"),
        (COINS, "", "does not name its parameters"),
        (
            COINS,
            "coins = [1], amount = [2]",
            "amount is [2]; expected an integer",
        ),
        (
            COINS,
            "coins = [1], amount = 2.5",
            "amount is 2.5; expected an integer",
        ),
        (COINS, "coins = [1], amount = 1,000", "no separators"),
        (
            COINS,
            "coins = [1], amount = 18446744073709551616",
            "64 bits",
        ),
        (COINS, "coins = [1, null], amount = 2", "coins[1] is None"),
        (COINS, "coins = [[1]], amount = 2", "coins[0] is [1]"),
        (COINS, r#"{"coins": 1, "amount": 2}"#, "expected a list"),
        (
            "grid: list[list[int]]",
            "[[1], ['2']]",
            "grid[1][0] is \"2\"",
        ),
        (TEXTS, r#"{"a": 1, "b": ""}"#, "expected a string"),
        (ITEMS, "weights\n1\n2", "lacks values"),
        (
            ITEMS,
            "weights,values\n1,n/a",
            "the column values has \"n/a\" in row 1",
        ),
        (
            ITEMS,
            "weights,values\n1,2,3",
            "row 1 of the table has more cells",
        ),
        (
            ITEMS,
            "weights;values\n1;2\n1.000;3",
            "row 2 of the table has \"1.000\"",
        ),
        (
            ITEMS,
            "name,weights,values\ntent,1,2\nTotal,1,2",
            "row 2 of the table is a total",
        ),
        (
            COINS,
            "coins,amount\n1,5\n2,6",
            "amount must hold one value",
        ),
        (
            COINS,
            &format!("amount = {}", "[".repeat(100_000)),
            "amount is",
        ),
    ] {
        let message = read_input(parameters, text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn a_model_file_may_have_a_bom_and_crlf_and_take_its_example_from_a_call() {
    let source = "\u{feff}# café\r\n@cache\r\ndef dp(items):\r\n\treturn len(items)\r\n\r\nprint(dp((1, 2)))\r\n";
    let model = Model::parse("model.py", source, None).unwrap();
    for (text, expected) in [(None, 2), (Some("[4, 5, 6]"), 3)] {
        let input = model.read_input(text, None).unwrap();
        assert_eq!(
            model.solve(&input, 0).unwrap().value,
            Literal::Int(expected)
        );
    }
}
