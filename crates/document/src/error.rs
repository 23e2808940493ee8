//! Why a source could not be read, or not all of it.

use std::error::Error;
use std::sync::Arc;

use crate::MAX_BYTES;
use crate::formats::Unsupported;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    NotText(Unsupported),
    #[error("it is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// With the text that it holds and does not show.
    #[error("the PDF could not be read: it has no text layer, so it needs OCR; give --ocr")]
    NoTextLayer { hidden: String },
    #[error(transparent)]
    Text(text::Error),
    #[error(transparent)]
    Format(#[from] FormatError),
}

impl From<text::Error> for ReadError {
    fn from(error: text::Error) -> Self {
        match error {
            text::Error::Binary => Self::NotText(Unsupported::Unknown),
            text::Error::TooLarge { .. } => Self::TooLarge,
            other => Self::Text(other),
        }
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::Text(error.into())
    }
}

/// What the module of one format found wrong. Each has an error type of its own.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct FormatError(Arc<dyn Error + Send + Sync>);

impl FormatError {
    pub fn new(error: impl Error + Send + Sync + 'static) -> Self {
        Self(Arc::new(error))
    }
}

/// What can be wrong with any file that has to be taken apart.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("it unpacks to more than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it is nested deeper than the limit of {0} levels")]
    TooDeep(usize),
    #[error("it is encrypted; save a copy without the protection")]
    Encrypted,
    #[error("a part is cut off; download or save it again")]
    CutOff,
    #[error("it lacks {0}")]
    Lacks(String),
    #[error("{0}; download or save it again")]
    Archive(#[from] zip::result::ZipError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Text(#[from] text::Error),
    #[error(transparent)]
    Xml(#[from] quick_xml::Error),
    #[error(transparent)]
    Entity(#[from] quick_xml::escape::EscapeError),
    #[error(transparent)]
    Other(#[from] FormatError),
}

#[derive(Debug, thiserror::Error)]
#[error("it cannot be read as {}: {}", .0.to_uppercase(), .1)]
struct Damaged(&'static str, #[source] Damage);

impl Damage {
    pub(crate) fn other(error: impl Error + Send + Sync + 'static) -> Self {
        FormatError::new(error).into()
    }

    /// `format` is the name of what was being read.
    pub(crate) fn of(self, format: &'static str) -> FormatError {
        FormatError::new(Damaged(format, self))
    }
}

/// Why a document may say more than its text. What is in the text stands, and a miss shows nothing.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Gap {
    #[error("the formula in {0} has no stored result; open the file in a spreadsheet and save it")]
    NotCalculated(String),
    #[error(
        "it is not known how {0} shows its value; quote that as it was typed, a date as 2027-05-09"
    )]
    NumberFormat(String),
    #[error("whether a part of it is shown depends on a condition")]
    Conditional,
    #[error("OCR can miss or misread words, so it shows no absence")]
    Ocr,
    #[error("{0} could not be read")]
    Part(String),
}
