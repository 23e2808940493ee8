//! `assertions` and `citations`

use super::cell::{Row, cells};
use super::scopes::{Scope, scope};
use super::{Db, Key};
use crate::{Id, Result};

#[derive(Clone, Debug)]
pub(crate) struct AssertionRow {
    pub(crate) key: Key,
    pub(crate) id: Id,
    pub(crate) scope: Scope,
    pub(crate) predecessor: Option<Key>,
    /// Its subject and predicate, and then its value, all folded.
    pub(crate) stance: Option<(String, String)>,
}

pub(crate) struct CitationRow {
    pub(crate) assertion: Key,
    pub(crate) source: Key,
    pub(crate) json: String,
}

/// The `+` keeps a planner from reading every assertion in order, to spare itself a sort.
fn select(filter: &str) -> String {
    format!(
        "SELECT scopes.*, entry, id, predecessor, topic, value FROM assertions JOIN scopes ON key = scope WHERE {filter} ORDER BY +entry"
    )
}

fn assertion(row: &mut Row) -> Result<AssertionRow> {
    let stance = Option::zip(row.take(8)?, row.take(9)?);
    Ok(AssertionRow {
        scope: scope(row)?,
        key: row.take(5)?,
        id: row.take(6)?,
        predecessor: row.take(7)?,
        stance,
    })
}

impl Db<'_> {
    pub(crate) fn add_assertion(self, row: &AssertionRow) -> Result<()> {
        let (topic, value) = row.stance.clone().unzip();
        self.run(
            "INSERT INTO assertions VALUES (?, ?, ?, ?, ?, ?)",
            cells![row.key, row.id, row.scope.key, row.predecessor, topic, value],
        )
    }

    pub(crate) fn assertion(self, key: Key) -> Result<AssertionRow> {
        self.one(&select("entry = ?"), cells![key], assertion)
    }

    pub(crate) fn assertions_at(self, keys: &[Key]) -> Result<Vec<AssertionRow>> {
        self.all(&select("entry IN ?"), cells![keys], assertion)
    }

    pub(crate) fn assertion_named(self, id: &Id) -> Result<Option<AssertionRow>> {
        self.first(&select("id = ?"), cells![id], assertion)
    }

    pub(crate) fn assertions(self, scopes: &[Key]) -> Result<Vec<AssertionRow>> {
        self.all(&select("scope IN ?"), cells![scopes], assertion)
    }

    pub(crate) fn on_topics(
        self,
        scopes: &[Key],
        topics: Vec<String>,
    ) -> Result<Vec<AssertionRow>> {
        // A whole topic may be too long for an index of PostgreSQL, which therefore has its start.
        let starts =
            Vec::from_iter(topics.iter().map(|it| String::from_iter(it.chars().take(500))));
        let filter = "scope IN ? AND topic IN ? AND substr(topic, 1, 500) IN ?";
        self.all(&select(filter), cells![scopes, topics, starts], assertion)
    }

    pub(crate) fn successors(self, key: Key) -> Result<Vec<AssertionRow>> {
        self.all(&select("predecessor = ?"), cells![key], assertion)
    }

    pub(crate) fn citing(self, sources: &[Key]) -> Result<Vec<AssertionRow>> {
        let filter = "entry IN (SELECT assertion FROM citations WHERE source IN ?)";
        self.all(&select(filter), cells![sources], assertion)
    }

    /// Has the content of `entry` erased with `source`.
    pub(crate) fn add_citation(
        self,
        entry: Key,
        source: Key,
        assertion: Option<Key>,
    ) -> Result<()> {
        self.run("INSERT INTO citations VALUES (?, ?, ?)", cells![entry, source, assertion])
    }

    /// Of each of `assertions`, in the order that they were given.
    pub(crate) fn citations(self, assertions: &[Key]) -> Result<Vec<CitationRow>> {
        self.all(
            "SELECT assertion, source, (SELECT json FROM bodies WHERE bodies.entry = citations.entry)
             FROM citations WHERE assertion IN ? ORDER BY assertion, entry",
            cells![assertions],
            |row| Ok(CitationRow { assertion: row.take(0)?, source: row.take(1)?, json: row.take(2)? }),
        )
    }
}
