//! The one gate between a candidate and the store, whoever proposed it.

use std::cell::OnceCell;
use std::collections::HashSet;

use observe::Held;
use serde::{Deserialize, Serialize};
use verdict::Outcome;

use crate::claim::{Candidate, Claim, Method, Predicate, Quote};
use crate::document::Document;
use crate::extract::clauses::RELATIONS;
use crate::extract::{self, LONGEST_QUOTE, patterns};
use crate::permitted::{self, Use};
use crate::snapshot::Rank;
use crate::subject::{ACTOR, OBJECT, Subject};
use crate::{json, words};

const SHORTEST_QUOTE: usize = 12;
const MOST_SENTENCES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rejection {
    UnknownPredicate,
    SourceUnread,
    Contaminated,
    TooShort,
    NotVerbatim,
    TooLong,
    ValueNotInQuote,
    Sensitive,
    Private,
    Allegation,
    OtherEntity,
    NotStated,
    Surplus,
}

impl Rejection {
    /// What follows "it".
    pub fn reason(self) -> &'static str {
        match self {
            Self::UnknownPredicate => "has a predicate that is not allowed",
            Self::SourceUnread => "cites a source that was not read",
            Self::Contaminated => "comes from a source that gives orders",
            Self::TooShort => "quotes fewer than 12 characters",
            Self::NotVerbatim => "quotes words that are not in the page",
            Self::TooLong => "quotes more than 3 sentences or 500 characters",
            Self::ValueNotInQuote => "has a value that its quotation lacks",
            Self::Sensitive => "touches a sensitive category",
            Self::Private => "holds private data",
            Self::Allegation => "is an allegation without a court's record",
            Self::OtherEntity => "is not clearly about this entity",
            Self::NotStated => "is denied, past, in doubt or not what the sentence says",
            Self::Surplus => "is one too many of its kind from one source",
        }
    }
}

pattern!(
    DOUBT = r"\?|n't\b|\b(?:[Nn]ot|[Nn]ever|no longer|[Nn]either|nor|false\w*|untrue|wrongly|incorrect\w*|mistaken\w*|myth|den(?:y|ies|ied)|[Rr]umou?r\w*|[Rr]eportedly|would|could|might|may|will|(?:plans?|aims?|hopes?|wants?|intends?|set|seeking) to|expect\w*|[Ii]f|[Ww]hether|[Ii]magine|[Ss]uppose)\b"
);
pattern!(
    PAST = r"\b(?:[Ff]ormer(?:ly)?|[Pp]reviously|used to|[Uu]ntil|[Ee]x-\w+|once|then|outgoing|stepped down|resigned|retired|left|leaving|departed|ousted|fired|sacked|replaced|succeeded|the late|employed|had|served|(?:was|were) (?:\w+ )?(?:CEO|[Cc]hief|headquartered|based|led))\b"
);
pattern!(RELATION = r"(?i)\b(?:{RELATIONS})\b");
pattern!(
    OTHER_ACTOR = r"(\p{{Lu}}[\w&-]*)(?:'s)?,? (?:which |that )?(?:(?:is|was|has|now|also) )*(?:founded in|established|headquarter|based|employs|[0-9]|raised|builds|makes|sells|develops|CEO)|(?:CEO|[Ee]xecutive|[Oo]fficer) (?:of|at) (\p{{Lu}}\w*)"
);
pattern!(
    FOUNDING = r"(?i)\b(?:found(?:ed|ing)|establish\w+|incorporat\w+|formed|started|began|launched|created|set up|since|dates? (?:back|from)|opened|born)\b[^0-9]*(?:[0-9]{{1,2}}\b[^0-9]*)?([0-9]{{4}})|\b([0-9]{{4}}),[^0-9]*\b(?:founded|established)\b"
);
pattern!(SEAT = r"(?i)headquarter|head office|\b(?:hq|based|located|home)\b");
pattern!(LEADER = r"(?i)\b(?:ceo|chief executive)\b");
pattern!(MONEY = r"(?i)\b(?:rais\w+|fund\w+|financing|invest\w+|round|series|seed|grant|backed)\b");

/// The gate, for the claims of one document.
pub(crate) struct Gate<'d> {
    document: &'d Document,
    subject: &'d Subject,
    sentences: HashSet<&'d str>,
    held: OnceCell<Held>,
}

impl<'d> Gate<'d> {
    pub(crate) fn new(document: &'d Document, subject: &'d Subject) -> Self {
        let sentences = document.sentences.iter().map(String::as_str).collect();
        Self { document, subject, sentences, held: OnceCell::new() }
    }

    /// `source` is what the claim will cite.
    pub(crate) fn admit(&self, candidate: &Candidate, source: usize) -> Result<Claim, Rejection> {
        let Candidate { predicate, method, .. } = *candidate;
        require(
            !self.subject.is_person || predicate.suits_a_person(),
            Rejection::UnknownPredicate,
        )?;
        require(!self.document.is_contaminated, Rejection::Contaminated)?;
        let (quote, value) = match &candidate.quote {
            Quote::Prose(quote) => self.prose(candidate, quote)?,
            Quote::Fields(fields) => (self.fields(candidate, fields)?, candidate.value.clone()),
        };
        let date = candidate
            .date
            .clone()
            .or_else(|| self.document.published.clone().filter(|_| predicate.is_event()));
        Ok(Claim { predicate, source, value, quote, method, date })
    }

    fn permit(&self, predicate: Predicate, text: &str) -> Result<(), Rejection> {
        let used = match (self.document.rank, predicate) {
            (Rank::Registry, _) => Use::Record,
            (_, Predicate::Product | Predicate::Repository) => Use::Trade,
            _ => Use::Other,
        };
        require(text.chars().count() <= LONGEST_QUOTE, Rejection::TooLong)?;
        permitted::address(&self.document.url, self.subject)?;
        permitted::text(text, self.subject, used, Some(&self.document.url))
    }

    fn fields(&self, candidate: &Candidate, fields: &[String]) -> Result<String, Rejection> {
        let quote = words::tidy(&fields.join(" … "));
        require(quote.chars().count() >= SHORTEST_QUOTE, Rejection::TooShort)?;
        let is_in = |data: &String| fields.iter().all(|field| data.contains(field));
        require(self.document.data.iter().any(is_in), Rejection::NotVerbatim)?;
        let plain = Vec::from_iter(fields.iter().map(|field| json::decoded(field))).join(" … ");
        let (given, wanted) = (words::folded(&plain), words::folded(&candidate.value));
        require(
            !wanted.is_empty() && wanted.iter().all(|word| given.contains(word)),
            Rejection::ValueNotInQuote,
        )?;
        self.permit(candidate.predicate, &plain)?;
        // An escape hides an order from the scan of the whole reply.
        let is_order = crate::document::gives_orders(&observe::Content::plain(plain.clone()));
        require(!is_order, Rejection::Contaminated)?;
        // A registry's record was chosen by its number. JSON-LD is quoted with the name.
        let is_identified = matches!(self.document.rank, Rank::Registry | Rank::Github);
        let name = fields.first().map(|field| json::decoded(field)).unwrap_or_default();
        let is_named = name.split_once(": ").is_some_and(|(_, name)| self.subject.is_called(name));
        require(is_identified || is_named, Rejection::OtherEntity).map(|()| quote)
    }

    /// The whole sentences around `quote`, which are judged and kept, and the value as they give it.
    fn prose(&self, candidate: &Candidate, quote: &str) -> Result<(String, String), Rejection> {
        let Candidate { predicate, value, .. } = candidate;
        require(words::tidy(quote).chars().count() >= SHORTEST_QUOTE, Rejection::TooShort)?;
        let passage = self.locate(quote)?;
        let parts = if *predicate == Predicate::Role {
            value.split(", ").collect()
        } else {
            vec![value.as_str()]
        };
        let is_held =
            parts.iter().all(|part| words::holds(quote, part) && words::holds(&passage, part));
        require(is_held, Rejection::ValueNotInQuote)?;
        self.permit(*predicate, &passage)?;
        if *predicate == Predicate::News {
            // It is printed whole, so it can deny or doubt what it likes.
            let is_own = self.document.is_own_voice(&passage)
                || (self.document.speaks_for_it && candidate.method == Method::Headline);
            require(is_own || self.subject.is_named_in(&passage), Rejection::OtherEntity)?;
            return Ok((passage.clone(), passage));
        }
        let value = self.attribute(*predicate, value, &passage)?;
        let (plain, is_lasting) = (
            passage.replace('’', "'"),
            matches!(predicate, Predicate::Founded | Predicate::Funding),
        );
        require(
            !DOUBT.is_match(&plain) && (is_lasting || !PAST.is_match(&plain)),
            Rejection::NotStated,
        )?;
        Ok((passage, value))
    }

    fn locate(&self, quote: &str) -> Result<String, Rejection> {
        if self.sentences.contains(quote) {
            return Ok(quote.to_owned());
        }
        require(quote.chars().count() <= 2 * LONGEST_QUOTE, Rejection::TooLong)?;
        let sentences = &self.document.sentences;
        let seen = self.held.get_or_init(|| Held::of_lines(&sentences.join("\n"))).quote(quote);
        let found = seen
            .seen
            .sightings
            .first()
            .filter(|_| seen.outcome == Outcome::Holds)
            .ok_or(Rejection::NotVerbatim)?;
        let first = found.place.as_ref().and_then(|place| place.line).unwrap_or(1) as usize - 1;
        let count = found.span.lines().count();
        let passage = sentences.get(first..first + count).unwrap_or_default().join(" ");
        // The quote check forgives a marked elision, which could leave out a "not".
        require(passage.contains(&words::tidy(&found.span)), Rejection::NotVerbatim)?;
        require(count <= MOST_SENTENCES, Rejection::TooLong).map(|()| passage)
    }

    /// Whether `passage` says this of the entity. Where the patterns can read it, they decide.
    fn attribute(
        &self,
        predicate: Predicate,
        value: &str,
        passage: &str,
    ) -> Result<String, Rejection> {
        let stated = extract::stated(passage, self.document, self.subject);
        let read = Vec::from_iter(stated.into_iter().filter(|it| it.0 == predicate).map(|it| it.1));
        if let Some(whole) =
            read.iter().find(|it| *it == value).or(read.iter().find(|it| words::holds(it, value)))
        {
            return Ok(whole.clone());
        }
        let is_longer_form = read.iter().any(|it| words::holds(value, it));
        require(
            read.is_empty() || is_longer_form || !predicate.has_one_value(),
            Rejection::NotStated,
        )?;

        let masked = extract::masked(passage, self.document, self.subject);
        let is_mentioned = masked.contains([ACTOR, OBJECT]);
        let is_another = |found: regex::Captures<'_>| {
            let name = found.get(1).or(found.get(2)).map_or("", |it| it.as_str());
            !words::holds(value, name)
                && !words::is_among(
                    "It The Its In On Since Founded Established Employees Headcount",
                    name,
                )
        };
        let has_other = RELATION.is_match(&masked.replace(value, ""))
            || (!self.subject.is_person && OTHER_ACTOR.captures_iter(&masked).any(is_another));
        require(
            !has_other && (is_mentioned || self.document.is_own_voice(passage)),
            Rejection::OtherEntity,
        )?;
        in_its_sense(predicate, value, passage).ok_or(Rejection::NotStated)
    }
}

/// The value, if the sentence gives it as that kind of thing. A year is no head count.
fn in_its_sense(predicate: Predicate, value: &str, passage: &str) -> Option<String> {
    let is_name = !value.starts_with(|c: char| c.is_lowercase() || c.is_numeric());
    let is_meant = match predicate {
        Predicate::Employees => {
            let mut counts = patterns::head_counts(passage);
            return counts
                .find(|it| words::holds(it, value) || words::holds(value, it))
                .map(str::to_owned);
        }
        Predicate::Founded => {
            let years = FOUNDING.captures_iter(passage).filter_map(|it| it.get(1).or(it.get(2)));
            return years
                .map(|year| year.as_str())
                .find(|year| words::holds(value, year))
                .map(str::to_owned);
        }
        Predicate::Hq => is_name && SEAT.is_match(passage),
        Predicate::Ceo => is_name && LEADER.is_match(passage),
        Predicate::Funding => MONEY.is_match(passage),
        _ => true,
    };
    is_meant.then(|| value.to_owned())
}

fn require(is_so: bool, otherwise: Rejection) -> Result<(), Rejection> {
    is_so.then_some(()).ok_or(otherwise)
}
