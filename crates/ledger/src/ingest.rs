//! Takes a file in as a version of a document, and an attachment from a conversation into its matter.

use std::collections::BTreeSet;

use diagnostics::wording::shortened;
use document::ocr::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::{DONE, Operation, UNCHANGED};
use crate::prepare::{MESSAGE, PreparedBatch, PreparedSource};
use crate::session::Session;
use crate::sources::{Related, SourceMetadata};
use crate::store::{Key, Lineage, Scope, SourceRow};
use crate::{Content, Day, Denial, Id, Kind, LONGEST_LABEL, Ledger, Name, Result};

/// Keeps a file as a version of a source
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// The file's name, which helps to tell its format
    pub name: String,
    pub content: Content,
    pub matter: Name,
    pub wall: Name,
    /// The last day to keep it
    pub retain_until: Option<Day>,
    /// Keep it for you alone, and out of the matter, until it is promoted
    pub conversation: Option<Name>,
    /// Where it is from. Other bytes from the same origin are a new version [default: an e-mail's Message-ID, or the path, or the name]
    pub origin: Option<String>,
    /// Where the sender has it
    pub path: Option<String>,
    /// Keep only its digest and these quotations
    #[serde(default)]
    pub keep_only: Vec<String>,
    /// Keep it even if it cannot be quoted
    #[serde(default)]
    pub keep_unquotable: bool,
    /// Read its pictures in this language, as tesseract names it
    #[schemars(with = "Option<String>")]
    pub ocr: Option<Language>,
}

#[derive(Debug, Serialize)]
pub struct Ingested {
    #[serde(flatten)]
    pub related: Related,
    /// The matter had it already, and nothing was added.
    pub duplicate: bool,
    pub warnings: Vec<String>,
}

impl Ledger {
    pub fn ingest(&self, mut request: Upload) -> Result<Ingested> {
        // Before the transaction, so that no other writer waits for a PDF, and only for one who may.
        let batch = self.inspect(|session| session.admit(&request.wall)).and_then(|()| {
            let Content(bytes) = std::mem::take(&mut request.content);
            let name = shortened(&request.name, LONGEST_LABEL);
            PreparedBatch::of(bytes, &request).map_err(|why| why.within(&format!("{name}: ")))
        });
        self.attempt(Operation::Ingest, None, |session| {
            session.admit(&request.wall)?;
            let conversation = request.conversation.as_ref().map(|name| (session.actor(), name));
            let scope = session.db.scope(
                &request.matter,
                &BTreeSet::from([request.wall.clone()]),
                conversation,
            )?;
            session.receive(batch?, &scope, request.retain_until.as_ref())
        })
    }

    pub fn promote(&self, id: &Id, retain_until: Option<&Day>) -> Result<Ingested> {
        self.attempt(Operation::Promote, Some(id), |session| {
            let (row, facts) = session.live_source(id)?;
            let (Some(matter), Some(_)) = (&row.scope.matter, &row.scope.holder) else {
                return Err(Denial::WrongState.because(format!("{id} is in its matter already")));
            };
            session.require_not_attachment(&row, "promote")?;
            let (db, scope) = (session.db, session.db.scope(matter, &row.scope.walls, None)?);
            let lineage = session.lineage(&scope, &facts, row.key)?;
            if let Some(known) = session.duplicate(&scope, &facts, lineage)? {
                session.log(Operation::Promote, Some(id), UNCHANGED)?;
                return Ok(Ingested {
                    related: session.related(&known)?,
                    duplicate: true,
                    warnings: session.retention_warnings(&known, retain_until),
                });
            }
            let lineage = lineage.unwrap_or(Lineage { document: row.key, version: 1 });
            let family = session.with_metadata(db.family(row.key)?)?;
            db.unindex_passages(&Vec::from_iter(family.iter().map(|(it, _)| it.key)))?;
            db.move_family(row.key, scope.key, lineage)?;
            db.set_retention(row.key, retain_until.or(row.retain_until.as_ref()))?;
            for (member, facts) in family {
                let headers = facts.map(|it| it.searched_headers()).unwrap_or_default();
                db.index_passages(member.key, scope.key, &headers)?;
            }
            session.log(Operation::Promote, Some(id), DONE)?;
            Ok(Ingested {
                related: session.related(&db.source(row.key)?)?,
                duplicate: false,
                warnings: Vec::new(),
            })
        })
    }
}

impl Session<'_> {
    /// An e-mail holds the bytes of its attachments, so they share its fate.
    pub(crate) fn require_not_attachment(&self, row: &SourceRow, verb: &str) -> Result<()> {
        if row.family == row.key {
            return Ok(());
        }
        let message = self.db.source(row.family)?.id;
        Err(Denial::WrongState
            .because(format!("{} is part of the e-mail {message}; {verb} that", row.id)))
    }

    /// `None` for the first version of a document. `arrived` is the entry that brought the bytes, since
    /// those that waited in a conversation must not replace later ones. An e-mail has no versions:
    /// anyone can write another with its Message-ID.
    fn lineage(
        &self,
        scope: &Scope,
        facts: &SourceMetadata,
        arrived: Key,
    ) -> Result<Option<Lineage>> {
        let has_versions = scope.holder.is_none() && !facts.origin.starts_with(MESSAGE);
        let last = self
            .db
            .last_from(scope.key, &facts.origin)?
            .filter(|it| has_versions && it.key < arrived);
        let Some(last) = last else { return Ok(None) };
        let (document, latest) = (last.lineage.document, last.latest_version);
        let is_latest = |it: &SourceRow| {
            it.key == it.family && it.lineage.document == document && it.lineage.version == latest
        };
        let is_same = self.db.copies(&facts.sha256)?.iter().any(is_latest);
        Ok(Some(Lineage { document, version: latest + u32::from(!is_same) }))
    }

    /// A document that goes back to an earlier text has a new version, and is no duplicate.
    fn duplicate(
        &self,
        scope: &Scope,
        facts: &SourceMetadata,
        lineage: Option<Lineage>,
    ) -> Result<Option<SourceRow>> {
        for row in self.db.copies(&facts.sha256)? {
            let is_in_place = row.scope.key == scope.key && row.key == row.family;
            let is_due = lineage.is_none_or(|due| {
                (due.document, due.version) == (row.lineage.document, row.lineage.version)
            });
            if is_in_place
                && is_due
                && self.body::<SourceMetadata>(row.key)?.is_some_and(|it| {
                    it.kept == facts.kept
                        && (facts.ocr.is_none() || it.ocr == facts.ocr)
                        && (facts.format.is_none() || it.format.is_some())
                })
            {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    pub(crate) fn receive(
        &self,
        batch: PreparedBatch,
        scope: &Scope,
        retain_until: Option<&Day>,
    ) -> Result<Ingested> {
        let PreparedBatch { sources, mut warnings } = batch;
        let lineage = self.lineage(scope, &sources[0].facts, Key::MAX)?;
        let known = self.duplicate(scope, &sources[0].facts, lineage)?;
        let duplicate = known.is_some();
        let row = match known {
            Some(row) => self.log(Operation::Ingest, Some(&row.id), UNCHANGED).map(|_| row)?,
            None => self.store(&sources[0], scope, None, lineage, retain_until)?,
        };
        for attachment in sources.iter().skip(1).filter(|_| !duplicate) {
            self.store(attachment, scope, Some(row.key), Some(row.lineage), retain_until)?;
        }
        let origin = &sources[0].facts.origin;
        if duplicate
            && !origin.starts_with(MESSAGE)
            && self.db.last_from(scope.key, origin)?.is_none()
        {
            let name = &sources[0].facts.name;
            warnings.push(format!("{name} is a copy from elsewhere, so if it changes, what rests on this source will not become STALE"));
        }

        warnings.extend(self.retention_warnings(&row, retain_until));
        Ok(Ingested { related: self.related(&row)?, duplicate, warnings })
    }

    fn retention_warnings(&self, row: &SourceRow, retain_until: Option<&Day>) -> Vec<String> {
        let mut warnings = Vec::new();
        if retain_until.is_some_and(|day| Some(day) != row.retain_until.as_ref()) {
            warnings.push(
                "its retention is as it was; the administrator can change that with `retain`"
                    .to_owned(),
            );
        }
        warnings.extend(
            row.is_overdue(&self.now)
                .then(|| "its last day has passed, so `expire` will delete it".to_owned()),
        );
        warnings
    }

    fn store(
        &self,
        source: &PreparedSource,
        scope: &Scope,
        message: Option<Key>,
        lineage: Option<Lineage>,
        retain_until: Option<&Day>,
    ) -> Result<SourceRow> {
        let id = Id::new(Kind::Source);
        let key = self.keep(Operation::Ingest, &id, DONE, &source.facts)?;
        let row = SourceRow {
            key,
            id,
            scope: scope.clone(),
            family: message.unwrap_or(key),
            lineage: lineage.unwrap_or(Lineage { document: key, version: 1 }),
            latest_version: lineage.map_or(1, |it| it.version),
            retain_until: retain_until.cloned(),
            is_held: false,
            is_deleted: false,
            ingested_at: self.now.clone(),
            ingested_by: self.actor().clone(),
        };
        self.db.add_source(&row, &source.facts, &source.kept)?;
        source
            .message_ids
            .iter()
            .try_for_each(|message_id| self.db.add_message_id(key, message_id))?;
        source.passages.iter().try_for_each(|passage| self.db.add_passage(key, passage))?;
        self.db.index_passages(key, scope.key, &source.facts.searched_headers()).map(|()| row)
    }
}
