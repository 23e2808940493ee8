//! What an extraction is held to: the document's visible text and layout, its fiscal QR, and its
//! electronic invoice.

use std::borrow::Cow;
use std::fs::File;
use std::path::{Path, PathBuf};

use document::formats::gzip;
use document::formats::ooxml::docx;
use document::formats::picture;
use document::ocr::Language;
use document::{Document, Gap, Labels, ReadError};
use scanner::{Scanner, Severity};
use text::Sha256;

use crate::einvoice::{EInvoice, Malformed};
use crate::page::Page;
use crate::pdf_facts::{self, PdfFacts};
use crate::printed::Printed;
use crate::qr::Payload;
use crate::qr::detect::qr_codes;

#[derive(Debug, Default)]
pub(crate) struct Sources {
    pub(crate) document: Option<SourceFile>,
    pub(crate) symbol: QrState,
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub(crate) path: PathBuf,
    pub(crate) digest: Sha256,
    pub(crate) layer: TextLayer,
    /// The guard's verdict, from medium up. It never has the document's words.
    pub(crate) orders: Option<String>,
    pub(crate) page: Page,
    /// Its text with what OCR found in its pictures, if that was asked for and it has any.
    pub(crate) recognized: Option<Box<Printed>>,
    /// A letterhead may be one.
    pub(crate) has_picture: bool,
    pub(crate) e_invoice: Option<EInvoice>,
    /// Why a part of it that was asked for could not be read.
    failure: Option<String>,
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
    pub(crate) fn open(path: &Path, ocr: Option<&Language>) -> Result<Self, ReadError> {
        Ok(Self::of(document::read_bytes(File::open(path)?)?, path, ocr))
    }

    pub(crate) fn of(bytes: Vec<u8>, path: &Path, ocr: Option<&Language>) -> Self {
        let (digest, labels) = (text::sha256(&bytes), Labels::named(&path.to_string_lossy()));
        // The QR and the XML are within. If it cannot be unpacked, reading it below says why.
        let (bytes, labels) = match gzip::unwrap(&bytes, &labels) {
            Ok((Cow::Owned(inner), labels)) => (inner, labels),
            _ => (bytes, labels),
        };
        let content = if picture::is_png_or_jpeg(&bytes) || picture::is_for_ocr(&bytes) {
            Err(ReadError::NoTextLayer { hidden: String::new() })
        } else {
            Document::read(&bytes, &labels)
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
        let mut file = Self {
            path: path.to_owned(),
            digest,
            layer,
            orders: orders(&content),
            page: Page::default(),
            recognized: None,
            has_picture: docx::media(&bytes).is_ok_and(|pictures| !pictures.is_empty()),
            e_invoice: None,
            failure: None,
            bytes,
        };
        if !matches!(file.layer, TextLayer::Unreadable(_)) {
            let read = file
                .read_layout(&content, &labels)
                .and_then(|()| ocr.map_or(Ok(()), |it| file.recognize(&labels, it)));
            file.failure = read.err().map(|why| why.to_string());
        }
        file
    }

    fn read_layout(&mut self, content: &Document, labels: &Labels) -> Result<(), Failure> {
        let is_pdf = document::formats::pdf::is_pdf(&self.bytes, labels);
        let facts = if is_pdf { pdf_facts::read(&self.bytes)? } else { PdfFacts::default() };
        self.has_picture |= facts.has_picture;
        let own = EInvoice::parse(&content.text).transpose()?;
        self.page = match self.printed() {
            _ if is_pdf => Page::of_cells(facts.cells),
            Some(printed) if own.is_none() => {
                Page::of_text(&printed.words.text().replace("\n\n", "\n"))
            }
            _ => Page::default(),
        };
        let attached = facts.attachments.iter().find_map(|xml| EInvoice::parse(xml)).transpose()?;
        self.e_invoice = own.or(attached);
        Ok(())
    }

    fn recognize(&mut self, labels: &Labels, language: &Language) -> Result<(), Failure> {
        let content = Document::read_with(&self.bytes, labels, Some(language))?;
        if matches!(content.gap, Some(Gap::Ocr)) {
            let text = content.visible_text()?;
            if self.printed().is_none() {
                self.page = Page::of_text(&text);
            }
            self.orders = self.orders.take().or(orders(&content));
            self.recognized = Some(Box::new(Printed::of(text)));
        }
        Ok(())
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

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("its layout could not be read: {0}")]
    Layout(#[from] document::child::Error),
    #[error(transparent)]
    EInvoice(#[from] Malformed),
    #[error(transparent)]
    Ocr(#[from] ReadError),
}

fn orders(content: &Document) -> Option<String> {
    let scan = Scanner::built_in().scan(content, &[]);
    (scan.severity() >= Severity::Medium).then(|| scan.summary())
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

impl Sources {
    /// The QR is the document's own, if it has one.
    pub(crate) fn of(document: SourceFile) -> Self {
        Self { symbol: document.symbol(), document: Some(document) }
    }

    /// `None` if `payload` has no field of a fiscal QR.
    pub(crate) fn with_qr(document: Option<SourceFile>, payload: &str) -> Option<Self> {
        Some(Self { document, symbol: QrState::Read(Payload::parse(payload)?) })
    }

    pub(crate) fn qr(&self) -> Option<&Payload> {
        match &self.symbol {
            QrState::Read(payload) => Some(payload),
            _ => None,
        }
    }

    pub(crate) fn e_invoice(&self) -> Option<&EInvoice> {
        self.document.as_ref()?.e_invoice.as_ref()
    }

    /// Why the document could not be read, if it could not.
    pub(crate) fn failure(&self) -> Option<&str> {
        match (self.document.as_ref().map(|document| &document.layer), &self.symbol) {
            (Some(TextLayer::Unreadable(why)), _) | (_, QrState::Unknown(why)) => Some(why),
            _ => self.document.as_ref()?.failure.as_deref(),
        }
    }
}
