//! A text as one vector: the forward pass of BERT (Devlin et al., arXiv:1810.04805), with the mean of
//! its tokens' outputs, as Sentence-BERT takes it.

use std::io::{self, BufRead, Write};
use std::path::Path;

use diagnostics::format::json;
use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;
use tokenizers::{EncodeOptions, Tokenizer};

use crate::Error;
use crate::catalogue::{EMBED, TOKENIZER, WEIGHTS};
use crate::classifier::ids;
use crate::layers::{FeedForward, LayerNorm, Linear, Quantized, Shape, add, product};
use crate::store::Model;
use crate::weights::Weights;

// Only the pinned model is run, so its configuration is known.
const SHAPE: Shape = Shape { width: 384, inner: 1536, epsilon: 1e-12 };
const WIDTH: usize = SHAPE.width;
const LAYERS: usize = 6;
const HEAD: usize = 32;
const VOCABULARY: usize = 30_522;
const POSITIONS: usize = 512;
/// It was trained on no longer a text, so the rest of one is left out.
const MOST_TOKENS: usize = 256;

struct Embedder {
    tokenizer: Tokenizer,
    weights: Weights,
    /// With the embedding of the first segment added to each.
    positions: Vec<f32>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    rest: FeedForward,
}

/// For each line, which is a list of texts in JSON, prints the list of their vectors.
pub(crate) fn serve(input: impl BufRead, out: &mut dyn Write) -> io::Result<()> {
    let model = Model::find(EMBED.name)?;
    let embedder = model.verify().and_then(|()| Embedder::load(&model.folder))?;
    for line in input.lines() {
        let texts: Vec<String> = serde_json::from_str(&line?)?;
        let vectors: Vec<_> =
            texts.par_iter().map(|it| embedder.embed(it)).collect::<Result<_, _>>()?;
        json::write_line(&mut *out, &vectors)?;
        out.flush()?;
    }
    Ok(())
}

impl Embedder {
    fn load(folder: &Path) -> Result<Self, Error> {
        let (file, weights) = (folder.join(TOKENIZER), Weights::open(&folder.join(WEIGHTS))?);
        let segment = weights.rows("embeddings.token_type_embeddings.weight", &[2, WIDTH], 0..1)?;
        let mut positions =
            weights.tensor("embeddings.position_embeddings.weight", &[POSITIONS, WIDTH])?;
        positions.chunks_mut(WIDTH).for_each(|row| add(row, &segment));
        let layer = |number| Layer::load(&weights, &format!("encoder.layer.{number}"));
        Ok(Self {
            tokenizer: tokenizers::from_file(&file)
                .map_err(|error| Error::unusable(&file, error))?,
            positions,
            norm: LayerNorm::load(&weights, "embeddings", SHAPE)?,
            layers: (0..LAYERS).into_par_iter().map(layer).collect::<Result<_, _>>()?,
            weights,
        })
    }

    /// It depends on no other text, since nothing is padded or batched.
    fn embed(&self, text: &str) -> Result<Vec<f32>, Error> {
        let mut tokens =
            ids(&self.tokenizer, text, EncodeOptions::default().with_encode_special_tokens(true))?;
        // The last, which is `[SEP]`, stays.
        if tokens.len() > MOST_TOKENS {
            tokens.drain(MOST_TOKENS - 1..tokens.len() - 1);
        }
        let mut hidden = Vec::with_capacity(tokens.len() * WIDTH);
        for row in tokens.iter().map(|&token| token as usize) {
            hidden.extend(self.weights.rows(
                "embeddings.word_embeddings.weight",
                &[VOCABULARY, WIDTH],
                row..row + 1,
            )?);
        }
        add(&mut hidden, &self.positions);
        self.norm.apply(&mut hidden);
        for layer in &self.layers {
            hidden = layer.rest.apply(&layer.attend(&hidden)?, &hidden)?;
        }
        let mut sum = vec![0.0; WIDTH];
        hidden.chunks(WIDTH).for_each(|row| add(&mut sum, row));
        let length = sum.iter().map(|it| it * it).sum::<f32>().sqrt();
        length
            .is_normal()
            .then(|| sum.iter().map(|it| it / length).collect())
            .ok_or(Error::NotANumber)
    }
}

impl Layer {
    fn load(weights: &Weights, name: &str) -> Result<Self, Error> {
        let linear =
            |part| Linear::load(weights, &format!("{name}.attention.self.{part}"), [WIDTH, WIDTH]);
        let rest = FeedForward::load(weights, name, SHAPE)?;
        Ok(Self { query: linear("query")?, key: linear("key")?, value: linear("value")?, rest })
    }

    fn attend(&self, input: &[f32]) -> Result<Vec<f32>, Error> {
        let (tokens, quantized) = (input.len() / WIDTH, Quantized::of(input, WIDTH)?);
        let (queries, keys, values) = (
            self.query.apply(&quantized)?,
            self.key.apply(&quantized)?,
            self.value.apply(&quantized)?,
        );
        let mut joined = vec![0.0; input.len()];
        for start in (0..WIDTH).step_by(HEAD) {
            let head = |all| {
                Matrix::from_data([tokens, WIDTH], all).slice((0..tokens, start..start + HEAD))
            };
            let mut scores = product(head(&queries[..]), head(&keys[..]).transposed())?;
            for row in scores.chunks_mut(tokens) {
                row.iter_mut().for_each(|it| *it /= (HEAD as f32).sqrt());
                Softmax::new_mut(row).dispatch();
            }
            let mixed =
                product(Matrix::from_data([tokens, tokens], &scores[..]), head(&values[..]))?;
            for (row, own) in joined.chunks_mut(WIDTH).zip(mixed.chunks(HEAD)) {
                row[start..start + HEAD].copy_from_slice(own);
            }
        }
        Ok(joined)
    }
}
