//! Finds the items of a record that may be one piece of evidence, without comparing every pair.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;

use checks::Item;
use record::given;

use crate::recheck::reference::Reference;
use crate::{Workspace, role};

/// What two items have in common if they ask the same question, or are the same typed evidence.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Likeness {
    Check(Vec<String>),
    /// Typed, with a file of the workspace and a span.
    File(PathBuf, Option<String>),
    /// Typed, with any other words for its source and a span.
    Named(String, Option<String>),
}

#[derive(Debug)]
pub struct Duplicates<'r> {
    items: &'r [Item<'r>],
    workspace: &'r Workspace,
    /// Built when first asked for, which for most records is never.
    groups: OnceCell<HashMap<Likeness, Vec<usize>>>,
}

impl<'r> Duplicates<'r> {
    pub fn among(items: &'r [Item<'r>], workspace: &'r Workspace) -> Self {
        Self { items, workspace, groups: OnceCell::new() }
    }

    /// Those that ask what `item` asks, or that quote what it does if it is typed, in order. It may
    /// be of another record.
    pub fn of(&self, item: &Item<'_>) -> impl Iterator<Item = &'r Item<'r>> {
        let like = self.indices(item).iter().map(|&index| &self.items[index]);
        like.filter(move |other| item.check.is_none() || role::same_question(item, other))
    }

    /// Whether the item at `index` is superseded, and no other has taken up its question.
    pub fn is_dormant(&self, index: usize) -> bool {
        let item = &self.items[index];
        let replaces = |&at: &usize| {
            (at > index || !self.items[at].is_superseded())
                && role::same_question(item, &self.items[at])
        };
        item.is_superseded()
            && item.check.is_some()
            && !self.indices(item).iter().rev().any(replaces)
    }

    fn indices(&self, item: &Item<'_>) -> &[usize] {
        let groups = self.groups.get_or_init(|| {
            let mut groups = HashMap::<_, Vec<_>>::new();
            for (index, item) in self.items.iter().enumerate() {
                groups.entry(self.likeness(item)).or_default().push(index);
            }
            groups
        });
        groups.get(&self.likeness(item)).map_or(&[], Vec::as_slice)
    }

    fn likeness(&self, item: &Item<'_>) -> Likeness {
        match item.check.as_deref() {
            Some(check) => Likeness::Check(check.identity()),
            None => {
                let span = given(&item.evidence_span).map(str::to_owned);
                match Reference::of(item, self.workspace) {
                    Some(reference) => Likeness::File(reference.path, span),
                    None => Likeness::Named(item.source.to_string(), span),
                }
            }
        }
    }
}
