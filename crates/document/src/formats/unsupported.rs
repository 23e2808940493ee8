//! Names a format that is not read, and says what to save it as.

use std::io::Cursor;

use file_format::{FileFormat, Kind};
use text::Labels;

use super::picture;
use crate::{FormatError, ReadError, package};

/// The container of Office files before 2007, of encrypted ones since, and of Outlook's messages.
pub(super) const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0";

const AS_TEXT: &str = "save it as .docx or PDF";
const AS_SHEET: &str = "save it as .xlsx or .ods";
const AS_SLIDES: &str = "save it as .pptx or PDF";
const AS_BOOK: &str = "save it as EPUB";

/// How a file begins, its extensions if that says too little, its format, and what to do. These are
/// the documents that the library does not know, or takes for others.
const KNOWN: [(&[u8], &[&str], &str, &str); 13] = [
    (COMPOUND, &["doc", "docx"], "Word 97-2003", AS_TEXT),
    (COMPOUND, &["xls", "xlsx"], "Excel 97-2003", AS_SHEET),
    (COMPOUND, &["ppt", "pptx"], "PowerPoint 97-2003", AS_SLIDES),
    (package::SIGNATURE, &["xlsb"], "Excel Binary Workbook", AS_SHEET),
    (package::SIGNATURE, &["pages"], "Apple Pages", AS_TEXT),
    (package::SIGNATURE, &["numbers"], "Apple Numbers", AS_SHEET),
    (package::SIGNATURE, &["key"], "Apple Keynote", AS_SLIDES),
    (package::SIGNATURE, &["odg"], "OpenDocument Drawing", "save it as PDF"),
    (b"\xe4\x52\x5c\x7b\x8c\xd8", &[], "OneNote", AS_TEXT),
    (b"\xffWPC", &[], "WordPerfect", AS_TEXT),
    (b"!BDN", &[], "Outlook Data File", "save each message as .msg or .eml"),
    (b"\xff\xfe\0\0", &[], "UTF-32 text", "save it as UTF-8"),
    (b"\0\0\xfe\xff", &[], "UTF-32 text", "save it as UTF-8"),
];

#[derive(Clone, Debug, thiserror::Error)]
pub enum Unsupported {
    #[error("it has NUL or control bytes, so it is not text, nor a document of a known format")]
    Unknown,
    #[error("it is a picture, so its words need OCR, as with quote --ocr")]
    Picture,
    #[error("it is an encrypted Office file; save a copy without the password")]
    Encrypted,
    #[error("it is a ZIP archive, and lacks the document that its name promises")]
    Misnamed,
    #[error("its format, {name}, is not read; {advice}")]
    Document { name: String, advice: &'static str },
    #[error("its format, {name}, is not read{advice}")]
    Other { name: String, advice: &'static str },
}

/// For bytes that are no text. `None` if they are of no known format.
pub(super) fn name(bytes: &[u8], labels: &Labels) -> Option<ReadError> {
    // The guard makes do with the ASCII of what is not text, but these are sure to hold more.
    let error = |what| {
        if bytes.starts_with(COMPOUND) {
            FormatError::new(what).into()
        } else {
            ReadError::NotText(what)
        }
    };
    identify(bytes, labels).map(error)
}

/// Whether it is no text, and yet is made to hold some.
pub(super) fn is_document(bytes: &[u8], labels: &Labels) -> bool {
    use Unsupported::{Document, Encrypted, Misnamed};
    memchr::memchr(0, &bytes[..bytes.len().min(1024)]).is_some()
        && matches!(identify(bytes, labels), Some(Document { .. } | Encrypted | Misnamed))
}

fn identify(bytes: &[u8], labels: &Labels) -> Option<Unsupported> {
    let is_encrypted = || {
        cfb::CompoundFile::open(Cursor::new(bytes)).is_ok_and(|it| it.exists("/EncryptedPackage"))
    };
    let known = KNOWN.iter().find(|(start, extensions, ..)| {
        bytes.starts_with(start) && (extensions.is_empty() || labels.has_extension(extensions))
    });
    if picture::is_png_or_jpeg(bytes) || picture::is_for_ocr(bytes) {
        return Some(Unsupported::Picture);
    } else if bytes.starts_with(COMPOUND) && is_encrypted() {
        return Some(Unsupported::Encrypted);
    } else if let Some(&(_, _, name, advice)) = known {
        return Some(Unsupported::Document { name: name.to_owned(), advice });
    }
    let format = FileFormat::from_bytes(bytes);
    let name = format!("{} (.{})", format.name(), format.extension());
    let document = |advice| Unsupported::Document { name: name.clone(), advice };
    let other = |advice| Unsupported::Other { name: name.clone(), advice };
    Some(match (format, format.kind()) {
        (FileFormat::ArbitraryBinaryData | FileFormat::Empty, _) => return None,
        (FileFormat::Zip, _) if super::is_named_as_package(labels) => Unsupported::Misnamed,
        (_, Kind::Document) => document(AS_TEXT),
        (_, Kind::Spreadsheet) => document(AS_SHEET),
        (_, Kind::Presentation) => document(AS_SLIDES),
        (_, Kind::Ebook) => document(AS_BOOK),
        (_, Kind::Archive | Kind::Compressed) => other("; unpack it, and name a file in it"),
        (_, Kind::Image) => other("; save it as PNG, for OCR"),
        (_, Kind::Diagram) => other("; save it as PDF"),
        (_, Kind::Database) => other("; export it as CSV"),
        (_, Kind::Audio | Kind::Video) => other("; use its captions, as .vtt or .srt"),
        _ => other(""),
    })
}
