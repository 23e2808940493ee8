//! `support`, `dispute`, `falsify` and `retract`: changes to a record that keep its claim.

use std::collections::{BTreeSet, HashMap};

use checks::{Check, Item, Record};
use diagnostics::{Outcome, Progress};
use record::{FormatVersion, Retraction, State, Strength, given};
use scanner::secrets::redact;

use super::add::scope;
use super::capture::Capturer;
use super::stamp::supersede;
use super::{CaptureOptions, Receipt, derive_state, in_force, timestamp, warnings};
use crate::store::{Lock, Store, snapshots};
use crate::{Error, Role, Workspace, lineage, role};

/// Adds an item to a record, and derives its state again.
pub fn attach(
    id: &str,
    role: Role,
    check: Check,
    options: &CaptureOptions,
    workspace: &Workspace,
    progress: &dyn Progress,
) -> Result<Receipt, Error> {
    in_force(&Store::open(workspace).find(id, workspace)?.1)?;
    progress.begin(1);
    let capture = Capturer::new(workspace, progress).capture(id, check, role, options)?;
    let (source, outcome, mut notes) =
        (capture.stamped.item.location(), capture.outcome, capture.notes);
    // Counter-evidence that a search turns up is written, though it was not hoped for.
    if outcome != Outcome::Holds && (role, outcome) != (Role::Falsifier, Outcome::Fails) {
        return Ok(Receipt::refusal(outcome, Some(id), notes.join("; ")));
    }

    let lock = Lock::take(workspace)?;
    let store = Store::open(workspace);
    let (stored, mut record) = store.find(id, workspace)?;
    in_force(&record)?;
    let (mut item, snapshot) = (capture.stamped.item, capture.stamped.snapshot);
    let position = make_room(&mut record, &mut item, role);
    lineage::trace(&mut item, snapshot.as_deref(), &record.evidence, workspace);
    if matches!(item.lineage, record::Lineage::Shared | record::Lineage::Derived)
        && item.supports()
        && record.has(Item::supports)
    {
        notes.push(format!(
            "it is no second origin: {}",
            given(&item.lineage_basis).unwrap_or_default()
        ));
    }
    if !matches!(role, Role::Dispute | Role::Falsifier) {
        record.observation_time.clone_from(&item.retrieved_at);
        if given(&record.scope).is_none() {
            record.scope = Some(scope(&item).into());
        }
    }
    // It was offered as support, and is none.
    let is_spoilt = item.is_contaminated() && !matches!(role, Role::Dispute | Role::Falsifier);
    record.evidence.insert(position, item);
    let before = record.state;
    let why = derive_state(&mut record);
    // A search that finds nothing is no support, so it does not lift a record that claimed less.
    if role == Role::Falsifier && record.state.strength() > before.strength() {
        record.state = before;
    } else if record.state.strength() == Strength::Weak
        && record.state != State::Conflict
        && !matches!(role, Role::Dispute | Role::Falsifier)
    {
        notes.push(format!("the evidence earns {}: {why}", record.state));
    }
    snapshot.map(|text| snapshots::save(&lock, &text)).transpose()?;
    lock.replace(stored, &record)?;
    let seen = Vec::from_iter(capture.excerpt.iter().map(|excerpt| (position, excerpt)));
    notes.extend(warnings(&record, &seen, workspace));
    Ok(Receipt {
        outcome: outcome.max(Outcome::of(!is_spoilt)),
        id: Some(id.to_owned()),
        written: Some((record.state, stored.file.clone())),
        source: Some(source),
        notes,
    })
}

/// Where `item` goes. It takes the place and the ttl of one that asks the same to the same end, so
/// that repeating a command does not pile up evidence.
fn make_room(record: &mut Record<'_>, item: &mut Item<'_>, role: Role) -> usize {
    let is_earlier = |other: &Item<'_>| {
        !other.is_superseded() && Role::of(other) == Some(role) && role::same_question(other, item)
    };
    if let Some(index) = record.evidence.iter().position(is_earlier) {
        let earlier = &mut record.evidence[index];
        item.ttl_seconds = item.ttl_seconds.or(earlier.ttl_seconds);
        let says_the_same = earlier.entailment == item.entailment
            && (earlier.evidence_span == item.evidence_span || item.place.is_none());
        if says_the_same || !role::counts(earlier) {
            record.evidence.remove(index);
            return index;
        }
        supersede(earlier, "the same check now gives another answer");
    }
    record.evidence.len()
}

pub fn retract(id: &str, reason: &str, workspace: &Workspace) -> Result<Receipt, Error> {
    if text::is_blank(reason) {
        return Err(Error::BlankReason);
    }
    // Before the lock, which would make `.evidence/` where there is none.
    Store::open(workspace).find(id, workspace)?;
    let lock = Lock::take(workspace)?;
    let store = Store::open(workspace);
    let (stored, mut record) = store.find(id, workspace)?;
    in_force(&record)?;
    record.retracted = Some(Retraction {
        at: timestamp(),
        was: record.state,
        reason: redact(reason.trim()).into_owned(),
    });
    record.format_version = FormatVersion::LATEST;
    // A reader that knows nothing of retractions must not take the claim as supported.
    if record.state.strength() > Strength::Weak {
        record.state = State::Inconclusive;
    }
    lock.replace(stored, &record)?;
    let notes = dependents(id, &store)
        .into_iter()
        .map(|other| format!("{other} rests on it, and fails until it is revised or retracted"));
    Ok(Receipt {
        outcome: Outcome::Holds,
        id: Some(id.to_owned()),
        written: Some((record.state, stored.file.clone())),
        source: Some("retracted".to_owned()),
        notes: notes.collect(),
    })
}

/// The records in force that rest on `id`, directly or through others.
fn dependents(id: &str, store: &Store) -> BTreeSet<String> {
    let mut direct: HashMap<String, Vec<String>> = HashMap::new();
    for record in store
        .records
        .iter()
        .filter_map(|stored| Record::parse(&stored.text))
        .filter(|record| record.retracted.is_none())
    {
        record
            .depends_on
            .into_iter()
            .for_each(|base| direct.entry(base).or_default().push(record.claim_id.to_string()));
    }
    let (mut found, mut pending) = (BTreeSet::new(), direct.remove(id).unwrap_or_default());
    while let Some(next) = pending.pop() {
        pending.extend(direct.remove(&next).unwrap_or_default());
        found.extend((next != id).then_some(next));
    }
    found
}
