//! What a check saw, as the types from which a record is made. No secret gets past their wording.

use std::path::PathBuf;
use std::sync::Arc;

use diagnostics::wording::shortened;
use document::{Location, Unit};
use record::Place;
use scanner::secrets::redact;
use text::{Sha256, collapse_spaces};

/// How much is kept on each side of a span, in characters.
const CONTEXT: usize = 120;
/// How much of a line a message shows.
pub(crate) const SHOWN: usize = 3 * CONTEXT;

#[derive(Clone, Debug, Default)]
pub struct Matches {
    /// The places that answer the check, in order.
    pub found: Vec<Match>,
    /// After a miss, what is there instead.
    pub nearest: Option<Match>,
    /// The source is text, and no passage of it shares half of a quotation's words.
    pub is_unlike: bool,
    /// The digest of a command's output or of a reply. A file's is given by the observer.
    pub digest: Option<Sha256>,
    /// The text of a web source.
    pub text: Option<Arc<str>>,
    /// The output or the body that was searched.
    pub searched: Option<Arc<str>>,
    /// The files that were counted.
    pub files: Vec<PathBuf>,
    /// The error is that the source does not exist, or has no file left in it.
    pub gone: bool,
    /// Why the miss shows no absence, although the check has failed.
    pub unsearched: Option<String>,
    /// What a reader should know of the source although the check holds, such as a retraction.
    pub warning: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Match {
    pub place: Option<Place>,
    /// The source's own words, or else a summary such as `3 files`.
    pub span: String,
    /// The line or sentence around the span.
    pub context: Option<String>,
    /// The text before and after the span, where the check had it to hand. It is never stored.
    pub neighbourhood: Option<[String; 2]>,
}

impl Matches {
    /// For a check whose answer has no place.
    pub(crate) fn saw(&mut self, span: impl Into<String>) {
        self.found.push(Match::of(span));
    }
}

impl Match {
    pub(crate) fn of(span: impl Into<String>) -> Self {
        Self { span: span.into(), ..Self::default() }
    }

    /// A span that says what was found at `place`, and is not the text that is there.
    pub(crate) fn summary(summary: &str, place: Place) -> Self {
        Self { place: Some(place), neighbourhood: Some(Default::default()), ..Self::of(summary) }
    }

    /// An item's `evidence_span`.
    pub fn stored_span(&self) -> String {
        redact(&self.span).into_owned()
    }

    /// An item's `context`: the text around the span, on one line. `None` if the span is all there is.
    pub fn stored_context(&self) -> Option<String> {
        let (line, span) = (
            collapse_spaces(&redact(self.context.as_deref()?)),
            collapse_spaces(&self.stored_span()),
        );
        let first_part = span.split(" […] ").next().unwrap_or_default();
        let start = line.find(first_part).unwrap_or_default();
        let (before, rest) = line.split_at(start);
        let skipped = before.char_indices().nth_back(CONTEXT).map(|(at, c)| at + c.len_utf8());
        let before = skipped.map_or_else(|| before.to_owned(), |at| format!("…{}", &before[at..]));
        (line != span).then(|| before + &shortened(rest, first_part.chars().count() + CONTEXT))
    }

    /// `tox.ini:5 has …`
    pub fn located(&self, source: &str) -> String {
        let text = self.stored_context().unwrap_or_else(|| collapse_spaces(&self.stored_span()));
        let place = self.place.clone().unwrap_or_default().within(source);
        format!("{place} has `{}`", shortened(&text, SHOWN))
    }
}

/// A location as a record stores it.
pub(crate) fn place(location: &Location) -> Place {
    let counted_in = |unit| (location.unit == unit).then_some(location.number);
    Place {
        file: None,
        line: counted_in(Unit::Line),
        page: counted_in(Unit::Page),
        paragraph: counted_in(Unit::Paragraph),
        locator: (!matches!(location.unit, Unit::Line | Unit::Page | Unit::Paragraph))
            .then(|| redact(&location.to_string()).into()),
    }
}
