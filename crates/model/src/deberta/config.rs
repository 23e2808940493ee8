//! A model's `config.json`, as `transformers` writes it.

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZero;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Error;
use crate::layers::Shape;

#[derive(Debug, Deserialize)]
pub(crate) struct Config {
    pub(super) vocab_size: usize,
    pub(super) hidden_size: NonZero<usize>,
    pub(super) intermediate_size: NonZero<usize>,
    pub(super) num_hidden_layers: usize,
    pub(super) num_attention_heads: NonZero<usize>,
    pub(super) position_buckets: NonZero<usize>,
    pub(super) layer_norm_eps: f32,
    /// How many tokens it reads at once.
    pub(crate) max_position_embeddings: usize,
    pub(crate) id2label: BTreeMap<usize, String>,
}

impl Config {
    pub(super) fn shape(&self) -> Shape {
        Shape {
            width: self.hidden_size.get(),
            inner: self.intermediate_size.get(),
            epsilon: self.layer_norm_eps,
        }
    }

    pub(crate) fn read(file: &Path) -> Result<Self, Error> {
        let bytes = fs::read(file).map_err(Error::at(file))?;
        let unusable = |error| Error::unusable(file, error);
        let mut all: Value = serde_json::from_slice(&bytes).map_err(unusable)?;
        if let Some(Value::Array(kinds)) = all.get_mut("pos_att_type") {
            kinds.sort_by_key(Value::to_string);
        }
        // With any other value the forward pass would run, and give wrong answers.
        let implemented = [
            ("model_type", json!("deberta-v2")),
            ("hidden_act", json!("gelu")),
            ("pooler_hidden_act", json!("gelu")),
            ("relative_attention", json!(true)),
            ("share_att_key", json!(true)),
            ("pos_att_type", json!(["c2p", "p2c"])),
            ("norm_rel_ebd", json!("layer_norm")),
            ("max_relative_positions", json!(-1)),
            ("position_biased_input", json!(false)),
            ("type_vocab_size", json!(0)),
            ("conv_kernel_size", Value::Null),
        ];
        if let Some((key, value)) = implemented.iter().find(|(key, value)| all[key] != *value) {
            let why = format!("only DeBERTa-v3 is implemented, whose {key} is {value}");
            return Err(Error::unusable(file, why));
        }
        let config: Self = serde_json::from_value(all).map_err(unusable)?;
        if config.hidden_size.get() % config.num_attention_heads != 0 {
            return Err(Error::unusable(file, "hidden_size is no multiple of num_attention_heads"));
        }
        Ok(config)
    }
}
