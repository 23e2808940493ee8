//! TOML into the common tree.

use diagnostics::Source;
use text::LineIndex;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Error, Node, Value};

pub(super) fn parse(source: &Source<'_>) -> Result<Node, Error> {
    let lines = LineIndex::of(source.text);
    let root = DeTable::parse(source.text).map_err(|error| {
        let line = lines.at(error.span().map_or(0, |span| span.start));
        let message = match error.message() {
            // The limit is the parser's own, and it has no other way to tell of it.
            why if why.contains("recursion") => {
                "nested deeper than the limit of 80 levels".to_owned()
            }
            why => format!("not TOML: {why}"),
        };
        Error::Syntax { line, message }
    })?;
    Ok(Node::new(1, table(root.get_ref(), source.text, &lines)))
}

fn table(table: &DeTable<'_>, text: &str, lines: &LineIndex) -> Value {
    Value::Map(
        table
            .iter()
            .map(|(key, value)| (key.get_ref().to_string(), node(value, text, lines)))
            .collect(),
    )
}

fn node(spanned: &Spanned<DeValue<'_>>, text: &str, lines: &LineIndex) -> Node {
    let written = || text.get(spanned.span()).unwrap_or_default().to_owned();
    let value = match spanned.get_ref() {
        DeValue::Boolean(boolean) => Value::Bool(*boolean),
        DeValue::Integer(_) | DeValue::Float(_) => Value::Number(written()),
        DeValue::Datetime(_) => Value::Text(written()),
        DeValue::String(string) => Value::Text(string.to_string()),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| node(item, text, lines)).collect())
        }
        DeValue::Table(members) => table(members, text, lines),
    };
    Node::new(lines.at(spanned.span().start), value)
}
