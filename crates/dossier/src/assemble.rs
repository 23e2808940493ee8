//! Puts what was gathered and what was proposed through the gate, and makes a snapshot of what passes.

use std::collections::{BTreeMap, BTreeSet};

use ledger::Moment;
use record::Sha256;
use verdict::words::counted;

use crate::adapters::{Harvest, side_by_side};
use crate::admit::{Gate, Rejection};
use crate::claim::{Candidate, Claim, Method, Predicate};
use crate::document::Document;
use crate::home::domain_of;
use crate::plan::{Plan, web_address};
use crate::proposals::Proposal;
use crate::snapshot::{Note, NoteKind, Snapshot, address};
use crate::subject::Subject;
use crate::{FORMAT_VERSION, origins, words};

/// Of one predicate from one source, so that quotations never add up to the page.
const MOST_OF_A_KIND: usize = 8;

/// The claims so far. Until the end, the source of each is its place among the documents.
struct Docket<'d> {
    documents: &'d [(Document, Vec<Sha256>)],
    gates: Vec<Gate<'d>>,
    claims: Vec<Claim>,
    rejected: BTreeMap<Rejection, u64>,
}

impl Docket<'_> {
    fn place_of(&self, wanted: &Sha256) -> Option<usize> {
        self.documents.iter().position(|(_, addresses)| addresses.contains(wanted))
    }

    fn kin(&self, source: usize, predicate: Predicate) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(move |it| (it.source, it.predicate) == (source, predicate))
    }

    fn add(&mut self, claim: Claim) -> Result<(), Rejection> {
        let kin = Vec::from_iter(self.kin(claim.source, claim.predicate));
        let value = words::key(&claim.value);
        match kin.iter().any(|it| it.date == claim.date && words::key(&it.value) == value) {
            false if kin.len() == MOST_OF_A_KIND => return Err(Rejection::Surplus),
            false => self.claims.push(claim),
            true => {}
        }
        Ok(())
    }

    /// Keeps the claim, or counts and gives why not.
    fn enter(&mut self, judged: Result<Claim, Rejection>) -> Option<Rejection> {
        let why = judged.and_then(|claim| self.add(claim)).err()?;
        *self.rejected.entry(why).or_default() += 1;
        Some(why)
    }

    fn judge(&self, proposal: &Proposal) -> Result<Claim, Rejection> {
        let Proposal { predicate, value, quote, source } = proposal;
        let predicate = Predicate::proposed(predicate).ok_or(Rejection::UnknownPredicate)?;
        let at = web_address(source).ok().and_then(|url| self.place_of(&address(&url)));
        let at = at.ok_or(Rejection::SourceUnread)?;
        self.gates[at].admit(&Candidate::prose(predicate, value, quote, Method::Proposal), at)
    }

    /// A page that says the same in words which the patterns do not read has taken nothing back.
    fn find_again(&self, old: &Claim, last: &Snapshot) -> Option<Claim> {
        let at = self.place_of(&address(&last.source_of(old).url))?;
        let has_successor =
            old.predicate.has_one_value() && self.kin(at, old.predicate).next().is_some();
        if has_successor || old.predicate.is_event() || old.method == Method::Field {
            return None;
        }
        let name = old.value.split(", ").next()?;
        let sentences = self.documents[at].0.sentences.iter().filter(|it| words::holds(it, name));
        let mut candidates =
            sentences.map(|it| Candidate::prose(old.predicate, &old.value, it, Method::Recheck));
        candidates.find_map(|candidate| self.gates[at].admit(&candidate, at).ok())
    }
}

/// The snapshot, and for each of `proposals` why it was rejected, if it was.
pub(crate) fn snapshot(
    plan: Plan,
    taken: Moment,
    mut harvest: Harvest,
    proposals: &[Proposal],
    last: Option<&Snapshot>,
) -> (Snapshot, Vec<Option<Rejection>>) {
    let subject = &plan.subject;
    let (notes, examined) = (notes(&harvest, subject), examined(&harvest));
    let first_day = taken.days_later(-i64::from(plan.retention_days));
    let missed = last.iter().flat_map(|last| &last.sources);
    let missed =
        missed.filter(|it| harvest.has_missed(it) && Some(it.retrieved.day()) >= first_day);
    let missed = Vec::from_iter(missed.map(|it| (Document::recalled(it), Vec::new())));
    harvest.documents.extend(missed);
    harvest.documents.sort_by(|(a, _), (b, _)| (a.rank, &a.url).cmp(&(b.rank, &b.url)));

    let documents = &harvest.documents;
    let gates = documents.iter().map(|(document, _)| Gate::new(document, subject)).collect();
    let mut docket = Docket { documents, gates, claims: Vec::new(), rejected: BTreeMap::new() };
    let judged = side_by_side(&Vec::from_iter(0..documents.len()), |&at| {
        let (document, _) = &documents[at];
        // Not the docket's: a gate's cache cannot be shared between threads.
        let gate = Gate::new(document, subject);
        Vec::from_iter(document.candidates.iter().map(|candidate| gate.admit(candidate, at)))
    });
    for verdict in judged.into_iter().flatten() {
        docket.enter(verdict);
    }
    let verdicts = Vec::from_iter(proposals.iter().map(|it| docket.enter(docket.judge(it))));
    for (last, old) in last.iter().flat_map(|last| last.claims.iter().map(move |it| (last, it))) {
        // What was not read this time stands, under the date on which it last was.
        let is_missed = |(it, addresses): &(Document, Vec<_>)| {
            addresses.is_empty() && it.url == last.source_of(old).url
        };
        let carried =
            documents.iter().position(is_missed).map(|source| Claim { source, ..old.clone() });
        if let Some(claim) = carried.or_else(|| docket.find_again(old, last)) {
            docket.enter(Ok(claim));
        }
    }

    let Docket { mut claims, rejected, .. } = docket;
    let cited = Vec::from_iter(BTreeSet::from_iter(claims.iter().map(|claim| claim.source)));
    for claim in &mut claims {
        claim.source = cited.partition_point(|&at| at <= claim.source);
    }
    claims.sort_by_key(|claim| (claim.predicate, claim.source));
    let cited = Vec::from_iter(cited.iter().map(|&at| &documents[at].0));
    let sources = origins::sources(&cited, subject, last);
    let snapshot = Snapshot {
        format_version: FORMAT_VERSION,
        number: 0,
        taken,
        plan,
        sources,
        claims,
        rejected,
        notes,
        examined,
    };
    (snapshot, verdicts)
}

fn examined(harvest: &Harvest) -> Vec<Sha256> {
    let clean = harvest.documents.iter().filter(|(it, _)| !it.is_contaminated);
    let mut all = Vec::from_iter(clean.flat_map(|(_, it)| it).chain(&harvest.gone).cloned());
    all.sort_by(|a, b| a[..].cmp(b));
    all.dedup();
    all
}

fn notes(harvest: &Harvest, subject: &Subject) -> Vec<Note> {
    let mut notes = BTreeSet::from_iter(harvest.notes.iter().cloned());
    let tainted = harvest.documents.iter().filter(|(it, _)| it.is_contaminated);
    let hosts = Vec::from_iter(tainted.map(|(it, _)| domain_of(&it.url)));
    if !hosts.is_empty() {
        let count = counted(hosts.len() as u64, "source");
        let hosts = Vec::from_iter(BTreeSet::from_iter(hosts)).join(", ");
        let text = format!("{count}, as contaminated by orders to a reader, at {hosts}");
        notes.insert(NoteKind::Dropped.of(None, text));
    }
    if harvest.unattributed > 0 {
        let count = counted(harvest.unattributed, "third-party source");
        let why = match subject.home() {
            Some(home) => format!("{home} is not named"),
            None => "no --site was given to tell them by".to_owned(),
        };
        let text = format!("{count} that may be about a namesake, since {why}");
        notes.insert(NoteKind::Dropped.of(None, text));
    }
    notes.into_iter().collect()
}
