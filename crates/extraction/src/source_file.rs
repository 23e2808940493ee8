//! What an extraction is held to: the document's visible text, and its fiscal QR.

use std::fs::File;
use std::path::{Path, PathBuf};

use document::{Document, Gap, Labels, ReadError};
use scanner::{Scanner, Severity};
use text::Sha256;

use crate::printed::Printed;
use crate::qr::Payload;
use crate::qr::detect::qr_codes;

#[derive(Debug, Default)]
pub struct Evidence {
    pub(crate) document: Option<SourceFile>,
    pub(crate) symbol: QrState,
}

#[derive(Debug)]
pub struct SourceFile {
    pub(crate) path: PathBuf,
    pub(crate) digest: Sha256,
    pub(crate) layer: TextLayer,
    /// The guard's verdict, from medium up. It never has the document's words.
    pub(crate) orders: Option<String>,
    bytes: Vec<u8>,
}

#[derive(Debug)]
pub(crate) enum TextLayer {
    /// With the reason, if it may show more than its text, as a scan does.
    Text(Box<Printed>, Option<String>),
    /// A picture, or a PDF of pictures.
    Absent,
    /// It is encrypted, corrupt, or of another format.
    Unreadable(String),
}

/// The fiscal QR.
#[derive(Debug, Default)]
pub(crate) enum QrState {
    #[default]
    Absent,
    /// The document has a QR of some kind that could not be decoded.
    Blurred,
    Read(Payload),
    /// It could not be looked for, or there is more than one.
    Unknown(String),
}

impl SourceFile {
    /// Only a file that cannot be opened, or is too large, is an error here.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        Ok(Self::of(document::read_bytes(File::open(path)?)?, path))
    }

    pub(crate) fn of(bytes: Vec<u8>, path: &Path) -> Self {
        let content = if document::formats::picture::is_png_or_jpeg(&bytes) {
            Err(ReadError::NoTextLayer { hidden: String::new() })
        } else {
            Document::read(&bytes, &Labels::named(&path.to_string_lossy()))
        };
        let (layer, content) = match content {
            Ok(content) => (TextLayer::of(&content), content),
            Err(ReadError::NoTextLayer { hidden }) => (TextLayer::Absent, Document::plain(hidden)),
            Err(ReadError::NotText(why)) => {
                (TextLayer::Unreadable(why.to_string()), Document::from_binary(&bytes))
            }
            Err(error) => {
                (TextLayer::Unreadable(error.to_string()), Document::plain(String::new()))
            }
        };
        let scan = Scanner::built_in().scan(&content, &[]);
        let orders = (scan.severity() >= Severity::Medium)
            .then(|| format!("{} ({})", scan.severity(), scan.signs().join(", ")));
        Self { path: path.to_owned(), digest: text::sha256(&bytes), layer, orders, bytes }
    }

    pub(crate) fn printed(&self) -> Option<&Printed> {
        match &self.layer {
            TextLayer::Text(printed, _) => Some(printed),
            _ => None,
        }
    }

    /// Whether what is not in its text is not in it at all.
    pub(crate) fn is_all_text(&self) -> bool {
        matches!(&self.layer, TextLayer::Text(_, None))
    }

    fn symbol(&self) -> QrState {
        let codes = match qr_codes(&self.bytes) {
            Ok(codes) => codes,
            Err(error) => {
                return QrState::Unknown(format!("it could not be searched for a QR: {error}"));
            }
        };
        let mut payloads =
            Vec::from_iter(codes.texts.iter().filter_map(|text| Payload::parse(text)));
        payloads.dedup();
        match payloads.pop() {
            Some(payload) if payloads.is_empty() => QrState::Read(payload),
            Some(_) => QrState::Unknown(
                "it has fiscal QRs that differ; split it, or give one with --qr".to_owned(),
            ),
            None if codes.has_undecoded => QrState::Blurred,
            None => QrState::Absent,
        }
    }
}

impl TextLayer {
    fn of(content: &Document) -> Self {
        match content.visible_text() {
            Ok(text) if text::is_blank(&text) => Self::Unreadable("it shows no text".to_owned()),
            Ok(text) => {
                let page =
                    content.unread_pages.first().map(|page| format!("page {page} is not all text"));
                Self::Text(
                    Box::new(Printed::of(text)),
                    page.or(content.gap.as_ref().map(Gap::to_string)),
                )
            }
            Err(error) => Self::Unreadable(error.to_string()),
        }
    }
}

impl Evidence {
    /// The QR is the document's own, if it has one.
    pub fn of(document: SourceFile) -> Self {
        Self { symbol: document.symbol(), document: Some(document) }
    }

    /// `None` if `payload` has no field of a fiscal QR.
    pub fn with_qr(document: Option<SourceFile>, payload: &str) -> Option<Self> {
        Some(Self { document, symbol: QrState::Read(Payload::parse(payload)?) })
    }

    pub(crate) fn qr(&self) -> Option<&Payload> {
        match &self.symbol {
            QrState::Read(payload) => Some(payload),
            _ => None,
        }
    }

    /// Why the document could not be read, if it could not.
    pub fn failure(&self) -> Option<&str> {
        match (self.document.as_ref().map(|document| &document.layer), &self.symbol) {
            (Some(TextLayer::Unreadable(why)), _) | (_, QrState::Unknown(why)) => Some(why),
            _ => None,
        }
    }
}
