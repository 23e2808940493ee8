//! Without a revision, a record is held to no less than it was.

use std::collections::HashSet;

use checks::Item;
use evidence::recheck::reference::Reference;
use evidence::{Role, role};
use record::given;

use super::compare::{Comparison, Fault, evidence};
use super::rules::{CHECK_WEAKENED, EVIDENCE_UPDATED};

impl Comparison<'_> {
    pub(super) fn weakenings(&self) -> Vec<Fault> {
        let (&Self { old, new, rechecker, .. }, mut faults) = (self, Vec::new());
        if old.claim_type != new.claim_type {
            faults.push((
                &CHECK_WEAKENED,
                "claim_type",
                format!("its type was {}, and is {}", old.claim_type, new.claim_type),
            ));
        }
        let kept: HashSet<_> = new.depends_on.iter().collect();
        let dropped = old.depends_on.iter().filter(|id| !kept.contains(id));
        faults
            .extend(dropped.map(|id| {
                (&CHECK_WEAKENED, "depends_on", format!("it no longer depends on {id}"))
            }));

        let is_checked = |item: &&Item<'_>| {
            item.check.is_some() || Reference::of(item, rechecker.workspace).is_some()
        };
        let is_for = |item: &&Item<'_>| {
            role::counts(item) && !item.contradicts() && Role::of(item) != Some(Role::Falsifier)
        };
        for before in old.evidence.iter().filter(is_for).filter(is_checked) {
            let successors = || self.successors(before);
            if successors().any(|now| now == before) {
                continue;
            }
            // What was superseded at the base already does not stand in for an item that is gone.
            let is_retired = |now: &Item<'_>| {
                now.is_superseded()
                    && Role::of(now) == Role::of(before)
                    && self.old_items.of(now).all(|then| then != now)
            };
            let counting =
                successors().filter(|now| role::counts(now) && now.absent == before.absent);
            let weakened =
                |how: &str| (&CHECK_WEAKENED, "evidence", format!("{} {how}", evidence(before)));
            faults.extend(
                match counting.map(|now| (looser(before, now), now)).min_by_key(|(how, _)| *how) {
                    Some((Some(how), _)) => Some(weakened(how)),
                    Some((None, now)) => new_context(before, now)
                        .map(|message| (&EVIDENCE_UPDATED, "evidence", message)),
                    None => {
                        (!successors().any(is_retired)).then(|| weakened("was changed or removed"))
                    }
                },
            );
        }
        faults
    }
}

/// How `now` is held to less than `before`, which asked the same.
fn looser(before: &Item<'_>, now: &Item<'_>) -> Option<&'static str> {
    let covers = |wide: &String, narrow: &String| {
        let folder =
            wide.strip_suffix("**").filter(|folder| folder.is_empty() || folder.ends_with('/'));
        wide == narrow || folder.is_some_and(|folder| narrow.starts_with(folder))
    };
    let globs = |item: &Item<'_>| {
        item.watch.iter().flat_map(|watch| watch.globs.clone()).collect::<Vec<_>>()
    };
    let has_digest = |item: &Item<'_>| {
        given(&item.source_identity)
            .is_some_and(|identity| identity.to_lowercase().starts_with("sha256:"))
    };
    if before.ttl_seconds.is_some_and(|ttl| now.ttl_seconds.is_none_or(|new| new > ttl)) {
        Some("has a longer ttl, or none")
    } else if !globs(before).iter().all(|narrow| globs(now).iter().any(|wide| covers(wide, narrow)))
    {
        Some("watches fewer files")
    } else {
        (before.check.is_none() && has_digest(before) && !has_digest(now))
            .then_some("has lost its digest")
    }
}

/// `refresh` silences the warning about a changed line, so the reviewer is shown it here.
fn new_context(before: &Item<'_>, now: &Item<'_>) -> Option<String> {
    let line = |item: &Item<'_>| {
        item.context.as_deref().or(item.evidence_span.as_deref()).unwrap_or_default().to_owned()
    };
    // A command's line may not have been recorded, and gaining one is no change.
    let was_unknown = before.context.is_none() && before.place.is_none();
    let has_changed = !was_unknown
        && before.context != now.context
        && !checks::same_words(&line(before), &line(now));
    has_changed
        .then(|| format!("{} read `{}`, and reads `{}`", now.location(), line(before), line(now)))
}
