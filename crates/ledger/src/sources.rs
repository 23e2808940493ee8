//! A source version as it is shown.

use std::collections::HashMap;

use record::{Freshness, Integrity};
use serde::{Deserialize, Serialize};
use text::Sha256;

pub(crate) use crate::screening::Screening;
use crate::session::Session;
use crate::store::SourceRow;
use crate::{Content, Day, Denial, Error, Fault, Id, Ledger, Moment, Name, Result};

/// For how many days a conversation keeps an attachment, unless another day is given.
const CONVERSATION_DAYS: i64 = 30;

/// What is known of a version's content. It goes when that does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceMetadata {
    pub name: String,
    pub origin: String,
    pub sha256: Sha256,
    pub bytes: usize,
    /// `None` for a file that cannot be read, and so cannot be quoted.
    pub format: Option<String>,
    /// Why it cannot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unquotable: Option<String>,
    /// The language in which OCR read it, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ocr: Option<document::ocr::Language>,
    #[serde(flatten)]
    pub screening: Screening,
    pub sent_at: Option<Moment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sender: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The digest of what is stored. It differs from `sha256` where that is only quotations.
    pub kept: Sha256,
}

impl SourceMetadata {
    /// Not only its quotations were kept.
    pub(crate) fn is_whole(&self) -> bool {
        self.kept == self.sha256
    }

    pub(crate) fn gives_orders(&self) -> bool {
        self.screening.integrity == Integrity::Contaminated
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Source {
    pub id: Id,
    pub wall: String,
    pub version: u32,
    pub freshness: Freshness,
    pub ingested_at: Moment,
    pub ingested_by: Name,
    pub retain_until: Option<Day>,
    pub held: bool,
    pub attached_to: Option<Id>,
    /// `None` for an administrator who has no grant.
    #[serde(flatten)]
    pub inside: Option<SourceDetails>,
}

/// What only those behind the wall are told.
#[derive(Clone, Debug, Serialize)]
pub struct SourceDetails {
    pub matter: Option<Name>,
    pub conversation: Option<Name>,
    #[serde(flatten)]
    pub facts: SourceMetadata,
}

#[derive(Debug, Serialize)]
pub struct Related {
    #[serde(flatten)]
    pub source: Source,
    pub attachments: Vec<Source>,
    /// For an e-mail, those of its thread in the same matter and wall, as they were sent.
    pub thread: Vec<Id>,
}

#[derive(Debug, Serialize)]
pub struct Sources {
    pub sources: Vec<Source>,
}

#[derive(Debug, Serialize)]
pub struct Saved {
    #[serde(flatten)]
    pub source: Source,
    /// The bytes that were ingested.
    pub content: Content,
}

impl Ledger {
    /// Those that the actor sees. An administrator is told that the others exist.
    pub fn sources(&self, matter: Option<&Name>) -> Result<Sources> {
        self.disclose(None, |session| {
            // Which matter a source is in is not theirs to learn.
            let lists_all = session.is_administrator()? && matter.is_none();
            let rows = session
                .db
                .sources(matter)?
                .into_iter()
                .filter(|row| lists_all || session.access.sees(&row.scope));
            let all = session.with_metadata(rows.collect())?.into_iter();
            let sources = all.map(|(row, facts)| session.describe_with(&row, facts));
            Ok(Sources { sources: sources.collect::<Result<_>>()? })
        })
    }

    pub fn source(&self, id: &Id) -> Result<Related> {
        self.disclose(Some(id), |session| session.related(&session.live_source(id)?.0))
    }

    pub fn save(&self, id: &Id) -> Result<Saved> {
        self.disclose(Some(id), |session| {
            let (row, facts) = session.live_source(id)?;
            if !facts.is_whole() {
                return Err(Denial::WrongState
                    .because(format!("of {id} only a digest and quotations were kept")));
            }
            Ok(Saved {
                content: Content(session.bytes(&row, &facts)?),
                source: session.describe(&row)?,
            })
        })
    }
}

impl Source {
    /// Without the name, origin and headers of one that gives orders, since they may be where it does.
    pub(crate) fn redacted(mut self) -> Self {
        if let Some(SourceDetails { facts, .. }) = &mut self.inside
            && facts.gives_orders()
        {
            (facts.sender, facts.subject, facts.unquotable) = (None, None, None);
            (facts.name, facts.origin) = ("(withheld)".to_owned(), "(withheld)".to_owned());
        }
        self
    }
}

impl SourceRow {
    /// The last day on which it is kept.
    pub(crate) fn last_day(&self) -> Option<Day> {
        self.retain_until.clone().or_else(|| {
            self.scope.holder.as_ref().and(self.ingested_at.days_later(CONVERSATION_DAYS))
        })
    }

    pub(crate) fn is_overdue(&self, at: &Moment) -> bool {
        self.last_day().is_some_and(|last| last < at.day())
    }

    pub(crate) fn newer_versions(&self) -> u32 {
        self.latest_version.saturating_sub(self.lineage.version)
    }

    /// Stale once there is a newer version, or its time is up.
    pub(crate) fn freshness(&self, now: &Moment) -> Freshness {
        if self.newer_versions() > 0 || self.is_overdue(now) {
            Freshness::Stale
        } else {
            Freshness::Current
        }
    }
}

impl Session<'_> {
    pub(crate) fn live_source(&self, id: &Id) -> Result<(SourceRow, SourceMetadata)> {
        let row = self.source(id)?;
        let facts = self
            .body(row.key)?
            .ok_or_else(|| Denial::Deleted.because(format!("{id} was deleted")))?;
        Ok((row, facts))
    }

    pub(crate) fn bytes(&self, row: &SourceRow, facts: &SourceMetadata) -> Result<Vec<u8>> {
        let bytes = self
            .db
            .blob(row.wall(), &facts.kept)?
            .filter(|bytes| text::sha256(bytes) == facts.kept);
        bytes.ok_or_else(|| Error::unable(Fault::Checksum(row.id.to_string())))
    }

    /// That of a deleted source is `None`.
    pub(crate) fn with_metadata(
        &self,
        rows: Vec<SourceRow>,
    ) -> Result<Vec<(SourceRow, Option<SourceMetadata>)>> {
        let bodies =
            self.db.entries_with_bodies(&Vec::from_iter(rows.iter().map(|row| row.key)))?;
        let bodies: HashMap<_, _> =
            bodies.into_iter().map(|(entry, json)| (entry.seq, json)).collect();
        let facts = |key| bodies.get(&key).map(|json| serde_json::from_str(json)).transpose();
        rows.into_iter().map(|row| Ok(facts(row.key).map(|it| (row, it))?)).collect()
    }

    pub(crate) fn describe(&self, row: &SourceRow) -> Result<Source> {
        self.describe_with(row, self.body(row.key)?)
    }

    pub(crate) fn describe_with(
        &self,
        row: &SourceRow,
        facts: Option<SourceMetadata>,
    ) -> Result<Source> {
        let facts = facts.filter(|_| self.access.sees(&row.scope));
        let (matter, conversation) = (row.scope.matter.clone(), row.scope.conversation.clone());
        Ok(Source {
            id: row.id.clone(),
            wall: row.wall().to_owned(),
            version: row.lineage.version,
            freshness: row.freshness(&self.now),
            ingested_at: row.ingested_at.clone(),
            ingested_by: row.ingested_by.clone(),
            retain_until: row.last_day(),
            held: row.is_held,
            attached_to: (row.family != row.key)
                .then(|| self.db.source(row.family))
                .transpose()?
                .map(|it| it.id),
            inside: facts.map(|facts| SourceDetails { matter, conversation, facts }),
        })
    }

    pub(crate) fn related(&self, row: &SourceRow) -> Result<Related> {
        let attachments = self
            .db
            .family(row.key)?
            .iter()
            .skip(1)
            .map(|it| self.describe(it))
            .collect::<Result<_>>()?;
        let dated = |it: SourceRow| {
            Ok((
                self.body::<SourceMetadata>(it.key)?
                    .and_then(|facts| facts.sent_at)
                    .unwrap_or(it.ingested_at),
                it.key,
                it.id,
            ))
        };
        let mut thread = self.db.thread(row)?.into_iter().map(dated).collect::<Result<Vec<_>>>()?;
        thread.sort();
        Ok(Related {
            source: self.describe(row)?,
            attachments,
            thread: thread.into_iter().map(|it| it.2).collect(),
        })
    }
}
