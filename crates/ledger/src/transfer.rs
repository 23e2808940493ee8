//! A whole ledger as JSON Lines: a header, a line for each row, and a digest of all those.

use std::io::{BufWriter, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use text::{Charsets, Reader};

use crate::assertions::Viewer;
use crate::audit::{DONE, Operation};
use crate::session::Session;
use crate::store::{Cells, FORMAT, Key, Location, Store};
use crate::{Denial, Error, Fault, Id, Ledger, Name, Result};

/// The largest source takes two thirds of it.
const LONGEST_LINE: usize = 128 << 20;
const INDEXED_AT_ONCE: usize = 1000;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    OnrecordLedger { format_version: u32 },
    Row { table: String, cells: Cells },
    End { digest: String },
}

/// What went out or came in.
#[derive(Debug, Serialize)]
pub struct Transferred {
    /// The ledger's.
    pub id: Option<Id>,
    pub entries: Key,
    pub head: String,
}

/// Each line is hashed with the digest of those before it.
fn chained(digest: &str, line: &str) -> String {
    text::sha256([digest, line].concat()).to_string()
}

/// The command line holds signals back during a transfer, so that its draft is removed.
fn check_interrupt() -> Result<()> {
    if system::process::was_interrupted() { Err(Error::unable(Fault::Interrupted)) } else { Ok(()) }
}

impl Ledger {
    /// It has all content, so an administrator needs a grant for every wall that has any.
    pub fn export(&self, draft: impl Write) -> Result<Transferred> {
        self.attempt(Operation::Export, None, |session| {
            session.require_administrator()?;
            let walls = session.db.scopes(None)?.into_iter().flat_map(|scope| scope.walls);
            if let Some(wall) =
                walls.into_iter().find(|wall| !session.access.grants.contains_key(wall))
            {
                return Err(Denial::NotPermitted.because(format!(
                    "an export has all content, and you have no grant for {wall}"
                )));
            }
            session.log(Operation::Export, None, DONE)?;
            let (mut out, mut digest) = (BufWriter::new(draft), String::new());
            let mut write = |line: Line| {
                check_interrupt()?;
                let line = serde_json::to_string(&line)?;
                digest = chained(&digest, &line);
                writeln!(out, "{line}").map_err(Error::unable).map(|()| digest.clone())
            };
            let mut last = write(Line::OnrecordLedger { format_version: FORMAT })?;
            session.db.dump(|table, cells| {
                write(Line::Row { table: table.to_owned(), cells }).map(|digest| last = digest)
            })?;
            write(Line::End { digest: last })?;
            out.flush().map_err(Error::unable)?;
            session.transferred()
        })
    }

    /// Makes a ledger from an export, of which `actor` is an administrator.
    pub fn import(location: &Location, actor: &Name, export: &Path) -> Result<Transferred> {
        let mut lines = Lines::open(export)?;
        let format = match lines.next() {
            Ok(Line::OnrecordLedger { format_version }) => format_version,
            _ => return Err(Error::at(export, Fault::NoExport)),
        };
        Store::create(location, format, |store| {
            store.write(|db| {
                loop {
                    check_interrupt()?;
                    let so_far = lines.digest.clone();
                    let loaded = match lines.next() {
                        Ok(Line::Row { table, cells }) => db.load(&table, cells),
                        Ok(Line::End { digest })
                            if digest == so_far && matches!(lines.text(), Ok(None)) =>
                        {
                            return Ok(());
                        }
                        Ok(_) => Err(Error::unable(Fault::ExportAltered)),
                        Err(why) => Err(why),
                    };
                    loaded.map_err(|why| {
                        why.within(&format!("{}: line {}: ", export.display(), lines.number))
                    })?;
                }
            })?;
            store.upgrade()?;
            store.write(|db| {
                let session = Session::of(db, actor)?;
                session.require_administrator()?;
                if let Some(fault) = session.verify(None)?.faults.first() {
                    return Err(Error::at(export, Fault::BrokenChain(fault.clone())));
                }
                session.index_all()?;
                session.log(Operation::Import, None, DONE)?;
                session.transferred()
            })
        })
    }
}

impl Session<'_> {
    fn transferred(&self) -> Result<Transferred> {
        let (entries, head) = self.db.head()?.unwrap_or_default();
        Ok(Transferred { id: self.db.entry(1)?.subject, entries, head })
    }

    fn index_all(&self) -> Result<()> {
        for (row, facts) in self.with_metadata(self.db.sources(None)?)? {
            let headers = facts.map(|it| it.searched_headers()).unwrap_or_default();
            self.db.index_passages(row.key, row.scope.key, &headers)?;
        }
        let scopes = Vec::from_iter(self.db.scopes(None)?.iter().map(|scope| scope.key));
        self.db.assertions(&scopes)?.chunks(INDEXED_AT_ONCE).try_for_each(|rows| {
            let mut viewer = Viewer::current(self);
            viewer.load(rows)?;
            rows.iter().try_for_each(|row| viewer.index(row))
        })
    }
}

struct Lines {
    reader: Reader<std::fs::File>,
    buffer: String,
    /// How much of `buffer` was given out.
    taken: usize,
    number: usize,
    digest: String,
}

impl Lines {
    fn open(file: &Path) -> Result<Self> {
        let reader =
            Reader::open(file, Charsets::Unicode).map_err(|error| Error::at(file, error))?;
        Ok(Self { reader, buffer: String::new(), taken: 0, number: 0, digest: String::new() })
    }

    fn next(&mut self) -> Result<Line> {
        let text = self.text()?.ok_or_else(|| Error::unable(Fault::ExportCutShort))?;
        self.digest = chained(&self.digest, &text);
        serde_json::from_str(&text).map_err(Error::unable)
    }

    /// The next line that is not blank.
    fn text(&mut self) -> Result<Option<String>> {
        let (mut searched, mut has_more) = (self.taken, true);
        loop {
            let end = self.buffer[searched..].find('\n').map(|at| searched + at + 1);
            if let Some(end) = end.or((!has_more).then_some(self.buffer.len())) {
                let line = self.buffer[self.taken..end].trim();
                (self.taken, searched, self.number) = (end, end, self.number + 1);
                if !line.is_empty() || (!has_more && end == self.buffer.len()) {
                    return Ok((!line.is_empty()).then(|| line.to_owned()));
                }
                continue;
            }
            self.buffer.drain(..std::mem::take(&mut self.taken));
            searched = self.buffer.len();
            if searched > LONGEST_LINE {
                return Err(Error::unable(Fault::LineTooLong(LONGEST_LINE)));
            }
            has_more = self.reader.read_into(&mut self.buffer).map_err(Error::unable)?;
        }
    }
}
