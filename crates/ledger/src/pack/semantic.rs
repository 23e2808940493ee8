//! Finds items by their meaning. A vector is made when a search first needs it.

use std::collections::HashMap;

use super::Request;
use super::embedder::{Vector, embed};
use crate::assertions::Statement;
use crate::store::{Db, IndexKind, Key, Scope};
use crate::{Error, Fault, Ledger, Result};

/// How many vectors are made and stored at once. Work that is interrupted loses no more.
const BATCH: usize = 128;

impl Ledger {
    /// Gives a vector to all that `request` may search, and returns that of its query.
    pub(super) fn prepare_vectors(&self, request: &Request) -> Result<Vector> {
        let query = embed(&[&request.query])?.pop();
        let scopes =
            self.inspect(|it| it.scopes(&request.matter, request.conversation.as_ref()))?;
        let passages = (request.passage_count() > 0).then_some(IndexKind::Passages);
        for kind in [IndexKind::Assertions].into_iter().chain(passages) {
            for scope in &scopes {
                let lacking = self.store.read(|db| db.without_vector(scope.key, kind))?;
                lacking
                    .chunks(BATCH)
                    .try_for_each(|items| self.add_vectors(scope.key, kind, items))?;
            }
        }
        query.ok_or_else(|| Error::unable(Fault::Blank("the query")))
    }

    fn add_vectors(&self, scope: Key, kind: IndexKind, items: &[Key]) -> Result<()> {
        let contents = self.store.read(|db| db.contents(scope, kind, items))?;
        let text = |(_, content): &(Key, String)| match kind {
            IndexKind::Assertions => Ok(serde_json::from_str::<Statement>(content)?.text()),
            IndexKind::Passages => Ok(content.clone()),
        };
        let texts = contents.iter().map(text).collect::<Result<Vec<_>>>()?;
        let vectors = embed(&Vec::from_iter(texts.iter().map(String::as_str)))?;
        self.store.write(|db| {
            // What was erased meanwhile must not come back as a vector.
            let now = db.contents(scope, kind, items)?;
            let mut kept = contents.iter().zip(vectors).filter(|(it, _)| now.contains(it));
            kept.try_for_each(|((item, _), vector)| db.add_vector(scope, kind, *item, &vector.0))
        })
    }
}

/// The cosine between `query` and each item.
pub(super) fn similarities(
    db: Db<'_>,
    scopes: &[Scope],
    kind: IndexKind,
    query: &Vector,
) -> Result<HashMap<Key, f32>> {
    let mut all = HashMap::new();
    for scope in scopes {
        db.each_vector(scope.key, kind, |item, vector| {
            _ = all.insert(item, query.cosine(&Vector(vector)))
        })?;
    }
    Ok(all)
}
