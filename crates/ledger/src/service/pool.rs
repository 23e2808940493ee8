//! The server's connections to its database.

use std::sync::{Mutex, MutexGuard, PoisonError};

use text::Sha256;

use crate::store::Store;
use crate::{Ledger, Location, Result};

pub(super) struct Pool {
    location: Location,
    idle: Mutex<Vec<Store>>,
}

impl Pool {
    pub(super) fn open(location: Location) -> Result<Self> {
        Ok(Self { idle: Mutex::new(vec![Store::open(&location)?]), location })
    }

    /// Gives `work` the ledger of the token's actor. `None` if it has none.
    pub(super) fn as_bearer<T>(
        &self,
        digest: &Sha256,
        work: impl FnOnce(&Ledger) -> T,
    ) -> Result<Option<T>> {
        let (store, actor) = self.take(|store| store.bearer(digest))?;
        let Some(actor) = actor else {
            self.idle().push(store);
            return Ok(None);
        };
        let ledger = Ledger { store, actor };
        let done = work(&ledger);
        self.idle().push(ledger.store);
        Ok(Some(done))
    }

    /// Whether the database answers.
    pub(super) fn check(&self) -> Result<()> {
        self.take(|store| store.read(|db| db.head())).map(|(store, _)| self.idle().push(store))
    }

    /// A connection to PostgreSQL cannot be closed on a thread of the server's runtime.
    pub(super) fn close(&self) {
        self.idle().clear();
    }

    /// A connection that has answered `first`. An idle one may have been lost in a restart of the
    /// database, and then so have the others.
    fn take<T>(&self, first: impl Fn(&Store) -> Result<T>) -> Result<(Store, T)> {
        let idle = self.idle().pop();
        match idle.map(|store| first(&store).map(|it| (store, it))) {
            Some(Ok(taken)) => return Ok(taken),
            Some(Err(_)) => self.close(),
            None => {}
        }
        let store = Store::connect(&self.location)?;
        first(&store).map(|it| (store, it))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Store>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
