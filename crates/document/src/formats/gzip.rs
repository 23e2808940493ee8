//! gzip, around a document of any format.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use text::Labels;

use crate::{Damage, MAX_BYTES, ReadError};

pub const SIGNATURE: &[u8] = b"\x1f\x8b\x08";

/// What is within, and what that is said to be. Other bytes are given back as they are.
pub fn unwrap<'a>(bytes: &'a [u8], labels: &Labels) -> Result<(Cow<'a, [u8]>, Labels), ReadError> {
    if !bytes.starts_with(SIGNATURE) {
        return Ok((bytes.into(), labels.clone()));
    }
    let mut inner = Vec::new();
    let read = MultiGzDecoder::new(bytes).take(MAX_BYTES as u64 + 1).read_to_end(&mut inner);
    if read.map_err(|error| Damage::from(error).of("gzip"))? > MAX_BYTES {
        return Err(Damage::TooLarge.of("gzip").into());
    }
    let name = Labels::without_gzip(&labels.name).to_owned();
    Ok((inner.into(), Labels { name, ..labels.clone() }))
}
