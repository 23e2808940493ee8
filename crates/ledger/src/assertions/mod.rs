//! An assertion is an evidence record, plus who made it, who may see it and what was decided of it.

mod carry;
mod contest;
mod context;
mod propose;
mod review;
mod succession;
mod view;
mod viewer;

use checks::{Item, Record};
use clap::ValueEnum;
use record::{Integrity, SourceClass};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::Sha256;

pub use self::carry::{Carried, Left};
pub use self::contest::Rival;
pub use self::context::{Context, InContext};
pub use self::propose::{Asserted, Proposal};
pub use self::review::{Decision, Event, History, Queue, Version};
pub use self::view::{Assertion, Citation, Shown};
pub(crate) use self::viewer::{CitedSource, Viewer};
use crate::audit::{Entry, Operation};
use crate::quoting::Excerpt;
use crate::session::Session;
use crate::sources::SourceMetadata;
use crate::store::{AssertionRow, Db, IndexKind};
use crate::{Day, Error, Fault, Id, Moment, Result};

/// What governance has made of an assertion. What its evidence has earned is its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Proposed,
    Accepted,
    Disputed,
    Superseded,
    Revoked,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["proposed", "accepted", "disputed", "superseded", "revoked"][self as usize]
    }

    /// The others are final, and in no pack.
    pub(crate) fn is_live(self) -> bool {
        matches!(self, Self::Proposed | Self::Accepted | Self::Disputed)
    }

    fn of(entry: &Entry) -> Result<Self> {
        Self::from_str(&entry.decision, false).map_err(|_| Error::unable(Fault::NoStatus))
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    ValueEnum,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    /// Accepted by policy
    #[default]
    Low,
    /// Proposed until a reviewer acts, as a deadline or a commitment should be
    High,
}

/// What the producer said.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Statement {
    pub claim: String,
    pub risk: Risk,
    pub confidence: Option<f64>,
    pub effective: Option<Day>,
    pub subject: Option<String>,
    pub predicate: Option<String>,
    pub value: Option<String>,
    /// The model or program behind the producer.
    pub via: Option<String>,
}

/// A quotation, as it was found in a version.
#[derive(Debug, Serialize, Deserialize)]
struct Quoted {
    source: Id,
    sha256: Sha256,
    integrity: Integrity,
    #[serde(flatten)]
    excerpt: Excerpt,
}

impl Quoted {
    fn item(&self, observed_at: &Moment) -> Item<'static> {
        Item {
            source_identity: Some(format!("sha256:{}", &*self.sha256).into()),
            evidence_span: Some(self.excerpt.text.clone().into()),
            retrieved_at: Some(observed_at.to_string().into()),
            integrity: self.integrity,
            entailment: record::Entailment::Entails,
            verifier: Some("onrecord ledger assert".to_owned().into()),
            verifier_failure_state: record::VerifierState::NoneObserved,
            ..Item::typed(format!("ledger:{}", self.source), SourceClass::UserProvided)
        }
    }
}

/// The evidence record, in the state that it has earned.
fn record(id: &Id, claim: &str, evidence: Vec<Item<'static>>) -> Record<'static> {
    let sources = Vec::from_iter(evidence.iter().map(|item| &*item.source)).join(", ");
    let mut record = Record {
        claim: claim.to_owned().into(),
        scope: Some(format!("the text of {sources}").into()),
        observation_time: evidence.first().and_then(|item| item.retrieved_at.clone()),
        evidence,
        ..Record::blank(id, record::ClaimType::Citation)
    };
    record.state = record.earned(time::OffsetDateTime::now_utc()).0;
    record
}

impl Statement {
    pub(crate) fn text(&self) -> String {
        let triple = [&self.subject, &self.predicate, &self.value].into_iter().flatten();
        Vec::from_iter([&self.claim].into_iter().chain(triple).map(String::as_str)).join("\n")
    }
}

impl Session<'_> {
    /// Every status that it has had, in order.
    pub(crate) fn decisions(&self, row: &AssertionRow) -> Result<Vec<Entry>> {
        self.db.entries(&row.id, &[Operation::Policy, Operation::Review])
    }

    pub(crate) fn status(&self, row: &AssertionRow) -> Result<Status> {
        self.decisions(row)?.last().map_or(Ok(Status::Proposed), Status::of)
    }

    /// Sets a status by the ledger's own rules.
    pub(crate) fn rule(&self, row: &AssertionRow, status: Status) -> Result<()> {
        if status == Status::Accepted {
            self.supersede_predecessors(row)?;
        }
        self.log(Operation::Policy, Some(&row.id), status.name()).map(drop)
    }
}

impl Viewer<'_> {
    /// Lets it be found by its own words, by those of its quotations, and by their e-mails' headers.
    pub(crate) fn index(&mut self, row: &AssertionRow) -> Result<()> {
        match self.stored(row) {
            Err(Error::Denied(..)) => Ok(()),
            stored => {
                let stored = stored?;
                let cited = stored.citations.iter().map(|(quoted, source)| (quoted, &source.facts));
                index(self.session.db, row, &stored.statement, cited)
            }
        }
    }
}

fn index<'c>(
    db: Db<'_>,
    row: &AssertionRow,
    statement: &Statement,
    cited: impl Iterator<Item = (&'c Quoted, &'c SourceMetadata)>,
) -> Result<()> {
    let (mut text, mut headers) = (statement.text(), String::new());
    for (quoted, facts) in cited.filter(|(_, facts)| !facts.gives_orders()) {
        text.extend(["\n", &quoted.excerpt.text]);
        headers.extend(["\n", &facts.searched_headers()]);
    }
    db.index(row.scope.key, IndexKind::Assertions, row.key, &text, &headers)
}
