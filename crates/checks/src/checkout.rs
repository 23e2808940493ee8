//! A checkout may lack what the repository has. A miss there is no absence, and no change.

use std::io::Read;
use std::path::{self, Path, PathBuf};

use system::checkout::{Omission, may_omit};
use system::sandbox::Sandbox;

use crate::tree::is_lfs_pointer;
use crate::{Error, Observer};

impl Observer {
    /// As [`Sandbox::omissions`]. With no sandbox, the repository is the one around `path`.
    pub(crate) fn omissions(&self, path: &Path) -> Result<Vec<(PathBuf, Omission)>, Error> {
        if let Some(sandbox) = &self.sandbox {
            return Ok(sandbox.omissions(path)?);
        }
        let Ok(path) = path::absolute(path) else { return Ok(Vec::new()) };
        let real = path.ancestors().find_map(|above| above.canonicalize().ok()).unwrap_or_default();
        match system::git::root_of(&real) {
            Some(root) if may_omit(root) => {
                Ok(Sandbox::around(root).map_err(text::Error::from)?.omissions(&path)?)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// An error if `path` is missing here, and git has it or may have it.
    pub fn confirm_checked_out(&self, path: &Path) -> Result<(), Error> {
        let omissions = if self.lacks(path) { self.omissions(path)? } else { Vec::new() };
        omissions.into_iter().next().map_or(Ok(()), |(_, omission)| Err(Error::Omitted(omission)))
    }

    /// An error if the file at `path` only points to its content.
    pub(crate) fn confirm_fetched(&self, path: &Path) -> Result<(), Error> {
        let mut head = Vec::new();
        let read = self.open(path).is_ok_and(|file| file.take(1024).read_to_end(&mut head).is_ok());
        if read && is_lfs_pointer(&head) { Err(Error::LfsPointer) } else { Ok(()) }
    }
}
