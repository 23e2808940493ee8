//! `quote`

mod report;

use std::rc::Rc;

use clap::Args;
use diagnostics::wording::quoted;
use document::Document;
use document::ocr::Language;
use record::ClaimType;
use record::typed::{is_default, present};
use serde::{Deserialize, Serialize};

use self::report::{Evidence, UNSEEN, is_unseen, search};
use crate::definition::{Answer, Observe, confirms};
use crate::loaded::{self, LoadedDocument};
use crate::near_hit::NearHit;
use crate::near_hit::patterns::SearchPattern;
use crate::quotation::{self};
use crate::{
    Definition, Error, Matches, Miss, Observation, Observer, Operand, Properties, Reads, Target,
    placeholder, vocabulary,
};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quote {
    /// A file, or an http or https URL
    pub source: String,
    /// The quotation. Typography is forgiven, and ... leaves text out
    pub text: String,
    /// Read the words in pictures and scanned pages, with the tesseract program
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub ocr: bool,
    /// Their language, as tesseract names it, such as deu or deu+fra [default: eng]
    #[arg(long, value_name = "CODE", requires = "ocr")]
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub ocr_language: Option<String>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("not found, but its attachments were not searched, such as {}", quoted(.0))]
    Attachment(String),
}

impl Definition for Quote {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: true,
            reads: Reads::Source,
            is_costly: false,
            runs_tests: false,
            limits: &[],
            claim_type: ClaimType::Citation,
            confirms: if self.ocr {
                "OCR recognises these words in the source"
            } else {
                confirms::WORDS
            },
        }
    }

    fn target(&self) -> Target<'_> {
        Target::named(&self.source)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![Operand::Source(&mut self.source)]
    }

    fn explain_miss(&self, miss: &Miss<'_>) -> Option<String> {
        let nearest_line = || miss.nearest_line(miss.source, Some(&self.text));
        miss.nearest_passage().or_else(|| miss.observation.matches.is_unlike.then(nearest_line)?)
    }

    fn near_hit(&self, _: &Observation, observer: &Observer) -> Option<NearHit> {
        let loaded = self.load(observer, &mut Evidence::default(), &mut Matches::default()).ok()?;
        let shown = loaded.document.visible().ok()?.to_snapshot();
        // Line by line, since a regex is, but with the lines of a paragraph joined.
        let paragraphs: String =
            shown.split("\n\n").map(|it| text::collapse_spaces(it) + "\n").collect();
        let unseen = || {
            let hit = format!("{} has it", self.source);
            is_unseen(&loaded.document, &self.text)
                .then(|| NearHit { reading: format!("in {UNSEEN}"), hit })
        };
        SearchPattern::exact(&self.text, false)
            .near_hit_in_text(&paragraphs, &self.source)
            .or_else(unseen)
    }

    fn is_same_span(&self, stored: &str, seen: &str, _: &Observer) -> bool {
        quotation::same_words(stored, seen)
    }

    fn web_quotation(&self) -> Option<&str> {
        web::is_url(&self.source).then_some(&self.text)
    }
}

impl Observe for Quote {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        format!("{} says {}", self.source, quoted(&self.text))
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        evidence.source.clone_from(&self.source);
        loaded::parse(&self.text)?;
        let loaded = self.load(observer, evidence, matches)?;
        evidence.format = Some(loaded.document.format.name);
        let (answer, view) = search(&loaded, &self.text, evidence, matches)?;
        if observer.sandbox.is_some() && web::is_url(&self.source) {
            matches.text = Some(view.to_snapshot().into());
        }
        if let Answer::NotFound(_) = answer
            && let Some(kind) = placeholder::kind_of(&loaded.document, web::is_url(&self.source))
        {
            return Err(Error::Placeholder(kind));
        }
        // The ledger keeps each attachment as a source of its own, but here nothing has read them.
        match (answer, loaded.document.envelope.as_ref().and_then(|mail| mail.attachments.first()))
        {
            (Answer::NotFound(_), Some((name, _))) => {
                Err(Error::own(Fault::Attachment(name.clone())))
            }
            (answer, _) => Ok(answer),
        }
    }
}

impl Observer {
    /// What a reader sees in a file or at a URL, a paragraph or so at a time.
    pub fn passages(&self, source: &str) -> Result<Vec<String>, Error> {
        let quote = Quote::new(source.to_owned(), String::new());
        let loaded = quote.load(self, &mut Evidence::default(), &mut Matches::default())?;
        Ok(loaded.document.passages()?.into_iter().map(|passage| passage.text).collect())
    }
}

impl Quote {
    pub fn new(source: String, text: String) -> Self {
        Self { source, text, ocr: false, ocr_language: None }
    }

    /// `None` without OCR.
    fn language(&self) -> Result<Option<Language>, Error> {
        let language =
            self.ocr_language.as_deref().map(str::parse).transpose().map_err(Error::own)?;
        Ok(self.ocr.then(|| language.unwrap_or_default()))
    }

    fn load(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Rc<LoadedDocument>, Error> {
        let (source, language) = (&self.source, self.language()?);
        let language = language.as_ref();
        if !web::is_url(source) {
            return observer.local_document(source, language, |bytes| {
                evidence.sha256 = Some(text::sha256(bytes))
            });
        }
        let fetch = || Ok(Rc::new(web::download(source, observer.reach)?));
        let download = observer.downloads.get(source.clone(), fetch)?;
        (evidence.final_url, evidence.http_status) =
            (Some(download.url.to_string()), Some(download.status));
        matches.gone = matches!(download.status, 404 | 410);
        let bytes = download.bytes()?;
        evidence.sha256 = Some(text::sha256(bytes));
        matches.digest.clone_from(&evidence.sha256);
        observer.document(source, language, || {
            Ok(Document::read_with(bytes, &download.labels, language)?)
        })
    }
}

/// Looks for `quotation` in the text that was kept of its source.
pub fn quote_in_snapshot(quotation: &str, source: &str, snapshot: &str) -> Observation {
    let claim = format!("the snapshot says {}", quoted(quotation));
    let loaded = LoadedDocument::new(Document::verbatim(snapshot), source);
    Observation::by(claim, vocabulary::Evidence::Quote, |evidence, matches| {
        match search(&loaded, quotation, evidence, matches)?.0 {
            Answer::NotFound(_) if let Some(kind) = placeholder::kind_of_text(snapshot) => {
                Err(Error::Placeholder(kind))
            }
            answer => Ok(answer),
        }
    })
}
