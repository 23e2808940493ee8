//! What an assertion replaces. It does so only by being accepted.

use super::{Statement, Status};
use crate::audit::{Entry, Operation};
use crate::session::Session;
use crate::store::{AssertionRow, Key};
use crate::{Denial, Error, Fault, Result};

impl Session<'_> {
    /// What a successor of `predecessor` would replace: that, and whatever that was still waiting to
    /// replace. Denied if another successor has been accepted first.
    fn displaced(&self, mut predecessor: Option<Key>) -> Result<Vec<AssertionRow>> {
        let mut rows = Vec::new();
        while let Some(key) = predecessor {
            let row = self.db.assertion(key)?;
            predecessor = row.predecessor.filter(|&earlier| earlier < key);
            match self.status(&row)? {
                Status::Superseded => {
                    return Err(
                        Denial::WrongState.because(format!("{} is superseded already", row.id))
                    );
                }
                Status::Revoked => break,
                _ if self.was_accepted(&row)? => predecessor = None,
                _ => {}
            }
            rows.push(row);
        }
        Ok(rows)
    }

    fn was_accepted(&self, row: &AssertionRow) -> Result<bool> {
        Ok(self.decisions(row)?.iter().any(|entry| entry.decision == Status::Accepted.name()))
    }

    /// To be called just before `row` is accepted.
    pub(super) fn supersede_predecessors(&self, row: &AssertionRow) -> Result<()> {
        if self.was_accepted(row)? {
            return Ok(());
        }
        self.displaced(row.predecessor)?
            .iter()
            .try_for_each(|old| self.rule(old, Status::Superseded))
    }

    /// Gives `statement` the risk of `old`. Says whether policy may accept it: only in place of what
    /// no reviewer has ever decided on, and from its producer or a reviewer.
    pub(super) fn succeed(&self, old: &AssertionRow, statement: &mut Statement) -> Result<bool> {
        let status = self.status(old)?;
        let Some(before) = self.body::<Statement>(old.key)?.filter(|_| status.is_live()) else {
            return Err(Denial::WrongState.because(format!("{} is {}", old.id, status.name())));
        };
        if before.value.is_some() && statement.value.is_none() {
            return Err(Error::unable(Fault::SuccessorWithoutFact(old.id.to_string())));
        }
        statement.risk = statement.risk.max(before.risk);
        for row in self.displaced(Some(old.key))? {
            let is_own = self.access.reviews(&row.scope.walls)
                || self.db.entry(row.key)?.actor == *self.actor();
            if !is_own
                || self
                    .decisions(&row)?
                    .iter()
                    .any(|entry: &Entry| entry.operation == Operation::Review)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
