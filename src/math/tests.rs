use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Formula, Macros, MathMode, notation};

fn parse(source: &str) -> Formula {
    Formula::parse_standalone(source, MathMode::Display).unwrap()
}

fn get_error(source: &str) -> String {
    let result = Formula::parse_standalone(source, MathMode::Inline).and_then(Formula::typeset);
    result
        .err()
        .unwrap_or_else(|| panic!("{source} is accepted"))
        .to_string()
}

#[test]
fn commands_that_reach_files_or_change_tex_are_errors() {
    for command in [
        "input",
        "include",
        "write",
        "openin",
        "catcode",
        "csname",
        "immediate",
        "usepackage",
        "directlua",
    ] {
        for source in [
            format!("\\{command}{{a}}"),
            format!("\\text{{\\{command}{{a}}}}"),
            format!("\\def\\x{{\\{command}}}\\x"),
        ] {
            assert!(
                get_error(&source).contains(&format!("\\{command}")),
                "{source}"
            );
        }
    }
    assert!(get_error("\\href{https://example.org}{a}").contains("\\href is not supported"));
    assert!(get_error("^^5cinput").contains("cannot typeset"));
}

#[test]
fn characters_that_are_special_in_tex_stay_text() {
    assert_eq!(parse("\\char92 input").to_tex(), "\\backslash input");
    assert_eq!(
        parse("\\verb|\\input{a}%|").to_tex(),
        "\\text{\\ttfamily \\textbackslash{}input\\{a\\}\\%}"
    );
    assert_eq!(parse("a % \\input{b}\n+ c").to_tex(), "a + c");
}

#[test]
fn unbounded_formulas_are_errors() {
    for source in [
        "\\def\\x{\\x\\x}\\x",
        &"{".repeat(5000),
        "\\hspace{9999em}",
        &"x".repeat(10_001),
    ] {
        assert!(get_error(source).contains("cannot typeset"));
    }
}

#[test]
fn the_column_count_of_alignat_is_not_used() {
    assert_eq!(
        parse("\\begin{alignat}{99999999999}a&b\\end{alignat}").to_string(),
        "a b"
    );
}

#[test]
fn macros_apply_to_later_formulas_and_are_expanded() {
    let macros = &mut Macros::default();
    let definitions =
        "\\newcommand{\\opt}[1]{\\mathrm{OPT}(#1)} \\DeclareMathOperator{\\cost}{cost}";
    for _ in 0..2 {
        assert!(
            Formula::parse(definitions, MathMode::Display, macros)
                .unwrap()
                .is_empty()
        );
    }
    let formula = Formula::parse("\\opt{i} + \\cost x", MathMode::Inline, macros).unwrap();
    assert_eq!(
        formula.to_tex(),
        "\\mathrm{OPT}(i) + \\mathop{\\mathrm{cost}}x"
    );
}

#[test]
fn each_unknown_command_is_reported_with_its_line() {
    let errors = Formula::parse(
        "\n\\foo +\n\\baz",
        MathMode::Display,
        &mut Macros::default(),
    )
    .err()
    .unwrap();
    assert!(
        matches!(&errors.0[..], [(1, first), (2, second)] if first.ends_with("\\foo") && second.ends_with("\\baz"))
    );
}

#[test]
fn only_an_explicit_tag_numbers_an_equation() {
    assert_eq!(parse("\\begin{equation}x\\end{equation}").to_string(), "x");
    assert_eq!(parse("\\tag{1} x = y").to_string(), "x = y  (1)");
}

#[test]
fn tex_gets_no_letter_that_its_font_lacks() {
    assert_eq!(
        parse("\\mathbb{R1} \\mathcal{Ab}").to_tex(),
        "\\mathbb{R}\\mathbf{1}\\mathcal{A}\\mathit{b}"
    );
}

#[test]
fn limits_are_stacked_in_display_mode_only() {
    let source = "\\max_{k} \\sum_{i=1}^n a_i + b";
    let inline = Formula::parse_standalone(source, MathMode::Inline).unwrap();
    assert!(parse(source).to_mathml().contains("<munder><mi>max</mi>"));
    assert!(inline.to_mathml().contains("<msub><mi>max</mi>"));
    let omml = format!(
        "<root xmlns:a=\"a\">{}</root>",
        parse(source).to_omml(1800, None)
    );
    let document = roxmltree::Document::parse(&omml).unwrap();
    let sum = document
        .descendants()
        .find(|node| node.has_tag_name("nary"))
        .unwrap();
    let collect_text = |node: roxmltree::Node| {
        node.descendants()
            .filter(|node| node.is_text())
            .filter_map(|node| node.text())
            .collect()
    };
    let parts: Vec<String> = sum.children().skip(1).map(collect_text).collect();
    assert_eq!(parts, ["i=1", "n", "ai"]);
}

#[test]
fn plain_text_keeps_the_meaning() {
    let cases = [
        ("x_{i+1}^2 \\ne -y", "x_(i+1)^2 ≠ −y"),
        ("\\frac{a+b}{2} \\not\\in S", "(a + b)/(2) ∉ S"),
        ("O(n \\log n)", "O(n log n)"),
        (
            "\\begin{cases} 0 & \\text{if } i = n \\\\ 1 \\end{cases}",
            "{0 if i = n; 1 ",
        ),
    ];
    for (source, expected) in cases {
        assert_eq!(parse(source).to_string(), expected);
    }
}

#[test]
fn notation_has_italic_variables_and_upright_names() {
    let cases = [
        ("dp(i,M) = 26 − 16", "\\mathrm{dp}(i,M) = 26 - 16"),
        ("O(n¹²)", "O(n^{12})"),
        ("max over 1 ≤ X", "\\max \\ \\mathrm{over}\\ 1 \\le X"),
    ];
    for (source, expected) in cases {
        assert_eq!(notation::convert_to_tex(source), expected);
    }
}

#[test]
fn a_long_inline_formula_breaks_only_outside_brackets() {
    let source = "f(a + b + c + d) = g[x - y - z] + h(u + v + w)";
    let math = Formula::parse_standalone(source, MathMode::Inline)
        .unwrap()
        .typeset()
        .unwrap();
    let total_width: f32 = math.boxes.iter().map(|math_box| math_box.scene.width).sum();
    assert_eq!(math.boxes.len(), 3);
    assert!((total_width - parse(source).typeset().unwrap().boxes[0].scene.width).abs() < 0.1);
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_notation_converts_to_a_valid_formula(source in "[ -~²³−≤…é石Θ\u{301}\u{a0}]{0,12}") {
        let tex = notation::convert_to_tex(&source);
        prop_assert!(Formula::parse_standalone(&tex, MathMode::Inline).and_then(Formula::typeset).is_ok(), "{tex}");
    }

    #[test]
    fn accepted_formulas_give_well_formed_xml(
        source in r"([a1<&^_{}' ]|\\(frac|sqrt|sum|not|text|hat|mathbf|left\(|right\)|\\|&|char1|char65535|verb!\x01!|color\{red\}|begin\{cases\}|end\{cases\})){1,9}"
    ) {
        if let Ok(math) = Formula::parse_standalone(&source, MathMode::Display).and_then(Formula::typeset) {
            let xml = format!("<root xmlns:a=\"a\">{}{}</root>", math.formula.to_mathml(), math.formula.to_omml(1800, None));
            prop_assert!(roxmltree::Document::parse(&xml).is_ok(), "{xml}");
        }
    }
}
