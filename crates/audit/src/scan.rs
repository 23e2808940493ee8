//! An audit has three steps. Each kind of statement is looked for in each document. Then what they
//! all want to know of the code and of git is found out at once. Then each gets its verdict.

use std::ops::Range;

use checks::Observer;
use diagnostics::Progress;
use prose::sentences::{self, Sentence};
use prose::{Block, Listing};
use rayon::prelude::*;
use system::threads::in_pool;

use crate::cues::{self, Context};
use crate::repository::{Facts, Wanted};
use crate::rules::DEAD_LINK;
use crate::shell::{self, Command};
use crate::{Document, Repository, Statement, Verdict, statements};

/// How much of a sentence is read on each side of a reference, in bytes.
const REACH: usize = 400;

#[derive(Debug)]
pub struct Audited<'d> {
    pub document: &'d Document,
    /// In the order of the text.
    pub statements: Vec<Statement>,
}

/// Gives a statement's verdict, or `None` if it turns out to be no statement.
type Judge<'a> = Box<dyn FnOnce(&Facts<'_>, &Observer) -> Option<Verdict> + Send + 'a>;

/// A document, taken apart.
pub(crate) struct Scan<'a> {
    pub(crate) document: &'a Document,
    pub(crate) repository: &'a Repository,
    pub(crate) refetch: bool,
    pub(crate) sentences: Vec<Passage<'a>>,
    pub(crate) commands: Vec<Command>,
    /// For each block, the blocks of its headings, and the one that leads to its list.
    outline: Vec<(Vec<usize>, Option<usize>)>,
}

/// A sentence in its block.
pub(crate) struct Passage<'a> {
    pub(crate) block: &'a Block,
    pub(crate) index: usize,
    pub(crate) sentence: Sentence,
}

/// What has been found in one document.
#[derive(Default)]
pub(crate) struct Found<'a> {
    /// The document's.
    pub(crate) text: &'a str,
    candidates: Vec<(Range<usize>, String, Judge<'a>)>,
    pub(crate) wanted: Wanted,
    /// Whether the document speaks of this repository, by its name or by the paths that it has.
    pub(crate) is_about_repository: bool,
    /// Whether it says that it describes one commit.
    pub(crate) is_pinned: bool,
    /// The parts of the file that a statement has used up.
    taken: std::collections::BTreeMap<usize, usize>,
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

impl<'a> Found<'a> {
    /// `at` is in the file.
    pub(crate) fn add(
        &mut self,
        at: Range<usize>,
        text: &str,
        judge: impl FnOnce(&Facts<'_>, &Observer) -> Option<Verdict> + Send + 'a,
    ) {
        self.take(at.clone());
        let is_pinned = self.is_pinned;
        let judge = move |facts: &Facts<'_>, observer: &Observer| match judge(facts, observer)? {
            Verdict::Dead(fault) if is_pinned && fault.rule.id != DEAD_LINK.id => {
                Some(Verdict::Missing(fault, "the document describes an earlier commit"))
            }
            verdict => Some(verdict),
        };
        self.candidates.push((at, text.to_owned(), Box::new(judge)));
    }

    pub(crate) fn take(&mut self, at: Range<usize>) {
        self.taken.insert(at.start, at.end);
    }

    pub(crate) fn is_taken(&self, at: &Range<usize>) -> bool {
        self.taken.range(..at.end).next_back().is_some_and(|(_, &end)| end > at.start)
    }

    pub(crate) fn doubt_of_subject(&self) -> Option<&'static str> {
        (!self.is_about_repository).then_some("the document may be about its reader's project")
    }
}

impl<'a> Scan<'a> {
    pub(crate) fn of(document: &'a Document, repository: &'a Repository, refetch: bool) -> Self {
        let blocks = &document.prose.blocks;
        let (mut outline, mut headings, mut lead) = (Vec::new(), Vec::<usize>::new(), None);
        for (index, block) in blocks.iter().enumerate() {
            if block.heading.is_some() {
                headings.retain(|&above| blocks[above].heading < block.heading);
            }
            outline.push((headings.clone(), lead.filter(|_| block.is_item || block.is_row)));
            headings.extend(block.heading.map(|_| index));
            // The head of a table leads to its rows.
            let is_head = block.is_row && !blocks[..index].last().is_some_and(|it| it.is_row);
            let announces = is_head || block.text.trim_end().ends_with(':');
            lead = if announces || !(block.is_item || block.is_row) {
                announces.then_some(index)
            } else {
                lead
            };
        }
        let passages =
            blocks.iter().enumerate().filter(|(_, block)| !block.is_html).flat_map(
                |(index, block)| {
                    sentences::split(block, &document.text)
                        .into_iter()
                        .map(move |sentence| Passage { block, index, sentence })
                },
            );
        let mut scan = Self {
            document,
            repository,
            refetch,
            sentences: passages.collect(),
            commands: Vec::new(),
            outline,
        };
        scan.commands = shell::commands(&scan);
        scan
    }

    /// That of a part of a sentence.
    pub(crate) fn context(&self, passage: &Passage<'_>, part: &Range<usize>) -> Context {
        let (Passage { block, index, sentence }, text) = (passage, &passage.block.text);
        let start =
            sentence.range.start.max(text.ceil_char_boundary(part.start.saturating_sub(REACH)));
        let end = sentence.range.end.min(text.floor_char_boundary(part.end + REACH));
        let (headings, lead) = &self.outline[*index];
        Context {
            before: cues::words_in(block, start.min(part.start)..part.start),
            after: cues::words_in(block, part.end..end.max(part.end)),
            lead: self.words_of(lead),
            headings: self.words_of(headings),
            tells_of_change: self.document.path.is_empty(),
        }
    }

    /// That of a line of a listing, with the comments on it.
    pub(crate) fn context_in(&self, listing: &Listing, comments: &str) -> Context {
        let lead = listing.blocks_before.checked_sub(1);
        let headings = lead.map_or(Vec::new(), |lead| self.words_of(&self.outline[lead].0));
        Context {
            before: Vec::new(),
            after: cues::words(comments),
            lead: self.words_of(&lead),
            headings,
            tells_of_change: self.document.path.is_empty(),
        }
    }

    fn words_of<'i>(&self, blocks: impl IntoIterator<Item = &'i usize>) -> Vec<String> {
        let blocks = blocks.into_iter().map(|&index| &self.document.prose.blocks[index]);
        blocks
            .flat_map(|it| {
                cues::words_in(
                    it,
                    it.text.ceil_char_boundary(it.text.len().saturating_sub(REACH))..it.text.len(),
                )
            })
            .collect()
    }
}

impl<'a> Passage<'a> {
    pub(crate) fn text(&self) -> &'a str {
        &self.block.text[self.sentence.range.clone()]
    }

    /// Its inline code, each with its place in the block.
    pub(crate) fn spans(&self) -> impl Iterator<Item = (Range<usize>, &'a str)> + use<'a> {
        self.spans_within(self.sentence.range.clone())
    }

    /// Whether `part` is an argument of a command in inline code.
    pub(crate) fn is_argument(&self, part: &Range<usize>) -> bool {
        self.spans_near(part).any(|(span, code)| {
            span.start < part.start && span.contains(&part.start) && code.contains(' ')
        })
    }

    /// That which is not far from `part`.
    pub(crate) fn spans_near(
        &self,
        part: &Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &'a str)> + use<'a> {
        let Range { start, end } = self.sentence.range;
        self.spans_within(start.max(part.start.saturating_sub(REACH))..end.min(part.end + REACH))
    }

    /// Whether the code at `span` is one of several in a row, as in "`a`, `b` and `c`".
    pub(crate) fn is_listed(&self, span: &Range<usize>) -> bool {
        self.spans_near(span).filter(|(other, _)| other != span).any(|(other, code)| {
            let gap = self.block.text.get(other.end.min(span.end)..other.start.max(span.start));
            let is_alike =
                code.contains(['/', ':']) == self.block.text[span.clone()].contains(['/', ':']);
            is_alike
                && gap.is_some_and(|it| matches!(it.trim(), "," | "/" | "and" | ", and" | "or"))
        })
    }

    fn spans_within(
        &self,
        Range { start, end }: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &'a str)> + use<'a> {
        let block = self.block;
        let spans = block.code[block.code.partition_point(|code| code.start < start)..].iter();
        spans
            .take_while(move |code| code.end <= end)
            .map(|code| (code.clone(), &block.text[code.clone()]))
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = &'a prose::Link> + use<'a> {
        let (links, Range { start, end }) = (&self.block.links, self.sentence.range.clone());
        links[links.partition_point(|it| it.label.start < start)..]
            .iter()
            .take_while(move |it| it.label.start < end)
    }

    /// The link whose words a part of it is among.
    pub(crate) fn link_around(&self, part: &Range<usize>) -> Option<&'a prose::Link> {
        let links = &self.block.links;
        links[..links.partition_point(|it| it.label.start <= part.start)]
            .last()
            .filter(|it| part.start < it.label.end)
    }

    /// The words between two of its parts. `None` if there is other code between them, or much text.
    pub(crate) fn between(&self, a: &Range<usize>, b: &Range<usize>) -> Option<String> {
        let gap = a.end.min(b.end)..a.start.max(b.start);
        let text = self
            .block
            .text
            .get(gap.clone())
            .filter(|it| it.len() < 60 && !it.contains([',', ';']))?;
        gap.into_iter().all(|at| !self.block.is_code(at)).then(|| cues::words(text).join(" "))
    }
}
