//! What people call things, and what the ledger does.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use crate::{Day, LONGEST_LABEL, Moment};

/// Of an actor, a wall, a matter or a conversation. Case counts, and the spelling of an accent does not.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(pub(crate) String);

#[derive(Debug, thiserror::Error)]
#[error("expected one line of 1 to {LONGEST_LABEL} characters, and no token")]
pub struct UnfitName;

impl FromStr for Name {
    type Err = UnfitName;

    fn from_str(text: &str) -> Result<Self, UnfitName> {
        let name: String = text::trim_invisible(text).nfc().collect();
        let is_fit = !text::is_blank(&name)
            && name.chars().count() <= LONGEST_LABEL
            && !name.contains(diagnostics::wording::is_unprintable)
            && !crate::tokens::has_token(&name);
        is_fit.then_some(Self(name)).ok_or(UnfitName)
    }
}

impl TryFrom<String> for Name {
    type Error = UnfitName;

    fn try_from(text: String) -> Result<Self, UnfitName> {
        text.parse()
    }
}

/// A member of an enum, as JSON has it.
pub(crate) fn label(member: impl Serialize) -> String {
    serde_json::to_string(&member).unwrap_or_default().replace('"', "")
}

/// Random, so that it tells nothing of what else there is. Any text may be asked for as one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub(crate) String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ledger,
    Grant,
    Source,
    Assertion,
    Pack,
    Action,
    Administrator,
    Token,
}

const PREFIXES: [(Kind, &str); 8] = [
    (Kind::Ledger, "led_"),
    (Kind::Grant, "gra_"),
    (Kind::Source, "src_"),
    (Kind::Assertion, "asr_"),
    (Kind::Pack, "pck_"),
    (Kind::Action, "act_"),
    (Kind::Administrator, "adm_"),
    (Kind::Token, "tok_"),
];
const DIGITS: usize = 20;

impl Id {
    pub(crate) fn new(kind: Kind) -> Self {
        // Some digits of a UUID are fixed, and none of its digest's is.
        Self(format!("{}{}", PREFIXES[kind as usize].1, &text::sha256(Uuid::new_v4())[..DIGITS]))
    }

    /// `None` if it is ill-formed.
    pub fn kind(&self) -> Option<Kind> {
        let is_random =
            |rest: &str| rest.len() == DIGITS && rest.bytes().all(|it| it.is_ascii_hexdigit());
        PREFIXES
            .into_iter()
            .find(|(_, prefix)| self.0.strip_prefix(prefix).is_some_and(is_random))
            .map(|it| it.0)
    }
}

impl From<String> for Id {
    fn from(text: String) -> Self {
        Self(text)
    }
}

macro_rules! as_text {
    ($($name:ty: $schema:tt),+) => {$(
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    )+};
}

as_text!(
    Name: {"type": "string", "minLength": 1, "maxLength": LONGEST_LABEL},
    Id: {"type": "string"},
    Day: {"type": "string", "format": "date"},
    Moment: {"type": "string", "anyOf": [{"format": "date"}, {"format": "date-time"}]}
);
