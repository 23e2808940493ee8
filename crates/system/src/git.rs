//! Asks the user's own `git`.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use diagnostics::wording::quoted;
use text::GitId;

use crate::process::{self, Output};

const TIMEOUT: Duration = Duration::from_secs(120);
const MAX_OUTPUT: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("git failed: {0}")]
    Failed(String),
    #[error("{} names no commit in this clone", quoted(.0))]
    NoCommit(String),
    #[error(transparent)]
    Process(#[from] process::Error),
}

#[derive(Clone, Debug)]
pub struct Git {
    folder: PathBuf,
}

impl Git {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// Git is kept from writing the index, fetching, and starting a file monitor or a hook, and
    /// shows true history.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(["--no-optional-locks", "--no-replace-objects"]);
        command
            .args(["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"])
            .args(arguments);
        command.env("GIT_NO_LAZY_FETCH", "1").env_remove("GIT_LITERAL_PATHSPECS");
        command.current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    /// The output, whatever the exit code.
    pub fn run(command: Command) -> Result<Output, Error> {
        Ok(process::capture(command, TIMEOUT, MAX_OUTPUT)?)
    }

    /// What a command that must succeed printed.
    pub fn bytes(command: Command) -> Result<Vec<u8>, Error> {
        let output = Self::run(command)?;
        if output.code == 0 { Ok(output.stdout) } else { Err(failure(&output)) }
    }

    pub fn text(&self, arguments: &[&str]) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&Self::bytes(self.command(arguments))?).into_owned())
    }

    /// What `git ls-files` lists with these options, from the folder.
    pub fn files(&self, options: &[&str]) -> Result<Vec<PathBuf>, Error> {
        let listing = Self::bytes(self.command(&[&["ls-files", "-z"], options].concat()))?;
        Ok(listing.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(path_of).collect())
    }

    /// Those of `paths` that it ignores. None, if it cannot tell.
    pub fn ignored(&self, paths: &[String]) -> Vec<String> {
        let ask = || {
            let mut list = tempfile::tempfile().ok()?;
            let names = String::from_iter(paths.iter().map(|path| format!("./{path}\0")));
            list.write_all(names.as_bytes()).and_then(|()| list.rewind()).ok()?;
            let mut command = self.command(&["check-ignore", "--stdin", "-z"]);
            command.stdin(list);
            Some(String::from_utf8_lossy(&Self::run(command).ok()?.stdout).into_owned())
        };
        let names = ask().unwrap_or_default();
        names.split_terminator('\0').map(|name| name.trim_start_matches("./").to_owned()).collect()
    }

    /// The answer of a command that exits 0 for yes and 1 for no.
    pub fn succeeds(&self, arguments: &[&str]) -> Result<bool, Error> {
        match Self::run(self.command(arguments))? {
            Output { code: code @ (0 | 1), .. } => Ok(code == 0),
            output => Err(failure(&output)),
        }
    }

    /// The object that `name` names, if this clone knows of one.
    pub fn object(&self, name: &str) -> Result<Option<GitId>, Error> {
        match Self::run(self.command(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            name,
        ]))? {
            output if matches!(output.code, 0 | 1) => {
                Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned().try_into().ok())
            }
            output => Err(failure(&output)),
        }
    }

    pub fn commit(&self, rev: &str) -> Result<GitId, Error> {
        // In two steps, because `:/text` would take a suffix for part of its text.
        let commit =
            self.object(rev)?.map(|id| self.object(&format!("{id}^{{commit}}"))).transpose()?;
        commit.flatten().ok_or_else(|| Error::NoCommit(rev.to_owned()))
    }

    pub fn is_shallow(&self) -> Result<bool, Error> {
        Ok(self.text(&["rev-parse", "--is-shallow-repository"])?.trim() == "true")
    }
}

/// The root of the work tree that `path` lies in, found without running git.
pub fn root_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| above.join(".git").exists())
}

/// A name in git's output, which need not be Unicode.
pub fn path_of(name: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into();
    #[cfg(not(unix))]
    String::from_utf8_lossy(name).into_owned().into()
}

fn failure(output: &Output) -> Error {
    let said = String::from_utf8_lossy(&output.stderr);
    // A warning may come before the cause.
    let cause = said.lines().find(|line| line.starts_with("fatal:") || line.starts_with("error:"));
    Error::Failed(cause.or(said.lines().next()).unwrap_or("it did not say why").to_owned())
}
