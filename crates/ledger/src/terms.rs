//! Text as the terms that are indexed. Stored indexes were made by this code, so a change to what
//! it gives needs a new format.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use text::token::{is_mark, is_unspaced};
use unicode_normalization::UnicodeNormalization;

/// What a question has whatever it is about, in English, French, Portuguese and Spanish.
static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "a about an and any are as at be been but by can could did do does for from had has have he her his how i if in \
     into is it its me my no not of on or our s she should so t that the their them there these they this to was we \
     were what when where which who whom whose why will with would you your \
     au aux avec ce cette comment d dans de des du elle en est et il l la le les ou par pour qu quand que quel quelle \
     qui sont sur un une ao com como da das dos e em foi na nas nos o onde os para por qual quando quem um uma \
     con cual cuando del donde el es las los quien una y"
        .split(' ')
        .collect()
});
const LONGEST_TERM: usize = 64;

/// In lower case, without accents, and with single spaces.
pub(crate) fn folded(text: &str) -> String {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let plain: String = text
        .nfkd()
        .filter(|c| !is_accent(c) && *c != '\u{ad}')
        .nfc()
        .flat_map(char::to_lowercase)
        .collect();
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each term, with a word that gave it. A script without spaces gives each two characters in a row.
pub(crate) fn terms(text: &str) -> BTreeMap<String, String> {
    let (text, stemmer, mut terms) =
        (folded(text), Stemmer::create(Algorithm::English), BTreeMap::new());
    for word in text.split(|c: char| !c.is_alphanumeric() && !is_mark(c)) {
        let chars: Vec<_> = word.chars().collect();
        for run in chars.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            if is_unspaced(run[0]) {
                let pairs = run.windows(run.len().min(2)).map(String::from_iter);
                terms.extend(pairs.map(|pair| (pair.clone(), pair)));
                continue;
            }
            let word = String::from_iter(run.iter().take(LONGEST_TERM));
            if !STOP_WORDS.contains(&*word) {
                terms.insert(stemmer.stem(&word).into_owned(), word);
            }
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_those_of_stored_indexes() {
        let of = |text| Vec::from_iter(terms(text).into_keys()).join(" ");
        assert_eq!(of("When are the HEARINGS, in May 2027?"), "2027 hear may");
        assert_eq!(of("l'audie\u{302}ncia da Ré"), of("Audiência re"));
        assert_eq!(of("東京地裁 ab字"), "ab 京地 地裁 字 東京");
    }
}
