use std::collections::BTreeMap;

use proptest::prelude::*;
use stonetrace::document::report;
use stonetrace::request::Request;

use crate::support::{long_row, request, seeded};

fn files(request: &Request) -> BTreeMap<String, String> {
    let lesson = request.lesson().unwrap();
    let written = |output: stonetrace::document::Output| {
        let (name, mut bytes) = (output.name.clone(), Vec::new());
        output.write(&mut bytes).unwrap();
        (name, String::from_utf8(bytes).unwrap())
    };
    report(&lesson, request.extent().unwrap(), &Default::default())
        .unwrap()
        .into_iter()
        .map(written)
        .collect()
}

fn labels(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap().to_owned())
        .collect()
}

#[test]
fn snapshots() {
    let files = files(&Request::default());
    for name in [
        "tree.dot",
        "graph.dot",
        "tree.svg",
        "graph.svg",
        "heatmap-value.svg",
        "trace.json",
    ] {
        insta::assert_snapshot!(name, files[name]);
    }
}

#[test]
fn every_small_report_is_well_formed_and_repeatable() {
    for game in ["1140", "877", "1406"] {
        for (piles, method) in ["0", "0,0,0", "5,5", "1000000000,1,7,7,0,3"]
            .into_iter()
            .flat_map(|piles| ["plain", "memo", "table"].map(|method| (piles, method)))
        {
            let request = Request {
                method: Some(method.into()),
                ..request(game, piles)
            };
            let first = files(&request);
            for (name, svg) in first.iter().filter(|(name, _)| name.ends_with(".svg")) {
                assert!(
                    !labels(svg).is_empty() && !svg.contains("NaN"),
                    "{game} {piles} {method} {name}"
                );
            }
            assert!(first == files(&request));
        }
    }
}

#[test]
fn a_folded_tree_accounts_for_every_call() {
    for (game, depth) in [
        ("1140", None),
        ("877", None),
        ("1406", None),
        ("1140", Some(3)),
    ] {
        let request = Request {
            depth,
            ..request(game, &long_row(40))
        };
        let labels = labels(&files(&request)["tree.svg"]);
        let drawn = labels
            .iter()
            .filter(|label| label.starts_with("dp("))
            .count();
        let folded = |label: &String| {
            label
                .strip_suffix(" folded")?
                .split(' ')
                .next()?
                .replace(',', "")
                .parse::<usize>()
                .ok()
        };
        assert_eq!(
            drawn + labels.iter().filter_map(folded).sum::<usize>(),
            request.lesson().unwrap().trace().unwrap().stats.calls,
            "{game}"
        );
    }
}

#[test]
#[cfg(feature = "export")]
fn the_cells_of_a_large_heatmap_are_not_blurred() {
    use stonetrace::figure::{self, Figure, Finish, Format, Spec, Theme};
    let spec = Spec {
        show: "move".parse().unwrap(),
        ..Figure::Heatmap.into()
    };
    let scene = figure::scene(&request("877", &long_row(40)).lesson().unwrap(), &spec).unwrap();
    let bytes = scene
        .encode(
            Format::Png,
            &Finish {
                theme: Theme::LIGHT,
                scale: 1.0,
            },
        )
        .unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let line_size = reader.next_frame(&mut pixels).unwrap().line_size;
    // Left, right, base case, paper, the frame and the line's edges; blurring would add a hundred shades.
    let colours: std::collections::BTreeSet<_> = pixels[300 * line_size..][400..line_size]
        .chunks(4)
        .collect();
    assert!((3..20).contains(&colours.len()), "{}", colours.len());
}

#[test]
fn tied_moves_are_shown_as_tied() {
    assert!(
        labels(&files(&request("1140", "3,3,3,3"))["heatmap-move.svg"]).contains(&"1/2".to_owned())
    );
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_title_stays_text(title in "x([<>&\"'\\\\{}%#`¶\u{1}\u{ffff}]|</script>|<!--|\\{\\{|\\PC){0,12}") {
        let request = Request { title: Some(title.clone()), players: Some(format!("<b>{{value}}`,{}", "## x¶")), ..Request::default() };
        let (files, shown) = (files(&request), request.lesson().unwrap().title());
        for (_, svg) in files.iter().filter(|(name, _)| name.ends_with(".svg")) {
            let document = roxmltree::Document::parse(svg).unwrap();
            prop_assert!(document.descendants().find(|node| node.has_tag_name("title")).unwrap().text().unwrap().starts_with(&shown));
        }
        let tags = |html: &str| html.matches("<script").count() + html.matches("</script").count() + html.matches("<!--").count() + html.matches("<b>").count();
        prop_assert_eq!(tags(&files["index.html"]), tags(&stonetrace::document::page(&Request::default().lesson().unwrap(), &Default::default()).unwrap()));
    }
}

#[test]
fn a_game_that_is_perfect_play_is_drawn_once() {
    let count = |piles| {
        let labels = labels(&files(&request("1140", piles))["greedy.svg"]);
        labels
            .iter()
            .filter(|label| label.starts_with("1. "))
            .count()
    };
    assert_eq!([count("10,8,6,4,2"), count("2,7,9,4,4")], [1, 2]);
}

#[test]
fn a_folded_graph_draws_or_counts_every_move_between_its_states() {
    use stonetrace::figure::{self, Figure, Theme};
    for (game, piles) in [("1140", 40), ("877", 40), ("1406", 60)] {
        let lesson = request(game, &long_row(piles)).lesson().unwrap();
        let scene = figure::scene(&lesson, &Figure::Graph.into()).unwrap();
        let labels = labels(&scene.to_svg(&Theme::LIGHT).unwrap());
        let problem = lesson.problem();
        let is_drawn = |state| labels.contains(&problem.state_name(state));
        let states = problem
            .game()
            .table_order(piles)
            .filter(|&state| is_drawn(state));
        let moves = states
            .flat_map(|state| (0..problem.move_count(state)).map(move |choice| (state, choice)));
        let between = moves.filter(|&(state, choice)| is_drawn(problem.play(state, choice).next));
        let count = |text: &str, before: &str| {
            let rest = text.split_once(before).map_or("0", |(_, rest)| rest);
            rest.split(' ').next().unwrap().parse::<usize>().unwrap()
        };
        let told =
            count(&scene.description, "joined by ") + count(&labels.join(" "), "leaves out ");
        assert_eq!(told, between.count(), "{game}");
    }
}

#[test]
fn a_table_whose_argument_falls_has_a_hop_for_each_move() {
    use std::ops::Range;
    use std::sync::Arc;

    use stonetrace::figure::{self, Figure, Theme};
    use stonetrace::game::{About, Axis, Game, Move, Problem, Scoring, State};
    use stonetrace::lesson::Lesson;

    /// One pile at a time, with the count of piles left as the state.
    struct Countdown;
    impl Game for Countdown {
        fn about(&self) -> About {
            let left = Axis {
                name: "k",
                meaning: "piles left",
            };
            About::new("countdown", "Countdown", Scoring::Lead, &[left])
        }
        fn start(&self, n: usize) -> State {
            State(n, 0)
        }
        fn remaining(&self, n: usize, state: State) -> Range<usize> {
            n - state.0..n
        }
        fn move_count(&self, _: usize, state: State) -> usize {
            state.0.min(1)
        }
        fn play(&self, n: usize, State(left, _): State, _: usize) -> Move {
            Move {
                taken: n - left..n - left + 1,
                next: State(left - 1, 0),
            }
        }
        fn is_base_case(&self, _: usize, state: State) -> bool {
            state.0 == 0
        }
        fn table_order(&self, n: usize) -> Box<dyn Iterator<Item = State>> {
            Box::new((0..=n).map(|left| State(left, 0)))
        }
    }
    // In rows of ten, three of 35 hops are cut in two. The legend has one more.
    for (piles, heads) in [(5, 6), (35, 39)] {
        let problem = Problem::new(Arc::new(Countdown), vec![1; piles]).unwrap();
        let lesson = Lesson::new(problem, Default::default()).unwrap();
        let scene = figure::scene(&lesson, &Figure::Heatmap.into()).unwrap();
        let svg = scene.to_svg(&Theme::LIGHT).unwrap();
        assert_eq!(svg.matches(r##"fill="#087548""##).count(), heads);
    }
}

#[test]
fn a_step_draws_or_counts_every_move_of_its_call() {
    use stonetrace::figure::{self, Figure, Spec, Theme};
    let lesson = request("1140", &long_row(30)).lesson().unwrap();
    let mut counted = 0;
    for step in 1480..1540 {
        let spec = Spec {
            step: Some(step),
            ..Figure::Step.into()
        };
        let labels = labels(
            &figure::scene(&lesson, &spec)
                .unwrap()
                .to_svg(&Theme::LIGHT)
                .unwrap(),
        );
        let more = |label: &String| {
            label
                .strip_prefix('+')?
                .strip_suffix(" more")?
                .parse::<usize>()
                .ok()
        };
        let Some(more) = labels.iter().find_map(more) else {
            continue;
        };
        let drawn = labels
            .iter()
            .filter(|label| label.starts_with("take "))
            .count();
        let open = labels
            .iter()
            .find(|label| label.starts_with("Open calls"))
            .unwrap();
        let reach: usize = open
            .rsplit_once(',')
            .unwrap()
            .1
            .trim_end_matches(')')
            .parse()
            .unwrap();
        assert_eq!(drawn + more, 2 * reach, "step {step}");
        counted += 1;
    }
    assert!(counted > 10);
}
