//! JSON into the common tree: strict, with comments, or as JSON5.

use diagnostics::Source;
use jsonc_parser::common::Ranged;
use jsonc_parser::{ParseOptions, ast};
use text::LineIndex;

use super::{Error, MAX_DEPTH, Node, Value};

pub(super) fn parse(source: &Source<'_>) -> Result<Node, Error> {
    // The strict reader decides what is JSON. The lenient one has the spans.
    record::json::parse(source).map_err(|finding| Error::Syntax {
        line: finding.span.map_or(1, |span| span.start.line),
        message: finding.message,
    })?;
    parse_json5(source)
}

/// As in tsconfig.json: with comments and trailing commas, and nothing else.
pub(super) fn parse_with_comments(source: &Source<'_>) -> Result<Node, Error> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    tree(source.text, &options)
}

pub(super) fn parse_json5(source: &Source<'_>) -> Result<Node, Error> {
    tree(source.text, &ParseOptions { allow_missing_commas: false, ..ParseOptions::default() })
}

fn tree(text: &str, options: &ParseOptions) -> Result<Node, Error> {
    let root = jsonc_parser::parse_to_ast(text, &Default::default(), options)?.value;
    node(root.ok_or(Error::Empty)?, &LineIndex::of(text), 0)
}

fn node(value: ast::Value<'_>, lines: &LineIndex, depth: usize) -> Result<Node, Error> {
    let line = lines.at(value.start());
    let child = |value| node(value, lines, depth + 1);
    let value = match value {
        _ if depth > MAX_DEPTH => return Err(Error::TooDeep),
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(boolean) => Value::Bool(boolean.value),
        ast::Value::NumberLit(number) => Value::Number(number.value.to_owned()),
        ast::Value::StringLit(string) => Value::Text(string.value.into_owned()),
        ast::Value::Array(array) => {
            Value::List(array.elements.into_iter().map(child).collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let members = object
                .properties
                .into_iter()
                .map(|it| Ok((it.name.into_string(), child(it.value)?)));
            Value::Map(members.collect::<Result<_, Error>>()?)
        }
    };
    Ok(Node::new(line, value))
}
