//! Whom a dossier is about, and how a text is known to mean them.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::words::{self, Word, is_among};

/// Stands for the entity where it can be the subject of a verb.
pub(crate) const ACTOR: char = '\u{e000}';
/// Stands for it anywhere else, as in "a customer of …".
pub(crate) const OBJECT: char = '\u{e001}';

/// Nouns and other words that bring in another party.
pub(crate) const PARTIES: &str = "competitors?|rivals?|customers?|clients?|partners?|suppliers?|subsidiar(?:y|ies)|parent|division|unit|investors?|owners?";

const LEGAL_FORMS: &str = "inc incorporated corp corporation co company ltd limited llc llp lp plc pty gmbh ag se sa nv bv \
                           ab oy oyj spa srl sas lda kk";
/// Words at the end of a name that its own pages leave out, or add.
const DESCRIPTORS: &str = "solutions services systems technologies technology software insurance programs industries enterprises \
                           international associates consulting communications labs ai products manufacturing engineering and";
/// Capitalised words that may touch a name without making it another's.
const MAY_PRECEDE: &str = "the at in of by for with from to about as today now currently meet why how startup company \
                           maker firm while although unlike since and but";
const MAY_FOLLOW: &str = "ceo cto cfo coo chief president founder co chair chairman chairwoman managing \
     raises secures closes announces appoints names launches opens";
const TAKE_AN_OBJECT: &str =
    "of by with for to from at in on and or unlike like than against including about";
/// What a company is called before its name, as in "the lens maker Acme".
pub(crate) const KINDS: &str = "company|firm|business|group|start-?up|scale-?up|[a-z]*maker|manufacturer|developer|provider|specialist|giant|retailer|vendor|charity|nonprofit";

// A clause begins, and has nothing but a time and a description before the name.
pattern!(
    SUBJECT_PLACE = r#"(?:^|[,;:.!?\]] |[“"(]|[-–—] |\b(?:that|said|says|[Bb]ut|[Ww]hile|[Ww]hen|because|[Aa]lthough) )(?:(?:[Ii]n|[Oo]n|[Ss]ince|[Ll]ast|[Tt]his) \w+(?: [0-9]+)? |Today |Now |Currently )?(?:[Tt]he )?((?:[\w.-]+ )*?(?:[\w.]+-(?:based|headquartered)|(?i-u:{KINDS})) )?$"#
);
pattern!(SHORT_NAME = r#"[{ACTOR}{OBJECT}],? \(["“]?(\p{{Lu}}\w+)["”]?[) ]"#);
pattern!(IN_A_LIST = r"\b(?:which|who|including|such as|like)\b[^.]*, $");
pattern!(AS_MODIFIER = r"^ (?:{PARTIES}|spin-?o\w+|backer|veteran|alumn\w+)\b");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub name: String,
    pub is_person: bool,
    pub site: Option<Url>,
}

/// A name's words without an article before them, and the legal forms after them.
fn core_and_forms(name: &str) -> (Vec<String>, Vec<String>) {
    let (mut words, mut forms) = (words::folded(name), Vec::new());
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
        forms.extend(match words.split_off(words.len() - length).concat().as_str() {
            "and" | "co" | "company" => None,
            "limited" => Some("ltd".to_owned()),
            "incorporated" | "corp" | "corporation" => Some("inc".to_owned()),
            form => Some(form.to_owned()),
        });
    }
    (words.split_off(usize::from(words.len() > 1 && words[0] == "the")), forms)
}

impl Subject {
    fn core(&self) -> Vec<String> {
        if self.is_person { words::folded(&self.name) } else { core_and_forms(&self.name).0 }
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

    /// Whether `name` is this one. Either may leave out its legal form, but a GmbH is no Ltd.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        if self.is_person {
            return words::folded(name).concat() == self.compact();
        }
        let [(_, own), (core, forms)] = [&self.name, name].map(core_and_forms);
        core.concat() == self.compact()
            && (own.is_empty() || forms.is_empty() || own.iter().any(|it| forms.contains(it)))
    }

    /// Where its name stands, as ranges of `words`. At home the first word will do, if that
    /// is what its domain is called, and so will the name without a word such as "Solutions".
    fn mentions(&self, text: &str, words: &[Word], is_at_home: bool) -> Vec<Range<usize>> {
        let (core, mut found, mut at) = (self.core(), Vec::new(), 0);
        let may_be_lower = self.name.starts_with(char::is_lowercase);
        while let Some(first) = words.get(at) {
            let common = words[at..].iter().zip(&core).take_while(|(a, b)| a.folded == **b).count();
            let is_short_form = is_at_home
                && !self.is_person
                && common == 1
                && self.home().is_some_and(|it| it.split('.').next() == Some(&core[0]));
            let is_proper =
                may_be_lower || !text[first.range.start..].starts_with(char::is_lowercase);
            let is_descriptor = |word: &String| is_among(DESCRIPTORS, word);
            let is_short_form = is_short_form
                || (is_at_home && !self.is_person && core[common..].iter().all(is_descriptor));
            // As its domain spells it.
            let is_joined = core.len() > 1 && !self.is_person && first.folded == core.concat();
            if is_proper && (is_joined || (common > 0 && (common == core.len() || is_short_form))) {
                let mut common = common.max(1);
                // "Tarn Services Ltd" may be its full name, while "Tarn Labs" is a part of it.
                common += usize::from(match &words[at + common..] {
                    [added, form, ..] if is_at_home && is_descriptor(&added.folded) => {
                        is_among(LEGAL_FORMS, &form.folded)
                    }
                    [ending, ..] => {
                        ending.folded == "com" && text[..ending.range.start].ends_with('.')
                    }
                    [] => false,
                });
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

    /// The initials or first word that `sentence` gives it in brackets, as in "Tarn Optics (TO)".
    pub(crate) fn short_name_in(&self, sentence: &str) -> Option<String> {
        let masked =
            self.mask(Some(sentence).filter(|it| it.contains('(') && !self.is_person)?, false);
        let short = SHORT_NAME.captures(&masked)?[1].to_owned();
        let (core, folded) = (self.core(), words::key(&short));
        let initials = String::from_iter(
            core.iter().filter(|it| !is_among("and of", it)).filter_map(|it| it.chars().next()),
        );
        (core.len() > 1 && (folded == initials || folded == core[0])).then_some(short)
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
        // Most sentences of a page do not name it.
        if self.core().first().is_some_and(|first| !words::may_have(&text, first)) {
            return text;
        }
        let (words, mut masked, mut done) = (words::split(&text), String::new(), 0);
        for mention in self.mentions(&text, &words, is_at_home) {
            let (start, mut end) =
                (words[mention.start].range.start, words[mention.end - 1].range.end);
            end += usize::from(self.name.ends_with('!') && text[end..].starts_with('!'));
            let before =
                words[..mention.start].last().filter(|it| &text[it.range.end..start] == " ");
            let after = words.get(mention.end).filter(|it| &text[end..it.range.start] == " ");
            let extends = |word: Option<&Word>, allowed: &str| {
                word.is_some_and(|word| {
                    text[word.range.start..].starts_with(char::is_uppercase)
                        && !is_among(allowed, &word.folded)
                })
            };
            let is_compound =
                text[end..].strip_prefix('-').is_some_and(|it| it.starts_with(char::is_uppercase));
            if is_compound
                || extends(after, MAY_FOLLOW)
                || AS_MODIFIER.is_match(&text[end..])
                || (!self.is_person && extends(before, MAY_PRECEDE))
            {
                continue;
            }
            let is_abbreviated = is_among(LEGAL_FORMS, &words[mention.end - 1].folded);
            end +=
                usize::from(is_abbreviated && text[end..].starts_with('.') && end + 1 < text.len());
            let is_object = match self.is_person {
                true => before.is_some_and(|word| is_among(TAKE_AN_OBJECT, &word.folded)),
                false => !can_be_subject(&text[..start], &text[end..]),
            };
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

fn can_be_subject(before: &str, after: &str) -> bool {
    let is_one_of_several = (IN_A_LIST.is_match(before) && after.starts_with(','))
        || after.strip_prefix(" and ").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let describes = |found: regex::Captures<'_>| {
        let description = words::folded(found.get(1).map_or("", |it| it.as_str()));
        !description.iter().any(|word| {
            is_among(TAKE_AN_OBJECT, word) || is_among("which who acquired bought owns a an", word)
        })
    };
    !is_one_of_several && SUBJECT_PLACE.captures(before).is_some_and(describes)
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
            ("Tarn Ltd", "TARN PTY LIMITED", true),
            ("Tarn GmbH", "TARN LIMITED", false),
        ] {
            assert_eq!(Subject::sample(name).is_called(registered), is_same, "{registered}");
        }
        assert!(
            Subject::sample("Tarn, Inc.").has_one_word()
                && !Subject::sample("Tarn Optics").has_one_word()
        );
    }
}
