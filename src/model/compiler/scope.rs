//! What each name refers to in each function.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::bytecode::{Program, Register, STATIC_FLAG};
use crate::model::ir::{
    Expression, ExpressionKind, Function, Name, StatementKind, list_functions, walk_expressions,
    walk_statements,
};
use crate::model::runtime::library;

pub const MODULE_SCOPE: usize = 0;

#[derive(Clone, PartialEq)]
pub enum Binding {
    Variable(Register),
    /// The index of the function's scope.
    Function(usize),
    /// A qualified name.
    Import(Name),
    /// A function or an import whose name is also bound to something else.
    Redefined,
}

pub struct Scope {
    pub function: Arc<Function>,
    parent: Option<usize>,
    pub bindings: FxHashMap<Name, Binding>,
    globals: Vec<Name>,
    /// The number of variables in its frame, parameters first.
    pub variable_count: u16,
    /// The static registers that belong to one call: the variables that nested functions mention, and their defaults.
    pub captured: Vec<Register>,
    /// For each parameter, the static register that holds its default.
    pub defaults: Vec<Option<Register>>,
}

pub struct Scopes {
    scopes: Vec<Scope>,
    /// Names that can be assigned in the middle of an expression that reads them.
    volatile_names: FxHashSet<Name>,
    /// Each name in a `# choice:` comment, with the line that the comment labels.
    label_names: Vec<(u32, Name)>,
}

impl std::ops::Index<usize> for Scopes {
    type Output = Scope;

    fn index(&self, index: usize) -> &Scope {
        &self.scopes[index]
    }
}

/// The caller checks that the number of static registers stays below [`STATIC_FLAG`].
pub fn add_static(program: &mut Program, value: Option<crate::model::Literal>) -> Register {
    program.statics.push(value);
    (program.statics.len() - 1) as Register | STATIC_FLAG
}

impl Scopes {
    pub fn new(module: Arc<Function>, labels: &[(u32, Expression)], program: &mut Program) -> Self {
        let label_names = labels.iter().flat_map(|(line, label)| {
            label
                .walk()
                .filter_map(|part| Some((*line, part.get_name()?.clone())))
        });
        let mut scopes = Self {
            label_names: label_names.collect(),
            scopes: Vec::new(),
            volatile_names: FxHashSet::default(),
        };
        scopes.add_scope(module, None, program);
        program.definition_count = scopes.scopes.len();
        scopes
    }

    fn add_scope(
        &mut self,
        function: Arc<Function>,
        parent: Option<usize>,
        program: &mut Program,
    ) -> usize {
        let index = self.scopes.len();
        let defaults = function.parameters.iter().map(|parameter| {
            parameter
                .default
                .as_ref()
                .map(|_| add_static(program, None))
        });
        self.scopes.push(Scope {
            defaults: defaults.collect(),
            function: function.clone(),
            parent,
            bindings: FxHashMap::default(),
            globals: Vec::new(),
            variable_count: function.parameters.len() as u16,
            captured: Vec::new(),
        });
        let mut nonlocals = Vec::new();
        for statement in walk_statements(&function.body) {
            match &statement.kind {
                StatementKind::Global(names) => self.scopes[index].globals.extend_from_slice(names),
                StatementKind::Nonlocal(names) => nonlocals.extend_from_slice(names),
                _ => {}
            }
        }
        let named_values =
            walk_expressions(&function.body).filter(|part| part.kind == ExpressionKind::NamedValue);
        self.volatile_names.extend(
            named_values
                .flat_map(|part| part.operands[0].get_name())
                .cloned(),
        );
        self.volatile_names.extend(nonlocals.iter().cloned());

        for (position, parameter) in function.parameters.iter().enumerate() {
            self.add_variable(index, &parameter.name, Some(position as Register), program);
        }
        for name in walk_statements(&function.body).flat_map(|statement| statement.list_targets()) {
            if index != MODULE_SCOPE
                && (name.starts_with("self.") || self.scopes[index].globals.contains(name))
            {
                self.volatile_names.insert(name.clone());
                self.add_variable(MODULE_SCOPE, name, None, program);
            } else if !nonlocals.contains(name) {
                self.add_variable(index, name, None, program);
            }
        }
        for statement in walk_statements(&function.body) {
            match &statement.kind {
                StatementKind::Define(inner) => {
                    let inner_index = self.add_scope(inner.clone(), Some(index), program);
                    let defaults = self.scopes[inner_index].defaults.clone();
                    self.scopes[index]
                        .captured
                        .extend(defaults.into_iter().flatten());
                    self.bind(index, &inner.name, Binding::Function(inner_index));
                }
                StatementKind::Import(aliases) => {
                    for (name, qualified_name) in aliases {
                        // `from math import *` replaces the built-in pow by one that returns a float.
                        match &**qualified_name {
                            "math.*" => {
                                self.bind(index, &"pow".into(), Binding::Import("math.pow".into()))
                            }
                            _ if **name == *"*" => {}
                            _ => self.bind(index, name, Binding::Import(qualified_name.clone())),
                        }
                    }
                }
                _ => {}
            }
        }
        index
    }

    fn add_variable(
        &mut self,
        index: usize,
        name: &Name,
        parameter: Option<Register>,
        program: &mut Program,
    ) {
        let scope = &mut self.scopes[index];
        if matches!(scope.bindings.get(name), Some(Binding::Variable(_))) {
            return;
        }
        let is_in_label = |inner: &Function| {
            (self.label_names.iter())
                .any(|(line, other)| other == name && (inner.line..=inner.end_line).contains(line))
        };
        let is_captured = index == MODULE_SCOPE
            || list_functions(&scope.function.body)
                .iter()
                .any(|inner| inner.mentions(name) || is_in_label(inner));
        let register = if is_captured {
            let register = add_static(program, None);
            scope.captured.push(register);
            register
        } else {
            parameter.unwrap_or_else(|| {
                scope.variable_count += 1;
                scope.variable_count - 1
            })
        };
        program
            .variables
            .push((index as u16, register, name.clone()));
        self.bind(index, name, Binding::Variable(register));
    }

    fn bind(&mut self, index: usize, name: &Name, binding: Binding) {
        let existing = self.scopes[index]
            .bindings
            .entry(name.clone())
            .or_insert(binding.clone());
        if *existing != binding {
            *existing = Binding::Redefined;
        }
    }

    /// A name that the file does not bind may be a built-in, or one of a judge's implicit imports.
    pub fn resolve(&self, index: usize, name: &Name) -> Option<Binding> {
        let scope = &self.scopes[index];
        match (scope.bindings.get(name), scope.parent) {
            (_, Some(_)) if scope.globals.contains(name) => self.resolve(MODULE_SCOPE, name),
            (Some(binding), _) => Some(binding.clone()),
            (None, Some(parent)) => self.resolve(parent, name),
            (None, None) => library::qualify(name).map(|name| Binding::Import(name.into())),
        }
    }

    /// Whether a function around that of scope `index` has the variable `name`, as `nonlocal` requires.
    pub fn has_enclosing_variable(&self, index: usize, name: &Name) -> bool {
        let binding = self.resolve(index, name);
        matches!(binding, Some(Binding::Variable(_)))
            && !self.scopes[index].bindings.contains_key(name)
            && binding != self.resolve(MODULE_SCOPE, name)
    }

    pub fn is_volatile(&self, name: &Name) -> bool {
        self.volatile_names.contains(name)
    }

    pub fn find(&self, function: &Arc<Function>) -> usize {
        (self
            .scopes
            .iter()
            .position(|scope| Arc::ptr_eq(&scope.function, function)))
        .expect("every function has a scope")
    }

    /// Whether the function of scope `inner` is defined within that of scope `outer`.
    pub fn contains(&self, outer: usize, inner: usize) -> bool {
        std::iter::successors(self.scopes[inner].parent, |&index| {
            self.scopes[index].parent
        })
        .any(|index| index == outer)
    }
}
