//! One record against what it was at the base.

use record::check::Check;
use record::json::Problem;
use record::{Item, Lineage, Record, Revision, State, Strength, given};
use verdict::Rule;
use verdict::words::shortened;

use super::rules::*;
use crate::audit::Problems;
use crate::recheck::typed::Reference;
use crate::recheck::{Found, Status};
use crate::{Role, Workspace, question, role};

pub(crate) struct Comparison<'c> {
    pub(crate) old: &'c Record<'c>,
    pub(crate) new: &'c Record<'c>,
    /// What this run found of each new item.
    pub(crate) statuses: &'c [Option<Status>],
    /// What this run found of each item that [`dropped_contrary`] gave.
    pub(crate) dropped: &'c [(usize, Status)],
    pub(crate) workspace: &'c Workspace,
}

/// The indices of the old contrary evidence, and of the searches for it, that no longer count as
/// such. Whether they may go depends on what their checks give now.
pub(crate) fn dropped_contrary(
    old: &Record<'_>,
    new: &Record<'_>,
    workspace: &Workspace,
) -> Vec<usize> {
    let is_kept = |was: &Item<'_>| {
        let keeps_role = |now: &Item<'_>| {
            if was.contradicts() {
                now.contradicts()
            } else {
                now.is_falsifier() && Role::of(now) == Some(Role::Falsifier) && role::counts(now)
            }
        };
        // A claim may be revised to say what the contrary evidence said.
        let adopts = |now: &Item<'_>| {
            new.claim != old.claim
                && !revisions(old, new).is_empty()
                && now.supports_at_least_in_part()
        };
        new.has(|now| (keeps_role(now) || adopts(now)) && is_same(was, now, workspace))
    };
    let contrary = old.items(|item| {
        role::counts(item) && (item.contradicts() || Role::of(item) == Some(Role::Falsifier))
    });
    contrary.filter(|(_, item)| !is_kept(item)).map(|(index, _)| index).collect()
}

/// What `revise` has added since the base, if that begins with what the record said there.
fn revisions<'n>(old: &Record<'_>, new: &'n Record<'n>) -> &'n [Revision<'n>] {
    let added = new.revisions.get(old.revisions.len()..).unwrap_or_default();
    if added.first().is_some_and(|first| *first.claim == *old.claim) { added } else { &[] }
}

/// Whether two items are one piece of evidence, whatever their labels and dates.
fn is_same(a: &Item<'_>, b: &Item<'_>, workspace: &Workspace) -> bool {
    let same_span = || given(&a.evidence_span) == given(&b.evidence_span);
    match (a.check.as_deref(), &b.check) {
        // Only a pattern can match other words than it did.
        (Some(Check::FileContains(search)), _)
            if search.regex && a.place.is_some() && b.place.is_some() =>
        {
            role::same_question(a, b) && same_span()
        }
        (Some(Check::TreeContains(search)), _)
            if search.regex && a.place.is_some() && b.place.is_some() =>
        {
            role::same_question(a, b) && same_span()
        }
        (Some(_), _) => role::same_question(a, b),
        (None, Some(_)) => false,
        (None, None) => {
            let path = |item| Reference::of(item, workspace).map(|reference| reference.path);
            same_span() && path(a) == path(b) && (a.source == b.source || path(a).is_some())
        }
    }
}

impl Comparison<'_> {
    pub(crate) fn judge(&self, out: &mut Problems) {
        let Self { old, new, .. } = *self;
        let mut report = |rule: &'static Rule, member: &str, message: String| {
            out.push((rule, Problem::new(format!("/{member}"), message)))
        };
        let is_revised = !revisions(old, new).is_empty();
        if is_revised {
            report(
                &RECORD_REVISED,
                "claim",
                format!("revised from {} to {}", summary(old), summary(new)),
            );
        } else if new.claim != old.claim {
            report(
                &CLAIM_REWORDED,
                "claim",
                format!(
                    "it said \"{}\", and was edited to \"{}\"",
                    shown(&old.claim),
                    shown(&new.claim)
                ),
            );
        } else if old.retracted.is_some() && new.retracted.is_none() {
            report(&CLAIM_REWORDED, "claim", "its retraction was removed".to_owned());
        } else if let Some(scope) =
            given(&old.scope).filter(|&scope| Some(scope) != given(&new.scope))
        {
            report(
                &RECORD_REVISED,
                "scope",
                format!(
                    "its scope was \"{}\", and is \"{}\"",
                    shown(scope),
                    shown(given(&new.scope).unwrap_or_default())
                ),
            );
        }
        if !new.revisions.starts_with(&old.revisions) {
            report(&CLAIM_REWORDED, "revisions", "its earlier revisions were edited".to_owned());
        }
        if new.risk_tier < old.risk_tier {
            report(
                &TIER_LOWERED,
                "risk_tier",
                format!("its tier was {}, and is {}", old.risk_tier, new.risk_tier),
            );
        }
        for (index, status) in self.dropped {
            let why = match status {
                Status::Lapsed { hit: false, .. } => continue,
                Status::Holds(_) if !old.evidence[*index].contradicts() => {
                    "it can still be run".to_owned()
                }
                Status::Holds(_) | Status::Lapsed { .. } => "its check still hits".to_owned(),
                Status::Withheld(why) | Status::Error(why) => format!("it cannot be run: {why}"),
            };
            report(
                &CONTRARY_DROPPED,
                "evidence",
                format!(
                    "{} no longer counts against the claim, but {why}",
                    evidence(&old.evidence[*index])
                ),
            );
        }
        if let Some(retraction) = &new.retracted {
            if old.retracted.is_none() || is_revised {
                report(
                    &RECORD_RETRACTED,
                    "retracted",
                    format!(
                        "it said {}, and is retracted: {}",
                        summary(old),
                        shown(&retraction.reason)
                    ),
                );
            }
            return;
        }
        // A retraction that a revision has undone since.
        for retraction in revisions(old, new)
            .iter()
            .filter_map(|revision| revision.retracted.as_ref())
            .filter(|&undone| Some(undone) != old.retracted.as_ref())
        {
            report(
                &RECORD_RETRACTED,
                "revisions",
                format!("it was retracted before it was revised: {}", shown(&retraction.reason)),
            );
        }
        if !is_revised {
            self.weakenings()
                .into_iter()
                .for_each(|(member, message)| report(&CHECK_WEAKENED, member, message));
        }
        if let Some((rule, message)) = self.change_of_state(is_revised) {
            report(rule, "state", message);
        }
    }

    fn change_of_state(&self, is_revised: bool) -> Option<(&'static Rule, String)> {
        let (was, is) = (self.old.state, self.new.state);
        let supported = |item: &&Item<'_>| item.supports_at_least_in_part() || item.shows_absence();
        let survives = |before: &Item<'_>| {
            self.new.has(|now| {
                role::counts(now)
                    && now.entailment == before.entailment
                    && is_same(before, now, self.workspace)
            })
        };
        let lost = self
            .old
            .evidence
            .iter()
            .filter(supported)
            .find(|before| !survives(before))
            .filter(|_| !is_revised);
        // A typed absence has no item that shows it.
        let mut basis = self.old.evidence.iter().filter(|item| bears(item, is)).peekable();
        let stands_as_it_did = is_revised || basis.peek().is_none() || basis.any(survives);
        let is_upgrade = is.strength() > was.strength()
            || (is != was && is.strength() == Strength::Strong && !is_revised);

        if was.strength() == Strength::Strong
            && matches!(is, State::Inconclusive | State::Error | State::UnknownScope)
        {
            Some((&STATE_LOST, format!("it was {was}, and is {is}")))
        } else if is.strength() > Strength::Weak
            && (is_upgrade || !stands_as_it_did)
            && !self.has_witness(is_revised)
        {
            let change = if is_upgrade {
                format!("it went from {was} to {is}")
            } else {
                format!("it is still {is}, without the evidence that it had")
            };
            Some((
                &UNEARNED_UPGRADE,
                format!("{change}, and this run observed nothing that earns it"),
            ))
        } else {
            let weaker = (is.strength() < was.strength() && is != State::Conflict && !is_revised)
                .then(|| format!("it was {was}, and is {is}"));
            lost.map(|item| format!("{} no longer supports it, and it is {is}", evidence(item)))
                .or(weaker)
                .map(|message| (&SUPPORT_CHANGED, message))
        }
    }

    /// Whether this run saw, in the source itself, an item that bears the state under its own label.
    fn has_witness(&self, is_revised: bool) -> bool {
        let is_relabelled = |now: &Item<'_>| {
            let was_otherwise = |before: &&Item<'_>| {
                Role::of(before) != Role::of(now)
                    || (before.lineage == Lineage::Derived && now.is_independent())
            };
            let is_left = |before: &Item<'_>| {
                self.new.has(|other| {
                    Role::of(other) == Role::of(before)
                        && other.lineage == before.lineage
                        && is_same(before, other, self.workspace)
                })
            };
            let mut earlier = self
                .old
                .evidence
                .iter()
                .filter(|before| is_same(before, now, self.workspace))
                .peekable();
            let was_there = earlier.peek().is_some();
            !is_revised
                && was_there
                && earlier.clone().all(|before| was_otherwise(&before))
                && !earlier.all(is_left)
        };
        let mut items = self.new.evidence.iter().zip(self.statuses);
        items.any(|(item, status)| {
            matches!(status, Some(Status::Holds(Found { in_snapshot: false, .. })))
                && bears(item, self.new.state)
                && !is_relabelled(item)
        })
    }

    /// Each way in which the record is held to less than it was, with the member at fault.
    fn weakenings(&self) -> Vec<(&'static str, String)> {
        let Self { old, new, workspace, .. } = *self;
        let mut found = Vec::new();
        if old.claim_type != new.claim_type {
            found.push((
                "claim_type",
                format!("its type was {}, and is {}", old.claim_type, new.claim_type),
            ));
        }
        let dropped = old.depends_on.iter().filter(|id| !new.depends_on.contains(id));
        found.extend(dropped.map(|id| ("depends_on", format!("it no longer depends on {id}"))));

        let is_checked =
            |item: &&Item<'_>| item.check.is_some() || Reference::of(item, workspace).is_some();
        let is_for = |item: &&Item<'_>| {
            role::counts(item) && !item.contradicts() && Role::of(item) != Some(Role::Falsifier)
        };
        for before in old.evidence.iter().filter(is_for).filter(is_checked) {
            let heirs = || new.evidence.iter().filter(|now| is_same(before, now, workspace));
            // What was superseded at the base already does not stand in for an item that is gone.
            let is_retired = |now: &&Item<'_>| {
                now.is_superseded()
                    && Role::of(now) == Role::of(before)
                    && !old.evidence.contains(now)
            };
            let faults: Vec<_> = heirs()
                .filter(|now| role::counts(now) && now.absent == before.absent)
                .map(|now| looser(before, now))
                .collect();
            let fault = match faults.iter().min() {
                Some(least) => *least,
                None => heirs().find(is_retired).is_none().then_some("was changed or removed"),
            };
            found.extend(fault.map(|fault| ("evidence", format!("{} {fault}", evidence(before)))));
        }
        found
    }
}

/// Whether a state can rest on `item`.
fn bears(item: &Item<'_>, state: State) -> bool {
    match state {
        State::Supported => item.supports(),
        State::Partial => item.supports_at_least_in_part(),
        _ => item.shows_absence(),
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

fn shown(text: &str) -> std::borrow::Cow<'_, str> {
    shortened(text, 200)
}

fn evidence(item: &Item<'_>) -> String {
    let words = item.check.as_deref().map(|check| question::shell_words(&question::words(check)));
    format!("`{}`", shown(words.as_deref().unwrap_or(&item.source)))
}

/// `"claim" (STATE, by check)`
fn summary(record: &Record<'_>) -> String {
    let first = record.evidence.iter().find(|item| role::counts(item)).or(record.evidence.first());
    format!(
        "\"{}\" ({}, by {})",
        shown(&record.claim),
        record.state,
        first.map(evidence).unwrap_or_default()
    )
}
