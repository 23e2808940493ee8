//! YAML 1.2 into the common tree, with aliases and merge keys. `on` and `no` are strings.

use std::collections::{HashMap, HashSet};

use diagnostics::Source;
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, Tag};
use regex::Regex;
use text::static_regex;

use super::{MAX_DEPTH, Node, Origin, Value};

/// How many members merge keys may copy in all.
const MAX_MERGED: usize = 1_000_000;

static_regex! {
    /// The numbers of YAML's core schema.
    static NUMBER: Regex = Regex::new(r"^(?:[-+]?(?:(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?|\.(?:inf|Inf|INF))|\.(?:nan|NaN|NAN)|0x[0-9a-fA-F]+|0o[0-7]+)$");
}

/// A list or mapping that is still being read.
struct Open {
    line: u64,
    anchor: usize,
    children: Vec<Node>,
    depth: usize,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("not YAML: {0}")]
    Syntax(#[source] Box<granit_parser::ScanError>),
    #[error("not YAML")]
    Unbalanced,
    #[error("nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("line {0}: an alias holds itself")]
    CircularAlias(u64),

    #[error("line {0}: the key << is repeated")]
    RepeatedMerge(u64),
    #[error("line {0}: << needs a mapping")]
    MergeOfNoMapping(u64),
    #[error("merge keys copy more than the limit of {MAX_MERGED} members")]
    TooManyMerged,
}

/// Several documents are a list. Empty ones do not count.
pub(super) fn parse(source: &Source<'_>) -> Result<Node, super::Error> {
    match <[Node; 1]>::try_from(documents(source)?) {
        Ok([only]) => Ok(only),
        Err(documents) if documents.is_empty() => Err(super::Error::Empty),
        Err(documents) => {
            Ok(Node { origin: Origin::Documents, ..Node::new(1, Value::List(documents)) })
        }
    }
}

fn documents(source: &Source<'_>) -> Result<Vec<Node>, Error> {
    let (mut open, mut anchors, mut documents, mut merged) =
        (Vec::<Open>::new(), HashMap::new(), Vec::new(), 0);
    for event in Parser::new_from_str(source.text) {
        let (event, span) = event.map_err(|error| match error.kind() {
            ErrorKind::RecursionLimitExceeded => Error::TooDeep,
            _ => Error::Syntax(error.into()),
        })?;
        let line = span.start.line() as u64;
        let (node, anchor, depth) = match event {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push(Open { line, anchor: anchor_id, children: Vec::new(), depth: 1 });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Open { line, anchor, children, depth } = open.pop().ok_or(Error::Unbalanced)?;
                let is_list = matches!(event, Event::SequenceEnd { .. });
                let value =
                    if is_list { Value::List(children) } else { mapping(&children, &mut merged)? };
                (Node::new(line, value), anchor, depth)
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                (Node::new(line, scalar(&value, style, tag.as_deref())), anchor_id, 0)
            }
            Event::Alias { anchor_id, .. } => {
                let (node, depth): &(Node, usize) =
                    anchors.get(&anchor_id).ok_or(Error::CircularAlias(line))?;
                (node.clone(), 0, *depth)
            }
            _ => continue,
        };
        if depth > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        if anchor != 0 {
            anchors.insert(anchor, (node.clone(), depth));
        }
        match open.last_mut() {
            Some(parent) => {
                parent.depth = parent.depth.max(depth + 1);
                parent.children.push(node);
            }
            None if matches!(*node.value, Value::Null) => {}
            None => documents.push(node),
        }
    }
    Ok(documents)
}

/// Any tag but the core schema's own is kept in the text, so `!Ref name` is not the string `name`.
fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    match (tag.map(|tag| (tag, tag.core_suffix())), text) {
        (Some((tag, None)), _) => Value::Text(format!("{} {text}", tag.original())),
        (Some((_, Some("str"))), _) => Value::Text(text.to_owned()),
        (None, _) if !matches!(style, ScalarStyle::Plain { .. }) => Value::Text(text.to_owned()),
        (_, "" | "~" | "null" | "Null" | "NULL") => Value::Null,
        (_, "true" | "True" | "TRUE") => Value::Bool(true),
        (_, "false" | "False" | "FALSE") => Value::Bool(false),
        _ if NUMBER.is_match(text) => Value::Number(text.to_owned()),
        _ => Value::Text(text.to_owned()),
    }
}

/// `children` are keys and values in turn. A mapping's own keys win over merged ones, and earlier
/// merged ones over later.
fn mapping(children: &[Node], merged: &mut usize) -> Result<Value, Error> {
    let pairs = children.as_chunks().0.iter().map(|[key, value]| (key.shown(4096), value.clone()));
    let (merges, mut members): (Vec<_>, Vec<_>) = pairs.partition(|(key, _)| key == "<<");
    if let Some((_, second)) = merges.get(1) {
        return Err(Error::RepeatedMerge(second.line));
    }
    for (_, node) in merges {
        let sources = if let Value::List(items) = &*node.value {
            items.as_slice()
        } else {
            std::slice::from_ref(&node)
        };
        for source in sources {
            let Value::Map(inherited) = &*source.value else {
                return Err(Error::MergeOfNoMapping(node.line));
            };
            *merged += inherited.len() + members.len();
            if *merged > MAX_MERGED {
                return Err(Error::TooManyMerged);
            }
            let taken: HashSet<_> = members.iter().map(|(key, _)| key.clone()).collect();
            members.extend(inherited.iter().filter(|(key, _)| !taken.contains(key)).cloned());
        }
    }
    Ok(Value::Map(members))
}
