//! What a run of tests reported, on its console or in a JUnit file.

mod console;
pub(crate) mod junit;
mod runners;

use std::collections::BTreeSet;

pub(crate) use self::console::Console;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub(crate) passed: u64,
    pub(crate) failed: u64,
    pub(crate) skipped: u64,
}

/// The sum of every summary.
#[derive(Debug, Default)]
pub(crate) struct Run {
    /// Whose summaries were read.
    pub(crate) runners: BTreeSet<&'static str>,
    pub(crate) counts: Counts,
    /// The first line that shows a failure which no count does, such as a suite that crashed.
    pub(crate) trouble: Option<String>,
}

impl Run {
    fn add(&mut self, runner: &'static str, counts: Counts) {
        self.runners.insert(runner);
        self.counts.passed = self.counts.passed.saturating_add(counts.passed);
        self.counts.failed = self.counts.failed.saturating_add(counts.failed);
        self.counts.skipped = self.counts.skipped.saturating_add(counts.skipped);
    }

    /// Replaces the counts with a report of the same tests. A failure seen so far still stands.
    pub(crate) fn count_instead(&mut self, runner: &'static str, counts: Counts) {
        self.runners = BTreeSet::from([runner]);
        self.counts = Counts { failed: counts.failed.max(self.counts.failed), ..counts };
    }
}
