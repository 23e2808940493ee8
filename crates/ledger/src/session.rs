//! One actor's transaction. Nothing is looked up by its id but through here, where walls apply.

use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;

use crate::access::Access;
use crate::audit::{DENIED, DONE, Entry, Operation};
use crate::store::{AssertionRow, Db, Key, Scope, SourceRow};
use crate::{Denial, Error, Id, Ledger, Moment, Name, Result};

pub(crate) struct Session<'s> {
    pub(crate) db: Db<'s>,
    pub(crate) access: Access,
    pub(crate) now: Moment,
}

/// The log keeps a digest of it for good. Once the salt is erased, no guess can be tried against that.
#[derive(Serialize)]
struct Salted<'b, T> {
    salt: String,
    #[serde(flatten)]
    body: &'b T,
}

impl Ledger {
    /// Does all of `work` or none. A denial is logged.
    pub(crate) fn attempt<T>(
        &self,
        operation: Operation,
        subject: Option<&Id>,
        work: impl FnOnce(&Session<'_>) -> Result<T>,
    ) -> Result<T> {
        self.store.write(|db| {
            let session = Session::of(db, &self.actor)?;
            match db.with_savepoint(|| work(&session)) {
                Err(Error::Unable(why)) => Err(Error::Unable(why)),
                Err(denial) => {
                    // An ill-formed id is anybody's text.
                    session.log(operation, subject.filter(|id| id.kind().is_some()), DENIED)?;
                    Ok(Err(denial))
                }
                done => Ok(done),
            }
        })?
    }

    /// For what changes nothing but the log. `read` runs beside other readers and writers, and again in
    /// its turn only if something has changed meanwhile, so the log is always true of what was read.
    pub(crate) fn read_then_log<R, T>(
        &self,
        operation: Operation,
        subject: Option<&Id>,
        read: impl Fn(&Session<'_>) -> Result<R>,
        log: impl FnOnce(&Session<'_>, R) -> Result<T>,
    ) -> Result<T> {
        let early = match self.inspect(|it| Ok((it.db.head()?.unwrap_or_default().0, read(it)?))) {
            Err(Error::Denied(..)) => None,
            other => Some(other?),
        };
        self.attempt(operation, subject, |session| match early {
            Some((head, found)) if !session.db.has_changed_since(head)? => log(session, found),
            _ => log(session, read(session)?),
        })
    }

    /// For what shows content.
    pub(crate) fn disclose<T>(
        &self,
        subject: Option<&Id>,
        read: impl Fn(&Session<'_>) -> Result<T>,
    ) -> Result<T> {
        self.read_then_log(Operation::Read, subject, read, |session, shown| {
            session.log(Operation::Read, subject, DONE).map(|_| shown)
        })
    }

    /// For what only checks, and writes nothing.
    pub(crate) fn inspect<T>(&self, work: impl FnOnce(&Session<'_>) -> Result<T>) -> Result<T> {
        self.store.read(|db| work(&Session::of(db, &self.actor)?))
    }
}

impl<'s> Session<'s> {
    pub(crate) fn of(db: Db<'s>, actor: &Name) -> Result<Self> {
        Ok(Self { db, access: Access::of(db, actor)?, now: Moment::now() })
    }

    pub(crate) fn actor(&self) -> &Name {
        &self.access.actor
    }

    pub(crate) fn admit(&self, wall: &Name) -> Result<()> {
        let refusal = || {
            Denial::NotPermitted.because(format!(
                "you have no grant for {wall}; an administrator gives one with `grant`"
            ))
        };
        self.access.grants.contains_key(wall).then_some(()).ok_or_else(refusal)
    }

    pub(crate) fn source(&self, id: &Id) -> Result<SourceRow> {
        let row = self.db.source_named(id)?.filter(|row| self.access.sees(&row.scope));
        row.ok_or_else(|| Error::unknown("source", id))
    }

    pub(crate) fn assertion(&self, id: &Id) -> Result<AssertionRow> {
        let row = self.db.assertion_named(id)?.filter(|row| self.access.sees(&row.scope));
        row.ok_or_else(|| Error::unknown("assertion", id))
    }

    /// All that the actor may search of a matter.
    pub(crate) fn scopes(&self, matter: &Name, conversation: Option<&Name>) -> Result<Vec<Scope>> {
        let is_asked =
            |scope: &Scope| scope.holder.is_none() || scope.conversation.as_ref() == conversation;
        Ok(self
            .db
            .scopes(Some(matter))?
            .into_iter()
            .filter(|it| self.access.sees(it) && is_asked(it))
            .collect())
    }

    pub(crate) fn log(
        &self,
        operation: Operation,
        subject: Option<&Id>,
        decision: &str,
    ) -> Result<Key> {
        self.append(operation, subject, decision, None)
    }

    /// Like [`Self::log`], with content that is kept beside the log, where it can be erased.
    pub(crate) fn keep(
        &self,
        operation: Operation,
        subject: &Id,
        decision: &str,
        body: &impl Serialize,
    ) -> Result<Key> {
        let json =
            serde_json::to_string(&Salted { salt: Uuid::new_v4().simple().to_string(), body })?;
        let key =
            self.append(operation, Some(subject), decision, Some(text::sha256(&json).to_string()))?;
        self.db.add_body(key, &json).map(|()| key)
    }

    /// `None` if the entry has none, or it was erased.
    pub(crate) fn body<T: DeserializeOwned>(&self, entry: Key) -> Result<Option<T>> {
        Ok(self.db.body(entry)?.map(|json| serde_json::from_str(&json)).transpose()?)
    }

    fn append(
        &self,
        operation: Operation,
        subject: Option<&Id>,
        decision: &str,
        digest: Option<String>,
    ) -> Result<Key> {
        let (last, previous) = self.db.head()?.unwrap_or_default();
        let (at, actor, subject) = (self.now.clone(), self.actor().clone(), subject.cloned());
        let mut entry = Entry {
            seq: last + 1,
            at,
            actor,
            operation,
            subject,
            decision: decision.to_owned(),
            digest,
            hash: String::new(),
        };
        entry.hash = entry.hash_after(&previous);
        self.db.add_entry(&entry).map(|()| entry.seq)
    }
}
