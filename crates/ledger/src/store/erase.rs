//! Takes content out of the tables, and then out of the database's files.

use std::collections::BTreeSet;

use super::cell::{Row, cells};
use super::{AssertionRow, Db, Key, Store};
use crate::{Name, Result};

impl Db<'_> {
    /// Leaves of each only its id, wall, version and times. Quotations and actions go with it.
    /// `by` is the entry that says why.
    pub(crate) fn erase_sources(self, sources: &[Key], by: Key) -> Result<()> {
        self.unindex_passages(sources)?;
        let blobs: Vec<(BTreeSet<Name>, String)> = self.all(
            "SELECT walls, kept FROM sources JOIN scopes ON key = scope WHERE entry IN ? AND kept IS NOT NULL",
            cells![sources],
            Row::pair,
        )?;
        let cited =
            self.0.integers("SELECT entry FROM citations WHERE source IN ?", cells![sources])?;
        self.run(
            "UPDATE bodies SET json = NULL, erased_by = ? WHERE json IS NOT NULL AND entry IN ?",
            cells![by, [sources, &cited].concat()[..]],
        )?;
        for table in ["passages", "message_ids", "citations"] {
            self.run(&format!("DELETE FROM {table} WHERE source IN ?"), cells![sources])?;
        }
        self.run(
            "UPDATE sources SET origin = NULL, sha256 = NULL, kept = NULL WHERE entry IN ?",
            cells![sources],
        )?;
        for (walls, digest) in blobs {
            self.run(
                "DELETE FROM blobs WHERE wall = ?1 AND digest = ?2 AND NOT EXISTS (
                     SELECT 1 FROM sources JOIN scopes ON key = scope WHERE kept = ?2 AND walls = ?3)",
                cells![walls.first(), digest, walls],
            )?;
        }
        self.run(
            "UPDATE scopes SET matter = NULL, conversation = NULL WHERE matter IS NOT NULL
             AND NOT EXISTS (SELECT 1 FROM sources WHERE scope = key AND kept IS NOT NULL)
             AND NOT EXISTS (SELECT 1 FROM assertions JOIN citations ON assertion = assertions.entry WHERE scope = key)",
            &[],
        )?;
        self.run("INSERT INTO unscrubbed VALUES (?)", cells![by])
    }

    pub(crate) fn erase_body(self, entry: Key, by: Key) -> Result<()> {
        self.run(
            "UPDATE bodies SET json = NULL, erased_by = ? WHERE entry = ? AND json IS NOT NULL",
            cells![by, entry],
        )
    }

    pub(crate) fn erase_claim(self, row: &AssertionRow, by: Key) -> Result<()> {
        self.erase_body(row.key, by)?;
        self.run(
            "UPDATE assertions SET topic = NULL, value = NULL WHERE entry = ?",
            cells![row.key],
        )
    }
}

impl Store {
    /// Writes the files anew if anything was erased since that was last done.
    pub(crate) fn scrub(&self) -> Result<()> {
        let due: Option<Key> =
            self.read(|db| db.one("SELECT max(entry) FROM unscrubbed", &[], Row::single))?;
        let Some(due) = due else { return Ok(()) };
        self.engine.rewrite()?;
        self.write(|db| db.run("DELETE FROM unscrubbed WHERE entry <= ?", cells![due]))
    }
}
