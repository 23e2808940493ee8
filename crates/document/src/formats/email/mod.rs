//! E-mail: the headers and the body that a reader sees, what it answers, and its attachments.

mod body;
pub(super) mod mbox;
pub mod messages;
pub(super) mod mime;
pub(super) mod outlook;
mod writer;

use super::Format;
use crate::ReadError;

/// Of one message. The parser's trees are dropped by recursion, so their depth must be bounded
/// before it runs.
const MOST_PARTS: usize = 2000;
/// Of all the bodies in a file. Each has a label, which takes more room than an empty line.
const MOST_LINES: usize = 2_000_000;

#[derive(Debug, Default)]
pub struct Envelope {
    pub message_id: Option<String>,
    /// From In-Reply-To and References.
    pub answers: Vec<String>,
    /// As RFC 3339 writes it.
    pub sent_at: Option<String>,
    pub sender: Option<String>,
    pub subject: Option<String>,
    /// The name and the bytes of each.
    pub attachments: Vec<(String, Vec<u8>)>,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("it has more than the limit of {MOST_PARTS} parts")]
    TooManyParts,
    #[error("it has more than the limit of {MOST_LINES} lines")]
    TooManyLines,
    #[error("it is not an e-mail: it has no From, Subject or Message-ID")]
    NoHeaders,
    #[error("the e-mail is cut short, or a part of it cannot be decoded")]
    Damaged,
    #[error(transparent)]
    Body(#[from] ReadError),
}

pub fn is_mail(format: &Format) -> bool {
    [&mime::FORMAT, &mbox::FORMAT, &outlook::FORMAT].contains(&format)
}

/// A quotation without the `>` that begin its lines, if it was copied with them.
pub fn without_quote_prefix(quotation: &str) -> String {
    Vec::from_iter(quotation.lines().map(|line| body::split_quote_prefix(line).1)).join("\n")
}
