//! A document that is kept in memory, so that many quotations can be looked for in it.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use diagnostics::wording::counted;
use document::formats::email;
use document::formats::plain::decode_entities;
use document::ocr::Language;
use document::{Document, Gap, Labels, Passage, View};
use text::Syntax;

use crate::quotation::{MAX_PLACES, Miss, Occurrence, Quotation, Skeleton};
use crate::search::confirm_absence;
use crate::{Error, Observer};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("the quotation has no words")]
    NoWords,
    #[error("a fragment occurs more than the limit of {MAX_PLACES} times; quote more of it")]
    TooCommon,
    #[error("not found, but {} could not be read as text, such as page {first}; --ocr may read it", counted(*.count, "page"))]
    UnreadPages { count: u64, first: u64 },
    #[error("not found, but {0}")]
    Gap(Gap),
}

#[derive(Debug)]
pub struct LoadedDocument {
    pub document: Document,
    syntax: Syntax,
    /// One for each view, made for the first quotation.
    skeletons: [OnceCell<Skeleton>; 2],
}

#[derive(Debug)]
pub struct Surroundings {
    pub before: String,
    pub after: String,
    /// With the quotation in it.
    pub sentence: String,
}

pub(crate) enum Search<'a> {
    /// The first place, and then the others at which nothing is left out.
    Found(&'a View, Vec<Occurrence>),
    /// Why it is not in what a reader sees.
    Missed(&'a View, Miss<'a>),
}

pub(crate) fn parse(text: &str) -> Result<Quotation<'_>, Error> {
    Quotation::new(text).ok_or_else(|| Error::own(Fault::NoWords))
}

/// The words of `parts`, between which text was left out.
pub(crate) fn words(view: &View, parts: &[Range<usize>]) -> String {
    parts.iter().map(|part| view.shown(part.clone())).collect::<Vec<_>>().join(" […] ")
}

impl From<Document> for LoadedDocument {
    fn from(document: Document) -> Self {
        Self::new(document, "")
    }
}

impl LoadedDocument {
    /// `source` is the name of its file, or its URL.
    pub(crate) fn new(document: Document, source: &str) -> Self {
        Self { document, syntax: Syntax::of(source), skeletons: Default::default() }
    }

    /// Where the document says `quotation`, as `quote` would judge. `None` if it certainly does not.
    pub fn find(&self, quotation: &str) -> Result<Option<Passage>, Error> {
        match self.search(quotation, 1)? {
            Search::Found(view, occurrences) => Ok(occurrences.first().map(|first| Passage {
                location: view.location(self.document.format.unit, first.start()),
                text: words(view, &first.parts),
            })),
            Search::Missed(..) => self.confirm_absence(quotation).map(|()| None),
        }
    }

    /// What stands around the place that [`Self::find`] gives.
    pub fn surroundings(&self, quotation: &str) -> Result<Option<Surroundings>, Error> {
        let Search::Found(view, occurrences) = self.search(quotation, 1)? else { return Ok(None) };
        let span = occurrences.first().and_then(|it| Some(it.start()..it.parts.last()?.end));
        Ok(span.map(|span| {
            let [before, after] = view.neighbourhood(span.clone());
            Surroundings { before, after, sentence: view.shown(view.surroundings(span, true)) }
        }))
    }

    /// Gives at most `limit` places.
    pub(crate) fn search<'a>(&'a self, text: &'a str, limit: usize) -> Result<Search<'a>, Error> {
        let as_typed = parse(text)?;
        let decoded = self.as_shown(text);
        let decoded = Quotation::new(&decoded).filter(|_| decoded != text);
        let mut miss = None;
        for (view, skeleton) in self.document.views()?.zip(&self.skeletons) {
            let skeleton = skeleton.get_or_init(|| Skeleton::in_syntax(&view.text, self.syntax));
            let allows = |range| view.allows(range);
            let found = |quotation: &Quotation<'_>, first| {
                let others =
                    quotation.occurrences(&view.text, skeleton, &allows).take(limit).skip(1);
                Search::Found(view, [first].into_iter().chain(others).collect())
            };
            match as_typed.find(&view.text, skeleton, allows) {
                Ok(first) => return Ok(found(&as_typed, first)),
                Err(why) => drop(miss.get_or_insert(why)),
            }
            if let Some(decoded) = &decoded
                && let Ok(first) = decoded.find(&view.text, skeleton, allows)
            {
                return Ok(found(decoded, first));
            }
        }
        match miss.unwrap_or(Miss::Absent(text)) {
            Miss::TooCommon => Err(Error::own(Fault::TooCommon)),
            miss => Ok(Search::Missed(self.document.visible()?, miss)),
        }
    }

    /// A quotation that was copied from the file's own text, as a reader would see it.
    fn as_shown(&self, quotation: &str) -> String {
        let format = self.document.format;
        let text = if format.is_typed { decode_entities(quotation) } else { quotation.to_owned() };
        if email::is_mail(format) { email::without_quote_prefix(&text) } else { text }
    }

    /// A miss is an absence only if all of the document was read, and rightly.
    pub(crate) fn confirm_absence(&self, quotation: &str) -> Result<(), Error> {
        let Document { unread_pages, gap, encoding, without_guess, .. } = &self.document;
        if let Some(&first) = unread_pages.first() {
            return Err(Error::own(Fault::UnreadPages { count: unread_pages.len() as u64, first }));
        }
        if let Some(gap) = gap {
            return Err(Error::own(Fault::Gap(gap.clone())));
        }
        confirm_absence(*encoding, quotation.is_ascii(), || {
            let mut views = without_guess.iter().flat_map(|document| document.views()).flatten();
            views.any(|view| crate::has_quotation(&view.text, quotation))
        })
    }
}

impl Observer {
    /// The document in a file. `inspect` is shown its bytes, if they are read now.
    pub(crate) fn local_document(
        &self,
        source: &str,
        language: Option<&Language>,
        inspect: impl FnOnce(&[u8]),
    ) -> Result<Rc<LoadedDocument>, Error> {
        self.document(source, language, || {
            let bytes = document::read_bytes(self.open(Path::new(source))?)?;
            inspect(&bytes);
            Ok(Document::read_with(&bytes, &Labels::named(source), language)?)
        })
    }

    /// What `read` gives, once for each source and each `language` of OCR.
    pub(crate) fn document(
        &self,
        source: &str,
        language: Option<&Language>,
        read: impl FnOnce() -> Result<Document, Error>,
    ) -> Result<Rc<LoadedDocument>, Error> {
        let load = || Ok(Rc::new(LoadedDocument::new(read()?, source)));
        match language {
            Some(language) => self
                .recognized
                .get(source.to_owned(), || Ok(Rc::default()))?
                .get(language.clone(), load),
            None => self.documents.get(source.to_owned(), load),
        }
    }
}
