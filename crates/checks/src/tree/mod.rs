//! The files below a folder. An observer walks each folder once, for all the checks that ask about it.
//!
//! Hidden and git-ignored files count: an absence that skipped them would not be one.

mod content;
mod coverage;
mod file;
mod glob;
mod walk;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rayon::prelude::*;
use system::git::Git;
use system::sandbox::{Sandbox, slashed};
use system::threads::in_pool;

pub(crate) use self::content::{is_lfs_pointer, texts_within};
pub(crate) use self::coverage::{Coverage, Gaps};
pub(crate) use self::file::{MemoryBudget, TreeFile};
pub use self::glob::{GlobError, selector, split};
pub(crate) use self::glob::{Selection, depth_of, glob};
use crate::search::Pattern;
use crate::{Error, Match, Observer};

/// How many files are named in each list of the evidence. All are counted.
pub(crate) const LISTED: usize = 20;
/// For the scope of a search.
pub(crate) const SKIPPED: &str = "pictures and other binary files are skipped";

#[derive(Default)]
pub(crate) struct Tree {
    /// In order of name.
    files: Vec<TreeFile>,
    unreached: Vec<Unreached>,
    /// Links to folders may give one file several paths.
    has_links: bool,
}

/// A file or a folder that belongs to a tree, and is not there to be read.
struct Unreached {
    /// From the tree's root.
    relative: PathBuf,
    is_folder: bool,
    shown: PathBuf,
    cause: String,
}

impl Observer {
    /// What is below `root`, down to `depth`.
    pub(crate) fn tree(&self, root: &Path, depth: usize) -> Result<Rc<Tree>, Error> {
        self.trees.get((root.to_owned(), depth), || Ok(Rc::new(walk::walk(self, root, depth)?)))
    }

    /// `selection` of the tree at `root`, as `--exclude` and `--tracked` leave it.
    pub(crate) fn narrow(
        &self,
        mut selection: Selection,
        root: &Path,
        exclude: &[String],
        tracked: bool,
    ) -> Result<Selection, Error> {
        exclude.iter().try_for_each(|glob| selection.exclude(glob))?;
        // All that a commit has is tracked.
        if tracked && !self.sandbox.as_ref().is_some_and(Sandbox::is_commit) {
            let root = self.path(root)?;
            let folder =
                if root.is_dir() { root } else { Path::new(".").join(&root).with_file_name("") };
            let files = Git::in_folder(&folder).files(&["--recurse-submodules"])?;
            selection.tracked = Some(files.into_iter().collect());
        }
        Ok(selection)
    }
}

impl Tree {
    /// Each file is listed once, whatever links lead to it.
    pub(crate) fn select(&self, selection: &Selection) -> (Vec<&TreeFile>, Gaps) {
        // To cut the root off each path would take longer than to search a small file.
        let is_selected =
            |file: &&TreeFile| selection.is_everything() || selection.has(file.relative());
        let mut files = Vec::from_iter(self.files.iter().filter(is_selected));
        if self.has_links {
            let mut places = HashSet::new();
            let place =
                |file: &Path| Some(fs::canonicalize(file.parent()?).ok()?.join(file.file_name()?));
            files.retain(|file| place(&file.path).is_none_or(|place| places.insert(place)));
        }
        let mut gaps = Gaps::default();
        for Unreached { relative, is_folder, shown, cause } in &self.unreached {
            if selection.has(relative) || (*is_folder && selection.reaches(relative)) {
                gaps.note_unreadable(shown, cause);
            }
        }
        (files, gaps)
    }
}

/// The first line of `files` that matches, of those that can be read.
pub(crate) fn first_match(
    files: &[&TreeFile],
    pattern: &Pattern,
    observer: &Observer,
) -> Option<Match> {
    let hit_in = |file: &&TreeFile| Some((file.path.clone(), file.first_hit(pattern).ok()??));
    let (path, hit) = in_pool(|| files.par_iter().find_map_first(hit_in))?;
    Some(hit.to_match(Some(slashed(crate::arguments::tidy(observer.shown(&path)).as_ref()))))
}
