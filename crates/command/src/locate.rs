//! A file as a CI service knows it: from the repository's root, with links resolved.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

pub(crate) struct Locator<'a> {
    /// Where paths start from.
    folder: &'a Path,
    /// That folder with no link in it, and the root. Found only if a format asks.
    real: OnceCell<(PathBuf, PathBuf)>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(folder: &'a Path) -> Self {
        Self { folder, real: OnceCell::new() }
    }

    /// A file outside the root keeps its absolute path.
    pub(crate) fn locate(&self, file: &Path) -> String {
        let (folder, root) = self.real.get_or_init(|| {
            let folder = self.folder.canonicalize().unwrap_or_else(|_| self.folder.to_owned());
            let root = system::git::root_of(&folder).unwrap_or(&folder).to_owned();
            (folder, root)
        });
        let named: PathBuf = folder.join(file).components().collect();
        let real = named
            .canonicalize()
            .ok()
            .filter(|real| real.starts_with(root) || !file.is_relative() || file.starts_with(".."))
            .unwrap_or(named);
        let path = system::sandbox::slashed(real.strip_prefix(root).unwrap_or(&real));
        if path.is_empty() { ".".to_owned() } else { path }
    }
}
