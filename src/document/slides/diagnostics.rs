//! The problems of a lecturer's file, collected so that one run reports them all.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::{Error, Result};

/// Each entry is a line number and a message.
#[derive(Clone, Default)]
pub(crate) struct Diagnostics {
    /// Content that would be missing from the deck. No file is written.
    errors: BTreeSet<(usize, String)>,
    /// Styling that is skipped, and input that is likely to be a mistake.
    notices: Vec<(usize, String)>,
}

impl Diagnostics {
    pub fn add_error(&mut self, line: usize, cause: impl Display) {
        self.errors.insert((line, cause.to_string()));
    }

    pub fn add_notice(&mut self, line: usize, message: impl Display) {
        self.notices.push((line, message.to_string()));
    }

    /// In the order of their first lines. A message that applies to several lines is listed once.
    pub fn list_notices(&self) -> Vec<String> {
        let by_message: BTreeSet<_> = self
            .notices
            .iter()
            .map(|(line, message)| (message, *line))
            .collect();
        let by_message = Vec::from_iter(by_message);
        let mut groups: Vec<_> = by_message
            .chunk_by(|left, right| left.0 == right.0)
            .collect();
        groups.sort_by_key(|group| group[0].1);
        let format_group = |group: &[(&String, usize)]| {
            let lines: Vec<_> = group.iter().map(|(_, line)| line.to_string()).collect();
            format!(
                "{} {}: {}",
                if group.len() == 1 { "line" } else { "lines" },
                lines.join(", "),
                group[0].0
            )
        };
        groups.into_iter().map(format_group).collect()
    }

    /// Fails with every error, if there is one.
    pub fn check(&self) -> Result<()> {
        let messages: Vec<_> = self
            .errors
            .iter()
            .map(|(line, cause)| format!("line {line}: {cause}"))
            .collect();
        match &messages[..] {
            [] => Ok(()),
            [only] => Err(Error::Input(only.clone())),
            _ => Err(Error::Input(format!(
                "{} errors\n  {}",
                messages.len(),
                messages.join("\n  ")
            ))),
        }
    }
}
