//! The alerts that are still to be sent. They outlive the process that raised them.

use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use serde_json::json;

use super::{Store, parse};
use crate::Error;
use crate::alert::Alert;

/// For how long one sender has a delivery to itself. If it is killed, another takes over after that.
const LEASE_SECONDS: i64 = 30;
const REMOVED: &str = "it is not in the settings";
const REMOVED_WAITS_SECONDS: i64 = 24 * 3600;

#[derive(Debug)]
pub(crate) struct Delivery {
    seq: i64,
    pub(crate) alert: Alert,
    /// This one included.
    pub(crate) attempts: u32,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Backlog {
    pub waiting: u32,
    pub given_up: u32,
    pub last_error: Option<String>,
}

impl Store {
    /// When the next delivery to `sink` is due.
    pub(crate) fn next_due(&self, sink: &str) -> Result<Option<i64>, Error> {
        let sql = "SELECT min(due) FROM outbox WHERE sink = ?";
        Ok(self.connection().prepare_cached(sql)?.query_row([sink], |row| row.get(0))?)
    }

    pub(crate) fn take_due(&self, sink: &str, now: i64) -> Result<Option<Delivery>, Error> {
        let sql = "UPDATE outbox SET due = ?2 + ?3, attempts = attempts + 1
                   WHERE sink = ?1 AND alert = (SELECT alert FROM outbox WHERE sink = ?1 AND due <= ?2 ORDER BY due, alert LIMIT 1)
                   RETURNING alert, attempts, (SELECT json FROM alerts WHERE seq = alert)";
        let taken = self.connection().query_one(sql, params![sink, now, LEASE_SECONDS], |row| {
            Ok((row.get(0)?, row.get(1)?, row.get::<_, String>(2)?))
        });
        taken
            .optional()?
            .map(|(seq, attempts, json)| Ok(Delivery { seq, attempts, alert: parse(&json)? }))
            .transpose()
    }

    pub(crate) fn delivered(&self, sink: &str, delivery: &Delivery) -> Result<(), Error> {
        let sql = "DELETE FROM outbox WHERE sink = ? AND alert = ?";
        Ok(self.connection().execute(sql, params![sink, delivery.seq]).map(drop)?)
    }

    /// With no `due`, it is given up on. Otherwise all else for the sink waits as long, since a
    /// service that is down or busy is so for every alert.
    pub(crate) fn failed(
        &self,
        sink: &str,
        delivery: &Delivery,
        error: &str,
        due: Option<i64>,
    ) -> Result<(), Error> {
        let connection = self.connection();
        connection.execute(
            "UPDATE outbox SET due = ?, error = ? WHERE sink = ? AND alert = ?",
            params![due, error, sink, delivery.seq],
        )?;
        Ok(connection
            .execute("UPDATE outbox SET due = ?2 WHERE sink = ?1 AND due < ?2", params![sink, due])
            .map(drop)?)
    }

    /// What waits for a sink that is not among `sinks` gets that as its error. One run with the wrong
    /// settings must lose nothing, so it is given up on only a day after the first that missed it.
    pub(crate) fn fail_other_than(&self, sinks: &[&str], now: i64) -> Result<(), Error> {
        let sql = "UPDATE outbox SET error = ?2, due = CASE WHEN error IS NOT ?2 THEN max(due, ?3) WHEN due > ?3 - ?4 THEN due END
                   WHERE due IS NOT NULL AND sink NOT IN (SELECT value FROM json_each(?1))";
        let values = params![json!(sinks).to_string(), REMOVED, now, REMOVED_WAITS_SECONDS];
        Ok(self.connection().execute(sql, values).map(drop)?)
    }

    pub(crate) fn backlog(&self) -> Result<Backlog, Error> {
        let sql = "SELECT count(due), count(*) - count(due),
                          (SELECT sink || ': ' || error FROM outbox WHERE error IS NOT NULL ORDER BY alert DESC LIMIT 1)
                   FROM outbox";
        let backlog = |row: &rusqlite::Row<'_>| {
            Ok(Backlog { waiting: row.get(0)?, given_up: row.get(1)?, last_error: row.get(2)? })
        };
        Ok(self.connection().query_row(sql, [], backlog)?)
    }
}
