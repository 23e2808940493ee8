//! Java's `.properties` into the common tree, with every value as text. A key with dots is one key.

use diagnostics::Source;
use java_properties::{LineContent, PropertiesIter};

use super::{Error, Node, Value};

pub(super) fn parse(source: &Source<'_>) -> Result<Node, Error> {
    let mut members = Vec::new();
    for entry in PropertiesIter::new_with_encoding(source.text.as_bytes(), encoding_rs::UTF_8) {
        let entry = entry?;
        let line = entry.line_number() as u64;
        if let LineContent::KVPair(key, value) = entry.consume_content() {
            members.push((key, Node::new(line, Value::Text(value))));
        }
    }
    Ok(Node::new(1, Value::Map(members)))
}
