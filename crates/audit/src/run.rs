//! An audit has three steps. Each kind of statement is looked for in each document. Then what they
//! all want to know of the code and of git is found out at once. Then each gets its verdict.

use checks::Observer;
use diagnostics::Progress;
use rayon::prelude::*;
use system::threads::in_pool;

use crate::found::{Found, Judge};
use crate::repository::Facts;
use crate::scan::Scan;
use crate::{Document, Repository, Statement, statements};

#[derive(Debug)]
pub struct Audited<'d> {
    pub document: &'d Document,
    /// In the order of the text.
    pub statements: Vec<Statement>,
}

/// With `refetch`, the web is asked too.
pub fn audit<'d>(
    documents: &'d [Document],
    repository: &Repository,
    refetch: bool,
    progress: &dyn Progress,
) -> Vec<Audited<'d>> {
    let find = |document| statements::find(&Scan::of(document, repository, refetch));
    let found: Vec<Found<'_>> = in_pool(|| documents.par_iter().map(find).collect());
    let wanted = Vec::from_iter(found.iter().map(|it| &it.wanted));
    // Git reads its history meanwhile, if anything is missing.
    let history = || wanted.iter().any(|it| !it.paths.is_empty()).then(|| repository.history());
    let (facts, _) =
        in_pool(|| rayon::join(|| Facts::gather(&wanted, documents, repository), history));
    let candidates = found
        .into_iter()
        .enumerate()
        .flat_map(|(index, it)| it.candidates.into_iter().map(move |it| (index, it)));
    let candidates = Vec::from_iter(candidates);
    progress.begin(candidates.len() as u64);
    let judge = |observer: &mut Observer,
                 (index, (at, text, judge)): (usize, (_, _, Judge<'_>))| {
        let verdict = judge(&facts, observer);
        progress.advance();
        Some((index, Statement { at, text, verdict: verdict? }))
    };
    let judged: Vec<_> = in_pool(|| {
        candidates.into_par_iter().map_init(|| repository.observer(), judge).flatten().collect()
    });
    let mut audited = Vec::from_iter(
        documents.iter().map(|document| Audited { document, statements: Vec::new() }),
    );
    judged.into_iter().for_each(|(index, statement)| audited[index].statements.push(statement));
    audited.iter_mut().for_each(|it| it.statements.sort_by_key(|statement| statement.at.start));
    audited
}
