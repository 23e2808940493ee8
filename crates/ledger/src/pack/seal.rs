//! What is stored of a pack: no text, only what it rested on, to tell later whether that has changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::access::Access;
use crate::assertions::{Assertion, Citation, Viewer};
use crate::audit::Operation;
use crate::session::Session;
use crate::sources::Source;
use crate::store::{AssertionRow, Key, SourceRow};
use crate::{Denial, Error, Id, Ledger, Moment, Name, Result};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Seal {
    pub(crate) actor: Name,
    /// Of the entry that issued it. What is later in the log is a change.
    #[serde(skip)]
    issued: Key,
    /// For each wall that it shows something from, the grant that allowed that.
    pub(crate) grants: BTreeMap<Name, Id>,
    /// It has an attachment that only its actor sees.
    is_private: bool,
    pub(crate) as_of: Option<Moment>,
    assertions: Vec<Key>,
    /// Those that it names in brief.
    rivals: BTreeSet<Key>,
    passages: Vec<Key>,
    sources: Vec<SourceMark>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct SourceMark {
    key: Key,
    /// How many versions of its document are newer.
    newer: u32,
    is_overdue: bool,
}

#[derive(Debug, Serialize)]
pub struct Validity {
    pub id: Id,
    pub valid: bool,
    pub changes: Vec<String>,
}

/// What a valid pack has.
#[derive(Debug, Serialize)]
pub struct Contents {
    pub id: Id,
    pub actor: Name,
    pub as_of: Option<Moment>,
    pub items: Vec<Assertion>,
    pub passages: Vec<Citation>,
    pub sources: Vec<Source>,
}

impl SourceMark {
    fn of(session: &Session<'_>, row: &SourceRow) -> Self {
        Self { key: row.key, newer: row.newer_versions(), is_overdue: row.is_overdue(&session.now) }
    }
}

impl Seal {
    pub(super) fn of<'r>(
        session: &Session<'_>,
        viewer: &mut Viewer<'_>,
        assertions: &[AssertionRow],
        passages: Vec<Key>,
        sources: impl Iterator<Item = &'r SourceRow> + Clone,
        as_of: Option<Moment>,
    ) -> Result<Self> {
        let mut rivals = Vec::new();
        for row in assertions {
            rivals.extend(viewer.rivals(row)?.0.into_iter().map(|side| side.row));
        }
        let scopes = assertions.iter().chain(&rivals).map(|row| &row.scope);
        let walls = scopes
            .flat_map(|scope| scope.walls.clone())
            .chain(sources.clone().flat_map(|row| row.scope.walls.clone()));
        Ok(Self {
            actor: session.actor().clone(),
            issued: 0,
            grants: session.access.keys(&BTreeSet::from_iter(walls)),
            is_private: sources.clone().any(|row| row.scope.holder.is_some()),
            as_of,
            assertions: assertions.iter().map(|row| row.key).collect(),
            rivals: rivals.iter().map(|row| row.key).collect(),
            passages,
            sources: sources.map(|row| SourceMark::of(session, row)).collect(),
        })
    }

    /// `None` unless it is the actor's own, or the actor is behind every wall that it shows something from.
    pub(crate) fn find(session: &Session<'_>, id: &Id) -> Result<Option<Self>> {
        let Some(entry) = session.db.entries(id, &[Operation::Pack])?.pop() else {
            return Ok(None);
        };
        let is_behind =
            |seal: &Self| seal.grants.keys().all(|wall| session.access.grants.contains_key(wall));
        Ok(session
            .body::<Self>(entry.seq)?
            .map(|seal| Self { issued: entry.seq, ..seal })
            .filter(|it| it.actor == *session.actor() || (!it.is_private && is_behind(it))))
    }

    pub(crate) fn named(session: &Session<'_>, id: &Id) -> Result<Self> {
        Self::find(session, id)?.ok_or_else(|| Error::unknown("pack", id))
    }

    pub(crate) fn is_private(&self) -> bool {
        self.is_private
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = Key> {
        self.sources.iter().map(|mark| mark.key)
    }

    /// What both the pack's actor and this one may see.
    fn shared_access(&self, session: &Session<'_>) -> Result<Access> {
        let mut access = Access::of(session.db, &self.actor)?;
        access.grants.retain(|wall, _| session.access.grants.contains_key(wall));
        Ok(access)
    }

    fn changes(&self, session: &Session<'_>) -> Result<Vec<String>> {
        let access = self.shared_access(session)?;
        // Nothing more is told to one who has lost a wall.
        if access.keys(self.grants.keys()) != self.grants {
            return Ok(vec![format!("a permission of {} has changed", self.actor)]);
        }
        let (mut changes, viewer) = (Vec::new(), Viewer::new(session, &access, None));
        for then in &self.sources {
            let row = session.db.source(then.key)?;
            let now = SourceMark::of(session, &row);
            let all = [
                (row.is_deleted, "was deleted"),
                (now.newer != then.newer, "has a new version"),
                (now != *then, "is under another retention"),
            ];
            changes.extend(
                all.into_iter().find(|it| it.0).map(|(_, change)| format!("{} {change}", row.id)),
            );
        }
        let has_changed = |row: &AssertionRow| {
            Ok::<_, Error>(session.decisions(row)?.last().is_some_and(|it| it.seq > self.issued))
        };
        let (mut watched, mut stances) = (BTreeMap::new(), BTreeSet::new());
        for &key in self.assertions.iter().chain(&self.rivals) {
            let row = session.db.assertion(key)?;
            if stances.insert(row.stance.clone()) {
                let others =
                    viewer.on_topic(&row)?.into_iter().filter(|other| other.stance != row.stance);
                watched.extend(others.map(|other| (other.key, other)));
            }
            watched.insert(key, row);
        }
        for row in watched.values() {
            if has_changed(row)? {
                let role = if self.assertions.contains(&row.key) { "" } else { "the rival " };
                changes.push(format!("{role}{} is now {}", row.id, session.status(row)?.name()));
            }
        }
        Ok(changes)
    }

    /// Denied unless the pack is still valid.
    pub(crate) fn open(&self, session: &Session<'_>, id: &Id) -> Result<Contents> {
        let changes = self.changes(session)?;
        if !changes.is_empty() {
            return Err(Denial::PackChanged.because(format!(
                "{id} is no longer valid: {}; make a new pack",
                changes.join("; ")
            )));
        }
        let (db, access) = (session.db, self.shared_access(session)?);
        let mut viewer = Viewer::new(session, &access, self.as_of.as_ref());
        let mut rows = db.assertions_at(&self.assertions)?;
        rows.sort_by_key(|row| self.assertions.iter().position(|&key| key == row.key));
        Ok(Contents {
            id: id.clone(),
            actor: self.actor.clone(),
            as_of: self.as_of.clone(),
            items: viewer.view_all(&rows)?,
            passages: self
                .passages
                .iter()
                .map(|&key| Ok(viewer.passage(key)?.1))
                .collect::<Result<_>>()?,
            sources: self
                .sources()
                .map(|key| Ok(session.describe(&db.source(key)?)?.redacted()))
                .collect::<Result<_>>()?,
        })
    }
}

impl Ledger {
    pub fn verify_pack(&self, id: &Id) -> Result<Validity> {
        let changes = self.inspect(|session| Seal::named(session, id)?.changes(session))?;
        Ok(Validity { id: id.clone(), valid: changes.is_empty(), changes })
    }

    pub fn contents(&self, id: &Id) -> Result<Contents> {
        self.disclose(Some(id), |session| Seal::named(session, id)?.open(session, id))
    }
}
