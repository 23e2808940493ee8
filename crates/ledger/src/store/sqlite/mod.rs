//! A ledger in one file.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use rusqlite::types::{Assign, ToSql, ValueRef};
use rusqlite::{Connection, OpenFlags, params_from_iter};
use serde_json::json;

use super::cell::{Cell, Row};
use super::engine::{Dialect, Engine, Mode, Visit};
use super::{BUSY_TIMEOUT, Db, FORMAT};
use crate::{Error, Fault, Result};

const MIGRATIONS: [&str; FORMAT as usize] =
    [include_str!("schema-1.sql"), include_str!("schema-2.sql")];
const APPLICATION: [u8; 4] = *b"onrL";
const DIALECT: Dialect = Dialect {
    parameter: "?#",
    is_in: "IN (SELECT value FROM json_each(?#))",
    each: "json_each(?#)",
};

#[derive(Debug)]
pub(super) struct Sqlite(Connection);

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::unable(Fault::Database(error.to_string()))
    }
}

impl Sqlite {
    /// In a file that is empty.
    pub(super) fn create(file: &Path) -> Result<Self> {
        let sqlite = Self::connect(file)?;
        sqlite.0.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION))?;
        Ok(sqlite)
    }

    pub(super) fn connect(file: &Path) -> Result<Self> {
        // To SQLite a relative name such as `:memory:` or `file:a` is no file's.
        let path = std::path::absolute(file).map_err(|error| Error::at(file, error))?;
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(64);
        // The rollback journal is gone after each commit. A write-ahead log would keep erased text.
        connection.execute_batch(
            "PRAGMA synchronous = extra; PRAGMA secure_delete = on; PRAGMA foreign_keys = on",
        )?;
        Ok(Self(connection))
    }
}

/// From the header, since SQLite may write to a database that it merely opens.
pub(super) fn format_of(file: &Path) -> Result<u32> {
    let mut header = [0; 100];
    let is_whole = match file.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(Error::at(file, Fault::NoFile));
        }
        Ok(about) if !about.is_file() || about.len() < header.len() as u64 => false,
        _ => File::open(file)
            .and_then(|mut it| it.read_exact(&mut header))
            .map(|()| true)
            .map_err(|error| Error::at(file, error))?,
    };
    let is_ours =
        is_whole && header.starts_with(b"SQLite format 3\0") && header[68..72] == APPLICATION;
    let format = u32::from_be_bytes([header[60], header[61], header[62], header[63]]);
    is_ours.then_some(format).ok_or_else(|| Error::at(file, Fault::NoLedger))
}

impl Engine for Sqlite {
    fn migrations(&self) -> &'static [&'static str] {
        &MIGRATIONS
    }

    fn format(&self) -> Result<u32> {
        Db(self).one("PRAGMA user_version", &[], Row::single)
    }

    fn set_format(&self, format: u32) -> Result<()> {
        Ok(self.0.pragma_update(None, "user_version", format)?)
    }

    fn begin(&self, mode: Mode) -> Result<()> {
        self.script(if mode == Mode::Write { "BEGIN IMMEDIATE" } else { "BEGIN" })
    }

    fn script(&self, sql: &str) -> Result<()> {
        Ok(self.0.execute_batch(sql)?)
    }

    fn query(&self, sql: &str, params: &[Cell], visit: Visit<'_>) -> Result<()> {
        let mut statement = self.0.prepare_cached(&DIALECT.translate(sql))?;
        let width = statement.column_count();
        let mut rows = statement.query(params_from_iter(params))?;
        while let Some(row) = rows.next()? {
            let cell = |column| {
                Ok(match row.get_ref(column)? {
                    ValueRef::Null => Cell::Null,
                    ValueRef::Integer(number) => Cell::Integer(number),
                    ValueRef::Blob(bytes) => Cell::Blob(bytes.to_vec()),
                    _ => Cell::Text(row.get(column)?),
                })
            };
            visit(Row((0..width).map(cell).collect::<Result<_>>()?))?;
        }
        Ok(())
    }

    fn integers(&self, sql: &str, params: &[Cell]) -> Result<Vec<i64>> {
        let mut statement = self.0.prepare_cached(&DIALECT.translate(sql))?;
        let rows = statement.query_map(params_from_iter(params), |row| row.get(0))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    fn columns(&self, table: &str) -> Result<Vec<String>> {
        let statement = self.0.prepare(&format!("SELECT * FROM {table}"))?;
        Ok(statement.column_names().map(str::to_owned).collect())
    }

    fn damage(&self) -> Result<Vec<String>> {
        let lines = |sql| Db(self).all::<String>(sql, &[], Row::single);
        let orphans = lines("SELECT DISTINCT \"table\" FROM pragma_foreign_key_check")?
            .into_iter()
            .map(|table| format!("the table {table} refers to something that is missing"));
        let faults = lines("PRAGMA integrity_check")?.into_iter().filter(|it| it != "ok");
        Ok(faults.chain(orphans).collect())
    }

    /// `secure_delete` zeroes what is deleted, but not the copies that splitting a page leaves in its
    /// unused part.
    fn rewrite(&self) -> Result<()> {
        self.script("VACUUM")
    }
}

impl ToSql for Cell {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => rusqlite::types::Null.to_sql(assign),
            Self::Integer(number) => number.to_sql(assign),
            Self::Text(text) => text.to_sql(assign),
            Self::Blob(bytes) => bytes.to_sql(assign),
            Self::Integers(list) => json!(list).to_string().to_sql(assign),
            Self::Texts(list) => json!(list).to_string().to_sql(assign),
        }
    }
}
