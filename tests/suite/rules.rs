//! Random rules are built as trees, valued here, and written out for the library to parse.

use proptest::collection::vec;
use proptest::prelude::*;
use stonetrace::request::Request;

use crate::reference::Position;
use crate::support::{request, seeded};

const VARIABLES: [&str; 6] = [
    "gain",
    "taken",
    "left",
    "piles_left",
    "replies",
    "reply_gain",
];
/// Each with how tightly it binds.
const OPERATORS: [(&str, u8); 10] = [
    ("<", 1),
    ("<=", 1),
    (">", 1),
    (">=", 1),
    ("==", 1),
    ("!=", 1),
    ("+", 2),
    ("-", 2),
    ("*", 3),
    ("/", 3),
];

#[derive(Clone, Debug)]
enum Tree {
    Number(f64),
    Variable(usize),
    Minus(Box<Tree>),
    Infix(usize, Box<Tree>, Box<Tree>),
    Call(&'static str, Vec<Tree>),
}

impl Tree {
    /// With no bracket that the usual precedence does not need.
    fn written(&self, at_least: u8, gap: &str) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Variable(at) => VARIABLES[*at].to_owned(),
            Self::Minus(inner) => format!("-{}", inner.written(4, gap)),
            Self::Call(name, arguments) => {
                let arguments: Vec<_> = arguments
                    .iter()
                    .map(|argument| argument.written(0, gap))
                    .collect();
                format!("{name}({gap}{})", arguments.join(&format!(",{gap}")))
            }
            Self::Infix(at, left, right) => {
                let (symbol, binds) = OPERATORS[*at];
                let text = [
                    left.written(binds.max(2), gap),
                    symbol.into(),
                    right.written(binds + 1, gap),
                ]
                .join(gap);
                if binds < at_least {
                    format!("({text})")
                } else {
                    text
                }
            }
        }
    }

    /// `None` after a division by zero.
    fn value(&self, variables: &[f64; 6]) -> Option<f64> {
        let value = match self {
            Self::Number(number) => *number,
            Self::Variable(at) => variables[*at],
            Self::Minus(inner) => -inner.value(variables)?,
            Self::Call(name, arguments) => {
                let mut values = arguments
                    .iter()
                    .map(|each| each.value(variables))
                    .collect::<Option<Vec<_>>>()?;
                values.sort_by(f64::total_cmp);
                match *name {
                    "abs" => values[0].abs(),
                    "min" => values[0],
                    _ => values[values.len() - 1],
                }
            }
            Self::Infix(at, left, right) => {
                let (a, b) = (left.value(variables)?, right.value(variables)?);
                let truths = [a < b, a <= b, a > b, a >= b, a == b, a != b].map(f64::from);
                [&truths[..], &[a + b, a - b, a * b, a / b]].concat()[*at]
            }
        };
        value.is_finite().then_some(value)
    }

    /// The moves of a game in which both sides follow it.
    fn line(&self, mut position: Position) -> Option<Vec<String>> {
        let mut labels = Vec::new();
        while !position.piles.is_empty() {
            let mut best = None;
            for (label, gain, next) in position.moves() {
                let replies: Vec<_> = next.moves().iter().map(|reply| reply.1).collect();
                let counts = [
                    position.piles.len() - next.piles.len(),
                    next.piles.len(),
                    replies.len(),
                ];
                let [taken, piles_left, count] = counts.map(|count| count as i64);
                let (left, reply_gain) = (
                    next.piles.iter().sum(),
                    replies.into_iter().max().unwrap_or(0),
                );
                let score = self.value(
                    &[gain, taken, left, piles_left, count, reply_gain].map(|value| value as f64),
                )?;
                if best.as_ref().is_none_or(|&(most, _, _)| score > most) {
                    best = Some((score, label, next));
                }
            }
            let (_, label, next) = best?;
            labels.push(label);
            position = next;
        }
        Some(labels)
    }
}

fn trees() -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![1 => (0..24).prop_map(|halves| Tree::Number(f64::from(halves) / 2.0)), 2 => (0usize..6).prop_map(Tree::Variable)];
    leaf.prop_recursive(4, 14, 3, |inner| {
        prop_oneof![
            1 => inner.clone().prop_map(|tree| Tree::Minus(tree.into())),
            1 => inner.clone().prop_map(|tree| Tree::Call("abs", vec![tree])),
            3 => (prop_oneof![Just("min"), Just("max")], vec(inner.clone(), 2..4)).prop_map(|(name, trees)| Tree::Call(name, trees)),
            6 => (prop_oneof![0usize..6, 6usize..10, 6usize..10], inner.clone(), inner).prop_map(|(at, a, b)| Tree::Infix(at, a.into(), b.into())),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_rule_plays_what_its_arithmetic_says(tree in trees(), gap in " ?", piles in vec(0i64..10, 4..9), game in "stone-game(-2|-3|)") {
        let rule = tree.written(0, &gap);
        prop_assume!(rule.len() <= 300);
        let asked = Request { rule: Some(rule.clone()), opponent: Some(format!("rule:{rule}")), ..request(&game, &format!("{piles:?}")) };
        let played = asked.lesson().map(|lesson| lesson.comparison().played.labels(lesson.problem()));
        match tree.line(Position::new(&game, &piles)) {
            Some(line) => prop_assert_eq!(played.unwrap(), line, "{}", rule),
            None => prop_assert!(played.unwrap_err().to_string().contains("divides by zero"), "{}", rule),
        }
    }
}
