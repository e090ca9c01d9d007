//! The manual is run. With `INSTA_UPDATE=always`, as `scripts/refresh` sets it, its transcripts are rewritten.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::tempdir;

use crate::support::{names, run, succeed};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let pages = names(&root().join("docs"))
        .into_iter()
        .filter(|name| name.ends_with(".md"));
    pages
        .map(|name| root().join("docs").join(name))
        .chain([root().join("README.md")])
        .collect()
}

fn transcript(folder: &Path, command: &str) -> String {
    let words = shlex::split(command).unwrap();
    let output = run(
        folder,
        &words[1..].iter().map(String::as_str).collect::<Vec<_>>(),
    );
    let text = String::from_utf8([output.stdout, output.stderr].concat())
        .unwrap()
        .replace('\\', "/");
    format!("$ {command}\n{}", text.trim_end())
        .trim_end()
        .to_owned()
        + "\n"
}

#[test]
#[cfg(feature = "export")]
fn every_transcript_is_what_its_command_prints() {
    for page in pages() {
        let (text, home) = (fs::read_to_string(&page).unwrap(), tempdir().unwrap());
        // A page shows the programs that it runs. A first line of `# NAME.py` names the file.
        for block in text.split("```python\n").skip(1) {
            let program = block.split_once("```").unwrap().0;
            let first_line = program.lines().next().unwrap();
            let name = first_line
                .strip_prefix("# ")
                .filter(|name| name.ends_with(".py"));
            fs::write(home.path().join(name.unwrap_or("solution.py")), program).unwrap();
        }
        let mut parts = text.split("```console\n");
        let mut fresh = parts.next().unwrap().to_owned();
        for (block, after) in parts.map(|part| part.split_once("```").unwrap()) {
            let commands = block.lines().filter_map(|line| line.strip_prefix("$ "));
            fresh += &format!(
                "```console\n{}```{after}",
                commands
                    .map(|command| transcript(home.path(), command))
                    .collect::<String>()
            );
        }
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            fs::write(&page, &fresh).unwrap();
        }
        assert_eq!(
            fs::read_to_string(&page).unwrap(),
            fresh,
            "{}",
            page.display()
        );
    }
}

#[test]
#[cfg(feature = "export")]
fn the_commands_in_the_readme_and_in_each_help_run() {
    let home = tempdir().unwrap();
    fs::create_dir(home.path().join("docs")).unwrap();
    fs::write(home.path().join("README.md"), "").unwrap();
    fs::write(home.path().join("piles.csv"), "2,7,9").unwrap();
    fs::write(
        home.path().join("solution.py"),
        "def stoneGame(piles): return True",
    )
    .unwrap();
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let mut examples: Vec<_> = readme.split('`').map(str::to_owned).collect();
    for command in commands() {
        let help = succeed(home.path(), &[&command, "--help"]);
        examples.extend(
            help.split_once("Examples:")
                .expect(&command)
                .1
                .lines()
                .map(|line| line.trim().to_owned()),
        );
    }
    // The server never ends, and a redirection needs a shell.
    examples.retain(|line| {
        line.starts_with("stonetrace ") && !line.contains(" serve") && !line.contains('>')
    });
    assert!(examples.len() > 25);
    for example in examples {
        let words = shlex::split(&example.replace("--samples 10000", "--samples 10")).unwrap();
        succeed(
            home.path(),
            &words[1..]
                .iter()
                .map(String::as_str)
                .filter(|&word| word != "--open")
                .collect::<Vec<_>>(),
        );
    }
}

fn commands() -> Vec<String> {
    let help = succeed(root(), &["--help"]);
    let listed = help
        .split_once("Commands:\n")
        .unwrap()
        .1
        .lines()
        .take_while(|line| !line.is_empty());
    listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .map(str::to_owned)
        .collect()
}

#[test]
fn the_reference_names_every_flag() {
    let reference = fs::read_to_string(root().join("docs/commands.md")).unwrap();
    for command in commands() {
        let help = succeed(root(), &[&command, "--help"]);
        for flag in help
            .split(|letter: char| !letter.is_alphanumeric() && letter != '-')
            .filter(|word| word.starts_with("--") && word.len() > 3)
        {
            let is_whole = |(at, _): (usize, &str)| {
                !reference[at + flag.len()..]
                    .starts_with(|next: char| next.is_alphabetic() || next == '-')
            };
            assert!(
                reference.match_indices(flag).any(is_whole),
                "{command} {flag}"
            );
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let outside_code: String = text.split('`').step_by(2).collect();
        for target in outside_code
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
        {
            assert!(
                target.starts_with("https:") || page.with_file_name(target).exists(),
                "{}: {target}",
                page.display()
            );
        }
    }
}

#[test]
fn the_figures_and_the_example_report_are_fresh() {
    succeed(
        root(),
        &["sync", "--check", "README.md", "docs", "examples"],
    );
    let (home, kept) = (tempdir().unwrap(), root().join("examples/report"));
    succeed(home.path(), &["explain", "-o", "."]);
    assert_eq!(names(home.path()), names(&kept));
    for name in names(&kept) {
        assert!(
            fs::read(home.path().join(&name)).unwrap() == fs::read(kept.join(&name)).unwrap(),
            "{name}: run scripts/refresh"
        );
    }
}

#[test]
fn each_module_imports_only_those_above_it_in_the_architecture() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let cells = page
        .split("## Decisions")
        .next()
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split(" | ").next());
    let order: Vec<_> = cells
        .flat_map(|cell| cell.split(", "))
        .map(|name| name.trim_matches('`'))
        .collect();
    assert!(order.len() > 10);
    for file in walkdir::WalkDir::new(root().join("src"))
        .min_depth(1)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        let module = Path::new(
            file.path()
                .strip_prefix(root().join("src"))
                .unwrap()
                .iter()
                .next()
                .unwrap(),
        )
        .file_stem()
        .unwrap();
        let Some(place) = order.iter().position(|name| module == *name) else {
            continue;
        };
        let source = fs::read_to_string(file.path()).unwrap();
        for path in source
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            // This re-export gives `Lecture` its documented path. No code in `host` uses it.
            .filter(|line| *line != "pub use crate::markdown::lecture::Lecture;")
            .flat_map(|line| line.split("crate::").skip(1))
        {
            let heads: Vec<_> = path
                .split(|letter: char| !letter.is_alphabetic())
                .take(if path.starts_with('{') { usize::MAX } else { 1 })
                .collect();
            assert!(
                !order[place + 1..].iter().any(|later| heads.contains(later)),
                "{}: crate::{path}",
                file.path().display()
            );
        }
    }
}
