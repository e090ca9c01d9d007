use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use stonetrace::markdown::Document;
use tempfile::{TempDir, tempdir};

use crate::support::{names, refuse, run, seeded, stored, succeed};

const TREE: &str = "<!-- stonetrace\npanel = \"tree\"\n-->\n<!-- /stonetrace -->\n";

fn home_with(contents: impl AsRef<[u8]>) -> TempDir {
    let home = tempdir().unwrap();
    fs::write(home.path().join("page.md"), contents).unwrap();
    home
}

fn page(home: &Path) -> Vec<u8> {
    fs::read(home.join("page.md")).unwrap()
}

#[test]
fn no_byte_outside_the_markers_changes() {
    let before =
        b"\xef\xbb\xbf# Caf\xe9  \r\n\r\n> <!-- stonetrace\r\n> panel = 'board'\r\n> -->\r\n";
    let after = b"> <!-- /stonetrace -->\r\n\nmixed line ends and no last one";
    let home = home_with([&before[..], b"> old output\r\n", after].concat());
    succeed(home.path(), &["sync", "page.md", "--force"]);
    let synced = page(home.path());
    let inside = str::from_utf8(
        synced
            .strip_prefix(before)
            .unwrap()
            .strip_suffix(after)
            .unwrap(),
    )
    .unwrap();
    assert!(inside.contains("](page-figures/1-board.svg)") && !inside.contains("old output"));
    assert!(
        inside
            .split_inclusive('\n')
            .all(|line| line.starts_with('>') && line.ends_with("\r\n")),
        "{inside:?}"
    );
    assert_eq!(succeed(home.path(), &["sync", "."]), "");
    assert_eq!(page(home.path()), synced);
}

#[cfg(unix)]
#[test]
fn permissions_are_kept_and_links_are_not_followed_out() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (home, outside) = (home_with(TREE), tempdir().unwrap());
    symlink(outside.path(), home.path().join("page-figures")).unwrap();
    assert!(refuse(home.path(), &["sync", "."]).contains("is a link"));
    assert_eq!(names(outside.path()), [""; 0]);
    fs::remove_file(home.path().join("page-figures")).unwrap();
    fs::set_permissions(
        home.path().join("page.md"),
        fs::Permissions::from_mode(0o640),
    )
    .unwrap();
    succeed(home.path(), &["sync", "."]);
    assert_eq!(
        fs::metadata(home.path().join("page.md"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[test]
fn check_names_what_is_stale_and_writes_nothing() {
    let home = home_with(TREE);
    let check = || {
        let output = run(home.path(), &["sync", "--check", "page.md"]);
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        )
    };
    assert!(matches!(check(), (1, message) if message.contains("page.md")));
    assert_eq!(names(home.path()), ["page.md"]);
    succeed(home.path(), &["sync", "page.md"]);
    assert_eq!(check(), (0, String::new()));
    fs::remove_file(home.path().join("page-figures/1-tree.svg")).unwrap();
    assert!(
        matches!(check(), (1, message) if message.contains("1-tree.svg") && !message.contains("page.md"))
    );
}

#[test]
fn a_figure_that_is_no_longer_wanted_goes_and_the_users_stay() {
    let home = home_with(TREE);
    succeed(home.path(), &["sync", "."]);
    fs::write(home.path().join("page-figures/mine.svg"), "mine").unwrap();
    fs::write(home.path().join("page.md"), TREE.replace("tree", "graph")).unwrap();
    succeed(home.path(), &["sync", "."]);
    assert_eq!(
        names(&home.path().join("page-figures")),
        [".stonetrace", "1-graph.svg", "mine.svg"]
    );
}

#[test]
fn a_figure_stays_while_a_document_links_to_it() {
    let home = home_with(TREE);
    succeed(home.path(), &["sync", "."]);
    fs::write(
        home.path().join("other.md"),
        "![Mine](page-figures/1-tree.svg)",
    )
    .unwrap();
    fs::write(home.path().join("page.md"), TREE.replace("tree", "graph")).unwrap();
    succeed(home.path(), &["sync", "."]);
    succeed(home.path(), &["sync", "--check", "."]);
    assert_eq!(
        names(&home.path().join("page-figures")),
        [".stonetrace", "1-graph.svg", "1-tree.svg"]
    );
}

#[test]
fn a_bad_block_is_named_and_nothing_is_touched() {
    let faults = [
        (
            format!("<!-- stonetrace -->\n\nmy text\n\n{TREE}"),
            "line 1: this block has no end marker",
        ),
        (
            format!("{TREE}\n<!-- stonetrace -->\nmy text"),
            "line 6: this block has no end marker",
        ),
        (
            "<!-- stonetrace\nmy text\n<!-- /stonetrace -->".to_owned(),
            "does not end with -->",
        ),
        (
            "<!-- stonetrace --> my text\n<!-- /stonetrace -->".to_owned(),
            "line of its own",
        ),
        (
            format!(
                "<!-- stonetrace -->\n\nmy text\n\n{}",
                TREE.replacen("stone", "Stone", 1)
            ),
            "line 1: this block has no end",
        ),
        (
            "<div>\n    <!-- stonetrace -->\n    <!-- /stonetrace -->\n</div>".to_owned(),
            "line 2: once filled",
        ),
        (
            format!("\n```\ncode\n\n{TREE}"),
            "line 2: this code fence is never closed",
        ),
        (
            "text\n\n<!-- /stonetrace -->".to_owned(),
            "line 3: this end marker has no block",
        ),
        (
            TREE.replace("panel", "\npannel"),
            "line 3: unknown field \"pannel\"",
        ),
        (TREE.replace("tree", "tre"), "did you mean tree?"),
        (
            TREE.replace("panel = \"tree\"", "piles = [2, 2.5]"),
            "\"2.5\" is not a whole number",
        ),
        (TREE.replace("panel = \"tree\"", "step = 27"), "steps 0..26"),
    ];
    for (text, cause) in faults {
        let home = home_with(&text);
        fs::write(home.path().join("good.md"), TREE).unwrap();
        let message = refuse(home.path(), &["sync", "."]);
        assert!(
            message.contains("page.md") && message.contains(cause),
            "{message}"
        );
        assert_eq!(
            (page(home.path()), names(home.path()).len()),
            (text.into_bytes(), 2)
        );
    }
}

/// Every file under a folder, with its bytes.
fn contents(home: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let files = walkdir::WalkDir::new(home)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    files
        .map(|path| (path.clone(), fs::read(path).unwrap_or_default()))
        .collect()
}

fn refuse_and_change_nothing(home: &Path) -> String {
    let before = contents(home);
    let message = refuse(home, &["sync", "."]);
    assert!(
        message.contains("--force") && contents(home) == before,
        "{message}"
    );
    message
}

#[test]
fn what_sync_did_not_write_between_the_markers_is_kept() {
    let filled = home_with(TREE.replace("tree", "greedy"));
    succeed(filled.path(), &["sync", "."]);
    let filled = String::from_utf8(page(filled.path())).unwrap();
    let texts = [
        TREE.replace("<!-- /", "My own words.\n<!-- /"),
        TREE.replace(
            "<!-- /",
            "\n## A section\n\nThe end marker is misplaced.\n\n<!-- /",
        ),
        filled.replace("plays greedily", "is greedy"),
        filled.replace("plays greedily", "plays *greedily*"),
        filled.replace("**Alice** plays", "Alice plays"),
        filled.replace("greedily,", "greedily;"),
        filled.replace("| 1 |\n", "| 1 | an excess cell |\n"),
        filled.replace("\n<link", "\n[mine]: page.md\n\n<link"),
        filled.replace("<!-- stonetrace-hash", "---\n\n<!-- stonetrace-hash"),
        filled.replace("\nThe first mistake", "\n- The first mistake"),
        filled.replace("\nThe first mistake", "\n> The first mistake"),
        filled.replace("<!-- /", "A line of mine.\n<!-- /"),
        filled.replacen("-->\n", "-->\nA line of mine.\n", 1),
    ];
    for text in texts {
        let home = home_with(&text);
        fs::write(home.path().join("good.md"), TREE).unwrap();
        assert!(refuse_and_change_nothing(home.path()).contains("page.md: line 1"));
        assert_eq!(
            run(home.path(), &["sync", "--check", "page.md"])
                .status
                .code(),
            Some(1)
        );
        succeed(home.path(), &["sync", ".", "--force"]);
        succeed(home.path(), &["sync", "--check", "."]);
    }
    // Neither other settings, nor other line ends, nor a move into a quote is an edit of the output.
    let quoted: String = filled.lines().map(|line| format!("> {line}\n")).collect();
    for text in [
        filled.replacen("greedy", "tree", 1),
        filled.replace('\n', "\r\n"),
        quoted,
    ] {
        succeed(home_with(text).path(), &["sync", "."]);
    }
}

#[test]
fn an_edited_figure_stops_every_document() {
    let home = home_with(TREE);
    succeed(home.path(), &["sync", "."]);
    fs::write(home.path().join("page-figures/1-tree.svg"), "mine").unwrap();
    fs::write(home.path().join("a.md"), TREE).unwrap();
    assert!(refuse_and_change_nothing(home.path()).contains("1-tree.svg"));
}

#[test]
fn regions_filled_by_the_first_release_go_forward_with_force() {
    let home = stored("sync");
    let outside = |text: Vec<u8>| {
        let text = String::from_utf8(text).unwrap();
        text.lines()
            .filter(|line| line.starts_with("Mine"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let before = outside(page(home.path()));
    assert!(refuse_and_change_nothing(home.path()).contains("no hash"));
    succeed(home.path(), &["sync", ".", "--force"]);
    succeed(home.path(), &["sync", "--check", "."]);
    assert_eq!((before.len(), outside(page(home.path()))), (3, before));
}

#[test]
fn regions_with_a_hash_of_their_exact_text_go_forward_without_force() {
    let home = stored("sync-hashed");
    let written = String::from_utf8(page(home.path())).unwrap();
    let edited = home_with(written.replace("plays greedily", "is greedy"));
    assert!(refuse_and_change_nothing(edited.path()).contains("edited"));
    succeed(home.path(), &["sync", "."]);
    succeed(home.path(), &["sync", "--check", "."]);
    let synced = String::from_utf8(page(home.path())).unwrap();
    assert!(synced.contains("**Step 3 of 26.**") && !written.contains("**Step 3"));
}

#[test]
fn r_markdown_and_quarto_files_are_filled_outside_their_chunks() {
    let chunks = format!("```{{r setup, echo=FALSE}}\n{TREE}```\n\n```{{bash}}\n{TREE}```\n\n");
    for name in ["notes.Rmd", "notes.rmd", "notes.qmd"] {
        let home = tempdir().unwrap();
        let path = home.path().join(name);
        fs::write(&path, format!("{chunks}:::{{.code-note}}\n{TREE}:::\n")).unwrap();
        assert!(succeed(home.path(), &["sync", "."]).contains(name));
        let synced = fs::read_to_string(path).unwrap();
        let rest = synced.strip_prefix(&chunks).unwrap();
        assert_eq!(rest.matches("-figures/1-tree.svg)").count(), 1, "{name}");
    }
}

#[test]
fn a_save_while_sync_works_is_kept_even_with_force() {
    for force in [false, true] {
        let home = home_with(TREE);
        fs::write(home.path().join("a.md"), TREE).unwrap();
        let documents = Document::read_all(&[home.path().to_owned()]).unwrap();
        fs::write(
            home.path().join("page.md"),
            format!("A new line.\n\n{TREE}"),
        )
        .unwrap();
        let before = contents(home.path());
        let error = Document::write_all(&documents, force).unwrap_err();
        assert!(
            error.is_refusal() && error.to_string().contains("saved while"),
            "{error}"
        );
        assert_eq!(contents(home.path()), before);
    }
}

#[test]
fn every_marker_is_filled() {
    let indented = |text: &str| {
        text.lines()
            .map(|line| format!("    {line}\n"))
            .collect::<String>()
    };
    let documents = [
        (
            "page.md",
            TREE.replace("<!-- ", "<!--").replace(" -->", "-->"),
        ),
        (
            "page.md",
            TREE.replace("<!-- ", "<!--  ").replace("stone", "Stone"),
        ),
        ("page.md", format!("---\n{TREE}---\n")),
        (
            "page.md",
            format!("---\n\nNote: see below\n\n{TREE}\n---\n"),
        ),
        ("page.md", format!("---\ntitle: Mine\n---\n{TREE}")),
        ("page.md", format!("!!! note\n{}", indented(TREE))),
        (
            "page.md",
            format!(
                "???+ tip \"é\"\n\n    Text.\n\n{}",
                indented(&format!("=== \"Tab\"\n\n{}", indented(TREE)))
            ),
        ),
        (
            "page.md",
            format!("Term\n:   Its meaning.\n\n{}", indented(TREE)),
        ),
        (
            "page.md",
            format!(
                "````{{note}}\n```{{tip}}\n{TREE}```\n````\n\n```{{code-block}} md\n{TREE}```\n"
            ),
        ),
        ("page.md", format!(":::{{note}}\n{TREE}:::\n")),
        (
            "page.md",
            format!("{TREE}\n:::{{code-block}} md\n{TREE}:::\n\n```{{python}}\n{TREE}```\n"),
        ),
        (
            "page.mdx",
            format!(
                "<Tabs>\n\n{}\n</Tabs>\n",
                indented(&TREE.replace("<!--", "{ /*").replace("-->", "*/ }"))
            ),
        ),
        ("page.mdx", TREE.to_owned()),
        (
            "page.mdx",
            TREE.replace("<!--", "{/*").replace("-->", "*/}"),
        ),
    ];
    for (name, text) in documents {
        let home = tempdir().unwrap();
        fs::write(home.path().join(name), &text).unwrap();
        assert_eq!(
            run(home.path(), &["sync", "--check", "."]).status.code(),
            Some(1),
            "{text}"
        );
        succeed(home.path(), &["sync", "."]);
        succeed(home.path(), &["sync", "--check", "."]);
        assert_eq!(
            fs::read_to_string(home.path().join(name))
                .unwrap()
                .matches("-tree.svg)")
                .count(),
            1,
            "{text}"
        );
    }
    let home = home_with(format!("Text.\n\n{}", indented(TREE)));
    assert!(
        String::from_utf8(run(home.path(), &["sync", "."]).stderr)
            .unwrap()
            .contains("line 3: this marker is indented")
    );
}

#[test]
fn a_renamed_documents_figures_are_reported_and_removed() {
    for path in [".", "new.md"] {
        let home = home_with(TREE);
        succeed(home.path(), &["sync", "."]);
        fs::rename(home.path().join("page.md"), home.path().join("new.md")).unwrap();
        let check = run(home.path(), &["sync", "--check", path]);
        assert!(
            String::from_utf8(check.stderr)
                .unwrap()
                .contains("page-figures/1-tree.svg")
        );
        assert!(succeed(home.path(), &["sync", path]).contains("removed"));
        assert_eq!(names(home.path()), ["new-figures", "new.md"]);
    }
}

#[test]
fn a_quoted_block_is_left_alone() {
    let text = format!(
        "---\nnote: |\n  <!-- stonetrace -->\n---\n\n```markdown\n{TREE}```\n\nUse `<!-- stonetrace -->`.\n\n    <!-- stonetrace -->\n"
    );
    let home = home_with(&text);
    succeed(home.path(), &["sync", "."]);
    assert_eq!(
        (page(home.path()), names(home.path()).len()),
        (text.into_bytes(), 1)
    );
}

#[test]
fn every_panel_syncs_still_and_live() {
    let panels = [
        "lesson", "stepper", "play", "greedy", "tree", "graph", "heatmap", "board", "step", "lead",
        "cost",
    ];
    let block = |panel, live| {
        format!(
            "- item\n\n  <!-- stonetrace\n  game = 877\n  panel = '{panel}'\n  live = {live}\n  -->\n  <!-- /stonetrace -->\n\n"
        )
    };
    let home = home_with(
        panels
            .iter()
            .flat_map(|panel| [block(panel, false), block(panel, true)])
            .collect::<String>(),
    );
    succeed(home.path(), &["sync", "."]);
    succeed(home.path(), &["sync", "--check", "."]);
    let text = String::from_utf8(page(home.path())).unwrap();
    assert_eq!(
        (
            text.matches("<stonetrace-embed").count(),
            text.matches("<script").count()
        ),
        (panels.len(), 1)
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_document_is_refused_or_settles_with_its_own_text_intact(
        text in "((> |- |  |\t|é)?(<!-- stonetrace panel='board'( -->)?|<!-- /stonetrace -->|-->|```|```\\{note\\}|!!! note|---|<div>|<!--|é|)(\n|\r\n|\n\n| )){0,7}",
    ) {
        let home = home_with(&text);
        let sync = || Document::read_all(&[home.path().to_owned()]);
        match sync() {
            Err(error) => prop_assert!(error.is_refusal()),
            Ok(documents) => {
                Document::write_all(&documents, true).unwrap();
                prop_assert!(sync().unwrap()[0].list_stale_files().is_empty());
                let synced = String::from_utf8(page(home.path())).unwrap();
                prop_assert_eq!(synced.split("<!-- stonetrace").next(), text.split("<!-- stonetrace").next());
                prop_assert!(synced.ends_with(text.rsplit("<!-- /stonetrace -->").next().unwrap()));
            }
        }
    }
}
