//! Whether one text is a copy of another, give or take some edits.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::token::is_unspaced;

/// The share of word pairs that two texts must have in common for one to be a copy of the other.
const ALIKE: f64 = 0.7;
/// The same for an excerpt, as a share of its own pairs, of which it must have [`EXCERPT_PAIRS`].
const CONTAINED: f64 = 0.9;
const EXCERPT_PAIRS: usize = 50;

/// Each two words in a row, as a hash.
#[derive(Clone, Debug, Default)]
pub struct WordPairs(HashSet<u64>);

impl WordPairs {
    pub fn of(text: &str) -> Self {
        let text = text.to_lowercase();
        let words = text
            .split(|c: char| !c.is_alphanumeric())
            .flat_map(|run| run.split_inclusive(is_unspaced));
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        Self(words.clone().zip(words.skip(1)).map(|pair| hasher.hash_one(pair)).collect())
    }

    pub fn is_near_copy_of(&self, other: &Self) -> bool {
        let (a, b) = (&self.0, &other.0);
        let (common, smaller) = (a.intersection(b).count() as f64, a.len().min(b.len()));
        let alike = 2.0 * common >= ALIKE * (a.len() + b.len()) as f64;
        smaller > 0 && (alike || (smaller >= EXCERPT_PAIRS && common >= CONTAINED * smaller as f64))
    }
}
