//! Where a paragraph's sentences end.

use crate::words::is_among;

/// A full stop after one of these, or after an initial, ends no sentence.
const TITLES: &str = "dr mr mrs ms prof st mt ft no approx ca est vs jan feb mar apr jun jul aug sep sept oct nov dec";

pub(crate) fn split(paragraph: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (at, mark) in paragraph.match_indices(['.', '!', '?', '。', '！', '？']) {
        let is_trailing = |c: char| "\"”’')]」".contains(c);
        let rest = without_footnotes(&paragraph[at + mark.len()..]).trim_start_matches(is_trailing);
        let word =
            paragraph[..at].rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let is_initial = word.chars().count() == 1 && word.starts_with(char::is_uppercase);
        let is_abbreviation =
            || mark == "." && (is_initial || is_among(TITLES, &word.to_lowercase()));
        let begins_another = rest
            .strip_prefix(' ')
            .is_some_and(|next| !next.starts_with(|c: char| c.is_lowercase() || c == '('));
        if at >= start && (!mark.is_ascii() || (begins_another && !is_abbreviation())) {
            let end = paragraph.len() - rest.len();
            sentences.push(paragraph[start..end].trim());
            start = end;
        }
    }
    sentences.push(paragraph[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// `text` without the marks such as `[12]` that it begins with.
fn without_footnotes(text: &str) -> &str {
    let mut rest = text;
    while let Some(mark) = rest.strip_prefix('[')
        && let Some(after) = mark.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(']')
    {
        rest = after;
    }
    rest
}
