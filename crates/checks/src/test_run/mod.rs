//! What a run of tests reported, on its console or in a JUnit file.

mod capture;
mod console;
mod counts;
mod go;
pub(crate) mod junit;
mod progress;
mod runners;
mod summaries;
mod tap;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub(crate) use self::capture::{Captured, capture};
pub(crate) use self::console::Console;
pub use self::console::without_escapes;
pub use self::counts::Counts;
pub(crate) use self::runners::is_runner;

/// The sum of every summary.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    /// Whose summaries were read.
    pub(crate) runners: BTreeSet<&'static str>,
    pub(crate) counts: Counts,
    /// The first line that shows a failure which no count does, such as a suite that crashed.
    trouble: Option<String>,
    /// What shows that a suite began and never ended.
    unfinished: Option<String>,
    /// The first line that shows a step of a script to have crashed, or to be missing.
    sign: Option<String>,
    /// The summary of the first suite that found no test.
    empty_suite: Option<String>,
    /// The first line that shows a file of tests not to have loaded. Runners count that as a failure.
    pub(crate) unloaded: Option<String>,
}

/// What the runners' summaries say in output that was printed earlier, and may be an excerpt.
#[derive(Debug)]
pub struct Summary {
    /// `None` if there is no summary.
    pub counts: Option<Counts>,
    /// Whose summaries were read.
    pub runners: BTreeSet<&'static str>,
    /// A line that shows a failure which no count does.
    pub trouble: Option<String>,
    /// A suite began, and its end is not there.
    pub is_unfinished: bool,
}

impl Summary {
    pub fn of<'l>(lines: impl Iterator<Item = &'l str>) -> Self {
        let mut console = Console::default();
        lines.for_each(|line| console.line(line.as_bytes()));
        let (run, _) = console.finish();
        Self {
            // Gradle's last line has no counts.
            counts: run
                .runners
                .iter()
                .any(|it| *it != "gradle" || run.counts.total() > 0)
                .then_some(run.counts),
            runners: run.runners,
            trouble: run.trouble,
            is_unfinished: run.unfinished.is_some(),
        }
    }
}

impl Run {
    pub(crate) fn add(&mut self, runner: &'static str, counts: Counts) {
        self.runners.insert(runner);
        self.counts += counts;
    }

    fn merge(mut self, other: Self) -> Self {
        self.runners.extend(other.runners);
        self.counts += other.counts;
        Self {
            trouble: self.trouble.or(other.trouble),
            unfinished: self.unfinished.or(other.unfinished),
            sign: self.sign.or(other.sign),
            unloaded: self.unloaded.or(other.unloaded),
            empty_suite: self.empty_suite.or(other.empty_suite),
            ..self
        }
    }

    /// Leaves to the exit code what a test may only have printed, where the command is one runner.
    pub(crate) fn trust_exit_code(&mut self) {
        (self.sign, self.empty_suite) = (None, None);
    }

    /// The first line that shows what went wrong, where no count does.
    pub(crate) fn cause(&self) -> Option<&String> {
        self.trouble.as_ref().or(self.unfinished.as_ref()).or(self.sign.as_ref())
    }

    /// Why it is no pass, if it is none. `code` is the command's exit code.
    pub(crate) fn fault(&self, code: i64) -> Option<String> {
        match (self.cause(), &self.empty_suite) {
            _ if self.counts.failed > 0 => Some("tests failed".to_owned()),
            (Some(line), _) => Some(format!("the run went wrong ({line})")),
            _ if self.counts.passed == 0 => Some("no test ran".to_owned()),
            (_, Some(line)) => Some(format!("one suite ran no test ({line})")),
            (None, None) => (code != 0).then(|| format!("the command exited with {code}")),
        }
    }

    /// Replaces the counts with a report of the same tests. A failure seen so far still stands.
    pub(crate) fn count_instead(&mut self, runner: &'static str, counts: Counts) {
        self.runners = BTreeSet::from([runner]);
        self.counts = Counts { failed: counts.failed.max(self.counts.failed), ..counts };
    }
}
