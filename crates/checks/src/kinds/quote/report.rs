//! What `quote` reports of a match or a miss.

use std::ops::Range;

use diagnostics::wording::{counted, quoted, shortened};
use document::{Document, Location, View};
use record::Place;
use record::typed::is_default;
use serde::Serialize;
use text::Sha256;

use crate::definition::Answer;
use crate::loaded::{self, LoadedDocument, Search};
use crate::matches::place;
use crate::quotation::{self, Occurrence, Refusal};
use crate::{Error, Match, Matches};

/// How many places of one quotation are noted for a record.
const MAX_MATCHES: usize = 1000;

/// How much of what an elision leaves out is shown, in characters.
const SHOWN: usize = 600;

pub(super) const UNSEEN: &str = "markup or in text that is hidden or struck out";

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    pub(super) source: String,
    pub(super) final_url: Option<String>,
    pub(super) http_status: Option<u16>,
    pub(super) sha256: Option<Sha256>,
    pub(super) format: Option<&'static str>,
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

/// The answer, and the view that gave it.
pub(super) fn search<'a>(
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
    evidence.ocr = found.parts.iter().any(|part| view.is_from_ocr(part.clone()));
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
pub(super) fn is_unseen(document: &Document, phrase: &str) -> bool {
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
