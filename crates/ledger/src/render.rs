//! Each of the ledger's results, in words. What was made begins with its id.

use std::fmt::Display;

use command::Answer;
use diagnostics::Outcome;
use diagnostics::wording::{counted, quoted};
use record::{Freshness, Integrity};
use serde::Serialize;
use serde_json::json;

use crate::access::{Grant, Grants, Identity, RevokedGrant};
use crate::actions::{Action, Actions};
use crate::administrators::{Administrator, Administrators};
use crate::assertions::{Asserted, Assertion, Carried, Citation, Context, History, Queue, Shown};
use crate::audit::{Log, Verification};
use crate::mail::Mail;
use crate::names::label;
use crate::pack::{Contents, Pack, Validity};
use crate::retention::Erasure;
use crate::sources::{Related, Saved, Source, Sources};
use crate::tokens::{NewToken, RevokedToken, Token, Tokens};
use crate::transfer::Transferred;
use crate::{Error, Id, Ingested, Result};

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

impl Render for Grant {
    fn lines(&self) -> Vec<String> {
        vec![format!("{}  {} is a {} behind {}", self.id, self.actor, label(self.role), self.wall)]
    }
}

impl Render for RevokedGrant {
    fn lines(&self) -> Vec<String> {
        vec![format!("{} is no longer behind {}", self.revoked.actor, self.revoked.wall)]
    }
}

impl Render for Grants {
    fn lines(&self) -> Vec<String> {
        list(&self.grants, "grant")
    }
}

impl Render for Identity {
    fn lines(&self) -> Vec<String> {
        let role = if self.is_administrator { ", an administrator" } else { "" };
        let matters =
            (!self.matters.is_empty()).then(|| format!("matters: {}", joined(&self.matters)));
        let grants = self.grants.iter().flat_map(Render::lines);
        [format!("{}{role}", self.actor)].into_iter().chain(grants).chain(matters).collect()
    }
}

impl Render for Administrator {
    fn lines(&self) -> Vec<String> {
        vec![format!("{}  {}", self.id, self.actor)]
    }
}

impl Render for Administrators {
    fn lines(&self) -> Vec<String> {
        list(&self.administrators, "administrator")
            .into_iter()
            .chain(notes(&self.warnings))
            .collect()
    }
}

impl Render for Token {
    fn lines(&self) -> Vec<String> {
        vec![format!(
            "{}  for {}, from {}, until {}",
            self.id, self.actor, self.created_by, self.expires_at
        )]
    }
}

impl Render for NewToken {
    fn lines(&self) -> Vec<String> {
        [self.about.lines(), vec![self.token.clone()]].concat()
    }
}

impl Render for RevokedToken {
    fn lines(&self) -> Vec<String> {
        vec![format!("{}  the token of {} is revoked", self.revoked.id, self.revoked.actor)]
    }
}

impl Render for Tokens {
    fn lines(&self) -> Vec<String> {
        list(&self.tokens, "token")
    }
}

impl Render for Mail {
    fn lines(&self) -> Vec<String> {
        let parts = [
            self.sender.as_ref().map(|it| format!("from {it}")),
            self.sent_at.as_ref().map(|it| format!("sent {}", it.day())),
            self.subject.as_ref().map(|it| format!("subject {it}")),
        ];
        vec![format!("  mail> {}", joined(parts.iter().flatten()))]
    }
}

impl Render for Saved {
    fn lines(&self) -> Vec<String> {
        self.source.lines()
    }
}

impl Render for Source {
    fn lines(&self) -> Vec<String> {
        let inside = self.inside.as_ref();
        let screening =
            inside.map(|it| &it.facts.screening).filter(|it| it.integrity != Integrity::Clean);
        let parts = [
            Some(format!("version {}", self.version)),
            inside.and_then(|it| Some(format!("in {}", it.matter.as_ref()?))),
            Some(format!("behind {}", self.wall)),
            inside.and_then(|it| {
                Some(format!("only in the conversation {}", it.conversation.as_ref()?))
            }),
            self.attached_to.as_ref().map(|message| format!("attached to {message}")),
            screening.map(|it| format!("{} ({})", it.integrity, joined(&it.signs))),
            when(inside.is_some_and(|it| !it.facts.is_whole()), "only quotations kept"),
            inside.and_then(|it| {
                Some(format!("cannot be quoted ({})", it.facts.unquotable.as_ref()?))
            }),
            when(self.freshness == Freshness::Stale, "STALE"),
            self.retain_until.as_ref().map(|day| format!("kept until {day}")),
            when(self.held, "held"),
        ];
        let name = inside.map(|it| format!("{}  ", it.facts.name)).unwrap_or_default();
        let mail = inside.and_then(|it| it.facts.mail()).into_iter().flat_map(|it| it.lines());
        [format!("{}  {name}{}", self.id, joined(parts.iter().flatten()))]
            .into_iter()
            .chain(mail)
            .collect()
    }
}

impl Render for Related {
    fn lines(&self) -> Vec<String> {
        let thread =
            (self.thread.len() > 1).then(|| format!("- its thread: {}", joined(&self.thread)));
        [&self.source]
            .into_iter()
            .chain(&self.attachments)
            .flat_map(Render::lines)
            .chain(thread)
            .collect()
    }
}

impl Render for Ingested {
    fn lines(&self) -> Vec<String> {
        let duplicate =
            when(self.duplicate, "- the matter has these bytes already, and nothing was added");
        self.related.lines().into_iter().chain(duplicate).chain(notes(&self.warnings)).collect()
    }
}

impl Render for Sources {
    fn lines(&self) -> Vec<String> {
        list(&self.sources, "source")
    }
}

impl Render for Citation {
    fn lines(&self) -> Vec<String> {
        let text = match &self.untrusted_text {
            Some(text) => {
                format!("untrusted> {}", Vec::from_iter(text.split_whitespace()).join(" "))
            }
            None => "withheld, since the source gives orders".to_owned(),
        };
        let doubt = if self.integrity == Integrity::Clean {
            String::new()
        } else {
            format!(", {}", self.integrity)
        };
        let mail = self.mail.iter().flat_map(Render::lines).collect();
        [
            vec![format!("  {}, {}{doubt}", self.source, self.locator)],
            mail,
            vec![format!("  {text}")],
        ]
        .concat()
    }
}

impl Render for Assertion {
    fn lines(&self) -> Vec<String> {
        let it = &self.statement;
        let by = self.reviewed_by.as_ref().map_or_else(|| "policy".to_owned(), ToString::to_string);
        let parts = [
            Some(format!("{} risk", label(it.risk))),
            Some(format!(
                "from {}{}",
                self.producer,
                it.via.as_ref().map(|via| format!(" via {via}")).unwrap_or_default()
            )),
            it.confidence.map(|confidence| format!("confidence {confidence}")),
            it.effective.as_ref().map(|day| {
                format!(
                    "{} {day}",
                    if self.in_effect { "in effect since" } else { "not in effect until" }
                )
            }),
            self.supersedes.as_ref().map(|old| format!("in place of {old}")),
        ];
        let status = match self.status.name() {
            "proposed" => "proposed".to_owned(),
            status => format!("{status} by {by}"),
        };
        let head = [
            Some(format!("{}  {status}  {}  {}", self.id, self.state, self.freshness)),
            Some(format!("  claim: {}", it.claim)),
            it.value.as_ref().map(|value| {
                format!("  {}: {value}", joined(it.subject.iter().chain(&it.predicate)))
            }),
            Some(format!("  {}", joined(parts.iter().flatten()))),
        ];
        let rivals = self.contested_by.iter().map(|it| {
            format!(
                "  CONTESTED by {}, {}: {}",
                it.id,
                it.status.name(),
                it.value.as_deref().unwrap_or_default()
            )
        });
        let more = (self.more_rivals > 0)
            .then(|| format!("  and by {}", counted(self.more_rivals as u64, "other value")));
        let warnings = notes(&self.warnings).map(|note| format!("  {note}"));
        head.into_iter()
            .flatten()
            .chain(rivals)
            .chain(more)
            .chain(self.citations.iter().flat_map(Render::lines))
            .chain(warnings)
            .collect()
    }
}

impl Render for Shown {
    fn lines(&self) -> Vec<String> {
        self.assertion.lines()
    }
}

impl Render for Asserted {
    fn lines(&self) -> Vec<String> {
        list(&self.assertions, "assertion")
    }
}

impl Render for Carried {
    fn lines(&self) -> Vec<String> {
        let left = self
            .left
            .iter()
            .map(|it| format!("{}  LEFT  {}: {}", it.id, quoted(&it.claim), it.reason));
        let count = counted(self.assertions.len() as u64, "assertion");
        let sum = format!("{count} carried to {}, {} left", self.source, self.left.len());
        self.assertions.iter().flat_map(Render::lines).chain(left).chain([sum]).collect()
    }

    fn holds(&self) -> bool {
        self.left.is_empty()
    }
}

impl Render for Context {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for it in &self.quotations {
            lines.extend(it.about.lines());
            lines.push(format!("  {}", it.citation.locator));
            let Some(words) = &it.citation.untrusted_text else { continue };
            let text = format!("{}⟦{words}⟧{}", it.untrusted_before, it.untrusted_after);
            lines.extend(
                text.lines()
                    .filter(|it| !text::is_blank(it))
                    .map(|it| format!("  untrusted> {it}")),
            );
        }
        lines
    }
}

impl Render for Queue {
    fn lines(&self) -> Vec<String> {
        list(&self.items, "assertion")
    }
}

impl Render for History {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for version in &self.versions {
            lines.push(format!(
                "{}  {}",
                version.id,
                version.claim.as_deref().unwrap_or("(erased with its source)")
            ));
            for event in &version.events {
                let by = if event.by_policy { "policy, on an act of " } else { "" };
                let reason =
                    event.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                lines.push(format!(
                    "  {}  {} by {by}{}{reason}",
                    event.at,
                    event.status.name(),
                    event.actor
                ));
            }
        }
        lines
    }
}

impl Render for Pack {
    fn lines(&self) -> Vec<String> {
        let Some(id) = &self.id else {
            let why = if self.truncated {
                "what bears on the query does not fit the budget"
            } else {
                "nothing that you may see in this matter bears on the query"
            };
            return vec![format!("ABSTAINED  {why}")];
        };
        let parts = [
            Some(counted(self.items.len() as u64, "assertion")),
            (!self.passages.is_empty()).then(|| counted(self.passages.len() as u64, "passage")),
            Some(format!("{} of {} characters", self.used, self.budget)),
            self.as_of.as_ref().map(|time| format!("as of {time}")),
            when(self.truncated, "more was left out"),
            (!self.unmatched.is_empty())
                .then(|| format!("nothing on: {}", self.unmatched.join(" "))),
        ];
        let mut lines =
            vec![format!("{id}  {}", joined(parts.iter().flatten())), self.notice.to_owned()];
        lines.extend(self.items.iter().flat_map(Render::lines));
        lines.extend(when(!self.passages.is_empty(), "passages, which nobody has reviewed:"));
        lines.extend(
            self.passages
                .iter()
                .flat_map(Render::lines)
                .chain(self.sources.iter().flat_map(Render::lines)),
        );
        lines
    }

    fn holds(&self) -> bool {
        !self.abstained
    }
}

impl Render for Contents {
    fn lines(&self) -> Vec<String> {
        let items = self
            .items
            .iter()
            .flat_map(Render::lines)
            .chain(self.passages.iter().flat_map(Render::lines))
            .chain(self.sources.iter().flat_map(Render::lines));
        [format!("{}  issued to {}", self.id, self.actor)].into_iter().chain(items).collect()
    }
}

impl Render for Validity {
    fn lines(&self) -> Vec<String> {
        [format!("{}  {}", if self.valid { "VALID" } else { "CHANGED" }, self.id)]
            .into_iter()
            .chain(notes(&self.changes))
            .collect()
    }

    fn holds(&self) -> bool {
        self.valid
    }
}

impl Render for Action {
    fn lines(&self) -> Vec<String> {
        let approver =
            self.approver.as_ref().map(|name| format!(", approver {name}")).unwrap_or_default();
        let head = format!(
            "{}  {}  on {}, proposer {}{approver}",
            self.id,
            label(self.status),
            self.pack,
            self.proposer
        );
        [head]
            .into_iter()
            .chain(self.action.split('\n').map(|line| format!("  action> {line}")))
            .chain(notes(&self.warnings))
            .collect()
    }
}

impl Render for Actions {
    fn lines(&self) -> Vec<String> {
        list(&self.actions, "action")
    }
}

impl Render for Erasure {
    fn lines(&self) -> Vec<String> {
        let (sources, erased) = (
            counted(self.deleted.len() as u64, "source"),
            counted(self.erased_assertions as u64, "assertion"),
        );
        let held = self.held.iter().map(|id| format!("- {id} is past its last day, and held"));
        let copies = self.copies.iter().map(|id| format!("- {id} has the same bytes, and is kept"));
        [format!(
            "{sources} deleted, {erased} erased, {} left with less evidence",
            self.weakened_assertions
        )]
        .into_iter()
        .chain(held)
        .chain(copies)
        .collect()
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
