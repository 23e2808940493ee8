//! Applies a regular expression to each line.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use fancy_regex::{CompileError, Expr, Regex, RegexBuilder};
use text::Syntax;

use super::hit::Hit;
use super::{Edges, python};
use crate::Error;

/// A regex needs its whole line in memory.
const MAX_LINE: usize = 4 << 20;
/// One that backtracks also needs a stack, of many times the line's size.
const MAX_BACKTRACKED_LINE: usize = 128 << 10;
/// In less text than this, compiling a prefilter costs more than it saves.
const PREFILTERED: usize = 512;

/// Nested repeats multiply, so a short pattern can compile to any size.
const MAX_COMPILED: usize = 10 << 20;

#[derive(Debug, thiserror::Error)]
pub enum RegexError {
    #[error("invalid regex: {0}")]
    Syntax(#[from] python::SyntaxError),
    /// Without its position, which is one in the translated pattern that the caller never saw.
    #[error("invalid regex: {0}")]
    Parse(fancy_regex::ParseError),
    #[error("invalid regex: compiled, it is larger than the limit of {} MiB", MAX_COMPILED >> 20)]
    TooLarge,
    #[error("invalid regex: {0}")]
    Compile(#[source] Box<fancy_regex::Error>),
    #[error("the regex matches any text, so a match would show nothing")]
    MatchesAnything,
    #[error("the regex gave up on line {0}: {1}")]
    GaveUp(u64, #[source] Box<fancy_regex::Error>),
    #[error("line {number} is over the limit of {limit} for this regex; search for exact text")]
    LongLine { number: u64, limit: String },
}

impl From<fancy_regex::Error> for RegexError {
    fn from(error: fancy_regex::Error) -> Self {
        match error {
            fancy_regex::Error::ParseError(_, why) => Self::Parse(why),
            fancy_regex::Error::CompileError(why) if is_too_large(&why) => Self::TooLarge,
            other => Self::Compile(other.into()),
        }
    }
}

pub(crate) struct LineRegex {
    /// It names no character beyond ASCII, not even by its number.
    pub(super) is_ascii: bool,
    regex: Regex,
    /// For whole tokens: the same, held to word boundaries, so that `a|ab` can go on to `ab`.
    bounded: Option<Regex>,
    edges: Edges,
    max_line: usize,
    /// Matches many lines at once, wherever `regex` matches one of them. Most text has no match,
    /// and is passed over far sooner than line by line.
    prefilter: OnceLock<Option<regex::Regex>>,
}

impl LineRegex {
    pub(super) fn new(pattern: &str, edges: Edges) -> Result<Self, RegexError> {
        let translated = python::translate(pattern)?;
        let compile = |pattern: &str| {
            RegexBuilder::new(pattern)
                .delegate_size_limit(MAX_COMPILED)
                .build()
                .map_err(RegexError::from)
        };
        let regex = compile(&translated)?;
        let edge = r"(?:\b{start-half}|\b{end-half})";
        let bounded = (edges == Edges::Tokens)
            .then(|| compile(&format!("{edge}(?:{translated}){edge}")))
            .transpose()?;
        let backtracks = |part: &Expr| {
            matches!(
                part,
                Expr::LookAround(..)
                    | Expr::Backref { .. }
                    | Expr::AtomicGroup(_)
                    | Expr::Conditional { .. }
            )
        };
        let linear = Expr::parse_tree(&translated)
            .is_ok_and(|tree| !backtracks(&tree.expr) && !tree.expr.has_descendant(backtracks));
        let is_ascii = pattern.is_ascii()
            && ![r"\x", r"\u", r"\U", r"\2", r"\3"].iter().any(|escape| pattern.contains(escape));
        let regex = Self {
            is_ascii,
            regex,
            bounded,
            edges,
            prefilter: OnceLock::new(),
            max_line: if linear { MAX_LINE } else { MAX_BACKTRACKED_LINE },
        };
        if matches_anything(&regex.regex) {
            return Err(RegexError::MatchesAnything);
        }
        Ok(regex)
    }

    pub(super) fn search(
        &self,
        syntax: Syntax,
        mut read: impl FnMut(&mut String) -> Result<bool, text::Error>,
        mut found: impl FnMut(Hit) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (mut window, mut number) = (String::new(), 0);
        loop {
            let unfinished = window.len();
            let more = read(&mut window)?;
            let last_end =
                || window[unfinished..].rfind('\n').map_or(0, |newline| unfinished + newline + 1);
            let whole = if more { last_end() } else { window.len() };
            if self.may_match(&window[..whole]) {
                for line in window[..whole].split_terminator('\n') {
                    number += 1;
                    if self.find(syntax, number, line)?.is_some_and(|hit| found(hit).is_break()) {
                        return Ok(());
                    }
                }
            } else {
                number += super::literal::count_lines(&window.as_bytes()[..whole]);
            }
            if !more {
                return Ok(());
            }
            window.drain(..whole);
            self.within_limit(number + 1, &window)?;
        }
    }

    /// Not if a line could be past the limit, since that is an error.
    pub(super) fn is_absent_from(&self, lines: &str) -> bool {
        lines.len() <= self.max_line && !self.may_match(lines)
    }

    fn may_match(&self, lines: &str) -> bool {
        let compile = || {
            // These would mean the ends of the text, and not of a line.
            let (pattern, ends) = (self.regex.as_str(), [r"\A", r"\z", "-m", "-im", "-sm"]);
            let is_alike = self.max_line == MAX_LINE && !ends.iter().any(|it| pattern.contains(it));
            is_alike.then(|| regex::Regex::new(&format!("(?m){pattern}")).ok())?
        };
        lines.len() < PREFILTERED
            || self.prefilter.get_or_init(compile).as_ref().is_none_or(|it| it.is_match(lines))
    }

    fn find(&self, syntax: Syntax, number: u64, line: &str) -> Result<Option<Hit>, Error> {
        self.within_limit(number, line)?;
        let gave_up = |error| RegexError::GaveUp(number, Box::new(error));
        for regex in [&self.regex].into_iter().chain(&self.bounded) {
            let mut from = 0;
            while let Some(found) = regex.find_from_pos(line, from).map_err(gave_up)? {
                if self.edges.allow(syntax, line, found.range()) {
                    return Ok(Some(Hit::around(number, line, found.range())));
                }
                if found.start() == line.len() {
                    break;
                }
                from = line.ceil_char_boundary(found.start() + 1);
            }
        }
        Ok(None)
    }

    fn within_limit(&self, number: u64, line: &str) -> Result<(), Error> {
        if line.len() <= self.max_line {
            return Ok(());
        }
        let limit = if self.max_line == MAX_LINE {
            format!("{} MiB", MAX_LINE >> 20)
        } else {
            format!("{} KiB", self.max_line >> 10)
        };
        Err(RegexError::LongLine { number, limit }.into())
    }
}

/// Whether every match of `pattern` would hold a line end, which no line does.
pub(crate) fn needs_line_end(pattern: &str) -> bool {
    fn needs(expression: &Expr) -> bool {
        match expression {
            Expr::Literal { val, .. } => val.contains(['\n', '\r']),
            Expr::Concat(parts) => parts.iter().any(needs),
            Expr::Alt(choices) => choices.iter().all(needs),
            Expr::Group(inner) => needs(inner),
            Expr::Repeat { child, lo, .. } => *lo > 0 && needs(child),
            _ => false,
        }
    }
    python::translate(pattern)
        .is_ok_and(|it| Expr::parse_tree(&it).is_ok_and(|tree| needs(&tree.expr)))
}

fn is_too_large(error: &CompileError) -> bool {
    matches!(error, CompileError::InnerError(inner) if inner.size_limit().is_some())
}

/// Tries lines that have nothing in common.
fn matches_anything(regex: &Regex) -> bool {
    let passes = |regex: &Regex| {
        let characters = (' '..='~').chain(['\t', 'é', '中']);
        let long = std::iter::once_with(|| characters.clone().cycle().take(2000).collect());
        let mut lines =
            [String::new()].into_iter().chain(characters.clone().map(String::from)).chain(long);
        lines.all(|line| regex.is_match(&line).unwrap_or(false))
    };
    if !passes(regex) {
        return false;
    }
    // No such line would fail `^(?!import)`. So an anchored pattern must also get by without its
    // negative tests. Literals are all escapes by now, so these replacements touch only syntax.
    let pattern = regex.as_str();
    let anchored =
        ["^", "$", r"\A", r"\z"].iter().any(|anchor| pattern.replace("[^", "").contains(anchor));
    let positive = pattern.replace("(?!", r"(?:[^\s\S]").replace("(?<!", r"(?:[^\s\S]");
    !anchored || Regex::new(&positive).is_ok_and(|positive| passes(&positive))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, line: &str) -> bool {
        LineRegex::new(pattern, Edges::Anywhere)
            .unwrap_or_else(|error| panic!("{pattern}: {error}"))
            .find(Syntax::Prose, 1, line)
            .unwrap()
            .is_some()
    }

    #[test]
    fn a_pattern_means_what_it_does_in_python() {
        for (pattern, hit, miss) in [
            (r"\<div\>", "a <div>", "a div b"),
            (r"^[a&&b]$", "&", "c"),
            (r"^[a~~b]$", "~", "c"),
            (r"^[+--]$", ",", "a"),
            (r"^[[a]b]$", "[b]", "a"),
            (r"^[]a]$", "]", "b"),
            (r"^[^]a-]$", "b", "-"),
            (r"^[\w-]+$", "a-b", "a b"),
            (r"^[\b]$", "\x08", "b"),
            (r"^a{,2}$", "aa", "aaa"),
            (r"a{ 1}", "a{ 1}", "a"),
            (r"^f\(\) {}$", "f() {}", "f() "),
            (r"\b{start}", "a{start}", "a"),
            (r"end\Z", "the end", "end."),
            (r"\101\x42\u0043\U00000044\0?", "ABCD", "ABC"),
            (r"(\w)\1", "book", "bok"),
            (r"(?P<q>['`]).*(?P=q)", "`a`", "`a'"),
            (r"(?<!no )way(?= out)", "a way out", "no way out"),
            (r"(?i)ÉTÉ", "été", "ete"),
            (r"(?x) a [ ] b \# # a [comment", "a b#", "ab#"),
            (r"a(?#[note)b", "ab", "a b"),
            (r"^\s$", "\x1f", "a"),
            (r"^$", "", "a"),
            (r"^\s*$", " ", "a"),
            (r"^(?!import\s)", "from", "import os"),
            (r"^(?!.*\bTODO\b)", "done", "a TODO"),
            (r"(?<!\d{4})$", "a", "in 1999"),
            (r"^.{0,3}$", "abc", "abcd"),
        ] {
            assert!(matches(pattern, hit) && !matches(pattern, miss), "{pattern}");
        }
    }

    #[test]
    fn what_cannot_keep_its_meaning_is_refused() {
        for pattern in [
            r"[[:alpha:]]",
            r"\h",
            r"\N{DASH}",
            r"(?a)\w",
            r"(?U)a+",
            r"[\d-z]",
            r"[z-a]",
            "a{2,1}",
            "(*FAIL)",
            "[a",
            "(",
            r"a\",
        ] {
            let refusal =
                LineRegex::new(pattern, Edges::Anywhere).err().map(|error| error.to_string());
            assert!(refusal.is_some_and(|why| why.starts_with("invalid regex")), "{pattern}");
        }
    }

    #[test]
    fn a_pattern_that_cannot_fail_is_refused() {
        for pattern in [
            "zzz|", "z*", "^", "$", ".*", "^.*$", "(foo)?", "|a", "(?:)", "(?=a)|", r"^\s*",
            "x{0}", "(?!a)", "^(?!a)|",
        ] {
            let refusal =
                LineRegex::new(pattern, Edges::Anywhere).err().map(|error| error.to_string());
            assert!(refusal.is_some_and(|why| why.contains("any text")), "{pattern}");
        }
    }

    #[test]
    fn a_pattern_that_no_single_line_can_match_is_known() {
        for pattern in [r"on:\n\s+push", "a\nb", r"\r$", r"(a\n|\x0ab)+"] {
            assert!(needs_line_end(pattern), "{pattern}");
        }
        for pattern in [r"a[^\n]*b", r"a(\n|$)", r"a\n?", r"a\\n", "(?x)a\nb"] {
            assert!(!needs_line_end(pattern), "{pattern}");
        }
    }

    #[test]
    fn the_prefilter_passes_over_no_line_that_matches() {
        let lines = format!("{0}import os\n{0}", "# padding\n".repeat(PREFILTERED));
        for pattern in ["^import os$", r"\Aimport", r"os\Z", "(?-m:^import)", r"(?<!\s)import"] {
            assert!(
                LineRegex::new(pattern, Edges::Anywhere).unwrap().may_match(&lines),
                "{pattern}"
            );
        }
        assert!(!LineRegex::new("^os", Edges::Anywhere).unwrap().may_match(&lines));
    }
}
