//! What the protocol demands beyond the Python helper's rules. `--strict` turns these on.

use std::collections::HashMap;
use std::time::Duration;

use diagnostics::{Level, Rule};

use super::{Mode, RuleInput, at, at_item, t3};
use crate::json::Problem;
use crate::model::{ClaimType, Entailment, Item, SourceClass, State, StoredCheck, Tier, given};
use crate::origin::{self, Origin};
use crate::parse_timestamp;
use crate::state::{self, Strength};

impl<C: StoredCheck> RuleInput<'_, C> {
    /// The items that the state rests on. A weak state rests on none.
    fn basis(&self) -> impl Iterator<Item = (usize, &Item<'_, C>)> {
        let relevant = |item: &Item<'_, C>| item.entailment != Entailment::Irrelevant;
        let any_relevant = self.record.has(relevant);
        self.record.items(move |item| match self.claimed {
            State::Supported => item.supports(),
            State::Partial => item.supports_at_least_in_part(),
            State::NotFound => !item.has_failed() && (relevant(item) || !any_relevant),
            _ => false,
        })
    }

    /// Whether the item's source is the record in which it stands.
    fn is_own_record(&self, item: &Item<'_, C>) -> bool {
        let source = text::trim_invisible(&item.source);
        let words = [
            "self",
            "this record",
            "the record",
            "this evidence record",
            "the record itself",
            "this claim",
        ];
        let (id, claim) = (&*self.record.claim_id, self.record.claim.trim());
        if [id, claim].contains(&source)
            || words.iter().any(|name| source.eq_ignore_ascii_case(name))
        {
            return true;
        }
        let [source, file] =
            [source, &self.file.to_string_lossy()].map(|path| format!("/{}", origin::path(path)));
        let stored = |path: &str| path.contains("/.evidence/");
        // The repository's `package.json` is not the record `claims/package.json`.
        let namesake = item.source_class == SourceClass::Repository && !source[1..].contains('/');
        let same_file = stored(&source) == stored(&file)
            && (source.ends_with(&file) || (file.ends_with(&source) && !namesake));
        same_file || (stored(&source) && source.ends_with(&format!("/{id}.json")))
    }
}

pub(super) static RESPELT_ORIGIN: Rule = Rule {
    id: "respelt-origin",
    level: Level::Failure,
    summary: "No source counts as two independent origins under two spellings.",
    reason: "`./a.py:3` and `a.py`, a URL with and without `www` or tracking parameters, and a paper's DOI, arXiv \
             id and PDF link are each one source.",
    remedy: "Mark the later item SHARED_ORIGIN, and give both one `independence_group`.",
};

pub(super) fn respelt_origin<C: StoredCheck>(input: &RuleInput<'_, C>, out: &mut Vec<Problem>) {
    let independents = || input.record.items(Item::is_independent);
    if independents().nth(1).is_none() {
        return;
    }
    // Below T3, nothing forbids two items from one source, so long as they are in one group.
    let t3 = input.is_supported_t3();
    let mut uses = Vec::new();
    for (index, item) in independents() {
        for (member, name) in t3::names(item) {
            let origin = Origin::of(name);
            if member == "source"
                || (member == "source_identity" && !matches!(origin, Origin::Local(_)))
            {
                uses.push((("source", origin), index, (member, name)));
            } else if t3 {
                uses.push(((member, Origin::Local(name.to_lowercase())), index, (member, name)));
            }
        }
    }
    let first_use: HashMap<_, _> =
        uses.iter().rev().map(|(key, index, spelling)| (key, (*index, *spelling))).collect();
    let group = |index: usize| given(&input.record.evidence[index].independence_group);
    let mut reported = None;
    for (key, index, spelling) in &uses {
        let relative =
            key.1.relative_forms().filter_map(|origin| first_use.get(&(key.0, origin)).copied());
        // At T3, `t3-repeated-origin` reports a spelling that is the same.
        let counts_twice = |(other, other_spelling): &(usize, _)| {
            other != index
                && if t3 { other_spelling != spelling } else { group(*other) != group(*index) }
        };
        if let Some((other, _)) =
            first_use.get(key).copied().into_iter().chain(relative).find(counts_twice)
            && reported.replace(*index) != Some(*index)
        {
            out.push(at_item(
                *index,
                spelling.0,
                format_args!("names the same origin as evidence[{other}]"),
            ));
        }
    }
}

pub(super) static HEARSAY: Rule = Rule {
    id: "t3-hearsay",
    level: Level::Failure,
    summary: "At T3, a claim rests on more than memory, the user's word or the record itself.",
    reason: "Each of those repeats the claim. None observes it.",
    remedy: "Add a direct observation, or use INCONCLUSIVE.",
};

pub(super) fn hearsay<C: StoredCheck>(input: &RuleInput<'_, C>, out: &mut Vec<Problem>) {
    let is_hearsay = |item: &Item<'_, C>| {
        matches!(item.source_class, SourceClass::Memory | SourceClass::UserProvided)
            || input.is_own_record(item)
    };
    if input.record.risk_tier == Tier::T3
        && input.basis().next().is_some()
        && input.basis().all(|(_, item)| is_hearsay(item))
    {
        out.push(at("evidence", "is only memory, the user's word or the record itself, at T3"));
    }
}

pub(super) static OVERSTATED_STATE: Rule = Rule {
    id: "overstated-state",
    level: Level::Failure,
    summary: "The state is no stronger than the one derived from the evidence.",
    reason: "Only evidence strengthens a claim. A record may claim less than it earned, never more.",
    remedy: "Use the state that the message names, or get better evidence.",
};

pub(super) fn overstated_state<C: StoredCheck>(input: &RuleInput<'_, C>, out: &mut Vec<Problem>) {
    let record = input.record;
    let (earned, why) = input.earned();
    if earned != State::Conflict && record.state.strength() > earned.strength() {
        out.push(at(
            "state",
            format_args!("is {}, but the evidence earns {earned}: {why}", record.state),
        ));
    }
}

pub(super) static HIDDEN_CONFLICT: Rule = Rule {
    id: "hidden-conflict",
    level: Level::Failure,
    summary: "A record with evidence on both sides says CONFLICT.",
    reason: "Under any other state, even a weak one, a reader never learns that the sources disagree.",
    remedy: "Use CONFLICT until one side is shown to be wrong.",
};

pub(super) fn hidden_conflict<C: StoredCheck>(
    RuleInput { record, .. }: &RuleInput<'_, C>,
    out: &mut Vec<Problem>,
) {
    if record.state != State::Conflict
        && record.has(Item::supports)
        && record.has(Item::contradicts)
    {
        out.push(at("state", format_args!("is {}, but the evidence is in CONFLICT", record.state)));
    }
}

pub(super) static DOUBTFUL_SUPPORT: Rule = Rule {
    id: "doubtful-support",
    level: Level::Failure,
    summary: "At T2, a supported current-state claim has no STALE or SUSPECT supporter.",
    reason: "An old or doubted reading says little about how things stand now.",
    remedy: "Observe again, or use INCONCLUSIVE.",
};

pub(super) fn doubtful_support<C: StoredCheck>(
    RuleInput { record, .. }: &RuleInput<'_, C>,
    out: &mut Vec<Problem>,
) {
    if record.risk_tier == Tier::T2 && record.state == State::Supported {
        for (index, member, label) in state::doubtful_support(record) {
            out.push(at_item(
                index,
                member,
                format_args!("is {label}, in support of a current state"),
            ));
        }
    }
}

pub(super) static BAD_TIMESTAMP: Rule = Rule {
    id: "bad-timestamp",
    level: Level::Failure,
    summary: "Every timestamp, at any tier, is RFC 3339 and at most 5 minutes ahead of the clock.",
    reason: "A time that cannot be read, or has not come, was not taken from a clock.",
    remedy: "Write the real time, such as 2026-01-05T10:00:00Z, or null if it is not known.",
};

pub(super) fn bad_timestamp<C: StoredCheck>(input: &RuleInput<'_, C>, out: &mut Vec<Problem>) {
    // The timestamps that the T3 rules demand are reported there.
    let t3 = input.is_supported_t3();
    let fault = |text: Option<&str>| input.timestamp_fault(text?);
    if !(t3 && input.record.is_current_t3()) {
        out.extend(
            fault(input.record.observation_time.as_deref())
                .map(|fault| at("observation_time", fault)),
        );
    }
    for (index, item) in input.record.items(|item| !(t3 && item.supports())) {
        out.extend(
            fault(item.retrieved_at.as_deref()).map(|fault| at_item(index, "retrieved_at", fault)),
        );
    }
}

pub static OLD_OBSERVATION: Rule = Rule {
    id: "t3-old-observation",
    level: Level::Failure,
    summary: "At T3, a current-state observation is dated, and it and its evidence are no older than `--max-age`.",
    reason: "CURRENT_ENOUGH was true on the day it was typed, and the label does not age.",
    remedy: "Observe again. For facts that change slowly, raise `--max-age`, or for `onrecord check` the policy's `max_age`.",
};

pub(super) fn old_observation<C: StoredCheck>(input: &RuleInput<'_, C>, out: &mut Vec<Problem>) {
    let Mode::Strict { max_age } = input.settings.mode else { return };
    if !input.record.is_current_t3() || input.claimed.strength() == Strength::Weak {
        return;
    }
    // For SUPPORTED_WITH_SCOPE, `t3-not-current` demands the time.
    if input.record.observation_time.is_none() && !input.is_supported_t3() {
        out.push(at("observation_time", "is needed for a current state at T3"));
    }
    let fault = |text: Option<&str>| {
        let age = Duration::try_from(input.settings.now - parse_timestamp(text?)?).ok()?;
        (age > max_age).then(|| format!("is more than {} ago", humantime::format_duration(max_age)))
    };
    out.extend(
        fault(input.record.observation_time.as_deref()).map(|fault| at("observation_time", fault)),
    );
    for (index, item) in input.basis() {
        out.extend(
            fault(item.retrieved_at.as_deref()).map(|fault| at_item(index, "retrieved_at", fault)),
        );
    }
}

pub(super) static TIER_TOO_LOW: Rule = Rule {
    id: "tier-too-low",
    level: Level::Failure,
    summary: "A security or legal claim is not filed as T0 or T1.",
    reason: "Those tiers are for claims that cost little when wrong, and they escape the stricter rules.",
    remedy: "File it as T3, or as T2 if nothing severe depends on it.",
};

pub(super) fn tier_too_low<C: StoredCheck>(
    RuleInput { record, .. }: &RuleInput<'_, C>,
    out: &mut Vec<Problem>,
) {
    let grave = matches!(record.claim_type, ClaimType::Security | ClaimType::Legal);
    if grave && matches!(record.risk_tier, Tier::T0 | Tier::T1) {
        out.push(at(
            "risk_tier",
            format_args!("{} is too low for a {} claim", record.risk_tier, record.claim_type),
        ));
    }
}
