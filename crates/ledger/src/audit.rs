//! The log: ids, digests and decisions, each entry hashed with the one before.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::session::Session;
use crate::sources::SourceMetadata;
use crate::store::Key;
use crate::{Id, Ledger, Moment, Name, Result};

pub(crate) const DONE: &str = "done";
pub(crate) const UNCHANGED: &str = "unchanged";
pub(crate) const DENIED: &str = "denied";
/// How many faults are named.
const NAMED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Init,
    Grant,
    /// Of a grant or a token.
    Revoke,
    /// Makes an actor an administrator.
    Appoint,
    Dismiss,
    /// Of a token.
    Issue,
    Ingest,
    Promote,
    Assert,
    Cite,
    /// A reviewer sets an assertion's status.
    Review,
    /// The ledger sets it, because of something that the actor did.
    Policy,
    Read,
    Pack,
    Propose,
    Approve,
    Authorize,
    Hold,
    Release,
    Retain,
    Delete,
    Expire,
    Export,
    Import,
}

#[derive(Debug, Serialize)]
pub struct Entry {
    pub seq: Key,
    pub at: Moment,
    pub actor: Name,
    pub operation: Operation,
    pub subject: Option<Id>,
    /// `done`, `unchanged`, `denied`, `abstained`, or an assertion's new status.
    pub decision: String,
    /// Of the content that is kept beside it.
    pub digest: Option<String>,
    pub hash: String,
}

impl Entry {
    pub(crate) fn hash_after(&self, previous: &str) -> String {
        let Self { seq, at, actor, operation, subject, decision, digest, hash: _ } = self;
        text::sha256(
            json!([previous, seq, at, actor, operation, subject, decision, digest]).to_string(),
        )
        .to_string()
    }
}

#[derive(Debug, Serialize)]
pub struct Log {
    pub entries: Vec<Entry>,
}

#[derive(Debug, Default, Serialize)]
pub struct Verification {
    pub entries: Key,
    /// The last hash. Kept elsewhere, it shows later that the log was not cut or written anew.
    pub head: String,
    pub faults: Vec<String>,
}

impl Ledger {
    /// The entries that follow the one numbered `after`, or only the `last` of them.
    pub fn log(&self, after: Key, last: Option<u32>) -> Result<Log> {
        self.inspect(|session| {
            session.require_administrator()?;
            let mut entries = Vec::new();
            let head = session.db.head()?.unwrap_or_default().0;
            let after = last.map_or(after, |count| after.max(head - Key::from(count)));
            session.db.each_entry(after, |entry, _| entries.push(entry))?;
            Ok(Log { entries })
        })
    }

    /// `known` is an earlier head, which the log must still have.
    pub fn verify(&self, known: Option<&str>) -> Result<Verification> {
        self.inspect(|session| session.require_administrator().and_then(|()| session.verify(known)))
    }
}

impl Session<'_> {
    pub(crate) fn verify(&self, mut known: Option<&str>) -> Result<Verification> {
        let mut found = Verification { faults: self.db.damage()?, ..Verification::default() };
        self.db.each_entry(0, |entry, body| {
            let seq = entry.seq;
            if seq != found.entries + 1 || entry.hash != entry.hash_after(&found.head) {
                found.faults.push(format!("entry {seq} does not follow from the one before"));
            }
            let is_erased = matches!(body.erased_by, Some(Operation::Delete | Operation::Expire));
            let digest = body.json.map(|json| text::sha256(json).to_string());
            if digest != entry.digest && !(is_erased && digest.is_none()) {
                found.faults.push(format!("the content of entry {seq} was changed or removed"));
            }
            known.take_if(|hash| hash.eq_ignore_ascii_case(&entry.hash));
            (found.entries, found.head) = (seq, entry.hash);
        })?;
        found.faults.extend(known.map(|hash| format!("no entry has the hash {hash}")));
        for row in self.db.sources(None)? {
            // Content that was altered is among the faults already.
            let parse = |json: String| serde_json::from_str::<SourceMetadata>(&json).ok();
            let Some(facts) = self.db.body(row.key)?.and_then(parse) else { continue };
            if self
                .db
                .blob(row.wall(), &facts.kept)?
                .is_none_or(|bytes| text::sha256(bytes) != facts.kept)
            {
                found.faults.push(format!("the bytes of {} were changed or removed", row.id));
            }
        }
        found.faults.truncate(NAMED);
        Ok(found)
    }
}
