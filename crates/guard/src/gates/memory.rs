//! The memory gate: what is remembered is read again as the agent's own, so only short fields go in.

use diagnostics::wording::quoted;
use serde::Serialize;
use serde_json::Value;

use super::{Reason, Verdict, scrubbed, text_of};
use crate::alert::Layer;
use crate::{BadRequest, Error, Guard};

const MEMBERS: [&str; 4] = ["kind", "source_url", "fields", "injection_suspected"];
/// As a kind or as a key, each says that this is a source's own text.
const RAW: [&str; 7] = ["raw", "rawtext", "rawcontent", "rawhtml", "html", "pagetext", "fulltext"];
/// Beside `fields`, these are a write of text in place of fields.
const TEXT: [&str; 3] = ["text", "content", "body"];

#[derive(Debug, Serialize)]
pub(crate) struct Remembered {
    /// Scrubbed, and what the caller should store. `None` if it is blocked.
    pub fields: Option<Value>,
}

impl Guard {
    /// `write` is `{kind, source_url, fields, injection_suspected}`.
    pub(crate) fn gate_memory(&self, write: &Value) -> Result<Verdict<Remembered>, Error> {
        let (settings, fields) = (&self.config.memory, &write["fields"]);
        let (kind, source) = (
            write["kind"].as_str().unwrap_or_default(),
            write["source_url"].as_str().unwrap_or("memory"),
        );
        if is_raw(write) {
            let reason = Reason::critical(
                "raw-text",
                "it is a source's own text; store what was extracted from it",
            );
            return self
                .decide(Layer::Memory, source, vec![reason], |_| Remembered { fields: None });
        }
        let found = Reason::of_scan(&self.scan_value(write)?);
        if let Err(invalid) = validate(write) {
            // A leak counts even in a request that makes no sense.
            self.decide(Layer::Memory, source, Vec::from_iter(found), drop)?;
            return Err(invalid);
        }

        let clean = scrubbed(fields)?;
        let (longest, size) = (longest_string(fields), fields.to_string().len());
        let faults = [
            (
                !settings.kinds.iter().any(|known| known == kind),
                "unknown-kind",
                format!("the kind {} is not one of {}", quoted(kind), settings.kinds.join(", ")),
            ),
            (
                write["injection_suspected"] == true,
                "suspected",
                "its source is suspected of giving orders".to_owned(),
            ),
            (
                longest > settings.max_characters,
                "too-large",
                format!(
                    "a string has {longest} characters, and the limit is {}",
                    settings.max_characters
                ),
            ),
            (
                size > settings.max_bytes,
                "too-large",
                format!("the fields have {size} bytes, and the limit is {}", settings.max_bytes),
            ),
        ];
        let mut reasons: Vec<_> = faults
            .into_iter()
            .filter(|(applies, ..)| *applies)
            .map(|(_, id, message)| Reason::new(id, message))
            .collect();
        // Scrubbing takes evidence away, and can join the halves of an order.
        reasons.extend(found.or(Reason::of_scan(&self.scan_value(&clean)?)));
        self.decide(Layer::Memory, source, reasons, |passes| Remembered {
            fields: passes.then_some(clean),
        })
    }
}

fn is_raw(write: &Value) -> bool {
    write.is_string()
        || write["fields"].is_string()
        || write["kind"].as_str().is_some_and(|kind| matches_key(&RAW, kind))
        || write.as_object().into_iter().flatten().any(|(key, _)| matches_key(&TEXT, key))
        || has_raw_key(write)
        || text_of(&write["fields"]).contains(scanner::WRAPPER)
}

/// By its letters alone, so that `rawText` and `raw-text` are one name.
fn matches_key(names: &[&str], name: &str) -> bool {
    names.contains(&name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").as_str())
}

fn has_raw_key(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_raw_key),
        Value::Object(members) => {
            members.iter().any(|(key, value)| matches_key(&RAW, key) || has_raw_key(value))
        }
        _ => false,
    }
}

/// A misspelt `injection_suspected` must not read as false.
fn validate(write: &Value) -> Result<(), Error> {
    let unknown =
        write.as_object().into_iter().flatten().find(|(key, _)| !MEMBERS.contains(&key.as_str()));
    let fault = match unknown {
        Some((key, _)) => BadRequest::UnknownMember { name: key.clone(), known: &MEMBERS },
        None if !write["kind"].is_string() || !write["fields"].is_object() => {
            BadRequest::NoKindOrFields
        }
        None if !matches!(write["injection_suspected"], Value::Null | Value::Bool(_)) => {
            BadRequest::NoBoolean
        }
        None => return Ok(()),
    };
    Err(Error::Invalid(fault))
}

fn longest_string(value: &Value) -> usize {
    match value {
        Value::String(text) => text.chars().count(),
        Value::Array(items) => items.iter().map(longest_string).max().unwrap_or(0),
        Value::Object(members) => members
            .iter()
            .map(|(key, value)| key.chars().count().max(longest_string(value)))
            .max()
            .unwrap_or(0),
        _ => 0,
    }
}
