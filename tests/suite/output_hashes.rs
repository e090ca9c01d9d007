//! A hash of every kind of output for each of the three games. A refactoring must not change them.
//!
//! To see what changed, run the named command with both binaries and compare the files.

use std::fs;
use std::path::Path;

use regex_lite::Regex;
use twox_hash::XxHash3_64;

use crate::support::succeed;

/// Commands for one input. `OUT` stands for the output path, whose extension follows the `.`.
const INPUT_COMMANDS: &[&str] = &[
    "solve",
    "solve --json --method table",
    "trace",
    "trace --method plain",
    "trace --method table",
    "trace --json --method plain",
    "trace --json --method table",
    "compare",
    "compare --json",
    "compare --strategy all",
    "compare --rule gain-reply_gain --opponent greedy",
    "compare --strategy lookahead:2 --opponent best-reply --json",
    "explain -o OUT",
    "explain --method table --players Ada,Ben --title Lecture -o OUT",
    "explain --method plain --depth 2 -o OUT",
    "draw step --steps 0..14 -o OUT",
    "draw step --method table --steps 5..16 -o OUT",
    "draw step --step 9 -o OUT.tex",
    "draw graph --step 9 --theme dark -o OUT.svg",
    "draw heatmap --step 9 --theme print -o OUT.svg",
    "draw tree -o OUT.tex",
    "draw lead -o OUT.svg",
    "draw cost -o OUT.svg",
    "embed --panel stepper --steps 3..9",
    "embed --panel play",
    "embed --panel greedy",
    "embed --panel question --step 5",
    "slides -o OUT.html",
    "slides -o OUT.md",
];

/// Commands that choose their own inputs.
const GAME_COMMANDS: &[&str] = &[
    "find",
    "find --flip --json",
    "find --worst --max-piles 4 --max-stones 5 --json",
    "find --rule gain/taken --count 3 --json",
    "survey --length 1..5 --max-stones 4 --json",
    "survey --length 9 --samples 300 --seed 7 --strategy all --json",
    "worksheet --variants 3 --seed 5 -o OUT",
    "quiz --variants 3 --seed 5 -o OUT.xml",
    "slides -o OUT.tex",
    "draw board -o OUT.png",
    "draw tree -o OUT.pdf",
];

/// The script, its data and the checksum that covers them are tested in a browser instead.
const SCRIPT_PATTERN: &str = r#"(?s)<script>.*?</script>|data-lesson="[^"]*"|stonetrace-hash \w+"#;
/// A JSON field that repeats `piles`.
const INPUT_PATTERN: &str = r#","input":(null|\{"piles":[^}]*\})"#;

fn hash_command(arguments: &[&str]) -> String {
    let directory = tempfile::tempdir().unwrap();
    let script = Regex::new(SCRIPT_PATTERN).unwrap();
    let remove_script = |bytes: Vec<u8>| match str::from_utf8(&bytes) {
        Ok(text) if text.contains("<script>") => script.replace_all(text, "").as_bytes().to_vec(),
        _ => bytes,
    };
    let output = succeed(directory.path(), arguments);
    let mut contents = remove_script(
        Regex::new(INPUT_PATTERN)
            .unwrap()
            .replace_all(&output, "")
            .as_bytes()
            .into(),
    );
    for entry in walkdir::WalkDir::new(directory.path()).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.is_file() && path.file_name() != Path::new(".stonetrace").file_name() {
            contents.extend(path.file_name().unwrap().as_encoded_bytes());
            contents.extend(remove_script(fs::read(path).unwrap()));
        }
    }
    let hash = XxHash3_64::oneshot(&contents);
    format!("{hash:016x} {}\n", arguments.join(" "))
}

fn hash_outputs(game: &str, inputs: [&str; 2]) -> String {
    let hash = |command: &str, input: Option<&str>| {
        let mut arguments: Vec<_> = command.split(' ').chain(["--game", game]).collect();
        arguments.extend(input);
        hash_command(&arguments)
    };
    let mut hashes = String::new();
    for input in inputs {
        hashes.extend(
            INPUT_COMMANDS
                .iter()
                .map(|command| hash(command, Some(input))),
        );
    }
    hashes.extend(GAME_COMMANDS.iter().map(|command| hash(command, None)));
    hashes
        + &hash(
            "explain -o OUT",
            Some(&crate::support::long_row(40).replace(' ', ",")),
        )
}

#[test]
fn stone_game_2_outputs_are_unchanged() {
    insta::assert_snapshot!(hash_outputs(
        "stone-game-2",
        ["2,7,9,4,4", "2,7,9,4,4,3,6,1,8,5,0"]
    ));
}

#[test]
fn stone_game_outputs_are_unchanged() {
    insta::assert_snapshot!(hash_outputs(
        "stone-game",
        ["2,9,4,7,6,1", "5,-3,7,1,1,8,2"]
    ));
}

#[test]
fn stone_game_3_outputs_are_unchanged() {
    insta::assert_snapshot!(hash_outputs(
        "stone-game-3",
        ["4,-1,3,2,7", "1,2,3,-9,5,5,-2,8,1"]
    ));
}
