//! Puts a claim and its evidence to the network, in as many parts as the evidence needs.

use std::path::Path;

use rayon::prelude::*;
use tokenizers::{EncodeOptions, Tokenizer};

use crate::Error;
use crate::catalogue::{CONFIG, TOKENIZER, WEIGHTS};
use crate::deberta::{Config, Deberta};
use crate::verdict::Scores;
use crate::weights::Weights;

/// This much takes `large` some minutes.
const MAX_EVIDENCE_BYTES: usize = 256 << 10;

pub(crate) struct Classifier {
    tokenizer: Tokenizer,
    network: Deberta,
    /// The tokens `[CLS]` and `[SEP]`.
    marks: [u32; 2],
    /// The labels for entailment and contradiction.
    labels: [usize; 2],
}

impl Classifier {
    pub(crate) fn load(folder: &Path) -> Result<Self, Error> {
        let config = Config::read(&folder.join(CONFIG))?;
        let label = |wanted: &str| {
            let found = config.id2label.values().position(|it| it.eq_ignore_ascii_case(wanted));
            found.ok_or_else(|| {
                Error::unusable(&folder.join(CONFIG), format!("it has no label {wanted}"))
            })
        };
        let labels = [label("entailment")?, label("contradiction")?];
        let file = folder.join(TOKENIZER);
        let tokenizer =
            tokenizers::from_file(&file).map_err(|error| Error::unusable(&file, error))?;
        let marks = ids(&tokenizer, "", EncodeOptions::default())?.try_into();
        let marks = marks.map_err(|_| Error::unusable(&file, "it does not add [CLS] and [SEP]"))?;
        let network = Deberta::load(config, Weights::open(&folder.join(WEIGHTS))?)?;
        Ok(Self { tokenizer, network, marks, labels })
    }

    pub(crate) fn score(&self, claim: &str, evidence: &str) -> Result<Scores, Error> {
        let classify = |tokens: &Vec<u32>| {
            let probabilities = self.network.classify(tokens)?;
            let [support, contradiction] = self.labels.map(|label| probabilities[label]);
            Ok(Scores { support, contradiction })
        };
        let parts: Result<Vec<_>, Error> =
            self.sequences(claim, evidence)?.par_iter().map(classify).collect();
        Ok(Scores::of_parts(&parts?))
    }

    /// `[CLS] evidence [SEP] claim [SEP]`, once for each part of the evidence.
    fn sequences(&self, claim: &str, evidence: &str) -> Result<Vec<Vec<u32>>, Error> {
        let (window, claim) = (self.network.config.max_position_embeddings, self.tokens(claim)?);
        let limit = (window / 2).min(window.saturating_sub(4));
        if claim.len() > limit || limit == 0 {
            return Err(Error::LongClaim { tokens: claim.len(), limit });
        }
        if evidence.len() > MAX_EVIDENCE_BYTES {
            return Err(Error::LongEvidence { limit: MAX_EVIDENCE_BYTES });
        }
        let (room, whole) = (window - claim.len() - 3, self.tokens(evidence)?);
        let parts = if whole.len() <= room {
            vec![whole]
        } else {
            let sentences = evidence.split("\n\n").flat_map(text::sentence::split);
            pack(&sentences.map(|it| self.tokens(it)).collect::<Result<Vec<_>, _>>()?, room)
        };
        let [start, end] = self.marks.map(|mark| [mark]);
        Ok(parts.iter().map(|part| [&start[..], part, &end, &claim, &end].concat()).collect())
    }

    /// A `[SEP]` in the text stays text.
    fn tokens(&self, text: &str) -> Result<Vec<u32>, Error> {
        ids(&self.tokenizer, text, EncodeOptions::no_specials().with_encode_special_tokens(true))
    }
}

pub(crate) fn ids(
    tokenizer: &Tokenizer,
    text: &str,
    options: EncodeOptions,
) -> Result<Vec<u32>, Error> {
    let options = options.without_padding().without_truncation();
    let encodings = tokenizer.encode(text, &options).wait().map_err(Error::Tokens)?;
    Ok(encodings.iter().flat_map(|it| it.ids()).copied().collect())
}

/// Parts of at most `room` tokens. They end between sentences, so that none loses its "not", and each
/// repeats the last sentence of the one before. Only a sentence of over half the room is cut.
fn pack(sentences: &[Vec<u32>], room: usize) -> Vec<Vec<u32>> {
    let (mut parts, mut part, mut last) = (Vec::new(), Vec::new(), &[][..]);
    for piece in sentences.iter().flat_map(|sentence| sentence.chunks((room / 2).max(1))) {
        if part.len() + piece.len() > room {
            let repeated = if last.len() + piece.len() <= room { last } else { &[] };
            parts.push(std::mem::replace(&mut part, repeated.to_vec()));
        }
        part.extend_from_slice(piece);
        last = piece;
    }
    parts.push(part);
    parts
}

#[cfg(test)]
mod tests;
