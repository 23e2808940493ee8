//! Puts what was gathered and what was proposed through the gate, and makes a snapshot of what passes.

use std::collections::{BTreeMap, BTreeSet};

use diagnostics::Progress;
use diagnostics::wording::counted;
use evidence::entail::Model;
use ledger::Moment;
use system::threads::on_own_threads;
use text::Sha256;

use crate::adapters::Gathered;
use crate::admit::{Gate, Reader, opinion};
use crate::claim::{Candidate, Claim, Method, Predicate};
use crate::fetched::FetchedSource;
use crate::home::domain_of;
use crate::plan::{Plan, web_address};
use crate::proposals::Proposal;
use crate::rejection::Rejection;
use crate::snapshot::{Note, NoteKind, Snapshot, address};
use crate::subject::Subject;
use crate::{Error, FORMAT_VERSION, origins, words};

/// Of one predicate from one source, so that quotations never add up to the page.
const MOST_OF_A_KIND: usize = 8;

pub(crate) struct Proposals<'p> {
    pub(crate) list: &'p [Proposal],
    pub(crate) model: Option<&'p Model>,
    pub(crate) progress: &'p dyn Progress,
}

/// The claims so far. Until the end, the source of each is its place among the documents.
struct Collector<'d> {
    documents: &'d [(FetchedSource, Vec<Sha256>)],
    gates: Vec<Gate<'d>>,
    claims: Vec<Claim>,
    rejected: BTreeMap<Rejection, u64>,
}

impl Collector<'_> {
    fn place_of(&self, wanted: &Sha256) -> Option<usize> {
        self.documents.iter().position(|(_, addresses)| addresses.contains(wanted))
    }

    fn of_kind(&self, source: usize, predicate: Predicate) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(move |it| (it.source, it.predicate) == (source, predicate))
    }

    fn add(&mut self, claim: Claim) -> Result<(), Rejection> {
        let of_kind = Vec::from_iter(self.of_kind(claim.source, claim.predicate));
        let value = words::key(&claim.value);
        match of_kind.iter().any(|it| it.date == claim.date && words::key(&it.value) == value) {
            false if of_kind.len() == MOST_OF_A_KIND => return Err(Rejection::Surplus),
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

    fn judge(&self, reader: Reader, proposal: &Proposal) -> Result<Claim, Rejection> {
        let Proposal { predicate, value, quote, source } = proposal;
        let predicate = Predicate::proposed(predicate).ok_or(Rejection::UnknownPredicate)?;
        let at = web_address(source).ok().and_then(|url| self.place_of(&address(&url)));
        let at = at.ok_or(Rejection::SourceUnread)?;
        self.gates[at].admit_by(
            reader,
            &Candidate::prose(predicate, value, quote, Method::Proposal),
            at,
        )
    }

    /// The model can refuse any proposal, and admit a product that the lists do not know.
    fn judge_all(
        &self,
        proposals: &Proposals<'_>,
        subject: &Subject,
    ) -> crate::Result<Vec<Result<Claim, Rejection>>> {
        let judged =
            |reader| Vec::from_iter(proposals.list.iter().map(|it| self.judge(reader, it)));
        let mut verdicts = judged(Reader::Lists);
        let Some(model) = proposals.model else { return Ok(verdicts) };
        // What the patterns found by themselves needs no opinion.
        let is_new = |claim: &Claim| {
            self.of_kind(claim.source, claim.predicate).all(|it| it.value != claim.value)
        };
        let open = judged(Reader::Model).into_iter().enumerate();
        let open = Vec::from_iter(open.filter_map(|(at, it)| Some((at, it.ok().filter(is_new)?))));
        let asked = Vec::from_iter(
            open.iter().map(|(_, it)| (it, self.documents[it.source].0.is_own_voice(&it.quote))),
        );
        let opinions =
            opinion::ask(model, &asked, subject, proposals.progress).map_err(Error::unable)?;
        for ((at, claim), opinion) in open.into_iter().zip(opinions) {
            if let Some(agrees) = opinion {
                verdicts[at] = if agrees { Ok(claim) } else { Err(Rejection::NotStated) };
            }
        }
        Ok(verdicts)
    }

    /// A page that says the same in words which the patterns do not read has taken nothing back.
    fn find_again(&self, old: &Claim, last: &Snapshot) -> Option<Claim> {
        let at = self.place_of(&address(&last.source_of(old).url))?;
        let has_successor =
            old.predicate.has_one_value() && self.of_kind(at, old.predicate).next().is_some();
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
    mut gathered: Gathered,
    proposals: &Proposals<'_>,
    last: Option<&Snapshot>,
) -> crate::Result<(Snapshot, Vec<Option<Rejection>>)> {
    let subject = &plan.subject;
    let (notes, examined) = (notes(&gathered, subject), examined(&gathered));
    let first_day = taken.days_later(-i64::from(plan.retention_days));
    let missed = last.iter().flat_map(|last| &last.sources);
    let missed =
        missed.filter(|it| gathered.has_missed(it) && Some(it.retrieved.day()) >= first_day);
    let missed = Vec::from_iter(missed.map(|it| (FetchedSource::from_stored(it), Vec::new())));
    gathered.documents.extend(missed);
    gathered.documents.sort_by(|(a, _), (b, _)| (a.rank, &a.url).cmp(&(b.rank, &b.url)));

    let documents = &gathered.documents;
    let gates = documents.iter().map(|(document, _)| Gate::new(document, subject)).collect();
    let mut collector =
        Collector { documents, gates, claims: Vec::new(), rejected: BTreeMap::new() };
    let judged = on_own_threads(&Vec::from_iter(0..documents.len()), |&at| {
        // Not the collector's: a gate's cache cannot be shared between threads.
        Gate::new(&documents[at].0, subject).admit_all(at)
    });
    for verdict in judged.into_iter().flatten() {
        collector.enter(verdict);
    }
    let judged = collector.judge_all(proposals, subject)?;
    let verdicts = Vec::from_iter(judged.into_iter().map(|it| collector.enter(it)));
    for (last, old) in last.iter().flat_map(|last| last.claims.iter().map(move |it| (last, it))) {
        // What was not read this time stands, under the date on which it last was.
        let is_missed = |(it, addresses): &(FetchedSource, Vec<_>)| {
            addresses.is_empty() && it.url == last.source_of(old).url
        };
        let carried =
            documents.iter().position(is_missed).map(|source| Claim { source, ..old.clone() });
        if let Some(claim) = carried.or_else(|| collector.find_again(old, last)) {
            collector.enter(Ok(claim));
        }
    }

    let Collector { mut claims, rejected, .. } = collector;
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
    Ok((snapshot, verdicts))
}

fn examined(gathered: &Gathered) -> Vec<Sha256> {
    let clean = gathered.documents.iter().filter(|(it, _)| !it.is_contaminated);
    let mut all = Vec::from_iter(clean.flat_map(|(_, it)| it).chain(&gathered.gone).cloned());
    all.sort_by(|a, b| a[..].cmp(b));
    all.dedup();
    all
}

fn notes(gathered: &Gathered, subject: &Subject) -> Vec<Note> {
    let mut notes = BTreeSet::from_iter(gathered.notes.iter().cloned());
    let tainted = gathered.documents.iter().filter(|(it, _)| it.is_contaminated);
    let hosts = Vec::from_iter(tainted.map(|(it, _)| domain_of(&it.url)));
    if !hosts.is_empty() {
        let count = counted(hosts.len() as u64, "source");
        let hosts = Vec::from_iter(BTreeSet::from_iter(hosts)).join(", ");
        let text = format!("{count}, as contaminated by orders to a reader, at {hosts}");
        notes.insert(NoteKind::Dropped.of(None, text));
    }
    if gathered.unattributed > 0 {
        let count = counted(gathered.unattributed, "third-party source");
        let why = match subject.home() {
            Some(home) => format!("{home} is not named"),
            None => "no --site was given to tell them by".to_owned(),
        };
        let text = format!("{count} that may be about a namesake, since {why}");
        notes.insert(NoteKind::Dropped.of(None, text));
    }
    notes.into_iter().collect()
}
