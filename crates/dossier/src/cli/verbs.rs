//! What each verb does and answers, on the command line and over MCP.

use std::time::Duration;

use clap::Args;
use command::Answer;
use diagnostics::Outcome;
use diagnostics::wording::shortened;
use ledger::Moment;
use serde::Deserialize;
use serde_json::json;

use crate::diff::{Diff, Mark};
use crate::{
    Brief, Builder, Built, Entry, Error, Fault, Listing, Paths, Request, Result, Settings,
    Snapshot, Store,
};

const SHORTEST_PERIOD: Duration = Duration::from_secs(1);

pub type Verb<V> = fn(&Session<'_>, V) -> Result<Answer>;

#[derive(Debug)]
pub struct Session<'o> {
    pub paths: &'o Paths,
    pub reach: web::AddressPolicy,
    pub progress: &'o dyn diagnostics::Progress,
}

impl Session<'_> {
    fn builder<'s>(&self, store: &'s Store) -> Result<Builder<'s>> {
        Ok(Builder::new(store, Settings::load(self.paths)?, self.reach))
    }
}

pub fn answer(result: Result<Answer>) -> Answer {
    result.unwrap_or_else(|error| match error {
        Error::Ambiguous { question, choices } => {
            let lines = choices.iter().map(|it| format!("  {}: give {}", it.label, it.answer));
            let lines = [question.clone()].into_iter().chain(lines).collect();
            Answer::new(Outcome::Fails, json!({"message": question, "choices": choices}), lines)
        }
        Error::Refused(why) => {
            let lines = format!("REFUSED  {why}").lines().map(str::to_owned).collect();
            Answer::new(Outcome::Fails, json!({"message": why.to_string()}), lines)
        }
        Error::Unable(why) => Answer::error(&why),
    })
}

#[derive(Debug, Default, Args)]
pub(crate) struct Clock {
    /// Judge what is stale or due at this date or time [default: now]
    #[arg(long, value_name = "TIME")]
    now: Option<Moment>,
}

impl Clock {
    fn now(&self) -> Moment {
        self.now.clone().unwrap_or_else(Moment::now)
    }
}

/// A brief without a claim is no pass, though its notes are worth keeping.
fn outcome(snapshot: &Snapshot) -> Outcome {
    Outcome::of(!snapshot.claims.is_empty())
}

pub fn build(session: &Session<'_>, request: Request) -> Result<Answer> {
    let store = Store::open(session.paths)?;
    let Built { snapshot, verdicts, .. } =
        session.builder(&store)?.build(&request, session.progress)?;
    let brief = Brief::of(&snapshot, &Moment::now());
    let told = verdicts.iter().map(|it| {
        format!("Proposed claim {} was rejected: it {}.", it.claim, it.rejection.reason())
    });
    let gap = (!verdicts.is_empty()).then(String::new);
    let lines = brief.card().into_iter().chain(gap).chain(told).collect();
    Ok(Answer::new(
        outcome(&snapshot),
        json!({"brief": brief, "rejected_proposals": verdicts}),
        lines,
    ))
}

#[derive(Debug, Args, Deserialize)]
pub struct Which {
    /// The name under which the dossier was built
    name: String,
    /// The snapshot of this number [default: the last]
    #[arg(long, value_name = "N")]
    snapshot: Option<u32>,
    #[command(flatten)]
    #[serde(skip)]
    clock: Clock,
}

impl Which {
    pub(super) fn brief(&self, paths: &Paths) -> Result<Brief> {
        Ok(Brief::of(&Store::open(paths)?.snapshot(&self.name, self.snapshot)?, &self.clock.now()))
    }
}

pub(super) fn card(brief: &Brief) -> Answer {
    Answer::new(Outcome::Holds, json!({"brief": brief}), brief.card())
}

pub fn show(session: &Session<'_>, which: Which) -> Result<Answer> {
    which.brief(session.paths).map(|brief| card(&brief))
}

/// When each snapshot was taken, the newest first.
pub(super) fn history(session: &Session<'_>, Which { name, .. }: Which) -> Result<Answer> {
    let store = Store::open(session.paths)?;
    let (mut marks, mut next) = (Vec::new(), Some(store.snapshot(&name, None)?));
    while let Some(snapshot) = next {
        next = store.before(&snapshot)?;
        marks.push(Mark { snapshot: snapshot.number, taken: snapshot.taken });
    }
    Ok(Answer::new(Outcome::Holds, json!({"snapshots": marks}), Vec::new()))
}

#[derive(Debug, Args, Deserialize)]
pub struct Compare {
    /// The name under which the dossier was built
    name: String,
    /// The earlier snapshot [default: the one before the later]
    #[arg(long, value_name = "N")]
    from: Option<u32>,
    /// The later snapshot [default: the last]
    #[arg(long, value_name = "N")]
    to: Option<u32>,
}

pub fn diff(session: &Session<'_>, Compare { name, from, to }: Compare) -> Result<Answer> {
    let store = Store::open(session.paths)?;
    let later = store.snapshot(&name, to)?;
    let earlier = match from {
        None => store.before(&later)?,
        Some(from) if from < later.number => Some(store.snapshot(&name, Some(from))?),
        Some(_) => {
            return Err(Error::Unable(Fault::NotEarlier(later.number)));
        }
    };
    Ok(changes(earlier.as_ref(), &later, Outcome::Holds))
}

fn changes(earlier: Option<&Snapshot>, later: &Snapshot, outcome: Outcome) -> Answer {
    let diff = Diff::between(earlier, later);
    Answer::new(outcome, json!({"diff": diff}), diff.lines())
}

#[derive(Debug, Args, Deserialize)]
pub struct Refresh {
    /// The name under which the dossier was built
    #[arg(required_unless_present = "due")]
    name: Option<String>,
    /// Every watched dossier whose period has passed
    #[arg(long, conflicts_with = "name")]
    #[serde(skip)]
    due: bool,
    #[command(flatten)]
    #[serde(skip)]
    clock: Clock,
}

pub fn refresh(session: &Session<'_>, refresh: Refresh) -> Result<Answer> {
    let store = Store::open(session.paths)?;
    let builder = session.builder(&store)?;
    let one = |name: &str| {
        let Built { snapshot, previous, .. } = builder.refresh(name, session.progress)?;
        Ok(changes(previous.as_ref(), &snapshot, outcome(&snapshot)))
    };
    if let Some(name) = &refresh.name {
        return one(name);
    }
    // One that fails does not stop the others.
    let (mut worst, mut replies, mut lines) = (Outcome::Holds, Vec::new(), Vec::new());
    let Listing { entries, unreadable } = store.list(&refresh.clock.now())?;
    for Entry { name, .. } in entries.into_iter().filter(|it| it.is_due) {
        let result = one(&name);
        lines.extend(result.is_err().then(|| format!("{name} was not refreshed")));
        let mut answer = answer(result);
        (worst, answer.json["name"]) = (worst.max(answer.outcome), name.into());
        replies.push(answer.json);
        lines.extend(answer.lines);
    }
    lines.extend(replies.is_empty().then(|| "No dossier is due.".to_owned()));
    Ok(with_unreadable(&unreadable, Answer::new(worst, json!({"refreshed": replies}), lines)))
}

/// `answer`, as an error if some dossiers could not be read.
fn with_unreadable(unreadable: &[String], mut answer: Answer) -> Answer {
    if unreadable.is_empty() {
        return answer;
    }
    answer.json["unreadable"] = json!(unreadable);
    answer.lines.extend(unreadable.iter().map(|why| format!("Not read: {why}")));
    Answer::new(Outcome::Error, answer.json, answer.lines)
}

#[derive(Debug, Args, Deserialize)]
pub(crate) struct Forget {
    /// The name under which the dossier was built
    name: String,
    /// It cannot be undone
    #[arg(long)]
    yes: bool,
}

pub(super) fn forget(session: &Session<'_>, Forget { name, yes }: Forget) -> Result<Answer> {
    if !yes {
        return Err(Error::Unable(Fault::NotConfirmed(name)));
    }
    Store::open(session.paths)?.forget(&name)?;
    Ok(Answer::new(
        Outcome::Holds,
        json!({"forgotten": name}),
        vec![format!("{name} is forgotten.")],
    ))
}

#[derive(Debug, Args)]
pub struct Watch {
    /// The name under which the dossier was built
    name: String,
    /// Such as 7d or 12h
    #[arg(long, value_name = "PERIOD", value_parser = period, required_unless_present = "off")]
    every: Option<Duration>,
    /// Stop watching it
    #[arg(long, conflicts_with = "every")]
    off: bool,
}

fn period(text: &str) -> std::result::Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .ok()
        .filter(|it| *it >= SHORTEST_PERIOD)
        .ok_or("expected a period such as 7d or 12h")
}

pub fn watch(session: &Session<'_>, Watch { name, every, .. }: Watch) -> Result<Answer> {
    let entry = Store::open(session.paths)?.watch(&name, every, &Moment::now())?;
    let line = match cadence(&entry) {
        Some(cadence) => format!(
            "{} is {cadence}. Have a scheduler run `onrecord dossier refresh --due`.",
            entry.name
        ),
        None => format!("{} is not watched.", entry.name),
    };
    Ok(Answer::new(Outcome::Holds, json!({"dossier": entry}), vec![line]))
}

fn cadence(entry: &Entry) -> Option<String> {
    const DAY: u64 = 24 * 60 * 60;
    Some(match entry.every_seconds? {
        seconds if seconds % DAY == 0 => format!("watched every {}d", seconds / DAY),
        seconds => {
            format!("watched every {}", humantime::format_duration(Duration::from_secs(seconds)))
        }
    })
}

#[derive(Debug, Args, Deserialize)]
pub(crate) struct List {
    #[command(flatten)]
    #[serde(skip)]
    clock: Clock,
}

pub(super) fn list(session: &Session<'_>, List { clock }: List) -> Result<Answer> {
    let store = Store::open(session.paths)?;
    let Listing { entries, unreadable } =
        if store.exists()? { store.list(&clock.now())? } else { Listing::default() };
    let width = entries.iter().map(|it| it.name.chars().count()).max().unwrap_or_default();
    let line = |entry: &Entry| {
        let marks = [
            entry.is_stale.then(|| "stale".to_owned()),
            cadence(entry),
            entry.is_due.then(|| "due".to_owned()),
        ];
        let marks = String::from_iter(marks.into_iter().flatten().map(|mark| format!(", {mark}")));
        format!(
            "{:width$}  snapshot {} of {}{marks}  {}",
            entry.name,
            entry.snapshot,
            entry.taken.day(),
            shortened(&entry.purpose, 60)
        )
    };
    let none = (entries.is_empty() && unreadable.is_empty())
        .then(|| "There are no dossiers; `onrecord dossier build` makes one.".to_owned());
    let lines = entries.iter().map(line).chain(none).collect();
    Ok(with_unreadable(
        &unreadable,
        Answer::new(Outcome::Holds, json!({"dossiers": entries}), lines),
    ))
}
