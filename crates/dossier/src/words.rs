//! Text as a row of words, so that case, accents, spacing and punctuation decide nothing.

use std::ops::Range;

use text::invisible::is_ignorable;
pub(crate) use text::is_among;
use text::number;
use text::token::{is_mark, is_unspaced};
use unicode_normalization::UnicodeNormalization;

/// After a number, each makes it another.
const MAGNITUDES: &str =
    "hundred thousand million billion trillion k m mm mn b bn lakh crore percent %";

#[derive(Debug)]
pub(crate) struct Word {
    pub(crate) range: Range<usize>,
    pub(crate) folded: String,
}

/// A number keeps its decimals, and a sign such as `$` or `&` is a word.
pub(crate) fn split(text: &str) -> Vec<Word> {
    let word = |range: Range<usize>| Word { folded: fold(&text[range.clone()]), range };
    ranges(text, is_ignorable).into_iter().map(word).collect()
}

fn ranges(text: &str, is_ignored: fn(char) -> bool) -> Vec<Range<usize>> {
    let mut ranges = Vec::<Range<usize>>::new();
    let mut goes_on = false;
    for (at, c) in text.char_indices().filter(|&(_, c)| !is_ignored(c)) {
        let end = at + c.len_utf8();
        let is_within_number = text[..at].ends_with(|c: char| c.is_ascii_digit())
            && number::is_separator(&text[..at], c, &text[end..]);
        let is_sign = matches!(c, '$' | '€' | '£' | '¥' | '₹' | '&' | '%');
        let stands_alone = !is_mark(c) && (is_unspaced(c) || is_sign);
        let is_letter = !stands_alone && (c.is_alphanumeric() || is_mark(c) || is_within_number);
        match ranges.last_mut() {
            Some(last) if is_letter && (goes_on || is_mark(c)) => last.end = end,
            _ if is_letter || stands_alone => ranges.push(at..end),
            _ => {}
        }
        goes_on = is_letter;
    }
    ranges
}

fn fold(word: &str) -> String {
    match word {
        "&" => "and".to_owned(),
        _ if word.contains(',') => text::fold(&word.replace(',', "")),
        _ => text::fold(word),
    }
}

pub(crate) fn folded(text: &str) -> Vec<String> {
    split(text).into_iter().map(|word| word.folded).collect()
}

/// A quick test that is false only if no word of `text` folds to `word`.
pub(crate) fn may_have(text: &str, word: &str) -> bool {
    let has_other_spellings = word == "and" || word.contains(|c: char| c.is_ascii_digit());
    has_other_spellings || !text.is_ascii() || text.to_ascii_lowercase().contains(word)
}

/// Equal for two texts that have the same words.
pub(crate) fn key(text: &str) -> String {
    folded(text).join(" ")
}

/// Like [`key`], but "Peña" is not "Pena", and "C++" is not "C". Dossiers are stored under this, so
/// what it gives, and with that the characters that it ignores, cannot change.
pub(crate) fn spelling(text: &str) -> String {
    let is_ignored = |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}');
    let spelt = ranges(text, is_ignored).into_iter().map(|range| {
        let signs = text[range.end..].chars().take_while(|c| matches!(c, '+' | '#'));
        let letters = text[range].chars().filter(|&c| !is_ignored(c)).chain(signs);
        String::from_iter(letters.nfkc()).to_lowercase().replace('&', "and")
    });
    Vec::from_iter(spelt).join(" ")
}

/// `text` with `new` wherever `old` is a whole word that does not already begin `new`.
pub(crate) fn replace(text: &str, old: &str, new: &str) -> String {
    let is_old = |at: &Range<usize>| {
        text[at.clone()] == *old
            && !text[at.start..].starts_with(new)
            && !text[at.end..].starts_with([')', '"', '”'])
    };
    let places = ranges(text, is_ignorable).into_iter().filter(is_old);
    places.rev().fold(text.to_owned(), |mut text, at| {
        text.replace_range(at, new);
        text
    })
}

pub(crate) fn holds(text: &str, part: &str) -> bool {
    !places(text, part).is_empty()
}

/// Where the words of `part` stand in a row in `text`. "$5" is not in "$5 million".
pub(crate) fn places(text: &str, part: &str) -> Vec<Range<usize>> {
    let (words, part) = (split(text), folded(part));
    let Some(last) = part.last() else { return Vec::new() };
    let is_cut = |end: usize, next: &Word| {
        let is_group = text[end..]
            .strip_prefix(number::is_space)
            .is_some_and(|rest| number::is_grouped(last, rest));
        last.ends_with(char::is_numeric)
            && !text[end..next.range.start].contains([',', ';'])
            && (is_group
                || is_among(MAGNITUDES, &next.folded)
                || text::magnitude::at_start(&text[next.range.start..]).is_some())
    };
    let is_place = |&(at, row): &(usize, &[Word])| {
        row.iter().map(|it| &it.folded).eq(&part)
            && !words
                .get(at + part.len())
                .is_some_and(|next| is_cut(row[row.len() - 1].range.end, next))
    };
    let rows = words.windows(part.len()).enumerate().filter(is_place);
    let end = |row: &[Word]| row[row.len() - 1].range.end;
    rows.map(|(_, row)| {
        row[0].range.start..end(row) + usize::from(text[end(row)..].starts_with('+'))
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_passes_over_no_word() {
        for text in
            ["TARN & Sons", "1,000 Lenses, 2.5 $", "Zu\u{308}rich", "Ta\u{ad}rn", "Ｔａｒｎ"]
        {
            assert!(folded(text).iter().all(|word| may_have(text, word)), "{text}");
        }
        assert!(!may_have("Lenses of Leeds", "tarn"));
    }

    #[test]
    fn a_value_is_held_as_whole_words_and_whole_numbers() {
        for (text, part) in [
            ("It has 1,200 staff.", "1200"),
            ("in ZU\u{308}RICH today", "Zürich"),
            ("本社は東京です", "東京"),
            ("raised $5 million.", "$5 million"),
        ] {
            assert!(holds(text, part), "{part}");
        }
        for (text, part) in [
            ("It has 1,200 staff.", "200"),
            ("It has 900 staff.", "90"),
            ("raised $2.5 million", "5 million"),
            ("raised $5 million", "$5"),
            ("raised $5 million", "€5 million"),
            ("in New Yorkshire", "York"),
            ("anything", "…"),
        ] {
            assert!(!holds(text, part), "{part}");
        }
    }

    #[test]
    fn a_sum_is_not_found_within_a_larger_one() {
        for (text, part) in
            [("raised $5 mln", "$5"), ("raised $5 MM", "$5"), ("raised €500 000", "€500")]
        {
            assert!(!holds(text, part), "{text}");
        }
        assert!(
            holds("raised $5 in 2020", "$5") && holds("founded in 2012, B Corp since 2015", "2012")
        );
    }
}
