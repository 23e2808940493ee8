//! Brings a model's files from a hub or a folder. A file gets its name only once its digest is the
//! pinned one, and until then it is a `.part` that the next run goes on with.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use diagnostics::Progress;
use url::Url;
use web::{AddressPolicy, Fetcher, Reply};

use crate::Error;
use crate::catalogue::{Pin, PinnedFile};
use crate::store::{is_intact, partial};

const HUB: &str = "https://huggingface.co";
/// For one request. Another follows for as long as each brings something.
const TIMEOUT: Duration = Duration::from_secs(300);
/// The step of the progress bar.
const MEGABYTE: u64 = 1_000_000;

#[derive(Debug)]
pub(crate) enum Origin {
    /// With the addresses that a redirect to another host may lead to.
    Hub(Url, AddressPolicy),
    Folder(PathBuf),
}

impl Origin {
    pub(crate) fn hub(reach: AddressPolicy) -> Result<Self, Error> {
        let endpoint = std::env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty());
        let base = format!("{}/", endpoint.as_deref().unwrap_or(HUB).trim_end_matches('/'));
        Ok(Self::Hub(Url::parse(&base).map_err(Error::Endpoint)?, reach))
    }
}

/// Returns whether anything had to be fetched.
pub(crate) fn fetch(
    pin: &Pin,
    origin: &Origin,
    folder: &Path,
    progress: &dyn Progress,
) -> Result<bool, Error> {
    fs::create_dir_all(folder).map_err(Error::at(folder))?;
    progress.begin(pin.files.iter().map(|file| file.bytes / MEGABYTE).sum());
    let mut fetched = false;
    for file in pin.files {
        progress.working_on(file.name);
        let (path, mut shown) = (folder.join(file.name), 0);
        let mut show = |bytes: u64| {
            (shown..bytes.min(file.bytes) / MEGABYTE).for_each(|_| progress.advance());
            shown = shown.max(bytes / MEGABYTE);
        };
        if !is_intact(&path, file)? {
            Part::open(folder, file, &mut show)?.complete(pin, origin, &path)?;
            fetched = true;
        }
        show(file.bytes);
    }
    Ok(fetched)
}

/// A file that is being fetched. It is locked against another run.
struct Part<'a> {
    pinned: &'a PinnedFile,
    path: PathBuf,
    file: File,
    length: u64,
    show: &'a mut dyn FnMut(u64),
}

impl<'a> Part<'a> {
    fn open(
        folder: &Path,
        pinned: &'a PinnedFile,
        show: &'a mut dyn FnMut(u64),
    ) -> Result<Self, Error> {
        let path = partial(folder, pinned);
        let open = || {
            let mut file = File::options().create(true).truncate(false).write(true).open(&path)?;
            file.lock()?;
            Ok((file.seek(io::SeekFrom::End(0))?, file))
        };
        let (length, file) = open().map_err(Error::at(&path))?;
        Ok(Self { pinned, path, file, length, show })
    }

    fn complete(mut self, pin: &Pin, origin: &Origin, destination: &Path) -> Result<(), Error> {
        // Another run may have finished it while this one waited for the lock.
        if is_intact(destination, self.pinned)? {
            let _ = fs::remove_file(&self.path);
            return Ok(());
        }
        let is_resumed = self.length > 0;
        let mut from = self.fill(pin, origin)?;
        let mut is_pinned = is_intact(&self.path, self.pinned)?;
        // What was there before may be what is wrong.
        if !is_pinned && is_resumed {
            self.restart()?;
            from = self.fill(pin, origin)?;
            is_pinned = is_intact(&self.path, self.pinned)?;
        }
        if !is_pinned {
            fs::remove_file(&self.path).map_err(Error::at(&self.path))?;
            return Err(Error::NotPinned { name: pin.name, from });
        }
        let finish = self.file.sync_all().and_then(|()| fs::rename(&self.path, destination));
        finish.map_err(Error::at(destination))
    }

    /// Returns where the bytes came from.
    fn fill(&mut self, pin: &Pin, origin: &Origin) -> Result<String, Error> {
        match origin {
            Origin::Folder(folder) => {
                let source = folder.join(self.pinned.name);
                let input = File::open(&source).map_err(Error::at(&source))?;
                self.restart()?;
                self.append(input, Error::at(&source))?;
                Ok(source.display().to_string())
            }
            Origin::Hub(hub, reach) => {
                let path =
                    format!("{}/resolve/{}/{}", pin.repository, pin.revision, self.pinned.name);
                let url = hub.join(&path).map_err(Error::Endpoint)?;
                while self.length < self.pinned.bytes {
                    let before = self.length;
                    match self.download(&url, *reach) {
                        Err(Error::Download { .. }) if self.length > before => {}
                        Err(error) => return Err(error),
                        Ok(()) => break,
                    }
                }
                Ok(without_password(&url))
            }
        }
    }

    fn download(&mut self, url: &Url, reach: AddressPolicy) -> Result<(), Error> {
        let failed = |source| Error::Download { url: without_password(url), source };
        let reply = get_from(url, self.length, reach).map_err(failed)?;
        match reply.status {
            206 => {}
            // The server knows no ranges.
            200 => self.restart()?,
            status => return Err(failed(web::Error::Status(status))),
        }
        self.append(reply.into_reader(), |error| failed(error.into()))
    }

    /// Takes at most one byte more than is pinned.
    fn append(
        &mut self,
        input: impl Read,
        unread: impl Fn(io::Error) -> Error,
    ) -> Result<(), Error> {
        let mut input = input.take((self.pinned.bytes + 1).saturating_sub(self.length));
        let mut buffer = vec![0; 256 << 10];
        while let length @ 1.. = input.read(&mut buffer).map_err(&unread)? {
            self.file.write_all(&buffer[..length]).map_err(Error::at(&self.path))?;
            self.length += length as u64;
            (self.show)(self.length);
        }
        Ok(())
    }

    fn restart(&mut self) -> Result<(), Error> {
        self.length = 0;
        self.file.set_len(0).and_then(|()| self.file.rewind()).map_err(Error::at(&self.path))
    }
}

/// The hub is the user's own choice, as a proxy is, and may be a mirror on a private network. Where
/// it redirects to is not.
fn get_from(url: &Url, offset: u64, reach: AddressPolicy) -> Result<Reply, web::Error> {
    let mut headers = vec![("accept-encoding", "identity".to_owned())];
    headers.extend((offset > 0).then(|| ("range", format!("bytes={offset}-"))));
    web::follow(url.clone(), |next| {
        let reach = if next.origin() == url.origin() { AddressPolicy::Anywhere } else { reach };
        Fetcher::new(reach).ask(next, &headers, TIMEOUT)
    })
}

fn without_password(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

#[cfg(test)]
mod tests;
