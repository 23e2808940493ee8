//! Names and identifiers in a document, whatever their case, accents and spacing, and only whole.

use std::collections::HashSet;
use std::ops::Range;

use memchr::memmem::Finder;
use text::fold_char;
use text::number::{digit, is_digit, is_space};
use text::token::{is_dash, is_mark, is_unspaced};

use crate::identifiers::{iban_checks, is_nif};

/// More than this between two letters of a value, and they are not of one value.
const WIDEST_GAP: usize = 12;
/// Bounds on the search for a name that is wrapped in a column.
const MOST_WORDS: usize = 16;
const WIDEST_LINE: usize = 400;

#[derive(Debug)]
pub(crate) struct Words {
    text: String,
    letters: String,
    /// For each byte of `letters`, where its character is in `text`.
    origins: Vec<u32>,
    vocabulary: HashSet<String>,
}

/// The letters and digits that `c` stands for, in capitals and without accents.
fn plain(c: char) -> impl Iterator<Item = char> {
    let parts = fold_char(c).filter(|&part| part.is_alphanumeric() && !is_mark(part));
    parts.flat_map(char::to_uppercase).map(|part| digit(part).unwrap_or(part))
}

pub(crate) fn letters(text: &str) -> String {
    text.chars().flat_map(plain).collect()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric() && !is_mark(c))
        .filter(|word| !word.is_empty())
        .map(letters)
}

impl Words {
    pub(super) fn of(text: String) -> Self {
        let (mut letters, mut origins) = (String::new(), Vec::new());
        for (at, c) in text.char_indices() {
            if c.is_ascii_alphanumeric() {
                letters.push(c.to_ascii_uppercase());
            } else if !c.is_ascii() {
                letters.extend(plain(c));
            }
            origins.resize(letters.len(), at as u32);
        }
        Self { vocabulary: words(&text).collect(), text, letters, origins }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The first place with the same letters that `accept` takes, given what is before, at and after
    /// it. The search begins at the offset `near`, and goes round.
    fn find(
        &self,
        value: &str,
        near: usize,
        accept: impl Fn(&str, &str, &str) -> bool,
    ) -> Option<Range<usize>> {
        let wanted = Some(letters(value)).filter(|it| !it.is_empty())?;
        let (finder, all) = (Finder::new(&wanted), self.letters.as_bytes());
        let starts = |mut from: usize| {
            let finder = &finder;
            std::iter::from_fn(move || {
                from += finder.find(all.get(from..)?)? + 1;
                Some(from - 1)
            })
        };
        let pivot = self.origins.partition_point(|&at| (at as usize) < near);
        starts(pivot).chain(starts(0).take_while(|&start| start < pivot)).find_map(|start| {
            let origins = &self.origins[start..start + wanted.len()];
            let (first, last) = (*origins.first()? as usize, *origins.last()? as usize);
            let rest =
                self.text[self.text.ceil_char_boundary(last + 1)..].trim_start_matches(is_mark);
            let end = self.text.len() - rest.len();
            let is_close = || {
                let gaps = self.text[first..end].split(char::is_alphanumeric);
                gaps.map(|gap| gap.split_whitespace().map(str::len).sum::<usize>())
                    .all(|gap| gap <= WIDEST_GAP)
            };
            (accept(&self.text[..first], &self.text[first..end], rest) && is_close())
                .then_some(first..end)
        })
    }

    /// Punctuation is free, so that `S.A.` is `SA`.
    pub(crate) fn name(&self, name: &str) -> Option<Range<usize>> {
        let whole = self
            .find(name, 0, |before, found, after| is_edge(before, found) && is_edge(found, after));
        let mut breaks = name.match_indices(' ').take(MOST_WORDS).map(|(at, _)| name.split_at(at));
        whole.or_else(|| {
            breaks.find_map(|(head, tail)| {
                self.find(head, 0, |before, found, after| {
                    is_edge(before, found) && goes_on_below(before, after, &letters(tail))
                })
            })
        })
    }

    /// Only spaces are free: `FT 1/23` is not `FT 12/3`, and neither has `23`.
    pub(crate) fn reference(&self, reference: &str, near: usize) -> Option<Range<usize>> {
        let (wanted, is_joint) =
            (reference_spelling(reference), |c: char| is_dash(c) || matches!(c, '/' | '_'));
        self.find(reference, near, |before, found, after| {
            // `Nº123` has a label, and no prefix.
            (is_edge(before, found) || before.ends_with(['º', 'ª']))
                && is_edge(found, after)
                && !before
                    .strip_suffix(is_joint)
                    .is_some_and(|rest| rest.ends_with(char::is_alphanumeric))
                && !after
                    .strip_prefix(is_joint)
                    .is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
                && !is_amid_digits(before, after, |c| matches!(c, '.' | ','))
                && reference_spelling(found) == wanted
        })
    }

    /// A tax identifier or an account. A label or a country's prefix may touch its first digit.
    pub(crate) fn identifier(&self, identifier: &str) -> Option<Range<usize>> {
        let compact = letters(identifier);
        // Check digits show that it is whole, so what follows a space is something else.
        let is_whole =
            is_nif(compact.trim_start_matches("PT")) || iban_checks(&compact) == Some(true);
        self.find(identifier, 0, |before, found, after| {
            let is_group = |group: Option<&str>| {
                group.is_some_and(|group| {
                    group.len() <= 4
                        && group.contains(is_digit)
                        && group.chars().all(char::is_alphanumeric)
                })
            };
            let left = before
                .strip_suffix(is_space)
                .and_then(|rest| rest.rsplit(char::is_whitespace).next());
            let right = after
                .strip_prefix(is_space)
                .and_then(|rest| rest.split(char::is_whitespace).next());
            let has_more_groups = (is_group(left) && is_group(found.split(is_space).next()))
                || (is_group(right) && is_group(found.rsplit(is_space).next()));
            (is_edge(before, found) || (found.starts_with(is_digit) && !before.ends_with(is_digit)))
                && is_edge(found, after)
                && !is_amid_digits(before, after, |c| is_dash(c) || matches!(c, '.' | '/'))
                && !found.contains(',')
                && (is_whole || !has_more_groups)
        })
    }

    /// Whether it has `identifier` but for a character or two, so that no picture need be looked at.
    pub(crate) fn has_near_match(&self, identifier: &str) -> bool {
        let wanted = letters(identifier).into_bytes();
        let is_near =
            |window: &[u8]| window.iter().zip(&wanted).filter(|(a, b)| a != b).nth(2).is_none();
        wanted.len() > 6 && self.letters.as_bytes().windows(wanted.len()).any(is_near)
    }

    /// In any order, since the cells of a table break a description up.
    pub(crate) fn has_words(&self, description: &str) -> bool {
        words(description).all(|word| {
            self.vocabulary.contains(&word) || (!word.is_ascii() && self.letters.contains(&word))
        })
    }
}

/// Whether the cell between `before` and `after` is wrapped beside another column, with the letters
/// `rest` in the cells below it.
fn goes_on_below(before: &str, after: &str, mut rest: &str) -> bool {
    let cells = |line: &str| -> Vec<String> {
        line.split('\t')
            .flat_map(|it| it.split("  "))
            .map(letters)
            .filter(|it| !it.is_empty())
            .collect()
    };
    let own_line = before[before.floor_char_boundary(before.len().saturating_sub(WIDEST_LINE))..]
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    // An `x` stands for the cell's own words.
    let column = cells(&format!("{own_line}x")).len() - 1;
    let mut lines = after[..after.floor_char_boundary(4 * WIDEST_LINE)].split('\n');
    let beside = lines.next().unwrap_or_default().trim_start_matches([',', '.', '&']);
    if !(beside.is_empty() || beside.starts_with('\t') || beside.starts_with("  ")) {
        return false;
    }
    lines.take(2).any(|line| {
        // An indented line may have nothing in its first column.
        let (cells, skipped) = (cells(line), usize::from(line.starts_with([' ', '\t'])));
        let mut due = cells.iter().take(column + 1).skip(column.saturating_sub(skipped));
        rest = due.find_map(|cell| rest.strip_prefix(cell)).unwrap_or("\0");
        rest.is_empty()
    })
}

/// Whether one word ends with `left`, and another begins with `right`.
fn is_edge(left: &str, right: &str) -> bool {
    let is_spaced = |c: char| (c.is_alphanumeric() || is_mark(c)) && !is_unspaced(c);
    !(left.ends_with(is_spaced) && right.starts_with(is_spaced))
}

/// Whether digits go on beyond a joint, on either side.
fn is_amid_digits(before: &str, after: &str, is_joint: impl Fn(char) -> bool) -> bool {
    before.strip_suffix(&is_joint).is_some_and(|rest| rest.ends_with(is_digit))
        || after.strip_prefix(&is_joint).is_some_and(|rest| rest.starts_with(is_digit))
}

/// A document's number without what may differ between two printings of it.
pub(crate) fn reference_spelling(text: &str) -> String {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    let kept = text.chars().filter(|c| !c.is_whitespace() && !is_mark(*c));
    kept.map(|c| if is_dash(c) { '-' } else { plain(c).next().unwrap_or(c) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row has a value, texts that have it, and texts that do not.
    fn assert_found(find: fn(&Words, &str) -> Option<Range<usize>>, rows: &[(&str, &str, &str)]) {
        for (value, with, without) in rows {
            for (texts, expected) in [(with, true), (without, false)] {
                for text in texts.split('|') {
                    assert_eq!(
                        find(&Words::of(text.to_owned()), value).is_some(),
                        expected,
                        "{value} in {text}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_name_is_whole_words() {
        assert_found(
            Words::name,
            &[
                (
                    "João Sá, S.A.",
                    "JOAO SA SA|Joa\u{303}o Sa\u{301},\nS. A.|(João Sá S.A.)|João Sá,   Cliente\nS.A.   Rua|Rua\tJoão\nPorto\tSá,\n\tS.A.",
                    "João Sá, Lda|João Sá SAD|SãoJoão Sá SA|João Sá   Cliente\nRua   S.A.|João Sá Pinto\nS.A.",
                ),
                ("東京商事", "株式会社東京商事御中", "東京物産"),
            ],
        );
    }

    #[test]
    fn a_reference_keeps_its_punctuation_and_is_never_part_of_another() {
        assert_found(
            |words, value| words.reference(value, 3),
            &[
                (
                    "FT A/035",
                    "ft a/035|Fatura FT  A / 035.|FT A/035 12-08-2019|FT A/0351 FT A/035",
                    "FT A/35|FT A/0351|FT A0/35|FT A/035-2|XFT A/035",
                ),
                ("123", "N.º123|#123|No.123|123", "A/123|123/2019|1.123|123,50|0123"),
            ],
        );
    }

    #[test]
    fn an_identifier_may_be_grouped_but_not_cut() {
        assert_found(
            Words::identifier,
            &[
                (
                    "123456789",
                    "123 456 789|PT123456789|NIF:123.456.789.|123 456 789 1000 Lisboa|NIF-123456789",
                    "1123456789|1234567890|123456789X|123456789-0|1.234.567,89",
                ),
                (
                    "FR1420041010050500013M02",
                    "FR14 2004 1010 0505 0001 3M02",
                    "FR14 2004 1010 0505 0001 3M02 606",
                ),
                (
                    "000201231234567890154",
                    "NIB 0002 0123 1234 5678 9015 4",
                    "PT50 0002 0123 1234 5678 9015 4",
                ),
                ("123456", "123 456|123456 789", "123 456 789|9 123 456"),
                (
                    "GB82WEST12345698765432",
                    "IBAN GB82 WEST 1234 5698 7654 32 10",
                    "GB82 WEST 1234 5698 7654 321",
                ),
            ],
        );
    }
}
