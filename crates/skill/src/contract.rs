//! What a whole skill without a manifest looks like, as data.

use std::collections::BTreeMap;

use diagnostics::wording::{quoted, shortened};
use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Contract {
    /// What each JSON Pointer into the frontmatter of `SKILL.md` must lead to.
    pub(crate) frontmatter: BTreeMap<String, Requirement>,
    /// Files that must exist inside the folder, and not be empty.
    pub(crate) files: Vec<String>,
    /// Words and paths that the body of `SKILL.md` must name.
    pub(crate) mentions: Vec<String>,
    /// Text in backticks that begins with one of these is a path.
    pub(crate) path_prefixes: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Requirement {
    Present,
    Mapping,
    /// A list of one or more strings.
    Strings,
    Equals(String),
}

impl Contract {
    /// The contract of the protocol's release 5.4.2.
    #[expect(clippy::expect_used, reason = "the file is our own, and the tests read it")]
    pub(crate) fn built_in() -> Self {
        serde_json::from_str(include_str!("contract-5.4.2.json")).expect("the contract is valid")
    }
}

impl Requirement {
    /// What is wrong with `value`, to complete a sentence about its key.
    pub(crate) fn fault(&self, value: Option<&Value>) -> Option<String> {
        let filled = |value: &Value| value.as_str().is_some_and(|text| !text::is_blank(text));
        let fault = match (self, value) {
            (_, None) => "is missing",
            (_, Some(Value::Null)) => "is empty",
            (_, Some(value @ Value::String(_))) if !filled(value) => "is empty",
            (Self::Mapping, Some(value)) if !value.is_object() => "is not a mapping",
            (Self::Strings, Some(value))
                if !value
                    .as_array()
                    .is_some_and(|list| !list.is_empty() && list.iter().all(filled)) =>
            {
                "is not a list of one or more strings"
            }
            (Self::Equals(wanted), Some(value)) if value != wanted => {
                return Some(format!(
                    "is {}, not {}",
                    shortened(&value.to_string(), 80),
                    quoted(wanted)
                ));
            }
            _ => return None,
        };
        Some(fault.to_owned())
    }
}
