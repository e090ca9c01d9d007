//! Compiles a Java program with the judge's imports.

use std::process::Stdio;

use super::crash::find_line;
use super::process::{CommandLine, run_compiler, run_to_completion};
use super::source::Source;
use super::workspace::Workspace;
use super::{Compiled, Launch, STARTUP_TIMEOUT};
use crate::check::{EntryPoint, Fault};
use crate::pattern::compile_regex;
use crate::{Error, Result};

const JUDGE_IMPORTS: &str = "import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.util.function.*; import java.util.stream.*; import java.math.*; import java.io.*; import javafx.util.*; ";
const JVM_OPTIONS: [&str; 4] = [
    "-Xmx1g",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
];
const JUDGE_VERSION: u32 = 21;
/// Diagnostics for a language feature that this JDK lacks.
const UNSUPPORTED_SYNTAX: &str = "preview feature|not supported in -source";
/// Diagnostics for a library method that Java 18 to 21 added.
const NEWER_METHODS: &str = r"symbol: +(method (getFirst|getLast|addFirst|addLast|removeFirst|removeLast|reversed|clamp|ceilDiv|ceilMod|newHashMap|newHashSet|pollFirstEntry|pollLastEntry|firstEntry|lastEntry)\(|class Sequenced)";

pub fn compile_program(
    source: &Source,
    entry_point: Option<&EntryPoint>,
    workspace: &Workspace,
) -> Result<Compiled> {
    let javac = CommandLine::find_program(&["javac"])?;
    let java = CommandLine::find_program(&["java"])?;
    let package = source.capture_code(r"\bpackage\s+([\w.]+)\s*;");
    let public_class =
        source.capture_code(r"(?m)^\s*public\s+(?:final\s+|abstract\s+)?class\s+(\w+)");
    let file_name = format!("{}.java", public_class.unwrap_or("Solution"));
    let [(server_name, server_text), (_, pair_text)] =
        harness_files!["StonetraceServer.java", "Pair.java"];
    let pair_path = workspace.write_harness_file("library/javafx/util/Pair.java", pair_text)?;
    let class_directory = workspace.harness_directory.join("classes");
    // javac looks for a sibling class in the directory that its package names.
    let package_directory = workspace
        .harness_directory
        .join("packages")
        .join(package.unwrap_or("default").replace('.', "/"));
    std::fs::create_dir_all(package_directory.parent().unwrap_or(&package_directory))
        .and_then(|()| std::os::unix::fs::symlink(&workspace.program_directory, &package_directory))
        .map_err(Error::at(&package_directory))?;
    let compile = javac
        .clone()
        .with_arguments(JVM_OPTIONS.map(|option| format!("-J{option}")))
        .with_arguments([
            "-J-Duser.language=en",
            "-encoding",
            "UTF-8",
            "-nowarn",
            "-proc:none",
        ])
        .with_arguments(["-sourcepath", ".:../harness/packages", "-d"])
        .with_arguments([
            class_directory.clone(),
            workspace.write_harness_file(&file_name, &add_judge_context(source))?,
            workspace.write_harness_file(server_name, server_text)?,
            pair_path,
        ]);
    if let Some(diagnostics) = run_compiler(&compile, workspace)? {
        return classify_diagnostics(&diagnostics, &file_name, javac, workspace).map(Err);
    }
    let functions = source.list_functions();
    let main = functions.iter().find(|function| function.name == "main");
    let classes = entry_point
        .map(|entry| &entry.classes)
        .or(main.map(|main| &main.classes));
    let class_name = classes
        .filter(|classes| !classes.is_empty())
        .map_or("Solution".to_owned(), |classes| classes.join("$"));
    let class_name = package.map_or(class_name.clone(), |package| {
        format!("{package}.{class_name}")
    });
    let java = java
        .with_arguments(JVM_OPTIONS)
        .with_arguments(["-Xss64m", "-DONLINE_JUDGE=true", "-cp"])
        .with_arguments([&class_directory]);
    let command = match entry_point {
        Some(entry) => java
            .with_arguments(["StonetraceServer"])
            .with_arguments([&workspace.stdout.0, &class_directory])
            .with_arguments([&class_name, &entry.name]),
        None if main.is_some() => java.with_arguments([class_name]),
        None => {
            return Err(Error::Usage(
                "it has neither an entry point nor a main method".into(),
            ));
        }
    };
    Ok(Ok(Launch {
        command,
        is_server: entry_point.is_some(),
        file_name,
    }))
}

/// Adds the imports, and a class around bare methods. No line changes its number.
fn add_judge_context(source: &Source) -> String {
    let find_end = |pattern| {
        compile_regex(pattern)
            .find_iter(&source.text)
            .last()
            .map_or(0, |found| found.end())
    };
    let package_end = find_end(r"(?m)^[ \t]*package\s+[\w.]+\s*;");
    let imports_end = find_end(r"(?m)^[ \t]*import\s[\w.* ]+;").max(package_end);
    let (header, body) = source.text.split_at(imports_end);
    let (package, imports) = header.split_at(package_end);
    let has_bare_methods = source
        .list_functions()
        .iter()
        .any(|function| function.classes.is_empty());
    match has_bare_methods
        && !source.declares_class("Solution")
        && !source.matches_code(r"\brecord\s")
    {
        true => format!("{package}{JUDGE_IMPORTS}{imports}class Solution {{ {body}\n}}"),
        false => format!("{package}{JUDGE_IMPORTS}{imports}{body}"),
    }
}

/// Returns the program's fault, or an error if this JDK is the cause.
fn classify_diagnostics(
    diagnostics: &str,
    file_name: &str,
    javac: CommandLine,
    workspace: &Workspace,
) -> Result<Fault> {
    let Some(error) =
        compile_regex(r"(?m)^(?:\./)?(.*\.java):(\d+): error: (.*)\n(.*)(?:\n.*\n( +symbol: .*))?")
            .captures(diagnostics)
    else {
        return Err(Error::Usage(format!(
            "javac failed: {}",
            diagnostics.lines().next().unwrap_or("")
        )));
    };
    let symbol = error.get(5).map_or("", |symbol| symbol.as_str());
    let symbol_words: Vec<_> = symbol.split_whitespace().skip(1).collect();
    let message = match symbol {
        "" => error[3].to_owned(),
        _ => format!("{}: {}", &error[3], symbol_words.join(" ")),
    };
    let missing_package = message
        .strip_prefix("package ")
        .and_then(|rest| rest.strip_suffix(" does not exist"));
    // `system.out` gets the same message as a missing library, but is not imported.
    let is_missing_package = missing_package.is_some_and(|package| {
        compile_regex(&format!(
            r"import\s+(static\s+)?{}\.",
            regex_lite::escape(package)
        ))
        .is_match(&error[4])
    });
    let is_newer_method = compile_regex(NEWER_METHODS).is_match(symbol)
        && get_version(javac, workspace)? < JUDGE_VERSION;
    if is_missing_package || is_newer_method || compile_regex(UNSUPPORTED_SYNTAX).is_match(&message)
    {
        return Err(Error::Usage(format!(
            "this machine's javac cannot compile it: line {}: {message}",
            &error[2]
        )));
    }
    Ok(match find_line(&error[0], file_name) {
        None => Fault::new(
            format!("{message} ({}, line {})", &error[1], &error[2]),
            None,
        ),
        line => Fault::new(message, line),
    })
}

fn get_version(javac: CommandLine, workspace: &Workspace) -> Result<u32> {
    run_to_completion(
        &javac.with_arguments(["-version"]),
        workspace,
        Stdio::null(),
        STARTUP_TIMEOUT,
    )?;
    let output = workspace.stdout.read_head(100);
    let version = compile_regex(r"\d+").find(&output);
    Ok(version
        .and_then(|version| version.as_str().parse().ok())
        .unwrap_or(0))
}
