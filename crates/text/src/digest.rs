//! Digests of content, and the ids of git's objects.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use sha2::Digest;

/// Lower-case hexadecimal of one of two lengths, and so safe as a file's name or as git's argument.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct Hex<const SHORT: usize, const LONG: usize>(String);

pub type Sha256 = Hex<64, 64>;
pub type GitId = Hex<40, 64>;

impl<const SHORT: usize, const LONG: usize> TryFrom<String> for Hex<SHORT, LONG> {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_hex = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        if is_hex && [SHORT, LONG].contains(&text.len()) {
            Ok(Self(text))
        } else {
            Err("not a digest")
        }
    }
}

impl From<[u8; 32]> for Sha256 {
    fn from(digest: [u8; 32]) -> Self {
        Self(digest.iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

impl<const SHORT: usize, const LONG: usize> Deref for Hex<SHORT, LONG> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const SHORT: usize, const LONG: usize> fmt::Display for Hex<SHORT, LONG> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> Sha256 {
    <[u8; 32]>::from(sha2::Sha256::digest(bytes)).into()
}

/// The same for all that `input` gives, which is never held in memory.
pub fn sha256_of(input: impl Read) -> io::Result<Sha256> {
    let (mut input, mut digest) = (BufReader::with_capacity(64 << 10, input), sha2::Sha256::new());
    while let piece @ [_, ..] = input.fill_buf()? {
        digest.update(piece);
        let length = piece.len();
        input.consume(length);
    }
    Ok(<[u8; 32]>::from(digest.finalize()).into())
}

/// Whether `word` may be the hash of a commit, whole or cut short.
pub fn is_commit_hash(word: &str) -> bool {
    (7..=40).contains(&word.len())
        && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
