//! Turns the verdicts of an audit into findings and counts, under the policy and the waivers.

use audit::rules::{NOT_CHECKED, NOTHING_TO_AUDIT};
use audit::{Audited, Fault, IgnoreComment, Statement, Verdict};
use diagnostics::{Finding, Level, Progress, Report, Source, StatementCounts};
use evidence::Workspace;
use scanner::secrets::redact;
use text::GitId;

use super::{AuditOptions, Documents, writing};
use crate::enforce::{Severities, UNUSED_WAIVER};
use crate::history::rules::UNUSABLE_BASE;

pub(crate) struct Run<'r> {
    pub(crate) documents: &'r Documents,
    /// `None` if only `check` was asked for.
    pub(crate) options: Option<&'r AuditOptions>,
    pub(crate) base: Option<&'r GitId>,
    pub(crate) refetch: bool,
    pub(crate) workspace: &'r Workspace,
}

/// One document's statements, as they are weighed.
struct Weighing<'w, 'p> {
    audited: &'w Audited<'w>,
    source: Source<'w>,
    /// With `--base`, what it said there.
    old_text: Option<&'w str>,
    is_advisory: bool,
    is_verbose: bool,
    severities: &'w mut Severities<'p>,
}

impl Run<'_> {
    /// `known` are the findings on citations, whose places get no second one.
    pub(crate) fn audit(
        &self,
        known: &[Finding],
        severities: &mut Severities<'_>,
        report: &mut Report,
        progress: &dyn Progress,
    ) {
        let Documents { all, repository, advisory, .. } = self.documents;
        let mut audited = audit::audit(all, repository, self.refetch, progress);
        let old_texts = self
            .base
            .map(|commit| audit::base::compare(&mut audited, commit, self.workspace))
            .transpose();
        let old_texts = old_texts.unwrap_or_else(|error| {
            report.note(Finding::in_file(&UNUSABLE_BASE, ".".as_ref(), error.to_string()));
            None
        });
        let mut counts = StatementCounts::default();
        for (index, audited) in audited.iter().enumerate() {
            let (file, is_advisory) =
                (&audited.document.file, advisory.contains(&audited.document.file));
            let old_text = old_texts.as_ref().map(|all| all[index].as_deref().unwrap_or_default());
            let is_verbose = self.options.is_some_and(|it| it.verbose);
            let mut weighing = Weighing {
                audited,
                source: audited.document.source(),
                old_text,
                is_advisory,
                is_verbose,
                severities,
            };
            let mut own = StatementCounts { documents: 1, ..StatementCounts::default() };
            let mut findings = Vec::from_iter(
                audited.statements.iter().filter_map(|it| weighing.statement(it, &mut own)),
            );
            findings.extend(weighing.unused_ignore_comments());
            let start = |finding: &Finding| finding.span.as_ref().map(|span| span.start);
            findings.retain(|it| {
                !is_advisory
                    || !known.iter().any(|other| other.file == *file && start(other) == start(it))
            });
            findings.into_iter().for_each(|finding| report.note(finding));
            if !is_advisory {
                counts += own;
                report.add_file(file.clone());
            }
        }
        let Some(options) = self.options else { return };
        if options.record {
            counts.recorded = Some(writing::record(&audited, self.workspace, report, progress));
        }
        report.statements = Some(counts);
    }

    /// For a run that has checked no record and no citation.
    pub(crate) fn nothing_checked(&self, report: &Report) -> Option<Finding> {
        let counts = report.statements.as_ref().filter(|it| it.total() == it.not_checked)?;
        let (file, message) = match &self.documents.all[..] {
            _ if report.findings().iter().any(|it| it.level() == Level::Error) => return None,
            [] => (".".as_ref(), "there is no document that git tracks; name one".to_owned()),
            [only] if counts.total() == 0 => (
                &*only.file,
                "it names no path, link, script or other thing that can be checked".to_owned(),
            ),
            _ => (".".as_ref(), "no statement could be checked".to_owned()),
        };
        Some(Finding::in_file(&NOTHING_TO_AUDIT, file, message))
    }
}

impl Weighing<'_, '_> {
    fn statement(
        &mut self,
        statement: &Statement,
        counts: &mut StatementCounts,
    ) -> Option<Finding> {
        let note = match &statement.verdict {
            Verdict::Holds(_) => {
                counts.held += 1;
                return None;
            }
            Verdict::Dead(fault) => return self.dead(statement, fault, counts),
            Verdict::DeadBefore(fault) => {
                counts.failed_at_base += 1;
                // Its waiver is still in use.
                self.severities
                    .weigh_statement(self.finding(statement, fault, ""), &statement.text);
                self.finding(statement, fault, " (so it was at the base)")
            }
            Verdict::Missing(fault, why) => {
                counts.not_checked += 1;
                self.source.finding(
                    &NOT_CHECKED,
                    statement.at.clone(),
                    redact(&format!("{}, but {why}", fault.message)),
                )
            }
            Verdict::Unchecked(why) => {
                counts.not_checked += 1;
                self.source.finding(
                    &NOT_CHECKED,
                    statement.at.clone(),
                    redact(&format!(
                        "{}: {why}",
                        diagnostics::wording::shortened(&statement.text, 80)
                    )),
                )
            }
        };
        self.is_verbose.then_some(Finding { relevelled: Some(Level::Note), ..note })
    }

    fn dead(
        &mut self,
        statement: &Statement,
        fault: &Fault,
        counts: &mut StatementCounts,
    ) -> Option<Finding> {
        let document = self.audited.document;
        let finding = match document.ignore_comment_for(statement) {
            Some(IgnoreComment { reason, at, .. }) => {
                // A reviewer should see what a change has waived for itself.
                let is_new =
                    self.old_text.is_some_and(|old| !old.contains(&document.text[at.clone()]));
                let level = if is_new { Level::Warning } else { Level::Note };
                Some(Finding {
                    relevelled: Some(level),
                    ..self.finding(statement, fault, &format!(" (waived: {reason})"))
                })
            }
            None => {
                let fix = audit::fix::fix_of(statement, self.audited)
                    .map_or(String::new(), |new| format!("; `audit --fix` writes {new}"));
                let finding = Finding {
                    relevelled: self.is_advisory.then_some(Level::Warning),
                    ..self.finding(statement, fault, &fix)
                };
                self.severities.weigh_statement(finding, &statement.text)
            }
        };
        let level = finding.as_ref().map(Finding::level);
        *(if level >= Some(Level::Failure) { &mut counts.failed } else { &mut counts.waived }) += 1;
        finding.filter(|it| it.level() > Level::Note || self.is_verbose)
    }

    fn finding(&self, statement: &Statement, fault: &Fault, more: &str) -> Finding {
        self.source.finding(
            fault.rule,
            statement.at.clone(),
            redact(&format!("{}{more}", fault.message)),
        )
    }

    fn unused_ignore_comments(&mut self) -> Vec<Finding> {
        let Audited { document, statements } = self.audited;
        let is_used = |comment: &IgnoreComment| {
            statements.iter().any(|it| {
                comment.covers.contains(&it.at.start) && !matches!(it.verdict, Verdict::Holds(_))
            })
        };
        let finding = |comment: &IgnoreComment| {
            let fault = if comment.reason.is_empty() {
                "gives no reason, so it waives nothing"
            } else {
                "covers nothing"
            };
            self.source.finding(&UNUSED_WAIVER, comment.at.clone(), format!("this comment {fault}"))
        };
        let mut findings =
            document.ignore_comments.iter().filter(|it| !is_used(it)).map(finding).collect();
        self.severities.weigh(&mut findings);
        findings
    }
}
