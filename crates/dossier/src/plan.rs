//! What a dossier is about and where to look, as it is kept for each refresh.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::adapter::Adapter;
use crate::meeting::Meeting;
use crate::proposals::Proposal;
use crate::subject::Subject;
use crate::{Error, Fault, Refusal, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub subject: Subject,
    pub purpose: String,
    pub context: Meeting,
    pub note: Option<String>,
    pub(crate) sources: Vec<Url>,
    pub(crate) feeds: Vec<Url>,
    /// Empty for all.
    pub(crate) adapters: Vec<Adapter>,
    /// What the registries and GitHub call it, once that is known.
    pub(crate) ids: BTreeMap<Adapter, String>,
    /// Those that have passed the gate. Each refresh puts them through it again.
    pub(crate) proposals: Vec<Proposal>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) entail: bool,
    pub(crate) max_sources: usize,
    pub(crate) retention_days: u16,
    pub(crate) recent_days: u16,
}

/// `id` as the service writes it, if it can be one of that service's.
pub(crate) fn identifier(adapter: Adapter, id: &str) -> Option<String> {
    let id: String = id.split_whitespace().collect();
    let is = |lengths: std::ops::RangeInclusive<usize>, is_fit: fn(char) -> bool| {
        lengths.contains(&id.len()) && id.chars().all(is_fit)
    };
    match adapter {
        Adapter::Sec => is(1..=10, |c| c.is_ascii_digit()).then(|| format!("{id:0>10}")),
        Adapter::CompaniesHouse => {
            is(1..=8, |c| c.is_ascii_alphanumeric()).then(|| format!("{:0>8}", id.to_uppercase()))
        }
        Adapter::Abn => is(11..=11, |c| c.is_ascii_digit()).then(|| id.clone()),
        _ => is(1..=39, |c| c.is_ascii_alphanumeric() || c == '-').then(|| id.to_lowercase()),
    }
}

impl Plan {
    pub(crate) fn uses(&self, adapter: Adapter) -> bool {
        let suits = !self.subject.is_person || adapter < Adapter::Github;
        let is_implied =
            self.ids.contains_key(&adapter) || (adapter == Adapter::News && !self.feeds.is_empty());
        suits && (self.adapters.is_empty() || self.adapters.contains(&adapter) || is_implied)
    }
}

/// A bare domain stands for its HTTPS site. An address is stored and printed, so it may hold no secret.
pub(crate) fn web_address(text: &str) -> Result<Url> {
    let text = text.trim();
    let whole = if text.contains("://") { text } else { &format!("https://{text}") };
    let shown = || diagnostics::wording::quoted(&scanner::secrets::redact(text));
    match Url::parse(whole).ok().filter(|url| matches!(url.scheme(), "http" | "https")) {
        None => Err(Error::Unable(Fault::NoUrl(shown()))),
        Some(url) if url.authority().contains('@') || scanner::secrets::redact(whole) != whole => {
            let host = url.host_str().unwrap_or_default();
            Err(Error::Refused(Refusal::Login { host: host.to_owned() }))
        }
        Some(mut url) => {
            url.set_fragment(None);
            Ok(url)
        }
    }
}
