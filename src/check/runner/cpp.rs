//! Compiles a C++ program with the judge's headers and sanitizers.
//!
//! There are two builds. The debug build also detects uninitialised values, and runs the small inputs. The optimised
//! build runs the rest, so that the time limit is fair, and is compiled only when one of them is reached.

use std::fs;
use std::path::PathBuf;

use super::compiler::{Compiler, Rejection};
use super::crash::find_line;
use super::process::{CommandLine, MAX_MEMORY_KIB, report_missing_program, run_compiler};
use super::source::Source;
use super::workspace::Workspace;
use super::{Compiled, Launch};
use crate::check::{EntryPoint, Fault};
use crate::pattern::compile_regex;
use crate::{Error, Result};

/// The program's file name during compilation. Its own name may not be valid in `#include`.
const FILE_NAME: &str = "stonetrace_solution.cpp";
const JUDGE_PRELUDE: &str = "#include <bits/stdc++.h>\nusing namespace std;\n";
const COMMON_OPTIONS: [&str; 11] = [
    "-gdwarf-4",
    "-g1",
    "-w",
    "-Wfatal-errors",
    // Older sanitizer runtimes crash when a recent kernel randomises the executable's address.
    "-no-pie",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-DONLINE_JUDGE",
    "-D_GLIBCXX_ASSERTIONS",
    "-idirafter",
    "../harness/include",
];
const MAX_DEBUG_PILE_COUNT: usize = 12;
/// Far below the fill patterns of `runtime.cpp`, so that no real sum is mistaken for one.
const MAX_DEBUG_MAGNITUDE: i64 = 1_000_000;
/// A `memset` that writes one of those patterns on purpose.
const PATTERN_MEMSET: &str = r"(?i)\bmemset\s*\([^;]*,\s*(-2|-66|-86|170|190|254|0x(aa|be|fe))\s*,";

pub fn is_debug_input(piles: &[i64]) -> bool {
    piles.len() <= MAX_DEBUG_PILE_COUNT
        && piles.iter().map(|pile| pile.abs()).sum::<i64>() <= MAX_DEBUG_MAGNITUDE
}

/// A compiler, with the files that it is given.
pub struct Recipe {
    compiler: Compiler,
    inputs: Vec<PathBuf>,
    is_server: bool,
}

/// Returns the debug build and, if that compiles, the recipe for the optimised one.
pub fn compile_program(
    source: &Source,
    entry_point: Option<&EntryPoint>,
    workspace: &Workspace,
) -> Result<(Compiled, Option<Recipe>)> {
    let main_files = write_main_files(source, entry_point, workspace)?;
    let (mut fault, mut unsupported) = (None, None);
    for path in ["clang++", "g++"]
        .iter()
        .filter_map(|name| which::which(name).ok())
    {
        let compiler = Compiler::probe(&path, workspace)?;
        let mut options = vec!["-O0"];
        if !source.matches_code(PATTERN_MEMSET) {
            options.extend(compiler.list_initialisation_checks());
        }
        let mut first_diagnostics = None;
        for main_file in &main_files {
            let recipe = Recipe {
                compiler: compiler.clone(),
                inputs: [main_file.clone()]
                    .into_iter()
                    .chain(list_companion_files(source, workspace))
                    .collect(),
                is_server: entry_point.is_some(),
            };
            match recipe.compile("debug", &options, workspace)? {
                Ok(launch) => return Ok((Ok(launch), Some(recipe))),
                Err(diagnostics) => first_diagnostics.get_or_insert(diagnostics),
            };
        }
        let diagnostics = first_diagnostics.unwrap_or_default();
        let error = parse_diagnostics(&diagnostics);
        if let Some(entry_point) = entry_point
            && error.line.is_none()
            && diagnostics.contains("_main.cpp:")
            && compiles_alone(&compiler, workspace)?
        {
            return Err(Error::Usage(format!(
                "it compiles, but {} cannot be called; that must be public, outside any namespace, and take one vector<int>",
                entry_point.name
            )));
        }
        match compiler.classify_rejection(&diagnostics, source) {
            Rejection::ProgramError => fault = Some(error),
            Rejection::MissingFeature => unsupported = Some(report_unsupported(&compiler, &error)),
            Rejection::CompilerFailure => {
                (fault, unsupported) = (None, Some(report_unsupported(&compiler, &error)));
            }
        }
    }
    match fault {
        Some(fault) => Ok((Err(fault), None)),
        None => Err(unsupported.unwrap_or_else(|| report_missing_program("clang++ or g++"))),
    }
}

impl Recipe {
    pub fn compile_optimised(&self, workspace: &Workspace) -> Result<Launch> {
        let launch = self.compile("optimised", &["-O2"], workspace)?;
        launch.map_err(|diagnostics| {
            report_unsupported(&self.compiler, &parse_diagnostics(&diagnostics))
        })
    }

    /// The inner error is the compiler's diagnostics.
    fn compile(
        &self,
        name: &str,
        options: &[&str],
        workspace: &Workspace,
    ) -> Result<Result<Launch, String>> {
        let runtime_object = workspace.harness_directory.join("runtime.o");
        let compile_runtime = self
            .compiler
            .create_command()
            .with_arguments([format!("-DMEMORY_LIMIT_BYTES={}ULL", MAX_MEMORY_KIB << 10)])
            .with_arguments([
                "-O2",
                "-fno-omit-frame-pointer",
                "-c",
                "../harness/runtime.cpp",
                "-o",
            ])
            .with_arguments([&runtime_object]);
        let executable = workspace.harness_directory.join(name);
        let compile_program = self
            .compiler
            .create_command()
            .with_arguments(COMMON_OPTIONS)
            .with_arguments(options)
            .with_arguments(&self.inputs)
            .with_arguments([
                runtime_object.as_os_str(),
                "-o".as_ref(),
                executable.as_os_str(),
            ]);
        let steps = (!runtime_object.exists()).then_some(&compile_runtime);
        for command in steps.into_iter().chain([&compile_program]) {
            if let Some(diagnostics) = run_compiler(command, workspace)? {
                return Ok(Err(diagnostics));
            }
        }
        let mut command = CommandLine::new(executable)
            .with_arguments(self.is_server.then_some(&workspace.stdout.0));
        command.sets_own_memory_limit = true;
        Ok(Ok(Launch {
            command,
            is_server: self.is_server,
            file_name: FILE_NAME.to_owned(),
        }))
    }
}

/// Returns the translation units to try, in order. A function gets the judge's headers first and a script its own,
/// because `using namespace std` can make a program's global names ambiguous.
fn write_main_files(
    source: &Source,
    entry_point: Option<&EntryPoint>,
    workspace: &Workspace,
) -> Result<Vec<PathBuf>> {
    let [runtime, (_, server), (_, standard_headers)] =
        harness_files!["runtime.cpp", "server.hpp", "standard_headers.hpp"];
    workspace.write_harness_file(runtime.0, runtime.1)?;
    workspace.write_harness_file("include/bits/stdc++.h", standard_headers)?;
    let path = workspace.program_directory.join(FILE_NAME);
    fs::write(&path, &source.text).map_err(Error::at(&path))?;
    let include = format!("#include \"../program/{FILE_NAME}\"\n");
    let body = entry_point.map_or(include.clone(), |EntryPoint { classes, name }| {
        // The instance is on the heap because its members may be larger than the stack.
        let call = match classes.join("::").as_str() {
            "" => format!("::{name}(piles)"),
            class => format!("std::unique_ptr<{class}>(new {class}())->{name}(piles)"),
        };
        format!(
            "{server}#define main unused_main\n{include}#undef main\n#undef int\n\
            int main(int, char** arguments) {{ return stonetrace::serve(arguments[1], [](auto& piles) -> decltype({call}) {{ return {call}; }}); }}\n"
        )
    });
    let mut files =
        vec![workspace.write_harness_file("judge_main.cpp", &format!("{JUDGE_PRELUDE}{body}"))?];
    if source.text.contains("#include") {
        let index = usize::from(entry_point.is_some());
        files.insert(
            index,
            workspace.write_harness_file("plain_main.cpp", &body)?,
        );
    }
    Ok(files)
}

/// Whether the program compiles without the call of its entry point.
fn compiles_alone(compiler: &Compiler, workspace: &Workspace) -> Result<bool> {
    let text = format!("{JUDGE_PRELUDE}#include \"../program/{FILE_NAME}\"\n");
    let command = compiler
        .create_command()
        .with_arguments(COMMON_OPTIONS)
        .with_arguments(["-fsyntax-only"]);
    let command = command.with_arguments([workspace.write_harness_file("alone.cpp", &text)?]);
    Ok(run_compiler(&command, workspace)?.is_none())
}

/// Returns `helper.cpp` for each `#include "helper.h"`, where it exists.
fn list_companion_files(source: &Source, workspace: &Workspace) -> Vec<PathBuf> {
    let own_header = compile_regex(r#"#\s*include\s*"([\w/]+)\.h(?:pp)?""#);
    let headers = own_header.captures_iter(&source.text);
    let paths = headers.map(|header| {
        workspace
            .program_directory
            .join(format!("{}.cpp", &header[1]))
    });
    paths.filter(|path| path.is_file()).collect()
}

fn parse_diagnostics(diagnostics: &str) -> Fault {
    let patterns = [
        r"sorry, unimplemented: .*",
        r"undefined reference to .*|cannot find .*",
        r"error: (.*)",
    ];
    let error = compile_regex(&patterns.join("|")).captures(diagnostics);
    let message = error
        .as_ref()
        .and_then(|error| error.get(1).or(error.get(0)));
    // The first location in the program may be that of an `#include`, before the error itself.
    let error_line = message.and_then(|message| {
        diagnostics
            .lines()
            .find(|line| line.contains(message.as_str()))
    });
    let line = error_line
        .and_then(|line| find_line(line, FILE_NAME))
        .or_else(|| find_line(diagnostics, FILE_NAME));
    Fault::new(
        message
            .map_or("the compiler failed", |message| message.as_str())
            .to_owned(),
        line,
    )
}

fn report_unsupported(compiler: &Compiler, error: &Fault) -> Error {
    let location = error
        .line
        .map_or(String::new(), |line| format!("line {line}: "));
    Error::Usage(format!(
        "this machine's {} cannot compile it: {location}{}",
        compiler.get_name(),
        error.clone().sanitised().message
    ))
}
