//! One broken rule, at one place.

use std::path::{Path, PathBuf};

use crate::{Outcome, Position, Rule, Span};

#[derive(Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    /// One sentence. It may quote untrusted text, so every format escapes it.
    pub message: String,
    pub file: PathBuf,
    /// `None` when the finding is about the file as a whole.
    pub span: Option<Span>,
    /// The JSON Pointer of the value at fault, in a JSON file.
    pub pointer: Option<String>,
}

impl Finding {
    /// A finding about a file as a whole. [`crate::Source::finding`] makes one with a span.
    pub fn in_file(rule: &'static Rule, file: &Path, message: impl Into<String>) -> Self {
        Self { rule, message: message.into(), file: file.to_owned(), span: None, pointer: None }
    }

    /// The worst outcome among `findings`.
    pub fn worst<'a>(findings: impl IntoIterator<Item = &'a Self>) -> Outcome {
        findings.into_iter().map(|finding| finding.rule.outcome).max().unwrap_or(Outcome::Holds)
    }

    pub(crate) fn order(&self) -> (&Path, Option<Position>, &str, &str) {
        (&self.file, self.span.as_ref().map(|span| span.start), self.rule.id, &self.message)
    }
}
