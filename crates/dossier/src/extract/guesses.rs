//! Whatever has the shape of a value in a sentence on its topic. The gate knows more wordings than the
//! patterns do, and says which of these the sentence states.

use regex::Regex;

use super::patterns::{self, PLACE, YEAR};
use super::{LONGEST_QUOTE, people};
use crate::claim::{Candidate, Method, Predicate};
use crate::fetched::FetchedSource;
use crate::subject::{ACTOR, OBJECT, Subject};

/// Of one predicate on one page.
const MOST: usize = 40;

pattern!(
    FOUNDING = r"(?i-u)\b(?:found|establish|incorporat|formed|inception|start|beg[au]n|set up|spun|creat|launch|born|open|in business)"
);
pattern!(STAFF = r"(?i-u)\b(?:employ|staff|headcount|workforce|team|people)");
pattern!(SEAT = r"(?i-u)\b(?:headquarter|head office|hq\b|based)");
pattern!(OFFICE = r"\bCEO\b|(?i-u:chief executive)");
pattern!(ANY_YEAR = r"\b{YEAR}\b");
pattern!(ANY_PLACE = r"\b(?:in|of|to) ({PLACE}(?:, {PLACE}){{0,2}})");

pub(crate) fn of(predicate: Predicate, page: &FetchedSource, subject: &Subject) -> Vec<Candidate> {
    let (topic, values): (&Regex, fn(&str) -> Vec<String>) = match predicate {
        Predicate::Founded => {
            (&FOUNDING, |it| ANY_YEAR.find_iter(it).map(|it| it.as_str().into()).collect())
        }
        Predicate::Employees => (&STAFF, |it| patterns::counts(it).map(Into::into).collect()),
        Predicate::Hq => (&SEAT, |it| ANY_PLACE.captures_iter(it).map(|it| it[1].into()).collect()),
        _ => (&OFFICE, people::names),
    };
    let on_topic = page
        .sentences
        .iter()
        .filter(|it| it.len() <= LONGEST_QUOTE && topic.is_match(it) && !page.is_borrowed(it));
    let guesses = on_topic.flat_map(|sentence| {
        let masked = super::masked(sentence, page, subject);
        let values = if masked.contains([ACTOR, OBJECT]) { values(&masked) } else { Vec::new() };
        values
            .into_iter()
            .map(move |value| Candidate::prose(predicate, &value, sentence, Method::Pattern))
    });
    guesses.take(MOST).collect()
}
