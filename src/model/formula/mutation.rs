//! Finds the side effects that a formula cannot express.

use super::nodes::{get_method_call, is_new_list};
use super::reduction::Reduction;
use crate::model::ir::{
    CollectionType, Expression, ExpressionKind as Kind, Function, Name, Statement, StatementKind,
    UnaryOperator, list_functions, walk_expressions, walk_statements,
};
use crate::model::runtime::library::is_mutating;
use crate::model::structure::Structure;

/// Each `append` costs a pass over its function, so a function with more is not analysed.
const MAX_APPENDS: usize = 32;

/// Whether the memoised function, or one that it uses, may change anything but its own variables and private lists.
pub fn may_have_side_effect(structure: &Structure) -> bool {
    let memoised = &*structure.memoised;
    let mut functions = list_functions(&structure.body);
    functions.retain(|function| function.cache.is_none());
    let mut pending = vec![memoised];
    while let Some(function) = pending.pop() {
        if has_mutation(function) {
            return true;
        }
        let callees = functions.extract_if(.., |callee| function.mentions(&callee.name));
        pending.extend(callees.map(|callee| &**callee));
    }
    false
}

/// For `name.append(item)`, returns the name and the item.
pub fn match_append(statement: &Statement) -> Option<(&Name, &Expression)> {
    let (StatementKind::Evaluate, [call]) = (&statement.kind, &statement.expressions[..]) else {
        return None;
    };
    match get_method_call(call)? {
        (list, method, [item]) if **method == *"append" => Some((list.get_name()?, item)),
        _ => None,
    }
}

fn has_mutation(function: &Function) -> bool {
    let statements = || walk_statements(&function.body);
    if statements().filter_map(match_append).count() > MAX_APPENDS {
        return true;
    }
    let returns_collection = statements().any(|statement| {
        matches!(statement.kind, StatementKind::Return) && is_collection(&statement.expressions[0])
    });
    statements().any(|statement| {
        let mut expressions = statement.expressions.iter().flat_map(Expression::walk);
        match (&statement.kind, &statement.expressions[..]) {
            _ if let Some((name, item)) = match_append(statement) => {
                !is_private_list(function, name) || item.walk().any(is_mutating_call)
            }
            (StatementKind::Delete | StatementKind::Global(_) | StatementKind::Nonlocal(_), _) => {
                true
            }
            // An augmented assignment changes a list or a set in place.
            (StatementKind::AugmentedAssign(_), [value, _])
                if returns_collection || is_collection(value) =>
            {
                true
            }
            (StatementKind::Assign | StatementKind::AugmentedAssign(_), [_, targets @ ..])
                if !targets.iter().all(is_local_target) =>
            {
                true
            }
            _ => expressions.any(is_mutating_call),
        }
    })
}

fn is_collection(value: &Expression) -> bool {
    use CollectionType::Set;
    is_new_list(value)
        || matches!(value.kind, Kind::Collection(Set) | Kind::Comprehension(Set))
        || matches!(value.get_call(), Some(("list" | "set" | "sorted", _)))
}

fn is_local_target(target: &Expression) -> bool {
    target.walk().all(|part| match &part.kind {
        Kind::Name(name) => !name.starts_with("self."),
        kind => matches!(kind, Kind::Collection(_)),
    })
}

fn is_mutating_call(expression: &Expression) -> bool {
    match (expression.get_call(), get_method_call(expression)) {
        (Some((name, _)), _) => name == "next" || is_mutating(name),
        (_, Some((_, method, _))) => is_mutating(&format!(".{method}")),
        _ => false,
    }
}

/// Whether `name` only ever holds a list that `function` creates, appends to, tests and reduces.
fn is_private_list(function: &Function, name: &Name) -> bool {
    let is_name = |expression: &Expression| expression.get_name() == Some(name);
    let count_statements = |is_counted: &dyn Fn(&Statement) -> bool| {
        (walk_statements(&function.body).filter(|statement| is_counted(statement))).count()
    };
    let creation_count = count_statements(&|statement| {
        matches!(
            (&statement.kind, &statement.expressions[..]),
            (StatementKind::Assign, [value, target]) if is_name(target) && is_new_list(value)
        )
    });
    let use_count = count_statements(&|statement| match statement.kind {
        StatementKind::If => is_name(&statement.expressions[0]),
        _ => match_append(statement).is_some_and(|(list, _)| list == name),
    });
    let expressions = || walk_expressions(&function.body);
    let reads = expressions().filter_map(|part| match part.kind {
        Kind::Conditional | Kind::Unary(UnaryOperator::Not) => part.operands.first(),
        _ => Reduction::match_call(part)?.1.first(),
    });
    let read_count = reads.filter(|part| is_name(part)).count();
    creation_count > 0
        && (function.parameters.iter()).all(|parameter| parameter.name != *name)
        && expressions().filter(|part| is_name(part)).count()
            == creation_count + use_count + read_count
}
