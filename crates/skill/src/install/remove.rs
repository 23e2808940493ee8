//! Undoes an install.

use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use crate::error_at;
use crate::folder::Folder;
use crate::manifest::{self, Manifest, Writer};

/// Removes the files that are as onrecord wrote them, and returns the names of the others.
/// `None` if onrecord installed nothing there.
pub fn uninstall(root: &Path) -> io::Result<Option<Vec<String>>> {
    let Some(manifest) =
        Manifest::read(root).ok().flatten().filter(|it| it.written_by == Writer::Install)
    else {
        return Ok(None);
    };
    let remove = |file: &Path| fs::remove_file(file).map_err(|error| error_at(file, error));
    let mut kept = Vec::new();
    for (name, state) in Folder::open(root).map_err(|fault| error_at(root, fault))?.entries() {
        let file = root.join(&name);
        match manifest.files.get(&name) {
            Some(digest)
                if state.is_ok() && manifest::has_digest(&file, digest).unwrap_or(false) =>
            {
                remove(&file)?
            }
            _ if name == manifest::FILE => {}
            _ => kept.push(name),
        }
    }
    remove(&root.join(manifest::FILE))?;
    // A repository needs its empty folders.
    let is_in_git =
        |path: &Path| path.strip_prefix(root).is_ok_and(|it| it.iter().any(|step| step == ".git"));
    for entry in WalkDir::new(root)
        .contents_first(true)
        .into_iter()
        .flatten()
        .filter(|it| it.file_type().is_dir() && !is_in_git(it.path()))
    {
        // A folder that still holds something stays.
        let _ = if entry.file_name() == "__pycache__" {
            fs::remove_dir_all(entry.path())
        } else {
            fs::remove_dir(entry.path())
        };
    }
    Ok(Some(kept))
}
