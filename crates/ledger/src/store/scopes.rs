//! `scopes`

use std::collections::BTreeSet;

use super::cell::{Row, cells};
use super::{Db, Key};
use crate::{Name, Result};

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub(crate) key: Key,
    /// `None` once all its sources are deleted.
    pub(crate) matter: Option<Name>,
    pub(crate) walls: BTreeSet<Name>,
    /// The only actor who sees it, if it is a conversation's.
    pub(crate) holder: Option<Name>,
    pub(crate) conversation: Option<Name>,
}

/// From a row that begins with `scopes.*`.
pub(super) fn scope(row: &mut Row) -> Result<Scope> {
    Ok(Scope {
        key: row.take(0)?,
        matter: row.take(1)?,
        walls: row.take(2)?,
        holder: row.take(3)?,
        conversation: row.take(4)?,
    })
}

impl Db<'_> {
    /// Those of one matter, or of all.
    pub(crate) fn scopes(self, matter: Option<&Name>) -> Result<Vec<Scope>> {
        match matter {
            Some(matter) => self.all(
                "SELECT * FROM scopes WHERE matter = ? ORDER BY key",
                cells![matter],
                scope,
            ),
            None => {
                self.all("SELECT * FROM scopes WHERE matter IS NOT NULL ORDER BY key", &[], scope)
            }
        }
    }

    /// Makes it if need be. `conversation` has its holder, and then its name.
    pub(crate) fn scope(
        self,
        matter: &Name,
        walls: &BTreeSet<Name>,
        conversation: Option<(&Name, &Name)>,
    ) -> Result<Scope> {
        let (holder, conversation) = conversation.unzip();
        let cells = cells![matter, walls, holder, conversation];
        let find = "SELECT * FROM scopes WHERE matter = ? AND walls = ?
                    AND holder IS NOT DISTINCT FROM ? AND conversation IS NOT DISTINCT FROM ?";
        let add = "INSERT INTO scopes VALUES ((SELECT coalesce(max(key), 0) + 1 FROM scopes), ?, ?, ?, ?) RETURNING *";
        self.first(find, cells, scope)?.map_or_else(|| self.one(add, cells, scope), Ok)
    }
}
