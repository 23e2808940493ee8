//! Text and nothing more: decoding, digests, tokens, sentences, numbers, folding and similarity.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

pub mod conflict;
pub mod date;
mod decode;
mod digest;
mod fold;
pub mod invisible;
mod labels;
mod likeness;
mod list;
pub mod magnitude;
pub mod negation;
pub mod number;
mod number_words;
mod position;
pub mod quantity;
mod reader;
pub mod sentence;
mod static_regex;
mod syntax;
pub mod token;
pub mod unit;

pub use decode::{Charsets, Encoding, UNDECODED, is_binary, is_plain};
pub use digest::{GitId, Sha256, is_commit_hash, sha256, sha256_of};
pub use fold::{collapse_spaces, fold, fold_char};
pub use invisible::{is_blank, trim_invisible};
pub use labels::{Labels, MARKDOWN_EXTENSIONS};
pub use likeness::WordPairs;
pub use list::{is_among, is_among_in_any_case};
pub use position::{LineIndex, line_around, span_of};
pub use reader::{Reader, decode, read_file};
pub use syntax::Syntax;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", with_next_step(.0))]
    Io(#[from] std::io::Error),
    #[error("not a regular file")]
    NotAFile,
    #[error("not text: it holds NUL bytes")]
    Binary,
    #[error("not text: it holds NUL bytes; if it is UTF-16, save it with a byte order mark")]
    NoByteOrderMark,
    #[error("not valid {encoding} at byte {offset}; save it as UTF-8")]
    Undecodable { encoding: &'static str, offset: u64 },
    #[error("larger than the limit of {} MiB", .limit >> 20)]
    TooLarge { limit: usize },
}

fn with_next_step(error: &std::io::Error) -> String {
    let is_missing = error.kind() == std::io::ErrorKind::NotFound;
    format!("{error}{}", if is_missing { "; check the path" } else { "" })
}
