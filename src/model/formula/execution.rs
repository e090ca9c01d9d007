//! Executes a function's body symbolically, which gives one expression for its result.

use rustc_hash::FxHashSet;

use super::environment::Environment;
use super::mutation::match_append;
use super::nodes::{create_binary, create_constant, create_integer, create_node};
use super::reduction::is_plain_argument;
use super::scope::OuterScope;
use super::simplifier::Simplifier;
use crate::model::Literal;
use crate::model::ir::{
    BinaryOperator, CollectionType, Expression, ExpressionKind as Kind, Function, Name, Statement,
    StatementKind, walk_statements,
};

/// These bound the time and the recursion depth of a derivation.
const MAX_STATEMENTS: usize = 100;
const MAX_LOCAL_NAMES: usize = 100;
const MAX_EXPRESSION_NODES: usize = 600;
const MAX_TOTAL_NODES: usize = 200_000;

/// How control leaves a block, as a decision tree.
pub enum Outcome {
    Next(Environment),
    Continue(Environment),
    Break(Environment),
    Return(Expression),
    /// The line and the condition of a test, with the outcomes where it is true and false.
    Branch(u32, Expression, Box<[Outcome; 2]>),
}

pub struct Executor<'a> {
    pub scope: &'a OuterScope<'a>,
    pub simplifier: &'a Simplifier<'a>,
    local_names: FxHashSet<&'a Name>,
    /// The number of nodes in all expressions built so far.
    node_count: usize,
    pub placeholder_count: u16,
}

pub fn execute_function(
    function: &Function,
    scope: &OuterScope,
    simplifier: &Simplifier,
) -> Option<Expression> {
    let statements = || walk_statements(&function.body);

    let mut executor = Executor {
        scope,
        simplifier,
        local_names: statements().flat_map(Statement::list_targets).collect(),
        node_count: 0,
        placeholder_count: 0,
    };
    let mut environment = Environment::default();
    for parameter in &function.parameters {
        environment.set_value(&parameter.name, Expression::from_name(0, &parameter.name));
        executor.local_names.insert(&parameter.name);
    }
    if statements().count() > MAX_STATEMENTS || executor.local_names.len() > MAX_LOCAL_NAMES {
        return None;
    }
    let outcome = executor.execute_block(&function.body, environment)?;
    executor.convert_to_result(&outcome)
}

impl Executor<'_> {
    /// Returns `expression` unless it, or the derivation so far, is too large.
    pub fn check_size(&mut self, expression: Expression) -> Option<Expression> {
        let size = expression.walk().count();
        self.node_count += size;
        (size <= MAX_EXPRESSION_NODES && self.node_count <= MAX_TOTAL_NODES).then_some(expression)
    }

    pub fn create_conditional(
        &mut self,
        line: u32,
        condition: &Expression,
        [if_true, if_false]: [&Expression; 2],
    ) -> Option<Expression> {
        self.check_size((self.simplifier).create_conditional(line, condition, if_true, if_false))
    }

    fn convert_to_result(&mut self, outcome: &Outcome) -> Option<Expression> {
        match outcome {
            Outcome::Return(value) => Some(value.clone()),
            Outcome::Branch(line, condition, branches) => {
                let if_true = self.convert_to_result(&branches[0])?;
                let if_false = self.convert_to_result(&branches[1])?;
                self.create_conditional(*line, condition, [&if_true, &if_false])
            }
            _ => None,
        }
    }

    pub fn execute_block(&mut self, block: &[Statement], entry: Environment) -> Option<Outcome> {
        let Some((statement, rest)) = block.split_first() else {
            return Some(Outcome::Next(entry));
        };
        let outcome = self.execute_statement(statement, entry)?;
        self.resume_block(outcome, rest)
    }

    /// Executes `block` on each path of `outcome` that reaches it.
    fn resume_block(&mut self, outcome: Outcome, block: &[Statement]) -> Option<Outcome> {
        Some(match outcome {
            Outcome::Next(environment) => self.execute_block(block, environment)?,
            Outcome::Branch(line, condition, branches) => {
                let [if_true, if_false] = branches.map(|branch| self.resume_block(branch, block));
                Outcome::Branch(line, condition, Box::new([if_true?, if_false?]))
            }
            _ => outcome,
        })
    }

    fn execute_statement(
        &mut self,
        statement: &Statement,
        mut environment: Environment,
    ) -> Option<Outcome> {
        match (&statement.kind, &statement.expressions[..]) {
            (StatementKind::Assign, [value, targets @ ..]) => {
                let value = self.evaluate(value, &environment)?;
                for target in targets {
                    self.assign_target(target, value.clone(), &mut environment)?;
                }
            }
            (StatementKind::AugmentedAssign(operator), [value, target]) => {
                let update = create_binary(*operator, target.clone(), value.clone());
                let value = self.evaluate(&update, &environment)?;
                self.assign_target(target, value, &mut environment)?;
            }
            (StatementKind::Evaluate, [call]) if matches!(call.get_call(), Some(("print", _))) => {}
            (StatementKind::Evaluate, _) => {
                let (name, item) = match_append(statement)?;
                let items = create_node(Kind::Collection(CollectionType::List), [item.clone()]);
                let list =
                    create_binary(BinaryOperator::Add, Expression::from_name(0, name), items);
                environment.set_value(name, self.evaluate(&list, &environment)?);
            }
            (StatementKind::Assert(_), _) => {}
            (StatementKind::Return, [value]) => {
                return Some(Outcome::Return(self.evaluate(value, &environment)?));
            }
            (StatementKind::Continue, _) => return Some(Outcome::Continue(environment)),
            (StatementKind::Break, _) => return Some(Outcome::Break(environment)),
            (StatementKind::If, _) => return self.execute_if(statement, environment),
            (StatementKind::For, _) => return self.execute_loop(statement, environment),
            _ => return None,
        }
        Some(Outcome::Next(environment))
    }

    fn execute_if(&mut self, statement: &Statement, entry: Environment) -> Option<Outcome> {
        let condition = self.evaluate(&statement.expressions[0], &entry)?;
        let condition = self.simplifier.convert_to_condition(&condition);
        let if_true = self.execute_block(&statement.blocks[0], entry.clone())?;
        let if_false = self.execute_block(&statement.blocks[1], entry.clone())?;
        let (Outcome::Next(first), Outcome::Next(second)) = (&if_true, &if_false) else {
            let branches = Box::new([if_true, if_false]);
            return Some(Outcome::Branch(statement.line, condition, branches));
        };
        let mut merged = entry;
        merged.values.clear();
        for (name, value) in &first.values {
            if let Some(other) = second.get_value(name) {
                let value = self.create_conditional(statement.line, &condition, [value, other])?;
                merged.set_value(name, value);
            }
        }
        Some(Outcome::Next(merged))
    }

    fn assign_target(
        &mut self,
        target: &Expression,
        value: Expression,
        environment: &mut Environment,
    ) -> Option<()> {
        match target.split() {
            (Kind::Name(name), _) => environment.set_value(name, value),
            (Kind::Collection(_), targets) => {
                let is_written_out = value.kind == Kind::Collection(CollectionType::Tuple)
                    && value.operands.iter().all(is_plain_argument);
                for (index, target) in targets.iter().enumerate() {
                    let item = match is_written_out {
                        true => value.operands.get(index)?.clone(),
                        false => {
                            create_node(Kind::Index, [value.clone(), create_integer(index as i64)])
                        }
                    };
                    let item = self.check_size(item)?;
                    self.assign_target(target, item, environment)?;
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Substitutes the values of the local variables in `expression`.
    pub fn evaluate(
        &mut self,
        expression: &Expression,
        environment: &Environment,
    ) -> Option<Expression> {
        let (kind, operands) = match expression.split() {
            (Kind::Name(name), _) if let Some(value) = environment.get_value(name) => {
                return self.check_size(value.clone());
            }
            (Kind::Name(name), _) if self.local_names.contains(name) => return None,
            _ if let Some(value) = self.scope.find_infinity(expression) => {
                return Some(create_constant(Literal::Float(value)));
            }
            (Kind::NamedValue | Kind::Lambda(_) | Kind::Unsupported(_), _) => return None,
            // A key function is called at once, so it reads the current values of the variables.
            (Kind::Keyword(_), [argument])
                if let (Kind::Lambda(parameters), [body]) = argument.split() =>
            {
                let mut inner = environment.clone();
                let parameters = parameters.iter().map(|name| inner.bind_name(name));
                let kind = Kind::Lambda(parameters.collect());
                let lambda = create_node(kind, [self.evaluate(body, &inner)?]);
                (expression.kind.clone(), vec![lambda])
            }
            (Kind::Comprehension(_), [item, clauses @ ..]) => {
                let operands = self.evaluate_comprehension(item, clauses, environment.clone())?;
                (expression.kind.clone(), operands)
            }
            (kind, operands) => {
                let operands = operands.iter().map(|part| self.evaluate(part, environment));
                (kind.clone(), operands.collect::<Option<_>>()?)
            }
        };
        let evaluated = Expression::new(expression.line, kind, operands);
        self.check_size(self.simplifier.simplify(evaluated))
    }

    fn evaluate_comprehension(
        &mut self,
        item: &Expression,
        clauses: &[Expression],
        mut environment: Environment,
    ) -> Option<Vec<Expression>> {
        let mut operands = Vec::new();
        for clause in clauses {
            operands.push(match clause.split() {
                (Kind::ForClause, [target, iterable]) => {
                    let iterable = self.evaluate(iterable, &environment)?;
                    create_node(
                        Kind::ForClause,
                        [environment.bind_target(target)?, iterable],
                    )
                }
                _ => (self.simplifier).convert_to_condition(&self.evaluate(clause, &environment)?),
            });
        }
        operands.insert(0, self.evaluate(item, &environment)?);
        Some(operands)
    }
}
