//! `grants`, `administrators` and `tokens`

use super::cell::{Row, cells};
use super::{Db, Key};
use crate::access::Grant;
use crate::administrators::Administrator;
use crate::tokens::Token;
use crate::{Id, Moment, Name, Result};

impl Db<'_> {
    pub(crate) fn grants(self, actor: Option<&Name>) -> Result<Vec<Grant>> {
        self.all(
            "SELECT * FROM grants WHERE actor = ?1 OR ?1 IS NULL ORDER BY wall, actor",
            cells![actor],
            |row| {
                Ok(Grant {
                    id: row.take(0)?,
                    actor: row.take(1)?,
                    wall: row.take(2)?,
                    role: row.take(3)?,
                })
            },
        )
    }

    pub(crate) fn set_grant(self, Grant { id, actor, wall, role }: &Grant) -> Result<()> {
        self.run(
            "INSERT INTO grants VALUES (?1, ?2, ?3, ?4) ON CONFLICT (actor, wall) DO UPDATE SET id = ?1, role = ?4",
            cells![id, actor, wall, role],
        )
    }

    pub(crate) fn remove_grant(self, id: &Id) -> Result<()> {
        self.run("DELETE FROM grants WHERE id = ?", cells![id])
    }

    pub(crate) fn administrators(self) -> Result<Vec<Administrator>> {
        self.all("SELECT id, actor FROM administrators ORDER BY actor", &[], |row| {
            row.pair().map(|(id, actor)| Administrator { id, actor })
        })
    }

    pub(crate) fn add_administrator(
        self,
        Administrator { id, actor }: &Administrator,
    ) -> Result<()> {
        self.run("INSERT INTO administrators VALUES (?, ?)", cells![id, actor])
    }

    pub(crate) fn remove_administrator(self, id: &Id) -> Result<()> {
        self.run("DELETE FROM administrators WHERE id = ?", cells![id])
    }

    pub(crate) fn tokens(self) -> Result<Vec<Token>> {
        let sql = "SELECT id, tokens.actor, expires_at, log.actor, at FROM tokens JOIN log ON seq = entry ORDER BY entry";
        self.all(sql, &[], |row| {
            Ok(Token {
                id: row.take(0)?,
                actor: row.take(1)?,
                expires_at: row.take(2)?,
                created_by: row.take(3)?,
                created_at: row.take(4)?,
            })
        })
    }

    /// Whose token has this digest, and is still good at `now`.
    pub(crate) fn bearer(self, digest: &str, now: &Moment) -> Result<Option<Name>> {
        let sql = "SELECT actor FROM tokens WHERE digest = ? AND expires_at > ?";
        self.first(sql, cells![digest, now], Row::single)
    }

    pub(crate) fn add_token(self, entry: Key, token: &Token, digest: &str) -> Result<()> {
        self.run(
            "INSERT INTO tokens VALUES (?, ?, ?, ?, ?)",
            cells![entry, token.id, token.actor, digest, token.expires_at],
        )
    }

    pub(crate) fn remove_token(self, id: &Id) -> Result<()> {
        self.run("DELETE FROM tokens WHERE id = ?", cells![id])
    }
}
