//! Who may see behind which wall.

use std::collections::{BTreeMap, BTreeSet};

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::{DONE, Operation, UNCHANGED};
use crate::store::{Db, Scope};
use crate::{Denial, Id, Kind, Ledger, Name, Result};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Reads, ingests and asserts
    #[default]
    Member,
    /// Also reviews assertions, and approves actions
    Reviewer,
}

/// A change of role makes a new one, so that its id stands for one unbroken permission.
#[derive(Clone, Debug, Serialize)]
pub struct Grant {
    pub id: Id,
    pub actor: Name,
    pub wall: Name,
    pub role: Role,
}

#[derive(Debug, Serialize)]
pub struct Grants {
    pub grants: Vec<Grant>,
}

#[derive(Debug, Serialize)]
pub struct RevokedGrant {
    #[serde(flatten)]
    pub revoked: Grant,
}

/// What an actor is, and may see.
#[derive(Debug, Serialize)]
pub struct Identity {
    pub actor: Name,
    pub is_administrator: bool,
    pub grants: Vec<Grant>,
    pub matters: BTreeSet<Name>,
}

/// One actor's grants, by wall.
#[derive(Clone, Debug)]
pub(crate) struct Access {
    pub(crate) actor: Name,
    pub(crate) grants: BTreeMap<Name, Grant>,
}

impl Access {
    pub(crate) fn of(db: Db<'_>, actor: &Name) -> Result<Self> {
        let grants = db.grants(Some(actor))?.into_iter().map(|grant| (grant.wall.clone(), grant));
        Ok(Self { actor: actor.clone(), grants: grants.collect() })
    }

    /// What has several walls is behind each of them.
    pub(crate) fn sees(&self, scope: &Scope) -> bool {
        scope.walls.iter().all(|wall| self.grants.contains_key(wall))
            && scope.holder.as_ref().is_none_or(|it| *it == self.actor)
    }

    pub(crate) fn reviews<'w>(&self, walls: impl IntoIterator<Item = &'w Name>) -> bool {
        walls
            .into_iter()
            .all(|wall| self.grants.get(wall).is_some_and(|it| it.role == Role::Reviewer))
    }

    /// The id of the grant for each of `walls` that has one.
    pub(crate) fn keys<'w>(&self, walls: impl IntoIterator<Item = &'w Name>) -> BTreeMap<Name, Id> {
        walls
            .into_iter()
            .filter_map(|wall| Some((wall.clone(), self.grants.get(wall)?.id.clone())))
            .collect()
    }
}

impl Ledger {
    /// A wall exists by being named here.
    pub fn grant(&self, actor: Name, wall: Name, role: Role) -> Result<Grant> {
        self.attempt(Operation::Grant, None, |session| {
            session.require_administrator()?;
            match Access::of(session.db, &actor)?.grants.remove(&wall) {
                Some(same) if same.role == role => {
                    return session.log(Operation::Grant, Some(&same.id), UNCHANGED).map(|_| same);
                }
                Some(other) => drop(session.log(Operation::Revoke, Some(&other.id), DONE)?),
                None => {}
            }
            let grant = Grant { id: Id::new(Kind::Grant), actor, wall, role };
            session.keep(Operation::Grant, &grant.id, DONE, &grant)?;
            session.db.set_grant(&grant).map(|()| grant)
        })
    }

    pub fn revoke(&self, actor: &Name, wall: &Name) -> Result<RevokedGrant> {
        self.attempt(Operation::Revoke, None, |session| {
            session.require_administrator()?;
            // A slip in a name must not pass for a revocation.
            let none = || Denial::Unknown.because(format!("{actor} has no grant for {wall}"));
            let grant = Access::of(session.db, actor)?.grants.remove(wall).ok_or_else(none)?;
            session.log(Operation::Revoke, Some(&grant.id), DONE)?;
            session.db.remove_grant(&grant.id).map(|()| RevokedGrant { revoked: grant })
        })
    }

    pub fn identity(&self) -> Result<Identity> {
        self.inspect(|session| {
            let scopes = session.db.scopes(None)?.into_iter().filter(|it| session.access.sees(it));
            Ok(Identity {
                actor: self.actor.clone(),
                is_administrator: session.is_administrator()?,
                grants: session.access.grants.values().cloned().collect(),
                matters: scopes.filter_map(|it| it.matter).collect(),
            })
        })
    }

    /// Everyone's for an administrator, and else the actor's own.
    pub fn grants(&self) -> Result<Grants> {
        self.inspect(|session| {
            let whose = (!session.is_administrator()?).then_some(session.actor());
            Ok(Grants { grants: session.db.grants(whose)? })
        })
    }
}
