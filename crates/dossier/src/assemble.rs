//! Puts what was gathered and what was proposed through the gate, and makes a snapshot of what passes.

use std::collections::{BTreeMap, BTreeSet};

use ledger::Moment;
use text::WordPairs;
use verdict::words::{counted, shortened};

use crate::adapters::Harvest;
use crate::admit::{Gate, Rejection};
use crate::claim::{Candidate, Claim, Method, Predicate};
use crate::document::Document;
use crate::permitted::{self, Use};
use crate::plan::{Plan, web_address};
use crate::proposals::Proposal;
use crate::snapshot::{NoteKind, Rank, Snapshot, Source, address};
use crate::subject::{Subject, domain_of};
use crate::{FORMAT_VERSION, words};

/// Of one predicate from one source, so that quotations never add up to the page.
const MOST_OF_A_KIND: usize = 8;
const LONGEST_TITLE: usize = 120;

/// The snapshot, and for each of `proposals` why it was rejected, if it was.
pub(crate) fn snapshot(
    plan: Plan,
    taken: Moment,
    mut harvest: Harvest,
    proposals: &[Proposal],
) -> (Snapshot, Vec<Option<Rejection>>) {
    harvest.documents.sort_by(|(a, _), (b, _)| (a.rank, &a.url).cmp(&(b.rank, &b.url)));
    let (documents, subject) = (&harvest.documents, &plan.subject);
    let gates = Vec::from_iter(documents.iter().map(|(document, _)| Gate::new(document, subject)));
    let (mut claims, mut rejected) = (Vec::<Claim>::new(), BTreeMap::new());
    let mut keep = |judged: Result<Claim, Rejection>| {
        let kept = judged.and_then(|claim| {
            let kin = Vec::from_iter(
                claims
                    .iter()
                    .filter(|it| (it.source, it.predicate) == (claim.source, claim.predicate)),
            );
            match kin.iter().any(|it| {
                (words::key(&it.value), &it.date) == (words::key(&claim.value), &claim.date)
            }) {
                false if kin.len() == MOST_OF_A_KIND => return Err(Rejection::Surplus),
                false => claims.push(claim),
                true => {}
            }
            Ok(())
        });
        kept.err().inspect(|&why| *rejected.entry(why).or_default() += 1)
    };
    for (at, (document, _)) in documents.iter().enumerate() {
        for candidate in &document.candidates {
            keep(gates[at].admit(candidate, at));
        }
    }
    let judge = |proposal: &Proposal| {
        let predicate =
            Predicate::proposed(&proposal.predicate).ok_or(Rejection::UnknownPredicate)?;
        let wanted = web_address(&proposal.source)
            .map(|url| address(&url))
            .map_err(|_| Rejection::SourceUnread)?;
        let at = documents
            .iter()
            .position(|(_, addresses)| addresses.contains(&wanted))
            .ok_or(Rejection::SourceUnread)?;
        gates[at].admit(
            &Candidate::prose(predicate, &proposal.value, &proposal.quote, Method::Proposal),
            at,
        )
    };
    let verdicts = Vec::from_iter(proposals.iter().map(|proposal| keep(judge(proposal))));

    let cited = Vec::from_iter(BTreeSet::from_iter(claims.iter().map(|claim| claim.source)));
    claims
        .iter_mut()
        .for_each(|claim| claim.source = cited.partition_point(|&at| at <= claim.source));
    claims.sort_by_key(|claim| (claim.predicate, claim.source));
    let sources = sources(&Vec::from_iter(cited.iter().map(|&at| &documents[at].0)), subject);

    let (tainted, clean): (Vec<_>, Vec<_>) =
        documents.iter().partition(|(it, _)| it.is_contaminated);
    let mut notes = harvest.notes;
    if !tainted.is_empty() {
        let hosts =
            Vec::from_iter(BTreeSet::from_iter(tainted.iter().map(|(it, _)| domain_of(&it.url))))
                .join(", ");
        let text = format!(
            "{}, as contaminated by orders to a reader, at {hosts}",
            counted(tainted.len() as u64, "source")
        );
        notes.push(NoteKind::Dropped.of(None, text));
    }
    if harvest.unattributed > 0 {
        let why = subject.domain().map_or("no --site was given to tell them by".to_owned(), |it| {
            format!("{it} is not named")
        });
        let text = format!(
            "{} that may be about a namesake, since {why}",
            counted(harvest.unattributed, "third-party source")
        );
        notes.push(NoteKind::Dropped.of(None, text));
    }
    notes.sort();
    notes.dedup();
    let mut examined =
        Vec::from_iter(clean.into_iter().flat_map(|(_, it)| it.clone()).chain(harvest.gone));
    examined.sort_by(|a, b| a[..].cmp(b));
    examined.dedup();
    (
        Snapshot {
            format_version: FORMAT_VERSION,
            number: 0,
            taken,
            plan,
            sources,
            claims,
            rejected,
            notes,
            examined,
        },
        verdicts,
    )
}

fn sources(cited: &[&Document], subject: &Subject) -> Vec<Source> {
    let texts = Vec::from_iter(cited.iter().map(|it| WordPairs::of(&it.sentences.join("\n"))));
    let is_own = |it: &Document| matches!(it.rank, Rank::Site | Rank::Github);
    let mut origins = Vec::from_iter(1..=cited.len());
    for (b, later) in cited.iter().enumerate() {
        for (a, earlier) in cited[..b].iter().enumerate() {
            let has_one_publisher =
                (is_own(earlier) && is_own(later)) || publisher(earlier) == publisher(later);
            if has_one_publisher
                || earlier.sha256 == later.sha256
                || texts[a].is_near_copy_of(&texts[b])
            {
                let (first, second) = (origins[a].min(origins[b]), origins[a].max(origins[b]));
                origins.iter_mut().filter(|it| **it == second).for_each(|it| *it = first);
            }
        }
    }
    let source = |(it, origin): (&&Document, usize)| {
        let title = it
            .title
            .as_deref()
            .filter(|title| permitted::text(title, subject, Use::Trade, Some(&it.url)).is_ok());
        Source {
            url: it.url.clone(),
            title: title.map(|title| shortened(title, LONGEST_TITLE).into_owned()),
            rank: it.rank,
            published: it.published.clone(),
            retrieved: it.retrieved.clone(),
            sha256: it.sha256.clone(),
            origin,
        }
    };
    cited.iter().zip(origins).map(source).collect()
}

/// The domain without its subdomains. To take two publishers for one errs on the safe side.
fn publisher(document: &Document) -> String {
    let domain = domain_of(&document.url);
    let labels = Vec::from_iter(domain.rsplit('.'));
    let has_second_level = labels[0].len() == 2
        && labels.get(1).is_some_and(|it| words::is_among("co com org net gov ac edu", it));
    let kept = if document.url.domain().is_some() {
        2 + usize::from(has_second_level)
    } else {
        labels.len()
    };
    labels[..kept.min(labels.len())].join(".")
}
