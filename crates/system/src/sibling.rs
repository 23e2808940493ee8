//! Our other binaries. They are looked for beside this one, and not on the PATH, where one of
//! another release or of another author could come first.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

use diagnostics::Outcome;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this program could not find itself: {0}")]
    NoOwnPath(#[source] io::Error),
    #[error(
        "{} is not installed; in onrecord's source folder, run: cargo install --locked --path .",
        .0.display()
    )]
    Missing(PathBuf),
    #[error("{} could not be run: {source}", .program.display())]
    NotRun { program: PathBuf, source: io::Error },
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// This program, through any link.
pub fn own_path() -> Result<PathBuf, Error> {
    env::current_exe().and_then(|own| own.canonicalize()).map_err(Error::NoOwnPath)
}

pub fn find(name: &str) -> Result<PathBuf, Error> {
    let program = own_path()?.with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX));
    if program.exists() { Ok(program) } else { Err(Error::Missing(program)) }
}

/// Lets `name` answer in our place. On Unix it takes over this process, and so gets its signals.
pub fn hand_over(name: &str, words: impl Iterator<Item = OsString>) -> Result<Outcome, Error> {
    let program = find(name)?;
    let mut command = Command::new(&program);
    command.args(words);
    #[cfg(unix)]
    let ended = Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    let ended = command.status().map(|status| match status.code() {
        Some(0) => Outcome::Holds,
        Some(1) => Outcome::Fails,
        _ => Outcome::Error,
    });
    ended.map_err(|source| Error::NotRun { program, source })
}
