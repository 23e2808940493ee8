//! `path:line` in running text, told apart from hosts, images and times.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use observe::Observer;
use regex::Regex;

use crate::Workspace;
use crate::recheck::Status;
use crate::recheck::typed::Reference;
use crate::watch::{EVERYTHING, Watcher};

/// A URL, or a name with lines after it.
static CANDIDATE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?<url>[a-zA-Z][a-zA-Z0-9+.-]*://[^\s<>\[\]]*)|(?<name>[\w./\\@+-]+)(?::L?|#L)[0-9]+(?:[-–]L?[0-9]+|:[0-9]+)?(?<more>\.[0-9]|[0-9A-Za-z])?").ok()
});

/// With one of these endings, a name that is nowhere is a missing file and not a host.
const ENDINGS: &str = "adoc bash bat c cc cfg clj cmake conf cpp cs css csv cxx dart env erl ex exs go gradle graphql h hpp hs htm html ini \
                       ipynb java jl js json jsonl jsx kt lock log lua m md mdx mjs mk ml nix php pl properties proto ps1 py pyi r rb rs rst \
                       scala scss sh sql svelte swift tex tf toml ts tsx txt vue xml yaml yml zig";
const BARE_NAMES: &[&str] = &["Dockerfile", "Gemfile", "Justfile", "LICENSE", "Makefile", "README"];

pub(super) struct Files<'w> {
    workspace: &'w Workspace,
    observer: Observer,
    /// The document's folder, from the root.
    folder: PathBuf,
    all: OnceCell<Vec<PathBuf>>,
}

/// A part of a text whose digits are no numbers of its sentence.
pub(super) enum Mention {
    Url,
    /// With what is wrong with it, if anything.
    Reference(Option<Status>),
}

impl<'w> Files<'w> {
    pub(super) fn beside(document: &Path, workspace: &'w Workspace) -> Self {
        let folder = document
            .parent()
            .filter(|folder| folder.is_relative())
            .unwrap_or(Path::new(""))
            .to_owned();
        Self { workspace, observer: workspace.observer(None), folder, all: OnceCell::new() }
    }

    pub(super) fn mentions(&self, text: &str) -> Vec<(Range<usize>, Mention)> {
        let mention = |found: regex::Captures<'_>| {
            let whole = found.get_match();
            let Some(name) = found.name("name") else { return Some((whole.range(), Mention::Url)) };
            // In a script without spaces, the words before a name run into it.
            let start = name
                .as_str()
                .char_indices()
                .rfind(|&(_, c)| text::token::is_unspaced(c))
                .map_or(0, |(at, c)| at + c.len_utf8());
            let start = if self.exists(Path::new(name.as_str())) { 0 } else { start };
            let fault = self
                .judge(&name.as_str()[start..], &whole.as_str()[name.len()..])
                .filter(|_| found.name("more").is_none())?;
            Some((whole.start() + start..whole.end(), Mention::Reference(fault)))
        };
        CANDIDATE
            .iter()
            .flat_map(|candidate| candidate.captures_iter(text))
            .filter_map(mention)
            .collect()
    }

    /// `None` if it is no reference. A name is looked for from the root, from the document, and
    /// then as the end of any file's path.
    fn judge(&self, name: &str, lines: &str) -> Option<Option<Status>> {
        let name = name.replace('\\', "/");
        let reference =
            |path: &Path| Reference::parse(&format!("{}{lines}", path.display()), self.workspace);
        let mut found: Vec<_> = [PathBuf::from(&name), self.folder.join(&name)]
            .into_iter()
            .filter(|path| self.exists(path))
            .take(1)
            .collect();
        if found.is_empty() {
            if !self.looks_like_a_file(&name) {
                return None;
            }
            let all = self.all.get_or_init(|| {
                Watcher::new(self.workspace).select(&[EVERYTHING.to_owned()]).unwrap_or_default()
            });
            found.extend(all.iter().filter(|file| file.ends_with(&name)).cloned());
        }
        found.extend(found.is_empty().then(|| PathBuf::from(&name)));
        let outside = || Some(Status::Withheld(format!("{name} is not in the repository")));
        let faults: Vec<_> = found
            .iter()
            .map(|path| {
                reference(path).map_or_else(outside, |reference| {
                    reference.fault(self.workspace, &self.observer)
                })
            })
            .collect();
        Some(if faults.iter().any(Option::is_none) {
            None
        } else {
            faults.into_iter().flatten().next()
        })
    }

    /// A folder named `redis` does not make `redis:7` a reference.
    fn exists(&self, path: &Path) -> bool {
        self.workspace
            .fence
            .locate(path)
            .is_ok_and(|real| self.workspace.root().join(real).is_file())
    }

    fn looks_like_a_file(&self, name: &str) -> bool {
        let (folder, last) = name.rsplit_once('/').unwrap_or(("", name));
        let ending = last.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
        let in_known_folder = !folder.is_empty()
            && self
                .workspace
                .fence
                .locate(Path::new(folder))
                .is_ok_and(|real| self.workspace.root().join(real).is_dir());
        in_known_folder
            || BARE_NAMES.contains(&last)
            || ending.is_some_and(|ending| {
                ENDINGS.split(' ').any(|known| known == ending)
                    || (!folder.is_empty() && ending.starts_with(char::is_alphabetic))
            })
    }
}
