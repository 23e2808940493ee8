//! One root's records at the end of a turn: the stages of `check`, which may run no command.

use std::cmp::Reverse;
use std::path::PathBuf;

use checks::{Item, Record, Target, TestCounts};
use diagnostics::{Finding, Level, Outcome};
use evidence::Workspace;
use evidence::policy::Commands;
use evidence::recheck::Rechecker;
use evidence::role::{self, is_for_tests, is_passing_tests};
use record::State;
use time::OffsetDateTime;

use super::Objection;
use super::answer::Answer;
use super::objection::objection;
use crate::enforce::{self, Severities};
use crate::evaluation::{Evaluation, item_of};
use crate::select::Selection;
use crate::{judge, observe};

/// What one root's records say, as far as the answer goes.
#[derive(Default)]
pub(super) struct Records {
    pub(super) objections: Vec<Objection>,
    /// Each id, with whether its record is not retracted.
    pub(super) ids: Vec<(String, bool)>,
    /// Likewise each file, from the root.
    pub(super) files: Vec<(PathBuf, bool)>,
    /// How many tests passed in each run that is current.
    pub(super) current_tests: Vec<u64>,
    /// The id of a record whose tests would count if they were run again, and passed.
    pub(super) lapsed_tests: Option<String>,
}

impl Records {
    /// An `Err` keeps every record from being checked.
    pub(super) fn of(
        workspace: &Workspace,
        answer: &Answer,
        now: OffsetDateTime,
    ) -> Result<Self, Box<Finding>> {
        let selection = Selection::of(workspace, &[], None)?;
        let (policy, mut evaluations) = (&selection.policy, selection.evaluations(None, workspace));
        let commands = &Commands::default();
        let rechecker = Rechecker { workspace, commands, refetch: false, progress: &() };
        observe::observe(&mut evaluations, &rechecker);
        judge::records(&mut evaluations, &rechecker, policy, now);
        // Before the policy has its say: a waiver lets a record pass, and does not make it current.
        let is_fresh: Vec<_> = evaluations.all.iter().map(has_fresh_tests).collect();
        let leant_on = evaluations.with_dependencies(|evaluation| {
            evaluation.id.as_ref().is_some_and(|id| answer.cited_ids.contains(id))
                || answer.cited_files.contains(&evaluation.stored.file)
                || evaluation
                    .in_force()
                    .is_some_and(|it| !it.has(is_for_tests) && answer.states(&it.claim))
        });
        for (evaluation, is_leant_on) in evaluations.all.iter_mut().zip(leant_on) {
            let backs_tests = evaluation.in_force().is_some_and(|it| it.has(is_passing_tests));
            if is_leant_on || (backs_tests && answer.claims_tests) {
                insist_on_bearing(evaluation);
            }
            if !is_leant_on {
                excuse_stale_commands(evaluation, answer.claims_tests);
            }
        }
        enforce::records(&mut evaluations, &mut Severities::new(policy, now, false));

        let mut records = Self::default();
        for finding in
            selection.unread.findings().into_iter().filter(|it| it.level() >= Level::Failure)
        {
            records.objections.push(objection(workspace, finding, None));
            records.files.push((finding.file.clone(), true));
        }
        for (evaluation, is_fresh) in evaluations.all.iter().zip(is_fresh) {
            let is_retracted = evaluation.record.is_some() && evaluation.in_force().is_none();
            records.ids.extend(evaluation.id.clone().map(|id| (id, !is_retracted)));
            records.files.push((evaluation.stored.file.clone(), !is_retracted));
            if is_fresh && Finding::worst(&evaluation.findings) == Outcome::Holds {
                let runs =
                    evaluation.record.iter().flat_map(|record| record.items(is_passing_tests));
                let spans = runs.map(|(_, item)| item.evidence_span.as_deref().unwrap_or_default());
                records.current_tests.extend(spans.map(|span| TestCounts::of_span(span).passed));
            }
            let may_count =
                |record: &Record<'_>| record.has(is_for_tests) && !record.has(Item::contradicts);
            if evaluation.in_force().is_some_and(may_count) {
                records.lapsed_tests = records.lapsed_tests.or(evaluation.id.clone());
            }
            // One finding is enough to send the agent to a record.
            let worst = evaluation.findings.iter().min_by_key(|finding| Reverse(finding.level()));
            let worst = worst.filter(|finding| finding.level() >= Level::Failure);
            records
                .objections
                .extend(worst.map(|finding| objection(workspace, finding, Some(evaluation))));
        }
        Ok(records)
    }
}

fn has_fresh_tests(evaluation: &Evaluation<'_>) -> bool {
    let Some(record) = evaluation.in_force().filter(|record| record.state == State::Supported)
    else {
        return false;
    };
    let mut runs =
        (0..).zip(&record.evidence).filter(|(_, item)| is_passing_tests(item)).peekable();
    let is_stale = |index| {
        evaluation
            .findings
            .iter()
            .any(|it| judge::is_staleness(it.rule) && item_of(it) == Some(index))
    };
    runs.peek().is_some() && runs.all(|(index, _)| !is_stale(index))
}

/// An answer may not rest on a claim that its evidence does not bear out, unless the policy says so.
fn insist_on_bearing(evaluation: &mut Evaluation<'_>) {
    let rules = evidence::bearing::rules();
    let findings = evaluation.findings.iter_mut();
    for finding in findings.filter(|it| rules.iter().any(|rule| rule.id == it.rule.id)) {
        finding.relevelled = Some(Level::Failure);
    }
}

/// Nearly every edit makes a command stale. That counts against an answer only if it leans on the command.
fn excuse_stale_commands(evaluation: &mut Evaluation<'_>, claims_tests: bool) {
    let Some(record) = &evaluation.record else { return };
    let is_excused = |item: &Item<'_>| {
        let target = item.check.as_deref().map(|check| check.target());
        matches!(target, Some(Target::Command(_))) && !(claims_tests && is_passing_tests(item))
    };
    evaluation.findings.retain(|finding| {
        let excused = match item_of(finding) {
            Some(index) => record.evidence.get(index).is_some_and(is_excused),
            None => record.evidence.iter().filter(|item| role::counts(item)).any(is_excused),
        };
        !(judge::is_staleness(finding.rule) && excused)
    });
}
