//! Problems written as Python files.
//!
//! A [`Model`] is a file with one `@cache` function. It is parsed and evaluated here, with no Python, and can reach
//! no file, process or network. Its answer is CPython's, or an error that names the line.
//!
//! ```
//! use stonetrace::model::{Literal, Model};
//!
//! let source = "
//! @cache
//! def ways(steps=4):
//!     return 1 if steps < 2 else ways(steps - 1) + ways(steps - 2)
//! ";
//! let model = Model::parse("stairs.py", source, None)?;
//! let input = model.read_input(Some("steps = 10"), None)?;
//! assert_eq!(model.solve(&input, usize::MAX)?.value, Literal::Int(89));
//! # Ok::<(), stonetrace::Error>(())
//! ```

mod answer;
mod arrangement;
mod bytecode;
pub mod catalogue;
mod choices;
mod compiler;
mod formula;
mod graph;
mod input;
mod ir;
mod literal;
mod parser;
mod problem;
mod runtime;
mod schema;
mod structure;
mod values;

use std::sync::Arc;

pub use answer::{Answer, Choice};
pub(crate) use arrangement::TableOrder;
pub(crate) use formula::IVERSON_BRACKET;
pub(crate) use graph::StateKind;
pub use literal::Literal;
pub(crate) use parser::{TokenClass, classify_tokens};
pub use problem::ModelProblem;
pub use runtime::Limits;
pub use schema::{Input, InputSchema};

use self::bytecode::Program;
use self::choices::ChoiceStyle;
use self::runtime::{Machine, Recording};
use self::structure::Structure;
use crate::words::{capitalised, grouped, is_unprintable};
use crate::{Error, Result};

/// The most bytes that a model file may have.
pub const MAX_SOURCE_BYTES: usize = 64 << 10;

/// An [`Error::Model`] before its file is known.
#[derive(Debug)]
struct SourceError {
    line: Option<u32>,
    state: Option<String>,
    reason: String,
}

impl SourceError {
    fn new(line: u32, reason: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            ..Self::without_line(reason)
        }
    }

    fn without_line(reason: impl Into<String>) -> Self {
        Self {
            line: None,
            state: None,
            reason: reason.into(),
        }
    }

    fn unsupported(line: u32, construct: impl std::fmt::Display) -> Self {
        Self::new(line, Self::describe_unsupported(construct))
    }

    fn describe_unsupported(construct: impl std::fmt::Display) -> String {
        format!("{construct} is not supported in a model")
    }

    fn into_error(self, file: &str) -> Error {
        let reason = self.reason.replace(is_unprintable, " ");
        Error::Model {
            file: file.to_owned(),
            line: self.line,
            state: self.state,
            reason,
        }
    }
}

/// A model file, compiled. Clones share the compiled code.
#[derive(Clone)]
pub struct Model {
    definition: Arc<Definition>,
    limits: Limits,
}

struct Definition {
    file: String,
    source: String,
    docstring: Option<String>,
    structure: Structure,
    program: Program,
    style: ChoiceStyle,
    schema: InputSchema,
}

impl Model {
    /// Compiles `source`, and runs its top-level statements. `file` names it in errors, and `function` is the
    /// entry point where the file has several.
    pub fn parse(file: &str, source: &str, function: Option<&str>) -> Result<Self> {
        Self::parse_with_limits(file, source, function, Limits::default())
    }

    /// Like [`Model::parse`], with other limits on every run of the model.
    pub fn parse_with_limits(
        file: &str,
        source: &str,
        function: Option<&str>,
        limits: Limits,
    ) -> Result<Self> {
        let compile = || {
            if source.len() > MAX_SOURCE_BYTES {
                let [size, limit] =
                    [source.len(), MAX_SOURCE_BYTES].map(|count| grouped(count as u64));
                return Err(SourceError::without_line(format!(
                    "the file has {size} bytes; the limit is {limit}"
                )));
            }
            let source = source
                .trim_start_matches('\u{feff}')
                .replace("\r\n", "\n")
                .replace('\r', "\n");
            let module = parser::parse_module(&source)?;
            let structure = Structure::new(&module, function)?;
            let program = compiler::compile(&structure, &module.labels)?;
            let machine = Machine::new(&program, limits)?;
            let export = |register| machine.heap.export(machine.get_static(register));
            let defaults = program
                .defaults
                .iter()
                .map(|register| register.map(export).transpose());
            let schema =
                InputSchema::new(&structure, defaults.collect::<std::result::Result<_, _>>()?);
            let (file, style) = (file.to_owned(), ChoiceStyle::new(&structure));
            Ok(Definition {
                file,
                source,
                docstring: module.docstring,
                structure,
                program,
                style,
                schema,
            })
        };
        let definition = compile().map_err(|error| error.into_error(file))?;
        Ok(Self {
            definition: Arc::new(definition),
            limits,
        })
    }

    /// Returns the name that it was parsed with, without its directory or `.py`.
    pub fn get_name(&self) -> &str {
        let file = &self.definition.file;
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        name.rsplit_once('.')
            .filter(|(_, extension)| extension.eq_ignore_ascii_case("py"))
            .map_or(name, |(stem, _)| stem)
    }

    /// Returns its source, with line feeds.
    pub fn get_source(&self) -> &str {
        &self.definition.source
    }

    /// Returns the first line of the file's docstring if that is short, and otherwise the entry point's name in words.
    pub fn get_title(&self) -> String {
        const MAX_TITLE_CHARACTERS: usize = 60;
        let first_line = self
            .definition
            .docstring
            .as_deref()
            .and_then(|text| text.trim().lines().next());
        if let Some(line) =
            first_line.filter(|line| (1..=MAX_TITLE_CHARACTERS).contains(&line.chars().count()))
        {
            return line
                .trim()
                .trim_end_matches('.')
                .replace(is_unprintable, " ");
        }
        let structure = &self.definition.structure;
        let name = structure.entry.get_short_name();
        let is_generic = name.len() <= 3 || ["solve", "solution", "main"].contains(&name);
        let mut words = String::new();
        let mut previous = ' ';
        for character in if is_generic { self.get_name() } else { name }.chars() {
            match character {
                '_' | '-' => words.push(' '),
                _ if character.is_uppercase() && previous.is_lowercase() => {
                    words.extend([' ', character.to_ascii_lowercase()])
                }
                _ => words.push(if is_unprintable(character) {
                    ' '
                } else {
                    character
                }),
            }
            previous = character;
        }
        capitalised(words.trim())
    }

    /// Returns its parameters.
    pub fn get_schema(&self) -> &InputSchema {
        &self.definition.schema
    }

    /// Reads an input from `text`, or returns the model's example for `None`. `count_first` is for a list of piles.
    pub fn read_input(&self, text: Option<&str>, count_first: Option<bool>) -> Result<Input> {
        let schema = self.get_schema();
        match text {
            Some(text) => schema.create_input(input::read_arguments(text, schema, count_first)?),
            None => schema.get_example(),
        }
    }

    /// Evaluates the model on `input`, and then lets `inspect` record the choices of its states.
    fn run<T>(
        &self,
        input: &Input,
        is_solution_only: bool,
        inspect: impl FnOnce(&mut Machine, Recording) -> std::result::Result<T, SourceError>,
    ) -> Result<T> {
        let Definition {
            file,
            program,
            structure,
            ..
        } = &*self.definition;
        let run = || {
            let mut machine = Machine::new(program, self.limits)?;
            let arguments: Vec<_> = structure
                .entry
                .parameters
                .iter()
                .map(|parameter| input.get(&parameter.name))
                .collect();
            let recording = machine.run_main(&arguments, is_solution_only)?;
            inspect(&mut machine, recording)
        };
        run().map_err(|error| error.into_error(file))
    }

    /// Returns the docstring of the entry point, or else what follows the first line of the file's.
    pub(crate) fn get_task_description(&self) -> Option<&str> {
        let Definition {
            structure,
            docstring,
            ..
        } = &*self.definition;
        let entry = structure
            .entry
            .docstring
            .as_deref()
            .filter(|_| structure.entry.cache.is_none());
        entry.or_else(|| Some(docstring.as_deref()?.trim().split_once("\n\n")?.1))
    }

    /// Returns the cases of its recurrence in order, or `None` if no short formula equals the memoised function.
    pub(crate) fn derive_formula(&self) -> Option<Vec<crate::math::Formula>> {
        formula::derive_formula(&self.definition.structure)
    }

    pub(crate) fn get_memoised_function(&self) -> &ir::Function {
        &self.definition.structure.memoised
    }

    pub(crate) fn get_entry_function(&self) -> &ir::Function {
        &self.definition.structure.entry
    }
}
