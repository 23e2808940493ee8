//! Dossiers in a ledger. Each is a matter behind one wall, and each snapshot a version of a source in it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use diagnostics::wording::quoted;
use ledger::access::Role;
use ledger::generated_sources::{GeneratedSource, IfEmpty};
use ledger::{Day, Ledger, Location, Moment, Name};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, FORMAT_VERSION, Fault, Paths, Refusal, Result, Snapshot, words};

const ACTOR: &str = "dossier";
const WALL: &str = "dossiers";
const SNAPSHOT: &str = "snapshot.json";
const WATCH: &str = "watch.json";
/// A scheduler that fires once a period is never quite a period after the last snapshot.
const MOST_SLACK: Duration = Duration::from_secs(3600);

#[derive(Debug)]
pub(crate) struct Store {
    location: Location,
    wall: Name,
}

#[derive(Serialize, Deserialize)]
struct Watch {
    format_version: u32,
    every_seconds: Option<u64>,
}

#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub entries: Vec<Entry>,
    /// The name and the fault of each dossier that could not be read.
    pub unreadable: Vec<String>,
}

/// A dossier in a list.
#[derive(Debug, Serialize)]
pub(crate) struct Entry {
    pub name: String,
    pub is_person: bool,
    pub purpose: String,
    pub snapshot: u32,
    pub taken: Moment,
    pub current_until: Option<Day>,
    pub is_stale: bool,
    pub every_seconds: Option<u64>,
    pub is_due: bool,
}

fn name(text: &str) -> Result<Name> {
    text.parse().map_err(|why| Error::Unable(Fault::Name(why)))
}

fn matter(entity: &str) -> Result<Name> {
    name(&words::spelling(entity))
}

fn parse<T: DeserializeOwned>(source: &GeneratedSource) -> Result<T> {
    let damaged = |why: serde_json::Error| Error::Unable(Fault::Damaged(why));
    let json: serde_json::Value = serde_json::from_slice(&source.bytes).map_err(damaged)?;
    match json["format_version"].as_u64() {
        Some(format) if format > FORMAT_VERSION.into() => {
            Err(Error::Unable(Fault::NewerFormat { format, known: FORMAT_VERSION }))
        }
        _ => serde_json::from_value(json).map_err(damaged),
    }
}

impl Store {
    pub(crate) fn open(paths: &Paths) -> Result<Self> {
        Self::at(&paths.store()?)
    }

    /// The file is made when there is first something to keep.
    pub(crate) fn at(file: &Path) -> Result<Self> {
        Ok(Self { location: Location::of(file), wall: name(WALL)? })
    }

    pub(crate) fn exists(&self) -> Result<bool> {
        Ok(self.location.is_taken()?)
    }

    /// For messages.
    fn place(&self) -> PathBuf {
        self.location.to_string().into()
    }

    fn ledger(&self) -> Result<Ledger> {
        if !self.exists()? {
            return Err(Error::at(&self.place(), Fault::NoStore));
        }
        let ledger = Ledger::open(&self.location, name(ACTOR)?).map_err(|why| self.fault(why))?;
        // In a ledger that is someone else's, only its administrator can let us in.
        if ledger.grants()?.grants.iter().all(|it| *it.actor != *ACTOR || it.wall != self.wall) {
            ledger
                .grant(name(ACTOR)?, self.wall.clone(), Role::Member)
                .map_err(|_| Error::Refused(Refusal::NoGrant { actor: ACTOR, wall: WALL }))?;
        }
        Ok(ledger)
    }

    /// The user may never have named the file, and so must be told which it is.
    fn fault(&self, error: ledger::Error) -> Error {
        match error.into() {
            Error::Unable(why) if !why.to_string().contains(&self.location.to_string()) => {
                Error::at(&self.place(), why)
            }
            named => named,
        }
    }

    fn create(&self) -> Result<Ledger> {
        if !self.exists()? {
            self.location
                .file()
                .and_then(Path::parent)
                .map(std::fs::create_dir_all)
                .transpose()
                .map_err(|why| Error::at(&self.place(), why))?;
            // Another build may have made it meanwhile.
            if let Err(why) = Ledger::init(&self.location, &name(ACTOR)?)
                && !self.exists()?
            {
                return Err(self.fault(why));
            }
        }
        self.ledger()
    }

    fn snapshots(&self, ledger: &Ledger, matter: &Name, until: u32) -> Result<Option<Snapshot>> {
        let Some(source) = ledger.generated_sources(&self.wall, matter).latest(SNAPSHOT, until)?
        else {
            return Ok(None);
        };
        let snapshot = Snapshot { number: source.version, ..parse(&source)? };
        if snapshot.is_whole() {
            Ok(Some(snapshot))
        } else {
            Err(Error::unable(Fault::ClaimWithoutSource))
        }
    }

    pub(crate) fn find(&self, entity: &str) -> Result<Option<Snapshot>> {
        if self.exists()? {
            self.snapshots(&self.ledger()?, &matter(entity)?, u32::MAX)
        } else {
            Ok(None)
        }
    }

    /// The one of that number, or else the last.
    pub(crate) fn snapshot(&self, entity: &str, number: Option<u32>) -> Result<Snapshot> {
        let (ledger, matter) = (self.ledger()?, matter(entity)?);
        let last = self.snapshots(&ledger, &matter, u32::MAX)?.ok_or_else(|| unknown(entity))?;
        let Some(number) = number else { return Ok(last) };
        let missing = || Error::Unable(Fault::NoSnapshot { number, last: last.number });
        self.snapshots(&ledger, &matter, number)?
            .filter(|it| it.number == number)
            .ok_or_else(missing)
    }

    pub(crate) fn before(&self, snapshot: &Snapshot) -> Result<Option<Snapshot>> {
        self.snapshots(
            &self.ledger()?,
            &matter(&snapshot.plan.subject.name)?,
            snapshot.number.saturating_sub(1),
        )
    }

    /// In one transaction, so that an interrupted run leaves the last snapshot as the last.
    pub(crate) fn keep(&self, snapshot: Snapshot, if_empty: IfEmpty) -> Result<Snapshot> {
        let (bytes, matter) = (
            serde_json::to_vec(&snapshot).map_err(Error::unable)?,
            matter(&snapshot.plan.subject.name)?,
        );
        let number =
            self.create()?.generated_sources(&self.wall, &matter).add(SNAPSHOT, bytes, if_empty)?;
        Ok(Snapshot { number, ..snapshot })
    }

    pub(crate) fn watch(
        &self,
        entity: &str,
        every: Option<Duration>,
        now: &Moment,
    ) -> Result<Entry> {
        let (last, ledger, matter) =
            (self.snapshot(entity, None)?, self.ledger()?, matter(entity)?);
        let watch =
            Watch { format_version: FORMAT_VERSION, every_seconds: every.map(|it| it.as_secs()) };
        ledger.generated_sources(&self.wall, &matter).add(
            WATCH,
            serde_json::to_vec(&watch).map_err(Error::unable)?,
            IfEmpty::Refuse,
        )?;
        self.entry(&ledger, &matter, last, now)
    }

    /// Erases it, and writes the file anew. A dossier that cannot be read can still be forgotten.
    pub(crate) fn forget(&self, entity: &str) -> Result<()> {
        let erasure = self.ledger()?.generated_sources(&self.wall, &matter(entity)?).erase()?;
        if erasure.deleted.is_empty() { Err(unknown(entity)) } else { Ok(()) }
    }

    /// One that cannot be read does not hide the others.
    pub(crate) fn list(&self, now: &Moment) -> Result<Listing> {
        let (ledger, mut listing) = (self.ledger()?, Listing::default());
        for matter in std::collections::BTreeSet::from_iter(ledger.matters(&self.wall)?) {
            let entry = self
                .snapshots(&ledger, &matter, u32::MAX)
                .and_then(|last| last.map(|it| self.entry(&ledger, &matter, it, now)).transpose());
            match entry {
                Ok(entry) => listing.entries.extend(entry),
                Err(why) => listing.unreadable.push(format!("{}: {why}", quoted(&matter))),
            }
        }
        Ok(listing)
    }

    fn entry(&self, ledger: &Ledger, matter: &Name, last: Snapshot, now: &Moment) -> Result<Entry> {
        let watch = ledger.generated_sources(&self.wall, matter).latest(WATCH, u32::MAX)?;
        let every_seconds =
            watch.as_ref().map(parse::<Watch>).transpose()?.and_then(|it| it.every_seconds);
        let age = now
            .time()
            .zip(last.taken.time())
            .and_then(|(now, then)| Duration::try_from(now - then).ok());
        let is_due =
            |(every, age): (Duration, Duration)| age + (every / 20).min(MOST_SLACK) >= every;
        Ok(Entry {
            current_until: last.current_until(),
            is_stale: last.is_stale(now),
            is_due: every_seconds.map(Duration::from_secs).zip(age).is_some_and(is_due),
            every_seconds,
            name: last.plan.subject.name,
            is_person: last.plan.subject.is_person,
            purpose: last.plan.purpose,
            snapshot: last.number,
            taken: last.taken,
        })
    }
}

fn unknown(entity: &str) -> Error {
    Error::Unable(Fault::NoDossier(entity.to_owned()))
}
