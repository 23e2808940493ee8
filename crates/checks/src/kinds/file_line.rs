//! `file-line`

use std::io::Read;
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use diagnostics::wording::{counted, quoted};
use record::ClaimType;
use record::typed::is_default;
use serde::{Deserialize, Serialize};
use text::{Reader, Syntax};

use crate::arguments::at_least_one;
use crate::definition::{Answer, Observe, confirms};
use crate::near_hit::NearHit;
use crate::near_hit::patterns::SearchPattern;
use crate::search::{FileEvidence, Hit, Pattern, WHOLE_LINE, search_file};
use crate::{
    Anchor, Check, Definition, Error, FileContains, Matches, Miss, Observation, Observer, Operand,
    Properties, Reads, Target,
};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileLine {
    /// The file to read
    pub path: PathBuf,
    /// Counted from 1, as by `grep -n`
    pub line: u64,
    /// Exact text that the line holds
    #[arg(value_name = "TEXT")]
    pub expected: String,
    /// Match whole tokens only: 4.19 is not in 4.19.0
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub word: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    #[serde(flatten)]
    file: FileEvidence,
    line: u64,
    expected: String,
    #[serde(skip_serializing_if = "is_default")]
    word: bool,
    #[serde(flatten)]
    found: Found,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
struct Found {
    actual: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    clipped: bool,
    /// Of a file that is too short.
    line_count: Option<u64>,
}

impl Definition for FileLine {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: true,
            reads: Reads::Source,
            is_costly: false,
            runs_tests: false,
            limits: &[],
            claim_type: ClaimType::Code,
            confirms: confirms::WORDS,
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Path(&self.path)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![Operand::Path(&mut self.path)]
    }

    fn require_whole_tokens(&mut self) {
        self.word = true;
    }

    fn scope(&self) -> String {
        format!("one line of {}", self.source())
    }

    fn explain_miss(&self, miss: &Miss<'_>) -> Option<String> {
        let on_its_line = miss.nearest_passage()?;
        miss.known.and_then(|_| miss.nearest_line(miss.source, None)).or(Some(on_its_line))
    }

    fn why_never_found(&self) -> Option<&'static str> {
        self.expected.contains('\n').then_some("one line cannot hold a line end; use file-contains")
    }

    fn near_hit(&self, _: &Observation, observer: &Observer) -> Option<NearHit> {
        SearchPattern::exact(&self.expected, self.word).near_hit_in_file(
            &self.path,
            |line| line == self.line,
            observer,
        )
    }

    fn widened(&self, max_matches: u64) -> Option<Check> {
        let Self { path, expected: pattern, word, .. } = self.clone();
        Some(Check::FileContains(FileContains {
            path,
            pattern,
            regex: false,
            word,
            ignore_case: false,
            max_matches,
        }))
    }

    fn anchor(&self) -> Option<Anchor<'_>> {
        Some(Anchor { path: &self.path, line: self.line, text: &self.expected })
    }

    fn move_anchor(&mut self, line: u64) {
        self.line = line;
    }
}

impl Observe for FileLine {
    type Evidence = Evidence;
    const IS_LIGHT: bool = true;

    fn claim(&self) -> String {
        format!("line {} of {} contains {}", self.line, self.path.display(), quoted(&self.expected))
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        *evidence = Evidence {
            file: FileEvidence::of(&self.path),
            line: self.line,
            expected: self.expected.clone(),
            word: self.word,
            found: Found::default(),
        };
        let number = at_least_one("the line number", self.line)?;
        let pattern = Pattern::new(&self.expected, false, self.word)?;
        let notes = (&mut evidence.found, matches);
        search_file(
            observer,
            (&self.path, &pattern),
            &mut evidence.file,
            notes,
            |reader, found, matches| {
                let mut line = match Line::find(reader, number)? {
                    Ok(line) => line,
                    Err(count) => {
                        found.line_count = Some(count);
                        return Ok(Answer::NotFound(format!(
                            "the file has only {}",
                            counted(count, "line")
                        )));
                    }
                };
                let mut first = None;
                let stop = |hit| {
                    first = Some(hit);
                    ControlFlow::Break(())
                };
                pattern.search(
                    Syntax::of(&self.path.to_string_lossy()),
                    |text| line.read_into(text),
                    stop,
                )?;
                let holds = first.is_some();
                let mut hit = first.unwrap_or_else(|| Hit::around(number, &line.head, 0..0));
                hit.line = number;
                if holds {
                    matches.found.push(hit.to_match(None));
                } else {
                    matches.nearest = Some(hit.to_match(None));
                }
                (found.clipped, found.actual) = (hit.clipped, Some(hit.text));
                let verb = if holds { "holds" } else { "does not hold" };
                let note = if found.clipped { "; it is long, and shown clipped" } else { "" };
                Ok(Answer::of(holds, format!("the line {verb} the text{note}")))
            },
        )
    }
}

/// One line of a file, read a piece at a time since it may be of any length.
struct Line<'a, R> {
    reader: &'a mut Reader<R>,
    /// Text that was taken from the reader and not yet handed on.
    piece: String,
    /// Enough of the line's start to show it, or to know that it is too long to show.
    head: String,
}

impl<'a, R: Read> Line<'a, R> {
    /// The line with this number, or else how many lines there are.
    fn find(reader: &'a mut Reader<R>, number: u64) -> Result<Result<Self, u64>, text::Error> {
        let (mut piece, mut ended, mut unfinished) = (String::new(), 0, false);
        loop {
            piece.clear();
            let more = reader.read_into(&mut piece)?;
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', piece.as_bytes()) {
                if ended + 1 == number {
                    break;
                }
                (ended, start, unfinished) = (ended + 1, end + 1, false);
            }
            unfinished |= start < piece.len();
            if ended + 1 == number && unfinished {
                return Ok(Ok(Self { reader, piece: piece.split_off(start), head: String::new() }));
            }
            if !more {
                return Ok(Err(ended + u64::from(unfinished)));
            }
        }
    }

    fn read_into(&mut self, out: &mut String) -> Result<bool, text::Error> {
        let more = !self.piece.is_empty() || self.reader.read_into(&mut self.piece)?;
        let end = self.piece.find('\n');
        let text = &self.piece[..end.unwrap_or(self.piece.len())];
        out.push_str(text);
        if self.head.len() <= WHOLE_LINE {
            self.head.push_str(text);
        }
        self.piece.clear();
        Ok(more && end.is_none())
    }
}
