//! Where a sentence ends.
//!
//! A full stop is often no end, and callers differ in what a mistake costs them. So [`boundary`]
//! says how sure it is, and each caller takes what is sure enough.

/// A full stop after one of these ends no sentence, in any case. Nor does one after an initial.
const LEADING: &str = "approx bzw ca cf dr e.g i.e mr mrs prof st v viz vs";
/// The same, but in lower case these are units or ordinary words.
const TITLES: &str = "Ft Gen Gov Ms Mt Rep Sen";
/// After one of these, or a small letter, it may end a sentence if a capital follows.
const ABBREVIATIONS: &str = "acc al apr art aug avg ch co corp dec dept eq esp est etc excl feb fig ggf inc incl jan jr jul \
    jun ltd mar max min misc nov nr oct pp resp rev sec sep sept sr usw ver vol";
/// No abbreviation is longer, and a script without spaces has no end to its words.
const LONGEST_WORD: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// A small letter or a bracket follows.
    Doubtful,
    /// A digit follows, or the last word may be an abbreviation.
    Likely,
    Certain,
}

pub fn is_terminator(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '。' | '！' | '？')
}

/// A quotation mark or bracket that may follow a terminator, and belongs to its sentence.
pub fn is_closer(c: char) -> bool {
    matches!(c, '"' | '”' | '“' | '’' | '\'' | '»' | '」' | ')' | ']')
}

/// Whether `mark`, which follows `before`, ends a sentence. `after` begins past the mark, and past any
/// footnote that the caller knows of.
pub fn boundary(before: &str, mark: char, after: &str) -> Option<Certainty> {
    if !is_terminator(mark) {
        return None;
    }
    let rest = after.trim_start_matches(is_closer);
    let following = rest.trim_start();
    if !mark.is_ascii() || following.is_empty() {
        return Some(Certainty::Certain);
    }
    let word = last_word(before);
    let is_among = |list: &str| crate::is_among_in_any_case(list, word);
    let is_letters = |is_letter: fn(char) -> bool| {
        word.split('.').all(|part| part.strip_prefix(is_letter) == Some(""))
    };
    let leads_on =
        is_letters(char::is_uppercase) || is_among(LEADING) || crate::is_among(TITLES, word);
    if following.len() == rest.len() || (mark == '.' && leads_on) {
        return None;
    }
    let is_numbered = word == "No" || (word == "no" && following.starts_with(char::is_numeric));
    let is_abbreviation =
        mark == '.' && (is_numbered || is_among(ABBREVIATIONS) || is_letters(char::is_alphabetic));
    let may_go_on = is_abbreviation || word.ends_with('.') || rest.len() < after.len();
    let has_capital =
        following.trim_start_matches(['"', '“', '‘', '„', '«']).starts_with(char::is_uppercase);
    match following.chars().next()? {
        _ if may_go_on && !has_capital => None,
        next if next.is_lowercase() || next == '(' => Some(Certainty::Doubtful),
        next if next.is_numeric() || is_abbreviation => Some(Certainty::Likely),
        _ => Some(Certainty::Certain),
    }
}

/// With the dots and apostrophes within it, as in `e.g` and `it's`.
fn last_word(text: &str) -> &str {
    let is_apostrophe = |c| matches!(c, '\'' | '’');
    let near = &text[text.floor_char_boundary(text.len().saturating_sub(LONGEST_WORD))..];
    let word = near.rsplit(|c: char| !(c.is_alphanumeric() || c == '.' || is_apostrophe(c))).next();
    word.unwrap_or_default().trim_start_matches(is_apostrophe)
}

/// The likely sentences of a paragraph. A footnote's mark such as `[12]` stays with its sentence.
pub fn split(paragraph: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (at, mark) in paragraph.char_indices().filter(|&(_, c)| is_terminator(c)) {
        let after = without_footnotes(&paragraph[at + mark.len_utf8()..]);
        if at >= start && boundary(&paragraph[..at], mark, after) >= Some(Certainty::Likely) {
            let end = paragraph.len() - after.trim_start_matches(is_closer).len();
            sentences.push(paragraph[start..end].trim());
            start = end;
        }
    }
    sentences.push(paragraph[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

fn without_footnotes(mut text: &str) -> &str {
    while let Some(mark) = text.strip_prefix('[')
        && let Some(after) = mark.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(']')
    {
        text = after;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_full_stop_is_as_sure_as_its_surroundings_make_it() {
        use Certainty::{Certain, Doubtful, Likely};
        for (before, after, expected) in [
            ("It took 2 ms", " Then", Some(Certain)),
            ("“It is", "” “Go", Some(Certain)),
            ("so it's", " Then", Some(Certain)),
            ("Acme Inc", " It", Some(Likely)),
            ("in 2011", " 45 people", Some(Likely)),
            ("One", " two", Some(Doubtful)),
            ("Ask Ms", " Voss", None),
            ("the U.S", " Navy", None),
            ("(e.g", " Rust", None),
            ("Acme Inc", " (NYSE", None),
            ("No", " 5", None),
            ("4", "19", None),
        ] {
            assert_eq!(boundary(before, '.', after), expected, "{before}.{after}");
        }
    }

    #[test]
    fn closing_marks_and_footnotes_stay_with_their_sentence() {
        let paragraph = "It grew.[1][2] Dr. Voss said “It works.” It is. really. 是。不是";
        assert_eq!(
            split(paragraph),
            ["It grew.[1][2]", "Dr. Voss said “It works.”", "It is. really.", "是。", "不是"]
        );
    }
}
