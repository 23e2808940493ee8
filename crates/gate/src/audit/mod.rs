//! `onrecord check`: the schema, the rules, and then the sources.

mod case;
pub(crate) mod claims;
mod items;
mod links;
mod selection;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;
use record::files::NO_RECORDS;
use record::{Mode, Record, Settings};
use time::OffsetDateTime;
use verdict::words::counted;
use verdict::{Finding, Level, Report, Rule, Subject};

pub(crate) use self::case::{Case, Problems};
pub(crate) use self::items::NOT_RECHECKED;
use self::links::Links;
use self::selection::Selection;
pub use self::selection::folder_of;
use crate::policy::{Policy, Scales};
use crate::recheck::{Found, Rechecker, Status};
use crate::watch::Watcher;
use crate::workspace::EVIDENCE;
use crate::{Progress, Workspace};

pub(crate) static RULES: &[&[&Rule]] =
    &[items::RULES, claims::RULES, links::RULES, &[&ALL_RETRACTED]];

static ALL_RETRACTED: Rule = Rule {
    id: "all-retracted",
    level: Level::Warning,
    summary: "Some record is in force.",
    reason: "Retracted records are skipped, so the pass rests on nothing.",
    remedy: "`onrecord add` a claim.",
};

#[derive(Debug)]
pub struct Options {
    /// What to check, as the user typed it. With none, everything under `.evidence/`.
    pub paths: Vec<PathBuf>,
    pub now: OffsetDateTime,
    /// Warnings and "not re-checked" fail.
    pub strict: bool,
    pub refetch: bool,
}

pub fn check(workspace: &Workspace, options: &Options, progress: &dyn Progress) -> Report {
    let mut report = Report::default();
    let policy = match Policy::of(workspace) {
        Ok(policy) => policy,
        Err(finding) => {
            report.note(*finding);
            return report;
        }
    };
    let Selection { named, others, unread } = Selection::of(workspace, &options.paths);
    let stored = named
        .par_iter()
        .map(|stored| (stored, true))
        .chain(others.par_iter().map(|stored| (stored, false)));
    let mut cases: Vec<_> =
        stored.map(|(stored, selected)| Case::new(stored, selected, workspace)).collect();

    let links = Links::of(&cases);
    let needed = links.needed((0..named.len()).collect());
    let rechecker =
        Rechecker { workspace, commands: &policy.commands, refetch: options.refetch, progress };
    observe(&mut cases, &needed, &rechecker);
    cases.par_iter_mut().zip(&needed).filter(|(_, needed)| **needed).for_each(|(case, _)| {
        let Some(record) = case.in_force() else { return };
        let mut problems = structural_problems(record, &case.stored.file, options.now);
        items::judge(case, record, &policy, options.now, &mut problems);
        claims::judge(record, workspace, &mut problems);
        case.findings = case.place(problems);
    });

    let mut scales = Scales::new(&policy, options.now, options.strict);
    for cycle in links.order() {
        for &index in cycle.iter().filter(|&&index| needed[index]) {
            let linked = cases[index].place(links.judge(&cases, index, &cycle));
            let case = &mut cases[index];
            case.findings.extend(linked);
            case.waived = scales.weigh(&mut case.findings);
        }
    }
    cases.truncate(named.len());

    let mut general = about_the_run(&cases, &unread);
    if options.paths.is_empty() {
        general.extend(scales.unused_waivers());
    }
    scales.weigh(&mut general);
    general.into_iter().for_each(|finding| report.note(finding));
    for case in cases {
        let subject =
            Subject { standing: case.standing(), id: case.id, file: case.stored.file.clone() };
        report.add_named(subject, case.findings);
    }
    report.merge(unread)
}

/// Those of `check-evidence-record --strict`, but for ages, which depend on what was observed.
pub(crate) fn structural_problems(
    record: &Record<'_>,
    file: &Path,
    now: OffsetDateTime,
) -> Problems {
    record.problems(file, Settings { now, mode: Mode::Strict { max_age: Duration::MAX } })
}

/// Fills in each needed case's statuses, and the state of the files that its items watch.
fn observe(cases: &mut [Case<'_>], needed: &[bool], rechecker: &Rechecker<'_>) {
    let (mut places, mut examined) = (Vec::new(), Vec::new());
    // Before any command can write to the work tree.
    let mut watcher = Watcher::new(rechecker.workspace);
    for (at, case) in cases.iter().enumerate().filter(|&(at, _)| needed[at]) {
        let Some(record) = case.in_force() else { continue };
        for (index, item) in record
            .evidence
            .iter()
            .enumerate()
            .filter(|&(index, _)| items::is_examined(record, index))
        {
            let watch = item.watch.as_ref().filter(|_| rechecker.withheld(item).is_some());
            places.push((at, index, watch.map(|watch| watcher.watch(&watch.globs))));
            examined.push(item);
        }
    }
    let statuses = rechecker.each(&examined, |_, (status, _), _| status);
    for ((at, index, watched), status) in places.into_iter().zip(statuses) {
        (cases[at].statuses[index], cases[at].watched[index]) = (Some(status), watched);
    }
}

fn about_the_run(cases: &[Case<'_>], unread: &Report) -> Vec<Finding> {
    let Some(first) = cases.first() else {
        let none = Finding::in_file(
            &NO_RECORDS,
            Path::new(EVIDENCE),
            "there are no records; `onrecord add` writes one",
        );
        return Vec::from_iter(unread.findings().is_empty().then_some(none));
    };
    let mut findings = Vec::new();
    if cases.iter().all(|case| case.record.is_some() && case.in_force().is_none()) {
        findings.push(Finding::in_file(
            &ALL_RETRACTED,
            &first.stored.file,
            "every record is retracted",
        ));
    }
    let in_snapshot = |status: &Option<Status>| {
        matches!(status, Some(Status::Holds(Found { in_snapshot: true, .. })))
    };
    let copied: Vec<_> =
        cases.iter().filter(|case| case.statuses.iter().any(in_snapshot)).collect();
    if let Some(first) = copied.first() {
        let message = format!(
            "{} held against a snapshot, which is only as good as whoever committed it until --refetch confirms it",
            counted(copied.len() as u64, "record")
        );
        findings.push(Finding::in_file(&items::SNAPSHOT_ONLY, &first.stored.file, message));
    }
    findings
}
