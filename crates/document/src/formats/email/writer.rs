//! Lays messages out as a mail program does, whichever way they were stored.

use super::body::{Body, Line};
use super::{Error, MOST_LINES};
use crate::document::Layout;
use crate::marks::UNREAD;
use crate::{Document, View};

#[derive(Default)]
pub(super) struct Writer {
    visible: View,
    /// Every header, as it was sent.
    raw_headers: View,
    /// What is encoded in the file, for the guard.
    parts: Vec<Document>,
    /// What each label begins with.
    prefix: String,
    /// Of this message's bodies so far.
    body_lines: u64,
    /// Of all bodies so far.
    all_lines: usize,
}

impl Writer {
    /// For a mailbox. No quotation runs from one message into the next.
    pub(super) fn begin_message(&mut self, number: u64, place: u64) {
        (self.prefix, self.body_lines) = (format!("message {number}, "), 0);
        for view in [&mut self.visible, &mut self.raw_headers] {
            view.end_block();
            view.push_labelled(place, format!("message {number}"), UNREAD.encode_utf8(&mut [0; 4]));
        }
    }

    /// One that is shown above the body.
    pub(super) fn header(&mut self, place: u64, name: &str, value: &str) {
        let text = format!("{name}: {value}");
        self.visible.push_labelled(place, format!("{}header {name}", self.prefix), &text);
        self.parts.push(Document::plain(text));
    }

    /// `line` has its name too.
    pub(super) fn raw_header(&mut self, place: u64, name: &str, line: &str) {
        let label = format!("{}header {name}", self.prefix);
        self.raw_headers.push_labelled(place, label, &text::collapse_spaces(line));
    }

    /// `place` is told how many lines of the body come before each.
    pub(super) fn body(
        &mut self,
        body: &Body,
        mut place: impl FnMut(u64) -> u64,
    ) -> Result<(), Error> {
        self.all_lines += memchr::memchr_iter(b'\n', body.document.text.as_bytes()).count();
        if self.all_lines > MOST_LINES {
            return Err(Error::TooManyLines);
        }
        for Line { text, index, remark } in body.lines()? {
            self.body_lines += 1;
            let label = format!("{}line {} of the body{remark}", self.prefix, self.body_lines);
            self.visible.push_labelled(place(index), label, &text);
        }
        Ok(())
    }

    /// Keeps a body for the guard, whether it is the one that is shown or not.
    pub(super) fn keep(&mut self, body: Body) {
        self.parts.push(body.document);
    }

    pub(super) fn finish(mut self) -> (Layout, Vec<Document>) {
        self.parts.push(Document::plain(self.raw_headers.text.clone()));
        (Layout { alternative: Some(self.raw_headers), ..self.visible.into() }, self.parts)
    }
}
