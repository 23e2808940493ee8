//! An assertion as one actor sees it, now or at an earlier time.

use std::rc::Rc;

use checks::{Item, Record};
use record::{Freshness, Integrity, State};
use serde::Serialize;

use super::contest::Rival;
use super::{CitedSource, Statement, Status, Viewer};
use crate::audit::Operation;
use crate::mail::Mail;
use crate::quoting::Excerpt;
use crate::screening::sanitized;
use crate::store::{AssertionRow, Key};
use crate::{Error, Id, Ledger, Moment, Name, Result};

#[derive(Debug, Serialize)]
pub struct Assertion {
    pub id: Id,
    #[serde(flatten)]
    pub statement: Statement,
    pub status: Status,
    /// `None` if the status is the policy's.
    pub reviewed_by: Option<Name>,
    pub state: State,
    pub freshness: Freshness,
    /// False before its effective date.
    pub in_effect: bool,
    pub contested: bool,
    /// One assertion for each other value.
    pub contested_by: Vec<Rival>,
    /// How many values there are besides.
    pub more_rivals: usize,
    pub matter: Option<Name>,
    pub walls: Vec<Name>,
    pub producer: Name,
    pub observed_at: Moment,
    pub supersedes: Option<Id>,
    pub citations: Vec<Citation>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) record: Record<'static>,
}

#[derive(Debug, Serialize)]
pub struct Citation {
    pub source: Id,
    pub version: u32,
    pub locator: String,
    pub integrity: Integrity,
    /// The source's words, sanitized. `None` if the source gives orders.
    pub untrusted_text: Option<String>,
    /// `None` unless the source is an e-mail, and gives no orders.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mail: Option<Mail>,
}

#[derive(Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub assertion: Assertion,
    /// As `check-evidence-record` takes it.
    pub record: Record<'static>,
}

impl Citation {
    pub(crate) fn new(CitedSource { row, facts }: &CitedSource, excerpt: Excerpt) -> Result<Self> {
        // A transcript's locator has the speaker's name, which is the source's text too.
        let (locator, untrusted_text, mail) = if facts.gives_orders() {
            (excerpt.locator.split(',').next().unwrap_or_default().to_owned(), None, None)
        } else {
            (sanitized(excerpt.locator)?, Some(sanitized(excerpt.text)?), facts.mail())
        };
        let (source, version, integrity) =
            (row.id.clone(), row.lineage.version, facts.screening.integrity);
        Ok(Self { source, version, locator, integrity, untrusted_text, mail })
    }
}

impl Ledger {
    pub fn assertion(&self, id: &Id) -> Result<Shown> {
        self.disclose(Some(id), |session| {
            let assertion = Viewer::current(session).view(&session.assertion(id)?)?;
            Ok(Shown { record: assertion.record.clone(), assertion })
        })
    }
}

impl Viewer<'_> {
    pub(crate) fn passage(&mut self, key: Key) -> Result<(Rc<CitedSource>, Citation)> {
        let (source, excerpt) = self.session.db.passage(key)?;
        let source = self.source(source)?;
        Citation::new(&source, excerpt).map(|it| (source, it))
    }

    pub(crate) fn view_all(&mut self, rows: &[AssertionRow]) -> Result<Vec<Assertion>> {
        self.load(rows)?;
        rows.iter().map(|row| self.view(row)).collect()
    }

    pub(crate) fn view(&mut self, row: &AssertionRow) -> Result<Assertion> {
        let (session, stored) = (self.session, self.stored(row)?);
        let (made, statement) = (&stored.made, stored.statement.clone());
        let decision = self.decision(row)?.ok_or_else(|| Error::unknown("assertion", &row.id))?;
        let status = Status::of(decision)?;
        let reviewed_by = (decision.operation == Operation::Review).then(|| decision.actor.clone());

        let (mut citations, mut evidence) = (Vec::new(), Vec::new());
        for (quoted, source) in &stored.citations {
            evidence.push(Item {
                freshness: source.row.freshness(&session.now),
                ..quoted.item(&made.at)
            });
            citations.push(Citation::new(source, quoted.excerpt.clone())?);
        }
        let record = super::record(&row.id, &statement.claim, evidence);
        let is_stale = record.has(|item| item.freshness == Freshness::Stale);
        let (rivals, more_rivals) =
            if status.is_live() { self.rivals(row)? } else { (Vec::new(), 0) };
        let contested_by =
            rivals.into_iter().map(|side| self.brief(side)).collect::<Result<Vec<_>>>()?;
        Ok(Assertion {
            id: row.id.clone(),
            status,
            reviewed_by,
            state: record.state,
            freshness: if is_stale { Freshness::Stale } else { Freshness::Current },
            in_effect: statement
                .effective
                .as_ref()
                .is_none_or(|day| *day <= self.as_of.unwrap_or(&session.now).day()),
            contested: !contested_by.is_empty(),
            contested_by,
            more_rivals,
            matter: row.scope.matter.clone(),
            walls: row.scope.walls.iter().cloned().collect(),
            producer: made.actor.clone(),
            observed_at: made.at.clone(),
            supersedes: row
                .predecessor
                .map(|key| session.db.assertion(key))
                .transpose()?
                .map(|it| it.id),
            citations,
            warnings: evidence::claims::warnings(&record),
            statement,
            record,
        })
    }
}
