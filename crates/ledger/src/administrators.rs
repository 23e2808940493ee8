//! Who manages the ledger. To do so gives no sight of its content.

use serde::Serialize;

use crate::audit::{DONE, Operation, UNCHANGED};
use crate::session::Session;
use crate::{Denial, Id, Kind, Ledger, Name, Result};

#[derive(Debug, Serialize)]
pub struct Administrator {
    /// The first one's is the ledger's own.
    pub id: Id,
    pub actor: Name,
}

#[derive(Debug, Serialize)]
pub struct Administrators {
    pub administrators: Vec<Administrator>,
    pub warnings: Vec<String>,
}

impl Ledger {
    pub fn appoint(&self, actor: Name) -> Result<Administrators> {
        self.attempt(Operation::Appoint, None, |session| {
            session.require_administrator()?;
            if let Some(known) = session.administrator(&actor)? {
                session.log(Operation::Appoint, Some(&known.id), UNCHANGED)?;
            } else {
                let new = Administrator { id: Id::new(Kind::Administrator), actor };
                session.keep(Operation::Appoint, &new.id, DONE, &new)?;
                session.db.add_administrator(&new)?;
            }
            session.administrators()
        })
    }

    pub fn dismiss(&self, actor: &Name) -> Result<Administrators> {
        self.attempt(Operation::Dismiss, None, |session| {
            session.require_administrator()?;
            let none = || Denial::Unknown.because(format!("{actor} is no administrator"));
            let id = session.administrator(actor)?.ok_or_else(none)?.id;
            session.log(Operation::Dismiss, Some(&id), DONE)?;
            session.db.remove_administrator(&id)?;
            let last = || {
                Denial::WrongState.because("the last administrator must stay; add another first")
            };
            let mut left = Some(session.administrators()?)
                .filter(|it| !it.administrators.is_empty())
                .ok_or_else(last)?;
            // To revoke these unasked could lock the whole team out.
            let mut tokens = session.db.tokens()?;
            tokens.retain(|it| {
                it.created_by == *actor && it.actor != *actor && it.expires_at > session.now
            });
            left.warnings.extend(tokens.iter().map(|it| {
                format!(
                    "{actor} made the token {} of {}, which still works; `token revoke` ends it",
                    it.id, it.actor
                )
            }));
            Ok(left)
        })
    }

    pub fn administrators(&self) -> Result<Administrators> {
        self.inspect(|session| {
            session.require_administrator().and_then(|()| session.administrators())
        })
    }
}

impl Session<'_> {
    pub(crate) fn is_administrator(&self) -> Result<bool> {
        Ok(self.administrator(self.actor())?.is_some())
    }

    pub(crate) fn require_administrator(&self) -> Result<()> {
        let refusal = || Denial::NotPermitted.because("only an administrator may do this");
        self.is_administrator()?.then_some(()).ok_or_else(refusal)
    }

    fn administrator(&self, actor: &Name) -> Result<Option<Administrator>> {
        Ok(self.db.administrators()?.into_iter().find(|it| it.actor == *actor))
    }

    fn administrators(&self) -> Result<Administrators> {
        Ok(Administrators { administrators: self.db.administrators()?, warnings: Vec::new() })
    }
}
