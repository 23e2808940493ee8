//! New files that appear whole or not at all, for their owner alone, and never in another's place.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::{Error, Fault, Result};

/// For content that needs a name while it is made, as a database does.
pub(crate) fn create<T>(file: &Path, fill: impl FnOnce(&NamedTempFile) -> Result<T>) -> Result<T> {
    let folder = folder_for(file)?;
    let draft = tempfile::Builder::new().prefix(".onrecord-").tempfile_in(folder);
    let draft = draft.map_err(|error| Error::at(file, io::Error::from(error.kind())))?;
    let made = fill(&draft)?;
    let saved = draft.as_file().sync_all().and_then(|()| Ok(draft.persist_noclobber(file)?));
    saved.map_err(|error| Error::at(file, error))?;
    sync(folder);
    Ok(made)
}

/// The file is made only if `is_wanted` says so of what `fill` returns. The draft has no name, so not
/// even a kill leaves a part of it behind.
pub(crate) fn write_if<T>(
    file: &Path,
    is_wanted: fn(&T) -> bool,
    fill: impl FnOnce(&File) -> io::Result<T>,
) -> io::Result<T> {
    let folder = folder_for(file).map_err(io::Error::other)?;
    let draft = tempfile::tempfile_in(folder)
        .map_err(|error| io::Error::other(Error::at(file, io::Error::from(error.kind()))))?;
    let made = fill(&draft)?;
    if is_wanted(&made) {
        keep(draft, file, folder).map_err(io::Error::other)?;
    }
    Ok(made)
}

fn keep(mut draft: File, file: &Path, folder: &Path) -> Result<()> {
    if give_name(&draft, file).is_ok() {
        sync(folder);
    } else {
        create(file, |named| {
            let copied = draft.rewind().and_then(|()| io::copy(&mut draft, &mut named.as_file()));
            copied.map_err(|error| Error::at(file, error))
        })?;
    }
    Ok(())
}

#[cfg(target_os = "linux")]
fn give_name(draft: &File, file: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::PermissionsExt;

    use rustix::fs::{AtFlags, CWD, linkat};

    draft.set_permissions(PermissionsExt::from_mode(0o600)).and_then(|()| draft.sync_all())?;
    Ok(linkat(
        CWD,
        format!("/proc/self/fd/{}", draft.as_raw_fd()),
        CWD,
        file,
        AtFlags::SYMLINK_FOLLOW,
    )?)
}

#[cfg(not(target_os = "linux"))]
fn give_name(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn folder_for(file: &Path) -> Result<&Path> {
    if file.symlink_metadata().is_ok() {
        return Err(Error::at(file, Fault::FileExists));
    }
    let folder = file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    folder.is_dir().then_some(folder).ok_or_else(|| Error::at(file, Fault::NoFolder))
}

/// Windows cannot open a folder, and needs no such step.
fn sync(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_file_has_no_name_until_it_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let (file, entries) =
            (folder.path().join("export"), || folder.path().read_dir().unwrap().count());
        let meanwhile = write_if(
            &file,
            |_| true,
            |mut draft| {
                draft.write_all(b"all").unwrap();
                Ok(entries())
            },
        );
        assert_eq!((meanwhile.unwrap(), entries()), (0, 1));
        assert_eq!(std::fs::read(file).unwrap(), b"all");
    }
}
