//! Where a quotation may begin and end: never inside a word or a number.

use std::ops::Range;

use text::invisible::is_ignorable;
use text::token::{self, is_dash, is_hyphen, is_unspaced, is_word};
use text::{Syntax, magnitude, number};

use super::Fragment;
use super::gap::{self, Shape};

/// How far to look on each side of an edge, in bytes.
const CONTEXT: usize = 160;
const CURRENCIES: [char; 4] = ['$', '£', '€', '¥'];
/// French, Italian and Catalan words that lose their vowel before the next.
const ELIDED_ARTICLES: &str = "c d j l m s t qu jusqu lorsqu puisqu all dall dell nell sull un";
/// First parts that change what the rest means, or make one number with it.
const BINDING_PREFIXES: &str = "anti counter de dis ex half mis near never nicht no non not post pre pseudo quasi semi sub un \
    vice vize twenty thirty forty fifty sixty seventy eighty ninety";

/// Widens the range of a match's glyphs over any dashes that the quotation begins or ends with, and
/// returns it if both its edges are allowed.
pub(super) fn widen_and_check(
    text: &str,
    syntax: Syntax,
    glyphs: Range<usize>,
    fragment: &Fragment<'_>,
) -> Option<Range<usize>> {
    let leading = Shape::of(&fragment.text[..fragment.glyphs.first()?.range.start]);
    let trailing = Shape::of(&fragment.text[fragment.glyphs.last()?.range.end..]);
    let Range { mut start, mut end } = glyphs;
    if leading.dashes > 0 {
        let gap_start = text[..start].trim_end_matches(gap::is_gap).len();
        let theirs = &text[gap_start..start];
        if begins_number(&text[start..]) && Shape::of(theirs).space_after != leading.space_after {
            return None;
        }
        let ours = &fragment.text[..fragment.glyphs.first()?.range.start];
        if !has_same_hyphens(ours.chars().rev(), theirs.chars().rev()) {
            return None;
        }
        let mut dashes = theirs.rmatch_indices(is_dash).take(leading.dashes);
        start = gap_start + dashes.by_ref().last()?.0;
    }
    if trailing.dashes > 0 {
        let theirs = text[end..].split(|c| !gap::is_gap(c)).next()?;
        if !has_same_hyphens(
            fragment.text[fragment.glyphs.last()?.range.end..].chars(),
            theirs.chars(),
        ) {
            return None;
        }
        let (at, dash) = theirs.match_indices(is_dash).take(trailing.dashes).last()?;
        end += at + dash.len();
    }
    let is_edge = |at: usize| !splits(text, at) || syntax.is_at_separator(&text[..at], &text[at..]);
    (is_edge(start) && is_edge(end) && !cuts_off_magnitude(text, end)).then_some(start..end)
}

/// Whether as many hyphens touch the word in the source as in the quotation: `--force` is not
/// `-force`, nor `- force`. Each gap is read from the word outwards. A long dash may be typed either way.
fn has_same_hyphens(
    ours: impl Iterator<Item = char>,
    theirs: impl Iterator<Item = char> + Clone,
) -> bool {
    fn touching(gap: impl Iterator<Item = char>) -> usize {
        gap.filter(|&c| !is_ignorable(c)).take_while(|&c| is_hyphen(c)).count()
    }
    let quoted = touching(ours);
    quoted == 0
        || quoted == touching(theirs.clone())
        || theirs.filter(|&c| is_dash(c)).any(|c| !is_hyphen(c))
}

/// Whether `at` is between a number and a word that multiplies it, as in `$5 million` and `five hundred`.
fn cuts_off_magnitude(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    // Markdown is also searched as it was typed.
    let (before, after) =
        (before.trim_end_matches(['*', '_']), &after[..after.floor_char_boundary(CONTEXT)]);
    let is_skipped = |c: char| "\n*_+".contains(c) || number::is_space(c);
    let last_word = before.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    if !before.ends_with(char::is_numeric) && !magnitude::is_number_word(last_word) {
        return false;
    }
    let next = after.trim_start_matches(is_skipped);
    let is_digit = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
    // The end of a range lends its magnitude to the start: `$5 to $6 million`.
    let after_range =
        ["to ", "-", "–"].iter().find_map(|joint| next.strip_prefix(joint)).and_then(|end| {
            let end =
                end.trim_start_matches(CURRENCIES).strip_prefix(|c: char| c.is_ascii_digit())?;
            Some(end.trim_start_matches(is_digit).trim_start_matches(is_skipped))
        });
    let is_money = before.trim_end_matches(is_digit).ends_with(CURRENCIES);
    let word = next.split(|c| !is_word(c)).next().unwrap_or_default();
    magnitude::at_start(after_range.unwrap_or(next)).is_some()
        || next.starts_with("× 10")
        || (is_money && ["k", "K", "m", "M", "B", "mil"].contains(&word))
}

fn splits(text: &str, at: usize) -> bool {
    // The commonest cases need no context.
    match text.as_bytes().get(at.saturating_sub(2)..at + 1) {
        Some([_, last, next]) if last.is_ascii_alphanumeric() && next.is_ascii_alphanumeric() => {
            return true;
        }
        Some([word, b' ', _] | [_, word, b' ']) if word.is_ascii_alphabetic() => return false,
        _ => {}
    }
    let before = as_read(&text[text.ceil_char_boundary(at.saturating_sub(CONTEXT))..at]);
    let after = as_read(&text[at..text.floor_char_boundary(at + CONTEXT)]);
    let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else {
        return false;
    };
    let (earlier, later) = (&before[..before.len() - last.len_utf8()], &after[next.len_utf8()..]);

    let clings = is_dash(last)
        && !matches!(last, '—' | '―')
        && !earlier.ends_with(|c| (is_word(c) && !is_unspaced(c)) || is_dash(c));
    let signed =
        (clings || last == '±' || before.trim_end().ends_with('−')) && begins_number(&after);
    let inside = (joins(earlier, last, &after) && !may_begin(earlier, last, &after))
        || (joins(&before, next, later) && !may_end(next, later));
    signed || inside || token::splits(&before, &after)
}

/// Whether the part of a compound after `joint` is a word of its own, which the part before does
/// not turn round: in `l’âge`, `31-летний` and `EU-Kommission`, but not in `n’est` or `Anti-EU`.
fn may_begin(left: &str, joint: char, right: &str) -> bool {
    let first = left[left.trim_end_matches(is_word).len()..].to_lowercase();
    let is_among = |words: &str| text::is_among(words, &first);
    if is_apostrophe(joint) {
        return is_among(ELIDED_ARTICLES);
    }
    let counted = first.starts_with(char::is_numeric) && right.starts_with(char::is_alphabetic);
    is_hyphen(joint)
        && (counted || (right.starts_with(char::is_uppercase) && !is_among(BINDING_PREFIXES)))
}

/// Whether all that `joint` adds is a possessive.
fn may_end(joint: char, right: &str) -> bool {
    is_apostrophe(joint) && right.strip_prefix('s').is_some_and(|rest| !rest.starts_with(is_word))
}

pub(super) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | 'ʼ' | '´' | '`')
}

/// Whether `joint` holds one word or number together, beyond what [`token::splits`] knows of code:
/// `non-toxic`, `can't`, `10:30`.
fn joins(left: &str, joint: char, right: &str) -> bool {
    let is_letter = |c: char| is_word(c) && !is_unspaced(c);
    let is_between_words = left.ends_with(is_letter) && right.starts_with(is_letter);
    number::continues_in_prose(left, joint, right)
        || (is_between_words && (is_hyphen(joint) || is_apostrophe(joint)))
}

/// `5`, `.5` or `$5`.
fn begins_number(text: &str) -> bool {
    text.trim_start_matches(CURRENCIES).trim_start_matches('.').starts_with(char::is_numeric)
}

/// `text` without invisible characters or full-width forms, and with words that are broken over lines put together.
pub(super) fn as_read(mut text: &str) -> String {
    if text.is_ascii() && !text.contains('-') {
        return text.to_owned();
    }
    let mut read = String::new();
    while !text.is_empty() {
        let (glyphs, rest) = text.split_at(text.find(gap::is_gap).unwrap_or(text.len()));
        let (gap, rest) = rest.split_at(rest.find(|c| !gap::is_gap(c)).unwrap_or(rest.len()));
        read.push_str(glyphs);
        let broken = gap::breaks_word(gap);
        read.extend(gap.chars().filter(|&c| !(is_ignorable(c) || (broken && c.is_whitespace()))));
        text = rest;
    }
    let narrow = |c: char| {
        char::from_u32(u32::from(c).wrapping_sub(0xfee0))
            .filter(char::is_ascii_graphic)
            .unwrap_or(c)
    };
    read.chars().map(narrow).collect()
}
