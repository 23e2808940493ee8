//! Takes a file in as a version of a document, and an attachment from a conversation into its matter.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use crate::audit::{DONE, Operation, UNCHANGED};
use crate::prepare::{MESSAGE, PreparedBatch, PreparedSource};
use crate::session::Session;
use crate::sources::{Related, SourceMetadata};
use crate::store::{Key, Lineage, Scope, SourceRow};
use crate::{Day, Denial, Id, Kind, Ledger, Name, Result};

#[derive(Debug, Args)]
pub struct IngestRequest {
    /// A document of any format that `quote` reads, such as a PDF, a spreadsheet or an e-mail
    pub file: PathBuf,
    #[arg(long)]
    pub matter: Name,
    #[arg(long)]
    pub wall: Name,
    /// The last day to keep it [default: for good, or 30 days in a conversation]
    #[arg(long, value_name = "DATE")]
    pub retain_until: Option<Day>,
    /// Keep it for you alone, and out of the matter, until it is promoted
    #[arg(long, value_name = "ID")]
    pub conversation: Option<Name>,
    /// Where it is from. Other bytes from the same origin are a new version [default: its full path, or an e-mail's Message-ID]
    #[arg(long, value_name = "TEXT")]
    pub origin: Option<String>,
    /// Keep only its digest and this quotation. May be repeated
    #[arg(long, value_name = "TEXT")]
    pub keep_only: Vec<String>,
    #[command(flatten)]
    pub ocr: command::Ocr,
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
    pub fn ingest(&self, request: &IngestRequest) -> Result<Ingested> {
        // Before the transaction, so that no other writer waits for a PDF.
        let batch = PreparedBatch::of(request)
            .map_err(|why| why.within(&format!("{}: ", request.file.display())));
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
            session.stands_alone(&row, "promote")?;
            let (db, scope) = (session.db, session.db.scope(matter, &row.scope.walls, None)?);
            let lineage = session.lineage(&scope, &facts, row.key)?;
            if let Some(known) = session.duplicate(&scope, &facts, lineage)? {
                session.log(Operation::Promote, Some(id), UNCHANGED)?;
                return Ok(Ingested {
                    related: session.related(&known)?,
                    duplicate: true,
                    warnings: Vec::new(),
                });
            }
            let lineage = lineage.unwrap_or(Lineage { document: row.key, version: 1 });
            let family = Vec::from_iter(db.family(row.key)?.iter().map(|it| it.key));
            db.unindex_passages(&family)?;
            db.move_family(row.key, scope.key, lineage)?;
            db.set_retention(row.key, retain_until.or(row.retain_until.as_ref()))?;
            family.iter().try_for_each(|&key| db.index_passages(key, scope.key))?;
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
    pub(crate) fn stands_alone(&self, row: &SourceRow, verb: &str) -> Result<()> {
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
        let Some(document) = last.map(|it| it.lineage.document) else { return Ok(None) };
        let latest = self.db.latest_version(document)?;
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
                    it.kept == facts.kept && (facts.ocr.is_none() || it.ocr == facts.ocr)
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
        Ok(Ingested { related: self.related(&row)?, duplicate, warnings })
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
        self.db.index_passages(key, scope.key).map(|()| row)
    }
}
