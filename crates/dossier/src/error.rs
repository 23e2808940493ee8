//! Why no dossier was built, read or changed.

use std::path::Path;
use std::sync::Arc;

use diagnostics::Finding;
use diagnostics::format::line;
use diagnostics::wording::quoted;
use serde::Serialize;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The name could be either of two entities.
    #[error("{question}")]
    Ambiguous { question: String, choices: Vec<Choice> },
    #[error(transparent)]
    Refused(Refusal),
    #[error(transparent)]
    Unable(Fault),
}

#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    pub label: String,
    /// What to add to the command.
    pub answer: String,
}

impl Error {
    pub(crate) fn unable(fault: impl Into<Fault>) -> Self {
        Self::Unable(fault.into())
    }

    pub(crate) fn at(path: &Path, fault: impl Into<Fault>) -> Self {
        Self::Unable(Fault::At {
            place: path.display().to_string(),
            source: Box::new(fault.into()),
        })
    }

    pub(crate) fn which(name: &str, choices: Vec<Choice>) -> Self {
        Self::Ambiguous { question: format!("Which {name} is meant?"), choices }
    }
}

impl From<ledger::Error> for Error {
    fn from(error: ledger::Error) -> Self {
        match error {
            ledger::Error::Denied(..) => Self::Refused(Refusal::Ledger(error)),
            ledger::Error::Unable(fault) => Self::unable(fault),
        }
    }
}

/// What permissible use, or the ledger, forbids.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Ledger(ledger::Error),
    #[error("dossiers on people are switched off by `allow_people`")]
    NoPeople,
    #[error("{what} cannot be stored: with {term} it {reason}")]
    Unstorable { what: &'static str, term: String, reason: &'static str },
    #[error("nothing that was read shows a professional capacity, so nothing was stored{notes}")]
    NoCapacity { notes: String },
    #[error("an address at {host} holds a login or a key, and only public pages are read")]
    Login { host: String },
    #[error("in this ledger the actor {actor} needs a grant for the wall {wall}")]
    NoGrant { actor: &'static str, wall: &'static str },
}

/// What is wrong with the request, the settings, the store or every source.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{place}: {source}")]
    At { place: String, source: Box<Fault> },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Text(#[from] text::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Ledger(#[from] Arc<ledger::Fault>),
    #[error(transparent)]
    Model(#[from] evidence::entail::Error),
    #[error(transparent)]
    Page(#[from] diagnostics::format::template::Error),
    #[error("{}: {}", line::place(.0), .0.message)]
    Malformed(Box<Finding>),
    #[error("no source could be read, so nothing was stored{notes}")]
    NothingRead { notes: String },
    #[error("{} is no identifier at {adapter}", quoted(.id))]
    NoIdentifier { id: String, adapter: &'static str },
    #[error("{0} is blank")]
    Blank(&'static str),
    #[error("{what} is longer than the limit of {limit} characters")]
    TooLong { what: &'static str, limit: usize },
    #[error("{0} is not an http or https URL")]
    NoUrl(String),
    #[error("expected a list of {{predicate, value, quote, source}}")]
    NoList,
    #[error("it has more than the limit of {0} claims")]
    TooManyClaims(usize),
    #[error("claim {number} has no text for `{name}`")]
    NoMember { number: usize, name: String },
    #[error("no home folder is known: give --db")]
    NoHome,
    #[error("this release reads only format {0}")]
    SettingsFormat(u32),
    #[error("max_sources is from 1 to {0}")]
    MaxSources(u64),
    #[error("retention_days is at least 1")]
    NoRetention,
    #[error("contact is not an e-mail address")]
    Contact,
    #[error("give search_url or search_command, and not both")]
    TwoSearches,
    #[error("there is no such store; `onrecord dossier build` makes one")]
    NoStore,
    #[error("the name is at fault: {0}")]
    Name(#[source] ledger::UnfitName),
    #[error("a dossier is damaged: {0}")]
    Damaged(#[source] serde_json::Error),
    #[error("a dossier is damaged: a claim has no source")]
    ClaimWithoutSource,
    #[error("a dossier is of format {format}, and this onrecord knows {known} at most")]
    NewerFormat { format: u64, known: u32 },
    #[error("there is no snapshot {number}; the last is {last}")]
    NoSnapshot { number: u32, last: u32 },
    #[error("there is no dossier on {}; `onrecord dossier list` names them", quoted(.0))]
    NoDossier(String),
    #[error("--from must be before snapshot {0}")]
    NotEarlier(u32),
    #[error("to erase every snapshot of {} for good, add --yes", quoted(.0))]
    NotConfirmed(String),
    #[error("the built-in font cannot be read")]
    BuiltInFont,
    #[error("a font cannot be embedded: {0}")]
    Font(#[source] std::io::Error),
}
