//! Data files of every format as one tree, with each value's line and each number as it was written.

mod compare;
mod dotenv;
mod formats;
mod ini;
mod json;
mod properties;
mod show;
mod toml;
pub(crate) mod xml;
mod yaml;

use std::rc::Rc;

use diagnostics::wording::quoted;

pub(crate) use self::formats::parse;

pub(crate) const MAX_BYTES: usize = 64 << 20;
/// In JSON, and in YAML through aliases too.
const MAX_DEPTH: usize = 127;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("the file is not JSON, TOML or YAML, nor INI, .env, .properties or XML")]
    UnknownFormat,
    #[error("the file is empty")]
    Empty,
    #[error("the key {} is repeated, at lines {first} and {second}", quoted(.key))]
    RepeatedKey { key: String, first: u64, second: u64 },
    #[error(
        "{count} elements have that name, from lines {first} and {second}; put an index after it, such as /0"
    )]
    RepeatedElement { count: usize, first: u64, second: u64 },
    #[error("the file has {0} YAML documents; begin the pointer with an index, such as /0")]
    Documents(usize),
    #[error("line {line}: {message}")]
    Syntax { line: u64, message: String },
    #[error("nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("not a .properties file: {0}")]
    Properties(#[from] java_properties::PropertiesError),
    #[error(transparent)]
    Json(#[from] jsonc_parser::errors::ParseError),
    #[error(transparent)]
    Yaml(#[from] yaml::Error),
}

impl From<Error> for crate::Error {
    fn from(error: Error) -> Self {
        Self::own(error)
    }
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) line: u64,
    /// Shared, so that YAML aliases are never expanded.
    value: Rc<Value>,
    origin: Origin,
}

/// What a value stands for in its file, where a pointer must know.
#[derive(Clone)]
enum Origin {
    Value,
    /// An element of XML, with its attributes.
    Element(Rc<Members>),
    /// The list of the elements that share a name.
    Siblings,
    /// The list of a YAML file's documents.
    Documents,
}

/// In order, with any repeated keys.
type Members = Vec<(String, Node)>;

enum Value {
    Null,
    Bool(bool),
    Number(String),
    /// A string, or a TOML date.
    Text(String),
    List(Vec<Node>),
    Map(Members),
}

impl Node {
    fn new(line: u64, value: Value) -> Self {
        Self { line, value: Rc::new(value), origin: Origin::Value }
    }

    pub(crate) fn kind(&self) -> &'static str {
        match *self.value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::Text(_) => "string",
            Value::List(_) => "list",
            Value::Map(_) => "mapping",
        }
    }

    /// The members of a list. In XML nothing tells one element from a list of one.
    pub(crate) fn items(&self) -> Option<&[Self]> {
        match &*self.value {
            Value::List(items) => Some(items),
            _ => matches!(self.origin, Origin::Element(_)).then(|| std::slice::from_ref(self)),
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &*self.value { Some(text) } else { None }
    }

    /// For what expects a single document.
    pub(crate) fn only_document(self) -> Result<Self, Error> {
        match (self.items(), &self.origin) {
            (Some(all), Origin::Documents) => Err(Error::Documents(all.len())),
            _ => Ok(self),
        }
    }

    pub(crate) fn is_true(&self) -> bool {
        matches!(*self.value, Value::Bool(true))
    }

    /// The members of a mapping. Anything else has none.
    pub(crate) fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        let members = if let Value::Map(members) = &*self.value { &members[..] } else { &[] };
        members.iter().map(|(key, node)| (key.as_str(), node))
    }

    /// The last member with this key, which is the one that most programs take.
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.all(&[key]).pop()
    }

    /// Everything at the end of a path of keys. In XML a key is often repeated.
    pub(crate) fn all(&self, path: &[&str]) -> Vec<&Self> {
        path.iter().fold(vec![self], |nodes, step| {
            let members = nodes.into_iter().flat_map(Self::members);
            let named = members.filter(|(key, _)| key == step).map(|(_, node)| node);
            named
                .flat_map(|node| match (&*node.value, &node.origin) {
                    (Value::List(siblings), Origin::Siblings) => siblings,
                    _ => std::slice::from_ref(node),
                })
                .collect()
        })
    }

    /// The members of the mapping with this key.
    pub(crate) fn members_of<'a>(
        &'a self,
        key: &str,
    ) -> impl Iterator<Item = (&'a str, &'a Self)> + use<'a> {
        self.get(key).into_iter().flat_map(Self::members)
    }

    /// One step of a JSON Pointer. In XML `@name` is an attribute, with its prefix or without.
    pub(crate) fn child(&self, step: &str) -> Result<Option<&Self>, Error> {
        let index = step.parse().ok().filter(|index: &usize| index.to_string() == step);
        match (self.items(), &self.origin) {
            (Some(items), _) if let Some(index) = index => Ok(items.get(index)),
            (Some(items), Origin::Documents) => Err(Error::Documents(items.len())),
            (Some(items @ [first, second, ..]), Origin::Siblings) => Err(Error::RepeatedElement {
                count: items.len(),
                first: first.line,
                second: second.line,
            }),
            (_, Origin::Element(attributes)) if let Some(name) = step.strip_prefix('@') => {
                let all = || attributes.iter().map(|(key, node)| (key.as_str(), node));
                let unprefixed = all().filter_map(|(key, node)| {
                    Some((key.split_once(':').filter(|it| it.0 != "xmlns")?.1, node))
                });
                only(all(), name)?.map_or_else(|| only(unprefixed, name), |node| Ok(Some(node)))
            }
            _ => only(self.members(), step),
        }
    }
}

/// The member with this key. A repeated key has no one value.
fn only<'a>(
    members: impl Iterator<Item = (&'a str, &'a Node)>,
    key: &str,
) -> Result<Option<&'a Node>, Error> {
    let mut named = members.filter(|(own, _)| *own == key).map(|(_, node)| node);
    match (named.next(), named.next()) {
        (Some(first), Some(second)) => {
            Err(Error::RepeatedKey { key: key.to_owned(), first: first.line, second: second.line })
        }
        (only, _) => Ok(only),
    }
}
