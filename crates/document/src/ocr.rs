//! The words in pictures and scanned pages, as the tesseract program recognises them. It is started
//! by a child process of ours, whose limits on time and memory it shares.

use std::io::{self, Seek, Write};
use std::process::Command;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::builder::{Builder, Style};
use crate::formats::picture;
use crate::marks::{BLOCK, UNREAD};
use crate::{Damage, Document, FormatError, Gap, ReadError, child};

/// On this argument, every binary that reads documents is the child.
pub const CHILD_VERB: &str = "internal-ocr";

const MAX_PAGES: usize = 200;
const TIME_FOR_A_PAGE: Duration = Duration::from_secs(60);
/// Of 100. Below this, about half of tesseract's words are wrong, so they are not quoted.
const LEAST_CONFIDENCE: f32 = 40.0;
/// A misread word is mostly no word, but a misread number is another number.
const LEAST_FOR_A_NUMBER: f32 = 80.0;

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

/// For the child only. `picture` must be one: see [`picture::is_for_ocr`].
pub fn run_tesseract(picture: &[u8], language: &Language) -> Result<Vec<Page>, Error> {
    let mut input = tempfile::tempfile()?;
    input.write_all(picture).and_then(|()| input.rewind())?;
    let output = Command::new("tesseract")
        .args(["stdin", "stdout", "-l", &language.0, "-c", "tessedit_create_tsv=1"])
        // Finds out which way up the page is.
        .args(["--psm", "1"])
        // Its threads wait for each other by spinning, and are slower than one.
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(input)
        .output()
        .map_err(|error| {
            if error.kind() == io::ErrorKind::NotFound { Error::NotInstalled } else { error.into() }
        })?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    // With another language beside it, tesseract would go on without it.
    if let Some(lacking) = language
        .0
        .split('+')
        .find(|it| complaints.contains(&format!("Failed loading language '{it}'")))
    {
        return Err(Error::NoLanguage(lacking.to_owned()));
    }
    let pages = pages(&String::from_utf8_lossy(&output.stdout));
    if !output.status.success() || pages.is_empty() {
        let last =
            complaints.lines().last().map_or_else(|| output.status.to_string(), str::to_owned);
        return Err(Error::Failed(last));
    }
    Ok(pages)
}

/// From tesseract's table, which has a row for each page, block, paragraph, line and word.
fn pages(table: &str) -> Vec<Page> {
    let (mut pages, doubtful) = (Vec::<[String; 2]>::new(), UNREAD.to_string());
    for row in table.lines() {
        let cells = Vec::from_iter(row.split('\t'));
        let [level, .., confidence, word] = cells[..] else { continue };
        match (level, pages.last_mut()) {
            ("1", _) => pages.push(Default::default()),
            ("4", Some(page)) => page.iter_mut().for_each(|text| {
                text.truncate(text.trim_end_matches(' ').len());
                text.push('\n');
            }),
            ("5", Some([sure, all])) if !word.trim().is_empty() => {
                let least = if word.contains(char::is_numeric) {
                    LEAST_FOR_A_NUMBER
                } else {
                    LEAST_CONFIDENCE
                };
                let is_sure = confidence.parse().is_ok_and(|it: f32| it >= least);
                sure.extend([if is_sure { word } else { &doubtful }, " "]);
                all.extend([word, " "]);
            }
            _ => {}
        }
    }
    let page = |[sure, all]: [String; 2]| Page {
        with_doubtful: (all != sure).then_some(all),
        text: format!("{sure}{BLOCK}"),
    };
    pages.into_iter().map(page).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubtful_word_is_not_quoted_and_a_number_must_be_surer() {
        let words = [("The", 95), ("fee", 60), ("ls", 30), ("15000", 79), ("or", 90), ("20", 80)];
        let rows = words.map(|(word, confidence)| format!("5\t1\t{confidence}.5\t{word}\n"));
        let table = format!("level\tconf\ttext\n1\t-1\t\n4\t-1\t\n{}", rows.concat());
        let [page] = &pages(&table)[..] else { panic!("one page") };
        assert_eq!(page.text.trim(), format!("The fee {UNREAD} {UNREAD} or 20"));
        assert_eq!(page.with_doubtful.as_deref().map(str::trim), Some("The fee ls 15000 or 20"));
    }

    #[test]
    fn a_language_is_no_path_and_no_option() {
        for name in ["", "../eng", "-c", "eng+", "eng deu"] {
            assert!(name.parse::<Language>().is_err(), "{name}");
        }
        assert!("chi_sim+eng".parse::<Language>().is_ok());
    }
}
