//! Why a record could not be read, written or observed.

use std::io;
use std::path::{Path, PathBuf};

use diagnostics::Finding;
use diagnostics::format::line;
use diagnostics::wording::{nearest_hint, quoted};
use record::files::MAX_BYTES;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", .path.display())]
    File { path: PathBuf, source: text::Error },
    /// A record or the policy is malformed.
    #[error("{}", line::render(.0))]
    Malformed(Box<Finding>),
    #[error(transparent)]
    Git(#[from] system::git::Error),
    #[error(transparent)]
    Sandbox(#[from] system::sandbox::Error),
    #[error(transparent)]
    Glob(#[from] checks::GlobError),
    #[error(transparent)]
    Walk(#[from] walkdir::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    NotStorable(#[from] checks::NotStorable),

    // Paths.
    #[error("{}: a record can only name a path that is Unicode", .0.display())]
    NotUnicode(PathBuf),
    #[error("the path is empty")]
    EmptyPath,
    #[error("{}: it lies outside the root, where nobody else could check it; copy it in", .0.display())]
    OutsideRoot(PathBuf),

    // The store.
    #[error("{}: it exists, and is never overwritten", .0.display())]
    FileExists(PathBuf),
    #[error("the record would be larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("both {} and {} have the id {id}", .first.display(), .second.display())]
    SharedId { id: String, first: PathBuf, second: PathBuf },
    #[error("no record has the id {}{}", quoted(.id), nearest_hint(.nearest.as_deref()))]
    NoSuchRecord { id: String, nearest: Option<String> },
    #[error("{}: the snapshot was altered; restore it from git, or refresh its record with --refetch", .0.display())]
    SnapshotAltered(PathBuf),
    #[error("{}: {}", .0.display(), text::conflict::CAUSE)]
    SnapshotInConflict(PathBuf),

    // Adding and amending.
    #[error(
        "give a claim and then a check, such as: onrecord add \"It is MIT\" quote LICENSE \"MIT License\""
    )]
    NoClaim,
    #[error("the id {} is not of the form [a-z0-9][a-z0-9._-]{{0,79}}", quoted(.0))]
    MalformedId(String),
    #[error("the record {0} exists; change it with `support` or `revise`, or give another --id")]
    IdTaken(String),
    #[error("--depends-on {0}: no other record in force has that id")]
    NoSuchDependency(String),
    #[error("{0} was changed while the check ran; revise it again")]
    ChangedDuringRevise(String),
    #[error("{message} [{rule}]")]
    BreaksRule { rule: &'static str, message: String },
    #[error("{}: it does not hold this record exactly once; keep one copy, and refresh again", .0.display())]
    NotOnce(PathBuf),
    #[error("{}: it was changed while its checks ran; refresh it again", .0.display())]
    ChangedDuringRefresh(PathBuf),
    #[error("there is no record to refresh; `onrecord add` writes one")]
    NothingToRefresh,
    #[error("{id} was retracted ({reason}); `onrecord revise` makes the claim anew")]
    Retracted { id: String, reason: String },
    #[error("--reason is blank")]
    BlankReason,
    #[error(
        "its record exists and says something else; use `onrecord revise` or `onrecord dispute`"
    )]
    SaysOtherwise,
    #[error("{}", .0.join("; "))]
    NotObserved(Vec<String>),
    #[error(
        "the quotation would not be found in the snapshot, from which secrets are removed; quote another part"
    )]
    QuotesSecret,
    #[error("--absent does not go with {0}, whose miss shows only that something differs")]
    NoAbsence(String),
    #[error("this can never be found, so it shows no absence: {0}")]
    NeverFound(&'static str),
    #[error("--pinned and --at are for files of the repository")]
    PinnedNoFile,
    #[error("--independent is for web sources; the lineage of others is computed")]
    IndependentNoUrl,
    #[error("--independent needs a reason")]
    IndependentNoReason,
    #[error("--watch {0} matches no file that git would keep")]
    WatchesNothing(String),
    #[error(
        "the command was not run, since {policy} does not allow it; its owner can add, under [commands]: {line}"
    )]
    CommandNotAllowed { policy: &'static str, line: String },

    // Pinned evidence.
    #[error("--pinned and --at need a git repository with a commit")]
    NoCommitToPin,
    #[error("{}: it leads through a link; pin {} instead", .path.display(), .real.display())]
    PinsLink { path: PathBuf, real: PathBuf },
    #[error("{}: --pinned needs a committed source, with no change since; commit it, or give --at REV", .0.display())]
    Uncommitted(PathBuf),
    #[error("it is pinned, but this is no git repository")]
    PinnedOutsideGit,
    #[error(
        "its commit is not in this shallow clone; run git fetch --unshallow, or check out with fetch-depth: 0"
    )]
    ShallowClone,
    #[error(transparent)]
    Scratch(#[from] system::scratch::Error),
}

impl Error {
    pub fn at(path: &Path, cause: impl Into<text::Error>) -> Self {
        Self::File { path: path.to_owned(), source: cause.into() }
    }
}

impl From<&Finding> for Error {
    fn from(finding: &Finding) -> Self {
        Self::Malformed(Box::new(finding.clone()))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}
