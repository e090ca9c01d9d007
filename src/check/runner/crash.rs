//! The cause and the line of a crash, from the exit status and standard error.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use crate::check::Fault;
use crate::pattern::compile_regex;

/// Patterns in standard error, each with its message. The first that matches is used.
const CAUSES: [(&str, &str); 10] = [
    (
        r"Assertion .*< this->size\(\).* failed",
        "an index is past the end of a vector",
    ),
    (r"Assertion .* failed", "$0"),
    (r"what\(\): +(.*)", "$1"),
    (r"runtime error: (.*)", "$1"),
    (
        r"AddressSanitizer: ([\w-]+-buffer-(?:over|under)flow)",
        "an index is outside its array (AddressSanitizer: $1)",
    ),
    (r"AddressSanitizer: stack-overflow", "stack overflow"),
    (
        r"AddressSanitizer.*(out of memory|failed to allocate|allocation.size)",
        "out of memory",
    ),
    (
        r"AddressSanitizer: (SEGV|[a-z][\w-]+)",
        "invalid memory access (AddressSanitizer: $1)",
    ),
    (
        r"(?m)^(?:Exception in thread \S+ )?[\w.]*?(\w*(?:Error|Exception)\b(?::.*)?)$",
        "$1",
    ),
    (r"panicked at .*", "$0"),
];
// These numbers are the same on every Unix.
const SIGFPE: i32 = 8;
const SIGSEGV: i32 = 11;

/// `file_name` is the program's name in stack traces.
pub fn parse_crash(status: Option<ExitStatus>, stderr: &str, file_name: &str) -> Fault {
    let reported_cause = CAUSES.iter().find_map(|(pattern, template)| {
        let mut message = String::new();
        compile_regex(pattern)
            .captures(stderr)?
            .expand(template, &mut message);
        Some(message)
    });
    let signal = status.and_then(|status| status.signal());
    let message =
        reported_cause.unwrap_or_else(|| match (signal, status.and_then(|status| status.code())) {
            (Some(SIGSEGV), _) => "segmentation fault".to_owned(),
            (Some(SIGFPE), _) => "division by zero".to_owned(),
            (Some(signal), _) => format!("it was ended by signal {signal}"),
            (_, Some(code @ 1..)) => format!("it ended with exit code {code}"),
            _ => "it ended without an answer".to_owned(),
        });
    Fault::new(message, find_line(stderr, file_name))
}

/// Returns the line of the first location in `output` that is in `file_name`.
pub fn find_line(output: &str, file_name: &str) -> Option<usize> {
    let location = format!(
        r#"(?:^|[\s/("]){}(?::|", line )(\d+)"#,
        regex_lite::escape(file_name)
    );
    compile_regex(&location).captures(output)?[1].parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_cause_and_line_of_each_runtime() {
        for (stderr, message, line) in [
            (
                "==1==ERROR: AddressSanitizer: heap-buffer-overflow on address\n #0 in at vector.h:9\n #1 in f a:6:3",
                "an index is outside its array (AddressSanitizer: heap-buffer-overflow)",
                6,
            ),
            (
                "a:4:9: runtime error: division by zero",
                "division by zero",
                4,
            ),
            (
                "Exception in thread \"main\" java.lang.ArithmeticException: / by zero\n\tat Main.f(a:12)",
                "ArithmeticException: / by zero",
                12,
            ),
        ] {
            let fault = parse_crash(None, stderr, "a");
            assert_eq!((fault.message.as_str(), fault.line), (message, Some(line)));
        }
    }
}
