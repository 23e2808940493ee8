//! One name where the evidence has another.

use std::ops::Range;

use diagnostics::{Level, Rule};

use super::both_wordings;
use crate::pair::Pair;
use crate::sentence::{Sentence, Word};

pub(super) static CHANGED_NAME: Rule = Rule {
    id: "changed-name",
    level: Level::Warning,
    summary: "A claim does not put one name or identifier where its evidence has another.",
    reason: "What is true of one product, option or function is then claimed of another.",
    remedy: "`onrecord revise` the claim, or quote a passage that has its name. If both are one thing, waive this rule for the record.",
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    /// `--flag`
    Option,
    /// `MAX_ITEMS`
    Constant,
    /// `TooManyRedirects`, which is a class if it has three parts or ends as an error does.
    Class,
    /// `max_items`, or anything else in backticks.
    Identifier,
    /// `Flask`, `YouTube`
    Proper,
}

struct Name<'t> {
    text: &'t str,
    shape: Shape,
    words: Range<usize>,
}

pub(super) fn compare(pair: &Pair<'_>) -> Option<String> {
    let (claim, source) = (pair.claim, &pair.source);
    let new = Vec::from_iter(names(claim).filter(|name| !mentions(source.text, name)));
    if new.is_empty() {
        return None;
    }
    let replaced = Vec::from_iter(names(source).filter(|name| !mentions(claim.text, name)));
    new.iter().find_map(|own| {
        let is_rival = |other: &&Name<'_>| {
            own.shape == other.shape
                && (is_other_value(pair, own, other)
                    || (!may_be_same(own, other) && has_same_place(pair, own, other)))
        };
        let other = replaced.iter().find(is_rival)?;
        let is_known =
            pair.all.iter().any(|it| mentions(it.excerpt.text(), own) || mentions(&it.source, own));
        (!is_known).then(|| both_wordings(own.text, other.text))
    })
}

fn names<'t>(sentence: &Sentence<'t>) -> impl Iterator<Item = Name<'t>> {
    let text = sentence.text;
    let is_inner = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    text.split(move |c| !is_inner(c)).filter_map(move |token| {
        let start = text::span_of(token, text).start;
        let name = token.trim_end_matches(['.', '-']);
        let words = sentence.words_at(&(start..start + name.len()));
        let is_word = words.len() == 1;
        let first = sentence.words[words.clone()]
            .first()
            .filter(|it| it.text.starts_with(char::is_alphabetic) && name.len() > 1)?;
        let shape = if name.starts_with("--") {
            Shape::Option
        } else if name.trim_matches('_').contains('_') {
            if name.contains(char::is_lowercase) { Shape::Identifier } else { Shape::Constant }
        } else if name.starts_with(char::is_uppercase)
            && !name.contains(['-', '.'])
            && (words.len() > 2 || (!is_word && name.ends_with("Error")))
        {
            Shape::Class
        } else if name.starts_with(char::is_uppercase) {
            let is_plain =
                is_word && !name[first.text.ceil_char_boundary(1)..].contains(char::is_uppercase);
            let is_name = !is_plain
                || (first.is_content()
                    && if words.start == 0 {
                        is_subject_name(sentence)
                    } else {
                        !text[..start].trim_end().ends_with([':', '.', '"', '“'])
                    });
            let is_compound = name.contains('-') && !name.contains(char::is_numeric);
            (is_name && !is_compound && text::date::all(&format!("in {name}")).is_empty())
                .then_some(Shape::Proper)?
        } else {
            (text[..start].ends_with('`') || text[start + name.len()..].starts_with('('))
                .then_some(Shape::Identifier)?
        };
        Some(Name { text: name, shape, words })
    })
}

/// The capital of a first word shows nothing. But a noun that needs no article before "is" or
/// "configures" is mostly a name.
fn is_subject_name(sentence: &Sentence<'_>) -> bool {
    let [subject, verb, ..] = &sentence.words[..] else { return false };
    let is_common = ["ing", "ion", "ment", "ity", "ness", "ance", "ence", "ly", "ed", "age"]
        .iter()
        .any(|it| subject.text.ends_with(it));
    let is_singular = verb.text.ends_with('s') && !verb.text.ends_with("ss");
    // As in "Mozilla Foundation".
    let goes_on =
        verb.text.starts_with(char::is_uppercase) && verb.text.contains(char::is_lowercase);
    !is_common && subject.is_unlisted() && subject.clause == verb.clause && (is_singular || goes_on)
}

/// In any case, and whatever parts its words.
fn mentions(text: &str, name: &Name<'_>) -> bool {
    let letters = |text: &str| {
        String::from_iter(text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase))
    };
    let last = name.text.rsplit('.').find(|part| part.len() > 3).unwrap_or(name.text);
    letters(text).contains(letters(last).trim_end_matches('s'))
}

/// "Greek" may stand for "Greece", "JS" for "JavaScript", and "US" for "America".
fn may_be_same(a: &Name<'_>, b: &Name<'_>) -> bool {
    let is_acronym = |name: &&Name<'_>| !name.text.contains(char::is_lowercase);
    let may_abbreviate = |name: &Name<'_>| name.text.len() < 3 || common_start(a, b) > 0;
    let are_both = is_acronym(&a) && is_acronym(&b);
    a.shape == Shape::Proper
        && (are_both
            || common_start(a, b) >= 4
            || [a, b].into_iter().filter(is_acronym).any(may_abbreviate))
}

fn common_start(a: &Name<'_>, b: &Name<'_>) -> usize {
    a.text.chars().zip(b.text.chars()).take_while(|(a, b)| a == b).count()
}

/// "The licence is MIT", where a setting's whole value is another name.
fn is_other_value(pair: &Pair<'_>, own: &Name<'_>, other: &Name<'_>) -> bool {
    let is_predicate = own.words.end == pair.claim.words.len()
        && pair.claim.words[..own.words.start].last().is_some_and(|verb| verb.is_among(&["is"]));
    let value = pair.evidence.excerpt.span().trim_matches(['"', '\'']);
    !pair.is_prose
        && is_predicate
        && value == other.text
        && common_start(own, other) == 0
        && other.text.len() > 3
        && own.text.len() > 2
}

/// Whether the same words stand around both.
fn has_same_place(pair: &Pair<'_>, own: &Name<'_>, other: &Name<'_>) -> bool {
    let (claim, source) = (pair.claim, &pair.source);
    let after =
        have_same_word(claim.words[own.words.end..].iter(), source.words[other.words.end..].iter());
    let before = have_same_word(
        claim.words[..own.words.start].iter().rev(),
        source.words[..other.words.start].iter().rev(),
    );
    let is_beside = before || after;
    let is_quoted = pair.touches_span(&other.words);
    match own.shape {
        Shape::Option | Shape::Constant | Shape::Class => {
            is_beside || (is_quoted && pair.likeness() >= 2)
        }
        // As `app.get` and `app.post` are of one family.
        Shape::Identifier => {
            (is_beside || common_start(own, other) >= 3) && pair.is_close() && pair.is_prose
        }
        Shape::Proper => is_beside && pair.is_close() && pair.is_prose,
    }
}

/// Whether two runs of words agree as far as their first content word, articles aside.
fn have_same_word<'a>(
    a: impl Iterator<Item = &'a Word<'a>>,
    b: impl Iterator<Item = &'a Word<'a>>,
) -> bool {
    let counts = |word: &&Word<'_>| !word.is_among(&["a", "an", "the"]);
    a.filter(counts)
        .zip(b.filter(counts))
        .take_while(|(a, b)| a.is_like(b))
        .any(|(a, _)| a.is_content())
}
