//! Prints a case as LaTeX. No bracket stretches, because a browser may have no font for tall ones.

use super::cases::Case;
use super::nodes::{
    DEPTH_SEPARATOR, create_call, create_integer, get_boolean, get_integer, get_range,
    list_conjuncts, remove_operand_one,
};
use super::reduction::{Reduction, is_plain_argument};
use super::simplifier::Simplifier;
use crate::model::Literal;
use crate::model::ir::{
    BinaryOperator as Binary, CollectionType, Comparator, Expression, ExpressionKind as Kind,
    Function, Name, UnaryOperator,
};

/// Opens a condition that counts as 1 or 0.
pub(crate) const IVERSON_BRACKET: &str = r"\lbrack";
/// A case with more glyphs is harder to read than its source.
const MAX_GLYPHS: usize = 200;
const MAX_LIMIT_LINES: usize = 5;
const VARIABLE_FONT: &str = r"\textit";
const FUNCTION_FONT: &str = r"\mathrm";

/// How tightly the outermost operator of a printed expression binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Conditional,
    /// `and` and `or`, which are always bracketed within each other.
    Logical,
    Not,
    Comparison,
    /// The bit operators, on whose precedence languages disagree.
    Bitwise,
    Modulo,
    /// A large operator, or a sum that ends in one. Its body would extend over whatever follows.
    LargeOperator,
    Sum,
    Negation,
    Quotient,
    Product,
    Power,
    Atom,
}

type Printed = (String, Precedence);

fn bracket_below(minimum: Precedence, (tex, precedence): Printed) -> String {
    match precedence < minimum {
        true => format!("({tex})"),
        false => tex,
    }
}

pub fn print_cases(cases: &[Case], simplifier: &Simplifier) -> Option<Vec<String>> {
    let function = &*simplifier.structure.memoised;
    let parameters = function
        .parameters
        .iter()
        .map(|parameter| Expression::from_name(0, &parameter.name));
    let left_side = create_call(&function.name, parameters);
    let parts = cases
        .iter()
        .flat_map(|case| case.conditions.iter().chain([&case.value]));
    let mut printer = Printer {
        simplifier,
        function,
        free_names: (parts.chain([&left_side]).flat_map(Expression::walk))
            .filter_map(Expression::get_name)
            .filter(|name| !name.contains(DEPTH_SEPARATOR))
            .collect(),
        bound_names: Vec::new(),
    };
    let print_case = |case: &Case| {
        let mut tex = format!(
            "{} = {}",
            printer.print(&left_side)?.0,
            printer.print_value(&case.value)?
        );
        if !case.conditions.is_empty() {
            let condition = Reduction::All.combine(case.conditions.clone());
            let condition = printer.print_operand(&condition, Precedence::Logical)?;
            tex += &format!(r" \qquad \text{{if }} {condition}");
        } else if cases.len() > 1 {
            tex += r" \qquad \text{otherwise}";
        }
        (count_glyphs(&tex) <= MAX_GLYPHS).then_some(tex)
    };
    cases.iter().map(print_case).collect()
}

/// Estimates the number of glyphs: a command counts as one, unless it has an argument.
fn count_glyphs(tex: &str) -> usize {
    let count_in_part = |part: &str| {
        let rest = part.trim_start_matches(|character: char| character.is_ascii_alphabetic());
        let glyphs = rest
            .chars()
            .filter(|&character| !"{}_^ ".contains(character));
        glyphs.count() + usize::from(!rest.starts_with('{'))
    };
    tex.split('\\').map(count_in_part).sum()
}

/// Escapes `text` for the argument of `\text`.
fn escape_text(text: &str) -> String {
    let escape = |character: char| match character {
        '_' => r"\_".to_owned(),
        _ if character.is_ascii_alphanumeric() || r#"".*?()"#.contains(character) => {
            character.into()
        }
        _ => format!(r"{{\char{}}}", u32::from(character)),
    };
    text.chars().map(escape).collect()
}

/// A longer ASCII `name` is set in `font`.
fn print_identifier(name: &str, font: &str) -> String {
    match name.len() {
        1 if name != "_" => name.to_owned(),
        _ if name.is_ascii() => format!("{font}{{{}}}", escape_text(name)),
        _ => format!(r"\text{{{}}}", escape_text(name)),
    }
}

fn print_literal(literal: &Literal) -> Printed {
    let tex = match literal {
        Literal::Float(value) if value.is_infinite() => {
            literal.to_string().replace("inf", r"\infty")
        }
        Literal::Int(_) | Literal::Float(_) => match literal.to_string().split_once('e') {
            Some(("1", exponent)) => return (format!("10^{{{exponent}}}"), Precedence::Power),
            Some((mantissa, exponent)) => format!(r"({mantissa} \cdot 10^{{{exponent}}})"),
            None => literal.to_string(),
        },
        Literal::Str(_) => format!(r"\texttt{{{}}}", escape_text(&literal.to_string())),
        _ => format!(
            r"\text{{{}}}",
            escape_text(&literal.to_string().to_lowercase())
        ),
    };
    match tex.starts_with('-') {
        true => (tex, Precedence::Negation),
        false => (tex, Precedence::Atom),
    }
}

fn get_comparator_symbol(comparator: Comparator) -> &'static str {
    match comparator {
        Comparator::Equal => "=",
        Comparator::NotEqual => r"\ne",
        Comparator::Less => "<",
        Comparator::LessOrEqual => r"\le",
        Comparator::Greater => ">",
        Comparator::GreaterOrEqual => r"\ge",
        Comparator::In => r"\in",
        Comparator::NotIn => r"\notin",
        Comparator::Is => r"\text{ is }",
        Comparator::IsNot => r"\text{ is not }",
    }
}

struct Printer<'a> {
    simplifier: &'a Simplifier<'a>,
    function: &'a Function,
    free_names: Vec<&'a Name>,
    /// The bound variables in scope, innermost last, each with its LaTeX.
    bound_names: Vec<(Name, String)>,
}

impl Printer<'_> {
    fn print_name(&self, name: &Name, font: &str) -> String {
        if let Some((_, tex)) = self.bound_names.iter().rfind(|(other, _)| other == name) {
            return tex.clone();
        }
        let is_unambiguous = |short: &&str| self.free_names.iter().all(|other| ***other != **short);
        let short = name.strip_prefix("self.").filter(is_unambiguous);
        print_identifier(short.unwrap_or(name), font)
    }

    /// Brings a bound variable into scope, with primes if another name in scope is printed the same.
    fn bind_name(&mut self, name: &Name) -> String {
        let mut tex = print_identifier(
            name.split(DEPTH_SEPARATOR).next().unwrap_or(name),
            VARIABLE_FONT,
        );
        while self.bound_names.iter().any(|(_, other)| *other == tex)
            || (self.free_names.iter()).any(|other| self.print_name(other, VARIABLE_FONT) == tex)
        {
            tex.push('\'');
        }
        self.bound_names.push((name.clone(), tex.clone()));
        tex
    }

    /// Runs `print`, and then ends the scope of the variables that it has bound.
    fn print_in_scope<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> T {
        let outer_count = self.bound_names.len();
        let printed = print(self);
        self.bound_names.truncate(outer_count);
        printed
    }

    fn print_operand(&mut self, operand: &Expression, minimum: Precedence) -> Option<String> {
        Some(bracket_below(minimum, self.print(operand)?))
    }

    /// Prints a side of an equation or of a comparison.
    fn print_value(&mut self, value: &Expression) -> Option<String> {
        let (tex, precedence) = self.print(value)?;
        let has_relation = value
            .walk()
            .any(|part| matches!(part.kind, Kind::Compare(_)));
        let minimum = match has_relation {
            true => Precedence::Bitwise,
            false => Precedence::Logical,
        };
        Some(bracket_below(minimum, (tex, precedence)))
    }

    /// Prints an operand of arithmetic. A condition is in Iverson brackets, which make it 1 or 0.
    fn print_number(&mut self, operand: &Expression) -> Option<Printed> {
        let printed = self.print(operand)?;
        Some(match self.simplifier.is_boolean(operand) {
            true => (
                format!(r"{IVERSON_BRACKET} {} \rbrack", printed.0),
                Precedence::Atom,
            ),
            false => printed,
        })
    }

    fn print_list(&mut self, items: &[Expression]) -> Option<String> {
        let items = items
            .iter()
            .map(|item| self.print_operand(item, Precedence::Logical));
        Some(items.collect::<Option<Vec<_>>>()?.join(", "))
    }

    fn print(&mut self, expression: &Expression) -> Option<Printed> {
        let atom = match expression.split() {
            (Kind::Constant(literal), _) => return Some(print_literal(literal)),
            (Kind::Unary(operator), [operand]) => return self.print_unary(*operator, operand),
            (Kind::Binary(operator), [left, right]) => {
                return self.print_binary(*operator, left, right);
            }
            // Python's `and` and `or` select an operand, which the words do not say of a number.
            (Kind::And | Kind::Or, operands)
                if operands
                    .iter()
                    .any(|operand| self.simplifier.is_number(operand)) =>
            {
                return None;
            }
            (kind @ (Kind::And | Kind::Or), operands) => {
                let word = if *kind == Kind::And { "and" } else { "or" };
                let operands = operands.iter().map(|operand| {
                    let (tex, precedence) = self.print(operand)?;
                    Some(match precedence == Precedence::LargeOperator {
                        true => format!("({tex})"),
                        false => bracket_below(Precedence::Not, (tex, precedence)),
                    })
                });
                let operands = operands.collect::<Option<Vec<_>>>()?;
                let separator = format!(r" \mathbin{{\text{{ {word} }}}} ");
                return Some((operands.join(&separator), Precedence::Logical));
            }
            (Kind::Compare(comparators), [first, rest @ ..]) => {
                let mut tex = self.print_operand(first, Precedence::Modulo)?;
                for (&comparator, operand) in comparators.iter().zip(rest) {
                    let operand = match comparator {
                        Comparator::In | Comparator::NotIn => self.print_domain(operand)?,
                        _ => self.print_operand(operand, Precedence::Modulo)?,
                    };
                    tex += &format!(" {} {operand}", get_comparator_symbol(comparator));
                }
                return Some((tex, Precedence::Comparison));
            }
            (Kind::Conditional, [condition, if_true, if_false]) => {
                let is_nested = expression
                    .walk()
                    .skip(1)
                    .any(|part| part.kind == Kind::Conditional);
                if is_nested && self.simplifier.structure.is_recursive(expression) {
                    return None;
                }
                let tex = format!(
                    r"{} \text{{ if }} {} \text{{ else }} {}",
                    self.print_operand(if_true, Precedence::Bitwise)?,
                    self.print_operand(condition, Precedence::Logical)?,
                    self.print_operand(if_false, Precedence::Bitwise)?
                );
                return Some((tex, Precedence::Conditional));
            }
            (Kind::Call(_), _) => return self.print_call(expression),
            (Kind::Name(name), _) => self.print_name(name, VARIABLE_FONT),
            (Kind::Attribute(name), [object]) => {
                let object = self.print_operand(object, Precedence::Atom)?;
                format!("{object}.{}", print_identifier(name, FUNCTION_FONT))
            }
            (Kind::Index, [object, index]) => {
                let object = self.print_operand(object, Precedence::Atom)?;
                format!("{object}[{}]", self.print(index)?.0)
            }
            (Kind::Slice, [object, bounds @ ..]) => {
                let is_omitted = |bound: &Expression| bound.kind == Kind::Constant(Literal::None);
                let bound_count = if is_omitted(&bounds[2]) { 2 } else { 3 };
                let object = self.print_operand(object, Precedence::Atom)?;
                let bounds = bounds[..bound_count]
                    .iter()
                    .map(|bound| match is_omitted(bound) {
                        true => Some(String::new()),
                        false => self.print_operand(bound, Precedence::Bitwise),
                    });
                format!(
                    "{object}[{}]",
                    bounds.collect::<Option<Vec<_>>>()?.join(" : ")
                )
            }
            (Kind::Collection(collection), items) => match (collection, self.print_list(items)?) {
                (CollectionType::Tuple, tex) if items.len() == 1 => format!("({tex},)"),
                (CollectionType::Tuple, tex) => format!("({tex})"),
                (CollectionType::List, tex) => format!(r"\langle {tex} \rangle"),
                (CollectionType::Set, tex) => format!(r"\{{{tex}\}}"),
                _ => return None,
            },
            (Kind::Keyword(name), [value]) => {
                format!(
                    "{} = {}",
                    print_identifier(name, FUNCTION_FONT),
                    self.print_value(value)?
                )
            }
            (Kind::Lambda(parameters), [body]) if parameters.len() == 1 => {
                self.print_in_scope(|printer| {
                    let parameter = printer.bind_name(&parameters[0]);
                    Some(format!(
                        r"{parameter} \mapsto {}",
                        printer.print_value(body)?
                    ))
                })?
            }
            _ => return None,
        };
        Some((atom, Precedence::Atom))
    }

    fn print_unary(&mut self, operator: UnaryOperator, operand: &Expression) -> Option<Printed> {
        let (prefix, precedence, printed) = match operator {
            UnaryOperator::Not => (r"\text{not }", Precedence::Not, self.print(operand)?),
            UnaryOperator::Negate => ("-", Precedence::Negation, self.print_number(operand)?),
            UnaryOperator::Invert => (r"{\sim}", Precedence::Negation, self.print_number(operand)?),
            _ => return None,
        };
        let operand = bracket_below(Precedence::Power, printed);
        Some((format!("{prefix}{operand}"), precedence))
    }

    fn print_binary(
        &mut self,
        operator: Binary,
        left: &Expression,
        right: &Expression,
    ) -> Option<Printed> {
        use Precedence::{
            Atom, Bitwise, LargeOperator, Modulo, Negation, Power, Product, Quotient, Sum,
        };
        let is_power_of_two = operator == Binary::ShiftLeft && get_integer(left) == Some(1);
        let ends_in_reduction = Reduction::match_generator(right).is_some();
        let (left, right) = (self.print_number(left)?, self.print_number(right)?);
        let (symbol, left_minimum, right_minimum, precedence) = match operator {
            _ if is_power_of_two => return Some((format!("2^{{{}}}", right.0), Power)),
            Binary::Power => {
                return Some((
                    format!("{}^{{{}}}", bracket_below(Atom, left), right.0),
                    Power,
                ));
            }
            Binary::Add | Binary::Subtract if ends_in_reduction => (
                operator.get_symbol(),
                LargeOperator,
                LargeOperator,
                LargeOperator,
            ),
            Binary::Add if !right.0.starts_with('-') => ("+", Sum, Sum, Sum),
            Binary::Add | Binary::Subtract => (operator.get_symbol(), Sum, Quotient, Sum),
            Binary::Multiply if left.1 == Negation => (r"\cdot", Negation, Product, Negation),
            Binary::Multiply => (r"\cdot", Product, Product, Product),
            Binary::Divide | Binary::FloorDivide => ("/", Product, Power, Quotient),
            Binary::Modulo => (r"\bmod", Power, Power, Modulo),
            Binary::ShiftLeft => (r"\ll", Power, Power, Bitwise),
            Binary::ShiftRight => (r"\gg", Power, Power, Bitwise),
            Binary::BitAnd => (r"\mathbin{\&}", Power, Power, Bitwise),
            Binary::BitOr => (r"\mathbin{|}", Power, Power, Bitwise),
            Binary::BitXor => (r"\oplus", Power, Power, Bitwise),
            Binary::Minimum | Binary::Maximum => return None,
        };
        let tex = format!(
            "{} {symbol} {}",
            bracket_below(left_minimum, left),
            bracket_below(right_minimum, right)
        );
        Some(match operator {
            Binary::FloorDivide => (format!(r"\lfloor {tex} \rfloor"), Atom),
            _ => (tex, precedence),
        })
    }

    fn print_call(&mut self, call: &Expression) -> Option<Printed> {
        if let Some((reduction, item, clauses)) = Reduction::match_generator(call) {
            return self
                .print_in_scope(|printer| printer.print_reduction(reduction, item, clauses));
        }
        let (callee, arguments) = call.operands.split_first()?;
        let tex = match call.get_call() {
            Some(("int", [operand])) if self.simplifier.is_boolean(operand) => {
                return self.print_number(operand);
            }
            Some(("abs", [operand])) => format!(r"\lvert {} \rvert", self.print(operand)?.0),
            Some((name @ ("min" | "max"), _)) => {
                format!(r"\{name}({})", self.print_list(arguments)?)
            }
            // The left side has no defaults and no keywords.
            Some((name, _))
                if *name == *self.function.name
                    && (arguments.len() != self.function.parameters.len()
                        || !arguments.iter().all(is_plain_argument)) =>
            {
                return None;
            }
            _ => {
                let callee = match callee.get_name() {
                    Some(name) => self.print_name(name, FUNCTION_FONT),
                    None => self.print_operand(callee, Precedence::Atom)?,
                };
                format!("{callee}({})", self.print_list(arguments)?)
            }
        };
        Some((tex, Precedence::Atom))
    }

    fn print_reduction(
        &mut self,
        reduction: Reduction,
        item: &Expression,
        clauses: &[Expression],
    ) -> Option<Printed> {
        let mut lines = Vec::new();
        for clause in clauses {
            match clause.split() {
                (Kind::ForClause, [target, iterable]) => {
                    lines.extend(self.print_iteration(target, iterable)?);
                }
                _ => {
                    for guard in list_conjuncts(clause) {
                        lines.push(self.print_operand(guard, Precedence::Logical)?);
                    }
                }
            }
        }
        if lines.len() > MAX_LIMIT_LINES {
            return None;
        }
        let symbol = match (reduction, get_boolean(item)) {
            (Reduction::Any, Some(true)) | (Reduction::All, Some(false)) => {
                let quantity = if reduction == Reduction::Any {
                    "some"
                } else {
                    "no"
                };
                let tex = format!(
                    r"\text{{there is {quantity} }} {}",
                    self.print_witness(clauses, &lines)?
                );
                return Some((tex, Precedence::Logical));
            }
            (Reduction::Minimum, _) => r"\min",
            (Reduction::Maximum, _) => r"\max",
            (Reduction::Sum, _) => r"\sum",
            (Reduction::Product, _) => r"\prod",
            (Reduction::Any, _) => r"\bigvee",
            (Reduction::All, _) => r"\bigwedge",
            (Reduction::Concatenation, _) => return None,
        };
        let limits = match &lines[..] {
            [line] => line.clone(),
            _ => format!(r"\substack{{{}}}", lines.join(r" \\ ")),
        };
        let body = match reduction {
            Reduction::Sum | Reduction::Product => self.print_number(item)?,
            _ => self.print(item)?,
        };
        let body = match body.1 {
            Precedence::LargeOperator if Reduction::match_generator(item).is_some() => body.0,
            _ => bracket_below(Precedence::Product, body),
        };
        Some((
            format!("{symbol}_{{{limits}}} {body}"),
            Precedence::LargeOperator,
        ))
    }

    /// Prints the variables of `clauses`, followed by their constraints in `lines`.
    fn print_witness(&mut self, clauses: &[Expression], lines: &[String]) -> Option<String> {
        let loops = clauses
            .iter()
            .filter(|clause| clause.kind == Kind::ForClause);
        let targets: Vec<_> = loops.map(|clause| clause.operands[0].clone()).collect();
        let targets = self.print_list(&targets)?;
        Some(format!(r"{targets} \text{{ with }} {}", lines.join(r",\ ")))
    }

    /// Binds the variables of `target`, and returns the lines that restrict them to `iterable`.
    fn print_iteration(
        &mut self,
        target: &Expression,
        iterable: &Expression,
    ) -> Option<Vec<String>> {
        if let Some(("reversed", [inner])) = iterable.get_call() {
            return self.print_iteration(target, inner);
        }
        let (Some(name), Some((start, stop, step))) = (target.get_name(), get_range(iterable))
        else {
            let domain = self.print_domain(iterable)?;
            for name in target.list_targets() {
                self.bind_name(name);
            }
            return Some(vec![format!(r"{} \in {domain}", self.print(target)?.0)]);
        };
        let direction = step.signum();
        let advance = if step > 0 {
            Binary::Add
        } else {
            Binary::Subtract
        };
        let (first, first_relation) = match remove_operand_one(&start, advance) {
            Some(previous) => (previous, "<"),
            None => (&start, r"\le"),
        };
        let (last, last_relation) = match (remove_operand_one(stop, advance), get_integer(stop)) {
            (Some(last), _) => (last.clone(), r"\le"),
            (_, Some(stop)) => (create_integer(stop.checked_sub(direction)?), r"\le"),
            _ => (stop.clone(), "<"),
        };
        let first = self.print_operand(first, Precedence::Modulo)?;
        let last = self.print_operand(&last, Precedence::Modulo)?;
        let residue = self.print_operand(&start, Precedence::Sum)?;
        let variable = self.bind_name(name);
        let mut lines = vec![match direction {
            1 => format!("{first} {first_relation} {variable} {last_relation} {last}"),
            _ => format!("{last} {last_relation} {variable} {first_relation} {first}"),
        }];
        let stride = step.unsigned_abs();
        if stride != 1 {
            lines.push(format!(
                r"{variable} \equiv {residue} \ (\mathrm{{mod}}\ {stride})"
            ));
        }
        Some(lines)
    }

    /// Prints the right side of `∈`. A sequence of distinct constants is written as a set.
    fn print_domain(&mut self, domain: &Expression) -> Option<String> {
        let items = &domain.operands;
        let is_distinct_constant = |(index, item): (usize, &Expression)| {
            item.to_literal().is_some() && !items[..index].contains(item)
        };
        match domain.kind {
            Kind::Collection(CollectionType::List | CollectionType::Tuple)
                if items.iter().enumerate().all(is_distinct_constant) =>
            {
                Some(format!(r"\{{{}\}}", self.print_list(items)?))
            }
            _ => self.print_operand(domain, Precedence::Power),
        }
    }
}
