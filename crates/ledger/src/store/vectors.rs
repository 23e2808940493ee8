//! `vectors`

use super::cell::{Row, cells};
use super::{Db, Field, IndexKind, Key};
use crate::Result;

impl IndexKind {
    /// The `scope`, `item` and `content` of all that can be searched. An assertion's content is the
    /// JSON of its statement.
    fn items(self) -> &'static str {
        match self {
            Self::Assertions => {
                "(SELECT scope, entry AS item, json AS content FROM assertions JOIN bodies USING (entry)
                  WHERE json IS NOT NULL) AS items"
            }
            Self::Passages => {
                "(SELECT scope, key AS item, text AS content FROM passages JOIN sources ON entry = source) AS items"
            }
        }
    }
}

impl Db<'_> {
    /// The content of each of `items` that is still in `scope`.
    pub(crate) fn contents(
        self,
        scope: Key,
        kind: IndexKind,
        items: &[Key],
    ) -> Result<Vec<(Key, String)>> {
        let sql =
            format!("SELECT item, content FROM {} WHERE scope = ? AND item IN ?", kind.items());
        self.all(&sql, cells![scope, items], Row::pair)
    }

    pub(crate) fn without_vector(self, scope: Key, kind: IndexKind) -> Result<Vec<Key>> {
        let sql = format!(
            "SELECT item FROM {} WHERE scope = ?1 AND NOT EXISTS (
                 SELECT 1 FROM vectors WHERE vectors.scope = ?1 AND shelf = ?2 AND vectors.item = items.item)",
            kind.items()
        );
        self.0.integers(&sql, cells![scope, kind.shelf(Field::Text)])
    }

    pub(crate) fn add_vector(
        self,
        scope: Key,
        kind: IndexKind,
        item: Key,
        vector: &[u8],
    ) -> Result<()> {
        self.run(
            "INSERT INTO vectors VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
            cells![scope, kind.shelf(Field::Text), item, vector],
        )
    }

    pub(crate) fn each_vector(
        self,
        scope: Key,
        kind: IndexKind,
        mut visit: impl FnMut(Key, Vec<u8>),
    ) -> Result<()> {
        self.0.query(
            "SELECT item, vector FROM vectors WHERE scope = ? AND shelf = ?",
            cells![scope, kind.shelf(Field::Text)],
            &mut |mut row| row.pair().map(|(item, vector)| visit(item, vector)),
        )
    }
}
