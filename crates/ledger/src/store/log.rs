//! `log` and `bodies`

use super::cell::{Row, cells};
use super::{Db, Key};
use crate::audit::{DENIED, Entry, Operation};
use crate::{Id, Result};

pub(crate) struct Body {
    pub(crate) json: Option<String>,
    pub(crate) erased_by: Option<Operation>,
}

fn entry(row: &mut Row) -> Result<Entry> {
    Ok(Entry {
        seq: row.take(0)?,
        at: row.take(1)?,
        actor: row.take(2)?,
        operation: row.take(3)?,
        subject: row.take(4)?,
        decision: row.take(5)?,
        digest: row.take(6)?,
        hash: row.take(7)?,
    })
}

impl Db<'_> {
    /// The number and hash of the last entry.
    pub(crate) fn head(self) -> Result<Option<(Key, String)>> {
        self.first("SELECT seq, hash FROM log ORDER BY seq DESC LIMIT 1", &[], Row::pair)
    }

    /// Whether a later entry tells of more than a reading or a denial.
    pub(crate) fn has_changed_since(self, seq: Key) -> Result<bool> {
        let sql =
            "SELECT count(*) FROM log WHERE seq > ? AND operation NOT IN (?, ?) AND decision != ?";
        self.one(sql, cells![seq, Operation::Read, Operation::Pack, DENIED], Row::single)
    }

    pub(crate) fn add_entry(self, entry: &Entry) -> Result<()> {
        let Entry { seq, at, actor, operation, subject, decision, digest, hash } = entry;
        self.run(
            "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            cells![seq, at, actor, operation, subject, decision, digest, hash],
        )
    }

    pub(crate) fn entry(self, seq: Key) -> Result<Entry> {
        self.one("SELECT * FROM log WHERE seq = ?", cells![seq], entry)
    }

    /// Those of `keys` whose content is not erased, each with that.
    pub(crate) fn entries_with_bodies(self, keys: &[Key]) -> Result<Vec<(Entry, String)>> {
        let sql = "SELECT log.*, json FROM log JOIN bodies ON entry = seq WHERE seq IN ?1 AND entry IN ?1 AND json IS NOT NULL";
        self.all(sql, cells![keys], |row| Ok((entry(row)?, row.take(8)?)))
    }

    /// What was done to `subject` by these operations, in order.
    pub(crate) fn entries(self, subject: &Id, operations: &[Operation]) -> Result<Vec<Entry>> {
        self.entries_of([subject], operations)
    }

    pub(crate) fn entries_of<'i>(
        self,
        subjects: impl IntoIterator<Item = &'i Id>,
        operations: &[Operation],
    ) -> Result<Vec<Entry>> {
        let subjects = Vec::from_iter(subjects.into_iter().map(Id::to_string));
        let sql = "SELECT * FROM log WHERE subject IN ? AND operation IN ? AND decision != ?";
        let mut entries = self.all(sql, cells![subjects, operations, DENIED], entry)?;
        entries.sort_by_key(|it| it.seq);
        Ok(entries)
    }

    /// Those that were proposed and not yet authorized, the oldest first.
    pub(crate) fn unspent_actions(self) -> Result<Vec<Id>> {
        let sql = "SELECT subject FROM log WHERE subject BETWEEN 'act_' AND 'act_g' AND operation = ?1 AND decision != ?3
                   AND NOT EXISTS (SELECT 1 FROM log AS later
                       WHERE later.subject = log.subject AND later.operation = ?2 AND later.decision != ?3)
                   ORDER BY seq";
        self.all(sql, cells![Operation::Propose, Operation::Authorize, DENIED], Row::single)
    }

    pub(crate) fn each_entry(self, after: Key, mut visit: impl FnMut(Entry, Body)) -> Result<()> {
        self.0.query(
            "SELECT log.*, json, eraser.operation FROM log LEFT JOIN bodies ON entry = log.seq
             LEFT JOIN log AS eraser ON eraser.seq = erased_by AND eraser.seq > log.seq AND eraser.decision != ?
             WHERE log.seq > ? ORDER BY log.seq",
            cells![DENIED, after],
            &mut |mut row| {
                visit(entry(&mut row)?, Body { json: row.take(8)?, erased_by: row.take(9)? });
                Ok(())
            },
        )
    }

    pub(crate) fn add_body(self, entry: Key, json: &str) -> Result<()> {
        self.run("INSERT INTO bodies (entry, json) VALUES (?, ?)", cells![entry, json])
    }

    pub(crate) fn body(self, entry: Key) -> Result<Option<String>> {
        Ok(self
            .first("SELECT json FROM bodies WHERE entry = ?", cells![entry], Row::single)?
            .flatten())
    }
}
