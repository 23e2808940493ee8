//! `passages` and `postings`

use super::cell::{Row, cells};
use super::{Db, Key};
use crate::Result;
use crate::quoting::Excerpt;
use crate::terms::terms;

/// What a posting's or a vector's item is the key of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum IndexKind {
    Assertions = 0,
    Passages = 1,
}

/// Where an item has a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Field {
    Text = 0,
    /// Only in the sender, date or subject of the e-mail that it is from.
    Headers = 2,
}

impl IndexKind {
    pub(super) fn shelf(self, field: Field) -> i64 {
        self as i64 + field as i64
    }
}

impl Db<'_> {
    pub(crate) fn index(
        self,
        scope: Key,
        kind: IndexKind,
        item: Key,
        text: &str,
        headers: &str,
    ) -> Result<()> {
        let own = terms(text);
        let more = Vec::from_iter(terms(headers).into_keys().filter(|it| !own.contains_key(it)));
        let fields = [(Field::Text, own.into_keys().collect()), (Field::Headers, more)];
        fields.into_iter().filter(|(_, terms)| !terms.is_empty()).try_for_each(|(field, terms)| {
            self.run(
                "INSERT INTO postings SELECT ?, ?, value, ? FROM EACH ?",
                cells![scope, kind.shelf(field), item, terms],
            )
        })
    }

    pub(crate) fn postings(
        self,
        scope: Key,
        kind: IndexKind,
        field: Field,
        term: &str,
    ) -> Result<Vec<Key>> {
        self.0.integers(
            "SELECT item FROM postings WHERE scope = ? AND shelf = ? AND term = ?",
            cells![scope, kind.shelf(field), term],
        )
    }

    /// With their vectors. It reads the whole index, so that nothing depends on how the items were
    /// split into terms.
    pub(crate) fn unindex(self, kind: IndexKind, items: &[Key]) -> Result<()> {
        ["postings", "vectors"].iter().try_for_each(|table| {
            self.run(
                &format!("DELETE FROM {table} WHERE shelf IN (?, ?) AND item IN ?"),
                cells![kind.shelf(Field::Text), kind.shelf(Field::Headers), items],
            )
        })
    }

    pub(crate) fn add_passage(
        self,
        source: Key,
        Excerpt { locator, text }: &Excerpt,
    ) -> Result<()> {
        self.run(
            "INSERT INTO passages VALUES ((SELECT coalesce(max(key), 0) + 1 FROM passages), ?, ?, ?)",
            cells![source, locator, text],
        )
    }

    /// With the key of its source.
    pub(crate) fn passage(self, key: Key) -> Result<(Key, Excerpt)> {
        self.one("SELECT source, locator, text FROM passages WHERE key = ?", cells![key], |row| {
            Ok((row.take(0)?, Excerpt { locator: row.take(1)?, text: row.take(2)? }))
        })
    }

    pub(crate) fn index_passages(self, source: Key, scope: Key, headers: &str) -> Result<()> {
        let passages: Vec<(Key, String)> =
            self.all("SELECT key, text FROM passages WHERE source = ?", cells![source], Row::pair)?;
        passages
            .iter()
            .try_for_each(|(key, text)| self.index(scope, IndexKind::Passages, *key, text, headers))
    }

    pub(crate) fn unindex_passages(self, sources: &[Key]) -> Result<()> {
        let keys =
            self.0.integers("SELECT key FROM passages WHERE source IN ?", cells![sources])?;
        self.unindex(IndexKind::Passages, &keys)
    }
}
