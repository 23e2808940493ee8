//! `quote`

use std::ops::Range;
use std::rc::Rc;

use clap::Args;
use diagnostics::wording::{counted, quoted, shortened};
use document::ocr::Language;
use document::{Document, Location, View};
use record::typed::{is_default, present};
use record::{ClaimType, Place};
use serde::{Deserialize, Serialize};
use text::Sha256;

use crate::definition::{Answer, Observe, confirms};
use crate::loaded::{self, LoadedDocument, Search};
use crate::matches::place;
use crate::near_hit::NearHit;
use crate::near_hit::patterns::Question;
use crate::quotation::{self, Occurrence, Refusal};
use crate::{
    Definition, Error, Match, Matches, Miss, Observation, Observer, Operand, Properties, Reads,
    Target, placeholder, vocabulary,
};

/// How many places of one quotation are noted for a record.
const MAX_MATCHES: usize = 1000;
/// How much of what an elision leaves out is shown, in characters.
const SHOWN: usize = 600;
const UNSEEN: &str = "markup or in text that is hidden or struck out";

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

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    source: String,
    final_url: Option<String>,
    http_status: Option<u16>,
    sha256: Option<Sha256>,
    format: Option<&'static str>,
    encoding: Option<&'static str>,
    /// The words were recognised in a picture, and may have been misread.
    #[serde(skip_serializing_if = "is_default")]
    ocr: bool,
    #[serde(flatten)]
    found: Option<Passage>,
    foldings: Option<Vec<&'static str>>,
    #[serde(skip_serializing_if = "is_default")]
    elided: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    omitted: Vec<Omission>,
    nearest: Option<Nearest>,
    #[serde(skip_serializing_if = "is_default")]
    unread_pages: Vec<u64>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
struct Passage {
    #[serde(flatten)]
    place: Place,
    /// Such as `header Subject`.
    locator: Option<String>,
    text: String,
}

impl Passage {
    fn at(location: Location, text: String) -> Self {
        let mut place = place(&location);
        Self { locator: place.locator.take().map(String::from).or(location.label), place, text }
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Omission {
    Skipped { characters: usize, text: String },
    Negation(Passage),
}

#[derive(Clone, Debug, Serialize)]
struct Nearest {
    #[serde(flatten)]
    passage: Passage,
    differences: Vec<Difference>,
}

#[derive(Clone, Debug, Serialize)]
struct Difference {
    quotation: String,
    source: String,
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
        let loaded = observer.documents.known(&self.source)?;
        let shown = loaded.document.visible().ok()?.to_snapshot();
        // Line by line, since a regex is, but with the lines of a paragraph joined.
        let paragraphs: String =
            shown.split("\n\n").map(|it| text::collapse_spaces(it) + "\n").collect();
        let unseen = || {
            let hit = format!("{} has it", self.source);
            is_unseen(&loaded.document, &self.text)
                .then(|| NearHit { reading: format!("in {UNSEEN}"), hit })
        };
        Question::exact(&self.text, false)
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

/// The answer, and the view that gave it.
fn search<'a>(
    loaded: &'a LoadedDocument,
    text: &'a str,
    evidence: &mut Evidence,
    matches: &mut Matches,
) -> Result<(Answer, &'a View), Error> {
    let document = &loaded.document;
    match loaded.search(text, MAX_MATCHES)? {
        Search::Found(view, occurrences) => {
            matches.found =
                occurrences.iter().map(|it| to_match(document, view, &it.parts)).collect();
            let detail =
                occurrences.first().map(|first| report_match(document, view, first, evidence));
            Ok((Answer::Found(detail.unwrap_or_default()), view))
        }
        Search::Missed(view, miss) => {
            let detail = report_miss(document, view, miss, evidence, matches);
            evidence.unread_pages = document.unread_pages.iter().copied().take(50).collect();
            loaded.confirm_absence(text).map(|()| (Answer::NotFound(detail), view))
        }
    }
}

/// `parts` are those of one match, between which text was left out.
fn to_match(document: &Document, view: &View, parts: &[Range<usize>]) -> Match {
    let first = parts.first().cloned().unwrap_or_default();
    Match {
        place: Some(place(&view.location(document.format.unit, first.start))),
        span: loaded::words(view, parts),
        neighbourhood: Some(view.neighbourhood(first.start..parts.last().map_or(0, |it| it.end))),
        context: Some(view.shown(view.surroundings(first, document.format.reflows))),
    }
}

fn report_match(
    document: &Document,
    view: &View,
    found: &Occurrence,
    evidence: &mut Evidence,
) -> String {
    let location = view.location(document.format.unit, found.start());
    let mut detail = format!("the source says this at {location}");
    evidence.found = Some(Passage::at(location, loaded::words(view, &found.parts)));
    evidence.encoding = document.encoding.unusual_name();
    evidence.ocr = found.parts.iter().any(|part| view.is_recognized(part.clone()));
    let has_entities = found.parts.iter().any(|part| view.has_entity(part.clone()));
    let foldings = found.foldings.iter().map(|folding| folding.name());
    evidence.foldings = Some(foldings.chain(has_entities.then_some("entities")).collect());

    let between = found.parts.windows(2).map(|pair| view.shown(pair[0].end..pair[1].start));
    let skipped = |text: String| Omission::Skipped {
        characters: text.chars().count(),
        text: shortened(&text, SHOWN).into_owned(),
    };
    evidence.omitted = between.filter(|text| !text.is_empty()).map(skipped).collect();
    evidence.elided = !evidence.omitted.is_empty();
    if evidence.elided {
        detail += &format!(
            "; the quotation has {} left out",
            counted(evidence.omitted.len() as u64, "passage")
        );
    }
    detail
}

/// Whether `phrase` is in the document but not shown. A word or two may be in any page's code by chance.
fn is_unseen(document: &Document, phrase: &str) -> bool {
    let phrase = text::collapse_spaces(phrase);
    let has_phrase = |text: &str| text::collapse_spaces(text).contains(&phrase);
    phrase.split(' ').count() > 2
        && [document].into_iter().chain(&document.parts).any(|it| has_phrase(&it.text))
        && document.visible_text().is_ok_and(|shown| !has_phrase(&shown))
}

fn report_miss(
    document: &Document,
    view: &View,
    miss: quotation::Miss<'_>,
    evidence: &mut Evidence,
    matches: &mut Matches,
) -> String {
    let passage = |range: Range<usize>| {
        Passage::at(
            view.location(document.format.unit, range.start),
            shortened(&view.shown(range), 2000).into_owned(),
        )
    };
    let fragment = match miss {
        quotation::Miss::Absent(fragment) => fragment,
        quotation::Miss::Refused(Refusal::DropsNegation(range)) => {
            evidence.omitted = vec![Omission::Negation(passage(range.clone()))];
            return format!("the elision drops a negation: {}", quoted(&view.shown(range)));
        }
        quotation::Miss::Refused(Refusal::TooFar(limit)) => {
            return format!("its parts are over {limit} characters apart; quote each by itself");
        }
        quotation::Miss::TooCommon => return "its parts are too common to search for".to_owned(),
        quotation::Miss::Refused(Refusal::OutOfOrder) => {
            return "each part is in the source, but not in this order".to_owned();
        }
    };
    if is_unseen(document, fragment) {
        return format!("it is only in {UNSEEN}");
    }
    let Some(near) = quotation::nearest(&view.text, fragment) else {
        matches.is_unlike = document.format.is_typed;
        return "nothing like it is in the text of this one source".to_owned();
    };
    let difference = |(ours, theirs): &(Range<usize>, Range<usize>)| Difference {
        quotation: shortened(&fragment[ours.clone()], 200).into_owned(),
        source: shortened(&view.shown(theirs.clone()), 200).into_owned(),
    };
    matches.nearest = Some(to_match(document, view, std::slice::from_ref(&near.range)));
    let differences = near.differences.iter().take(10).map(difference).collect();
    evidence.nearest = Some(Nearest { passage: passage(near.range), differences });
    "not in the text of this one source; the nearest passage is a hint, not a match".to_owned()
}
