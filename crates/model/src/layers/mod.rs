//! The parts that every transformer here has. Activations are flat vectors with one row for each token.

mod layer_norm;
mod linear;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdUnaryOp;
use rten_tensor::Matrix;
use rten_tensor::prelude::*;
use rten_vecmath::Gelu;

pub(crate) use self::layer_norm::LayerNorm;
pub(crate) use self::linear::{Linear, Quantized};
use crate::Error;
use crate::weights::Weights;

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) width: usize,
    /// The width within a feed-forward network.
    pub(crate) inner: usize,
    pub(crate) epsilon: f32,
}

/// All of an encoder's layer that follows its attention.
pub(crate) struct FeedForward {
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

impl FeedForward {
    pub(crate) fn load(weights: &Weights, layer: &str, shape: Shape) -> Result<Self, Error> {
        let Shape { width, inner, .. } = shape;
        let linear =
            |part: &str, size| Linear::load(weights, &format!("{layer}.{part}.dense"), size);
        let norm = |part: &str| LayerNorm::load(weights, &format!("{layer}.{part}"), shape);
        Ok(Self {
            attention_output: linear("attention.output", [width, width])?,
            attention_norm: norm("attention.output")?,
            intermediate: linear("intermediate", [inner, width])?,
            output: linear("output", [width, inner])?,
            output_norm: norm("output")?,
        })
    }

    pub(crate) fn apply(&self, attended: &[f32], input: &[f32]) -> Result<Vec<f32>, Error> {
        let mut hidden = self.attention_output.apply_to(attended)?;
        add(&mut hidden, input);
        self.attention_norm.apply(&mut hidden);

        let mut inner = self.intermediate.apply_to(&hidden)?;
        Gelu {}.map_mut(&mut inner);
        let mut output = self.output.apply_to(&inner)?;
        add(&mut output, &hidden);
        self.output_norm.apply(&mut output);
        Ok(output)
    }
}

pub(crate) fn add(sum: &mut [f32], residual: &[f32]) {
    sum.iter_mut().zip(residual).for_each(|(sum, residual)| *sum += residual);
}

pub(crate) fn product(a: Matrix<'_>, b: Matrix<'_>) -> Result<Vec<f32>, Error> {
    let mut output = vec![0.0; a.size(0) * b.size(1)];
    let (a, b) = (GemmInputA::Unpacked(a), GemmInputB::Unpacked(b));
    GemmExecutor::<f32>::new().gemm(&mut output, a, b, GemmOptions::default())?;
    Ok(output)
}
