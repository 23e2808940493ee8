//! Java's `.properties` into the common tree, with every value as text. A key with dots is one key.

use diagnostics::Source;
use java_properties::{LineContent, PropertiesIter};
use regex::{Captures, Regex};
use text::static_regex;

use super::{Error, Node, Value};

static_regex! {
    static SURROGATES: Regex = Regex::new(r"(\\*)\\u((?i)d[89ab][0-9a-f]{2})\\u((?i)d[c-f][0-9a-f]{2})");
}

pub(super) fn parse(source: &Source<'_>) -> Result<Node, Error> {
    // The library refuses the two escapes that Java writes for an emoji.
    let text = SURROGATES.replace_all(source.text, |pair: &Captures<'_>| {
        let units =
            [&pair[2], &pair[3]].map(|unit| u16::from_str_radix(unit, 16).unwrap_or_default());
        if pair[1].len().is_multiple_of(2) {
            pair[1].to_owned() + &String::from_utf16_lossy(&units)
        } else {
            pair[0].to_owned()
        }
    });
    let mut members = Vec::new();
    for entry in PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8) {
        let entry = entry?;
        let line = entry.line_number() as u64;
        if let LineContent::KVPair(key, value) = entry.consume_content() {
            members.push((key, Node::new(line, Value::Text(value))));
        }
    }
    Ok(Node::new(1, Value::Map(members)))
}
