//! `refresh`: brings records in line with what their checks see now.

use std::collections::HashMap;
use std::path::PathBuf;

use checks::{Item, Observer, Record, Target};
use diagnostics::{Outcome, Progress};
use record::{Entailment, State, Strength};

use super::capture::changed_during_run;
use super::stamp::{ObservedItem, stamp, supersede};
use super::{Receipt, Refresh, derive_state, in_force, timestamp, unchanged};
use crate::duplicates::Duplicates;
use crate::policy::{Commands, Policy};
use crate::recheck::{Recheck, Rechecker, Status};
use crate::store::{Lock, Store, Stored, snapshots};
use crate::watch::Watcher;
use crate::{Error, Role, Workspace, check_args, role};

/// What becomes of one item.
enum Step<'a> {
    Leave,
    /// It counts, but could not be observed.
    Blocked(String),
    /// It was observed, and says what it said. With a note if its surroundings have changed.
    Renew(ObservedItem<'a>, Option<String>),
    /// It stops counting. What its check gives now may count in its place.
    Supersede(String, Option<ObservedItem<'a>>),
    /// It had been superseded, and holds again.
    Revive(ObservedItem<'a>),
}

struct Writer<'w> {
    lock: Lock<'w>,
    watches: Watches<'w>,
    policy: &'w Policy,
    workspace: &'w Workspace,
    is_one_of_all: bool,
}

/// The watched files, before and after the commands are run.
struct Watches<'w> {
    before: Watcher<'w>,
    after: Watcher<'w>,
    outputs: Vec<PathBuf>,
}

impl<'w> Watches<'w> {
    fn before(items: &[&Item<'_>], rechecker: &Rechecker<'w>) -> Result<Self, Error> {
        let [mut before, after] = [(); 2].map(|()| Watcher::new(rechecker.workspace));
        let mut outputs = Vec::new();
        for item in items.iter().filter(|item| rechecker.withheld(item).is_none()) {
            item.watch.as_ref().map(|watch| before.watch(&watch.globs)).transpose()?;
            outputs.extend(item.check.as_deref().into_iter().flat_map(check_args::outputs));
        }
        Ok(Self { before, after, outputs })
    }

    /// Returns a watched file that changed meanwhile, if one did.
    fn renew(&mut self, item: &mut Item<'_>) -> Result<Option<PathBuf>, Error> {
        let Some(watch) = &mut item.watch else { return Ok(None) };
        let changed;
        (*watch, changed) =
            self.after.watch_since(&mut self.before, &watch.globs, &self.outputs)?;
        Ok(changed)
    }
}

pub fn refresh(
    request: &Refresh,
    workspace: &Workspace,
    progress: &dyn Progress,
) -> Result<Vec<Receipt>, Error> {
    let policy = Policy::of(workspace).map_err(Error::Malformed)?;
    let store = Store::open(workspace);
    let (records, mut receipts) = choose(request, &store, workspace)?;

    let mut places = Vec::new();
    for (at, (_, record)) in records.iter().enumerate() {
        let duplicates = Duplicates::among(&record.evidence, workspace);
        let is_asked = |&(index, item): &(usize, &Item<'_>)| {
            if item.is_superseded() {
                duplicates.is_dormant(index)
            } else {
                role::counts(item) || (item.check.is_some() && Role::of(item).is_some())
            }
        };
        places.extend(
            record.evidence.iter().enumerate().filter(is_asked).map(|(index, _)| (at, index)),
        );
    }
    let items: Vec<_> = places.iter().map(|&(at, index)| &records[at].1.evidence[index]).collect();
    let commands = if request.run { &Commands::all() } else { &policy.commands };
    let rechecker = Rechecker { workspace, commands, refetch: request.refetch, progress };
    let watches = Watches::before(&items, &rechecker)?;
    let steps = rechecker
        .each(&items, |index, look, observer| step(items[index], look, &rechecker, observer));

    let mut by_record: Vec<Vec<_>> = records.iter().map(|_| Vec::new()).collect();
    places.into_iter().zip(steps).for_each(|((at, index), step)| by_record[at].push((index, step)));
    if records.is_empty() {
        return Ok(receipts);
    }
    let lock = Lock::take(workspace)?;
    let mut writer =
        Writer { lock, watches, policy: &policy, workspace, is_one_of_all: request.all };
    let current = Store::open(workspace);
    let mut latest: HashMap<_, Vec<_>> = HashMap::new();
    current
        .records
        .iter()
        .for_each(|stored| latest.entry((&stored.file, stored.id())).or_default().push(stored));
    for ((stored, old), steps) in records.iter().zip(by_record) {
        let mut write = |steps| {
            let Some([stored]) =
                latest.get(&(&stored.file, Some(old.claim_id.to_string()))).map(Vec::as_slice)
            else {
                return Err(Error::NotOnce(stored.file.clone()));
            };
            let record = stored.record(workspace)?;
            // Another writer may have added to the record meanwhile, but not have replaced it.
            if record.claim != old.claim
                || record.retracted.is_some()
                || !record.evidence.starts_with(&old.evidence)
            {
                return Err(Error::ChangedDuringRefresh(stored.file.clone()));
            }
            apply(stored, record, steps, &mut writer)
        };
        receipts.push(Receipt::of(Some(&old.claim_id), write(steps)));
    }
    Ok(receipts)
}

type Chosen<'s> = (Vec<(&'s Stored, Record<'s>)>, Vec<Receipt>);

/// The records to refresh, and a receipt for each that cannot be.
fn choose<'s>(
    request: &Refresh,
    store: &'s Store,
    workspace: &Workspace,
) -> Result<Chosen<'s>, Error> {
    let (mut records, mut refused) = (Vec::new(), Vec::new());
    for (position, id) in request.ids.iter().enumerate() {
        match store.find(id, workspace).and_then(|found| in_force(&found.1).map(|()| found)) {
            Ok(found) => records.extend((!request.ids[..position].contains(id)).then_some(found)),
            Err(error) => refused.push(Receipt::of(Some(id), Err(error))),
        }
    }
    if request.all {
        refused.extend(
            store
                .unread
                .findings()
                .into_iter()
                .map(|finding| Receipt::of(None, Err(finding.into()))),
        );
        for stored in &store.records {
            match stored.record(workspace) {
                Ok(record) => {
                    records.extend(record.retracted.is_none().then_some((stored, record)))
                }
                Err(error) => refused.push(Receipt::of(stored.id().as_deref(), Err(error))),
            }
        }
    }
    if records.is_empty() && refused.is_empty() {
        Err(Error::NothingToRefresh)
    } else {
        Ok((records, refused))
    }
}

fn step<'a>(
    item: &Item<'a>,
    (status, observation): Recheck,
    rechecker: &Rechecker<'_>,
    observer: &Observer,
) -> Step<'a> {
    let Some((check, role)) = item.check.as_deref().zip(Role::of(item)) else {
        return match status {
            Status::Holds(found) => {
                let item = Item { retrieved_at: Some(timestamp().into()), ..item.clone() };
                Step::Renew(ObservedItem::typed(item, found.threat.map(|threat| *threat)), None)
            }
            Status::Lapsed { why, hit: true } => Step::Blocked(format!(
                "{why}, but its contrary words are still there; correct the item by hand"
            )),
            Status::Lapsed { why, .. } => Step::Supersede(why, None),
            Status::Withheld(_) => Step::Leave,
            Status::Error(why) => Step::Blocked(why),
        };
    };
    let blocked = |why: String| if item.is_superseded() { Step::Leave } else { Step::Blocked(why) };
    if let Some(why) = rechecker.withheld(item) {
        let could_run = matches!(check.target(), Target::Command(_)) && !check.is_redacted();
        return blocked(if could_run { why + "; --run runs it all the same" } else { why });
    }
    let answered = observation.as_ref().filter(|observation| observation.outcome != Outcome::Error);
    let anew = answered
        .map(|observation| stamp(item.clone(), role, observation, observer, rechecker.workspace));
    // What is contrary counts as soon as it is seen. Support counts only for the span that it had.
    let counts_anyway = |anew: &ObservedItem<'_>| {
        if anew.item.contradicts() {
            role != Role::Absence
        } else {
            role.is_search() && anew.item.entailment == Entailment::Unclear
        }
    };
    match (status, anew) {
        // A broken snapshot is mended from a page that still says the same.
        (Status::Error(_), Some(anew))
            if anew.snapshot.is_some()
                && !item.is_superseded()
                && (anew.item.entailment, &anew.item.evidence_span)
                    == (item.entailment, &item.evidence_span) =>
        {
            Step::Renew(anew, None)
        }
        (Status::Error(why) | Status::Withheld(why), _) => blocked(why),
        (Status::Holds(_), Some(anew)) if item.is_superseded() => Step::Revive(anew),
        (Status::Holds(found), Some(anew)) => Step::Renew(anew, found.doubt),
        (Status::Lapsed { .. }, anew) if item.is_superseded() => {
            anew.filter(counts_anyway).map_or(Step::Leave, Step::Revive)
        }
        (Status::Lapsed { why, .. }, anew) if role::counts(item) => {
            Step::Supersede(why, anew.filter(counts_anyway))
        }
        // A miss or an error that was kept, and that still is no support.
        (Status::Lapsed { why, .. }, Some(anew)) => Step::Renew(anew, Some(why)),
        (Status::Lapsed { why, .. }, None) => Step::Blocked(why),
        (Status::Holds(_), None) => Step::Leave,
    }
}

fn apply<'a>(
    stored: &Stored,
    mut record: Record<'a>,
    steps: Vec<(usize, Step<'a>)>,
    &mut Writer { ref lock, ref mut watches, policy, workspace, is_one_of_all }: &mut Writer<'_>,
) -> Result<Receipt, Error> {
    let before = record.clone();
    let (mut outcome, mut notes, mut observed) = (Outcome::Holds, Vec::new(), 0);
    let is_whole = steps.iter().all(|(index, step)| {
        !matches!(step, Step::Leave | Step::Blocked(_)) || !role::counts(&before.evidence[*index])
    });
    let mut screened = Vec::new();
    let mut keep = |mut anew: ObservedItem<'a>| {
        screened.extend(anew.screen(&before.claim_id, workspace));
        let ObservedItem { mut item, snapshot, .. } = anew;
        snapshot.map(|text| snapshots::save(lock, &text)).transpose()?;
        let changed = watches.renew(&mut item)?;
        screened.extend(changed.map(|file| changed_during_run(&file)));
        Ok::<_, Error>(item)
    };
    for (index, step) in steps {
        observed += u64::from(!matches!(step, Step::Leave | Step::Blocked(_)));
        match step {
            Step::Leave => {}
            Step::Blocked(why) => {
                outcome = Outcome::Error;
                notes.push(format!("{} was not refreshed: {why}", &*record.evidence[index].source));
            }
            Step::Renew(anew, note) => {
                record.evidence[index] = keep(anew)?;
                notes.extend(note);
            }
            Step::Supersede(why, anew) => {
                supersede(&mut record.evidence[index], &why);
                record.evidence.extend(anew.map(&mut keep).transpose()?);
                notes.push(format!("superseded: {why}"));
            }
            Step::Revive(anew) => {
                notes.push(format!("{} counts again", &*anew.item.source));
                record.evidence.push(keep(anew)?);
            }
        }
    }
    notes.extend(screened);
    let id = Some(record.claim_id.to_string());
    if observed == 0 {
        if notes.is_empty() {
            let is_typed = record.has(role::counts);
            let why = if is_typed {
                "its evidence was typed, and cannot be observed"
            } else {
                "none of its evidence has come back"
            };
            notes.push(format!("it stays {}: {why}", record.state));
            outcome = if is_typed && !is_one_of_all { Outcome::Error } else { Outcome::Holds };
        }
        return Ok(Receipt { outcome, id, written: None, source: None, notes });
    }

    if is_whole {
        record.observation_time = Some(timestamp().into());
    }
    derive_state(&mut record);
    // A record that claimed less than it had earned is not lifted by the same evidence again.
    let labels = |record: &Record<'_>| {
        record
            .evidence
            .iter()
            .map(|item| (item.entailment, item.has_failed(), item.integrity))
            .collect::<Vec<_>>()
    };
    if record.state.strength() > before.state.strength() && labels(&record) == labels(&before) {
        record.state = before.state;
    }
    if record.state != before.state {
        notes.push(format!("it was {}", before.state));
    }
    if unchanged::needs_writing(&before, &record, policy) {
        lock.replace(stored, &record)?;
    } else {
        notes.push("nothing has changed, so the record is left as it is".to_owned());
    }
    let is_lost = record.state.strength() < before.state.strength()
        || (before.state.strength() == Strength::Strong
            && record.state != before.state
            && record.state != State::Supported);
    let source = Some(format!("{} observed", diagnostics::wording::counted(observed, "item")));
    Ok(Receipt {
        outcome: outcome.max(Outcome::of(!is_lost)),
        id,
        written: Some((record.state, stored.file.clone())),
        source,
        notes,
    })
}
