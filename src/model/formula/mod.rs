//! The recurrence of a memoised function, as a textbook typesets it.
//!
//! [`execution`] turns the function's body into one expression, [`cases`] splits that at its conditions, and [`tex`]
//! prints each case. Every step returns `None` where its result would not equal the function.

mod cases;
mod environment;
mod execution;
mod loops;
mod mutation;
mod nodes;
mod reduction;
mod scope;
mod simplifier;
mod tex;

use self::cases::{Case, Splitting};
use self::scope::OuterScope;
use self::simplifier::Simplifier;
pub(crate) use self::tex::IVERSON_BRACKET;
use super::structure::Structure;
use crate::math::{Formula, MathMode};

/// Returns a display formula for each case. The first case whose condition holds applies.
/// A minimum over an empty range is infinity, and a maximum is minus infinity.
pub(super) fn derive_formula(structure: &Structure) -> Option<Vec<Formula>> {
    let cases = derive_cases(structure)?.into_iter();
    Some(cases.map(|(_, formula)| formula).collect())
}

/// Returns each case as IR and as a formula.
fn derive_cases(structure: &Structure) -> Option<Vec<(Case, Formula)>> {
    let scope = OuterScope::new(structure);
    if scope.has_redefined_call(&structure.memoised) || mutation::may_have_side_effect(structure) {
        return None;
    }
    // By induction, the function returns booleans if its body does whenever its recursive calls do.
    let (simplifier, body) = [true, false].into_iter().find_map(|returns_boolean| {
        let simplifier = Simplifier::new(structure, returns_boolean);
        let body = execution::execute_function(&structure.memoised, &scope, &simplifier)?;
        (!returns_boolean || simplifier.is_boolean(&body)).then_some((simplifier, body))
    })?;
    let typeset_case = |(case, tex): (Case, String)| {
        Some((
            case,
            Formula::parse_standalone(&tex, MathMode::Display).ok()?,
        ))
    };
    [Splitting::Nested, Splitting::Outermost]
        .into_iter()
        .find_map(|splitting| {
            let cases = cases::split_into_cases(&body, splitting, &simplifier)?;
            let formulas = tex::print_cases(&cases, &simplifier)?;
            cases.into_iter().zip(formulas).map(typeset_case).collect()
        })
}

#[cfg(test)]
mod tests;
