//! XML into the common tree. An element is a mapping of its children, or its text if it has none.
//! Children that share a name are a list. The prefixes of elements' names are left out.

use std::collections::HashMap;
use std::rc::Rc;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use text::LineIndex;

use super::{Error, Members, Node, Origin, Value};

const MAX_DEPTH: usize = 128;

#[derive(Default)]
struct Element {
    name: String,
    line: u64,
    attributes: Members,
    text: String,
    children: Members,
}

/// A mapping whose one member is the root element.
pub(crate) fn parse(text: &str) -> Result<Node, Error> {
    let (lines, mut reader) = (LineIndex::of(text), Reader::from_str(text));
    reader.config_mut().expand_empty_elements = true;
    let (mut current, mut open) = (Element::default(), Vec::new());
    loop {
        let line = lines.at(reader.buffer_position() as usize);
        let fault = |why: &dyn std::fmt::Display| Error::Syntax {
            line,
            message: format!("not XML: {why}"),
        };
        match reader.read_event().map_err(|error| fault(&error))? {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(fault(&format!("nested deeper than the limit of {MAX_DEPTH} levels")));
            }
            Event::Start(start) => {
                let name = start.local_name().as_ref().to_owned();
                let attributes = attributes(&start, line).map_err(|error| fault(&error))?;
                open.push(std::mem::replace(
                    &mut current,
                    Element { name, line, attributes, ..Element::default() },
                ));
            }
            Event::End(_) => {
                let parent = open.pop().ok_or_else(|| fault(&"an end tag has no start"))?;
                let child = std::mem::replace(&mut current, parent).into_member();
                current.children.push(child);
            }
            Event::Text(text) => current.text += &text,
            Event::CData(text) => current.text += &text,
            Event::GeneralRef(name) => current.text += &unescaped(&format!("&{};", &*name)),
            Event::Eof if !open.is_empty() => return Err(fault(&"it is cut off")),
            Event::Eof if current.children.is_empty() => return Err(Error::Empty),
            Event::Eof => return Ok(Node::new(1, Value::Map(current.children))),
            _ => {}
        }
    }
}

/// An entity that the file defines for itself stays as it is written.
fn unescaped(text: &str) -> String {
    unescape(text).as_deref().unwrap_or(text).to_owned()
}

/// `line` is where the tag begins.
fn attributes(tag: &BytesStart<'_>, mut line: u64) -> Result<Members, quick_xml::Error> {
    let (mut all, mut rest) = (Vec::new(), &**tag);
    // The check for repeated attributes is quadratic, and a pointer makes its own.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        let (key, value) = (attribute.key.as_ref(), &*attribute.value);
        let (before, after) = rest.split_once(key).unwrap_or_default();
        line += before.matches('\n').count() as u64;
        let text = unescaped(&value.replace(['\n', '\t'], " "));
        all.push((key.to_owned(), Node::new(line, Value::Text(text))));
        let (between, after) = after.split_once(value).unwrap_or_default();
        (line, rest) =
            (line + (between.matches('\n').count() + value.matches('\n').count()) as u64, after);
    }
    Ok(all)
}

impl Element {
    fn into_member(self) -> (String, Node) {
        let Self { name, line, attributes, text, children } = self;
        let text = Value::Text(text.trim().to_owned());
        let value = match &text {
            _ if children.is_empty() => text,
            Value::Text(own) if own.is_empty() => Value::Map(grouped(children)),
            _ => Value::Map(
                [vec![("#text".to_owned(), Node::new(line, text))], grouped(children)].concat(),
            ),
        };
        (name, Node { origin: Origin::Element(Rc::new(attributes)), ..Node::new(line, value) })
    }
}

/// One member for each name, where that first comes.
fn grouped(children: Members) -> Members {
    let (mut groups, mut indexes) = (Vec::<(String, Vec<Node>)>::new(), HashMap::new());
    for (name, node) in children {
        let index = *indexes.entry(name).or_insert_with_key(|name| {
            groups.push((name.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[index].1.push(node);
    }
    let member = |(name, nodes): (_, Vec<Node>)| match <[Node; 1]>::try_from(nodes) {
        Ok([only]) => (name, only),
        Err(nodes) => (
            name,
            Node { origin: Origin::Siblings, ..Node::new(nodes[0].line, Value::List(nodes)) },
        ),
    };
    groups.into_iter().map(member).collect()
}
