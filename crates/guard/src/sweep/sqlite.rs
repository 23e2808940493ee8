//! The rows of a SQLite database, which is opened only to be read.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use document::Document;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use super::{Row, Visit};
use crate::sources::SourceError;

const SQLITE: &[u8; 16] = b"SQLite format 3\0";

pub(super) fn is_database(file: &Path) -> std::io::Result<bool> {
    let mut start = Vec::new();
    File::open(file)?.take(16).read_to_end(&mut start)?;
    Ok(start == SQLITE)
}

/// A journal is read with its database. Read alone, it would also show rows that were deleted.
pub(super) fn is_journal(file: &Path) -> bool {
    let database = |ending| file.to_str()?.strip_suffix(ending).map(Path::new);
    ["-wal", "-shm", "-journal"]
        .into_iter()
        .filter_map(database)
        .any(|database| database.is_file() && is_database(database).unwrap_or(false))
}

/// SQLite writes beside a database even to read it, so a copy is read.
pub(super) fn tables(file: &Path, visit: Visit<'_>) -> Result<(), SourceError> {
    let (scratch, real) = (tempfile::tempdir()?, file.canonicalize()?);
    for ending in ["", "-wal", "-journal"] {
        let mut part = real.clone().into_os_string();
        part.push(ending);
        if Path::new(&part).exists() {
            let mut copy = File::create(scratch.path().join(format!("copy{ending}")))?;
            File::open(part).and_then(|mut part| std::io::copy(&mut part, &mut copy))?;
        }
    }
    let database = Connection::open_with_flags(
        scratch.path().join("copy"),
        OpenFlags::SQLITE_OPEN_READ_WRITE,
    )?;
    Ok(read_tables(&database, visit)?)
}

fn read_tables(database: &Connection, visit: Visit<'_>) -> rusqlite::Result<()> {
    // A view or a virtual table would run the file's own SQL. The text of a search index is in a real table.
    let sql = "SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'
               AND (type = 'table' OR (type = 'shadow' AND name LIKE '%\\_content' ESCAPE '\\')) ORDER BY name";
    let tables: Vec<(String, bool)> = database
        .prepare(sql)?
        .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
        .collect::<Result<_, _>>()?;
    for (table, has_no_rowid) in tables {
        let key = if has_no_rowid { "NULL" } else { "_rowid_" };
        let mut query = database
            .prepare(&format!("SELECT {key}, * FROM \"{}\"", table.replace('"', "\"\"")))?;
        let (columns, mut rows, mut position) = (query.column_count(), query.query([])?, 0);
        while let Some(row) = rows.next()? {
            let mut text = String::new();
            for column in 1..columns {
                match row.get_ref(column)? {
                    ValueRef::Text(bytes) => text.extend([&String::from_utf8_lossy(bytes), "\n"]),
                    ValueRef::Blob(bytes) => text.extend([
                        str::from_utf8(bytes)
                            .ok()
                            .filter(|it| !it.contains('\0'))
                            .unwrap_or(&Document::from_binary(bytes).text),
                        "\n",
                    ]),
                    _ => {}
                }
            }
            position += 1;
            visit(
                Row {
                    table: Some(table.clone()),
                    row: Some(row.get(0).unwrap_or(position)),
                    ..Row::default()
                },
                Document::plain(text),
            );
        }
    }
    Ok(())
}
