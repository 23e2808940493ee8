//! The three gates. Each gives the same verdict in either mode, and says whether it is enforced.

mod memory;
mod prune;
mod quarantine;
mod tool;

use document::Document;
use scanner::{Scan, Severity};
use serde::Serialize;
use serde_json::Value;

pub(crate) use self::quarantine::Quarantined;
pub(crate) use self::tool::Call;
use crate::alert::Layer;
use crate::guard::Incident;
use crate::{BadRequest, Error, Guard};

#[derive(Debug, Serialize)]
pub(crate) struct Verdict<T> {
    pub allowed: bool,
    pub enforced: bool,
    /// Why it is not allowed.
    pub reasons: Vec<Reason>,
    pub alert: Option<String>,
    #[serde(flatten)]
    pub more: T,
}

#[derive(Debug, Serialize)]
pub(crate) struct Reason {
    pub id: &'static str,
    pub severity: Severity,
    pub message: String,
}

impl Reason {
    fn new(id: &'static str, message: impl Into<String>) -> Self {
        Self { id, severity: Severity::Medium, message: message.into() }
    }

    fn critical(id: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Critical, ..Self::new(id, message) }
    }

    fn leak(scan: &Scan<'_>) -> Option<Self> {
        scan.has_leak().then(|| Self::critical("canary", "it holds a live canary"))
    }

    /// Against what is about to be trusted.
    fn of_scan(scan: &Scan<'_>) -> Option<Self> {
        let message = || format!("it scans as {}: {}", scan.severity(), scan.signs().join(", "));
        let orders = || {
            (scan.severity() >= Severity::Medium)
                .then(|| Self { severity: scan.severity(), ..Self::new("orders", message()) })
        };
        Self::leak(scan).or_else(orders)
    }
}

impl Guard {
    /// `more` is told whether what was asked for goes through.
    fn decide<T>(
        &self,
        layer: Layer,
        source: &str,
        reasons: Vec<Reason>,
        more: impl FnOnce(bool) -> T,
    ) -> Result<Verdict<T>, Error> {
        let incident = |severity| Incident {
            layer,
            severity,
            score: None,
            source,
            signs: reasons.iter().map(|reason| reason.id).collect(),
        };
        let alert = reasons
            .iter()
            .map(|reason| reason.severity)
            .max()
            .map(|worst| self.raise(incident(worst)))
            .transpose()?;
        let (allowed, enforced) = (reasons.is_empty(), self.config.is_enforced(layer));
        Ok(Verdict {
            allowed,
            enforced,
            reasons,
            alert: alert.map(|alert| alert.id),
            more: more(allowed || !enforced),
        })
    }

    fn scan_value(&self, value: &Value) -> Result<Scan<'_>, Error> {
        Ok(self.scanner()?.scan_text(&text_of(value), &self.store.live_canaries()?))
    }
}

/// White space to a scan, and where an excerpt ends.
pub(crate) const KEYS_SEPARATOR: char = '\u{2029}';

/// The strings in `value` and then its keys, so that an order which is spread over fields reads on.
pub(crate) fn text_of(value: &Value) -> String {
    let (mut strings, mut keys, mut open) = (String::new(), String::new(), vec![value]);
    while let Some(value) = open.pop() {
        match value {
            Value::String(text) => strings.extend([text, "\n"]),
            Value::Array(items) => open.extend(items.iter().rev()),
            Value::Object(members) => {
                keys.extend(members.keys().flat_map(|key| [key, "\n"]));
                open.extend(members.values().rev());
            }
            _ => {}
        }
    }
    format!("{strings}{KEYS_SEPARATOR}{keys}")
}

/// `value` with each string and key sanitized, and without its secrets.
fn scrubbed(value: &Value) -> Result<Value, Error> {
    let scrub = |text: &String| -> Result<String, Error> {
        Ok(scanner::secrets::redact(&scanner::sanitize(&Document::plain(text.clone()))?.text)
            .into_owned())
    };
    let member = |(key, value): (&String, &Value)| {
        let is_secret =
            value.as_str().is_some_and(|text| scanner::secrets::is_secret_by_key(key, text));
        Ok((scrub(key)?, if is_secret { scanner::secrets::MARK.into() } else { scrubbed(value)? }))
    };
    Ok(match value {
        Value::String(text) => scrub(text)?.into(),
        Value::Array(items) => Value::Array(items.iter().map(scrubbed).collect::<Result<_, _>>()?),
        Value::Object(members) => {
            match members.iter().map(member).collect::<Result<serde_json::Map<_, _>, Error>>()? {
                clean if clean.len() == members.len() => Value::Object(clean),
                _ => {
                    return Err(Error::Invalid(BadRequest::SameKeys));
                }
            }
        }
        other => other.clone(),
    })
}
