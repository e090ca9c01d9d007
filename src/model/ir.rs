//! The intermediate representation of a model. The bytecode, the formula and the labels are all made from it.

use std::sync::Arc;

use super::Literal;

pub type Name = Arc<str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    Invert,
    Not,
    /// The functions `abs`, `int` and `bool`.
    Absolute,
    ToInteger,
    ToBoolean,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    /// The functions `min` and `max` on two values.
    Minimum,
    Maximum,
}

impl BinaryOperator {
    /// Returns the operator's symbol, or the function's name, in Python.
    pub fn get_symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::FloorDivide => "//",
            Self::Modulo => "%",
            Self::Power => "**",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::Minimum => "min",
            Self::Maximum => "max",
        }
    }

    /// Returns its precedence in Python. A higher one binds more tightly.
    pub fn get_precedence(self) -> u8 {
        match self {
            Self::BitOr => 5,
            Self::BitXor => 6,
            Self::BitAnd => 7,
            Self::ShiftLeft | Self::ShiftRight => 8,
            Self::Add | Self::Subtract => 9,
            Self::Multiply | Self::Divide | Self::FloorDivide | Self::Modulo => 10,
            Self::Power => 12,
            Self::Minimum | Self::Maximum => 13,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Is,
    IsNot,
}

impl Comparator {
    pub fn is_ordering(self) -> bool {
        matches!(
            self,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual
        )
    }

    /// Returns the comparator with the opposite result on numbers.
    pub fn negate(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::In => Self::NotIn,
            Self::NotIn => Self::In,
            Self::Is => Self::IsNot,
            Self::IsNot => Self::Is,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectionType {
    List,
    Tuple,
    Set,
    /// Each item is a tuple of a key and a value.
    Dict,
    Generator,
}

/// Each variant lists the operands of its expression.
#[derive(Clone, Debug, PartialEq)]
pub enum ExpressionKind {
    Constant(Literal),
    /// An attribute of `self` is the global name `self.NAME`.
    Name(Name),
    /// `[object]`
    Attribute(Name),
    /// `[operand]`
    Unary(UnaryOperator),
    /// `[left, right]`
    Binary(BinaryOperator),
    /// Two or more operands.
    And,
    Or,
    /// One operand more than it has comparators.
    Compare(Vec<Comparator>),
    /// `[condition, if_true, if_false]`
    Conditional,
    /// `[object, index]`
    Index,
    /// `[object, start, stop, step]`, with `None` for a missing bound.
    Slice,
    /// The items.
    Collection(CollectionType),
    /// `[item, clause, …]`, where each clause is a `ForClause` or a condition.
    Comprehension(CollectionType),
    /// `[target, iterable]`
    ForClause,
    /// `[callee, argument, …]`, with the call's source text.
    Call(Name),
    /// `[value]`, as an argument.
    Keyword(Name),
    /// `[iterable]`, as an argument or an item.
    Starred,
    /// `[body]`
    Lambda(Vec<Name>),
    /// `[target, value]`
    NamedValue,
    /// The parts of an f-string.
    Format,
    /// A value that the compiler has already put in this register.
    Register(u16),
    /// A construct outside the subset. It is refused only if it is compiled.
    Unsupported(&'static str),
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub line: u32,
    pub kind: ExpressionKind,
    pub operands: Vec<Expression>,
}

/// Ignores line numbers and the source text of calls.
impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        let are_calls = matches!(
            (&self.kind, &other.kind),
            (ExpressionKind::Call(_), ExpressionKind::Call(_))
        );
        (are_calls || self.kind == other.kind) && self.operands == other.operands
    }
}

impl Expression {
    pub fn new(line: u32, kind: ExpressionKind, operands: Vec<Self>) -> Self {
        Self {
            line,
            kind,
            operands,
        }
    }

    pub fn from_literal(line: u32, literal: Literal) -> Self {
        Self::new(line, ExpressionKind::Constant(literal), Vec::new())
    }

    pub fn from_name(line: u32, name: &str) -> Self {
        Self::new(line, ExpressionKind::Name(name.into()), Vec::new())
    }

    pub fn create_call(callee: Self, arguments: impl IntoIterator<Item = Self>) -> Self {
        let (line, text) = (callee.line, callee.get_name().cloned().unwrap_or_default());
        Self::new(
            line,
            ExpressionKind::Call(text),
            [callee].into_iter().chain(arguments).collect(),
        )
    }

    /// Returns the kind and the operands, for a pattern.
    pub fn split(&self) -> (&ExpressionKind, &[Self]) {
        (&self.kind, &self.operands)
    }

    pub fn get_name(&self) -> Option<&Name> {
        match &self.kind {
            ExpressionKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// For a call of a named function, returns the name and the arguments.
    pub fn get_call(&self) -> Option<(&str, &[Self])> {
        match self.split() {
            (ExpressionKind::Call(_), [callee, arguments @ ..]) => {
                Some((callee.get_name()?, arguments))
            }
            _ => None,
        }
    }

    /// Iterates over this expression and all expressions within it, in pre-order.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let expression = stack.pop()?;
            stack.extend(expression.operands.iter().rev());
            Some(expression)
        })
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.walk()
            .any(|part| part.get_name().is_some_and(|other| **other == *name))
    }

    /// Returns the names that assigning to this expression binds.
    pub fn list_targets(&self) -> Vec<&Name> {
        match &self.kind {
            ExpressionKind::Name(name) => vec![name],
            ExpressionKind::Collection(_) => {
                self.operands.iter().flat_map(Self::list_targets).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns its value if it is written out in full, as `[1, -2]` is.
    pub fn to_literal(&self) -> Option<Literal> {
        let convert = |items: &[Self]| {
            items
                .iter()
                .map(Self::to_literal)
                .collect::<Option<Vec<_>>>()
        };
        Some(match self.split() {
            (ExpressionKind::Constant(literal), _) => literal.clone(),
            (ExpressionKind::Unary(UnaryOperator::Negate), [operand]) => {
                match operand.to_literal()? {
                    Literal::Int(value) => Literal::Int(value.checked_neg()?),
                    Literal::Float(value) => Literal::Float(-value),
                    _ => return None,
                }
            }
            (ExpressionKind::Collection(CollectionType::List), items) => {
                Literal::List(convert(items)?)
            }
            (ExpressionKind::Collection(CollectionType::Tuple), items) => {
                Literal::Tuple(convert(items)?)
            }
            (ExpressionKind::Collection(CollectionType::Set), items) => {
                Literal::Set(convert(items)?)
            }
            (ExpressionKind::Collection(CollectionType::Dict), items) => {
                let convert_entry = |entry: &Self| {
                    let [key, value] = convert(&entry.operands)?.try_into().ok()?;
                    Some((key, value))
                };
                Literal::Dict(items.iter().map(convert_entry).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

/// Each variant lists the expressions and the blocks of its statement.
#[derive(Clone, Debug)]
pub enum StatementKind {
    /// `[value, target, …]`
    Assign,
    /// `[value, target]`
    AugmentedAssign(BinaryOperator),
    /// `[value]`
    Evaluate,
    /// `[value]`
    Return,
    /// `[target, …]`
    Delete,
    /// `[condition]`, `[body, else]`
    If,
    While,
    /// `[iterable, target]`, `[body, else]`
    For,
    Break,
    Continue,
    /// `[condition]` or `[condition, message]`, with the condition's source text.
    Assert(String),
    /// `[]` or `[message]`, with the exception's name.
    Raise(String),
    Global(Vec<Name>),
    Nonlocal(Vec<Name>),
    /// Each local name with its qualified name. The local name of a star import is `*`.
    Import(Vec<(Name, Name)>),
    /// A method is a global function named `self.NAME`.
    Define(Arc<Function>),
    Unsupported(&'static str),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub line: u32,
    pub kind: StatementKind,
    pub expressions: Vec<Expression>,
    pub blocks: Vec<Vec<Statement>>,
}

impl Statement {
    pub fn new(line: u32, kind: StatementKind, expressions: Vec<Expression>) -> Self {
        Self {
            line,
            kind,
            expressions,
            blocks: Vec::new(),
        }
    }

    /// Returns the variables that this statement assigns, without those of its blocks.
    pub fn list_targets(&self) -> Vec<&Name> {
        let targets = match self.kind {
            StatementKind::Assign | StatementKind::AugmentedAssign(_) | StatementKind::For => {
                &self.expressions[1..]
            }
            _ => &[],
        };
        let named_values = (self.expressions.iter().flat_map(Expression::walk))
            .filter(|part| part.kind == ExpressionKind::NamedValue)
            .map(|part| &part.operands[0]);
        targets
            .iter()
            .chain(named_values)
            .flat_map(Expression::list_targets)
            .collect()
    }
}

/// Iterates over the statements of `block` and of its blocks, but not those of the functions that it defines.
pub fn walk_statements(block: &[Statement]) -> impl Iterator<Item = &Statement> {
    let mut stack: Vec<_> = block.iter().rev().collect();
    std::iter::from_fn(move || {
        let statement = stack.pop()?;
        stack.extend(statement.blocks.iter().flatten().rev());
        Some(statement)
    })
}

/// Iterates over every expression of [`walk_statements`], at any depth.
pub fn walk_expressions(block: &[Statement]) -> impl Iterator<Item = &Expression> {
    walk_statements(block)
        .flat_map(|statement| &statement.expressions)
        .flat_map(Expression::walk)
}

/// Returns the functions that `block` defines, at any depth, each before those that it contains.
pub fn list_functions(block: &[Statement]) -> Vec<&Arc<Function>> {
    let mut functions = Vec::new();
    for statement in walk_statements(block) {
        if let StatementKind::Define(function) = &statement.kind {
            functions.push(function);
            functions.extend(list_functions(&function.body));
        }
    }
    functions
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: Name,
    /// The lines of its `def` and of its last statement.
    pub line: u32,
    pub end_line: u32,
    pub parameters: Vec<Parameter>,
    pub docstring: Option<String>,
    pub cache: Option<Cache>,
    pub body: Vec<Statement>,
}

impl Function {
    /// Returns its name without `self.`.
    pub fn get_short_name(&self) -> &str {
        self.name.trim_start_matches("self.")
    }

    /// Whether its body, or that of a function within it, mentions `name`.
    pub fn mentions(&self, name: &str) -> bool {
        let nested = list_functions(&self.body)
            .into_iter()
            .map(|function| &**function);
        [self].into_iter().chain(nested).any(|function| {
            let defaults = function
                .parameters
                .iter()
                .flat_map(|parameter| &parameter.default);
            (walk_expressions(&function.body).chain(defaults.flat_map(Expression::walk)))
                .any(|part| part.get_name().is_some_and(|other| **other == *name))
        })
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub annotation: Option<String>,
    pub default: Option<Expression>,
}

/// A `@cache` or `@lru_cache` decorator.
#[derive(Clone, Copy, Debug)]
pub struct Cache {
    pub line: u32,
    /// `None` if the cache is unbounded.
    pub max_size: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub docstring: Option<String>,
    pub body: Vec<Statement>,
    /// Each `# choice:` comment as a format string, with the line that it labels.
    pub labels: Vec<(u32, Expression)>,
}
