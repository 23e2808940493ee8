//! The files of a repository, listed once for all the documents.

mod facts;
mod history;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use checks::{Declared, Observer};
use evidence::Workspace;
use evidence::watch::{EVERYTHING, Watcher};
use system::git::Git;
use system::sandbox::{Sandbox, slashed};
use system::scratch::Scratch;
use text::GitId;
use web::AddressPolicy;

pub(crate) use self::facts::{Facts, Wanted};
use self::history::History;
use crate::{Document, Error, path};

/// A larger file is not searched.
const MAX_BYTES: usize = 16 << 20;

/// What is read once, with `None` for what could not be.
type Cache<T> = Mutex<HashMap<String, Option<T>>>;

#[derive(Debug)]
pub struct Repository {
    sandbox: Sandbox,
    reach: AddressPolicy,
    pub(crate) git: Option<Git>,
    /// Where its history ends.
    pub(crate) tip: String,
    /// Those that git does not ignore, in order.
    pub(crate) files: Vec<String>,
    untracked: HashSet<String>,
    /// Files and folders.
    by_name: HashMap<String, Vec<String>>,
    texts: Cache<Arc<str>>,
    documents: Cache<Arc<Document>>,
    history: OnceLock<History>,
    dependencies: OnceLock<Vec<(String, Declared)>>,
    scratch: Option<Scratch>,
}

impl Repository {
    /// The work tree. Outside git, every file counts as tracked.
    pub fn of(workspace: &Workspace) -> Result<Self, Error> {
        let Some(git) = &workspace.git else {
            let files = Watcher::new(workspace).select(&[EVERYTHING.to_owned()])?;
            return Ok(Self::new(workspace, files.iter().map(|it| slashed(it)).collect()));
        };
        let listing = git.text(&[
            "ls-files",
            "-z",
            "-t",
            "--cached",
            "--deleted",
            "--others",
            "--exclude-standard",
        ])?;
        let entries = listing.split('\0').filter_map(|entry| entry.split_once(' '));
        let tagged = |tag| {
            HashSet::from_iter(entries.clone().filter(|it| it.0 == tag).map(|it| it.1.to_owned()))
        };
        let deleted: HashSet<String> = tagged("R");
        let files = entries
            .clone()
            .map(|(_, file)| file.trim_end_matches('/').to_owned())
            .filter(|it| !deleted.contains(it));
        Ok(Self { untracked: tagged("?"), ..Self::new(workspace, files.collect()) })
    }

    /// For when git cannot list the files. Only exact paths are found in it.
    pub fn unlisted(workspace: &Workspace) -> Self {
        Self::new(workspace, Vec::new())
    }

    /// As it is in `commit`, laid out in a scratch folder.
    pub(crate) fn at(workspace: &Workspace, git: &Git, commit: &GitId) -> Result<Self, Error> {
        let listing = git.text(&["ls-tree", "-r", "-z", "--name-only", commit])?;
        let files = Vec::from_iter(listing.split_terminator('\0').map(str::to_owned));
        let scratch =
            if files.is_empty() { Scratch::empty() } else { Scratch::of_commit(git, commit, ".") }?;
        let sandbox = Sandbox::of_commit(scratch.root(), git, commit)?;
        Ok(Self {
            sandbox,
            tip: commit.to_string(),
            scratch: Some(scratch),
            ..Self::new(workspace, files)
        })
    }

    fn new(workspace: &Workspace, mut files: Vec<String>) -> Self {
        files.sort_unstable();
        files.dedup();
        let (mut by_name, mut folders) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for file in &files {
            let new_folders =
                path::ancestors(path::parent(file)).take_while(|it| folders.insert(*it));
            for entry in new_folders.chain([&**file]) {
                by_name.entry(path::name(entry).to_owned()).or_default().push(entry.to_owned());
            }
        }
        Self {
            sandbox: workspace.sandbox.clone(),
            reach: workspace.reach,
            git: workspace.git.clone(),
            tip: "HEAD".to_owned(),
            files,
            untracked: HashSet::new(),
            by_name,
            texts: Mutex::default(),
            documents: Mutex::default(),
            history: OnceLock::new(),
            dependencies: OnceLock::new(),
            scratch: None,
        }
    }

    pub(crate) fn root(&self) -> &Path {
        self.sandbox.root()
    }

    pub(crate) fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub(crate) fn observer(&self) -> Observer {
        Observer::confined(self.reach, self.sandbox.clone(), Path::new(""))
    }

    pub(crate) fn tracked(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|file| !self.untracked.contains(*file)).map(String::as_str)
    }

    /// The files and folders whose paths end in `end`.
    pub(crate) fn ending_in<'r>(&'r self, end: &str) -> impl Iterator<Item = &'r str> + Clone {
        let named = self.by_name.get(path::name(end)).into_iter().flatten();
        named.filter(move |it| path::ends_with(it, end)).map(String::as_str)
    }

    pub(crate) fn is_file(&self, path: &str) -> bool {
        self.files.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
    }

    pub(crate) fn is_folder(&self, path: &str) -> bool {
        !self.below(path).is_empty()
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.is_file(path) || self.is_folder(path)
    }

    pub(crate) fn below(&self, folder: &str) -> &[String] {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let rest = &self.files[self.files.partition_point(|it| *it < prefix)..];
        &rest[..rest.partition_point(|it| it.starts_with(&prefix))]
    }

    /// Whether it is there, though git may ignore it or a link lead to it.
    pub(crate) fn is_on_disk(&self, path: &str) -> bool {
        self.sandbox.locate(Path::new(path)).is_ok_and(|real| self.root().join(real).exists())
    }

    /// Whether it lies in a submodule or behind a link, of which only the name is listed.
    pub(crate) fn is_beyond_listing(&self, path: &str) -> bool {
        let is_plain =
            |above: &str| self.root().join(above).symlink_metadata().is_ok_and(|it| it.is_file());
        path::ancestors(path::parent(path)).any(|above| self.is_file(above) && !is_plain(above))
    }

    pub(crate) fn text(&self, file: &str) -> Option<Arc<str>> {
        cached(&self.texts, file, || self.read(file).ok().map(Into::into))
    }

    /// A file of Markdown.
    pub(crate) fn document(&self, file: &str) -> Option<Arc<Document>> {
        cached(&self.documents, file, || {
            Some(Document::of_markdown(Path::new(file), self.read(file).ok()?).into())
        })
    }

    fn read(&self, file: &str) -> Result<String, Error> {
        let real = self.root().join(self.sandbox.admit(Path::new(file))?);
        Ok(text::read_file(&real, text::Charsets::Guess, MAX_BYTES)?)
    }

    /// Git is asked only once something is found missing.
    pub(crate) fn history(&self) -> &History {
        let is_work_tree = self.scratch.is_none();
        self.history.get_or_init(|| History::read(self.git.as_ref(), &self.tip, is_work_tree))
    }

    /// What all the manifests declare, each with its manifest.
    pub(crate) fn dependencies(&self) -> &[(String, Declared)] {
        const MANIFESTS: [&str; 6] = [
            "Cargo.toml",
            "go.mod",
            "package.json",
            "pom.xml",
            "pyproject.toml",
            "requirements.txt",
        ];
        self.dependencies.get_or_init(|| {
            let observer = self.observer();
            let of = |file: &str| {
                Vec::from_iter(
                    observer.declared(Path::new(file)).into_iter().map(|it| (file.to_owned(), it)),
                )
            };
            MANIFESTS.iter().flat_map(|name| self.ending_in(name)).flat_map(of).collect()
        })
    }
}

fn cached<T: Clone>(cache: &Cache<T>, key: &str, make: impl FnOnce() -> Option<T>) -> Option<T> {
    let lock = || cache.lock().unwrap_or_else(PoisonError::into_inner);
    let known = lock().get(key).cloned();
    known.unwrap_or_else(|| {
        let made = make();
        lock().insert(key.to_owned(), made.clone());
        made
    })
}
