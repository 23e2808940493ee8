//! `guard.db`: alerts, canaries and the phase. The service, hooks and commands share it, and all SQL
//! on it is in this module.

mod outbox;

use std::fs::{DirBuilder, OpenOptions};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use clap::ValueEnum;
use rusqlite::{Connection, OpenFlags, OptionalExtension, TransactionBehavior, params};
use serde::Serialize;
use time::OffsetDateTime;

pub(crate) use self::outbox::Backlog;
use crate::alert::{Alert, Summary, Tally};
use crate::config::Phase;
use crate::{Error, Fault};

const FILE: &str = "guard.db";
const FORMAT: i64 = 1;
/// How long a writer waits for another.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
const CANARY_SECONDS: i64 = 6 * 60 * 60;
/// The current canary, and the last three.
const LIVE_CANARIES: i64 = 4;

#[derive(Debug)]
pub(crate) struct Store(Mutex<Connection>);

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Canary {
    pub token: String,
    pub issued_at: String,
    pub rotates_at: String,
}

/// The phase as it was last set, and what overrides it.
#[derive(Clone, Debug)]
pub(crate) struct Phases {
    pub(crate) set: Option<Phase>,
    /// The id of the alert.
    pub locked_by: Option<String>,
}

impl Store {
    /// Makes it if need be, for its owner alone: a canary that others can read proves nothing.
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        let (file, mut folders, mut files) =
            (folder.join(FILE), DirBuilder::new(), OpenOptions::new());
        #[cfg(unix)]
        {
            std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
            std::os::unix::fs::OpenOptionsExt::mode(&mut files, 0o600);
        }
        let made = folders
            .recursive(true)
            .create(folder)
            .and_then(|()| files.create(true).append(true).open(folder.join("guard.lock")));
        // Two processes that switch one new file to a write-ahead log at once would fail each other.
        let lock = made
            .and_then(|lock| lock.lock().map(|()| lock))
            .map_err(|error| Error::at(folder, error))?;
        if !file.exists() {
            files.open(&file).map_err(|error| Error::at(&file, error))?;
        }
        let mut connection = connect(&file, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        if format(&connection, &file)? == 0 {
            connection.pragma_update(None, "journal_mode", "wal")?;
            let setup = connection.transaction()?;
            setup.execute_batch(include_str!("schema-1.sql"))?;
            setup.commit()?;
        }
        connection.pragma_update(None, "synchronous", "full")?;
        drop(lock);
        Ok(Self(connection.into()))
    }

    /// For a command that only checks. `None` if there is none yet.
    pub(crate) fn existing(folder: &Path) -> Result<Option<Self>, Error> {
        let file = folder.join(FILE);
        if !file.try_exists().map_err(|error| Error::at(&file, error))? {
            return Ok(None);
        }
        let connection = connect(&file, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        Ok((format(&connection, &file)? == FORMAT).then(|| Self(connection.into())))
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The alert, its deliveries and the lock are on disk together, or not at all.
    pub(crate) fn append(
        &self,
        alert: &Alert,
        sinks: &[&str],
        locks: bool,
        now: OffsetDateTime,
    ) -> Result<(), Error> {
        let json = serde_json::to_string(alert).map_err(|error| Error::Broken(error.into()))?;
        let (mut connection, now) = (self.connection(), now.unix_timestamp());
        let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        change.execute("INSERT INTO alerts (at, json) VALUES (?, ?)", params![now, json])?;
        let seq = change.last_insert_rowid();
        for sink in sinks {
            change.execute(
                "INSERT INTO outbox (alert, sink, due) VALUES (?, ?, ?)",
                params![seq, sink, now],
            )?;
        }
        if locks {
            change.execute(
                "INSERT INTO phases (at, event, value) VALUES (?, 'lock', ?)",
                params![now, alert.id],
            )?;
        }
        Ok(change.commit()?)
    }

    /// The newest first.
    pub(crate) fn alerts(&self, since: OffsetDateTime, limit: u32) -> Result<Vec<Alert>, Error> {
        let mut alerts = Vec::new();
        self.each_alert(since, limit.into(), |alert| alerts.push(alert)).map(|()| alerts)
    }

    pub(crate) fn summary(&self, since: OffsetDateTime) -> Result<Summary, Error> {
        let mut tally = Tally::default();
        self.each_alert(since, i64::MAX, |alert| tally.add(alert)).map(|()| tally.finish())
    }

    fn each_alert(
        &self,
        since: OffsetDateTime,
        limit: i64,
        mut take: impl FnMut(Alert),
    ) -> Result<(), Error> {
        let connection = self.connection();
        let mut query = connection.prepare_cached(
            "SELECT json FROM alerts WHERE at >= ? ORDER BY at DESC, seq DESC LIMIT ?",
        )?;
        let mut rows =
            query.query_map([since.unix_timestamp(), limit], |row| row.get::<_, String>(0))?;
        rows.try_for_each(|json| parse(&json?).map(&mut take))
    }

    pub(crate) fn live_canaries(&self) -> Result<Vec<String>, Error> {
        let connection = self.connection();
        let mut query =
            connection.prepare_cached("SELECT token FROM canaries ORDER BY seq DESC LIMIT ?")?;
        Ok(query.query_map([LIVE_CANARIES], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// A new one is issued if `anew`, or if the last is six hours old.
    pub(crate) fn canary(&self, anew: bool, now: OffsetDateTime) -> Result<Canary, Error> {
        let (mut connection, now) = (self.connection(), now.unix_timestamp());
        let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let last = change.query_row(
            "SELECT issued, token FROM canaries ORDER BY seq DESC LIMIT 1",
            [],
            |row| Ok((row.get(0)?, row.get(1)?)),
        );
        let (issued, token) = match last
            .optional()?
            .filter(|(issued, _): &(i64, String)| !anew && now - issued < CANARY_SECONDS)
        {
            Some(current) => current,
            None => {
                let token = format!("canary-{}", uuid::Uuid::new_v4().simple());
                change.execute(
                    "INSERT INTO canaries (issued, token) VALUES (?, ?)",
                    params![now, token],
                )?;
                (now, token)
            }
        };
        change.commit()?;
        let time = |seconds| {
            OffsetDateTime::from_unix_timestamp(seconds)
                .map(record::format_timestamp)
                .unwrap_or_default()
        };
        Ok(Canary { token, issued_at: time(issued), rotates_at: time(issued + CANARY_SECONDS) })
    }

    pub(crate) fn phases(&self) -> Result<Phases, Error> {
        let connection = self.connection();
        let last = |events: &str| {
            let sql = format!(
                "SELECT value FROM phases WHERE event IN ({events}) ORDER BY seq DESC LIMIT 1"
            );
            connection
                .prepare_cached(&sql)?
                .query_row([], |row| row.get::<_, Option<String>>(0))
                .optional()
                .map(Option::flatten)
        };
        let set = last("'set'")?
            .map(|name| {
                Phase::from_str(&name, false).map_err(|_| Error::Broken(Fault::UnknownPhase(name)))
            })
            .transpose()?;
        Ok(Phases { set, locked_by: last("'lock', 'unlock'")? })
    }

    pub(crate) fn set_phase(&self, phase: Phase, now: OffsetDateTime) -> Result<(), Error> {
        let sql = "INSERT INTO phases (at, event, value) VALUES (?, 'set', ?)";
        Ok(self.connection().execute(sql, params![now.unix_timestamp(), phase.name()]).map(drop)?)
    }

    pub(crate) fn unlock(&self, now: OffsetDateTime) -> Result<(), Error> {
        let sql = "INSERT INTO phases (at, event) VALUES (?, 'unlock')";
        Ok(self.connection().execute(sql, [now.unix_timestamp()]).map(drop)?)
    }
}

fn connect(file: &Path, flags: OpenFlags) -> Result<Connection, Error> {
    let connection =
        Connection::open_with_flags(file, flags).map_err(|error| Error::at(file, error))?;
    Ok(connection.busy_timeout(BUSY_TIMEOUT).map(|()| connection)?)
}

/// 0 for a file that is new.
fn format(connection: &Connection, file: &Path) -> Result<i64, Error> {
    match connection.pragma_query_value(None, "user_version", |row| row.get(0)) {
        Ok(format @ 0..=FORMAT) => Ok(format),
        Ok(format) => Err(Error::at(file, Fault::NewerFormat(format))),
        Err(error) => Err(Error::at(file, error)),
    }
}

fn parse(json: &str) -> Result<Alert, Error> {
    serde_json::from_str(json).map_err(|error| Error::Broken(Fault::DamagedAlert(error)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_canary_lasts_six_hours_and_the_last_three_stay_live() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        let at = |minutes| {
            store
                .canary(false, OffsetDateTime::UNIX_EPOCH + time::Duration::minutes(minutes))
                .unwrap()
                .token
        };
        let tokens = [0, 359, 360, 720, 1080, 1440].map(at);
        assert_eq!(tokens[0], tokens[1]);
        assert!(store.live_canaries().unwrap().iter().eq(tokens[2..].iter().rev()));
    }
}
