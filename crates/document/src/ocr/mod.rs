//! The words in pictures and scanned pages, as the tesseract program recognises them. It is started
//! by a child process of ours, whose limits on time and memory it shares.

mod tesseract;

use std::io;
use std::str::FromStr;
use std::time::Duration;

pub use self::tesseract::run_tesseract;
use serde::{Deserialize, Serialize};

use crate::builder::{Builder, Style};
use crate::formats::picture;
use crate::{Damage, Document, FormatError, Gap, ReadError, child};

/// On this argument, every binary that reads documents is the child.
pub const CHILD_VERB: &str = "internal-ocr";

const MAX_PAGES: usize = 200;
const TIME_FOR_A_PAGE: Duration = Duration::from_secs(60);

/// As tesseract names it: `eng`, or `deu+fra` for two.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Language(String);

impl Default for Language {
    fn default() -> Self {
        Self("eng".to_owned())
    }
}

impl TryFrom<String> for Language {
    type Error = Error;

    /// tesseract takes it for a file's name, and it may come from a record.
    fn try_from(name: String) -> Result<Self, Error> {
        let is_name = |it: &str| {
            !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
        };
        if name.split('+').all(is_name) { Ok(Self(name)) } else { Err(Error::LanguageName) }
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        name.to_owned().try_into()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a language is tesseract's code for it, such as eng, or deu+fra for two")]
    LanguageName,
    #[error(
        "the tesseract program is not on the PATH; install it with `apt install tesseract-ocr`, `brew install tesseract` or `winget install UB-Mannheim.TesseractOCR`"
    )]
    NotInstalled,
    #[error(
        "tesseract lacks the language {0}; install it with `apt install tesseract-ocr-{0}` or `brew install tesseract-lang`"
    )]
    NoLanguage(String),
    #[error("it has more than the limit of {MAX_PAGES} pages with pictures")]
    TooManyPages,
    #[error("the picture is broken, or needs more than the limit of memory (tesseract: {0})")]
    Failed(String),
    #[error("could not run tesseract: {0}")]
    Io(#[from] io::Error),
}

#[derive(Debug, thiserror::Error)]
#[error("OCR failed: {0}")]
struct Failed(#[source] FormatError);

/// What the child is to do with the bytes that it is given.
#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub language: Language,
    /// Of a PDF. None for a picture.
    pub pages: Vec<PageRequest>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PageRequest {
    /// From 0.
    pub index: usize,
    /// Its text is known, and must not be misread beside that.
    pub only_pictures: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Page {
    /// With a mark in place of each word that is doubtful.
    text: String,
    /// With those words, if there are any.
    with_doubtful: Option<String>,
}

impl Page {
    /// Writes it as the page `number`, or the rest of it.
    pub(crate) fn write(&self, number: u64, builder: &mut Builder) -> Result<(), Damage> {
        builder.go_to(number, Some(format!("page {number}, {LABEL}")));
        builder.write(&self.text, Style::SHOWN)?;
        builder.note_gap(|| Gap::Ocr);
        Ok(())
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// For the guard, since a model may read what tesseract doubts.
    pub(crate) fn into_part(self) -> Option<Document> {
        self.with_doubtful.map(Document::plain)
    }
}

/// How the label of recognised text ends.
pub(crate) const LABEL: &str = "as recognised by OCR";

/// A page for each that is asked for, or for each in the picture.
pub(crate) fn recognize(bytes: &[u8], request: &Request) -> Result<Vec<Page>, FormatError> {
    let pages = request.pages.len().max(1);
    let answer = match pages > MAX_PAGES {
        true => Err(FormatError::new(Error::TooManyPages)),
        false => child::ask_with(CHILD_VERB, request, bytes, TIME_FOR_A_PAGE * pages as u32)
            .map_err(FormatError::new),
    };
    answer.map_err(|cause| FormatError::new(Failed(cause)))
}

pub(crate) fn read_picture(bytes: &[u8], language: &Language) -> Result<Document, ReadError> {
    let pages = recognize(bytes, &Request { language: language.clone(), pages: Vec::new() })?;
    let mut builder = Builder::default();
    builder.note_gap(|| Gap::Ocr);
    let written = (1..).zip(&pages).try_for_each(|(number, page)| page.write(number, &mut builder));
    written.map_err(|damage| damage.of(picture::FORMAT.name))?;
    let mut document = builder.finish(&picture::FORMAT);
    document.parts = pages.into_iter().filter_map(Page::into_part).collect();
    Ok(document)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_no_path_and_no_option() {
        for name in ["", "../eng", "-c", "eng+", "eng deu"] {
            assert!(name.parse::<Language>().is_err(), "{name}");
        }
        assert!("chi_sim+eng".parse::<Language>().is_ok());
    }
}
