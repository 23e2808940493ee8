//! `review`, `queue` and `history`. A decision is one more entry in the log, and changes none.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Assertion, Risk, Statement, Status, Viewer};
use crate::audit::{Entry, Operation};
use crate::session::Session;
use crate::store::AssertionRow;
use crate::{Denial, Id, Ledger, Moment, Name, Result, bounded};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Accept,
    /// It stays in packs, marked as disputed
    Dispute,
    /// It leaves packs for good
    Revoke,
}

#[derive(Serialize, Deserialize)]
struct ReviewNote {
    reason: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Queue {
    pub items: Vec<Assertion>,
}

#[derive(Debug, Serialize)]
pub struct History {
    pub versions: Vec<Version>,
}

#[derive(Debug, Serialize)]
pub struct Version {
    pub id: Id,
    /// `None` once it was erased.
    pub claim: Option<String>,
    pub supersedes: Option<Id>,
    pub events: Vec<Event>,
}

#[derive(Debug, Serialize)]
pub struct Event {
    pub at: Moment,
    pub status: Status,
    pub actor: Name,
    /// The ledger's rules set it, after something that the actor did.
    pub by_policy: bool,
    pub reason: Option<String>,
}

impl Session<'_> {
    /// Whether the actor made this assertion, or an earlier one that was carried forward as it.
    fn has_produced(&self, row: &AssertionRow, assertion: &Assertion) -> Result<bool> {
        let (mut producer, mut earlier) = (assertion.producer.clone(), row.predecessor);
        while producer != *self.actor()
            && let Some(key) = earlier
        {
            let Some(row) = self.db.assertions_at(&[key])?.pop() else { break };
            let stored = self.body::<Statement>(key)?;
            if stored.is_none_or(|it| it.claim != assertion.statement.claim) {
                break;
            }
            (producer, earlier) = (self.db.entry(key)?.actor, row.predecessor);
        }
        Ok(producer == *self.actor())
    }
}

impl Ledger {
    pub fn review(&self, id: &Id, decision: Decision, reason: Option<&str>) -> Result<Assertion> {
        let remark = ReviewNote {
            reason: reason.map(|it| bounded("the reason", it)).transpose()?.map(str::to_owned),
        };
        self.attempt(Operation::Review, Some(id), |session| {
            let row = session.assertion(id)?;
            let before = Viewer::current(session).view(&row)?;
            if !session.access.reviews(&row.scope.walls) {
                return Err(Denial::NotPermitted
                    .because("only a reviewer for each of its walls may do this"));
            }
            if session.has_produced(&row, &before)?
                && (decision == Decision::Accept || before.statement.risk == Risk::High)
            {
                return Err(
                    Denial::NotPermitted.because("this needs a reviewer other than its producer")
                );
            }
            if !before.status.is_live() {
                return Err(Denial::WrongState
                    .because(format!("{id} is {}, which is final", before.status.name())));
            }
            let status = match decision {
                Decision::Accept => {
                    session.supersede_predecessors(&row).map(|()| Status::Accepted)?
                }
                Decision::Dispute => Status::Disputed,
                Decision::Revoke => Status::Revoked,
            };
            session.keep(Operation::Review, id, status.name(), &remark)?;
            Viewer::current(session).view(&row)
        })
    }

    /// What is proposed, disputed or contested, oldest first.
    pub fn queue(&self, matter: Option<&Name>) -> Result<Queue> {
        self.disclose(None, |session| {
            let scopes =
                session.db.scopes(matter)?.into_iter().filter(|scope| session.access.sees(scope));
            let rows = session.db.assertions(&Vec::from_iter(scopes.map(|scope| scope.key)))?;
            let (mut viewer, mut waiting) = (Viewer::current(session), Vec::new());
            viewer.load_standing(&rows)?;
            for row in rows {
                if let Some(status) = viewer.live_status(&row)?
                    && (status != Status::Accepted || !viewer.rivals(&row)?.0.is_empty())
                {
                    waiting.push(row);
                }
            }
            Ok(Queue { items: viewer.view_all(&waiting)? })
        })
    }

    /// With all that it supersedes and that was offered in its place. They share its walls.
    pub fn history(&self, id: &Id) -> Result<History> {
        self.disclose(Some(id), |session| {
            let mut first = session.assertion(id)?;
            while let Some(key) = first.predecessor.filter(|&key| key < first.key) {
                first = session.db.assertion(key)?;
            }
            let (mut waiting, mut rows) = (vec![first], Vec::new());
            while let Some(row) = waiting.pop() {
                waiting.extend(
                    session.db.successors(row.key)?.into_iter().filter(|next| next.key > row.key),
                );
                rows.push(row);
            }
            rows.sort_by_key(|row| row.key);
            Ok(History {
                versions: rows.iter().map(|row| session.version(row)).collect::<Result<_>>()?,
            })
        })
    }
}

impl Session<'_> {
    fn version(&self, row: &AssertionRow) -> Result<Version> {
        let event = |entry: Entry| {
            let (status, reason) =
                (Status::of(&entry)?, self.body::<ReviewNote>(entry.seq)?.and_then(|it| it.reason));
            Ok(Event {
                at: entry.at,
                status,
                actor: entry.actor,
                by_policy: entry.operation == Operation::Policy,
                reason,
            })
        };
        Ok(Version {
            id: row.id.clone(),
            claim: self.body::<Statement>(row.key)?.map(|it| it.claim),
            supersedes: row
                .predecessor
                .map(|key| self.db.assertion(key))
                .transpose()?
                .map(|it| it.id),
            events: self.decisions(row)?.into_iter().map(event).collect::<Result<_>>()?,
        })
    }
}
