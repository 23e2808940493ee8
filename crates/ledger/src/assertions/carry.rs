//! `carry-forward`: a successor for each assertion whose quotations still stand in a corrected version.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::propose::{Acceptance, Evidence};
use super::{Assertion, Status, Viewer};
use crate::audit::{Operation, UNCHANGED};
use crate::quoting::{self, Excerpt, StoredSource};
use crate::session::Session;
use crate::store::{AssertionRow, Key, SourceRow};
use crate::{Denial, Error, Id, Ledger, Result};

#[derive(Debug, Serialize)]
pub struct Carried {
    /// The current version.
    pub source: Id,
    /// The successors.
    pub assertions: Vec<Assertion>,
    pub left: Vec<Left>,
}

/// An assertion that stays on its old version.
#[derive(Debug, Serialize)]
pub struct Left {
    pub id: Id,
    pub claim: String,
    pub reason: String,
}

/// For a quotation of an old version: where the current one has it, and whether its sentence is the same.
type Findings = HashMap<(Key, String), Result<(Excerpt, bool)>>;

impl Ledger {
    /// `id` is any version of the document.
    pub fn carry_forward(&self, id: &Id) -> Result<Carried> {
        let looked_up = match self.find_again(id) {
            // It is denied again below, where that is logged.
            Err(Error::Denied(..)) => None,
            other => Some(other?),
        };
        self.attempt(Operation::Assert, Some(id), |session| {
            let (current, outdated) = session.outdated(id)?;
            let changed =
                || Denial::WrongState.because("the document has changed meanwhile; run this again");
            let (_, findings) = looked_up.filter(|it| it.0 == current.key).ok_or_else(changed)?;
            let (mut successors, mut left) = (Vec::new(), Vec::new());
            for old in outdated {
                let claim = Viewer::current(session).stored(&old)?.statement.claim.clone();
                match session.db.with_savepoint(|| session.carry(&old, &current, &findings)) {
                    Err(Error::Denied(_, reason)) => left.push(Left { id: old.id, claim, reason }),
                    other => successors.push(other?),
                }
            }
            if successors.is_empty() {
                session.log(Operation::Assert, Some(id), UNCHANGED)?;
            }
            let assertions = Viewer::current(session).view_all(&successors)?;
            Ok(Carried { source: current.id, assertions, left })
        })
    }

    /// With the key of the current version. The documents are read outside any transaction, so that no
    /// writer waits for a PDF.
    fn find_again(&self, id: &Id) -> Result<(Key, Findings)> {
        let (current, wanted) = self.inspect(|session| {
            let (current, outdated) = session.outdated(id)?;
            let (mut viewer, mut wanted) = (Viewer::current(session), BTreeMap::<_, Vec<_>>::new());
            viewer.load(&outdated)?;
            for row in &outdated {
                for (quoted, source) in &viewer.stored(row)?.citations {
                    if source.row.is_older_version_of(&current) {
                        let version = (source.row.key, source.row.id.clone());
                        wanted.entry(version).or_default().push(quoted.excerpt.text.clone());
                    }
                }
            }
            Ok((current, wanted))
        })?;
        let (new, mut findings) = (self.stored_source(&current.id)?, Findings::new());
        for ((key, id), quotations) in wanted {
            let old = self.stored_source(&id)?;
            for text in quotations {
                let is_same =
                    sentence(&old, &text).is_some_and(|it| Some(it) == sentence(&new, &text));
                let found = new.find(&text).map(|it| (it, is_same));
                findings.insert((key, text), found);
            }
        }
        Ok((current.key, findings))
    }
}

fn sentence(source: &StoredSource, quotation: &str) -> Option<String> {
    let StoredSource::Whole(document) = source else { return None };
    Some(text::collapse_spaces(&quoting::surroundings(document, quotation).ok()?.sentence))
}

impl SourceRow {
    fn is_older_version_of(&self, other: &Self) -> bool {
        self.key == self.family
            && self.lineage.document == other.lineage.document
            && self.lineage.version < other.lineage.version
    }
}

impl Session<'_> {
    /// The current version, and the assertions on older ones for which no successor is waiting.
    fn outdated(&self, id: &Id) -> Result<(SourceRow, Vec<AssertionRow>)> {
        let row = self.source(id)?;
        self.require_not_attachment(&row, "carry forward")?;
        let mut versions = self.db.versions(row.lineage.document)?;
        let gone = || Denial::Deleted.because(format!("the current version of {id} was deleted"));
        let at = versions
            .iter()
            .position(|it| it.lineage.version == it.latest_version)
            .ok_or_else(gone)?;
        let current = versions.remove(at);
        let mut outdated = Vec::new();
        for row in self.db.citing(&Vec::from_iter(versions.iter().map(|it| it.key)))? {
            if !self.access.sees(&row.scope) || !self.status(&row)?.is_live() {
                continue;
            }
            let statuses = self.db.successors(row.key)?.into_iter().map(|it| self.status(&it));
            if !statuses.collect::<Result<Vec<_>>>()?.into_iter().any(Status::is_live) {
                outdated.push(row);
            }
        }
        Ok((current, outdated))
    }

    fn carry(
        &self,
        old: &AssertionRow,
        current: &SourceRow,
        findings: &Findings,
    ) -> Result<AssertionRow> {
        let stored = Viewer::current(self).stored(old)?;
        if self.db.successors(old.key)?.iter().any(|it| it.key > current.key) {
            return Err(
                Denial::WrongState.because("its successor was revoked since this version came")
            );
        }
        // To carry an assertion forward must not win it an acceptance that it lacked.
        let (mut evidence, mut is_unchanged) = (Vec::new(), self.status(old)? == Status::Accepted);
        for (quoted, source) in &stored.citations {
            if !source.row.is_older_version_of(current) {
                evidence.push(Evidence {
                    source: source.row.id.clone(),
                    excerpt: Ok(quoted.excerpt.clone()),
                });
                continue;
            }
            let (excerpt, is_same) = match findings
                .get(&(source.row.key, quoted.excerpt.text.clone()))
            {
                Some(Ok(found)) => found.clone(),
                Some(Err(why)) => return Err(Denial::NotInSource.because(why.to_string())),
                None => {
                    return Err(Denial::WrongState.because("it was made meanwhile; run this again"));
                }
            };
            is_unchanged &= is_same;
            evidence.push(Evidence { source: current.id.clone(), excerpt: Ok(excerpt) });
        }
        let acceptance = if is_unchanged { Acceptance::ByPolicy } else { Acceptance::ByReviewer };
        self.add_assertion(stored.statement.clone(), evidence, Some(old.clone()), acceptance)
    }
}
