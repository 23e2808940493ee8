//! The lines that test runners print, in one table.

use std::sync::OnceLock;

use regex::{Regex, RegexSet};
use text::static_regex;

/// What a line means. Where it needs text, that is the pattern's first group.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// A suite begins, and must end in a summary.
    Start,
    /// Counts as `3 passed, 1 failed`, or none.
    Summary,
    /// A suite that found no test. Not for runners whose ordinary runs have such parts, as cargo's do.
    Empty,
    /// A failure that the counts may not show.
    Trouble,
    /// A sign that a script's step crashed or never began. A passing test may print one too.
    Sign,
    /// A total or a heading, which the counts follow.
    Total,
    /// Counts as `failures=1, skipped=2` or `4 examples, 1 failure`, with the rest of the total passing.
    Exceptions,
    /// One of the counts after a total, as `pass 3`.
    Count,
    /// The result of one test.
    Verdict,
    /// The number of tests, all of which passed.
    Passed,
    /// One character for each of unittest's or pytest's tests.
    Progress,
    /// A line that its runner's own module reads.
    Go,
    Tap,
    /// `go test -json` wraps each line of its output.
    GoEvent,
}

use Meaning::{
    Count, Empty, Exceptions, Go, GoEvent, Passed, Progress, Sign, Start, Summary, Tap, Total,
    Trouble, Verdict,
};

#[rustfmt::skip]
const LINES: &[(&str, Meaning, &str)] = &[
    ("cargo", Start, r"^running \d+ tests?$"),
    ("cargo", Summary, r"^test result: (?:ok|FAILED)\. (\d+ passed.*)"),
    ("cargo", Trouble, r"^(?:test result: FAILED|error: (?:test failed|doctest failed|could not compile|\d+ targets? failed))"),
    ("cargo", Sign, r"^error: (?:could not find `Cargo.toml`|no test target named|no such command|package ID specification|manifest path)"),
    ("nextest", Summary, r"^ *Summary \[[^\]]+\] [\d/]+ tests? run: (.*)"),
    ("nextest", Trouble, r"^error: test run failed"),
    ("nextest", Empty, r"^error: no tests to run"),

    ("pytest", Start, r"^=+ test session starts =+$"),
    ("pytest", Summary, r"^(?:=+ )?((?:\d+ (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun)(?:, )?)+)(?:, .*)? in [\d.]+ ?s(?:econds)?(?: \([\d:]+\))?(?: =+)?$"),
    ("pytest", Summary, r"^(?:=+ )?[\d/]+ tests? collected.* in [\d.]+s(?: =+)?$"),
    ("pytest", Empty, r"^(?:=+ )?(?:no tests (?:ran|collected.*)|\d+ (?:deselected|warnings?)(?:, \d+ warnings?)?) in [\d.]+s(?: =+)?$"),
    ("pytest", Progress, r"^([.sxXFEu,-]+ +\[ *\d+%\])$"),
    ("pytest", Trouble, r"^(?:!{3,} .*(?:Interrupt|Exit|stopping after)|INTERNALERROR>|(?:FAILED|ERROR) \S+\.py::|_+ ERROR (?:collecting|at) )"),
    ("pytest", Sign, r"^(?:ImportError while loading conftest|ERROR: (?:file or directory not found|not found|usage): )|Fatal Python error: "),
    ("unittest", Total, r"^Ran (\d+) tests? in [\d.]+s$"),
    ("unittest", Empty, r"^Ran 0 tests in [\d.]+s$"),
    ("unittest", Exceptions, r"^(?:OK|FAILED|NO TESTS RAN)(?: \(([a-z ]+=\d.*)\))?$"),
    ("unittest", Progress, r"^(?:[.sxEFu]+|.* \.\.\. (?:ok|skipped .*|expected failure))$"),
    // Where runs are interleaved, another's verdict may have taken its total.
    ("unittest", Trouble, r"^FAILED \((?:failures|errors|unexpected successes)=\d"),
    ("unittest", Sign, r"^(?:ImportError: Start directory is not importable|IndentationError: |SyntaxError: (?:invalid|expected|unmatched|unterminated|'.' was never) )"),

    // After anything that the test printed without a line end, but not indented, as subtests are.
    ("go", Go, r"^(?:[^{].*\S|[^{\s])?--- (PASS|FAIL|SKIP): "),
    ("go", Go, r"^(ok\s+\S+\s+(?:[\d.]+s|\(cached\)).*)"),
    ("go", Go, r"^(?:testing: warning: no tests to run|Test\w*)$"),
    ("go", Summary, r"^\?\s+\S+\s+\[no test files\]$"),
    ("go", Summary, r"^FAIL\s+\S+\s+(?:[\d.]+s|\[.* failed\])$"),
    ("go", Trouble, r"^FAIL(?:\s+\S+\s+(?:[\d.]+s|\[.* failed\]))$"),
    ("go", GoEvent, r#"^\{.*"Action":"output""#),
    ("go", Sign, r"^(?:no packages to test|go: (?:cannot find main module|go.mod file not found)|no Go files in |pattern \S+: )"),

    ("jest", Summary, r"^Tests: +((?:\d+ \w+, )*\d+ total)$"),
    // With 0 it was told that no tests are a pass.
    ("jest", Summary, r"^No tests found, exiting with code 0"),
    ("jest", Empty, r"^No tests found, exiting with code 1"),
    ("jest", Trouble, r"^(?:Test Suites|Snapshots): +\d+ failed"),
    ("vitest", Summary, r"^ *Tests  (?:no tests|(\d+ \w.*) \(\d+\))$"),
    ("vitest", Summary, r"^No test files found, exiting with code 0"),
    ("vitest", Empty, r"^No test files found, exiting with code 1"),
    ("vitest", Trouble, r"^ *(?:Test Files  \d+ failed|Type Errors  \d+ failed|Errors  \d+ errors?$)"),
    ("node", Total, r"^[#ℹ] tests (\d+)$"),
    ("node", Empty, r"^[#ℹ] tests 0$"),
    ("node", Count, r"^[#ℹ] ((?:pass|fail|cancelled|skipped|todo) \d+)$"),
    ("node", Trouble, r"^(?:[#ℹ] (?:fail|cancelled) [1-9]\d*|✖ .* \([\d.]+ms\))$"),
    ("node", Sign, r"^(?:Node\.js v\d+\.\d+\.\d+$|FATAL ERROR: .*heap|npm (?:error|ERR!) (?:Missing script|Lifecycle script|code )|Could not find ')"),
    ("mocha", Summary, r"^ +(\d+ passing) \(\d+\w+\)$"),
    ("mocha", Summary, r"^ +(\d+ (?:pending|failing))$"),
    ("mocha", Empty, r"^(?: +0 passing \(\d+\w+\)$|Error: No test files found)"),
    ("mocha", Sign, r"^ ?Exception during run: "),
    ("bun", Start, r"^bun test v\d"),
    ("bun", Total, r"^bun test v\d"),
    ("bun", Count, r"^ +(\d+ (?:pass|fail|skip|todo))$"),
    ("bun", Summary, r"^Ran \d+ tests? across \d+ files?\. "),
    ("bun", Empty, r"^(?:Ran 0 tests across |No tests found!$)"),
    ("bun", Trouble, r"^(?:\(fail\) |# Unhandled error between tests)"),
    ("deno", Summary, r"^(?:ok|FAILED) \| (\d+ passed.*)"),
    ("deno", Empty, r"^(?:ok \| 0 passed \| 0 failed \(|error: No test modules found)"),
    ("deno", Trouble, r"^error: (?:Test failed|Type checking failed)"),

    // The line for each class goes on with its time, and is left out.
    ("maven", Exceptions, r"^(?:\[\w+\] )?(Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+)(?:, Flakes: \d+)?$"),
    ("maven", Summary, r"^\[INFO\] (?:No tests to run|Tests are skipped)\.$"),
    ("maven", Trouble, r"^\[(?:INFO|ERROR)\] BUILD FAILURE$"),
    // It prints no counts for a pass. They are read from its reports.
    ("gradle", Summary, r"^BUILD (?:SUCCESSFUL|FAILED) in \d"),
    ("gradle", Trouble, r"^(?:BUILD FAILED in \d|\d+ tests? completed, \d+ failed)"),
    ("dotnet", Summary, r"^(?:Passed|Failed|Skipped)! +- (Failed: +\d+, Passed: +\d+, Skipped: +\d+), Total"),
    ("dotnet", Summary, r"^Test summary: total: \d+[,;] (failed: \d+[,;] succeeded: \d+[,;] skipped: \d+)"),
    ("dotnet", Total, r"^(?:Total tests: (\d+)$|Test run summary: )"),
    ("dotnet", Count, r"^ +((?:Passed|Failed|Skipped|succeeded|failed|skipped): \d+)$"),
    ("dotnet", Trouble, r"^(?:Test Run (?:Failed|Aborted)|The active test run was aborted|Test run summary: (?:Failed|Aborted)|Failed! +- )"),
    ("dotnet", Sign, r": error (?:CS|FS|BC|MSB|NU)\d{4}: |^No test is available in "),

    ("rspec", Exceptions, r"^(\d+ examples?, \d+ failures?.*)"),
    ("rspec", Empty, r"^0 examples, 0 failures$"),
    ("rspec", Trouble, r"^\d+ examples?, .* occurred outside of examples$"),
    ("minitest", Exceptions, r"^(\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors.*)"),
    ("minitest", Empty, r"^0 (?:runs|tests), 0 assertions, "),
    ("minitest", Sign, r"^\S+:\d+:in [`'].* \(\S*Error\)$"),
    ("phpunit", Passed, r"^OK \((\d+) tests?, \d+ assertions?\)$"),
    ("phpunit", Exceptions, r"^(Tests: \d+, Assertions: [1-9]\d*.*)\.$"),
    // It counts a class with no test as a test.
    ("phpunit", Summary, r"^(Tests: \d+, Assertions: 0\b.*)\.$"),
    ("phpunit", Empty, r"^No tests executed!$"),
    ("phpunit", Sign, r#"^(?:PHP (?:Fatal|Parse) error: |Cannot open file "|Test (?:file|directory) ".*" not found)"#),
    ("exunit", Exceptions, r"^((?:\d+ (?:doctests?|propert(?:y|ies)|tests?|features?), )+\d+ failures?.*)"),
    ("exunit", Summary, r"^(?:0 failures|There are no tests to run)$"),
    ("exunit", Trouble, r"^== Compilation error in file "),
    ("exunit", Sign, r"^Paths given to .mix test. did not match"),
    ("ctest", Start, r"^Test project \S"),
    ("ctest", Verdict, r"^ *\d+/\d+ Test +#\d+: .*?(?:\*\*\*|  )(Passed|Skipped|Not Run \(Disabled\)|Not Run|Failed|Exception|Timeout)"),
    ("ctest", Summary, r"^\d+% tests passed\b.* out of \d+$"),
    ("ctest", Empty, r"^No tests were found!!!$"),
    ("ctest", Trouble, r"^The following tests FAILED:$"),

    ("tap", Tap, r"^((?:not )?ok(?: \d+\b.*| - .*)?|1\.\.\d+(?: +#.*)?|TAP version \d+|Files=\d+, Tests=\d+, .*)$"),
    ("tap", Trouble, r"^(?:not ok \d+\b[^#]*$|Bail out!|Result: FAIL$|# (?:Looks like you|Tests were run but no plan|bats warning: Executed))"),
    ("tap", Sign, r"^(?:BEGIN failed--compilation aborted|Can't open perl script )"),
    ("tap", Empty, r"^(?:Result: NOTESTS|1\.\.0)$"),

    ("shell", Sign, r"^\S+: (?:(?:line )?\d+: )?(?:\S+: (?:command )?not found|command not found: .*|cd: .*|cannot open .*|No module named \S+|can't open file .*)$"),
    ("shell", Sign, r"^(?:\S*(?:sh|env): (?:line \d+: )?\S+: (?:No such file or directory|Permission denied)$|g?make(?:\[\d+\])?: \*\*\* )"),
    ("shell", Sign, r"^(?:\S+: line \d+: +\d+ )?(?:Segmentation fault|Aborted|Killed|Bus error|Illegal instruction)(?:$| \(core dumped\)|  )"),
];

static_regex! {
    static ANY_LINE: RegexSet = RegexSet::new(LINES.iter().map(|line| with_ascii_classes(line.2)));

    /// The summaries of a failure that are distinct enough to be known behind any prefix.
    static FAILURE: Regex = Regex::new(&with_ascii_classes(concat!(
        r"FAILED \((?:failures|errors)=\d|test result: FAILED\. |--- FAIL: \w|[#ℹ] fail [1-9]\d*$|Result: FAIL$",
        r"|[1-9]\d* failed(?:, \d+ \w+)* in [\d.]+s|Tests:? +[1-9]\d* failed|\d (?:examples?|tests?|assertions), [1-9]\d* failures?",
    )));
}

/// Each is compiled when a line first matches it, which `ANY_LINE` shows that it can be.
static EACH_LINE: [OnceLock<Option<Regex>>; LINES.len()] = [const { OnceLock::new() }; LINES.len()];

/// With classes that compile ten times as fast as Unicode's. A word may still have any letter.
pub(super) fn with_ascii_classes(pattern: &str) -> String {
    const CLASSES: [(&str, &str); 5] = [
        (r"\d", "[0-9]"),
        (r"\w", r"[[:word:][:^ascii:]]"),
        (r"\s", "[[:space:]]"),
        (r"\S", "[[:^space:]]"),
        (r"\b", r"(?-u:\b)"),
    ];
    CLASSES.iter().fold(pattern.to_owned(), |pattern, (wide, narrow)| pattern.replace(wide, narrow))
}

pub(super) fn is_known(line: &str) -> bool {
    ANY_LINE.is_match(line)
}

pub(super) fn ends_in_failure(line: &str) -> bool {
    FAILURE.is_match(line)
}

/// The runner, the meaning and the text of each row that `line` matches.
pub(super) fn meanings(line: &str) -> impl Iterator<Item = (&'static str, Meaning, &str)> {
    ANY_LINE.matches(line).into_iter().map(move |index| {
        let own =
            EACH_LINE[index].get_or_init(|| Regex::new(&with_ascii_classes(LINES[index].2)).ok());
        let text = own.as_ref().and_then(|own| own.captures(line)?.get(1));
        (LINES[index].0, LINES[index].1, text.map_or("", |text| text.as_str()))
    })
}

/// Whether the command is a runner itself, whose exit code therefore tells of all its suites.
pub(crate) fn is_runner(words: &[String]) -> bool {
    const RUNNERS: &str = "bats cargo ctest deno dotnet go gradle gradlew jest mix mocha mvn mvnw phpunit prove pytest rspec unittest vitest";
    // Each runs the program that is named after it.
    const LAUNCHERS: &str = "-m bundle exec npx poetry python python3 run uv";
    let is_among = |names: &str, word: &String| {
        let name = std::path::Path::new(word).file_stem().unwrap_or_default();
        names.split(' ').any(|known| name == known)
    };
    words.iter().find(|word| !is_among(LAUNCHERS, word)).is_some_and(|word| is_among(RUNNERS, word))
}
