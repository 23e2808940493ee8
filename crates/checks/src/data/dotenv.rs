//! A `.env` file into the common tree, with every value as text. `${NAME}` stays as it is written:
//! the crates for the format fill it in from the environment, which would differ between runs.

use diagnostics::Source;
use text::LineIndex;

use super::{Error, Node, Value};

pub(super) fn parse(source: &Source<'_>) -> Result<Node, Error> {
    let (lines, mut members, mut rest) =
        (LineIndex::of(source.text), Vec::new(), source.text.trim_start());
    while !rest.is_empty() {
        let line = lines.at(source.text.len() - rest.len());
        let fault = |why: &str| Error::Syntax { line, message: format!("not a .env file: {why}") };
        let first = first_line(rest);
        if first.starts_with('#') {
            rest = rest[first.len()..].trim_start();
            continue;
        }
        // A name by itself passes on what the environment has.
        let (key, value) = first.split_once('=').unwrap_or((first, ""));
        let name = key.strip_prefix("export ").unwrap_or(key).trim();
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)) {
            return Err(fault("expected NAME=value"));
        }
        let start = &rest[first.len() - value.trim_start().len()..];
        let (text, after) = match value.trim_start().chars().next() {
            Some(mark @ ('"' | '\'' | '`')) => {
                quoted(&start[1..], mark).ok_or_else(|| fault("a quotation mark is not closed"))?
            }
            _ => (without_comment(value).to_owned(), &rest[first.len()..]),
        };
        // In a shell, `A="x"y` is `xy`, and most libraries refuse it.
        if !without_comment(first_line(after)).is_empty() {
            return Err(fault("there is text after a closing quotation mark"));
        }
        let value = if first.contains('=') { Value::Text(text) } else { Value::Null };
        members.push((name.to_owned(), Node::new(line, value)));
        rest = after[first_line(after).len()..].trim_start();
    }
    Ok(Node::new(1, Value::Map(members)))
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}

fn without_comment(value: &str) -> &str {
    let comment = value.match_indices('#').find(|&(at, _)| value[..at].ends_with([' ', '\t']));
    value[..comment.map_or(value.len(), |(at, _)| at)].trim()
}

/// The text up to the closing `mark`, and what follows that. Only `"` has escapes.
fn quoted(text: &str, mark: char) -> Option<(String, &str)> {
    let (mut value, mut rest) = (String::new(), text.chars());
    loop {
        match rest.next()? {
            c if c == mark => return Some((value, rest.as_str())),
            '\\' if mark == '"' => match rest.next()? {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                't' => value.push('\t'),
                c @ ('"' | '\\' | '$') => value.push(c),
                c => value.extend(['\\', c]),
            },
            c => value.push(c),
        }
    }
}
