//! Python source to [`Module`]. This is the only module that uses ruff, whose API is unstable.

use std::ops::Range;
use std::sync::Arc;

use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_python_parser::{Mode, ParseOptions, lexer};
use ruff_text_size::{Ranged, TextSize};

use super::ir::{
    BinaryOperator, Cache, CollectionType, Comparator, Expression, ExpressionKind as Kind,
    Function, Module, Name, Parameter, Statement, StatementKind, UnaryOperator,
};
use super::{Literal, SourceError};

/// These two bound the recursion of every pass over the tree, ruff's destructors included.
const MAX_STATEMENT_OPERATORS: usize = 2_000;
const MAX_NESTING_DEPTH: usize = 64;
const DEFAULT_LRU_CACHE_SIZE: usize = 128;
const LABEL_PREFIX: &str = "choice:";

/// Parses `source`, whose lines must end in line feeds.
pub fn parse_module(source: &str) -> Result<Module, SourceError> {
    let mut lowering = Lowering::new(source)?;
    let options = ParseOptions::from(Mode::Module).with_target_version(ast::PythonVersion::PY311);
    let create_error = |offset, cause: &dyn std::fmt::Display| {
        SourceError::new(
            lowering.get_line(offset),
            format!("invalid Python: {cause}"),
        )
    };
    let parsed = ruff_python_parser::parse(source, options)
        .map_err(|error| create_error(error.location.start(), &error.error))?
        .try_into_module()
        .expect("the mode is Module");
    if let Some(error) = parsed.unsupported_syntax_errors().first() {
        return Err(create_error(error.start(), error));
    }
    let comments = parsed
        .tokens()
        .iter()
        .filter(|token| token.kind() == TokenKind::Comment);
    Ok(Module {
        labels: comments
            .filter_map(|comment| lowering.lower_label(comment))
            .collect(),
        docstring: find_docstring(parsed.suite()),
        body: lowering.lower_block(parsed.suite()),
    })
}

/// The kinds of token that a listing highlights.
#[derive(Clone, Copy)]
pub(crate) enum TokenClass {
    Keyword,
    Literal,
    Comment,
    Docstring,
}

/// Returns the byte range of each highlighted token of `source`, in order.
pub(crate) fn classify_tokens(source: &str) -> Vec<(Range<usize>, TokenClass)> {
    let parsed = ruff_python_parser::parse_unchecked(source, ParseOptions::from(Mode::Module));
    let mut previous = TokenKind::Newline;
    let classify = |token: &Token| {
        let class = match (std::mem::replace(&mut previous, token.kind()), token.kind()) {
            (_, TokenKind::Comment) => TokenClass::Comment,
            (TokenKind::Newline | TokenKind::Indent, TokenKind::String) => TokenClass::Docstring,
            (_, TokenKind::String | TokenKind::Int | TokenKind::Float) => TokenClass::Literal,
            (_, kind) if kind.is_non_soft_keyword() => TokenClass::Keyword,
            _ => return None,
        };
        Some((token.range().into(), class))
    };
    parsed.tokens().iter().filter_map(classify).collect()
}

/// Parses one expression, or returns `None` if `source` is not one.
pub fn parse_expression(source: &str) -> Option<Expression> {
    let mut lowering = Lowering::new(source).ok()?;
    Some(lowering.lower(ruff_python_parser::parse_expression(source).ok()?.expr()))
}

fn find_docstring(block: &[Stmt]) -> Option<String> {
    Some(
        block
            .first()?
            .as_expr_stmt()?
            .value
            .as_string_literal_expr()?
            .value
            .to_string(),
    )
}

struct Lowering<'a> {
    source: &'a str,
    line_starts: Vec<usize>,
    depth: usize,
    /// The name of the current method's first parameter.
    receiver: Option<String>,
    /// The names that the current class body has assigned. Its methods do not see them.
    class_variables: Vec<String>,
    has_class: bool,
}

impl<'a> Lowering<'a> {
    fn new(source: &'a str) -> Result<Self, SourceError> {
        let mut lexer = lexer::lex(source, Mode::Module);
        let (mut operator_count, mut line) = (0, 1);
        loop {
            match lexer.next_token() {
                TokenKind::EndOfFile => break,
                TokenKind::Newline => (operator_count, line) = (0, line + 1),
                TokenKind::NonLogicalNewline => line += 1,
                TokenKind::Comma
                | TokenKind::Int
                | TokenKind::String
                | TokenKind::Rsqb
                | TokenKind::Rpar => {}
                _ => operator_count += 1,
            }
            if operator_count > MAX_STATEMENT_OPERATORS {
                let message = format!(
                    "a statement is past the limit of {MAX_STATEMENT_OPERATORS} names and operators"
                );
                return Err(SourceError::new(line, message));
            }
        }
        Ok(Self {
            source,
            line_starts: source
                .match_indices('\n')
                .map(|(index, _)| index + 1)
                .collect(),
            depth: 0,
            receiver: None,
            class_variables: Vec::new(),
            has_class: false,
        })
    }

    fn get_line(&self, offset: TextSize) -> u32 {
        self.line_starts
            .partition_point(|&start| start <= offset.to_usize()) as u32
            + 1
    }

    /// Returns the source of `node` on one line.
    fn get_text(&self, node: impl Ranged) -> String {
        self.source[node.range()]
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// A comment that is alone on its line labels the next line.
    fn lower_label(&self, comment: impl Ranged) -> Option<(u32, Expression)> {
        let text = self.source[comment.range()][1..]
            .trim()
            .strip_prefix(LABEL_PREFIX)?
            .trim();
        let before = self.source[..comment.start().to_usize()].trim_end_matches([' ', '\t']);
        let line = self.get_line(comment.start());
        let mut label = parse_expression(&format!("rf'''{text} '''"))
            .filter(|label| label.kind == Kind::Format)
            .unwrap_or_else(|| {
                Expression::new(
                    line,
                    Kind::Format,
                    vec![Expression::from_literal(line, Literal::Str(text.into()))],
                )
            });
        set_line(&mut label, line);
        Some((line + u32::from(before.ends_with('\n')), label))
    }

    fn lower_block(&mut self, block: &[Stmt]) -> Vec<Statement> {
        self.depth += 1;
        let mut statements = Vec::new();
        for statement in block {
            match statement {
                Stmt::ClassDef(class) if self.depth == 1 => {
                    statements.extend(self.lower_class(class))
                }
                _ => statements.extend(self.lower_statement(statement)),
            }
        }
        self.depth -= 1;
        statements
    }

    /// Flattens the class that holds the memoised function. Any other class is left undefined.
    fn lower_class(&mut self, class: &ast::StmtClassDef) -> Vec<Statement> {
        let line = self.get_line(class.name.start());
        if class.name.as_str() != "Solution" && !self.source[class.range()].contains("cache") {
            return Vec::new();
        }
        let bases = class
            .arguments
            .as_ref()
            .map(|bases| self.get_text(&**bases));
        let is_plain = class.decorator_list.is_empty()
            && bases.is_none_or(|bases| ["()", "(object)"].contains(&&*bases));
        if std::mem::replace(&mut self.has_class, true) || !is_plain {
            let construct = if is_plain {
                "a second class"
            } else {
                "a class with a base or a decorator"
            };
            return vec![Statement::new(
                line,
                StatementKind::Unsupported(construct),
                Vec::new(),
            )];
        }
        let mut statements = Vec::new();
        for statement in &class.body {
            let target = match statement {
                Stmt::FunctionDef(method) => {
                    let class_variables = std::mem::take(&mut self.class_variables);
                    statements.push(self.lower_function(method, true));
                    self.class_variables = class_variables;
                    continue;
                }
                Stmt::Assign(assign) if matches!(assign.targets[..], [Expr::Name(_)]) => {
                    assign.targets.first()
                }
                Stmt::AnnAssign(assign) => Some(&*assign.target),
                Stmt::Expr(_) | Stmt::Pass(_) | Stmt::Import(_) | Stmt::ImportFrom(_) => None,
                // Its variables would become global.
                _ => {
                    let kind = StatementKind::Unsupported("this statement in a class body");
                    statements.push(Statement::new(
                        self.get_line(statement.start()),
                        kind,
                        Vec::new(),
                    ));
                    continue;
                }
            };
            self.class_variables.extend(
                target
                    .and_then(Expr::as_name_expr)
                    .map(|name| name.id.to_string()),
            );
            statements.extend(self.lower_statement(statement));
        }
        self.class_variables.clear();
        statements
    }

    fn lower_function(&mut self, definition: &ast::StmtFunctionDef, is_method: bool) -> Statement {
        let line = self.get_line(definition.name.start());
        let mut function = Function {
            name: format!(
                "{}{}",
                if is_method { "self." } else { "" },
                definition.name
            )
            .into(),
            line,
            end_line: self.get_line(definition.end()),
            docstring: find_docstring(&definition.body),
            ..Function::default()
        };
        let mut unsupported = definition.is_async.then_some((line, "an async function"));
        for decorator in &definition.decorator_list {
            match self.lower_cache(&decorator.expression) {
                Some(cache) => function.cache = Some(cache),
                None => {
                    unsupported = Some((
                        self.get_line(decorator.start()),
                        "a decorator other than @cache or @lru_cache",
                    ))
                }
            }
        }
        match self.lower_parameters(&definition.parameters) {
            Some(parameters) => function.parameters = parameters,
            None => unsupported = Some((line, "a parameter list with *")),
        }
        let outer_receiver = self.receiver.clone();
        if is_method && !function.parameters.is_empty() {
            self.receiver = Some(function.parameters.remove(0).name.to_string());
        }
        function.body = self.lower_block(&definition.body);
        self.receiver = outer_receiver;
        if let Some((line, construct)) = unsupported {
            function.body.insert(
                0,
                Statement::new(line, StatementKind::Unsupported(construct), Vec::new()),
            );
        }
        Statement::new(line, StatementKind::Define(Arc::new(function)), Vec::new())
    }

    fn lower_cache(&mut self, decorator: &Expr) -> Option<Cache> {
        let call = decorator.as_call_expr();
        let name = self.get_text(call.map_or(decorator, |call| &call.func));
        let size = call.and_then(|call| call.arguments.find_argument_value("maxsize", 0));
        if call.is_some_and(|call| call.arguments.len() > usize::from(size.is_some())) {
            return None;
        }
        let max_size = match (
            name.rsplit('.').next()?,
            size.map(|size| self.lower(size).to_literal()),
        ) {
            ("cache", _) if call.is_none() => None,
            ("lru_cache", None) => Some(DEFAULT_LRU_CACHE_SIZE),
            ("lru_cache", Some(Some(Literal::None))) => None,
            ("lru_cache", Some(Some(Literal::Int(size)))) => {
                Some(usize::try_from(size).unwrap_or(0))
            }
            ("lru_cache", Some(_)) => Some(0),
            _ => return None,
        };
        Some(Cache {
            line: self.get_line(decorator.start()),
            max_size,
        })
    }

    fn lower_parameters(&mut self, parameters: &ast::Parameters) -> Option<Vec<Parameter>> {
        if parameters.vararg.is_some()
            || parameters.kwarg.is_some()
            || !parameters.kwonlyargs.is_empty()
        {
            return None;
        }
        let lower_parameter = |parameter: &ast::ParameterWithDefault| Parameter {
            name: parameter.name().as_str().into(),
            annotation: parameter
                .annotation()
                .map(|annotation| self.get_text(annotation)),
            default: parameter.default().map(|default| self.lower(default)),
        };
        Some(
            parameters
                .iter_non_variadic_params()
                .map(lower_parameter)
                .collect(),
        )
    }

    /// Returns `None` for a statement that has no effect.
    fn lower_statement(&mut self, statement: &Stmt) -> Option<Statement> {
        let line = self.get_line(statement.start());
        let list_names =
            |names: &[ast::Identifier]| names.iter().map(|name| name.as_str().into()).collect();
        let unsupported = |construct| (StatementKind::Unsupported(construct), Vec::new());
        let mut blocks = Vec::new();
        let (kind, expressions) = match statement {
            _ if self.depth > MAX_NESTING_DEPTH => {
                unsupported("nesting past the limit of 64 levels")
            }
            Stmt::FunctionDef(definition) => return Some(self.lower_function(definition, false)),
            Stmt::Pass(_) => return None,
            Stmt::Expr(statement) if statement.value.is_literal_expr() => return None,
            Stmt::Expr(statement) => (StatementKind::Evaluate, vec![self.lower(&statement.value)]),
            Stmt::Return(statement) => (
                StatementKind::Return,
                vec![self.lower_optional(statement.value.as_deref(), line)],
            ),
            Stmt::Assign(assign) => match (&assign.targets[..], &*assign.value) {
                ([Expr::Name(name)], Expr::Lambda(lambda)) if self.class_variables.is_empty() => {
                    self.lower_named_lambda(name, lambda)
                }
                (targets, value) => (
                    StatementKind::Assign,
                    self.lower_all([value].into_iter().chain(targets)),
                ),
            },
            Stmt::AnnAssign(assign) => (
                StatementKind::Assign,
                self.lower_all([assign.value.as_deref()?, &assign.target]),
            ),
            Stmt::AugAssign(assign) => match convert_operator(assign.op) {
                Some(operator) => (
                    StatementKind::AugmentedAssign(operator),
                    self.lower_all([&*assign.value, &assign.target]),
                ),
                None => unsupported("the operator @="),
            },
            Stmt::Delete(delete) => (StatementKind::Delete, self.lower_all(&delete.targets)),
            Stmt::If(statement) => {
                return Some(self.lower_if(
                    &statement.test,
                    &statement.body,
                    &statement.elif_else_clauses,
                ));
            }
            Stmt::While(statement) => {
                blocks = vec![
                    self.lower_block(&statement.body),
                    self.lower_block(&statement.orelse),
                ];
                (StatementKind::While, vec![self.lower(&statement.test)])
            }
            Stmt::For(statement) if !statement.is_async => {
                blocks = vec![
                    self.lower_block(&statement.body),
                    self.lower_block(&statement.orelse),
                ];
                (
                    StatementKind::For,
                    self.lower_all([&*statement.iter, &statement.target]),
                )
            }
            Stmt::Break(_) => (StatementKind::Break, Vec::new()),
            Stmt::Continue(_) => (StatementKind::Continue, Vec::new()),
            Stmt::Assert(assert) => (
                StatementKind::Assert(self.get_text(&*assert.test)),
                self.lower_all([&*assert.test].into_iter().chain(assert.msg.as_deref())),
            ),
            Stmt::Raise(raise) => match raise.exc.as_deref() {
                Some(Expr::Call(call)) => (
                    StatementKind::Raise(self.get_text(&*call.func)),
                    self.lower_all(call.arguments.args.first()),
                ),
                exception => (
                    StatementKind::Raise(
                        exception.map_or("an exception".into(), |name| self.get_text(name)),
                    ),
                    Vec::new(),
                ),
            },
            Stmt::Global(global) => (StatementKind::Global(list_names(&global.names)), Vec::new()),
            Stmt::Nonlocal(nonlocal) => (
                StatementKind::Nonlocal(list_names(&nonlocal.names)),
                Vec::new(),
            ),
            Stmt::Import(import) => (lower_import("", &import.names), Vec::new()),
            Stmt::ImportFrom(import) => {
                let module = import
                    .module
                    .as_ref()
                    .filter(|_| import.level == 0)
                    .map_or("", |module| module.as_str());
                (
                    lower_import(&format!("{module}."), &import.names),
                    Vec::new(),
                )
            }
            Stmt::ClassDef(_) => unsupported("a nested class"),
            Stmt::Try(_) => unsupported("a try statement"),
            Stmt::With(_) => unsupported("a with statement"),
            Stmt::Match(_) => unsupported("a match statement"),
            Stmt::For(_) | Stmt::TypeAlias(_) | Stmt::IpyEscapeCommand(_) => {
                unsupported("this kind of statement")
            }
        };
        Some(Statement {
            line,
            kind,
            expressions,
            blocks,
        })
    }

    fn lower_named_lambda(
        &mut self,
        name: &ast::ExprName,
        lambda: &ast::ExprLambda,
    ) -> (StatementKind, Vec<Expression>) {
        let line = self.get_line(name.start());
        let Some(parameters) = lambda
            .parameters
            .as_ref()
            .map_or(Some(Vec::new()), |list| self.lower_parameters(list))
        else {
            return (
                StatementKind::Unsupported("a parameter list with *"),
                Vec::new(),
            );
        };
        let function = Function {
            name: name.id.as_str().into(),
            line,
            end_line: self.get_line(lambda.end()),
            parameters,
            body: vec![Statement::new(
                line,
                StatementKind::Return,
                vec![self.lower(&lambda.body)],
            )],
            ..Function::default()
        };
        (StatementKind::Define(Arc::new(function)), Vec::new())
    }

    fn lower_if(
        &mut self,
        condition: &Expr,
        body: &[Stmt],
        clauses: &[ast::ElifElseClause],
    ) -> Statement {
        let line = self.get_line(condition.start());
        if self.depth > MAX_NESTING_DEPTH {
            return Statement::new(
                line,
                StatementKind::Unsupported("nesting past the limit of 64 levels"),
                Vec::new(),
            );
        }
        let mut statement = Statement::new(line, StatementKind::If, vec![self.lower(condition)]);
        statement.blocks.push(self.lower_block(body));
        self.depth += 1;
        statement.blocks.push(match clauses.split_first() {
            None => Vec::new(),
            Some((clause, rest)) => match &clause.test {
                Some(condition) => vec![self.lower_if(condition, &clause.body, rest)],
                None => self.lower_block(&clause.body),
            },
        });
        self.depth -= 1;
        statement
    }

    fn lower_all<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<Expression> {
        expressions
            .into_iter()
            .map(|expression| self.lower(expression))
            .collect()
    }

    fn lower_optional(&mut self, expression: Option<&Expr>, line: u32) -> Expression {
        expression.map_or(
            Expression::from_literal(line, Literal::None),
            |expression| self.lower(expression),
        )
    }

    fn lower(&mut self, expression: &Expr) -> Expression {
        let line = self.get_line(expression.start());
        self.depth += 1;
        let (kind, operands) = self.lower_parts(expression, line);
        self.depth -= 1;
        Expression {
            line,
            kind,
            operands,
        }
    }

    fn lower_parts(&mut self, expression: &Expr, line: u32) -> (Kind, Vec<Expression>) {
        let constant = |literal| (Kind::Constant(literal), Vec::new());
        let unsupported = |construct| (Kind::Unsupported(construct), Vec::new());
        let attribute_of_self =
            |name: &str| (Kind::Name(format!("self.{name}").into()), Vec::new());
        match expression {
            _ if self.depth > MAX_NESTING_DEPTH => {
                unsupported("nesting past the limit of 64 levels")
            }
            Expr::NoneLiteral(_) => constant(Literal::None),
            Expr::BooleanLiteral(boolean) => constant(Literal::Bool(boolean.value)),
            // ruff decodes a surrogate as the replacement character.
            Expr::StringLiteral(string)
                if string.value.to_str().contains('\u{fffd}')
                    && self.get_text(string).to_lowercase().contains("\\ud") =>
            {
                unsupported("a surrogate escape in a string")
            }
            Expr::StringLiteral(string) => constant(Literal::Str(string.value.to_string())),
            Expr::NumberLiteral(number) => match &number.value {
                ast::Number::Int(value) => value
                    .as_i64()
                    .map_or(unsupported("an integer of more than 64 bits"), |value| {
                        constant(Literal::Int(value))
                    }),
                ast::Number::Float(value) => constant(Literal::Float(*value)),
                ast::Number::Complex { .. } => unsupported("a complex number"),
            },
            Expr::Name(name)
                if self
                    .class_variables
                    .iter()
                    .any(|other| *other == name.id.as_str()) =>
            {
                attribute_of_self(&name.id)
            }
            Expr::Name(name) => (Kind::Name(name.id.as_str().into()), Vec::new()),
            Expr::Attribute(attribute) => match attribute.value.as_name_expr() {
                Some(object) if self.receiver.as_deref() == Some(&object.id) => {
                    attribute_of_self(&attribute.attr)
                }
                _ => (
                    Kind::Attribute(attribute.attr.as_str().into()),
                    vec![self.lower(&attribute.value)],
                ),
            },
            Expr::UnaryOp(unary) => {
                let operand = self.lower(&unary.operand);
                let operator = match unary.op {
                    ast::UnaryOp::USub => UnaryOperator::Negate,
                    ast::UnaryOp::Invert => UnaryOperator::Invert,
                    ast::UnaryOp::Not => UnaryOperator::Not,
                    ast::UnaryOp::UAdd => {
                        return (
                            Kind::Binary(BinaryOperator::Add),
                            vec![Expression::from_literal(line, Literal::Int(0)), operand],
                        );
                    }
                };
                (Kind::Unary(operator), vec![operand])
            }
            Expr::BinOp(binary) => match convert_operator(binary.op) {
                Some(operator) => (
                    Kind::Binary(operator),
                    self.lower_all([&*binary.left, &binary.right]),
                ),
                None => unsupported("the operator @"),
            },
            Expr::BoolOp(logical) => (
                if logical.op.is_and() {
                    Kind::And
                } else {
                    Kind::Or
                },
                self.lower_all(&logical.values),
            ),
            Expr::Compare(compare) => (
                Kind::Compare(
                    compare
                        .ops
                        .iter()
                        .copied()
                        .map(convert_comparator)
                        .collect(),
                ),
                self.lower_all([&*compare.left].into_iter().chain(&compare.comparators)),
            ),
            Expr::If(conditional) => (
                Kind::Conditional,
                self.lower_all([&*conditional.test, &conditional.body, &conditional.orelse]),
            ),
            Expr::Named(named) => (
                Kind::NamedValue,
                self.lower_all([&*named.target, &named.value]),
            ),
            Expr::Starred(starred) => (Kind::Starred, vec![self.lower(&starred.value)]),
            Expr::Subscript(subscript) => match &*subscript.slice {
                Expr::Slice(slice) => {
                    let parts = [
                        Some(&*subscript.value),
                        slice.lower.as_deref(),
                        slice.upper.as_deref(),
                        slice.step.as_deref(),
                    ];
                    (
                        Kind::Slice,
                        parts.map(|part| self.lower_optional(part, line)).into(),
                    )
                }
                index => (Kind::Index, self.lower_all([&*subscript.value, index])),
            },
            Expr::List(list) => (
                Kind::Collection(CollectionType::List),
                self.lower_all(&list.elts),
            ),
            Expr::Tuple(tuple) => (
                Kind::Collection(CollectionType::Tuple),
                self.lower_all(&tuple.elts),
            ),
            Expr::Set(set) => (
                Kind::Collection(CollectionType::Set),
                self.lower_all(&set.elts),
            ),
            Expr::Dict(dict) => {
                let entries = dict
                    .items
                    .iter()
                    .map(|item| self.lower_entry(item.key.as_ref(), &item.value));
                (Kind::Collection(CollectionType::Dict), entries.collect())
            }
            Expr::ListComp(list) => {
                self.lower_comprehension(CollectionType::List, None, &list.elt, &list.generators)
            }
            Expr::SetComp(set) => {
                self.lower_comprehension(CollectionType::Set, None, &set.elt, &set.generators)
            }
            Expr::DictComp(dict) => self.lower_comprehension(
                CollectionType::Dict,
                dict.key.as_deref(),
                &dict.value,
                &dict.generators,
            ),
            Expr::Generator(generator) => self.lower_comprehension(
                CollectionType::Generator,
                None,
                &generator.elt,
                &generator.generators,
            ),
            Expr::Call(call) => {
                let mut operands =
                    self.lower_all([&*call.func].into_iter().chain(&call.arguments.args));
                for keyword in &call.arguments.keywords {
                    let kind = keyword
                        .arg
                        .as_ref()
                        .map_or(Kind::Unsupported("a ** argument"), |name| {
                            Kind::Keyword(name.as_str().into())
                        });
                    operands.push(Expression::new(
                        line,
                        kind,
                        vec![self.lower(&keyword.value)],
                    ));
                }
                (Kind::Call(self.get_text(call).into()), operands)
            }
            Expr::Lambda(lambda) => match lambda
                .parameters
                .as_ref()
                .map_or(Some(Vec::new()), |list| self.lower_parameters(list))
            {
                Some(parameters)
                    if parameters
                        .iter()
                        .all(|parameter| parameter.default.is_none()) =>
                {
                    let body = self.lower(&lambda.body);
                    if body.walk().any(|part| part.kind == Kind::NamedValue) {
                        return unsupported(":= in a lambda");
                    }
                    let names = parameters.into_iter().map(|parameter| parameter.name);
                    (Kind::Lambda(names.collect()), vec![body])
                }
                _ => unsupported("a lambda with a default or a * parameter"),
            },
            Expr::FString(string) => (Kind::Format, self.lower_format(&string.value, line)),
            Expr::Yield(_) | Expr::YieldFrom(_) => unsupported("yield"),
            Expr::BytesLiteral(_) => unsupported("a bytes literal"),
            Expr::Await(_)
            | Expr::TString(_)
            | Expr::EllipsisLiteral(_)
            | Expr::Slice(_)
            | Expr::IpyEscapeCommand(_) => unsupported("this kind of expression"),
        }
    }

    fn lower_entry(&mut self, key: Option<&Expr>, value: &Expr) -> Expression {
        let kind = key.map_or(Kind::Unsupported("** in a dict"), |_| {
            Kind::Collection(CollectionType::Tuple)
        });
        Expression::new(
            self.get_line(value.start()),
            kind,
            self.lower_all(key.into_iter().chain([value])),
        )
    }

    fn lower_comprehension(
        &mut self,
        collection_type: CollectionType,
        key: Option<&Expr>,
        item: &Expr,
        generators: &[ast::Comprehension],
    ) -> (Kind, Vec<Expression>) {
        // Each clause is a level of nesting in the compiler.
        let clause_count: usize = generators
            .iter()
            .map(|generator| 1 + generator.ifs.len())
            .sum();
        self.depth += clause_count;
        let mut operands = vec![match collection_type {
            CollectionType::Dict => self.lower_entry(key, item),
            _ => self.lower(item),
        }];
        for generator in generators {
            let kind = if generator.is_async {
                Kind::Unsupported("async for")
            } else {
                Kind::ForClause
            };
            let line = self.get_line(generator.start());
            operands.push(Expression::new(
                line,
                kind,
                self.lower_all([&generator.target, &generator.iter]),
            ));
            operands.extend(self.lower_all(&generator.ifs));
        }
        self.depth -= clause_count;
        (Kind::Comprehension(collection_type), operands)
    }

    fn lower_format(&mut self, string: &ast::FStringValue, line: u32) -> Vec<Expression> {
        let create_text = |text: &str| Expression::from_literal(line, Literal::Str(text.into()));
        let mut parts = Vec::new();
        for part in string {
            let elements = match part {
                ast::FStringPart::Literal(text) => {
                    parts.push(create_text(&text.value));
                    continue;
                }
                ast::FStringPart::FString(string) => &string.elements,
            };
            parts.extend(elements.iter().map(|element| match element {
                ast::InterpolatedStringElement::Literal(text) => create_text(&text.value),
                ast::InterpolatedStringElement::Interpolation(field) => {
                    let value = self.lower(&field.expression);
                    match field.debug_text.is_none()
                        && field.conversion.is_none()
                        && field.format_spec.is_none()
                    {
                        true => value,
                        false => Expression::new(
                            line,
                            Kind::Unsupported("a format specifier"),
                            vec![value],
                        ),
                    }
                }
            }));
        }
        parts
    }
}

fn set_line(expression: &mut Expression, line: u32) {
    expression.line = line;
    expression
        .operands
        .iter_mut()
        .for_each(|operand| set_line(operand, line));
}

fn lower_import(prefix: &str, aliases: &[ast::Alias]) -> StatementKind {
    let lower_alias = |alias: &ast::Alias| -> (Name, Name) {
        (
            alias.asname.as_ref().unwrap_or(&alias.name).as_str().into(),
            format!("{prefix}{}", alias.name).into(),
        )
    };
    StatementKind::Import(aliases.iter().map(lower_alias).collect())
}

fn convert_operator(operator: ast::Operator) -> Option<BinaryOperator> {
    Some(match operator {
        ast::Operator::Add => BinaryOperator::Add,
        ast::Operator::Sub => BinaryOperator::Subtract,
        ast::Operator::Mult => BinaryOperator::Multiply,
        ast::Operator::Div => BinaryOperator::Divide,
        ast::Operator::FloorDiv => BinaryOperator::FloorDivide,
        ast::Operator::Mod => BinaryOperator::Modulo,
        ast::Operator::Pow => BinaryOperator::Power,
        ast::Operator::LShift => BinaryOperator::ShiftLeft,
        ast::Operator::RShift => BinaryOperator::ShiftRight,
        ast::Operator::BitAnd => BinaryOperator::BitAnd,
        ast::Operator::BitOr => BinaryOperator::BitOr,
        ast::Operator::BitXor => BinaryOperator::BitXor,
        ast::Operator::MatMult => return None,
    })
}

fn convert_comparator(operator: ast::CmpOp) -> Comparator {
    match operator {
        ast::CmpOp::Eq => Comparator::Equal,
        ast::CmpOp::NotEq => Comparator::NotEqual,
        ast::CmpOp::Lt => Comparator::Less,
        ast::CmpOp::LtE => Comparator::LessOrEqual,
        ast::CmpOp::Gt => Comparator::Greater,
        ast::CmpOp::GtE => Comparator::GreaterOrEqual,
        ast::CmpOp::In => Comparator::In,
        ast::CmpOp::NotIn => Comparator::NotIn,
        ast::CmpOp::Is => Comparator::Is,
        ast::CmpOp::IsNot => Comparator::IsNot,
    }
}
