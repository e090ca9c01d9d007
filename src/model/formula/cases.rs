//! Splits an expression at its conditions into an ordered list of cases.

use super::nodes::list_conjuncts;
use super::reduction::Reduction;
use super::simplifier::Simplifier;
use crate::model::ir::{Expression, ExpressionKind as Kind};

const MAX_CASES: usize = 10;

/// A case applies if all of its `conditions` hold and no earlier case applies. The last case has none.
pub struct Case {
    pub conditions: Vec<Expression>,
    pub value: Expression,
}

/// Which conditional expressions become cases. The others stay within a case.
#[derive(Clone, Copy)]
pub enum Splitting {
    /// Every one that is always evaluated.
    Nested,
    /// Only those that are the whole right side.
    Outermost,
}

pub fn split_into_cases(
    body: &Expression,
    splitting: Splitting,
    simplifier: &Simplifier,
) -> Option<Vec<Case>> {
    let mut cases = Vec::new();
    let mut pending = vec![Case {
        conditions: Vec::new(),
        value: body.clone(),
    }];
    while let Some(Case { conditions, value }) = pending.pop() {
        let conditional = match splitting {
            Splitting::Nested => list_evaluated_conditionals(&value)
                .into_iter()
                .min_by_key(|conditional| conditional.line),
            Splitting::Outermost => Some(&value).filter(|value| value.kind == Kind::Conditional),
        };
        let Some(conditional) = conditional else {
            cases.push(Case { conditions, value });
            continue;
        };
        if cases.len() + pending.len() + 2 > MAX_CASES {
            return None;
        }
        let condition = &conditional.operands[0];
        let if_true = Case {
            conditions: [&conditions, list_conjuncts(condition)].concat(),
            value: assume_condition(&value, condition, true, simplifier),
        };
        let value = assume_condition(&value, condition, false, simplifier);
        pending.extend([Case { conditions, value }, if_true]);
    }
    Some(cases)
}

/// Returns the conditionals whose condition is tested whenever `expression` is evaluated.
fn list_evaluated_conditionals(expression: &Expression) -> Vec<&Expression> {
    let operands = match expression.split() {
        (Kind::Conditional, [condition, if_true, if_false]) => {
            let mut found = list_evaluated_conditionals(condition);
            found.push(expression);
            let [first, second] = [if_true, if_false].map(list_evaluated_conditionals);
            found.extend(first.into_iter().filter(|conditional| {
                (second.iter()).any(|other| other.operands[0] == conditional.operands[0])
            }));
            return found;
        }
        (Kind::And | Kind::Or, operands) => &operands[..1],
        (Kind::Compare(_), operands) => &operands[..2],
        (Kind::Comprehension(_), operands) => &operands[1..2],
        (Kind::Lambda(_), _) => &[],
        (_, operands) => operands,
    };
    let conditionals = operands.iter().flat_map(list_evaluated_conditionals);
    conditionals.collect()
}

/// Simplifies `expression` for the states in which the truth value of `condition` is `is_true`.
fn assume_condition(
    expression: &Expression,
    condition: &Expression,
    is_true: bool,
    simplifier: &Simplifier,
) -> Expression {
    simplifier.rewrite(expression, &|part| {
        let selected = match part.split() {
            (Kind::Conditional, [test, branches @ ..]) if test == condition => {
                branches[usize::from(!is_true)].clone()
            }
            (Kind::And, [first, rest @ ..]) if first == condition => match is_true {
                true => Reduction::All.combine(rest.to_vec()),
                false => first.clone(),
            },
            _ => return None,
        };
        Some(assume_condition(&selected, condition, is_true, simplifier))
    })
}
