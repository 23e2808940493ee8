//! The page for a reviewer: the claims of one run, as data for a template.

use checks::Record;
use diagnostics::format::summary;
use diagnostics::format::template::{self, Markup};
use diagnostics::{Finding, Level, Outcome, Report};
use evidence::{Workspace, role};
use serde::Serialize;
use text::GitId;
use time::OffsetDateTime;

use super::claim::Claim;
use crate::evaluation::Evaluation;

#[derive(Debug, Serialize)]
pub struct Page {
    verdict: &'static str,
    counts: Vec<String>,
    at: String,
    commit: Option<String>,
    /// The findings that are about no record on the page.
    general: Vec<Note>,
    /// Failing and contested claims come first.
    claims: Vec<Claim>,
    since: Option<Since>,
}

#[derive(Debug, Serialize)]
pub(super) struct Note {
    level: &'static str,
    text: String,
    rule: &'static str,
}

#[derive(Debug, Serialize)]
struct Since {
    commit: String,
    changes: Vec<Change>,
}

#[derive(Debug, Serialize)]
struct Change {
    id: String,
    kind: &'static str,
    old: Option<Version>,
    new: Option<Version>,
    reason: Option<String>,
}

#[derive(Debug, Serialize)]
struct Version {
    claim: String,
    state: String,
}

impl Page {
    pub fn render(&self, markup: Markup) -> Result<String, template::Error> {
        let template = match markup {
            Markup::Markdown => include_str!("../../templates/report.md"),
            Markup::Html => include_str!("../../templates/report.html"),
        };
        markup.fill(template, self)
    }

    /// `since` is the merge base, with the records that have gone since.
    pub(crate) fn new(
        workspace: &Workspace,
        now: OffsetDateTime,
        evaluations: &[Evaluation<'_>],
        since: Option<(&GitId, Vec<&Record<'_>>)>,
    ) -> Self {
        let mut claims: Vec<_> = evaluations.iter().map(Claim::of).collect();
        claims.sort_by_key(|claim| claim.rank);
        let since = since.map(|(commit, deleted)| {
            let changed = evaluations.iter().filter_map(|evaluation| {
                Change::of(evaluation.at_base, Some(evaluation.record.as_ref()?))
            });
            Since {
                commit: short(commit),
                changes: changed
                    .chain(deleted.into_iter().filter_map(|old| Change::of(Some(old), None)))
                    .collect(),
            }
        });
        let at = record::format_timestamp(now);
        Self {
            verdict: "",
            counts: Vec::new(),
            at,
            commit: workspace.head().map(short),
            general: Vec::new(),
            claims,
            since,
        }
    }

    /// Takes the findings of a report to which no record has been added yet.
    pub(crate) fn with_general(self, report: &Report) -> Self {
        let remark = |finding: &Finding| Note {
            text: format!("{}: {}", diagnostics::format::line::place(finding), finding.sentence()),
            ..Note::of(finding)
        };
        Self { general: report.findings().into_iter().map(remark).collect(), ..self }
    }

    pub(crate) fn with_counts(self, report: &Report) -> Self {
        let verdict = match report.outcome() {
            Outcome::Holds => "passes",
            Outcome::Fails => "fails",
            Outcome::Error => "could not be completed",
        };
        Self { verdict, counts: summary::rechecked(report), ..self }
    }
}

impl Note {
    pub(super) fn of(finding: &Finding) -> Self {
        let level = match finding.level() {
            Level::Note => "Note",
            Level::Warning => "Warning",
            Level::Failure => "Failure",
            Level::Error => "Error",
        };
        Self { level, text: finding.message.clone(), rule: finding.rule.id }
    }
}

impl Change {
    fn of(old: Option<&Record<'_>>, new: Option<&Record<'_>>) -> Option<Self> {
        let counting = |record: &Record<'_>| {
            record
                .evidence
                .iter()
                .filter(|item| role::counts(item))
                .map(|item| (item.entailment, item.source.to_string()))
                .collect::<Vec<_>>()
        };
        let kind = match (old, new) {
            (None, _) => "added",
            (_, None) => "deleted",
            (Some(old), Some(new)) if old == new => return None,
            (Some(old), Some(new)) if new.retracted.is_some() && old.retracted.is_none() => {
                "retracted"
            }
            (Some(old), Some(new)) if new.revisions.len() > old.revisions.len() => "revised",
            (Some(old), Some(new)) if old.claim != new.claim => "reworded",
            (Some(old), Some(new)) if counting(old) != counting(new) => "evidence changed",
            (Some(old), Some(new)) if old.state != new.state => "state changed",
            _ => "refreshed or edited",
        };
        let version = |record: &Record<'_>| Version {
            claim: record.claim.to_string(),
            state: record.state.to_string(),
        };
        let reason = new.and_then(|new| Some(new.retracted.as_ref()?.reason.clone()));
        Some(Self {
            id: new.or(old)?.claim_id.to_string(),
            kind,
            old: old.map(version),
            new: new.map(version),
            reason,
        })
    }
}

fn short(commit: &GitId) -> String {
    commit[..12].to_owned()
}
