//! Finds a module's memoised function and its entry point, and removes the code that only runs them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::ir::{
    Comparator, Expression, ExpressionKind, Function, Module, Name, Statement, StatementKind,
    list_functions, walk_expressions, walk_statements,
};
use super::runtime::library;
use super::{Literal, SourceError};

/// The name of the function that is added to call a memoised entry point. No Python name can equal it.
const WRAPPER_NAME: &str = "<entry>";
const CONSTRUCTOR_NAME: &str = "self.__init__";

pub struct Structure {
    /// The module's statements, without those that call the model or print.
    pub body: Vec<Statement>,
    pub memoised: Arc<Function>,
    /// The function whose parameters are the input. It may be `memoised`.
    pub entry: Arc<Function>,
    /// The function that the evaluator calls: `entry`, or a wrapper if that is memoised.
    pub main: Arc<Function>,
    /// The functions that can lead to a call of `memoised`, and `memoised` itself.
    pub callers: FxHashSet<Name>,
    /// The arguments of the first call of `entry` that the file makes with literals.
    pub example_call: Option<Vec<(Name, Literal)>>,
}

impl Structure {
    pub fn new(module: &Module, entry_name: Option<&str>) -> Result<Self, SourceError> {
        let (main_guards, mut body): (Vec<_>, Vec<_>) =
            module.body.iter().cloned().partition(is_main_guard);
        let is_decorator =
            |function: &&Arc<Function>| ["cache", "lru_cache"].contains(&&*function.name);
        if let Some(function) = list_functions(&body).into_iter().find(is_decorator) {
            let construct = format!(
                "defining {}, instead of importing it from functools,",
                function.name
            );
            return Err(SourceError::unsupported(function.line, construct));
        }
        let memoised = find_memoised(&body, entry_name)?;
        let mut callers = list_callers(&body, &memoised);
        let entry = find_entry(&body, &memoised, &callers, entry_name)?;
        let script = [remove_calls(&mut body, &callers, &entry)?, main_guards].concat();
        let example_call = walk_expressions(&script).find_map(|call| read_arguments(call, &entry));
        if list_functions(&body)
            .iter()
            .any(|function| *function.name == *CONSTRUCTOR_NAME)
        {
            let call =
                Expression::create_call(Expression::from_name(entry.line, CONSTRUCTOR_NAME), []);
            body.push(Statement::new(
                entry.line,
                StatementKind::Evaluate,
                vec![call],
            ));
        }
        let main = if entry.cache.is_some() {
            create_wrapper(&entry)
        } else {
            entry.clone()
        };
        if entry.cache.is_some() {
            body.push(Statement::new(
                entry.line,
                StatementKind::Define(main.clone()),
                Vec::new(),
            ));
            callers.insert(main.name.clone());
        }
        Ok(Self {
            body,
            memoised,
            entry,
            main,
            callers,
            example_call,
        })
    }

    /// Whether `function` is the entry point, or its name occurs anywhere in the model.
    pub fn is_used(&self, function: &Arc<Function>) -> bool {
        Arc::ptr_eq(function, &self.main)
            || walk_expressions(&self.body).any(|part| part.get_name() == Some(&function.name))
            || list_functions(&self.body)
                .iter()
                .any(|other| other.mentions(&function.name))
    }

    /// Whether `expression`, or a function that it can lead to, changes an argument or an outer variable.
    pub fn has_side_effect(&self, expression: &Expression) -> bool {
        let statement = Statement::new(
            expression.line,
            StatementKind::Evaluate,
            vec![expression.clone()],
        );
        let (callees, others) = (list_functions(&self.body).into_iter())
            .partition(|function| expression.mentions(&function.name));
        let is_impure = |function: &&Arc<Function>| {
            let is_outer =
                |name: &Name| name.starts_with("self.") || !is_bound(&function.body, name);
            walk_statements(&function.body).any(|statement| {
                matches!(
                    statement.kind,
                    StatementKind::Global(_) | StatementKind::Nonlocal(_)
                ) || list_changed_names(statement).into_iter().any(is_outer)
            })
        };
        !list_changed_names(&statement).is_empty()
            || add_callees(callees, others).iter().any(is_impure)
    }

    /// Whether `expression` calls the memoised function, directly or through a helper.
    pub fn is_recursive(&self, expression: &Expression) -> bool {
        expression
            .walk()
            .filter_map(Expression::get_name)
            .any(|name| self.callers.contains(name))
    }
}

/// Whether `statement` is `if __name__ == "__main__"`, which does not run when the file is imported.
fn is_main_guard(statement: &Statement) -> bool {
    let (StatementKind::If, [condition]) = (&statement.kind, &statement.expressions[..]) else {
        return false;
    };
    let name = Expression::from_name(0, "__name__");
    let value = Expression::from_literal(0, Literal::Str("__main__".into()));
    condition.kind == ExpressionKind::Compare(vec![Comparator::Equal])
        && [name, value]
            .iter()
            .all(|operand| condition.operands.contains(operand))
        && statement.blocks[1].is_empty()
}

/// Whether a top-level statement prints or tests.
fn is_report(statement: &Statement) -> bool {
    match (&statement.kind, &statement.expressions[..]) {
        (StatementKind::Assert(_), _) => true,
        (StatementKind::Evaluate, [call]) => {
            call.get_call().is_some_and(|(name, _)| name == "print")
        }
        _ => false,
    }
}

/// Returns the variable at the root of `table[i].get(j)`.
fn find_root_name(expression: &Expression) -> Option<&Name> {
    expression.walk().find_map(Expression::get_name)
}

/// Returns the variables that `statement` assigns, or whose collections it changes, without those of its blocks.
fn list_changed_names(statement: &Statement) -> Vec<&Name> {
    let targets = match statement.kind {
        StatementKind::Delete => &statement.expressions[..],
        StatementKind::Assign | StatementKind::AugmentedAssign(_) | StatementKind::For => {
            &statement.expressions[1..]
        }
        _ => &[],
    };
    let subscripts = (targets.iter().flat_map(Expression::walk))
        .filter(|part| matches!(part.kind, ExpressionKind::Index | ExpressionKind::Slice));
    let receivers = (statement.expressions.iter().flat_map(Expression::walk)).filter_map(|part| {
        let (ExpressionKind::Call(_), [callee, arguments @ ..]) = part.split() else {
            return None;
        };
        match &callee.kind {
            ExpressionKind::Attribute(name) if library::is_mutating(&format!(".{name}")) => {
                Some(callee)
            }
            ExpressionKind::Attribute(name) | ExpressionKind::Name(name)
                if library::is_mutating(name) =>
            {
                arguments.first()
            }
            _ => None,
        }
    });
    let roots = subscripts.chain(receivers).filter_map(find_root_name);
    statement.list_targets().into_iter().chain(roots).collect()
}

/// Like [`list_changed_names`], for the calls of `helpers` that `statement` makes.
fn list_names_changed_by_helpers<'a>(
    statement: &'a Statement,
    helpers: &[&'a Arc<Function>],
) -> Vec<&'a Name> {
    let mut names = Vec::new();
    for (callee, arguments) in
        (statement.expressions.iter().flat_map(Expression::walk)).filter_map(Expression::get_call)
    {
        for helper in helpers.iter().filter(|helper| *helper.name == *callee) {
            for name in walk_statements(&helper.body).flat_map(list_changed_names) {
                if reads_global(helper, name) {
                    names.push(name);
                } else if helper
                    .parameters
                    .iter()
                    .any(|parameter| parameter.name == *name)
                {
                    names.extend(arguments.iter().filter_map(Expression::get_name));
                }
            }
        }
    }
    names
}

fn list_global_functions(body: &[Statement]) -> impl Iterator<Item = &Arc<Function>> {
    body.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Define(function) => Some(function),
        _ => None,
    })
}

/// Returns the global functions that `entry` can lead to, and `entry` itself.
fn list_reachable<'a>(body: &'a [Statement], entry: &'a Arc<Function>) -> Vec<&'a Arc<Function>> {
    let (reached, others) = list_global_functions(body)
        .partition(|function| Arc::ptr_eq(function, entry) || *function.name == *CONSTRUCTOR_NAME);
    add_callees(reached, others)
}

/// Returns `reached`, followed by those of `others` that it can lead to.
fn add_callees<'a>(
    mut reached: Vec<&'a Arc<Function>>,
    mut others: Vec<&'a Arc<Function>>,
) -> Vec<&'a Arc<Function>> {
    let mut index = 0;
    while let Some(&caller) = reached.get(index) {
        reached.extend(others.extract_if(.., |callee| caller.mentions(&callee.name)));
        index += 1;
    }
    reached
}

fn find_named<'a>(body: &'a [Statement], name: &str) -> Result<&'a Arc<Function>, SourceError> {
    let short_name = name.rsplit('.').next().unwrap_or(name);
    (list_global_functions(body)
        .filter(|function| function.get_short_name() == short_name)
        .last())
    .ok_or_else(|| {
        let names: Vec<_> = list_global_functions(body)
            .map(|function| function.get_short_name())
            .collect();
        SourceError::without_line(format!(
            "`function` is {}, but the file defines only {}",
            crate::words::quoted(name),
            names.join(", ")
        ))
    })
}

/// With `entry_name`, only the functions that it can lead to are considered.
fn find_memoised(
    body: &[Statement],
    entry_name: Option<&str>,
) -> Result<Arc<Function>, SourceError> {
    let mut candidates = match entry_name {
        Some(name) => (list_reachable(body, find_named(body, name)?).into_iter())
            .flat_map(|function| [function].into_iter().chain(list_functions(&function.body)))
            .collect(),
        None => list_functions(body),
    };
    candidates.retain(|function| function.cache.is_some());
    match candidates[..] {
        [function] => Ok(function.clone()),
        [first, second, ..] => Err(SourceError::new(
            second.line,
            format!(
                "{} is a second memoised function, after {} on line {}; a model has one. If they are separate solutions, choose one with `function`",
                second.get_short_name(),
                first.get_short_name(),
                first.line
            ),
        )),
        [] => Err(
            match body.iter().find_map(|statement| match statement.kind {
                StatementKind::Unsupported(construct) => Some((statement.line, construct)),
                _ => None,
            }) {
                Some((line, construct)) => SourceError::unsupported(line, construct),
                None => SourceError::without_line(
                    "no function is memoised; put @cache or @lru_cache on the line above the recursive function",
                ),
            },
        ),
    }
}

fn list_callers(body: &[Statement], memoised: &Function) -> FxHashSet<Name> {
    let mut others = list_functions(body);
    let mut callers = vec![memoised.name.clone()];
    let mut index = 0;
    while let Some(callee) = callers.get(index).cloned() {
        let found = others.extract_if(.., |function| function.mentions(&callee));
        callers.extend(found.map(|function| function.name.clone()));
        index += 1;
    }
    callers.into_iter().collect()
}

fn find_entry(
    body: &[Statement],
    memoised: &Arc<Function>,
    callers: &FxHashSet<Name>,
    entry_name: Option<&str>,
) -> Result<Arc<Function>, SourceError> {
    if let Some(name) = entry_name {
        return find_named(body, name).cloned();
    }
    if let Some(method) = find_public_method(body, callers) {
        return Ok(method.clone());
    }
    let is_global = list_global_functions(body).any(|function| Arc::ptr_eq(function, memoised));
    let helpers = if is_global {
        list_reachable(body, memoised)
    } else {
        Vec::new()
    };
    let is_candidate = |function: &&Arc<Function>| {
        let is_direct = match is_global {
            true => {
                callers.contains(&function.name)
                    && !helpers.iter().any(|helper| Arc::ptr_eq(helper, function))
            }
            false => list_functions(&function.body)
                .iter()
                .any(|inner| Arc::ptr_eq(inner, memoised)),
        };
        has_result(function) && is_direct
    };
    let mut candidates: Vec<_> = list_global_functions(body).filter(is_candidate).collect();
    if candidates
        .iter()
        .any(|function| function.mentions(&memoised.name))
    {
        candidates.retain(|function| function.mentions(&memoised.name));
    }
    match candidates[..] {
        [] if is_global => Ok(memoised.clone()),
        [] => Err(SourceError::new(
            memoised.line,
            format!(
                "{} must be defined at the top level, or in a function that returns the answer",
                memoised.name
            ),
        )),
        [function] => Ok(function.clone()),
        _ => {
            let names: Vec<_> = candidates
                .iter()
                .map(|function| function.get_short_name())
                .collect();
            let message = format!(
                "{} each call {}; choose the entry point with `function`",
                names.join(" and "),
                memoised.get_short_name()
            );
            Err(SourceError::new(candidates[1].line, message))
        }
    }
}

fn has_result(function: &Function) -> bool {
    walk_statements(&function.body).any(|statement| matches!(statement.kind, StatementKind::Return))
}

/// A judge calls the one method that no other function calls, which may reach the memo through helpers.
fn find_public_method<'a>(
    body: &'a [Statement],
    callers: &FxHashSet<Name>,
) -> Option<&'a Arc<Function>> {
    let is_public = |method: &&Arc<Function>| {
        method.name.starts_with("self.")
            && callers.contains(&method.name)
            && has_result(method)
            && !list_global_functions(body)
                .any(|other| other.name != method.name && other.mentions(&method.name))
    };
    let mut methods = list_global_functions(body).filter(is_public);
    methods.next().filter(|_| methods.next().is_none())
}

/// Removes and returns the top-level statements that print, test, call the model, or use a result of one that does.
fn remove_calls(
    body: &mut Vec<Statement>,
    callers: &FxHashSet<Name>,
    entry: &Arc<Function>,
) -> Result<Vec<Statement>, SourceError> {
    let reachable: Vec<_> = list_reachable(body, entry).into_iter().cloned().collect();
    let mut results: FxHashSet<Name> = list_global_functions(body)
        .map(|function| function.name.clone())
        .collect();
    results.retain(|name| callers.contains(name));
    results.insert("Solution".into());
    let functions: Vec<_> = list_global_functions(body).cloned().collect();
    let helpers: Vec<_> = functions
        .iter()
        .filter(|function| !callers.contains(&function.name))
        .collect();
    let mut removed = Vec::new();
    for statement in std::mem::take(body) {
        let block = std::slice::from_ref(&statement);
        let is_external = |name: &Name| {
            results.contains(name)
                || ["input", "time", "timeit"].contains(&&**name) && !is_bound(body, name)
        };
        let uses_result = walk_expressions(block)
            .filter_map(Expression::get_name)
            .any(is_external);
        if !uses_result && !is_report(&statement) {
            body.push(statement);
            continue;
        }
        for inner in walk_statements(block) {
            for name in [
                list_changed_names(inner),
                list_names_changed_by_helpers(inner, &helpers),
            ]
            .concat()
            {
                if reachable
                    .iter()
                    .any(|function| reads_global(function, name))
                {
                    let message = format!(
                        "the model reads {name}, which is changed here by a statement that prints, reads input() or calls the model; make {name} a parameter"
                    );
                    return Err(SourceError::new(inner.line, message));
                }
                results.insert(name.clone());
            }
        }
        removed.push(statement);
    }
    Ok(removed)
}

fn is_bound(body: &[Statement], name: &Name) -> bool {
    walk_statements(body).any(|statement| statement.list_targets().contains(&name))
}

/// May return `true` for a name that only a comprehension binds, but never `false` for a global that is read.
fn reads_global(function: &Function, name: &Name) -> bool {
    let is_declared = |statement: &Statement| matches!(&statement.kind, StatementKind::Global(names) if names.contains(name));
    let nested = || {
        walk_statements(&function.body).filter_map(|statement| match &statement.kind {
            StatementKind::Define(inner) => Some(inner),
            _ => None,
        })
    };
    let is_local = function
        .parameters
        .iter()
        .any(|parameter| parameter.name == *name)
        || is_bound(&function.body, name);
    let mut defaults = function
        .parameters
        .iter()
        .flat_map(|parameter| &parameter.default);
    walk_statements(&function.body).any(is_declared)
        || defaults.any(|default| default.mentions(name))
        || !is_local
            && (walk_expressions(&function.body).any(|part| part.get_name() == Some(name))
                || nested().any(|inner| reads_global(inner, name)))
}

fn read_arguments(call: &Expression, entry: &Function) -> Option<Vec<(Name, Literal)>> {
    let (ExpressionKind::Call(_), [callee, arguments @ ..]) = call.split() else {
        return None;
    };
    let (ExpressionKind::Name(name) | ExpressionKind::Attribute(name)) = &callee.kind else {
        return None;
    };
    let read_argument = |(index, argument): (usize, &Expression)| match argument.split() {
        (ExpressionKind::Keyword(name), [value]) => Some((name.clone(), value.to_literal()?)),
        _ => Some((
            entry.parameters.get(index)?.name.clone(),
            argument.to_literal()?,
        )),
    };
    (**name == *entry.get_short_name())
        .then(|| arguments.iter().enumerate().map(read_argument).collect())?
}

fn create_wrapper(function: &Function) -> Arc<Function> {
    let line = function.line;
    let arguments = function
        .parameters
        .iter()
        .map(|parameter| Expression::from_name(line, &parameter.name));
    let call = Expression::create_call(Expression::from_name(line, &function.name), arguments);
    Arc::new(Function {
        name: WRAPPER_NAME.into(),
        cache: None,
        body: vec![Statement::new(line, StatementKind::Return, vec![call])],
        ..function.clone()
    })
}
