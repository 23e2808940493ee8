//! The lines of an e-mail's body, and which of them its sender only repeats.

use crate::formats::{HTML, PLAIN};
use crate::{Document, ReadError};

/// What mail programs put before a message that they repeat, in lower case.
const REPLY_MARKERS: [&str; 6] = [
    "<blockquote",
    "gmail_quote",
    "divrplyfwdmsg",
    "border-top:solid #e1e1e1",
    "-original message-",
    "- forwarded message -",
];
/// Mail programs wrap at no fewer characters than this.
const NARROWEST: usize = 64;

pub(super) struct Body {
    pub(super) document: Document,
    /// As RFC 3676 has it: a line that ends in a space goes on.
    pub(super) is_flowed: bool,
    /// That space was added, and is no part of the text.
    pub(super) drops_space: bool,
}

pub(super) struct Line {
    pub(super) text: String,
    /// How many lines of the part, as it was decoded, come before it.
    pub(super) index: u64,
    /// To follow its number.
    pub(super) remark: &'static str,
}

impl Body {
    pub(super) fn new(text: &str, is_html: bool) -> Self {
        let document =
            Document::new(if is_html { &HTML } else { &PLAIN }, text.replace("\r\n", "\n"));
        Self { document, is_flowed: false, drops_space: false }
    }

    pub(super) fn lines(&self) -> Result<Vec<Line>, ReadError> {
        let whole = &self.document;
        let mut lines = self.unfolded(&whole.visible_text()?);
        let lower = whole.text.to_ascii_lowercase();
        if let Some(at) = REPLY_MARKERS.iter().filter_map(|marker| lower.find(marker)).min() {
            let own = self.unfolded(
                &Document::new(whole.format, whole.text[..at].to_owned()).visible_text()?,
            );
            let own = own
                .iter()
                .rposition(|line| !line.text.trim().is_empty())
                .map_or(0, |last| last + 1);
            lines
                .iter_mut()
                .skip(own)
                .for_each(|line| line.remark = ", in or below an earlier message");
        }
        Ok(lines)
    }

    /// Joins flowed lines. The `>` of repeated text stays only where its depth changes, so that a
    /// quotation can run on within it, and not into it.
    fn unfolded(&self, text: &str) -> Vec<Line> {
        let (mut lines, mut last_depth, mut goes_on) = (Vec::<Line>::new(), 0, false);
        let typed = Vec::from_iter(text.lines());
        for (index, &whole) in typed.iter().enumerate() {
            let (mut depth, words) = split_quote_prefix(whole);
            if depth < last_depth
                && is_overflow(typed[index - 1], whole, typed.get(index + 1).copied())
            {
                depth = last_depth;
            }
            match lines.last_mut().filter(|_| goes_on && depth == last_depth) {
                Some(line) => {
                    line.text.truncate(line.text.len() - usize::from(self.drops_space));
                    line.text.push_str(words);
                }
                None => lines.push(Line {
                    index: index as u64,
                    text: if depth == last_depth { words } else { whole }.to_owned(),
                    remark: if depth > 0 { ", quoting an earlier message" } else { "" },
                }),
            }
            (last_depth, goes_on) =
                (depth, self.is_flowed && words.ends_with(' ') && words != "-- ");
        }
        lines
    }
}

/// How many `>` a line begins with, and the rest of it.
pub(super) fn split_quote_prefix(line: &str) -> (usize, &str) {
    let words = if line.starts_with('>') { line.trim_start_matches(['>', ' ']) } else { line };
    (line[..line.len() - words.len()].matches('>').count(), words)
}

/// Whether `line` is the end of the repeated line `above`, which was wrapped again and so lost a `>`.
/// The other thing that it can be is an answer between two repeated lines.
fn is_overflow(above: &str, line: &str, below: Option<&str>) -> bool {
    let ((depth, start), (_, words)) = (split_quote_prefix(above), split_quote_prefix(line));
    let Some(first) = words.split_whitespace().next() else { return false };
    let is_full = above.chars().count() + 1 + first.chars().count() > NARROWEST;
    let ends_sentence = |text: &str| text.trim_end().ends_with(['.', '?', '!', ':']);
    let goes_on = match ends_sentence(start) {
        true => is_full && !ends_sentence(words) && words.len() < NARROWEST / 2,
        false => {
            is_full
                || (start.contains(char::is_alphanumeric) && !first.starts_with(char::is_uppercase))
        }
    };
    goes_on && below.is_some_and(|below| split_quote_prefix(below).0 == depth)
}
