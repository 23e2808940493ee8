//! Disentangled attention. A score has three terms: content to content, the query's content to the
//! key's distance, and the query's distance to the key's content.

use std::ops::Range;

use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use super::Config;
use crate::Error;
use crate::layers::{Linear, Quantized, product};
use crate::weights::Weights;

pub(super) struct Attention {
    width: usize,
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    /// The embeddings of distances, projected once, since they are the same for every input.
    position_queries: Vec<f32>,
    position_keys: Vec<f32>,
}

/// Which embedding stands for each distance between two tokens of a sequence.
pub(super) struct Distances {
    tokens: usize,
    /// The embeddings that are needed at all.
    used: Range<usize>,
    /// The place in `used`, from the key being last and the query first, to the reverse.
    places: Vec<usize>,
}

impl Attention {
    pub(super) fn load(
        weights: &Weights,
        name: &str,
        config: &Config,
        positions: &Quantized,
    ) -> Result<Self, Error> {
        let width = config.hidden_size.get();
        let load =
            |part: &str| Linear::load(weights, &format!("{name}.{part}_proj"), [width, width]);
        let (query, key) = (load("query")?, load("key")?);
        Ok(Self {
            width,
            heads: config.num_attention_heads.get(),
            position_queries: query.apply(positions)?,
            position_keys: key.apply(positions)?,
            query,
            key,
            value: load("value")?,
        })
    }

    pub(super) fn apply(
        &self,
        input: &Quantized,
        distances: &Distances,
    ) -> Result<Vec<f32>, Error> {
        let (queries, keys, values) =
            (self.query.apply(input)?, self.key.apply(input)?, self.value.apply(input)?);
        let (tokens, size, used) = (distances.tokens, self.width / self.heads, &distances.used);
        let attend = |head: usize| {
            let columns = head * size..(head + 1) * size;
            let of_tokens = |all| self.part(all, 0..tokens, columns.clone());
            let of_positions = |all| self.part(all, used.clone(), columns.clone());
            let (queries, keys) = (of_tokens(&queries), of_tokens(&keys));
            let mut scores = product(queries, keys.transposed())?;
            let by_query = product(queries, of_positions(&self.position_keys).transposed())?;
            let by_key = product(keys, of_positions(&self.position_queries).transposed())?;
            let scale = (3.0 * size as f32).sqrt().recip();
            for (query, row) in scores.chunks_mut(tokens).enumerate() {
                for (key, (score, place)) in row.iter_mut().zip(distances.from(query)).enumerate() {
                    *score +=
                        by_query[query * used.len() + place] + by_key[key * used.len() + place];
                    *score *= scale;
                }
                Softmax::new_mut(row).dispatch();
            }
            product(Matrix::from_data([tokens, tokens], &scores[..]), of_tokens(&values))
        };
        let heads: Vec<_> =
            (0..self.heads).into_par_iter().map(attend).collect::<Result<_, _>>()?;
        let mut joined = Vec::with_capacity(tokens * self.width);
        for token in 0..tokens {
            heads.iter().for_each(|head| joined.extend_from_slice(&head[token * size..][..size]));
        }
        Ok(joined)
    }

    fn part<'a>(&self, all: &'a [f32], rows: Range<usize>, columns: Range<usize>) -> Matrix<'a> {
        Matrix::from_data([all.len() / self.width, self.width], all).slice((rows, columns))
    }
}

impl Distances {
    pub(super) fn within(tokens: usize, config: &Config) -> Self {
        let (buckets, reach) = (config.position_buckets.get() as isize, tokens as isize - 1);
        let embedding = |distance: isize| {
            let bucket = bucket(distance.abs(), buckets / 2, config.max_position_embeddings);
            (buckets + bucket * distance.signum()).clamp(0, 2 * buckets - 1) as usize
        };
        let used = embedding(-reach)..embedding(reach) + 1;
        let places = (-reach..=reach).map(|distance| embedding(distance) - used.start).collect();
        Self { tokens, used, places }
    }

    /// The place for each key in turn.
    fn from(&self, query: usize) -> impl Iterator<Item = usize> {
        self.places[query..query + self.tokens].iter().rev().copied()
    }
}

/// Distances up to `exact` have a bucket each, and longer ones share theirs on a logarithmic scale.
fn bucket(distance: isize, exact: isize, window: usize) -> isize {
    if distance <= exact {
        return distance;
    }
    let log = |length: f32| (length / exact as f32).ln();
    exact + (log(distance as f32) / log(window as f32 - 1.0) * (exact - 1) as f32).ceil() as isize
}
