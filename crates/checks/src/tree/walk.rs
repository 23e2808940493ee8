//! Lists a folder's files, and what should be there and cannot be reached.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{Tree, TreeFile, Unreached};
use crate::{Error, Observer};

/// Git's own files, and the records, which quote what they say is absent.
const LEFT_OUT: [&str; 2] = [".git", ".evidence"];

pub(super) fn walk(observer: &Observer, folder: &Path, depth: usize) -> Result<Tree, Error> {
    let root = &observer.path(folder)?;
    fs::metadata(root).map_err(|error| Error::NoFolder(observer.shown(root).into(), error))?;
    let unreached = |path: &Path, is_folder, cause: String| Unreached {
        relative: path.strip_prefix(root).unwrap_or(path).to_owned(),
        is_folder,
        shown: observer.shown(path).to_owned(),
        cause,
    };
    let (mut tree, mut links) = (Tree::default(), Links::default());
    // Comparing bytes is several times quicker than comparing paths, and the same within a folder.
    let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
    let mut entries =
        WalkDir::new(root).follow_links(true).max_depth(depth).sort_by(by_name).into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => {
                let path = error.path().unwrap_or(root);
                let is_dead_link = path.is_symlink() && matches!(path.try_exists(), Ok(false));
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                tree.unreached.push(unreached(path, !is_dead_link, cause));
                continue;
            }
        };
        let is_folder = entry.file_type().is_dir();
        if is_folder && entry.depth() == depth {
            continue;
        }
        let mut is_taken = entry.depth() == 0 || LEFT_OUT.iter().all(|it| entry.file_name() != *it);
        if is_taken
            && entry.path_is_symlink()
            && let Err(error) = observer.path(observer.shown(entry.path()))
        {
            tree.unreached.push(unreached(entry.path(), is_folder, error.to_string()));
            is_taken = false;
        }
        if is_folder && !(is_taken && links.may_enter(&entry)) {
            entries.skip_current_dir();
        } else if !is_folder && is_taken {
            tree.files.push(TreeFile::new(entry, observer.budget.clone()));
        }
    }
    for (relative, omission) in observer.omissions(folder)? {
        let steps = relative.iter().count() + usize::from(omission.is_submodule);
        if steps <= depth && relative.iter().all(|step| LEFT_OUT.iter().all(|it| step != *it)) {
            let cause = omission.cause().to_owned();
            tree.unreached.push(unreached(&root.join(relative), omission.is_submodule, cause));
        }
    }
    Ok(Tree { has_links: !links.followed.is_empty(), ..tree })
}

/// The links to folders that a walk has met.
#[derive(Default)]
struct Links {
    /// The depths of those that it is inside.
    open: Vec<usize>,
    followed: HashSet<PathBuf>,
}

impl Links {
    /// Links within links can multiply without end, so those enter a folder only once.
    fn may_enter(&mut self, folder: &DirEntry) -> bool {
        self.open.retain(|&depth| depth < folder.depth());
        if folder.depth() == 0 || !folder.path_is_symlink() {
            return true;
        }
        self.open.push(folder.depth());
        let is_new =
            fs::canonicalize(folder.path()).map_or(true, |real| self.followed.insert(real));
        is_new || self.open.len() == 1
    }
}
