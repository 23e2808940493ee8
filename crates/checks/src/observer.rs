//! Where checks look, what they may reach, and what they have already read.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;

use document::ocr::Language;
use system::process::{self, Output};
use system::sandbox::Sandbox;
use text::{Charsets, Reader, Sha256};
use web::{AddressPolicy, Download};

use crate::tree::{MemoryBudget, Tree};
use crate::{Check, Error, LoadedDocument, Observation, data};

/// A larger file is streamed for each check, and never held in memory.
const REMEMBERED_BYTES: u64 = 16 << 20;
/// How much of the trees that were searched is held in memory. The rest is read again for each check.
const TREE_BYTES: usize = 128 << 20;

/// Runs checks. One that is confined to a root reads, parses or runs each source once, so all its
/// answers are about the same bytes, and a source is only ever read anew by a new observer.
pub struct Observer {
    pub(crate) reach: AddressPolicy,
    pub(crate) sandbox: Option<Sandbox>,
    /// Where commands run, relative to the root.
    working_folder: PathBuf,
    files: Cache<PathBuf, Rc<[u8]>>,
    digests: Cache<PathBuf, Sha256>,
    /// By the stored form of a check that is costly.
    answers: Cache<String, Observation>,
    pub(crate) downloads: Cache<String, Rc<Download>>,
    /// By source.
    pub(crate) documents: Cache<String, Rc<LoadedDocument>>,
    /// By source, and then by language.
    pub(crate) recognized: Cache<String, Rc<Cache<Language, Rc<LoadedDocument>>>>,
    data: Cache<PathBuf, (&'static str, data::Node)>,
    /// `None` for a file that is too large, or no text.
    pub(crate) lines: Cache<PathBuf, Option<Rc<document::View>>>,
    /// By root and depth.
    pub(crate) trees: Cache<(PathBuf, usize), Rc<Tree>>,
    pub(crate) budget: MemoryBudget,
    /// By command, timeout and limit on output.
    pub(crate) outputs: Cache<(Vec<String>, std::time::Duration, u64), Rc<Output>>,
}

impl std::fmt::Debug for Observer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Observer").field("sandbox", &self.sandbox).finish_non_exhaustive()
    }
}

impl Observer {
    /// For one check, whose paths are the process's own.
    pub fn unconfined(reach: AddressPolicy) -> Self {
        Self {
            reach,
            sandbox: None,
            working_folder: PathBuf::new(),
            files: Cache::default(),
            digests: Cache::default(),
            answers: Cache::default(),
            downloads: Cache::default(),
            documents: Cache::default(),
            recognized: Cache::default(),
            data: Cache::default(),
            lines: Cache::default(),
            trees: Cache::default(),
            budget: MemoryBudget::default(),
            outputs: Cache::default(),
        }
    }

    /// For checks whose paths are relative to the root of `sandbox`.
    pub fn confined(reach: AddressPolicy, sandbox: Sandbox, working_folder: &Path) -> Self {
        Self {
            sandbox: Some(sandbox),
            working_folder: working_folder.into(),
            budget: MemoryBudget::of(TREE_BYTES),
            ..Self::unconfined(reach)
        }
    }

    pub fn run(&self, check: &Check) -> Observation {
        let is_shared = check.properties().is_costly && self.sandbox.is_some();
        let Some(Ok(key)) = is_shared.then(|| serde_json::to_string(check)) else {
            return check.observe(self);
        };
        let answer = self.answers.get(key, || Ok(check.observe(self)));
        answer.unwrap_or_else(|error| Observation::not_run(error.to_string()))
    }

    /// Where git is asked.
    pub(crate) fn root(&self) -> &Path {
        self.sandbox.as_ref().map_or(Path::new("."), Sandbox::root)
    }

    pub(crate) fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    /// The SHA-256 digest of a regular file.
    pub fn digest(&self, path: &Path) -> Option<Sha256> {
        self.try_digest(path).ok()
    }

    pub(crate) fn try_digest(&self, path: &Path) -> Result<Sha256, Error> {
        self.digests.get(path.to_owned(), || {
            Ok(text::sha256_of(self.open(path)?).map_err(text::Error::from)?)
        })
    }

    /// `path` as the operating system must be given it, if it may be read.
    pub(crate) fn path(&self, path: &Path) -> Result<PathBuf, Error> {
        let Some(sandbox) = &self.sandbox else { return Ok(path.to_owned()) };
        sandbox.admit(path)?;
        // An empty path names nothing, whereas joining it would name the root.
        Ok(if path.as_os_str().is_empty() { PathBuf::new() } else { sandbox.root().join(path) })
    }

    /// The reverse of [`Self::path`].
    pub(crate) fn shown<'p>(&self, path: &'p Path) -> &'p Path {
        self.sandbox
            .as_ref()
            .and_then(|sandbox| path.strip_prefix(sandbox.root()).ok())
            .unwrap_or(path)
    }

    /// Whether it is certain that nothing is at `path`.
    pub(crate) fn lacks(&self, path: &Path) -> bool {
        let is_missing = |error: io::Error| system::sandbox::is_missing(&error);
        self.path(path).is_ok_and(|path| fs::metadata(path).is_err_and(is_missing))
    }

    /// Opens a regular file. Anything else is refused unopened, since opening a FIFO can block.
    pub(crate) fn open(&self, path: &Path) -> Result<Input, Error> {
        if let Some(bytes) = self.files.known(path) {
            return Ok(Input::Memory(Cursor::new(bytes)));
        }
        let real = self.path(path)?;
        let metadata = fs::metadata(&real).map_err(text::Error::from)?;
        if !metadata.is_file() {
            return Err(text::Error::NotAFile.into());
        }
        if self.sandbox.is_none() || metadata.len() > REMEMBERED_BYTES {
            return Ok(Input::File(File::open(real).map_err(text::Error::from)?));
        }
        let read = || Ok(fs::read(real).map_err(text::Error::from)?.into());
        Ok(Input::Memory(Cursor::new(self.files.get(path.to_owned(), read)?)))
    }

    pub(crate) fn reader(&self, path: &Path, charsets: Charsets) -> Result<Reader<Input>, Error> {
        Reader::rereadable(|| self.open(path), charsets)
    }

    /// The whole text of a file, if it is at most `limit` bytes long.
    pub(crate) fn text(
        &self,
        path: &Path,
        charsets: Charsets,
        limit: usize,
    ) -> Result<String, Error> {
        let mut text = String::new();
        self.reader(path, charsets)?.read_rest(&mut text, limit)?;
        Ok(text)
    }

    pub(crate) fn may_be_encoded(&self, path: &Path) -> bool {
        let mut head = Vec::new();
        self.open(path).is_ok_and(|file| file.take(16 << 10).read_to_end(&mut head).is_ok())
            && document::formats::may_be_encoded_text(
                &head,
                &text::Labels::named(&path.to_string_lossy()),
            )
    }

    /// A data file, with the name of its format.
    pub(crate) fn data(&self, path: &Path) -> Result<(&'static str, data::Node), Error> {
        self.data
            .get(path.to_owned(), || data::parse(path, &document::read_bytes(self.open(path)?)?))
    }

    /// The folders that a file lies in, from its own up to the root.
    pub(crate) fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
        let whole = self.sandbox.is_none().then(|| fs::canonicalize(file).ok()).flatten();
        whole.as_deref().unwrap_or(file).ancestors().skip(1).map(Path::to_owned).collect()
    }

    /// A stored command gets no input, so that it does the same whoever runs it.
    pub(crate) fn command(&self, words: &[String]) -> Result<Command, Error> {
        let mut command = process::command(words)?;
        if let Some(sandbox) = &self.sandbox {
            command
                .current_dir(sandbox.root().join(sandbox.admit(&self.working_folder)?))
                .stdin(Stdio::null());
        }
        Ok(command)
    }
}

pub(crate) enum Input {
    File(File),
    Memory(Cursor<Rc<[u8]>>),
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Memory(bytes) => bytes.read(buffer),
        }
    }
}

/// Results that are worked out once. An error is not kept.
pub(crate) struct Cache<K, V>(RefCell<HashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub(crate) fn known<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: std::borrow::Borrow<Q>,
    {
        self.0.borrow().get(key).cloned()
    }

    pub(crate) fn values(&self) -> Vec<V> {
        self.0.borrow().values().cloned().collect()
    }

    pub(crate) fn get(&self, key: K, make: impl FnOnce() -> Result<V, Error>) -> Result<V, Error> {
        if let Some(value) = self.known(&key) {
            return Ok(value);
        }
        let value = make()?;
        self.0.borrow_mut().insert(key, value.clone());
        Ok(value)
    }
}
