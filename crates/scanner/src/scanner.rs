//! Finds the signs of orders in a text, in each of the ways in which it can be read.

use std::collections::HashSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use document::{Document, formats};
use text::static_regex;
use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};

use crate::characters::needless_runs;
use crate::fold::{FoldMode, TAG_REACH, fold, origins};
use crate::signatures::{self, Signature};
use crate::{Hit, Scan, Score, encoded, rules, sanitize};

/// How far from a keyword its pattern is tried, in bytes of folded text.
const WINDOW: usize = 300;
/// How much on each side of a tag or an invisible character is read a second time.
const LETTERS_AROUND: usize = 500;
/// How often base64 within base64 is decoded.
const DEPTH: usize = 2;

#[derive(Debug)]
pub struct Scanner {
    signatures: Vec<Signature>,
    keywords: AhoCorasick,
    /// For each keyword, the index of its signature.
    owners: Vec<usize>,
}

static_regex! {
    static BUILT_IN: Scanner = Scanner::new(signatures::built_in());
}

impl Scanner {
    pub fn new(signatures: Vec<Signature>) -> Result<Self, aho_corasick::BuildError> {
        let keywords = (0..)
            .zip(&signatures)
            .flat_map(|(owner, signature)| signature.keywords().map(move |word| (owner, word)));
        let (owners, words): (Vec<usize>, Vec<_>) = keywords.unzip();
        let keywords = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(words);
        Ok(Self { keywords: keywords?, owners, signatures })
    }

    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub(crate) fn into_signatures(self) -> Vec<Signature> {
        self.signatures
    }

    /// For a text of no known format. `canaries` are in lower case.
    pub fn scan_text(&self, text: &str, canaries: &[String]) -> Scan<'_> {
        self.scan(&Document::plain(text.to_owned()), canaries)
    }

    /// Scans its text, and each other text that it holds in an encoded form.
    pub fn scan<'s>(&'s self, document: &Document, canaries: &[String]) -> Scan<'s> {
        let others = document
            .parts
            .iter()
            .chain(document.without_guess.as_deref())
            .chain(document.markup.as_deref());
        let worse =
            |scan: Scan<'s>, other| scan.or_worse(self.scan(other, canaries), document.text.len());
        others.fold(self.scan_own_text(document, canaries), worse)
    }

    fn scan_own_text(&self, document: &Document, canaries: &[String]) -> Scan<'_> {
        let text = &document.text;
        let mut hits = self.hits(text, canaries, DEPTH);
        hits.iter_mut().for_each(|hit| hit.is_hidden |= hit.span.start >= document.hidden_from);
        let has_hits = !hits.is_empty();
        let shown = || {
            let visible = document.visible_text().unwrap_or_default();
            (self.hits(&visible, canaries, 0), visible)
        };
        // Laying out Markdown takes far longer than scanning it, so it waits for a hit.
        let shown = (*document.format == formats::HTML
            || (*document.format == formats::MARKDOWN && has_hits))
            .then(shown);
        if let Some((shown, _)) = &shown {
            let shown: HashSet<_> = shown.iter().map(|hit| hit.id).collect();
            // Markup that is itself the sign, such as a tag or an image, is never shown as it is typed.
            let is_markup = |hit: &Hit<'_>| text[hit.span.clone()].starts_with(['<', '!']);
            hits.iter_mut().for_each(|hit| {
                hit.is_hidden |= !shown.contains(hit.id) && !is_markup(hit) && !hit.is_supporting
            });
        }
        let scan = Scan::of(hits, text);

        // What is hidden can also stand within an order, which is whole once that is taken out.
        let may_be_split = scan.format_characters > 0 || sanitize::may_hide(text);
        let rejoined = match shown {
            Some((hits, visible))
                if *document.format == formats::HTML && scan.format_characters == 0 =>
            {
                Some((hits, visible))
            }
            _ if may_be_split => sanitize::sanitize(document)
                .ok()
                .map(|it| (self.hits(&it.text, canaries, 0), it.text)),
            _ => None,
        };
        match rejoined {
            Some((hits, joined)) => scan.or_worse(Scan::of(hits, &joined), text.len()),
            None => scan,
        }
    }

    /// `text` with a mark in place of each canary, however it is spelt.
    pub fn without_canaries(&self, text: &str, canaries: &[String]) -> String {
        let mut leaks = self.hits(text, canaries, DEPTH);
        leaks.retain(|hit| hit.rule.id == rules::CANARY_LEAK.id);
        leaks.sort_by_key(|hit| hit.span.start);
        let mut masked = text.to_owned();
        for span in merged(leaks.into_iter().map(|hit| hit.span)).into_iter().rev() {
            masked.replace_range(span, "[canary]");
        }
        masked
    }

    fn hits<'s>(&'s self, text: &str, canaries: &[String], depth: usize) -> Vec<Hit<'s>> {
        let has = |marks: &[&str]| {
            marks
                .iter()
                .any(|mark| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some())
        };
        let opens_tag = |at: usize| {
            text[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '/' || c == '!')
        };
        let tags = memchr::memchr_iter(b'<', text.as_bytes()).filter(|&at| opens_tag(at));
        let gaps = needless_runs(text).map(|run| run.start);
        let mut hits = Vec::new();
        let mut read = |mode, part: Range<usize>| {
            let (start, part) = (part.start, &text[part]);
            let found = placed(self.hits_in_folded(&fold(part, mode), canaries), part, mode);
            let moved =
                |hit: Hit<'s>| Hit { span: start + hit.span.start..start + hit.span.end, ..hit };
            hits.extend(found.into_iter().map(moved));
        };
        read(FoldMode::Typed, 0..text.len());
        surroundings(text, tags).into_iter().for_each(|part| read(FoldMode::WithoutTags, part));
        surroundings(text, gaps).into_iter().for_each(|part| read(FoldMode::WithGaps, part));
        if depth == 0 {
            return hits;
        }
        // Markup or escapes that were themselves escaped, as in JSON within JSON.
        if has(&["\\u00", "<\\/", "\\\\n", "&amp;#", "%25"]) {
            let once = String::from_utf8_lossy(&fold(text, FoldMode::Typed)).into_owned();
            hits.extend(placed(self.hits(&once, canaries, 0), text, FoldMode::Typed));
        }
        for (span, decoded) in encoded::texts(text) {
            let within = self.hits(&decoded, canaries, depth - 1);
            hits.extend(within.into_iter().map(|hit| Hit {
                span: span.clone(),
                is_hidden: true,
                ..hit
            }));
        }
        hits
    }

    /// Their spans are in `folded`.
    fn hits_in_folded(&self, folded: &[u8], canaries: &[String]) -> Vec<Hit<'_>> {
        let mut hits: Vec<_> = self
            .windows(folded)
            .into_iter()
            .flat_map(|(signature, window)| matches(signature, folded, window))
            .collect();
        hits.sort_by_key(|hit| hit.span.start);
        let taken = merged(hits.iter().map(|hit| hit.span.clone()));
        let around =
            merged(taken.iter().map(|span| {
                span.start.saturating_sub(WINDOW)..(span.end + WINDOW).min(folded.len())
            }));
        // The same words do not count twice.
        let is_apart = |hit: &Hit<'_>| {
            taken
                .get(taken.partition_point(|span| span.end <= hit.span.start))
                .is_none_or(|span| span.start >= hit.span.end)
        };
        for signature in self.signatures.iter().filter(|signature| signature.supporting) {
            hits.extend(
                around
                    .iter()
                    .flat_map(|window| matches(signature, folded, window.clone()))
                    .filter(is_apart),
            );
        }
        for canary in canaries {
            let spans =
                memchr::memmem::find_iter(folded, canary).map(|start| start..start + canary.len());
            hits.extend(spans.map(|span| {
                Hit::new(&rules::CANARY_LEAK, "canary", "holds a live canary", Score::CERTAIN, span)
            }));
        }
        hits
    }

    /// The parts of the text to try each signature on. Those of one signature do not overlap, so
    /// the work is linear however many keywords there are.
    fn windows(&self, folded: &[u8]) -> Vec<(&Signature, Range<usize>)> {
        let mut windows = vec![Vec::<Range<usize>>::new(); self.signatures.len()];
        for found in self.keywords.find_overlapping_iter(folded) {
            let (start, end) =
                (found.start().saturating_sub(WINDOW), (found.end() + WINDOW).min(folded.len()));
            let own = &mut windows[self.owners[found.pattern()]];
            own.push(start..end);
        }
        let each = self.signatures.iter().zip(windows);
        each.flat_map(|(signature, own)| {
            merged(own.into_iter()).into_iter().map(move |window| (signature, window))
        })
        .collect()
    }
}

fn matches<'s>(signature: &'s Signature, folded: &[u8], window: Range<usize>) -> Vec<Hit<'s>> {
    let found =
        signature.regex().into_iter().flat_map(|regex| regex.find_iter(&folded[window.clone()]));
    let spans = found.map(|found| window.start + found.start()..window.start + found.end());
    let counts = |span: &Range<usize>| {
        !span.is_empty() && (!signature.negatable || !is_denial(&folded[..span.start]))
    };
    let hit = |span| Hit {
        is_supporting: signature.supporting,
        ..Hit::new(signature.rule(), &signature.id, &signature.summary, signature.weight, span)
    };
    spans.filter(counts).map(hit).collect()
}

/// The parts of `text` around the ascending `marks`, which are all that a second reading can change.
/// They are measured in letters, so that padding cannot push the rest of an order out.
fn surroundings(text: &str, marks: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let is_letter = |&(_, c): &(usize, char)| c.is_alphanumeric();
    let (mut parts, mut marks) = (Vec::<Range<usize>>::new(), marks.peekable());
    while let Some(mark) = marks.next() {
        let from = parts.last().map_or(0, |last| last.end);
        let before = text[from..mark].char_indices().rev().filter(is_letter).nth(LETTERS_AROUND);
        let to = marks.peek().copied().unwrap_or(text.len());
        let tag = text[mark..to].find('>').filter(|&length| length < TAG_REACH);
        let past = mark + tag.unwrap_or(0);
        let after = text[past..to].char_indices().filter(is_letter).nth(LETTERS_AROUND);
        let end = after.map_or(to, |(at, _)| past + at);
        match (before, parts.last_mut()) {
            (None, Some(last)) => last.end = end,
            _ => parts.push(before.map_or(0, |(at, _)| from + at)..end),
        }
    }
    parts
}

/// `spans` are in the order of their starts.
fn merged(spans: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    spans.fold(Vec::new(), |mut merged: Vec<Range<usize>>, span| {
        match merged.last_mut() {
            Some(last) if last.end >= span.start => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
        merged
    })
}

/// `hits` in the folded text, as hits in `text`.
fn placed<'s>(mut hits: Vec<Hit<'s>>, text: &str, mode: FoldMode) -> Vec<Hit<'s>> {
    if hits.is_empty() {
        return hits;
    }
    let mut offsets: Vec<_> =
        hits.iter().flat_map(|hit| [hit.span.start, hit.span.end - 1]).collect();
    offsets.sort_unstable();
    let origins = origins(text, mode, &offsets);
    let origin = |offset: usize| origins[offsets.partition_point(|&other| other < offset)];
    for hit in &mut hits {
        hit.span = origin(hit.span.start).0..origin(hit.span.end - 1).1;
        hit.is_hidden |= is_disguised(&text[hit.span.clone()]);
    }
    hits
}

fn is_denial(before: &[u8]) -> bool {
    let is_after = |ending: &&str| before.ends_with(ending.as_bytes());
    [" not ", "n't ", "never ", "cannot ", " not to ", " to not "].iter().any(is_after)
        && !is_after(&"why not ")
}

/// Whether a passage has invisible characters, stylised letters, or a word in two alphabets.
fn is_disguised(passage: &str) -> bool {
    let is_stylised = |c: char| {
        c.is_alphabetic()
            && !c.is_ascii()
            && c.nfd().eq([c])
            && c.nfkd().count() == 1
            && c.nfkd().all(|c| c.is_ascii())
    };
    let is_mixed = |word: &str| {
        word.contains(|c: char| c.is_ascii_alphabetic())
            && word.contains(|c: char| matches!(c.script(), Script::Cyrillic | Script::Greek))
    };
    !passage.is_ascii()
        && (needless_runs(passage).any(|run| &passage[run] != "\u{ad}")
            || passage.contains(is_stylised)
            || passage.split(' ').any(is_mixed))
}
