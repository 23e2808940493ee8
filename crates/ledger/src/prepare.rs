//! A file that is to be ingested: read, screened and unpacked, before the ledger is touched.

use checks::LoadedDocument;
use diagnostics::wording::{quoted, shortened};
use document::{Document, Gap, ReadError};
use record::Integrity;

use crate::quoting::{self, Excerpt};
use crate::screening::{sanitized, screen};
use crate::sources::SourceMetadata;
use crate::{Error, Fault, LONGEST_LABEL, Result, Upload, bounded};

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
    fn unquotable(bytes: Vec<u8>, name: String, origin: String, why: &Error) -> Result<Self> {
        let mut source = Self::of(bytes, name, origin, None)?;
        source.facts.unquotable = Some(sanitized(label(&why.to_string()))?);
        Ok(source)
    }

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
        let header = |text: Option<&String>| {
            text.map(|it| sanitized(label(&text::collapse_spaces(it)))).transpose()
        };
        Ok(Self {
            facts: SourceMetadata {
                name,
                origin,
                kept: sha256.clone(),
                sha256,
                bytes: bytes.len(),
                format,
                unquotable: None,
                ocr: None,
                sender: header(envelope.and_then(|it| it.sender.as_ref()))?,
                subject: header(envelope.and_then(|it| it.subject.as_ref()))?,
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
    pub(crate) fn of(bytes: Vec<u8>, request: &Upload) -> Result<Self> {
        if bytes.len() > document::MAX_BYTES {
            return Err(Error::unable(ReadError::TooLarge));
        }
        let name = bounded("the name", &request.name)?.to_owned();
        let loaded = quoting::load(&bytes, &name, request.ocr.as_ref()).and_then(with_text);
        let envelope = loaded.as_ref().ok().and_then(|it| it.document.envelope.as_ref());
        let origin = match (&request.origin, envelope.and_then(|it| it.message_id.as_ref())) {
            (Some(given), _) => bounded("--origin", given)?.to_owned(),
            (_, Some(message_id)) => format!("{MESSAGE}{}", label(message_id)),
            _ => bounded("the path", request.path.as_ref().unwrap_or(&name))?.to_owned(),
        };
        let loaded = match loaded {
            Err(why) if request.keep_unquotable && request.keep_only.is_empty() => {
                let source = PreparedSource::unquotable(bytes, name, origin, &why)?;
                return Ok(Self { sources: vec![source], ..Self::default() });
            }
            Err(Error::Unable(why)) if request.keep_only.is_empty() => {
                return Err(Error::unable(Fault::Unquotable(why)));
            }
            other => other?,
        };
        let mut source = PreparedSource::of(bytes, name, origin.clone(), Some(&loaded.document))?;
        source.facts.ocr =
            request.ocr.clone().filter(|_| matches!(loaded.document.gap, Some(Gap::Ocr)));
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
            match read {
                Ok(attached) => {
                    self.sources.push(PreparedSource::of(
                        bytes,
                        name,
                        origin.clone(),
                        Some(&attached.document),
                    )?);
                    self.unpack(attached.document, &origin, depth + 1)?;
                }
                Err(why) => {
                    // Most pictures are logos.
                    if !document::formats::picture::is_png_or_jpeg(&bytes) {
                        self.warnings.push(format!(
                            "{} is kept, and cannot be quoted: {why}",
                            quoted(&name)
                        ));
                    }
                    self.sources.push(PreparedSource::unquotable(bytes, name, origin, &why)?);
                }
            }
        }
        Ok(())
    }
}

fn with_text(loaded: LoadedDocument) -> Result<LoadedDocument> {
    let is_blank =
        loaded.document.views().map_err(Error::unable)?.all(|view| text::is_blank(&view.text));
    if is_blank { Err(Error::unable(Fault::NoText)) } else { Ok(loaded) }
}

/// A name that a source gives, which no budget counts.
fn label(text: &str) -> String {
    shortened(text, LONGEST_LABEL).into_owned()
}
