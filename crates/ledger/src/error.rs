//! Why an operation was not done: the ledger decided against it, or could not do it.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The ledger has decided against it.
    #[error("{1}")]
    Denied(Denial, String),
    #[error(transparent)]
    Unable(Arc<Fault>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Denial {
    /// It does not exist, or is behind a wall.
    Unknown,
    NotPermitted,
    NotInSource,
    Contaminated,
    Deleted,
    Held,
    /// The thing is not in a state that allows this.
    WrongState,
    PackChanged,
    OtherAction,
}

impl Denial {
    pub(crate) fn because(self, why: impl Into<String>) -> Error {
        Error::Denied(self, why.into())
    }
}

impl Error {
    pub(crate) fn unable(fault: impl Into<Fault>) -> Self {
        Self::Unable(Arc::new(fault.into()))
    }

    pub(crate) fn at(path: &Path, fault: impl Into<Fault>) -> Self {
        Self::unable(fault).within(&format!("{}: ", path.display()))
    }

    /// The one answer for what does not exist and for what is hidden.
    pub(crate) fn unknown(noun: &str, id: &str) -> Self {
        let id = if crate::tokens::has_token(id) { "by that name, which is a token" } else { id };
        Denial::Unknown
            .because(format!("there is no {noun} {}", diagnostics::wording::shortened(id, 80)))
    }

    pub(crate) fn within(self, place: &str) -> Self {
        match self {
            Self::Denied(denial, why) => Self::Denied(denial, format!("{place}{why}")),
            Self::Unable(fault) => {
                Self::unable(Fault::Within { place: place.to_owned(), source: fault })
            }
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::unable(Fault::Damaged(error))
    }
}

/// What is wrong with a request, or with the ledger.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{place}{source}")]
    Within { place: String, source: Arc<Fault> },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Text(#[from] text::Error),
    #[error(transparent)]
    Document(#[from] document::ReadError),
    #[error(transparent)]
    Quotation(#[from] checks::Error),
    #[error("the ledger could not be used: {0}")]
    Database(String),
    #[error("{0}")]
    Setting(&'static str),
    #[error("{0}")]
    Model(String),
    #[error("the request is malformed: {0}")]
    MalformedRequest(String),
    #[error("a transaction that began before the deletion, such as a backup, is still open")]
    OlderTransaction,
    #[error("only the owner of the ledger's tables can write them anew")]
    NotOwner,
    #[error(
        "a token lasts for a period such as 12h or 30d, of {} days at most",
        crate::tokens::MOST_DAYS
    )]
    TokenLife,
    #[error("a budget is from 1 to {}", crate::pack::LARGEST_BUDGET)]
    Budget,
    #[error("this database has no ledger; `init` makes one")]
    EmptyDatabase,
    #[error("this database has a ledger, which is never overwritten")]
    LedgerExists,
    #[error("the ledger is damaged: a row is missing")]
    MissingRow,
    #[error("the ledger is damaged: a value does not fit its column")]
    UnfitCell,
    #[error("{0} is blank")]
    Blank(&'static str),
    #[error("{what} is longer than the limit of {limit} characters")]
    TooLong { what: &'static str, limit: usize },
    #[error("{0}; --allow-unquotable keeps it all the same")]
    Unquotable(Arc<Fault>),
    #[error("it shows no text")]
    NoText,
    #[error(
        "it could not be read when it was ingested, so it was not screened; ingest the file by itself"
    )]
    NeverRead,
    #[error("its attachments are nested deeper than the limit of {0}")]
    NestedTooDeep(usize),
    #[error("the action is blank, or larger than the limit of {} MiB", .0 >> 20)]
    UnfitAction(usize),
    #[error("subject, predicate and value go together")]
    PartialFact,
    #[error("a confidence is from 0 to 1")]
    Confidence,
    #[error("give one quotation for each source")]
    UnpairedQuotation,
    #[error("there are more than the limit of {0} quotations")]
    TooManyQuotations(usize),
    #[error("{0} has a subject, a predicate and a value, so its successor needs them")]
    SuccessorWithoutFact(String),
    #[error("the query has more than the limit of {0} different words")]
    TooManyWords(u32),
    #[error("there is no such file; `init` makes a ledger")]
    NoFile,
    #[error("it is not a ledger")]
    NoLedger,
    #[error("a newer onrecord has changed the ledger")]
    ChangedByNewer,
    #[error("it is a ledger of format {format}, and this onrecord knows {known} at most")]
    NewerFormat { format: u32, known: u32 },
    #[error("the ledger is damaged: {0}")]
    Damaged(#[source] serde_json::Error),
    #[error("the ledger is damaged: {0} does not match its checksum")]
    Checksum(String),
    #[error("the ledger is damaged: an assertion has no status")]
    NoStatus,
    #[error("its folder does not exist")]
    NoFolder,
    #[error("it exists, and is never overwritten")]
    FileExists,
    #[error("it was interrupted, and nothing was written")]
    Interrupted,
    #[error("it is not the export of a ledger")]
    NoExport,
    #[error("the export was changed after it was written")]
    ExportAltered,
    #[error("the export is cut short")]
    ExportCutShort,
    #[error("a line is longer than the limit of {} MiB", .0 >> 20)]
    LineTooLong(usize),
    #[error("{0}")]
    BrokenChain(String),
    #[error(transparent)]
    MalformedLine(#[from] serde_json::Error),
    #[error("it names a table or a column that a ledger lacks")]
    UnknownColumn,
    #[error("it has a value that no column takes")]
    UnfitValue,
}

/// Whose fault it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blame {
    Request,
    /// One that the request needs, and that was not fetched or does not run.
    Model,
    Ledger,
}

impl Fault {
    pub(crate) fn blame(&self) -> Blame {
        match self {
            Self::Within { source, .. } | Self::Unquotable(source) => source.blame(),
            Self::Model(_) => Blame::Model,
            Self::Io(_)
            | Self::Database(_)
            | Self::Setting(_)
            | Self::OlderTransaction
            | Self::NotOwner
            | Self::MissingRow
            | Self::UnfitCell
            | Self::ChangedByNewer
            | Self::Damaged(_)
            | Self::Checksum(_)
            | Self::NoStatus
            | Self::Interrupted => Blame::Ledger,
            _ => Blame::Request,
        }
    }
}
