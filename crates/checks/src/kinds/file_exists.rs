//! `file-exists`

use std::fs;
use std::io::{self};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use record::ClaimType;
use record::typed::label;
use serde::{Deserialize, Serialize};

use crate::arguments::tidy;
use crate::definition::{Answer, Observe, confirms};
use crate::near_hit::{NearHit, paths};
use crate::{
    Definition, Error, Matches, Observation, Observer, Operand, Properties, Reads, Target,
};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileExists {
    /// The file, folder or link
    pub path: PathBuf,
    /// What the path must be
    #[arg(long, value_enum, default_value_t)]
    #[serde(deserialize_with = "label")]
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Any,
    File,
    Directory,
    Symlink,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    path: String,
    required_kind: &'static str,
    observed_kind: Option<&'static str>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("the path is empty")]
    EmptyPath,
    #[error("could not look: {0}")]
    LookUp(#[source] io::Error),
}

impl Definition for FileExists {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: true,
            reads: Reads::Nothing,
            is_costly: false,
            runs_tests: false,
            limits: &[],
            claim_type: ClaimType::Code,
            confirms: confirms::RESULT,
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Path(&self.path)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![Operand::Path(&mut self.path)]
    }

    fn why_never_found(&self) -> Option<&'static str> {
        paths::why_never_found(&self.path)
    }

    fn near_hit(&self, _: &Observation, observer: &Observer) -> Option<NearHit> {
        match kind_of(&entry(observer, &self.path).ok()?).ok()? {
            "missing" => paths::near_hit(&self.path, observer),
            // A link to a file is a file to most who ask. Other kinds are asked for on purpose.
            "symlink" => Some(paths::exists("as a link", &self.path)),
            _ => None,
        }
    }

    fn scope(&self) -> String {
        format!("the path {}", self.source())
    }
}

impl Observe for FileExists {
    type Evidence = Evidence;
    const IS_LIGHT: bool = true;
    const READS_FILES: bool = false;

    fn claim(&self) -> String {
        match self.kind {
            Kind::Any => format!("{} exists", self.path.display()),
            kind => format!("{} is a {}", self.path.display(), name(kind)),
        }
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        (evidence.path, evidence.required_kind) = (tidy(&self.path), name(self.kind));
        if self.path.as_os_str().is_empty() {
            return Err(Error::own(Fault::EmptyPath));
        }
        let observed = kind_of(&entry(observer, &self.path)?)
            .map_err(|cause| Error::own(Fault::LookUp(cause)))?;
        evidence.observed_kind = Some(observed);
        Ok(match observed {
            "missing" => Answer::NotFound("nothing is at this exact path".to_owned()),
            _ if self.kind == Kind::Any || observed == name(self.kind) => {
                matches.saw(self.claim());
                Answer::Found(format!("its kind is {observed}"))
            }
            _ => Answer::NotFound(format!("it exists, but its kind is {observed}")),
        })
    }
}

/// Like [`Observer::path`], but a link at the end is not followed, so it may lead anywhere.
fn entry(observer: &Observer, path: &Path) -> Result<PathBuf, Error> {
    let named = path
        .file_name()
        .filter(|name| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()));
    match (&observer.sandbox, path.parent().zip(named)) {
        (Some(sandbox), Some((folder, name))) => {
            Ok(sandbox.root().join(sandbox.admit(folder)?).join(name))
        }
        _ => observer.path(path),
    }
}

fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Any => "any",
        Kind::File => "file",
        Kind::Directory => "directory",
        Kind::Symlink => "symlink",
    }
}

/// Only "no such entry" and "not a directory" show absence. A refused or looping look-up does not.
pub(crate) fn kind_of(path: &Path) -> io::Result<&'static str> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_symlink() => Ok(name(Kind::Symlink)),
        Ok(found) if found.is_file() => Ok(name(Kind::File)),
        Ok(found) if found.is_dir() => Ok(name(Kind::Directory)),
        Ok(_) => Ok("other"),
        Err(error) if system::sandbox::is_missing(&error) => Ok("missing"),
        Err(error) => Err(error),
    }
}
