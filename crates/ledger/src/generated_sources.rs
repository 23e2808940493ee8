//! Documents that a program writes and reads back, such as a dossier's snapshots.
//!
//! Each is an ordinary source whose origin is its title, so the log, holds, `verify` and `export`
//! cover it. It has no passages, and so is in no pack.

use std::collections::BTreeSet;

use crate::audit::Operation;
use crate::prepare::{PreparedBatch, PreparedSource};
use crate::retention::Erasure;
use crate::session::Session;
use crate::store::{Scope, SourceRow};
use crate::{Denial, Ledger, Name, Result};

/// One matter behind one wall.
#[derive(Clone, Copy, Debug)]
pub struct GeneratedSources<'l> {
    ledger: &'l Ledger,
    wall: &'l Name,
    matter: &'l Name,
}

#[derive(Debug)]
pub struct GeneratedSource {
    pub version: u32,
    pub bytes: Vec<u8>,
}

/// What [`GeneratedSources::add`] does if the matter has no paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfEmpty {
    Begin,
    /// So that work which was under way does not bring back what was erased meanwhile.
    Refuse,
}

impl Ledger {
    pub fn generated_sources<'l>(
        &'l self,
        wall: &'l Name,
        matter: &'l Name,
    ) -> GeneratedSources<'l> {
        GeneratedSources { ledger: self, wall, matter }
    }

    /// Those that have something behind `wall` alone.
    pub fn matters(&self, wall: &Name) -> Result<Vec<Name>> {
        self.inspect(|session| {
            session.admit(wall)?;
            let scopes = session.db.scopes(None)?.into_iter().filter(|it| is_behind(it, wall));
            Ok(scopes.filter_map(|scope| scope.matter).collect())
        })
    }
}

fn is_behind(scope: &Scope, wall: &Name) -> bool {
    scope.holder.is_none() && scope.walls.iter().eq([wall])
}

impl GeneratedSources<'_> {
    /// Gives its version.
    pub fn add(&self, title: &str, bytes: Vec<u8>, if_empty: IfEmpty) -> Result<u32> {
        let source = PreparedSource::of(bytes, title.to_owned(), title.to_owned(), None)?;
        self.ledger.attempt(Operation::Ingest, None, |session| {
            if self.rows(session)?.is_empty() && if_empty == IfEmpty::Refuse {
                return Err(Denial::Deleted.because("it has been deleted meanwhile"));
            }
            let scope =
                session.db.scope(self.matter, &BTreeSet::from([self.wall.clone()]), None)?;
            let batch = PreparedBatch { sources: vec![source], warnings: Vec::new() };
            Ok(session.receive(batch, &scope, None)?.related.source.version)
        })
    }

    /// The newest that is called `title` and whose version is at most `until`.
    pub fn latest(&self, title: &str, until: u32) -> Result<Option<GeneratedSource>> {
        self.ledger.inspect(|session| {
            for row in self.rows(session)?.iter().rev().filter(|it| it.lineage.version <= until) {
                let (_, facts) = session.live_source(&row.id)?;
                if facts.origin == title {
                    let bytes = session.bytes(row, &facts)?;
                    return Ok(Some(GeneratedSource { version: row.lineage.version, bytes }));
                }
            }
            Ok(None)
        })
    }

    /// All of it or, under a hold, none. Like `delete`, it finishes an erasure that was interrupted.
    pub fn erase(&self) -> Result<Erasure> {
        self.ledger.erasing(Operation::Delete, None, |session| {
            session.require_administrator()?;
            let rows = self.rows(session)?;
            match rows.iter().find(|row| row.is_held) {
                Some(row) => Err(Denial::Held
                    .because(format!("{} is under a hold, which `hold --release` ends", row.id))),
                None => session.erase(rows, Operation::Delete),
            }
        })
    }

    fn rows(&self, session: &Session<'_>) -> Result<Vec<SourceRow>> {
        session.admit(self.wall)?;
        let rows = session.db.sources(Some(self.matter))?.into_iter();
        Ok(rows.filter(|row| is_behind(&row.scope, self.wall)).collect())
    }
}
