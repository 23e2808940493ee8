//! The rules on evidence that was not observed again: its age, and the files that it watches.

use std::time::Duration;

use checks::{Record, Target};
use diagnostics::{Level, Rule};
use evidence::claims::Problems;
use evidence::policy::Policy;
use evidence::recheck::{Found, Status};
use record::json::Problem;
use record::{OLD_OBSERVATION, Strength, parse_timestamp};
use time::OffsetDateTime;

use super::items::{COULD_NOT_CHECK, shown};
use crate::evaluation::Evaluation;

pub(super) static EVIDENCE_EXPIRED: Rule = Rule {
    id: "evidence-expired",
    level: Level::Failure,
    summary: "An item that was not observed again is within its ttl, and within the policy's `max_age`.",
    reason: "Nothing but its age says whether it is still true.",
    remedy: "`onrecord refresh` it, with `--run` for a command or `--refetch` for a URL.",
};

pub(super) static WATCHED_FILES_CHANGED: Rule = Rule {
    id: "watched-files-changed",
    level: Level::Failure,
    summary: "The files that an item watches are unchanged, unless it was observed again.",
    reason: "A run of the tests says nothing about code that was edited after it.",
    remedy: "`onrecord refresh --run` it, or allow its command in the policy so that every check runs it.",
};

/// Whether a rule says only that evidence is old, and not that it is wrong.
pub(crate) fn is_staleness(rule: &Rule) -> bool {
    [&EVIDENCE_EXPIRED, &WATCHED_FILES_CHANGED, &OLD_OBSERVATION]
        .iter()
        .any(|stale| stale.id == rule.id)
}

pub(super) fn judge(
    evaluation: &Evaluation<'_>,
    record: &Record<'_>,
    policy: &Policy,
    now: OffsetDateTime,
    out: &mut Problems,
) {
    let mut all_fresh = true;
    for (index, item) in record.items(|item| !item.is_superseded()) {
        let Some(status) = &evaluation.statuses[index] else { continue };
        let mut report = |rule: &'static Rule, member: &str, message: String| {
            out.push((rule, Problem::new(format!("/evidence/{index}/{member}"), message)));
        };
        if !matches!(status, Status::Withheld(_) | Status::Holds(Found { in_snapshot: true, .. })) {
            continue;
        }
        // The ages are about what a state rests on. A ttl was asked for, and holds for any item.
        let is_basis =
            record.state.strength() > Strength::Weak && !item.contradicts() && !item.is_falsifier();
        all_fresh &= !is_basis;
        let ttl = item
            .ttl_seconds
            .map(|seconds| (&EVIDENCE_EXPIRED, Duration::from_secs(seconds), "its ttl"));
        let aged = if record.is_current_t3() { &OLD_OBSERVATION } else { &EVIDENCE_EXPIRED };
        let max_age =
            policy.max_age(record).filter(|_| is_basis).map(|age| (aged, age, "the maximum age"));
        // An undated item has the date of its record.
        let date = item.retrieved_at.as_deref().or(record.observation_time.as_deref());
        if let Some((rule, limit, name)) =
            ttl.into_iter().chain(max_age).find(|(_, limit, _)| is_older(date, *limit, now))
        {
            let when =
                date.map_or("has no date".to_owned(), |date| format!("was observed at {date}"));
            report(
                rule,
                "retrieved_at",
                format!(
                    "{} {when}, and {name} is {}",
                    shown(item),
                    humantime::format_duration(limit)
                ),
            );
        }
        let is_command =
            matches!(item.check.as_deref().map(|check| check.target()), Some(Target::Command(_)));
        match (&item.watch, &evaluation.watched[index]) {
            (Some(_), Some(Err(error))) => report(&COULD_NOT_CHECK, "watch", error.to_string()),
            (Some(then), Some(Ok(now))) if then != now => {
                let files = if then.globs == [evidence::watch::EVERYTHING] {
                    "the work tree".to_owned()
                } else {
                    then.globs.join(", ")
                };
                report(
                    &WATCHED_FILES_CHANGED,
                    "watch",
                    format!("{} is stale: files have changed in {files}", shown(item)),
                );
            }
            (None, _) if is_command => report(
                &WATCHED_FILES_CHANGED,
                "source",
                format!("{} does not say which files it saw", shown(item)),
            ),
            _ => {}
        }
    }
    if let Some(limit) = policy.max_age(record).filter(|_| !all_fresh && record.is_current_t3())
        && record.observation_time.is_some()
        && is_older(record.observation_time.as_deref(), limit, now)
        && out.iter().all(|(rule, _)| rule.id != OLD_OBSERVATION.id)
    {
        let message =
            format!("observation_time is more than {} ago", humantime::format_duration(limit));
        out.push((&OLD_OBSERVATION, Problem::new("/observation_time", message)));
    }
}

/// What has no date is as old as can be.
fn is_older(date: Option<&str>, limit: Duration, now: OffsetDateTime) -> bool {
    date.and_then(parse_timestamp)
        .is_none_or(|then| Duration::try_from(now - then).is_ok_and(|age| age > limit))
}
