//! Keeps a check within one folder, since the paths in a record are untrusted.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use text::GitId;

use crate::checkout::{self, Omission};
use crate::git::{self, Git};

/// How many links to nowhere are followed, one after another.
const MAX_LINKS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} leads out of the root", .0.display())]
    Outside(PathBuf),
    #[error("{} is among git's or onrecord's own files, which are no evidence", .0.display())]
    OwnFile(PathBuf),
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    #[error("it is not known whether this checkout is whole: {0}")]
    Checkout(#[source] Arc<git::Error>),
}

#[derive(Clone, Debug)]
pub struct Sandbox {
    /// With no link in it.
    root: PathBuf,
    /// What is laid out in the root, if that is no work tree.
    commit: Option<(Git, GitId)>,
    /// Shared by its clones, so that git is asked once.
    omissions: Arc<OnceLock<Result<Vec<Omission>, Arc<git::Error>>>>,
}

impl Sandbox {
    pub fn around(root: &Path) -> io::Result<Self> {
        Ok(Self { root: fs::canonicalize(root)?, commit: None, omissions: Arc::default() })
    }

    /// For a folder in which a part of `commit` is laid out.
    pub fn of_commit(root: &Path, git: &Git, commit: &GitId) -> io::Result<Self> {
        Ok(Self { commit: Some((git.clone(), commit.clone())), ..Self::around(root)? })
    }

    /// What the checkout leaves out at, above or below `path`, each with the way to it from there.
    pub fn omissions(&self, path: &Path) -> Result<Vec<(PathBuf, Omission)>, Error> {
        let list = || match &self.commit {
            Some((git, commit)) => checkout::of_commit(git, commit),
            None if !self.root.join(".git").exists() => Ok(Vec::new()),
            // Git may be missing or refuse the folder, which must not stop a check of a whole checkout.
            None => checkout::of_work_tree(&self.root)
                .or_else(|error| (!checkout::may_omit(&self.root)).then(Vec::new).ok_or(error)),
        };
        let all = self.omissions.get_or_init(|| list().map_err(Arc::new));
        let (all, real) =
            (all.as_ref().map_err(|it| Error::Checkout(it.clone()))?, self.locate(path)?);
        let near = |omission: &Omission| {
            let within = real.starts_with(&omission.path).then_some(Path::new(""));
            Some((within.or(omission.path.strip_prefix(&real).ok())?.to_owned(), omission.clone()))
        };
        Ok(all.iter().filter_map(near).collect())
    }

    /// Whether the root holds a part of a commit, and is no work tree.
    pub fn is_commit(&self) -> bool {
        self.commit.is_some()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where `path` leads, relative to the root and with no link in it. It need not exist.
    pub fn locate(&self, path: &Path) -> Result<PathBuf, Error> {
        let real = resolve(&self.root.join(path), MAX_LINKS)
            .map_err(|cause| Error::Io(path.into(), cause))?;
        real.strip_prefix(&self.root).map(Path::to_owned).map_err(|_| Error::Outside(path.into()))
    }

    /// Like [`Self::locate`], for a source. `.git/` may hold credentials, and a record holds every
    /// text that its own check looks for.
    pub fn admit(&self, path: &Path) -> Result<PathBuf, Error> {
        let real = self.locate(path)?;
        let is_own = |step: &std::ffi::OsStr| {
            step.eq_ignore_ascii_case(".git") || step.eq_ignore_ascii_case(".evidence")
        };
        if real.iter().any(is_own) && !real.ends_with(".evidence/policy.toml") {
            return Err(Error::OwnFile(path.strip_prefix(&self.root).unwrap_or(path).into()));
        }
        Ok(real)
    }
}

/// `fs::canonicalize`, for a path whose end may be missing.
fn resolve(path: &Path, links: usize) -> io::Result<PathBuf> {
    let missing = match fs::canonicalize(path) {
        Err(error) if is_missing(&error) => error,
        found => return found,
    };
    let mut steps = path.components();
    let Some(last) = steps.next_back().filter(|_| links > 0) else { return Err(missing) };
    let mut real = resolve(steps.as_path(), links)?;
    match (last, fs::read_link(real.join(last))) {
        (Component::ParentDir, _) => drop(real.pop()),
        (_, Ok(target)) => return resolve(&real.join(target), links - 1),
        (_, Err(_)) => real.push(last),
    }
    Ok(real)
}

/// Whether `error` shows that nothing is at a path. Any other leaves that open.
pub fn is_missing(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// A path as it is stored and shown, with `/` on every system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
