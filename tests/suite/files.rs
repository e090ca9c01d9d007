//! Nothing of the user's is replaced, and nothing is left half written.

use std::fs;

use stonetrace::document::Output;
use stonetrace::host::Folder;
use tempfile::tempdir;

use crate::support::{command, long_row, names, refuse, run, stored, succeed};

#[test]
fn explain_writes_the_report_and_can_run_again() {
    let home = tempdir().unwrap();
    assert!(succeed(home.path(), &["explain"]).contains("index.html"));
    let first = names(&home.path().join("report"));
    for name in [
        "index.html",
        "tree.dot",
        "tree.svg",
        "graph.dot",
        "graph.svg",
        "heatmap-value.svg",
        "heatmap-regret.svg",
        "trace.json",
    ] {
        assert!(first.contains(&name.to_owned()), "{name}");
    }
    succeed(home.path(), &["explain", "1,1,1,2"]);
    assert_eq!(names(&home.path().join("report")), first);
    assert!(
        fs::read_to_string(home.path().join("report/index.html"))
            .unwrap()
            .contains("<title>Stone Game II on 1, 1, 1, 2")
    );
}

#[test]
fn a_users_file_is_replaced_only_by_force() {
    let home = tempdir().unwrap();
    let page = home.path().join("index.html");
    fs::write(&page, "mine").unwrap();
    assert!(refuse(home.path(), &["explain", "-o", "."]).contains("--force"));
    assert_eq!(
        (names(home.path()), fs::read_to_string(&page).unwrap()),
        (vec!["index.html".to_owned()], "mine".to_owned())
    );
    succeed(home.path(), &["explain", "-o", ".", "--force"]);
    let edited = fs::read_to_string(&page).unwrap() + "<p>my notes";
    fs::write(&page, &edited).unwrap();
    refuse(home.path(), &["explain", "1,2,3", "-o", "."]);
    assert_eq!(fs::read_to_string(&page).unwrap(), edited);
}

#[test]
fn draw_replaces_its_own_files_only() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("logo.svg"), "<svg/>").unwrap();
    refuse(home.path(), &["draw", "tree", "-o", "logo.svg"]);
    succeed(home.path(), &["draw", "tree", "-o", "figures/tree.svg"]);
    succeed(home.path(), &["draw", "graph", "-o", "figures/tree.svg"]);
    for name in ["tree.tex", "tree.dot", "tree.svg"] {
        succeed(home.path(), &["draw", "tree", "-o", name]);
        let edited = fs::read_to_string(home.path().join(name))
            .unwrap()
            .replace("dp(0,1)", "the start");
        fs::write(home.path().join(name), &edited).unwrap();
        refuse(home.path(), &["draw", "tree", "-o", name]);
        assert_eq!(fs::read_to_string(home.path().join(name)).unwrap(), edited);
    }
    assert_eq!(
        fs::read_to_string(home.path().join("logo.svg")).unwrap(),
        "<svg/>"
    );
}

#[test]
#[cfg(feature = "export")]
fn an_edit_to_a_picture_or_a_pdf_is_kept() {
    let home = tempdir().unwrap();
    for name in ["tree.png", "tree.gif", "tree.pdf"] {
        let path = home.path().join(name);
        succeed(home.path(), &["draw", "tree", "1,2", "-o", name]);
        succeed(home.path(), &["draw", "tree", "1,2,3", "-o", name]);
        let written = fs::read(&path).unwrap();
        let (mut retouched, annotated) = (
            written.clone(),
            [&written[..], b"\n1 0 obj\nstartxref\n9\n%%EOF"].concat(),
        );
        retouched[written.len() / 2] ^= 1;
        for edited in [retouched, annotated] {
            fs::write(&path, &edited).unwrap();
            assert!(refuse(home.path(), &["draw", "tree", "-o", name]).contains("--force"));
            assert!(fs::read(&path).unwrap() == edited);
        }
        succeed(home.path(), &["draw", "tree", "-o", name, "--force"]);
    }
}

#[test]
fn other_line_ends_are_no_edit() {
    let home = tempdir().unwrap();
    succeed(home.path(), &["explain", "-o", "."]);
    succeed(home.path(), &["draw", "tree", "-o", "own.svg"]);
    for path in names(home.path()).iter().map(|name| home.path().join(name)) {
        fs::write(
            &path,
            fs::read_to_string(&path).unwrap().replace('\n', "\r\n"),
        )
        .unwrap();
    }
    succeed(home.path(), &["explain", "1,2", "-o", "."]);
    succeed(home.path(), &["draw", "graph", "-o", "own.svg"]);
}

#[test]
fn a_different_job_leaves_an_earlier_set() {
    let home = tempdir().unwrap();
    let count = |start: &str| {
        names(home.path())
            .iter()
            .filter(|name| name.starts_with(start) && !name.ends_with(".pdf"))
            .count()
    };
    succeed(home.path(), &["worksheet", "--variants", "3", "-o", "."]);
    succeed(home.path(), &["worksheet", "2,7,9,4,4,3,6,1", "-o", "."]);
    assert_eq!((count("sheet-"), count("sheet.")), (3, 1));
    succeed(
        home.path(),
        &["worksheet", "--variants", "2", "-o", ".", "--force"],
    );
    assert_eq!((count("sheet-"), count("sheet.")), (2, 1));
    succeed(home.path(), &["draw", "tree", "--steps", "1..3", "-o", "."]);
    succeed(
        home.path(),
        &[
            "draw", "tree", "--steps", "1..2", "--format", "tex", "-o", ".",
        ],
    );
    assert_eq!(count("tree-"), 5);
}

#[test]
fn an_answer_key_changes_only_by_force() {
    let home = tempdir().unwrap();
    let read_all = || {
        Vec::from_iter(
            names(home.path())
                .iter()
                .map(|name| fs::read(home.path().join(name)).unwrap()),
        )
    };
    let first_run = ["worksheet", "--variants", "4", "--seed", "7", "-o", "."];
    succeed(home.path(), &first_run);
    let contents = read_all();
    succeed(home.path(), &first_run);
    for [count, seed] in [["3", "8"], ["4", "8"], ["3", "7"]] {
        let message = refuse(
            home.path(),
            &["worksheet", "--variants", count, "--seed", seed, "-o", "."],
        );
        assert!(
            message.contains("key") && message.contains("--force"),
            "{message}"
        );
        assert!(read_all() == contents);
    }
}

#[test]
fn more_frames_of_the_same_run_are_added_and_another_run_replaces_them() {
    let home = tempdir().unwrap();
    let count_frames = |piles, steps| {
        succeed(
            home.path(),
            &["draw", "tree", piles, "--steps", steps, "-o", "."],
        );
        names(home.path()).len() - 1
    };
    assert_eq!(count_frames("2,7,9,4,4", "1..5"), 5);
    assert_eq!(count_frames("2,7,9,4,4", "6..9"), 9);
    assert_eq!(count_frames("2,7,9,4,4", "1..2"), 9);
    assert_eq!(count_frames("1,2,3,4,5", "1..2"), 2);
    let later_steps = ["draw", "tree", "--steps", "6..9", "-o", ".", "--force"];
    assert!(refuse(home.path(), &later_steps[..6]).contains("another run"));
    succeed(home.path(), &later_steps);
    assert_eq!(names(home.path())[..2], [".stonetrace", "tree-006.svg"]);
}

#[test]
fn sync_leaves_the_document_alone_if_a_figure_cannot_be_written() {
    let home = tempdir().unwrap();
    let document = "<!-- stonetrace\npanel = \"board\"\n-->\n<!-- /stonetrace -->\n";
    fs::write(home.path().join("page.md"), document).unwrap();
    fs::write(
        home.path().join("page-figures"),
        "a file, where the directory should be",
    )
    .unwrap();
    assert!(!run(home.path(), &["sync", "page.md"]).status.success());
    assert_eq!(
        fs::read_to_string(home.path().join("page.md")).unwrap(),
        document
    );
}

#[test]
fn a_file_saved_while_a_folder_is_being_made_is_kept() {
    let home = tempdir().unwrap();
    let (folder, path) = (
        Folder {
            path: home.path(),
            job: "test",
            force: false,
        },
        home.path().join("a.txt"),
    );
    folder
        .write(vec![Output::new("a.txt", || Ok("one"))], || ())
        .unwrap();
    let outcome = folder.write(vec![Output::new("a.txt", || Ok("two"))], || {
        fs::write(&path, "my own").unwrap()
    });
    assert!(outcome.unwrap_err().is_refusal());
    assert_eq!(fs::read_to_string(&path).unwrap(), "my own");
}

#[test]
fn the_first_releases_files_are_still_known() {
    let home = stored("files");
    for name in ["tree.svg", "tree.dot", "tree.tex"] {
        succeed(home.path(), &["draw", "tree", "-o", name]);
    }
    succeed(
        home.path(),
        &["draw", "tree", "--steps", "1", "-o", "frames"],
    );
    assert_eq!(
        names(&home.path().join("frames")),
        [".stonetrace", "tree-001.svg"]
    );
    // It had no hash in a picture, so an edit would not show.
    #[cfg(feature = "export")]
    assert!(refuse(home.path(), &["draw", "tree", "-o", "tree.png"]).contains("--force"));
}

#[test]
fn a_refusal_leaves_nothing_behind() {
    let home = tempdir().unwrap();
    refuse(home.path(), &["explain", "2,x"]);
    assert!(
        refuse(
            home.path(),
            &["explain", &long_row(60), "--method", "plain"]
        )
        .contains("2,000,000")
    );
    assert!(refuse(home.path(), &["explain", &long_row(80), "--full"]).contains("--depth"));
    assert_eq!(names(home.path()), [""; 0]);
}

#[test]
fn an_output_that_cannot_be_written_is_exit_1() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("taken"), "").unwrap();
    for arguments in [
        &["explain", "-o", "taken/report"][..],
        &["solve", "--file", "missing.txt"],
    ] {
        assert_eq!(run(home.path(), arguments).status.code(), Some(1));
    }
}

#[test]
fn runs_into_one_folder_take_turns() {
    let home = tempdir().unwrap();
    let start = |piles| {
        command(home.path(), &["explain", piles])
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in ["1,2,3", "4,5,6", "7,8,9"].map(start) {
        assert!(child.wait().unwrap().success());
    }
    let read = |name: &str| fs::read_to_string(home.path().join("report").join(name)).unwrap();
    let winner = ["1, 2, 3", "4, 5, 6", "7, 8, 9"]
        .into_iter()
        .find(|piles| read("tree.dot").contains(piles))
        .unwrap();
    assert!(
        ["graph.svg", "heatmap-lead.svg", "board.svg"]
            .iter()
            .all(|name| read(name).contains(winner))
    );
}
