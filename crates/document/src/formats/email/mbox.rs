//! A mailbox: messages one after another, each under a line that begins with `From `.

use regex::bytes::Regex;
use text::{Labels, static_regex};

use super::writer::Writer;
use super::{Envelope, Error, mime};
use crate::charset::{as_typed, without_bom};
use crate::formats::{Format, Reader, opens_with};
use crate::{Document, FormatError, Gap, ReadError, Unit};

pub(crate) static FORMAT: Format = Format {
    name: "mbox",
    unit: Unit::Line,
    is_typed: true,
    reflows: false,
    reader: Reader::Container { recognizes, read },
};

static_regex! {
    /// Archives of mailing lists leave a body's own `From ` as it is, so a time and a header must follow.
    pub(super) static SEPARATOR: Regex = Regex::new(r"(?m-u)^From (?:[^\n]*\d:\d\d[^\n]*|\S*\s*)\n(>?[\w-]+:|>From )");
    pub(super) static ESCAPED: Regex = Regex::new(r"(?m-u)^>(>*From )");
}

pub(super) fn recognizes(bytes: &[u8], labels: &Labels) -> bool {
    let opens_mailbox = || {
        let start = without_bom(&bytes[..bytes.len().min(1024)]);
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
