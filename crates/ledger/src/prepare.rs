//! A file that is to be ingested: read, screened and unpacked, before the ledger is touched.

use std::fs::File;

use diagnostics::wording::{quoted, shortened};
use document::{Document, Gap};
use record::Integrity;

use crate::quoting::{self, Excerpt, screen};
use crate::sources::SourceMetadata;
use crate::{Error, Fault, IngestRequest, LONGEST_LABEL, Result, bounded};

/// How an e-mail's origin begins, as in RFC 2392.
pub(crate) const MESSAGE: &str = "mid:";
/// How many e-mails deep an attachment may lie.
const DEEPEST: usize = 8;

/// A file that has been read, and is not yet stored.
pub(crate) struct PreparedSource {
    pub(crate) facts: SourceMetadata,
    pub(crate) kept: Vec<u8>,
    pub(crate) passages: Vec<Excerpt>,
    pub(crate) message_ids: Vec<String>,
}

/// A file, and then its attachments.
#[derive(Default)]
pub(crate) struct PreparedBatch {
    pub(crate) sources: Vec<PreparedSource>,
    pub(crate) warnings: Vec<String>,
}

impl PreparedSource {
    pub(crate) fn of(
        bytes: Vec<u8>,
        name: String,
        origin: String,
        document: Option<&Document>,
    ) -> Result<Self> {
        let labels = Document::plain(format!("{name}\n{origin}"));
        let envelope = document.and_then(|it| it.envelope.as_ref());
        let screening = match document {
            // Its text has its attachments, which are screened as sources of their own.
            Some(mail) if envelope.is_some() => screen(mail.parts.iter().chain([&labels])),
            Some(document) => screen([document, &labels]),
            None => screen([&Document::from_binary(&bytes), &labels]),
        };
        // No search may lead to a source that gives orders.
        let searched = document.filter(|_| screening.integrity != Integrity::Contaminated);
        let passages = searched.map(quoting::passages).transpose()?;
        let (sha256, format) = (text::sha256(&bytes), document.map(|it| it.format.name.to_owned()));
        let sent_at = envelope.and_then(|it| it.sent_at.as_ref()?.parse().ok());
        Ok(Self {
            facts: SourceMetadata {
                name,
                origin,
                kept: sha256.clone(),
                sha256,
                bytes: bytes.len(),
                format,
                ocr: None,
                screening,
                sent_at,
            },
            kept: bytes,
            passages: passages.unwrap_or_default(),
            message_ids: envelope
                .iter()
                .flat_map(|it| it.message_id.iter().chain(&it.answers))
                .map(|id| label(id))
                .collect(),
        })
    }
}

impl PreparedBatch {
    pub(crate) fn of(request: &IngestRequest) -> Result<Self> {
        let file = &request.file;
        let bytes = document::read_bytes(File::open(file).map_err(Error::unable)?)
            .map_err(Error::unable)?;
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let language = request.ocr.language();
        let loaded = quoting::load(&bytes, &name, language.as_ref())?;
        let document = &loaded.document;
        let origin = match (
            &request.origin,
            document.envelope.as_ref().and_then(|it| it.message_id.as_ref()),
        ) {
            (Some(given), _) => bounded("--origin", given)?.to_owned(),
            (_, Some(message_id)) => format!("{MESSAGE}{}", label(message_id)),
            _ => {
                file.canonicalize().unwrap_or_else(|_| file.clone()).to_string_lossy().into_owned()
            }
        };
        let mut source = PreparedSource::of(bytes, name, origin.clone(), Some(document))?;
        source.facts.ocr = language.filter(|_| matches!(document.gap, Some(Gap::Ocr)));
        if document.views().map_err(Error::unable)?.all(|view| text::is_blank(&view.text)) {
            return Err(Error::unable(Fault::NoText));
        }
        if request.keep_only.is_empty() {
            let mut batch = Self { sources: vec![source], ..Self::default() };
            return batch.unpack(loaded.document, &origin, 1).map(|()| batch);
        }
        let excerpts = request
            .keep_only
            .iter()
            .map(|it| quoting::find(&loaded, bounded("a quotation", it)?))
            .collect::<Result<Vec<_>>>()?;
        source.kept = serde_json::to_vec(&excerpts)?;
        source.facts.kept = text::sha256(&source.kept);
        source.passages = if source.passages.is_empty() { Vec::new() } else { excerpts };
        Ok(Self { sources: vec![source], ..Self::default() })
    }

    fn unpack(&mut self, document: Document, origin: &str, depth: usize) -> Result<()> {
        for (name, bytes) in document.envelope.into_iter().flat_map(|it| it.attachments) {
            if depth > DEEPEST {
                return Err(Error::unable(Fault::NestedTooDeep(DEEPEST)));
            }
            let name = label(&name);
            let (origin, read) = (format!("{origin}/{name}"), quoting::load(&bytes, &name, None));
            // Most pictures are logos.
            if let Some(why) =
                read.as_ref().err().filter(|_| !document::formats::picture::is_png_or_jpeg(&bytes))
            {
                self.warnings
                    .push(format!("{} is kept, and cannot be quoted: {why}", quoted(&name)));
            }
            let attached = read.ok().map(|loaded| loaded.document);
            self.sources.push(PreparedSource::of(bytes, name, origin.clone(), attached.as_ref())?);
            attached.into_iter().try_for_each(|it| self.unpack(it, &origin, depth + 1))?;
        }
        Ok(())
    }
}

/// A name that a source gives, which no budget counts.
fn label(text: &str) -> String {
    shortened(text, LONGEST_LABEL).into_owned()
}
