//! A finding as one short line, for a pipe: an agent pays for every token.

use crate::wording::escape_controls;
use crate::{Finding, Level, Position};

/// One on each line, for an error.
pub fn render_all<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> String {
    Vec::from_iter(findings.into_iter().map(render)).join("\n")
}

/// `file:line:column: message [rule-id]`. What does not fail the run says so before its message.
pub fn render(finding: &Finding) -> String {
    let level = match finding.level() {
        Level::Note => "note: ",
        Level::Warning => "warning: ",
        Level::Failure | Level::Error => "",
    };
    escape_controls(&format!(
        "{}: {level}{} [{}]",
        place(finding),
        finding.sentence(),
        finding.rule.id
    ))
    .into_owned()
}

/// `file:line:column`, or the file alone.
pub fn place(finding: &Finding) -> String {
    let file = finding.file.display();
    match finding.span.as_ref().map(|span| span.start) {
        Some(Position { line, column }) => format!("{file}:{line}:{column}"),
        None => file.to_string(),
    }
}
