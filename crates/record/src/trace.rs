//! The parts that format 2 adds to a record: what ties it to its sources, and its history.

use serde::{Deserialize, Serialize};
use text::Sha256;

use crate::model::{Entailment, Item, State};
use crate::typed::{is_default, object, objects, present};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "u64", into = "u64")]
pub enum FormatVersion {
    /// That of the Python helpers, which carries no number.
    #[default]
    One = 1,
    Two = 2,
}

impl FormatVersion {
    pub const LATEST: Self = Self::Two;
}

impl TryFrom<u64> for FormatVersion {
    type Error = &'static str;

    fn try_from(number: u64) -> Result<Self, Self::Error> {
        [Self::One, Self::Two]
            .into_iter()
            .find(|&known| u64::from(known) == number)
            .ok_or("an unknown format")
    }
}

impl From<FormatVersion> for u64 {
    fn from(version: FormatVersion) -> Self {
        version as Self
    }
}

/// Where in a source a span is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// Given if the source is a folder.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub file: Option<String>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub line: Option<u64>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub page: Option<u64>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub paragraph: Option<u64>,
    /// In a source that has none of those, such as `slide 3` or `sheet Costs, cell B2`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub locator: Option<Box<str>>,
}

impl Place {
    pub fn line(line: u64) -> Self {
        Self { line: Some(line), ..Self::default() }
    }

    /// `tox.ini:5`, or `paper.pdf, page 3`.
    pub fn within(&self, source: &str) -> String {
        let file = self.file.as_deref().unwrap_or(source);
        match *self {
            Self { line: Some(line), .. } if file.contains("://") => format!("{file}, line {line}"),
            Self { line: Some(line), .. } => format!("{file}:{line}"),
            Self { page: Some(page), .. } => format!("{file}, page {page}"),
            Self { paragraph: Some(number), .. } => format!("{file}, paragraph {number}"),
            Self { locator: Some(ref locator), .. } => format!("{file}, {locator}"),
            _ => file.to_owned(),
        }
    }
}

/// The files whose change makes an item stale.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Watch {
    pub globs: Vec<String>,
    pub sha256: Sha256,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Superseded {
    pub at: String,
    pub was: Entailment,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Retraction {
    pub at: String,
    pub was: State,
    pub reason: String,
}

/// What a record said until it was revised `at` some time.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a, C: Deserialize<'de>"))]
pub struct Revision<'a, C> {
    pub at: String,
    pub claim: String,
    pub state: State,
    #[serde(default, deserialize_with = "object", skip_serializing_if = "is_default")]
    pub retracted: Option<Retraction>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub scope: Option<String>,
    #[serde(deserialize_with = "objects")]
    pub evidence: Vec<Item<'a, C>>,
}
