//! Every row, as JSON and back.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use super::Db;
use super::cell::Cell;
use crate::{Error, Fault, Result};

/// All but the tokens, and the search index and vectors, which are made anew. Each refers only to
/// itself and to those before it.
const TABLES: [&str; 11] = [
    "log",
    "bodies",
    "grants",
    "administrators",
    "scopes",
    "blobs",
    "sources",
    "message_ids",
    "passages",
    "assertions",
    "citations",
];

/// A row, by column.
pub(crate) type Cells = Map<String, Value>;

impl Db<'_> {
    pub(crate) fn dump(self, mut visit: impl FnMut(&str, Cells) -> Result<()>) -> Result<()> {
        for table in TABLES {
            let columns = self.0.columns(table)?;
            self.0.query(&format!("SELECT * FROM {table} ORDER BY 1, 2"), &[], &mut |row| {
                visit(table, columns.iter().cloned().zip(row.0.into_iter().map(to_json)).collect())
            })?;
        }
        Ok(())
    }

    pub(crate) fn load(self, table: &str, cells: Cells) -> Result<()> {
        let is_word =
            |name: &String| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        if !TABLES.contains(&table) || !cells.keys().all(is_word) {
            return Err(Error::unable(Fault::UnknownColumn));
        }
        let columns = Vec::from_iter(cells.keys().map(String::as_str)).join(", ");
        let sql = format!(
            "INSERT INTO {table} ({columns}) VALUES ({})",
            vec!["?"; cells.len()].join(", ")
        );
        let cell = |(_, value)| match value {
            Value::Null => Some(Cell::Null),
            Value::Number(number) => number.as_i64().map(Cell::Integer),
            Value::String(text) => Some(Cell::Text(text)),
            other => BASE64_STANDARD.decode(other["base64"].as_str()?).ok().map(Cell::Blob),
        };
        let cells: Option<Vec<_>> = cells.into_iter().map(cell).collect();
        self.run(&sql, &cells.ok_or_else(|| Error::unable(Fault::UnfitValue))?)
    }
}

fn to_json(cell: Cell) -> Value {
    match cell {
        Cell::Null => Value::Null,
        Cell::Integer(number) => number.into(),
        Cell::Text(text) => text.into(),
        Cell::Blob(bytes) => json!({"base64": BASE64_STANDARD.encode(bytes)}),
        Cell::Integers(list) => list.into(),
        Cell::Texts(list) => list.into(),
    }
}
