//! `onrecord check`: the schema, the rules, and then the sources.

mod case;
pub(crate) mod claims;
mod items;
mod links;
mod looking;
mod selection;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;
use record::files::NO_RECORDS;
use record::{Mode, Record, Settings};
use time::OffsetDateTime;
use verdict::words::counted;
use verdict::{Finding, Level, Report, Rule, Subject};

pub(crate) use self::case::{Case, Problems, item_of};
pub use self::claims::warnings;
pub(crate) use self::items::{COULD_NOT_CHECK, NOT_RECHECKED, is_about_the_source, is_staleness};
pub(crate) use self::links::Links;
use self::selection::Selection;
pub use self::selection::folder_of;
use crate::history::rules::UNUSABLE_BASE;
use crate::history::{self, Base, Comparison, History};
use crate::page::Page;
use crate::policy::{Policy, Scales};
use crate::recheck::{Found, Rechecker, Status};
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
    /// The revision with whose merge base the records are compared.
    pub base: Option<String>,
    /// Whether to compose the page for a reviewer too.
    pub page: bool,
}

#[derive(Debug)]
pub struct Audit {
    pub report: Report,
    pub page: Option<Page>,
}

pub fn check(workspace: &Workspace, options: &Options, progress: &dyn Progress) -> Audit {
    try_check(workspace, options, progress).unwrap_or_else(|finding| {
        let mut report = Report::default();
        report.note(*finding);
        Audit {
            page: options.page.then(|| {
                Page::new(workspace, options.now, &[], None)
                    .with_general(&report)
                    .with_counts(&report)
            }),
            report,
        }
    })
}

/// An `Err` keeps every record from being checked.
fn try_check(
    workspace: &Workspace,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Audit, Box<Finding>> {
    let policy = Policy::of(workspace)?;
    let Selection { named, others, places, prose, unread } =
        Selection::of(workspace, &options.paths);
    let base = options.base.as_ref().map(|rev| Base::read(workspace, rev, &places)).transpose();
    let base = base.map_err(|error| {
        Finding::in_file(&UNUSABLE_BASE, Path::new(EVIDENCE), error.to_string())
    })?;
    let (policy, change_of_policy) = match &base {
        Some(base) => history::policy_for(base, policy)?,
        None => (policy, None),
    };
    let history = base.as_ref().map(History::of);

    let stored = named
        .par_iter()
        .map(|stored| (stored, true))
        .chain(others.par_iter().map(|stored| (stored, false)));
    let mut cases: Vec<_> = cores::share(|| {
        stored
            .map(|(stored, selected)| Case::new(stored, selected, history.as_ref(), workspace))
            .collect()
    });
    let links = Links::of(&cases);
    for cited in prose.iter().flat_map(|prose| prose.cited_ids()).filter_map(|id| links.named(id)) {
        cases[cited].selected = true;
    }
    let rechecker =
        Rechecker { workspace, commands: &policy.commands, refetch: options.refetch, progress };
    let mut scales = Scales::new(&policy, options.now, options.strict);
    let needed = examine(&mut cases, &links, &rechecker, &policy, options.now);
    weigh(&mut cases, &links, &needed, &mut scales);

    let mut report = unread;
    let mut general: Vec<_> =
        prose.iter().flat_map(|prose| prose.judge(|id| Some(&cases[links.named(id)?]))).collect();
    prose.iter().for_each(|prose| report.add_document(prose.counts()));
    let present: HashSet<_> = cases.iter().filter_map(|case| case.id.as_deref()).collect();
    let deleted: Vec<_> =
        history.iter().flat_map(|history| history.deleted(&places, &present)).collect();
    general.extend(deleted.iter().filter_map(|(file, record)| history::deletion(file, record)));
    let selected: Vec<_> = cases.iter().filter(|case| case.selected).collect();
    general.extend(about_the_run(&selected, &report, !deleted.is_empty()));
    scales.weigh(&mut general);
    let mut unused = if options.paths.is_empty() && change_of_policy.is_none() {
        scales.unused_waivers()
    } else {
        Vec::new()
    };
    scales.weigh(&mut unused);
    general
        .into_iter()
        .chain(unused)
        .chain(change_of_policy)
        .for_each(|finding| report.note(finding));

    let since = base
        .as_ref()
        .map(|base| (&base.commit, deleted.iter().map(|(_, record)| *record).collect()));
    let page = options
        .page
        .then(|| Page::new(workspace, options.now, &selected, since).with_general(&report));
    for case in cases.into_iter().filter(|case| case.selected) {
        let subject =
            Subject { standing: case.standing(), id: case.id, file: case.stored.file.clone() };
        report.add_named(subject, case.findings);
    }
    Ok(Audit { page: page.map(|page| page.with_counts(&report)), report })
}

/// Gives each selected case, and each on which one depends, the findings that are its own. Returns
/// for each case whether it is one of those.
pub(crate) fn examine(
    cases: &mut [Case<'_>],
    links: &Links,
    rechecker: &Rechecker<'_>,
    policy: &Policy,
    now: OffsetDateTime,
) -> Vec<bool> {
    let workspace = rechecker.workspace;
    let needed = links.needed((0..cases.len()).filter(|&index| cases[index].selected).collect());
    looking::observe(cases, &needed, rechecker);
    let judge_one = |case: &mut Case<'_>| {
        let Some(record) = &case.record else { return };
        let mut problems = Problems::new();
        if record.retracted.is_none() {
            problems = structural_problems(record, &case.stored.file, now);
            items::judge(case, record, policy, now, &mut problems);
            claims::judge(record, workspace, &mut problems);
        }
        if let Some(old) = case.at_base.filter(|old| *old != record) {
            Comparison::new(old, record, rechecker).judge(
                &case.statuses,
                &case.dropped,
                &mut problems,
            );
        }
        case.findings = case.place(problems);
        // Time passes for every pull request alike, and none should fail for another's record.
        if case.at_base == case.record.as_ref() {
            let stale =
                case.findings.iter_mut().filter(|finding| items::is_staleness(finding.rule));
            stale.for_each(|finding| finding.relevelled = Some(Level::Warning));
        }
    };
    let wanted = cases.par_iter_mut().zip(&needed).filter(|(_, needed)| **needed);
    cores::share(|| wanted.for_each(|(case, _)| judge_one(case)));
    needed
}

/// Adds the findings that follow from other cases, and applies the policy.
pub(crate) fn weigh(
    cases: &mut [Case<'_>],
    links: &Links,
    needed: &[bool],
    scales: &mut Scales<'_>,
) {
    for cycle in links.order() {
        for &index in cycle.iter().filter(|&&index| needed[index]) {
            let linked = cases[index].place(links.judge(cases, index, &cycle));
            let case = &mut cases[index];
            case.findings.extend(linked);
            let screened = |finding: &Finding| match case.statuses.get(item_of(finding)?)? {
                Some(Status::Holds(Found { threat: Some(threat), .. })) => {
                    Some(threat.source.clone())
                }
                _ => None,
            };
            case.waived = scales.weigh_sources(&mut case.findings, screened);
        }
    }
}

/// Those of `check-evidence-record --strict`, but for ages, which depend on what was observed.
pub(crate) fn structural_problems(
    record: &Record<'_>,
    file: &Path,
    now: OffsetDateTime,
) -> Problems {
    record.problems(file, Settings { now, mode: Mode::Strict { max_age: Duration::MAX } })
}

fn about_the_run(cases: &[&Case<'_>], so_far: &Report, some_were_deleted: bool) -> Vec<Finding> {
    let Some(first) = cases.first() else {
        let message = if some_were_deleted {
            "no records are left"
        } else {
            "there are no records; `onrecord add` writes one"
        };
        let is_unexplained = so_far.findings().is_empty() && so_far.documents().is_empty();
        return Vec::from_iter(
            is_unexplained.then(|| Finding::in_file(&NO_RECORDS, Path::new(EVIDENCE), message)),
        );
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
