//! Everything that one run found, and what it rests on.

use crate::{Finding, Outcome};

/// How many subjects (records, say) ended in each outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub passed: u64,
    pub failed: u64,
    pub not_checked: u64,
}

impl Tally {
    pub fn total(self) -> u64 {
        self.passed + self.failed + self.not_checked
    }
}

#[derive(Debug, Default)]
pub struct Report {
    findings: Vec<Finding>,
    tally: Tally,
}

impl Report {
    /// The report on a single subject.
    pub fn of(findings: Vec<Finding>) -> Self {
        let mut report = Self::default();
        report.add(findings);
        report
    }

    /// Counts one more subject, which passed if it has no findings.
    pub fn add(&mut self, findings: Vec<Finding>) {
        match Finding::worst(&findings) {
            Outcome::Holds => self.tally.passed += 1,
            Outcome::Fails => self.tally.failed += 1,
            Outcome::Error => self.tally.not_checked += 1,
        }
        self.findings.extend(findings);
    }

    /// Adds a finding about the run that is no subject's.
    pub fn note(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.tally.passed += other.tally.passed;
        self.tally.failed += other.tally.failed;
        self.tally.not_checked += other.tally.not_checked;
        self
    }

    /// The findings by file and position, whatever order they were found in.
    pub fn findings(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|finding| finding.order());
        findings
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The one place where a run's exit code is chosen. Checking nothing is not a pass.
    pub fn outcome(&self) -> Outcome {
        if self.tally.total() == 0 { Outcome::Error } else { Finding::worst(&self.findings) }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::Rule;
    use crate::rule::UNREADABLE_INPUT;

    static FAILING: Rule =
        Rule { id: "failing", outcome: Outcome::Fails, summary: "", reason: "", remedy: "" };

    fn one(rule: &'static Rule, file: &str) -> Report {
        Report::of(vec![Finding::in_file(rule, Path::new(file), "")])
    }

    #[test]
    fn nothing_checked_is_no_pass() {
        assert_eq!(Report::default().outcome(), Outcome::Error);
        assert_eq!(Report::of(Vec::new()).outcome(), Outcome::Holds);
    }

    #[test]
    fn an_error_outranks_a_failure_and_both_are_kept() {
        let failed = one(&FAILING, "b").merge(Report::of(Vec::new()));
        assert_eq!(failed.outcome(), Outcome::Fails);

        let both = failed.merge(one(&UNREADABLE_INPUT, "a"));
        assert_eq!(both.outcome(), Outcome::Error);
        assert_eq!(both.tally(), Tally { passed: 1, failed: 1, not_checked: 1 });
        let rules: Vec<_> = both.findings().iter().map(|finding| finding.rule.id).collect();
        assert_eq!(rules, ["unreadable-input", "failing"]);
    }
}
