//! A program's text, and the classes and functions that it declares.

use std::fs::File;
use std::path::Path;

use crate::check::{Declaration, Language};
use crate::pattern::compile_regex;
use crate::{Error, Result, input};

pub struct Source {
    pub language: Option<Language>,
    pub text: String,
    /// The text without comments and string literals.
    code: String,
}

enum Scope<'a> {
    Class(&'a str),
    Function,
    /// A namespace, or a conditional statement in Python.
    Other,
}

impl Source {
    /// With `may_be_binary`, a file that is not text has an empty `text`.
    pub fn read(path: &Path, may_be_binary: bool) -> Result<Self> {
        let unreadable = |cause| Error::Usage(format!("cannot read it: {cause}"));
        let file = File::open(path).map_err(unreadable)?;
        let text = match input::read_text(file, "the file") {
            Err(Error::Io { source, .. }) => return Err(unreadable(source)),
            Err(_) if may_be_binary => String::new(),
            text => text?,
        };
        Ok(Self::new(Language::from_path(path), &text))
    }

    fn new(language: Option<Language>, text: &str) -> Self {
        // Code copied from a web page contains spaces that compilers reject.
        let text = text
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .replace('\u{a0}', " ")
            .replace(['\u{200b}', '\u{feff}'], "");
        let comment_or_string = match language {
            Some(Language::Python) => {
                r#"(?s)""".*?"""|'''.*?'''|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|#[^\n]*"#
            }
            _ => r#"(?s)/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'|#[^\n]*"#,
        };
        let code = compile_regex(comment_or_string)
            .replace_all(&text, " ")
            .into_owned();
        Self {
            language,
            text,
            code,
        }
    }

    pub fn matches_code(&self, pattern: &str) -> bool {
        compile_regex(pattern).is_match(&self.code)
    }

    /// Returns the first group of the first match of `pattern`.
    pub fn capture_code(&self, pattern: &str) -> Option<&str> {
        Some(
            compile_regex(pattern)
                .captures(&self.code)?
                .get(1)?
                .as_str(),
        )
    }

    pub fn mentions_standard_input(&self) -> bool {
        self.matches_code(
            r"\b(input|fileinput|stdin|cin|scanf|getchar|System\.in)\b|\b(open|read)\(0",
        )
    }

    pub fn declares_class(&self, name: &str) -> bool {
        self.matches_code(&format!(r"\b(class|struct)\s+{name}\b"))
    }

    pub fn list_functions(&self) -> Vec<Declaration> {
        match self.language {
            Some(Language::Python) => self.list_indented_functions(),
            _ => self.list_braced_functions(),
        }
    }

    fn list_indented_functions(&self) -> Vec<Declaration> {
        let header = compile_regex(r"(?m)^([ \t]*)(?:(def|class)\s+(\w+)|(?:if|try|with|else)\b)");
        let (mut functions, mut scopes, mut indents) = (Vec::new(), Vec::new(), Vec::new());
        for captures in header.captures_iter(&self.code) {
            let indent = captures[1].len();
            while indents.pop_if(|outer| *outer >= indent).is_some() {
                scopes.pop();
            }
            let name = captures.get(3).map_or("", |name| name.as_str());
            let scope = match captures.get(2).map(|keyword| keyword.as_str()) {
                Some("class") => Scope::Class(name),
                Some(_) => {
                    functions.push(declare_function(name, &scopes));
                    Scope::Function
                }
                None => Scope::Other,
            };
            scopes.push(scope);
            indents.push(indent);
        }
        functions
    }

    fn list_braced_functions(&self) -> Vec<Declaration> {
        let class_header =
            compile_regex(r"(?s)^.*\b(?:class|struct|interface|enum)\s+(\w+)[^()]*$");
        let signature = compile_regex(r"(?:(\w+)\s*::\s*)?(\w+)\s*\(");
        let (mut functions, mut scopes) = (Vec::new(), Vec::new());
        for piece in self.code.split_inclusive(['{', '}', ';']) {
            if piece.ends_with('}') {
                scopes.pop();
            } else if !piece.ends_with('{') {
                continue;
            } else if let Some(name) = class_header
                .captures(piece)
                .and_then(|header| header.get(1))
            {
                scopes.push(Scope::Class(name.as_str()));
            } else {
                let function_count = functions.len();
                for captures in signature.captures_iter(piece) {
                    let mut function = declare_function(&captures[2], &scopes);
                    function
                        .classes
                        .extend(captures.get(1).map(|class| class.as_str().to_owned()));
                    functions.push(function);
                }
                scopes.push(if functions.len() > function_count {
                    Scope::Function
                } else {
                    Scope::Other
                });
            }
        }
        functions
    }
}

fn declare_function(name: &str, scopes: &[Scope]) -> Declaration {
    let class_name = |scope: &Scope| match scope {
        Scope::Class(name) => Some((*name).to_owned()),
        _ => None,
    };
    Declaration {
        name: name.to_owned(),
        classes: scopes.iter().filter_map(class_name).collect(),
        is_local: scopes.iter().any(|scope| matches!(scope, Scope::Function)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_reachable(language: Language, text: &str) -> Vec<String> {
        let functions = Source::new(Some(language), text).list_functions();
        let reachable = functions.into_iter().filter(|function| !function.is_local);
        reachable
            .map(|function| [function.classes, vec![function.name]].concat().join("."))
            .collect()
    }

    #[test]
    fn python_functions_have_their_enclosing_class() {
        let text = "class A:\n  def f(self):\n    def inner(): 'def no():'\n  def g(self): pass\nif x:\n  def h(): pass\n";
        assert_eq!(list_reachable(Language::Python, text), ["A.f", "A.g", "h"]);
    }

    #[test]
    fn braced_functions_have_their_enclosing_class() {
        let text = "#define B {\ntemplate <class T> struct A { int f() { if (c == '}') {} } };\n\
            template <class T> int g(T x) { /* } */ } int A::h() const {}";
        assert_eq!(list_reachable(Language::Cpp, text), ["A.f", "g", "A.h"]);
        let text =
            "class Main { static class Inner { int f(int[] p) throws E { } } void main() {} }";
        assert_eq!(
            list_reachable(Language::Java, text),
            ["Main.Inner.f", "Main.main"]
        );
    }
}
