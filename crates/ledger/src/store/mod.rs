//! The tables, in SQLite or in PostgreSQL. All SQL is in this module, and no decision is.

mod assertions;
mod cell;
mod dump;
mod engine;
mod erase;
mod index;
mod location;
mod log;
mod people;
mod postgres;
mod scopes;
mod sources;
mod sqlite;
mod vectors;

use std::time::Duration;

pub(crate) use self::assertions::AssertionRow;
use self::cell::{Cell, Row};
pub(crate) use self::dump::Cells;
use self::engine::{Engine, Mode};
pub(crate) use self::index::{Field, IndexKind};
pub use self::location::Location;
use self::postgres::Postgres;
pub(crate) use self::scopes::Scope;
pub(crate) use self::sources::{Lineage, SourceRow};
use self::sqlite::Sqlite;
use crate::{Error, Fault, Result};

pub(crate) const FORMAT: u32 = 2;
/// How long a writer waits for another.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// The number of a log entry, which is also the key of what that entry made. Its size would tell of
/// work behind other walls, so only an administrator is shown one.
pub type Key = i64;

/// One connection.
#[derive(Debug)]
pub(crate) struct Store {
    engine: Box<dyn Engine>,
    in_transaction: std::cell::Cell<bool>,
}

/// An open transaction.
#[derive(Clone, Copy)]
pub(crate) struct Db<'c>(&'c dyn Engine);

impl Store {
    /// The ledger appears whole or not at all, and never in another's place. `fill` finds it in the
    /// given format.
    pub(crate) fn create<T>(
        location: &Location,
        format: u32,
        fill: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let make = |store: &Self| {
            store.migrate(&store.engine.migrations()[..known(format)?])?;
            fill(store)
        };
        match location {
            Location::File(file) => crate::private_file::create(file, |draft| {
                make(&Self::on(Sqlite::create(draft.path())?))
            }),
            Location::Postgres(_) => {
                let store = Self::connect(location)?;
                store.write(|db| match db.0.format()? {
                    0 => make(&store),
                    _ => Err(location.error(Fault::LedgerExists)),
                })
            }
        }
    }

    pub(crate) fn open(location: &Location) -> Result<Self> {
        let check = |format| known(format).map_err(|why| why.within(&format!("{location}: ")));
        if let Location::File(file) = location {
            check(sqlite::format_of(file)?)?;
        }
        let store = Self::connect(location)?;
        match store.read(|db| db.0.format())? {
            0 => Err(location.error(Fault::EmptyDatabase)),
            FORMAT => Ok(store),
            other => check(other).and_then(|_| store.upgrade()).map(|()| store),
        }
    }

    /// For a ledger that this process has opened before. To look at its file again would release the
    /// locks that our other connections hold on it.
    pub(crate) fn connect(location: &Location) -> Result<Self> {
        match location {
            Location::File(file) => Sqlite::connect(file).map(Self::on),
            Location::Postgres(url) => Postgres::connect(url)
                .map(Self::on)
                .map_err(|why| why.within(&format!("{location}: "))),
        }
    }

    fn on(engine: impl Engine + 'static) -> Self {
        Self { engine: Box::new(engine), in_transaction: false.into() }
    }

    pub(crate) fn upgrade(&self) -> Result<()> {
        self.migrate(self.engine.migrations())
    }

    fn migrate(&self, scripts: &[&str]) -> Result<()> {
        self.write(|db| {
            // Another process may have done it meanwhile.
            let due = scripts.get(db.0.format()? as usize..);
            let due = due.ok_or_else(|| Error::unable(Fault::ChangedByNewer))?;
            due.iter().try_for_each(|script| db.0.script(script))?;
            db.0.set_format(scripts.len() as u32)
        })
    }

    pub(crate) fn read<T>(&self, work: impl FnOnce(Db<'_>) -> Result<T>) -> Result<T> {
        self.transaction(Mode::Read, work)
    }

    /// It is on disk when this returns.
    pub(crate) fn write<T>(&self, work: impl FnOnce(Db<'_>) -> Result<T>) -> Result<T> {
        self.transaction(Mode::Write, work)
    }

    /// Within another, it is a part of that.
    fn transaction<T>(&self, mode: Mode, work: impl FnOnce(Db<'_>) -> Result<T>) -> Result<T> {
        let engine = &*self.engine;
        if self.in_transaction.replace(true) {
            return work(Db(engine));
        }
        let done = engine.begin(mode).and_then(|()| work(Db(engine)));
        let done = done.and_then(|done| engine.script("COMMIT").map(|()| done));
        if done.is_err() {
            // After a full disk or a lost connection there is none left to end.
            let _ = engine.script("ROLLBACK");
        }
        self.in_transaction.set(false);
        done
    }
}

fn known(format: u32) -> Result<usize> {
    match format {
        1..=FORMAT => Ok(format as usize),
        _ => Err(Error::unable(Fault::NewerFormat { format, known: FORMAT })),
    }
}

type Reader<T> = fn(&mut Row) -> Result<T>;

impl Db<'_> {
    /// What `work` wrote is undone if it is denied, and the transaction goes on.
    pub(crate) fn with_savepoint<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.0.script("SAVEPOINT work")?;
        let result = work();
        // Savepoints nest under one name, so each must be gone before the one around it is used.
        match result {
            Ok(_) => self.0.script("RELEASE work")?,
            Err(Error::Denied(..)) => self.0.script("ROLLBACK TO work; RELEASE work")?,
            Err(_) => {}
        }
        result
    }

    fn run(self, sql: &str, params: &[Cell]) -> Result<()> {
        self.0.query(sql, params, &mut |_| Ok(()))
    }

    fn one<T>(self, sql: &str, params: &[Cell], read: Reader<T>) -> Result<T> {
        self.first(sql, params, read)?.ok_or_else(|| Error::unable(Fault::MissingRow))
    }

    fn first<T>(self, sql: &str, params: &[Cell], read: Reader<T>) -> Result<Option<T>> {
        Ok(self.all(sql, params, read)?.into_iter().next())
    }

    fn all<T>(self, sql: &str, params: &[Cell], read: Reader<T>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.0.query(sql, params, &mut |mut row| read(&mut row).map(|it| all.push(it)))?;
        Ok(all)
    }

    pub(crate) fn damage(self) -> Result<Vec<String>> {
        self.0.damage()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::Scratch;

    #[test]
    fn a_migration_is_applied_once_and_whole_or_not_at_all() {
        let scratch = Scratch::new();
        let location = scratch.location();
        Store::create(&location, 1, |_| Ok(())).unwrap();
        let store = Store::open(&location).unwrap();
        let followed_by = |script| [store.engine.migrations(), &[script]].concat();
        assert!(store.migrate(&followed_by("CREATE TABLE later (a TEXT); nonsense")).is_err());
        assert_eq!(store.engine.format().unwrap(), FORMAT);
        for _ in 0..2 {
            store.migrate(&followed_by("CREATE TABLE later (a TEXT)")).unwrap();
        }
        assert!(Store::open(&location).unwrap_err().to_string().contains("format 3"));
    }
}
