//! A mailbox: messages one after another, each under a line that begins with `From `.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::read::MultiGzDecoder;
use regex::bytes::Regex;
use text::{Labels, static_regex};

use super::writer::Writer;
use super::{Envelope, Error, mime};
use crate::charset::{as_first_saved, as_typed};
use crate::formats::{Format, Reader, gzip, opens_with};
use crate::{Document, FormatError, Gap, MAX_BYTES, ReadError, Unit};

pub(crate) static FORMAT: Format = Format {
    name: "mbox",
    unit: Unit::Line,
    is_typed: true,
    reflows: false,
    reader: Reader::Container { recognizes, read },
};

static_regex! {
    /// Archives of mailing lists leave a body's own `From ` as it is, so a time and a header must follow.
    static SEPARATOR: Regex = Regex::new(r"(?m-u)^From (?:[^\n]*\d:\d\d[^\n]*|\S*\s*)\n(>?[\w-]+:|>From )");
    static ESCAPED: Regex = Regex::new(r"(?m-u)^>(>*From )");
}

fn recognizes(bytes: &[u8], labels: &Labels) -> bool {
    let opens_mailbox = || {
        let start = as_first_saved(&bytes[..bytes.len().min(1024)]);
        SEPARATOR.find(start.trim_ascii_start()).is_some_and(|it| it.start() == 0)
    };
    // A patch from git is a mailbox, but it is cited as the text that it is.
    labels.has_extension(&["mbox"])
        || labels.media_type == "application/mbox"
        || (opens_with(bytes, "From")
            && !labels.has_extension(&["patch", "diff"])
            && opens_mailbox())
}

fn read(bytes: &[u8], _: &Labels) -> Result<Document, ReadError> {
    let mut document = Document::new(&FORMAT, as_typed(bytes));
    let writer = write(&mime::as_sent(bytes)?, &mut document).map_err(FormatError::new);
    let layout = writer.map(|writer| {
        let layout;
        (layout, document.parts) = writer.finish();
        layout
    });
    Ok(document.with_layout(layout))
}

/// Gives `document` the attachments of all its messages.
fn write(file: &[u8], document: &mut Document) -> Result<Writer, Error> {
    // Where each separator begins, and where its message does.
    let mut starts = Vec::from_iter(
        SEPARATOR
            .captures_iter(file)
            .filter_map(|it| Some((it.get(0)?.start(), it.get(1)?.start()))),
    );
    if !file[..starts.first().map_or(file.len(), |it| it.0)].trim_ascii().is_empty() {
        starts.insert(0, (0, 0));
    }
    let ends = starts.iter().skip(1).map(|it| it.0).chain([file.len()]);
    let (mut writer, mut attachments) = (Writer::default(), Vec::new());
    let (mut lines_before, mut counted, mut has_message) = (0, 0, false);
    for (number, (&(_, start), end)) in (1..).zip(starts.iter().zip(ends)) {
        lines_before += memchr::memchr_iter(b'\n', &file[counted..start]).count() as u64;
        counted = start;
        writer.begin_message(number, lines_before + 1);
        match mime::write(
            &ESCAPED.replace_all(&file[start..end], &b"$1"[..]),
            lines_before,
            &mut writer,
        ) {
            Ok(envelope) => {
                attachments.extend(envelope.attachments);
                has_message = true;
            }
            Err(Error::TooManyLines) => return Err(Error::TooManyLines),
            // One broken message must not cost the others.
            Err(_) => {
                document.gap = document.gap.take().or(Some(Gap::Part(format!("message {number}"))));
            }
        }
    }
    document.envelope = Some(Envelope { attachments, ..Envelope::default() });
    if has_message { Ok(writer) } else { Err(Error::NoHeaders) }
}

/// The messages of a mailbox of any size, one at a time, each as the file that it would be by itself.
/// Of one that is larger than [`MAX_BYTES`] only a little more than that is given.
pub struct Messages {
    input: Box<dyn BufRead>,
    /// The line after the last separator.
    first_line: Vec<u8>,
}

impl std::fmt::Debug for Messages {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Messages")
    }
}

impl Messages {
    /// `None` if it is no mailbox. It may be in gzip.
    pub fn of(input: impl Read + 'static, name: &str) -> io::Result<Option<Self>> {
        let mut input = BufReader::new(input);
        let mut input: Box<dyn Read> = match input.fill_buf()?.starts_with(gzip::SIGNATURE) {
            true => Box::new(MultiGzDecoder::new(input)),
            false => Box::new(input),
        };
        let mut start = Vec::new();
        input.by_ref().take(1024).read_to_end(&mut start)?;
        let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start).trim_ascii_start();
        if SEPARATOR.find(start).is_none_or(|it| it.start() > 0)
            || !recognizes(start, &Labels::named(Labels::without_gzip(name)))
        {
            return Ok(None);
        }
        let input = Box::new(BufReader::new(Cursor::new(start.to_vec()).chain(input)));
        let mut messages = Self { input, first_line: Vec::new() };
        messages.line()?;
        messages.first_line = messages.line()?;
        Ok(Some(messages))
    }

    /// Empty at the end.
    fn line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.input.by_ref().take(MAX_BYTES as u64).read_until(b'\n', &mut line).map(|_| line)
    }

    fn message(&mut self) -> io::Result<Vec<u8>> {
        let (mut message, mut line) = (Vec::new(), std::mem::take(&mut self.first_line));
        while !line.is_empty() {
            let next = self.line()?;
            let is_separator = line.starts_with(b"From ")
                && SEPARATOR.find(&[&line[..], &next].concat()).is_some_and(|it| it.start() == 0);
            if is_separator {
                self.first_line = next;
                break;
            } else if message.len() <= MAX_BYTES {
                message.extend_from_slice(&ESCAPED.replace(&line, &b"$1"[..]));
            }
            line = next;
        }
        // The blank line before a separator is the mailbox's own.
        let blank = [&b"\r\n"[..], b"\n"].into_iter().find(|it| message.ends_with(&it.repeat(2)));
        message.truncate(message.len() - blank.map_or(0, <[u8]>::len));
        Ok(message)
    }
}

impl Iterator for Messages {
    type Item = io::Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.first_line.is_empty()).then(|| self.message())
    }
}
