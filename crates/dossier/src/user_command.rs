//! Runs a command that the user's settings name.

use std::process::Stdio;
use std::time::Duration;

use system::process;

use crate::client::Failure;
use crate::settings::KEYS;

/// What it printed. It does not get the keys to the registries.
pub(crate) fn run(
    words: &[String],
    input: Stdio,
    timeout: Duration,
    most_bytes: u64,
) -> Result<String, Failure> {
    let mut command = process::command(words).map_err(Failure::other)?;
    KEYS.iter().fold(command.stdin(input), |command, (_, name)| command.env_remove(name));
    let output = process::capture(command, timeout, most_bytes).map_err(Failure::other)?;
    if output.code != 0 {
        // Its standard error is anybody's text, and this message is stored.
        return Err(Failure::Other(format!(
            "the command exited with {}; run it by hand to see why",
            output.code
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
