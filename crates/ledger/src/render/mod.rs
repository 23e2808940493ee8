//! Each of the ledger's results, in words. What was made begins with its id.

mod assertions;
mod packs;
mod people;
mod sources;

use std::fmt::Display;

use command::Answer;
use diagnostics::Outcome;
use diagnostics::wording::counted;
use serde::Serialize;
use serde_json::json;

use crate::audit::{Log, Verification};
use crate::names::label;
use crate::transfer::Transferred;
use crate::{Error, Id, Result};

pub(crate) trait Render: Serialize {
    fn lines(&self) -> Vec<String>;

    fn holds(&self) -> bool {
        true
    }

    fn answer(&self) -> Result<Answer> {
        Ok(Answer::new(Outcome::of(self.holds()), serde_json::to_value(self)?, self.lines()))
    }
}

pub(crate) fn refusal(error: &Error) -> Answer {
    match error {
        Error::Denied(denial, why) => Answer::new(
            Outcome::Fails,
            json!({"denied": denial, "message": why}),
            vec![format!("DENIED  {why}")],
        ),
        Error::Unable(why) => Answer::error(why),
    }
}

#[derive(Serialize)]
pub(crate) struct Created {
    pub(crate) id: Id,
}

fn joined(parts: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(parts.into_iter().map(|part| part.to_string())).join(", ")
}

fn when(holds: bool, words: &str) -> Option<String> {
    holds.then(|| words.to_owned())
}

fn notes(notes: &[String]) -> impl Iterator<Item = String> {
    notes.iter().map(|note| format!("- {note}"))
}

/// The lines of each, and how many there are.
fn list(all: &[impl Render], noun: &str) -> Vec<String> {
    all.iter().flat_map(Render::lines).chain([counted(all.len() as u64, noun)]).collect()
}

impl Render for Created {
    fn lines(&self) -> Vec<String> {
        vec![format!("{}  a new ledger", self.id)]
    }
}

impl Render for Log {
    fn lines(&self) -> Vec<String> {
        let each = self.entries.iter().map(|it| {
            let subject = it.subject.as_deref().unwrap_or("-");
            format!(
                "{}  {}  {}  {}  {subject}  {}",
                it.seq,
                it.at,
                it.actor,
                label(it.operation),
                it.decision
            )
        });
        each.collect()
    }
}

impl Render for Verification {
    fn lines(&self) -> Vec<String> {
        let verdict = if self.holds() { "INTACT" } else { "BROKEN" };
        [format!("{verdict}  up to entry {}, whose hash is {}", self.entries, self.head)]
            .into_iter()
            .chain(notes(&self.faults))
            .collect()
    }

    fn holds(&self) -> bool {
        self.faults.is_empty()
    }
}

impl Render for Transferred {
    fn lines(&self) -> Vec<String> {
        vec![format!(
            "{}  up to entry {}, whose hash is {}",
            self.id.as_deref().unwrap_or_default(),
            self.entries,
            self.head
        )]
    }
}
