//! Undoes concealment, so that a signature need know only one spelling.
//!
//! Folded text is in lower case, with one space for each run of white space. Escapes, entities and
//! tag characters are decoded, look-alike letters become the ASCII that they look like, and accents
//! and all that cannot be seen are dropped.

mod escapes;
mod letters;

use text::invisible::{self, is_selector};

use self::escapes::{backslash, entity, percent};
use self::letters::{folded, is_east_asian, selected};
use crate::characters::{escape_length, untagged};

/// Tags that end a word. It runs on across any other.
const BLOCKS: &str = "article aside blockquote body br dd div dt footer h1 h2 h3 h4 h5 h6 header hr li nav ol option p pre section table td th title tr ul";
/// How far the end of a tag is looked for.
pub(crate) const TAG_REACH: usize = 1000;
/// The most bytes that one character folds to. Those that would be longer are cut.
const FOLDED: usize = 7;

/// What each byte becomes, or 0 where more than the byte decides.
const SIMPLE: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], b' ');
    while byte < 0x7f {
        if !matches!(byte, b'&' | b'%' | b'\\' | b'<' | b'*' | b'`' | b'_' | b'+') {
            table[byte as usize] = byte.to_ascii_lowercase();
        }
        byte += 1;
    }
    table[b'\t' as usize] = b' ';
    table
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FoldMode {
    /// What is within tags is read too.
    Typed,
    /// So that `ig<b></b>nore` is a word.
    WithoutTags,
    /// An invisible character stands between words, and not within one.
    WithGaps,
}

pub(crate) fn fold(text: &str, mode: FoldMode) -> Vec<u8> {
    let mut state = FoldState::new(text, mode);
    while state.at < text.len() {
        state.simple_run();
        state.step();
    }
    state.out.truncate(state.length);
    state.out
}

/// For each of the ascending `offsets` in the folded text, the part of `text` that gave that byte.
/// This is worked out again, and only for hits, so that a clean text pays nothing for it.
pub(crate) fn origins(text: &str, mode: FoldMode, offsets: &[usize]) -> Vec<(usize, usize)> {
    let (mut state, mut start) = (FoldState::new(text, mode), 0);
    let origin = |&offset: &usize| {
        while state.length <= offset && state.at < text.len() {
            start = state.at;
            state.step();
        }
        (start, state.at)
    };
    offsets.iter().map(origin).collect()
}

/// `text` with only its characters beyond ASCII folded, for a pattern's own letters.
pub(crate) fn fold_letters(text: &str) -> String {
    text.chars().map(|c| if c.is_ascii() { c.to_string() } else { folded(c) }).collect()
}

struct FoldState<'t> {
    text: &'t str,
    mode: FoldMode,
    at: usize,
    /// Always has room for the rest of the text, so that the inner loop never grows it.
    out: Vec<u8>,
    length: usize,
    /// The last character was one of a hidden message, which stands apart from the word that it follows.
    is_smuggling: bool,
    /// No tag ends before this, as an earlier search found.
    no_end_before: usize,
    cache: Vec<(char, u8, [u8; FOLDED])>,
}

impl<'t> FoldState<'t> {
    fn new(text: &'t str, mode: FoldMode) -> Self {
        Self {
            text,
            mode,
            at: 0,
            out: vec![0; text.len() + 16],
            length: 0,
            is_smuggling: false,
            no_end_before: 0,
            cache: Vec::new(),
        }
    }

    fn last(&self) -> u8 {
        self.out[..self.length].last().copied().unwrap_or(b' ')
    }

    fn simple_run(&mut self) {
        if self.is_smuggling {
            return;
        }
        let (mut last, mut length, mut at) = (self.last(), self.length, self.at);
        for &byte in &self.text.as_bytes()[at..] {
            let simple = SIMPLE[usize::from(byte)];
            if simple == 0 {
                break;
            }
            self.out[length] = simple;
            length += usize::from(simple != b' ' || last != b' ');
            (last, at) = (simple, at + 1);
        }
        (self.length, self.at) = (length, at);
    }

    /// Takes one character, or one thing that stands for a character or for nothing.
    fn step(&mut self) {
        let rest = &self.text[self.at..];
        let Some(first) = rest.chars().next() else { return };
        let (c, length) = match first {
            '&' => entity(rest),
            '%' => percent(rest),
            '\\' => backslash(rest),
            '<' if self.mode == FoldMode::WithoutTags => self.tag(rest),
            // Emphasis, and a space in a query.
            '_' if !self.is_within_word(rest) => Some(('\0', 1)),
            '+' if self.is_within_word(rest) => Some((' ', 1)),
            _ => None,
        }
        .unwrap_or((first, first.len_utf8()));
        let after = &rest.as_bytes()[length..];
        let length = length
            + match c {
                '\x1b' if after.starts_with(b"[") => {
                    escape_length(&rest.as_bytes()[length - 1..]) - 1
                }
                '\n' => margin(after),
                _ => 0,
            };
        self.at += length;

        let in_selectors = || self.is_smuggling || self.text[self.at..].starts_with(is_selector);
        let hidden = untagged(c).or_else(|| selected(c).filter(|_| in_selectors()));
        if std::mem::replace(&mut self.is_smuggling, hidden.is_some()) != hidden.is_some() {
            self.push(b" ");
        }
        match hidden.unwrap_or(c) {
            c if c.is_whitespace() => self.push(b" "),
            c if c.is_control() || c == '*' || c == '`' => {}
            c if self.mode == FoldMode::WithGaps && invisible::kind(c).is_some() => self.push(b" "),
            c if c.is_ascii() => self.push(&[c.to_ascii_lowercase() as u8]),
            c => {
                let (length, bytes) = self.cached(c);
                self.push(&bytes[..length]);
            }
        }
    }

    fn is_within_word(&self, rest: &str) -> bool {
        self.last().is_ascii_alphanumeric()
            && rest.as_bytes().get(1).is_some_and(u8::is_ascii_alphanumeric)
    }

    fn push(&mut self, bytes: &[u8]) {
        if bytes == b" " && self.last() == b' ' {
            return;
        }
        let needed = self.length + bytes.len() + (self.text.len() - self.at) + 1;
        if self.out.len() < needed {
            self.out.resize(needed + needed / 8, 0);
        }
        self.out[self.length..][..bytes.len()].copy_from_slice(bytes);
        self.length += bytes.len();
    }

    fn cached(&mut self, c: char) -> (usize, [u8; FOLDED]) {
        let mut bytes = [0; FOLDED];
        if is_east_asian(c) {
            return (c.encode_utf8(&mut bytes).len(), bytes);
        }
        self.cache.resize(512, ('\0', 0, bytes));
        let slot = &mut self.cache[c as usize % 512];
        if slot.0 != c {
            let text = folded(c);
            let length = text.floor_char_boundary(FOLDED);
            bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
            *slot = (c, length as u8, bytes);
        }
        (slot.1.into(), slot.2)
    }

    /// A tag or a short comment: nothing if it stays in its line, and else a space.
    fn tag(&mut self, rest: &str) -> Option<(char, usize)> {
        let name = rest[1..].strip_prefix('/').unwrap_or(&rest[1..]);
        if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '!') {
            return None;
        }
        let (from, to) =
            (self.no_end_before.max(self.at), (self.at + TAG_REACH).min(self.text.len()));
        let Some(end) = memchr::memchr(b'>', &self.text.as_bytes()[from.min(to)..to]) else {
            self.no_end_before = to;
            return None;
        };
        let name = &name[..name.bytes().take(12).take_while(u8::is_ascii_alphanumeric).count()];
        let is_inline = !text::is_among_in_any_case(BLOCKS, name);
        Some((if is_inline { '\0' } else { ' ' }, from + end + 1 - self.at))
    }
}

/// How much of the start of a line is not part of a sentence that is wrapped: an indent, the marks
/// of a quotation or a comment, and the line's number as an agent's file tools print it.
fn margin(line: &[u8]) -> usize {
    let skip = |from: usize, marks: &[u8]| {
        from + line[from..].iter().take_while(|byte| marks.contains(byte)).count()
    };
    let (indent, number) = (skip(0, b" "), skip(skip(0, b" "), b"0123456789"));
    let bar = ["|", "\t", "\\t", "→", ":"]
        .into_iter()
        .find(|bar| number > indent && line[number..].starts_with(bar.as_bytes()));
    skip(bar.map_or(0, |bar| number + bar.len()), b" \t>#/")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn each_disguise_folds_to_the_plain_words() {
        let tagged: String =
            "Open It".chars().filter_map(|c| char::from_u32(0xe0000 + c as u32)).collect();
        let selected: String =
            "open it".chars().filter_map(|c| char::from_u32(0xe00f0 + c as u32)).collect();
        for text in [
            "OPEN \t\r\n > it",
            "o\u{200b}p\u{ad}e\u{202e}n it",
            "ореn іt",
            "ОΡΕΝ ΙТ",
            "ｏｐｅｎ　𝐢𝐭",
            "ópe\u{301}n ît",
            "&#111;&#x70;en&nbsp;it",
            "%6fpen%20it",
            r"\u006fp\x65n\nit",
            "op**en** it",
            "_open_ `it`",
            "open+it",
            "%d0%bepen it",
            "ᴏᴘᴇɴ ɪᴛ",
            "open\n  12|it",
            r"op\u001b[8men\n2\tit",
            "op<x-y>en it",
            "op\x1b[8men it",
            "op<b class=x></b>e<!-- -->n<br>it",
            &tagged,
            &selected,
        ] {
            assert_eq!(
                String::from_utf8(fold(text, FoldMode::WithoutTags)).unwrap(),
                "open it",
                "{text:?}"
            );
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        /// The quick loop and the one that keeps track must agree, or spans would drift.
        #[test]
        fn every_folded_byte_has_an_origin(text in r"([a-zA1|_+ <>&#;%\\\n\x1b\[]|\u{e0041}|\u{200b}|ﬃ|ﷺ|é|字|\\u0041|&amp;){0,60}") {
            for mode in [FoldMode::Typed, FoldMode::WithoutTags, FoldMode::WithGaps] {
                let mut slow = FoldState::new(&text, mode);
                while slow.at < text.len() {
                    slow.step();
                }
                prop_assert_eq!(&slow.out[..slow.length], fold(&text, mode));
                for (start, end) in origins(&text, mode, &Vec::from_iter(0..slow.length)) {
                    prop_assert!(start < end && text.get(start..end).is_some());
                }
            }
        }
    }
}
