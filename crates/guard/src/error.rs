//! Why the guard gave no verdict, by whose fault it is.

use std::path::{Path, PathBuf};

use command::guard::{EventError, NoHome};
use diagnostics::Finding;
use diagnostics::format::line;
use diagnostics::wording::quoted;
use system::process;

use crate::sources::SourceError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(BadRequest),
    #[error(transparent)]
    Unanswered(NoAnswer),
    #[error(transparent)]
    Broken(Fault),
    #[error("the guard's state could not be used: {0}")]
    Store(#[from] rusqlite::Error),
}

impl Error {
    pub(crate) fn at(path: &Path, cause: impl Into<Fault>) -> Self {
        Self::Broken(Fault::At { path: path.to_owned(), source: Box::new(cause.into()) })
    }
}

impl From<document::ReadError> for Error {
    fn from(error: document::ReadError) -> Self {
        SourceError::from(error).into()
    }
}

impl From<SourceError> for Error {
    fn from(error: SourceError) -> Self {
        Self::Unanswered(NoAnswer::Source(error))
    }
}

impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// What is wrong with a caller's request.
#[derive(Debug, thiserror::Error)]
pub enum BadRequest {
    #[error("the request is not as expected: {0}")]
    Malformed(String),
    #[error("an extractor is configured, so no extraction may be given")]
    NeedlessExtraction,
    #[error(
        "no extractor is configured: set quarantine.extractor in guard.toml, or give the extraction, or content that is JSON"
    )]
    NoExtraction,
    #[error("there is no schema {}, only {known}", quoted(.name))]
    NoSchema { name: String, known: String },
    #[error("two keys are the same once they are sanitized")]
    SameKeys,
    #[error("the tool has no name")]
    NamelessTool,
    #[error("the member {} is not one of {}", quoted(.name), .known.join(", "))]
    UnknownMember { name: String, known: &'static [&'static str] },
    #[error("expected an object with a text `kind` and an object `fields`")]
    NoKindOrFields,
    #[error("`injection_suspected` is true or false")]
    NoBoolean,
    #[error("{0}")]
    Query(String),
    #[error("since: {0}")]
    Since(&'static str),
    #[error(transparent)]
    Event(EventError),
}

/// Why a source or the extractor gave nothing usable.
#[derive(Debug, thiserror::Error)]
pub enum NoAnswer {
    #[error("{}", scanner::secrets::redact(&.0.to_string()))]
    Source(#[source] SourceError),
    #[error("the extractor gave no answer: {0}")]
    Extractor(#[source] process::Error),
    #[error("the extractor gave no answer: it exited with {0}")]
    ExtractorExited(i64),
}

/// What is wrong with the settings or the state.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{}: {source}", .path.display())]
    At { path: PathBuf, source: Box<Fault> },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Text(#[from] text::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
    #[error(transparent)]
    Signature(#[from] scanner::signatures::Error),
    #[error("{}: {}", line::place(.0), .0.message)]
    Settings(Box<Finding>),
    #[error("this release reads only format 1")]
    SettingsFormat,
    #[error(transparent)]
    NoHome(#[from] NoHome),
    #[error("{}", Vec::from_iter(.0.iter().map(line::render)).join("; "))]
    Schema(Vec<Finding>),
    #[error("tools.allow: {0}")]
    ToolPattern(#[source] globset::Error),
    #[error("it is of format {0}; upgrade onrecord")]
    NewerFormat(i64),
    #[error("a stored alert is damaged: {0}")]
    DamagedAlert(#[source] serde_json::Error),
    #[error("the stored phase {} is not known", quoted(.0))]
    UnknownPhase(String),
    #[error("${0} is not set")]
    Unset(String),
}
