//! Frontmatter as the validator of the Agent Skills specification reads it (`skills-ref` 0.1.1):
//! block YAML only, in which every scalar is text.

use diagnostics::wording::quoted;
use unicode_normalization::UnicodeNormalization;

use super::rules::UNLOADABLE;
use super::yaml::{self, Node};
use super::{Loaded, Review};

const KEYS: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
const MAX_NAME: usize = 64;
/// Each key whose value is text, how long that may be, and whether it is required.
const TEXTS: [(&str, usize, bool); 2] =
    [("description", 1024, true), ("compatibility", 500, false)];

pub(super) fn review(review: &mut Review<'_>) -> Loaded {
    let text = review.source.text;
    let mut loaded = Loaded { name: review.folder_name.clone(), body_start: 0 };
    let mut refuse = |line: usize, message: String| review.report_line(&UNLOADABLE, line, message);
    // The validator ends the frontmatter at three hyphens, wherever on a line they stand.
    let Some((front, _)) = text.strip_prefix("---").and_then(|rest| rest.split_once("---")) else {
        refuse(1, "there is no frontmatter between two lines of --- at the very top".to_owned());
        return loaded;
    };
    loaded.body_start = crate::frontmatter::fenced(text).map_or(0, |(_, body_start)| body_start);
    match yaml::parse(front) {
        Err((line, why)) => refuse(line, format!("this is not YAML: {why}")),
        Ok(yaml) => {
            if let Some((line, what)) = yaml.extension {
                refuse(line, format!("the validator refuses {what}"));
            }
            if let Some((line, key)) = yaml.repeated_key {
                refuse(line, format!("the key {key} is repeated"));
            }
            match yaml.root.filter(|root| root.members().is_some()) {
                Some(root) => review_keys(&root, &loaded.name, &mut refuse),
                None => refuse(1, "the frontmatter is not a mapping".to_owned()),
            }
        }
    }
    if review.has_mark {
        review.report_line(&UNLOADABLE, 1, "the validator refuses a byte order mark");
    }
    loaded
}

fn review_keys(root: &Node, folder: &str, refuse: &mut dyn FnMut(usize, String)) {
    for (key, _) in root.members().unwrap_or_default() {
        if let Some(name) = key.scalar().filter(|name| !KEYS.contains(name)) {
            refuse(
                key.line,
                format!("the key {} is not allowed; put it under metadata", quoted(name)),
            );
        }
    }
    for (key, limit, is_required) in TEXTS {
        let node = root.get(key);
        let line = node.as_ref().map_or(1, |node| node.line);
        match node.as_ref().map(Node::scalar) {
            Some(None) => refuse(line, format!("the {key} is not text")),
            Some(Some(text)) if text.chars().count() > limit => {
                refuse(line, format!("the {key} is over {limit} characters"))
            }
            text if is_required && text.flatten().is_none_or(|text| text.trim().is_empty()) => {
                refuse(line, format!("there is no {key}"));
            }
            _ => {}
        }
    }
    let Some(node) = root.get("name") else { return refuse(1, "there is no name".to_owned()) };
    let name: String = node.scalar().unwrap_or_default().trim().nfkc().collect();
    if let Some(fault) = name_fault(&name) {
        refuse(node.line, fault);
    } else if !folder.nfkc().eq(name.chars()) {
        refuse(node.line, format!("the name is not that of the folder, {}", quoted(folder)));
    }
}

pub(super) fn name_fault(name: &str) -> Option<String> {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(char::is_alphanumeric);
    if name.chars().count() > MAX_NAME {
        Some(format!("the name is over {MAX_NAME} characters"))
    } else {
        (name != name.to_lowercase() || !name.split('-').all(is_word)).then(|| {
            "the name is not lower-case letters and digits, with single hyphens between them"
                .to_owned()
        })
    }
}
