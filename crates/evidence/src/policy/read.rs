//! Reads a policy. Whatever is not understood is refused, since it would be a setting with no effect.

use std::path::Path;
use std::time::Duration;

use diagnostics::wording::quoted;
use diagnostics::{Finding, Level, Rule, Source};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use time::OffsetDateTime;

use super::{FILE, Policy};
use crate::Workspace;
use crate::screen::CONTAMINATED;

pub static INVALID_POLICY: Rule = Rule {
    id: "invalid-policy",
    level: Level::Error,
    summary: "Every key, rule id and value in `.evidence/policy.toml` is a known one.",
    reason: "A misspelt setting would do nothing while seeming to be in force.",
    remedy: "Mend what the message names. docs/reference/policy.md lists the keys.",
};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("this release reads format 1, not {0}")]
    Format(u64),
    #[error("there is no rule {}; the nearest is {nearest}", quoted(.id))]
    NoSuchRule { id: String, nearest: &'static str },
    #[error("{0} means that something was not checked, which no policy makes a pass")]
    NotChecked(String),
    #[error("{} is no duration such as 12h or 30d", quoted(.0))]
    Duration(String),
    #[error("expected a date such as 2026-01-05")]
    Date,
    #[error("expected a number from 0 to 1")]
    Probability,
    #[error("a waiver needs a reason")]
    NoReason,
    #[error("a waiver needs a `record`, a `source` or a `document`")]
    NoSubject,
    #[error("`document` and `text` go with neither `record` nor `source`")]
    TwoSubjects,
    #[error("`source` goes only with {}", CONTAMINATED.id)]
    SourceWithOtherRule,
}

impl Policy {
    /// That of the work tree. With no file, nothing is allowed or waived.
    pub fn of(workspace: &Workspace) -> Result<Self, Box<Finding>> {
        Self::parse(Self::text_in(workspace)?.unwrap_or_default(), workspace)
    }

    pub(crate) fn text_in(workspace: &Workspace) -> Result<Option<String>, Box<Finding>> {
        let file = Path::new(FILE);
        if workspace.root().join(file).symlink_metadata().is_err() {
            return Ok(None);
        }
        let invalid = |why: String| Box::new(Finding::in_file(&INVALID_POLICY, file, why));
        let real = workspace
            .root()
            .join(workspace.sandbox.locate(file).map_err(|error| invalid(error.to_string()))?);
        let text = text::read_file(&real, text::Charsets::Marked, record::files::MAX_BYTES);
        text.map(Some).map_err(|error| invalid(error.to_string()))
    }

    pub fn parse(text: String, workspace: &Workspace) -> Result<Self, Box<Finding>> {
        let invalid = |span, why: &str| {
            Box::new(Source::new(Path::new(FILE), &text).finding(&INVALID_POLICY, span, why))
        };
        let policy: Self =
            toml::from_str(&text).map_err(|error| match text::conflict::first_marker(&text) {
                Some(at) => invalid(at..at + 7, text::conflict::CAUSE),
                None => invalid(error.span().unwrap_or_default(), error.message()),
            })?;
        let waived = policy.waivers.iter().map(|waiver| &waiver.get_ref().rule);
        for id in policy.rules.keys().chain(waived) {
            can_be_set(id.get_ref(), &(workspace.rules)())
                .map_err(|fault| invalid(id.span(), &fault.to_string()))?;
        }
        for waiver in &policy.waivers {
            waiver
                .get_ref()
                .validate()
                .map_err(|fault| invalid(waiver.span(), &fault.to_string()))?;
        }
        Ok(Self { text, ..policy })
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "u64")]
pub(super) struct Version;

impl TryFrom<u64> for Version {
    type Error = Fault;

    fn try_from(number: u64) -> Result<Self, Fault> {
        if number == 1 { Ok(Self) } else { Err(Fault::Format(number)) }
    }
}

fn can_be_set(id: &str, rules: &[&'static Rule]) -> Result<(), Fault> {
    match rules.iter().min_by_key(|rule| strsim::osa_distance(rule.id, id)) {
        Some(rule) if rule.id != id => {
            Err(Fault::NoSuchRule { id: id.to_owned(), nearest: rule.id })
        }
        Some(rule) if rule.level < Level::Error => Ok(()),
        _ => Err(Fault::NotChecked(id.to_owned())),
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Age(pub(super) Duration);

impl TryFrom<String> for Age {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self, Fault> {
        humantime::parse_duration(&text).map(Self).map_err(|_| Fault::Duration(text))
    }
}

/// The last moment of a day in UTC, from a date that is written with or without quotation marks.
#[derive(Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Day(pub(super) OffsetDateTime);

impl TryFrom<toml::Value> for Day {
    type Error = Fault;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let date = value
            .as_str()
            .map(str::to_owned)
            .or_else(|| value.as_datetime().map(ToString::to_string));
        let end = date.and_then(|date| record::parse_timestamp(&format!("{date}T23:59:59Z")));
        end.map(Self).ok_or(Fault::Date)
    }
}

pub(super) fn not_blank<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text::is_blank(&text) { Err(D::Error::custom(Fault::NoReason)) } else { Ok(text) }
}
