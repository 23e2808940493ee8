//! A document taken apart into sentences and commands, with the words around each.

use std::ops::Range;

use prose::{Listing, sentences};

use crate::cues::{self, Context};
use crate::passage::{Passage, REACH};
use crate::shell::{self, Command};
use crate::{Document, Repository};

pub(crate) struct Scan<'a> {
    pub(crate) document: &'a Document,
    pub(crate) repository: &'a Repository,
    pub(crate) refetch: bool,
    pub(crate) sentences: Vec<Passage<'a>>,
    pub(crate) commands: Vec<Command>,
    /// For each block, the blocks of its headings, and the one that leads to its list.
    outline: Vec<(Vec<usize>, Option<usize>)>,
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
