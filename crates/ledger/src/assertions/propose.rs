//! `assert` and `supersede`

use std::collections::{BTreeMap, BTreeSet, HashMap};

use clap::Args;
use document::Document;
use record::{Integrity, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Assertion, Quoted, Risk, Statement, Status, Viewer};
use crate::audit::{DONE, Operation};
use crate::quoting::Excerpt;
use crate::screening::screen;
use crate::session::Session;
use crate::store::{AssertionRow, Scope};
use crate::terms::folded;
use crate::{Day, Denial, Error, Fault, Id, Kind, LONGEST_LABEL, Ledger, Result, bounded, within};

const MOST_QUOTATIONS: usize = 20;

/// Adds an assertion, if its quotation is in its source
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    /// What the source is taken to show, in one sentence
    pub claim: String,
    /// The id of a source version. May be repeated
    #[arg(long, value_name = "ID", required = true)]
    pub source: Vec<String>,
    /// The source's own words, once for each source, or several times for a single one
    #[arg(long, value_name = "TEXT", required = true)]
    pub quote: Vec<String>,
    /// Low is accepted by policy. High, as for a deadline or a commitment, waits for a reviewer
    #[arg(long, value_enum, default_value_t)]
    #[serde(default)]
    pub risk: Risk,
    /// From when it is true, such as 2026-01-05
    #[arg(long, value_name = "DATE")]
    pub effective: Option<Day>,
    /// What it is about. Two values for one subject and predicate are shown as contested
    #[arg(long)]
    pub subject: Option<String>,
    /// Something of which the subject has only one, such as "hearing date"
    #[arg(long)]
    pub predicate: Option<String>,
    /// What it says of that subject and predicate. Assertions that differ in this are rivals
    #[arg(long)]
    pub value: Option<String>,
    /// From 0 to 1. It is shown, and decides nothing
    #[arg(long)]
    pub confidence: Option<f64>,
    /// The model or program that proposed it, with its version
    #[arg(long, value_name = "TEXT")]
    pub via: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Asserted {
    pub assertions: Vec<Assertion>,
}

impl Proposal {
    fn statement(&self) -> Result<Statement> {
        let optional = |what, text: &Option<String>| {
            text.as_deref().map(|it| within(LONGEST_LABEL, what, it).map(str::to_owned)).transpose()
        };
        if self.subject.is_some() != self.value.is_some()
            || self.predicate.is_some() != self.value.is_some()
        {
            return Err(Error::unable(Fault::PartialFact));
        }
        if self.confidence.is_some_and(|it| !(0.0..=1.0).contains(&it)) {
            return Err(Error::unable(Fault::Confidence));
        }
        Ok(Statement {
            claim: bounded("the claim", &self.claim)?.to_owned(),
            risk: self.risk,
            confidence: self.confidence,
            effective: self.effective.clone(),
            subject: optional("the subject", &self.subject)?,
            predicate: optional("the predicate", &self.predicate)?,
            value: optional("the value", &self.value)?,
            via: optional("via", &self.via)?,
        })
    }

    fn quotations(&self) -> Result<Vec<(Id, &str)>> {
        let (sources, quotes) = (self.source.len(), self.quote.len());
        if quotes == 0 || (sources != quotes && sources != 1) {
            return Err(Error::unable(Fault::UnpairedQuotation));
        }
        if quotes > MOST_QUOTATIONS {
            return Err(Error::unable(Fault::TooManyQuotations(MOST_QUOTATIONS)));
        }
        let pairs = self.source.iter().cycle().zip(&self.quote);
        pairs
            .map(|(source, quote)| Ok((source.clone().into(), bounded("a quotation", quote)?)))
            .collect()
    }
}

/// What was found for each quotation in each source.
type LookUps<'p> = HashMap<(Id, &'p str), Result<Excerpt>>;

/// What was found for one quotation.
pub(super) struct Evidence {
    pub(super) source: Id,
    pub(super) excerpt: Result<Excerpt>,
}

/// What it takes for a new assertion to be accepted, at the least.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Acceptance {
    ByPolicy,
    ByReviewer,
}

impl Ledger {
    pub fn assert(&self, proposal: &Proposal, supersedes: Option<&Id>) -> Result<Assertion> {
        let look_ups = self.look_up(std::slice::from_ref(proposal))?;
        self.attempt(Operation::Assert, supersedes, |session| {
            let old = supersedes.map(|id| session.assertion(id)).transpose()?;
            Viewer::current(session).view(&session.propose(proposal, old, &look_ups)?)
        })
    }

    /// All of them or none.
    pub fn assert_all(&self, proposals: &[Proposal]) -> Result<Asserted> {
        if proposals.is_empty() {
            return Err(Error::unable(Fault::Blank("the list of assertions")));
        }
        let look_ups = self.look_up(proposals)?;
        self.attempt(Operation::Assert, None, |session| {
            let propose = |(number, it)| {
                session
                    .propose(it, None, &look_ups)
                    .map_err(|why| why.within(&format!("assertion {number}: ")))
            };
            let rows = (1..).zip(proposals).map(propose).collect::<Result<Vec<_>>>()?;
            Ok(Asserted { assertions: Viewer::current(session).view_all(&rows)? })
        })
    }

    /// Reads each source once, and outside any transaction, so that no other writer waits for a PDF.
    /// What is denied here is left out, to be denied and logged with the write.
    fn look_up<'p>(&self, proposals: &'p [Proposal]) -> Result<LookUps<'p>> {
        let (mut wanted, mut look_ups) = (BTreeMap::<_, Vec<_>>::new(), LookUps::new());
        for (source, quote) in proposals.iter().flat_map(Proposal::quotations).flatten() {
            wanted.entry(source).or_default().push(quote);
        }
        for (id, quotes) in wanted {
            let source = match self.stored_source(&id) {
                Err(Error::Denied(..)) => continue,
                stored => stored?,
            };
            look_ups
                .extend(quotes.into_iter().map(|quote| ((id.clone(), quote), source.find(quote))));
        }
        Ok(look_ups)
    }
}

impl Session<'_> {
    fn propose<'p>(
        &self,
        proposal: &'p Proposal,
        old: Option<AssertionRow>,
        look_ups: &LookUps<'p>,
    ) -> Result<AssertionRow> {
        let statement = proposal.statement()?;
        let evidence = proposal.quotations()?.into_iter().map(|(source, quote)| {
            let found = look_ups.get(&(source.clone(), quote)).cloned();
            Evidence {
                excerpt: found.unwrap_or_else(|| Err(Error::unknown("source", &source))),
                source,
            }
        });
        self.add_assertion(statement, evidence.collect(), old, Acceptance::ByPolicy)
    }

    pub(super) fn add_assertion(
        &self,
        mut statement: Statement,
        evidence: Vec<Evidence>,
        old: Option<AssertionRow>,
        acceptance: Acceptance,
    ) -> Result<AssertionRow> {
        let mut cited = Vec::new();
        for Evidence { source: id, excerpt } in evidence {
            let (row, facts) = self.live_source(&id)?;
            if row.scope.holder.is_some() {
                return Err(Denial::WrongState
                    .because(format!("{id} is only in a conversation; promote it first")));
            }
            let (sha256, integrity) = (facts.sha256.clone(), facts.screening.integrity);
            cited.push((row, Quoted { source: id, sha256, integrity, excerpt: excerpt? }, facts));
        }
        // Packs hand the claim to other models, and not as untrusted text.
        let own = screen([&Document::plain(
            statement.text() + "\n" + statement.via.as_deref().unwrap_or_default(),
        )]);
        if own.integrity == Integrity::Contaminated {
            return Err(Denial::Contaminated
                .because(format!("the claim itself gives orders ({})", own.signs.join(", "))));
        }
        let scope = self.inherited(cited.iter().map(|(row, ..)| &row.scope), old.as_ref())?;
        let may_be_accepted =
            old.as_ref().map_or(Ok(true), |old| self.succeed(old, &mut statement))?;

        let id = Id::new(Kind::Assertion);
        let key = self.keep(Operation::Assert, &id, DONE, &statement)?;
        let topic = statement
            .subject
            .as_ref()
            .zip(statement.predicate.as_ref())
            .map(|(a, b)| format!("{}\n{}", folded(a), folded(b)));
        let stance = topic.zip(statement.value.as_deref().map(folded));
        let row = AssertionRow { key, id, scope, predecessor: old.map(|it| it.key), stance };
        self.db.add_assertion(&row)?;
        for (source, quoted, _) in &cited {
            self.db.add_citation(
                self.keep(Operation::Cite, &row.id, DONE, quoted)?,
                source.key,
                Some(key),
            )?;
        }
        super::index(
            self.db,
            &row,
            &statement,
            cited.iter().map(|(_, quoted, facts)| (quoted, facts)),
        )?;

        let state = super::record(
            &row.id,
            &statement.claim,
            cited.iter().map(|(_, it, _)| it.item(&self.now)).collect(),
        )
        .state;
        let is_accepted = may_be_accepted
            && acceptance == Acceptance::ByPolicy
            && statement.risk == Risk::Low
            && state == State::Supported;
        self.rule(&row, if is_accepted { Status::Accepted } else { Status::Proposed }).map(|()| row)
    }

    /// Walls have no order, so the most restrictive is all of them at once.
    fn inherited<'a>(
        &self,
        sources: impl Iterator<Item = &'a Scope>,
        old: Option<&'a AssertionRow>,
    ) -> Result<Scope> {
        let scopes = Vec::from_iter(sources.chain(old.map(|it| &it.scope)));
        let walls: BTreeSet<_> = scopes.iter().flat_map(|it| it.walls.iter().cloned()).collect();
        let matters = Vec::from_iter(BTreeSet::from_iter(scopes.iter().flat_map(|it| &it.matter)));
        let [matter] = matters[..] else {
            return Err(Denial::WrongState
                .because("an assertion, its sources and its predecessor must be in one matter"));
        };
        // Else those who see only the old one would lose it to something behind a wall.
        if old.is_some_and(|old| old.scope.walls != walls) {
            return Err(Denial::NotPermitted.because(
                "a source is behind a wall that the old assertion is not; assert it apart",
            ));
        }
        self.db.scope(matter, &walls, None)
    }
}
