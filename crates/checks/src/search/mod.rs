//! Finds the lines that hold a pattern, in text that arrives a piece at a time.

mod edges;
mod file;
mod hit;
mod literal;
mod parallel;
mod python;
mod regex;

use std::fs::File;
use std::ops::ControlFlow;
use std::string::FromUtf8Error;

use text::{Encoding, Syntax};

pub(crate) use self::edges::Edges;
pub(crate) use self::file::{FileEvidence, search_file};
pub(crate) use self::hit::{Hit, Hits, WHOLE_LINE};
use self::literal::Literal;
use self::regex::LineRegex;
pub(crate) use self::regex::{RegexError, needs_line_end};
use crate::Error;

pub(crate) enum Pattern {
    Literal(Box<Literal>),
    Regex(Box<LineRegex>),
}

impl Pattern {
    /// With `word`, a match may not begin or end inside a token.
    pub(crate) fn new(pattern: &str, regex: bool, word: bool) -> Result<Self, Error> {
        Self::with_edges(pattern, regex, Edges::of(word))
    }

    /// The same, perhaps without regard to case.
    pub(crate) fn with_case_option(
        pattern: &str,
        regex: bool,
        word: bool,
        ignore_case: bool,
    ) -> Result<Self, Error> {
        if !ignore_case {
            return Self::new(pattern, regex, word);
        } else if !regex && pattern.contains(['\n', '\r']) {
            return Err(Error::CaseOverLines);
        }
        let pattern = crate::arguments::not_blank("the text to search for", pattern)?;
        let source = if regex { pattern.to_owned() } else { ::regex::escape(pattern) };
        Self::new(&format!("(?i){source}"), true, word)
    }

    pub(crate) fn with_edges(pattern: &str, regex: bool, edges: Edges) -> Result<Self, Error> {
        let pattern = crate::arguments::not_blank("the text to search for", pattern)?;
        Ok(if regex {
            Self::Regex(Box::new(LineRegex::new(pattern, edges)?))
        } else {
            Self::Literal(Box::new(Literal::new(pattern, edges)))
        })
    }

    /// Whether it names only ASCII characters.
    pub(crate) fn is_ascii(&self) -> bool {
        match self {
            Self::Literal(literal) => literal.finder().needle().is_ascii(),
            Self::Regex(regex) => regex.is_ascii,
        }
    }

    /// Calls `found` once for each matching line, until it breaks. `read` appends the next piece of
    /// text, and returns whether more may follow.
    pub(crate) fn search(
        &self,
        syntax: Syntax,
        read: impl FnMut(&mut String) -> Result<bool, text::Error>,
        found: impl FnMut(Hit) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        match self {
            Self::Literal(literal) => Ok(literal.search(syntax, read, found)?),
            Self::Regex(regex) => regex.search(syntax, read, found),
        }
    }

    /// Whether it is certain that [`Self::search`] would find nothing in `text`. This is several times quicker.
    pub(crate) fn is_absent_from(&self, text: &str) -> bool {
        match self {
            Self::Literal(literal) => literal.finder().find(text.as_bytes()).is_none(),
            Self::Regex(regex) => regex.is_absent_from(text),
        }
    }

    /// The first hit on a line that `is_wanted`. What cannot be searched has none.
    pub(crate) fn first_hit(
        &self,
        syntax: Syntax,
        read: impl FnMut(&mut String) -> Result<bool, text::Error>,
        is_wanted: impl Fn(u64) -> bool,
    ) -> Option<Hit> {
        let mut hits = Hits::up_to(1);
        let found =
            |hit: Hit| if is_wanted(hit.line) { hits.push(hit) } else { ControlFlow::Continue(()) };
        let _ = self.search(syntax, read, found);
        hits.into_vec().pop()
    }

    /// The first `wanted` hits of [`Self::search`] in `file`, where there is a quicker way to them.
    pub(crate) fn search_in_parallel(
        &self,
        syntax: Syntax,
        file: &File,
        wanted: u64,
    ) -> Option<Hits> {
        match self {
            Self::Literal(literal) => parallel::search(literal, syntax, file, wanted),
            Self::Regex(_) => None,
        }
    }
}

/// `bytes` as text, if reading them from a file would leave them as they are.
pub(crate) fn as_plain_text(bytes: Vec<u8>) -> Result<String, Vec<u8>> {
    if bytes.starts_with("\u{feff}".as_bytes()) || memchr::memchr2(0, b'\r', &bytes).is_some() {
        return Err(bytes);
    }
    String::from_utf8(bytes).map_err(FromUtf8Error::into_bytes)
}

/// A miss in text whose encoding is a guess shows nothing about characters beyond ASCII. Nor does it
/// if the guess has swallowed or garbled what `is_there_without_guess` finds.
pub(crate) fn confirm_absence(
    encoding: Encoding,
    is_ascii: bool,
    is_there_without_guess: impl FnOnce() -> bool,
) -> Result<(), Error> {
    if encoding.is_guess && (!is_ascii || is_there_without_guess()) {
        Err(Error::GuessedEncoding(encoding.name))
    } else {
        Ok(())
    }
}

/// Where `text` holds `wanted`, and with `word` as whole tokens.
pub(crate) fn places(text: &str, wanted: &str, word: bool) -> impl Iterator<Item = usize> {
    let mut from = 0;
    let starts = std::iter::from_fn(move || {
        let at = from + text[from..].find(wanted).filter(|_| from < text.len())?;
        from = text.ceil_char_boundary(at + 1);
        Some(at)
    });
    starts.filter(move |&at| Edges::of(word).allow(Syntax::Prose, text, at..at + wanted.len()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn hits(pattern: &Pattern, mut text: &str, piece: usize) -> Vec<(u64, Option<String>)> {
        let mut hits = Vec::new();
        let read = |out: &mut String| {
            let (head, rest) = text.split_at(text.ceil_char_boundary(piece));
            out.push_str(head);
            text = rest;
            Ok(!rest.is_empty())
        };
        let found = |hit: Hit| {
            hits.push((hit.line, (!hit.clipped).then_some(hit.text)));
            ControlFlow::Continue(())
        };
        pattern.search(Syntax::Prose, read, found).unwrap();
        hits
    }

    proptest! {
        #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

        #[test]
        fn nothing_is_absent_that_reading_the_bytes_would_find(
            start in r"(\u{feff}|a|b|é|\r|\n|\x00){0,5}", stray in prop::option::of(0x80..=0xffu8),
            needle in r"\^?[abé\n]{1,2}\$?", regex: bool,
        ) {
            let bytes = [start.as_bytes(), stray.as_slice(), "\n# padding".repeat(60).as_bytes()].concat();
            let Ok(pattern) = Pattern::new(&needle, regex, false) else { return Ok(()) };
            if as_plain_text(bytes.clone()).is_ok_and(|text| pattern.is_absent_from(&text)) {
                let (text, encoding) = text::decode(&bytes, None).unwrap();
                prop_assert!(!encoding.is_guess && hits(&pattern, &text, 4096).is_empty());
            }
        }

        #[test]
        fn streaming_finds_what_reading_it_whole_would(
            parts in prop::collection::vec((prop_oneof![0..4usize, 0..6000usize, Just(WHOLE_LINE / 2 - 2)], "[ab\n]{0,6}"), 0..16),
            needle in "[ab]{1,3}",
            piece in 500..20_000usize,
        ) {
            let text: String = parts.iter().map(|(gap, part)| "ż".repeat(*gap) + part).collect();
            let matching = (1..).zip(text.lines()).filter(|(_, line)| line.contains(&needle));
            let expected: Vec<_> = matching.map(|(n, line)| (n, (line.len() <= WHOLE_LINE).then(|| line.to_owned()))).collect();
            prop_assert!(hits(&Pattern::new(&needle, false, false).unwrap(), &text, piece) == expected);
            prop_assert!(hits(&Pattern::new(&needle, true, false).unwrap(), &text, piece) == expected);
        }
    }
}
