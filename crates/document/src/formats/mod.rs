//! The table of formats. A new format is a module with a `FORMAT`, and a line in the table.

mod captions;
pub mod email;
mod epub;
mod grid;
pub mod gzip;
pub mod html;
mod markdown;
pub mod notebook;
pub mod ooxml;
mod opendocument;
pub mod pdf;
pub mod picture;
pub mod plain;
mod rtf;
#[cfg(test)]
mod tests;
mod unsupported;

use text::Labels;

pub use self::html::FORMAT as HTML;
pub use self::markdown::FORMAT as MARKDOWN;
pub use self::plain::FORMAT as PLAIN;
pub use self::unsupported::Unsupported;
use crate::document::Layout;
use crate::package::{self, Package};
use crate::{Damage, Document, FormatError, ReadError, Unit};

// The first that recognises a source reads it.
static FORMATS: &[&Format] = &[
    &pdf::FORMAT,
    &ooxml::docx::FORMAT,
    &ooxml::xlsx::FORMAT,
    &ooxml::pptx::FORMAT,
    &opendocument::TEXT,
    &opendocument::SPREADSHEET,
    &opendocument::PRESENTATION,
    &epub::FORMAT,
    &rtf::FORMAT,
    &notebook::FORMAT,
    &captions::webvtt::FORMAT,
    &captions::srt::FORMAT,
    &email::outlook::FORMAT,
    &email::mime::FORMAT,
    &email::mbox::FORMAT,
    &HTML,
    &MARKDOWN,
    &PLAIN,
];

#[derive(Debug)]
pub struct Format {
    /// As the JSON output and the ledger give it.
    pub name: &'static str,
    pub unit: Unit,
    /// Its file is read as it was typed, so a quotation may spell an entity out, and a line of the
    /// file is a fair hint after a miss.
    pub is_typed: bool,
    /// Its lines may be filled anew, so the context of a passage is its sentence and not its line.
    pub reflows: bool,
    reader: Reader,
}

#[derive(Debug)]
enum Reader {
    /// Known by its bytes, which it takes apart itself.
    Container {
        recognizes: fn(&[u8], &Labels) -> bool,
        read: fn(&[u8], &Labels) -> Result<Document, ReadError>,
    },
    /// A ZIP archive, known by its parts. If it is damaged, it is known by the format's name as
    /// its extension.
    Package {
        recognizes: fn(&mut Package<'_>) -> bool,
        read: fn(&mut Package<'_>) -> Result<Document, Damage>,
    },
    /// Known by its text.
    Markup {
        recognizes: fn(&str, &Labels) -> bool,
        lay_out: fn(&str) -> Result<Layout, FormatError>,
    },
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Format {
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().copied().find(|format| format.name == name)
    }

    /// Reads `bytes` in this format, whatever they look like.
    pub(crate) fn read(
        &'static self,
        bytes: &[u8],
        labels: &Labels,
    ) -> Result<Document, ReadError> {
        match self.reader {
            Reader::Container { read, .. } => read(bytes, labels),
            Reader::Package { .. } if is_blank(bytes) => Ok(empty(self)),
            Reader::Package { read, .. } => Package::open(bytes)
                .and_then(|mut package| Ok(read(&mut package)?.with_markup(package.phrases())))
                .map_err(|damage| damage.of(self.name).into()),
            Reader::Markup { .. } => Document::decoded(bytes, labels, |_| self),
        }
    }

    /// Other readers give their documents their layout, so any other text of theirs is plain.
    pub(crate) fn lay_out(&self, text: &str) -> Result<Layout, FormatError> {
        match self.reader {
            Reader::Markup { lay_out, .. } => lay_out(text),
            _ => PLAIN.lay_out(text),
        }
    }
}

/// Reads `bytes` in the format that they are in.
pub(crate) fn read(bytes: &[u8], labels: &Labels) -> Result<Document, ReadError> {
    let read = match of_bytes(bytes, labels) {
        Some(format) => format.read(bytes, labels),
        None => Document::decoded(bytes, labels, |text| of_text(text, labels)),
    };
    read.map_err(|error| match error {
        ReadError::NotText(_) | ReadError::Text(_) => {
            unsupported::name(bytes, labels).unwrap_or(error)
        }
        other => other,
    })
}

/// Whether it is a document whose words are not its bytes, be it of a format that is read or not.
/// The start of a file is enough to tell, unless it is a ZIP archive.
pub fn is_encoded(bytes: &[u8], labels: &Labels) -> bool {
    !bytes.is_empty()
        && (of_bytes(bytes, labels).is_some() || unsupported::is_document(bytes, labels))
}

/// A quick guess at whether a file of text is a document whose words are not its bytes. It uses
/// none of the readers, so that a binary can ask it without linking them.
pub fn may_be_encoded_text(head: &[u8], labels: &Labels) -> bool {
    labels.has_extension(&["eml", "mbox", "rtf", "ipynb", "srt", "vtt"])
        || opens_with(head, r"{\rtf")
        || memchr::memmem::find(head, b"\nContent-Transfer-Encoding:").is_some()
}

/// `None` for markup, and for what is not read.
fn of_bytes(bytes: &[u8], labels: &Labels) -> Option<&'static Format> {
    let is_archive = bytes.starts_with(package::SIGNATURE);
    let mut package = is_archive.then(|| Package::open(bytes).ok()).flatten();
    FORMATS.iter().copied().find(|format| match (&format.reader, &mut package) {
        (Reader::Container { recognizes, .. }, None) => recognizes(bytes, labels),
        (Reader::Package { recognizes, .. }, Some(package)) => recognizes(package),
        (Reader::Package { .. }, None) => {
            labels.has_extension(&[format.name]) && (is_archive || is_blank(bytes))
        }
        _ => false,
    })
}

fn is_named_as_package(labels: &Labels) -> bool {
    FORMATS
        .iter()
        .any(|it| matches!(it.reader, Reader::Package { .. }) && labels.has_extension(&[it.name]))
}

pub(crate) fn of_text(text: &str, labels: &Labels) -> &'static Format {
    let reads = |format: &&Format| matches!(format.reader, Reader::Markup { recognizes, .. } if recognizes(text, labels));
    FORMATS.iter().copied().find(reads).unwrap_or(&PLAIN)
}

/// A name such as `App.vue` or `pom.xml` is believed. These say little about the content.
fn has_vague_name(labels: &Labels) -> bool {
    labels.has_extension(&[
        "", "txt", "pdf", "docx", "download", "tmp", "php", "asp", "aspx", "jsp", "cfm",
    ])
}

/// The visible ASCII among the first bytes, which is the same in every form of Unicode.
fn opening(bytes: &[u8]) -> impl Iterator<Item = u8> {
    bytes.iter().take(200).copied().filter(u8::is_ascii_graphic)
}

fn opens_with(bytes: &[u8], signature: &str) -> bool {
    opening(bytes).take(signature.len()).eq(signature.bytes())
}

fn is_blank(bytes: &[u8]) -> bool {
    opening(bytes).next().is_none()
        && text::decode(bytes, None).is_ok_and(|(text, _)| text::is_blank(&text))
}

#[derive(Debug, thiserror::Error)]
#[error("the document is empty")]
struct Empty;

/// What a download that failed leaves behind. It shows no absence.
fn empty(format: &'static Format) -> Document {
    Document::new(format, String::new()).with_layout(Err(FormatError::new(Empty)))
}
