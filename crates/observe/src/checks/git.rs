//! `git-clean` and `git-ancestor`, asked of the user's own `git`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use record::check::{GitAncestor, GitClean};
use verdict::words::{counted, quoted};

use crate::observation::{Answer, Evidence, Observe};
use crate::tree::LISTED;
use crate::{Error, not_blank, process};

const TIMEOUT: Duration = Duration::from_secs(120);
const MAX_OUTPUT: u64 = 256 << 20;
const WORK_TREE: [&str; 3] = ["--", ":/", ":(top,exclude).evidence"];

impl Observe for GitClean {
    fn claim(&self) -> String {
        "the work tree has no change outside .evidence/".to_owned()
    }

    fn observe(&self, evidence: &mut Evidence) -> Result<Answer, Error> {
        evidence.set("root", git(&["rev-parse", "--show-toplevel"])?.trim_end());
        evidence.set("commit", commit("HEAD").ok());
        // Each option overrides a setting that could hide a change.
        let status = [
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=normal",
            "--ignore-submodules=none",
        ];
        let status = git(&[&status[..], &WORK_TREE].concat())?;
        let changes: Vec<_> = status.split_terminator('\0').collect();
        evidence.set("changes", &changes[..changes.len().min(LISTED)]);
        if !changes.is_empty() {
            return Ok(Answer::NotFound(format!(
                "git lists {}",
                counted(changes.len() as u64, "change")
            )));
        }
        // A file that a sparse checkout left out is marked too, but is not there.
        let index = git(&[&["ls-files", "-v", "-z"][..], &WORK_TREE].concat())?;
        let mut entries = index.split('\0').filter_map(|entry| entry.split_once(' '));
        match entries.find(|&(mark, path)| {
            mark == "h" || (mark.eq_ignore_ascii_case("s") && Path::new(path).exists())
        }) {
            Some((_, path)) => Err(Error::Unanswered(format!(
                "git was told not to look at {path}; undo that with git update-index --no-assume-unchanged or --no-skip-worktree"
            ))),
            None => Ok(Answer::Found("git lists no change; ignored files do not count".to_owned())),
        }
    }
}

impl Observe for GitAncestor {
    fn claim(&self) -> String {
        format!("{} is in the history of {}", self.rev, self.of)
    }

    fn observe(&self, evidence: &mut Evidence) -> Result<Answer, Error> {
        evidence.set("rev", self.rev.as_str());
        evidence.set("of", self.of.as_str());
        let shallow = git(&["rev-parse", "--is-shallow-repository"])?.trim() == "true";
        let (rev, of) = (commit(&self.rev)?, commit(&self.of)?);
        evidence.set("rev_commit", rev.as_str());
        evidence.set("of_commit", of.as_str());
        match run(&["merge-base", "--is-ancestor", &rev, &of])? {
            output if output.code == 0 => {
                Ok(Answer::Found("it is that commit, or an ancestor of it".to_owned()))
            }
            output if output.code != 1 => Err(failure(&output)),
            _ if shallow => {
                Err(Error::Unanswered("the clone is shallow; run git fetch --unshallow".to_owned()))
            }
            _ => Ok(Answer::NotFound("it is not in that history".to_owned())),
        }
    }
}

fn commit(rev: &str) -> Result<String, Error> {
    let resolve = |name: &str| {
        git(&["rev-parse", "--verify", "--quiet", "--end-of-options", name])
            .map(|id| id.trim().to_owned())
    };
    // In two steps, because `:/text` would take a suffix for part of its text.
    let id = resolve(not_blank("the revision", rev)?)
        .and_then(|id| resolve(&format!("{id}^{{commit}}")));
    id.ok()
        .filter(|id| !id.starts_with('^'))
        .ok_or_else(|| Error::Unanswered(format!("{} names no commit in this clone", quoted(rev))))
}

fn git(arguments: &[&str]) -> Result<String, Error> {
    let output = run(arguments)?;
    if output.code == 0 {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(failure(&output))
    }
}

/// Git is kept from writing the index, fetching, and starting a file monitor, and shows true history.
fn run(arguments: &[&str]) -> Result<process::Output, Error> {
    let mut command = Command::new("git");
    command
        .args(["--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor=false"])
        .args(arguments);
    command.env("GIT_NO_LAZY_FETCH", "1").env_remove("GIT_LITERAL_PATHSPECS").stdin(Stdio::null());
    Ok(process::capture(command, TIMEOUT, MAX_OUTPUT)?)
}

fn failure(output: &process::Output) -> Error {
    let said = String::from_utf8_lossy(&output.stderr);
    Error::Unanswered(format!(
        "git failed: {}",
        said.lines().next().unwrap_or("it did not say why")
    ))
}
