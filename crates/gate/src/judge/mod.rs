//! The third stage: the rules. They are given what was observed, and run no check.

pub(crate) mod citations;
mod details;
pub(crate) mod items;
pub(crate) mod links;
pub(crate) mod run;
mod staleness;

use std::path::Path;

use checks::Record;
use diagnostics::{Finding, Level, Report};
use evidence::claims::{self, Problems};
use evidence::policy::Policy;
use evidence::recheck::Rechecker;
use rayon::prelude::*;
use time::OffsetDateTime;

pub(crate) use self::items::{COULD_NOT_CHECK, NOT_RECHECKED, is_about_the_source};
pub(crate) use self::staleness::is_staleness;
use crate::citing::Prose;
use crate::dependencies::Evaluations;
use crate::evaluation::Evaluation;
use crate::history::{self, Comparison};

/// Gives each needed record the findings that are its own.
pub(crate) fn records(
    records: &mut Evaluations<'_>,
    rechecker: &Rechecker<'_>,
    policy: &Policy,
    now: OffsetDateTime,
) {
    let needed = records.all.par_iter_mut().filter(|evaluation| evaluation.needed);
    system::threads::in_pool(|| needed.for_each(|it| record(it, rechecker, policy, now)));
}

fn record(
    evaluation: &mut Evaluation<'_>,
    rechecker: &Rechecker<'_>,
    policy: &Policy,
    now: OffsetDateTime,
) {
    let Some(record) = &evaluation.record else { return };
    let mut problems = Problems::new();
    if record.retracted.is_none() {
        problems = claims::structural_problems(record, &evaluation.stored.file, now);
        items::judge(evaluation, record, &mut problems);
        staleness::judge(evaluation, record, policy, now, &mut problems);
        claims::judge(record, &evaluation.excerpts(), rechecker.workspace, &mut problems);
    }
    if let Some(old) = evaluation.at_base.filter(|old| *old != record) {
        let comparison = Comparison::new(old, record, rechecker);
        comparison.judge(&evaluation.statuses, &evaluation.dropped, &mut problems);
    }
    if let Some(old) = evaluation.at_base.filter(|_| record.retracted.is_none()) {
        history::test_counts::judge(old, record, &evaluation.statuses, &mut problems);
    }
    evaluation.findings = evaluation.place(problems);
    // Time passes for every pull request alike, and none should fail for another's record.
    if evaluation.at_base == evaluation.record.as_ref() {
        let stale = evaluation.findings.iter_mut().filter(|finding| is_staleness(finding.rule));
        stale.for_each(|finding| finding.relevelled = Some(Level::Warning));
    }
}

/// The findings that belong to no record that is there: on prose, on deletions and on the run.
pub(crate) fn general_findings(
    records: &Evaluations<'_>,
    prose: &[Prose],
    deleted: &[(&Path, &Record<'_>)],
    so_far: &Report,
    has_audit: bool,
) -> Vec<Finding> {
    let cited = |id: &str| Some(&records.all[records.named(id)?]);
    let selected = Vec::from_iter(records.all.iter().filter(|evaluation| evaluation.selected));
    prose
        .iter()
        .flat_map(|prose| citations::judge(prose, cited))
        .chain(deleted.iter().filter_map(|(file, record)| history::deletion(file, record)))
        .chain(run::judge(&selected, so_far, !deleted.is_empty(), has_audit))
        .collect()
}
