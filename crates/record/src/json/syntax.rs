//! Parses JSON, and names the cause when text is not JSON.

use diagnostics::rule::{MALFORMED_INPUT, OVER_LIMIT};
use diagnostics::{Finding, Source};
use jsonc_parser::Scanner;
use jsonc_parser::tokens::Token;
use serde_json::Value;
use text::conflict;

/// serde_json's own bound on recursion.
const MAX_DEPTH: usize = 127;
/// serde_json would take an object with such a key for the JSON in its string, as no other reader does.
const RESERVED: &str = "$serde_json::private";

pub fn parse(source: &Source<'_>) -> Result<Value, Box<Finding>> {
    if let Some(at) = reserved_key(source.text) {
        let message = format!("a key that begins with {RESERVED} cannot be read");
        return Err(Box::new(source.finding(&MALFORMED_INPUT, at..at + 1, message)));
    }
    serde_json::from_str(source.text).map_err(|error| Box::new(explain(source, &error)))
}

/// Where a key begins with [`RESERVED`], in any spelling.
fn reserved_key(text: &str) -> Option<usize> {
    if !text.contains(RESERVED) && !text.contains("\\u00") {
        return None;
    }
    let (mut scanner, mut found) = (Scanner::new(text, &Default::default()), None);
    loop {
        found = match scanner.scan().ok()?? {
            Token::Colon if found.is_some() => return found,
            Token::String(text) if text.starts_with(RESERVED) => Some(scanner.token_start()),
            _ => None,
        };
    }
}

fn explain(source: &Source<'_>, error: &serde_json::Error) -> Finding {
    let text = source.text;
    if let Some(at) = conflict::first_marker(text) {
        return source.finding(
            &MALFORMED_INPUT,
            at..at + 7,
            format!("not JSON: {}", conflict::CAUSE),
        );
    }
    let at = text
        .floor_char_boundary(source.line_offset(error.line()) + error.column().saturating_sub(1));
    let (before, rest) = text.split_at(at);
    let reason = error.to_string();
    let reason = reason.split(" at line ").next().unwrap_or_default();

    if reason.starts_with("recursion limit") {
        return source.finding(
            &OVER_LIMIT,
            at..at + 1,
            format!("nested deeper than the limit of {MAX_DEPTH} levels"),
        );
    }
    let is_fence =
        |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    let cause = if text.trim().is_empty() {
        "it is empty".to_owned()
    } else if text.contains(text::UNDECODED) {
        "it is not valid UTF-8".to_owned()
    } else if text.lines().any(is_fence) {
        "it is inside a Markdown code fence; keep only what is between the fences".to_owned()
    } else if error.is_eof() {
        format!("it is truncated ({reason})")
    } else if ["//", "/*", "#"].iter().any(|mark| rest.starts_with(mark)) {
        "it has a comment, which JSON does not allow".to_owned()
    } else if rest.starts_with(['\'', '“', '”', '‘', '’']) {
        "strings take straight double quotes".to_owned()
    } else if reason.starts_with("trailing characters") && rest.starts_with('{') {
        "a second value follows the first; JSON Lines go in a .jsonl file, one to a line".to_owned()
    } else if reason.starts_with("trailing characters") {
        "other text follows the JSON".to_owned()
    } else if !before.contains(['{', '[']) {
        let preamble =
            if rest.contains('{') { ", and other text comes before the JSON" } else { "" };
        format!("it does not begin with `{{`{preamble}")
    } else {
        reason.to_owned()
    };
    source.finding(&MALFORMED_INPUT, at..at + 1, format!("not JSON: {cause}"))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn refusal(text: &str) -> Option<String> {
        parse(&Source::new(Path::new("r.json"), text))
            .err()
            .map(|finding| diagnostics::format::line::render(&finding))
    }

    #[test]
    fn the_cause_and_place_are_named() {
        for (text, expected) in [
            (" \n", "empty"),
            ("Here it is:\n```json\n{}\n```\n", "code fence"),
            ("{\"a\": [1,", "truncated"),
            ("{\n \"é\": 1, // why\n}", "r.json:2:10: not JSON: it has a comment"),
            ("/* head */ {}", "comment"),
            ("{}\n# end", "comment"),
            ("{'a': 1}", "double quotes"),
            ("{“a”: 1}", "double quotes"),
            ("{\"a\": 1,}", "trailing comma"),
            ("{}\n{}\n", ".jsonl"),
            ("{} Done!", "other text"),
            ("the record: {}", "other text comes before"),
            ("no record", "does not begin"),
            ("{\n<<<<<<< HEAD\n}", "r.json:2:1: not JSON: it has the markers of a merge conflict"),
            (">>>>>>> main", "merge conflict"),
            (r#"{"$serde_json::private::RawValue": "{}"}"#, "cannot be read"),
            (r#"[{"\u0024serde_json::private::RawValue" : "1"}]"#, "r.json:1:3: a key"),
        ] {
            let refusal = refusal(text).unwrap();
            assert!(refusal.contains(expected), "{text:?}: {refusal}");
        }
    }

    #[test]
    fn a_reserved_word_may_be_a_value() {
        assert_eq!(refusal(r#"{"a": "$serde_json::private::RawValue", "b": 1}"#), None);
    }

    #[test]
    fn the_stated_depth_is_the_real_one() {
        let nested = |depth: usize| refusal(&("[".repeat(depth) + &"]".repeat(depth)));
        assert_eq!(nested(MAX_DEPTH), None);
        assert!(nested(MAX_DEPTH + 1).unwrap().ends_with("[over-limit]"));
    }
}
