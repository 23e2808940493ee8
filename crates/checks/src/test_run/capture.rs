//! Runs a command, and keeps the summary, the end and the digest of its output.

use std::process::{Command, Stdio};
use std::time::Duration;

use scanner::secrets::redact_echoes;
use sha2::{Digest, Sha256};
use system::process;

use super::{Console, Run};
use crate::{Match, Matches};

pub(crate) struct Captured {
    pub(crate) exit_code: Result<i64, process::Error>,
    pub(crate) run: Run,
    pub(crate) tail: Vec<String>,
}

/// Gives `matches` the digest, and as its nearest the last line, without the secrets among `words`.
pub(crate) fn capture(
    mut command: Command,
    words: &[String],
    timeout: Duration,
    matches: &mut Matches,
) -> Captured {
    // With no terminal to read, runners do not enter watch mode or a debugger.
    command.stdin(Stdio::null());
    let (mut console, mut digest) = (Console::default(), Sha256::new());
    let exit_code = process::run(command, timeout, |stream, bytes| {
        console.push(stream, bytes);
        digest.update(bytes);
        Ok(())
    });
    let (run, tail) = console.finish();
    matches.digest = Some(<[u8; 32]>::from(digest.finalize()).into());
    matches.nearest = tail.last().map(|line| Match::of(redact_echoes(line, words)));
    Captured { exit_code, run, tail }
}
