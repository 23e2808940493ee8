//! Finds claims without a model. It would rather miss one than give one to the wrong entity.

pub(crate) mod clauses;
pub(crate) mod guesses;
mod linked_data;
pub(crate) mod patterns;
mod people;
pub(crate) mod products;
mod rows;
mod since;
#[cfg(test)]
pub(crate) mod tests;

use crate::claim::{Candidate, Method, Predicate};
use crate::fetched::FetchedSource;
use crate::snapshot::Rank;
use crate::subject::{ACTOR, OBJECT, Subject};
use crate::words;

/// In characters. A longer sentence is no quotation, but a part of the page.
pub(crate) const LONGEST_QUOTE: usize = 500;

pub(crate) fn from_page(page: &mut FetchedSource, subject: &Subject, recent_days: u16) {
    let title =
        page.title.iter().flat_map(|it| it.split([':', '|', '–', '(']).next()?.split(" - ").next());
    page.is_about_it =
        title.chain(page.outline.infobox_caption.as_deref()).any(|it| subject.is_called(it));
    page.short_name = page.sentences.iter().find_map(|it| subject.short_name_in(it));
    page.rows = rows::read(page, subject);
    let mut found = [linked_data::read(page, subject), page.rows.clone()].concat();
    let mut passages = page.captions.clone();
    for paragraph in &page.paragraphs {
        let sentences = &page.sentences[paragraph.clone()];
        for at in 0..sentences.len() {
            // "It was founded in 2011" is quoted with the sentence that says what "it" is.
            passages.push(sentences[clauses::antecedent(sentences, at)..=at].join(" "));
        }
    }
    for passage in passages.iter().filter(|it| it.chars().count() <= LONGEST_QUOTE) {
        let claims = stated(passage, page, subject).into_iter();
        found.extend(
            claims.map(|(it, value)| Candidate::prose(it, &value, passage, Method::Pattern)),
        );
    }
    let is_article = page.url.path() != "/" && !page.speaks_for_it;
    let date = page.published.clone().filter(|day| is_article && page.is_recent(day, recent_days));
    let headline =
        page.title.as_deref().filter(|title| date.is_some() && subject.is_named_in(title));
    found.extend(headline.map(|it| Candidate {
        date,
        ..Candidate::prose(Predicate::News, it, it, Method::Headline)
    }));
    page.candidates = found;
}

/// `passage` as the patterns read it, with marks for the entity and for the words that mean it.
pub(crate) fn masked(passage: &str, page: &FetchedSource, subject: &Subject) -> String {
    let in_full = page.short_name.as_ref().map(|it| words::replace(passage, it, &subject.name));
    let masked = subject
        .mask(in_full.as_deref().unwrap_or(passage), page.rank == Rank::Site || page.is_about_it);
    let is_own_voice = page.is_own_voice(passage);
    let masked = if is_own_voice { clauses::in_third_person(&masked) } else { masked };
    clauses::with_antecedent(
        masked,
        is_own_voice || (page.is_about_it && !page.is_borrowed(passage)),
    )
}

/// What `passage` says of the entity, whether or not it goes on to deny it.
pub(crate) fn stated(
    passage: &str,
    page: &FetchedSource,
    subject: &Subject,
) -> Vec<(Predicate, String)> {
    // The title of a reference is no statement of the page.
    if passage.starts_with(['^', '↑']) || (passage.starts_with('"') && passage.ends_with("\".")) {
        return Vec::new();
    }
    let masked = masked(passage, page, subject);
    let mut found = if !masked.contains([ACTOR, OBJECT]) {
        let may_list_people = page.url.path() != "/";
        Vec::from_iter(
            people::listed(&masked, may_list_people).filter(|_| page.is_own_voice(passage)),
        )
    } else if subject.is_person {
        people::roles(&masked)
    } else {
        let is_own = page.rank == Rank::Site && !page.is_borrowed(passage);
        let products = if is_own { products::read(&masked) } else { Vec::new() };
        [patterns::facts(&masked), products, people::officers(&masked)].concat()
    };
    // Elsewhere, "X has sold lenses in Japan since 2015" is the likelier sentence.
    let is_its_story = page.speaks_for_it
        || (masked.contains(ACTOR) && (page.is_about_it || clauses::is_definition(&masked)));
    let since = since::year(&masked)
        .filter(|_| is_its_story && !subject.is_person && !page.is_borrowed(passage));
    found.extend(since.map(|year| (Predicate::Founded, year)));
    found.retain(|(_, value)| !value.contains([ACTOR, OBJECT]));
    found.dedup();
    found
}
