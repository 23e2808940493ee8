//! The statements that have been found in a document, each waiting for its verdict.

use std::collections::BTreeMap;
use std::ops::Range;

use checks::Observer;

use crate::Verdict;
use crate::repository::{Facts, Wanted};
use crate::rules::DEAD_LINK;

/// Gives a statement's verdict, or `None` if it turns out to be no statement.
pub(crate) type Judge<'a> = Box<dyn FnOnce(&Facts<'_>, &Observer) -> Option<Verdict> + Send + 'a>;

/// What has been found in one document.
#[derive(Default)]
pub(crate) struct Found<'a> {
    /// The document's.
    pub(crate) text: &'a str,
    pub(crate) candidates: Vec<(Range<usize>, String, Judge<'a>)>,
    pub(crate) wanted: Wanted,
    /// Whether the document speaks of this repository, by its name or by the paths that it has.
    pub(crate) is_about_repository: bool,
    /// Whether it says that it describes one commit.
    pub(crate) is_pinned: bool,
    /// The parts of the file that a statement has used up.
    taken: BTreeMap<usize, usize>,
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
