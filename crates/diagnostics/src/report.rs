//! Everything that one run found, and what it rests on.

use std::ops::AddAssign;
use std::path::PathBuf;

use crate::{Finding, Outcome};

/// Where one subject stands at the end of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Holds,
    /// It holds, at another place than the one recorded.
    Moved,
    Fails,
    /// It could not be checked.
    Error,
    /// By design, some of what it rests on was not observed again.
    NotRechecked,
    /// It would fail, but for the policy.
    Waived,
    Retracted,
}

/// A record, in a report that names each one.
#[derive(Debug)]
pub struct Subject {
    pub id: Option<String>,
    pub file: PathBuf,
    pub standing: Standing,
}

/// A Markdown file whose citations were checked, and how many of its sentences have one.
#[derive(Debug)]
pub struct ProseCounts {
    pub file: PathBuf,
    pub cited: u64,
    pub uncited: u64,
    /// How many `path:line` it has.
    pub references: u64,
}

/// How many claims and citing sentences a model judged.
#[derive(Debug, Default, serde::Serialize)]
pub struct ModelCounts {
    /// `None` if it judged nothing.
    pub name: Option<String>,
    pub judged: u64,
    /// They or their evidence are no English prose.
    pub not_judged: u64,
}

impl ModelCounts {
    /// Moves one from those that were not judged to those that were.
    pub fn count_judged(&mut self, model: &str) {
        (self.judged, self.not_judged) = (self.judged + 1, self.not_judged - 1);
        self.name = Some(model.to_owned());
    }
}

impl AddAssign for ModelCounts {
    fn add_assign(&mut self, other: Self) {
        self.name = self.name.take().or(other.name);
        self.judged += other.judged;
        self.not_judged += other.not_judged;
    }
}

/// What became of the statements of an audit.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct StatementCounts {
    pub documents: u64,
    pub held: u64,
    pub failed: u64,
    pub not_checked: u64,
    pub waived: u64,
    pub failed_at_base: u64,
    /// With `--record`, how many records are new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<u64>,
}

impl StatementCounts {
    pub fn total(&self) -> u64 {
        self.held + self.failed + self.not_checked + self.waived + self.failed_at_base
    }
}

impl AddAssign for StatementCounts {
    fn add_assign(&mut self, other: Self) {
        self.documents += other.documents;
        self.held += other.held;
        self.failed += other.failed;
        self.not_checked += other.not_checked;
        self.waived += other.waived;
        self.failed_at_base += other.failed_at_base;
        self.recorded = self.recorded.into_iter().chain(other.recorded).reduce(|a, b| a + b);
    }
}

/// What became of the claims in one transcript's answers.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct ClaimCounts {
    pub file: String,
    pub answers: u64,
    pub backed: u64,
    pub unbacked: u64,
    pub contradicted: u64,
    pub not_checkable: u64,
    pub overstated: u64,
}

impl ClaimCounts {
    pub fn claims(&self) -> u64 {
        self.backed + self.unbacked + self.contradicted + self.not_checkable + self.overstated
    }
}

/// How many subjects (records, say) ended in each standing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally([u64; Standing::Retracted as usize + 1]);

impl Tally {
    pub fn of(self, standing: Standing) -> u64 {
        self.0[standing as usize]
    }

    pub fn passed(self) -> u64 {
        self.of(Standing::Holds) + self.of(Standing::Moved)
    }

    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }
}

#[derive(Debug, Default)]
pub struct Report {
    findings: Vec<Finding>,
    tally: Tally,
    /// Empty where subjects are only counted, so that memory does not grow with their number.
    subjects: Vec<Subject>,
    /// The files whose subjects were only counted.
    files: Vec<PathBuf>,
    documents: Vec<ProseCounts>,
    /// If one was asked.
    pub model: Option<ModelCounts>,
    /// If documents were audited.
    pub statements: Option<StatementCounts>,
    pub transcripts: Vec<ClaimCounts>,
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
        let standing = match Finding::worst(&findings) {
            Outcome::Holds => Standing::Holds,
            Outcome::Fails => Standing::Fails,
            Outcome::Error => Standing::Error,
        };
        self.tally.0[standing as usize] += 1;
        self.findings.extend(findings);
    }

    pub fn add_named(&mut self, subject: Subject, findings: Vec<Finding>) {
        self.tally.0[subject.standing as usize] += 1;
        self.subjects.push(subject);
        self.findings.extend(findings);
    }

    pub fn add_file(&mut self, file: PathBuf) {
        self.files.push(file);
    }

    pub fn add_document(&mut self, document: ProseCounts) {
        self.documents.push(document);
    }

    /// Adds a finding about the run that is no subject's.
    pub fn note(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// Keeps the findings that `keep` accepts, as it leaves them. The counts stay.
    pub fn retain(&mut self, keep: impl FnMut(&mut Finding) -> bool) {
        self.findings.retain_mut(keep);
    }

    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        let Self { findings, tally, subjects, files, documents, model, statements, transcripts } =
            other;
        self.findings.extend(findings);
        self.subjects.extend(subjects);
        self.files.extend(files);
        self.documents.extend(documents);
        self.transcripts.extend(transcripts);
        self.tally.0.iter_mut().zip(tally.0).for_each(|(ours, theirs)| *ours += theirs);
        if let Some(theirs) = model {
            *self.model.get_or_insert_default() += theirs;
        }
        if let Some(theirs) = statements {
            *self.statements.get_or_insert_default() += theirs;
        }
        self
    }

    /// The findings by file and position, whatever order they were found in.
    pub fn findings(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|finding| finding.order());
        findings
    }

    pub fn subjects(&self) -> &[Subject] {
        &self.subjects
    }

    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub fn documents(&self) -> &[ProseCounts] {
        &self.documents
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The one place where a run's exit code is chosen. Checking nothing is not a pass.
    pub fn outcome(&self) -> Outcome {
        let has_decided = self.statements.is_some_and(|it| it.total() > it.not_checked)
            || self.transcripts.iter().any(|it| it.claims() > 0);
        if self.tally.total() == 0 && self.documents.is_empty() && !has_decided {
            Outcome::Error
        } else {
            Finding::worst(&self.findings)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::rule::UNREADABLE_INPUT;
    use crate::{Level, Rule};

    static FAILING: Rule =
        Rule { id: "failing", level: Level::Failure, summary: "", reason: "", remedy: "" };

    fn one(rule: &'static Rule, file: &str) -> Report {
        Report::of(vec![Finding::in_file(rule, Path::new(file), "")])
    }

    #[test]
    fn nothing_checked_is_no_pass() {
        assert_eq!(Report::default().outcome(), Outcome::Error);
        assert_eq!(Report::of(Vec::new()).outcome(), Outcome::Holds);
    }

    #[test]
    fn a_document_is_something_checked_and_a_note_can_fail_the_run() {
        let mut report = Report::default();
        report.add_document(ProseCounts {
            file: "a.md".into(),
            cited: 1,
            uncited: 0,
            references: 0,
        });
        report.add_file("a.json".into());
        assert_eq!(
            (report.outcome(), report.documents().len(), report.files()),
            (Outcome::Holds, 1, &["a.json".into()][..])
        );
        report.note(Finding::in_file(&FAILING, Path::new("a.md"), ""));
        assert_eq!(report.outcome(), Outcome::Fails);
        report.retain(|finding| finding.rule.id != FAILING.id);
        assert_eq!(report.outcome(), Outcome::Holds);
    }

    #[test]
    fn only_what_holds_is_counted_as_passed() {
        use Standing::{Holds, Moved, NotRechecked, Retracted, Waived};
        let mut report = Report::default();
        for standing in [Holds, Holds, Moved, NotRechecked, Waived, Retracted] {
            report.add_named(Subject { id: None, file: "a".into(), standing }, Vec::new());
        }
        let tally = report.tally();
        assert_eq!(
            (tally.passed(), tally.of(Holds), tally.total(), report.subjects().len()),
            (3, 2, 6, 6)
        );
    }

    #[test]
    fn an_error_outranks_a_failure_and_both_are_kept() {
        let failed = one(&FAILING, "b").merge(Report::of(Vec::new()));
        assert_eq!(failed.outcome(), Outcome::Fails);

        let both = failed.merge(one(&UNREADABLE_INPUT, "a"));
        assert_eq!(both.outcome(), Outcome::Error);
        assert_eq!(
            [Standing::Holds, Standing::Fails, Standing::Error]
                .map(|standing| both.tally().of(standing)),
            [1; 3]
        );
        let rules: Vec<_> = both.findings().iter().map(|finding| finding.rule.id).collect();
        assert_eq!(rules, ["unreadable-input", "failing"]);
    }

    #[test]
    fn merging_loses_no_count() {
        let part = || Report {
            model: Some(ModelCounts { name: None, judged: 1, not_judged: 2 }),
            statements: Some(StatementCounts { held: 3, recorded: Some(1), ..Default::default() }),
            transcripts: vec![ClaimCounts::default()],
            ..Report::default()
        };
        let all = Report::default().merge(part()).merge(part());
        let (model, statements) = (all.model.unwrap(), all.statements.unwrap());
        assert_eq!((model.judged, model.not_judged, all.transcripts.len()), (2, 4, 2));
        assert_eq!((statements.held, statements.recorded), (6, Some(2)));
    }
}
