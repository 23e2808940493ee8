//! Frontmatter as it was written, since each host gives the same YAML another meaning.

use std::collections::HashMap;
use std::rc::Rc;

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};

const MAX_DEPTH: usize = 127;

#[derive(Clone, Debug)]
pub(super) struct Node {
    /// In the text that was parsed, from 1.
    pub(super) line: usize,
    pub(super) value: Rc<Value>,
}

#[derive(Debug)]
pub(super) enum Value {
    /// `is_plain` if it has neither quotation marks nor a tag, so that it may be a number, say.
    Scalar {
        text: String,
        is_plain: bool,
    },
    List(Vec<Node>),
    Mapping(Vec<(Node, Node)>),
}

/// A line, and what is there.
pub(super) type Remark = (usize, String);

#[derive(Debug)]
pub(super) struct Yaml {
    /// `None` if there is nothing but comments.
    pub(super) root: Option<Node>,
    /// The first use of what not every reader takes: flow style, an anchor, a tag, uneven indents.
    pub(super) extension: Option<Remark>,
    pub(super) repeated_key: Option<Remark>,
    /// Every scalar that has neither quotation marks nor a tag.
    pub(super) plain: Vec<Node>,
}

impl Node {
    pub(super) fn text(line: usize, text: &str) -> Self {
        Self { line, value: Rc::new(Value::Scalar { text: text.to_owned(), is_plain: false }) }
    }

    pub(super) fn scalar(&self) -> Option<&str> {
        if let Value::Scalar { text, .. } = &*self.value { Some(text) } else { None }
    }

    pub(super) fn members(&self) -> Option<&[(Self, Self)]> {
        if let Value::Mapping(members) = &*self.value { Some(members) } else { None }
    }

    /// The last of that key, on the line of its key.
    pub(super) fn get(&self, key: &str) -> Option<Self> {
        let (key, value) = self.members()?.iter().rfind(|(name, _)| name.scalar() == Some(key))?;
        Some(Self { line: key.line, ..value.clone() })
    }
}

/// A list or mapping that is still being read.
struct Open {
    line: usize,
    anchor: usize,
    children: Vec<Node>,
    is_mapping: bool,
    /// The column of the first mapping within it.
    indent: Option<usize>,
}

pub(super) fn parse(text: &str) -> Result<Yaml, Remark> {
    let mut yaml = Yaml { root: None, extension: None, repeated_key: None, plain: Vec::new() };
    let (mut open, mut anchors) = (Vec::<Open>::new(), HashMap::new());
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| (error.marker().line(), error.info()))?;
        let line = span.start.line();
        yaml.extension = yaml.extension.or_else(|| Some((line, extension(&event)?.to_owned())));
        let (node, anchor) = match event {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                if open.len() == MAX_DEPTH {
                    return Err((line, format!("nested deeper than {MAX_DEPTH} levels")));
                }
                let (is_mapping, column) =
                    (matches!(event, Event::MappingStart { .. }), span.start.col());
                let parent = open.last_mut().filter(|parent| is_mapping && parent.is_mapping);
                if parent.is_some_and(|parent| *parent.indent.get_or_insert(column) != column) {
                    yaml.extension.get_or_insert((line, "uneven indentation".to_owned()));
                }
                open.push(Open {
                    line,
                    anchor: anchor_id,
                    children: Vec::new(),
                    is_mapping,
                    indent: None,
                });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open { line, anchor, children, is_mapping, .. }) = open.pop() else {
                    continue;
                };
                let value = if is_mapping {
                    mapping(&children, &mut yaml.repeated_key)?
                } else {
                    Value::List(children)
                };
                (Node { line, value: value.into() }, anchor)
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                // Neither host's reader builds objects, so to them an unknown tag is an error.
                if tag.as_ref().is_some_and(|tag| !tag.is_yaml_core_schema()) {
                    return Err((line, "a value that begins with ! is a tag".to_owned()));
                }
                let is_plain = matches!(style, ScalarStyle::Plain { .. }) && tag.is_none();
                let is_left_out = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                let text = if is_left_out { String::new() } else { value.into_owned() };
                let node = Node { line, value: Value::Scalar { text, is_plain }.into() };
                yaml.plain.extend(is_plain.then(|| node.clone()));
                (node, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                (anchors.get(&anchor_id).cloned().unwrap_or_else(|| Node::text(line, "")), 0)
            }
            _ => continue,
        };
        // Aliases of aliases could nest without end. Beyond this many, an alias reads as empty.
        if anchor != 0 && anchors.len() < MAX_DEPTH {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None if yaml.root.is_some() => return Err((line, "a second document".to_owned())),
            None => yaml.root = Some(node),
        }
    }
    Ok(yaml)
}

fn extension(event: &Event<'_>) -> Option<&'static str> {
    match event {
        Event::SequenceStart { style: StructureStyle::Flow, .. } => Some("a list in brackets"),
        Event::MappingStart { style: StructureStyle::Flow, .. } => Some("a mapping in braces"),
        Event::SequenceStart { anchor_id, tag, .. }
        | Event::MappingStart { anchor_id, tag, .. }
        | Event::Scalar { anchor_id, tag, .. } => {
            (*anchor_id != 0).then_some("an anchor").or(tag.as_ref().map(|_| "a tag"))
        }
        _ => None,
    }
}

fn mapping(children: &[Node], repeated: &mut Option<Remark>) -> Result<Value, Remark> {
    let (mut members, mut keys) = (Vec::new(), std::collections::HashSet::new());
    for [key, value] in children.as_chunks::<2>().0 {
        let name = key.scalar().ok_or((key.line, "a key that is not text".to_owned()))?;
        if !keys.insert(name) {
            repeated.get_or_insert((key.line, diagnostics::wording::quoted(name)));
        }
        members.push((key.clone(), value.clone()));
    }
    Ok(Value::Mapping(members))
}
