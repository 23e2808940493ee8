//! The rules on each item of a record, once it has been looked at again.

use checks::{Item, Record};
use diagnostics::wording::shortened;
use diagnostics::{Level, Rule};
use evidence::claims::{DOUBTFUL_ABSENCE, Problems};
use evidence::recheck::{Found, Status};
use evidence::{Role, role};
use record::json::Problem;

use super::staleness::{EVIDENCE_EXPIRED, WATCHED_FILES_CHANGED};
use crate::evaluation::Evaluation;

pub(crate) static RULES: &[&Rule] = &[
    &EVIDENCE_CHANGED,
    &NOW_FOUND,
    &NEVER_HELD,
    &EVIDENCE_EXPIRED,
    &WATCHED_FILES_CHANGED,
    &COULD_NOT_CHECK,
    &CONTEXT_CHANGED,
    &CONTRADICTION_RETURNED,
    &NOT_RECHECKED,
    &SNAPSHOT_ONLY,
];

static EVIDENCE_CHANGED: Rule = Rule {
    id: "evidence-changed",
    level: Level::Failure,
    summary: "Each item's check still finds its span in its source, on any line.",
    reason: "The source has changed, or never said this, and the record still vouches for it.",
    remedy: "If the fact has changed, `onrecord revise`. If the claim is no longer made, `onrecord retract`. If other \
             evidence now carries it, or a dispute is mended, `onrecord refresh`.",
};

static NOW_FOUND: Rule = Rule {
    id: "now-found",
    level: Level::Failure,
    summary: "A search for what is claimed absent, or for counter-evidence, still finds nothing.",
    reason: "What it found speaks against the claim.",
    remedy: "Remove what was found, or `onrecord revise` or `onrecord retract` the claim.",
};

static NEVER_HELD: Rule = Rule {
    id: "never-held",
    level: Level::Failure,
    summary: "A pinned item holds in its commit, or after a squash in its blob.",
    reason: "History does not change, so the item was wrong when it was written, or its commit was never shared.",
    remedy: "`onrecord revise --pinned` it against a commit that others have, or `onrecord retract` it.",
};

pub(crate) static COULD_NOT_CHECK: Rule = Rule {
    id: "could-not-check",
    level: Level::Error,
    summary: "Each check that is run gets to its end.",
    reason: "A source that could not be read may say anything.",
    remedy: "Mend what the message names. Sources must lie within the root, and snapshots must be committed as written.",
};

static CONTEXT_CHANGED: Rule = Rule {
    id: "context-changed",
    level: Level::Warning,
    summary: "The line or sentence around a span is as it was, and no line just like it has gone.",
    reason: "Text that was commented out or negated still matches, and so does the twin of a line that was changed.",
    remedy: "Read it. If the claim still follows, `onrecord refresh` takes the new wording.",
};

static CONTRADICTION_RETURNED: Rule = Rule {
    id: "contradiction-returned",
    level: Level::Warning,
    summary: "Contrary evidence that was superseded has not come back.",
    reason: "It stopped counting because its check missed, and now its check hits.",
    remedy: "`onrecord refresh` makes it count again.",
};

pub(crate) static NOT_RECHECKED: Rule = Rule {
    id: "not-rechecked",
    level: Level::Note,
    summary: "All that a record rests on was observed again. `--strict` demands it.",
    reason: "What was not observed is only its author's word, and is never counted as holding.",
    remedy: "Allow the command in the policy, pass `--refetch`, or `onrecord revise` typed evidence into a check.",
};

pub(super) static SNAPSHOT_ONLY: Rule = Rule {
    id: "snapshot-only",
    level: Level::Note,
    summary: "Quotations from the web were checked against the web.",
    reason: "A snapshot is only as good as whoever committed it.",
    remedy: "Pass `--refetch`, say in a nightly run.",
};

/// Whether a rule says that a source does not bear out its record.
pub(crate) fn is_about_the_source(rule: &Rule) -> bool {
    [&EVIDENCE_CHANGED, &NOW_FOUND, &NEVER_HELD].iter().any(|lapsed| lapsed.id == rule.id)
}

pub(super) fn judge(evaluation: &Evaluation<'_>, record: &Record<'_>, out: &mut Problems) {
    for (index, item) in record.evidence.iter().enumerate() {
        let Some(status) = &evaluation.statuses[index] else { continue };
        let mut report = |rule: &'static Rule, member: &str, message: String| {
            out.push((rule, Problem::new(format!("/evidence/{index}/{member}"), message)));
        };
        if item.is_superseded() {
            if let Status::Holds(Found { in_snapshot: false, .. })
            | Status::Lapsed { hit: true, .. } = status
            {
                report(
                    &CONTRADICTION_RETURNED,
                    "superseded",
                    format!("{} contradicts the claim again", shown(item)),
                );
            }
            continue;
        }
        if let Status::Holds(Found { threat: Some(threat), .. }) = status
            && let Some(rule) = threat.broken_rule(item)
        {
            report(
                rule,
                "integrity",
                format!("{}, but is labelled {}", threat.sentence(), item.integrity),
            );
        }
        if let Status::Holds(Found { near_hit: Some(doubt), .. }) = status {
            report(&DOUBTFUL_ABSENCE, "source", doubt.clone());
        }
        let quoted_member = if item.evidence_span.is_some() { "evidence_span" } else { "source" };
        match status {
            Status::Holds(Found { doubt: Some(doubt), .. }) => {
                report(&CONTEXT_CHANGED, quoted_member, doubt.clone())
            }
            Status::Holds(_) => {}
            Status::Lapsed { why, .. } if item.pinned => {
                report(&NEVER_HELD, quoted_member, format!("it never held: {why}"))
            }
            Status::Lapsed { why, hit: true }
                if !item.contradicts() && Role::of(item).is_some_and(Role::is_search) =>
            {
                report(&NOW_FOUND, "source", format!("now found: {why}"));
            }
            Status::Lapsed { why, .. } => {
                let what = if item.contradicts() {
                    "the contrary evidence no longer holds"
                } else {
                    "no longer holds"
                };
                report(&EVIDENCE_CHANGED, quoted_member, format!("{what}: {why}"));
            }
            Status::Error(why) => report(&COULD_NOT_CHECK, "source", why.clone()),
            Status::Withheld(why) => report(
                &NOT_RECHECKED,
                "source",
                format!("{} was not re-checked: {why}", shown(item)),
            ),
        }
    }
    if !record.has(role::counts) {
        out.push((
            &NOT_RECHECKED,
            Problem::new("/state", format!("it is {}, with no evidence that counts", record.state)),
        ));
    }
}

pub(super) fn shown<'i>(item: &'i Item<'_>) -> std::borrow::Cow<'i, str> {
    shortened(&item.source, 120)
}
