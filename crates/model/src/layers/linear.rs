//! Linear layers in 8-bit integers, which is where nearly all the time and the memory go.
//!
//! A few of DeBERTa's activations are far larger than the rest, and one scale for a whole matrix
//! would round the rest away. So each row has a scale for each [`BLOCK`] of its inputs.

use std::ops::Range;

use rten_gemm::{
    GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedAMatrix, PackedBMatrix,
    QuantParams,
};
use rten_simd::SimdOp;
use rten_tensor::Matrix;

use rten_vecmath::MinMax;

use crate::Error;
use crate::weights::Weights;

const BLOCK: usize = 256;
/// A processor without VNNI adds two products in 16 bits, and 2 × 255 × 64 is the most that fits.
/// Every processor keeps to it, so that a laptop and a CI runner do the same sums.
const MAX_WEIGHT: f32 = 64.0;

type Gemm = GemmExecutor<u8, i8, i32>;

pub(crate) struct Linear {
    inputs: usize,
    /// For each block of inputs: its weights, and a scale for each output.
    blocks: Vec<(PackedBMatrix<i8>, Vec<f32>)>,
    bias: Vec<f32>,
}

/// Rows of activations, ready for any [`Linear`] of their width.
pub(crate) struct Quantized {
    rows: usize,
    /// For each block of columns: its values, and a scale for each row.
    blocks: Vec<(PackedAMatrix<u8>, Vec<f32>)>,
}

impl Linear {
    pub(crate) fn load(weights: &Weights, name: &str, shape: [usize; 2]) -> Result<Self, Error> {
        let weight = weights.tensor(&format!("{name}.weight"), &shape)?;
        Ok(Self::new(&weight, weights.tensor(&format!("{name}.bias"), &shape[..1])?))
    }

    /// `weight` has a row for each output.
    fn new(weight: &[f32], bias: Vec<f32>) -> Self {
        let inputs = weight.len() / bias.len();
        let pack = |block: Range<usize>| {
            let grid = |least: f32, most: f32| (most.max(-least) / MAX_WEIGHT, 128);
            let (bytes, scales, _) = quantize(weight, inputs, &block, grid);
            let signed = Vec::from_iter(bytes.into_iter().map(|byte| (byte ^ 128).cast_signed()));
            let matrix = Matrix::from_data([bias.len(), block.len()], &signed[..]);
            (Gemm::new().prepack_b(matrix.transposed()), scales)
        };
        Self { inputs, blocks: blocks(inputs).map(pack).collect(), bias }
    }

    pub(crate) fn apply_to(&self, input: &[f32]) -> Result<Vec<f32>, Error> {
        self.apply(&Quantized::of(input, self.inputs)?)
    }

    pub(crate) fn apply(&self, input: &Quantized) -> Result<Vec<f32>, Error> {
        let (gemm, width) = (Gemm::new(), self.bias.len());
        let mut output = self.bias.repeat(input.rows);
        let mut scratch = Box::new_uninit_slice(output.len());
        for ((values, row_scales), (weights, scales)) in input.blocks.iter().zip(&self.blocks) {
            let (a, b) = (GemmInputA::Packed(values), GemmInputB::Packed(weights));
            let sums = gemm.gemm_uninit(&mut scratch, a, b, GemmUninitOptions::default())?;
            for ((row, sums), row_scale) in
                output.chunks_mut(width).zip(sums.chunks(width)).zip(row_scales)
            {
                for ((output, &sum), scale) in row.iter_mut().zip(sums).zip(scales) {
                    *output += sum as f32 * scale * row_scale;
                }
            }
        }
        Ok(output)
    }
}

impl Quantized {
    pub(crate) fn of(values: &[f32], width: usize) -> Result<Self, Error> {
        let rows = values.len() / width;
        let pack = |block: Range<usize>| {
            let grid = |least: f32, most: f32| {
                let scale = (most - least) / 255.0;
                (scale, (-least / scale).round() as u8)
            };
            let (bytes, scales, zeros) = quantize(values, width, &block, grid);
            let matrix = Matrix::from_data([rows, block.len()], &bytes[..]);
            Ok((
                Gemm::new().prepack_a_quantized(matrix, QuantParams { zero_point: &zeros })?,
                scales,
            ))
        };
        Ok(Self { rows, blocks: blocks(width).map(pack).collect::<Result<_, Error>>()? })
    }
}

fn blocks(width: usize) -> impl Iterator<Item = Range<usize>> {
    (0..width).step_by(BLOCK).map(move |start| start..width.min(start + BLOCK))
}

/// The `columns` of each row as bytes, with the rows' scales and zero points. `grid` chooses those
/// two from a row's least and greatest value, between which is always zero.
fn quantize(
    values: &[f32],
    width: usize,
    columns: &Range<usize>,
    grid: impl Fn(f32, f32) -> (f32, u8),
) -> (Vec<u8>, Vec<f32>, Vec<u8>) {
    let (mut bytes, mut scales, mut zeros) = (Vec::new(), Vec::new(), Vec::new());

    for row in values.chunks(width).map(|row| &row[columns.clone()]) {
        let (least, most) = MinMax::new(row).dispatch();
        let (scale, zero) = grid(least.min(0.0), most.max(1e-20));
        let inverse = scale.recip();
        bytes.extend(row.iter().map(|value| nearest_byte(value * inverse + f32::from(zero))));
        scales.push(scale);
        zeros.push(zero);
    }
    (bytes, scales, zeros)
}

/// Adding 2²³ leaves the nearest whole number in the lowest bits. Unlike `round`, it vectorises.
fn nearest_byte(value: f32) -> u8 {
    (value.clamp(0.0, 255.0) + 8_388_608.0).to_bits() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With weights of the full 8 bits, a processor without VNNI gives half of this.
    #[test]
    fn the_largest_values_saturate_no_sum() {
        let inputs = 2 * BLOCK + 8;
        let weight = [vec![1.0; inputs], vec![-1.0; inputs], vec![0.0; inputs]].concat();
        let linear = Linear::new(&weight, vec![0.5; 3]);
        let output = linear.apply_to(&[vec![3.0; inputs], vec![0.0; inputs]].concat()).unwrap();
        for (output, exact) in output.iter().zip([1560.5, -1559.5, 0.5, 0.5, 0.5, 0.5]) {
            assert!((output - exact).abs() < 0.01, "{output} for {exact}");
        }
    }

    #[test]
    fn an_outlier_costs_precision_only_in_its_own_block() {
        let weight = [vec![0.0; BLOCK], vec![1.0; BLOCK]].concat();
        let mut input = vec![0.01; 2 * BLOCK];
        input[0] = 1000.0;
        let output = Linear::new(&weight, vec![0.0]).apply_to(&input).unwrap();
        assert!((output[0] - 2.56).abs() < 0.001, "{output:?}");
    }
}
