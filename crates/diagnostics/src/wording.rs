//! Putting untrusted text and numbers into a message.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

const QUOTED_CHARS: usize = 80;

pub const INTERNAL_FAILURE: &str =
    "an internal failure, which is a bug in onrecord; please report it";

/// Whether `c` could move a terminal's cursor, end a line or reorder the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with every disruptive character written as an escape. So is what a CI
/// runner would take for a command: `::` at the start, and `##[` or `##vso[` anywhere.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    let is_command = text.trim_start().starts_with("::");
    if !text.contains(is_unprintable) && !text.contains("##") && !is_command {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    let escaped = escaped.replace("##[", r"##\[").replace("##vso[", r"##vso\[");
    Cow::Owned(if is_command { escaped.replacen("::", r"\::", 1) } else { escaped })
}

pub fn escape_path(path: &Path) -> String {
    escape_controls(&path.to_string_lossy()).into_owned()
}

/// The end of a message about something that is not there.
pub fn nearest_hint(nearest: Option<impl Display>) -> String {
    nearest.map_or(String::new(), |nearest| format!("; the nearest is {nearest}"))
}

/// The first `limit` characters of `text`, and an ellipsis if there were more.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// `text` in quotation marks, shortened if it is long.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, QUOTED_CHARS))
}

/// "1 record", "2 records".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_start_a_line_or_drive_a_terminal() {
        assert_eq!(escape_controls("ż\n- \x1b[2J\u{202e}\u{85}"), r"ż\n- \u{1b}[2J\u{202e}\u{85}");
        assert_eq!(escape_controls(" ::error::a ##[error]b"), r" \::error::a ##\[error]b");
    }
}
