//! Finding the skills in a tree, by the walk that Hermes makes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::hosts::hermes;
use crate::{MAX_BYTES, SKILL_MD};

const SKIPPED: &str = ".archive .git .github .hub .mypy_cache .nox .pytest_cache .ruff_cache .tox .venv __pycache__ node_modules site-packages venv";
/// Beside a `SKILL.md` these hold that skill's files, and never another skill.
const SUPPORT: [&str; 4] = ["assets", "references", "scripts", "templates"];

/// The files below `tree` that `wanted` picks by name, each once however many links lead to it.
/// An `Err` is a folder that could not be searched.
pub(crate) fn files(
    tree: &Path,
    wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> {
    let mut seen = HashSet::new();
    let is_entered = move |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        if !entry.file_type().is_dir() {
            return wanted(&name);
        }
        let is_skipped = text::is_among(SKIPPED, &name)
            || (SUPPORT.contains(&&*name) && entry.path().with_file_name(SKILL_MD).exists());
        (entry.depth() == 0 || !is_skipped) && seen.insert(entry.path().canonicalize().ok())
    };
    let walk = WalkDir::new(tree).follow_links(true).sort_by_file_name();
    walk.into_iter().filter_entry(is_entered).filter_map(|step| match step {
        Ok(entry) => (!entry.file_type().is_dir()).then(|| Ok(entry.into_path())),
        // A link to nowhere, or to a folder above, hides no skill.
        Err(error) if error.depth() > 0 && error.path().is_some_and(Path::is_symlink) => {
            error.path().filter(|path| path.ends_with(SKILL_MD)).map(|path| Ok(path.to_owned()))
        }
        Err(error) => Some(Err(error)),
    })
}

/// All in `trees` that Hermes would take for the skill `name`: a folder of that name, a skill that
/// gives itself that name, or a page of that name. With two it loads neither.
pub(crate) fn named(trees: &[PathBuf], name: &str) -> Vec<PathBuf> {
    let page = format!("{name}.md");
    let is_namesake = |file: &PathBuf| {
        let declared = || {
            let text = text::read_file(file, text::Charsets::Unicode, MAX_BYTES).ok()?;
            hermes::declared_name(&text)
        };
        file.ends_with(&page)
            || file.parent().is_some_and(|folder| folder.ends_with(name))
            || declared().is_some_and(|declared| declared == name)
    };
    let mut seen = HashSet::from([None]);
    let found = trees.iter().flat_map(|tree| files(tree, |file| file == SKILL_MD || file == page));
    found
        .flatten()
        .filter(|file| is_namesake(file) && seen.insert(file.canonicalize().ok()))
        .map(|file| match file.parent() {
            Some(folder) if file.ends_with(SKILL_MD) => folder.to_owned(),
            _ => file,
        })
        .collect()
}

pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Whether `path` is in `tree`, by the way that it is spelt or by where it really is.
pub(crate) fn is_within(path: &Path, tree: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let Ok(tree) = tree.canonicalize() else {
        // It may be yet to be made.
        return std::path::absolute(tree).is_ok_and(|tree| path.starts_with(tree));
    };
    let spelt = path.ancestors().take_while(|above| !above.ends_with(".."));
    spelt.filter_map(|above| above.canonicalize().ok()).any(|real| real.starts_with(&tree))
}
