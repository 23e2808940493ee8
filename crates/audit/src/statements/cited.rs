//! The lines that a `path:line` cites, and whether a name is there.

use std::ops::RangeInclusive;

use checks::{Check, FileLine, Observer};

use crate::check::{self, confirm};
use crate::comment::{self, is_comment};
use crate::identifier;
use crate::rules::{DEAD_NAME, WRONG_LINE};
use crate::{Fault, Verdict, document, path};

/// What is this few lines from its place is neither there nor surely wrong.
pub(super) const SLACK: u64 = 2;

const VAGUE: &str = "the place may be that of something else";

/// A place in a file that exists.
pub(super) struct Cited<'c> {
    /// As it is written.
    pub(super) text: &'c str,
    pub(super) file: &'c str,
    pub(super) content: &'c [&'c str],
    pub(super) lines: &'c [RangeInclusive<u64>],
}

/// What the text says of a name at its place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tie {
    /// "is defined at"
    Defined,
    /// "is at"
    At,
    /// They only stand side by side.
    Beside,
    /// "is called at"
    Used,
    /// "the caller of …", where the place may be that of something else.
    Loose,
}

impl Cited<'_> {
    pub(super) fn line(&self, number: u64) -> &str {
        self.content.get((number as usize).wrapping_sub(1)).map_or("", |line| line.trim())
    }

    pub(super) fn check(&self, line: u64, text: &str) -> Check {
        Check::FileLine(FileLine {
            path: self.file.into(),
            line,
            expected: text.to_owned(),
            word: false,
        })
    }

    /// How many lines lie between `lines` and the nearest of those that are cited.
    pub(super) fn distance(&self, lines: RangeInclusive<u64>) -> u64 {
        let gap = |it: &RangeInclusive<u64>| {
            it.start().saturating_sub(*lines.end()).max(lines.start().saturating_sub(*it.end()))
        };
        self.lines.iter().map(gap).min().unwrap_or_default()
    }

    /// `what` is at `line`. With `new`, the place is sure to have become those lines.
    pub(super) fn moved(&self, what: &str, line: u64, new: Option<RangeInclusive<u64>>) -> Fault {
        let cut = self.text.trim_end_matches(|c: char| c.is_ascii_digit() || "L-–".contains(c));
        let mark = if cut.ends_with('#') { "L" } else { "" };
        let is_simple =
            !cut.trim_end_matches(':').ends_with(|c: char| c.is_ascii_digit() || c == ',');
        let fix = new.filter(|_| is_simple).map(|new| match self.lines {
            [only] if only.start() == only.end() => format!("{cut}{mark}{}", new.start()),
            _ => format!("{cut}{mark}{}-{mark}{}", new.start(), new.end()),
        });
        let cited = Vec::from_iter(self.lines.iter().map(|it| {
            if it.start() == it.end() {
                it.start().to_string()
            } else {
                format!("{}-{}", it.start(), it.end())
            }
        }));
        let message =
            format!("{what} is at line {line} of {}, and not at {}", self.file, cited.join(", "));
        Fault { fix, ..Fault::new(&WRONG_LINE, message) }
    }

    pub(super) fn has_name(&self, name: &str, tie: Tie, observer: &Observer) -> Verdict {
        let word = identifier::last_part(name);
        let lines_with = |text: &str| {
            Vec::from_iter(
                (1..)
                    .zip(self.content)
                    .filter(|(_, line)| identifier::has_word(line, word) && line.contains(text))
                    .map(|it| it.0),
            )
        };
        let (in_code, in_comments): (Vec<u64>, Vec<u64>) = lines_with(word)
            .into_iter()
            .filter(|&line| self.distance(line..=line) == 0)
            .partition(|&line| self.has_in_code(line, word));
        let here = in_code.first().copied();
        if let Some(line) =
            here.filter(|_| tie != Tie::Defined && identifier::owner(name).is_none())
        {
            return confirm(self.check(line, word), observer);
        }
        // `span.name` may be a text in the code.
        let is_literal = !identifier::is_distinct(word) && name.starts_with(char::is_lowercase);
        let mut all = lines_with(if is_literal { name } else { word });
        all.retain(|&line| !is_comment(self.line(line)));
        let defined = check::definitions(
            self.file,
            if is_literal || identifier::owner(name).is_some() { name } else { word },
            observer,
        );
        let starts = if defined.is_empty() || tie == Tie::Used { &all } else { &defined };
        let is_other = |line: &u64| {
            defined.is_empty() && check::definitions(self.file, word, observer).contains(line)
        };
        let within = starts.iter().copied().find(|&line| {
            self.distance(self.extent(line)) == 0
                && (defined.contains(&line) || self.has_in_code(line, word))
        });
        match within.or(here.filter(|_| tie != Tie::Defined)) {
            Some(line) if is_other(&line) => {
                return Verdict::Unchecked(format!(
                    "the {word} there is not that of {name}, unless it is inherited"
                ));
            }
            Some(line) => return confirm(self.check(line, word), observer),
            None if in_comments.iter().any(|line| tie != Tie::Defined || starts.contains(line)) => {
                return Verdict::Unchecked(format!("only a comment there has {word}"));
            }
            None => {}
        }
        let is_vague = tie == Tie::Loose
            || (tie == Tie::Beside && !identifier::is_distinct(name) && defined.is_empty());
        let Some(&line) = starts.iter().min_by_key(|&&line| self.distance(line..=line)) else {
            let is_file = path::name(self.file).split('.').next() == Some(word);
            let fault = Fault::new(&DEAD_NAME, format!("{} does not have {name}", self.file));
            return fault.unless((is_file || is_vague).then_some(VAGUE));
        };
        let is_one_line = matches!(self.lines, [only] if only.start() == only.end());
        let is_certain = is_one_line
            && defined.len() == 1
            && (matches!(tie, Tie::Defined | Tie::At) || (tie == Tie::Beside && all.len() == 1));
        let is_near = starts.iter().any(|&line| self.distance(line..=line) <= SLACK)
            || (tie != Tie::Defined && all.iter().any(|&line| self.distance(line..=line) <= SLACK));
        let doubt =
            is_near.then_some("it is only a line or two away").or(is_vague.then_some(VAGUE));
        self.moved(name, line, is_certain.then_some(line..=line)).unless(doubt)
    }

    /// Whether `line` has `word` outside a comment. In a document, `#` and `*` begin none.
    fn has_in_code(&self, line: u64, word: &str) -> bool {
        let line = self.line(line);
        document::is_prose(self.file)
            || line.match_indices(word).any(|(at, _)| !comment::is_open_after(&line[..at]))
    }

    /// The lines of what begins at `line`: its comments and decorators, and all that is indented under it.
    fn extent(&self, line: u64) -> RangeInclusive<u64> {
        let indent = |number: u64| {
            self.content[number as usize - 1].len()
                - self.content[number as usize - 1].trim_start().len()
        };
        let is_prelude = |&above: &u64| {
            is_comment(self.line(above)) || self.line(above).starts_with(['@', '#', '*'])
        };
        let is_inside = |&below: &u64| {
            self.line(below).is_empty()
                || indent(below) > indent(line)
                || (indent(below) == indent(line) && self.line(below).starts_with([')', '{', '}']))
        };
        let last = (line + 1..=self.content.len() as u64)
            .take_while(is_inside)
            .filter(|&it| !self.line(it).is_empty())
            .last();
        (1..line).rev().take_while(is_prelude).last().unwrap_or(line)..=last.unwrap_or(line)
    }
}
