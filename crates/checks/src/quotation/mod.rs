//! Finds a quotation in a text, forgiving its typography and nothing else.
//!
//! Both sides are reduced to their [`glyph`]s, which leaves out white space and dashes. A plain
//! substring search on those finds candidates. Each candidate is then held to the rules on what
//! stands between its glyphs ([`align`]) and on where it may begin and end ([`edge`]).

mod align;
mod edge;
mod elision;
mod gap;
mod glyph;
mod nearest;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;

use memchr::memmem::Finder;

pub(crate) use self::elision::Refusal;
use self::glyph::Glyph;
pub(crate) use self::glyph::{Folding, Skeleton};
pub(crate) use self::nearest::nearest;

/// How often one fragment of an elided quotation may occur.
pub(crate) const MAX_PLACES: usize = 100_000;

/// Whether `text` says `quotation`, as `quote` would judge. Bare punctuation must be there exactly.
pub fn has_quotation(text: &str, quotation: &str) -> bool {
    Quotation::new(quotation).map_or_else(
        || text.contains(quotation),
        |quotation| quotation.find(text, &Skeleton::of(text), |_| true).is_ok(),
    )
}

/// Whether two passages differ in nothing but typography.
pub fn same_words(a: &str, b: &str) -> bool {
    let holds = |text: &str, part: &str| {
        Quotation::new(part).is_some_and(|part| {
            part.occurrences(text, &Skeleton::of(text), &|_| true).next().is_some()
        })
    };
    a == b || (holds(a, b) && holds(b, a))
}

/// A quotation that has something to find.
pub(crate) struct Quotation<'a> {
    whole: Fragment<'a>,
    /// The parts between its ellipses. Empty if it has none.
    fragments: Vec<Fragment<'a>>,
    /// Whether it begins, and whether it ends, with an ellipsis.
    open: (bool, bool),
}

struct Fragment<'a> {
    text: &'a str,
    glyphs: Vec<Glyph>,
}

pub(crate) struct Occurrence {
    /// Where each fragment is. What lies between them was left out.
    pub(crate) parts: Vec<Range<usize>>,
    pub(crate) foldings: BTreeSet<Folding>,
}

impl Occurrence {
    pub(crate) fn start(&self) -> usize {
        self.parts.first().map_or(0, |part| part.start)
    }
}

pub(crate) enum Miss<'a> {
    /// This fragment, or the whole quotation, is nowhere.
    Absent(&'a str),
    /// Every fragment is there, but not like this.
    Refused(Refusal),
    /// A fragment has more than [`MAX_PLACES`], so there is no answer.
    TooCommon,
}

impl<'a> Quotation<'a> {
    /// `None` if nothing but white space, dashes and ellipses is quoted.
    pub(crate) fn new(text: &'a str) -> Option<Self> {
        let pieces: Vec<_> = elision::split(text).into_iter().map(Fragment::new).collect();
        let is_empty =
            |piece: Option<&Fragment<'_>>| piece.is_some_and(|piece| piece.glyphs.is_empty());
        let (elides, open) =
            (pieces.len() > 1, (is_empty(pieces.first()), is_empty(pieces.last())));
        let fragments: Vec<_> =
            pieces.into_iter().filter(|piece| !piece.glyphs.is_empty()).collect();
        let has_words = fragments
            .iter()
            .flat_map(|piece| &piece.glyphs)
            .any(|glyph| !glyph.key.is_ascii_punctuation());
        has_words.then(|| Self {
            whole: Fragment::new(text),
            fragments: if elides { fragments } else { Vec::new() },
            open,
        })
    }

    /// Each place at which the whole quotation stands with nothing left out.
    pub(crate) fn occurrences(
        &self,
        text: &str,
        skeleton: &Skeleton,
        allows: &impl Fn(Range<usize>) -> bool,
    ) -> impl Iterator<Item = Occurrence> {
        self.whole.occurrences(text, skeleton, allows)
    }

    /// `skeleton` is that of `text`. `allows` may rule out places for reasons of the document's own.
    pub(crate) fn find(
        &self,
        text: &str,
        skeleton: &Skeleton,
        allows: impl Fn(Range<usize>) -> bool,
    ) -> Result<Occurrence, Miss<'a>> {
        // An ellipsis may be the source's own.
        if let Some(found) = self.whole.occurrences(text, skeleton, &allows).next() {
            return Ok(found);
        }
        let mut places = Vec::new();
        for fragment in &self.fragments {
            let found: Vec<_> = fragment
                .occurrences(text, skeleton, &allows)
                .flat_map(|found| found.parts)
                .take(MAX_PLACES + 1)
                .collect();
            match found.len() {
                0 => return Err(Miss::Absent(fragment.text)),
                1..=MAX_PLACES => places.push(found),
                _ => return Err(Miss::TooCommon),
            }
        }
        if places.is_empty() {
            return Err(Miss::Absent(self.whole.text));
        }
        let parts = elision::chain(text, &places, self.open).map_err(Miss::Refused)?;
        let foldings = self
            .fragments
            .iter()
            .zip(&parts)
            .filter_map(|(fragment, part)| align::at(text, part.start, fragment));
        Ok(Occurrence { foldings: foldings.flat_map(|(_, foldings)| foldings).collect(), parts })
    }
}

impl<'a> Fragment<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, glyphs: glyph::glyphs(text, 0).collect() }
    }

    fn occurrences(
        &self,
        text: &str,
        skeleton: &Skeleton,
        allows: &impl Fn(Range<usize>) -> bool,
    ) -> impl Iterator<Item = Occurrence> {
        let keys: String = self.glyphs.iter().map(|glyph| glyph.key).collect();
        let (finder, mut from) = (Finder::new(&keys).into_owned(), 0);
        let candidates = std::iter::from_fn(move || {
            let at = from + finder.find(skeleton.keys.as_bytes().get(from..)?)?;
            from = at + 1;
            Some(at..at + keys.len())
        });
        candidates.filter_map(move |keys| {
            let (glyphs, foldings) = align::at(text, skeleton.start_of(keys)?, self)?;
            let range = edge::widen_and_check(text, skeleton.syntax, glyphs, self)
                .filter(|range| allows(range.clone()))?;
            Some(Occurrence { parts: vec![range], foldings })
        })
    }
}

/// Each run of characters that `begins` and `continues`. In a script without spaces, each character
/// is a run of its own.
fn runs(
    text: &str,
    begins: impl Fn(char) -> bool,
    continues: impl Fn(char) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(&begins)?;
        let length = text[start..]
            .find(|c| !continues(c) || text::token::is_unspaced(c))
            .unwrap_or(text.len() - start);
        at = text.ceil_char_boundary(start + length.max(1));
        Some(start..at)
    })
}
