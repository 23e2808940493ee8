//! Where a ledger is.

use std::fmt;
use std::path::{Path, PathBuf};

use super::Store;
use crate::{Error, Fault, Result};

#[derive(Clone)]
pub enum Location {
    File(PathBuf),
    /// A URL, which may hold a password.
    Postgres(String),
}

impl Location {
    pub fn of(given: &Path) -> Self {
        let is_url = |it: &&str| it.starts_with("postgres://") || it.starts_with("postgresql://");
        match given.to_str().filter(is_url) {
            Some(url) => Self::Postgres(url.to_owned()),
            None => Self::File(given.to_owned()),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(file) => Some(file),
            Self::Postgres(_) => None,
        }
    }

    /// Whether something is there, so that `init` would refuse.
    pub fn is_taken(&self) -> Result<bool> {
        match self {
            Self::File(file) => Ok(file.symlink_metadata().is_ok()),
            Self::Postgres(_) => Ok(Store::connect(self)?.engine.format()? > 0),
        }
    }

    pub(super) fn error(&self, fault: Fault) -> Error {
        Error::unable(fault).within(&format!("{self}: "))
    }
}

/// A URL is shown without its user, password and parameters.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(file) => file.display().fmt(f),
            Self::Postgres(url) => {
                let rest = url.split_once("://").unwrap_or_default().1;
                let place = rest.rsplit('@').next().unwrap_or_default();
                // An `@` in a parameter cannot be told from the one after a password.
                let is_clear = !rest[..rest.len() - place.len()].contains('?');
                let place = place.split('?').next().filter(|_| is_clear);
                write!(f, "postgres://{}", place.unwrap_or("…"))
            }
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_password_is_shown() {
        for (url, shown) in [
            ("postgresql://firm:se@cret@db:5432/firm?password=secret", "postgres://db:5432/firm"),
            ("postgres://db/firm?password=se@cret", "postgres://…"),
        ] {
            assert_eq!(Location::of(Path::new(url)).to_string(), shown);
        }
    }
}
