//! What the names that the memoised function does not bind stand for.

use rustc_hash::FxHashMap;

use super::nodes::get_integer;
use crate::model::Literal;
use crate::model::ir::{
    BinaryOperator, Expression, ExpressionKind as Kind, Function, Name, Statement, StatementKind,
    UnaryOperator, list_functions, walk_expressions, walk_statements,
};
use crate::model::runtime::library;
use crate::model::structure::Structure;

/// The functions that a formula rewrites, or prints in mathematical notation.
const INTERPRETED_FUNCTIONS: [&str; 13] = [
    "abs", "all", "any", "bool", "float", "int", "max", "min", "print", "prod", "range",
    "reversed", "sum",
];

pub struct OuterScope<'a> {
    /// Each name that the file binds in any scope, with its value if one assignment is its only binding.
    bindings: FxHashMap<&'a Name, Option<&'a Expression>>,
}

impl<'a> OuterScope<'a> {
    pub fn new(structure: &'a Structure) -> Self {
        let mut scope = Self {
            bindings: FxHashMap::default(),
        };
        let bodies = list_functions(&structure.body)
            .into_iter()
            .map(|function| &function.body);
        for block in bodies.chain([&structure.body]) {
            walk_statements(block).for_each(|statement| scope.add_bindings(statement));
        }
        scope
    }

    fn add_bindings(&mut self, statement: &'a Statement) {
        let mut names = statement.list_targets();
        let mut value = None;
        match (&statement.kind, &statement.expressions[..]) {
            (StatementKind::Assign, [assigned, target]) if target.get_name().is_some() => {
                value = Some(assigned);
            }
            (StatementKind::Define(function), _) => {
                names.push(&function.name);
                names.extend(function.parameters.iter().map(|parameter| &parameter.name));
            }
            (StatementKind::Import(imports), _) => {
                let aliases = imports.iter().filter(|(name, qualified)| {
                    library::qualify(name).as_deref() != Some(qualified)
                });
                names.extend(aliases.map(|(name, _)| name));
            }
            _ => {}
        }
        for name in names {
            let entry = self.bindings.entry(name);
            entry.and_modify(|value| *value = None).or_insert(value);
        }
    }

    /// Whether `function` calls a name that has a fixed meaning in a formula, and that the file also binds.
    pub fn has_redefined_call(&self, function: &Function) -> bool {
        let mut calls = walk_expressions(&function.body).filter_map(Expression::get_call);
        calls.any(|(name, _)| {
            INTERPRETED_FUNCTIONS.contains(&name) && self.bindings.contains_key(&Name::from(name))
        })
    }

    /// Returns the one value that the file assigns to the name `expression`, or `expression` if it is not bound.
    fn resolve<'e>(&'e self, expression: &'e Expression) -> Option<&'e Expression> {
        let binding = expression
            .get_name()
            .and_then(|name| self.bindings.get(name));
        binding.copied().unwrap_or(Some(expression))
    }

    /// Returns the value of `expression` if it is a constant such as `10**9 + 7`, or a name for one.
    pub fn find_integer(&self, expression: &Expression) -> Option<i64> {
        fold_integer(self.resolve(expression)?)
    }

    /// Returns the value of `expression` if it is an infinity, or a name that is only ever assigned one.
    pub fn find_infinity(&self, expression: &Expression) -> Option<f64> {
        self.read_infinity(self.resolve(expression)?)
    }

    fn read_infinity(&self, expression: &Expression) -> Option<f64> {
        let is_library_name = |expression: &Expression, expected: &str| {
            (expression.get_name())
                .is_some_and(|name| **name == *expected && !self.bindings.contains_key(name))
        };
        match expression.split() {
            _ if is_library_name(expression, "inf") => Some(f64::INFINITY),
            (Kind::Attribute(name), [module]) if **name == *"inf" => {
                is_library_name(module, "math").then_some(f64::INFINITY)
            }
            (Kind::Unary(UnaryOperator::Negate), [operand]) => Some(-self.read_infinity(operand)?),
            (Kind::Call(_), [callee, argument]) if is_library_name(callee, "float") => {
                let Kind::Constant(Literal::Str(text)) = &argument.kind else {
                    return None;
                };
                library::parse_float(text).filter(|value| value.is_infinite())
            }
            _ => None,
        }
    }
}

fn fold_integer(expression: &Expression) -> Option<i64> {
    match expression.split() {
        (Kind::Binary(BinaryOperator::Add), [left, right]) => {
            fold_integer(left)?.checked_add(fold_integer(right)?)
        }
        (Kind::Binary(BinaryOperator::Power), [base, exponent]) => {
            fold_integer(base)?.checked_pow(fold_integer(exponent)?.try_into().ok()?)
        }
        _ => get_integer(expression),
    }
}
