//! Frontmatter as Hermes reads it: YAML 1.1, and where that fails, each line split at its first
//! colon. Where releases 0.19 and 0.22 differ, this follows 0.22, which is the stricter.

use std::rc::Rc;

use diagnostics::wording::quoted;
use regex::Regex;
use text::static_regex;

use super::rules::{ADVICE, UNLOADABLE};
use super::yaml::{self, Node, Remark, Value};
use super::{Loaded, Review};

const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;
/// The list of skills reads no further into the file.
const LISTED_CHARACTERS: usize = 4000;
/// An agent's tools refuse to save a longer file.
const EDITABLE_CHARACTERS: usize = 100_000;
/// A platform matches if Python's name for the system begins with it, or with what it stands for.
const SYSTEMS: [&str; 7] = ["linux", "darwin", "win32", "android", "freebsd", "openbsd", "cygwin"];

static_regex! {
    /// What YAML 1.1 takes for a boolean, a number or a date.
    static NOT_TEXT: Regex = Regex::new(concat!(
        "^(?:[YyNn]|[Yy]es|YES|[Nn]o|NO|[Tt]rue|TRUE|[Ff]alse|FALSE|[Oo]n|ON|[Oo]ff|OFF",
        "|[-+]?(?:0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(?::[0-5]?[0-9])*)",
        r"|(?:[-+]?[0-9][0-9_]*\.|\.[0-9])[0-9_]*(?:[eE][-+]?[0-9]+)?|[-+]?[0-9][0-9_]*[eE][-+]?[0-9]+",
        r"|[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[Tt ]+[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]*)? *(?:Z|[-+][0-9:]+)?)?)$"
    ));
}

enum Typed<'a> {
    Null,
    Text(&'a str),
    /// A boolean, a number or a date.
    Other,
    Collection,
}

fn typed(node: &Node) -> Typed<'_> {
    match &*node.value {
        Value::Scalar { text, is_plain: false } => Typed::Text(text),
        Value::Scalar { text, .. } if ["", "~", "null", "Null", "NULL"].contains(&&**text) => {
            Typed::Null
        }
        Value::Scalar { text, .. } if NOT_TEXT.is_match(text) => Typed::Other,
        Value::Scalar { text, .. } => Typed::Text(text),
        _ => Typed::Collection,
    }
}

/// Whether Python takes it for false, so that Hermes treats it as absent.
fn is_falsy(node: &Node) -> bool {
    match (typed(node), &*node.value) {
        (Typed::Other, Value::Scalar { text, .. }) => {
            ["n", "no", "false", "off", "0", "0.0"].contains(&&*text.to_lowercase())
        }
        (_, Value::List(items)) => items.is_empty(),
        (_, Value::Mapping(members)) => members.is_empty(),
        (other, _) => matches!(other, Typed::Null | Typed::Text("")),
    }
}

/// The day, if it is read as a date or a time.
fn date(node: &Node) -> Option<&str> {
    let day = node.scalar()?.get(..10).filter(|day| day.get(4..5) == Some("-"));
    day.filter(|_| matches!(typed(node), Typed::Other))
}

/// Whether YAML 1.1 gives a plain scalar a type that Python then fails to build.
fn is_unbuildable(node: &Node) -> bool {
    node.scalar() == Some("=")
        || date(node)
            .is_some_and(|day| record::parse_timestamp(&format!("{day}T00:00:00Z")).is_none())
}

struct Frontmatter {
    root: Node,
    body_start: usize,
    /// Why the lines were split at their colons, if they were.
    invalid: Option<Remark>,
    /// The lines that have a date.
    dates: Vec<usize>,
}

fn read(text: &str) -> Option<Frontmatter> {
    // The closing line must have its line end.
    let (front, body_start) =
        crate::frontmatter::fenced(text).filter(|(_, end)| text[..*end].ends_with('\n'))?;
    let parsed = yaml::parse(front).and_then(|yaml| {
        match yaml.plain.iter().find(|node| is_unbuildable(node)) {
            Some(node) => Err((node.line, "a bare = or an impossible date".to_owned())),
            None if let Some((line, key)) = &yaml.repeated_key => {
                Err((*line, format!("the key {key} is repeated")))
            }
            None => Ok(yaml),
        }
    });
    Some(match parsed {
        Ok(yaml) => Frontmatter {
            dates: yaml
                .plain
                .iter()
                .filter(|node| date(node).is_some())
                .map(|node| node.line)
                .collect(),
            root: yaml.root.filter(|root| root.members().is_some())?,
            body_start,
            invalid: None,
        },
        Err(invalid) => {
            let members = (1..).zip(front.lines()).filter_map(|(number, line)| {
                let (key, value) = line.split_once(':')?;
                Some((Node::text(number, key.trim()), Node::text(number, value.trim())))
            });
            let root = Node { line: 1, value: Rc::new(Value::Mapping(members.collect())) };
            Frontmatter { root, body_start, invalid: Some(invalid), dates: Vec::new() }
        }
    })
}

pub(crate) fn declared_name(text: &str) -> Option<String> {
    Some(read(text.trim_start_matches('\u{feff}'))?.root.get("name")?.scalar()?.to_owned())
}

pub(super) fn review(review: &mut Review<'_>) -> Loaded {
    let text = review.source.text;
    if text.chars().count() > EDITABLE_CHARACTERS {
        let message =
            format!("it is over {EDITABLE_CHARACTERS} characters, so an agent cannot edit it");
        review.report_line(&ADVICE, 1, message);
    }
    let Some(Frontmatter { root, body_start, invalid, dates }) = read(text) else {
        let message = "Hermes finds no frontmatter, which is a mapping between two lines of --- at the very top; \
                       it lists the skill under its folder's name, with no description to speak of";
        review.report_line(&ADVICE, 1, message);
        return Loaded { name: review.folder_name.clone(), body_start: 0 };
    };
    if text[..body_start].chars().count() > LISTED_CHARACTERS {
        let message = format!(
            "the frontmatter is over {LISTED_CHARACTERS} characters, so the list of skills has none of it"
        );
        review.report_line(&ADVICE, 1, message);
    }

    let hidden = root.get("platforms").and_then(|platforms| review_platforms(review, &platforms));
    match (invalid, hidden) {
        (Some((line, why)), Some(_)) => {
            let message = format!(
                "this is not YAML ({why}), so Hermes misreads platforms and hides the skill"
            );
            review.report_line(&UNLOADABLE, line, message);
        }
        (Some((line, why)), None) => {
            let message = format!(
                "this is not YAML ({why}), so Hermes splits each line at its colon, and loses lists and metadata"
            );
            review.report_line(&ADVICE, line, message);
        }
        (None, Some(line)) => {
            let message = "these platforms hide the skill everywhere; write a list such as [linux, macos, windows], or leave it out";
            review.report_line(&UNLOADABLE, line, message);
        }
        (None, None) => {}
    }
    let own = root.get("metadata").and_then(|metadata| metadata.get("hermes"));
    if let Some(own) = own.filter(|own| own.members().is_none() && !is_falsy(own)) {
        review.report_line(&UNLOADABLE, own.line, "metadata.hermes is not a mapping");
    }
    // These keys are passed on to the agent as JSON, which has no dates.
    let keys = root.members().unwrap_or_default();
    let owner =
        |line: usize| keys[..keys.partition_point(|(key, _)| key.line <= line)].last()?.0.scalar();
    if let Some(line) =
        dates.into_iter().find(|&line| matches!(owner(line), Some("metadata" | "compatibility")))
    {
        review.report_line(
            &UNLOADABLE,
            line,
            "Hermes cannot load a skill with a date here; quote it",
        );
    }
    review_description(review, root.get("description"));
    let name = review_name(review, root.get("name"));
    Loaded { name: name.unwrap_or_else(|| review.folder_name.clone()), body_start }
}

/// Returns the line if no system matches.
fn review_platforms(review: &mut Review<'_>, platforms: &Node) -> Option<usize> {
    let entries = match &*platforms.value {
        _ if is_falsy(platforms) => return None,
        Value::List(entries) => entries,
        _ => std::slice::from_ref(platforms),
    };
    let is_known = |entry: &&Node| {
        let name = entry.scalar().filter(|_| !matches!(typed(entry), Typed::Null));
        name.map(|name| name.trim().to_lowercase()).is_some_and(|name| {
            ["macos", "windows", "termux"].contains(&&*name)
                || SYSTEMS.iter().any(|system| system.starts_with(&name))
        })
    };
    let (known, unknown): (Vec<_>, Vec<_>) = entries.iter().partition(is_known);
    if known.is_empty() {
        return Some(platforms.line);
    }
    for entry in unknown {
        let name = quoted(entry.scalar().unwrap_or_default());
        review.report_line(
            &ADVICE,
            entry.line,
            format!("the platform {name} is none of linux, macos and windows"),
        );
    }
    None
}

fn review_description(review: &mut Review<'_>, description: Option<Node>) {
    let Some(node) = description.filter(|node| !is_falsy(node)) else {
        return review.report_line(
            &ADVICE,
            1,
            "there is no description, and that is how an agent chooses a skill",
        );
    };
    let (rule, message) = match typed(&node) {
        Typed::Other => (
            &UNLOADABLE,
            "the description is not read as text, which hides the skill; quote it".to_owned(),
        ),
        Typed::Collection => {
            (&ADVICE, "the description is read as a list or a mapping; quote it".to_owned())
        }
        Typed::Text(text) if text.chars().count() > MAX_DESCRIPTION => {
            (&ADVICE, format!("the description is cut off at {MAX_DESCRIPTION} characters"))
        }
        Typed::Text(text) if review.source.text.contains(&format!(": {text} #")) => {
            (&ADVICE, "the description ends at the #, which begins a comment; quote it".to_owned())
        }
        _ => return,
    };
    review.report_line(rule, node.line, message);
}

fn review_name(review: &mut Review<'_>, name: Option<Node>) -> Option<String> {
    let Some(node) = name else {
        review.report_line(&ADVICE, 1, "there is no name, so the folder's is used");
        return None;
    };
    let name = match typed(&node) {
        Typed::Text(name) if !name.is_empty() => name,
        _ => {
            review.report_line(
                &UNLOADABLE,
                node.line,
                "the name is empty, or is not read as text; quote it",
            );
            return None;
        }
    };
    let is_usual = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '.' | '_' | '-'));
    let is_a_path = name.starts_with('/') || name.split(['/', '\\']).any(|step| step == "..");
    if name.chars().count() > MAX_NAME {
        let message = format!(
            "the name is listed cut off at {MAX_NAME} characters, and is not found by that"
        );
        review.report_line(&UNLOADABLE, node.line, message);
    } else if name.contains(':') || is_a_path {
        review.report_line(
            &UNLOADABLE,
            node.line,
            "the name is taken for a plugin's or for a path, and is not found",
        );
    } else if !is_usual {
        let message =
            "the name should be lower-case letters, digits, dots, hyphens and underscores";
        review.report_line(&ADVICE, node.line, message);
    }
    Some(name.to_owned())
}
