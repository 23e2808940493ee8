//! The gateway's decision: whether this action, on this pack, may happen now. The ledger does nothing itself.

use std::collections::BTreeMap;

use diagnostics::wording::counted;
use record::{Freshness, State};
use serde::{Deserialize, Serialize};
use text::Sha256;

use crate::access::Access;
use crate::assertions::{Assertion, Status};
use crate::audit::{DONE, Entry, Operation};
use crate::pack::{Contents, Seal};
use crate::session::Session;
use crate::{Denial, Error, Fault, Id, Kind, Ledger, Name, Result};

pub(crate) const LONGEST_ACTION: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Proposed,
    Approved,
    /// Its one use is spent.
    Authorized,
}

#[derive(Debug, Serialize)]
pub struct Action {
    pub id: Id,
    pub status: Stage,
    pub action: String,
    pub sha256: Sha256,
    pub pack: Id,
    pub proposer: Name,
    pub approver: Option<Name>,
    /// What the pack has that is not settled.
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Actions {
    pub actions: Vec<Action>,
}

#[derive(Serialize, Deserialize)]
struct ActionRequest {
    pack: Id,
}

/// Apart from [`ActionRequest`], since this is erased with a source.
#[derive(Serialize, Deserialize)]
struct ActionText {
    action: String,
    /// Of its bytes, which need not be UTF-8.
    sha256: Sha256,
}

#[derive(Serialize, Deserialize)]
struct Approval {
    /// The approver's, by wall.
    grants: BTreeMap<Name, Id>,
}

/// An action whose pack is valid.
struct CheckedAction {
    action: Action,
    seal: Seal,
    approval: Option<Entry>,
}

impl Ledger {
    /// `action` is all that will be done, in whatever form the gateway has it.
    pub fn propose(&self, action: &[u8], pack: &Id) -> Result<Action> {
        if action.trim_ascii().is_empty() || action.len() > LONGEST_ACTION {
            return Err(Error::unable(Fault::UnfitAction(LONGEST_ACTION)));
        }
        self.attempt(Operation::Propose, Some(pack), |session| {
            let seal = Seal::named(session, pack)?;
            seal.open(session, pack)?;
            let faults = [
                (seal.actor != self.actor, "another actor's"),
                (seal.as_of.is_some(), "of another time"),
                (seal.is_private(), "with an attachment that no approver sees"),
            ];
            if let Some((_, fault)) = faults.into_iter().find(|it| it.0) {
                return Err(Denial::NotPermitted
                    .because(format!("an action cannot rest on a pack that is {fault}")));
            }
            let id = Id::new(Kind::Action);
            session.keep(Operation::Propose, &id, DONE, &ActionRequest { pack: pack.clone() })?;
            let entry = session.keep(
                Operation::Cite,
                &id,
                DONE,
                &ActionText {
                    action: String::from_utf8_lossy(action).into_owned(),
                    sha256: text::sha256(action),
                },
            )?;
            seal.sources().try_for_each(|source| session.db.add_citation(entry, source, None))?;
            Ok(session.case(&id)?.action)
        })
    }

    pub fn approve(&self, id: &Id) -> Result<Action> {
        self.attempt(Operation::Approve, Some(id), |session| {
            let CheckedAction { action, seal, .. } = session.case(id)?;
            if !session.access.reviews(seal.grants.keys()) || action.proposer == self.actor {
                return Err(Denial::NotPermitted.because(
                    "this needs a reviewer for each wall of the pack, other than the proposer",
                ));
            }
            unspent(&action)?;
            session.keep(
                Operation::Approve,
                id,
                DONE,
                &Approval { grants: session.access.keys(seal.grants.keys()) },
            )?;
            Ok(session.case(id)?.action)
        })
    }

    /// It succeeds once, for the proposer, and only if `about_to_do` is the action to the byte.
    pub fn authorize(&self, id: &Id, about_to_do: &[u8]) -> Result<Action> {
        self.attempt(Operation::Authorize, Some(id), |session| {
            let CheckedAction { action, approval, .. } = session.case(id)?;
            if action.proposer != self.actor {
                return Err(Denial::NotPermitted.because("only its proposer may use an approval"));
            }
            unspent(&action)?;
            let approval = approval
                .ok_or_else(|| Denial::WrongState.because(format!("{id} is not approved")))?;
            if action.sha256 != text::sha256(about_to_do) {
                return Err(Denial::OtherAction.because("this is not the action that was approved"));
            }
            let now = Access::of(session.db, &approval.actor)?;
            if session
                .body::<Approval>(approval.seq)?
                .is_none_or(|then| now.keys(then.grants.keys()) != then.grants)
            {
                return Err(Denial::NotPermitted.because(format!(
                    "a permission of the approver {} has changed",
                    approval.actor
                )));
            }
            session.log(Operation::Authorize, Some(id), DONE)?;
            Ok(Action { status: Stage::Authorized, ..action })
        })
    }

    /// Those that can still be approved or authorized, the oldest first.
    pub fn actions(&self) -> Result<Actions> {
        self.disclose(None, |session| {
            let cases = session.db.unspent_actions()?.into_iter().map(|id| session.case(&id));
            let open = cases.filter(|it| !matches!(it, Err(Error::Denied(..))));
            Ok(Actions { actions: open.map(|it| Ok(it?.action)).collect::<Result<_>>()? })
        })
    }

    pub fn action(&self, id: &Id) -> Result<Action> {
        self.disclose(Some(id), |session| Ok(session.case(id)?.action))
    }
}

fn unspent(action: &Action) -> Result<()> {
    let spent = || Denial::WrongState.because(format!("{} was authorized already", action.id));
    (action.status != Stage::Authorized).then_some(()).ok_or_else(spent)
}

impl Session<'_> {
    fn case(&self, id: &Id) -> Result<CheckedAction> {
        let (unknown, last) = (
            || Error::unknown("action", id),
            |operation| Ok::<_, Error>(self.db.entries(id, &[operation])?.pop()),
        );
        let proposal = last(Operation::Propose)?.ok_or_else(unknown)?;
        let ActionRequest { pack } = self.body(proposal.seq)?.ok_or_else(unknown)?;
        let seal = Seal::find(self, &pack)?.ok_or_else(unknown)?;
        let Contents { items, passages, .. } = seal.open(self, &pack)?;
        let unreviewed = format!(
            "the pack has {} that nobody has reviewed",
            counted(passages.len() as u64, "passage")
        );
        let warnings = items
            .iter()
            .flat_map(doubts)
            .chain((!passages.is_empty()).then_some(unreviewed))
            .collect();
        let ActionText { action, sha256 } =
            self.body(last(Operation::Cite)?.ok_or_else(unknown)?.seq)?.ok_or_else(unknown)?;
        let approval = last(Operation::Approve)?;
        let status = match (last(Operation::Authorize)?, &approval) {
            (Some(_), _) => Stage::Authorized,
            (None, Some(_)) => Stage::Approved,
            (None, None) => Stage::Proposed,
        };
        let approver = approval.as_ref().map(|entry| entry.actor.clone());
        Ok(CheckedAction {
            action: Action {
                id: id.clone(),
                status,
                action,
                sha256,
                pack,
                proposer: proposal.actor,
                approver,
                warnings,
            },
            seal,
            approval,
        })
    }
}

fn doubts(item: &Assertion) -> Option<String> {
    let all = [
        (item.status != Status::Accepted, item.status.name()),
        (item.contested, "contested"),
        (item.state != State::Supported, "not supported"),
        (item.freshness == Freshness::Stale, "stale"),
        (!item.in_effect, "not yet in effect"),
        (!item.warnings.is_empty(), "under a warning"),
    ];
    let doubts = Vec::from_iter(all.into_iter().filter(|it| it.0).map(|it| it.1));
    (!doubts.is_empty()).then(|| format!("{} is {}", item.id, doubts.join(" and ")))
}
