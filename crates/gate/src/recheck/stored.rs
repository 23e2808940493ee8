//! Runs an item's stored check, and compares what it sees with what the item says.

use observe::{Observation, Observer, Sighting, Target};
use record::Item;
use record::check::{Check, FileContains, FileLine, Quote, Value};
use verdict::Outcome;
use verdict::words::quoted;

use super::{Found, Look, Status};
use crate::secrets::{MARK, redact};
use crate::store::snapshots;
use crate::{Role, Workspace, question, role, wording};

/// How many matching lines are gone through for the one that an item quotes.
const MATCHES: u64 = 10_000;

pub(super) fn look(item: &Item<'_>, check: &Check, observer: &Observer) -> Look {
    let mut observation = observer.run(check);
    if let Check::FileLine(line) = check
        && let Some(moved) = moved_line(item, line, &observation, observer)
    {
        observation = moved;
    }
    // The item's own match may have been pushed beyond the first few.
    let is_own = |sighting: &Sighting| {
        has_span(item, check, sighting, observer) && wording::context(sighting) == item.context
    };
    if let Some(wider) = every_match(check).filter(|_| {
        observation.outcome == Outcome::Holds && !observation.seen.sightings.iter().any(is_own)
    }) {
        observation = observer.run(&wider);
    }
    (judge(item, check, &mut observation, observer), Some(observation))
}

pub(super) fn in_snapshot(
    item: &Item<'_>,
    check: &Check,
    quote: &Quote,
    workspace: &Workspace,
    observer: &Observer,
) -> Status {
    if item.absent && quote.text.contains(MARK) {
        return Status::Withheld("its check held a secret, which was not stored".to_owned());
    }
    let text = match item.snapshot.as_ref().map(|digest| snapshots::read(workspace, digest)) {
        Some(Ok(text)) => text,
        Some(Err(error)) => return Status::Error(error.to_string()),
        None => return Status::Error("it names no snapshot of its source".to_owned()),
    };
    match judge(item, check, &mut observe::quote_in_snapshot(quote, &text), observer) {
        // The copy has lines of its own.
        Status::Holds(_) => Status::Holds(Found {
            place: item.place.clone(),
            in_snapshot: true,
            ..Found::default()
        }),
        other => other,
    }
}

fn judge(
    item: &Item<'_>,
    check: &Check,
    observation: &mut Observation,
    observer: &Observer,
) -> Status {
    let (source, hit) = (question::source(check), observation.outcome == Outcome::Holds);
    let lapsed = |why: String| Status::Lapsed { why, hit };
    let expected = role::expected(item).or_else(|| Role::of(item).map(Role::wanted));
    // What a command or a server prints is not the same twice, so only its outcome is compared.
    let has_fixed_text =
        matches!((check, Target::of(check)), (Check::Quote(_), _) | (_, Target::Path(_)));
    if has_fixed_text && *item.source != source {
        return lapsed(format!(
            "the source is given as {}, but the check reads {source}",
            quoted(&item.source)
        ));
    }
    match (observation.outcome, expected) {
        (Outcome::Error, _) if observation.seen.gone => lapsed(format!("{source} does not exist")),
        (Outcome::Error, _) => Status::Error(format!("{source}: {}", redact(&observation.detail))),
        (Outcome::Fails, Some(Outcome::Fails)) => {
            match why_no_absence(item.absent, check, observation) {
                Some(why) => Status::Error(why),
                None if item.evidence_span.is_some() => {
                    lapsed("it has a span, but nothing was found".to_owned())
                }
                None => Status::Holds(Found::default()),
            }
        }
        (Outcome::Fails, _) => lapsed(wording::miss(check, observation, observer, Some(item))),
        (Outcome::Holds, Some(Outcome::Fails)) => {
            let first = observation.seen.sightings.first();
            lapsed(first.map_or_else(
                || observation.detail.clone(),
                |first| wording::located(first, &source),
            ))
        }
        // A miss that was kept has no span to compare.
        (Outcome::Holds, _) if !has_fixed_text || role::expected(item).is_none() => {
            Status::Holds(Found::default())
        }
        (Outcome::Holds, _) => {
            let sightings = &mut observation.seen.sightings;
            let same = sightings
                .iter()
                .enumerate()
                .filter(|(_, sighting)| has_span(item, check, sighting, observer));
            let found = same.map(|(index, sighting)| (index, found(item, sighting)));
            match found.min_by_key(|(_, found)| (found.reworded, found.moved)) {
                Some((index, found)) => {
                    sightings.swap(0, index);
                    Status::Holds(found)
                }
                None => {
                    let now = sightings
                        .first()
                        .map_or(String::new(), |first| wording::located(first, &source));
                    lapsed(format!(
                        "the span is {}, but {now}",
                        quoted(item.evidence_span.as_deref().unwrap_or_default())
                    ))
                }
            }
        }
    }
}

/// Why a miss shows no absence, if it does not.
pub(crate) fn why_no_absence(
    is_claimed: bool,
    check: &Check,
    observation: &Observation,
) -> Option<String> {
    if is_claimed && question::only_differs(check) {
        Some("a miss of this check shows a difference, not an absence".to_owned())
    } else {
        observation
            .seen
            .unsearched
            .then(|| format!("{}, so the body was not searched", observation.detail))
    }
}

fn found(item: &Item<'_>, sighting: &Sighting) -> Found {
    let (place, context) = (sighting.place.clone(), wording::context(sighting));
    let reworded = match (&context, &item.context) {
        (Some(now), Some(then)) => !observe::same_words(now, then),
        (now, then) => now != then,
    };
    Found { moved: place != item.place, reworded, place, context, in_snapshot: false }
}

fn has_span(item: &Item<'_>, check: &Check, sighting: &Sighting, observer: &Observer) -> bool {
    let Some(stored) = item.evidence_span.as_deref() else { return false };
    stored == sighting.span
        || stored == wording::span(sighting)
        || match check {
            Check::Quote(_) => observe::same_words(stored, &wording::span(sighting)),
            // `1.50` is `1.5`, and a mapping's keys have no order.
            Check::Value(value) => {
                observer
                    .run(&Check::Value(Value { expected: stored.to_owned(), ..value.clone() }))
                    .outcome
                    == Outcome::Holds
            }
            _ => false,
        }
}

fn every_match(check: &Check) -> Option<Check> {
    let mut wider = check.clone();
    match &mut wider {
        Check::FileContains(search) => search.max_matches = MATCHES,
        Check::TreeContains(search) => search.max_matches = MATCHES,
        _ => return None,
    }
    Some(wider)
}

/// Every line that holds the text of a `file-line`.
pub(crate) fn lines_like(line: &FileLine, observer: &Observer) -> Observation {
    let (path, pattern) = (line.path.clone(), line.expected.clone());
    observer.run(&Check::FileContains(FileContains {
        path,
        pattern,
        regex: false,
        word: line.word,
        max_matches: MATCHES,
    }))
}

/// Where the text went, if its line no longer has it. It has not moved if the file is as it was, or
/// if fewer lines hold it than did: then what is left was always there.
fn moved_line(
    item: &Item<'_>,
    line: &FileLine,
    missed: &Observation,
    observer: &Observer,
) -> Option<Observation> {
    if missed.outcome != Outcome::Fails || role::expected(item) != Some(Outcome::Holds) {
        return None;
    }
    let unchanged = item.source_identity.as_deref()?.ends_with(&*observer.digest(&line.path)?);
    let elsewhere = lines_like(line, observer);
    let all_there = elsewhere.seen.sightings.len() as u64 >= item.matching_lines?;
    (!unchanged && all_there && elsewhere.outcome == Outcome::Holds).then_some(elsewhere)
}
