//! `sha256`

use std::io::{BufRead, BufReader};

use record::check::Sha256;
use sha2::Digest;

use super::{hex, open};
use crate::Error;
use crate::observation::{Answer, Evidence, Observe};

impl Observe for Sha256 {
    fn claim(&self) -> String {
        format!("{} has the given SHA-256 digest", self.path.display())
    }

    fn observe(&self, evidence: &mut Evidence) -> Result<Answer, Error> {
        evidence.set_path(&self.path);
        let expected = self.expected.trim().to_ascii_lowercase();
        let expected = expected.strip_prefix("sha256:").unwrap_or(&expected);
        evidence.set("expected", expected);
        if expected.len() != 64 || !expected.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Error::Invalid("a SHA-256 digest is 64 hexadecimal digits".to_owned()));
        }
        let (mut file, mut digest) =
            (BufReader::with_capacity(64 << 10, open(&self.path)?), sha2::Sha256::new());
        while let piece @ [_, ..] = file.fill_buf().map_err(text::Error::from)? {
            digest.update(piece);
            let length = piece.len();
            file.consume(length);
        }
        let actual = hex(&digest.finalize());
        let agrees = actual == expected;
        evidence.set("actual", actual);
        Ok(Answer::of(agrees, format!("the digest {}", if agrees { "agrees" } else { "differs" })))
    }
}
