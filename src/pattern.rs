//! Regular expressions whose patterns are part of the source code.

use regex_lite::Regex;

/// Compiles `pattern`, which must not come from user input. Panics if it is invalid.
pub fn compile_regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a built-in pattern is valid")
}
