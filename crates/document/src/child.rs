//! PDFs and pictures are parsed in a child process, so that a crash or a hang ends as an error.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::Command;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use system::process;

use crate::MAX_BYTES;

const TIMEOUT: Duration = Duration::from_secs(120);
#[cfg(target_os = "linux")]
const MAX_MEMORY: u64 = 2 << 30;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Process(#[from] process::Error),
    #[error("its parser crashed or ran out of memory")]
    Crashed,
    /// In the child's words.
    #[error("{0}")]
    Refused(String),
}

/// Starts this program again with the one argument `verb`, on which it must call [`serve`].
pub fn ask<T: DeserializeOwned>(verb: &str, bytes: &[u8]) -> Result<T, Error> {
    ask_with(verb, &(), bytes, TIMEOUT)
}

/// For a child that calls [`serve_with`]. The request goes on a line before the bytes.
pub(crate) fn ask_with<T: DeserializeOwned>(
    verb: &str,
    request: &impl Serialize,
    bytes: &[u8],
    timeout: Duration,
) -> Result<T, Error> {
    let run = || -> Result<_, process::Error> {
        let mut input = tempfile::tempfile()?;
        serde_json::to_writer(&input, request).map_err(io::Error::from)?;
        input.write_all(b"\n")?;
        input.write_all(bytes).and_then(|()| input.rewind())?;
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(verb).stdin(input);
        process::capture(command, timeout, MAX_BYTES as u64)
    };
    let answer: Result<T, _> =
        serde_json::from_slice(&run()?.stdout).map_err(|_| Error::Crashed)?;
    answer.map_err(Error::Refused)
}

/// The child's side of [`ask`].
pub fn serve<T: Serialize, E: Display>(
    input: impl Read,
    output: impl Write,
    read: fn(Vec<u8>) -> Result<T, E>,
) -> io::Result<()> {
    serve_with(input, output, |(), bytes| read(bytes))
}

/// This limits the memory of the whole process, and of each that it starts.
pub fn serve_with<R: DeserializeOwned, T: Serialize, E: Display>(
    input: impl Read,
    output: impl Write,
    read: impl FnOnce(R, Vec<u8>) -> Result<T, E>,
) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let limit = getrlimit(Resource::As);
        let current = Some(limit.current.map_or(MAX_MEMORY, |now| now.min(MAX_MEMORY)));
        setrlimit(Resource::As, Rlimit { current, ..limit })?;
    }
    let (mut input, mut request, mut bytes) = (BufReader::new(input), String::new(), Vec::new());
    input.read_line(&mut request)?;
    input.take(MAX_BYTES as u64).read_to_end(&mut bytes)?;
    let answer = read(serde_json::from_str(&request)?, bytes);
    Ok(serde_json::to_writer(output, &answer.map_err(|error| error.to_string()))?)
}
