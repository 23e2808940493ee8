//! Splits a mailbox into its messages as it is read, so that it may be of any size.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::read::MultiGzDecoder;
use text::Labels;

use super::mbox::recognizes;
use super::mbox::{ESCAPED, SEPARATOR};
use crate::MAX_BYTES;
use crate::formats::gzip;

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
