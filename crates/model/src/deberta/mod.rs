//! The forward pass of DeBERTa-v3 with a classification head (He et al., arXiv:2006.03654).
//!
//! A pass reads one sequence, so there is no padding and no mask.

mod attention;
mod config;

use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Softmax};

use self::attention::{Attention, Distances};
pub(crate) use self::config::Config;
use crate::Error;
use crate::layers::{FeedForward, LayerNorm, Quantized};
use crate::weights::Weights;

const WORD_EMBEDDINGS: &str = "deberta.embeddings.word_embeddings.weight";

pub(crate) struct Deberta {
    pub(crate) config: Config,
    /// The word embeddings stay on disk. They are a third of the model, and a pass needs few of them.
    weights: Weights,
    embedding_norm: LayerNorm,
    layers: Vec<Layer>,
    pooler: Dense,
    classifier: Dense,
}

struct Layer {
    attention: Attention,
    rest: FeedForward,
}

/// A linear layer for one row, in full precision.
struct Dense {
    weight: Vec<f32>,
    bias: Vec<f32>,
}

impl Deberta {
    pub(crate) fn load(config: Config, weights: Weights) -> Result<Self, Error> {
        let width = config.hidden_size.get();
        let shape = [2 * config.position_buckets.get(), width];
        let mut positions = weights.tensor("deberta.encoder.rel_embeddings.weight", &shape)?;
        LayerNorm::load(&weights, "deberta.encoder", config.shape())?.apply(&mut positions);
        let positions = Quantized::of(&positions, width)?;
        let layer = |number| {
            Layer::load(&weights, &format!("deberta.encoder.layer.{number}"), &config, &positions)
        };
        Ok(Self {
            embedding_norm: LayerNorm::load(&weights, "deberta.embeddings", config.shape())?,
            layers: (0..config.num_hidden_layers)
                .into_par_iter()
                .map(layer)
                .collect::<Result<_, _>>()?,
            pooler: Dense::load(&weights, "pooler.dense", [width, width])?,
            classifier: Dense::load(&weights, "classifier", [config.id2label.len(), width])?,
            config,
            weights,
        })
    }

    /// The probability of each label. `tokens` begin with `[CLS]`.
    pub(crate) fn classify(&self, tokens: &[u32]) -> Result<Vec<f32>, Error> {
        let width = self.config.hidden_size.get();
        let mut hidden = Vec::with_capacity(tokens.len() * width);
        for row in tokens.iter().map(|&token| token as usize) {
            hidden.extend(self.weights.rows(
                WORD_EMBEDDINGS,
                &[self.config.vocab_size, width],
                row..row + 1,
            )?);
        }
        self.embedding_norm.apply(&mut hidden);
        let distances = Distances::within(tokens.len(), &self.config);
        for layer in &self.layers {
            hidden = layer.apply(&hidden, width, &distances)?;
        }
        let mut pooled = self.pooler.apply(&hidden[..width]);
        Gelu {}.map_mut(&mut pooled);
        let mut logits = self.classifier.apply(&pooled);
        Softmax::new_mut(&mut logits).dispatch();
        if logits.iter().all(|it| it.is_finite()) { Ok(logits) } else { Err(Error::NotANumber) }
    }
}

impl Layer {
    fn load(
        weights: &Weights,
        name: &str,
        config: &Config,
        positions: &Quantized,
    ) -> Result<Self, Error> {
        Ok(Self {
            attention: Attention::load(
                weights,
                &format!("{name}.attention.self"),
                config,
                positions,
            )?,
            rest: FeedForward::load(weights, name, config.shape())?,
        })
    }

    fn apply(&self, input: &[f32], width: usize, distances: &Distances) -> Result<Vec<f32>, Error> {
        let attended = self.attention.apply(&Quantized::of(input, width)?, distances)?;
        self.rest.apply(&attended, input)
    }
}

impl Dense {
    fn load(weights: &Weights, name: &str, shape: [usize; 2]) -> Result<Self, Error> {
        Ok(Self {
            weight: weights.tensor(&format!("{name}.weight"), &shape)?,
            bias: weights.tensor(&format!("{name}.bias"), &shape[..1])?,
        })
    }

    fn apply(&self, input: &[f32]) -> Vec<f32> {
        let dot = |row: &[f32]| row.iter().zip(input).map(|(weight, x)| weight * x).sum::<f32>();
        self.weight.chunks(input.len()).zip(&self.bias).map(|(row, bias)| dot(row) + bias).collect()
    }
}
