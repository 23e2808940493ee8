//! Orders what a query finds. It counts only within the scopes that it is given: a word's rarity in
//! the whole ledger would tell what is behind other walls.

use std::collections::BinaryHeap;
use std::collections::HashMap;

use super::embedder::Vector;
use super::semantic::similarities;
use crate::store::{Db, Field, IndexKind, Key, Scope};
use crate::terms::terms;
use crate::{Error, Fault, Result, bounded};

/// Scores are whole numbers, in these parts of one.
const ONE: f32 = 1e6;
// docs/ledger/search.md says how these were chosen.
/// An item that has none of the query's words needs this cosine, and this share of the best item's.
const LEAST_SIMILARITY: f32 = 0.25;
const LEAST_SHARE_OF_BEST: f32 = 0.7;
/// One that has less than half of the words needs this cosine, or they are a coincidence.
const LEAST_SIMILARITY_WITH_WORDS: f32 = 0.2;
/// What all the query's words add to a cosine.
const WORDS_WORTH: f32 = 0.5;

/// A bit for each term of the query.
pub(super) type Terms = u128;

pub(super) struct Query {
    /// Each term, with its word.
    terms: Vec<(String, String)>,
    pub(super) vector: Option<Vector>,
}

/// The better is the greater, and of equals the newer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    score: u32,
    pub(super) item: Key,
    pub(super) terms: Terms,
}

impl Query {
    pub(super) fn of(text: &str) -> Result<Self> {
        let terms = Vec::from_iter(terms(bounded("the query", text)?));
        let too_many = || Error::unable(Fault::TooManyWords(Terms::BITS));
        (terms.len() <= Terms::BITS as usize)
            .then_some(Self { terms, vector: None })
            .ok_or_else(too_many)
    }

    /// Whether it has nothing to search by.
    pub(super) fn is_empty(&self) -> bool {
        self.terms.is_empty() && self.vector.is_none()
    }

    /// The best first. An item that is not `is_current` stays indexed, but sets no standard for the others.
    pub(super) fn rank(
        &self,
        db: Db<'_>,
        scopes: &[Scope],
        kind: IndexKind,
        is_current: &mut dyn FnMut(Key) -> Result<bool>,
    ) -> Result<impl Iterator<Item = Candidate> + use<>> {
        let (mut candidates, full_score) = self.by_words(db, scopes, kind)?;
        if let Some(vector) = &self.vector {
            let mut cosines = similarities(db, scopes, kind, vector)?;
            let best = best_of(&cosines, is_current)?;
            let least = LEAST_SIMILARITY.max(best * LEAST_SHARE_OF_BEST);
            candidates.retain_mut(|it| {
                let cosine = cosines.remove(&it.item);
                let words = WORDS_WORTH * it.score as f32 / full_score as f32;
                it.score = (ONE * (cosine.unwrap_or_default().max(0.0) + words)) as u32;
                2 * it.terms.count_ones() as usize >= self.terms.len()
                    || cosine.is_none_or(|it| it >= LEAST_SIMILARITY_WITH_WORDS)
            });
            let near = cosines.into_iter().filter(|(_, cosine)| *cosine >= least);
            candidates.extend(near.map(|(item, it)| Candidate {
                score: (ONE * it) as u32,
                item,
                terms: 0,
            }));
        }
        let mut heap = BinaryHeap::from(candidates);
        Ok(std::iter::from_fn(move || heap.pop()))
    }

    /// The items that have any of its terms, and the score of one that had all. A term counts for more
    /// the fewer have it, and for half in an e-mail's headers.
    fn by_words(
        &self,
        db: Db<'_>,
        scopes: &[Scope],
        kind: IndexKind,
    ) -> Result<(Vec<Candidate>, u32)> {
        let (mut hits, mut weights) = (Vec::new(), Vec::new());
        for (index, (term, _)) in (0u8..).zip(&self.terms) {
            let before = hits.len();
            for scope in scopes {
                for field in [Field::Text, Field::Headers] {
                    let items = db.postings(scope.key, kind, field, term)?;
                    hits.extend(items.into_iter().map(|item| (item, index, field)));
                }
            }
            weights.push((ONE / (2.0 + (hits.len() - before) as f32).log2()) as u32);
        }
        // Each term's postings are mostly in order, so this only merges them.
        hits.sort();
        let weight = |&(_, index, field): &(Key, u8, Field)| {
            weights[usize::from(index)] / if field == Field::Text { 1 } else { 2 }
        };
        let candidate = |hits: &[(Key, u8, Field)]| Candidate {
            score: hits.iter().map(weight).sum(),
            item: hits[0].0,
            terms: hits.iter().map(|&(_, index, _)| 1 << index).sum(),
        };
        Ok((hits.chunk_by(|a, b| a.0 == b.0).map(candidate).collect(), weights.iter().sum()))
    }

    pub(super) fn without(&self, matched: Terms) -> Vec<String> {
        let others = self.terms.iter().enumerate().filter(|(index, _)| matched & (1 << index) == 0);
        others.map(|(_, (_, word))| word.clone()).collect()
    }
}

fn best_of(
    cosines: &HashMap<Key, f32>,
    is_current: &mut dyn FnMut(Key) -> Result<bool>,
) -> Result<f32> {
    let mut near =
        Vec::from_iter(cosines.iter().filter(|(_, cosine)| **cosine >= LEAST_SIMILARITY));
    near.sort_by(|a, b| b.1.total_cmp(a.1));
    for (&item, &cosine) in near {
        if is_current(item)? {
            return Ok(cosine);
        }
    }
    Ok(0.0)
}
