//! The dependencies that a manifest declares, or a lock file holds. Each ecosystem has a module.

mod cargo;
mod go;
mod maven;
mod npm;
mod python;
mod version;

use std::path::Path;

use serde::Serialize;
use text::Charsets;

use crate::data::{self, Node};
use crate::{Error, Observer};

static FORMATS: [&Format; 12] = [
    &cargo::MANIFEST,
    &cargo::LOCK,
    &go::MODULE,
    &go::SUMS,
    &maven::POM,
    &npm::MANIFEST,
    &npm::LOCK,
    &npm::PNPM_LOCK,
    &npm::YARN_LOCK,
    &python::PYPROJECT,
    &python::LOCK,
    &python::REQUIREMENTS,
];

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(
        "it is not a known manifest or lock file, such as package.json; for other data files, use `value`"
    )]
    UnknownFormat,
    #[error("it has no {0}, so it is not a valid manifest or lock file")]
    Lacks(&'static str),
    #[error("line {0} is not a requirement")]
    Line(u64),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::own(fault)
    }
}

pub(crate) struct Format {
    /// Whether a file of this name is in the format.
    is_named: fn(&str) -> bool,
    pub(crate) ecosystem: &'static Ecosystem,
    /// It holds exact versions, and not requirements.
    pub(crate) is_lock: bool,
    read: fn(File<'_>) -> Result<Manifest, Error>,
}

/// How names and requirements are compared.
pub(crate) struct Ecosystem {
    pub(crate) name: &'static str,
    /// Given a declared name, and then the one that is asked for.
    pub(crate) same_name: fn(&str, &str) -> bool,
    /// Whether two requirements allow the same versions. `None` if either is not one of versions.
    pub(crate) same_requirement: fn(&str, &str) -> Option<bool>,
}

#[derive(Default)]
pub(crate) struct Manifest {
    pub(crate) dependencies: Vec<Dependency>,
    /// Why it may have more, if it may.
    pub(crate) gap: Option<String>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct Dependency {
    pub name: String,
    /// Empty for any version. `None` if it is given somewhere that was not read.
    pub requirement: Option<String>,
    /// As the file names it.
    pub(crate) section: String,
    /// It is optional, or only for building or developing the project.
    pub(crate) is_extra: bool,
    /// If it is not the manifest itself.
    pub(crate) file: Option<String>,
    pub(crate) line: u64,
}

impl Dependency {
    fn new(name: &str, requirement: &str, section: &str, line: u64) -> Self {
        let (name, section) = (name.to_owned(), section.to_owned());
        Self {
            name,
            requirement: Some(requirement.trim().to_owned()),
            section,
            is_extra: false,
            file: None,
            line,
        }
    }
}

impl FromIterator<Dependency> for Manifest {
    fn from_iter<I: IntoIterator<Item = Dependency>>(dependencies: I) -> Self {
        Self { dependencies: dependencies.into_iter().collect(), gap: None }
    }
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<&'static Self, Fault> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        FORMATS.into_iter().find(|format| (format.is_named)(&name)).ok_or(Fault::UnknownFormat)
    }

    pub(crate) fn read(&self, path: &Path, observer: &Observer) -> Result<Manifest, Error> {
        (self.read)(File { path, observer })
    }
}

impl Observer {
    /// What a manifest declares. Nothing, if it cannot be read.
    pub fn declared(&self, manifest: &Path) -> Vec<Dependency> {
        let read = || Format::of(manifest).ok()?.read(manifest, self).ok();
        read().unwrap_or_default().dependencies
    }
}

#[derive(Clone, Copy)]
struct File<'a> {
    path: &'a Path,
    observer: &'a Observer,
}

impl File<'_> {
    fn text(self) -> Result<String, Error> {
        self.observer.text(self.path, Charsets::Guess, data::MAX_BYTES)
    }

    fn data(self) -> Result<Node, Error> {
        Ok(self.observer.data(self.path)?.1.only_document()?)
    }
}

/// The lock files of Cargo and of Python's tools list packages with a name and a version.
fn locked(packages: &Node) -> Manifest {
    let of = |package: &Node| {
        let (name, version) = (package.get("name")?, package.get("version").and_then(Node::text));
        let locked = Dependency::new(name.text()?, "", "package", name.line);
        Some(Dependency { requirement: version.map(str::to_owned), ..locked })
    };
    packages.items().unwrap_or_default().iter().filter_map(of).collect()
}
