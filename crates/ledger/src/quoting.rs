//! Finds a quotation in a source.

use checks::{LoadedDocument, Surroundings};
use diagnostics::wording::quoted;
use document::ocr::Language;
use document::{Document, Format, Labels, Passage, ReadError};
use serde::{Deserialize, Serialize};

use crate::sources::SourceMetadata;
use crate::{Denial, Error, Fault, Id, Ledger, Result};

/// Some of a source's own words, and where they are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub(crate) locator: String,
    pub(crate) text: String,
}

/// A document from which something can be quoted. `name` helps to tell the format.
pub(crate) fn load(bytes: &[u8], name: &str, ocr: Option<&Language>) -> Result<LoadedDocument> {
    quotable(Document::read_with(bytes, &Labels::named(name), ocr))
}

/// As it was read, screened and indexed when it was ingested, whatever formats are known by now.
pub(crate) fn load_stored(bytes: &[u8], facts: &SourceMetadata) -> Result<LoadedDocument> {
    match (&facts.ocr, facts.format.as_deref().and_then(Format::named)) {
        (Some(language), _) => load(bytes, &facts.name, Some(language)),
        (None, Some(format)) => {
            quotable(Document::read_as(bytes, &Labels::named(&facts.name), format))
        }
        (None, None) => load(bytes, &facts.name, None).and(Err(Error::unable(Fault::NeverRead))),
    }
}

fn quotable(read: std::result::Result<Document, ReadError>) -> Result<LoadedDocument> {
    let document = read.map_err(Error::unable)?;
    document.visible().map_err(Error::unable)?;
    Ok(document.into())
}

/// As `quote` finds it.
pub(crate) fn find(source: &LoadedDocument, quotation: &str) -> Result<Excerpt> {
    let found = source.find(quotation).map_err(Error::unable)?;
    let Passage { location, text } = found.ok_or_else(|| not_in_source(quotation))?;
    Ok(Excerpt { locator: location.to_string(), text })
}

pub(crate) fn surroundings(source: &LoadedDocument, quotation: &str) -> Result<Surroundings> {
    source.surroundings(quotation).map_err(Error::unable)?.ok_or_else(|| not_in_source(quotation))
}

/// A source as the ledger has it.
pub(crate) enum StoredSource {
    Whole(Box<LoadedDocument>),
    Quotations(Vec<Excerpt>),
}

impl StoredSource {
    pub(crate) fn find(&self, quotation: &str) -> Result<Excerpt> {
        match self {
            Self::Whole(document) => find(document, quotation),
            Self::Quotations(excerpts) => find_among(excerpts, quotation),
        }
    }
}

impl Ledger {
    /// It is parsed outside any transaction, so that no writer waits for a PDF.
    pub(crate) fn stored_source(&self, id: &Id) -> Result<StoredSource> {
        let (bytes, facts) = self.inspect(|session| {
            let (row, facts) = session.live_source(id)?;
            Ok((session.bytes(&row, &facts)?, facts))
        })?;
        if !facts.is_whole() {
            return Ok(StoredSource::Quotations(serde_json::from_slice(&bytes)?));
        }
        let document = load_stored(&bytes, &facts).map_err(|why| why.within(&format!("{id}: ")))?;
        Ok(StoredSource::Whole(Box::new(document)))
    }
}

/// No quotation may join two of them.
fn find_among(excerpts: &[Excerpt], quotation: &str) -> Result<Excerpt> {
    let within = |kept: &Excerpt| {
        let line = Document::verbatim(&kept.text.replace('\n', " "));
        Some(Excerpt { locator: kept.locator.clone(), ..find(&line.into(), quotation).ok()? })
    };
    excerpts
        .iter()
        .find_map(within)
        .ok_or_else(|| not_in_source(quotation).within("as far as it was kept, "))
}

fn not_in_source(quotation: &str) -> Error {
    Denial::NotInSource
        .because(format!("this version of the source does not say {}", quoted(quotation)))
}

/// A passage has several lines, and its locator is that of the first.
pub(crate) fn passages(document: &Document) -> Result<Vec<Excerpt>> {
    let excerpt =
        |Passage { location, text }| Excerpt { locator: format!("from {location}"), text };
    Ok(document.passages().map_err(Error::unable)?.into_iter().map(excerpt).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_source_keeps_the_format_that_it_was_stored_with() {
        let (rtf, digest) = (b"{\\rtf1\n\\b Due}", text::sha256(""));
        let load = |format: Option<&str>| {
            let facts = json!({
                "name": "a.rtf", "origin": "", "sha256": digest, "kept": digest, "bytes": 0,
                "format": format, "integrity": "CLEAN_OBSERVED", "signs": [],
            });
            load_stored(rtf, &serde_json::from_value(facts).unwrap())
        };
        assert_eq!(find(&load(Some("text")).unwrap(), r"\b Due").unwrap().locator, "line 2");
        assert_eq!(find(&load(Some("rtf")).unwrap(), "Due").unwrap().locator, "paragraph 1");
        assert!(load(None).unwrap_err().to_string().contains("not screened"));
    }
}
