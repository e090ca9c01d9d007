//! Runs KaTeX's parser, with the document's macros and the commands of MathJax, Marp's default renderer.

use std::collections::BTreeMap;

use ratex_parser::macro_expander::MacroDefinition;
use ratex_parser::parse_node::Measurement;
use ratex_parser::{Mode, ParseError, ParseNode, Parser};

use crate::words::is_unprintable;

/// A macro takes the arguments that its expansion names.
const MATHJAX_MACROS: [(&str, &str); 9] = [
    ("\\mbox", "\\text"),
    ("\\label", "\\@secondoftwo{#1}{}"),
    ("\\require", "\\@secondoftwo{#1}{}"),
    ("\\displaylines", "\\begin{gathered}#1\\end{gathered}"),
    ("\\cancelto", "\\overset{#1}{\\cancel{#2}}"),
    ("\\newcommand", "\\providecommand"),
    (
        "\\DeclareMathOperator",
        "\\@ifstar\\@declarelimits\\@declareoperator",
    ),
    ("\\@declareoperator", "\\def#1{\\operatorname{#2}}"),
    ("\\@declarelimits", "\\def#1{\\operatorname*{#2}}"),
];

/// Each environment, with the one that stands for it and its argument. MathJax numbers no equation by itself.
const MATHJAX_ENVIRONMENTS: [(&str, &str, &str); 10] = [
    ("equation", "equation*", ""),
    ("align", "align*", ""),
    // The parser allocates as many columns as the argument of these says, so that is skipped.
    ("alignat", "align*", "\\@firstoftwo{}"),
    ("alignat*", "align*", "\\@firstoftwo{}"),
    ("alignedat", "aligned", "\\@firstoftwo{}"),
    ("gather", "gather*", ""),
    ("multline", "gather*", ""),
    ("multline*", "gather*", ""),
    ("eqnarray", "darray", "{rcl}"),
    ("eqnarray*", "darray", "{rcl}"),
];

const MAX_ERROR_COUNT: usize = 10;

/// The macros that the earlier formulas of a document define.
#[derive(Default)]
pub struct Macros(BTreeMap<String, MacroDefinition>);

impl Macros {
    /// Adds the macros that `source` defines. An error is a line of `source`, from 0, and a cause.
    pub(super) fn parse(&mut self, source: &str) -> Result<Vec<ParseNode>, Vec<(usize, String)>> {
        let source = replace_environments(&source.replace(
            |character| character != '\n' && is_unprintable(character),
            " ",
        ));
        let (mut errors, mut undefined_commands) = (Vec::new(), Vec::<String>::new());
        while errors.len() < MAX_ERROR_COUNT {
            let mut parser = self.create_parser(&source);
            // With a stub for each unknown command, the next attempt finds the next error.
            undefined_commands
                .iter()
                .for_each(|command| parser.gullet.set_text_macro(command, "{}"));
            let error = match parser.parse() {
                Ok(_) if !errors.is_empty() => break,
                Ok(nodes) => match self.record_definitions(&source) {
                    Ok(()) => return Ok(move_tag_to_end(nodes)),
                    Err(error) => error,
                },
                Err(error) => error,
            };
            let before_error = error
                .loc
                .and_then(|location| source.get(..location.start))
                .unwrap_or_default();
            let command = error
                .message
                .strip_prefix("Undefined control sequence: ")
                .map(str::to_owned);
            errors.push((before_error.matches('\n').count(), error.message));
            let Some(command) = command else { break };
            undefined_commands.push(command);
        }
        Err(errors)
    }

    fn create_parser<'a>(&self, source: &'a str) -> Parser<'a> {
        let mut parser = Parser::new(source);
        for (name, expansion) in MATHJAX_MACROS {
            parser.gullet.set_text_macro(name, expansion);
        }
        for (name, definition) in &self.0 {
            parser.gullet.set_macro(name.clone(), definition.clone());
        }
        parser
    }

    /// `Parser::parse` discards its definitions, so `source` is parsed again without the enclosing group.
    fn record_definitions(&mut self, source: &str) -> Result<(), ParseError> {
        if !["def", "command", "\\let", "\\Declare"]
            .iter()
            .any(|keyword| source.contains(keyword))
        {
            return Ok(());
        }
        let mut parser = self.create_parser(source);
        parser.parse_expression(false, None)?;
        for suffix in source.split('\\').skip(1) {
            let length = suffix.bytes().take_while(u8::is_ascii_alphabetic).count();
            let name = format!("\\{}", &suffix[..length]);
            if let Some(definition) = parser.gullet.get_macro(&name) {
                self.0.insert(name, definition.clone());
            }
        }
        Ok(())
    }
}

fn replace_environments(source: &str) -> String {
    let mut source = source.to_owned();
    if source.contains("\\begin") {
        source = source
            .replace("\\begin {", "\\begin{")
            .replace("\\end {", "\\end{");
        for (name, substitute, argument) in MATHJAX_ENVIRONMENTS {
            source = source
                .replace(
                    &format!("\\begin{{{name}}}"),
                    &format!("\\begin{{{substitute}}}{argument}"),
                )
                .replace(
                    &format!("\\end{{{name}}}"),
                    &format!("\\end{{{substitute}}}"),
                );
        }
    }
    source
}

/// The layout would put a `\tag` where it is written, with no space before it.
fn move_tag_to_end(mut nodes: Vec<ParseNode>) -> Vec<ParseNode> {
    if let Some(index) = nodes
        .iter()
        .position(|node| matches!(node, ParseNode::Tag { .. }))
    {
        let dimension = Measurement {
            number: 2.0,
            unit: "em".into(),
        };
        let tag = nodes.remove(index);
        nodes.extend([
            ParseNode::Kern {
                mode: Mode::Math,
                dimension,
                loc: None,
            },
            tag,
        ]);
    }
    nodes
}
