//! A ledger in the schema `onrecord` of a PostgreSQL database.

mod settings;
mod tls;
mod values;

use std::cell::RefCell;
use std::collections::HashMap;
use std::error::Error as _;
use std::time::{Duration, Instant};
use std::{fmt, iter, thread};

use postgres::fallible_iterator::FallibleIterator;
use postgres::{Client, Statement};

use self::settings::Settings;
use super::cell::{Cell, Row, cells};
use super::engine::{Dialect, Engine, Mode, Visit};
use super::{BUSY_TIMEOUT, Db, FORMAT};
use crate::{Error, Fault, Result};

const MIGRATIONS: [&str; FORMAT as usize] =
    [include_str!("schema-1.sql"), include_str!("schema-2.sql")];
const DIALECT: Dialect = Dialect {
    parameter: "$#",
    is_in: "= ANY($#)",
    each: "unnest(CAST($# AS TEXT[])) AS list (value)",
};
/// Writers take turns, since each entry of the log is hashed with the last. The lock is "onrL", and
/// goes with its holder's connection.
const BEGIN_WRITE: &str =
    "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(1869509196)";
const BEGIN_READ: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
/// Those from which a deletion takes something.
const ERASED_TABLES: &str =
    "bodies, scopes, blobs, sources, message_ids, passages, assertions, postings, vectors";

pub(super) struct Postgres {
    client: RefCell<Client>,
    statements: RefCell<HashMap<String, Statement>>,
}

impl fmt::Debug for Postgres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Postgres")
    }
}

impl From<postgres::Error> for Error {
    /// Without the server's details, which may repeat a row.
    fn from(error: postgres::Error) -> Self {
        let causes = iter::successors(error.source(), |&it| it.source());
        let why = match error.as_db_error() {
            Some(refusal) => refusal.message().to_owned(),
            None => causes.fold(error.to_string(), |why, cause| format!("{why}: {cause}")),
        };
        Self::unable(Fault::Database(why))
    }
}

impl Postgres {
    pub(super) fn connect(url: &str) -> Result<Self> {
        let Settings { config, tls } = Settings::read(url, |name| std::env::var(name).ok())?;
        let mut client = config.connect(tls.connector()?)?;
        // Each query is written for an index, and a plan that was made while its table was small must
        // not scan it once it is large. A host that has frozen must not keep the writers' lock.
        client.batch_execute(&format!(
            "SET search_path = onrecord; SET enable_seqscan = off; SET jit = off;
             SET lock_timeout = {}; SET idle_in_transaction_session_timeout = '5min'",
            BUSY_TIMEOUT.as_millis()
        ))?;
        Ok(Self { client: client.into(), statements: RefCell::default() })
    }

    fn prepare(&self, sql: &str) -> Result<Statement> {
        if let Some(known) = self.statements.borrow().get(sql) {
            return Ok(known.clone());
        }
        let statement = self.client.borrow_mut().prepare(&DIALECT.translate(sql))?;
        self.statements.borrow_mut().insert(sql.to_owned(), statement.clone());
        Ok(statement)
    }

    fn holds(&self, condition: &str, params: &[Cell]) -> Result<bool> {
        Db(self).one(&format!("SELECT {condition}"), params, Row::single)
    }

    /// `VACUUM` keeps a deleted row for as long as a transaction, a standby or a slot might see it.
    fn wait_for_older_readers(&self) -> Result<()> {
        let now: String = Db(self).one("SELECT pg_current_xact_id()::text", &[], Row::single)?;
        let none_is_older =
            "pg_snapshot_xmin(pg_current_snapshot()) > ?1::text::xid8 AND NOT EXISTS (
                SELECT backend_xmin FROM pg_stat_activity
                WHERE (datname = current_database() OR datname IS NULL)
                    AND age(backend_xmin) >= age(xid(?1::text::xid8))
                UNION ALL
                SELECT xmin FROM pg_replication_slots WHERE age(xmin) >= age(xid(?1::text::xid8)))";
        let deadline = Instant::now() + BUSY_TIMEOUT;
        while !self.holds(none_is_older, cells![now])? {
            if Instant::now() > deadline {
                return Err(Error::unable(Fault::OlderTransaction));
            }
            thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }
}

impl Engine for Postgres {
    fn migrations(&self) -> &'static [&'static str] {
        &MIGRATIONS
    }

    fn format(&self) -> Result<u32> {
        if self.holds("to_regclass('onrecord.format') IS NULL", &[])? {
            return Ok(0);
        }
        Db(self).one("SELECT version FROM format", &[], Row::single)
    }

    fn set_format(&self, format: u32) -> Result<()> {
        Db(self).run("UPDATE format SET version = ?", cells![format])
    }

    fn begin(&self, mode: Mode) -> Result<()> {
        self.script(if mode == Mode::Write { BEGIN_WRITE } else { BEGIN_READ })
    }

    fn script(&self, sql: &str) -> Result<()> {
        Ok(self.client.borrow_mut().batch_execute(sql)?)
    }

    fn query(&self, sql: &str, params: &[Cell], visit: Visit<'_>) -> Result<()> {
        let (statement, mut client) = (self.prepare(sql)?, self.client.borrow_mut());
        let mut rows = client.query_raw(&statement, params)?;
        while let Some(row) = rows.next()? {
            let cells = (0..row.len()).map(|column| Ok(row.try_get(column)?));
            visit(Row(cells.collect::<Result<_>>()?))?;
        }
        Ok(())
    }

    fn integers(&self, sql: &str, params: &[Cell]) -> Result<Vec<i64>> {
        Db(self).one(&format!("SELECT ARRAY({sql})"), params, Row::single)
    }

    fn columns(&self, table: &str) -> Result<Vec<String>> {
        let statement = self.prepare(&format!("SELECT * FROM {table}"))?;
        Ok(statement.columns().iter().map(|it| it.name().to_owned()).collect())
    }

    /// PostgreSQL holds every write to the foreign keys, and has no check of its files for a user to run.
    fn damage(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn rewrite(&self) -> Result<()> {
        let files = || {
            let sql = "SELECT pg_relation_filenode(name::regclass)::bigint FROM unnest(string_to_array(?, ', ')) AS name";
            self.integers(sql, cells![ERASED_TABLES])
        };
        self.wait_for_older_readers()?;
        let before = files()?;
        self.script(&format!("VACUUM FULL {ERASED_TABLES}"))?;
        // It passes over a table of another owner's with only a warning.
        if files()?.iter().any(|file| before.contains(file)) {
            return Err(Error::unable(Fault::NotOwner));
        }
        Ok(())
    }
}
