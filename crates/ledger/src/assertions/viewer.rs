//! What one transaction has read about assertions. It asks for many at once, since each question to
//! a database on a network takes far longer than its answer.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::contest::{Side, Topic};
use super::{Quoted, Statement, Status};
use crate::access::Access;
use crate::audit::{Entry, Operation};
use crate::session::Session;
use crate::sources::SourceMetadata;
use crate::store::{AssertionRow, Key, SourceRow};
use crate::{Denial, Moment, Name, Result};

/// It must not outlive a write.
pub(crate) struct Viewer<'v> {
    pub(super) session: &'v Session<'v>,
    /// Whose walls decide which conflicts there are.
    pub(super) access: &'v Access,
    pub(super) as_of: Option<&'v Moment>,
    pub(super) sides: BTreeMap<Topic, Box<[Side]>>,
    /// `None` if the assertion was not yet made.
    decisions: HashMap<Key, Option<Entry>>,
    /// `None` if it was erased.
    contents: HashMap<Key, Option<Rc<Stored>>>,
    sources: HashMap<Key, Rc<CitedSource>>,
}

/// An assertion's own words, and its evidence.
pub(super) struct Stored {
    pub(super) made: Entry,
    pub(super) statement: Statement,
    pub(super) citations: Vec<(Quoted, Rc<CitedSource>)>,
}

pub(crate) struct CitedSource {
    pub(crate) row: SourceRow,
    pub(crate) facts: SourceMetadata,
}

impl<'v> Viewer<'v> {
    pub(crate) fn new(
        session: &'v Session<'v>,
        access: &'v Access,
        as_of: Option<&'v Moment>,
    ) -> Self {
        let (sides, decisions, contents, sources) = Default::default();
        Self { session, access, as_of, sides, decisions, contents, sources }
    }

    pub(crate) fn current(session: &'v Session<'v>) -> Self {
        Self::new(session, &session.access, None)
    }

    /// The keys of those that can be seen of a matter.
    pub(super) fn scopes(&self, matter: &Name) -> Result<Vec<Key>> {
        let scopes = self.session.db.scopes(Some(matter))?.into_iter();
        Ok(scopes.filter(|it| self.access.sees(it)).map(|it| it.key).collect())
    }

    pub(super) fn load_decisions<'r>(
        &mut self,
        rows: impl IntoIterator<Item = &'r AssertionRow>,
    ) -> Result<()> {
        let lacking = rows.into_iter().filter(|row| !self.decisions.contains_key(&row.key));
        let keys: HashMap<_, _> = lacking.map(|row| (&row.id, row.key)).collect();
        if keys.is_empty() {
            return Ok(());
        }
        self.decisions.extend(keys.values().map(|&key| (key, None)));
        let operations = [Operation::Policy, Operation::Review];
        for entry in self.session.db.entries_of(keys.keys().copied(), &operations)? {
            if let Some(&key) = entry.subject.as_ref().and_then(|id| keys.get(id))
                && self.as_of.is_none_or(|as_of| entry.at <= *as_of)
            {
                self.decisions.insert(key, Some(entry));
            }
        }
        Ok(())
    }

    /// The decision that is in force. `None` if the assertion was not yet made.
    pub(super) fn decision(&mut self, row: &AssertionRow) -> Result<Option<&Entry>> {
        self.load_decisions([row])?;
        Ok(self.decisions.get(&row.key).and_then(Option::as_ref))
    }

    /// `None` unless it is in force.
    pub(crate) fn live_status(&mut self, row: &AssertionRow) -> Result<Option<Status>> {
        Ok(self.decision(row)?.map(Status::of).transpose()?.filter(|status| status.is_live()))
    }

    /// Reads all that it takes to view `rows`.
    pub(crate) fn load(&mut self, rows: &[AssertionRow]) -> Result<()> {
        self.load_standing(rows)?;
        let mut keys = Vec::from_iter(rows.iter().map(|row| row.key));
        for row in rows {
            keys.extend(self.rivals(row)?.0.iter().map(|side| side.row.key));
        }
        self.load_contents(keys)
    }

    fn load_contents(&mut self, mut keys: Vec<Key>) -> Result<()> {
        keys.retain(|key| !self.contents.contains_key(key));
        if keys.is_empty() {
            return Ok(());
        }
        let (db, mut citations) = (self.session.db, HashMap::<Key, Vec<_>>::new());
        let rows = db.citations(&keys)?;
        self.load_sources(rows.iter().map(|it| it.source))?;
        for row in rows {
            let cited = (serde_json::from_str(&row.json)?, self.source(row.source)?);
            citations.entry(row.assertion).or_default().push(cited);
        }
        self.contents.extend(keys.iter().map(|&key| (key, None)));
        for (made, json) in db.entries_with_bodies(&keys)? {
            let (key, statement) = (made.seq, serde_json::from_str(&json)?);
            let citations = citations.remove(&key).unwrap_or_default();
            self.contents.insert(key, Some(Rc::new(Stored { made, statement, citations })));
        }
        Ok(())
    }

    pub(super) fn stored(&mut self, row: &AssertionRow) -> Result<Rc<Stored>> {
        self.load_contents(vec![row.key])?;
        let erased = || Denial::Deleted.because(format!("{} was erased with its source", row.id));
        self.contents.get(&row.key).cloned().flatten().ok_or_else(erased)
    }

    fn load_sources(&mut self, keys: impl IntoIterator<Item = Key>) -> Result<()> {
        let lacking =
            BTreeSet::from_iter(keys.into_iter().filter(|key| !self.sources.contains_key(key)));
        if lacking.is_empty() {
            return Ok(());
        }
        let rows = self.session.db.sources_at(&Vec::from_iter(lacking))?;
        for (row, facts) in self.session.with_metadata(rows)? {
            self.sources.extend(facts.map(|facts| (row.key, Rc::new(CitedSource { row, facts }))));
        }
        Ok(())
    }

    /// One that something in sight is from.
    pub(crate) fn source(&mut self, key: Key) -> Result<Rc<CitedSource>> {
        self.load_sources([key])?;
        self.sources
            .get(&key)
            .cloned()
            .ok_or_else(|| Denial::Deleted.because("its source was deleted"))
    }

    pub(crate) fn sources_of(&mut self, row: &AssertionRow) -> Result<Vec<Rc<CitedSource>>> {
        Ok(self.stored(row)?.citations.iter().map(|(_, source)| Rc::clone(source)).collect())
    }
}
