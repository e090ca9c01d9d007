use std::sync::Arc;

use super::cases::Case;
use super::derive_cases;
use super::nodes::create_node;
use super::reduction::Reduction;
use crate::model::choices::ChoiceStyle;
use crate::model::ir::{Expression, ExpressionKind as Kind, Statement, StatementKind};
use crate::model::structure::Structure;
use crate::model::{Model, compiler, parser};

/// Gives each minimum and maximum the value over an empty range that it has in a formula.
fn add_defaults(expression: &mut Expression) {
    expression.operands.iter_mut().for_each(add_defaults);
    if let Some((reduction @ (Reduction::Minimum | Reduction::Maximum), ..)) =
        Reduction::match_generator(expression)
    {
        let default = create_node(Kind::Keyword("default".into()), [reduction.get_identity()]);
        expression.operands.push(default);
    }
}

fn convert_to_statement(case: &Case) -> Statement {
    let mut expressions = [
        Reduction::All.combine(case.conditions.clone()),
        case.value.clone(),
    ];
    expressions.iter_mut().for_each(add_defaults);
    let [condition, value] = expressions;
    let mut statement = Statement::new(1, StatementKind::If, vec![condition]);
    let result = Statement::new(1, StatementKind::Return, vec![value]);
    statement.blocks = vec![vec![result], Vec::new()];
    statement
}

fn replace_memoised_body(block: &mut [Statement], body: &[Statement]) {
    for statement in block {
        if let StatementKind::Define(function) = &mut statement.kind {
            let function = Arc::make_mut(function);
            match function.cache {
                Some(_) => function.body = body.to_vec(),
                None => replace_memoised_body(&mut function.body, body),
            }
        }
        for inner in &mut statement.blocks {
            replace_memoised_body(inner, body);
        }
    }
}

/// Compiles `source` with the cases of its formula as the body of its memoised function.
fn rebuild_model(source: &str) -> Option<Model> {
    let mut model = Model::parse("model.py", source, None).unwrap();
    let definition = Arc::get_mut(&mut model.definition).unwrap();
    let cases = derive_cases(&definition.structure)?;
    let body: Vec<_> = (cases.iter().map(|(case, _)| convert_to_statement(case))).collect();
    let mut module = parser::parse_module(source).unwrap();
    replace_memoised_body(&mut module.body, &body);
    definition.structure = Structure::new(&module, None).unwrap();
    definition.program = compiler::compile(&definition.structure, &[]).unwrap();
    definition.style = ChoiceStyle::new(&definition.structure);
    Some(model)
}

/// Wraps the statements in `body` in a memoised `f(n)`, whose entry point takes `n` and defines a list `a`.
fn create_source(body: &str) -> String {
    let lines: Vec<_> = body
        .lines()
        .map(|line| format!("        {line}\n"))
        .collect();
    format!(
        "MOD = 5 + 2\nINF = float('inf')\ndef solve(n=3):\n    a = [2, 1, 5, 3, 1, 4, 2, 6, 3, 1, 2, 4]\n    @cache\n    def f(n):\n{}    return f(n)\n",
        lines.concat()
    )
}

fn derive_tex(source: &str) -> Option<Vec<String>> {
    let cases = Model::parse("model.py", source, None)
        .unwrap()
        .derive_formula()?;
    Some(cases.into_iter().map(|case| case.source).collect())
}

fn assert_same_values(source: &str, inputs: impl IntoIterator<Item = Option<String>>) {
    let original = Model::parse("model.py", source, None).unwrap();
    let rebuilt = rebuild_model(source).unwrap_or_else(|| panic!("no formula for\n{source}"));
    for text in inputs {
        let input = original.read_input(text.as_deref(), None).unwrap();
        let [expected, actual] =
            [&original, &rebuilt].map(|model| model.solve(&input, 0).unwrap().value);
        assert_eq!(actual, expected, "input {text:?} of\n{source}");
    }
}

/// Checks that the formula of each body has the body's values, and lists the bodies with their formulas.
fn describe_formulas(bodies: &[&str]) -> String {
    let describe = |body: &&str| {
        let source = create_source(body);
        assert_same_values(&source, (0..10).map(|n| Some(format!("n = {n}"))));
        format!(
            "{body}\n\n    {}\n",
            derive_tex(&source).unwrap().join("\n    ")
        )
    };
    bodies.iter().map(describe).collect::<Vec<_>>().join("\n")
}

#[test]
fn coin_change_has_a_base_case_and_a_guarded_minimum() {
    let source = include_str!("../../../templates/models/coin-change.py");
    let actual = derive_tex(source).unwrap();
    let expected = [
        r"\mathrm{dp}(\textit{remaining}) = 0 \qquad \text{if } \textit{remaining} = 0",
        r"\mathrm{dp}(\textit{remaining}) = \min_{\substack{\textit{coin} \in \textit{coins} \\ \textit{coin} \le \textit{remaining}}} (1 + \mathrm{dp}(\textit{remaining} - \textit{coin})) \qquad \text{otherwise}",
    ];
    assert_eq!(actual, expected);
    assert_same_values(
        source,
        (0..12).map(|amount| Some(format!("coins = [2, 5], amount = {amount}"))),
    );
}

#[test]
fn generator_templates_keep_their_values() {
    assert_same_values(
        include_str!("../../../templates/models/matrix-chain.py"),
        [None, Some("dims = [3, 9, 2, 7, 4, 8]".into())],
    );
    assert_same_values(
        include_str!("../../../templates/models/subtraction-game.py"),
        (0..12).map(|stones| Some(format!("stones = {stones}, moves = [1, 3, 4]"))),
    );
}

#[test]
fn branches_become_cases() {
    let formulas = describe_formulas(&[
        "return 1 if n < 2 else f(n - 1) + f(n - 2)",
        "if n == 0: return 0\nbest = f(n - 1)\nif a[n] <= n: best = max(best, a[n] + f(n - a[n]))\nreturn best",
        "if n < 2: return n\nskip, take = f(n - 1), a[n] + f(n - 2)\nif take > skip: return take\nreturn skip",
        "if n < 1: return 0\ntotal = 1\nif n % 2: total += f(n - 1)\nif n > 3: total += f(n - 3)\nreturn total",
        "if n > 0:\n  if a[n] > 2: return f(n - 1) + 1\nreturn 0",
        "if n < 2: return n == 1\nif a[n] > 1 and not f(n - 1): return True\nreturn f(n - 2)",
        "n -= 1\nprint(n)\nreturn 0 if n < 0 else f(n) + (a[n] > 2)",
    ]);
    insta::assert_snapshot!(formulas);
}

#[test]
fn loops_become_reductions() {
    let formulas = describe_formulas(&[
        "best = 0\nfor k in range(1, n + 1): best = max(best, a[k] + f(n - k))\nreturn best",
        "if n == 0: return 0\nbest = INF\nfor k in range(n):\n  cost = f(k) + a[n - k]\n  if best > cost: best, argument = cost, k\nreturn best",
        "best = -math.inf\nfor c in a:\n  if c > n: continue\n  if c > 2 and c - f(n - c) >= best: best = c - f(n - c)\nreturn max(best, 0)",
        "if n == 0: return 1\ntotal = 0\nfor k in range(n): total += f(k) * f(n - 1 - k)\nreturn total",
        "total = 1\nfor k in range(n - 1, -1, -2): total = (total + f(k)) % MOD\nreturn total",
        "total = 0\nfor j in range(n):\n  for k in range(j):\n    total += f(k) + j\n    total %= MOD\nreturn total",
        "total = 1\nfor k in range(n):\n  if k % 2: total += f(k)\n  else: total -= k\nreturn total",
        "total = 2\nfor k in range(n // 2): total *= f(k)\nreturn total",
        "for c in (1, 3, 4):\n  if c <= n and not f(n - c): return True\nreturn False",
        "for k in range(1, n):\n  if f(k) and a[k] > 4: return False\nreturn True",
        "result = n == 0\nfor c in (2, 5):\n  if c <= n: result |= f(n - c)\nreturn result",
        "for k in range(2, n):\n  if n % k == 0: return 0\nreturn 1 + f(n - 1) if n else 1",
        "options = []\nfor c in (2, 3):\n  if c <= n: options.append(1 + f(n - c))\nreturn min(options) if options else 0",
        "if n < 1: return 0\noptions = [f(n - 1)]\nif n > 2: options.append(f(n - 3) + a[n])\nreturn max(options)",
        "return max((a[k] - f(k) for k in range(n)), default=-1)",
        "return max([f(k) + 1 for k in range(n) if a[k] < a[n]] or [1])",
        "if n == 0: return 0\nbest = inf\nfor k in range(1, n + 1):\n  if k * k > n: break\n  best = min(best, 1 + f(n - k * k))\nreturn best",
        "if n >= 10: return 0\nbest, taken = -inf, 0\nfor k in range(3):\n  if n + k >= 10: break\n  taken += a[n + k]\n  best = max(best, taken - f(n + k + 1))\nreturn best",
    ]);
    insta::assert_snapshot!(formulas);
}

#[test]
fn substitution_does_not_capture_names() {
    let formulas = describe_formulas(&[
        "m = n\nreturn 1 + sum(f(n) * m for n in range(n))",
        "total = 1\nfor k in range(n):\n  x = a[k]\n  total += max(x * k for k in range(3)) + f(k)\nreturn total",
    ]);
    insta::assert_snapshot!(formulas);
}

#[test]
fn operators_are_bracketed_as_a_textbook_reads_them() {
    let formulas = describe_formulas(&[
        "return n - (a[0] - n) + -n * (n + 1) + (-n) ** 2 + -n ** 2",
        "return n + 1 % 3 + (n + 1) % 3 * 2 + n * 2 % 3",
        "return (n + 1) // 2 + n / (2 * a[0]) + n / 2 * 3 + abs(n - 4)",
        "return n >> 1 & 1 | 1 << n + 1 ^ ~n",
        "return not (n > 1 or n in (0, 5)) or n & 4 == 4 and n < 7",
        "return sum(a[k] for k in range(n)) * 2 + len(a[n:]) - max(k for k in a)",
        "return max(a, key=lambda x: x % (n + 1))",
    ]);
    insta::assert_snapshot!(formulas);
}

#[test]
fn inexact_bodies_have_no_formula() {
    for body in [
        "while n > 3: n -= 2\nreturn n",
        "total = 0\nfor k in range(n):\n  if a[k] > 4: break\n  total += f(k)\nreturn total",
        "total = 0\nfor k in range(n):\n  total += 1\n  if k > 2: break\nreturn total",
        "total = 0\nfor k in range(n):\n  if k < 2: break\n  total += k\nreturn total",
        "value = 0\nfor k in range(n): value = value * 10 + a[k]\nreturn value",
        "total = 1\nfor k in range(n): total += total\nreturn total",
        "total = 9\nfor k in range(n): total = (total + k) % MOD\nreturn total",
        "total = 0\nfor k in range(n):\n  total %= MOD\n  total += k\nreturn total",
        "mask = 0\nfor k in range(n): mask |= a[k]\nreturn mask",
        "for k in range(n):\n  if a[k] > 4: return k\nreturn -1",
        "k = 0\nfor k in range(n): pass\nreturn k",
        "best, index = 0, 0\nfor k in range(n):\n  if a[k] > best: best, index = a[k], k\nreturn index",
        "items = [0]\nalias = items\nitems.append(n)\nreturn max(alias)",
        "a[0] += 1\nreturn a[0]",
        "a.append(n)\nreturn max(a)",
        "return a.pop()",
        "return n and 1 + f(n - 1)",
    ] {
        assert_eq!(derive_tex(&create_source(body)), None, "{body}");
    }
}

#[test]
fn redefined_built_ins_and_impure_helpers_have_no_formula() {
    for prelude in [
        "def max(a, b): return a + b\ndef g(n): return n",
        "count = [0]\ndef g(n):\n  count[0] += 1\n  return count[0]",
    ] {
        let source = format!("{prelude}\n@cache\ndef f(n=3): return max(g(n), 1)");
        assert_eq!(derive_tex(&source), None, "{prelude}");
    }
}

#[test]
fn exponential_substitution_has_no_formula() {
    for statement in [
        "n = n * n + n\n",
        "if a[n] > 1:\n  if n > 2: return 0\n  n += 1\n",
    ] {
        let source = create_source(&(statement.repeat(24) + "return n"));
        assert_eq!(derive_tex(&source), None, "{statement}");
    }
}

#[test]
fn names_and_strings_stay_text() {
    let source = r#"
class Solution:
    def solve(self, größe=1):
        self.max_cost = größe
        return self.f(größe)
    @cache
    def f(self, größe):
        return self.max_cost if größe == "}\\x$%" else 0
"#;
    assert_eq!(
        derive_tex(source).unwrap()[0],
        r#"f(\text{gr{\char246}{\char223}e}) = \textit{max\_cost} \qquad \text{if } \text{gr{\char246}{\char223}e} = \texttt{"{\char125}{\char92}{\char92}x{\char36}{\char37}"}"#
    );
}
