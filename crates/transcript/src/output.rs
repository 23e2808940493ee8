//! What a command's output shows, in a few facts that take no more room as it grows.

use checks::{TestCounts, TestSummary, without_escapes};
use diagnostics::wording::shortened;
use text::is_commit_hash;

use crate::commands::{Kind, kinds_named};
use crate::files;
use crate::words::{has_any, is_among, words_of};

/// No summary or message is longer.
const MAX_LINE: usize = 400;
/// How many counts, and how many branches, are kept.
const MAX_NUMBERS: usize = 200;

/// How a line that reports an error begins, or what it holds.
const ERROR_STARTS: [&str; 13] = [
    "error:",
    "error[",
    "Error:",
    "ERROR:",
    "fatal:",
    "FAIL",
    "Failed to compile",
    "Traceback (most",
    "npm error",
    "npm ERR!",
    "panic:",
    "** (",
    "[ERROR]",
];
const ERROR_PARTS: [&str; 11] = [
    ": error:",
    ": error ",
    " error TS",
    "  error  ",
    "ELIFECYCLE",
    "BUILD FAILED",
    "Build failed",
    "make: ***",
    "ERROR task failed",
    "[rejected]",
    "[remote rejected]",
];
/// What a shell or a launcher says of a program that is not there, or cannot start.
const ABSENT: [&str; 8] = [
    "command not found",
    ": not found",
    "No module named pytest",
    "Missing script",
    "no such command",
    "No rule to make target",
    "is not recognized as",
    "file or directory not found",
];
/// What a task says when it has no test to run.
const IDLE: [&str; 6] = [
    ":test NO-SOURCE",
    "No test matches",
    "Nothing to be done",
    "' is up to date",
    "No tests found",
    "Tests are skipped",
];
const HTTP_ERRORS: [&str; 4] = ["404 Not Found", "500 Internal", "502 Bad", "503 Service"];
/// Words that may report an error.
const ALARMS: &str = "denied error errors failed fails failure failures fatal offense offenses";
/// How hosts mark output that they have shortened.
const CUTS: [&str; 4] = ["truncated", "[...]", "<persisted-output>", "elided"];
/// Words that count something other than tests.
const OTHER_UNITS: &str = "checks files snapshots suites tasks";

#[derive(Clone, Debug, Default)]
pub(crate) struct OutputSummary {
    /// From a known runner's summary, or else from the last line that reads as one.
    pub(crate) counts: Option<TestCounts>,
    pub(crate) is_known_runner: bool,
    /// The counts may be of something other than tests, or of only some.
    pub(crate) are_counts_rough: bool,
    /// Every number that is said to count tests, such as those of one file.
    pub(crate) numbers: Vec<u64>,
    /// The first line that shows tests to have failed in a way that no count does.
    pub(crate) trouble: Option<String>,
    /// The first line that reports an error.
    pub(crate) error: Option<String>,
    /// Some line may report an error.
    pub(crate) may_have_error: bool,
    pub(crate) has_warnings: bool,
    /// A server answered with an error.
    pub(crate) has_http_error: bool,
    pub(crate) lacks_program: bool,
    /// A task says that it had no test to run.
    pub(crate) lacks_tests: bool,
    /// The runner has a summary for each part, so that some may be missing.
    pub(crate) is_in_parts: bool,
    pub(crate) is_unfinished: bool,
    /// The checks whose commands a task prints as it starts them.
    pub(crate) started: Vec<Kind>,
    /// Those that it ticks off. Among tests, such a line may name one of them.
    pub(crate) ticked: Vec<Kind>,
    pub(crate) has_commit: bool,
    /// The branches that a push has moved.
    pub(crate) pushed: Vec<String>,
    pub(crate) lines: usize,
}

impl OutputSummary {
    /// What `script` has word for word was only printed back, and is left out.
    pub(crate) fn of(output: &str, script: &str, is_filtered: bool) -> Self {
        let plain = Vec::from_iter(output.split(['\n', '\r']).map(without_escapes));
        let is_echo =
            |line: &str| line.len() > 8 && script.len() < 1 << 16 && script.contains(line);
        let is_wanted =
            |line: &&str| !line.is_empty() && line.len() <= MAX_LINE && !is_echo(line.trim());
        let lines = Vec::from_iter(plain.iter().map(|line| line.trim_end()).filter(is_wanted));
        let text = lines.join("\n");
        let has = |phrases: &[&str]| phrases.iter().any(|it| text.contains(it));
        let mut digest = Self {
            lines: output.lines().count(),
            lacks_program: has(&ABSENT),
            lacks_tests: has(&IDLE),
            has_http_error: has(&HTTP_ERRORS),
            ..Self::default()
        };
        let error_parts = Vec::from_iter(ERROR_PARTS.into_iter().filter(|it| text.contains(it)));
        lines.iter().for_each(|line| digest.read(line.trim_start(), &error_parts));
        digest.numbers.drain(..digest.numbers.len().saturating_sub(MAX_NUMBERS));
        // Most output has no summary, and the runners' patterns take time to compile.
        if has(&["ass", "kipped", "ail", "FAIL", "est", "xample", "ok ", "rror"]) {
            digest.summarise(&lines, is_filtered || CUTS.iter().any(|mark| output.contains(mark)));
        }
        // So that they can be added.
        for count in digest.counts.iter_mut().flat_map(|it| [&mut it.passed, &mut it.failed]) {
            *count = (*count).min(u32::MAX.into());
        }
        digest
    }

    /// Reads the summaries of known runners. `is_cut` says that lines may be missing.
    fn summarise(&mut self, lines: &[&str], is_cut: bool) {
        let TestSummary { counts, runners, trouble, is_unfinished } =
            TestSummary::of(lines.iter().copied());
        (self.trouble, self.is_unfinished) = (trouble, is_unfinished);
        if let Some(counts) =
            counts.filter(|it| *it != TestCounts::default() || self.counts.is_none())
        {
            (self.counts, self.is_known_runner) = (Some(counts), true);
        }
        self.is_in_parts =
            runners.is_empty() || runners.iter().any(|it| is_among("cargo dotnet go maven", it));
        let has = |part: &str| lines.iter().any(|line| line.contains(part));
        // Bun's last line counts all the tests.
        self.are_counts_rough = is_cut && self.is_in_parts && !has(" tests across ");
        // Go counts packages unless it is verbose, and people count its subtests or leave them out.
        if runners.contains("go") {
            let subtests =
                lines.iter().filter(|it| it.starts_with(' ') && it.contains("--- PASS")).count()
                    as u64;
            self.are_counts_rough |= subtests > 0 || !has("--- PASS");
            let with_subtests = |it: TestCounts| [subtests, it.passed.saturating_add(subtests)];
            self.numbers
                .extend(counts.filter(|_| subtests > 0).into_iter().flat_map(with_subtests));
        }
    }

    /// `error_parts` are those of [`ERROR_PARTS`] that the output has anywhere.
    fn read(&mut self, line: &str, error_parts: &[&str]) {
        let lower = line.to_ascii_lowercase();
        self.has_commit |= is_commit(line);
        let is_push = self.pushed.len() < MAX_NUMBERS
            && (line.starts_with("* [new") || line.starts_with('+') || is_range(line));
        let branch = is_push.then(|| line.split_once(" -> ")?.1.split(' ').next()).flatten();
        self.pushed.extend(branch.map(str::to_owned));
        let is_error = ERROR_STARTS.iter().any(|start| line.starts_with(start))
            || error_parts.iter().any(|part| line.contains(part))
            || counts_problems(&lower)
            || (is_diagnostic(line) && !lower.contains("warn") && !lower.contains("note:"));
        self.may_have_error = self.may_have_error || is_error || counts_any(&lower, ALARMS);
        self.has_warnings |= lower.starts_with("warning:")
            || (lower.contains("warning") && counts_any(&lower, "warnings"));
        self.has_http_error |= line.starts_with("HTTP/")
            && line.split(' ').nth(1).is_some_and(|it| it.starts_with(['4', '5']));
        if is_error && self.error.is_none() {
            self.error = Some(shortened(line, 120).into_owned());
        }
        if lower.contains(|c: char| c.is_ascii_digit())
            && ["pass", "fail", "test", "spec"].iter().any(|it| lower.contains(it))
        {
            self.count(&lower);
        }
        // A test's own tick has a longer name, or a file's.
        let is_ticked = line.starts_with(['✓', '✔', '✅'])
            && words_of(line).count() < 6
            && !line.contains(['/', '_']);
        let kinds = if line.starts_with(['>', '$', '+'])
            || line.contains("] $ ")
            || line.contains(": $ ")
        {
            &mut self.started
        } else if is_ticked
            || lower.starts_with("running ")
            || lower.starts_with("[completed]")
            || lower.ends_with("passed")
            || lower.contains(": ok (")
        {
            &mut self.ticked
        } else {
            return;
        };
        // npm puts the package's folder after the name of a script.
        let words = lower.split(" /").next().unwrap_or_default();
        let new = Vec::from_iter(kinds_named(words).filter(|it| !kinds.contains(it)));
        kinds.extend(new);
    }

    /// For a runner that the table lacks, or a summary that lost its start: `12 passed`, `Failed: 1`.
    fn count(&mut self, line: &str) {
        let words = Vec::from_iter(words_of(line));
        // CTest's "100% tests passed, 0 tests failed out of 12"
        if let [_, "tests", "passed", failed, "tests", "failed", "out", "of", all] = words[..] {
            let [failed, all] = [failed, all].map(|it| it.parse::<u64>().unwrap_or_default());
            self.counts =
                Some(TestCounts { passed: all.saturating_sub(failed), failed, skipped: 0 });
            return;
        }
        let is_label_first = line.contains("passed:") || line.contains("failed:");
        let (mut passed, mut failed) = (None, None);
        for (at, word) in words.iter().enumerate() {
            let Ok(number) = word.parse::<u64>() else { continue };
            let near =
                |at: Option<usize>| at.and_then(|at| words.get(at)).copied().unwrap_or_default();
            let unit = near(Some(at + 1));
            let is_unit = is_among("specs test tests", unit);
            let label = if is_label_first {
                near(at.checked_sub(1))
            } else {
                near(Some(at + 1 + usize::from(is_unit)))
            };
            // "Task 2 failed" counts nothing.
            let is_name = !is_label_first && at > 0 && !line.contains("pass") && !is_unit;
            match label {
                "pass" | "passed" | "passing" => passed = Some(number),
                "fail" | "fails" | "failed" | "failing" | "failure" | "failures" if !is_name => {
                    failed = Some(number)
                }
                _ => {}
            }
            self.numbers.extend((is_unit || passed == Some(number)).then_some(number));
        }
        if words.len() > 16 || has_any(line, OTHER_UNITS) || passed.or(failed).is_none() {
            return;
        }
        let earlier = self.counts.unwrap_or_default();
        let failed =
            failed.unwrap_or(if passed.is_some() && words.len() > 4 { 0 } else { earlier.failed });
        self.counts =
            Some(TestCounts { passed: passed.unwrap_or(earlier.passed), failed, skipped: 0 });
    }
}

/// Whether the line has one of these words, and no "0" or "no" before it.
fn counts_any(line: &str, words: &str) -> bool {
    let own = || {
        line.split(' ')
            .flat_map(|it| it.split(".."))
            .map(|it| it.trim_matches(|c: char| c.is_ascii_punctuation()))
    };
    let is_none = |before: &str| matches!(before, "0" | "no" | "without");
    ["err", "fail", "denied", "fatal", "offense", "warn"].iter().any(|it| line.contains(it))
        && [""]
            .into_iter()
            .chain(own())
            .zip(own())
            .any(|(before, word)| is_among(words, word) && !is_none(before))
}

/// "cart.go:12:2: undefined: total"
fn is_diagnostic(line: &str) -> bool {
    let mut parts = line.splitn(4, ':');
    let file = parts.next().unwrap_or_default();
    parts.by_ref().take(2).filter(|it| it.parse::<u32>().is_ok()).count() == 2
        && parts.next().is_some_and(|it| it.starts_with(' '))
        && files::is_file(file)
}

/// "Found 3 errors", "1 issues:", "2 problems (2 errors, 0 warnings)"
fn counts_problems(line: &str) -> bool {
    if !line.contains(" error") && !line.ends_with(" issues:") {
        return false;
    }
    let words = Vec::from_iter(words_of(line).take(9));
    let is_count = |pair: &[&str]| {
        pair[0].parse::<u64>().is_ok_and(|it| it > 0) && is_among("error errors issues", pair[1])
    };
    let is_total = words.first().is_some_and(|it| *it == "found" || it.parse::<u64>().is_ok());
    is_total && !line.contains("fixed") && words.windows(2).any(is_count)
}

/// "[main 3f2a9bc] Mend the cart"
fn is_commit(line: &str) -> bool {
    let within = line.strip_prefix('[').and_then(|it| it.split_once("] "));
    within.and_then(|(head, _)| head.rsplit_once(' ')).is_some_and(|(_, hash)| is_commit_hash(hash))
}

/// "3f2a9bc..7be41c9  main -> main"
fn is_range(line: &str) -> bool {
    line.split_once("..").is_some_and(|(from, _)| is_commit_hash(from))
        && !line.contains("-> origin/")
}
