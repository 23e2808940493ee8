//! One digest of the files on which an item depends, for evidence that is not observed again.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use record::Watch;
use sha2::Digest;
use system::git::{Git, path_of};
use system::sandbox::slashed;
use text::Sha256;
use walkdir::WalkDir;

use crate::{EVIDENCE, Error, Workspace};

pub const EVERYTHING: &str = "**";
/// What test runners and linters write as they run, in a project that does not git-ignore it.
const CACHES: [&str; 8] = [
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".coverage",
    ".phpunit.result.cache",
    ".phpunit.cache",
];

/// The work tree at one moment. Each file is read once, whichever globs select it.
#[derive(Debug)]
pub struct Watcher<'w> {
    workspace: &'w Workspace,
    files: Option<Vec<PathBuf>>,
    digests: HashMap<PathBuf, Option<Sha256>>,
    joint: HashMap<Vec<String>, Watch>,
}

impl<'w> Watcher<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        Self { workspace, files: None, digests: HashMap::new(), joint: HashMap::new() }
    }

    /// The files that a glob matches, or that are in a folder which it matches.
    pub fn select(&mut self, globs: &[String]) -> Result<Vec<PathBuf>, Error> {
        let matchers: Vec<_> = globs
            .iter()
            .map(|glob| checks::selector(glob.trim_end_matches('/')))
            .collect::<Result<_, _>>()?;
        let files = match &mut self.files {
            Some(files) => files,
            unlisted => unlisted.insert(list(self.workspace)?),
        };
        let is_watched = |file: &&PathBuf| {
            file.ancestors()
                .filter(|path| !path.as_os_str().is_empty())
                .any(|path| matchers.iter().any(|glob| glob.is_match(path)))
        };
        Ok(files.iter().filter(is_watched).cloned().collect())
    }

    pub fn watch(&mut self, globs: &[String]) -> Result<Watch, Error> {
        if let Some(known) = self.joint.get(globs) {
            return Ok(known.clone());
        }
        let (files, workspace) = (self.select(globs)?, self.workspace);
        let unread = files.par_iter().filter(|file| !self.digests.contains_key(*file));
        let read = |file: &PathBuf| {
            digest(workspace, file)
                .map(|digest| (file.clone(), digest))
                .map_err(|error| Error::at(file, error))
        };
        let digests: Vec<_> =
            system::threads::in_pool(|| unread.map(read).collect::<Result<_, _>>())?;
        self.digests.extend(digests);
        let mut listing: Vec<_> = files
            .iter()
            .filter_map(|file| {
                Some(format!("{}\0{}\n", slashed(file), self.digests.get(file)?.as_ref()?))
            })
            .collect();
        listing.sort();
        let watch = Watch { globs: globs.to_vec(), sha256: text::sha256(listing.concat()) };
        self.joint.insert(globs.to_vec(), watch.clone());
        Ok(watch)
    }

    /// Like [`Self::watch`], after a command that began when `before` watched the same globs.
    ///
    /// If a file has changed since, other than `outputs` and caches, the command saw neither state
    /// for certain. That file is returned too, and the digest is one that no work tree has.
    pub(crate) fn watch_since(
        &mut self,
        before: &mut Self,
        globs: &[String],
        outputs: &[PathBuf],
    ) -> Result<(Watch, Option<PathBuf>), Error> {
        let (then, mut now) = (before.watch(globs)?, self.watch(globs)?);
        if then == now {
            return Ok((now, None));
        }
        let digest = |watcher: &Self, file: &PathBuf| watcher.digests.get(file).cloned().flatten();
        let is_output = |file: &PathBuf| {
            outputs.contains(file)
                || file.iter().any(|step| CACHES.iter().any(|cache| step == *cache))
        };
        let mut files = [before.select(globs)?, self.select(globs)?].concat().into_iter();
        let changed =
            files.find(|file| digest(before, file) != digest(self, file) && !is_output(file));
        if changed.is_some() {
            now.sha256 = text::sha256(format!("{} to {}", then.sha256, now.sha256));
        }
        Ok((now, changed))
    }
}

/// What a clone would have once everything is committed, less the records.
fn list(workspace: &Workspace) -> Result<Vec<PathBuf>, Error> {
    let mut files: Vec<PathBuf> = match &workspace.git {
        Some(git) => git.files(&["--cached", "--others", "--exclude-standard"])?,
        None => {
            let root = workspace.root();
            let entries =
                WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git");
            let entries: Vec<_> = entries.collect::<Result<_, _>>()?;
            let files = entries.iter().filter(|entry| !entry.file_type().is_dir());
            files
                .filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()))
                .collect()
        }
    };
    files.retain(|file| !file.starts_with(EVIDENCE));
    files.sort();
    files.dedup();
    Ok(files)
}

/// As git sees a file: a link is its target's name, and a submodule its commit and its edits. `None` if a clone
/// would have nothing there.
fn digest(workspace: &Workspace, file: &Path) -> io::Result<Option<Sha256>> {
    let path = workspace.root().join(file);
    let kind = match fs::symlink_metadata(&path) {
        Err(error) if system::sandbox::is_missing(&error) => {
            return Ok(None);
        }
        other => other?.file_type(),
    };
    if kind.is_symlink() {
        Ok(Some(text::sha256(slashed(&fs::read_link(path)?))))
    } else if kind.is_file() {
        content_digest(File::open(path)?).map(Some)
    } else {
        let staged = workspace
            .git
            .as_ref()
            .and_then(|git| git.object(&format!(":0:{}", slashed(file))).ok()?);
        let Some(staged) = staged else { return Ok(None) };
        let submodule = Git::in_folder(&path);
        let Some(commit) = submodule.commit("HEAD").ok().filter(|_| path.join(".git").exists())
        else {
            return Ok(Some(text::sha256(&*staged)));
        };
        let status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
        let status = Git::bytes(submodule.command(&status)).map_err(io::Error::other)?;
        let mut listing = commit.to_string();
        for name in status.split(|&byte| byte == 0).filter_map(|line| line.get(3..)) {
            let edited = file.join(path_of(name));
            let content = if workspace.root().join(&edited).join(".git").exists() {
                Git::in_folder(&workspace.root().join(&edited))
                    .commit("HEAD")
                    .ok()
                    .map(|id| id.to_string())
            } else {
                digest(workspace, &edited)?.map(|digest| digest.to_string())
            };
            listing += &format!("\n{}\0{}", slashed(&edited), content.unwrap_or_default());
        }
        Ok(Some(text::sha256(listing)))
    }
}

/// CRLF counts as LF, since git converts one to the other between machines.
fn content_digest(file: impl Read) -> io::Result<Sha256> {
    let (mut file, mut digest, mut held_cr) =
        (BufReader::with_capacity(64 << 10, file), sha2::Sha256::new(), false);
    while let piece @ [_, ..] = file.fill_buf()? {
        for part in piece.split_inclusive(|&byte| byte == b'\r') {
            if held_cr && !part.starts_with(b"\n") {
                digest.update(b"\r");
            }
            held_cr = part.ends_with(b"\r");
            digest.update(&part[..part.len() - usize::from(held_cr)]);
        }
        let length = piece.len();
        file.consume(length);
    }
    digest.update(if held_cr { "\r" } else { "" });
    Ok(<[u8; 32]>::from(digest.finalize()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cr_before_an_lf_is_dropped_wherever_a_read_ends() {
        let text = b"a\r\n\r\r\nb\rc\r";
        for cut in 0..text.len() {
            let digest = content_digest(text[..cut].chain(&text[cut..])).unwrap();
            assert_eq!(digest, text::sha256("a\n\r\nb\rc\r"));
        }
    }
}
