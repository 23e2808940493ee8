//! `sources`, `blobs` and `message_ids`

use super::cell::{Row, cells};
use super::scopes::{Scope, scope};
use super::{Db, Key};
use crate::sources::SourceMetadata;
use crate::{Day, Id, Moment, Name, Result};

#[derive(Clone, Debug)]
pub(crate) struct SourceRow {
    pub(crate) key: Key,
    pub(crate) id: Id,
    pub(crate) scope: Scope,
    /// The key of the e-mail that it is attached to, or else its own.
    pub(crate) family: Key,
    pub(crate) lineage: Lineage,
    /// Of its document. Deleted versions count, so that no number is used twice.
    pub(crate) latest_version: u32,
    pub(crate) retain_until: Option<Day>,
    pub(crate) is_held: bool,
    pub(crate) is_deleted: bool,
    pub(crate) ingested_at: Moment,
    pub(crate) ingested_by: Name,
}

/// Which version of which document.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lineage {
    pub(crate) document: Key,
    pub(crate) version: u32,
}

impl SourceRow {
    /// A source has one.
    pub(crate) fn wall(&self) -> &str {
        self.scope.walls.first().map_or("", |wall| wall)
    }
}

fn select(filter: &str) -> String {
    format!(
        "SELECT scopes.*, entry, id, family, document, version, retain_until, is_held, kept IS NULL, at, actor,
         (SELECT max(version) FROM sources AS other WHERE other.document = sources.document)
         FROM sources JOIN scopes ON key = scope JOIN log ON seq = entry WHERE {filter} ORDER BY entry"
    )
}

fn source(row: &mut Row) -> Result<SourceRow> {
    Ok(SourceRow {
        scope: scope(row)?,
        key: row.take(5)?,
        id: row.take(6)?,
        family: row.take(7)?,
        lineage: Lineage { document: row.take(8)?, version: row.take(9)? },
        retain_until: row.take(10)?,
        is_held: row.take(11)?,
        is_deleted: row.take(12)?,
        ingested_at: row.take(13)?,
        ingested_by: row.take(14)?,
        latest_version: row.take(15)?,
    })
}

impl Db<'_> {
    pub(crate) fn add_source(
        self,
        row: &SourceRow,
        facts: &SourceMetadata,
        bytes: &[u8],
    ) -> Result<()> {
        self.run(
            "INSERT INTO blobs VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            cells![row.wall(), &*facts.kept, bytes],
        )?;
        let Lineage { document, version } = row.lineage;
        self.run(
            "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            cells![
                row.key,
                row.id,
                row.scope.key,
                row.family,
                document,
                version,
                facts.origin,
                &*facts.sha256,
                &*facts.kept,
                row.retain_until
            ],
        )
    }

    pub(crate) fn blob(self, wall: &str, digest: &str) -> Result<Option<Vec<u8>>> {
        self.first(
            "SELECT bytes FROM blobs WHERE wall = ? AND digest = ?",
            cells![wall, digest],
            Row::single,
        )
    }

    pub(crate) fn source(self, key: Key) -> Result<SourceRow> {
        self.one(&select("entry = ?"), cells![key], source)
    }

    pub(crate) fn sources_at(self, keys: &[Key]) -> Result<Vec<SourceRow>> {
        self.all(&select("entry IN ?"), cells![keys], source)
    }

    pub(crate) fn source_named(self, id: &Id) -> Result<Option<SourceRow>> {
        self.first(&select("id = ?"), cells![id], source)
    }

    /// Those that are not deleted, of one matter or of all.
    pub(crate) fn sources(self, matter: Option<&Name>) -> Result<Vec<SourceRow>> {
        self.all(
            &select("kept IS NOT NULL AND (matter = ?1 OR ?1 IS NULL)"),
            cells![matter],
            source,
        )
    }

    /// A source, and then its attachments.
    pub(crate) fn family(self, family: Key) -> Result<Vec<SourceRow>> {
        self.all(&select("family = ?"), cells![family], source)
    }

    /// Every source that was made from these bytes, behind whatever wall.
    pub(crate) fn copies(self, sha256: &str) -> Result<Vec<SourceRow>> {
        self.all(&select("sha256 = ?"), cells![sha256], source)
    }

    /// The last source that came from `origin`.
    pub(crate) fn last_from(self, scope: Key, origin: &str) -> Result<Option<SourceRow>> {
        Ok(self
            .all(
                &select("scope = ? AND origin = ? AND family = entry"),
                cells![scope, origin],
                source,
            )?
            .pop())
    }

    /// Those that are not deleted, the oldest first.
    pub(crate) fn versions(self, document: Key) -> Result<Vec<SourceRow>> {
        self.all(
            &select("document = ? AND family = entry AND kept IS NOT NULL"),
            cells![document],
            source,
        )
    }

    /// Whether there was a newer version at that time.
    pub(crate) fn was_replaced(self, lineage: Lineage, as_of: &Moment) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM sources JOIN log ON seq = entry
                   WHERE document = ?1 AND version > ?2 AND at <= ?3)";
        self.one(sql, cells![lineage.document, lineage.version, as_of], Row::single)
    }

    pub(crate) fn move_family(self, family: Key, scope: Key, lineage: Lineage) -> Result<()> {
        let sql = "UPDATE sources SET scope = ?, document = ?, version = ? WHERE family = ?";
        self.run(sql, cells![scope, lineage.document, lineage.version, family])
    }

    pub(crate) fn set_hold(self, family: Key, is_held: bool) -> Result<()> {
        self.run("UPDATE sources SET is_held = ? WHERE family = ?", cells![is_held, family])
    }

    pub(crate) fn set_retention(self, family: Key, until: Option<&Day>) -> Result<()> {
        self.run("UPDATE sources SET retain_until = ? WHERE family = ?", cells![until, family])
    }

    pub(crate) fn add_message_id(self, source: Key, message_id: &str) -> Result<()> {
        self.run(
            "INSERT INTO message_ids VALUES (?, ?) ON CONFLICT DO NOTHING",
            cells![source, message_id],
        )
    }

    /// The e-mails of its own scope that a chain of shared ids joins to `row`.
    pub(crate) fn thread(self, row: &SourceRow) -> Result<Vec<SourceRow>> {
        let joined = "entry IN (
            WITH RECURSIVE known (message_id) AS (
                SELECT message_id FROM message_ids WHERE source = ?1
                UNION
                SELECT next.message_id FROM known JOIN message_ids AS this USING (message_id)
                JOIN sources ON entry = this.source AND scope = ?2 JOIN message_ids AS next ON next.source = this.source
            )
            SELECT source FROM message_ids JOIN known USING (message_id)
        ) AND scope = ?2";
        self.all(&select(joined), cells![row.key, row.scope.key], source)
    }
}
