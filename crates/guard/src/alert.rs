//! What the guard keeps of an incident. It never holds the text that was judged.

use std::collections::BTreeMap;
use std::time::Duration;

use scanner::{Score, Severity};
use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

/// How many sources and signs a summary names.
const TOP: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layer {
    Scan,
    Tools,
    Memory,
    Quarantine,
}

impl Layer {
    pub(crate) const ALL: [Self; 4] = [Self::Scan, Self::Tools, Self::Memory, Self::Quarantine];

    pub(crate) fn name(self) -> &'static str {
        ["scan", "tools", "memory", "quarantine"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Alert {
    /// A UUID of version 7.
    pub id: String,
    pub at: String,
    pub layer: Layer,
    pub severity: Severity,
    /// Where a text was scored.
    pub score: Option<Score>,
    /// A URL, a file or a tool.
    pub source: String,
    /// The ids of signatures, or of a gate's reasons.
    pub signs: Vec<String>,
    pub enforced: bool,
}

impl Alert {
    pub(crate) fn sentence(&self) -> String {
        let Self { severity, layer, source, signs, enforced, .. } = self;
        let mode = if *enforced { "enforce" } else { "shadow" };
        diagnostics::wording::escape_controls(&format!(
            "{severity} in {} ({mode}): {} from {source}",
            layer.name(),
            signs.join(", ")
        ))
        .into_owned()
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    pub total: u64,
    pub by_severity: BTreeMap<Severity, u64>,
    pub by_layer: BTreeMap<Layer, u64>,
    pub top_sources: Vec<(String, u64)>,
    pub top_signs: Vec<(String, u64)>,
    pub canary_leaks: u64,
}

/// Counts alerts one at a time, since there may be millions.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    by_severity: BTreeMap<Severity, u64>,
    by_layer: BTreeMap<Layer, u64>,
    sources: BTreeMap<String, u64>,
    signs: BTreeMap<String, u64>,
}

impl Tally {
    pub(crate) fn add(&mut self, alert: Alert) {
        *self.by_severity.entry(alert.severity).or_default() += 1;
        *self.by_layer.entry(alert.layer).or_default() += 1;
        *self.sources.entry(alert.source).or_default() += 1;
        alert.signs.into_iter().for_each(|sign| *self.signs.entry(sign).or_default() += 1);
    }

    pub(crate) fn finish(self) -> Summary {
        let top = |counts: BTreeMap<String, u64>| {
            let mut counts = Vec::from_iter(counts);
            counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
            counts.truncate(TOP);
            counts
        };
        Summary {
            total: self.by_layer.values().sum(),
            canary_leaks: self.signs.get("canary").copied().unwrap_or_default(),
            top_sources: top(self.sources),
            top_signs: top(self.signs),
            by_severity: self.by_severity,
            by_layer: self.by_layer,
        }
    }
}

/// A time, or a duration before `now` such as `1h` or `2 days ago`.
pub(crate) fn since(text: &str, now: OffsetDateTime) -> Result<OffsetDateTime, &'static str> {
    let before_now = |span: Duration| {
        span.try_into()
            .ok()
            .and_then(|span| now.checked_sub(span))
            .unwrap_or(OffsetDateTime::UNIX_EPOCH)
    };
    let ago =
        || humantime::parse_duration(text.trim().trim_end_matches(" ago")).ok().map(before_now);
    // In a query string, an offset's plus sign arrives as a space.
    let time = record::parse_timestamp(&text.trim().replace(' ', "+"));
    time.or_else(ago)
        .ok_or("expected a duration such as 1h, or a time such as 2026-01-05T10:00:00Z")
}
