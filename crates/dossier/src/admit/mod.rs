//! The one gate between a candidate and the store, whoever proposed it.

pub(crate) mod opinion;
mod sense;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::collections::HashSet;

use checks::LoadedDocument;
use document::Document;
use text::collapse_spaces;

use self::sense::MarkedPassage;
use crate::claim::{Candidate, Claim, Method, Predicate, Quote};
use crate::extract::{self, LONGEST_QUOTE, clauses};
use crate::fetched::FetchedSource;
use crate::permitted::{self, Use};
use crate::rejection::Rejection;
use crate::snapshot::Rank;
use crate::subject::{ACTOR, OBJECT, Subject};
use crate::{json, words};

const SHORTEST_QUOTE: usize = 12;
const MOST_SENTENCES: usize = 3;

/// The gate, for the claims of one document.
pub(crate) struct Gate<'d> {
    document: &'d FetchedSource,
    subject: &'d Subject,
    sentences: HashSet<&'d str>,
    loaded: OnceCell<LoadedDocument>,
}

/// Who says whether a sentence names its value as a product. Of the other facts the lists are the
/// better judge: the model takes a branch for the head office, and a subsidiary for its parent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    /// Our lists of wordings.
    Lists,
    /// Nobody yet: the caller will ask the model.
    Model,
}

impl<'d> Gate<'d> {
    pub(crate) fn new(document: &'d FetchedSource, subject: &'d Subject) -> Self {
        let sentences = document.sentences.iter().map(String::as_str).collect();
        Self { document, subject, sentences, loaded: OnceCell::new() }
    }

    /// `source` is what the claim will cite.
    pub(crate) fn admit(&self, candidate: &Candidate, source: usize) -> Result<Claim, Rejection> {
        self.admit_by(Reader::Lists, candidate, source)
    }

    pub(crate) fn admit_by(
        &self,
        reader: Reader,
        candidate: &Candidate,
        source: usize,
    ) -> Result<Claim, Rejection> {
        let Candidate { predicate, method, .. } = *candidate;
        require(
            !self.subject.is_person || predicate.suits_a_person(),
            Rejection::UnknownPredicate,
        )?;
        require(!self.document.is_contaminated, Rejection::Contaminated)?;
        let (quote, value) = match &candidate.quote {
            Quote::Prose(quote) => match self.row(candidate, quote) {
                Some((quote, value)) => {
                    self.permit(predicate, quote).map(|()| (quote.to_owned(), value.to_owned()))?
                }
                None => self.prose(reader, candidate, quote)?,
            },
            Quote::Fields(fields) => (self.fields(candidate, fields)?, candidate.value.clone()),
        };
        // A timeline's first entry may be the founding, but a region's is not.
        let is_whole = !predicate.has_one_value()
            || (predicate == Predicate::Founded && !quote.contains(':'))
            || !self.document.outline.is_of_a_part(&quote);
        require(is_whole, Rejection::NotStated)?;
        let date = candidate
            .date
            .clone()
            .or_else(|| self.document.published.clone().filter(|_| predicate.is_event()));
        Ok(Claim { predicate, source, value, quote, method, date })
    }

    /// The verdicts on what the patterns found, and then what the gate finds of the facts that they missed.
    pub(crate) fn admit_all(&self, source: usize) -> Vec<Result<Claim, Rejection>> {
        let mut verdicts =
            Vec::from_iter(self.document.candidates.iter().map(|it| self.admit(it, source)));
        for predicate in [Predicate::Founded, Predicate::Employees, Predicate::Hq, Predicate::Ceo] {
            if self.subject.is_person
                || verdicts.iter().flatten().any(|it| it.predicate == predicate)
            {
                continue;
            }
            let guesses = extract::guesses::of(predicate, self.document, self.subject);
            let mut passed = guesses.iter().filter_map(|it| self.admit(it, source).ok());
            let only = passed.next().filter(|first| passed.all(|it| it.value == first.value));
            verdicts.extend(only.map(Ok));
        }
        verdicts
    }

    fn permit(&self, predicate: Predicate, text: &str) -> Result<(), Rejection> {
        let used = match (self.document.rank, predicate) {
            (Rank::Registry, _) => Use::Record,
            (_, Predicate::Ceo | Predicate::Role | Predicate::Employees | Predicate::News) => {
                Use::Other
            }
            _ => Use::Trade,
        };
        require(text.chars().count() <= LONGEST_QUOTE, Rejection::TooLong)?;
        permitted::address(&self.document.url, self.subject)?;
        permitted::text(text, self.subject, used, &self.document.url)
    }

    fn fields(&self, candidate: &Candidate, fields: &[String]) -> Result<String, Rejection> {
        let quote = collapse_spaces(&fields.join(" … "));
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
        let is_order = crate::fetched::gives_orders(&Document::plain(plain.clone()));
        require(!is_order, Rejection::Contaminated)?;
        // A registry's record was chosen by its number. JSON-LD is quoted with the name.
        let is_identified = matches!(self.document.rank, Rank::Registry | Rank::Github);
        let name = fields.first().map(|field| json::decoded(field)).unwrap_or_default();
        let is_named = name.split_once(": ").is_some_and(|(_, name)| self.subject.is_called(name));
        require(is_identified || is_named, Rejection::OtherEntity).map(|()| quote)
    }

    /// The quotation and value of the row that `candidate` repeats, if it does.
    fn row(&self, candidate: &Candidate, quote: &str) -> Option<(&str, &str)> {
        let row = self.document.rows.iter().find(|it| it.predicate == candidate.predicate)?;
        let Quote::Prose(own) = &row.quote else { return None };
        let is_same = words::holds(&row.value, &candidate.value)
            || words::holds(&candidate.value, &row.value);
        // An address may be quoted with the telephone number after it.
        let is_quoted = words::holds(own, quote) || words::holds(quote, own);
        (is_same && is_quoted && words::holds(quote, &candidate.value)).then_some((own, &row.value))
    }

    /// The whole sentences around `quote`, which are judged and kept, and the value as they give it.
    fn prose(
        &self,
        reader: Reader,
        candidate: &Candidate,
        quote: &str,
    ) -> Result<(String, String), Rejection> {
        let Candidate { predicate, value, .. } = candidate;
        require(collapse_spaces(quote).chars().count() >= SHORTEST_QUOTE, Rejection::TooShort)?;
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
        self.attribute(reader, *predicate, value, &passage).map(|value| (passage, value))
    }

    fn locate(&self, quote: &str) -> Result<String, Rejection> {
        if self.sentences.contains(quote) && !clauses::refers_back(quote) {
            return Ok(quote.to_owned());
        }
        require(quote.chars().count() <= 2 * LONGEST_QUOTE, Rejection::TooLong)?;
        let sentences = &self.document.sentences;
        let loaded = self.loaded.get_or_init(|| Document::verbatim(&sentences.join("\n")).into());
        let found = loaded.find(quote).ok().flatten().ok_or(Rejection::NotVerbatim)?;
        let (first, count) = (found.location.number as usize - 1, found.text.lines().count());
        let start = clauses::antecedent(sentences, first);
        let passage = sentences.get(start..first + count).unwrap_or_default().join(" ");
        // The quote check forgives a marked elision, which could leave out a "not".
        require(passage.contains(&collapse_spaces(&found.text)), Rejection::NotVerbatim)?;
        require(count <= MOST_SENTENCES, Rejection::TooLong).map(|()| passage)
    }

    /// The value, if `passage` says this of the entity. Where the patterns can read it, they decide.
    fn attribute(
        &self,
        reader: Reader,
        predicate: Predicate,
        value: &str,
        passage: &str,
    ) -> Result<String, Rejection> {
        let stated = extract::stated(passage, self.document, self.subject);
        let read = Vec::from_iter(stated.into_iter().filter(|it| it.0 == predicate).map(|it| it.1));
        let known =
            read.iter().find(|it| *it == value).or(read.iter().find(|it| words::holds(it, value)));
        let is_longer_form = read.iter().any(|it| words::holds(value, it));
        require(
            known.is_some() || read.is_empty() || is_longer_form || !predicate.has_one_value(),
            Rejection::NotStated,
        )?;
        let value = known
            .cloned()
            .or_else(|| sense::exact(predicate, value, passage))
            .ok_or(Rejection::NotStated)?;

        let masked = extract::masked(passage, self.document, self.subject);
        let is_indirect = !masked.contains([ACTOR, OBJECT]) || says_since(passage, &value);
        require(
            !(is_indirect && is_outranked(predicate, &value, &self.document.candidates)),
            Rejection::OtherEntity,
        )?;
        // An infobox says how things are, and the history below it how they were.
        let is_history = (predicate != Predicate::Founded || self.document.rank != Rank::Site)
            && sense::is_dated(passage);
        require(
            !(is_history && is_outranked(predicate, &value, &self.document.rows)),
            Rejection::NotStated,
        )?;
        let has_gone = || self.sentences.iter().any(|it| sense::tells_of_departure(it, &value));
        require(predicate != Predicate::Ceo || !has_gone(), Rejection::NotStated)?;
        let is_product = predicate == Predicate::Product;
        require(!(is_product && self.document.is_borrowed(passage)), Rejection::OtherEntity)?;
        // On its own site, "Tarn Optics Atlas" is one of its products, whatever is said of it.
        let is_brand = is_product
            && self.document.rank == Rank::Site
            && self.subject.is_named_in(&value)
            && !self.subject.is_called(&value);
        // Of two lines on a page of cards, only the markup shows whether they are one person's.
        let is_one_line =
            self.sentences.contains(passage) || self.document.outline.groups(&[passage]);
        require(predicate != Predicate::Ceo || is_one_line || !is_indirect, Rejection::NotStated)?;
        let judge = |reading: &MarkedPassage| {
            if known.is_none() && !is_brand {
                require(
                    reading.is_of_the_entity(self.document.is_own_voice(passage)),
                    Rejection::OtherEntity,
                )?;
                require(
                    (reader == Reader::Model && is_product) || reading.fits_its_predicate(),
                    Rejection::NotStated,
                )?;
            }
            require(reading.is_asserted(), Rejection::NotStated)
        };
        let verdicts = Vec::from_iter(
            MarkedPassage::all(predicate, &value, &masked, self.subject).iter().map(judge),
        );
        verdicts.into_iter().reduce(Result::or).unwrap_or(Err(Rejection::NotStated)).map(|()| value)
    }
}

fn says_since(passage: &str, year: &str) -> bool {
    words::holds(passage, &format!("since {year}"))
}

fn require(is_so: bool, otherwise: Rejection) -> Result<(), Rejection> {
    is_so.then_some(()).ok_or(otherwise)
}

/// Whether one of `others` gives another value, and not as a later "since".
fn is_outranked(predicate: Predicate, value: &str, others: &[Candidate]) -> bool {
    let outranks = |other: &Candidate| {
        let is_same = words::holds(&other.value, value) || words::holds(value, &other.value);
        let is_later = matches!(&other.quote, Quote::Prose(it) if says_since(it, &other.value) && *other.value > *value);
        other.predicate == predicate && !is_same && !is_later
    };
    predicate.has_one_value() && others.iter().any(outranks)
}
