use std::path::Path;
use std::process::{Command, Output, Stdio};

use proptest::test_runner::{Config, RngSeed};
use stonetrace::lesson::Lesson;
use stonetrace::request::Request;

/// `FUZZ=500 cargo test` runs every property on 500 times as many cases.
pub fn seeded(cases: u32) -> Config {
    let cases = cases * std::env::var("FUZZ").map_or(1, |times| times.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1140),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn request(game: &str, piles: &str) -> Request {
    Request {
        game: Some(game.into()),
        piles: Some(piles.into()),
        ..Request::default()
    }
}

pub fn lesson(game: &str, piles: &str) -> Lesson {
    request(game, piles).lesson().unwrap()
}

/// `count` piles that look random, as text.
pub fn long_row(count: usize) -> String {
    (0..count)
        .map(|at| (1 + (at * at * 31 + at * 17) % 97).to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stonetrace"));
    command
        .current_dir(folder)
        .args(arguments)
        .stdin(Stdio::null())
        .env_remove("CLICOLOR_FORCE");
    command
}

pub fn run(folder: &Path, arguments: &[&str]) -> Output {
    command(folder, arguments).output().unwrap()
}

/// The standard output of a command that must succeed.
pub fn succeed(folder: &Path, arguments: &[&str]) -> String {
    let output = run(folder, arguments);
    assert!(
        output.status.success(),
        "{arguments:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// The message of a command that must exit 2 and print no result.
pub fn refuse(folder: &Path, arguments: &[&str]) -> String {
    let output = run(folder, arguments);
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(
        (output.status.code(), output.stdout.len()),
        (Some(2), 0),
        "{arguments:?}: {message}"
    );
    message
}

pub fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// A copy of some files as an earlier release wrote them.
pub fn stored(name: &str) -> tempfile::TempDir {
    let (source, home) = (
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/stored")
            .join(name),
        tempfile::tempdir().unwrap(),
    );
    for entry in walkdir::WalkDir::new(&source)
        .min_depth(1)
        .into_iter()
        .map(Result::unwrap)
    {
        let copy = home
            .path()
            .join(entry.path().strip_prefix(&source).unwrap());
        if entry.path().is_dir() {
            std::fs::create_dir(copy)
        } else {
            std::fs::copy(entry.path(), copy).map(drop)
        }
        .unwrap();
    }
    home
}
