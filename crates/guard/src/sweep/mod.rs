//! Looks for orders in what an agent has already remembered. It changes nothing that it reads.

mod sqlite;

use std::collections::HashSet;

use std::path::{Path, PathBuf};

use diagnostics::Report;
use document::{Document, ReadError};
use scanner::{Scanner, Score, Severity};
use serde::Serialize;
use serde_json::Value;
use text::{Charsets, Reader};

use self::sqlite::{is_database, is_journal, tables};
use crate::FORMAT_VERSION;
use crate::gates::{KEYS_SEPARATOR, text_of};
use crate::sources::{self, SourceError};

const MAX_ROW_BYTES: usize = 64 << 20;
/// How much of a row is written out, in characters.
const EXCERPT: usize = 300;

/// Where a row is in its file.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Row {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// Its rowid, or in a table without one its position from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<i64>,
    /// It was visited before, in another encoding.
    #[serde(skip)]
    is_repeat: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Flagged {
    format_version: u32,
    pub file: String,
    #[serde(flatten)]
    pub row: Row,
    pub score: Score,
    pub severity: Severity,
    pub signs: Vec<String>,
    /// From the first sign on, with no secret that we know the form of. It is untrusted.
    pub excerpt: String,
}

#[derive(Debug, Default)]
pub(crate) struct Sweep {
    pub rows: u64,
    pub flagged: Vec<Flagged>,
    /// What could not be read.
    pub unread: Report,
    pub files: Vec<PathBuf>,
}

type Visit<'v> = &'v mut dyn FnMut(Row, Document);

/// Flags the rows from `least` up.
pub(crate) fn sweep(
    named: &[PathBuf],
    scanner: &Scanner,
    canaries: &[String],
    least: Severity,
) -> Sweep {
    let mut sweep = Sweep::default();
    for (file, is_named) in sources::files(named, &mut sweep.unread) {
        let mut flagged_lines = HashSet::new();
        let mut visit = |row: Row, content: Document| {
            let scan = scanner.scan(&content, canaries);
            sweep.rows += u64::from(!row.is_repeat);
            let Some(first) = scan
                .hits
                .iter()
                .find(|hit| hit.score == scan.score)
                .filter(|_| scan.severity() >= least)
            else {
                return;
            };
            if !flagged_lines.insert(row.line) && row.is_repeat {
                return;
            }
            let from = &content.text[first.span.start
                ..content.text.floor_char_boundary(first.span.start + 8 * EXCERPT)];
            let from =
                scanner::secrets::redact(&scanner.without_canaries(from, canaries)).into_owned();
            sweep.flagged.push(Flagged {
                format_version: FORMAT_VERSION,
                file: file.to_string_lossy().into_owned(),
                row: Row {
                    line: row.line.map(|line| line + lines_before(&content, first.span.start)),
                    ..row
                },
                score: scan.score,
                severity: scan.severity(),
                signs: scan.signs().into_iter().map(str::to_owned).collect(),
                excerpt: diagnostics::wording::shortened(
                    from.split(KEYS_SEPARATOR).next().unwrap_or_default().trim_end(),
                    EXCERPT,
                )
                .into_owned(),
            });
        };
        if !is_named && is_journal(&file) {
            continue;
        }
        match rows(&file, &mut visit) {
            // A folder of memories also has indexes and pictures.
            Err(SourceError::Read(ReadError::NotText(_))) if !is_named => {
                match sources::bytes(&file) {
                    Ok(bytes) => visit(Row::default(), Document::from_binary(&bytes)),
                    Err(why) => sweep.unread.note(sources::unread(&file, &why)),
                }
            }
            Err(why) => sweep.unread.note(sources::unread(&file, &why)),
            Ok(()) => {}
        }
        sweep.files.push(file);
    }
    sweep
}

fn rows(file: &Path, visit: Visit<'_>) -> Result<(), SourceError> {
    // Opening a FIFO can block.
    if !file.metadata()?.is_file() {
        return Err(ReadError::from(text::Error::NotAFile).into());
    }
    if is_database(file)? {
        return tables(file, visit);
    }
    // A stray byte in UTF-8 makes a guess garble the rest, so then the rest is read as it is too.
    if lines(file, Charsets::Guess, visit)?.is_guess {
        let mut again = |row, document| visit(Row { is_repeat: true, ..row }, document);
        lines(file, Charsets::Marked, &mut again)?;
    }
    Ok(())
}

fn lines(file: &Path, charsets: Charsets, visit: Visit<'_>) -> Result<text::Encoding, ReadError> {
    let mut reader = Reader::open(file, charsets)?;
    let (mut text, mut notes, mut number, mut more) = (String::new(), Notes::default(), 0, true);
    while more {
        let known = text.len();
        more = reader.read_into(&mut text)?;
        let whole = if more {
            text[known..].rfind('\n').map_or(0, |end| known + end + 1)
        } else {
            text.len()
        };
        for line in text[..whole].lines() {
            number += 1;
            notes.take(number, line, visit);
        }
        text.drain(..whole);
        if text.len().max(notes.text.len()) > MAX_ROW_BYTES {
            return Err(ReadError::TooLarge);
        }
    }
    notes.end(visit);
    Ok(reader.encoding())
}

/// Splits text into rows: a line of JSON is one, and so is a paragraph.
#[derive(Default)]
struct Notes {
    first_line: u64,
    text: String,
}

impl Notes {
    fn take(&mut self, number: u64, line: &str, visit: Visit<'_>) {
        let json = line.trim().trim_start_matches('\u{feff}');
        let value = json
            .starts_with(['{', '['])
            .then(|| serde_json::from_str::<Value>(json).ok())
            .flatten();
        // Hermes puts a section sign between its memories.
        if value.is_some() || ["", "§"].contains(&line.trim()) {
            self.end(visit);
        } else {
            self.first_line = if self.text.is_empty() { number } else { self.first_line };
            self.text.extend([line, "\n"]);
        }
        if let Some(value) = value {
            // The line itself too, since of a repeated key the parser keeps only the last.
            visit(
                Row { line: Some(number), ..Row::default() },
                Document::plain(format!("{} {json}", text_of(&value).replace('\n', " "))),
            );
        }
    }

    fn end(&mut self, visit: Visit<'_>) {
        if !self.text.is_empty() {
            visit(
                Row { line: Some(self.first_line), ..Row::default() },
                Document::from_text(std::mem::take(&mut self.text), "row.md"),
            );
        }
    }
}

fn lines_before(content: &Document, offset: usize) -> u64 {
    content.text[..offset].matches('\n').count() as u64
}
