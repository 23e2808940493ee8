//! Why a check has no answer.

use std::io;
use std::path::PathBuf;

use diagnostics::wording::counted;
use document::ReadError;
use system::{git, process, sandbox, scratch};

use crate::search::RegexError;
use crate::tree::GlobError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is blank")]
    Blank(&'static str),
    #[error("{0} must be at least 1")]
    Zero(&'static str),
    #[error("--timeout must be a positive number of seconds")]
    Timeout,
    #[error("with --ignore-case the text must be on one line")]
    CaseOverLines,
    #[error("could not read the file: {0}")]
    Text(#[from] text::Error),
    #[error("not found, but its encoding could only be guessed, as {0}; convert it to UTF-8")]
    GuessedEncoding(&'static str),
    #[error("{}: {}", .0.display(), .1)]
    NoFolder(PathBuf, #[source] io::Error),
    #[error("there is no text file to search; check the path and the filters")]
    NothingToSearch,
    #[error("{0}")]
    Omitted(system::checkout::Omission),
    #[error("it is a Git LFS pointer, and not the file; run git lfs pull")]
    LfsPointer,
    #[error("not found, but the words of a PDF are not its bytes; use quote")]
    Pdf,
    #[error(
        "not found as the file was typed, but it is there once the document is decoded; use quote"
    )]
    Encoded,
    #[error("not found, but the page is {0}")]
    Placeholder(&'static str),
    #[error("{} could not be searched, such as {first}; --exclude leaves a path out", counted(*.count, "path"))]
    Unsearched { count: u64, first: String },
    #[error("{}", diagnostics::wording::INTERNAL_FAILURE)]
    Panic,
    #[error(transparent)]
    Document(#[from] ReadError),
    #[error(transparent)]
    Regex(#[from] RegexError),
    #[error(transparent)]
    Glob(#[from] GlobError),
    #[error(transparent)]
    Process(#[from] process::Error),
    #[error(transparent)]
    Web(#[from] web::Error),
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error(transparent)]
    Sandbox(#[from] sandbox::Error),
    #[error(transparent)]
    Scratch(#[from] scratch::Error),
    /// One that only a single kind of check has, and declares in its module.
    #[error(transparent)]
    Own(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    pub(crate) fn own(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Own(Box::new(error))
    }
}
