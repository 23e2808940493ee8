//! Cuts a runner's output into plain lines as it arrives, keeping only the last few.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};

use diagnostics::wording::shortened;
use regex::Regex;
use system::process::Stream;
use text::static_regex;

use super::summaries::Summaries;
use super::{Run, runners};

/// No summary is longer. The rest of a line is dropped.
const MAX_LINE: usize = 4096;
const TAIL_LINES: usize = 15;
/// How many prefixes are kept apart. Further ones share one sum.
const MAX_PREFIXES: usize = 256;

static_regex! {
    /// Colours, cursor movements, character sets and hyperlinks.
    static ESCAPES: Regex =
        Regex::new(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]+[0-~])|\x0f");

    /// From pytest, unittest, Jest, Vitest, RSpec, Go and Node, in that order.
    static UNLOADED: Regex = Regex::new(concat!(
        r"ERROR collecting|errors? during collection|Failed to import test module|Test suite failed to run|Failed Suites",
        r"|occurred outside of examples|\[(?:build|setup) failed\]|Cannot find (?:module|package)|does not provide an export",
    ));

    /// What Docker Compose, BuildKit, concurrently, pnpm, Turborepo and CI logs put before a line.
    static PREFIX: Regex = Regex::new(&runners::with_ascii_classes(concat!(
        r"^(?:\d{4}-\d\d-\d\d[T ][\d:.,]+Z? |\[[\d:.T Z-]{8,}\] )?",
        r"(?:(?<name>[a-zA-Z][\w.-]* +\||\[[^\]]{1,60}\]|[@\w./-]+[: ]test[\w:-]*:) |(?<step>#\d+) \d+\.\d+ )?"
    )));
}

/// What a terminal would show of `line`.
pub fn without_escapes(line: &str) -> Cow<'_, str> {
    if line.contains(['\x1b', '\x0f']) { ESCAPES.replace_all(line, "") } else { line.into() }
}

#[derive(Default)]
pub(crate) struct Console {
    /// The unfinished line of stdout and of stderr.
    partial: [Vec<u8>; 2],

    /// By the prefix of their lines, since services that run side by side interleave them.
    summaries: BTreeMap<String, Summaries>,
    /// What the lines show whose prefix is not known.
    unparsed: Run,
    tail: VecDeque<String>,
}

impl Console {
    pub(crate) fn push(&mut self, stream: Stream, bytes: &[u8]) {
        let mut line = std::mem::take(&mut self.partial[stream as usize]);
        for part in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
            line.extend_from_slice(&part[..part.len().min(MAX_LINE - line.len())]);
            if matches!(part.last(), Some(b'\n' | b'\r')) {
                self.line(&line);
                line.clear();
            }
        }
        self.partial[stream as usize] = line;
    }

    /// The run, and the last lines of its output.
    pub(crate) fn finish(mut self) -> (Run, Vec<String>) {
        for line in std::mem::take(&mut self.partial) {
            self.line(&line);
        }
        (
            self.summaries.into_values().map(Summaries::finish).fold(self.unparsed, Run::merge),
            self.tail.into(),
        )
    }

    pub(super) fn line(&mut self, bytes: &[u8]) {
        let line = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_LINE)]);
        let line = without_escapes(&line);
        let line = line.trim_end();
        if !line.is_empty() {
            if let Some((prefix, rest)) = known_part(line) {
                let has_room =
                    self.summaries.len() < MAX_PREFIXES || self.summaries.contains_key(prefix);
                self.summaries
                    .entry(if has_room { prefix } else { "" }.to_owned())
                    .or_default()
                    .read(rest);
            } else if runners::ends_in_failure(line) {
                self.unparsed
                    .sign
                    .get_or_insert_with(|| shortened(line.trim_start(), 120).into_owned());
            }
            if self.unparsed.unloaded.is_none() && UNLOADED.is_match(line) {
                self.unparsed.unloaded = Some(shortened(line.trim_start(), 120).into_owned());
            }
            if self.tail.len() == TAIL_LINES {
                self.tail.pop_front();
            }
            self.tail.push_back(shortened(line, 200).into_owned());
        }
    }
}

/// The prefix and the rest of a line, if it is one that a runner prints.
fn known_part(line: &str) -> Option<(&str, &str)> {
    if runners::is_known(line) {
        return Some(("", line));
    }
    let rest = &line[PREFIX.find(line).filter(|prefix| !prefix.is_empty())?.end()..];
    let prefix = runners::is_known(rest).then(|| PREFIX.captures(line))??;
    Some((prefix.name("name").or(prefix.name("step")).map_or("", |it| it.as_str()), rest))
}
