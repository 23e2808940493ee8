//! `quote`

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use record::check::Quote;
use serde_json::json;
use sha2::{Digest, Sha256};
use verdict::words::{counted, quoted, shortened};

use super::{hex, open};
use crate::document::{self, Document, Labels, View};
use crate::observation::{Answer, Evidence, Observe};
use crate::quotation::{self, Match, Miss, Quotation, Refusal};
use crate::web::{Fetcher, Redirects};
use crate::{Context, Error};

const FETCH_TIMEOUT: Duration = Duration::from_secs(30);
/// How much of what an elision leaves out is shown, in characters.
const SHOWN: usize = 600;

impl Observe for (&Quote, &Context) {
    fn claim(&self) -> String {
        format!("{} says {}", self.0.source, quoted(&self.0.text))
    }

    fn observe(&self, evidence: &mut Evidence) -> Result<Answer, Error> {
        let (Quote { source, text }, context) = *self;
        evidence.set("source", source.as_str());
        let as_typed = Quotation::new(text)
            .ok_or_else(|| Error::Invalid("the quotation has no words".to_owned()))?;
        let (bytes, labels) = load(source, context, evidence)?;
        evidence.set("sha256", hex(&Sha256::digest(&bytes)));
        let document = document::read(&bytes, &labels, text, context)?;
        evidence.set("format", document.format.name());

        // In plain text entities stand for their characters, in the quotation too.
        let decoded = document::decode_entities(text);
        let decoded =
            Quotation::new(&decoded).filter(|_| decoded != *text && document.format.has_entities());
        let mut miss = None;
        for view in &document.views {
            for quotation in [&as_typed].into_iter().chain(&decoded) {
                match quotation.find(&view.text, |range| view.allows(range)) {
                    Ok(found) => return Ok(report_match(&document, view, &found, evidence)),
                    Err(why) => drop(miss.get_or_insert((view, why))),
                }
            }
        }
        let detail = miss
            .map_or(Ok(String::new()), |(view, why)| report_miss(&document, view, why, evidence))?;
        match document.unread_pages.as_slice() {
            [] => Ok(Answer::NotFound(detail)),
            pages @ [first, ..] => {
                evidence.set("unread_pages", &pages[..pages.len().min(50)]);
                let count = counted(pages.len() as u64, "page");
                Err(Error::Unanswered(format!(
                    "not found, but {count} could not be read as text, such as page {first}"
                )))
            }
        }
    }
}

fn load(
    source: &str,
    context: &Context,
    evidence: &mut Evidence,
) -> Result<(Vec<u8>, Labels), Error> {
    let is_url = source
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic()));
    if !is_url {
        let (mut bytes, limit) = (Vec::new(), document::MAX_BYTES);
        open(Path::new(source))?
            .take(limit as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(text::Error::from)?;
        let labels = Labels { name: source.to_owned(), media_type: None, charset: None };
        return if bytes.len() > limit {
            Err(text::Error::TooLarge { limit }.into())
        } else {
            Ok((bytes, labels))
        };
    }
    let reply = Fetcher::new(context.reach).get(source, Redirects::Follow, FETCH_TIMEOUT)?;
    evidence.set("final_url", reply.url.as_str());
    evidence.set("http_status", reply.status);
    if !reply.is_success() {
        return Err(Error::Unanswered(format!(
            "the status is {}, so the reply is not the source",
            reply.status
        )));
    }
    let labels = Labels {
        name: reply.url.path().to_owned(),
        media_type: reply.media_type.clone(),
        charset: reply.charset.clone(),
    };
    Ok((reply.bytes()?, labels))
}

fn report_match(
    document: &Document,
    view: &View,
    found: &Match,
    evidence: &mut Evidence,
) -> Answer {
    let (unit, place) =
        (document.format.unit(), view.place(found.parts.first().map_or(0, |part| part.start)));
    evidence.set(unit, place);
    evidence.set(
        "text",
        found.parts.iter().map(|part| view.shown(part.clone())).collect::<Vec<_>>().join(" […] "),
    );
    let mut foldings: Vec<_> = found.foldings.iter().map(|folding| folding.name()).collect();
    foldings
        .extend(found.parts.iter().any(|part| view.has_entity(part.clone())).then_some("entities"));
    evidence.set("foldings", foldings);
    if let Some(encoding) = view.encoding.filter(|&encoding| encoding != "UTF-8") {
        evidence.set("encoding", encoding);
    }
    let omitted: Vec<_> = found
        .parts
        .windows(2)
        .map(|pair| view.shown(pair[0].end..pair[1].start))
        .filter(|text| !text.is_empty())
        .collect();
    let mut detail = format!("the source says this at {unit} {place}");
    if !omitted.is_empty() {
        detail +=
            &format!("; the quotation has {} left out", counted(omitted.len() as u64, "passage"));
        evidence.set("elided", true);
        let entry = |text: &String| json!({"characters": text.chars().count(), "text": shortened(text, SHOWN)});
        evidence.set("omitted", omitted.iter().map(entry).collect::<Vec<_>>());
    }
    Answer::Found(detail)
}

fn report_miss(
    document: &Document,
    view: &View,
    miss: Miss<'_>,
    evidence: &mut Evidence,
) -> Result<String, Error> {
    let unit = document.format.unit();
    let passage = |range: Range<usize>| json!({unit: view.place(range.start), "text": shortened(&view.shown(range), 2000)});
    Ok(match miss {
        Miss::TooCommon => {
            let limit = quotation::MAX_PLACES;
            return Err(Error::Unanswered(format!(
                "a fragment occurs more than the limit of {limit} times; quote more of it"
            )));
        }
        Miss::Refused(Refusal::OutOfOrder) => {
            "each part is in the source, but not in this order".to_owned()
        }
        Miss::Refused(Refusal::DropsNegation(range)) => {
            let detail =
                format!("the elision drops a negation: {}", quoted(&view.shown(range.clone())));
            evidence.set("omitted", vec![passage(range)]);
            detail
        }
        Miss::Absent(fragment) => {
            let Some(near) = quotation::nearest(&view.text, fragment) else {
                return Ok("nothing like it is in the text of this one source".to_owned());
            };
            let difference = |(ours, theirs): &(Range<usize>, Range<usize>)| json!({"quotation": shortened(&fragment[ours.clone()], 200), "source": shortened(&view.shown(theirs.clone()), 200)});
            let mut hint = passage(near.range);
            hint["differences"] = near.differences.iter().take(10).map(difference).collect();
            evidence.set("nearest", hint);
            "not in the text of this one source; the nearest passage is a hint, not a match"
                .to_owned()
        }
    })
}
