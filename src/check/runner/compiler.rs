//! What an installed C++ compiler supports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::process::{CommandLine, run_compiler};
use super::source::Source;
use super::workspace::Workspace;
use crate::Result;
use crate::pattern::compile_regex;

/// The judge's standard, C++23, and then older ones.
const STANDARDS: [&str; 3] = ["-std=gnu++2b", "-std=gnu++2a", "-std=gnu++17"];
/// Patterns in a program, each with the feature-test macro that it needs.
const FEATURES: [(&str, &str); 23] = [
    (r"\(\s*this\s+\w", "__cpp_explicit_this_parameter"),
    (
        r"\bstatic\b[^;{(]*operator\s*\(\)|\)\s*static\b\s*(\{|->)",
        "__cpp_static_call_operator",
    ),
    (
        r"operator\s*\[\]\s*\([^)]*,",
        "__cpp_multidimensional_subscript",
    ),
    (r"\bif\s+!?\s*consteval\b", "__cpp_if_consteval"),
    (r"\bconsteval\b", "__cpp_consteval"),
    (r"\b(ranges|views)::", "__cpp_lib_ranges"),
    (r"\bfold_(left|right)", "__cpp_lib_ranges_fold"),
    (r"\bviews::(zip|adjacent|pairwise)", "__cpp_lib_ranges_zip"),
    (r"\bviews::enumerate\b", "__cpp_lib_ranges_enumerate"),
    (r"\bviews::slide\b", "__cpp_lib_ranges_slide"),
    (r"\bviews::chunk", "__cpp_lib_ranges_chunk"),
    (r"\bviews::stride\b", "__cpp_lib_ranges_stride"),
    (r"\bviews::repeat\b", "__cpp_lib_ranges_repeat"),
    (
        r"\bviews::cartesian_product\b",
        "__cpp_lib_ranges_cartesian_product",
    ),
    (r"\branges::to\b", "__cpp_lib_ranges_to_container"),
    (r"\branges::contains", "__cpp_lib_ranges_contains"),
    (r"\branges::iota\b", "__cpp_lib_ranges_iota"),
    (
        r"\.(append|insert|assign|push)_range\b",
        "__cpp_lib_containers_ranges",
    ),
    (r"\bprintln\s*\(|\bstd::print\b", "__cpp_lib_print"),
    (r"\bformat\s*\(", "__cpp_lib_format"),
    (r"\bflat_(multi)?(map|set)\s*<", "__cpp_lib_flat_map"),
    (r"\bmdspan\b", "__cpp_lib_mdspan"),
    (r"\bgenerator\s*<", "__cpp_lib_generator"),
];
const MISSING_HEADER_OR_LIBRARY: &str =
    r"No such file or directory|file not found|cannot find .*(libclang_rt|asan|ubsan)";
const COMPILER_FAILURE: &str = r"sorry, unimplemented|internal compiler error|PLEASE submit a bug|cannot compile this .* yet|not yet supported|out of memory|memory exhausted";

#[derive(Clone)]
pub struct Compiler {
    path: PathBuf,
    standard: &'static str,
    /// The output of `-dM`: one `#define` a line.
    macros: Arc<str>,
}

/// Why a compiler rejected a program.
pub enum Rejection {
    ProgramError,
    /// This compiler lacks a feature, a header or a library. Another compiler may still find an error.
    MissingFeature,
    CompilerFailure,
}

impl Compiler {
    /// Runs the preprocessor once for each `path`, however many programs are checked.
    pub fn probe(path: &Path, workspace: &Workspace) -> Result<Self> {
        static PROBED: Mutex<BTreeMap<PathBuf, Compiler>> = Mutex::new(BTreeMap::new());
        let mut probed = PROBED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(compiler) = probed.get(path) {
            return Ok(compiler.clone());
        }
        let probe_file = workspace.write_harness_file(
            "probe.cpp",
            "#if __has_include(<version>)\n#include <version>\n#endif\n",
        )?;
        let mut compiler = Self {
            path: path.to_owned(),
            standard: "",
            macros: "".into(),
        };
        for standard in STANDARDS {
            compiler.standard = standard;
            let command = compiler
                .create_command()
                .with_arguments(["-E", "-dM"])
                .with_arguments([&probe_file]);
            if run_compiler(&command, workspace)?.is_none() {
                compiler.macros = workspace.stdout.read_head(1 << 20).into();
                // Clang 14 miscompiles `if consteval`, which the library of C++23 relies on.
                if standard != STANDARDS[0]
                    || compiler
                        .get_version("__clang_major__")
                        .is_none_or(|version| version > 14)
                {
                    break;
                }
            }
        }
        probed.insert(path.to_owned(), compiler.clone());
        Ok(compiler)
    }

    pub fn create_command(&self) -> CommandLine {
        CommandLine::new(&self.path).with_arguments([self.standard])
    }

    pub fn get_name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    fn get_macro(&self, name: &str) -> Option<&str> {
        let (_, definition) = self.macros.split_once(&format!("#define {name} "))?;
        definition.lines().next()
    }

    fn get_version(&self, macro_name: &str) -> Option<u32> {
        self.get_macro(macro_name)?.parse().ok()
    }

    /// Returns the options with which `runtime.cpp` detects uninitialised values.
    pub fn list_initialisation_checks(&self) -> &'static [&'static str] {
        match (self.get_macro("__clang__"), self.get_version("__GNUC__")) {
            (Some(_), _) => &[
                "-ftrivial-auto-var-init=pattern",
                "-fsanitize-coverage=func,trace-cmp",
            ],
            (None, Some(12..=u32::MAX)) => &[
                "-ftrivial-auto-var-init=pattern",
                "-fsanitize-coverage=trace-cmp",
            ],
            (None, _) => &[],
        }
    }

    pub fn classify_rejection(&self, diagnostics: &str, source: &Source) -> Rejection {
        let is_missing = |(pattern, name): &(&str, &str)| {
            self.get_macro(name).is_none() && source.matches_code(pattern)
        };
        // Clang before 16 defines the macro for ranges, but cannot compile the views of libstdc++.
        let clang_version = self.get_version("__clang_major__");
        let lacks_views =
            clang_version.is_some_and(|version| version < 16) && source.matches_code(r"\bviews::");
        if compile_regex(COMPILER_FAILURE).is_match(diagnostics) {
            Rejection::CompilerFailure
        } else if lacks_views
            || FEATURES.iter().any(is_missing)
            || compile_regex(MISSING_HEADER_OR_LIBRARY).is_match(diagnostics)
        {
            Rejection::MissingFeature
        } else {
            Rejection::ProgramError
        }
    }
}
