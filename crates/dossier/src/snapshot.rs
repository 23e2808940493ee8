//! All that one build keeps. This is the stored format: it has quotations and digests, and no page.

use std::collections::BTreeMap;

use ledger::{Day, Moment};
use serde::{Deserialize, Serialize};
use text::Sha256;
use url::Url;

use crate::adapter::Adapter;
use crate::claim::Claim;
use crate::plan::Plan;
use crate::rejection::Rejection;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub format_version: u32,
    /// From 1. It is the version of the ledger's source.
    #[serde(skip)]
    pub number: u32,
    pub taken: Moment,
    pub plan: Plan,
    /// Those that are cited, the highest in rank first.
    pub sources: Vec<Source>,
    pub claims: Vec<Claim>,
    pub rejected: BTreeMap<Rejection, u64>,
    pub notes: Vec<Note>,
    /// The digests of the addresses that were read or are gone. Only there can a claim have ceased.
    pub(crate) examined: Vec<Sha256>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Source {
    pub url: Url,
    pub title: Option<String>,
    pub rank: Rank,
    pub published: Option<Day>,
    pub retrieved: Moment,
    pub sha256: Sha256,
    /// The number of the first source that has its publisher or its text.
    pub origin: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Rank {
    Registry,
    Site,
    Github,
    ThirdParty,
}

impl Source {
    /// Its rank and its dates.
    pub(crate) fn particulars(&self) -> String {
        let published = self
            .published
            .as_ref()
            .map_or("no publication date".to_owned(), |day| format!("published {day}"));
        format!("{}, {published}, retrieved {}", self.rank.name(), self.retrieved.day())
    }
}

impl Rank {
    pub(crate) fn name(self) -> &'static str {
        ["registry", "own site", "GitHub", "third party"][self as usize]
    }
}

/// What was not looked at, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Note {
    pub kind: NoteKind,
    pub adapter: Option<Adapter>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NoteKind {
    Failed,
    Dropped,
    Skipped,
    Remark,
}

impl NoteKind {
    pub(crate) fn of(self, adapter: impl Into<Option<Adapter>>, text: impl Into<String>) -> Note {
        Note { kind: self, adapter: adapter.into(), text: text.into() }
    }
}

impl Note {
    /// Whose it is.
    pub(crate) fn label(&self) -> &'static str {
        self.adapter.map_or("sources", Adapter::name)
    }

    pub(crate) fn sentence(&self) -> String {
        let kind = ["Failed", "Dropped", "Skipped", "Note"][self.kind as usize];
        format!("{kind}: {}.", self.text)
    }

    pub(crate) fn line(&self) -> String {
        format!("{}  {}", self.label(), self.sentence())
    }
}

impl Snapshot {
    pub(crate) fn source_of(&self, claim: &Claim) -> &Source {
        &self.sources[claim.source - 1]
    }

    /// Whether it was read for this snapshot, or is gone. A source that was not is carried over.
    pub(crate) fn has_examined(&self, url: &Url) -> bool {
        self.examined.contains(&address(url))
    }

    /// Whether every claim has a source, which all else takes for granted.
    pub(crate) fn is_whole(&self) -> bool {
        self.claims.iter().all(|claim| (1..=self.sources.len()).contains(&claim.source))
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &Note> {
        self.notes.iter().filter(|note| note.kind == NoteKind::Failed)
    }

    /// The last day of its retention.
    pub(crate) fn current_until(&self) -> Option<Day> {
        self.taken.days_later(self.plan.retention_days.into())
    }

    pub(crate) fn is_stale(&self, now: &Moment) -> bool {
        self.current_until().is_some_and(|last| now.day() > last)
    }
}

/// The same for the ways in which one page's address is commonly written.
pub(crate) fn address(url: &Url) -> Sha256 {
    let (path, query) = (url.path().trim_end_matches('/'), url.query().unwrap_or_default());
    text::sha256(format!("{}{path}?{query}", crate::home::domain_of(url)))
}
