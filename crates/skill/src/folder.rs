//! One skill's folder: the files that belong to it, and the paths that stay within it.

use std::ffi::OsStr;
use std::fs;
use std::io::{self};
use std::path::{Path, PathBuf};

use diagnostics::rule::UNREADABLE_INPUT;
use diagnostics::{Finding, Rule};
use walkdir::WalkDir;

/// What interpreters, package managers, git and file browsers leave in a folder that is in use.
const IGNORED: &str = ".DS_Store .git .mypy_cache .pytest_cache .ruff_cache .venv Thumbs.db __pycache__ desktop.ini node_modules";

pub(crate) struct Folder<'a> {
    pub(crate) root: &'a Path,
    /// The root with its links resolved.
    real: PathBuf,
}

/// A file's name from the root, with `/`, and what keeps it from being read as part of the skill.
pub(crate) type Entry = (String, Result<(), Fault>);

impl<'a> Folder<'a> {
    pub(crate) fn open(root: &'a Path) -> Result<Self, Fault> {
        Ok(Self { root, real: fs::canonicalize(root)? })
    }

    pub(crate) fn resolve(&self, name: impl AsRef<Path>) -> Result<PathBuf, Fault> {
        let real = fs::canonicalize(self.root.join(name))?;
        if real.starts_with(&self.real) { Ok(real) } else { Err(Fault::Escapes) }
    }

    /// Everything but folders and litter, in order. Links are followed while they stay inside.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        let name = |path: &Path| {
            let within = path.strip_prefix(&self.real).unwrap_or(path);
            system::sandbox::slashed(within)
        };
        let walk = WalkDir::new(&self.real).follow_links(true).min_depth(1).sort_by_file_name();
        let mut walk = walk.into_iter().filter_entry(|entry| !is_ignored(entry.file_name()));
        let mut entries = Vec::new();
        while let Some(step) = walk.next() {
            let entry = match step {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(&self.real).to_owned();
                    let fault = match error.into_io_error() {
                        Some(error) if !path.is_symlink() => Fault::from(error),
                        _ => Fault::Broken("is a link that leads nowhere, or in a circle"),
                    };
                    if !path.file_name().is_some_and(is_ignored) {
                        entries.push((name(&path), Err(fault)));
                    }
                    continue;
                }
            };
            let inside =
                if entry.path_is_symlink() { self.resolve(entry.path()).map(drop) } else { Ok(()) };
            let state = match (inside, entry.file_type()) {
                (Err(fault), kind) => {
                    if kind.is_dir() {
                        walk.skip_current_dir();
                    }
                    Err(fault)
                }
                (_, kind) if kind.is_dir() => continue,
                (_, kind) if kind.is_file() => Ok(()),
                _ => Err(Fault::Broken("is not a regular file")),
            };
            entries.push((name(entry.path()), state));
        }
        entries
    }
}

/// Editors' backups and swap files count too, and so do the halves of our own interrupted writes.
fn is_ignored(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    text::is_among(IGNORED, &name)
        || name.ends_with('~')
        || name.starts_with("._")
        || (name.starts_with('.') && name.ends_with(".swp"))
}

pub(crate) fn write(path: &Path, content: &str) -> io::Result<()> {
    system::save::replace(path, content).map_err(|error| crate::error_at(path, error))
}

#[derive(Debug)]
pub(crate) enum Fault {
    Missing,
    Escapes,
    Broken(&'static str),
    /// We could not look, which says nothing about the skill.
    Unknown(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if system::sandbox::is_missing(&error) { Self::Missing } else { Self::Unknown(error) }
    }
}

/// Completes a sentence about the path.
impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing => f.write_str("does not exist"),
            Self::Escapes => f.write_str("leads out of the skill's folder"),
            Self::Broken(why) => f.write_str(why),
            Self::Unknown(error) => write!(f, "could not be examined: {error}"),
        }
    }
}

impl Fault {
    /// `rule`, unless nothing is known.
    pub(crate) fn under(&self, rule: &'static Rule) -> &'static Rule {
        if matches!(self, Self::Unknown(_)) { &UNREADABLE_INPUT } else { rule }
    }

    pub(crate) fn finding(&self, rule: &'static Rule, file: &Path) -> Finding {
        Finding::in_file(self.under(rule), file, self.to_string())
    }
}
