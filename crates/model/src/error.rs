//! What can go wrong with a model.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("no home folder is known: set ONRECORD_MODEL_DIR")]
    NoHome,
    #[error(
        "`{0}` is neither a folder nor a model that `onrecord model fetch` knows: large or base"
    )]
    Unknown(String),
    #[error("embed is the model for searching, and judges no claim: use large or base")]
    NoJudge,
    #[error("the model {name} is not in {}; run: onrecord model fetch {name}", .folder.display())]
    Missing { name: &'static str, folder: PathBuf },
    #[error("{} is damaged; run: onrecord model fetch {name}", .file.display())]
    Damaged { name: &'static str, file: PathBuf },
    #[error(
        "{from} is not the pinned file of {name}: its size or SHA-256 differs, so it was not kept"
    )]
    NotPinned { name: &'static str, from: String },
    #[error("HF_ENDPOINT is not a URL: {0}")]
    Endpoint(#[source] url::ParseError),
    #[error("{url}: {source}; {}", next_step(.source))]
    Download { url: String, source: web::Error },
    #[error("{}: {source}", .file.display())]
    File { file: PathBuf, source: io::Error },
    #[error("{} cannot be used: {why}", .file.display())]
    Unusable { file: PathBuf, why: String },
    #[error("the text could not be split into tokens: {0}")]
    Tokens(tokenizers::Error),
    #[error("the claim has {tokens} tokens, and the limit is {limit}")]
    LongClaim { tokens: usize, limit: usize },
    #[error("the evidence is larger than the limit of {} KiB", .limit >> 10)]
    LongEvidence { limit: usize },
    #[error("a matrix product failed: {0}")]
    Product(#[from] rten_gemm::GemmError),
    #[error("the model gave no numbers")]
    NotANumber,
}

impl Error {
    /// For `map_err`.
    pub(crate) fn at(file: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::File { file: file.to_owned(), source }
    }

    pub(crate) fn unusable(file: &Path, why: impl ToString) -> Self {
        Self::Unusable { file: file.to_owned(), why: why.to_string() }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

fn next_step(error: &web::Error) -> &'static str {
    match error {
        web::Error::Request(_) | web::Error::Body(_) | web::Error::Status(429 | 500..) => {
            "run the command again to resume"
        }
        _ => "check HF_ENDPOINT, or copy the files with --from",
    }
}
