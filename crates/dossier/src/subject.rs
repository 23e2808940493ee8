//! Whom a dossier is about, and how a text or an address is known to mean them.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::words::{self, Word, is_among};

/// Stands for the entity where it can be the subject of a verb.
pub(crate) const ACTOR: char = '\u{e000}';
/// Stands for it anywhere else, as in "a customer of …".
pub(crate) const OBJECT: char = '\u{e001}';

const LEGAL_FORMS: &str = "inc incorporated corp corporation co company ltd limited llc llp lp plc pty gmbh ag se sa nv bv \
                           ab oy oyj spa srl sas lda kk";
/// Capitalised words that may touch a name without making it another's.
const MAY_PRECEDE: &str = "the at in of by for with from to about as today now currently meet why how startup company \
                           maker firm while although unlike since and but";
const MAY_FOLLOW: &str =
    "ceo cto cfo coo chief president founder co chair chairman chairwoman managing";
const TAKE_AN_OBJECT: &str = "of by with for to from at in on and or unlike like than against including about founded \
                              acquired bought owns joined left uses";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subject {
    pub name: String,
    pub is_person: bool,
    pub site: Option<Url>,
}

/// A name's words, without an article before them or a legal form after.
fn core(name: &str) -> Vec<String> {
    let mut words = words::folded(name);
    loop {
        let length = match words.as_slice() {
            [_, .., a, b]
                if a.len() + b.len() == 2 && is_among(LEGAL_FORMS, &format!("{a}{b}")) =>
            {
                2
            }
            [_, .., last] if is_among(LEGAL_FORMS, last) || last == "and" => 1,
            _ => break,
        };
        words.truncate(words.len() - length);
    }
    words.split_off(usize::from(words.len() > 1 && words[0] == "the"))
}

/// The host without `www.`, and a port that is not the usual one.
pub(crate) fn domain_of(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    let host = host.strip_prefix("www.").unwrap_or(host);
    url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

impl Subject {
    fn core(&self) -> Vec<String> {
        if self.is_person { words::folded(&self.name) } else { core(&self.name) }
    }

    /// Its name as a domain would spell it.
    pub(crate) fn compact(&self) -> String {
        self.core().concat()
    }

    /// Namesakes are likely.
    pub(crate) fn has_one_word(&self) -> bool {
        let core = self.core();
        let parts = self.name.split_whitespace();
        parts.filter(|part| words::folded(part).iter().any(|word| core.contains(word))).count() == 1
    }

    /// Whether `name` is this one, but for its legal form.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        let other = if self.is_person { words::folded(name) } else { core(name) };
        other.concat() == self.compact()
    }

    pub(crate) fn domain(&self) -> Option<String> {
        self.site.as_ref().map(domain_of)
    }

    pub(crate) fn owns(&self, url: &Url) -> bool {
        let theirs = domain_of(url);
        self.domain().is_some_and(|own| theirs == own || theirs.ends_with(&format!(".{own}")))
    }

    /// `notacme.example` and `acme.example.org` do not name `acme.example`.
    pub(crate) fn has_domain_in(&self, text: &str) -> bool {
        let (Some(domain), text) = (self.domain(), text.to_lowercase()) else { return false };
        let goes_on = |c: char| c.is_ascii_alphanumeric() || c == '-';
        text.match_indices(&domain).any(|(at, _)| {
            let after = &text[at + domain.len()..];
            !text[..at].ends_with(goes_on)
                && !after.strip_prefix('.').unwrap_or(after).starts_with(goes_on)
        })
    }

    /// Where its name stands, as ranges of `words`. On its own site the first word will do.
    fn mentions(&self, text: &str, words: &[Word], is_at_home: bool) -> Vec<Range<usize>> {
        let (core, mut found, mut at) = (self.core(), Vec::new(), 0);
        let may_be_lower = self.name.starts_with(char::is_lowercase);
        while let Some(first) = words.get(at) {
            let common = words[at..].iter().zip(&core).take_while(|(a, b)| a.folded == **b).count();
            let is_short_form = is_at_home && !self.is_person && common == 1 && core[0].len() > 3;
            let is_proper =
                may_be_lower || !text[first.range.start..].starts_with(char::is_lowercase);
            if is_proper && common > 0 && (common == core.len() || is_short_form) {
                let is_legal_form = |word: &&Word| {
                    !self.is_person
                        && is_among(LEGAL_FORMS, &word.folded)
                        && !text[word.range.end..].starts_with('-')
                        && (word.folded == "plc"
                            || text[word.range.start..].starts_with(char::is_uppercase))
                };
                let end =
                    at + common + words[at + common..].iter().take_while(is_legal_form).count();
                found.push(at..end);
                at = end;
            } else {
                at += 1;
            }
        }
        found
    }

    /// Even as part of a longer name, as it may seem to be in a headline.
    pub(crate) fn is_named_in(&self, text: &str) -> bool {
        !self.mentions(text, &words::split(text), false).is_empty()
    }

    /// The words of `text` but for its name, which may look like anything.
    pub(crate) fn other_words(&self, text: &str) -> Vec<String> {
        let words = words::split(text);
        let mentions = self.mentions(text, &words, false);
        let is_other = |at: &usize| !mentions.iter().any(|mention| mention.contains(at));
        (0..words.len()).filter(is_other).map(|at| words[at].folded.clone()).collect()
    }

    /// `text` with [`ACTOR`] or [`OBJECT`] for its name. "Acme Europe" is not Acme.
    pub(crate) fn mask(&self, text: &str, is_at_home: bool) -> String {
        let text = text.replace([ACTOR, OBJECT], " ").replace('’', "'");
        let (words, mut masked, mut done) = (words::split(&text), String::new(), 0);
        for mention in self.mentions(&text, &words, is_at_home) {
            let (start, mut end) =
                (words[mention.start].range.start, words[mention.end - 1].range.end);
            let before =
                words[..mention.start].last().filter(|it| &text[it.range.end..start] == " ");
            let after = words.get(mention.end).filter(|it| &text[end..it.range.start] == " ");
            let extends = |word: Option<&Word>, allowed: &str| {
                word.is_some_and(|word| {
                    text[word.range.start..].starts_with(char::is_uppercase)
                        && !is_among(allowed, &word.folded)
                })
            };
            if extends(after, MAY_FOLLOW) || (!self.is_person && extends(before, MAY_PRECEDE)) {
                continue;
            }
            let is_abbreviated = is_among(LEGAL_FORMS, &words[mention.end - 1].folded);
            end +=
                usize::from(is_abbreviated && text[end..].starts_with('.') && end + 1 < text.len());
            let is_object = before.is_some_and(|word| is_among(TAKE_AN_OBJECT, &word.folded));
            masked += &text[done..start];
            masked.push(if is_object { OBJECT } else { ACTOR });
            // "Acme Optics' chief" is read as "Acme's chief" is.
            if text[..end].ends_with('s')
                && text[end..].starts_with("' ")
                && !text[..start].ends_with('\'')
            {
                masked += "'s";
                end += 1;
            }
            done = end;
        }
        masked + &text[done..]
    }
}

#[cfg(test)]
impl Subject {
    pub(crate) fn sample(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_person: false,
            site: "https://www.tarn.example/".parse().ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_registered_name_matches_but_for_its_legal_form() {
        for (name, registered, is_same) in [
            ("Tarn Optics", "TARN OPTICS PTY. LTD.", true),
            ("The Tarn Company", "Tarn & Co", true),
            ("Tarn's", "TARNS S.A.", true),
            ("Tarn Optics", "Tarn Optics Holdings Ltd", false),
            ("Tarn", "Tarn Optics", false),
        ] {
            assert_eq!(Subject::sample(name).is_called(registered), is_same, "{registered}");
        }
        assert!(
            Subject::sample("Tarn, Inc.").has_one_word()
                && !Subject::sample("Tarn Optics").has_one_word()
        );
    }

    #[test]
    fn a_domain_is_named_whole() {
        let subject = Subject::sample("Tarn");
        for text in ["See Tarn.example.", "https://shop.tarn.example/a"] {
            assert!(subject.has_domain_in(text), "{text}");
        }
        for text in ["notarn.example", "my-tarn.example", "tarn.example.org", "tarn.examples"] {
            assert!(!subject.has_domain_in(text), "{text}");
            assert!(!subject.owns(&format!("https://{text}").parse().unwrap()), "{text}");
        }
    }
}
