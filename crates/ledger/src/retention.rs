//! Holds, retention and deletion. They are an administrator's, and show no content.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

use crate::assertions::{Status, Viewer};
use crate::audit::{DONE, Operation, UNCHANGED};
use crate::session::Session;
use crate::sources::{Source, SourceMetadata};
use crate::store::{IndexKind, Key, SourceRow};
use crate::{Day, Denial, Error, Id, Ledger, Result};

#[derive(Debug, Default, Serialize)]
pub struct Erasure {
    pub deleted: Vec<Id>,
    /// Assertions that rested on nothing else.
    pub erased_assertions: usize,
    /// Assertions that have lost a quotation, and still have another.
    pub weakened_assertions: usize,
    /// Past their last day, and kept by a hold.
    pub held: Vec<Id>,
    /// Other sources that have the same bytes, in other matters or behind other walls.
    pub copies: Vec<Id>,
}

impl Ledger {
    /// A hold on an attachment is one on its e-mail.
    pub fn hold(&self, id: &Id, is_held: bool) -> Result<Source> {
        let operation = if is_held { Operation::Hold } else { Operation::Release };
        self.attempt(operation, Some(id), |session| {
            let row = session.managed(id).and_then(not_deleted)?;
            session.db.set_hold(row.family, is_held)?;
            session.log(operation, Some(id), DONE)?;
            session.describe(&session.db.source(row.key)?)
        })
    }

    pub fn retain(&self, id: &Id, until: Option<&Day>) -> Result<Source> {
        self.attempt(Operation::Retain, Some(id), |session| {
            let row = session.managed(id).and_then(not_deleted)?;
            session.require_not_attachment(&row, "retain")?;
            if until.is_none() && row.scope.holder.is_some() {
                let why = "where nothing is kept for good; promote it, or give --until";
                return Err(Denial::WrongState.because(format!("{id} is in a conversation, {why}")));
            }
            session.db.set_retention(row.key, until)?;
            session.keep(Operation::Retain, id, DONE, &json!({"until": until}))?;
            session.describe(&session.db.source(row.key)?)
        })
    }

    /// Doing it again is no error, and finishes a deletion that was interrupted.
    pub fn delete(&self, id: &Id) -> Result<Erasure> {
        self.erasing(Operation::Delete, Some(id), |session| {
            let row = session.managed(id)?;
            if row.is_deleted {
                return session.erase(Vec::new(), Operation::Delete);
            }
            session.require_not_attachment(&row, "delete")?;
            if row.is_held {
                return Err(Denial::Held
                    .because(format!("{id} is under a hold, which `hold --release` ends")));
            }
            session.erase(session.db.family(row.key)?, Operation::Delete)
        })
    }

    pub fn expire(&self) -> Result<Erasure> {
        self.erasing(Operation::Expire, None, |session| {
            session.require_administrator()?;
            let overdue =
                session.db.sources(None)?.into_iter().filter(|row| row.is_overdue(&session.now));
            let (held, due): (Vec<_>, _) = overdue.partition(|row| row.is_held);
            Ok(Erasure {
                held: held.into_iter().map(|row| row.id).collect(),
                ..session.erase(due, Operation::Expire)?
            })
        })
    }

    pub(crate) fn erasing(
        &self,
        operation: Operation,
        subject: Option<&Id>,
        work: impl FnOnce(&Session<'_>) -> Result<Erasure>,
    ) -> Result<Erasure> {
        let erasure = self.attempt(operation, subject, work)?;
        let unfinished =
            "it is erased, but traces may stay in the database's files until this is run again: ";
        self.store.scrub().map(|()| erasure).map_err(|why| why.within(unfinished))
    }
}

fn not_deleted(row: SourceRow) -> Result<SourceRow> {
    if row.is_deleted {
        Err(Denial::Deleted.because(format!("{} was deleted", row.id)))
    } else {
        Ok(row)
    }
}

impl Session<'_> {
    fn managed(&self, id: &Id) -> Result<SourceRow> {
        self.require_administrator()?;
        self.db.source_named(id)?.ok_or_else(|| Error::unknown("source", id))
    }

    pub(crate) fn erase(&self, rows: Vec<SourceRow>, operation: Operation) -> Result<Erasure> {
        let (db, keys) = (self.db, Vec::from_iter(rows.iter().map(|row| row.key)));
        let entries = rows
            .iter()
            .map(|row| self.log(operation, Some(&row.id), DONE))
            .collect::<Result<Vec<Key>>>()?;
        let Some(&by) = entries.first() else {
            return self.log(operation, None, UNCHANGED).map(|_| Erasure::default());
        };
        let facts = keys
            .iter()
            .filter_map(|&key| self.body::<SourceMetadata>(key).transpose())
            .collect::<Result<Vec<_>>>()?;
        let dependents = db.citing(&keys)?;
        db.erase_sources(&keys, by)?;
        db.unindex(IndexKind::Assertions, &Vec::from_iter(dependents.iter().map(|row| row.key)))?;

        let mut erasure =
            Erasure { deleted: rows.into_iter().map(|row| row.id).collect(), ..Erasure::default() };
        for row in &dependents {
            // A reviewer's reason may quote the source.
            db.entries(&row.id, &[Operation::Review])?
                .iter()
                .try_for_each(|entry| db.erase_body(entry.seq, by))?;
            let (status, is_bare) = (self.status(row)?, db.citations(&[row.key])?.is_empty());
            if is_bare {
                erasure.erased_assertions += 1;
                db.erase_claim(row, by)?;
            } else {
                erasure.weakened_assertions += 1;
                Viewer::current(self).index(row)?;
            }
            match status {
                _ if is_bare && status.is_live() => self.rule(row, Status::Revoked)?,
                // It was accepted on more evidence than it now has.
                Status::Accepted => self.rule(row, Status::Proposed)?,
                _ => {}
            }
        }
        let mut copies = BTreeSet::new();
        for facts in facts {
            copies.extend(db.copies(&facts.sha256)?.into_iter().map(|row| (row.key, row.id)));
        }
        Ok(Erasure { copies: copies.into_iter().map(|(_, id)| id).collect(), ..erasure })
    }
}
