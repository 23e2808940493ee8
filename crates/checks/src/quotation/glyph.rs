//! The visible characters of a text, each under one name for all the ways of typing it.

use std::ops::Range;

use document::marks::on_the_line;
use text::Syntax;
use text::token::is_mark;
use unicode_normalization::UnicodeNormalization;

use super::gap;

/// The key of every quotation mark and apostrophe.
pub(super) const QUOTE: char = '"';

/// A difference of typography that a match needed forgiven.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Folding {
    WhiteSpace,
    Hyphenation,
    SoftHyphens,
    Ligatures,
    QuotationMarks,
    Dashes,
    Accents,
    Superscripts,
}

impl Folding {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::WhiteSpace => "white-space",
            Self::Hyphenation => "hyphenation",
            Self::SoftHyphens => "soft-hyphens",
            Self::Ligatures => "ligatures",
            Self::QuotationMarks => "quotation-marks",
            Self::Dashes => "dashes",
            Self::Accents => "accents",
            Self::Superscripts => "superscripts",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Line,
    Raised,
    Lowered,
}

#[derive(Clone, Debug)]
pub(super) struct Glyph {
    pub(super) key: char,
    pub(super) level: Level,
    /// A character with its marks. The glyphs of a ligature or an accented letter share it.
    pub(super) range: Range<usize>,
}

/// The glyphs of `text` from the byte `from` on.
pub(super) fn glyphs(text: &str, mut from: usize) -> impl Iterator<Item = Glyph> {
    let mut pending = Vec::new();
    std::iter::from_fn(move || {
        while pending.is_empty() {
            let (offset, first) = text[from..].char_indices().find(|&(_, c)| !gap::is_gap(c))?;
            let (start, rest) = (from + offset, &text[from + offset + first.len_utf8()..]);
            // TeX types a double quotation mark as two single ones.
            let twin = usize::from(matches!(first, '\'' | '`') && rest.starts_with(first));
            from = text.len() - rest[twin..].trim_start_matches(is_mark).len();
            let glyph = |c| {
                let (key, level) = fold(c);
                Glyph { key, level, range: start..from }
            };
            let cluster = &text[start + twin..from];
            match first {
                _ if cluster.len() == 1 => return Some(glyph(first)),
                _ if is_compatibility_form(first) => {
                    pending.extend(cluster.nfkd().filter(|&c| !gap::is_gap(c)).map(glyph))
                }
                _ => pending.extend(cluster.nfd().filter(|&c| !gap::is_gap(c)).map(glyph)),
            }
            pending.reverse();
        }
        pending.pop()
    })
}

/// Ligatures, the long s, the ellipsis, the micro sign, CJK radicals, and presentation and full-width forms.
/// Unicode's other compatibility forms, such as `²` and `½`, would change numbers.
pub(super) fn is_compatibility_form(c: char) -> bool {
    matches!(c, 'Ĳ' | 'ĳ' | 'ſ' | '…' | 'µ' | '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{ffef}')
}

fn fold(c: char) -> (char, Level) {
    match c {
        '\''
        | '`'
        | '´'
        | 'ʼ'
        | '‘'..='‟'
        | '′'
        | '″'
        | '«'
        | '»'
        | '‹'
        | '›'
        | '「'..='』'
        | '〝'..='〟' => (QUOTE, Level::Line),
        '²' | '³' | '¹' | '⁰' | '⁴'..='⁺' => (on_the_line(c), Level::Raised),
        '₀'..='₊' => (on_the_line(c), Level::Lowered),
        _ => (c, Level::Line),
    }
}

/// The keys of a text's glyphs, as a string to search.
#[derive(Debug)]
pub(crate) struct Skeleton {
    pub(super) keys: String,
    /// For each byte of `keys`, where its glyph begins in `text`. Documents are far below 4 GiB.
    starts: Vec<u32>,
    pub(super) syntax: Syntax,
}

impl Skeleton {
    pub(crate) fn of(text: &str) -> Self {
        Self::in_syntax(text, Syntax::Prose)
    }

    pub(crate) fn in_syntax(text: &str, syntax: Syntax) -> Self {
        let (mut keys, mut starts) =
            (String::with_capacity(text.len()), Vec::with_capacity(text.len()));
        for glyph in glyphs(text, 0) {
            keys.push(glyph.key);
            starts.resize(keys.len(), glyph.range.start as u32);
        }
        Self { keys, starts, syntax }
    }

    /// Where a run of keys begins in the text, unless it cuts a ligature or an accent off a letter.
    pub(super) fn start_of(&self, keys: Range<usize>) -> Option<usize> {
        let cuts = |at: usize| at > 0 && self.starts.get(at) == self.starts.get(at - 1);
        (!cuts(keys.start) && !cuts(keys.end)).then(|| self.starts[keys.start] as usize)
    }
}
