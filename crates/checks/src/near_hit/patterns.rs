//! Other readings of the text that was searched for.

use std::path::Path;

use regex::Regex;
use text::{Charsets, Syntax, static_regex};

use super::NearHit;
use crate::search::{Edges, Pattern, needs_line_end};
use crate::{Match, Observer};

static_regex! {
    /// What is common in regular expressions and rare in code. `a | b` and `a[0]` are code.
    static REGEX_SIGN: Regex = Regex::new(
        r"[^\s|]\|[^\s|]|\.[*+]|\\[bdsw.(<]|\[\^?[^\]]*(?:a-[fz]|A-[FZ]|0-9)[^\]]*\]|^\^|[\w)]\$$|^\(\?i\)"
    );
    /// Escapes that grep reads as operators, where Python's meaning is unlikely.
    static GREP_SIGN: Regex =
        Regex::new(r"[^\s*+?|]\\\|(?:[^\s\\]|\\[^s|])|\\<\w|\w\\>|\\\{\d|(?:\]|\\w|\\s)\\\+");
    /// A pattern that says what it means about case.
    static CASE_SIGN: Regex = Regex::new(r"\(\?[a-z-]*i|a-[fz]|A-[FZ]");
}

/// What a check searches for.
#[derive(Clone, Copy)]
pub(crate) struct SearchPattern<'a> {
    pub(crate) pattern: &'a str,
    pub(crate) regex: bool,
    pub(crate) word: bool,
}

impl<'a> SearchPattern<'a> {
    pub(crate) fn exact(text: &'a str, word: bool) -> Self {
        Self { pattern: text, regex: false, word }
    }

    pub(crate) fn why_never_found(self) -> Option<&'static str> {
        (self.regex && needs_line_end(self.pattern)).then_some(
            "a regex is applied to one line at a time, without its line end; exact text may span lines",
        )
    }

    /// The first looser reading for which `find` has a match.
    pub(crate) fn near_hit(
        self,
        source: &str,
        find: impl Fn(&Pattern) -> Option<Match>,
    ) -> Option<NearHit> {
        self.readings()
            .into_iter()
            .find_map(|(reading, pattern)| Some(NearHit::new(reading, &find(&pattern)?, source)))
    }

    /// `is_in_scope` is asked of the line of each match.
    pub(crate) fn near_hit_in_file(
        self,
        path: &Path,
        is_in_scope: impl Fn(u64) -> bool,
        observer: &Observer,
    ) -> Option<NearHit> {
        let name = system::sandbox::slashed(path);
        self.near_hit(&name, |pattern| {
            let mut reader = observer.reader(path, Charsets::Guess).ok()?;
            let hit = pattern.first_hit(
                Syntax::of(&name),
                |text| reader.read_into(text),
                &is_in_scope,
            )?;
            Some(hit.to_match(None))
        })
    }

    pub(crate) fn near_hit_in_text(self, text: &str, source: &str) -> Option<NearHit> {
        self.near_hit(source, |pattern| {
            let read = |out: &mut String| {
                out.push_str(text);
                Ok(false)
            };
            Some(Match {
                place: None,
                ..pattern.first_hit(Syntax::Prose, read, |_| true)?.to_match(None)
            })
        })
    }

    fn readings(self) -> Vec<(&'static str, Pattern)> {
        let Self { pattern, regex, word } = self;
        let (edges, mut readings) = (Edges::of(word), Vec::new());
        let mut add = |reading, pattern: &str, regex, edges| {
            readings.extend(Pattern::with_edges(pattern, regex, edges).map(|it| (reading, it)));
        };
        if GREP_SIGN.is_match(pattern) {
            for has_groups in [true, false] {
                add("as grep would read it", &from_grep(pattern, has_groups), true, edges);
            }
        }
        if !regex && REGEX_SIGN.is_match(pattern) {
            add("as a regular expression", pattern, true, edges);
        }
        if !regex && (pattern.contains(r"\n") || pattern.contains(r"\t")) {
            let unescaped = pattern.replace(r"\n", "\n").replace(r"\t", "\t");
            add("with its escapes read", &unescaped, false, edges);
        }
        let is_deliberate = pattern.contains(['^', '|', '\\']) || pattern.contains(".*");
        if regex && !is_deliberate && pattern.contains(['(', '[', '$', '+', '*', '?']) {
            add("as exact text", pattern, false, edges);
        }
        let edges = if word { edges } else { Edges::WordParts };
        if !regex {
            add("in another case or spacing", &loosened(pattern), true, edges);
        } else if !CASE_SIGN.is_match(pattern) {
            add("in another case", &format!("(?i){pattern}"), true, edges);
        }
        readings
    }
}

/// A regex for `text` in any case, with any spacing between its words and either quotation mark.
fn loosened(text: &str) -> String {
    let (mut regex, mut chars) = (String::from("(?i)"), text.chars().peekable());
    let mut last = ' ';
    while let Some(c) = chars.next() {
        let is_operator = "=:,".contains(c);
        match c {
            // Spaces at its ends are there on purpose.
            ' ' | '\t' if last != ' ' && chars.peek().is_some() => {
                let joins_words =
                    last.is_alphanumeric() && chars.peek().is_some_and(|it| it.is_alphanumeric());
                regex += if joins_words { r"\s+" } else { r"\s*" };
            }
            '"' | '\'' => regex += "[\"']",
            _ if is_operator && last.is_alphanumeric() && chars.peek().is_some() => {
                regex += &format!(r"\s*{c}\s*");
            }
            _ => regex += &regex::escape(c.encode_utf8(&mut [0; 4])),
        }
        last = c;
    }
    regex
}

/// A basic regular expression in Python's syntax. Without `has_groups`, `\(` is a bracket, as it is
/// where the two syntaxes were mixed.
fn from_grep(pattern: &str, has_groups: bool) -> String {
    let (mut python, mut chars) = (String::new(), pattern.chars());
    let is_swapped = |c: char| "|{}+?".contains(c) || (has_groups && "()".contains(c));
    while let Some(c) = chars.next() {
        match (c, (c == '\\').then(|| chars.next()).flatten()) {
            (_, Some('<' | '>')) => python += r"\b",
            (_, Some(escaped)) if is_swapped(escaped) => python.push(escaped),
            (_, Some(escaped)) => python.extend([c, escaped]),
            ('(' | ')', None) if has_groups => python.extend(['\\', c]),
            _ => python.push(c),
        }
    }
    python
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str =
        "import hmac\nrun(eval(x), a[0])\nDEBUG = True\nmode='fast'\nbusDriver\ncurl it\n";

    fn reading(pattern: &str, regex: bool) -> Option<String> {
        SearchPattern { pattern, regex, word: false }
            .near_hit_in_text(TEXT, "a.py")
            .map(|it| it.reading)
    }

    #[test]
    fn a_slip_of_syntax_or_spelling_is_read_as_it_was_meant() {
        for (pattern, regex, expected) in [
            ("eval|exec", false, "as a regular expression"),
            (r"eval\(", false, "as a regular expression"),
            ("^import", false, "as a regular expression"),
            ("run.*x", false, "as a regular expression"),
            (r"eval\|exec", true, "as grep would read it"),
            (r"eval\|exec", false, "as grep would read it"),
            (r"exec\(\|eval\(", true, "as grep would read it"),
            (r"\(eval\|exec\)(", true, "as grep would read it"),
            (r"\<hmac\>", true, "as grep would read it"),
            (r"hmac\nrun", false, "with its escapes read"),
            ("a[0]", true, "as exact text"),
            ("HMAC", false, "in another case or spacing"),
            ("DEBUG=True", false, "in another case or spacing"),
            ("mode = \"fast\"", false, "in another case or spacing"),
            ("DRIVER", false, "in another case or spacing"),
            ("debug|trace", true, "in another case"),
        ] {
            assert_eq!(reading(pattern, regex).as_deref(), Some(expected), "{pattern}");
        }
    }

    #[test]
    fn an_honest_question_has_no_other_reading() {
        for (pattern, regex) in [
            ("USD", false),
            ("MAC", false),
            ("curl | sh", false),
            ("a || x", false),
            ("[ax]", false),
            ("exec(", false),
            (r"curl.*\|\s*sh", true),
            (r"curl \| sh", true),
            ("(?-i:HMAC)", true),
            ("^[A-Z]+ hmac", true),
        ] {
            assert_eq!(reading(pattern, regex), None, "{pattern}");
        }
    }
}
