//! The symbolic values of a function's local variables.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::nodes::DEPTH_SEPARATOR;
use crate::model::ir::{Expression, ExpressionKind as Kind, Name};

#[derive(Clone, Default)]
pub struct Environment {
    /// Each value is in terms of parameters, outer names and bound variables. An unknown value has no entry.
    pub values: BTreeMap<Name, Rc<Expression>>,
    /// The number of enclosing loops, comprehension clauses and lambdas.
    depth: usize,
}

impl Environment {
    pub fn get_value(&self, name: &str) -> Option<&Expression> {
        self.values.get(name).map(|value| &**value)
    }

    pub fn set_value(&mut self, name: &Name, value: Expression) {
        self.values.insert(name.clone(), Rc::new(value));
    }

    /// Makes `name` a bound variable, and returns its name in the formula.
    pub fn bind_name(&mut self, name: &Name) -> Name {
        let bound = format!("{name}{DEPTH_SEPARATOR}{}", self.depth);
        self.depth += 1;
        self.set_value(name, Expression::from_name(0, &bound));
        bound.into()
    }

    /// Binds the variables of a `for` target, and returns the target with their names in the formula.
    pub fn bind_target(&mut self, target: &Expression) -> Option<Expression> {
        let (kind, operands) = match target.split() {
            (Kind::Name(name), _) => (Kind::Name(self.bind_name(name)), Vec::new()),
            (Kind::Collection(_), items) => {
                let items = items.iter().map(|item| self.bind_target(item));
                (target.kind.clone(), items.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(Expression::new(target.line, kind, operands))
    }
}
